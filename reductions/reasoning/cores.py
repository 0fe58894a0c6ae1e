"""Asks a SAT solver what follows from a few instances, and which of them and of the facts it takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from pysat.solvers import Solver

from reductions.reasoning.facts import Fact, Instance, Place
from reductions.reasoning.instances import Instances
from reductions.sat import TRUE

Assumption = Fact | Instance
_Part = TypeVar("_Part", bound=Assumption)


class Oracle:
    """A solver that holds just the gates under some instances. Each is in force only where it is assumed."""

    def __init__(self, source: Instances, instances: Sequence[Instance], places: Sequence[Place] = ()) -> None:
        self._source = source
        roots = [literal for instance in instances for literal in instance.literals]
        self.places = sorted({*places, *source.places_in(source.cone(roots))})
        roots += [literal for place in self.places for literal in source.literals(Fact(place, ()))]
        variables = sorted(source.cone([TRUE, *roots]))
        # Numbered afresh, since a model takes as long to read as its highest variable.
        self._number = {sign * old: sign * new for new, old in enumerate(variables, 1) for sign in (1, -1)}
        self._indices = {place: [self._number[level] - 1 for level in source.levels[place]] for place in self.places}
        self._switch = {instance: new for new, instance in enumerate(instances, len(variables) + 1)}

        clauses = [[TRUE]]
        for output in variables:
            if inputs := source.gates.get(output):
                clauses.append([output, *(-literal for literal in inputs)])
                clauses += [[-output, literal] for literal in inputs]
        for place in self.places:
            levels = source.levels[place]
            clauses += [[lower, -higher] for lower, higher in zip(levels, levels[1:])]
        self._solver = Solver("glucose4", [[self._number[literal] for literal in clause] for clause in clauses])
        for instance, switch in self._switch.items():
            self._solver.append_formula([[-switch, self._number[literal]] for literal in instance.literals])

    def _literals(self, assumption: Assumption) -> list[int]:
        if isinstance(assumption, Fact):
            return [self._number[literal] for literal in self._source.literals(assumption)]
        return [self._switch[assumption]]

    def allows(self, assumptions: Sequence[Assumption]) -> bool:
        literals = [literal for assumption in assumptions for literal in self._literals(assumption)]
        return bool(self._solver.solve_limited(literals, expect_interrupt=True))  # which leaves Ctrl-C to Python

    def example(self, assumptions: Sequence[Assumption]) -> dict[Place, int] | None:
        """Values that the assumptions allow."""
        if not self.allows(assumptions):
            return None
        model = self._solver.get_model()
        return {place: sum(model[index] > 0 for index in indices) for place, indices in self._indices.items()}

    def exclude(self, values: dict[Place, int]) -> None:
        self._solver.add_clause([-self._literals(Fact(place, (value,)))[0] for place, value in values.items()])

    def possible(self, assumptions: Sequence[Assumption], wanted: Sequence[Place]) -> list[Fact] | None:
        """The values that some places can still have, or None if the assumptions contradict each other."""
        if (first := self.example(assumptions)) is None:
            return None
        examples = [first]
        facts = []
        for place in wanted:
            while True:
                seen = Fact(place, tuple(sorted({example[place] for example in examples})))
                if (other := self.example([*assumptions, self._source.opposite(seen)])) is None:
                    break
                examples.append(other)
            facts.append(seen)
        return facts

    def needed(self, parts: Sequence[_Part], rest: Sequence[Assumption]) -> tuple[_Part, ...]:
        """A minimal core among parts that, with the rest, are unsatisfiable. The last parts are dropped first."""
        kept = list(parts)
        for part in reversed(parts):
            trial = [other for other in kept if other != part]
            if len(trial) < len(kept) and not self.allows([*rest, *trial]):
                core = set(self._solver.get_core() or ())
                kept = [other for other in trial if not core.isdisjoint(self._literals(other))]
        return tuple(kept)
