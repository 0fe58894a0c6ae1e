"""`reduce gadgets table`: the truth table of any board."""

from __future__ import annotations

import json
import re

import click

from gadgets.figures import figures
from gadgets.library import PAPERS
from reductions.checks.probing import probe
from reductions.cli import options
from reductions.cli.gadgets import guard_pictures, picture_option, write_pictures
from reductions.cli.input_options import BoardInput, board_options
from reductions.cli.options import count
from reductions.cli.rebuilt import rebuilt
from reductions.cli.terminal import say
from reductions.formats.pictures.probes import draw_truth_table
from reductions.support.errors import listed, quoted
from reductions.support.grid import Cell

_PROBE = r"\s*([\w.'-]+)\s*=\s*\(?\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)?\s*"


def _probes(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, Cell]:
    """Parse each `--probe NAME=ROW,COLUMN`."""
    probes = {}
    for text in given:
        found = re.fullmatch(_PROBE, text)
        if not found:
            raise click.BadParameter(f"expected NAME=ROW,COLUMN, such as out=3,8, found {quoted(text)}")
        name, row, column = found.groups()
        if name in probes:
            raise click.BadParameter(f"{quoted(name)} is given twice")
        probes[name] = int(row), int(column)
    return probes


def _sides(ctx: click.Context, param: click.Parameter, text: str) -> str:
    """Parse `--open` to capital letters in the order NESW."""
    if not set(text.upper()) <= set("NESW, "):
        raise click.BadParameter(f"expected letters among N, E, S and W, found {quoted(text)}")
    return "".join(side for side in "NESW" if side in text.upper())


@click.command()
@board_options
@click.argument("gadget", required=False)
@click.option(
    "--probe", "probes", multiple=True, metavar="NAME=ROW,COLUMN", callback=_probes,
    help="A cell to watch, counted from 0. Give one for each port.",
)  # fmt: skip
@click.option(
    "--open", "open_sides", default="", metavar="SIDES", callback=_sides, help="Sides that go on, such as EW."
)
@options.without_option
@click.option("--limit", type=count(), default=10_000, metavar="N", help="Give up after N solutions; default 10,000.")
@options.timeout_option
@click.option("--json", "as_json", is_flag=True, help="Print the table as JSON.")
@picture_option
@options.monochrome_option
def table(
    source: BoardInput, gadget: str | None, probes: dict[str, Cell], open_sides: str, without: list[str],
    limit: int, timeout: float | None, as_json: bool, files: tuple[str, ...], monochrome: bool,
) -> None:  # fmt: skip
    """Count a board's solutions for each combination of values on some cells.

    A value is 1 for a shaded or marked cell, and in Kakuro its digit. -o draws one solution of each row.
    In place of a board and its probes, name a paper and its GADGET, such as: kakuro-paper or.
    """
    guard_pictures(files, source.board)
    paper = source.board.lower()
    if paper in PAPERS:
        if probes or open_sides or not gadget:
            raise click.UsageError(f"{paper} takes one of {listed(list(figures(paper)), 'or')}, and no --probe")
        own = rebuilt(paper, gadget, without)
        puzzle, probes, found = own.puzzle, own.probes, own.table()
    elif gadget or not probes:
        raise click.UsageError("a board takes one --probe for each port, and no GADGET")
    else:
        puzzle = source.open(without).puzzle
        found = probe(puzzle, probes, open_sides, limit, timeout)
    say(json.dumps(found.to_json()) if as_json else str(found))
    if files:
        truth_rows = {values: (found.examples[values], number) for values, number in found.counts.items() if number}
        write_pictures(draw_truth_table(puzzle, probes, truth_rows, open_sides, not monochrome), files)
