"""The plane that a solver fills in: shaded cells, digits, one of several marks, walls, or lines on any edges.

A solution holds one number for each cell. Where the answer lies on edges, the rules read that as two arrays of bits.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from reductions.puzzles.board.domains import EMPTY, LINE_SIGNS, Domain, Planes
from reductions.puzzles.board.printout import SHADED, TRIANGLES, Look, Printout
from reductions.rules import views
from reductions.rules.expressions import CELL, DOWN, LEFT, LEFT_EDGE, RIGHT, TOP_EDGE, UP, Mask, Number
from reductions.rules.sites import BOTTOM_EDGE, RIGHT_EDGE
from reductions.support.grid import Array, Cell

WALL_RIGHT = 1
WALL_BELOW = 2


class Answer(Domain):
    name: ClassVar[str]
    highest = 1  # of the values of a place
    thing = ""  # what a place has if its value is 1
    looks: tuple[Look, ...] = ()  # of the values from 1 up
    other_words = 0  # so that a filling can show the clues too
    between_dots: ClassVar[bool] = False  # whether its board is drawn as dots, with no grid and no frame
    elsewhere: ClassVar[int] = 0  # what the rules see where there is no place

    def view(self) -> Any:
        """The answer as a rule gets it."""
        return (Mask if self.highest == 1 else Number)(*map(views.answer_plane, self.sites))

    def places(self, open_cells: Mask) -> list[Mask]:
        """Where each of its arrays is for the solver to choose."""
        return [open_cells]

    def planes(self, cells: Array) -> Planes:
        if self.highest > 1:
            return dict.fromkeys(self.sites, cells)
        return {name: (cells & 1 << bit if self.on_edges else cells) > 0 for bit, name in enumerate(self.sites)}

    def cells(self, planes: Mapping[str, Array]) -> Array:
        """The inverse of `planes`."""
        first, *others = (planes[name].astype(np.uint8) for name in self.sites)
        return first | others[0] << 1 if others else first

    def stacked(self, cells: Array) -> Array:
        """The arrays as one. An index into it is a place: a cell, or the edge to one side of it."""
        return np.array(list(self.planes(cells).values()), np.uint8)

    def unstacked(self, places: Array) -> Array:
        return self.cells(dict(zip(self.sites, places)))

    def centres(self, places: Array) -> Array:
        """The points, as x and y, of some places."""
        points: Array = places[:, :0:-1] + np.array(list(self.sites.values()))[places[:, 0], ::-1] / 2
        return points

    def cells_at(self, place: tuple[int, int, int]) -> list[Cell]:
        """The cell of a place, or the two on either side of its edge."""
        plane, row, column = place
        down, right = list(self.sites.values())[plane]
        return list(dict.fromkeys((row + (down + far) // 2, column + (right + far) // 2) for far in (-1, 0)))

    def draw(self, cells: Array, printout: Printout) -> None:
        for value, look in enumerate(self.looks, 1):
            printout.mark[cells >= value] = look.number


class ShadingAnswer(Answer):
    name = "shading"
    sites: Mapping[str, tuple[int, int]] = {"shaded": CELL}

    def __init__(self, mark: Look | None = None, sign: str = "#") -> None:
        self.signs = {EMPTY: 0, sign: 1}
        if mark:
            self.looks = (mark,)
            self.thing = mark.icon or "mark"

    def draw(self, cells: Array, printout: Printout) -> None:
        if self.looks:
            super().draw(cells, printout)
        else:
            printout.fill[cells > 0] = SHADED


class DigitAnswer(Answer):
    name = "digits"
    sites: Mapping[str, tuple[int, int]] = {"digit": CELL}
    signs: Mapping[str, int] = {EMPTY: 0} | {str(digit): digit for digit in range(1, 10)}
    highest = 9

    def draw(self, cells: Array, printout: Printout) -> None:
        printout.digit[cells > 0] = cells[cells > 0]


class Choice(Answer):
    """A cell is empty, or has one of these marks. To a rule, that is 0 or the mark's number, counted from 1."""

    name = "choice"
    sites: Mapping[str, tuple[int, int]] = {"choice": CELL}

    def __init__(self, *looks: Look) -> None:
        if not 2 <= len(looks) <= DigitAnswer.highest or not all(isinstance(look, Look) for look in looks):
            raise TypeError("a Choice takes a Look for each of its 2 to 9 marks")
        self.looks = looks
        self.thing = "triangle" if all(look.icon in TRIANGLES for look in looks) else "mark"
        self.highest = len(looks)
        self.signs = {sign: value for sign, value in DigitAnswer.signs.items() if value <= self.highest}


class WallAnswer(Answer):
    """The frame and the rims of holes are walls to a rule, but are no part of a solution."""

    name = "walls"
    sites: Mapping[str, tuple[int, int]] = {"right": RIGHT_EDGE, "below": BOTTOM_EDGE}
    signs = LINE_SIGNS
    thing = "wall"
    elsewhere = 1

    def view(self) -> Any:
        return views.Walls(*(Mask(views.answer_plane(name)) for name in self.sites))

    def places(self, open_cells: Mask) -> list[Mask]:
        return [open_cells & open_cells.at(side) for side in (RIGHT, DOWN)]

    def draw(self, cells: Array, printout: Printout) -> None:
        if self.elsewhere:
            printout.wall_off(printout.fill)
        for side, drawn in self.planes(cells).items():
            getattr(printout, side)[drawn] = 1


class LineAnswer(WallAnswer):
    """Any edge can have a line, those of the border too."""

    name = "lines"
    sites: Mapping[str, tuple[int, int]] = {"left": LEFT_EDGE, "top": TOP_EDGE}
    thing = "line"
    between_dots = True
    elsewhere = 0

    def view(self) -> Any:
        return views.Lines(*(Mask(views.answer_plane(name)) for name in self.sites))

    def places(self, open_cells: Mask) -> list[Mask]:
        return [open_cells | open_cells.at(side) for side in (LEFT, UP)]

    def enclosed(self, cells: Array, first: bool | None = None) -> Array:
        """The cells inside closed lines. For a part of a board, `first` says whether its first cell is."""
        left, top = (plane.copy() for plane in self.planes(cells).values())
        left[0, 0] = left[0, 0] if first is None else first
        top[0] = np.logical_xor.accumulate(left[0])
        inside: Array = np.logical_xor.accumulate(top)
        return inside
