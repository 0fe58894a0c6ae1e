"""The two Tilepaint boards: our rows and columns of equations, and the paper's rows of triples.

In both, `fill` takes the truth of each variable, indexed from 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from gadgets.pictures import Array
from gadgets.tiles import NO_CLUE


def board_of(regions: Array, row_sums: Sequence[int] | Array, column_sums: Sequence[int] | Array) -> dict[str, Array]:
    """The layers of a Tilepaint board, which has its sums in a margin at the left and at the top."""
    height, width = regions.shape
    across, down = np.full((2, height + 1, width + 1), NO_CLUE, np.int32)
    across[1:, 0] = row_sums
    down[0, 1:] = column_sums
    return {"regions": regions, "blocks": np.zeros(regions.shape, bool), "across": across, "down": down}


class Equation(NamedTuple):
    """A relation as the sum of one column: the true literals and some of the slack tiles add up to `total`.

    The slack tiles have `weights` cells. These are powers of two, which leaves one choice of slack.
    """

    relation: int  # the number of the one that it stands for
    literals: tuple[int, ...]
    weights: tuple[int, ...]
    total: int

    @classmethod
    def of(cls, number: int, kind: str, literals: tuple[int, ...]) -> Self:
        """The equation for the relation of this number.

        Of the literals, an `or` needs some, an `xor` an odd number, a `one` exactly one, and a `free` nothing.
        """
        width = len(literals)
        if kind == "xor":  # the slack is even, and the total is the largest odd count
            total = (width - 1) | 1
            slack_tiles = (total // 2).bit_length()
            return cls(number, literals, tuple(2 << power for power in range(slack_tiles)), total)
        bits = 0 if kind == "one" else (width - 1).bit_length()
        slack_tiles = bits + 1 if kind == "free" else bits  # without the extra one, the slack is short of the total
        return cls(number, literals, tuple(1 << power for power in range(slack_tiles)), 1 << bits)


@dataclass(frozen=True)
class EquationGrid:
    """The Tilepaint board for some equations.

    Variable v has the rows 3v - 2, where cells are painted when it is true, and 3v - 1, for when it is false.

    A bar as long as their number makes the cells of a row all equal. Each equation has a column, and a second one
    for its complement, so that every row can have a number too. Rows 0, 3, 6, ... and the last have the sum 0.
    """

    variables: int
    equations: tuple[Equation, ...]

    @cached_property
    def _bars(self) -> list[slice]:
        """The columns of each variable's two bars. Each starts one further right, so each adds one equation."""
        uses = np.bincount([abs(literal) for equation in self.equations for literal in equation.literals])
        return [slice(v - 1, v - 1 + int(uses[v])) for v in range(1, self.variables + 1)]

    @cached_property
    def corner(self) -> tuple[int, int]:
        """Where the slack rows and the equations' columns begin."""
        return 3 * self.variables + 1, max(bar.stop for bar in self._bars)

    @property
    def shape(self) -> tuple[int, int]:
        slack = max(sum(equation.weights) for equation in self.equations)
        top, left = self.corner
        slack_rows = slack + 1 if slack else 0  # with the last row, of sum 0
        return top + slack_rows, left + 2 * len(self.equations)

    def _tiles(self, values: Sequence[int]) -> Iterator[tuple[int | slice, int | slice, int]]:
        """The rows and columns of each tile that can be painted, and whether it is under these values."""
        for variable, bar in enumerate(self._bars, 1):
            yield 3 * variable - 2, bar, 1 - values[variable]
            yield 3 * variable - 1, bar, values[variable]
        for index, (_, literals, weights, total) in enumerate(self.equations):
            top = self.corner[0]
            column = self.corner[1] + 2 * index
            held = [values[abs(literal)] ^ (literal < 0) for literal in literals]
            for literal, truth in zip(literals, held):
                row, other_row = 3 * abs(literal) - 2, 3 * abs(literal) - 1
                if literal < 0:
                    row, other_row = other_row, row
                yield row, column, truth
                yield other_row, column + 1, 1 - truth
            slack = min(max(total - sum(held), 0), sum(weights))
            for weight in weights:
                used = 1 if slack & weight else 0
                yield slice(top, top + weight), column, used
                yield slice(top, top + weight), column + 1, 1 - used
                top += weight

    def layers(self) -> dict[str, Array]:
        """The board's tiles and sums."""
        # What is left joins the nearest row of sum 0, and so stays white.
        rows = np.minimum((np.arange(self.shape[0], dtype=np.int32) + 1) // 3, self.variables)
        rows[self.corner[0] :] = self.variables + 1
        regions = np.repeat(rows[:, None], self.shape[1], axis=1)
        anything = [0] * (self.variables + 1)
        for number, (tile_rows, tile_columns, _) in enumerate(self._tiles(anything), self.variables + 2):
            regions[tile_rows, tile_columns] = number
        painted = self.fill(anything)  # all but the equations' own columns have one sum under every assignment
        column_sums = painted.sum(axis=0, dtype=int)
        column_sums[self.corner[1] :: 2] = [equation.total for equation in self.equations]
        column_sums[self.corner[1] + 1 :: 2] = [
            len(literals) + sum(weights) - total for _, literals, weights, total in self.equations
        ]
        return board_of(regions, painted.sum(axis=1, dtype=int), column_sums)

    def fill(self, values: Sequence[int]) -> Array:
        """The painted cells under an assignment. They are a solution if it keeps all the equations."""
        cells = np.zeros(self.shape, np.uint8)
        for rows, columns, painted in self._tiles(values):
            cells[rows, columns] = painted
        return cells


def triple_row(size: int, triple: Sequence[int]) -> list[int]:
    """The lengths of a row's eight tiles. Its sum is 3: the three single cells, or else the last tile."""
    x, y, z = triple
    return [x + 3, 1, size - x + y + 3, 1, size - y + z + 3, 1, size - z + 4, 3]


@dataclass(frozen=True)
class TripleGrid:
    """The board of section 3.2 of the paper: a row for each triple, and a column of sum 1 for each element.

    Each of the three sets has `size` elements.
    """

    size: int
    triples: tuple[tuple[int, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.triples), 3 * self.size + 19

    def column(self, element: int) -> int:
        """The column of an element. The elements count from 0, through all three sets."""
        return 4 + element + 4 * (element // self.size)

    def _places(self) -> Array:
        """For each cell, which of its row's eight tiles it is in."""
        return np.array([np.repeat(np.arange(8), triple_row(self.size, triple)) for triple in self.triples])

    def layers(self) -> dict[str, Array]:
        """The board's tiles and sums: each element is covered once, and all but `size` of the triples are left out."""
        count = len(self.triples)
        gap = [NO_CLUE] * 4
        one_set = gap + [1] * self.size
        left_out = max(count - self.size, 0)
        columns = one_set * 3 + gap + [left_out] * 3
        return board_of(self._places() + 8 * np.arange(count)[:, None], [3] * count, columns)

    def fill(self, values: Sequence[int]) -> Array:
        """The painted cells: the three single cells of each triple that is chosen, and the last tile of each other."""
        places = self._places()
        chosen = np.array(values[1 : len(self.triples) + 1], bool)[:, None]
        return np.where(chosen, np.isin(places, (1, 3, 5)), places == 7).astype(np.uint8)
