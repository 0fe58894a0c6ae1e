"""Tilepaint: paint whole tiles so that each row and column has as many painted cells as its number says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from reductions.boards import links, pzprv3
from reductions.boards.layers import LAYERS
from reductions.boards.puzzle import Puzzle, Solution
from reductions.boards.spelling import SumSpelling
from reductions.boards.story import Story
from reductions.boards.sums import OPEN, sum_key, sum_keys, sum_layers, sums_of
from reductions.errors import warn
from reductions.grid import Array
from reductions.puzzles.tilepaint import solver
from reductions.rules import Grid, Mask, any_of, rule
from reductions.rules.reading import NO_CLUE
from reductions.sat import Sat

_WIDTH_SIGNS = {(1, 1): "", (1, 2): "-", (2, 1): "+", (2, 2): "="}  # in a link, by the digits of down and of across


class Tilepaint(Puzzle):
    name = pzpr_name = "tilepaint"
    layer_names = ("regions", "blocks", "across", "down")
    spelling = SumSpelling(digits=False)
    shaded_word = "painted"
    story = Story(
        source="Iwamoto and Ide, Five Cells and Tilepaint are NP-Complete, Theorem 1",
        theorem="Tilepaint is NP-complete.",
        task="Paint some of the tiles, which the thick lines mark out.",
        signal="The rows of a variable can be painted in just two ways, and a clause is a column with a sum to meet.",
    )

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        """Each block is a tile to itself."""
        super().__init__(without=without, **layers)
        if self.blocks.any():
            apart = -1 - np.arange(self.blocks.size).reshape(self.shape)
            self.regions = LAYERS["regions"].checked(np.where(self.blocks, apart, self.regions))
        self.inner_walls = None  # no rule sees one, and a pzprv3 file could not hold it

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.blocks

    @rule(
        "whole-tiles", "A tile is painted wholly or not at all.", otherwise="the tile in {at} would be partly painted"
    )
    def _whole_tiles(self, board: Grid, painted: Mask) -> Mask:
        return board.regions.any(painted) & board.regions.any(~painted) | painted & board.blocks

    @rule(
        "line-count",
        "A number counts the painted cells in its row or column.",
        otherwise="the line {at} would not meet its number",
    )
    def _line_count(self, board: Grid, painted: Mask) -> Mask:
        return any_of(line.sum.differ_from(line.cells.total(painted)) for line in board.runs())

    def search(self, sat: Sat) -> Iterator[Array]:
        return solver.search(self.regions, self.blocks, self.across, self.down, sat)

    def with_clue_row(self) -> Self:
        """The same puzzle, with the column clues in a top row of clue blocks and not in the header."""
        above = ((1, 0), (0, 0))
        layers = {name: np.pad(layer, above, constant_values=-1) for name, layer in self.layers.items()}
        return type(self)(without=(), **layers)

    def answer_in(self, solution: Solution) -> Array | None:
        return solution.cells[1:] if solution.puzzle.same_board(self.with_clue_row()) else super().answer_in(solution)

    def write_link(self) -> str:
        if self.down[0].max() >= 16:
            warn("puzz.link misreads a column clue above 15, so in the URL these clues stand in an extra top row")
            return self.with_clue_row().write_link()
        links.require(max(self.across.max(), self.down.max()) <= 255, "a Tilepaint clue above 255")

        def block(key: int) -> str:
            across, down = (links.number(total).lstrip("-") for total in sums_of(key))
            return _WIDTH_SIGNS[len(down), len(across)] + down + across

        body = links.sparse(sum_keys(self.layers)[1:, 1:], "g", block)
        header = "".join(map(links.number, [*self.down[0, 1:].tolist(), *self.across[1:, 0].tolist()]))
        return links.sized(self.shape, links.borders(self.regions) + body + header)

    @classmethod
    def read_link(cls, link: links.LinkReader) -> dict[str, Array]:
        def block(first: str) -> int:
            widths = {sign: digits for digits, sign in _WIDTH_SIGNS.items()}
            down_digits, across_digits = widths.get(first, widths[""])
            down = link.hexadecimal(down_digits, "" if first in widths else first)
            return sum_key(link.hexadecimal(across_digits), down) or 0

        def in_header() -> int:
            return max(link.number(link.take()), NO_CLUE)

        height, width = link.shape
        regions = link.walled()["regions"]
        keys = np.pad(link.cells("g", block), (1, 0))
        keys[0, 1:] = [sum_key(NO_CLUE, in_header()) or 0 for _ in range(width)]
        keys[1:, 0] = [sum_key(in_header(), NO_CLUE) or 0 for _ in range(height)]
        if height > 1 and not keys[0].any() and (keys[1] != OPEN).all():  # a clue row, as `write_link` makes it
            return {"regions": regions[1:], **sum_layers(keys[1:], least=0)}
        return {"regions": regions, **sum_layers(keys, least=0)}

    @classmethod
    def blank_layers(cls, shape: tuple[int, int]) -> dict[str, Array]:
        layers = super().blank_layers(shape)
        layers["across"][1:, 0] = layers["down"][0, 1:] = 0
        return layers

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        tiles = self.regions
        if self.blocks.any():  # the file puts them in no tile
            tiles = np.full(self.shape, NO_CLUE)
            tiles[~self.blocks] = np.unique(self.regions[~self.blocks], return_inverse=True)[1]
        yield from pzprv3.region_lines(tiles)
        yield from pzprv3.sum_lines(self.layers)
        yield from pzprv3.shading_lines(answer)

    @classmethod
    def read_pzprv3(cls, file: pzprv3.FileReader) -> tuple[dict[str, Array], Array]:
        return {"regions": file.numbered_regions(), **file.sums(least=0)}, file.shading()
