"""Nurikabe: shade a sea so that the white cells form islands, each as large as its one clue says."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np

from reductions.puzzles.board.planes import Numbers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import links, pencilbox, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.solve.tuned import nurikabe_solver as solver
from reductions.rules import Grid, Mask, in_square, rule
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array, label
from reductions.support.sat import Sat


class _Sizes(Numbers):
    """The sizes of islands. None is 0, so a plain grid may write an empty cell as that."""

    has_zeros = False


class Nurikabe(Puzzle):
    """A Nurikabe board. Its `clues` are the sizes of the islands; a question mark is an island of any size."""

    name = "nurikabe"
    clues = _Sizes()
    clue_rules = ("one-clue", "island-size")
    codec = Codec(
        "nurikabe",
        link=[links.LinkNumbers()],
        file=[pzprv3.FileClues(".#+-")],
        pencilbox=pencilbox.BoxIslands(),
    )
    story = Story(
        source="Holzer, Klein and Kutrib, On the NP-Completeness of the Nurikabe Pencil Puzzle and Variants Thereof, "
        "Theorems 1 to 3",
        theorem="Nurikabe is NP-complete, even if no clue is larger than 2, and counting its solutions is #P-complete.",
        task="Shade cells so that the white ones form islands.",
        signal="Each 2 needs one more white cell. In a wire, the way that one 2 points forces the way of the next.",
    )

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.clues.given & ~board.question_marks

    @rule(
        "one-clue",
        "Every clue is white, and every island holds exactly one clue.",
        otherwise="the island at {at} would not hold exactly one clue",
    )
    def _one_clue(self, board: Grid, sea: Mask) -> Mask:
        clued = ~self.takes_answer(board)
        clues_on_island = (~sea).areas().total(clued)
        return (sea & clued) | (~sea & (clues_on_island != 1))

    @rule(
        "island-size",
        "An island has as many cells as its clue says.",
        otherwise="the island of {clue} would have the wrong size",
    )
    def _island_size(self, board: Grid, sea: Mask) -> Mask:
        islands = (~sea).areas()
        wrong = islands.any(board.clues.differ_from(islands.size))
        # This marks no further cell, but a proof can see it without finding the island's clue.
        has_number = (islands.total(~self.takes_answer(board)) > 0) & ~islands.any(board.question_marks)
        outgrown = has_number & (islands.size > islands.largest(board.clues.value))
        return ~sea & (wrong | outgrown)

    @rule("connected", "The shaded cells are connected.", optional=True, otherwise="the sea at {at} would be cut off")
    def _connected(self, board: Grid, sea: Mask) -> Mask:
        return sea.cut_off()

    @rule(
        "no-2x2",
        "No 2x2 block is wholly shaded.",
        optional=True,
        otherwise="a 2x2 block in {at} would be all shaded",
    )
    def _no_pools(self, board: Grid, sea: Mask) -> Mask:
        return in_square(sea)

    def refitted(self, cells: Array) -> Self:
        islands, count = label(cells == 0)
        # Each island's size goes where it had a clue, or else on its first cell.
        clued_first = np.argsort(self.clues.ravel() == NO_CLUE, kind="stable")
        numbers, firsts = np.unique(islands.ravel()[clued_first], return_index=True)
        places = clued_first[firsts[numbers > 0]]  # the sea has the number 0
        sizes = np.bincount(islands.ravel(), minlength=count + 1)[1:]
        clues = np.full(self.shape, NO_CLUE)
        clues.flat[places] = sizes
        return self.changed(clues=clues)

    def tuned_solver(self, sat: Sat) -> Iterator[Array]:
        return solver.solve(self.clues, self.without, sat)
