"""The planes of a board that walls divide into regions."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from reductions.puzzles.board.answers import WALL_BELOW, WALL_RIGHT, WallAnswer
from reductions.puzzles.board.domains import LINE_SIGNS, Planes
from reductions.puzzles.board.planes import Layers, Numbers, Plane
from reductions.puzzles.board.printout import Printout
from reductions.rules.sites import BOTTOM_EDGE, RIGHT_EDGE
from reductions.rules.views import NO_CLUE, REGIONS
from reductions.support.errors import InputError
from reductions.support.grid import Array, first_cells, patches


class Regions(Plane):
    """A plane that divides the board into regions. It must be declared under the name `regions`.

    Its layer has a number for each cell, and each connected patch of one number is a region. The rules read which
    edges are joined, and see the regions as `Groups`.
    """

    signs: Mapping[str, int] = {sign: 1 - wall for sign, wall in LINE_SIGNS.items()}
    empty = 1

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.sites = {"joined_right": RIGHT_EDGE, "joined_below": BOTTOM_EDGE}

    def checked(self, values: ArrayLike) -> Array:
        numbers = super().checked(values)
        return patches(numbers[:, 1:] == numbers[:, :-1], numbers[1:] == numbers[:-1])

    def planes(self, layer: Array) -> Planes:
        return {
            "regions": layer,
            "joined_right": np.pad(layer[:, 1:] == layer[:, :-1], ((0, 0), (0, 1))),
            "joined_below": np.pad(layer[1:] == layer[:-1], ((0, 1), (0, 0))),
        }

    def layer(self, planes: Mapping[str, Array]) -> Array:
        return patches(planes["joined_right"][:, :-1] > 0, planes["joined_below"][:-1] > 0)

    def views(self) -> dict[str, object]:
        return {self.name: REGIONS}

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        printout.wall_off(np.pad(layer, (header, 0), constant_values=-1))


class InnerWalls(Plane):
    """Walls with the same region on both sides: 1 for one on a cell's right, plus 2 for one below."""

    signs = LINE_SIGNS
    is_optional = True

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.sites = {"wall_right": RIGHT_EDGE, "wall_below": BOTTOM_EDGE}

    def settle(self, layers: Layers) -> None:
        """Keep only the walls that lie inside a region, and drop the layer if there is none."""
        walls = layers.pop(self.name)
        if walls.min() < 0 or walls.max() > (WALL_RIGHT | WALL_BELOW):
            raise InputError("the board's inner_walls must have a number from 0 to 3 for each cell")
        right, below = walls_of(layers)
        inner = walls.astype(np.uint8) & _as_cells(~right, ~below)
        if inner.any():
            layers[self.name] = inner
            if layers_within(*walls_of(layers))["regions"].max() > layers["regions"].max():
                raise InputError("the board's inner_walls cut a region in two")

    def planes(self, layer: Array) -> Planes:
        return dict(zip(self.sites, WallAnswer().planes(layer).values()))

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        for side, walls in WallAnswer().planes(layer).items():
            self._printed(layer, getattr(printout, side), header)[walls] = 1


class RoomNumbers(Numbers):
    """A number for some of the regions. It may be given on any cell of its region, and is moved to the first."""

    def settle(self, layers: Layers) -> None:
        regions, clues = layers["regions"], layers[self.name]
        given = clues != NO_CLUE
        numbers = np.full(regions.max() + 1, NO_CLUE, np.int32)
        numbers[regions[given]] = clues[given]
        clashes = np.argwhere(given & (numbers[regions] != clues))
        if len(clashes):
            row, column = clashes[0].tolist()
            raise InputError(f"the room of cell ({row}, {column}) has two different numbers")
        layers[self.name] = np.full(regions.shape, NO_CLUE, np.int32)
        layers[self.name].flat[first_cells(regions)] = numbers

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        self._printed(layer, printout.corner, header)[:] = layer


def layers_within(right: Array, below: Array) -> Layers:
    """The board that has walls on these inner edges: right of each cell but the last, and below each but the last."""
    return {"regions": patches(~right, ~below), "inner_walls": _as_cells(right, below)}


def walls_of(layers: Mapping[str, Array]) -> tuple[Array, Array]:
    """The inner edges that have a wall, on the right and below: the inverse of `layers_within`."""
    regions = layers["regions"]
    right = regions[:, 1:] != regions[:, :-1]
    below = regions[1:] != regions[:-1]
    if "inner_walls" in layers:
        right |= (layers["inner_walls"][:, :-1] & WALL_RIGHT) > 0
        below |= (layers["inner_walls"][:-1] & WALL_BELOW) > 0
    return right, below


def _as_cells(right: Array, below: Array) -> Array:
    """Two masks of inner edges as one number for each cell, with the bits `WALL_RIGHT` and `WALL_BELOW`."""
    cells = np.zeros((len(right), below.shape[1]), np.uint8)
    cells[:, :-1] |= right * np.uint8(WALL_RIGHT)
    cells[:-1] |= below * np.uint8(WALL_BELOW)
    return cells
