"""Sudoku: each row, column and box of the grid has each digit once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import isqrt

from reductions.formula.problems.problem import (
    Answer,
    Cardinality,
    Choice,
    ChoiceLook,
    Domains,
    Instance,
    Objection,
    Problem,
)
from reductions.support.errors import InputError

SIDES = (4, 9)


class Sudoku(Problem):
    """Complete a grid whose side is `k`. The items are the cells, row by row, and the values the digits."""

    name = "sudoku"
    noun = "completion"
    reads = "grid"
    question = "Can the grid be filled so that each row, column and box has each digit once?"
    encoding = (
        "A variable such as r1c2:3 says that row 1, column 2 has a 3. Each digit has one place in a row, column or box."
    )

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        if self.k not in SIDES:
            raise InputError(f"a Sudoku has 4 or 9 rows, not {self.k}")
        self.box = isqrt(self.k)
        self.items = [f"r{row}c{column}" for row, column in product(range(1, self.k + 1), repeat=2)]
        self.values = [str(digit) for digit in range(1, self.k + 1)]

    def counts(self, domains: Domains) -> Iterator[Cardinality]:
        side, box = self.k, self.box
        rows = [range(start, start + side) for start in range(0, side * side, side)]
        columns = [range(start, side * side, side) for start in range(side)]
        corners = product(range(0, side, box), repeat=2)
        boxes = [[cell for row in rows[top : top + box] for cell in row[left : left + box]] for top, left in corners]
        for cells, digit in product([*rows, *columns, *boxes], range(side)):
            yield Cardinality(1, 1, [(cell, digit) for cell in cells])

    def objection(self, answer: Answer, item: int) -> Objection | None:
        row, column = divmod(item, self.k)
        with_same_digit = [cell for cell, digit in answer.items() if digit == answer[item] and cell != item]
        for other in with_same_digit:
            other_row, other_column = divmod(other, self.k)
            if row == other_row:
                where = f"row {row + 1}"
            elif column == other_column:
                where = f"column {column + 1}"
            elif (row // self.box, column // self.box) == (other_row // self.box, other_column // self.box):
                where = "a box"
            else:
                continue
            first, second = (self.items[cell] for cell in sorted((item, other)))
            return Objection(f"{where} has the digit {answer[item] + 1} twice, at {first} and {second}", (item, other))
        return None

    def describe(self, answer: Answer) -> str:
        lines = range(self.k)
        return "\n".join(" ".join(self.values[answer[row * self.k + column]] for column in lines) for row in lines)

    def look(self, choice: Choice) -> ChoiceLook:
        cell, digit = choice
        return ChoiceLook(divmod(cell, self.k), text=self.values[digit])
