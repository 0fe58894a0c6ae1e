"""What the general search may choose for a puzzle: a symbol and some bits on each cell, under the puzzle's rules.

A cell here includes the vertex and the edges that it owns.

- A *symbol* is what the board gives at a cell: a value for each given plane. Symbols are numbered from 0.
- The *bits* of a cell are its answer in Boolean form. Shading takes one bit, and a number is in the order encoding.
  A loop takes just one bit, which says that the cell is inside it.

So a grid of symbols has the axes (row, column), the bits of a filling have (bit, row, column), and `fillings` have
(truth row, bit, row, column).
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
    """A puzzle as the general search sees it.

    Attributes:
        kind: the puzzle's class.
        without: the names of the rules that are dropped.
    """

    kind: type[Puzzle]
    without: frozenset[str] = frozenset()

    @property
    def planes(self) -> list[Plane]:
        """The given planes, in the order in which a tile draws them."""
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
        """A flag for each symbol: whether it joins its cell's region to that of a neighbour on one of these sides."""
        names = rooms.ARMS if self.has_rooms else {RIGHT: "joined_right", DOWN: "joined_below"}
        never = np.zeros(self.symbol_count, bool)
        by_side = [self.symbols.get(names[step], never) for step in steps if step in names]
        joining: Array = np.any([never, *by_side], axis=0)
        return joining

    @property
    def repeats(self) -> Array:
        """A flag for each symbol: whether its room is a domino that another symbol gives too, from the other cell."""
        repeated: Array = self.has_rooms & (self.dominoes(RIGHT) | self.dominoes(DOWN))
        return repeated

    def dominoes(self, step: Offset) -> Array:
        """A flag for each symbol: whether its room has just this arm."""
        found: Array = self.reaching(step) & ~self.reaching(*(other for other in rooms.ARMS if other != step))
        return found

    @property
    def sight(self) -> tuple[int, int]:
        """How many cells a rule sees up or to the left, and how many down or to the right. Groups are left aside."""
        seen: dict[Node, Array] = {}  # how far behind and how far ahead, along each axis
        for node in in_order(self.statements.values()):
            bounds = np.max([np.zeros((2, 2), int), *(seen[part] for part in node.inputs)], axis=0)
            if node.operation == "shift":
                bounds = bounds + np.outer((-1, 1), node.detail)
            seen[node] = bounds
        behind, ahead = np.max(list(seen.values()), axis=(0, 2)).tolist()
        return behind, ahead

    @property
    def reads_groups(self) -> bool:
        """Whether a rule reads groups of cells, such as Akari's lines of light."""
        return any(node.operation == "groups" for node in in_order(self.statements.values()))

    def sees_past_a_tile(self, rule: str) -> bool:
        """Whether a rule reads a group that no clue and no answer can bound, such as a whole row."""
        groups = (node for node in in_order([self.statements[rule]]) if node.operation == "groups")
        return any(all(node.operation not in ("given", "answer") for node in in_order([group])) for group in groups)

    @property
    def has_loop(self) -> bool:
        return any(node.operation == "loop" for node in self.kind.rulebook.statements(self.without).values())

    @property
    def statements(self) -> dict[str, Node]:
        """For each rule, the expression that the search states.

        Of a loop that is only its local part. `connected_pieces.py` sees to it that the lines are one loop.
        """
        rules = {rule.name: rule.unspread for rule in self.kind.rulebook.in_force(self.without)}
        local = {name: node.inputs[0] if node.operation == "loop" else node for name, node in rules.items()}
        if self.has_rooms:
            local = {name: rooms.on_rooms(node) for name, node in local.items()}
        return local | {WELL_FORMED: malformed(self.kind).node}

    @property
    def bit_count(self) -> int:
        """How many bits a cell has."""
        return 1 if self.has_loop else len(self.kind.answer.sites) * self.kind.answer.highest

    @property
    def has_levels(self) -> bool:
        """Whether the bits are a number in the order encoding: more than 0, more than 1, and so on."""
        return self.kind.answer.highest > 1

    def cell_answers(self) -> list[tuple[bool, ...]]:
        """All the values that the bits of one cell can have."""
        if self.has_levels:
            return [tuple(level < value for level in range(self.bit_count)) for value in range(self.bit_count + 1)]
        return list(product((False, True), repeat=self.bit_count))

    def answer(self, bits: Array) -> Planes:
        """The planes of the answer that a filling's bits stand for."""
        if self.has_loop:
            return {"left": bits[0] ^ shifted(bits[0], LEFT), "top": bits[0] ^ shifted(bits[0], UP)}
        return dict(zip(self.kind.answer.sites, [bits.sum(axis=0)] if self.has_levels else bits))

    def symbols_in(self, stamper: Stamper, tile: Tile) -> Array:
        """The symbol on each cell of a stored tile. Where the search has none that fits, as in a large region, 0."""
        planes = stamper.planes_of(tile)
        window = np.s_[: stamper.size, : stamper.size]
        if self.has_rooms:  # a room may go on in a neighbour
            planes = rooms.as_rooms(stamper.board(stamper.among_ends(tile)).planes)
            window = stamper.window(*MIDDLE)
        fits = np.all([planes[name][window][..., None] == values for name, values in self.symbols.items()], axis=0)
        symbols: Array = fits.argmax(axis=-1)
        return symbols

    def bits_in(self, stamper: Stamper, tile: Tile, row: int) -> Array:
        """The bits of the filling that a tile stores for its truth row of this index."""
        shown = stamper.shown(tile, row)
        if self.has_loop:
            return stamper.enclosed(shown)[None]
        levels = np.arange(self.kind.answer.highest)[:, None, None]
        return np.concatenate([plane > levels for plane in self.kind.answer.planes(shown).values()])

    def pictures(self, symbols: Array, fillings: Array, start: int, size: int) -> tuple[Picture, tuple[Picture, ...]]:
        """Draw a tile's picture and its fillings: `size` by `size` cells, from row and column `start` on."""
        doubled = is_doubled(self.kind, self.planes)
        given = {name: values[symbols] for name, values in self.symbols.items()}
        if self.has_rooms:
            given |= rooms.walls_of(given)
        given = {name: plane[start:, start:] for name, plane in given.items()}
        for plane in self.planes:
            if isinstance(plane, Regions):  # a wall with one region on both sides is none
                given |= plane.planes(plane.layer(given))
        lines = 2 * size + 1 if doubled else size
        pictures = []
        for plane in self.planes:
            words = np.full((lines, lines), EMPTY, object)
            plane.write(given, words, doubled)
            pictures.append(picture_of(words))
        answers = [self.answer(np.pad(bits, ((0, 0), (1, 0), (1, 0)))) for bits in fillings]
        corner = start + 1, start + 1  # after the padding
        drawn = (filling_picture(self.kind, self.planes, pictures[0], answer, corner) for answer in answers)
        return side_by_side(pictures), tuple(drawn)


