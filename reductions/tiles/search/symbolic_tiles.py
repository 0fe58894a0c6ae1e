"""The unknowns of the search: a tile, or a frame, whose clues and fillings are literals for a solver to choose.

Such a *symbolic* tile lies in a window, with the cells of its neighbours that the seam makes known.
A model turns it into a *concrete* one.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gadgets.tiles import Tile
from reductions.rules.expressions import SIDES
from reductions.rules.gates import constants
from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE, Values
from reductions.tiles.search import rooms
from reductions.tiles.search.seams import Seam, SeamCell, SharedLiterals
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.template import Template, plain_symbols, template_for

_NOT_ON_THE_SEAM = "-"


class ConcreteTile(NamedTuple):
    """The values of a symbolic tile: a symbol for each cell, and the bits of each filling."""

    symbols: Array
    fillings: Array


class Inherited(NamedTuple):
    """Cells that earlier tiles decide, and the bits that these may leave there for a port's values 0 and 1."""

    cells: Array
    bits_by_value: Array


@dataclass
class SymbolicTile:
    """A tile or a frame that is still to be chosen. All its arrays cover the template's window.

    It is right if its fillings keep the rules on its `own` cells, and no other bits on the `decided` ones can.

    Attributes:
        template: the rules on its window.
        clues: a plane of literals for each symbol.
        fillings: for each truth row, a plane of literals for each bit.
        own: the cells of its square, or of the frame.
        decided: the cells on which a stray must differ from every filling.
        inherited: what a stray must take over from earlier tiles.
        unshared: the cells whose clue no neighbour counts on.
        start: the first row and column of a tile's picture, or of a frame's tiles.
        size: how many rows and columns a tile's picture has. For a frame, the pitch.
        distance: of each cell from a wire.
    """

    template: Template
    clues: Array
    fillings: Array
    own: Array
    decided: Array
    inherited: list[Inherited]
    unshared: Array
    start: int
    size: int
    distance: Array
    is_frame: bool = False

    @property
    def picture(self) -> tuple[slice, slice]:
        """Where in the window a tile's picture lies."""
        lines = slice(self.start, self.start + self.size)
        return lines, lines

    @property
    def witnesses(self) -> Array:
        """The cells whose rules count against a stray. A frame cannot know the clues of the tiles."""
        return self.own if self.is_frame else self.template.known

    def concrete(self, values: Values) -> ConcreteTile:
        """What a model makes of it."""
        return ConcreteTile(values(self.clues).argmax(axis=0), values(self.fillings))


