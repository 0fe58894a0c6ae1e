"""The constraints from which the tile search is put together, on single literals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from math import inf

from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.support.sat.and_gates import AndGates, Gate
from reductions.tiles.search.search_space import SearchSpace


class SearchGates(AndGates):
    """The store of gates for circuits that grow a few gates at a time. `solve` hands the clauses to the solver."""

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
        """A literal that two lists of literals agree, place by place."""
        key = (*first, *second)
        if key not in self._equalities:
            agreements = []
            for a, b in zip(first, second):
                if a != b:
                    agreements += [-self.conjunction((a, -b)), -self.conjunction((-a, b))]
            self._equalities[key] = self.conjunction(agreements)
        return self._equalities[key]

    def run(self, gates: Iterable[Gate], substitution: list[int]) -> None:
        """Copy some gates. `substitution` has the literal for each of their inputs, and gets one for each output."""
        read = substitution.__getitem__
        conjunction = self.conjunction
        for output, inputs in gates:
            substitution[output] = literal = conjunction(map(read, inputs))
            substitution[-output] = -literal

    def require(self, literals: Iterable[int]) -> None:
        """Add the clause of these literals, with its constants folded."""
        clause = [literal for literal in literals if literal != FALSE]
        if TRUE not in clause:
            self.clauses.append(clause or [FALSE])

    def one_of(self, count: int) -> list[int]:
        """So many literals of which exactly one is true, in the pairwise encoding."""
        if count < 2:
            return [TRUE] * count
        literals = [self.sat.fresh() for _ in range(count)]
        self.clauses += [literals, *([-first, -second] for first, second in combinations(literals, 2))]
        return literals

    def answer_bits(self, space: SearchSpace) -> list[int]:
        """New literals for the bits of one cell."""
        bits = [self.sat.fresh() for _ in range(space.bit_count)]
        if space.has_levels:
            self.clauses += [[lower, -higher] for lower, higher in pairwise(bits)]
        return bits

    def solve(self, assumed: Iterable[int] = (), conflicts: float = inf) -> Values | None:
        self.flush()
        return self.sat.solve(assumed, conflicts)
