"""What a tile of symbols has in common with its neighbours: sought within an outline, or read off a set."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from gadgets.tiles import OPPOSITE, SIDES, Tile
from reductions.grid import STEPS, Cell
from reductions.sat import FALSE, TRUE, Sat, Values
from reductions.stamper import Stamper

_ALL_PORTS = ["".join(ports) for count in range(5) for ports in combinations(SIDES, count)]
_DEEPEST = 2  # how far from a side a set is searched for what its tiles have in common
_Name = tuple[str, int, int]


class Shared(NamedTuple):
    """A cell that is the same whichever tiles stand there."""

    symbols: tuple[int, ...]  # a literal for each symbol of the alphabet
    side: str  # of the port on which its mark depends, if there is one
    marks: tuple[int, int]  # the literals that it is marked, for the port's values 0 and 1


Seam = dict[str, dict[Cell, Shared]]
"""For each choice of ports, the shared cells, counted from the picture's top left. Some lie outside it."""


class Outline(NamedTuple):
    """Which cells are shared: a line, `band` lines on either side of it, and a patch round each port.

    band 0, along 0, across 1          the patch reaches `along` cells along the line, and `across` off it
          . . p . .
          s s p s s
          . . p . .
    """

    pitch: int
    band: int
    along: int
    across: int
    mirrored: bool  # whether the clues read the same from both ends of a side, and from both neighbours

    def __str__(self) -> str:
        lines = f"a seam of {2 * self.band + 1} lines" if self.band else "a seam of one line"
        ports = f"ports of {2 * self.along + 1} by {2 * self.across + 1}"
        return f"pitch {self.pitch}, {lines}, {ports}" + (", mirrored" if self.mirrored else "")

    def names(self, ports: str) -> Iterator[tuple[Cell, _Name, str]]:
        """Each shared cell, its name, and its port's side. Cells with one name are one cell to two neighbours."""
        band = range(-self.band, self.band + 1)
        for top, left, down, right in product((0, self.pitch), (0, self.pitch), band, band):
            yield (top + down, left + right), ("corner", min(down, right), max(down, right)), ""
        middle = self.pitch // 2
        line = set(product(range(self.band + 1, self.pitch - self.band), band))
        patch = set(product(range(middle - self.along, middle + self.along + 1), range(-self.across, self.across + 1)))
        for side in SIDES:
            for place, depth in sorted(line | patch if side in ports else line):
                offset = depth + self.pitch if side in "ES" else depth
                cell = (offset, place) if side in "NS" else (place, offset)
                yield (cell, ("port", place, depth), side) if side in ports else (cell, ("closed", place, depth), "")

    def clue_name(self, name: _Name) -> _Name:
        """One name for all cells that must hold the same symbol."""
        kind, place, depth = name
        if not self.mirrored:
            return name
        if kind == "corner":
            return kind, min(abs(place), abs(depth)), max(abs(place), abs(depth))
        return kind, min(place, self.pitch - place), abs(depth)


def outlines(pitch: int) -> list[Outline]:
    """Those that fit a pitch, the plainest first."""
    sizes = [(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 0, 2)]
    fitting = []
    for mirrored, size in product((True, False) if pitch % 2 == 0 else (False,), sizes):
        outline = Outline(pitch, *size, mirrored)
        cells = [cell for cell, _, _ in outline.names(SIDES)]
        if pitch > 2 * outline.across and len(set(cells)) == len(cells):
            fitting.append(outline)
    return fitting


def one_symbol(sat: Sat, count: int) -> tuple[int, ...]:
    literals = sat.new(count).tolist()
    sat.extend([literals, *([-first, -second] for first, second in combinations(literals, 2))])
    return tuple(literals)


