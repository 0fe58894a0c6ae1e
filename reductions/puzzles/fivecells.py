"""Five Cells: divide the board into blocks of five cells; a clue counts the walls round its cell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np

from reductions.puzzles.board.planes import Blocks, Layers, Numbers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import cell_keys, links, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.solve.tuned import fivecells_solver as solver
from reductions.rules import Grid, Mask, Walls, rule
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array
from reductions.support.sat import Sat


class _FiveCellsCodec(Codec):
    def blank(self, kind: type[Puzzle], shape: tuple[int, int]) -> Layers:
        """The board of a link without data, which has a hole in as many corners as leave a multiple of five cells."""
        layers = super().blank(kind, shape)
        corners = [(0, 0), (0, -1), (-1, 0), (-1, -1)]  # in the order in which pzprjs takes them
        spare_cells = (shape[0] * shape[1]) % 5
        for corner in corners[:spare_cells]:
            layers["blocks"][corner] = True
        return layers


class FiveCells(Puzzle):
    """A Five Cells board. The plane `blocks` has its holes, and not the blocks of five that the answer walls off."""

    name = "fivecells"
    title = "Five Cells"
    clues = Numbers()
    blocks = Blocks()
    answer_kind = "walls"
    clue_rules = ("wall-count",)
    codec = _FiveCellsCodec(
        "fivecells",
        link=[links.LinkNumbers(cell_keys.KeysAndHoles(hole=7, largest=4), one_gap="a")],
        file=[pzprv3.FileClues(".-*", cell_keys.KeysAndHoles(pzprv3.HOLE)), pzprv3.FileWalls()],
    )
    story = Story(
        source="Iwamoto and Ide, Five Cells and Tilepaint are NP-Complete, Theorem 1",
        theorem="Five Cells is NP-complete.",
        task="Draw walls along the lines of the grid.",
        signal="Where a wire crosses from tile to tile, the two tiles either swap a cell each, or both keep their own.",
    )

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.blocks

    @rule("five-cells", "Every block has exactly five cells.", otherwise="the block at {at} would not have five cells")
    def _five_cells(self, board: Grid, walls: Walls) -> Mask:
        return ~board.blocks & (walls.areas().size != 5)

    @rule("no-dead-ends", "No wall lies inside a block.", otherwise="a wall at {at} would lie inside a block")
    def _no_dead_ends(self, board: Grid, walls: Walls) -> Mask:
        return walls.inside(walls.areas())

    @rule(
        "wall-count",
        "A clue is the number of walls round its cell, the frame included.",
        otherwise="{clue} would count wrong",
    )
    def _wall_count(self, board: Grid, walls: Walls) -> Mask:
        return board.clues.differ_from(walls.count())

    def refitted(self, cells: Array) -> Self:
        (counts,) = self.evaluate([self.answer.view().count().node], cells)
        return self.changed(clues=np.where(self.clues == NO_CLUE, NO_CLUE, counts.astype(int)))

    def tuned_solver(self, sat: Sat) -> Iterator[Array]:
        return solver.solve(self.clues, self.blocks, sat)
