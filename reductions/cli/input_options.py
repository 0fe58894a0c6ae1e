"""What a command reads: a board, a formula, or a formula with the options for compiling it."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import click

from reductions.cli.options import (
    Command,
    RealRange,
    bundle,
    count,
    encoding_option,
    lenient_option,
    tiles_option,
    to_option,
    without_option,
)
from reductions.constructions.reduction import Reduction
from reductions.formats.board_reading import open_board
from reductions.formula.model import Formula
from reductions.formula.problems import NAMES as PROBLEM_NAMES
from reductions.puzzles.board.solution import Board
from reductions.support.errors import InputWarning
from reductions.support.limits import DEFAULT_MAX_CELLS, MAX_EFFORT


@dataclass
class BoardInput:
    """A board, and how to read it."""

    board: str  # a file, a URL, or - for standard input
    kind: str | None  # the puzzle, for a plain grid
    lenient: bool
    encoding: str | None

    def open(self, without: Iterable[str] = ()) -> Board:
        """Read the board, with any cells that are filled in, and drop the rules in `without`."""
        puzzle, cells = open_board(self.board, self.kind, self.lenient, self.encoding)
        return Board(puzzle.changed(without), cells)


board_options = bundle(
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
        """Read the formula from a file or from an expression. A problem such as the queens takes neither."""
        from reductions.formula import reading

        given = ",".join(self.given)
        posed: dict[str, Any] = {"problem": self.problem, "k": self.k, "given": given}
        has_no_input = path is None and expression is None
        if has_no_input and reading.has_problem(self.problem, self.k, given, self.one_in_three):
            from reductions.formula.problems.posing import pose

            return pose(**posed)
        if (path is None) == (expression is None):
            raise click.UsageError("give either a file or -e EXPRESSION", click.get_current_context())
        if path is None:
            return reading.parse(expression or "", one_in_three=self.one_in_three, **posed)
        return reading.read(path, one_in_three=self.one_in_three, lenient=self.lenient, encoding=self.encoding, **posed)


reading_options = bundle(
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
    strict: bool  # whether a warning about the input is an error
    effort: float
    max_cells: int

    @property
    def inputs(self) -> list[str | None]:
        """The files that the job may read, and that no output may replace."""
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


_compile_options = bundle(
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
        "--effort", type=RealRange(0, MAX_EFFORT), default=1, metavar="X", help="Trade time for size; default 1."
    ),
    click.option("--max-cells", type=count(), default=DEFAULT_MAX_CELLS, metavar="N", help="Refuse a larger board."),
)


def job_options(command: Command) -> Command:
    """Give a command the options for reading and compiling a formula, as its parameter `job`."""
    # The outer bundle is made first, and becomes the field `reading` of the inner one.
    return reading_options(_compile_options(command))
