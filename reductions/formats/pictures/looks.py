"""How a place that moves is drawn: solid where something is there now, and as a ring where something could be."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reductions.formats.pictures.drawing import (
    INK,
    NO_FILL,
    PAPER,
    Badge,
    Drawing,
    Item,
    Placed,
    Rects,
    Segments,
    Texts,
)
from reductions.formats.pictures.icons import icon
from reductions.formats.pictures.printed_board import look_items
from reductions.puzzles.board.printout import TRIANGLES
from reductions.puzzles.board.puzzle import Puzzle

UNKNOWN = -1  # the value of a place that is not filled in
_SIDE = 0.78  # of a solid cell. The marks under it show in the gap
_ORIGIN = np.zeros((1, 2))
_NUMBER = 0.27  # the type size of a step's number
_BESIDE_A_NUMBER = 0.76  # the scale of a cell's look


class PlaceState(NamedTuple):
    """All that decides how a moving place is drawn, but for its colour."""

    plane: int
    value: int  # or UNKNOWN
    other: int = 0  # the digit that it has when its wire flips, or 0
    has_clue: int = 0  # 1 if a clue is printed on a cell that can be shaded


def _edge_items(puzzle: Puzzle, state: PlaceState, colour: str) -> list[Item]:
    """The look of a moving edge: a bold line if it is there, a ring if not, and three dots if that is unknown."""
    (middle,) = puzzle.answer.centres(np.array([[state.plane, 0, 0]]))
    start, end = np.floor(middle), np.ceil(middle)
    if state.value == 1:
        return [Segments([(*start, *end)], colour, 0.24)]
    if state.value == UNKNOWN:
        dots = [np.tile(start + share * (end - start), 2) for share in (0.25, 0.5, 0.75)]  # segments of no length
        return [Segments(dots, colour, 0.14)]
    x, y = middle
    return [Badge(x, y, 0.24, 0.24, 0.12, PAPER, colour, 0.07)]


def _triangle(puzzle: Puzzle, state: PlaceState) -> str:
    """The name of a state's icon if that is a triangle, as in Shakashaka. Otherwise it is empty."""
    looks = puzzle.answer.looks
    if not looks or state.value <= 0:
        return ""
    name = looks[state.value - 1].icon
    return name if name in TRIANGLES else ""


def state_items(puzzle: Puzzle, state: PlaceState, colour: str) -> list[Item]:
    """The shapes of a moving place in some state, on the cell at the origin."""
    if puzzle.answer.on_edges:
        return _edge_items(puzzle, state, colour)
    solid = Badge(0.5, 0.5, _SIDE, _SIDE, 0.12, colour, colour)
    if state.value == UNKNOWN:
        frame = solid._replace(fill=NO_FILL, radius=0.18)
        tint = Rects([(0.15, 0.15, 0.7, 0.7)], colour, 0.15)
        return [frame] if colour == INK else [frame, tint]  # in grey a tint would look shaded
    if puzzle.answer.name == "digits":
        hint = [Texts([(0.77, 0.73)], [str(state.other)], 0.32, PAPER)] if state.other else []
        digit = Texts([(0.41 if hint else 0.5, 0.5)], [str(state.value)], 0.72, PAPER, bold=True)
        return [solid, digit, *hint]
    if not state.value:
        side = 0.8 if state.has_clue else 0.44
        return [Badge(0.5, 0.5, side, side, side / 2, PAPER, colour, 0.1)]
    if triangle := _triangle(puzzle, state):  # in white on a solid cell, it would be the opposite triangle
        return [Rects([(0, 0, 1, 1)], PAPER, 0.5), *icon(triangle, colour).items]
    looks = puzzle.answer.looks[state.value - 1 : state.value]
    if looks and looks[0].icon:  # in its own colours, or a bulb would look like a black cell
        sign = Placed(Drawing(1, 1, look_items(looks[0], _ORIGIN)), [(0.1, 0.1)], 0.8)
        return [solid._replace(fill=PAPER, line=0.1), sign]
    items: list[Item] = [solid]
    if state.has_clue:  # light enough for its number, but a white patch would turn the cell into a ring
        items.append(Rects([(0.18, 0.18, 0.64, 0.64)], PAPER, 0.5))
    for look in looks:
        items += look_items(replace(look, ink=PAPER), _ORIGIN)
    return items


def numbered_items(
    puzzle: Puzzle, state: PlaceState, colour: str, number: int, clue: list[Item], corners_are_taken: bool
) -> list[Item]:
    """The shapes of a moving place, with the number of the step of an argument that settles it.

    The look makes room for the number, and the shapes of its cell's `clue` move aside with it. The number stands in the
    top left corner, or in the middle of the top if clues on vertices take the corners.
    """
    look = state_items(puzzle, state, colour)

    def written(x: float, y: float, ink: str = INK) -> Texts:
        return Texts([(x, y)], [str(number)], _NUMBER, ink, bold=True)

    if puzzle.answer.on_edges:
        ((x, y),) = puzzle.answer.centres(np.array([[state.plane, 0, 0]])).tolist()
        if state.value:
            return [*look, Badge(x, y, 0.42, 0.32, 0.16, colour, colour), written(x, y, PAPER)]
        return [Badge(x, y, 0.42, 0.34, 0.17, PAPER, colour, 0.05), written(x, y)]
    if triangle := _triangle(puzzle, state):
        north_or_south, west_or_east = triangle[-2], triangle[-1]  # the number goes into the opposite corner
        return [*look, written(0.74 if west_or_east == "w" else 0.26, 0.78 if north_or_south == "n" else 0.22)]
    spare = 1 - _BESIDE_A_NUMBER
    left, x = (spare / 2, 0.5) if corners_are_taken else (spare, 0.27)
    return [Placed(Drawing(1, 1, [*look, *clue]), [(left, spare)], _BESIDE_A_NUMBER), written(x, 0.185)]
