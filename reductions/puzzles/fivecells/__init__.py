"""Five Cells: divide the board into blocks of five cells; a clue counts the walls round its cell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np

from reductions.boards import links, pzprv3
from reductions.boards.answers import WALLS
from reductions.boards.puzzle import Puzzle
from reductions.boards.story import Story
from reductions.boards.tokens import Words, grid_lines
from reductions.grid import Array
from reductions.puzzles.fivecells import solver
from reductions.rules import Grid, Mask, Walls, rule
from reductions.rules.reading import NO_CLUE
from reductions.sat import Sat

_HOLE_IN_LINK = 7


def _layers(keys: Array, hole: int) -> dict[str, Array]:
    return {"clues": np.where(keys == hole, NO_CLUE, keys), "blocks": keys == hole}


class FiveCells(Puzzle):
    name = pzpr_name = "fivecells"
    title = "Five Cells"
    layer_names = ("clues", "blocks")
    answer_kind = "walls"
    clue_rules = ("wall-count",)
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
        (walls,) = self.evaluate([WALLS.view().count().node], cells)
        clues = np.where(self.clues == NO_CLUE, NO_CLUE, walls.astype(int))
        return type(self)(without=self.without, clues=clues, blocks=self.blocks)

    def search(self, sat: Sat) -> Iterator[Array]:
        return solver.search(self.clues, self.blocks, sat)

    def write_link(self) -> str:
        links.require(self.clues.max() <= 4, "a clue above 4")
        keys = np.where(self.blocks, _HOLE_IN_LINK, self.clues)
        return links.sized(self.shape, links.sparse(keys, "a", links.number))

    @classmethod
    def read_link(cls, link: links.LinkReader) -> dict[str, Array]:
        return _layers(link.cells("a", link.number), _HOLE_IN_LINK)

    @classmethod
    def blank_layers(cls, shape: tuple[int, int]) -> dict[str, Array]:
        """pzprjs starts with a hole in as many corners as make the number of cells a multiple of five."""
        layers = super().blank_layers(shape)
        for corner in [(0, 0), (0, -1), (-1, 0), (-1, -1)][: shape[0] * shape[1] % 5]:
            layers["blocks"][corner] = True
        return layers

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        """The file has the frame's edges too."""
        walls = WALLS.planes(answer)
        yield from pzprv3.clue_lines(np.where(self.blocks, pzprv3.HOLE, self.clues))
        yield from grid_lines(np.pad(walls["right"].astype(np.uint8), ((0, 0), (1, 0))), str)
        yield from grid_lines(np.pad(walls["below"].astype(np.uint8), ((1, 0), (0, 0))), str)

    @classmethod
    def read_pzprv3(cls, file: pzprv3.FileReader) -> tuple[dict[str, Array], Array]:
        layers = _layers(file.clues(".-*"), pzprv3.HOLE)
        bits = Words("0, 1, 2 or -1", {"0": 0, "1": 1, "2": 1, "-1": 0})  # the last two have a helper line
        right = file.lines.grid(file.height, file.width + 1, bits, "the upright walls")[:, 1:]
        below = file.lines.grid(file.height + 1, file.width, bits, "the level walls")[1:]
        inner = WALLS.open_places(~layers["blocks"])
        return layers, WALLS.cells({"right": right & inner["right"], "below": below & inner["below"]})
