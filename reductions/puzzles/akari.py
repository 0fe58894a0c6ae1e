"""Akari, or Light Up: put bulbs on white cells so that all are lit and no bulb shines on another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from reductions.boards import links, pzprv3
from reductions.boards.sheet import Look
from reductions.boards.story import Story
from reductions.boards.symbols import BLACK, SymbolPuzzle
from reductions.grid import Array
from reductions.rules import Grid, Mask, rule

_SYMBOL_OF_KEY = np.array([*"01234", *"#."])  # pzprjs has -2 for a plain black cell, and -1 for a white one


class Akari(SymbolPuzzle):
    """`.` is white, `#` is black, and a digit is black with a number."""

    name = "akari"
    aliases = ("lightup", "bijutsukan")
    pzpr_name = "lightup"
    link_name = "akari"
    alphabet = "#.01234"
    open = "."
    looks: ClassVar = {"#01234": BLACK}
    mark = Look(icon="bulb", ink="#f0c000")
    story = Story(
        source="McPhail, Light Up is NP-complete",
        theorem="Akari is NP-complete.",
        task="Put bulbs on white cells. A bulb lights its row and its column as far as the next black cell.",
        signal="A number sits on each border that a wire crosses, and its bulb is on one side of it or the other.",
    )

    def glow(self, board: Grid, bulb: Mask) -> Mask:
        return board["."].across().any(bulb) | board["."].down().any(bulb)

    @rule("open-cells", "Bulbs stand on white cells.")
    def _open_cells(self, board: Grid, bulb: Mask) -> Mask:
        return bulb & ~board["."]

    @rule("lit", "Every white cell is lit.", otherwise="{at} would stay dark")
    def _lit(self, board: Grid, bulb: Mask) -> Mask:
        return board["."] & ~self.glow(board, bulb)

    @rule("no-clash", "No bulb shines on another.", otherwise="the bulb at {at} would shine on another")
    def _no_clash(self, board: Grid, bulb: Mask) -> Mask:
        return bulb & ((board["."].across().total(bulb) > 1) | (board["."].down().total(bulb) > 1))

    @rule("number", "A number counts the bulbs on the four cells beside it.", otherwise="{clue} would count wrong")
    def _number(self, board: Grid, bulb: Mask) -> Mask:
        return board.clues.differ_from(bulb.around())

    def write_link(self) -> str:
        return links.sized(self.shape, links.small_numbers(self.keys_in(_SYMBOL_OF_KEY)))

    @classmethod
    def read_link(cls, link: links.LinkReader) -> dict[str, Array]:
        return {"symbols": _SYMBOL_OF_KEY[link.small_numbers()]}

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        return pzprv3.clue_lines(np.where((answer > 0) & self.open_cells, pzprv3.MARKED, self.keys_in(_SYMBOL_OF_KEY)))

    @classmethod
    def read_pzprv3(cls, file: pzprv3.FileReader) -> tuple[dict[str, Array], Array]:
        keys = file.clues(".#+-", "the board", largest=4)
        bulbs = keys == pzprv3.MARKED
        return {"symbols": np.where(bulbs, ".", _SYMBOL_OF_KEY[keys])}, bulbs
