"""The commands that make boards without a formula."""

from __future__ import annotations

from pathlib import Path

import click

from reductions.board.puzzle import Puzzle
from reductions.cli import options
from reductions.cli.options import Target, count
from reductions.cli.terminal import note
from reductions.errors import plural, quoted
from reductions.generating.generate import MANIFEST, write_set
from reductions.generating.sparse import MOST_CELLS, sparse_board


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
    note(f"{repr(board)[1:-1]}, {plural(int(board.layers['regions'].max()) + 1, 'region')}")
    target.deliver(board)
