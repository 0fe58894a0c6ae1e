"""What an argument is made of: facts, instances of rules, and the deductions that lead from some facts to others."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from reductions.support.grid import Cell

Place = tuple[int, int, int]
"""A plane of the answer, a row and a column. For walls, plane 0 is the edge on the right, and 1 the edge below."""


class Fact(NamedTuple):
    """A place has one of these values. Several are a pencil mark, which only digits need."""

    place: Place
    values: tuple[int, ...]

    @property
    def decides(self) -> bool:
        """Whether it leaves the place just one value."""
        return len(self.values) == 1


class RuleInstance(NamedTuple):
    """A rule as it applies at one spot of the board: the smallest reason that a deduction can cite.

    Attributes:
        rule: the rule's name.
        cells: those that the rule marks as violating it, if this instance is broken.
        literals: of the board's circuit. All are true just if the instance is kept.
    """

    rule: str
    cells: tuple[Cell, ...]
    literals: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Deduction:
    """The premises and the instances imply the conclusions. With no conclusion, they contradict each other."""

    premises: tuple[Fact, ...]
    instances: tuple[RuleInstance, ...]
    conclusions: tuple[Fact, ...]


@dataclass(frozen=True, eq=False)
class Case:
    """A proof by contradiction. With the premises, the argument refutes the supposition, so the conclusions hold."""

    premises: tuple[Fact, ...]
    supposition: Fact
    argument: Argument
    conclusions: tuple[Fact, ...]


Argument = tuple[Deduction | Case, ...]
"""The premises of each part are given, or are conclusions of earlier parts."""


class Inference(NamedTuple):
    """One step as a reader takes it in: a few deductions, or the start or the end of a case."""

    kind: Literal["deduction", "contradiction", "suppose", "conclude"]
    depth: int  # how many suppositions are in force
    parts: tuple[Deduction, ...]

    @property
    def conclusions(self) -> list[Fact]:
        return [fact for part in self.parts for fact in part.conclusions]

    @property
    def premises(self) -> list[Fact]:
        """The facts that the step cites and that were known before it."""
        own = self.conclusions
        return list(dict.fromkeys(fact for part in self.parts for fact in part.premises if fact not in own))

    @property
    def instances(self) -> list[RuleInstance]:
        return list(dict.fromkeys(instance for part in self.parts for instance in part.instances))