class TileEncoder:
    """Makes symbolic tiles in one solver. On the cells of the seam they all get the same literals."""

    def __init__(self, space: SearchSpace, seam: Seam, gates: SearchGates) -> None:
        self.space = space
        self.seam = seam
        self.gates = gates
        self.plain = plain_symbols(space)
        self._shared: dict[Hashable, SharedLiterals] = dict(seam.settled)

    def settled(self, values: Values) -> Seam:
        """The seam, with the constants that a model gives to its literals."""

        def constant(shared: SharedLiterals) -> SharedLiterals:
            return SharedLiterals(*(constants(values(np.array(literals))).tolist() for literals in shared))

        return self.seam._replace(settled={key: constant(shared) for key, shared in self._shared.items()})

    def shared(self, seam_cell: SeamCell) -> SharedLiterals:
        """The literals of a cell on the seam, which are made when first asked for."""
        if seam_cell.key not in self._shared:
            for_0 = self.gates.answer_bits(self.space)
            for_1 = self.gates.answer_bits(self.space) if seam_cell.side else for_0
            is_plain = self.plain == np.arange(len(self.plain))
            symbols = self._one_of(seam_cell.shares_clue | is_plain)
            if seam_cell.bridge:
                self.gates.require(symbols[self.space.dominoes(seam_cell.bridge)].tolist())
            self._shared[seam_cell.key] = SharedLiterals(symbols.tolist(), [for_0, for_1])
        return self._shared[seam_cell.key]

    def _one_of(self, allowed: Array) -> Array:
        """A literal for each symbol, of which exactly one is true, and that an allowed one."""
        literals = np.full(len(allowed), FALSE)
        literals[allowed] = self.gates.one_of(int(allowed.sum()))
        return literals

    def clue(self, barred: Array, kinds: list[int] | None = None) -> Array:
        """New literals for a cell's symbol, which is none of the `barred` ones.

        `kinds`, if given, has a literal for each plain symbol, and the cell's symbol is of the kind that is true.
        """
        allowed = np.full(len(self.plain), TRUE) if kinds is None else np.array(kinds)[self.plain]
        literals = self._one_of((allowed != FALSE) & ~barred)
        for literal, kind in zip(literals.tolist(), allowed.tolist()):
            self.gates.require([-literal, kind])
        return literals

    def tile(self, wanted: Tile) -> SymbolicTile:
        """The unknowns of a tile with the wanted ports and truth rows. The rules are not stated on them yet."""
        pitch = self.seam.pitch
        overlap = self.seam.overlap
        size = pitch + overlap
        start = 1 + self.seam.reach(wanted.ports)
        window_size = size + 2 * start
        rows, columns = np.indices((window_size, window_size)) - start
        nearest, farthest = np.minimum(rows, columns), np.maximum(rows, columns)
        in_picture = (nearest >= 0) & (farthest < size)
        own = (nearest >= 0) & (farthest < pitch)
        unshared = in_picture.copy()
        clues = np.full((len(self.plain), *own.shape), FALSE)
        fillings = np.full((len(wanted.rows), self.space.bit_count, *own.shape), FALSE)
        bits_by_value = np.full((2, *fillings.shape[1:]), FALSE)
        sides = np.full(own.shape, _NOT_ON_THE_SEAM)  # on the seam: the port that a cell follows, or ""

        # The cells of the seam take the shared literals.
        for (row, column), seam_cell in self.seam.cells[wanted.ports].items():
            cell = row + start, column + start
            shared = self.shared(seam_cell)
            side = seam_cell.side
            sides[cell] = side
            unshared[cell] &= not seam_cell.shares_clue
            if unshared[cell]:
                clues[:, *cell] = self.clue(self._barred_at(row, column), shared.symbols)
            else:
                clues[:, *cell] = shared.symbols
            bits_by_value[:, :, *cell] = shared.bits_by_value
            port_values = [truth_row[wanted.ports.index(side)] if side else 0 for truth_row in wanted.rows]
            fillings[:, :, *cell] = bits_by_value[port_values][:, :, *cell]
        is_shared = sides != _NOT_ON_THE_SEAM

        # The other cells get new ones.
        for row, column in np.argwhere(in_picture & ~is_shared).tolist():
            clues[:, row, column] = self.clue(self._barred_at(row - start, column - start))
            fillings[:, :, row, column] = [self.gates.answer_bits(self.space) for _ in wanted.rows]
        if self.space.has_rooms:
            for clause in rooms.no_overlap(clues, self.space.symbols, in_picture):
                self.gates.require(clause)

        above = rows < overlap
        to_the_left = (columns < overlap) & (rows < size)
        earlier = is_shared & (above | to_the_left)
        inherited = [Inherited(earlier & (sides == side), bits_by_value) for side in np.unique(sides[earlier])]
        for side in set(wanted.ports) & set("NW"):  # the earlier tile must show the port's value
            for_0, for_1 = bits_by_value[:, :, earlier & (sides == side)].reshape(2, -1).tolist()
            self.gates.require([-self.gates.same(for_0, for_1)])

        middle = (size - 1) / 2
        distance = _from_wires(rows - middle, columns - middle, wanted.ports) + is_shared
        template = template_for(self.space, in_picture | is_shared)
        decided = in_picture | earlier
        return SymbolicTile(template, clues, fillings, own, decided, inherited, unshared, start, size, distance)

    def _barred_at(self, row: int, column: int) -> Array:
        """The symbols that a cell cannot have. A region keeps within its tile, unless its clue is shared."""
        lines = range(self.seam.pitch + self.seam.overlap)
        outside = [(down, right) for down, right in SIDES if row + down not in lines or column + right not in lines]
        return self.space.reaching(*outside) | self.space.repeats


def _from_wires(down: Array, right: Array, ports: str) -> Array:
    """The distance from the lines between a tile's middle and its ports."""
    arms = {"N": (down, right), "S": (-down, right), "W": (right, down), "E": (-right, down)}
    distances = [np.maximum(arms[side][0], abs(arms[side][1])) for side in ports]
    return np.min(distances, axis=0) if ports else np.zeros(down.shape)
