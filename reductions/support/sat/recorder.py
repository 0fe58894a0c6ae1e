"""Takes the place of the SAT solver, and keeps the clauses: for a counter, or for a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat.constants import TRUE
from reductions.support.sat.left_out import LeftOut
from reductions.support.sat.solver import Sat, Values


class _Store:
    def __init__(self) -> None:
        self.clauses: list[list[int]] = [[TRUE]]
        self.add_clause = self.clauses.append
        self.append_formula = self.clauses.extend

    def set_phases(self, _: object) -> None: ...

    def delete(self) -> None: ...


class Recorder(Sat):
    """A search that is run on it finds nothing. Afterwards `answer` has its variables, unless it gave up before."""

    searches = False
    answer: list[int] | None = None
    left_out: LeftOut | None = None  # None if the search checks its candidates, and does not say for what

    @cached_property
    def _solver(self) -> _Store:
        return _Store()

    @property
    def clauses(self) -> list[list[int]]:
        self._counts.finish()
        return self._solver.clauses

    def models(
        self, answer: Array, refine: Callable[[Values], bool] | None = None, left_out: LeftOut | None = None
    ) -> Iterator[Values]:
        self._counts.finish()
        self.answer = np.unique(np.abs(answer[np.abs(answer) != TRUE])).tolist()
        self.left_out = left_out if refine else LeftOut()
        return iter(())


@contextmanager
def solver_with(clauses: list[list[int]], variables: int, timeout: float | None = None) -> Iterator[Sat]:
    """For questions about recorded clauses. It is light, which finds cuts ten times as fast."""
    with Sat(timeout, light=True) as sat:
        sat.new(variables - 1)
        sat.extend(clauses)
        yield sat


def dimacs(clauses: list[list[int]], variables: int, shown: list[int], comments: Iterable[str] = ()) -> Iterator[bytes]:
    """With the projection as model counters read it."""
    yield "".join(f"c {comment}\n" for comment in comments).encode()
    yield f"p cnf {variables} {len(clauses)}\n".encode()
    for start in range(0, max(len(shown), 1), 20):
        yield f"c p show {' '.join(map(str, [*shown[start : start + 20], 0]))}\n".encode()
    for start in range(0, len(clauses), 10_000):
        yield "".join(f"{' '.join(map(str, clause))} 0\n" for clause in clauses[start : start + 10_000]).encode()
