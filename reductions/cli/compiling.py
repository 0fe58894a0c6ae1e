"""The main job."""

from __future__ import annotations

import click

from reductions.cli.options import Destination, Job, job_options, no_key_option, target_options
from reductions.cli.terminal import note
from reductions.constructions.reduction import Reduction
from reductions.formats import output
from reductions.formula.assignment import parse_model
from reductions.formula.model import Formula
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.solving import models
from reductions.puzzles.catalogue import puzzle_type
from reductions.support.errors import RejectedError, listed, plural, printable
from reductions.support.files import MIB, is_file, read_text, source_name

_UNUSED_NAMED = 4
_VARIABLES_NAMED = 26
_NOTHING_REQUIRED = "; nothing is required, as it only defines gates: a line with a gate's name requires it to be true"


@click.command("compile")
@job_options
@target_options
@click.option("--model", metavar="MODEL", help="Fill in the solution for '1 -2 3', 'a=1,b=0', or a file with either.")
@click.option("--solved", is_flag=True, help="Fill in the solution for some model.")
@click.option("--assign", metavar="ASSIGNMENT", help="Like --model, for any values; a picture marks what fails.")
@click.option("--tint", is_flag=True, help="In a picture, fade what is fixed, and colour and name what moves.")
@no_key_option
@click.option("--view", type=click.Choice(output.VIEWS), default="board", help="What a picture shows; default board.")
def compile_(
    job: Job, target: Destination, model: str | None, solved: bool, assign: str | None, tint: bool, key: bool, view: str
) -> None:
    """Compile a formula to a puzzle (the default command).

    INPUT is a file with DIMACS CNF, 3DM, a .bench circuit, an expression or a drawn .plan, or - for standard input.
    With --problem it holds a graph or a grid.
    """
    if solved + (model is not None) + (assign is not None) > 1:
        raise click.UsageError("give only one of --model, --solved and --assign", click.get_current_context())
    output.require_view(view, target.forms)
    target.guard([*job.inputs, model, assign])
    target.require_codec(puzzle_type(job.to))
    formula = job.formula()
    literals = _some_model(formula) if solved else None
    if model is not None:
        formula.require_model(literals := _given_values(model, formula, "the model", job.reading.encoding))
    if assign is not None:
        literals = _given_values(assign, formula, "the assignment", job.reading.encoding)
    reduction = job.reduce(formula)
    if target.form != "stats":
        note(summary(reduction))
    if isinstance(formula, ProblemFormula) and literals is not None and not formula.broken(literals):
        note(printable(formula.problem.describe(formula.solution_of(literals))))
    if assign is not None:
        note(_outcome(reduction, literals or []))
    if job.tiles and (unused := reduction.construction.unused_tiles()):
        labels = ", ".join(tile.label for tile in unused[:_UNUSED_NAMED]) + (", ..." if unused[_UNUSED_NAMED:] else "")
        note(f"this board has no place for {len(unused)} of the set's own tiles: {labels}")
    target.deliver(reduction, assignment=literals, tint=tint, view=view, key=key)


def _some_model(formula: Formula) -> list[int]:
    if (model := next(models(formula), None)) is None:
        lack = (
            f"there is no {formula.problem.noun}" if isinstance(formula, ProblemFormula) else "the formula has no model"
        )
        raise RejectedError(f"{lack}, so the board has no solution to fill in")
    return model


def _given_values(given: str, formula: Formula, what: str, encoding: str | None) -> list[int]:
    text, source = (read_text(given, 64 * MIB, encoding), source_name(given)) if is_file(given) else (given, what)
    return parse_model(text, formula, source)


def _outcome(reduction: Reduction, assignment: list[int]) -> str:
    if not (failing := reduction.formula.broken(assignment)):
        return "every clause holds, so the board is solved"
    more = f", and {plural(len(failing) - 1, 'other clause')}" if failing[1:] else ""
    names = [f"“{violation.rule}”" for violation in reduction.paint(assignment).violations()]
    rules = f"the rule{'s' * (len(names) > 1)} {listed(names)}"
    if isinstance(formula := reduction.formula, ProblemFormula):
        return printable(f"{formula.complaints(formula.answer_of(assignment))[0]}; the board breaks {rules}")
    return f"the assignment fails {reduction.formula.describe(failing[0])}{more}; the board breaks {rules}"


def _names(formula: Formula) -> str:
    """Those of an expression, in which a slip of the pen makes one variable more."""
    if not formula.wording or not formula.variables or isinstance(formula, ProblemFormula):
        return ""
    names = [formula.name(variable) for variable in range(1, min(formula.variables, _VARIABLES_NAMED) + 1)]
    return f" ({', '.join(names)}{', ...' * (formula.variables > _VARIABLES_NAMED)})"


def summary(reduction: Reduction) -> str:
    stats = reduction.stats
    formula = (
        f"{plural(stats['variables'], 'variable')}{_names(reduction.formula)}, {plural(stats['clauses'], 'clause')}"
    )
    board = f"{reduction.kind.title}, {plural(stats['height'], 'row')} by {plural(stats['width'], 'column')}"
    details = [plural(stats["squares"], "square")] if "squares" in stats else []
    details += [f"tiles {stats['tiles']}"] if "tiles" in stats else []
    details += [plural(stats["crossings"], "crossing")] * bool(stats["crossings"])
    line = f"{formula} -> {board}" + f" ({', '.join(details)})" * bool(details)
    if isinstance(reduction.formula, ProblemFormula):
        remark = reduction.formula.remark
        return f"{reduction.formula.problem.title} -> {line}" + f"; {remark}" * bool(remark)
    return line + _NOTHING_REQUIRED * _only_defines(reduction.formula)


def _only_defines(formula: Formula) -> bool:
    return bool(formula.wording and 0 < len(formula.wording.definitions) == len(formula.clauses))
