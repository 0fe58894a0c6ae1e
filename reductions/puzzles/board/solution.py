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

_LARGEST_ANSWER = 255  # a cell is one byte


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Drawable):
    """A filled board, right or wrong.

    Args:
        puzzle: the board.
        cells: a whole number for each cell, with 0 for nothing. It is 1 for shading or a mark; the digit; or the number
            of a `Choice`'s mark. For walls it is 1 for one on the right plus 2 for one below. For lines it is 1 for
            one on the left plus 2 for one on top, with a further row and column for the border.

    Raises:
        InputError: if `puzzle` is no board, or `cells` does not fit it or has a value that no cell can hold.
    """

    puzzle: Puzzle
    cells: Array

    def __post_init__(self) -> None:
        require_type(self.puzzle, Puzzle, "the board of a Solution")
        puzzle, answer = self.puzzle, self.puzzle.answer
        cells = integer_grid(self.cells, "answers")
        is_choice = len(answer.looks) > 1
        largest = answer.highest if is_choice else _LARGEST_ANSWER  # a wrong digit is for a rule to find
        if cells.min() < 0 or cells.max() > largest:
            row, column = np.argwhere((cells < 0) | (cells > largest))[0]
            raise InputError(f"cell ({row}, {column}) of the answer holds {cells[row, column]}, which no cell can")
        if cells.shape not in (puzzle.shape, puzzle.extent):
            raise InputError(f"an answer of shape {cells.shape} does not fit a board of {puzzle.shape}")
        cells = padded(cells.astype(np.uint8, copy=False), puzzle.extent)
        if answer.on_edges:  # what lies on the frame, or beside the board, says nothing
            cells = cells & answer.unstacked(puzzle.open_places)
        object.__setattr__(self, "cells", cells)

    def violations(self) -> list[Violation]:
        """Check the answer against the rules in force.

        Returns:
            A `Violation` for each rule that it breaks, with its `rule`, `text` and `cells`. A right answer has none.
        """
        return self.puzzle.violations(self.cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.puzzle == other.puzzle and np.array_equal(self.cells, other.cells)

    def __hash__(self) -> int:
        return hash(self.cells.tobytes())

    def __repr__(self) -> str:
        return f"<Solution of {repr(self.puzzle)[1:]}"


class Board(NamedTuple):
    """A board that may or may not be filled in, as readers give it and writers take it."""

    puzzle: Puzzle
    cells: Array | None = None  # as a `Solution` holds them; None if nothing is filled in

    @classmethod
    def of(cls, thing: Puzzle | Solution) -> Board:
        return cls(thing.puzzle, thing.cells) if isinstance(thing, Solution) else cls(thing)

    @classmethod
    def read(cls, kind: type[Puzzle], found: Mapping[str, Array], source: str, without: Iterable[str] = ()) -> Board:
        """Make a board from the layers that a reader found, with its `answer` among them.

        An answer with nothing in it counts as none. An `InputError` names `source` as its place.
        """
        try:
            puzzle = kind(without=without, **{name: found[name] for name in kind.given if name in found})
            cells = Solution(puzzle, found["answer"]).cells if np.any(found.get("answer")) else np.zeros(0)
        except InputError as error:
            raise InputError(str(error), source) from None
        return cls(puzzle, cells if cells.any() else None)

    @property
    def answer(self) -> Array:
        """The cells, which are all 0 if nothing is filled in."""
        return np.zeros(self.puzzle.extent, np.uint8) if self.cells is None else self.cells

    @property
    def layers(self) -> dict[str, Array]:
        """The puzzle's layers and the `answer`, as a writer takes them."""
        return {**self.puzzle.layers, "answer": self.answer}
