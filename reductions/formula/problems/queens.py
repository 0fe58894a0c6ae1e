"""The queens problem: k queens on k by k squares, of which no two attack each other."""

from __future__ import annotations

from collections.abc import Iterator
from string import ascii_lowercase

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


class Queens(Problem):
    """Place k queens. The items are the columns, and the value of each is the row of its queen.

    As in chess, a column is a letter, and the rows count from the bottom.
    """

    name = "queens"
    noun = "placing"
    reads = "nothing"
    k_means = "the number of queens"
    encoding = (
        "A variable such as a1 is 1 if a queen stands there. "
        "Each row and column has one, and each diagonal at most one."
    )

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance)
        if not 1 <= self.k <= len(ascii_lowercase):
            raise InputError(f"the number of queens must be from 1 to {len(ascii_lowercase)}, not {self.k}")
        self.items = list(ascii_lowercase[: self.k])
        self.values = [str(row + 1) for row in range(self.k)]
        self.question = (
            f"Can each column of {self.k} by {self.k} squares get a queen, so that no two attack each other?"
        )

    def counts(self, domains: Domains) -> Iterator[Cardinality]:
        lines = range(self.k)
        for row in lines:
            yield Cardinality(1, 1, [(column, row) for column in lines])
        for slope in 1, -1:
            for start in range(-self.k, 2 * self.k):
                diagonal = [(column, start + slope * column) for column in lines]
                yield Cardinality(0, 1, [(column, row) for column, row in diagonal if row in lines])

    def objection(self, answer: Answer, item: int) -> Objection | None:
        for other, row in answer.items():
            if other != item and abs(row - answer[item]) in (0, abs(other - item)):
                first, second = (self.variable_name((column, answer[column])) for column in sorted((item, other)))
                return Objection(f"the queens on {first} and {second} attack each other", (item, other))
        return None

    def describe(self, answer: Answer) -> str:
        lines = range(self.k)
        rows = [["Q" if answer[column] == row else "." for column in lines] for row in reversed(lines)]
        return "\n".join(map(" ".join, rows))

    def variable_name(self, choice: Choice) -> str:
        column, row = choice
        return f"{self.items[column]}{self.values[row]}"

    def look(self, choice: Choice) -> ChoiceLook:
        column, row = choice
        return ChoiceLook((self.k - 1 - row, column), text="Q")
