"""What every puzzle is: layers of numbers on a grid, named rules, and a search for its solutions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from reductions.display import Drawable
from reductions.errors import InputError, plural, quoted
from reductions.puzzles.grid import Array, Cell, patches

if TYPE_CHECKING:
    from reductions.sat import Sat

NO_CLUE, QUESTION_MARK = -1, -2
WALL_RIGHT, WALL_BELOW = 1, 2


class Rule(NamedTuple):
    name: str
    text: str
    guilty: Callable[[Any, Array], Array]  # (puzzle, answer) -> a mask of the cells that break it


def rule(name: str, text: str) -> Callable[[Callable[[Any, Array], Array]], Rule]:
    return lambda guilty: Rule(name, text, guilty)


@dataclass(frozen=True, eq=False)
class Violation:
    rule: str
    text: str
    mask: Array

    @property
    def cells(self) -> list[Cell]:
        return [(r, c) for r, c in np.argwhere(self.mask).tolist()]

    def __str__(self) -> str:
        found = np.argwhere(self.mask)
        shown = " ".join(f"({r}, {c})" for r, c in found[:8].tolist())
        return f"{self.rule}: {self.text} Broken at {plural(len(found), 'cell')}: {shown}{' ...' * (len(found) > 8)}"


class Puzzle(Drawable, ABC):
    """A board. Each type has some of these layers, as attributes and as keyword arguments:

    clues          a number per cell; -1 for none and -2 for a question mark
    regions        a number per cell; each connected patch of one number is a region
    blocks         true on cells that take no answer: Kakuro's black cells, clue blocks, holes
    across, down   the sums written on blocks, with a header row and column in front; -1 for none
    """

    name: ClassVar[str]
    title: ClassVar[str]
    layer_names: ClassVar[tuple[str, ...]]
    answer_kind: ClassVar[Literal["shading", "digits", "walls"]] = "shading"
    optional_rules: ClassVar[tuple[str, ...]] = ()

    clues: Array
    regions: Array
    blocks: Array
    across: Array
    down: Array

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        self.without = self.dropped(without)
        if set(layers) != set(self.layer_names):
            raise InputError(f"a {self.title} board consists of {' and '.join(self.layer_names)}")
        arrays = {name: _grid(layers[name], name) for name in self.layer_names}
        height, width = self.shape = arrays[self.layer_names[0]].shape
        for name, array in arrays.items():
            if array.shape != ((height + 1, width + 1) if name in ("across", "down") else self.shape):
                raise InputError(f"the board's {name} do not fit its size of {height} by {width}")
        if "blocks" in arrays:
            arrays["blocks"] = arrays["blocks"].astype(bool, copy=False)
        if (numbers := arrays.get("regions")) is not None:
            if "blocks" in arrays and arrays["blocks"].any():  # each block is a region to itself
                numbers = np.where(arrays["blocks"], -1 - np.arange(numbers.size).reshape(self.shape), numbers)
            arrays["regions"] = patches(numbers[:, 1:] == numbers[:, :-1], numbers[1:] == numbers[:-1])
        vars(self).update(arrays)

    @classmethod
    def dropped(cls, without: Iterable[str]) -> frozenset[str]:
        """The names of dropped rules, once it is clear that this puzzle can do without them."""
        names = frozenset(name.lower() for name in ([without] if isinstance(without, str) else without))
        if unknown := names - set(cls.optional_rules):
            can = f"only {' and '.join(cls.optional_rules)}" if cls.optional_rules else "no rule"
            raise InputError(f"{cls.title} cannot be played without {quoted(min(unknown))}; {can} can be dropped")
        return names

    @property
    def layers(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.layer_names}

    @property
    def rules(self) -> list[Rule]:
        return [it for it in vars(type(self)).values() if isinstance(it, Rule) and it.name not in self.without]

    def dropping(self, without: Iterable[str]) -> Self:
        return type(self)(without=self.without | self.dropped(without), **self.layers)

    def violations(self, cells: Array) -> list[Violation]:
        answer = cells.astype(bool) if self.answer_kind == "shading" else cells
        found = (Violation(it.name, it.text, it.guilty(self, answer)) for it in self.rules)
        return [violation for violation in found if violation.mask.any()]

    @abstractmethod
    def search(self, sat: Sat) -> Iterator[Array]:
        """Every answer that keeps the rules, once each."""

    def answer_in(self, solution: Solution) -> Array | None:
        """The cells of a solution, or None if it belongs to another board."""
        return solution.cells if solution.puzzle.same_board(self) else None

    def same_board(self, other: Puzzle) -> bool:
        return type(self) is type(other) and all(map(np.array_equal, self.layers.values(), other.layers.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self.same_board(other) and self.without == other.without

    def __hash__(self) -> int:
        return hash((self.name, self.shape, self.without))

    def __repr__(self) -> str:
        return f"<{self.title}: {self.shape[0]:,} rows, {self.shape[1]:,} columns>"


def _grid(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of the board's {name} differ in length") from None
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biu":
        raise InputError(f"the board's {name} must be rows of integers")
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Drawable):
    """A filled board, right or wrong.

    `cells` holds 1 for a shaded cell; in Kakuro the digit; in Five Cells 1 for a wall on the right plus 2 for
    a wall below.
    """

    puzzle: Puzzle
    cells: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", _grid(self.cells, "answers").astype(np.uint8, copy=False))
        if self.cells.shape != self.puzzle.shape:
            raise InputError(f"an answer of shape {self.cells.shape} does not fit a board of {self.puzzle.shape}")

    def violations(self) -> list[Violation]:
        return self.puzzle.violations(self.cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.puzzle == other.puzzle and np.array_equal(self.cells, other.cells)

    def __hash__(self) -> int:
        return hash(self.cells.tobytes())

    def __repr__(self) -> str:
        return f"<Solution of {repr(self.puzzle)[1:]}"


def solutions(puzzle: Puzzle, *, timeout: float | None = None) -> Iterator[Solution]:
    """Every solution of a board, from its rules alone. Raises `UndecidedError` after `timeout` seconds."""
    from reductions.sat import Sat

    with Sat(timeout) as sat:
        for cells in puzzle.search(sat):
            yield Solution(puzzle, cells)
