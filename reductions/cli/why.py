"""`reduce gadgets why` and `reduce gadgets slide`: gadgets, explained."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable

import click

from gadgets.figures import figures
from gadgets.library import PAPERS
from gadgets.pictures import TileError
from reductions.cli import options
from reductions.cli.gadgets import guard_pictures, picture_option, sets_called, with_fillings, write_pictures
from reductions.cli.papers import rebuilt
from reductions.cli.terminal import note, say
from reductions.constructions.specimens import Specimen
from reductions.errors import InputError, listed
from reductions.puzzles import puzzle_type
from reductions.registry import design_of
from reductions.teaching.slide import draw_slide, usual_labels
from reductions.teaching.why import Explainer
from reductions.teaching.why_figures import draw_overview, draw_step_slides, draw_steps
from reductions.tilesets import is_shipped, no_tiles_error, require_exact

_MOST_ON_A_SLIDE = 8


def _specimens(name: str, without: Iterable[str] = ()) -> tuple[str, Callable[[str], tuple[str, Specimen]]]:
    """The name of a set, and its gadgets by word. Only in a proved set are a tile's fillings all that it has."""
    if (paper := name.lower()) in PAPERS:
        return paper, lambda word: (word, rebuilt(paper, word, without).specimen())
    sets = [it if is_shipped(it) else with_fillings(it, must_hold=True) for it in sets_called(name)[:1]]
    design = design_of(sets[0] if sets else puzzle_type(name))
    dropped = design.kind.rulebook.dropped(without)
    if sets:
        require_exact(sets[0], dropped := dropped or sets[0].variants[0])
    elif design.needs_tiles:
        raise no_tiles_error(design.kind)
    return sets[0].name if sets else design.kind.name, lambda word: design.specimen(sets, word, dropped)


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
    source, specimen_called = _specimens(name, without)
    label, specimen = specimen_called(label)
    explainer = Explainer(specimen)
    first = min(specimen.painted, key=lambda row: (row in specimen.allowed, row))
    explanation = explainer.explain(first if given is None else explainer.read_given(given))
    title = f"{source} {label}"
    style = explanation, title, not monochrome, key
    if files and overview:
        write_pictures(draw_overview(*style), files)
    elif files:
        write_pictures(draw_steps(*style), files, draw_step_slides(*style))
    if as_json:
        say(json.dumps({"gadget": title, **explanation.to_json()}))
    elif not files:
        say("\n".join([title, *explainer.board_lines(), "", *explanation.lines()]))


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
    source, specimen_called = _specimens(name)
    labels = labels or tuple(figures(source) if source in PAPERS else ())
    wanted = labels or usual_labels(sets_called(name)[:1])
    found = {}
    for label in wanted:
        try:
            found[label] = specimen_called(label)[1]
        except (TileError, InputError):
            if labels:
                raise
    if not found:
        raise InputError(f"{source} has none of {listed(wanted)}; name the tiles to show")
    if lacking := [label for label in wanted if label not in found]:
        note(f"{source} has no gadget for {listed(lacking, 'or')}")
    specimens = list(found.values())
    write_pictures(
        draw_slide(specimens, title or f"Gadgets for {specimens[0].puzzle.title}", not monochrome, key), files
    )
