"""The two wire grids as constructions: where they show their variables, and where their gates."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar

import gadgets
from gadgets.heyawake.compact import BAND, GATE_WIDTH, CompactGrid, StackedPiece, UprightWire, negated_inputs
from gadgets.heyawake.lattice import BORDER, CROSSING, PITCH, start_of
from gadgets.heyawake.paper_grid import CLAUSE_COLUMNS, CLAUSE_ROWS, OR_UPPER_ROW, PaperGrid
from gadgets.heyawake.pieces import port_rows
from gadgets.tiles import Tile, TileSet
from reductions.constructions.base import Gadget, Probe, Probed
from reductions.constructions.heyawake.hints import GridHints, SolderedGate, Windows
from reductions.constructions.specimens import Specimen, Zone, numbered
from reductions.formula.model import truths
from reductions.formula.network import Relation
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.heyawake import Heyawake
from reductions.support.grid import Array

if TYPE_CHECKING:
    from reductions.constructions.replay import Replay

_OR_SIZE = PITCH + CROSSING  # the cells along a side of the paper's OR gadget, which takes in two by two crossings


class _WireGrid(Probed):
    """What the two grids share. `windows` are for the audit."""

    signal = "An upright wire can be shaded in just two patterns. A level wire reads it at a soldering point."
    windows: ClassVar[Windows]  # in step with the grid, so that few differ, and wide enough to show why a gate works
    grid: CompactGrid | PaperGrid

    @abstractmethod
    def shading(self, probed: Sequence[int]) -> Array:
        """The answer in which each probe has this value."""

    @abstractmethod
    def gates(self) -> list[SolderedGate]:
        """Where each gadget lies, and which wires it reads."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.shape

    def layers(self) -> dict[str, Array]:
        return self.grid.board()

    def fill(self, values: Sequence[int]) -> Array:
        return self.shading(truths((probe.literal for probe in self.probes()), values))

    def audit(self, puzzle: Puzzle, network: Replay) -> Iterator[str]:
        from reductions.constructions.heyawake.audit.windows import audit

        return audit(GridHints(self.probes(), self.gates(), self.shading, self.windows), puzzle, network)

    def _as_specimen(self, relation: Relation, without: frozenset[str]) -> Specimen:
        """The specimen of a grid whose only gadget enforces this relation."""
        return Specimen.of(relation, Heyawake(without=without, **self.layers()), self.fill, self.gates()[0].zone)


@dataclass(frozen=True)
class CompactWireGrid(_WireGrid):
    """The compact grid: upright wires side by side, and on their right a stack of gadgets that read them."""

    kind = "compact"
    windows = (9, 18), (9, 18)

    grid: CompactGrid

    @classmethod
    def specimen(cls, pieces: TileSet, piece: Tile, without: frozenset[str]) -> Specimen:
        """One piece, with a wire for each of its inputs."""
        literals = numbered(negated_inputs(piece))
        wires = tuple(UprightWire(index + 1, index) for index in range(len(literals)))
        built = cls(CompactGrid(pieces, wires, (StackedPiece(piece.name, tuple(range(len(literals))), relation=0),)))
        return built._as_specimen(Relation("xor" if piece.name == "differ" else "or", literals), without)

    def probes(self) -> list[Probe]:
        return [Probe(*self.grid.probe(wire), wire.literal) for wire in self.grid.wires]

    def shading(self, probed: Sequence[int]) -> Array:
        return self.grid.solution(probed)

    def gates(self) -> list[SolderedGate]:
        left = self.shape[1] - GATE_WIDTH
        return [
            SolderedGate(Zone(top, left, bottom - top, GATE_WIDTH, relation=gate.relation), gate.wires)
            for (top, bottom), gate in zip(pairwise(self.grid.tops), self.grid.gates)
        ]

    def gadgets(self, relations: Mapping[int, Relation]) -> Iterator[Gadget]:
        pieces = self.grid.pieces
        for (zone, wires), gate in zip(self.gates(), self.grid.gates):
            piece = pieces.pieces[gate.piece]
            carried = [self.grid.wires[wire].literal for wire in wires]
            literals = [-literal if negated else literal for literal, negated in zip(carried, negated_inputs(piece))]
            # The role counts only for a gate that serves no relation, and that ties a wire to its negation.
            yield Gadget(zone, "not", literals, gate.piece, partial(self.specimen, pieces, piece))

    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        # The upright wires, from the lowest up, as each ends at the cut above the next in its column.
        bottoms: dict[int, int] = {}
        for literal, column, start in sorted(self.grid.wires, key=lambda wire: -wire.start):
            top = BAND * start
            bottom = bottoms.get(column, self.shape[0])
            yield Zone(top, left=BAND * column + 1, height=bottom - top, width=2, variable=abs(literal))
            bottoms[column] = top - BAND
        # Each gate, and the level wires that lead to it.
        for (zone, wires), gate in zip(self.gates(), self.grid.gates):
            yield zone if zone.relation >= 0 else zone._replace(variable=abs(self.grid.wires[wires[0]].literal))
            for row, wire in zip(port_rows(self.grid.pieces.pieces[gate.piece]), wires):
                literal, column, _ = self.grid.wires[wire]
                left = BAND * (column + 1)
                yield Zone(zone.top + row, left, height=1, width=zone.left - left, variable=abs(literal))

    def stats(self) -> dict[str, Any]:
        return {"tiles": self.grid.pieces.name, "wires": len(self.grid.wires), "gates": len(self.grid.gates)}

    def to_json(self) -> dict[str, Any]:
        grid = self.grid
        return {"tiles": gadgets.dump(grid.pieces).splitlines(), "wires": grid.wires, "gates": grid.gates}


