"""`Network`: a formula on its way down to small relations, with a record of every rewriting step.

`lowering.py` chooses the steps. The record lets the audit replay them, and lets `extend_values` carry a model
along them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from reductions.formula.model import Formula, holds, truths


class Relation(NamedTuple):
    """A constraint on some literals: a clause, a gate, a crossing or a free end."""

    kind: str  # see `holds`
    literals: tuple[int, ...]
    clause: int = -1  # the index of the source clause that it serves, if any


class Step(NamedTuple):
    """One rewriting that keeps the count: each model before it extends to exactly one model after it.

    Attributes:
        rule: the name of the identity that it applies.
        new: the variables that it declares.
        adds: the relations that it appends.
        target: the number of the relation that it edits or removes, or -1 for none.
        drop: the literals that it takes out of the target.
        put: the literals that it puts in their place. With None, the whole target goes.
        renames: each (relation, old, copy) makes a relation read a copy of a variable in place of the original.
        absorbs: the numbers of further relations that go whole.
        gone: the helper variables that go, since only the relations that go had them.
    """

    rule: str
    new: tuple[int, ...] = ()
    adds: tuple[Relation, ...] = ()
    target: int = -1
    drop: tuple[int, ...] = ()
    put: tuple[int, ...] | None = None
    renames: tuple[tuple[int, int, int], ...] = ()
    absorbs: tuple[int, ...] = ()
    gone: tuple[int, ...] = ()


def source_relations(formula: Formula) -> list[Relation]:
    """The relations from which lowering starts: the clauses, then the helpers' definitions."""
    relations = [Relation(clause.kind, clause.literals, index) for index, clause in enumerate(formula.clauses)]
    for helper in formula.helpers:
        relations += [Relation(part.kind, part.literals, helper.clause) for part in helper.definition()]
    return relations


@dataclass
class Network:
    """Relations over the variables 1..`variables`, and the steps that led to them from a formula.

    Relations keep their numbers for life, so that steps and plans can name them.
    """

    variables: int
    relations: dict[int, Relation]
    next_number: int  # of the next relation that is added
    steps: list[Step] = field(default_factory=list)

    @classmethod
    def of(cls, formula: Formula) -> Network:
        """The network of a formula, before any step."""
        relations = source_relations(formula)
        return cls(formula.variables + len(formula.helpers), dict(enumerate(relations)), len(relations))

    def copy(self) -> Network:
        return Network(self.variables, dict(self.relations), self.next_number, list(self.steps))

    def fresh(self, count: int) -> tuple[int, ...]:
        """Numbers for the next step's new variables."""
        return tuple(range(self.variables + 1, self.variables + count + 1))

    def apply(self, *steps: Step) -> None:
        """Apply steps in order. A run of steps on one wide relation takes time linear in its width."""
        edited: dict[int, _EditableLiterals] = {}
        for step in steps:
            self.steps.append(step)
            self.variables += len(step.new)
            for relation in step.adds:
                self.relations[self.next_number] = relation
                self.next_number += 1
            if step.target >= 0 and step.put is None:
                del self.relations[step.target]
                edited.pop(step.target, None)
            elif step.put is not None:
                if step.target not in edited:
                    edited[step.target] = _EditableLiterals(self.relations[step.target].literals)
                edited[step.target].replace(step.drop, step.put)
            for number in step.absorbs:
                del self.relations[number]
                edited.pop(number, None)
            for number, old, copy in step.renames:
                self._flush(edited)
                renamed = {old: copy, -old: -copy}
                relation = self.relations[number]
                self.relations[number] = relation._replace(literals=tuple(renamed.get(x, x) for x in relation.literals))
        self._flush(edited)

    def _flush(self, edited: dict[int, _EditableLiterals]) -> None:
        """Write the pending edits back to their relations."""
        for number, literals in edited.items():
            self.relations[number] = self.relations[number]._replace(literals=tuple(filter(None, literals.slots)))
        edited.clear()

    def occurrences(self) -> list[list[int]]:
        """For each variable, the numbers of the relations that it occurs in."""
        found: list[list[int]] = [[] for _ in range(self.variables + 1)]
        for number, relation in self.relations.items():
            for literal in relation.literals:
                found[abs(literal)].append(number)
        return found


def extend_values(values: Sequence[int], steps: Iterable[Step]) -> list[int]:
    """Extend the truth values of a formula's variables and helpers, indexed from 1, to those that the steps add.

    Each step's new variables keep as many of its new relations as they can. So a model extends to a model, and any
    other assignment to a near miss.
    """
    extended = list(values)
    for step in steps:
        if step.new:
            first_new = step.new[0]
            relations = tuple(
                (kind, tuple(_in_step_numbering(literal, first_new, extended) for literal in literals))
                for kind, literals, _ in step.adds
            )
            extended += _best_values(relations, len(step.new))
    return extended


class _EditableLiterals:
    """The literals of one relation, edited in place. A dropped literal leaves a 0 behind."""

    def __init__(self, literals: Iterable[int]) -> None:
        self.slots: list[int] = []
        self.places: dict[int, list[int]] = {}
        self.replace((), literals)

    def replace(self, drop: Iterable[int], put: Iterable[int]) -> None:
        for literal in drop:
            self.slots[self.places[literal].pop()] = 0
        for literal in put:
            self.places.setdefault(literal, []).append(len(self.slots))
            self.slots.append(literal)


def _in_step_numbering(literal: int, first_new: int, values: Sequence[int]) -> int:
    """Renumber a literal so that variable 1 is true and the step's new variables count from 2.

    Most steps then look alike, and share an entry in the cache of `_best_values`.
    """
    if abs(literal) < first_new:
        return 1 if values[abs(literal)] ^ (literal < 0) else -1
    return (abs(literal) - first_new + 2) * (1 if literal > 0 else -1)


@cache
def _best_values(relations: tuple[tuple[str, tuple[int, ...]], ...], count: int) -> tuple[int, ...]:
    """The values of `count` new variables that keep the most relations, by trying all."""

    def score(choice: tuple[int, ...]) -> int:
        return sum(holds(kind, truths(literals, (0, 1, *choice))) for kind, literals in relations)

    return max(product((0, 1), repeat=count), key=score)