def is_beyond_the_search(kind: type[Puzzle]) -> bool:
    """Whether the general search cannot take a puzzle: it has sums, which reach further than any tile can know."""
    return any(isinstance(plane, Sums) for plane in kind.given.values())


@cache
def _has_rooms(space: SearchSpace) -> bool:
    rules = space.kind.rulebook.in_force(space.without)
    return rooms.counts_in_regions({rule.name: rule.unspread for rule in rules})


@cache
def _symbols(space: SearchSpace) -> Planes:
    planes = [plane for plane in space.planes if not (space.has_rooms and isinstance(plane, Regions))]
    choices = {name: list(_values(space, plane)) for plane in planes for name in plane.sites}
    symbols = [dict(zip(choices, values)) for values in product(*choices.values())]
    if space.has_rooms:
        numbered = [name for plane in planes if isinstance(plane, Numbers) and plane.on_cells for name in plane.sites]
        symbols = [
            symbol | {name: int(step in arms) for step, name in rooms.ARMS.items()}
            for arms, symbol in product(rooms.SHAPES, symbols)
            if rooms.is_worth_having(arms, [symbol[name] for name in numbered])
        ]
    return {name: np.array([symbol[name] for symbol in symbols]) for name in symbols[0]}


def _values(space: SearchSpace, plane: Plane) -> Iterator[int]:
    """The values that the search may put in a given plane."""
    left_out = {ord(symbol) for symbol in getattr(space.kind, "not_in_tiles", "")}
    if not isinstance(plane, Numbers):
        most = 0
    elif space.has_rooms:
        most = rooms.LARGEST_NUMBER
    else:
        most = _largest_count(space)
    return (value for value in plane.values(most) if value >= NO_CLUE and value not in left_out)


def _largest_count(space: SearchSpace) -> int:
    """The most that any rule can count to, and so the largest number that is worth giving."""
    nodes = in_order(space.statements.values())
    most = space.kind.answer.highest
    highest = highest_values(nodes, lambda leaf: most if leaf.operation == "answer" else 1, UNBOUNDED)
    counts = [highest[part] for node in nodes if node.operation in ("less", "differ") for part in node.inputs]
    bounded = [_WITHOUT_A_BOUND if count == UNBOUNDED else count for count in counts]
    return min(max(bounded, default=1), _LARGEST_NUMBER)
