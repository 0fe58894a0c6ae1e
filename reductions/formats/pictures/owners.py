"""Traces each part of a reduction back to the variable, the clause or the crossing that it serves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from reductions.constructions.reduction import Reduction
from reductions.constructions.specimens import Zone
from reductions.formats.pictures.drawing import colour_of
from reductions.formats.pictures.parts import LabelledRelation, labelled_relation
from reductions.formula.model import IN_FULL, Formula
from reductions.formula.network import source_relations
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.problem import Choice, Problem

_INNER = "#444444"  # the colour of all that belongs to no variable


class Owner(NamedTuple):
    """What a part of a board serves: a variable of the formula, a clause, or a crossing that lowering made.

    A variable goes by its number, and the others by their index. `Owner()` is nobody.
    """

    variable: int = 0
    clause: int = -1
    crossing: int = -1
    paint: str = ""  # of a problem's variable: the colour that its choice has in the picture of the instance

    @classmethod
    def of(cls, formula: Formula, variable: int) -> Owner:
        """The owner that is a variable of this formula, with its paint if the formula poses a problem."""
        if variable and isinstance(formula, ProblemFormula):
            return cls(variable, paint=paint_of(formula.problem, formula.choices[variable]))
        return cls(variable)

    @property
    def tag(self) -> str:
        """The SVG class of its shapes."""
        if self.variable:
            return f"v{self.variable}"
        return f"c{self.clause}" if self.clause >= 0 else f"x{self.crossing}"

    def name(self, formula: Formula) -> str:
        """What a picture calls it. Clauses count from C1, and a crossing has no name."""
        if self.variable:
            return formula.name(self.variable)
        return f"C{self.clause + 1}" if self.clause >= 0 else ""

    def colour(self, colour: bool = True) -> str:
        """The colour of its shapes. Without `colour`, every variable is black."""
        if colour and self.paint:
            return self.paint
        return colour_of(self.variable, colour) if self.variable else _INNER


def paint_of(problem: Problem, choice: Choice) -> str:
    """The colour of a choice: the one that the problem gives it, or else that of its item."""
    look = problem.look(choice)
    if look and look.paint:
        return look.paint
    item, _ = choice
    return colour_of(item + 1)


def clause_line(formula: Formula, index: int) -> str:
    """A clause's name and its text, without the outer brackets, as in `C1: a ∨ b`."""
    text = formula.clause_text(index, IN_FULL)
    if text.startswith("("):
        text = text[1:-1] or "false"
    return f"C{index + 1}: {text}"


def clause_names(clauses: Sequence[int], failing: Collection[int] = ()) -> str:
    """The name of a gadget that serves these clauses. If some of them fail, it is theirs alone.

    >>> clause_names([0, 1, 2]), clause_names([0, 1, 2], failing=[1])
    ('C1,C2,C3', 'C2')
    """
    named = [index for index in clauses if index in failing] or clauses
    return ",".join(f"C{index + 1}" for index in named)


class Owners:
    """Finds the owner of each variable and relation of a reduction's network, by going through its lowering steps.

    Attributes:
        variables: the owner of each variable. The copies that a crossing makes stay with their originals.
        relations: the owner of each relation, by its number.
        originals: for each variable, the one of which it is a crossing's copy, or else itself.
        crossed: the two variables of each crossing.
        hosts: for an owner that has no relation left, the one whose gate has absorbed it.
    """

    def __init__(self, reduction: Reduction) -> None:
        self.reduction = reduction
        formula = reduction.formula
        self.variables = [Owner.of(formula, variable) for variable in range(formula.variables + 1)]
        self.variables += [Owner(clause=helper.clause) for helper in formula.helpers]
        self.originals = list(range(len(self.variables)))
        self.relations = [Owner(clause=relation.clause) for relation in source_relations(formula)]
        self._helpers = [0] * len(formula.clauses)  # for each relation, the helper whose definition it serves
        self._helpers += [helper.variable for helper in formula.helpers for _ in helper.definition()]
        self.crossed: list[tuple[int, ...]] = []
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
            served = self._helpers[step.target] if step.target >= 0 else 0
            self._helpers += [served] * len(step.adds)
        placed = {self.relations[number] for number in reduction.network.relations}
        self.hosts = {guest: host for guest, host in absorbed.items() if guest not in placed}

    def part(self, relation: int) -> LabelledRelation:
        """The relation with this number, under the name that a picture gives it."""
        return labelled_relation(
            self.reduction.network.relations[relation], self.reduction.formula, self._helpers[relation]
        )

    def clauses(self, owner: Owner) -> list[int]:
        """An owner's own clause, and those that became one gate with it."""
        members = owner, *self._guests.get(owner, ())
        return sorted(member.clause for member in members if member.clause >= 0)

    @cached_property
    def _guests(self) -> dict[Owner, list[Owner]]:
        """The inverse of `hosts`."""
        guests = defaultdict(list)
        for guest, host in self.hosts.items():
            guests[host].append(guest)
        return guests

    def tags(self, owner: Owner) -> str:
        """The SVG classes of an owner's shapes: one for each of its clauses, or else its own tag."""
        return " ".join(Owner(clause=index).tag for index in self.clauses(owner)) or owner.tag

    def name(self, literal: int) -> str:
        """The name of a literal of the network. A variable that is not the formula's is an inner wire, such as #2."""
        formula = self.reduction.formula
        variable = self.originals[abs(literal)]
        is_inner = variable > formula.variables
        name = f"#{variable - formula.variables}" if is_inner else formula.name(variable)
        return f"¬{name}" if literal < 0 else name

    def crossing_name(self, variables: tuple[int, ...]) -> str:
        return f"crossing of {' and '.join(map(self.name, variables))}"

    @cached_property
    def zones(self) -> dict[Owner, list[Zone]]:
        """The rectangles of the board by owner: nobody's, then those of variables, of clauses and of crossings."""
        found: dict[Owner, list[Zone]] = defaultdict(list)
        for zone in self.reduction.construction.zones(self.reduction.network.relations):
            owner = self.variables[zone.variable] if zone.variable else self.relations[zone.relation]
            found[owner].append(zone)
        in_order = sorted(found, key=lambda owner: (owner.crossing, owner.clause, owner.variable))
        return {owner: found[owner] for owner in in_order}
