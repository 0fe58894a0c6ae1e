"""A tile, or a frame, whose clues and fillings are literals."""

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
from reductions.tiles.search.seams import Name, Seam, Shared
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.template import Template, plain_symbols, template_for


class Pattern(NamedTuple):
    """A symbol for each cell, and the paint of each filling."""

    symbols: Array
    fillings: Array


class Inherited(NamedTuple):
    """Cells that earlier tiles decide. `paints` has what they may leave there, for the values 0 and 1."""

    cells: Array
    paints: Array


@dataclass
class Draft:
    """It is right if its fillings keep the rules on its `own` cells, and no other paint of the `decided` ones can."""

    template: Template
    clues: Array  # a plane for each symbol
    fillings: Array  # for each row, a plane for each bit
    own: Array
    decided: Array
    inherited: list[Inherited]
    unshared: Array  # the cells whose clue no neighbour counts on
    start: int  # the first row and column of its picture
    size: int
    distance: Array  # of each cell from a wire
    is_frame: bool = False

    @property
    def picture(self) -> tuple[slice, slice]:
        return (slice(self.start, self.start + self.size),) * 2

    @property
    def witnesses(self) -> Array:
        """The cells whose rules count against a stray. A frame cannot know the clues of the tiles."""
        return self.own if self.is_frame else self.template.known

    def pattern(self, values: Values) -> Pattern:
        return Pattern(values(self.clues).argmax(axis=0), values(self.fillings))


class Drafter:
    """Makes drafts in one solver. They share the cells of a seam."""

    def __init__(self, problem: SearchSpace, seam: Seam, gates: SearchGates) -> None:
        self.problem = problem
        self.seam = seam
        self.gates = gates
        self.plain = plain_symbols(problem)
        self._shared: dict[Hashable, Shared] = dict(seam.settled)

    def settled(self, values: Values) -> Seam:
        def constant(shared: Shared) -> Shared:
            return Shared(*(constants(values(np.array(literals))).tolist() for literals in shared))

        return self.seam._replace(settled={key: constant(shared) for key, shared in self._shared.items()})

    def shared(self, name: Name) -> Shared:
        if name.key not in self._shared:
            for_0 = self.gates.paint(self.problem)
            for_1 = self.gates.paint(self.problem) if name.side else for_0
            symbols = self._one_of(name.shares_clue | (self.plain == np.arange(len(self.plain))))
            if name.bridge:
                self.gates.require(symbols[self.problem.dominoes(name.bridge)].tolist())
            self._shared[name.key] = Shared(symbols.tolist(), [for_0, for_1])
        return self._shared[name.key]

    def _one_of(self, allowed: Array) -> Array:
        literals = np.full(len(allowed), FALSE)
        literals[allowed] = self.gates.one_of(int(allowed.sum()))
        return literals

    def clue(self, barred: Array, kinds: list[int] | None = None) -> Array:
        """New literals for a cell's symbol. `kinds` has those that say of which kind it must be."""
        allowed = np.full(len(self.plain), TRUE) if kinds is None else np.array(kinds)[self.plain]
        literals = self._one_of((allowed != FALSE) & ~barred)
        for literal, kind in zip(literals.tolist(), allowed.tolist()):
            self.gates.require([-literal, kind])
        return literals

    def tile(self, wanted: Tile) -> Draft:
        pitch, overlap = self.seam.pitch, self.seam.overlap
        size = pitch + overlap
        start = 1 + self.seam.reach(wanted.ports)
        rows, columns = np.indices((size + 2 * start,) * 2) - start
        nearest, farthest = np.minimum(rows, columns), np.maximum(rows, columns)
        in_picture = (nearest >= 0) & (farthest < size)
        own = (nearest >= 0) & (farthest < pitch)
        unshared = in_picture.copy()
        clues = np.full((len(self.plain), *own.shape), FALSE)
        fillings = np.full((len(wanted.rows), self.problem.bits, *own.shape), FALSE)
        paints = np.full((2, *fillings.shape[1:]), FALSE)
        sides = np.full(own.shape, "-")

        def barred_at(row: int, column: int) -> Array:
            """The symbols that a cell cannot have. A region keeps within its tile, unless its clue is shared."""
            outside = [step for step in SIDES if not 0 <= row + step[0] < size or not 0 <= column + step[1] < size]
            return self.problem.reaching(*outside) | self.problem.repeats

        for (row, column), name in self.seam.names[wanted.ports].items():
            cell = row + start, column + start
            shared = self.shared(name)
            unshared[cell] &= not name.shares_clue
            sides[cell] = name.side
            clues[:, *cell] = self.clue(barred_at(row, column), shared.symbols) if unshared[cell] else shared.symbols
            paints[:, :, *cell] = shared.paints
            values = [row[wanted.ports.index(name.side)] if name.side else 0 for row in wanted.rows]
            fillings[:, :, *cell] = paints[values][:, :, *cell]
        for row, column in np.argwhere(in_picture & (sides == "-")).tolist():
            clues[:, row, column] = self.clue(barred_at(row - start, column - start))
            fillings[:, :, row, column] = [self.gates.paint(self.problem) for _ in wanted.rows]
        is_shared = sides != "-"
        for clause in rooms.no_overlap(clues, self.problem.symbols, in_picture) if self.problem.has_rooms else ():
            self.gates.require(clause)
        earlier = is_shared & ((rows < overlap) | (columns < overlap) & (rows < size))
        inherited = [Inherited(earlier & (sides == side), paints) for side in np.unique(sides[earlier])]
        for side in set(wanted.ports) & set("NW"):  # the earlier tile must show the port's value
            self.gates.require([-self.gates.same(*paints[:, :, earlier & (sides == side)].reshape(2, -1).tolist())])
        distance = _from_wires(rows - (size - 1) / 2, columns - (size - 1) / 2, wanted.ports) + is_shared
        template = template_for(self.problem, in_picture | is_shared)
        return Draft(template, clues, fillings, own, in_picture | earlier, inherited, unshared, start, size, distance)


def _from_wires(down: Array, right: Array, ports: str) -> Array:
    """The distance from the lines between a tile's middle and its ports."""
    arms = {"N": (down, right), "S": (-down, right), "W": (right, down), "E": (-right, down)}
    distances = [np.maximum(arms[side][0], abs(arms[side][1])) for side in ports]
    return np.min(distances, axis=0) if ports else np.zeros(down.shape)
