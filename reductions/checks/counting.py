"""Compares the number of a formula's models with that of its board's solutions, when there are too many to list.

Both sides go to a projected model counter as clauses. The board's clauses are those that its solver would use, so they
come from the rules alone. What that solver checks lazily, such as connectivity, is made up for by `cuts`. Where that
fails, the board's count is only an upper bound.
"""

from __future__ import annotations

import time
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np

from reductions.checks import ganak
from reductions.checks.cuts import cuts
from reductions.constructions.reduction import Reduction
from reductions.formula.model import Formula
from reductions.formula.solving import as_cnf
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.solve.default import best_search
from reductions.support.errors import UndecidedError, plural, require_type
from reductions.support.grid import Array
from reductions.support.sat import TRUE
from reductions.support.sat.left_out import LeftOut, MustConnect
from reductions.support.sat.presolving import presolved
from reductions.support.sat.recorder import Recorder, solver_with
from reductions.support.sat.simplifying import renamed

_SHARE_FOR_COUNTING = 0.4  # of the time that is left, so much is kept from the search for cuts


@dataclass
class CountReport:
    """The result of `compare_counts`. It is true if both sides were counted exactly, and agree.

    Equal counts are weaker evidence than a one-to-one match, which `verify` and `audit` show.

    Attributes:
        formula_models: the formula's count, or None if it was not finished.
        puzzle_solutions: the board's count, or None if it was not finished.
        left_out: what the board's clauses lack, if anything. Its count is then an upper bound.
        stopped: why a count was not finished.
    """

    formula_models: int | None = None
    puzzle_solutions: int | None = None
    left_out: str | None = None
    stopped: str | None = None

    @property
    def verdict(self) -> Literal["same-count", "different", "undecided"]:
        """What the counts show. An upper bound can show a difference, but never that they are the same."""
        if self.formula_models is None or self.puzzle_solutions is None:
            return "undecided"
        if self.left_out:
            return "different" if self.puzzle_solutions < self.formula_models else "undecided"
        return "same-count" if self.puzzle_solutions == self.formula_models else "different"

    def __bool__(self) -> bool:
        return self.verdict == "same-count"

    def __str__(self) -> str:
        if self.formula_models is None:
            return f"undecided: {self.stopped}"
        models = plural(self.formula_models, "model")
        if self.puzzle_solutions is None:
            return f"undecided: {models}, but {self.stopped}"
        solutions = plural(self.puzzle_solutions, "solution")
        if self.left_out:
            bound = f"That is an upper bound: the clauses lack {self.left_out}."
            return f"{self.verdict}: {models}, at most {solutions}. {bound} {ganak.CERTAINTY}."
        caveat = " Equal counts are less than a matching, which `reduce audit` checks." if self else ""
        return f"{self.verdict}: {models}, {solutions}. {ganak.CERTAINTY}.{caveat}"

    def to_json(self) -> dict[str, Any]:
        """The report as `reduce verify --count --json` prints it."""
        return {"verdict": self.verdict, **vars(self), "upper_bound": self.left_out is not None}


def count_models(formula: Formula, deadline: float | None) -> int:
    """Count a formula's models. Raises `UndecidedError` at the deadline, a reading of `time.monotonic`."""
    clauses, variables = as_cnf(formula)
    own_variables = list(range(1, formula.variables + 1))
    return ganak.count(clauses, variables, own_variables, deadline, "the formula's models")


def count_solutions(puzzle: Puzzle, deadline: float | None) -> tuple[int, str | None]:
    """Count a board's solutions from its rules. Raises `UndecidedError` at the deadline.

    Returns:
        The count, and None if it is exact. If it is only an upper bound, the second says what the clauses lack.
    """
    recorder = Recorder(_seconds_until(deadline))
    try:
        next(best_search(puzzle, recorder), None)  # on a recorder, a search only states its clauses
        if recorder.answer is None:  # it saw at once that there is no solution
            return 0, None
        left_out = recorder.left_out or LeftOut()
        every_variable = list(range(recorder.variables + 1))
        # Simplifying shows which cells are sure, and so most of what is connected.
        clauses, variables, names = presolved(recorder, every_variable, always=any(left_out))
    except UndecidedError:
        raise UndecidedError("the time ran out while stating the board's rules") from None
    lacking = _make_up_for(left_out, names, clauses, variables, deadline)
    if recorder.left_out is None:
        lacking = "what the puzzle's own solver checks afterwards"
    answer_variables = set(abs(names[recorder.answer]).tolist()) - {TRUE}
    count = ganak.count(clauses, variables, sorted(answer_variables), deadline, "the board's solutions")
    if count == 0:  # an upper bound of 0 is exact
        return 0, None
    return count, lacking


def _make_up_for(
    left_out: LeftOut, names: Array, clauses: list[list[int]], variables: int, deadline: float | None
) -> str | None:
    """Append cuts for connectivity to `clauses`. Returns what they still lack, in words, or None if nothing.

    `names` has, for each variable of `left_out`, the literal that stands for it in the simplified clauses.
    """
    if deadline is not None:
        deadline -= _SHARE_FOR_COUNTING * (deadline - time.monotonic())
    try:
        for literals, edges in left_out.graphs():
            with solver_with(clauses, variables, _seconds_until(deadline)) as sat:
                for cut in cuts(sat, MustConnect(renamed(literals, names), edges)):
                    clauses.append(cut)  # one by one, as each still helps if the time runs out
        if left_out.oversized:  # nothing is lacking if no model has such an area
            with solver_with(clauses, variables, _seconds_until(deadline)) as sat:
                sat.clause(renamed(np.concatenate(left_out.oversized, axis=None), names))
                return "what the rules say of large areas" if sat.solve() else None
    except UndecidedError:
        return "what must be connected, as the time ran out"
    return None


def _seconds_until(deadline: float | None) -> float | None:
    return None if deadline is None else deadline - time.monotonic()


def compare_counts(reduction: Reduction, *, timeout: float | None = None) -> CountReport:
    """Count the formula's models and the board's solutions, and compare the two numbers.

    Args:
        reduction: from `reduce` or `load`.
        timeout: about how many seconds both counts may take together.

    Returns:
        A report that is true if the counts are exact and equal. If the time runs out, its verdict is "undecided".

    Raises:
        InputError: if an argument has the wrong type, or the `count` extra is not installed.
    """
    require_type(reduction, Reduction, "what `compare_counts` takes", "`reduce` and `load` make one")
    if timeout is not None:
        require_type(timeout, Real, "the timeout")
    ganak.require_extra()
    deadline = None if timeout is None else time.monotonic() + timeout
    counts = CountReport()
    try:
        counts.formula_models = count_models(reduction.formula, deadline)
        counts.puzzle_solutions, counts.left_out = count_solutions(reduction.puzzle, deadline)
    except UndecidedError as error:
        counts.stopped = str(error)
    return counts
