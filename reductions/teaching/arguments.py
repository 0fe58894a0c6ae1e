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
from reductions.teaching.paper_figures import RebuiltGadget
from reductions.teaching.why_figures import draw_overview, draw_step_slides, draw_steps


@dataclass(frozen=True, repr=False)
class Argument:
    """The deductions from a gadget's ports, as `why` returns them.

    `str` gives the title, a small board and the numbered steps.
    """

    title: str
    explanation: Explanation

    @property
    def refuted(self) -> bool:
        """Whether the deductions end in a contradiction, so that the given values have no filling."""
        return self.explanation.refuted

    @property
    def steps(self) -> list[str]:
        """Each step in words, without its number."""
        return self.explanation.step_texts()

    def __str__(self) -> str:
        return "\n".join([self.title, *self.explanation.explainer.board_lines(), "", *self.explanation.lines()])

    def __repr__(self) -> str:
        return f"<Argument on {self.title}: {self.explanation.closing}>"

    def to_json(self) -> dict[str, Any]:
        """The argument as data, as `reduce gadgets why --json` prints it.

        Returns:
            The name of the `gadget`, the values of its `ports`, the facts that are `given` by those, the `steps`, and
            the number of `fillings` that are left.
        """
        return {"gadget": self.title, **self.explanation.to_json()}

    def write(self, *paths: FilePath, overview: bool = False, colour: bool = True, key: bool = True) -> None:
        """Draw the argument, with a board for each step.

        Args:
            *paths: the files to write, each a .svg, .tex, .png or .pdf.
            overview: draw one board with the steps' numbers instead.
            colour: false for shades of grey.
            key: whether to say what the marks mean.

        Raises:
            InputError: if a path has another suffix.
        """
        if overview:
            drawing = draw_overview(self.explanation, self.title, colour, key)
            slides = []
        else:
            drawing = draw_steps(self.explanation, self.title, colour, key)
            slides = draw_step_slides(self.explanation, self.title, colour, key)
        write_files({Path(path): [output.picture(drawing, output.picture_format(path), slides)] for path in paths})


def why(
    what: FilePath | TileSet, tile: str, given: str | Sequence[int | None] | None = None, *, without: Iterable[str] = ()
) -> Argument:
    """Deduce a gadget's filling from the values on its ports, or a contradiction.

    Args:
        what: a puzzle, a tile set or a paper by its name; or a tile file; or a `TileSet`.
        tile: the gadget, by its role or its label, such as "clause" or "or2:EW".
        given: a 0, 1 or - (None) for each port, where - leaves the port open. By default it is the first truth row
            that the gadget forbids, or all 0 if it forbids none.
        without: the names of rules to drop.

    Returns:
        The deductions, to print or to draw.

    Raises:
        InputError: if `given` does not fit the ports, or the set is not exact under these rules. This or
            `gadgets.TileError` is also raised if there is no such set or gadget.

    >>> why("akari", "clause", "000").refuted
    True
    """
    require_type(tile, str, "the tile's name")
    source, specimen_called = specimens_in(what, without)
    label, specimen = specimen_called(tile)
    explainer = Explainer(specimen)
    if given is None:
        given = min(specimen.painted, key=lambda row: (row in specimen.allowed, row))
    if not isinstance(given, str):
        given = "".join("-" if value is None else str(int(value)) for value in given)
    return Argument(f"{source} {label}", explainer.explain(explainer.read_given(given)))


def rebuilt(paper: str, name: str, without: Iterable[str] = ()) -> RebuiltGadget:
    """One of a paper's own gadgets, by its name, on a board without these rules."""
    return RebuiltGadget(figure(paper, name), puzzle_type(PAPERS[paper]).rulebook.dropped(without))


def specimens_in(
    what: FilePath | TileSet, without: Iterable[str] = ()
) -> tuple[str, Callable[[str], tuple[str, Specimen]]]:
    """Open a source of gadgets. `what` and `without` are as for `why`.

    Returns:
        The source's name, and a function from a gadget's role or label to its full label and its specimen.

    Raises:
        InputError: if the puzzle has no tiles, or the set is not exact under these rules.
    """
    if isinstance(what, str) and (paper := what.lower()) in PAPERS:
        return paper, lambda word: (word, rebuilt(paper, word, without).specimen())
    # A set that is not shipped is proved first: only then are a tile's stored fillings all that it has.
    sets = [tiles if is_shipped(tiles) else with_fillings(tiles, must_hold=True) for tiles in sets_called(what)[:1]]
    design = design_of(sets[0] if sets else puzzle_type(str(what)))
    dropped = design.kind.rulebook.dropped(without)
    if sets:
        dropped = dropped or sets[0].variants[0]
        require_exact(sets[0], dropped)
    elif design.needs_tiles:
        raise no_tiles_error(design.kind)
    name = sets[0].name if sets else design.kind.name
    return name, lambda word: design.specimen(sets, word, dropped)