@dataclass(frozen=True)
class PaperWireGrid(_WireGrid):
    """The grid of Holzer and Ruepp: a lattice of level and upright wires, with an OR gadget for each clause."""

    kind = "paper"
    windows = (42, 60), (28, 56)

    grid: PaperGrid
    relations: tuple[int, ...]  # the number of each clause of the grid

    @classmethod
    def specimen(cls, pieces: TileSet, negated: Sequence[bool], without: frozenset[str]) -> Specimen:
        """The grid of one clause, whose literals are negated or not."""
        literals = numbered(negated)
        return cls(PaperGrid(pieces, len(literals), (literals,)), (0,))._as_specimen(Relation("or", literals), without)

    def probes(self) -> list[Probe]:
        return [
            Probe(row, column, -variable if turned else variable)
            for variable, (row, column, turned) in enumerate(self.grid.probes(), 1)
        ]

    def shading(self, probed: Sequence[int]) -> Array:
        return self.grid.solution([value ^ turned for value, (_, _, turned) in zip(probed, self.grid.probes())])

    def gates(self) -> list[SolderedGate]:
        gates = []
        for block, (number, clause) in enumerate(zip(self.relations, self.grid.clauses)):
            top = start_of(CLAUSE_ROWS * block + OR_UPPER_ROW)
            left = start_of(CLAUSE_COLUMNS * block)
            wires = tuple(abs(literal) - 1 for literal in clause)
            gates.append(SolderedGate(Zone(top, left, _OR_SIZE, _OR_SIZE, relation=number), wires))
        return gates

    def gadgets(self, relations: Mapping[int, Relation]) -> Iterator[Gadget]:
        for (zone, _), literals in zip(self.gates(), self.grid.clauses):
            negated = tuple(literal < 0 for literal in literals)
            yield Gadget(zone, "clause", literals, negated, partial(self.specimen, self.grid.pieces, negated))

    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        for variable in range(1, self.grid.variables + 1):
            yield Zone(BORDER, start_of(self.grid.column(variable)), self.shape[0] - 2 * BORDER, CROSSING, variable)
        yield from (gate.zone for gate in self.gates())
        for row, literal, _, _ in self.grid.feeds():
            if literal:
                yield from self._feed_zones(row, literal)

    def _feed_zones(self, row: int, literal: int) -> Iterator[Zone]:
        """The way from a variable's upright wire to a clause's gadget, along one level wire."""
        variable = abs(literal)
        block, row_in_block = divmod(row, CLAUSE_ROWS)
        is_first, is_last = row_in_block == 0, row_in_block == CLAUSE_ROWS - 1
        gadget_left = start_of(CLAUSE_COLUMNS * block)
        top = start_of(row)
        left = gadget_left if is_first or is_last else gadget_left + _OR_SIZE
        right = start_of(self.grid.column(variable))
        negation = top + CROSSING // 2, start_of(CLAUSE_COLUMNS * len(self.grid.clauses)) + CROSSING + 1
        yield Zone(top, left, CROSSING, right - left, variable, negated_at=negation if literal < 0 else None)

        # A soldering point turns the first row and the last towards the gadget's left corners.
        length = OR_UPPER_ROW * PITCH - CROSSING
        if is_first:
            yield Zone(top + CROSSING, left, length, CROSSING, variable)
        elif is_last:
            yield Zone(top - length, left, length, CROSSING, variable)

    def stats(self) -> dict[str, Any]:
        return {"tiles": self.grid.pieces.name, "wires": sum(self.grid.wires)}

    def to_json(self) -> dict[str, Any]:
        grid = {"variables": self.grid.variables, "clauses": self.grid.clauses, "relations": self.relations}
        return {"tiles": gadgets.dump(self.grid.pieces).splitlines(), **grid}
