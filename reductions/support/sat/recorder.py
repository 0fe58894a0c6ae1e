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

_SHOWN_PER_LINE = 20
_CLAUSES_PER_CHUNK = 10_000


class _Store:
    """Has as much of a PySAT solver's interface as it takes to be given clauses."""

    def __init__(self) -> None:
        self.clauses: list[list[int]] = [[TRUE]]
        self.add_clause = self.clauses.append
        self.append_formula = self.clauses.extend

    def set_phases(self, _: object) -> None: ...

    def delete(self) -> None: ...


class Recorder(Sat):
    """A `Sat` that keeps its clauses and solves nothing, so a search that is run on it finds nothing.

    Afterwards `answer` has the variables that tell the search's solutions apart, or is None if it gave up before.
    """

    searches = False
    answer: list[int] | None = None
    left_out: LeftOut | None = None  # None if the search checks its candidates, and does not say for what

    @cached_property
    def _solver(self) -> _Store:
        return _Store()

    @property
    def clauses(self) -> list[list[int]]:
        """All clauses so far, those of the waiting counts included."""
        self._counts.finish()
        return self._solver.clauses

    def models(
        self, answer: Array, refine: Callable[[Values], bool] | None = None, left_out: LeftOut | None = None
    ) -> Iterator[Values]:
        """Note what the search asks for, and yield no model."""
        self._counts.finish()
        self.answer = np.unique(np.abs(answer[np.abs(answer) != TRUE])).tolist()
        self.left_out = left_out if refine else LeftOut()
        return iter(())


@contextmanager
def solver_with(clauses: list[list[int]], variables: int, timeout: float | None = None) -> Iterator[Sat]:
    """A solver for questions about recorded clauses. It is light, which finds cuts ten times as fast."""
    with Sat(timeout, light=True) as sat:
        sat.new(variables - 1)
        sat.extend(clauses)
        yield sat


def dimacs(clauses: list[list[int]], variables: int, shown: list[int], comments: Iterable[str] = ()) -> Iterator[bytes]:
    """A DIMACS file in chunks, with the `shown` variables as the projection that model counters read."""
    yield "".join(f"c {comment}\n" for comment in comments).encode()
    yield f"p cnf {variables} {len(clauses)}\n".encode()
    for start in range(0, max(len(shown), 1), _SHOWN_PER_LINE):
        line = " ".join(map(str, [*shown[start : start + _SHOWN_PER_LINE], 0]))
        yield f"c p show {line}\n".encode()
    for start in range(0, len(clauses), _CLAUSES_PER_CHUNK):
        chunk = clauses[start : start + _CLAUSES_PER_CHUNK]
        yield "".join(f"{' '.join(map(str, clause))} 0\n" for clause in chunk).encode()
