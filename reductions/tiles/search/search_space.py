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
from gadgets.tiles import Tile
from reductions.puzzles.board.domains import EMPTY, Planes
from reductions.puzzles.board.planes import Numbers, Plane, Sums
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.regions import Regions
from reductions.puzzles.solve.default import malformed
from reductions.rules.bounds import UNBOUNDED, highest_values
from reductions.rules.expressions import DOWN, LEFT, RIGHT, UP, Node, Offset, in_order
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array, shifted
from reductions.tiles.search import rooms
from reductions.tiles.stamper import MIDDLE, Stamper, filling_picture, is_doubled

WELL_FORMED = "that the answer fits the board"
_LARGEST_NUMBER = 9
_WITHOUT_A_BOUND = 3  # the largest number, where a rule compares it with the size of an area


@dataclass(frozen=True)
class SearchSpace:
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

    @property
    def has_rooms(self) -> bool:
        """Whether its regions come from the catalogue of `rooms.py`."""
        return _has_rooms(self)

    def reaching(self, *steps: Offset) -> Array:
        """The symbols that join their cell's region to that of a neighbour on one of these sides."""
        names = rooms.ARMS if self.has_rooms else {RIGHT: "joined_right", DOWN: "joined_below"}
        never = np.zeros(self.symbol_count, bool)
        joining: Array = np.any([never, *(self.symbols.get(names.get(step, ""), never) for step in steps)], axis=0)
        return joining

    @property
    def repeats(self) -> Array:
        """The symbols of a room that another symbol gives too, from its other cell."""
        repeated: Array = self.has_rooms & (self.dominoes(RIGHT) | self.dominoes(DOWN))
        return repeated

    def dominoes(self, step: Offset) -> Array:
        """The symbols of a room with just this arm."""
        found: Array = self.reaching(step) & ~self.reaching(*(other for other in rooms.ARMS if other != step))
        return found

    @property
    def sight(self) -> tuple[int, int]:
        """How many cells a rule sees up or to the left, and how many down or to the right. Groups are left aside."""
        seen: dict[Node, Array] = {}
        for node in in_order(self.statements.values()):
            bounds = np.max([np.zeros((2, 2), int), *(seen[part] for part in node.inputs)], axis=0)
            seen[node] = bounds + np.outer((-1, 1), node.detail) if node.operation == "shift" else bounds
        behind, ahead = np.max(list(seen.values()), axis=(0, 2)).tolist()
        return behind, ahead

    @property
    def reads_groups(self) -> bool:
        return any(node.operation == "groups" for node in in_order(self.statements.values()))

    def sees_past_a_tile(self, rule: str) -> bool:
        """Whether it reads a group that no clue and no paint can bound, such as a whole row."""
        groups = (node for node in in_order([self.statements[rule]]) if node.operation == "groups")
        return any(all(it.operation not in ("given", "answer") for it in in_order([group])) for group in groups)

    @property
    def has_loop(self) -> bool:
        return any(node.operation == "loop" for node in self.kind.rulebook.statements(self.without).values())

    @property
    def statements(self) -> dict[str, Node]:
        """Of a loop, only that it has no fork. How the paint lies makes it one."""
        rules = {rule.name: rule.unspread for rule in self.kind.rulebook.in_force(self.without)}
        local = {name: node.inputs[0] if node.operation == "loop" else node for name, node in rules.items()}
        if self.has_rooms:
            local = {name: rooms.on_rooms(node) for name, node in local.items()}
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

    def symbols_in(self, stamper: Stamper, tile: Tile) -> Array:
        """Those of a stored tile. Where the search has no such symbol, as in a large region, it takes the first."""
        planes, window = stamper.planes_of(tile), np.s_[: stamper.size, : stamper.size]
        if self.has_rooms:  # a room may go on in a neighbour
            planes, window = rooms.as_rooms(stamper.board(stamper.among_ends(tile)).planes), stamper.window(*MIDDLE)
        fits = np.all([planes[name][window][..., None] == values for name, values in self.symbols.items()], axis=0)
        symbols: Array = fits.argmax(axis=-1)
        return symbols

    def paint_in(self, stamper: Stamper, tile: Tile, row: int) -> Array:
        shown = stamper.shown(tile, row)
        if self.has_loop:
            return stamper.enclosed(shown)[None]
        levels = np.arange(self.kind.answer.highest)[:, None, None]
        return np.concatenate([it > levels for it in self.kind.answer.planes(shown).values()])

    def pictures(self, symbols: Array, fillings: Array, start: int, size: int) -> tuple[Picture, tuple[Picture, ...]]:
        """As a tile has them: so many cells, from this row and column on."""
        doubled = is_doubled(self.kind, self.planes)
        given = {name: values[symbols] for name, values in self.symbols.items()}
        given |= rooms.walls_of(given) if self.has_rooms else {}
        given = {name: plane[start:, start:] for name, plane in given.items()}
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
    """A sum reaches further than any tile can know."""
    return any(isinstance(plane, Sums) for plane in kind.given.values())


@cache
def _has_rooms(problem: SearchSpace) -> bool:
    return rooms.counts_in_regions({it.name: it.unspread for it in problem.kind.rulebook.in_force(problem.without)})


@cache
def _symbols(problem: SearchSpace) -> Planes:
    planes = [plane for plane in problem.planes if not (problem.has_rooms and isinstance(plane, Regions))]
    choices = {name: list(_values(problem, plane)) for plane in planes for name in plane.sites}
    symbols = [dict(zip(choices, values)) for values in product(*choices.values())]
    if problem.has_rooms:
        numbered = [name for plane in planes if isinstance(plane, Numbers) and plane.on_cells for name in plane.sites]
        symbols = [
            symbol | {name: int(step in arms) for step, name in rooms.ARMS.items()}
            for arms, symbol in product(rooms.SHAPES, symbols)
            if rooms.is_worth_having(arms, [symbol[name] for name in numbered])
        ]
    return {name: np.array([symbol[name] for symbol in symbols]) for name in symbols[0]}


def _values(problem: SearchSpace, plane: Plane) -> Iterator[int]:
    left_out = {ord(symbol) for symbol in getattr(problem.kind, "not_in_tiles", "")}
    most = (
        0 if not isinstance(plane, Numbers) else rooms.LARGEST_NUMBER if problem.has_rooms else _largest_count(problem)
    )
    return (value for value in plane.values(most) if value >= NO_CLUE and value not in left_out)


def _largest_count(problem: SearchSpace) -> int:
    """The most that any rule can count to, and so the largest number that is worth giving."""
    nodes = in_order(problem.statements.values())
    most = problem.kind.answer.highest
    highest = highest_values(nodes, lambda leaf: most if leaf.operation == "answer" else 1, UNBOUNDED)
    counts = [highest[part] for node in nodes if node.operation in ("less", "differ") for part in node.inputs]
    return min(max((_WITHOUT_A_BOUND if it == UNBOUNDED else it for it in counts), default=1), _LARGEST_NUMBER)
