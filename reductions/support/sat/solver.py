"""CaDiCaL behind an array interface: a whole board's worth of clauses is stated in one call.

Literals are integers in numpy arrays. A cell that is already settled holds TRUE or FALSE, and the clauses that
it satisfies never reach the solver.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from math import inf, prod
from numbers import Real
from typing import Any, Self

import numpy as np

from reductions.support import progress
from reductions.support.errors import UndecidedError, plural, require_type
from reductions.support.gc_pause import gc_paused
from reductions.support.grid import Array
from reductions.support.sat.cardinality import CardinalityEncoder
from reductions.support.sat.constants import FALSE, TRUE
from reductions.support.sat.left_out import LeftOut
from reductions.support.sat.simplifying import as_lists

Values = Callable[[Array], Array]
"""A model: the truth of any array of literals."""
_CONFLICTS_PER_SLICE = 2000  # the clock is read between slices, but never steers the search
_WORK_PER_SLICE = 10**8  # conflicts times variables, as a conflict costs more on a large board
_FEWEST_CONFLICTS_PER_SLICE = 50


class Sat:
    """An incremental SAT solver. Use it in a `with` block, which frees it.

    Args:
        timeout: seconds from now, after which adding clauses in bulk or solving raises `UndecidedError`.
        light: use Glucose, which answers many small questions about one formula three times as fast as CaDiCaL.

    Attributes:
        variables: the highest variable so far.
        found: how many solutions have been found, for progress reports.

    >>> with Sat() as sat:
    ...     a, b = sat.new(2, 3)
    ...     sat.add(a, b)  # three clauses
    ...     sat.add(-a)
    ...     sat.solve()(b).tolist()
    [True, True, True]
    """

    searches = True  # or else the clauses are kept, for a counter or a reader

    def __init__(self, timeout: float | None = None, light: bool = False) -> None:
        if timeout is not None:
            require_type(timeout, Real, "the timeout")
        self._light = light
        self.decides_early_variables_first = False  # a search may set this before its first clause
        self._timeout = timeout
        self._start = time.monotonic()
        self.variables = 1
        self.found = 0
        self._counts = CardinalityEncoder(self)
        self._thread = ThreadPoolExecutor(1)

    @cached_property
    def _solver(self) -> Any:
        from pysat.solvers import Solver

        solver = Solver(name="glucose4" if self._light else "cadical195")
        if not self._light:
            # The search for xor gates is quadratic in a clause's length, and lucky guesses would run on every call.
            solver.configure({"elimxors": 0, "lucky": 0, "reverse": int(self.decides_early_variables_first)})
        solver.add_clause([TRUE])
        return solver

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown()
        self._solver.delete()

    @property
    def conflicts(self) -> int:
        """How much work the solver has done, in a unit that is the same on every machine."""
        return int(self._solver.accum_stats()["conflicts"])

    def new(self, *shape: int) -> Array:
        """An array of new variables."""
        first, self.variables = self.variables + 1, self.variables + prod(shape)
        return np.arange(first, self.variables + 1, dtype=np.int32).reshape(shape)

    def fresh(self) -> int:
        """One new variable."""
        self.variables += 1
        return self.variables

    def cells(self, true: Array, false: Array) -> Array:
        """A literal for each cell: a constant where it is settled, and a new variable elsewhere."""
        literals = np.where(true, np.int32(TRUE), np.int32(FALSE))
        unsettled = ~(true | false)
        literals[unsettled] = self.new(int(unsettled.sum()))
        if (true & false).any():
            self.clause([])
        return literals

    def clause(self, literals: Iterable[int]) -> None:
        """Add one clause. An empty one leaves the formula with no model."""
        self._solver.add_clause([int(literal) for literal in literals] or [FALSE])

    def add(self, *columns: Array | int) -> None:
        """Add one clause for each position of the arrays, which are broadcast together."""
        arrays = np.broadcast_arrays(*map(np.atleast_1d, columns))
        needed = arrays[0] != TRUE
        for array in arrays[1:]:
            needed &= array != TRUE
        rows = np.stack([array[needed] for array in arrays], axis=1)
        self._counts.note(rows)
        self.add_block(rows)

    def add_block(self, block: Array) -> None:
        """Add a clause for each row of an array."""
        with gc_paused():
            for clauses in as_lists([block]):
                self.extend(clauses)

    def support(self, heads: Array, groups: Array, literals: Array) -> None:
        """Demand that each of `heads` implies one of the `literals` whose entry in `groups` is its index."""
        needed = heads != FALSE
        needed[groups[literals == TRUE]] = False
        useful = needed[groups] & (literals != FALSE)

        # The sort is stable, so each clause starts with its head.
        clause_of = np.concatenate([np.flatnonzero(needed), groups[useful]])
        members = np.concatenate([-heads[needed], literals[useful]])
        order = np.argsort(clause_of, kind="stable")
        flat = members[order].tolist()
        starts = np.flatnonzero(np.diff(clause_of[order], prepend=-1)).tolist()
        with gc_paused():
            self.extend([flat[start:stop] for start, stop in pairwise([*starts, len(flat)])])

    def exactly(self, counts: Array, groups: Array, literals: Array) -> None:
        """Demand that `counts[g]` of the literals of each group g are true.

        `groups` has the group of each literal. A repeated literal counts each time.
        """
        self._counts.state(counts, groups, literals)

    def extend(self, clauses: list[list[int]]) -> None:
        """Add clauses that are lists of Python integers."""
        self.check_clock()
        self._solver.append_formula(clauses)

    def check_clock(self) -> None:
        """Report progress, and raise `UndecidedError` if the time is up."""
        progress.report(f"solving: {plural(self.found, 'solution')} so far")
        if self._timeout is not None and time.monotonic() - self._start > self._timeout:
            raise UndecidedError(f"undecided after {self._timeout:g} s, with {plural(self.found, 'solution')} found")

    def solve(self, assumptions: Iterable[int] = (), conflicts: float = inf) -> Values | None:
        """A model in which the assumed literals are true, or None if there is none.

        Raises:
            UndecidedError: after about so many `conflicts`, or when the time is up.
        """
        self._counts.finish()
        assumed = list(assumptions)
        verdict = None
        budget = min(_CONFLICTS_PER_SLICE, _WORK_PER_SLICE // self.variables)
        budget = max(budget, _FEWEST_CONFLICTS_PER_SLICE)
        while verdict is None:
            if conflicts <= 0:
                raise UndecidedError("the solver's steps ran out")
            conflicts -= budget
            self.check_clock()
            verdict = self._slice(assumed, budget)
        if not verdict:
            return None
        model = self._solver.get_model()
        truth = np.zeros(self.variables + 1, bool)
        truth[1 : len(model) + 1] = np.array(model) > 0
        return lambda literals: truth[np.abs(literals)] ^ (literals < 0)

    def core(self) -> list[int]:
        """An unsatisfiable core: some of the last assumptions that have no model together."""
        return list(self._solver.get_core() or ())

    def _slice(self, assumptions: list[int], conflicts: int) -> bool | None:
        """Search for a while. Ctrl-C is heard afterwards.

        On the main thread PySAT would catch it in mid-search, and leave a handler that crashes on the next one.
        Glucose can be told not to.
        """
        self._solver.conf_budget(conflicts)
        search: Callable[..., bool | None] = self._solver.solve_limited
        if self._light:
            return search(assumptions, expect_interrupt=True)
        return self._thread.submit(search, assumptions).result()

    def settled(self, literals: Array) -> Array:
        """Failed literal probing: the literals, with a constant for each that unit propagation allows only one value.

        What it finds is added as unit clauses. The solver must be light.
        """
        constants = literals.copy()
        for index in np.flatnonzero(np.abs(literals) != TRUE).tolist():
            literal = int(literals.flat[index])
            for constant, holds in (TRUE, literal), (FALSE, -literal):
                if not self._solver.propagate([-holds])[0]:
                    self.clause([holds])
                    constants.flat[index] = constant
                    break
        return constants

    def prefer(self, literals: Array) -> None:
        """Set the phases, so that the search tries first to make these literals true."""
        self._solver.set_phases(literals[np.abs(literals) != TRUE].tolist())

    def models(
        self, answer: Array, refine: Callable[[Values], bool] | None = None, left_out: LeftOut | None = None
    ) -> Iterator[Values]:
        """Enumerate models: one for each way to give values to the `answer` literals.

        Args:
            answer: the literals on which the models must differ.
            refine: for rules that are added lazily, as in CEGAR. It sees each candidate first. If that breaks such a
                rule, it adds clauses against it and returns True.
            left_out: describes all such rules, for a counter.
        """
        answer = np.unique(np.abs(answer[np.abs(answer) != TRUE]))
        while values := self.solve():
            if refine is None or not refine(values):
                self.found += 1
                yield values
                self.exclude(answer, values)

    def exclude(self, literals: Array, values: Values) -> None:
        """Add the blocking clause that keeps these literals from all having these values again."""
        literals = literals[np.abs(literals) != TRUE]
        self.clause(np.where(values(literals), -literals, literals).tolist())
