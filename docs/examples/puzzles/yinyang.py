"""Yin-Yang: colour the board so that each colour is connected."""

from typing import ClassVar

from reductions import Look, SymbolPuzzle
from reductions.rules import Grid, Mask, in_square, rule


class YinYang(SymbolPuzzle):
    """`x` must be shaded, and `o` white."""

    name = "yinyang"
    title = "Yin-Yang"
    alphabet = open = ".xo"
    looks: ClassVar = {"x": Look(text="x"), "o": Look(text="o")}

    @rule("given", "A given cell keeps its colour.")
    def given_colours(self, board: Grid, shaded: Mask) -> Mask:
        return board["x"] & ~shaded | board["o"] & shaded

    @rule("no-2x2", "No 2x2 block has one colour.")
    def no_blocks(self, board: Grid, shaded: Mask) -> Mask:
        return in_square(shaded) | in_square(~shaded)

    @rule("shaded-connected", "The shaded cells are connected.")
    def shaded_connected(self, board: Grid, shaded: Mask) -> Mask:
        return shaded.cut_off()

    @rule("white-connected", "The white cells are connected.")
    def white_connected(self, board: Grid, shaded: Mask) -> Mask:
        return (~shaded).cut_off()
