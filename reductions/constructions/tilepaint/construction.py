"""The two Tilepaint boards as constructions: where they show their variables, and where their relations."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from gadgets.fivecells_tilepaint.equations import Equation, EquationGrid, TripleGrid, board_of
from gadgets.tiles import NO_CLUE
from reductions.constructions.base import Gadget, Probe, Probed
from reductions.constructions.specimens import PORT_NAMES, Specimen, Zone, numbered
from reductions.formula.network import Relation
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.tilepaint import Tilepaint

if TYPE_CHECKING:
    from reductions.constructions.replay import Replay


class _SumBoard(Probed):
    """What the two boards share. Each relation is the sum of a column."""

    @staticmethod
    @abstractmethod
    def specimen(kind: str, negated: Sequence[bool], without: frozenset[str]) -> Specimen:
        """A small board for one relation of this kind, whose literals are negated or not."""

    def gadgets(self, relations: Mapping[int, Relation]) -> Iterator[Gadget]:
        for zone in self.zones(relations):
            if zone.variable:
                continue
            kind, literals, _ = relations[zone.relation]
            if 0 < len(literals) <= len(PORT_NAMES):
                key = kind, tuple(literal < 0 for literal in literals)
                yield Gadget(zone, kind, literals, key, partial(self.specimen, *key))

    def audit(self, puzzle: Puzzle, network: Replay) -> Iterator[str]:
        from reductions.constructions.tilepaint.audit import audit

        return audit(self.probes(), puzzle, network)


class Equations(EquationGrid, _SumBoard):
    """The board for any formula. Variable v has the rows 3v - 2 and 3v - 1, and each relation has two columns."""

    kind = "equations"

    @staticmethod
    def specimen(kind: str, negated: Sequence[bool], without: frozenset[str] = frozenset()) -> Specimen:
        relation = Relation(kind, numbered(negated))
        built = Equations(len(negated), (Equation.of(0, kind, relation.literals),))
        *_, zone = built.zones({0: relation})
        return Specimen.of(relation, Tilepaint(without=without, **built.layers()), built.fill, zone)

    def probes(self) -> list[Probe]:
        return [Probe(3 * variable - 1, variable - 1, variable) for variable in range(1, self.variables + 1)]

    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        height, width = self.shape
        for variable in range(1, self.variables + 1):
            yield Zone(top=3 * variable - 2, left=0, height=2, width=width, variable=variable)
        for index, equation in enumerate(self.equations):
            if relations[equation.relation].kind != "free":
                yield Zone(top=0, left=self.corner[1] + 2 * index, height=height, width=2, relation=equation.relation)

    def to_json(self) -> dict[str, Any]:
        return {"variables": self.variables, "equations": self.equations}


class TripleRows(TripleGrid, _SumBoard):
    """The paper's board for a three-dimensional matching: a row for each triple, and a column for each element."""

    kind = "triples"
    signal = "A triple's row has its three elements painted, or a spare tile. An element's column has the sum 1."

    @staticmethod
    def specimen(kind: str, negated: Sequence[bool], without: frozenset[str]) -> Specimen:
        """An element's column, cut down to its cells that can be painted."""
        count = len(negated)
        puzzle = Tilepaint(without=without, **board_of(np.arange(count)[:, None], [NO_CLUE] * count, [1]))
        relation = Relation(kind, numbered(negated))
        return Specimen.of(relation, puzzle, lambda values: np.array([values[1:]], np.uint8).T, Zone(0, 0, count, 1))

    def probes(self) -> list[Probe]:
        height, width = self.shape
        return [Probe(row, width - 1, -(row + 1)) for row in range(height)]

    def zones(self, relations: Mapping[int, Relation]) -> Iterator[Zone]:
        height, width = self.shape
        for row in range(height):
            yield Zone(top=row, left=0, height=1, width=width, variable=row + 1)
        for element in range(3 * self.size):
            yield Zone(top=0, left=self.column(element), height=height, width=1, relation=element)

    def to_json(self) -> dict[str, Any]:
        return {"size": self.size, "triples": self.triples}
