"""Akari, or Light Up: put bulbs on white cells so that all are lit and no bulb shines on another."""

from __future__ import annotations

from typing import ClassVar

from reductions.puzzles.board.planes import BLACK
from reductions.puzzles.board.printout import Look
from reductions.puzzles.board.story import Story
from reductions.puzzles.board.symbols import SymbolPuzzle
from reductions.puzzles.codecs import cell_keys, links, pencilbox, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.rules import Grid, Mask, rule

_KEYS = cell_keys.SymbolKeys(largest=4, no_number="#", empty=".")


class Akari(SymbolPuzzle):
    """An Akari board. `.` is white, `#` is black, and a digit is black with a number."""

    name = "akari"
    aliases = ("lightup", "bijutsukan")
    alphabet = "#.01234"
    open = "."
    looks: ClassVar = {"#01234": BLACK}
    mark = Look(icon="bulb", ink="#f0c000")
    codec = Codec(
        "lightup",
        link=[links.SmallNumbers(_KEYS)],
        file=[pzprv3.FileClues(".#+-", _KEYS)],
        link_name="akari",
        pencilbox=pencilbox.BoxLamps(),
    )
    story = Story(
        source="McPhail, Light Up is NP-complete",
        theorem="Akari is NP-complete.",
        task="Put bulbs on white cells. A bulb lights its row and its column as far as the next black cell.",
        signal="A number sits on each border that a wire crosses, and its bulb is on one side of it or the other.",
    )

    def glow(self, board: Grid, bulb: Mask) -> Mask:
        """The cells that are lit."""
        return board["."].across().any(bulb) | board["."].down().any(bulb)

    @rule("open-cells", "Bulbs stand on white cells.")
    def _open_cells(self, board: Grid, bulb: Mask) -> Mask:
        return bulb & ~board["."]

    @rule("lit", "Every white cell is lit.", otherwise="{at} would stay dark")
    def _lit(self, board: Grid, bulb: Mask) -> Mask:
        return board["."] & ~self.glow(board, bulb)

    @rule("no-clash", "No bulb shines on another.", otherwise="the bulb at {at} would shine on another")
    def _no_clash(self, board: Grid, bulb: Mask) -> Mask:
        in_row = board["."].across().total(bulb)
        in_column = board["."].down().total(bulb)
        return bulb & ((in_row > 1) | (in_column > 1))

    @rule("number", "A number counts the bulbs on the four cells beside it.", otherwise="{clue} would count wrong")
    def _number(self, board: Grid, bulb: Mask) -> Mask:
        return board.clues.differ_from(bulb.around())
