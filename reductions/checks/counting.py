"""The cross-check by counting, for more models than can be listed. The board's side sees only the rules."""

from __future__ import annotations

import time
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from reductions.board.puzzle import Puzzle
from reductions.checks import ganak
from reductions.errors import UndecidedError, plural, require_type
from reductions.formula.model import Formula
from reductions.formula.solving import plain_clauses
from reductions.reduction import Reduction
from reductions.rules.expressions import GLOBAL
from reductions.sat import TRUE
from reductions.sat.presolving import presolved
from reductions.sat.recorder import Recorder
from reductions.solve.default import best_search


@dataclass
class Counts:
    """True if both sides were counted exactly, and agree. That is less than a matching."""

    formula_models: int | None = None
    puzzle_solutions: int | None = None
    left_out: str | None = None  # what the board's clauses lack, which makes its count an upper bound
    stopped: str | None = None

    @property
    def verdict(self) -> Literal["same-count", "different", "undecided"]:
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
        return {"verdict": self.verdict, **vars(self), "upper_bound": self.left_out is not None}


def count_models(formula: Formula, deadline: float | None) -> int:
    clauses, variables = plain_clauses(formula)
    return ganak.count(clauses, variables, list(range(1, formula.variables + 1)), deadline, "the formula's models")


def count_solutions(puzzle: Puzzle, deadline: float | None) -> tuple[int, str | None]:
    """The count, and what was left out if it is only an upper bound."""
    recorder = Recorder(None if deadline is None else deadline - time.monotonic())
    try:
        next(best_search(puzzle, recorder), None)
        if recorder.answer is None:
            return 0, None
        clauses, variables, answer = presolved(recorder, recorder.answer)
    except UndecidedError:
        raise UndecidedError("the time ran out while stating the board's rules") from None
    shown = sorted({*abs(answer).tolist()} - {TRUE})
    found = ganak.count(clauses, variables, shown, deadline, "the board's solutions")
    if not found or not recorder.left_some_out:
        return found, None
    lazy = [name for name, node in puzzle.statements.items() if node.operation in GLOBAL]
    return found, f"the rule {lazy[0]}" if lazy else "what the rules say of large areas"


def compare_counts(reduction: Reduction, *, timeout: float | None = None) -> Counts:
    """Count the formula's models and the board's solutions. It needs the `count` extra."""
    require_type(reduction, Reduction, "what `compare_counts` takes", "`reduce` and `load` make one")
    if timeout is not None:
        require_type(timeout, Real, "the timeout")
    ganak.require_extra()
    deadline = None if timeout is None else time.monotonic() + timeout
    counts = Counts()
    try:
        counts.formula_models = count_models(reduction.formula, deadline)
        counts.puzzle_solutions, counts.left_out = count_solutions(reduction.puzzle, deadline)
    except UndecidedError as error:
        counts.stopped = str(error)
    return counts
