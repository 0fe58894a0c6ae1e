"""The pictures in which tiles are stored, and ways to draw and read them.

A picture is rows of text, with a *word* for each cell: one character, or several between commas.
A *doubled* picture has a word for each edge and each vertex too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Cell = tuple[int, int]
Picture = tuple[str, ...]


class TileError(ValueError):
    """A tile file is malformed, or a set lacks what is asked of it."""


def words_of(picture: Picture) -> Array:
    """A picture as an array of words. Raises `TileError` if its rows differ in length.

    >>> words_of((".9,..", "12,.3")).tolist()
    [['9', '.'], ['12', '3']]
    """
    if "," in picture[0] and len(picture[0]) > len(picture):
        rows = [[word.lstrip(".") or "." for word in row.split(",")] for row in picture]
    else:
        rows = list(map(list, picture))
    if len(set(map(len, rows))) > 1:
        raise TileError("the rows of a picture differ in length")
    return np.array(rows)


def picture_of(words: Array) -> Picture:
    """An array of words as a picture. If any is longer than a character, all are padded and parted by commas."""
    rows = words.tolist()
    size = max(len(word) for row in rows for word in row)
    separator = "," if size > 1 else ""
    return tuple(separator.join(word.rjust(size, ".") for word in row) for row in rows)


def side_by_side(pictures: Iterable[Picture]) -> Picture:
    """Join pictures of one height, with two spaces between each two."""
    return tuple(map("  ".join, zip(*pictures)))


def characters(picture: Picture) -> Array:
    """A picture as an array of ASCII codes."""
    return np.frombuffer("".join(picture).encode("ascii"), np.uint8).reshape(len(picture), -1)


def line(picture: Picture, side: str, depth: int = 0) -> str:
    """The row or column so deep inside a side, in reading order."""
    index = depth if side in "NW" else -1 - depth
    return picture[index] if side in "NS" else "".join(row[index] for row in picture)


def drawn(height: int, width: int, char: Callable[[Cell], str]) -> Picture:
    """The picture in which each cell has the character that a function gives it."""
    return tuple("".join(char((r, c)) for c in range(width)) for r in range(height))


def cells_with(picture: Picture, chars: str) -> set[Cell]:
    """The cells of a picture that hold one of these characters."""
    return {(r, c) for r, row in enumerate(picture) for c, char in enumerate(row) if char in chars}


def doubled(cells: Picture, areas: Array | None = None, gaps: Iterable[Cell] = ()) -> Picture:
    """Make room in a picture for edges and vertices, and draw a wall round each area.

    `areas` numbers the area of each cell. The `gaps`, which are places in the result, get no wall.

    >>> print(*doubled(("#.",), np.array([[1, 1]]), gaps=[(1, 4)]), sep="\\n")
    +----
    |#...
    +----
    """
    words = np.full((2 * len(cells) + 1, 2 * len(cells[0]) + 1), ".")
    words[1::2, 1::2] = words_of(cells)
    if areas is not None:
        among = np.pad(areas.astype(int), 1, constant_values=-1)
        words[1::2, ::2][among[1:-1, 1:] != among[1:-1, :-1]] = "|"
        words[::2, 1::2][among[1:, 1:-1] != among[:-1, 1:-1]] = "-"
        for gap in gaps:
            words[gap] = "."
        level = np.pad(words[::2, 1::2] == "-", ((0, 0), (1, 1)))
        upright = np.pad(words[1::2, ::2] == "|", ((1, 1), (0, 0)))
        meets_level = level[:, 1:] | level[:, :-1]
        meets_upright = upright[1:] | upright[:-1]
        words[::2, ::2] = np.array(list(".-|+"))[meets_level + 2 * meets_upright]
    return picture_of(words)


def seam_edge(side: str, place: int, pitch: int) -> Cell:
    """Where a doubled picture has the edge that the row, or the column, `place` has on one side of a tile."""
    across = 0 if side in "NW" else 2 * pitch
    return (across, 2 * place + 1) if side in "NS" else (2 * place + 1, across)
