"""CaDiCaL behind an array interface: a whole board's worth of clauses is stated in one call.

Literals are integers in numpy arrays. A cell that is already settled holds TRUE or FALSE, and the clauses that
it satisfies never reach the solver.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, pairwise
from math import comb, inf, prod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reductions import progress
from reductions.errors import UndecidedError, plural

Array = NDArray[Any]
Values = Callable[[Array], Array]
"""A model: the truth of any array of literals."""
TRUE, FALSE = 1, -1
_CONFLICTS_PER_SLICE = 2000  # the clock is read between slices, but never steers the search
_WORK_PER_SLICE = 10**8  # conflicts times variables, as a conflict costs more on a large board
_CLAUSES_PER_BATCH = 100_000


class Sat:
    def __init__(self, timeout: float | None = None) -> None:
        from pysat.solvers import Solver

        self._solver = Solver(name="cadical195")
        # The search for xor gates is quadratic in a clause's length, and the lucky guesses would run on every call.
        self._solver.configure({"elimxors": 0, "lucky": 0})
        self._solver.add_clause([TRUE])
        self._timeout, self._start = timeout, time.monotonic()
        self.variables, self.found = 1, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is KeyboardInterrupt:
            self._solver.solver.cadical = None  # it was left in mid-search, and freeing it then would abort
        self._solver.delete()

    def new(self, *shape: int) -> Array:
        first, self.variables = self.variables + 1, self.variables + prod(shape)
        return np.arange(first, self.variables + 1, dtype=np.int32).reshape(shape)

    def cells(self, true: Array, false: Array) -> Array:
        """A literal for each cell: a constant where it is settled, and a new variable elsewhere."""
        literals = np.where(true, np.int32(TRUE), np.int32(FALSE))
        unsettled = ~(true | false)
        literals[unsettled] = self.new(int(unsettled.sum()))
        if (true & false).any():
            self.clause([])
        return literals

    def clause(self, literals: Iterable[int]) -> None:
        self._solver.add_clause([int(literal) for literal in literals] or [FALSE])

    def add(self, *columns: Array | int) -> None:
        """One clause for each position of the arrays, which are broadcast together."""
        arrays = np.broadcast_arrays(*map(np.atleast_1d, columns))
        needed = arrays[0] != TRUE
        for array in arrays[1:]:
            needed &= array != TRUE
        rows = np.stack([array[needed] for array in arrays], axis=1)
        for start in range(0, len(rows), _CLAUSES_PER_BATCH):
            self._append(rows[start : start + _CLAUSES_PER_BATCH].tolist())

    def support(self, heads: Array, groups: Array, literals: Array) -> None:
        """Each of `heads` implies one of the literals whose group is its index."""
        needed = heads != FALSE
        needed[groups[literals == TRUE]] = False
        keep = needed[groups] & (literals != FALSE)
        groups = np.concatenate([np.flatnonzero(needed), groups[keep]])
        order = np.argsort(groups, kind="stable")
        flat = np.concatenate([-heads[needed], literals[keep]])[order].tolist()
        bounds = [*np.flatnonzero(np.diff(groups[order], prepend=-1)).tolist(), len(flat)]
        self._append([flat[start:stop] for start, stop in pairwise(bounds)])

    def exactly(self, counts: Array, groups: Array, literals: Array) -> None:
        """In each group, as many literals are true as `counts` says. A repeated literal counts each time."""
        counts = counts - np.bincount(groups[literals == TRUE], minlength=len(counts))
        unsettled = np.abs(literals) != TRUE
        order = np.argsort(groups[unsettled], kind="stable")
        groups, literals = groups[unsettled][order], literals[unsettled][order]
        sizes = np.bincount(groups, minlength=len(counts))
        if ((counts < 0) | (counts > sizes)).any():
            self.clause([])
            return
        literals = np.where((2 * counts > sizes)[groups], -literals, literals)  # count the rarer value
        counts = np.minimum(counts, sizes - counts)
        self.add(-literals[counts[groups] == 0])
        for count in np.unique(counts[counts > 0]).tolist():
            large = counts == count
            for size in np.unique(sizes[large]).tolist():
                if comb(size, count + 1) <= 24:
                    large &= sizes != size
                    self._by_subsets(literals[((counts == count) & (sizes == size))[groups]].reshape(-1, size), count)
            self._by_totalizer(groups[large[groups]], literals[large[groups]], count)

    def _by_subsets(self, rows: Array, count: int) -> None:
        size = rows.shape[1]
        for sign, chosen in (-1, count + 1), (1, size - count + 1):
            self.add(*np.moveaxis(sign * rows[:, list(combinations(range(size), chosen))], 2, 0))

    def _by_totalizer(self, groups: Array, literals: Array, count: int) -> None:
        """Bailleux and Boufkhad's tree of unary counters, built level by level for all groups at once."""
        nodes = literals[:, None]  # nodes[i, j]: more than j of the literals below node i are true
        while len(groups):
            rank = np.arange(len(groups)) - np.searchsorted(groups, groups)
            paired = (rank % 2 == 0) & (np.append(groups[1:], -1) == groups)
            width = min(2 * nodes.shape[1], count + 1)
            left, right, total = nodes[paired], nodes[np.roll(paired, 1)], self.new(int(paired.sum()), width)
            left, right, bounded = (_bounded(counter) for counter in (left, right, total))
            i, j = np.indices((nodes.shape[1] + 1,) * 2).reshape(2, -1)
            self.add(-left[:, i[i + j <= width]], -right[:, j[i + j <= width]], bounded[:, (i + j)[i + j <= width]])
            i, j = i[i + j < width], j[i + j < width]
            self.add(left[:, i + 1], right[:, j + 1], -bounded[:, i + j + 1])
            nodes = np.pad(nodes, ((0, 0), (0, width - nodes.shape[1])), constant_values=FALSE)
            nodes[paired] = total
            nodes, groups = nodes[rank % 2 == 0], groups[rank % 2 == 0]
            root = np.bincount(groups)[groups] == 1
            if root.any():
                self.add(nodes[root, count - 1])
                self.add(-nodes[root, count])
            nodes, groups = nodes[~root], groups[~root]

    def _append(self, clauses: list[list[int]]) -> None:
        self.check_clock()
        self._solver.append_formula(clauses)

    def check_clock(self) -> None:
        progress.report(f"solving: {plural(self.found, 'solution')} so far")
        if self._timeout is not None and time.monotonic() - self._start > self._timeout:
            raise UndecidedError(f"undecided after {self._timeout:g} s, with {plural(self.found, 'solution')} found")

    def solve(self, assumptions: Iterable[int] = (), conflicts: float = inf) -> Values | None:
        """A model, or None if there is none. Raises `UndecidedError` after about so many conflicts."""
        import pysolvers

        assumed, verdict = list(assumptions), None
        budget = max(min(_CONFLICTS_PER_SLICE, _WORK_PER_SLICE // self.variables), 50)
        while verdict is None:
            if conflicts <= 0:
                raise UndecidedError("the solver's steps ran out")
            conflicts -= budget
            self.check_clock()
            self._solver.conf_budget(budget)
            try:
                verdict = self._solver.solve_limited(assumed)
            except pysolvers.error:  # how PySAT reports Ctrl-C
                raise KeyboardInterrupt from None
        if not verdict:
            return None
        model = np.array(self._solver.get_model()) > 0
        truth = np.pad(model, (1, self.variables - len(model)))
        return lambda literals: truth[np.abs(literals)] ^ (literals < 0)

    def prefer(self, literals: Array) -> None:
        """Try these values first."""
        self._solver.set_phases(literals[np.abs(literals) != TRUE].tolist())

    def models(self, answer: Array, refine: Callable[[Values], bool] | None = None) -> Iterator[Values]:
        """One model for each value of the `answer` literals.

        `refine` sees each candidate first. If it breaks a rule that was left out, `refine` adds clauses against
        it and returns True.
        """
        answer = np.unique(np.abs(answer[np.abs(answer) != TRUE]))
        while values := self.solve():
            if refine is None or not refine(values):
                self.found += 1
                yield values
                self.clause(np.where(values(answer), -answer, answer).tolist())


def _bounded(counter: Array) -> Array:
    """A unary counter in which column j says 'at least j', from a TRUE in front to a FALSE behind."""
    return np.pad(counter, ((0, 0), (1, 1)), constant_values=((0, 0), (TRUE, FALSE)))
