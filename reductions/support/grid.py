"""Whole-board array operations that the puzzles share. Cells are (row, column), from 0.

`patches` and `components` label areas without scipy. Importing it would add much to the time of a small compilation,
and its `ndimage` needs more memory where walls, and not cells, part the areas. Only `label` uses it, on large boards.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reductions.support.errors import InputError

Array = NDArray[Any]
Cell = tuple[int, int]
Shape = tuple[Cell, ...]
"""The cells of a polyomino."""
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
"""To the north, east, south and west."""
_SMALL_BOARD = 400  # cells; solving one takes less time than importing scipy
_CELLS_PER_BAND = 1 << 20


def neighbours(cells: Array, outside: int = 0) -> list[Array]:
    """What lies north, east, south and west of each cell."""
    height, width = cells.shape
    padded = np.full((height + 2, width + 2), outside, cells.dtype)  # on a small board, np.pad takes ten times as long
    padded[1:-1, 1:-1] = cells
    return [padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]]


def shifted(cells: Array, step: Cell, fill: int = 0) -> Array:
    """What lies a step away from each cell, along the last two axes."""
    moved = np.full_like(cells, fill)
    down, right = step
    moved[..., _overlap(-down), _overlap(-right)] = cells[..., _overlap(down), _overlap(right)]
    return moved


def _overlap(offset: int) -> slice:
    return slice(offset, None) if offset >= 0 else slice(None, offset)


def count_around(mask: Array) -> Array:
    """For each cell, how many of its four neighbours are in a mask."""
    north, east, south, west = neighbours(mask.view(np.uint8))
    total: Array = north + east + south + west
    return total


def windows(cells: Array) -> list[Array]:
    """The four corners of every 2x2 window."""
    return [cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1], cells[1:, 1:]]


def label(mask: Array) -> tuple[Array, int]:
    """The connected parts of a mask, numbered from 1, and how many there are."""
    if mask.size <= _SMALL_BOARD:
        areas = patches(mask[:, 1:] & mask[:, :-1], mask[1:] & mask[:-1])
        numbers = np.cumsum(np.bincount(areas[mask], minlength=mask.size) > 0, dtype=np.int32)
        return np.where(mask, numbers[areas], 0), int(numbers[-1])
    from scipy import ndimage

    labels, count = ndimage.label(mask)
    return labels, int(count)


def cut_off(mask: Array) -> Array:
    """The cells of a mask outside its largest connected part."""
    labels, count = label(mask)
    if count < 2:
        return np.zeros_like(mask)
    largest = 1 + np.bincount(labels[mask])[1:].argmax()
    rest: Array = mask & (labels != largest)
    return rest


def line_picture(vertices: Array, left: Array, top: Array, nothing: object = False) -> Array:
    """Lines as a mask at twice the size, whose parts are connected just as the lines are.

    Each cell becomes 2 by 2: its top left vertex and its top edge, above its left edge and `nothing`.
    """
    picture = np.full((*left.shape[:-2], 2 * left.shape[-2], 2 * left.shape[-1]), nothing, left.dtype)
    picture[..., ::2, ::2] = vertices
    picture[..., 1::2, ::2] = left
    picture[..., ::2, 1::2] = top
    return picture


def patches(joined_right: Array, joined_below: Array) -> Array:
    """Number the areas that open edges connect, from 0 in reading order. A large board is taken in bands.

    Args:
        joined_right: whether each cell is joined to the next in its row. It has one column fewer than the board.
        joined_below: whether each cell is joined to the one below. It has one row fewer than the board.

    >>> patches(np.array([[True, False], [False, False]]), np.array([[True, False, True]])).tolist()
    [[0, 0, 1], [0, 2, 1]]
    """
    height, width = len(joined_right), joined_below.shape[1]
    rows = max(1, _CELLS_PER_BAND // width)
    if height <= rows:
        return _patches_of_band(joined_right, joined_below)
    areas = np.empty((height, width), np.int32)
    count = 0
    for top in range(0, height, rows):
        band = _patches_of_band(joined_right[top : top + rows], joined_below[top : top + rows - 1])
        areas[top : top + rows] = count + band
        count += int(band.max()) + 1
    seams = joined_below[rows - 1 :: rows]
    return _merged(areas, count, areas[rows - 1 : -1 : rows][seams], areas[rows::rows][seams])


def _patches_of_band(joined_right: Array, joined_below: Array) -> Array:
    """Number the runs of joined cells in each row, and merge those that are joined from row to row."""
    starts = np.pad(~joined_right, ((0, 0), (1, 0)), constant_values=True)
    runs = np.cumsum(starts, dtype=np.int32).reshape(starts.shape) - 1
    links = joined_below.copy()
    # A link says nothing new if the one to its left joins the same two runs.
    links[:, 1:] &= starts[:-1, 1:] | starts[1:, 1:] | ~joined_below[:, :-1]
    return _merged(runs, int(runs[-1, -1]) + 1, runs[:-1][links], runs[1:][links])


def _merged(areas: Array, count: int, tails: Array, heads: Array) -> Array:
    """The areas numbered afresh, with each of `tails` joined to its head."""
    root = components(count, tails, heads)
    ranks = np.cumsum(root == np.arange(count, dtype=np.int32), dtype=np.int32) - 1
    numbers: Array = ranks[root][areas]
    return numbers


def components(count: int, tails: Array, heads: Array) -> Array:
    """For each of a graph's `count` nodes, the lowest node connected to it. The edges join `tails` to `heads`.

    This is union-find on all edges at once, by hooking and pointer jumping.

    >>> components(5, np.array([4, 2]), np.array([2, 1])).tolist()
    [0, 1, 1, 3, 1]
    """
    root = np.arange(count, dtype=np.int32)
    while len(tails):
        np.minimum.at(root, np.maximum(tails, heads), np.minimum(tails, heads))
        while not np.array_equal(jumped := root[root], root):
            root = jumped
        tails, heads = root[tails], root[heads]
        tails, heads = tails[tails != heads], heads[tails != heads]
    return root


def first_cells(regions: Array) -> Array:
    """The flat index of each region's first cell, for regions numbered in reading order."""
    highest = np.maximum.accumulate(regions.ravel())
    return np.flatnonzero(np.concatenate([highest[:1] >= 0, highest[1:] > highest[:-1]]))


