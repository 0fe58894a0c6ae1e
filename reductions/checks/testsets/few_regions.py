"""Uniquely solvable boards with very few regions."""

from __future__ import annotations

from reductions.constructions.registry import SPARSE
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.codecs.tokens import check_size
from reductions.support.errors import InputError, TooLargeError, listed

MOST_CELLS = 50_000_000  # which take under 1 GB


def sparse_board(puzzle: str, width: int, height: int, max_cells: int = MOST_CELLS) -> Puzzle:
    """A Norinori or LITS board of a given size, with one solution and very few regions.

    Raises `InputError` for another puzzle, or for a size that cannot be made or is over `max_cells`.

    >>> int(sparse_board("norinori", 40, 30).regions.max()) + 1
    3
    """
    kind = puzzle_type(puzzle)
    if kind not in SPARSE:
        raise InputError(f"sparse boards are made for {listed([it.name for it in SPARSE])}, not for {kind.name}")
    check_size(height, width, "")
    if height * width > max_cells:
        raise TooLargeError(f"{height * width:,} cells are over the size limit of {max_cells:,}; --max-cells raises it")
    regions = SPARSE[kind](max(width, height), min(width, height))  # with its long side across
    return kind(without=(), regions=regions if width >= height else regions.T)
