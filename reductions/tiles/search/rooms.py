"""Lets the search count within regions, by taking them from a catalogue of small shapes.

A *room* is a cell, its *hub*, with *arms* to at most two of its neighbours. The hub's symbol names the arms and the
room's number. So a region's total becomes a sum over the cells next to a clue, which the search can handle like any
other clue. A cell that has no arm, and that no arm covers, is a room to itself.

    +---+---+    The hub is the 1, with arms to the right and down.
    | 1   . |    Its rule becomes: shaded + shaded.at(RIGHT) + shaded.at(DOWN) is 1.
    +   +---+
    | . |
    +---+
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, reduce
from itertools import combinations

import numpy as np

from reductions.puzzles.board.domains import Planes
from reductions.rules.expressions import DOWN, RIGHT, SIDES, Mask, Node, Number, Offset, in_order, node
from reductions.rules.views import NO_CLUE, REGIONS, flags
from reductions.support.grid import Array, shifted

ARMS = {step: f"arm_{name}" for step, name in zip(SIDES, ("up", "right", "down", "left"))}
SHAPES = [arms for count in range(3) for arms in combinations(SIDES, count)]
LARGEST_NUMBER = 1
_JOINS = {"joined_right": RIGHT, "joined_below": DOWN}


def counts_in_regions(rules: dict[str, Node]) -> bool:
    """Whether the rules read more of a region than its walls."""
    return any(REGIONS.node in part.inputs and part.operation != "together" for part in in_order(rules.values()))


def is_worth_having(arms: tuple[Offset, ...], numbers: list[int]) -> bool:
    """Whether the catalogue has a room with these arms and numbers.

    A room with arms has the number 1. With 0 or without a number, it does no more than single cells would.
    """
    return all(number == 1 or not arms for number in numbers)


def _opposite(step: Offset) -> Offset:
    return -step[0], -step[1]


def _is_covered_from(step: Offset) -> Mask:
    """The cells that lie under an arm of the neighbour one step away."""
    return flags(ARMS[_opposite(step)]).at(step)


def _larger(first: Number, second: Number) -> Number:
    return Number(node("or", first.node, second.node))


@cache
def on_rooms(part: Node, hubs_only: bool = False) -> Node:
    """Part of a rule, with each region read as a room. With `hubs_only`, other cells' values do not matter."""
    if part.inputs[:1] == (REGIONS.node,):
        return _of_room(part, hubs_only)
    if part.operation == "given" and part.detail.plane in _JOINS:
        return _joined(_JOINS[part.detail.plane])
    hubs_only = part.operation in ("and", "or", "not", "add", "less", "differ") and hubs_only
    hubs_only |= part.operation == "and" and any(map(_needs_a_number, part.inputs))
    return node(part.operation, *(on_rooms(operand, hubs_only) for operand in part.inputs), detail=part.detail)


def _needs_a_number(part: Node) -> bool:
    """Whether it is 0 on a cell without a number, as on all that an arm covers."""
    return part.operation == "given" and part.detail.plane == "clues" and not part.detail.of(np.array([NO_CLUE]))[0]


def _joined(step: Offset) -> Node:
    """The cells that are in one room with the neighbour one step away."""
    return (flags(ARMS[step]) | _is_covered_from(step)).node


def _of_room(part: Node, hubs_only: bool) -> Node:
    """What an operation on regions becomes: it is worked out at the hub, and handed on to the cells under its arms."""
    if part.operation == "together":
        return _joined(part.detail)
    number = Number(node("constant", detail=1) if part.operation == "size" else on_rooms(part.inputs[1]))
    combine = _larger if part.operation == "largest" else Number.__add__
    at_hub = reduce(combine, (number.at(step).where(flags(name)) for step, name in ARMS.items()), number)
    handed_on = () if hubs_only else (at_hub.at(step).where(_is_covered_from(step)) for step in SIDES)
    return reduce(_larger, handed_on, at_hub).node


def walls_of(arms: Planes) -> Planes:
    """From the arms of some cells to the planes of their regions."""
    return {
        name: (arms[ARMS[step]] | shifted(arms[ARMS[_opposite(step)]], step)).astype(np.int8)
        for name, step in _JOINS.items()
    }


def as_rooms(planes: Planes) -> Planes:
    """Add the planes of arms to those of a whole board. A numbered cell that touches all its region is a hub."""
    regions = planes["regions"]
    beside = {step: shifted(regions, step, -1) == regions for step in SIDES}
    is_hub = np.bincount(regions.ravel())[regions] == 1 + sum(beside.values())
    numbers = {"clues": np.where(is_hub, planes["clues"], NO_CLUE)} if "clues" in planes else {}
    is_hub &= planes.get("clues", 0) != NO_CLUE
    return planes | numbers | {name: beside[step] & is_hub for step, name in ARMS.items()}


def no_overlap(clues: Array, arms: Planes, cells: Array) -> Iterator[list[int]]:
    """Clauses on the literals of the symbols: a cell under an arm has symbol 0, and is under no other arm."""
    for row, column in np.argwhere(cells).tolist():
        covering = [
            clues[arms[ARMS[_opposite(step)]] > 0, row + step[0], column + step[1]].tolist()
            for step in SIDES
            if 0 <= row + step[0] < cells.shape[0] and 0 <= column + step[1] < cells.shape[1]
        ]
        for from_one_side in covering:
            yield from ([-literal, int(clues[0, row, column])] for literal in from_one_side)
        for some, others in combinations(covering, 2):
            yield from ([-first, -second] for first in some for second in others)


def is_covered(symbols: Array, arms: Planes) -> Array:
    """The cells that lie under an arm, in a grid of symbols."""
    covered: Array = np.any([shifted(arms[ARMS[_opposite(step)]][symbols] > 0, step) for step in SIDES], axis=0)
    return covered
