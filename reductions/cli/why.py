"""`reduce gadgets why` and `reduce gadgets slide`: gadgets, explained."""

from __future__ import annotations

import json

import click

from gadgets.figures import figures
from gadgets.library import PAPERS
from gadgets.pictures import TileError
from reductions.cli import options
from reductions.cli.gadgets import guard_pictures, picture_option, write_pictures
from reductions.cli.terminal import note, say
from reductions.constructions.tilesets import sets_called
from reductions.support.errors import InputError, listed
from reductions.teaching import arguments
from reductions.teaching.slide import draw_slide, usual_labels

_MOST_ON_A_SLIDE = 8


@click.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("label", metavar="TILE")
@click.option("--given", metavar="ROW", help="A 0, 1 or - (open) for each port. Default: the first forbidden row.")
@options.without_option
@click.option("--json", "as_json", is_flag=True, help="Print the steps as JSON.")
@picture_option
@click.option("--overview", is_flag=True, help="Draw one board with the steps' numbers, not a board for each step.")
@options.no_key_option
@options.monochrome_option
def why(
    name: str,
    label: str,
    given: str | None,
    without: list[str],
    as_json: bool,
    files: tuple[str, ...],
    overview: bool,
    key: bool,
    monochrome: bool,
) -> None:
    """Deduce a gadget's filling from its ports, or a contradiction."""
    guard_pictures(files, name)
    argument = arguments.why(name, label, given, without=without)
    if files:
        argument.write(*files, overview=overview, colour=not monochrome, key=key)
        note(f"wrote {', '.join(files)}")
    if as_json or not files:
        say(json.dumps(argument.to_json()) if as_json else str(argument))


@click.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("labels", metavar="[TILE]...", nargs=-1)
@click.option("-o", "--output", "files", multiple=True, required=True, metavar="FILE", help=".svg .tex .png or .pdf.")
@click.option("--title", metavar="TEXT", help="The slide's heading.")
@options.no_key_option
@options.monochrome_option
def slide(
    name: str, labels: tuple[str, ...], files: tuple[str, ...], title: str | None, key: bool, monochrome: bool
) -> None:
    """Draw a slide: by default with wire, NOT, OR gate, splitter, and a clause or an exactly-one."""
    guard_pictures(files, name)
    if len(labels) > _MOST_ON_A_SLIDE:
        raise InputError(f"a slide has room for {_MOST_ON_A_SLIDE} gadgets")
    source, specimen_called = arguments.specimens_in(name)
    if not labels and source in PAPERS:
        labels = tuple(figures(source))
    wanted = labels or usual_labels(sets_called(name)[:1])
    found = {}
    for label in wanted:
        try:
            found[label] = specimen_called(label)[1]
        except (TileError, InputError):
            if labels:  # the usual gadgets may be missing, and named ones may not
                raise
    if not found:
        raise InputError(f"{source} has none of {listed(wanted)}; name the tiles to show")
    if lacking := [label for label in wanted if label not in found]:
        note(f"{source} has no gadget for {listed(lacking, 'or')}")
    specimens = list(found.values())
    heading = title or f"Gadgets for {specimens[0].puzzle.title}"
    write_pictures(draw_slide(specimens, heading, not monochrome, key), files)
