"""The part of lowering that is the same for every tile set, done once per formula."""

from __future__ import annotations

from functools import cached_property

from reductions.formula import lowering
from reductions.formula.model import CLAUSE_KINDS, Formula
from reductions.formula.network import Network
from reductions.layout import forecast
from reductions.layout.embedding import Rotation, incidences, kuratowski_subgraph
from reductions.layout.offers import Offers
from reductions.layout.shallow import embed_shallowly
from reductions.support import progress
from reductions.support.errors import NotPlanarError


class Source:
    """A formula to be laid out, with what the layouts for different tile sets can share.

    Attributes:
        tidy: its network, in which no relation is empty or has a variable twice.
        may_cross: whether a planar formula may get crossings, where they save room.
    """

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.tidy = Network.of(formula)
        self.may_cross = True
        lowering.tidy(self.tidy)

    @cached_property
    def rotation(self) -> Rotation | None:
        """An embedding of the incidence graph, if it has one."""
        progress.report("testing planarity")
        return embed_shallowly(incidences(self.tidy))

    @cached_property
    def narrow(self) -> Network:
        """The network with no relation wider than three, planar if the formula is."""
        return self._narrowed([])

    @cached_property
    def least_cut(self) -> float:
        """A lower bound on the variables that any halving of the narrow network's core cuts."""
        return forecast.least_cut(self.narrow)

    def narrow_for(self, offers: Offers) -> Network:
        """A narrow network of the caller's own, for one tile set, with its gates recognised.

        A kind of relation that has a tile with four ports keeps four literals.
        """
        four_wide = [kind for kind in CLAUSE_KINDS if offers.has(kind, 4)]
        network = self._narrowed(four_wide) if four_wide else self.narrow.copy()
        # Where a gate is made of clauses, the user's would only be parted again, and lose their own numbers.
        network.apply(*lowering.gate_steps(network, across_clauses=offers.gates or not offers.has("or", 3)))
        network.apply(*lowering.bypass_steps(network, {helper.variable for helper in self.formula.helpers}))
        return network

    def _narrowed(self, four_wide: list[str]) -> Network:
        """Split the wide relations, with their literals in the embedding's order, which keeps the network planar."""
        network = self.tidy.copy()
        orders = {~node: ring for node, ring in (self.rotation or {}).items() if node < 0}
        lowering.split_wide(network, 3, orders, [kind for kind in CLAUSE_KINDS if kind not in four_wide])
        if four_wide:
            lowering.split_wide(network, 4, orders, four_wide)
        return network

    def require_planar(self) -> None:
        """Insist that the formula is planar, and keep its plan so, even where crossings would save room.

        Raises:
            NotPlanarError: if it is not. The message lists the clauses of a Kuratowski subgraph.
        """
        self.may_cross = False
        if self.rotation is None:
            kuratowski = kuratowski_subgraph(incidences(self.tidy))
            clauses = sorted({self.tidy.relations[~node].clause for node, _ in kuratowski})
            lines = "".join(f"\n  {self.formula.describe(clause)}" for clause in clauses)
            raise NotPlanarError(f"the formula is not planar; these clauses hold a Kuratowski subgraph:{lines}")


def composed(network: Network, offers: Offers) -> Network:
    """A copy of a narrow network, in which each relation that is not on offer is made of some that are."""
    network = network.copy()
    lowering.compose(network, offers.has)
    if offers.gates:
        network.apply(*lowering.gate_steps(network))
    return network
