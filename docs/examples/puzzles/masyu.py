"""Masyu: draw one loop through all pearls. Here the pearls stand on vertices, and the loop runs along edges."""

from reductions import Puzzle, Symbols
from reductions.rules import DOWN, LEFT, RIGHT, UP, Grid, Lines, Mask, any_of, rule


def runs_straight(lines: Lines) -> Mask:
    return lines.arm(UP) & lines.arm(DOWN) | lines.arm(LEFT) & lines.arm(RIGHT)


class Masyu(Puzzle):
    """`o` is a white pearl, and `x` a black one."""

    name = "masyu"
    title = "Masyu"
    answer_kind = "lines"
    pearls = Symbols(".ox", on="vertices")

    @rule("white", "The loop runs straight through a white pearl, and turns just before or after it.")
    def white(self, board: Grid, lines: Lines) -> Mask:
        straight = runs_straight(lines)
        turns_beside = any_of(lines.arm(side) & ~straight.at(side) for side in (UP, RIGHT, DOWN, LEFT))
        return board.pearls["o"] & ~(straight & turns_beside)  # type: ignore[no-any-return]

    @rule("black", "The loop turns at a black pearl, and runs straight just before and after it.")
    def black(self, board: Grid, lines: Lines) -> Mask:
        straight = runs_straight(lines)
        turns_beside = any_of(lines.arm(side) & ~straight.at(side) for side in (UP, RIGHT, DOWN, LEFT))
        return ((lines.degree() == 0) | straight | turns_beside) & board.pearls["x"]  # type: ignore[no-any-return]

    @rule("loop", "The lines form one loop.")
    def loop(self, board: Grid, lines: Lines) -> Mask:
        return lines.not_one_loop()
