"""Asks a SAT solver what follows from a few rule instances and facts, and which of them it takes.

What follows is found as a backbone is: by looking for models until no further value turns up. What it takes is a
minimal unsatisfiable core of the instances and facts, together with the denial of the conclusion.
"""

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
    """Answers questions about some instances, with a solver that holds just the gates on which they depend.

    Each instance has a selector literal, and is in force only in the questions that assume it.
    A set of values is held as an integer, with a bit for each value of each place.

    Attributes:
        places: those that the instances read, and any others that were asked for.
    """

    def __init__(self, source: RuleInstances, instances: Sequence[RuleInstance], places: Sequence[Place] = ()) -> None:
        self._source = source
        roots = [literal for instance in instances for literal in instance.literals]
        cone = source.cone(roots)
        self.places = sorted({*places, *source.places_in(cone)})
        variables = sorted(cone.union([TRUE], *map(source.variables_at, self.places)))
        # Numbered afresh, since a model takes as long to read as its highest variable.
        self._number = {sign * old: sign * new for new, old in enumerate(variables, 1) for sign in (1, -1)}
        self._variables = variables
        # Where each place's levels lie in a model.
        self._indices = {place: [self._number[level] - 1 for level in source.levels[place]] for place in self.places}
        self._selectors = {instance: new for new, instance in enumerate(instances, len(variables) + 1)}
        self._assumed: dict[Assumption, list[int]] = {
            instance: [selector] for instance, selector in self._selectors.items()
        }

        self._values = range(source.highest + 1)
        self._first_bit = {place: index * len(self._values) for index, place in enumerate(self.places)}
        self._bits_of = {place: self._bits(place, self._values) for place in self.places}
        self._excluded_bits: dict[Fact, int] = {}
        self._models: dict[tuple[RuleInstance, ...], list[int]] = {}  # found so far, by the instances that they keep
        # Only an oracle for a whole board is given places. Few random samples would keep all its rules.
        self._sampler = None if places else Sampler(source, instances, cone)

    @cached_property
    @gc_paused()
    def _solver(self) -> Any:
        """The solver, made on first use. Many an oracle needs none, as the samples answer all that it is asked."""
        source = self._source
        gates = source.gates
        number = self._number.__getitem__
        last = len(self._variables)
        clauses = [[TRUE], [last, -last]]  # a place that no rule reads must be in the model too
        for output, old in enumerate(self._variables, 1):
            if inputs := [*map(number, gates.get(old, ()))]:
                clauses += tseitin_clauses(output, inputs)
        for place in self.places:
            clauses += [[number(lower), -number(higher)] for lower, higher in pairwise(source.levels[place])]
        for instance, selector in self._selectors.items():
            clauses += [[-selector, number(literal)] for literal in instance.literals]
        return Solver("glucose4", clauses)

    def _literals(self, assumption: Assumption) -> list[int]:
        """The solver's literals that put an instance or a fact in force."""
        if (literals := self._assumed.get(assumption)) is None:
            assert isinstance(assumption, Fact)
            literals = [self._number[literal] for literal in self._source.literals(assumption)]
            self._assumed[assumption] = literals
        return literals

    def allows(self, assumptions: Sequence[Assumption]) -> bool:
        """Whether some instances and facts can all hold together."""
        return self._solve(list(chain.from_iterable(map(self._literals, assumptions))))

    def _solve(self, literals: list[int]) -> bool:
        return bool(self._solver.solve_limited(literals, expect_interrupt=True))  # which leaves Ctrl-C to Python

    def example(self, assumptions: Sequence[Assumption]) -> dict[Place, int] | None:
        """A value for each place that the assumptions allow, or None if they contradict each other."""
        if not self.allows(assumptions):
            return None
        model = self._solver.get_model()
        return {place: sum(model[index] > 0 for index in indices) for place, indices in self._indices.items()}

    def exclude(self, values: dict[Place, int]) -> None:
        """Add a blocking clause, so that no later example has all these values."""
        self._solver.add_clause([-self._literals(Fact(place, (value,)))[0] for place, value in values.items()])

    def _bits(self, place: Place, values: Iterable[int]) -> int:
        """The bits for some values of one place."""
        return sum(1 << value for value in values) << self._first_bit[place]

    def _excluded(self, fact: Fact) -> int:
        """The bits of the values that a fact rules out."""
        if (bits := self._excluded_bits.get(fact)) is None:
            bits = self._excluded_bits[fact] = self._bits(fact.place, self._source.opposite(fact).values)
        return bits

    def narrowed(
        self, instances: Sequence[RuleInstance], facts: Sequence[Fact], wanted: Sequence[Place]
    ) -> list[Fact] | None:
        """What follows from instances and facts: a new fact on each wanted place that loses a value by them.

        Returns None if they contradict each other. Most values are possible, and any model that has one shows it.
        So earlier models are tried first, then random samples, and the solver only for the values still unseen.
        """
        models = self._models.setdefault(tuple(instances), [])
        excluded = sum(map(self._excluded, facts))
        asked = sum(map(self._bits_of.__getitem__, wanted)) & ~excluded
        seen = reduce(or_, [model for model in models if not model & excluded], 0)

        def find_model(*more: Fact) -> bool:
            nonlocal seen
            values = self.example([*instances, *facts, *more])
            if values is None:
                return False
            model = sum(1 << (self._first_bit[place] + value) for place, value in values.items())
            models.append(model)
            seen |= model
            return True

        def seen_at(place: Place) -> Fact:
            bits = seen >> self._first_bit[place]
            return Fact(place, tuple(value for value in self._values if (bits >> value) & 1))

        if self._sampler and asked & ~seen:
            seen |= self._sampler.seen(facts)
            if asked & ~seen:
                self._sampler.draw(facts)
                seen |= self._sampler.seen(facts)
        if not seen and not find_model():
            return None
        if not asked & ~seen:
            return []

        for place in wanted:
            while self._bits_of[place] & asked & ~seen:
                unseen_value = self._source.opposite(seen_at(place))
                if not find_model(unseen_value):
                    break
        lost = asked & ~seen
        return [seen_at(place) for place in wanted if self._bits_of[place] & lost]

    def minimal_core(self, parts: Sequence[_Part], rest: Sequence[Assumption], most: float = inf) -> tuple[_Part, ...]:
        """Shrink parts that contradict the rest, until none can be spared.

        This is deletion-based extraction, in which the solver's own core may drop many parts at once. The last parts
        are tried first, so put the preferred ones early. Once more than `most` are sure to be needed, it stops, and
        what it returns may not be minimal.
        """
        fixed = list(chain.from_iterable(map(self._literals, rest)))
        literals = list(map(self._literals, parts))
        untried = list(range(len(parts)))
        kept: list[int] = []
        while untried and len(kept) <= most:
            last = untried.pop()
            if self._solve([*fixed, *chain.from_iterable(map(literals.__getitem__, untried + kept))]):
                kept.insert(0, last)
            else:
                core = set(self._solver.get_core() or ())
                untried = [index for index in untried if not core.isdisjoint(literals[index])]
        return tuple(parts[index] for index in untried + kept)
