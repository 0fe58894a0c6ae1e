"""LITS: shade one tetromino in each region, into one connected wall with no 2x2 block and no twins touching."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.regions import Regions
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import links, pencilbox, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.solve.tuned import lits_solver as solver
from reductions.rules import DOWN, LEFT, RIGHT, SIDES, UP, Grid, Mask, any_of, in_square, rule
from reductions.support.grid import Array
from reductions.support.sat import Sat


def _letters(board: Grid, shaded: Mask) -> list[Mask]:
    """The regions that hold an L, an I, a T and an S."""
    regions = board.regions
    linked = {side: shaded & shaded.at(side) & board.joined(side) for side in SIDES}
    # Four cells with three links between them are one piece, and are not the square.
    tetromino = (regions.total(shaded) == 4) & (regions.total(linked[RIGHT] + linked[DOWN]) == 3)
    links_at_cell = linked[UP] + linked[RIGHT] + linked[DOWN] + linked[LEFT]
    is_t = regions.any(links_at_cell == 3)
    # The other three differ in how many cells have links on two opposite sides.
    straights = regions.total((linked[LEFT] & linked[RIGHT]) | (linked[UP] & linked[DOWN]))
    is_l = (straights == 1) & ~is_t
    is_i = straights == 2
    is_s = straights == 0
    return [tetromino & shape for shape in (is_l, is_i, is_t, is_s)]


class Lits(Puzzle):
    """A LITS board, which consists of its regions alone. Turned and mirrored tetrominoes count as the same shape."""

    name = "lits"
    title = "LITS"
    regions = Regions()
    codec = Codec(
        "lits",
        link=[links.Borders(old_flag="d")],
        file=[pzprv3.FileRegions(), pzprv3.FileShading()],
        pencilbox=pencilbox.BoxRegions(),
        spelling_flags="cd",
    )
    story = Story(
        source="Biro and Schmidt, Computational complexity and bounds for Norinori and LITS, Theorem 2",
        theorem="LITS is NP-complete, and counting its solutions is #P-complete.",
        task="Shade four cells in each region.",
        signal="A wire is a chain of small regions. Each has room for two tetrominoes, and forces the choice in the "
        "next.",
    )

    @rule(
        "tetromino",
        "The shaded cells of each region form one L, I, T or S.",
        otherwise="the region in {at} would hold no L, I, T or S",
    )
    def _tetromino(self, board: Grid, shaded: Mask) -> Mask:
        return ~any_of(_letters(board, shaded))

    @rule("no-2x2", "No 2x2 block is wholly shaded.", otherwise="a 2x2 block in {at} would be all shaded")
    def _no_pools(self, board: Grid, shaded: Mask) -> Mask:
        return in_square(shaded)

    @rule(
        "no-twins",
        "Tetrominoes of the same shape do not share an edge.",
        otherwise="two equal shapes would touch at {at}",
    )
    def _no_twins(self, board: Grid, shaded: Mask) -> Mask:
        pieces = [shaded & letter for letter in _letters(board, shaded)]
        return any_of(piece & piece.at(side) & ~board.regions.together(side) for piece in pieces for side in SIDES)

    @rule("connected", "The shaded cells are connected.", otherwise="the shaded cells in {at} would be cut off")
    def _connected(self, board: Grid, shaded: Mask) -> Mask:
        return shaded.cut_off()

    def tuned_solver(self, sat: Sat) -> Iterator[Array] | None:
        return None if "inner_walls" in self.layers else solver.solve(self.regions, sat)
