"""Asks a SAT solver what follows from a few instances, and which of them and of the facts it takes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import chain, pairwise
from math import inf
from operator import or_
from typing import Any, TypeVar

from pysat.solvers import Solver

from reductions.puzzles.reasoning.facts import Fact, Place, RuleInstance
from reductions.puzzles.reasoning.rule_instances import RuleInstances
from reductions.puzzles.reasoning.sampling import Sampler
from reductions.support.gc_pause import gc_paused
from reductions.support.sat import TRUE
from reductions.support.sat.and_gates import tseitin_clauses

Assumption = Fact | RuleInstance
_Part = TypeVar("_Part", bound=Assumption)


class Oracle:
    """A solver that holds just the gates under some instances. Each is in force only where it is assumed."""

    def __init__(self, source: RuleInstances, instances: Sequence[RuleInstance], places: Sequence[Place] = ()) -> None:
        self._source = source
        roots = [literal for instance in instances for literal in instance.literals]
        cone = source.cone(roots)
        self.places = sorted({*places, *source.places_in(cone)})
        variables = sorted(cone.union([TRUE], *map(source.variables_at, self.places)))
        # Numbered afresh, since a model takes as long to read as its highest variable.
        self._number = {sign * old: sign * new for new, old in enumerate(variables, 1) for sign in (1, -1)}
        self._indices = {place: [self._number[level] - 1 for level in source.levels[place]] for place in self.places}
        switches = {instance: new for new, instance in enumerate(instances, len(variables) + 1)}
        self._values = range(source.highest + 1)
        self._first_bit = {place: index * len(self._values) for index, place in enumerate(self.places)}
        self._excluded_bits: dict[Fact, int] = {}
        self._assumed: dict[Assumption, list[int]] = {instance: [switch] for instance, switch in switches.items()}
        self._models: dict[tuple[RuleInstance, ...], list[int]] = {}
        self._bits_of = {place: self._bits(place, self._values) for place in self.places}
        self._sampler = None if places else Sampler(source, instances, cone)  # few samples keep all of a board's rules
        self._switches = switches
        self._variables = variables

    @cached_property
    @gc_paused()
    def _solver(self) -> Any:
        """Many an oracle needs none, as the samples answer all that it is asked."""
        source, number = self._source, self._number.__getitem__
        last = len(self._variables)
        clauses = [[TRUE], [last, -last]]  # a place that no rule reads must be in the model too
        for output, old in enumerate(self._variables, 1):
            if inputs := [*map(number, source.gates.get(old, ()))]:
                clauses += tseitin_clauses(output, inputs)
        for place in self.places:
            clauses += [[number(lower), -number(higher)] for lower, higher in pairwise(source.levels[place])]
        for instance, switch in self._switches.items():
            clauses += [[-switch, number(literal)] for literal in instance.literals]
        return Solver("glucose4", clauses)

    def _literals(self, assumption: Assumption) -> list[int]:
        if (literals := self._assumed.get(assumption)) is None:
            assert isinstance(assumption, Fact)
            literals = self._assumed[assumption] = [self._number[it] for it in self._source.literals(assumption)]
        return literals

    def allows(self, assumptions: Sequence[Assumption]) -> bool:
        return self._solve(list(chain.from_iterable(map(self._literals, assumptions))))

    def _solve(self, literals: list[int]) -> bool:
        return bool(self._solver.solve_limited(literals, expect_interrupt=True))  # which leaves Ctrl-C to Python

    def example(self, assumptions: Sequence[Assumption]) -> dict[Place, int] | None:
        """Values that the assumptions allow."""
        if not self.allows(assumptions):
            return None
        model = self._solver.get_model()
        return {place: sum(model[index] > 0 for index in indices) for place, indices in self._indices.items()}

    def exclude(self, values: dict[Place, int]) -> None:
        self._solver.add_clause([-self._literals(Fact(place, (value,)))[0] for place, value in values.items()])

    def _bits(self, place: Place, values: Iterable[int]) -> int:
        return sum(1 << value for value in values) << self._first_bit[place]

    def _excluded(self, fact: Fact) -> int:
        if (bits := self._excluded_bits.get(fact)) is None:
            bits = self._excluded_bits[fact] = self._bits(fact.place, self._source.opposite(fact).values)
        return bits

    def narrowed(
        self, instances: Sequence[RuleInstance], facts: Sequence[Fact], wanted: Sequence[Place]
    ) -> list[Fact] | None:
        """The values left to those wanted places that lose some, or None if there is a contradiction.

        Most values are possible, and an earlier model shows it. So models are kept, as a bit for each value.
        """
        models = self._models.setdefault(tuple(instances), [])
        excluded = sum(map(self._excluded, facts))
        asked = sum(map(self._bits_of.__getitem__, wanted)) & ~excluded
        seen = reduce(or_, [model for model in models if not model & excluded], 0)

        def look_for(*more: Fact) -> bool:
            nonlocal seen
            if (values := self.example([*instances, *facts, *more])) is not None:
                models.append(sum(1 << self._first_bit[place] + value for place, value in values.items()))
                seen |= models[-1]
            return values is not None

        def seen_at(place: Place) -> Fact:
            return Fact(place, tuple(value for value in self._values if seen >> self._first_bit[place] + value & 1))

        if self._sampler:
            seen |= self._sampler.seen(facts) if asked & ~seen else 0
            if asked & ~seen:
                self._sampler.draw(facts)
                seen |= self._sampler.seen(facts)
        if not (seen or look_for()):
            return None
        for place in wanted if asked & ~seen else ():
            while self._bits_of[place] & asked & ~seen and look_for(self._source.opposite(seen_at(place))):
                pass
        lost = asked & ~seen
        return [seen_at(place) for place in wanted if self._bits_of[place] & lost] if lost else []

    def needed(self, parts: Sequence[_Part], rest: Sequence[Assumption], most: float = inf) -> tuple[_Part, ...]:
        """A minimal core among parts that, with the rest, are unsatisfiable. The last parts are dropped first.

        Once more than `most` are sure to be needed, no more are dropped.
        """
        fixed = list(chain.from_iterable(map(self._literals, rest)))
        literals = list(map(self._literals, parts))
        untried, kept = list(range(len(parts))), list[int]()
        while untried and len(kept) <= most:
            last = untried.pop()
            if self._solve([*fixed, *chain.from_iterable(map(literals.__getitem__, untried + kept))]):
                kept.insert(0, last)
            else:
                core = set(self._solver.get_core() or ())
                untried = [index for index in untried if not core.isdisjoint(literals[index])]
        return tuple(parts[index] for index in untried + kept)