def open_seam(outline: Outline, sat: Sat, symbol_count: int) -> Seam:
    """A seam of new literals, in which a port's two values look different to the earlier tile."""

    @cache
    def symbols(name: _Name) -> tuple[int, ...]:
        return one_symbol(sat, symbol_count)

    @cache
    def marks(name: _Name) -> tuple[int, int]:
        for_0 = sat.fresh()
        return for_0, sat.fresh() if name[0] == "port" else for_0

    seam = {
        ports: {
            cell: Shared(symbols(outline.clue_name(name)), side, marks(name))
            for cell, name, side in outline.names(ports)
        }
        for ports in _ALL_PORTS
    }
    for_0, for_1 = np.transpose([it.marks for (row, _), it in seam["N"].items() if it.side and row <= 0])
    differs = sat.new(len(for_0))
    sat.add(-differs, for_0, for_1)
    sat.add(-differs, -for_0, -for_1)
    sat.clause(differs)
    return seam


def settled(seam: Seam, values: Values) -> Seam:
    """An open seam as a model has it."""

    def constant(shared: Shared) -> Shared:
        *symbols, for_0, for_1 = np.where(values(np.array(shared.symbols + shared.marks)), TRUE, FALSE).tolist()
        return Shared(tuple(symbols), shared.side, (for_0, for_1))

    return {ports: {cell: constant(shared) for cell, shared in cells.items()} for ports, cells in seam.items()}


def seam_of_set(stamper: Stamper, alphabet: str, ports: str) -> Seam:
    """What the set's tiles have in common at each side: the new tile must have it too, and may count on it."""
    pitch = stamper.tiles.pitch
    tiles = list(stamper.tiles.tiles.values())
    frame = stamper.origin  # the board may end this far beyond a closed side
    depth = min(_DEEPEST, (pitch - 1) // 2)
    cells = {}
    for down, right in product((-1, 1), repeat=2):
        for cell, shared in _common(stamper, alphabet, tiles, "").items():
            cells[cell[0] + down * pitch, cell[1] + right * pitch] = shared
    cells = {cell: shared for cell, shared in cells.items() if -frame <= min(cell) and max(cell) <= pitch + frame}
    for side, (down, right) in zip(SIDES, STEPS):
        alike = [tile for tile in tiles if (side in tile.ports) == (side in ports)]
        for cell, shared in _common(stamper, alphabet, alike, side if side in ports else "").items():
            if _depth(cell, side, pitch) <= depth:
                cells[cell] = shared
        facing = [tile for tile in tiles if (OPPOSITE[side] in tile.ports) == (side in ports)]
        for cell, shared in _common(stamper, alphabet, facing, OPPOSITE[side] if side in ports else "").items():
            if 0 < _depth(cell, OPPOSITE[side], pitch) <= (depth if side in ports else frame):
                cells[cell[0] + down * pitch, cell[1] + right * pitch] = shared._replace(side=shared.side and side)
    return {ports: cells}


def _depth(cell: Cell, side: str, pitch: int) -> int:
    row, column = cell
    return {"N": row, "E": pitch - column, "S": pitch - row, "W": column}[side]


def _common(stamper: Stamper, alphabet: str, tiles: list[Tile], side: str) -> dict[Cell, Shared]:
    """The cells that have one symbol in all these tiles, and a mark that depends on nothing but one port."""
    seen: dict[Cell, set[tuple[str, int, bool]]] = {}
    for tile in tiles:
        for index in range(len(tile.rows)):
            for (row, column), mark in np.ndenumerate(stamper.shown(tile, index)):
                values = [tile.rows[index][tile.ports.index(side)]] if side else [0, 1]
                seen.setdefault((row, column), set()).update((tile.picture[row][column], v, mark) for v in values)
    common = {}
    for cell, found in seen.items():
        if len(found) == len({value for _, value, _ in found}) == 2 and len({symbol for symbol, _, _ in found}) == 1:
            (symbol, _, for_0), (_, _, for_1) = sorted(found)
            symbols = tuple(TRUE if other == symbol else FALSE for other in alphabet)
            marks = TRUE if for_0 else FALSE, TRUE if for_1 else FALSE
            common[cell] = Shared(symbols, side if for_0 != for_1 else "", marks)
    return common