def runs(blocks: Array, across: Array, down: Array) -> tuple[Array, Array]:
    """Number the runs of open cells between blocks, as in Kakuro: first those across, and then those down.

    Args:
        blocks: the cells that end a run.
        across: the clue for the run to the right of each cell. It has a further row on top and column on the left.
        down: likewise, for the run below each cell.

    Returns:
        The across and the down run of each open cell, as two rows; and the clue of each run.
    """
    numbers, clues = [], []
    count = 0
    for closed, sums, turn in (blocks, across, np.asarray), (blocks.T, down.T, np.transpose):
        starts = ~closed & np.pad(closed[:, :-1], ((0, 0), (1, 0)), constant_values=True)
        numbers.append(turn(np.cumsum(starts, dtype=np.int32).reshape(starts.shape))[~blocks] + (count - 1))
        clues.append(sums[1:, :-1][starts])
        count += len(clues[-1])
    return np.array(numbers), np.concatenate(clues).astype(np.int64)


def normal(cells: Iterable[Cell]) -> Shape:
    """A shape moved so that its first cell in reading order is (0, 0)."""
    ordered = sorted(cells)
    return tuple((row - ordered[0][0], column - ordered[0][1]) for row, column in ordered)


def around(cell: Cell) -> list[Cell]:
    """The cells north, east, south and west of a cell, whether or not they are on the board."""
    return [(cell[0] + down, cell[1] + right) for down, right in STEPS]


@cache
def polyominoes(size: int) -> list[Shape]:
    """Every shape of so many cells, in every orientation."""
    if size == 1:
        return [((0, 0),)]
    grown = ((shape, new) for shape in polyominoes(size - 1) for cell in shape for new in around(cell))
    return sorted({normal((*shape, new)) for shape, new in grown if new not in shape})


def integer_grid(values: ArrayLike, name: str) -> Array:
    """Rows of integers as an array. Raises `InputError`, with the plane's `name`, if they are anything else."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of the board's {name} differ in length") from None
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biu":
        raise InputError(f"the board's {name} must be rows of integers")
    return array


def padded(cells: Array, shape: tuple[int, int], fill: int = 0) -> Array:
    """An array brought up to a shape, by rows and columns of `fill` after its own."""
    if cells.shape == shape:
        return cells
    return np.pad(cells, [(0, side - own) for side, own in zip(shape, cells.shape)], constant_values=fill)


def natural(word: str) -> int | None:
    """The number that a word of up to nine ASCII digits spells, or None for any other word."""
    return int(word) if re.fullmatch("[0-9]{1,9}", word) else None
