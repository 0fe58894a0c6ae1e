"""Traces each part of a reduction back to the variable, the clause or the crossing that it serves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from reductions.constructions.reduction import Reduction
from reductions.constructions.specimens import Zone
from reductions.formats.pictures.drawing import colour_of
from reductions.formats.pictures.parts import LabelledRelation, part_of
from reductions.formula.model import IN_FULL, Formula
from reductions.formula.network import source_relations
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.problem import Choice, Problem

_INNER = "#444444"


class Owner(NamedTuple):
    """A variable of the formula; or a clause, or a crossing that lowering made, by its index."""

    variable: int = 0
    clause: int = -1
    crossing: int = -1
    paint: str = ""  # of a problem's variable: the colour that its choice has in the picture of the instance

    @classmethod
    def of(cls, formula: Formula, variable: int) -> Owner:
        if variable and isinstance(formula, ProblemFormula):
            return cls(variable, paint=paint_of(formula.problem, formula.choices[variable]))
        return cls(variable)

    @property
    def tag(self) -> str:
        return f"v{self.variable}" if self.variable else f"c{self.clause}" if self.clause >= 0 else f"x{self.crossing}"

    def name(self, formula: Formula) -> str:
        return formula.name(self.variable) if self.variable else f"C{self.clause + 1}" if self.clause >= 0 else ""

    def colour(self, colour: bool = True) -> str:
        return (colour and self.paint) or (colour_of(self.variable, colour) if self.variable else _INNER)


def paint_of(problem: Problem, choice: Choice) -> str:
    look = problem.look(choice)
    return (look and look.paint) or colour_of(choice[0] + 1)


def clause_line(formula: Formula, index: int) -> str:
    text = formula.clause_text(index, IN_FULL)
    return f"C{index + 1}: {(text[1:-1] or 'false') if text.startswith('(') else text}"


def clause_names(clauses: Sequence[int], failing: Collection[int] = ()) -> str:
    """The name of a gadget that serves these clauses. If some of them fail, it is theirs alone."""
    named = [index for index in clauses if index in failing] or clauses
    return ",".join(f"C{index + 1}" for index in named)


class Owners:
    """`variables` and `relations` have the owners of the network's. A crossing's copies stay with their originals."""

    def __init__(self, reduction: Reduction) -> None:
        self.reduction = reduction
        formula = reduction.formula
        self.variables = [Owner.of(formula, variable) for variable in range(formula.variables + 1)]
        self.variables += [Owner(clause=helper.clause) for helper in formula.helpers]
        self.originals = list(range(len(self.variables)))
        self.relations = [Owner(clause=relation.clause) for relation in source_relations(formula)]
        self._helpers = [0] * len(formula.clauses)  # for each relation, the helper whose definition it serves
        self._helpers += [helper.variable for helper in formula.helpers for _ in helper.definition()]
        self.crossed: list[tuple[int, ...]] = []  # the two variables of each crossing
        absorbed: dict[Owner, Owner] = {}
        for step in reduction.steps:
            if step.rule == "cross":
                owner = Owner(crossing=len(self.crossed))
                self.crossed.append(step.adds[0].literals[:2])
                self.variables += [self.variables[variable] for variable in self.crossed[-1]]
                self.originals += [self.originals[variable] for variable in self.crossed[-1]]
            else:
                owner = self.relations[step.target] if step.target >= 0 else Owner()
                self.variables += [owner] * len(step.new)
                self.originals += step.new
            absorbed |= {self.relations[number]: owner for number in step.absorbs}
            self.relations += [owner] * len(step.adds)
            self._helpers += [self._helpers[step.target] if step.target >= 0 else 0] * len(step.adds)
        placed = {self.relations[number] for number in reduction.network.relations}
        self.hosts = {guest: host for guest, host in absorbed.items() if guest not in placed}

    def part(self, relation: int) -> LabelledRelation:
        return part_of(self.reduction.network.relations[relation], self.reduction.formula, self._helpers[relation])

    def clauses(self, owner: Owner) -> list[int]:
        """An owner's own clause, and those that became one gate with it."""
        return sorted(it.clause for it in (owner, *self._guests.get(owner, ())) if it.clause >= 0)

    @cached_property
    def _guests(self) -> dict[Owner, list[Owner]]:
        guests = defaultdict(list)
        for guest, host in self.hosts.items():
            guests[host].append(guest)
        return guests

    def tags(self, owner: Owner) -> str:
        return " ".join(Owner(clause=index).tag for index in self.clauses(owner)) or owner.tag

    def name(self, literal: int) -> str:
        """Of a literal of the network. A variable that is not the formula's is an inner wire, and has a number."""
        formula = self.reduction.formula
        variable = self.originals[abs(literal)]
        own = variable <= formula.variables
        name = formula.name(variable) if own else f"#{variable - formula.variables}"
        return f"¬{name}" if literal < 0 else name

    def crossing_name(self, variables: tuple[int, ...]) -> str:
        return f"crossing of {' and '.join(map(self.name, variables))}"

    @cached_property
    def zones(self) -> dict[Owner, list[Zone]]:
        """The rectangles of the board by owner: variables, then clauses, then crossings."""
        found: dict[Owner, list[Zone]] = defaultdict(list)
        for zone in self.reduction.construction.zones(self.reduction.network.relations):
            found[self.variables[zone.variable] if zone.variable else self.relations[zone.relation]].append(zone)
        return dict(sorted(found.items(), key=lambda item: item[0][2::-1]))
