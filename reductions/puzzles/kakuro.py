"""Kakuro: write digits from 1 to 9 so that each run adds up to its clue with no digit twice."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.puzzles.board.planes import Blocks, Sums
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import pencilbox, pzprv3, sums
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.solve.tuned import kakuro_solver as solver
from reductions.rules import Grid, Mask, Number, any_of, rule
from reductions.support.grid import Array
from reductions.support.sat import Sat


class Kakuro(Puzzle):
    """A Kakuro board. `blocks` are the black cells, and `across` and `down` the sums on them and on the header."""

    name = "kakuro"
    blocks = Blocks()
    across = Sums()
    down = Sums()
    answer_kind = "digits"
    codec = Codec(
        "kakuro",
        link=[sums.LetterSums()],
        file=[sums.FileSums(least=1), pzprv3.FileDigits()],
        pencilbox=pencilbox.BoxSums(),
    )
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
        on_a_block = board.blocks & (digit > 0)
        no_digit = ~board.blocks & ((digit < 1) | (digit > 9))
        return on_a_block | no_digit

    @rule("distinct", "No digit occurs twice in a run.", otherwise="a digit in {at} would occur twice in its run")
    def _distinct(self, board: Grid, digit: Number) -> Mask:
        places = [digit == value for value in range(1, 10)]
        return any_of(here & (run.cells.total(here) > 1) for run in board.runs() for here in places)

    @rule("sum", "The digits of a run add up to its clue.", otherwise="the run {at} would have the wrong sum")
    def _sum(self, board: Grid, digit: Number) -> Mask:
        return any_of((run.sum.value > 0) & (run.cells.total(digit) != run.sum.value) for run in board.runs())

    def tuned_solver(self, sat: Sat) -> Iterator[Array]:
        return solver.solve(self.blocks, self.across, self.down, sat)
