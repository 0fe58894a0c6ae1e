"""Where the two wire grids show their variables, and where their gates."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar

import gadgets
from gadgets.heyawake.compact import GATE_WIDTH, CompactGrid, StackedPiece, UprightWire, negated_inputs
from gadgets.heyawake.paper_grid import PaperGrid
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


class _WireGrid(Probed):
    signal = "An upright wire can be shaded in just two patterns. A level wire reads it at a soldering point."
    windows: ClassVar[Windows]  # in step with the grid, so that few differ, and wide enough to show why a gate works
    grid: CompactGrid | PaperGrid

    @abstractmethod
    def shading(self, probed: Sequence[int]) -> Array:
        """The answer in which each probe has this value."""

    @abstractmethod
    def gates(self) -> list[SolderedGate]: ...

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
        return Specimen.of(relation, Heyawake(without=without, **self.layers()), self.fill, self.gates()[0].zone)


@dataclass(frozen=True)
class CompactWireGrid(_WireGrid):
    kind = "compact"
    windows = (9, 18), (9, 18)

    grid: CompactGrid

    @classmethod
    def specimen(cls, pieces: TileSet, piece: Tile, without: frozenset[str]) -> Specimen:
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
        """A gate that serves no relation ties a wire to its negation."""
        pieces = self.grid.pieces
        for (zone, wires), gate in zip(self.gates(), self.grid.gates):
            piece = pieces.pieces[gate.piece]
            literals = [self.grid.wires[it].literal * (1 - 2 * sign) for it, sign in zip(wires, negated_inputs(piece))]
            yield Gadget(zone, "not", literals, gate.piece, partial(self.specimen, pieces, piece))

    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        ends: dict[int, int] = {}
        for literal, column, start in sorted(self.grid.wires, key=lambda wire: -wire.start):
            yield Zone(3 * start, 3 * column + 1, ends.get(column, self.shape[0]) - 3 * start, 2, abs(literal))
            ends[column] = 3 * start - 3
        for (zone, wires), gate in zip(self.gates(), self.grid.gates):
            yield zone if zone.relation >= 0 else zone._replace(variable=abs(self.grid.wires[wires[0]].literal))
            for row, wire in zip(port_rows(self.grid.pieces.pieces[gate.piece]), wires):
                literal, column, _ = self.grid.wires[wire]
                yield Zone(zone.top + row, 3 * column + 3, 1, zone.left - 3 * column - 3, abs(literal))

    def stats(self) -> dict[str, Any]:
        return {"tiles": self.grid.pieces.name, "wires": len(self.grid.wires), "gates": len(self.grid.gates)}

    def to_json(self) -> dict[str, Any]:
        grid = self.grid
        return {"tiles": gadgets.dump(grid.pieces).splitlines(), "wires": grid.wires, "gates": grid.gates}


@dataclass(frozen=True)
class PaperWireGrid(_WireGrid):
    kind = "paper"
    windows = (42, 60), (28, 56)

    grid: PaperGrid
    relations: tuple[int, ...]  # the number of each clause of the grid

    @classmethod
    def specimen(cls, pieces: TileSet, negated: Sequence[bool], without: frozenset[str]) -> Specimen:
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
        return [
            SolderedGate(Zone(42 * n + 19, 14 * n + 5, 11, 11, relation=number), tuple(abs(x) - 1 for x in clause))
            for n, (number, clause) in enumerate(zip(self.relations, self.grid.clauses))
        ]

    def gadgets(self, relations: Mapping[int, Relation]) -> Iterator[Gadget]:
        for (zone, _), literals in zip(self.gates(), self.grid.clauses):
            negated = tuple(literal < 0 for literal in literals)
            yield Gadget(zone, "clause", literals, negated, partial(self.specimen, self.grid.pieces, negated))

    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        for variable in range(1, self.grid.variables + 1):
            yield Zone(2, 7 * self.grid.column(variable) + 5, self.shape[0] - 4, 4, variable)
        yield from (gate.zone for gate in self.gates())
        for row, literal, _, _ in self.grid.feeds():
            if literal:
                left = 14 * (row // 6) + (5 if row % 6 in (0, 5) else 16)
                top, width = 7 * row + 5, 7 * self.grid.column(abs(literal)) + 5 - left
                negation = top + 2, 14 * len(self.grid.clauses) + 10
                yield Zone(top, left, 4, width, abs(literal), negated_at=negation if literal < 0 else None)
                if row % 6 in (0, 5):  # a soldering point turns these towards the gadget's left corners
                    yield Zone(top + 4 if row % 6 == 0 else top - 10, left, 10, 4, abs(literal))

    def stats(self) -> dict[str, Any]:
        return {"tiles": self.grid.pieces.name, "wires": sum(self.grid.wires)}

    def to_json(self) -> dict[str, Any]:
        grid = {"variables": self.grid.variables, "clauses": self.grid.clauses, "relations": self.relations}
        return {"tiles": gadgets.dump(self.grid.pieces).splitlines(), **grid}
