"""The commands that start from a board or a saved reduction, or that make boards without a formula."""

from __future__ import annotations

import math
from collections.abc import Iterable
from pathlib import Path

import click

from reductions.boards.puzzle import Puzzle, Solution
from reductions.boards.solving import solutions
from reductions.cli import options
from reductions.cli.options import BoardInput, Target, count
from reductions.cli.terminal import emit, note, say
from reductions.errors import InputError, RejectedError, UndecidedError, plural, quoted
from reductions.files import write_files
from reductions.formula.assignment import model_text
from reductions.generating.sparse import MOST_CELLS, sparse_board


@click.command()
@options.board_options
@click.option("--count", "counting", is_flag=True, help="Print the number of solutions, and no board.")
@click.option("--limit", type=count(), metavar="N", help="Stop at N solutions; default 2, or none with --count.")
@options.timeout_option
@options.without_option
@options.target_options
def solve(
    source: BoardInput,
    counting: bool,
    limit: int | None,
    timeout: float | None,
    without: list[str],
    target: Target,
) -> int:
    """Solve a board from its rules alone.

    BOARD is a puzz.link URL, or a file: pzprv3, text, a plain grid, a saved reduction, or - for standard input.
    """
    if counting and target.form:
        raise click.UsageError("--count prints a number, so --format does not apply", click.get_current_context())
    target.guard([source.board])
    puzzle, most = source.open(without).puzzle, limit or (math.inf if counting else 2)
    target.require_codec(type(puzzle))
    first, found, undecided = None, 0, None
    try:
        for solution in solutions(puzzle, timeout=timeout):
            first, found = first or solution, found + 1
            if found >= most + counting:  # a count of just N is exact only if there is no further one
                break
    except UndecidedError as error:
        if counting or not first:
            raise
        undecided = error
    if first and (target.files or not counting):
        target.deliver(first)
    if counting:
        say(str(min(found, most)))
    if undecided or found > most:
        raise undecided or UndecidedError(f"stopped at the limit: there are more than {plural(found - 1, 'solution')}")
    note(_how_many(found, counting or found < most))
    return 0 if found else 1


def _how_many(found: int, complete: bool) -> str:
    if found > 1:
        return f"not unique: {'' if complete else 'at least '}{found:,} solutions"
    return ("the solution is unique" if complete else "solved; uniqueness was not checked") if found else "no solution"


def _filled(source: BoardInput, without: Iterable[str] = ()) -> Solution:
    opened = source.open(without)
    if opened.cells is None and opened.puzzle.violations(opened.answer):
        note("nothing is filled in on this board")
    return Solution(opened.puzzle, opened.answer)


@click.command()
@options.board_options
@options.without_option
def check(source: BoardInput, without: list[str]) -> int:
    """Judge a filled board, and name each rule that it breaks."""
    filled = _filled(source, without)
    puzzle, broken = filled.puzzle, filled.violations()
    say("\n".join(map(str, broken)) or f"solved: the board keeps the rules {', '.join(r.name for r in puzzle.rules)}")
    return int(bool(broken))


@click.command()
@click.argument("saved", metavar="SAVED.json")
@options.board_options
def decode(saved: str, source: BoardInput) -> None:
    """Print the model that a solved board stands for."""
    from reductions.formats.saved import load

    reduction, filled = load(saved), _filled(source)
    try:
        model = reduction.decode(filled)
    except (InputError, RejectedError) as error:
        raise type(error)(f"{source.board[:100]}: {error}") from None
    say(model_text(model))
    formula = reduction.formula
    if matching := formula.matching:
        chosen = [f"{t} ({' '.join(map(str, matching.triples[t - 1]))})" for t in model if t > 0]
        note(f"triples {', '.join(chosen)}")
    elif formula.names:
        note(",".join(f"{formula.name(abs(literal))}={int(literal > 0)}" for literal in model))


@click.command()
@click.argument("saved", metavar="SAVED.json")
def audit(saved: str) -> int:
    """Prove a saved reduction one to one, at any size."""
    from reductions.formats.saved import load
    from reductions.proof.audit import audit

    result = audit(load(saved))
    say(str(result))
    return UndecidedError.status if result.undecided else int(not result)


@click.command()
@options.board_options
@options.without_option
@click.option("-o", "--output", "file", metavar="FILE", help="The file to write; default standard output.")
def export(source: BoardInput, without: list[str], file: str | None) -> None:
    """Write a board's rules as DIMACS, for any SAT solver or model counter."""
    from reductions.formats.export import export

    options.guard([file] if file else [], [source.board])
    chunks = export(source.open(without).puzzle, source.lenient)
    if file:
        write_files({Path(file): chunks})
        note(f"wrote {file}")
    else:
        emit(chunks)


def _counts(ctx: click.Context, param: click.Parameter, text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not words or not all(word.isascii() and word.isdigit() and len(word) < 10 for word in words):
        raise click.BadParameter(f"expected numbers such as 0,1,2, found {quoted(text)}")
    return list(dict.fromkeys(map(int, words)))


@click.command()
@options.to_option
@click.option("--solutions", "counts", default="0,1,2", callback=_counts, metavar="K,...", help="Default 0,1,2.")
@click.option("--count", "each", type=count(1, 10_000), default=1, metavar="N", help="Boards for each K; default 1.")
@click.option("--size", type=count(1, 1000), default=6, metavar="N", help="Variables of each formula; default 6.")
@click.option("--max-side", type=count(), metavar="N", help="No board has more than N rows or columns.")
@options.seed_option
@options.without_option
@options.tiles_option
@click.option("-o", "--output", "folder", required=True, metavar="DIR", help="The folder to write to.")
@options.force_option
def generate(
    to: str,
    counts: list[int],
    each: int,
    size: int,
    max_side: int | None,
    seed: int,
    without: list[str],
    tiles: str | None,
    folder: str,
    force: bool,
) -> None:
    """Write boards with known numbers of solutions, and a manifest."""
    from reductions.generating.generate import MANIFEST, write_set

    written = write_set(
        Path(folder),
        to,
        counts,
        each,
        size=size,
        seed=seed,
        without=without,
        tiles=tiles,
        max_side=max_side,
        force=force,
    )
    note(f"wrote {plural(written, 'board')}, listed in {Path(folder) / MANIFEST}")


@click.command()
@click.argument("puzzle", metavar="norinori|lits")
@click.argument("width", type=count())
@click.argument("height", type=count())
@click.option("--max-cells", type=count(), default=MOST_CELLS, metavar="N", help="Refuse a larger board.")
@options.target_options
def sparse(puzzle: str, width: int, height: int, max_cells: int, target: Target) -> None:
    """Make a uniquely solvable board with very few regions."""
    target.guard()
    board: Puzzle = sparse_board(puzzle, width, height, max_cells)
    note(f"{repr(board)[1:-1]}, {plural(int(board.regions.max()) + 1, 'region')}")
    target.deliver(board)
