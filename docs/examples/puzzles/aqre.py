"""Aqre: shade one connected area with no four in a line, so that each region meets its number."""

from reductions import Numbers, Puzzle, Regions
from reductions.rules import DOWN, RIGHT, Grid, Mask, any_of, rule


class Aqre(Puzzle):
    name = "aqre"
    title = "Aqre"
    clues = Numbers()
    regions = Regions()

    @rule(
        "room-count",
        "A number counts the shaded cells of its region.",
        otherwise="the region of {clue} would count wrong",
    )
    def room_count(self, board: Grid, shaded: Mask) -> Mask:
        return board.clues.differ_from(board.regions.total(shaded))

    @rule(
        "no-four", "No four cells in a line have one colour.", otherwise="four cells from {at} on would have one colour"
    )
    def no_four(self, board: Grid, shaded: Mask) -> Mask:
        return any_of(
            colour & colour.at((down, right)) & colour.at((2 * down, 2 * right)) & colour.at((3 * down, 3 * right))
            for colour in (shaded, ~shaded)
            for down, right in (RIGHT, DOWN)
        )

    @rule("connected", "The shaded cells are connected.", optional=True)
    def connected(self, board: Grid, shaded: Mask) -> Mask:
        return shaded.cut_off()
