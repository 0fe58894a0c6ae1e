"""Four Cells: divide the board into areas of four cells."""

from reductions import Numbers, Puzzle
from reductions.rules import Grid, Mask, Walls, rule


class FourCells(Puzzle):
    name = "fourcells"
    title = "Four Cells"
    answer_kind = "walls"
    clues = Numbers()

    @rule("size", "Every area has four cells.")
    def size(self, board: Grid, walls: Walls) -> Mask:
        return walls.areas().size != 4

    @rule("no-dead-ends", "No wall lies inside an area.")
    def no_dead_ends(self, board: Grid, walls: Walls) -> Mask:
        return walls.inside(walls.areas())

    @rule("number", "A number counts the walls round its cell.")
    def number(self, board: Grid, walls: Walls) -> Mask:
        return board.clues.differ_from(walls.count())
