"""A Kakuro tile: its runs as tables of digit sets, enumerated cell by cell. The search uses this too, so it is lean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from gadgets.kakuro import KakuroStamper, Link
from gadgets.tiles import SIDES, Picture, Tile
from reductions.proof.local.base import OPPOSITE, Filling, LocalModel, cells_with, drawn, line
from reductions.puzzles.grid import Cell

Table = dict[int, int]
"""For the digits that a run holds so far, the digits that may come next. Digit d is the bit 1 << d."""


@cache
def digit_sets(length: int, total: int) -> tuple[int, ...]:
    return tuple(sum(1 << d for d in digits) for digits in combinations(range(1, 10), length) if sum(digits) == total)


@cache
def table_of(sets: tuple[int, ...]) -> Table:
    table = {0: 0}
    for digits in sets:
        used = digits
        while True:  # through every subset
            table[used] = table.get(used, 0) | digits & ~used
            if not used:
                break
            used = used - 1 & digits
    return table


class Run(NamedTuple):
    cells: list[int]
    side: str = ""  # for the tile's part of a link
    link: Link | None = None


class Shape:
    """The white cells of a tile and their runs, apart from any digits."""

    def __init__(self, picture: Picture, ports: str, links: Sequence[Link]) -> None:
        self.ports, self.pitch = ports, len(picture)
        self.white = sorted(cells_with(picture, "123456789"))
        index = {cell: i for i, cell in enumerate(self.white)}
        self.runs: list[Run] = []
        self.runs_of: list[list[int]] = [[] for _ in self.white]
        for (dr, dc), near, far in ((0, 1), "W", "E"), ((1, 0), "N", "S"):
            for r, c in self.white:
                if (r - dr, c - dc) in index:
                    continue
                cells = [(r, c)]
                while (cells[-1][0] + dr, cells[-1][1] + dc) in index:
                    cells.append((cells[-1][0] + dr, cells[-1][1] + dc))
                side = near if cells[0][dc] == 0 else far if cells[-1][dc] == self.pitch - 1 else ""
                link = next((link for link in links if side and side in ports and link.line == cells[0][dr]), None)
                for cell in cells:
                    self.runs_of[index[cell]].append(len(self.runs))
                self.runs.append(Run([index[cell] for cell in cells], side if link else "", link))
        self._port_runs = [[run for run in self.runs if run.side == side] for side in ports]

    def tables(self, digits: Sequence[int]) -> list[Table]:
        """The runs' tables, with sums taken from one writing of the digits."""
        return [
            table_of(
                link_sets(run.link, run.side)
                if run.link
                else digit_sets(len(run.cells), sum(digits[i] for i in run.cells))
            )
            for run in self.runs
        ]

    def solutions(self, tables: Sequence[Table]) -> Iterator[list[int]]:
        used, count = [0] * len(tables), len(self.white)
        chosen, options, cell = [0] * count, [0] * count, 0
        runs_of = self.runs_of
        if not count:
            yield []
        while 0 <= cell < count:
            across, down = runs_of[cell]
            if bit := chosen[cell]:
                used[across] ^= bit
                used[down] ^= bit
                left = options[cell]
            else:
                left = tables[across][used[across]] & tables[down][used[down]]
            chosen[cell] = bit = left & -left
            if not bit:
                cell -= 1
                continue
            options[cell] = left ^ bit
            used[across] |= bit
            used[down] |= bit
            if cell + 1 < count:
                cell += 1
            else:
                yield [bit.bit_length() - 1 for bit in chosen]

    def port_values(self, digits: Sequence[int]) -> list[int | None]:
        values: list[int | None] = []
        for runs in self._port_runs:
            seen = set()
            for cells, side, link in runs:
                assert link
                own = sum(digits[i] for i in cells)
                seen.add({link.sum_for_0: 0, link.sum_for_1: 1}.get(own if side in "ES" else link.total - own))
            values.append(seen.pop() if len(seen) == 1 else None)
        return values

    def fillings(self, tables: Sequence[Table]) -> Iterator[tuple[tuple[int, ...] | None, list[int]]]:
        """Each solution whose N and W ports are legal, with its row."""
        for digits in self.solutions(tables):
            values = self.port_values(digits)
            if None not in values:
                yield tuple(value or 0 for value in values), digits
            elif all(value is not None for side, value in zip(self.ports, values) if side in "NW"):
                yield None, digits

    def picture(self, digits: Sequence[int]) -> Picture:
        written: dict[Cell, int] = dict(zip(self.white, digits))
        return drawn(self.pitch, self.pitch, lambda cell: str(written.get(cell, "#")))


@cache
def link_sets(link: Link, side: str) -> tuple[int, ...]:
    """What the tile's part of a link may hold. Beyond E and S lies anything; before N and W, a legal sum."""
    totals = range(link.total) if side in "ES" else (link.sum_for_0, link.sum_for_1)
    pairs = [
        (before, after)
        for total in totals
        for before in digit_sets(link.before, total)
        for after in digit_sets(link.after, link.total - total)
        if not before & after
    ]
    return tuple(sorted({pair[side in "NW"] for pair in pairs}))


class KakuroModel(LocalModel):
    stamper: KakuroStamper
    checked = "only the links cross a seam; every run has a legal length"
    argued = (
        "A link has a single cell on one side, so one digit is all that passes. The first tile has no N or W port, "
        "so by induction in reading order every port is legal. Kakuro has no rule beyond runs."
    )

    def seam_faults(self, tile: Tile) -> Iterator[str]:
        links = self.stamper.links
        for side in SIDES:
            wanted = sorted(link.line for link in links if side in tile.ports)
            for other in self.facing(tile, side):
                pairs = zip(line(tile.picture, side), line(other.picture, OPPOSITE[side]))
                if [i for i, pair in enumerate(pairs) if "#" not in pair] != wanted:
                    yield f"with {other.label} on its side {side}, the runs across the seam are not the links"
                    break
        shape = Shape(tile.picture, tile.ports, links)
        for cells, side, link in shape.runs:
            lengths = [link.before if side in "ES" else link.after] if link else range(2, self.stamper.longest + 1)
            if len(cells) not in lengths or (link and link.before + link.after > self.stamper.longest):
                yield f"the run from {shape.white[cells[0]]} has the wrong length, {len(cells)}"

    def fillings(self, tile: Tile, without: frozenset[str]) -> Iterator[Filling]:
        shape = Shape(tile.picture, tile.ports, self.stamper.links)
        for row, digits in shape.fillings(shape.tables([int(tile.picture[r][c]) for r, c in shape.white])):
            yield Filling(row, shape.picture(digits))
