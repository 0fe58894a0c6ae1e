"""The cross-check: solve the formula, solve the board from its rules, and compare. It trusts no tile."""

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
    """Why the two sides differ: a model with no solution, or a solution that has no model to itself."""

    reason: str
    assignment: _Model
    solution: Solution | None = None

    def __str__(self) -> str:
        return f"{self.reason}: {' '.join(map(str, self.assignment))}".removesuffix(": ")


@dataclass
class ProblemReport:
    """What the search found that knows only the source problem."""

    noun: str
    solutions: int = 0
    all_solutions: bool = False


@dataclass
class Report:
    """True only if all models and all solutions were listed, and they matched one to one."""

    formula_models: int = 0
    puzzle_solutions: int = 0
    all_models: bool = False
    all_solutions: bool = False
    exact_count: int | None = None
    witness: Witness | None = None
    problem: ProblemReport | None = None

    @property
    def verdict(self) -> Literal["equal", "different", "undecided"]:
        is_whole = self.all_models and self.all_solutions and (not self.problem or self.problem.all_solutions)
        return "different" if self.witness else "equal" if is_whole else "undecided"

    def __bool__(self) -> bool:
        return self.verdict == "equal"

    def __str__(self) -> str:
        models, solutions = plural(self.formula_models, "model"), plural(self.puzzle_solutions, "solution")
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
        if self.exact_count is None:
            return ""
        return f"The formula has exactly {plural(self.exact_count, 'model')}. {ganak.CERTAINTY}."

    def to_json(self) -> dict[str, Any]:
        witness = self.witness and {"reason": self.witness.reason, "assignment": self.witness.assignment}
        fields = {"verdict": self.verdict, **vars(self), "witness": witness}
        problem = fields.pop("problem")
        return fields | (
            {"problem_solutions": problem.solutions, "all_problem_solutions": problem.all_solutions} if problem else {}
        )


def verify(reduction: Reduction, *, limit: int = DEFAULT_LIMIT, timeout: float | None = None) -> Report:
    """Compare up to `limit` models and solutions, for at most about `timeout` seconds."""
    start = time.monotonic()
    report = compare(reduction, limit, timeout)
    add_exact_count(report, reduction, None if timeout is None else start + timeout)
    return report


def add_exact_count(report: Report, reduction: Reduction, deadline: float | None) -> None:
    """To an undecided report, if the counter is there and is quick enough."""
    if report.verdict == "undecided" and ganak.is_installed():
        with suppress(UndecidedError):
            report.exact_count = count_models(reduction.formula, deadline or time.monotonic() + _COUNTING_SECONDS)


def compare(reduction: Reduction, limit: int, timeout: float | None) -> Report:
    require_type(reduction, Reduction, "what `verify` takes", "`reduce` and `load` make one")
    require_type(limit, Integral, "the limit")
    if limit < 1:
        raise InputError("the limit must be at least 1")
    report, start = Report(), time.monotonic()
    encoded: set[_Model] = set()
    formula = reduction.formula
    if isinstance(formula, ProblemFormula):
        report.problem = ProblemReport(formula.problem.noun)
    try:
        found = models(reduction.formula, timeout=timeout)
        report.witness = next(_unencodable(reduction, islice(found, limit), encoded, report), None)
        report.all_models = not report.witness and next(found, None) is None
        if not report.witness:
            left = None if timeout is None else max(timeout - (time.monotonic() - start), 0)
            report.witness = _compare(reduction, solutions(reduction.puzzle, timeout=left), limit, encoded, report)
        if isinstance(formula, ProblemFormula) and not report.witness:
            report.witness = _compare_with_problem(
                formula, encoded, report, None if timeout is None else start + timeout
            )
    except UndecidedError:
        pass
    return report


def _compare_with_problem(
    formula: ProblemFormula, encoded: set[_Model], report: Report, deadline: float | None
) -> Witness | None:
    """Each model must be a solution of its own. If all models are known, each solution must be among them."""
    assert report.problem
    problem = formula.problem
    answers: set[frozenset[Choice]] = set()
    for model in sorted(encoded):
        if complaints := formula.complaints(answer := formula.answer_of(model)):
            return Witness(f"a model is no {problem.noun}, as {complaints[0]}", model)
        if frozenset(answer.items()) in answers:
            return Witness(f"two models are one {problem.noun}", model)
        answers.add(frozenset(answer.items()))
    for answer in solutions_of(problem, deadline) if report.all_models else ():
        report.problem.solutions += 1
        if frozenset(answer.items()) not in answers:
            return Witness(f"this {problem.noun} has no model: {problem.describe(answer)}", ())
    if report.all_models and report.problem.solutions != len(answers):
        return Witness(f"the problem's own search finds {plural(report.problem.solutions, problem.noun)}", ())
    report.problem.all_solutions = report.all_models
    return None


def _unencodable(
    reduction: Reduction, found: Iterator[list[int]], encoded: set[_Model], report: Report
) -> Iterator[Witness]:
    for model in found:
        report.formula_models += 1
        encoded.add(tuple(model))
        solution = reduction.encode(model)
        if broken := solution.violations():
            yield Witness(f"the filling for a model breaks a rule. {broken[0]}. The model", tuple(model), solution)
        elif reduction.read(solution) != model:
            yield Witness("a model does not come back from its solution", tuple(model), solution)


def _compare(
    reduction: Reduction, found: Iterator[Solution], limit: int, encoded: set[_Model], report: Report
) -> Witness | None:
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
    if (extra := next(found, None)) is None:
        report.all_solutions = True
        return (
            Witness("the solver found no solution for a model", min(encoded - decoded)) if encoded - decoded else None
        )
    if report.all_models:
        return Witness(
            "the board has more solutions than the formula has models; one reads as",
            tuple(reduction.read(extra)),
            extra,
        )
    return None
