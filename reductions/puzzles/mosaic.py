"""Mosaic, or Fill-a-Pix: shade cells so that each number counts the shaded ones in its 3x3 block."""

from __future__ import annotations

from reductions.puzzles.board.story import Story
from reductions.puzzles.board.symbols import SymbolPuzzle
from reductions.rules import AROUND, Grid, Mask, rule
from reductions.rules.expressions import EVERYWHERE


class Mosaic(SymbolPuzzle):
    """A Mosaic board. `.` has no number. Any cell can be shaded, with a number or without."""

    name = "mosaic"
    aliases = ("fillapix",)
    alphabet = ".0123456789"
    open = alphabet
    story = Story.plain("Mosaic")._replace(
        source="Higuchi and Kimura, NP-completeness of Fill-a-Pix and Σ2P-completeness of its fewest clues problem",
        task="Shade some cells. Those with a number can be shaded too.",
        signal="A number that lacks one shaded cell, and has two open ones in its block, passes a value between them.",
    )
    # Every cell is open, so this takes the inherited rule `open-cells` away.
    _open_cells = None  # type: ignore[assignment]

    def takes_answer(self, board: Grid) -> Mask:
        return EVERYWHERE

    @rule(
        "number",
        "A number counts the shaded cells among its own and the eight around it.",
        otherwise="{clue} would count wrong",
    )
    def _number(self, board: Grid, shaded: Mask) -> Mask:
        return board.clues.differ_from(shaded + shaded.around(AROUND))
