"""What a tile has in common with its neighbours: sought within an outline, or read off a set."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from gadgets.tiles import OPPOSITE, SIDES, Tile
from reductions.rules.expressions import LEFT, UP, Offset
from reductions.rules.gates import constants
from reductions.support.grid import STEPS, Cell, shifted
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.template import plain_symbols
from reductions.tiles.stamper import Stamper

_ALL_PORTS = ["".join(ports) for count in range(5) for ports in combinations(SIDES, count)]
_DEEPEST = 2  # how far from a side a set is searched for what its tiles have in common
_WIDEST_PORT = 4


class Name(NamedTuple):
    """Of a shared cell. Cells with one key hold the same, in all tiles."""

    key: Hashable
    side: str  # of the port on which its paint depends, if there is one
    shares_clue: bool  # or else only the kind of its symbol
    bridge: Offset | None = None  # the side on which its room must go on, into the earlier tile


class Shared(NamedTuple):
    symbols: list[int]  # a literal for each
    paints: list[list[int]]  # for the port's values 0 and 1


class Seam(NamedTuple):
    """For each choice of ports, `names` has the shared cells, counted from the tile's top left. Some lie outside it."""

    pitch: int
    overlap: int
    names: Mapping[str, Mapping[Cell, Name]]
    settled: Mapping[Hashable, Shared]  # by key, as constants

    def reach(self, ports: str) -> int:
        """How far the shared cells go beyond a picture."""
        last = self.pitch + self.overlap - 1
        return max([0, *(max(-min(cell), max(cell) - last) for cell in self.names[ports])])


class Ring(NamedTuple):
    """Tiles do not overlap. Their outermost cells share the paint, and no clues. A port keeps to the middle.

    For rules that see far, the ring has more than one of a tile's `first` lines, or of its `last`.
    With `bridges`, a room of two cells lies across the very middle of each port.
    """

    pitch: int
    first: int = 1
    last: int = 1
    bridges: bool = False

    def __str__(self) -> str:
        return f"pitch {self.pitch}, a ring"

    def seam(self) -> Seam:
        return Seam(self.pitch, 0, {ports: dict(self._names(ports)) for ports in _ALL_PORTS}, {})

    def _names(self, ports: str) -> Iterator[tuple[Cell, Name]]:
        pitch = self.pitch
        for row, column in product(range(-self.last, pitch + self.first), repeat=2):
            on_row, on_column = (not self.first <= place % pitch < pitch - self.last for place in (row, column))
            if on_row or on_column:
                side = "NS"[row >= self.first] if on_row else "WE"[column >= self.first]
                along, across = (column, row) if on_row else (row, column)
                from_middle = 2 * along - (pitch - 1 + self.first - self.last)
                is_port = (
                    side in ports
                    and on_row != on_column
                    and abs(from_middle) < _WIDEST_PORT * max(self.first, self.last)
                )
                is_hub = self.bridges and is_port and from_middle in (0, 1) and across % pitch == 0
                bridge = (UP if on_row else LEFT) if is_hub else None
                yield (row, column), Name((row % pitch, column % pitch, is_port), side * is_port, is_hub, bridge)


class Line(NamedTuple):
    """Tiles overlap in a line. They share the clues on it, `band` lines on either side, and a patch round each port.

    band 0, along 0, across 1          the patch reaches `along` cells along the line, and `across` off it
          . . p . .
          s s p s s
          . . p . .
    """

    pitch: int
    band: int
    along: int
    across: int

    def __str__(self) -> str:
        lines = f"a seam of {2 * self.band + 1} lines" if self.band else "a seam of one line"
        return f"pitch {self.pitch}, {lines}, ports of {2 * self.along + 1} by {2 * self.across + 1}"

    def seam(self) -> Seam:
        return Seam(self.pitch, 1, {ports: dict(self.names(ports)) for ports in _ALL_PORTS}, {})

    def names(self, ports: str) -> Iterator[tuple[Cell, Name]]:
        band = range(-self.band, self.band + 1)
        for top, left, down, right in product((0, self.pitch), (0, self.pitch), band, band):
            yield (top + down, left + right), Name(("corner", min(down, right), max(down, right)), "", True)
        middle = self.pitch // 2
        line = set(product(range(self.band + 1, self.pitch - self.band), band))
        patch = set(product(range(middle - self.along, middle + self.along + 1), range(-self.across, self.across + 1)))
        for side in SIDES:
            is_port = side in ports
            for place, depth in sorted(line | patch if is_port else line):
                offset = depth + self.pitch if side in "ES" else depth
                cell = (offset, place) if side in "NS" else (place, offset)
                yield cell, Name((is_port, place, depth), side * is_port, True)


Outline = Ring | Line


def lines(pitch: int) -> list[Line]:
    """Those that fit a pitch, the plainest first."""
    fitting = []
    for size in (0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 0, 2):
        line = Line(pitch, *size)
        cells = [cell for cell, _ in line.names(SIDES)]
        if pitch > 2 * line.across and len(set(cells)) == len(cells):
            fitting.append(line)
    return fitting


