"""The options that several commands share, and what is done with them."""

from __future__ import annotations

import math
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from reductions.cli.terminal import emit, note, say
from reductions.constructions.reduction import Reduction
from reductions.formats import output, text_board
from reductions.formats.board_reading import open_board
from reductions.formula.model import Formula
from reductions.formula.problems import NAMES as PROBLEM_NAMES
from reductions.puzzles import plugins
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board, Solution
from reductions.puzzles.catalogue import PUZZLES, load_plugin
from reductions.puzzles.codecs.codec import require_codec
from reductions.support.errors import InputError, InputWarning
from reductions.support.files import is_file, write_files
from reductions.support.limits import DEFAULT_MAX_CELLS, MAX_EFFORT

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class _RealRange(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number", param, ctx)
        return number


def count(least: int = 1, most: int = sys.maxsize - 1) -> click.IntRange:
    """A whole number, whose upper bound is not worth showing in the help."""

    class _CountRange(click.IntRange):
        def _describe_range(self) -> str:
            return f"{least} or more" if most > 10**9 else f"{least} to {most}"

    return _CountRange(least, most)


def _rules(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [rule.strip() for rules in given for rule in rules.split(",")]


def _load_plugins(ctx: click.Context, param: click.Parameter, files: tuple[str, ...]) -> None:
    for file in files:
        load_plugin(file)


plugin_option = click.option(
    "--plugin",
    multiple=True,
    metavar="FILE.py",
    is_eager=True,
    expose_value=False,
    callback=_load_plugins,
    help="Run this file, and add the puzzles that it defines.",
)


def _require_puzzle(ctx: click.Context, param: click.Parameter, name: str | None) -> str:
    if name is None:
        raise click.UsageError(f"Missing option '--to', which takes one of {', '.join(PUZZLES)}", ctx)
    return name


to_option = click.option("--to", metavar="PUZZLE", callback=_require_puzzle, help=f"One of {', '.join(PUZZLES)}.")
without_option = click.option(
    "--without", multiple=True, metavar="RULE", callback=_rules, help="Drop a rule, such as 'connected'."
)
tiles_option = click.option("--tiles", metavar="NAME", help="A tile set, by name or file. Default: the smallest board.")
timeout_option = click.option("--timeout", type=_RealRange(0), metavar="S", help="Give up after S seconds.")
seed_option = click.option("--seed", type=count(0), default=0, metavar="N", help="The same seed gives the same result.")
no_key_option = click.option(
    "--key/--no-key", default=True, help="Whether a picture has its key under it; default yes."
)
monochrome_option = click.option("--black-and-white", "--bw", "monochrome", is_flag=True, help="Draw without colour.")


def _bundle(name: str, kind: type, *options: Decorator) -> Decorator:
    """Add options to a command, and hand them to it as one object."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def bundled(**given: Any) -> Any:
            bundle = kind(**{field: given.pop(field) for field in kind.__annotations__})
            return command(**given, **{name: bundle})

        decorated: Command = bundled
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


lenient_option = click.option(
    "--lenient", is_flag=True, help="Read what is refused because its count may differ from what the file means."
)
encoding_option = click.option("--encoding", metavar="NAME", help="Of the input files, such as cp1250.")
force_option = click.option("--force", is_flag=True, help="Replace files that were not named, too.")


@dataclass
class BoardInput:
    """A board, and how to read it."""

    board: str
    kind: str | None
    lenient: bool
    encoding: str | None

    def open(self, without: Iterable[str] = ()) -> Board:
        puzzle, cells = open_board(self.board, self.kind, self.lenient, self.encoding)
        return Board(puzzle.changed(without), cells)


board_options = _bundle(
    "source",
    BoardInput,
    click.argument("board"),
    click.option("--puzzle", "kind", metavar="PUZZLE", help="The type of a plain grid, which does not say it."),
    lenient_option,
    encoding_option,
)


@dataclass
class FormulaInput:
    """How to read a formula, or the instance of a problem."""

    problem: str | None
    k: int | None
    given: tuple[str, ...]
    one_in_three: bool
    lenient: bool
    encoding: str | None

    def formula(self, path: str | None, expression: str | None = None) -> Formula:
        from reductions.formula import reading

        given = ",".join(self.given)
        posed: dict[str, Any] = {"problem": self.problem, "k": self.k, "given": given}
        if path is None and expression is None and reading.has_problem(self.problem, self.k, given, self.one_in_three):
            from reductions.formula.problems.posing import pose

            return pose(**posed)
        if (path is None) == (expression is None):
            raise click.UsageError("give either a file or -e EXPRESSION", click.get_current_context())
        if path is None:
            return reading.parse(expression or "", one_in_three=self.one_in_three, **posed)
        return reading.read(path, one_in_three=self.one_in_three, lenient=self.lenient, encoding=self.encoding, **posed)


reading_options = _bundle(
    "reading",
    FormulaInput,
    click.option("--problem", metavar="NAME", help=f"Read a graph or a grid for one of {', '.join(PROBLEM_NAMES)}."),
    click.option(
        "-k", type=count(0), metavar="N", help="The problem's number of colours or queens, or its set's size."
    ),
    click.option("--given", multiple=True, metavar="NAME=VALUE", help="Fix part of its answer, as in WA=red or a=in."),
    click.option("--one-in-three", is_flag=True, help="Each clause must have exactly one true literal."),
    lenient_option,
    encoding_option,
)


@dataclass
class Job:
    """A formula and how to compile it."""

    path: str | None
    expression: str | None
    to: str
    without: list[str]
    tiles: str | None
    reading: FormulaInput
    planar: bool
    strict: bool
    effort: float
    max_cells: int

    @property
    def inputs(self) -> list[str | None]:
        return [self.path, self.tiles]

    def formula(self) -> Formula:
        with warnings.catch_warnings():
            if self.strict:
                warnings.simplefilter("error", InputWarning)
            return self.reading.formula(self.path, self.expression)

    def reduce(self, formula: Formula) -> Reduction:
        from reductions.compiler import reduce

        limits: dict[str, Any] = {"planar": self.planar, "effort": self.effort, "max_cells": self.max_cells}
        return reduce(formula, self.to, without=self.without, tiles=self.tiles, **limits)


_job_options = _bundle(
    "job",
    Job,
    click.argument("path", metavar="[INPUT]", required=False),
    to_option,
    click.option(
        "-e", "--expression", metavar="EXPR", help="A formula such as '(a | ~b) & (b -> c)', in place of INPUT."
    ),
    without_option,
    tiles_option,
    click.option("--planar", is_flag=True, help="Refuse a formula that is not planar."),
    click.option("--strict", is_flag=True, help="A warning about the input is an error."),
    click.option(
        "--effort", type=_RealRange(0, MAX_EFFORT), default=1, metavar="X", help="Trade time for size; default 1."
    ),
    click.option("--max-cells", type=count(), default=DEFAULT_MAX_CELLS, metavar="N", help="Refuse a larger board."),
)


def job_options(command: Command) -> Command:
    return reading_options(_job_options(command))


def guard(outputs: Iterable[str | Path], inputs: Iterable[str | None] = ()) -> None:
    """Refuse, before any work is done, an output that would replace an input or that has no folder."""
    sources = [path for path in (*inputs, *map(str, plugins.files)) if path and is_file(path)]
    sources = [path for path in sources if path != "-" or sys.stdin]
    for path in map(str, outputs):
        if not is_file(os.path.dirname(path) or "."):  # noqa: PTH120
            raise InputError("cannot write it: its folder does not exist", path)
        if is_file(path) and any(os.path.samestat(os.stat(path), _stat(source)) for source in sources):  # noqa: PTH116
            raise InputError("this is an input, and will not be written over", path)


def _stat(path: str) -> os.stat_result:
    return os.fstat(0) if path == "-" else Path(path).stat()


@dataclass
class Destination:
    """Where a board goes."""

    files: tuple[str, ...]
    form: str | None
    monochrome: bool

    @property
    def forms(self) -> set[str]:
        return {*map(output.format_of, self.files), *([self.form or "text"] if self.form or not self.files else [])}

    def guard(self, inputs: Iterable[str | None] = ()) -> None:
        guard(self.files, inputs)
        if {"png", "pdf"} & self.forms:
            from reductions.formats.pictures.convert import require_extra

            require_extra()

    def require_codec(self, kind: type[Puzzle]) -> None:
        for form in {"url", "pzprv3"} & self.forms:
            require_codec(kind, "puzz.link URL" if form == "url" else "pzprv3 file")

    def deliver(self, thing: object, solution: Solution | None = None, **style: Any) -> None:
        def rendered(form: str) -> Iterable[bytes]:
            return output.render(thing, form, solution=solution, colour=not self.monochrome, **style)

        shown = self.form or ("" if self.files else "text")
        chunks = rendered(shown) if shown else ()
        write_files({Path(path): rendered(output.format_of(path)) for path in self.files})
        if self.files:
            note(f"wrote {', '.join(self.files)}")
        if shown == "text" and sys.stdout and sys.stdout.isatty():
            if isinstance(thing, Reduction) and style.get("assignment") is not None:
                solution = thing.paint(style["assignment"])
            board, room = output.board_of(thing, solution), shutil.get_terminal_size().columns
            if (needed := text_board.columns_needed(board)) > room:
                say(f"{repr(board.puzzle)[1:-1]}. As text it needs {needed:,} characters a line, and there are {room}.")
                note("Add -o board.svg for a picture, -o board.txt for the text, or --format url to play it.")
                return
        emit(chunks)


target_options = _bundle(
    "target",
    Destination,
    click.option("-o", "--output", "files", multiple=True, metavar="FILE", help=f"Write {' '.join(output.SUFFIXES)}."),
    click.option(
        "--format",
        "form",
        type=click.Choice([form for form in output.FORMATS if form not in ("png", "pdf")], case_sensitive=False),
        help="For standard output; default text.",
    ),
    monochrome_option,
)
