"""Folds a long drawing back and forth, so that the board is near a square.

| A |  | Ɐ |  | A |        Every second piece is turned round, and a set need not have its tiles both ways up.
| A |  | Ɐ |  | A |        So a tall sketch is made again, with tiles for those pieces that the set has when they are
  +------+                 turned. In any other plan, the turned pieces can be left with nothing but wire.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reductions.layout.plan import Plan
from reductions.layout.visibility import VisibilityDrawing


def pieces_for(length: int, width: int) -> int:
    """Into how many pieces a strip is folded, to come nearest to a square."""
    return max(round(math.sqrt(length / width)), 1)


def folded_sketch(sketch: VisibilityDrawing, count: int) -> Plan:
    """Fold a tall sketch in up to `count` pieces. It is drawn again, so that the turned pieces have their tiles."""
    pieces = np.searchsorted(_cuts(sketch.draw(), count), sketch.rows[: sketch.graph.real], side="right")
    _, pieces = np.unique(pieces, return_inverse=True)  # a piece with no node gets no number
    again = VisibilityDrawing(sketch.component, sketch.graph, pieces.tolist())
    return _side_by_side(again.draw(), again.cuts)


def folded_across(plan: Plan, can_be_turned: bool) -> Plan:
    """Fold a plan that is wider than tall.

    Unless its tiles `can_be_turned`, it is stretched at each cut, and only that stretch of bare wire is turned.
    """
    tall = plan.transposed()
    length, width = tall.shape
    if can_be_turned:
        return _side_by_side(tall, _cuts(tall, pieces_for(length, width))).transposed()
    returning = int(np.median((tall.south != 0).sum(axis=1)))  # wires in a turned piece
    cuts = np.array(_cuts(tall, pieces_for(length, width + returning)), int)
    gap = length // (len(cuts) + 1)
    rows = np.arange(length) + gap * np.searchsorted(cuts, np.arange(length), side="right")
    both_ends = np.stack([rows[cuts] - gap, rows[cuts]], axis=1).ravel().tolist()
    return _side_by_side(tall.stretched(rows, np.arange(width)), both_ends).transposed()


def _cuts(plan: Plan, count: int) -> list[int]:
    """The rows at which pieces of about one length start, where few wires are cut."""
    length, width = plan.shape
    severed = (plan.south != 0).sum(axis=1)
    window = min(length // count // 4, width)
    starts = [length * index // count - window for index in range(1, count)]
    return [start + 1 + int(severed[start : start + 2 * window + 1].argmin()) for start in starts]


def _side_by_side(plan: Plan, cuts: Sequence[int]) -> Plan:
    """Cut a tall plan at some rows, and set the pieces side by side, joined by nested U-turns."""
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
        # The turns go below and above by turns. The innermost joins the wires nearest to where the two pieces meet.
        is_above = index % 2 == 1
        columns = np.flatnonzero(plan.south[cut - 1]).tolist()
        border = (index + 1) * width
        for nesting, column in enumerate(columns if is_above else reversed(columns)):
            literal = plan.south[cut - 1, column]
            if is_above:
                offset = column
                ends = margin, margin
                turn = margin - 1 - nesting
            else:
                offset = width - 1 - column
                ends = margin + cut - start - 1, margin + stop - cut - 1
                turn = margin + tallest + nesting
            near, far = border - 1 - offset, border + offset
            result.connect(literal, ends[0], near, turn, near)
            result.connect(literal, turn, near, turn, far)
            result.connect(literal, turn, far, ends[1], far)
    return result
