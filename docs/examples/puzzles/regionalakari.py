"""Regional Akari: light every white cell, so that each region meets its number."""

from reductions import Blocks, Look, Numbers, Puzzle, Regions
from reductions.rules import Grid, Mask, rule


class RegionalAkari(Puzzle):
    name = "regionalakari"
    title = "Regional Akari"
    clues = Numbers()
    blocks = Blocks()
    regions = Regions()
    mark = Look(icon="bulb", ink="#f0c000")

    def takes_answer(self, board: Grid) -> Mask:
        return ~board.blocks

    @rule("room-count", "A number counts the bulbs of its region.", otherwise="the region of {clue} would count wrong")
    def room_count(self, board: Grid, bulb: Mask) -> Mask:
        return board.clues.differ_from(board.regions.total(bulb))

    @rule("lit", "Every white cell is lit.", otherwise="{at} would stay dark")
    def lit(self, board: Grid, bulb: Mask) -> Mask:
        white = ~board.blocks
        return white & ~white.across().any(bulb) & ~white.down().any(bulb)

    @rule("no-clash", "No bulb shines on another.", otherwise="the bulb at {at} would shine on another")
    def no_clash(self, board: Grid, bulb: Mask) -> Mask:
        white = ~board.blocks
        return bulb & ((white.across().total(bulb) > 1) | (white.down().total(bulb) > 1))
