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
    """A kind of answer: where its values lie, what a rule sees of them, and how they are printed.

    It has three forms: `cells`, with one number for each cell; `planes`, the arrays that the rules read; and those
    arrays `stacked`.
    """

    name: ClassVar[str]
    highest = 1  # the highest value that a place can have
    thing = ""  # in prose, what a filled place has, such as "wall"; none for shading and digits
    looks: tuple[Look, ...] = ()  # of the values from 1 up
    other_words = 0  # so that a filling can show the clues too
    between_dots: ClassVar[bool] = False  # whether its board is drawn as dots, with no grid and no frame
    elsewhere: ClassVar[int] = 0  # what the rules see where there is no place

    def view(self) -> Any:
        """The answer as a rule gets it."""
        (name,) = self.sites
        leaf = views.answer_plane(name)
        return Mask(leaf) if self.highest == 1 else Number(leaf)

    def places(self, open_cells: Mask) -> list[Mask]:
        """Where each of its arrays is for the solver to choose."""
        return [open_cells]

    def planes(self, cells: Array) -> Planes:
        """The arrays that the rules read, from a solution's cells. On edges, each bit of a cell is one array."""
        if self.highest > 1:
            return dict.fromkeys(self.sites, cells)
        if self.on_edges:
            return {name: (cells & (1 << bit)) > 0 for bit, name in enumerate(self.sites)}
        return dict.fromkeys(self.sites, cells > 0)

    def cells(self, planes: Mapping[str, Array]) -> Array:
        """The inverse of `planes`."""
        first, *others = (planes[name].astype(np.uint8) for name in self.sites)
        return first | (others[0] << 1) if others else first

    def stacked(self, cells: Array) -> Array:
        """The arrays as one. An index into it is a place: a cell, or the edge to one side of it."""
        return np.array(list(self.planes(cells).values()), np.uint8)

    def unstacked(self, places: Array) -> Array:
        """The inverse of `stacked`."""
        return self.cells(dict(zip(self.sites, places)))

    def centres(self, places: Array) -> Array:
        """The points, as x and y in cells, of some places. Each place is given as its array, row and column."""
        sites = np.array(list(self.sites.values()))
        top_lefts = places[:, 1:]
        half_cells = sites[places[:, 0]]
        points: Array = top_lefts[:, ::-1] + half_cells[:, ::-1] / 2  # reversed, as x is the column
        return points

    def cells_at(self, place: tuple[int, int, int]) -> list[Cell]:
        """The cell of a place, or the two on either side of its edge."""
        plane, row, column = place
        down, right = list(self.sites.values())[plane]
        before = row + (down - 1) // 2, column + (right - 1) // 2
        after = row + down // 2, column + right // 2
        return [before] if before == after else [before, after]

    def draw(self, cells: Array, printout: Printout) -> None:
        """Put an answer on a printout that has no header."""
        for value, look in enumerate(self.looks, 1):
            printout.mark[cells >= value] = look.number


class ShadingAnswer(Answer):
    """Each cell is shaded or not. With a `mark`, that is drawn in place of shading. `sign` spells it in a text."""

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
    """Each cell has a digit from 1 to 9, or 0 for none."""

    name = "digits"
    sites: Mapping[str, tuple[int, int]] = {"digit": CELL}
    signs: Mapping[str, int] = {EMPTY: 0} | {str(digit): digit for digit in range(1, 10)}
    highest = 9

    def draw(self, cells: Array, printout: Printout) -> None:
        printout.digit[cells > 0] = cells[cells > 0]


class Choice(Answer):
    """An `answer_kind` in which each cell is empty, or has one of several marks.

    To a rule, a cell is 0 or its mark's number, counted from 1.

    Args:
        looks: how each mark is drawn.

    Raises:
        TypeError: unless there are 2 to 9 marks, and each is a `Look`.
    """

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
    """Walls on inner edges. The frame and the rims of holes are walls to a rule, but are no part of a solution."""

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
            printout.wall_off(printout.fill)  # the rims of holes
        for side, drawn in self.planes(cells).items():
            getattr(printout, side)[drawn] = 1


class LineAnswer(WallAnswer):
    """Lines on any edges, those of the border too."""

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
        """The cells inside closed lines, by the even-odd rule: along the first row, and then down each column.

        For a part of a board, `first` says whether its first cell is inside.
        """
        left, top = (plane.copy() for plane in self.planes(cells).values())
        if first is not None:
            left[0, 0] = first
        top[0] = np.logical_xor.accumulate(left[0])
        inside: Array = np.logical_xor.accumulate(top)
        return inside
