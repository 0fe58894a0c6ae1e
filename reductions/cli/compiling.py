"""`reduce compile`, the default command: read a formula, compile it, and write the board."""

from __future__ import annotations

import click

from reductions.cli.input_options import Job, job_options
from reductions.cli.options import no_key_option
from reductions.cli.output_options import Destination, target_options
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

_MAX_MODEL_BYTES = 64 * MIB
_UNUSED_NAMED = 4  # the most tiles that a note names
_VARIABLES_NAMED = 26  # the most variables that the summary names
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
    if [solved, model is not None, assign is not None].count(True) > 1:
        raise click.UsageError("give only one of --model, --solved and --assign", click.get_current_context())
    output.require_view(view, target.forms)
    target.guard([*job.inputs, model, assign])
    target.require_codec(puzzle_type(job.to))

    formula = job.formula()
    literals = _some_model(formula) if solved else None
    if model is not None:
        literals = _given_values(model, formula, "the model", job.reading.encoding)
        formula.require_model(literals)
    if assign is not None:
        literals = _given_values(assign, formula, "the assignment", job.reading.encoding)
    reduction = job.reduce(formula)
    if target.form != "stats":
        note(summary(reduction))
    if isinstance(formula, ProblemFormula) and literals is not None and not formula.broken(literals):
        note(printable(formula.problem.describe(formula.solution_of(literals))))
    if assign is not None:
        note(_outcome(reduction, literals or []))
    if job.tiles:
        _note_unused_tiles(reduction)
    target.deliver(reduction, assignment=literals, tint=tint, view=view, key=key)


def _some_model(formula: Formula) -> list[int]:
    model = next(models(formula), None)
    if model is not None:
        return model
    lack = f"there is no {formula.problem.noun}" if isinstance(formula, ProblemFormula) else "the formula has no model"
    raise RejectedError(f"{lack}, so the board has no solution to fill in")


def _given_values(given: str, formula: Formula, what: str, encoding: str | None) -> list[int]:
    """The assignment in the file `given`, or else in that text itself, which messages then call `what`."""
    if is_file(given):
        return parse_model(read_text(given, _MAX_MODEL_BYTES, encoding), formula, source_name(given))
    return parse_model(given, formula, what)


def _note_unused_tiles(reduction: Reduction) -> None:
    if unused := reduction.construction.unused_tiles():
        labels = [tile.label for tile in unused[:_UNUSED_NAMED]]
        if len(unused) > _UNUSED_NAMED:
            labels.append("...")
        note(f"this board has no place for {len(unused)} of the set's own tiles: {', '.join(labels)}")


def _outcome(reduction: Reduction, assignment: list[int]) -> str:
    """What `--assign` reports: the first clause that fails, and the rules that the board breaks for it."""
    formula = reduction.formula
    failing = formula.broken(assignment)
    if not failing:
        return "every clause holds, so the board is solved"
    names = [f"“{violation.rule}”" for violation in reduction.paint(assignment).violations()]
    rules = f"the rule{'s' if len(names) > 1 else ''} {listed(names)}"
    if isinstance(formula, ProblemFormula):
        return printable(f"{formula.complaints(formula.answer_of(assignment))[0]}; the board breaks {rules}")
    more = f", and {plural(len(failing) - 1, 'other clause')}" if len(failing) > 1 else ""
    return f"the assignment fails {formula.describe(failing[0])}{more}; the board breaks {rules}"


def _names(formula: Formula) -> str:
    """The names of an expression's variables in brackets, since a slip of the pen makes one variable more."""
    if not formula.wording or not formula.variables or isinstance(formula, ProblemFormula):
        return ""
    names = [formula.name(variable) for variable in range(1, min(formula.variables, _VARIABLES_NAMED) + 1)]
    if formula.variables > _VARIABLES_NAMED:
        names.append("...")
    return f" ({', '.join(names)})"


def summary(reduction: Reduction) -> str:
    """One line on what was made: `2 variables, 2 clauses -> Akari, 11 rows by 11 columns (4 squares, tiles akari)`."""
    stats = reduction.stats
    formula = reduction.formula
    size = f"{plural(stats['variables'], 'variable')}{_names(formula)}, {plural(stats['clauses'], 'clause')}"
    board = f"{reduction.kind.title}, {plural(stats['height'], 'row')} by {plural(stats['width'], 'column')}"
    details = []
    if "squares" in stats:
        details.append(plural(stats["squares"], "square"))
    if "tiles" in stats:
        details.append(f"tiles {stats['tiles']}")
    if stats["crossings"]:
        details.append(plural(stats["crossings"], "crossing"))

    line = f"{size} -> {board}"
    if details:
        line += f" ({', '.join(details)})"
    if isinstance(formula, ProblemFormula):
        line = f"{formula.problem.title} -> {line}"
        if formula.remark:
            line += f"; {formula.remark}"
    elif _only_defines(formula):
        line += _NOTHING_REQUIRED
    return line


def _only_defines(formula: Formula) -> bool:
    """Whether every clause defines a gate, so that all values of the inputs give a model."""
    return bool(formula.wording and 0 < len(formula.wording.definitions) == len(formula.clauses))
