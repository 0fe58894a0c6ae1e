"""What an argument is made of."""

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
        return len(self.values) == 1


class RuleInstance(NamedTuple):
    """A rule at one spot: it must not mark these cells, all at once."""

    rule: str
    cells: tuple[Cell, ...]
    literals: tuple[int, ...]  # all true where the rule is kept


@dataclass(frozen=True, eq=False)
class Deduction:
    """The premises and the instances imply the conclusions. With no conclusion, they contradict each other."""

    premises: tuple[Fact, ...]
    instances: tuple[RuleInstance, ...]
    conclusions: tuple[Fact, ...]


@dataclass(frozen=True, eq=False)
class Case:
    """The premises and the supposition lead to a contradiction, by the argument. So the conclusion holds."""

    premises: tuple[Fact, ...]
    supposition: Fact
    argument: Argument
    conclusions: tuple[Fact, ...]


Argument = tuple[Deduction | Case, ...]


class Inference(NamedTuple):
    """What a reader takes in at once: a few deductions, or the start or the end of a case."""

    kind: Literal["deduction", "contradiction", "suppose", "conclude"]
    depth: int  # how many suppositions are in force
    parts: tuple[Deduction, ...]

    @property
    def conclusions(self) -> list[Fact]:
        return [fact for part in self.parts for fact in part.conclusions]

    @property
    def premises(self) -> list[Fact]:
        """Those that were known before the step."""
        own = self.conclusions
        return list(dict.fromkeys(fact for part in self.parts for fact in part.premises if fact not in own))

    @property
    def instances(self) -> list[RuleInstance]:
        return list(dict.fromkeys(instance for part in self.parts for instance in part.instances))
