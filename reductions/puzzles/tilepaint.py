"""Tilepaint: paint whole tiles so that each row and column has as many painted cells as its number says."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.base import Puzzle, Solution, rule
from reductions.puzzles.grid import Array, runs
from reductions.sat import Sat


class Tilepaint(Puzzle):
    name, title = "tilepaint", "Tilepaint"
    layer_names = ("regions", "blocks", "across", "down")

    @rule("whole-tiles", "A tile is painted wholly or not at all.")
    def _whole_tiles(self, painted: Array) -> Array:
        sizes = np.bincount(self.regions.ravel())
        partly = np.bincount(self.regions[painted], minlength=len(sizes)) % sizes > 0
        guilty: Array = partly[self.regions] | painted & self.blocks
        return guilty

    @rule("line-count", "A number counts the painted cells in its row or column.")
    def _line_count(self, painted: Array) -> Array:
        run, clues = runs(self.blocks, self.across, self.down)
        counts = np.bincount(run[:, painted[~self.blocks]].ravel(), minlength=len(clues))
        guilty = np.zeros(self.shape, bool)
        guilty[~self.blocks] = ((clues >= 0) & (counts != clues))[run].any(axis=0)
        return guilty

    def with_clue_row(self) -> Tilepaint:
        """The same puzzle, with the column clues in a top row of clue blocks and not in the header."""
        above = ((1, 0), (0, 0))
        return Tilepaint(
            without=(), **{name: np.pad(it, above, constant_values=-1) for name, it in self.layers.items()}
        )

    def answer_in(self, solution: Solution) -> Array | None:
        return solution.cells[1:] if solution.puzzle.same_board(self.with_clue_row()) else super().answer_in(solution)

    def search(self, sat: Sat) -> Iterator[Array]:
        run, clues = runs(self.blocks, self.across, self.down)
        count, numbered = int(self.regions.max()) + 1, clues[run] >= 0
        line, tile = run[numbered].astype(np.int64), np.broadcast_to(self.regions[~self.blocks], run.shape)[numbered]
        pairs, weights = np.unique(line * count + tile, return_counts=True)
        too_large = np.zeros(count, bool)
        too_large[pairs[weights > clues[pairs // count]] % count] = True
        too_large[self.regions[self.blocks]] = True
        painted = sat.cells(np.zeros(count, bool), too_large)
        # Sorted by tile, the cells of one tile meet early in the counter, which then knows that they move together.
        line, tile = np.divmod(np.repeat(pairs, weights), count)
        sat.exactly(np.maximum(clues, 0), line, painted[tile])
        for values in sat.models(painted):
            yield values(painted)[self.regions]
