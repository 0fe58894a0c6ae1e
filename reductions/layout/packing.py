"""Brings plans near a square: packs separate components on shelves, and folds a long strip back and forth."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reductions.layout.plan import Plan, cost


def pack(plans: Sequence[Plan]) -> Plan:
    if len(plans) < 2:
        return plans[0] if plans else Plan.blank(1, 1)
    plans = sorted(plans, key=lambda plan: plan.shape, reverse=True)
    side, widest = sum(plan.part.size for plan in plans) ** 0.5, max(plan.shape[1] for plan in plans)
    widths = sorted({max(widest, round(side * factor)) for factor in (0.7, 0.85, 1, 1.15, 1.3, 1.6)})
    shape, places = min((_shelves(plans, width) for width in widths), key=lambda found: cost(*found[0]))
    packed = Plan.blank(*shape)
    for plan, place in zip(plans, places):
        packed.paste(plan, *place)
    return packed


def _shelves(plans: Sequence[Plan], width: int) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    top = left = bottom = right = 0
    places = []
    for plan in plans:
        if left + plan.shape[1] > width:
            top, left = bottom, 0
        places.append((top, left))
        left += plan.shape[1]
        bottom, right = max(bottom, top + plan.shape[0]), max(right, left)
    return (bottom, right), places


def fold(plan: Plan) -> Plan:
    """Cut a strip into pieces, turn every second one round, and join them with nested U-turns."""
    length, width = plan.shape
    if width > length:
        return fold(plan.transposed()).transposed()
    count = round((length / width) ** 0.5)
    if count < 2:
        return plan
    severed, window = (plan.south != 0).sum(axis=1), min(length // count // 4, width)
    starts = [length * i // count - window for i in range(1, count)]
    cuts = [start + 1 + int(severed[start : start + 2 * window + 1].argmin()) for start in starts]
    bounds = list(pairwise([0, *cuts, length]))
    margin, tallest = int(severed[np.array(cuts) - 1].max()), max(stop - start for start, stop in bounds)
    folded = Plan.blank(tallest + 2 * margin, count * width)
    for index, (start, stop) in enumerate(bounds):
        piece = Plan(plan.east[start:stop], plan.south[start:stop].copy(), plan.part[start:stop])
        piece.south[-1] = 0
        folded.paste(piece.half_turned() if index % 2 else piece, margin, index * width)
    for index, ((start, cut), (_, stop)) in enumerate(pairwise(bounds)):
        for nesting, column in enumerate(np.flatnonzero(plan.south[cut - 1])[:: 1 if index % 2 else -1].tolist()):
            literal, offset = plan.south[cut - 1, column], column if index % 2 else width - 1 - column
            near, far = (index + 1) * width - 1 - offset, (index + 1) * width + offset
            ends = (margin, margin) if index % 2 else (margin + cut - start - 1, margin + stop - cut - 1)
            turn = margin - 1 - nesting if index % 2 else margin + tallest + nesting
            folded.connect(literal, ends[0], near, turn, near)
            folded.connect(literal, turn, near, turn, far)
            folded.connect(literal, turn, far, ends[1], far)
    return folded
