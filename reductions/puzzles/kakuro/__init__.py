"""Kakuro: write digits from 1 to 9 so that each run adds up to its clue with no digit twice."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from reductions.boards import links, pzprv3
from reductions.boards.puzzle import Puzzle
from reductions.boards.spelling import SumSpelling
from reductions.boards.story import Story
from reductions.boards.sums import OPEN, sum_key, sum_keys, sum_layers, sums_of
from reductions.boards.tokens import Words, grid_lines, natural
from reductions.grid import Array
from reductions.puzzles.kakuro import solver
from reductions.rules import Grid, Mask, Number, any_of, rule
from reductions.sat import Sat

_SUM_SIGNS = "-" + digits[1:] + ascii_lowercase[:10] + ascii_uppercase  # in a link, from no sum up to 45


class Kakuro(Puzzle):
    name = pzpr_name = "kakuro"
    layer_names = ("blocks", "across", "down")
    answer_kind = "digits"
    spelling = SumSpelling(digits=True)
    story = Story(
        source="Ruepp and Holzer, The Computational Complexity of the Kakuro Puzzle, Revisited, Theorem 1",
        theorem="Kakuro is NP-complete, even if no run is longer than 4.",
        task="Write a digit in each white cell. A clue above a diagonal is for the run to its right, and one below it "
        "is for the run downwards.",
        signal="Two runs cross each border between tiles, and their digits can be written in just two ways.",
    )

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.blocks

    @rule("digits", "Every white cell holds a digit from 1 to 9.", otherwise="{at} would stay empty")
    def _digits(self, board: Grid, digit: Number) -> Mask:
        return board.blocks & (digit > 0) | ~board.blocks & ((digit < 1) | (digit > 9))

    @rule("distinct", "No digit occurs twice in a run.", otherwise="a digit in {at} would occur twice in its run")
    def _distinct(self, board: Grid, digit: Number) -> Mask:
        places = [digit == value for value in range(1, 10)]
        return any_of(here & (run.cells.total(here) > 1) for run in board.runs() for here in places)

    @rule("sum", "The digits of a run add up to its clue.", otherwise="the run {at} would have the wrong sum")
    def _sum(self, board: Grid, digit: Number) -> Mask:
        return any_of((run.sum.value > 0) & (run.cells.total(digit) != run.sum.value) for run in board.runs())

    def search(self, sat: Sat) -> Iterator[Array]:
        return solver.search(self.blocks, self.across, self.down, sat)

    def write_link(self) -> str:
        links.require(max(self.across.max(), self.down.max()) <= 45, "a sum above 45")

        def block(key: int) -> str:
            across, down = sums_of(key)
            return (_SUM_SIGNS[max(down, 0)] + _SUM_SIGNS[max(across, 0)]).replace("--", ".")

        body = links.sparse(sum_keys(self.layers)[1:, 1:], "k", block)
        header = [*self.down[0, 1:][~self.blocks[0]], *self.across[1:, 0][~self.blocks[:, 0]]]
        return links.sized(self.shape, body + "".join(_SUM_SIGNS[max(total, 0)] for total in header))

    @classmethod
    def read_link(cls, link: links.LinkReader) -> dict[str, Array]:
        def total(char: str = "") -> int:
            return link.index(_SUM_SIGNS, (char or link.take()).replace("0", "-").replace(".", "-"))

        def block(first: str) -> int:
            return 0 if first == "." else sum_key(down=total(first), across=total()) or 0

        keys = np.pad(link.cells("k", block), (1, 0))
        for column in np.flatnonzero(keys[1] == OPEN):
            keys[0, column] = sum_key(-1, total())
        for row in np.flatnonzero(keys[:, 1] == OPEN):
            keys[row, 0] = sum_key(total(), -1)
        return sum_layers(keys, least=1)

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        yield from pzprv3.sum_lines(self.layers)
        yield from grid_lines(answer, lambda digit: str(digit or "."))

    @classmethod
    def read_pzprv3(cls, file: pzprv3.FileReader) -> tuple[dict[str, Array], Array]:
        def digit(word: str) -> int | None:
            bare = re.sub(r"\[.*\]$", "", word)  # pencil marks stand in brackets, and other notes are signs
            number = 0 if bare in ("", *".+-=%") else natural(bare)
            return number and min(number, 255)

        return file.sums(least=1), file.cells(Words("a digit or a dot", {}, digit), "the answer")
