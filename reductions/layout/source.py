"""The part of lowering that is the same for every tile set, done once per formula."""

from __future__ import annotations

from functools import cached_property

from reductions import progress
from reductions.errors import NotPlanarError
from reductions.formula import lowering
from reductions.formula.model import Formula
from reductions.formula.network import Network
from reductions.layout.embedding import Rotation, embed, incidences, obstruction


class Source:
    def __init__(self, formula: Formula) -> None:
        self.formula, self.tidy = formula, Network.of(formula)
        lowering.tidy(self.tidy)

    @cached_property
    def rotation(self) -> Rotation | None:
        """An embedding of the incidence graph, if it has one."""
        progress.report("testing planarity")
        return embed(incidences(self.tidy))

    @cached_property
    def narrow(self) -> Network:
        """The network with no relation wider than three, planar if the formula is."""
        network = self.tidy.copy()
        lowering.split_wide(network, 3, {~node: ring for node, ring in (self.rotation or {}).items() if node < 0})
        return network

    def require_planar(self) -> None:
        if self.rotation is None:
            clauses = sorted({self.tidy.relations[~part].clause for part, _ in obstruction(incidences(self.tidy))})
            lines = "".join(f"\n  {self.formula.describe(clause)}" for clause in clauses)
            raise NotPlanarError(f"the formula is not planar; these clauses hold a Kuratowski subgraph:{lines}")
