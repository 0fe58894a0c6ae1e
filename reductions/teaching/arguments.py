"""Finds a gadget by its name, and argues it: what `reduce gadgets why` does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gadgets.figures import figure
from gadgets.library import PAPERS
from gadgets.tiles import TileSet
from reductions.constructions.registry import design_of
from reductions.constructions.specimens import Specimen
from reductions.constructions.tilesets import is_shipped, no_tiles_error, require_exact, sets_called, with_fillings
from reductions.formats import output
from reductions.puzzles.catalogue import puzzle_type
from reductions.support.errors import require_type
from reductions.support.files import FilePath, write_files
from reductions.teaching.explainer import Explainer, Explanation
from reductions.teaching.paper_figures import Rebuilt
from reductions.teaching.why_figures import draw_overview, draw_step_slides, draw_steps


@dataclass(frozen=True, repr=False)
class Argument:
    """The deductions from a gadget's ports. In print it is a small board, and the numbered steps."""

    title: str
    explanation: Explanation

    @property
    def refuted(self) -> bool:
        """Whether they end in a contradiction."""
        return self.explanation.refuted

    @property
    def steps(self) -> list[str]:
        return list(map(self.explanation.explainer.words.step, self.explanation.steps))

    def __str__(self) -> str:
        return "\n".join([self.title, *self.explanation.explainer.board_lines(), "", *self.explanation.lines()])

    def __repr__(self) -> str:
        return f"<Argument on {self.title}: {self.explanation.closing}>"

    def to_json(self) -> dict[str, Any]:
        return {"gadget": self.title, **self.explanation.to_json()}

    def write(self, *paths: FilePath, overview: bool = False, colour: bool = True, key: bool = True) -> None:
        """Draw a board for each step, or with `overview` one board with the steps' numbers."""
        style = self.explanation, self.title, colour, key
        drawing, slides = (draw_overview(*style), []) if overview else (draw_steps(*style), draw_step_slides(*style))
        write_files({Path(it): [output.picture(drawing, output.picture_format(it), slides)] for it in paths})


def why(
    what: FilePath | TileSet, tile: str, given: str | Sequence[int | None] | None = None, *, without: Iterable[str] = ()
) -> Argument:
    """Deduce a gadget's filling from the values on its ports, or a contradiction.

    `what` is a puzzle, a set or a tile file. `given` has a 0, 1 or - (None) for each port, and is by default the
    first forbidden row. Raises `InputError` or `gadgets.TileError` if there is no such gadget or row.

    >>> why("akari", "clause", "000").refuted
    True
    """
    require_type(tile, str, "the tile's name")
    source, specimen_called = specimens_in(what, without)
    label, specimen = specimen_called(tile)
    explainer = Explainer(specimen)
    if given is None:
        given = min(specimen.painted, key=lambda row: (row in specimen.allowed, row))
    spelt = given if isinstance(given, str) else "".join("-" if it is None else str(int(it)) for it in given)
    return Argument(f"{source} {label}", explainer.explain(explainer.read_given(spelt)))


def rebuilt(paper: str, name: str, without: Iterable[str] = ()) -> Rebuilt:
    return Rebuilt(figure(paper, name), puzzle_type(PAPERS[paper]).rulebook.dropped(without))


def specimens_in(
    what: FilePath | TileSet, without: Iterable[str] = ()
) -> tuple[str, Callable[[str], tuple[str, Specimen]]]:
    """The name of a set, and its gadgets by word. Only in a proved set are a tile's fillings all that it has."""
    if isinstance(what, str) and (paper := what.lower()) in PAPERS:
        return paper, lambda word: (word, rebuilt(paper, word, without).specimen())
    sets = [it if is_shipped(it) else with_fillings(it, must_hold=True) for it in sets_called(what)[:1]]
    design = design_of(sets[0] if sets else puzzle_type(str(what)))
    dropped = design.kind.rulebook.dropped(without)
    if sets:
        require_exact(sets[0], dropped := dropped or sets[0].variants[0])
    elif design.needs_tiles:
        raise no_tiles_error(design.kind)
    return sets[0].name if sets else design.kind.name, lambda word: design.specimen(sets, word, dropped)
