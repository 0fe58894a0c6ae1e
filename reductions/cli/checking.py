"""`reduce verify`, `decode` and `audit`: the commands that check a reduction, and that read its model back."""

from __future__ import annotations

import json
import sys
import time

import click

from reductions.checks import ganak
from reductions.checks.audit import audit as audit_of
from reductions.checks.counting import CountReport, compare_counts
from reductions.checks.verify import VerifyReport, add_exact_count, compare
from reductions.cli.boards import filled_board
from reductions.cli.compiling import summary
from reductions.cli.input_options import BoardInput, Job, board_options, job_options
from reductions.cli.options import count, timeout_option
from reductions.cli.terminal import note, say
from reductions.formats.saved import load
from reductions.formula.assignment import model_text
from reductions.formula.problems.encoding import ProblemFormula
from reductions.support import progress
from reductions.support.errors import InputError, RejectedError, UndecidedError, printable

_EXIT_CODES = {"equal": 0, "same-count": 0, "different": 1, "undecided": 3}


@click.command()
@job_options
@click.option("--limit", type=count(), default=1000, metavar="N", help="Compare at most N models; default 1000.")
@click.option("--count", "counting", is_flag=True, help="Count both sides, in place of listing them.")
@timeout_option
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def verify(job: Job, limit: int, counting: bool, timeout: float | None, as_json: bool) -> int:
    """Solve the formula and its board, and compare the two."""
    if counting:
        ganak.require_extra()
    sys.set_int_max_str_digits(0)  # a count can be that long
    deadline = None if timeout is None else time.monotonic() + timeout
    try:
        with progress.within(timeout, "compiling"):
            reduction = job.reduce(job.formula())
    except UndecidedError as error:
        empty_report = CountReport(stopped=str(error)) if counting else VerifyReport()
        say(json.dumps(empty_report.to_json()) if as_json else str(error))
        return error.status
    note(summary(reduction))
    seconds_left = None if deadline is None else max(round(deadline - time.monotonic(), 2), 0)
    report = compare_counts(reduction, timeout=seconds_left) if counting else compare(reduction, limit, seconds_left)
    if not as_json:
        say(str(report))
    if isinstance(report, VerifyReport):  # the count may be slow, so the verdict does not wait for it
        add_exact_count(report, reduction, deadline)
        if report.count_text and not as_json:
            say(report.count_text)
    if as_json:
        say(json.dumps(report.to_json()))
    return _EXIT_CODES[report.verdict]


@click.command()
@click.argument("saved", metavar="SAVED.json")
@board_options
def decode(saved: str, source: BoardInput) -> None:
    """Print the model, or the problem's answer, that a solved board stands for."""
    reduction = load(saved)
    filled = filled_board(source)
    try:
        model = reduction.decode(filled)
    except (InputError, RejectedError) as error:
        raise type(error)(f"{source.board[:100]}: {error}") from None
    formula = reduction.formula
    if isinstance(formula, ProblemFormula):
        say(printable(formula.problem.describe(formula.solution_of(model))))
        return
    say(model_text(model))
    if matching := formula.matching:
        chosen = [f"{number} ({' '.join(map(str, matching.triples[number - 1]))})" for number in model if number > 0]
        note(f"triples {', '.join(chosen)}")
    elif formula.names:
        note(",".join(f"{formula.name(abs(literal))}={int(literal > 0)}" for literal in model))


@click.command()
@click.argument("saved", metavar="SAVED.json")
def audit(saved: str) -> int:
    """Prove a saved reduction one to one, at any size."""
    result = audit_of(load(saved))
    say(str(result))
    if result.undecided:
        return UndecidedError.status
    return 0 if result else 1
