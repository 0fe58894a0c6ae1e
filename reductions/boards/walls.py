"""Walls on the edges of a board with regions. One that has the same region on both sides is an inner wall."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from reductions.boards.answers import WALL_BELOW, WALL_RIGHT
from reductions.boards.layers import integer_grid
from reductions.errors import InputError
from reductions.grid import Array, patches


def layers_within(right: Array, below: Array) -> dict[str, Array]:
    """The board that has walls on these inner edges: right of each cell but the last, and below each but the last."""
    return {"regions": patches(~right, ~below), "inner_walls": _as_cells(right, below)}


def _as_cells(right: Array, below: Array) -> Array:
    cells = np.zeros((len(right), below.shape[1]), np.uint8)
    cells[:, :-1] |= right * np.uint8(WALL_RIGHT)
    cells[:-1] |= below * np.uint8(WALL_BELOW)
    return cells


def edges_of(regions: Array, inner_walls: Array | None) -> tuple[Array, Array]:
    """The inverse of `layers_within`."""
    right = regions[:, 1:] != regions[:, :-1]
    below = regions[1:] != regions[:-1]
    if inner_walls is not None:
        right |= inner_walls[:, :-1] & WALL_RIGHT > 0
        below |= inner_walls[:-1] & WALL_BELOW > 0
    return right, below


def only_inner(walls: ArrayLike, regions: Array) -> Array | None:
    """Those of some walls that part no regions, if there are any."""
    cells = integer_grid(walls, "inner_walls")
    if cells.shape != regions.shape or cells.min() < 0 or cells.max() > WALL_RIGHT | WALL_BELOW:
        raise InputError("the board's inner_walls must have a number from 0 to 3 for each cell")
    right, below = edges_of(regions, None)
    inner: Array = cells.astype(np.uint8) & _as_cells(~right, ~below)
    if not inner.any():
        return None
    right, below = edges_of(regions, inner)
    if patches(~right, ~below).max() > regions.max():
        raise InputError("the board's inner_walls cut a region in two")
    return inner
