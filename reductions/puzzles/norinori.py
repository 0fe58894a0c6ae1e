"""Norinori: shade dominoes so that every region holds two shaded cells."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.regions import Regions
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import links, pencilbox, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.solve.tuned import norinori_solver as solver
from reductions.rules import Grid, Mask, rule
from reductions.support.grid import Array
from reductions.support.sat import Sat


class Norinori(Puzzle):
    """A Norinori board, which consists of its regions alone. A domino may cross a region's border."""

    name = "norinori"
    regions = Regions()
    codec = Codec(
        "norinori",
        link=[links.Borders()],
        file=[pzprv3.FileRegions(), pzprv3.FileShading()],
        pencilbox=pencilbox.BoxRegions(),
    )
    story = Story(
        source="Biro and Schmidt, Computational complexity and bounds for Norinori and LITS, Theorem 1",
        theorem="Norinori is NP-complete, and counting its solutions is #P-complete.",
        task="Shade cells so that they form dominoes.",
        signal="A region reaches across each border between tiles, and its two shaded cells lie on one side or the "
        "other.",
    )

    @rule(
        "two-per-region",
        "Every region has exactly two shaded cells.",
        otherwise="the region in {at} would not have two shaded cells",
    )
    def _two_per_region(self, board: Grid, shaded: Mask) -> Mask:
        return board.regions.total(shaded) != 2

    @rule(
        "dominoes",
        "Every shaded cell has exactly one shaded neighbour.",
        otherwise="{at} would be shaded but not half of a domino",
    )
    def _dominoes(self, board: Grid, shaded: Mask) -> Mask:
        return shaded & (shaded.around() != 1)

    def tuned_solver(self, sat: Sat) -> Iterator[Array]:
        return solver.solve(self.regions, sat)
