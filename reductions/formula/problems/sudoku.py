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
    """Its `k` is the side of the grid. The items are the cells, row by row."""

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
        boxes = [[it for row in rows[top : top + box] for it in row[left : left + box]] for top, left in corners]
        for cells, digit in product([*rows, *columns, *boxes], range(side)):
            yield Cardinality(1, 1, [(cell, digit) for cell in cells])

    def objection(self, answer: Answer, item: int) -> Objection | None:
        row, column = divmod(item, self.k)
        for other in [cell for cell, digit in answer.items() if digit == answer[item] and cell != item]:
            other_row, other_column = divmod(other, self.k)
            is_one_box = (row // self.box, column // self.box) == (other_row // self.box, other_column // self.box)
            where = f"row {row + 1}" if row == other_row else f"column {column + 1}" if column == other_column else ""
            if where or is_one_box:
                first, second = (self.items[it] for it in sorted((item, other)))
                text = f"{where or 'a box'} has the digit {answer[item] + 1} twice, at {first} and {second}"
                return Objection(text, (item, other))
        return None

    def describe(self, answer: Answer) -> str:
        lines = range(self.k)
        return "\n".join(" ".join(self.values[answer[row * self.k + column]] for column in lines) for row in lines)

    def look(self, choice: Choice) -> ChoiceLook:
        return ChoiceLook(divmod(choice[0], self.k), text=self.values[choice[1]])
