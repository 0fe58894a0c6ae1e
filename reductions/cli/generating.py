"""`reduce generate` and `reduce sparse`: the commands that make boards for testing solvers."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from reductions.checks.testsets.few_regions import MOST_CELLS, sparse_board
from reductions.checks.testsets.generate import MANIFEST, NamedFormula
from reductions.checks.testsets.generate import generate as write_set
from reductions.cli import options
from reductions.cli.input_options import FormulaInput, reading_options
from reductions.cli.options import count
from reductions.cli.output_options import Destination, target_options
from reductions.cli.terminal import note
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.errors import plural, quoted


def _counts(ctx: click.Context, param: click.Parameter, text: str | None) -> list[int] | None:
    """Parse a list of numbers such as `0,1,2`."""
    if text is None:
        return None
    words = text.replace(",", " ").split()
    if not words or not all(word.isascii() and word.isdigit() and len(word) < 10 for word in words):
        raise click.BadParameter(f"expected numbers such as 0,1,2, found {quoted(text)}")
    return list(map(int, words))


@click.command()
@options.to_option
@click.option("--solutions", callback=_counts, metavar="K,...", help="Default 0,1,2.")
@click.option("--count", type=count(1, 10_000), metavar="N", help="Boards for each K; default 1.")
@click.option("--size", type=count(1, 1000), metavar="N", help="Variables of each formula; default 6.")
@click.option("--hard", is_flag=True, help="Take random 3-SAT near the threshold.")
@click.option("--from", "paths", multiple=True, metavar="FILE", help="Take your own formula; may be repeated.")
@reading_options
@click.option("--max-side", type=count(), metavar="N", help="No board has more than N rows or columns.")
@options.seed_option
@options.without_option
@options.tiles_option
@click.option("-o", "--output", "folder", required=True, metavar="DIR", help="The folder to write to.")
@options.force_option
def generate(to: str, folder: str, paths: tuple[str, ...], reading: FormulaInput, **wishes: Any) -> None:
    """Write boards with known numbers of solutions, and a manifest."""
    formulas = [NamedFormula(path, reading.formula(path)) for path in paths]
    if not paths and reading.problem:
        formulas = [NamedFormula("", reading.formula(None))]
    elif not paths and (reading.k is not None or reading.given or reading.one_in_three):
        raise click.UsageError("-k, --given and --one-in-three say how to read a file; name one with --from")
    lines = write_set(to, folder, formulas=formulas, **wishes)
    note(f"wrote {plural(len(lines), 'board')}, listed in {Path(folder) / MANIFEST}")


@click.command()
@click.argument("puzzle", metavar="norinori|lits")
@click.argument("width", type=count())
@click.argument("height", type=count())
@click.option("--max-cells", type=count(), default=MOST_CELLS, metavar="N", help="Refuse a larger board.")
@target_options
def sparse(puzzle: str, width: int, height: int, max_cells: int, target: Destination) -> None:
    """Make a uniquely solvable board with very few regions."""
    target.guard()
    board: Puzzle = sparse_board(puzzle, width, height, max_cells)
    regions = int(board.layers["regions"].max()) + 1
    note(f"{repr(board)[1:-1]}, {plural(regions, 'region')}")
    target.deliver(board)
