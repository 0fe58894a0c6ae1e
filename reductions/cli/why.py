"""`reduce gadgets why` and `reduce gadgets slide`: gadgets, explained."""

from __future__ import annotations

import json

import click

from gadgets.tiles import TileError, TileSet
from reductions.boards.puzzle import Puzzle
from reductions.cli import options
from reductions.cli.gadgets import guard_pictures, picture_option, sets_called, with_fillings, write_pictures
from reductions.cli.terminal import note, say
from reductions.errors import InputError, listed
from reductions.puzzles import entry_of, puzzle_type
from reductions.tilesets import is_shipped, no_tiles_error

_MOST_ON_A_SLIDE = 8


def _source(name: str) -> TileSet | type[Puzzle]:
    """A set that is proved, since only then are a tile's fillings all that it has; or a puzzle that needs none."""
    if not (sets := sets_called(name)):
        if not entry_of(kind := puzzle_type(name)).builder:
            raise no_tiles_error(kind)
        return kind
    return sets[0] if is_shipped(sets[0]) else with_fillings(sets[0], must_hold=True)


@click.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("label", metavar="TILE")
@click.option("--given", metavar="ROW", help="A 0, 1 or - (open) for each port. Default: the first forbidden row.")
@options.without_option
@click.option("--json", "as_json", is_flag=True, help="Print the steps as JSON.")
@picture_option
@click.option("--overview", is_flag=True, help="Draw one board with the steps' numbers, not a board for each step.")
@options.monochrome_option
def why(
    name: str,
    label: str,
    given: str | None,
    without: list[str],
    as_json: bool,
    files: tuple[str, ...],
    overview: bool,
    monochrome: bool,
) -> None:
    """Deduce a gadget's filling from its ports, or a contradiction."""
    from reductions.teaching.catalogue import specimen_called
    from reductions.teaching.why import Explainer
    from reductions.teaching.why_figures import draw_overview, draw_steps

    guard_pictures(files, name)
    source = _source(name)
    label, specimen = specimen_called(source, label, without)
    explainer = Explainer(specimen)
    first = min(specimen.painted, key=lambda row: (row in specimen.allowed, row))
    explanation = explainer.explain(first if given is None else explainer.read_given(given))
    title = f"{source.name} {label}"
    if files:
        write_pictures((draw_overview if overview else draw_steps)(explanation, title, not monochrome), files)
    if as_json:
        say(json.dumps({"gadget": title, **explanation.to_json()}))
    elif not files:
        say("\n".join([title, *explainer.board_lines(), "", *explanation.lines()]))


@click.command()
@click.argument("name", metavar="PUZZLE | SET | FILE")
@click.argument("labels", metavar="[TILE]...", nargs=-1)
@click.option("-o", "--output", "files", multiple=True, required=True, metavar="FILE", help=".svg .tex .png or .pdf.")
@click.option("--title", metavar="TEXT", help="The slide's heading.")
@options.monochrome_option
def slide(name: str, labels: tuple[str, ...], files: tuple[str, ...], title: str | None, monochrome: bool) -> None:
    """Draw a slide: by default with wire, NOT, OR gate, splitter and clause."""
    from reductions.teaching.catalogue import specimen_called
    from reductions.teaching.slide import ON_A_SLIDE, draw_slide

    guard_pictures(files, name)
    if len(labels) > _MOST_ON_A_SLIDE:
        raise InputError(f"a slide has room for {_MOST_ON_A_SLIDE} gadgets")
    source = _source(name)
    found = {}
    for label in labels or ON_A_SLIDE:
        try:
            found[label] = specimen_called(source, label)[1]
        except (TileError, InputError):
            if labels:
                raise
    if not found:
        raise InputError(f"{source.name} has none of {listed(ON_A_SLIDE)}; name the tiles to show")
    if lacking := [label for label in labels or ON_A_SLIDE if label not in found]:
        note(f"{source.name} has no gadget for {listed(lacking, 'or')}")
    specimens = list(found.values())
    write_pictures(draw_slide(specimens, title or f"Gadgets for {specimens[0].puzzle.title}", not monochrome), files)
