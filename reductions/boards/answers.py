"""The three kinds of answer: shaded cells, digits, and walls.

A solution holds one number for each cell. A rule reads that as planes, which may be literals in place of numbers.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from reductions.boards.sheet import SHADED, Sheet
from reductions.grid import Array, shifted
from reductions.rules.expressions import DOWN, NOWHERE, RIGHT, Mask, Number
from reductions.rules.reading import Walls, answer_plane

WALL_RIGHT = 1
WALL_BELOW = 2


class AnswerKind(ABC):
    name: ClassVar[str]
    highest: ClassVar[Mapping[str, int]]  # of each plane, in a solution
    on_edges: ClassVar[bool] = False

    @abstractmethod
    def view(self) -> object:
        """The answer as a rule gets it."""

    @abstractmethod
    def draw(self, cells: Array, sheet: Sheet) -> None: ...

    def planes(self, cells: Array) -> dict[str, Array]:
        (name,) = self.highest
        return {name: cells}

    def cells(self, planes: Mapping[str, Array]) -> Array:
        (plane,) = planes.values()
        return plane.astype(np.uint8)

    def stacked(self, cells: Array) -> Array:
        """The planes as one array of numbers. An index into it is a place: a cell, or the edge to one side of it."""
        return np.array(list(self.planes(cells).values()), np.uint8)

    def unstacked(self, places: Array) -> Array:
        return self.cells(dict(zip(self.highest, places)))

    def open_places(self, open_cells: Array) -> dict[str, Array]:
        """Where each plane is for the solver to choose."""
        return dict.fromkeys(self.highest, open_cells)

    def completed(self, cells: Array, open_cells: Array) -> dict[str, Array]:
        """The planes of a whole board's answer, with what goes without saying."""
        return self.planes(cells)

    def malformed(self, open_cells: Mask) -> Mask:
        """The cells at which planes are not the completion of any answer."""
        return NOWHERE


class _Shading(AnswerKind):
    name = "shading"
    highest: ClassVar = {"shaded": 1}

    def view(self) -> Mask:
        return Mask(answer_plane("shaded"))

    def planes(self, cells: Array) -> dict[str, Array]:
        return {"shaded": cells > 0}

    def draw(self, cells: Array, sheet: Sheet) -> None:
        sheet.fill[cells > 0] = SHADED


class _Digits(AnswerKind):
    name = "digits"
    highest: ClassVar = {"digit": 9}

    def view(self) -> Number:
        return Number(answer_plane("digit"))

    def draw(self, cells: Array, sheet: Sheet) -> None:
        sheet.digit[cells > 0] = cells[cells > 0]


class _Walls(AnswerKind):
    """The frame and the rims of holes are walls to a rule, but are no part of a solution."""

    name = "walls"
    highest: ClassVar = {"right": 1, "below": 1}
    on_edges = True

    def view(self) -> Walls:
        return Walls(Mask(answer_plane("right")), Mask(answer_plane("below")))

    def planes(self, cells: Array) -> dict[str, Array]:
        return {"right": cells & WALL_RIGHT > 0, "below": cells & WALL_BELOW > 0}

    def cells(self, planes: Mapping[str, Array]) -> Array:
        cells: Array = planes["right"] * WALL_RIGHT | planes["below"] * WALL_BELOW
        return cells.astype(np.uint8)

    def open_places(self, open_cells: Array) -> dict[str, Array]:
        return {"right": open_cells & shifted(open_cells, RIGHT), "below": open_cells & shifted(open_cells, DOWN)}

    def completed(self, cells: Array, open_cells: Array) -> dict[str, Array]:
        inner = self.open_places(open_cells)
        return {name: drawn | ~inner[name] for name, drawn in self.planes(cells).items()}

    def malformed(self, open_cells: Mask) -> Mask:
        walls = self.view()
        open_to_the_right = ~walls.right & ~(open_cells & open_cells.at(RIGHT))
        return open_to_the_right | ~walls.below & ~(open_cells & open_cells.at(DOWN))

    def draw(self, cells: Array, sheet: Sheet) -> None:
        sheet.wall_off(sheet.fill)
        sheet.right[cells & WALL_RIGHT > 0] = 1
        sheet.below[cells & WALL_BELOW > 0] = 1


SHADING = _Shading()
DIGITS = _Digits()
WALLS = _Walls()
ANSWERS = {kind.name: kind for kind in (SHADING, DIGITS, WALLS)}
