"""Bright Light: put stars on white cells, so that each number sees so many."""

from typing import ClassVar

from reductions import Look, SymbolPuzzle
from reductions.rules import DOWN, LEFT, RIGHT, UP, Grid, Mask, rule


class BrightLight(SymbolPuzzle):
    name = "brightlight"
    title = "Bright Light"
    alphabet = "#.12"
    open = "."
    looks: ClassVar = {"#12": Look(fill="#111111", ink="#ffffff")}
    mark = Look(icon="star", ink="#e69f00")

    @rule("stars-seen", "A number counts the stars that it sees along its row and column.")
    def stars_seen(self, board: Grid, star: Mask) -> Mask:
        in_row = board["."].across().total(star)
        in_column = board["."].down().total(star)
        seen = in_row.at(LEFT) + in_row.at(RIGHT) + in_column.at(UP) + in_column.at(DOWN)
        return board.clues.differ_from(seen)
