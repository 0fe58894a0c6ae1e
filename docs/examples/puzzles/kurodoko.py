"""Kurodoko: shade lone cells, so that each number sees so many white cells."""

from reductions import Numbers, Puzzle
from reductions.rules import Grid, Mask, rule


class Kurodoko(Puzzle):
    name = "kurodoko"
    title = "Kurodoko"
    clues = Numbers()

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.clues.given

    @rule("number", "A number counts the white cells that it sees along its row and column, and itself.")
    def number(self, board: Grid, shaded: Mask) -> Mask:
        return board.clues.given & ((~shaded).across().size + (~shaded).down().size != board.clues.value + 1)

    @rule("no-adjacent", "Shaded cells do not share an edge.", otherwise="{at} would touch another shaded cell")
    def no_adjacent(self, board: Grid, shaded: Mask) -> Mask:
        return shaded & (shaded.around() > 0)

    @rule("connected", "The white cells are connected.")
    def connected(self, board: Grid, shaded: Mask) -> Mask:
        return (~shaded).cut_off()
