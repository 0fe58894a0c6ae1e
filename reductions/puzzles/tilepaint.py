"""Tilepaint: paint whole tiles so that each row and column has as many painted cells as its number says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from reductions.puzzles.board.planes import Blocks, Layers, Sums
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.regions import Regions
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import links, pzprv3, sums
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.solve.tuned import tilepaint_solver as solver
from reductions.rules import Grid, Mask, any_of, rule
from reductions.support.errors import warn
from reductions.support.grid import Array
from reductions.support.sat import Sat


def with_clue_row(puzzle: Puzzle) -> Puzzle:
    """The same puzzle, with the column clues in a top row of clue blocks and not in the header."""
    above = ((1, 0), (0, 0))
    # In the new row, -1 is true in `blocks`, no sum in `across` and `down`, and no old region's number.
    layers = {name: np.pad(layer, above, constant_values=-1) for name, layer in puzzle.layers.items()}
    return puzzle.changed((), **layers)


class _TilepaintCodec(Codec):
    """Moves large column clues into a row of their own in a link, and back into the header when it is read."""

    def write_link(self, puzzle: Puzzle) -> str:
        if puzzle.layers["down"][0].max() < 16:
            return super().write_link(puzzle)
        warn("puzz.link misreads a column clue above 15, so in the URL these clues stand in an extra top row")
        return super().write_link(with_clue_row(puzzle))

    def read_link(self, link: links.LinkReader) -> Layers:
        layers = super().read_link(link)
        keys = sums.sum_keys(layers)
        has_clue_row = link.shape[0] > 1 and not keys[0].any() and layers["blocks"][0].all()
        if has_clue_row:
            return {"regions": layers["regions"][1:], **sums.sum_layers(keys[1:], least=0)}
        return layers

    def blank(self, kind: type[Puzzle], shape: tuple[int, int]) -> Layers:
        layers = super().blank(kind, shape)
        layers["across"][1:, 0] = layers["down"][0, 1:] = 0
        return layers


class Tilepaint(Puzzle):
    """A Tilepaint board. Its `regions` are what the puzzle calls tiles, which are not the tiles of a tile set.

    `across` and `down` have the numbers, on the header and on the clue `blocks`.
    """

    name = "tilepaint"
    regions = Regions()
    blocks = Blocks()
    across = Sums()
    down = Sums()
    shaded_word = "painted"
    codec = _TilepaintCodec(
        "tilepaint",
        link=[links.Borders(), sums.HexadecimalSums()],
        file=[pzprv3.FileRegions(), sums.FileSums(least=0), pzprv3.FileShading()],
    )
    story = Story(
        source="Iwamoto and Ide, Five Cells and Tilepaint are NP-Complete, Theorem 1",
        theorem="Tilepaint is NP-complete.",
        task="Paint some of the tiles, which the thick lines mark out.",
        signal="The rows of a variable can be painted in just two ways, and a clause is a column with a sum to meet.",
    )

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        """Make the board, with each block as a region to itself."""
        super().__init__(without=without, **layers)
        if self.blocks.any():
            apart = -1 - np.arange(self.blocks.size).reshape(self.shape)
            self.layers["regions"] = self.given["regions"].checked(np.where(self.blocks, apart, self.regions))
        self.layers.pop("inner_walls", None)  # no rule sees one, and a pzprv3 file could not hold it

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.blocks

    @rule(
        "whole-tiles",
        "A tile is painted wholly or not at all.",
        otherwise="the tile in {at} would be partly painted",
    )
    def _whole_tiles(self, board: Grid, painted: Mask) -> Mask:
        partly_painted = board.regions.any(painted) & board.regions.any(~painted)
        return partly_painted | (painted & board.blocks)

    @rule(
        "line-count",
        "A number counts the painted cells in its row or column.",
        otherwise="the line {at} would not meet its number",
    )
    def _line_count(self, board: Grid, painted: Mask) -> Mask:
        return any_of(line.sum.differ_from(line.cells.total(painted)) for line in board.runs())

    def tuned_solver(self, sat: Sat) -> Iterator[Array]:
        return solver.solve(self.regions, self.blocks, self.across, self.down, sat)

    def answer_from(self, other: Puzzle, cells: Array) -> Array | None:
        """An answer of another board as one of this, even if that board is this one `with_clue_row`."""
        return cells[1:] if other.same_board(with_clue_row(self)) else super().answer_from(other, cells)
