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
    across, down = np.full((2, len(regions) + 1, regions.shape[1] + 1), NO_CLUE, np.int32)
    across[1:, 0], down[0, 1:] = row_sums, column_sums
    return {"regions": regions, "blocks": np.zeros(regions.shape, bool), "across": across, "down": down}


class Equation(NamedTuple):
    """The true literals and some of the slack tiles add up to `total`. Binary weights leave one choice of slack."""

    relation: int  # the number of the one that it stands for
    literals: tuple[int, ...]
    weights: tuple[int, ...]
    total: int

    @classmethod
    def of(cls, number: int, kind: str, literals: tuple[int, ...]) -> Self:
        """Of the literals, an `or` needs some, an `xor` an odd number, a `one` exactly one, and a `free` nothing."""
        width = len(literals)
        if kind == "xor":
            total = width - 1 | 1
            return cls(number, literals, tuple(2 << i for i in range((total // 2).bit_length())), total)
        bits = 0 if kind == "one" else (width - 1).bit_length()
        return cls(number, literals, tuple(1 << i for i in range(bits + (kind == "free"))), 1 << bits)


@dataclass(frozen=True)
class EquationGrid:
    """Variable v has the rows 3v - 2, where cells are painted when it is true, and 3v - 1, for when it is false.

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
        return self.corner[0] + slack + (slack > 0), self.corner[1] + 2 * len(self.equations)

    def _tiles(self, values: Sequence[int]) -> Iterator[tuple[int | slice, int | slice, int]]:
        """The rows and columns of each tile that can be painted, and whether it is under these values."""
        for variable, bar in enumerate(self._bars, 1):
            yield 3 * variable - 2, bar, 1 - values[variable]
            yield 3 * variable - 1, bar, values[variable]
        for index, (_, literals, weights, total) in enumerate(self.equations):
            top, column = self.corner[0], self.corner[1] + 2 * index
            held = [values[abs(literal)] ^ (literal < 0) for literal in literals]
            for literal, truth in zip(literals, held):
                yield 3 * abs(literal) - 2 + (literal < 0), column, truth
                yield 3 * abs(literal) - 1 - (literal < 0), column + 1, 1 - truth
            slack = min(max(total - sum(held), 0), sum(weights))
            for weight in weights:
                yield slice(top, top + weight), column, int(slack & weight > 0)
                yield slice(top, top + weight), column + 1, int(slack & weight == 0)
                top += weight

    def layers(self) -> dict[str, Array]:
        # What is left joins the nearest row of sum 0, and so stays white.
        rows = np.minimum((np.arange(self.shape[0], dtype=np.int32) + 1) // 3, self.variables)
        rows[self.corner[0] :] = self.variables + 1
        regions, anything = np.repeat(rows[:, None], self.shape[1], axis=1), [0] * (self.variables + 1)
        for number, (tile_rows, tile_columns, _) in enumerate(self._tiles(anything), self.variables + 2):
            regions[tile_rows, tile_columns] = number
        painted = self.fill(anything)  # all but the equations' own columns have one sum under every assignment
        column_sums = painted.sum(axis=0, dtype=int)
        column_sums[self.corner[1] :: 2] = [total for *_, total in self.equations]
        column_sums[self.corner[1] + 1 :: 2] = [len(e.literals) + sum(e.weights) - e.total for e in self.equations]
        return board_of(regions, painted.sum(axis=1, dtype=int), column_sums)

    def fill(self, values: Sequence[int]) -> Array:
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
    """Section 3.2 of the paper: a row for each triple, and a column of sum 1 for each element."""

    size: int
    triples: tuple[tuple[int, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.triples), 3 * self.size + 19

    def column(self, element: int) -> int:
        """The elements count from 0, through all three sets."""
        return 4 + element + 4 * (element // self.size)

    def _places(self) -> Array:
        """For each cell, which of its row's eight tiles it is in."""
        return np.array([np.repeat(np.arange(8), triple_row(self.size, triple)) for triple in self.triples])

    def layers(self) -> dict[str, Array]:
        """Each element is covered once, and all but `size` of the triples are left out."""
        count = len(self.triples)
        columns = ([NO_CLUE] * 4 + [1] * self.size) * 3 + [NO_CLUE] * 4 + [max(count - self.size, 0)] * 3
        return board_of(self._places() + 8 * np.arange(count)[:, None], [3] * count, columns)

    def fill(self, values: Sequence[int]) -> Array:
        places, chosen = self._places(), np.array(values[1 : len(self.triples) + 1], bool)[:, None]
        return np.where(chosen, np.isin(places, (1, 3, 5)), places == 7).astype(np.uint8)
