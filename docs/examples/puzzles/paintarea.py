"""Paintarea: shade whole regions into one connected area."""

from reductions import Numbers, Puzzle, Regions
from reductions.rules import DOWN, RIGHT, Grid, Mask, any_of, in_square, rule


class Paintarea(Puzzle):
    name = "paintarea"
    title = "Paintarea"
    clues = Numbers()
    regions = Regions()

    @rule("whole", "A region is all shaded or all white.")
    def whole(self, board: Grid, shaded: Mask) -> Mask:
        return any_of(board.joined(side) & (shaded ^ shaded.at(side)) for side in (RIGHT, DOWN))

    @rule("number", "A number counts the shaded cells beside it.")
    def number(self, board: Grid, shaded: Mask) -> Mask:
        return board.clues.differ_from(shaded.around())

    @rule("no-2x2", "No 2x2 block has one colour.")
    def blocks(self, board: Grid, shaded: Mask) -> Mask:
        return in_square(shaded) | in_square(~shaded)

    @rule("connected", "The shaded cells are connected.")
    def connected(self, board: Grid, shaded: Mask) -> Mask:
        return shaded.cut_off()
