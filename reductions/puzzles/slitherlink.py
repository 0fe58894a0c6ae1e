"""Slitherlink: draw one loop between the dots; a number counts the sides of its cell that the loop takes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np

from reductions.puzzles.board import answers
from reductions.puzzles.board.planes import Layers, Numbers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import links, pencilbox, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.codecs.tokens import WordDecoder, grid_lines
from reductions.rules import Grid, Lines, Mask, rule
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array, natural


class _FileLoop:
    """The answer in a pzprv3 file: the upright edges, and then the level ones.

    Version 3.1 has the solver's colours for the cells first, and -1 is the solver's cross.
    """

    def write(self, layers: Layers) -> Iterator[bytes]:
        left, top = answers.LineAnswer().stacked(layers["answer"])
        yield from grid_lines(left[:-1], str)
        yield from grid_lines(top[:, :-1], str)

    def read(self, file: pzprv3.FileReader) -> Layers:
        if file.version == "pzprv3.1":
            file.cells(WordDecoder("a number", {}, natural), "the colours")
        left, top = file.edges(WordDecoder("0, 1 or -1", {"0": 0, "1": 1, "-1": 0}), "the lines", frame=1)
        planes = {"left": np.pad(left, ((0, 1), (0, 0))), "top": np.pad(top, ((0, 0), (0, 1)))}
        return {"answer": answers.LineAnswer().cells(planes)}


class Slitherlink(Puzzle):
    """A Slitherlink board. Its `clues` lie on the cells, and the loop may run along the border."""

    name = "slitherlink"
    aliases = ("slither",)
    clues = Numbers()
    answer_kind = "lines"
    clue_rules = ("number",)
    codec = Codec(
        "slither",
        link=[links.SmallNumbers()],
        file=[pzprv3.FileClues(), _FileLoop()],
        pencilbox=pencilbox.BoxLoop(),
        variant_flags={"f": "the loop visits every dot"},
    )
    story = Story(
        source="Yato, On the NP-completeness of the Slither Link puzzle",
        theorem="Slitherlink is NP-complete.",
        task="Join neighbouring dots, so that the lines form one loop.",
        signal="The loop runs to and fro through all tiles. In a wire, the way that it bends forces the next bend.",
    )

    @rule(
        "loop",
        "The lines form one loop, which never branches and never touches itself.",
        otherwise="the lines at {at} would branch, end or be cut off",
    )
    def _loop(self, board: Grid, lines: Lines) -> Mask:
        return lines.not_one_loop()

    @rule("number", "A number counts the lines on the four sides of its cell.", otherwise="{clue} would count wrong")
    def _number(self, board: Grid, lines: Lines) -> Mask:
        return board.clues.differ_from(lines.count())

    def refitted(self, cells: Array) -> Self:
        left, top = self.answer.stacked(cells).astype(int)
        counts = left[:-1, :-1] + left[:-1, 1:] + top[:-1, :-1] + top[1:, :-1]
        return self.changed(clues=np.where(self.clues == NO_CLUE, NO_CLUE, counts))
