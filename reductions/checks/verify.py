"""Checks a reduction by listing both sides: the formula's models, and the board's solutions from its rules alone.

    1. Each model must encode to a solution, and be read back from it.
    2. Each solution must decode to a model, and be the very solution that this model encodes to.
    3. If the formula states a problem, such as a colouring, its models must be that problem's solutions.

Nothing here trusts a tile or the layout. The first failure ends the check, and is reported as a `Witness`.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from typing import Any, Literal

from reductions.checks import ganak
from reductions.checks.counting import count_models
from reductions.constructions.reduction import Reduction
from reductions.formula.problems.backtracking import solutions_of
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.problem import Choice
from reductions.formula.solving import models
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.solve.default import solutions
from reductions.support.errors import InputError, UndecidedError, plural, require_type

DEFAULT_LIMIT = 1000
_COUNTING_SECONDS = 30  # without a timeout; the count is an extra, and not worth a long wait
_Model = tuple[int, ...]


@dataclass(frozen=True)
class Witness:
    """Why the two sides differ, such as a model with no solution, or a solution that has no model to itself.

    Attributes:
        reason: what is wrong, in words.
        assignment: the literals that show it. It is empty if no assignment does.
        solution: the filled board that shows it, if there is one.
    """

    reason: str
    assignment: _Model
    solution: Solution | None = None

    def __str__(self) -> str:
        return f"{self.reason}: {' '.join(map(str, self.assignment))}".removesuffix(": ")


@dataclass
class ProblemReport:
    """What a search of the source problem found, which knows nothing of the formula.

    Attributes:
        noun: what the problem calls a solution, such as "colouring".
        solutions: how many were listed.
        all_solutions: whether those are all, and they matched the models.
    """

    noun: str
    solutions: int = 0
    all_solutions: bool = False


@dataclass
class VerifyReport:
    """The result of `verify`. It is true only if all models and all solutions were listed, and matched one to one.

    Attributes:
        formula_models: how many models were listed.
        puzzle_solutions: how many solutions were listed.
        all_models: whether the list of models is complete.
        all_solutions: whether the list of solutions is complete.
        exact_count: the number of all models, if the verdict is "undecided" and a model counter found it.
        witness: the difference that was found, if any.
        problem: for a formula that states a problem, the comparison with that.
    """

    formula_models: int = 0
    puzzle_solutions: int = 0
    all_models: bool = False
    all_solutions: bool = False
    exact_count: int | None = None
    witness: Witness | None = None
    problem: ProblemReport | None = None

    @property
    def verdict(self) -> Literal["equal", "different", "undecided"]:
        """The outcome in a word. It is "undecided" if the limit or the time ended a check that had not failed."""
        if self.witness:
            return "different"
        problem_is_done = self.problem is None or self.problem.all_solutions
        if self.all_models and self.all_solutions and problem_is_done:
            return "equal"
        return "undecided"

    def __bool__(self) -> bool:
        return self.verdict == "equal"

    def __str__(self) -> str:
        models = plural(self.formula_models, "model")
        solutions = plural(self.puzzle_solutions, "solution")
        if self.witness:
            return f"different: {self.witness}"
        if self:
            own = f" with the {plural(self.problem.solutions, self.problem.noun)}" if self.problem else ""
            return f"equal: {models}, {solutions}, matched one to one{own}"
        if self.problem and self.all_models and self.all_solutions:
            return f"undecided: {models} and {solutions} match, but the time ran out in the problem's own search"
        return (
            f"undecided: stopped after {models} ({'all' if self.all_models else 'not all'}) and {solutions} "
            f"({'all' if self.all_solutions else 'not all'}). Each of these models encodes to a solution, and each "
            f"of these solutions decodes to a model of its own. {self.count_text}".rstrip()
        )

    @property
    def count_text(self) -> str:
        """A sentence on `exact_count`, or nothing if there is none."""
        if self.exact_count is None:
            return ""
        return f"The formula has exactly {plural(self.exact_count, 'model')}. {ganak.CERTAINTY}."

    def to_json(self) -> dict[str, Any]:
        """The report as `reduce verify --json` prints it."""
        fields = {"verdict": self.verdict, **vars(self)}
        if self.witness:
            fields["witness"] = {"reason": self.witness.reason, "assignment": self.witness.assignment}
        del fields["problem"]
        if self.problem:
            fields["problem_solutions"] = self.problem.solutions
            fields["all_problem_solutions"] = self.problem.all_solutions
        return fields


def verify(reduction: Reduction, *, limit: int = DEFAULT_LIMIT, timeout: float | None = None) -> VerifyReport:
    """List the formula's models and the board's solutions, and check that they match one to one.

    Args:
        reduction: from `reduce` or `load`.
        limit: the most models, and the most solutions, to list.
        timeout: about how many seconds it may take.

    Returns:
        A report that is true if they match. If the limit or the time stops it first, its verdict is "undecided".

    Raises:
        InputError: if an argument has the wrong type, or `limit` is less than 1.
    """
    start = time.monotonic()
    report = compare(reduction, limit, timeout)
    add_exact_count(report, reduction, None if timeout is None else start + timeout)
    return report


def add_exact_count(report: VerifyReport, reduction: Reduction, deadline: float | None) -> None:
    """Give an undecided report the number of all models, if the counter is installed and is quick enough."""
    if report.verdict == "undecided" and ganak.is_installed():
        with suppress(UndecidedError):
            report.exact_count = count_models(reduction.formula, deadline or time.monotonic() + _COUNTING_SECONDS)


def compare(reduction: Reduction, limit: int, timeout: float | None) -> VerifyReport:
    """Do all that `verify` does but the exact count, so that a caller can show the verdict without waiting for that."""
    require_type(reduction, Reduction, "what `verify` takes", "`reduce` and `load` make one")
    require_type(limit, Integral, "the limit")
    if limit < 1:
        raise InputError("the limit must be at least 1")
    report = VerifyReport()
    start = time.monotonic()
    encoded: set[_Model] = set()  # the models listed so far
    formula = reduction.formula
    if isinstance(formula, ProblemFormula):
        report.problem = ProblemReport(formula.problem.noun)
    with suppress(UndecidedError):  # if the time runs out, the report says how far it came
        found = models(formula, timeout=timeout)
        report.witness = _check_models(reduction, islice(found, limit), encoded, report)
        report.all_models = not report.witness and next(found, None) is None
        if not report.witness:
            left = None if timeout is None else max(timeout - (time.monotonic() - start), 0)
            solved = solutions(reduction.puzzle, timeout=left)
            report.witness = _check_solutions(reduction, solved, limit, encoded, report)
        if isinstance(formula, ProblemFormula) and not report.witness:
            deadline = None if timeout is None else start + timeout
            report.witness = _check_problem(formula, encoded, report, deadline)
    return report


def _check_models(
    reduction: Reduction, found: Iterator[list[int]], encoded: set[_Model], report: VerifyReport
) -> Witness | None:
    """Step 1: from models to solutions. Each model is added to `encoded`, and counted in the report."""
    for model in found:
        report.formula_models += 1
        encoded.add(tuple(model))
        solution = reduction.encode(model)
        if broken := solution.violations():
            return Witness(f"the filling for a model breaks a rule. {broken[0]}. The model", tuple(model), solution)
        if reduction.read(solution) != model:
            return Witness("a model does not come back from its solution", tuple(model), solution)
    return None


def _check_solutions(
    reduction: Reduction, found: Iterator[Solution], limit: int, encoded: set[_Model], report: VerifyReport
) -> Witness | None:
    """Step 2: from solutions to models. Each solution is counted in the report."""
    decoded: set[_Model] = set()
    for solution in islice(found, limit):
        report.puzzle_solutions += 1
        assignment = tuple(reduction.read(solution))
        if broken := solution.violations():
            return Witness(f"the solver's answer breaks a rule. {broken[0]}. It reads as", assignment, solution)
        if clauses := reduction.formula.broken(assignment):
            reason = f"a solution decodes to an assignment that breaks {reduction.formula.describe(clauses[0])}"
            return Witness(reason, assignment, solution)
        if assignment in decoded or reduction.paint(assignment) != solution:
            return Witness("two solutions decode to one model", assignment, solution)
        decoded.add(assignment)

    beyond_limit = next(found, None)
    if beyond_limit is None:
        report.all_solutions = True
        if missed := encoded - decoded:
            return Witness("the solver found no solution for a model", min(missed))
    elif report.all_models:
        reason = "the board has more solutions than the formula has models; one reads as"
        return Witness(reason, tuple(reduction.read(beyond_limit)), beyond_limit)
    return None


def _check_problem(
    formula: ProblemFormula, encoded: set[_Model], report: VerifyReport, deadline: float | None
) -> Witness | None:
    """Step 3: each model must be a different solution of the problem. If all models are known, none may be missing."""
    assert report.problem
    problem = formula.problem
    answers: set[frozenset[Choice]] = set()
    for model in sorted(encoded):
        answer = formula.answer_of(model)
        if complaints := formula.complaints(answer):
            return Witness(f"a model is no {problem.noun}, as {complaints[0]}", model)
        if frozenset(answer.items()) in answers:
            return Witness(f"two models are one {problem.noun}", model)
        answers.add(frozenset(answer.items()))
    if not report.all_models:
        return None

    for answer in solutions_of(problem, deadline):
        report.problem.solutions += 1
        if frozenset(answer.items()) not in answers:
            return Witness(f"this {problem.noun} has no model: {problem.describe(answer)}", ())
    if report.problem.solutions != len(answers):
        return Witness(f"the problem's own search finds {plural(report.problem.solutions, problem.noun)}", ())
    report.problem.all_solutions = True
    return None
