"""Traces each part of a reduction back to the variable or the clause of the formula that it serves."""

from __future__ import annotations

from typing import NamedTuple

from reductions.constructions.base import Zone
from reductions.formula.model import Formula
from reductions.pictures.drawing import GREY, colour_of
from reductions.reduction import Reduction


class Owner(NamedTuple):
    """A variable of the formula, or a clause by its index. The inside of a crossing has neither."""

    variable: int = 0
    clause: int = -1

    @property
    def tag(self) -> str:
        return f"v{self.variable}" if self.variable else f"c{self.clause}" if self.clause >= 0 else "crossing"

    def name(self, formula: Formula) -> str:
        return formula.name(self.variable) if self.variable else f"C{self.clause + 1}" if self.clause >= 0 else ""

    def colour(self, colour: bool) -> str:
        return colour_of(self.variable, colour) if self.variable else GREY


def variable_owners(reduction: Reduction) -> list[Owner]:
    """The owner of each variable of the network. The copies that a crossing makes stay with their originals."""
    owners = [Owner(variable) for variable in range(reduction.formula.variables + 1)]
    owners += [Owner(clause=helper.clause) for helper in reduction.formula.helpers]
    for step in reduction.steps:
        if step.rule == "cross":
            owners += [owners[variable] for variable in step.adds[0].literals[:2]]
        elif step.new:
            owners += [Owner(clause=step.adds[0].clause)] * len(step.new)
    return owners


def owned_zones(reduction: Reduction) -> dict[Owner, list[Zone]]:
    """The rectangles of the board by owner, variables first."""
    owners, relations = variable_owners(reduction), reduction.network.relations
    found: dict[Owner, list[Zone]] = {}
    for zone in reduction.construction.zones(relations):
        owner = owners[zone.variable] if zone.variable else Owner(clause=relations[zone.relation].clause)
        found.setdefault(owner, []).append(zone)
    return dict(sorted(found.items(), key=lambda item: item[0][::-1]))
