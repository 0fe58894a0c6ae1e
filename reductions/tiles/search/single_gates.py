"""The constraints from which the tile search is put together, on single literals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from math import inf

from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.support.sat.and_gates import AndGates, Gate
from reductions.tiles.search.search_space import SearchSpace


class SearchGates(AndGates):
    """For circuits that grow a few gates at a time. The clauses reach the solver when `solve` is called."""

    def __init__(self, sat: Sat) -> None:
        super().__init__(sat)
        self._conditions: dict[frozenset[frozenset[int]], int] = {}
        self._equalities: dict[tuple[int, ...], int] = {}

    def implying(self, clauses: list[list[int]]) -> int:
        """A literal that can be true just where all these clauses hold."""
        key = frozenset(frozenset(clause) - {FALSE} for clause in clauses)
        if all(len(clause) < 2 for clause in key):
            return self.conjunction(min(clause, default=FALSE) for clause in key)
        if key not in self._conditions:
            self._conditions[key] = condition = self.sat.fresh()
            self.clauses += [[-condition, *clause] for clause in clauses]
        return self._conditions[key]

    def same(self, first: Sequence[int], second: Sequence[int]) -> int:
        key = (*first, *second)
        if key not in self._equalities:
            pairs = [(a, b) for a, b in zip(first, second) if a != b]
            self._equalities[key] = self.conjunction(
                [-self.conjunction(both) for a, b in pairs for both in ((a, -b), (-a, b))]
            )
        return self._equalities[key]

    def run(self, gates: Iterable[Gate], wires: list[int]) -> None:
        """Copy some gates. `wires` has the literal that stands for each of theirs."""
        read, conjunction = wires.__getitem__, self.conjunction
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
        self.flush()
        return self.sat.solve(assumed, conflicts)
