"""Minesweeper as a pencil puzzle: flag covered cells so that every number is right."""

from __future__ import annotations

from typing import ClassVar

from reductions.puzzles.board.planes import Total
from reductions.puzzles.board.printout import Look
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.story import Story
from reductions.puzzles.board.symbols import SymbolPuzzle
from reductions.puzzles.codecs import cell_keys, links, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.rules import AROUND, Grid, Mask, rule

_NUMBER_INKS = ("#a8a8a8", "#0000ff", "#007b00", "#e00000", "#00007b", "#7b0000", "#007b7b", "#000000", "#7b7b7b")
_KEYS = cell_keys.SymbolKeys(largest=8, no_number="+", empty="?")


class _MinesweeperCodec(Codec):
    def lost(self, puzzle: Puzzle) -> str:
        if "total" in puzzle.layers:
            return "a total"
        return "a known mine" if "*" in puzzle.layers["symbols"] else ""


class Minesweeper(SymbolPuzzle):
    """A Minesweeper board, which may give the `total` of its mines.

    `?` is covered, `*` is a known mine, and a digit is a cell that has been opened. So is `+`, with no number.
    """

    name = "minesweeper"
    aliases = ("mines",)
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
    total = Total()
    codec = _MinesweeperCodec(
        "mines",
        link=[links.LinkNumbers(_KEYS)],
        file=[pzprv3.FileClues(".-", _KEYS), pzprv3.FileShading()],
    )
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
