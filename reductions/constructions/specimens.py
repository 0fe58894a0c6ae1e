"""One gadget on a small board of its own, with a free wire on each port. That is where it is explained."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from gadgets.heyawake import CompactGrid, Gate, PaperGrid, Wire, negated_inputs
from gadgets.tiles import BLANK, NO_CLUE, OPPOSITE, Array, Tile, TileSet, port_state
from reductions.boards.puzzle import Puzzle
from reductions.constructions.base import Construction, Zone
from reductions.constructions.heyawake import Compact, Paper
from reductions.constructions.tilepaint import Equation, Equations
from reductions.constructions.tiling import MIDDLE, NEIGHBOURS, Tiling
from reductions.errors import InputError
from reductions.formula.model import holds
from reductions.formula.network import Relation

Row = tuple[int, ...]
MOST_PORTS = 10


@dataclass(frozen=True, eq=False)
class Specimen:
    """`painted` has an answer for each row of port values. For a row that is not allowed, it breaks a rule."""

    puzzle: Puzzle
    ports: tuple[str, ...]
    allowed: frozenset[Row]
    painted: dict[Row, Array]
    zone: Zone  # of the gadget itself
    is_tile: bool = False

    @cached_property
    def stacked(self) -> Array:
        """The answers, by row, plane and cell."""
        return np.array([self.puzzle.answers().stacked(cells) for cells in self.painted.values()])

    @cached_property
    def moving(self) -> Array:
        """The places that are not the same in all rows."""
        moving: Array = (self.stacked != self.stacked[0]).any(axis=0)
        return moving

    @cached_property
    def inside(self) -> Array:
        top, left, height, width, *_ = self.zone
        inside = np.zeros(self.puzzle.shape, bool)
        inside[top : top + height, left : left + width] = True
        return inside

    def shows(self, port: int) -> Array:
        """The places from which a port's value can be read: those outside the gadget, if it has any there."""
        places = follow(self.stacked, np.array([row[port] for row in self.painted]))
        outside: Array = places & ~self.inside
        return outside if outside.any() else places


def follow(answers: Array, values: Array) -> Array:
    """The places that tell a value, given some answers along the first axis and the value in each."""
    zeros, ones = answers[values == 0], answers[values == 1]
    if not len(zeros) or not len(ones):
        return np.zeros(answers.shape[1:], bool)
    places: Array = (zeros == zeros[0]).all(axis=0) & (ones == ones[0]).all(axis=0) & (zeros[0] != ones[0])
    return places


def _all_rows(width: int) -> list[Row]:
    return list(product((0, 1), repeat=width))


def tile_specimen(tiling: Tiling, tile: Tile, without: frozenset[str]) -> Specimen:
    codes = tiling.among_ends(tile)
    if lacking := [OPPOSITE[side] for side in tile.ports if codes[NEIGHBOURS[side]] == BLANK]:
        raise InputError(f"the set {tiling.tiles.name} has no tile end:{lacking[0]}, which this one needs beside it")
    painted = {}
    for row in _all_rows(len(tile.ports)):
        states = np.zeros_like(codes)
        states[MIDDLE] = port_state(tile.ports, row)
        for side, value in zip(tile.ports, row):
            states[NEIGHBOURS[side]] = port_state(OPPOSITE[side], [value])
        painted[row] = tiling.stamper.solution(codes, states).astype(np.uint8)
    size = len(tile.picture)
    zone = Zone(*tiling.stamper.corner(*MIDDLE), size, size)
    return Specimen(tiling.board(codes, without), tuple(tile.ports), frozenset(tile.rows), painted, zone, is_tile=True)


def _of_construction(built: Construction, relation: Relation, kind: type[Puzzle], without: frozenset[str]) -> Specimen:
    """For a construction that holds one relation, on the variables from 1 up. A port's value is its literal's."""
    rows = _all_rows(len(relation.literals))
    painted = {
        row: built.fill([0, *(value ^ (literal < 0) for value, literal in zip(row, relation.literals))]) for row in rows
    }
    (zone,) = (zone for zone in built.zones({0: relation}) if not zone.variable)
    allowed = frozenset(row for row in rows if holds(relation.kind, row))
    ports = tuple("ABCDEFGHIJ"[: len(relation.literals)])
    return Specimen(kind(without=without, **built.layers()), ports, allowed, painted, zone)


def _numbered(negated: Sequence[bool]) -> tuple[int, ...]:
    return tuple(-variable if sign else variable for variable, sign in enumerate(negated, 1))


def piece_specimen(pieces: TileSet, piece: Tile, kind: type[Puzzle], without: frozenset[str]) -> Specimen:
    """For a gate of the compact grid."""
    literals = _numbered(negated_inputs(piece))
    wires = tuple(Wire(index + 1, index) for index in range(len(literals)))
    grid = CompactGrid(pieces, wires, (Gate(piece.name, tuple(range(len(literals))), relation=0),))
    relation = Relation("xor" if piece.name == "differ" else "or", literals)
    return _of_construction(Compact(grid), relation, kind, without)


def paper_specimen(pieces: TileSet, negated: Sequence[bool], kind: type[Puzzle], without: frozenset[str]) -> Specimen:
    literals = _numbered(negated)
    built = Paper(PaperGrid(pieces, len(literals), (literals,)), (0,))
    return _of_construction(built, Relation("or", literals), kind, without)


def equation_specimen(relation_kind: str, negated: Sequence[bool], kind: type[Puzzle]) -> Specimen:
    relation = Relation(relation_kind, _numbered(negated))
    return _of_construction(Equations(len(negated), (Equation.of(0, relation),)), relation, kind, frozenset())


def column_specimen(triples: int, kind: type[Puzzle]) -> Specimen:
    """An element's column among the rows of triples, cut down to its cells that can be painted."""
    across, down = np.full((2, triples + 1, 2), NO_CLUE)
    down[0, 1] = 1
    regions = np.arange(triples)[:, None]
    puzzle = kind(regions=regions, blocks=np.zeros(regions.shape, bool), across=across, down=down)
    painted = {row: np.array(row, np.uint8)[:, None] for row in _all_rows(triples)}
    allowed = frozenset(row for row in painted if sum(row) == 1)
    return Specimen(puzzle, tuple("ABCDEFGHIJ"[:triples]), allowed, painted, Zone(0, 0, triples, 1))
