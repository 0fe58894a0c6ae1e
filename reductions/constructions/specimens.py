"""A *specimen* is one gadget on a small board of its own, with a free wire on each port, where it can be explained."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from gadgets.relations import TruthRow
from gadgets.tiles import BLANK, OPPOSITE, Tile
from reductions.formula.model import holds
from reductions.formula.network import Relation
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.support.errors import InputError
from reductions.support.grid import Array, Cell
from reductions.tiles.stamper import MIDDLE, NEIGHBOURS, Stamper, places_showing

PORT_NAMES = "ABCDEFGHIJ"  # of a gadget that is no tile


class Zone(NamedTuple):
    """A rectangle of the board that carries a variable, or else serves a relation. 0 is no variable, -1 no relation."""

    top: int
    left: int
    height: int
    width: int
    variable: int = 0
    relation: int = -1
    negated_at: Cell | None = None  # where to show that the clause which this wire feeds reads it negated

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)


@dataclass(frozen=True, eq=False)
class Specimen:
    """One gadget on a small board, with that board filled in for every truth row.

    Attributes:
        puzzle: the board.
        ports: the name of each port.
        allowed: the truth rows that the gadget allows.
        painted: an answer for each truth row. For one that is not allowed, it breaks a rule.
        zone: where the gadget itself lies.
        is_tile: whether it is a square tile.
        port_cells: the cell of each port, if a paper names them. Cells then count from after any header, as there.
    """

    puzzle: Puzzle
    ports: tuple[str, ...]
    allowed: frozenset[TruthRow]
    painted: dict[TruthRow, Array]
    zone: Zone
    is_tile: bool = False
    port_cells: tuple[Cell, ...] = ()

    @classmethod
    def of(cls, relation: Relation, puzzle: Puzzle, fill: Callable[[Sequence[int]], Array], zone: Zone) -> Specimen:
        """Make the specimen of a board that holds one relation, on the variables from 1 up.

        A port's value is its literal's. `fill` is the board's `Construction.fill`.
        """
        rows = list(product((0, 1), repeat=len(relation.literals)))
        painted = {}
        for row in rows:
            values = [value ^ (literal < 0) for value, literal in zip(row, relation.literals)]
            painted[row] = fill([0, *values])
        allowed = frozenset(row for row in rows if holds(relation.kind, row))
        return cls(puzzle, tuple(PORT_NAMES[: len(relation.literals)]), allowed, painted, zone)

    @cached_property
    def stacked(self) -> Array:
        """The answers as one array, by truth row, plane and cell."""
        return np.array([self.puzzle.answer.stacked(cells) for cells in self.painted.values()])

    @cached_property
    def moving(self) -> Array:
        """The places that are not the same in all truth rows."""
        moving: Array = (self.stacked != self.stacked[0]).any(axis=0)
        return moving

    @cached_property
    def inside(self) -> Array:
        """The mask of the gadget's own cells."""
        inside = np.zeros(self.puzzle.extent, bool)
        inside[self.zone.cells] = True
        return inside

    def shows(self, port: int) -> Array:
        """The places from which a port's value can be read: those outside the gadget, if it has any there."""
        if self.port_cells:
            named = np.zeros_like(self.moving)
            named[0, *self.port_cells[port]] = True
            return named
        places = places_showing(self.stacked, np.array([row[port] for row in self.painted]))
        outside: Array = places & ~self.inside
        return outside if outside.any() else places


def specimen_of(stamper: Stamper, tile: Tile, without: frozenset[str]) -> Specimen:
    """The specimen of a square tile: it stands among free ends. Raises `InputError` if the set lacks one of those."""
    codes = stamper.among_ends(tile)
    if lacking := [OPPOSITE[side] for side in tile.ports if codes[NEIGHBOURS[side]] == BLANK]:
        raise InputError(f"the set {stamper.tiles.name} has no tile end:{lacking[0]}, which this one needs beside it")
    puzzle = stamper.board(codes, without)
    rows = product((0, 1), repeat=len(tile.ports))
    painted = {row: Solution(puzzle, stamper.solution_among_ends(tile, row)).cells for row in rows}
    zone = Zone(*stamper.corner(*MIDDLE), stamper.size, stamper.size)
    return Specimen(puzzle, tuple(tile.ports), frozenset(tile.rows), painted, zone, is_tile=True)


def numbered(negated: Sequence[bool]) -> tuple[int, ...]:
    """The literals of the variables from 1 up, each negated or not.

    >>> numbered([False, True, False])
    (1, -2, 3)
    """
    return tuple(-variable if sign else variable for variable, sign in enumerate(negated, 1))
