"""Minesweeper as a pencil puzzle: flag covered cells so that every number is right."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from reductions.boards import links, pzprv3
from reductions.boards.sheet import Look
from reductions.boards.story import Story
from reductions.boards.symbols import SymbolPuzzle
from reductions.grid import Array
from reductions.rules import AROUND, Grid, Mask, rule

_NUMBER_INKS = ("#a8a8a8", "#0000ff", "#007b00", "#e00000", "#00007b", "#7b0000", "#007b7b", "#000000", "#7b7b7b")
_SYMBOL_OF_KEY = np.array([*"012345678", *"+?"])  # pzprjs has -2 for a hidden number, and -1 for a covered cell


class Minesweeper(SymbolPuzzle):
    """`?` is covered, `*` is a known mine, and a digit is a cell that has been opened. So is `+`, with no number."""

    name = "minesweeper"
    aliases = ("mines",)
    pzpr_name = "mines"
    alphabet = "*?012345678"
    not_in_tiles = "+"
    open = "?"
    looks: ClassVar = {
        "?": Look(fill="#bdbdbd"),
        "+": Look(),
        "*": Look(icon="mine", ink="#909090"),
        **{str(number): Look(ink=ink) for number, ink in enumerate(_NUMBER_INKS)},
    }
    mark = Look(icon="flag", ink="#e00000")
    story = Story(
        source="Kaye, Minesweeper is NP-complete",
        theorem="Whether the numbers of a Minesweeper board can all be right is NP-complete.",
        task="Flag those of the covered cells that hide a mine. The mines that are shown count too.",
        signal="A number that lacks one mine, and has two covered neighbours, passes a value from one to the other.",
    )

    @rule("open-cells", "Only a covered cell can be flagged.")
    def _open_cells(self, board: Grid, flag: Mask) -> Mask:
        return flag & ~board["?"]

    @rule("number", "A number counts the mines on the eight cells around it.", otherwise="{clue} would count wrong")
    def _number(self, board: Grid, flag: Mask) -> Mask:
        mine = flag | board["*"]
        return board.clues.differ_from(mine.around(AROUND))

    @rule("total", "The board has as many mines as its total says.", needs="total")
    def _total(self, board: Grid, flag: Mask) -> Mask:
        return board.total.differ_from(board.whole.total(flag | board["*"]))

    def beyond_pzpr(self) -> str:
        return "a total" if self.total is not None else "a known mine" if (self.symbols == "*").any() else ""

    def write_link(self) -> str:
        return links.sized(self.shape, links.sparse(self.keys_in(_SYMBOL_OF_KEY), "g", links.number))

    @classmethod
    def read_link(cls, link: links.LinkReader) -> dict[str, Array]:
        keys = link.cells("g", lambda sign: -2 if sign == "." else link.index("012345678", sign))
        return {"symbols": _SYMBOL_OF_KEY[keys]}

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        yield from pzprv3.clue_lines(self.keys_in(_SYMBOL_OF_KEY))
        yield from pzprv3.shading_lines(answer)

    @classmethod
    def read_pzprv3(cls, file: pzprv3.FileReader) -> tuple[dict[str, Array], Array]:
        return {"symbols": _SYMBOL_OF_KEY[file.clues(".-", largest=8)]}, file.shading()
