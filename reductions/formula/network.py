"""A formula on its way down to small relations, with a record of every rewriting step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from reductions.formula.model import Formula, holds, truths


class Relation(NamedTuple):
    kind: str  # see `holds`
    literals: tuple[int, ...]
    clause: int = -1  # the index of the source clause that it serves, if any


class Step(NamedTuple):
    """One rewriting that keeps the count: each model before it extends to exactly one model after it.

    It declares the variables `new` and appends the relations `adds`. In the relation numbered `target` (-1 for
    none) it takes out the literals `drop` and puts in `put`; if `put` is None the whole relation goes. Each
    (relation, old, copy) in `renames` makes a relation read a copy of a variable in place of the original. The
    relations numbered in `absorbs` go whole. So do the helper variables in `gone`, which only those relations had.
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
    """Where lowering starts: the clauses, then the helpers' definitions."""
    relations = [Relation(clause.kind, clause.literals, index) for index, clause in enumerate(formula.clauses)]
    for helper in formula.helpers:
        relations += [Relation(part.kind, part.literals, helper.clause) for part in helper.definition()]
    return relations


@dataclass
class Network:
    """Relations keep their numbers for life, so that steps and plans can name them."""

    variables: int
    relations: dict[int, Relation]
    next_number: int
    steps: list[Step] = field(default_factory=list)

    @classmethod
    def of(cls, formula: Formula) -> Network:
        relations = source_relations(formula)
        return cls(formula.variables + len(formula.helpers), dict(enumerate(relations)), len(relations))

    def copy(self) -> Network:
        return Network(self.variables, dict(self.relations), self.next_number, list(self.steps))

    def fresh(self, count: int) -> tuple[int, ...]:
        """Numbers for the next step's new variables."""
        return tuple(range(self.variables + 1, self.variables + count + 1))

    def apply(self, *steps: Step) -> None:
        """Apply steps in order. A run of steps on one wide relation takes time linear in its width."""
        edited: dict[int, _Literals] = {}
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
                    edited[step.target] = _Literals(self.relations[step.target].literals)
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

    def _flush(self, edited: dict[int, _Literals]) -> None:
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


def extend(values: Sequence[int], steps: Iterable[Step]) -> list[int]:
    """The values of all variables, given the formula's. If those are no model, the nearest miss."""
    extended = list(values)
    for step in steps:
        if step.new:
            first = step.new[0]
            shape = tuple(
                (r.kind, tuple(_local(literal, first, extended) for literal in r.literals)) for r in step.adds
            )
            extended += _best_values(shape, len(step.new))
    return extended


class _Literals:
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


def _local(literal: int, first_new: int, values: Sequence[int]) -> int:
    """A literal in a step's own numbering, where variable 1 is true and the new variables count from 2."""
    if abs(literal) < first_new:
        return 1 if values[abs(literal)] ^ (literal < 0) else -1
    return (abs(literal) - first_new + 2) * (1 if literal > 0 else -1)


@cache
def _best_values(relations: tuple[tuple[str, tuple[int, ...]], ...], count: int) -> tuple[int, ...]:
    def score(choice: tuple[int, ...]) -> int:
        return sum(holds(kind, truths(literals, (0, 1, *choice))) for kind, literals in relations)

    return max(product((0, 1), repeat=count), key=score)
