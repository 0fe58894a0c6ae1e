"""Context: a white number counts the shaded cells beside it, and a shaded one those at its corners."""

from reductions import Numbers, Puzzle
from reductions.rules import Grid, Mask, rule


class Context(Puzzle):
    name = "context"
    title = "Context"
    clues = Numbers()

    @rule("number", "A white number counts the shaded cells beside it, and a shaded one those at its corners.")
    def number(self, board: Grid, shaded: Mask) -> Mask:
        at_corners = shaded.around([(-1, -1), (-1, 1), (1, -1), (1, 1)])
        return board.clues.differ_from(shaded.around().where(~shaded) + at_corners.where(shaded))

    @rule("no-adjacent", "Shaded cells do not share an edge.", otherwise="{at} would touch another shaded cell")
    def no_adjacent(self, board: Grid, shaded: Mask) -> Mask:
        return shaded & (shaded.around() > 0)

    @rule("connected", "The white cells are connected.")
    def connected(self, board: Grid, shaded: Mask) -> Mask:
        return (~shaded).cut_off()