def seam_within(problem: SearchSpace, stamper: Stamper, outline: Outline) -> Seam | None:
    """An outline's seam, settled as far as some drawn tiles show it. None if they do not keep to the outline."""
    seam = outline.seam()
    settled: dict[Hashable, Shared] = {}
    for tile in stamper.tiles.tiles.values():
        symbols = problem.symbols_in(stamper, tile)
        paints = np.array([problem.paint_in(stamper, tile, row) for row in range(len(tile.rows))])
        for cell, name in seam.names[tile.ports].items():
            if min(cell) < 0 or max(cell) >= stamper.size:
                continue
            values = np.array([tile.value(row, name.side) if name.side else 0 for row in range(len(tile.rows))])
            by_value = [np.unique(paints[values == value * bool(name.side)][:, :, *cell], axis=0) for value in (0, 1)]
            if not all(map(len, by_value)):  # a constant shows only one of its port's values
                continue
            symbol = symbols[cell] if name.shares_clue else plain_symbols(problem)[symbols[cell]]
            is_symbol = constants(np.arange(problem.symbol_count) == symbol).tolist()
            shared = Shared(is_symbol, [constants(some[0]).tolist() for some in by_value])
            if max(map(len, by_value)) > 1 or settled.setdefault(name.key, shared) != shared:
                return None
    return seam._replace(settled=settled)


class _Common(NamedTuple):
    name: Name
    shared: Shared


def seam_of_set(problem: SearchSpace, stamper: Stamper, ports: str, lines_freed: int = 0) -> Seam:
    """What the set's tiles have in common at each side: the new tile must have it too, and may count on it.

    Few tiles have much in common by chance, so the new tile may be freed from the innermost lines of that.
    """
    pitch, overlap = stamper.pitch, stamper.tiles.overlap
    tiles = list(stamper.tiles.tiles.values())
    frame = min(stamper.origin + problem.has_rooms, 1)  # the board may end this far beyond a closed side
    depth = min(_DEEPEST, (pitch - 1) // 2) if overlap else 0

    def within(side: str, deep: int, cells: dict[Cell, _Common]) -> dict[Cell, _Common]:
        last = stamper.size - 1
        depths = {(r, c): {"N": r, "E": last - c, "S": last - r, "W": c}[side] for r, c in cells}
        return {cell: cells[cell] for cell, found in depths.items() if found <= deep}

    cells = {}
    for (down, right), (cell, common) in product(product((-1, 1), repeat=2), _common(problem, stamper, tiles).items()):
        cells[cell[0] + down * pitch, cell[1] + right * pitch] = common
    cells = {cell: it for cell, it in cells.items() if -frame <= min(cell) and max(cell) < stamper.size + frame}
    for side, (down, right) in zip(SIDES, STEPS):
        is_port = side in ports
        facing = [tile for tile in tiles if (OPPOSITE[side] in tile.ports) == is_port]
        beyond = _common(problem, stamper, facing, OPPOSITE[side] * is_port)
        for cell, (name, shared) in within(OPPOSITE[side], depth if is_port else frame + overlap - 1, beyond).items():
            place = cell[0] + down * pitch, cell[1] + right * pitch
            cells[place] = _Common(name._replace(side=name.side and side), shared)
        alike = [tile for tile in tiles if (side in tile.ports) == is_port]
        cells |= within(side, max(depth - lines_freed, 0), _common(problem, stamper, alike, side * is_port))
    names = {cell: common.name._replace(key=cell) for cell, common in cells.items()}
    return Seam(pitch, overlap, {ports: names}, {cell: common.shared for cell, common in cells.items()})


def _common(problem: SearchSpace, stamper: Stamper, tiles: list[Tile], side: str = "") -> dict[Cell, _Common]:
    """The cells that have one symbol in all these tiles, and paint that depends on nothing but one port.

    Where tiles do not overlap, one kind of symbol is enough, but for a room that goes on in the neighbour.
    """
    rows = [(tile, row) for tile in tiles for row in range(len(tile.rows))]
    if not rows:
        return {}
    symbols = np.array([problem.symbols_in(stamper, tile) for tile in tiles])
    paints = np.array([problem.paint_in(stamper, tile, row) for tile, row in rows])
    values = np.array([tile.value(row, side) for tile, row in rows if side])
    by_value = [paints[values == value] if side else paints for value in (0, 1)]
    shares_clues = np.full(symbols.shape[1:], bool(stamper.tiles.overlap))
    for step in STEPS if problem.has_rooms else ():
        is_on_that_rim = shifted(np.zeros_like(shares_clues), step, True)
        shares_clues |= is_on_that_rim & problem.reaching(step)[symbols].all(axis=0)
    kinds = np.where(shares_clues, symbols, plain_symbols(problem)[symbols])
    is_common = (kinds == kinds[0]).all(axis=0)
    for some in by_value:
        is_common &= (some == some[0]).all(axis=(0, 1)) if len(some) else False
    common = {}
    for row, column in np.argwhere(is_common).tolist():
        for_0, for_1 = (constants(some[0, :, row, column]).tolist() for some in by_value)
        shared = Shared(constants(np.arange(problem.symbol_count) == kinds[0, row, column]).tolist(), [for_0, for_1])
        name = Name(None, side if for_0 != for_1 else "", bool(shares_clues[row, column]))
        common[row, column] = _Common(name, shared)
    return common
