"""Folds a long drawing back and forth, so that the board is near a square.

Every second piece is turned round. A set need not have its tiles both ways up, so the sketch is made again, and the
relations of those pieces get tiles that the set has when they are turned.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reductions.layout.plan import Plan
from reductions.layout.visibility import Sketch


def folded(sketch: Sketch, plan: Plan, count: int) -> Plan:
    """In `count` pieces, which are cut where few wires run. `plan` is the sketch's drawing."""
    length, width = plan.shape
    severed = (plan.south != 0).sum(axis=1)
    window = min(length // count // 4, width)
    starts = [length * index // count - window for index in range(1, count)]
    cuts = [start + 1 + int(severed[start : start + 2 * window + 1].argmin()) for start in starts]
    pieces = np.searchsorted(cuts, sketch.rows[: sketch.graph.real], side="right")
    again = Sketch(sketch.component, sketch.graph, np.unique(pieces, return_inverse=True)[1].tolist())
    return _side_by_side(again.draw(), again.cuts)


def _side_by_side(plan: Plan, cuts: Sequence[int]) -> Plan:
    """The pieces are joined by nested U-turns."""
    length, width = plan.shape
    bounds = list(pairwise([0, *cuts, length]))
    margin = int((plan.south[np.array(cuts, int) - 1] != 0).sum(axis=1).max(initial=0))
    tallest = max(stop - start for start, stop in bounds)
    result = Plan.blank(tallest + 2 * margin, len(bounds) * width)
    for index, (start, stop) in enumerate(bounds):
        piece = Plan(plan.east[start:stop], plan.south[start:stop].copy(), plan.part[start:stop])
        piece.south[-1] = 0
        result.paste(piece.half_turned() if index % 2 else piece, margin, index * width)
    for index, ((start, cut), (_, stop)) in enumerate(pairwise(bounds)):
        for nesting, column in enumerate(np.flatnonzero(plan.south[cut - 1])[:: 1 if index % 2 else -1].tolist()):
            literal, offset = plan.south[cut - 1, column], column if index % 2 else width - 1 - column
            near, far = (index + 1) * width - 1 - offset, (index + 1) * width + offset
            ends = (margin, margin) if index % 2 else (margin + cut - start - 1, margin + stop - cut - 1)
            turn = margin - 1 - nesting if index % 2 else margin + tallest + nesting
            result.connect(literal, ends[0], near, turn, near)
            result.connect(literal, turn, near, turn, far)
            result.connect(literal, turn, far, ends[1], far)
    return result
