"""A board with something filled in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reductions.puzzles.board.puzzle import Puzzle, Violation
from reductions.support.drawable import Drawable
from reductions.support.errors import InputError, require_type
from reductions.support.grid import Array, integer_grid, padded

_LARGEST_ANSWER = 255


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Drawable):
    """A filled board, right or wrong. docs/formats.md says what `cells` holds for each kind of answer."""

    puzzle: Puzzle
    cells: Array

    def __post_init__(self) -> None:
        require_type(self.puzzle, Puzzle, "the board of a Solution")
        puzzle, answer = self.puzzle, self.puzzle.answer
        cells = integer_grid(self.cells, "answers")
        largest = answer.highest if answer.looks[1:] else _LARGEST_ANSWER  # a wrong digit is for a rule to find
        if not 0 <= cells.min() <= cells.max() <= largest:
            row, column = np.argwhere((cells < 0) | (cells > largest))[0]
            raise InputError(f"cell ({row}, {column}) of the answer holds {cells[row, column]}, which no cell can")
        if cells.shape not in (puzzle.shape, puzzle.extent):
            raise InputError(f"an answer of shape {cells.shape} does not fit a board of {puzzle.shape}")
        cells = padded(cells.astype(np.uint8, copy=False), puzzle.extent)
        if answer.on_edges:  # what lies on the frame, or beside the board, says nothing
            cells = cells & answer.unstacked(puzzle.open_places)
        object.__setattr__(self, "cells", cells)

    def violations(self) -> list[Violation]:
        return self.puzzle.violations(self.cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.puzzle == other.puzzle and np.array_equal(self.cells, other.cells)

    def __hash__(self) -> int:
        return hash(self.cells.tobytes())

    def __repr__(self) -> str:
        return f"<Solution of {repr(self.puzzle)[1:]}"


class Board(NamedTuple):
    """A puzzle and whatever has been filled in."""

    puzzle: Puzzle
    cells: Array | None = None

    @classmethod
    def of(cls, thing: Puzzle | Solution) -> Board:
        return cls(thing.puzzle, thing.cells) if isinstance(thing, Solution) else cls(thing)

    @classmethod
    def read(cls, kind: type[Puzzle], found: Mapping[str, Array], source: str, without: Iterable[str] = ()) -> Board:
        """From the layers that a reader found, and its `answer` among them. One with nothing in it is none."""
        try:
            puzzle = kind(without=without, **{name: found[name] for name in kind.given if name in found})
            cells = Solution(puzzle, found["answer"]).cells if np.any(found.get("answer")) else np.zeros(0)
        except InputError as error:
            raise InputError(str(error), source) from None
        return cls(puzzle, cells if cells.any() else None)

    @property
    def answer(self) -> Array:
        return np.zeros(self.puzzle.extent, np.uint8) if self.cells is None else self.cells

    @property
    def layers(self) -> dict[str, Array]:
        """As a writer takes them."""
        return {**self.puzzle.layers, "answer": self.answer}
