"""`reduce solve`, `check` and `export`: the commands that start from a board."""

from __future__ import annotations

import math
from collections.abc import Iterable
from pathlib import Path

import click

from reductions.cli import options
from reductions.cli.input_options import BoardInput, board_options
from reductions.cli.options import count
from reductions.cli.output_options import Destination, guard, target_options
from reductions.cli.terminal import emit, note, say
from reductions.formats.export import dimacs_of
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.solve.default import solutions
from reductions.support.errors import UndecidedError, plural
from reductions.support.files import write_files


@click.command()
@board_options
@click.option("--count", "counting", is_flag=True, help="Print the number of solutions, and no board.")
@click.option("--limit", type=count(), metavar="N", help="Stop at N solutions; default 2, or none with --count.")
@options.timeout_option
@options.without_option
@target_options
def solve(
    source: BoardInput,
    counting: bool,
    limit: int | None,
    timeout: float | None,
    without: list[str],
    target: Destination,
) -> int:
    """Solve a board from its rules alone.

    BOARD is a puzz.link URL, or a file: pzprv3, text, a plain grid, a saved reduction, or - for standard input.
    """
    if counting and target.form:
        raise click.UsageError("--count prints a number, so --format does not apply", click.get_current_context())
    target.guard([source.board])
    puzzle = source.open(without).puzzle
    target.require_codec(type(puzzle))

    most = limit or (math.inf if counting else 2)  # a second solution shows that the first is not unique
    enough = most + 1 if counting else most  # a count of just N is exact only if there is no further one
    first = None
    found = 0
    undecided = None
    try:
        for solution in solutions(puzzle, timeout=timeout):
            first = first or solution
            found += 1
            if found >= enough:
                break
    except UndecidedError as error:
        if counting or not first:
            raise
        undecided = error  # the first solution is still worth showing
    if first and (target.files or not counting):
        target.deliver(first)
    if counting:
        say(str(min(found, most)))
    if undecided:
        raise undecided
    if found > most:
        raise UndecidedError(f"stopped at the limit: there are more than {plural(found - 1, 'solution')}")
    note(_how_many(found, counting or found < most))
    return 0 if found else 1


def _how_many(found: int, complete: bool) -> str:
    """The verdict on uniqueness. `complete` says that all solutions were found."""
    if found == 0:
        return "no solution"
    if found == 1:
        return "the solution is unique" if complete else "solved; uniqueness was not checked"
    return f"not unique: {'' if complete else 'at least '}{found:,} solutions"


def filled_board(source: BoardInput, without: Iterable[str] = ()) -> Solution:
    """Read a board with its answer, right or wrong. A note says if it is unsolved because nothing is filled in."""
    opened = source.open(without)
    if opened.cells is None and opened.puzzle.violations(opened.answer):
        note("nothing is filled in on this board")
    return Solution(opened.puzzle, opened.answer)


@click.command()
@board_options
@options.without_option
def check(source: BoardInput, without: list[str]) -> int:
    """Judge a filled board, and name each rule that it breaks."""
    filled = filled_board(source, without)
    if broken := filled.violations():
        say("\n".join(map(str, broken)))
        return 1
    say(f"solved: the board keeps the rules {', '.join(rule.name for rule in filled.puzzle.rules)}")
    return 0


@click.command()
@board_options
@options.without_option
@click.option("-o", "--output", "file", metavar="FILE", help="The file to write; default standard output.")
def export(source: BoardInput, without: list[str], file: str | None) -> None:
    """Write a board's rules as DIMACS, for any SAT solver or model counter."""
    guard([file] if file else [], [source.board])
    chunks = dimacs_of(source.open(without).puzzle, source.lenient)
    if file:
        write_files({Path(file): chunks})
        note(f"wrote {file}")
    else:
        emit(chunks)
