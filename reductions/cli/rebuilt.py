"""The part of `reduce gadgets` that deals with a paper's own gadgets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from gadgets.figures import figures
from gadgets.library import PAPERS
from reductions.cli.terminal import say

if TYPE_CHECKING:
    from reductions.formats.pictures.drawing import Drawing
    from reductions.teaching.paper_figures import RebuiltGadget


def rebuilt(paper: str, name: str, without: Iterable[str] = ()) -> RebuiltGadget:
    """One of a paper's gadgets, rebuilt as a board. The code for that is imported only now."""
    from reductions.teaching import arguments

    return arguments.rebuilt(paper, name, without)


def list_figures(paper: str) -> None:
    """Print a line for each of a paper's gadgets."""
    say(f"{paper}: {PAPERS[paper]}, rebuilt from the paper's prose")
    for figure in figures(paper).values():
        say(f"  {figure.name:<16}Figure {figure.number:<4}{figure.does}")


def show_figures(paper: str, names: Sequence[str]) -> None:
    """Print some of a paper's gadgets, or all if none is named."""
    say("\n\n".join("\n".join(rebuilt(paper, name).lines()) for name in names or figures(paper)))


def drawn(paper: str, names: Sequence[str], colour: bool) -> Drawing:
    """Draw some of a paper's gadgets in one picture, or all if none is named."""
    from reductions.formats.pictures.drawing import in_rows

    return in_rows([rebuilt(paper, name).drawing(colour) for name in names or figures(paper)], 1, 1).padded(0.5)
