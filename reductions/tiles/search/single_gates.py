"""AND gates on single literals, for circuits that grow a few gates at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from math import inf

from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.tiles.search.search_space import SearchSpace

Gate = tuple[int, Sequence[int]]
"""An output and its inputs."""


class Gates:
    """Constants fold, and equal gates are made once. The clauses reach the solver when it is asked."""

    def __init__(self, sat: Sat) -> None:
        self.sat = sat
        self.clauses: list[list[int]] = []
        self._outputs: dict[frozenset[int], int] = {}
        self._conditions: dict[frozenset[frozenset[int]], int] = {}
        self._equalities: dict[tuple[int, ...], int] = {}

    def all(self, literals: Iterable[int]) -> int:
        inputs = {*literals}
        if FALSE in inputs:
            return FALSE
        inputs.discard(TRUE)
        if len(inputs) < 2:
            return inputs.pop() if inputs else TRUE
        key = frozenset(inputs)
        output = self._outputs.get(key)
        if output is None:
            negated = [-literal for literal in key]
            if not key.isdisjoint(negated):
                return FALSE
            output = self._outputs[key] = self.sat.fresh()
            self.clauses.append([output, *negated])
            self.clauses += [[-output, literal] for literal in key]
        return output

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-literal for literal in literals])

    def implying(self, clauses: list[list[int]]) -> int:
        """A literal that can be true just where all these clauses hold."""
        key = frozenset(frozenset(clause) - {FALSE} for clause in clauses)
        if all(len(clause) < 2 for clause in key):
            return self.all(min(clause, default=FALSE) for clause in key)
        if key not in self._conditions:
            self._conditions[key] = condition = self.sat.fresh()
            self.clauses += [[-condition, *clause] for clause in clauses]
        return self._conditions[key]

    def same(self, first: Sequence[int], second: Sequence[int]) -> int:
        key = (*first, *second)
        if key not in self._equalities:
            pairs = [(a, b) for a, b in zip(first, second) if a != b]
            self._equalities[key] = self.all([-self.all(both) for a, b in pairs for both in ((a, -b), (-a, b))])
        return self._equalities[key]

    def run(self, gates: Iterable[Gate], wires: list[int]) -> None:
        """Copy some gates. `wires` has the literal that stands for each of theirs."""
        read, conjunction = wires.__getitem__, self.all
        for output, inputs in gates:
            wires[output] = literal = conjunction(map(read, inputs))
            wires[-output] = -literal

    def require(self, literals: Iterable[int]) -> None:
        """One of them holds."""
        clause = [literal for literal in literals if literal != FALSE]
        if TRUE not in clause:
            self.clauses.append(clause or [FALSE])

    def one_of(self, count: int) -> list[int]:
        if count < 2:
            return [TRUE] * count
        literals = [self.sat.fresh() for _ in range(count)]
        self.clauses += [literals, *([-first, -second] for first, second in combinations(literals, 2))]
        return literals

    def paint(self, problem: SearchSpace) -> list[int]:
        """New literals for one cell."""
        bits = [self.sat.fresh() for _ in range(problem.bits)]
        self.clauses += [[lower, -higher] for lower, higher in pairwise(bits) if problem.has_levels]
        return bits

    def solve(self, assumed: Iterable[int] = (), conflicts: float = inf) -> Values | None:
        self.sat.extend(self.clauses)
        self.clauses.clear()
        return self.sat.solve(assumed, conflicts)
