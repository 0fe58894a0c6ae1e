"""Chocona: shade rectangles, so that each region meets its number."""

from reductions import Numbers, Puzzle, Regions
from reductions.rules import DOWN, LEFT, RIGHT, UP, Grid, Mask, any_of, rule


class Chocona(Puzzle):
    name = "chocona"
    title = "Chocona"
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
        "rectangles", "Each block of shaded cells is a rectangle.", otherwise="the block at {at} would be no rectangle"
    )
    def rectangles(self, board: Grid, shaded: Mask) -> Mask:
        """It marks the white cell of a 2x2 square whose other three are shaded."""
        corners = [(upright, level) for upright in (UP, DOWN) for level in (LEFT, RIGHT)]
        return ~shaded & any_of(shaded.at(a) & shaded.at(b) & shaded.at((a[0], b[1])) for a, b in corners)
