"""What the general search knows of a puzzle: its rules, the symbols that it may give, and the paint that answers them.

A *symbol* is a value for each given plane, at one cell and the vertex and edges that it owns. *Paint* is the bits
that are chosen there: those of the answer; or for a loop just one, which says that the cell is inside.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from gadgets.pictures import Picture, picture_of, side_by_side
from reductions.board.domains import EMPTY, Planes
from reductions.board.planes import Numbers, Plane, Sums
from reductions.board.puzzle import Puzzle
from reductions.board.regions import Regions
from reductions.grid import Array, shifted
from reductions.rules.bounds import UNBOUNDED, highest_values
from reductions.rules.expressions import LEFT, UP, Node, in_order
from reductions.rules.reading import NO_CLUE, REGIONS
from reductions.solve.default import malformed
from reductions.stamper import Stamper, filling_picture, is_doubled

WELL_FORMED = "that the answer fits the board"
_LARGEST_NUMBER = 9
_WITHOUT_A_BOUND = 3  # the largest number, where a rule compares it with the size of an area


@dataclass(frozen=True)
class Problem:
    kind: type[Puzzle]
    without: frozenset[str] = frozenset()

    @property
    def planes(self) -> list[Plane]:
        return [self.kind.given[name] for name in self.kind.layer_names]

    @property
    def symbols(self) -> Planes:
        """For each array of the given planes, its value in each symbol."""
        return _symbols(self)

    @property
    def symbol_count(self) -> int:
        return len(next(iter(self.symbols.values())))

    def joins(self, right: bool = True, below: bool = True) -> Array:
        """The symbols that join their cell's region to a neighbour's, on one of these sides."""
        sides = [name for name, asked in (("joined_right", right), ("joined_below", below)) if asked]
        never = np.zeros(self.symbol_count, bool)
        joining: Array = np.any([never, *(self.symbols.get(name, never) for name in sides)], axis=0)
        return joining

    @property
    def has_loop(self) -> bool:
        return any(node.operation == "loop" for node in self.kind.rulebook.statements(self.without).values())

    @property
    def statements(self) -> dict[str, Node]:
        """Of a loop, only that it has no fork. How the paint lies makes it one."""
        rules = {rule.name: rule.unspread for rule in self.kind.rulebook.in_force(self.without)}
        local = {name: node.inputs[0] if node.operation == "loop" else node for name, node in rules.items()}
        return local | {WELL_FORMED: malformed(self.kind).node}

    @property
    def bits(self) -> int:
        return 1 if self.has_loop else len(self.kind.answer.sites) * self.kind.answer.highest

    @property
    def has_levels(self) -> bool:
        """Whether the bits are those of a number: more than 0, more than 1, and so on."""
        return self.kind.answer.highest > 1

    def paints(self) -> list[tuple[bool, ...]]:
        """All that a cell can have."""
        if self.has_levels:
            return [tuple(level < value for level in range(self.bits)) for value in range(self.bits + 1)]
        return list(product((False, True), repeat=self.bits))

    def answer(self, paint: Array) -> Planes:
        if self.has_loop:
            return {"left": paint[0] ^ shifted(paint[0], LEFT), "top": paint[0] ^ shifted(paint[0], UP)}
        return dict(zip(self.kind.answer.sites, [paint.sum(axis=0)] if self.has_levels else paint))

    def read(self, stamper: Stamper, planes: Planes, shown: Array) -> tuple[Array, Array]:
        """The symbols and the paint of a stored filling."""
        size = np.s_[: len(shown), : len(shown)]
        fits = np.all([planes[name][size][..., None] == values for name, values in self.symbols.items()], axis=0)
        if self.has_loop:
            return fits.argmax(axis=-1), stamper.enclosed(shown)[None]
        levels = np.arange(self.kind.answer.highest)[:, None, None]
        return fits.argmax(axis=-1), np.concatenate([it > levels for it in self.kind.answer.planes(shown).values()])

    def pictures(self, symbols: Array, fillings: Array, start: int, size: int) -> tuple[Picture, tuple[Picture, ...]]:
        """As a tile has them: so many cells, from this row and column on."""
        doubled = is_doubled(self.kind, self.planes)
        given = {name: values[symbols[start:, start:]] for name, values in self.symbols.items()}
        for plane in self.planes:
            if isinstance(plane, Regions):  # a wall with one region on both sides is none
                given |= plane.planes(plane.layer(given))
        pictures = []
        for plane in self.planes:
            words = np.full((2 * size + 1 if doubled else size,) * 2, EMPTY, object)
            plane.write(given, words, doubled)
            pictures.append(picture_of(words))
        answers = [self.answer(np.pad(paint, ((0, 0), (1, 0), (1, 0)))) for paint in fillings]
        drawn = (filling_picture(self.kind, self.planes, pictures[0], it, (start + 1, start + 1)) for it in answers)
        return side_by_side(pictures), tuple(drawn)


def is_beyond_the_search(kind: type[Puzzle]) -> bool:
    """A sum reaches further than any tile can know. So does a region, unless the rules read only its walls."""
    nodes = in_order(Problem(kind).statements.values())
    reads_regions = any(REGIONS.node in node.inputs and node.operation != "together" for node in nodes)
    return reads_regions or any(isinstance(plane, Sums) for plane in kind.given.values())


@cache
def _symbols(problem: Problem) -> Planes:
    choices = {name: list(_values(problem, plane)) for plane in problem.planes for name in plane.sites}
    return dict(zip(choices, np.transpose(list(product(*choices.values())))))


def _values(problem: Problem, plane: Plane) -> Iterator[int]:
    left_out = {ord(symbol) for symbol in getattr(problem.kind, "not_in_tiles", "")}
    most = _largest_count(problem) if isinstance(plane, Numbers) else 0
    return (value for value in plane.values(most) if value >= NO_CLUE and value not in left_out)


def _largest_count(problem: Problem) -> int:
    """The most that any rule can count to, and so the largest number that is worth giving."""
    nodes = in_order(problem.statements.values())
    most = problem.kind.answer.highest
    highest = highest_values(nodes, lambda leaf: most if leaf.operation == "answer" else 1, UNBOUNDED)
    counts = [highest[part] for node in nodes if node.operation in ("less", "differ") for part in node.inputs]
    return min(max((_WITHOUT_A_BOUND if it == UNBOUNDED else it for it in counts), default=1), _LARGEST_NUMBER)
