"""Uniquely solvable boards with very few regions, for section 4 of the paper. The constructions are new.

Most are a small motif in a corner, which leaves the one large region a single way to place its shaded cells.
"""

from __future__ import annotations

import numpy as np

from gadgets.pictures import Array, TileError, characters

_REST = ord(".")


def _in_corner(long: int, short: int, *motif: str) -> Array:
    """One large region, with a motif of lettered regions at its top left."""
    regions = np.full((short, long), _REST, np.int32)
    regions[: len(motif), : len(motif[0])] = characters(motif)
    return regions


def norinori(long: int, short: int) -> Array:
    """The regions of a Norinori with one solution, of `short` rows by `long` columns.

    Raises `TileError` for a size that has no such board, or no construction.
    """
    if short == 1:
        if long % 3 != 2:
            raise TileError(f"no Norinori of {long} by 1 has a unique solution: the length must be one of 2, 5, 8, ...")
        return np.arange(long)[None] // 3
    if short == 2:
        return _two_rows(long)
    if long < 5:
        raise TileError(f"there is no construction for a Norinori of {long} by {short}; three regions need 5 by 3")
    # Region b can shade only two cells that do not touch, and each has just one partner in the large region.
    return _in_corner(long, short, "aabb", "bbb.")


def _two_rows(long: int) -> Array:
    """The Norinori of two rows: dominoes in one large region.

    A domino region blocks four columns. Only the first two, which share a row, leave room for one more.
    """
    if long in (2, 4):
        raise TileError(f"no Norinori of {long} by 2 has a unique solution, however it is divided")
    if long in (3, 5):
        return _in_corner(long, 2, "aaa", "bbb" if long == 5 else "...")
    count = (long + 3) // 4
    excess = 4 * count - long
    starts = 4 * np.arange(count)
    if excess == 0:
        starts += 1
    elif excess == 3:
        starts[-1] -= 1
    rows = np.maximum(np.arange(count) - 1, 0) % 2  # 0, 0, 1, 0, 1, ...
    regions = np.full((2, long), -1)
    regions[rows, starts] = regions[rows, starts + 1] = np.arange(count)
    return regions


def lits(long: int, short: int) -> Array:
    """The regions of a LITS with one solution, of `short` rows by `long` columns.

    Raises `TileError` for a size that has no construction.
    """
    if long < 10 or short < 2:
        raise TileError(f"there is no construction for a LITS of {long} by {short}; the smallest is 10 by 2")
    if short == 2:
        return _in_corner(long, 2, "a" * long, "a".ljust(long, "."))
    # Region b holds an I, so a holds an L, and only one tetromino joins the two without a twin or a 2x2 block.
    return _in_corner(long, short, "aaaabbbb", "a.......")
