"""The seam: what a tile has in common with its neighbours. It is sought within an outline, or read off a set.

An *outline*, a `Ring` or a `Line`, says which cells are shared and which of them follow a port. It leaves open what
they hold. A seam is *settled* as far as that has been chosen.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from gadgets.tiles import OPPOSITE, SIDES, Tile
from reductions.rules.expressions import LEFT, UP, Offset
from reductions.rules.gates import constants
from reductions.support.grid import STEPS, Array, Cell, shifted
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.template import plain_symbols
from reductions.tiles.stamper import Stamper

_ALL_PORTS = ["".join(ports) for count in range(5) for ports in combinations(SIDES, count)]
_DEEPEST = 2  # how far from a side a set is searched for what its tiles have in common
_WIDEST_PORT = 4


class SeamCell(NamedTuple):
    """The part that a shared cell plays. Cells with one key hold the same, in all tiles."""

    key: Hashable
    side: str  # of the port on which its bits depend, if there is one
    shares_clue: bool  # or else only the kind of its symbol
    bridge: Offset | None = None  # the side on which its room must go on, into the earlier tile


class SharedLiterals(NamedTuple):
    """What a shared cell holds, as literals or as constants."""

    symbols: list[int]  # a literal for each
    bits_by_value: list[list[int]]  # for the port's values 0 and 1


class Seam(NamedTuple):
    """The shared cells of all tiles of a set, and what they hold as far as that is settled.

    For each choice of ports, `cells` has the shared cells, counted from the tile's top left. Some lie outside it.
    """

    pitch: int
    overlap: int
    cells: Mapping[str, Mapping[Cell, SeamCell]]
    settled: Mapping[Hashable, SharedLiterals]  # by key, as constants

    def reach(self, ports: str) -> int:
        """How far the shared cells go beyond a picture."""
        last = self.pitch + self.overlap - 1
        beyond = [max(-min(cell), max(cell) - last) for cell in self.cells[ports]]
        return max([0, *beyond])


class Ring(NamedTuple):
    """An outline in which tiles do not overlap. Their outermost cells share their bits, and no clues.

    A port keeps to the middle of its side. For rules that see far, the ring has more than one of a tile's `first`
    lines, or of its `last`. With `bridges`, a room of two cells lies across the very middle of each port.
    """

    pitch: int
    first: int = 1
    last: int = 1
    bridges: bool = False

    def __str__(self) -> str:
        return f"pitch {self.pitch}, a ring"

    def seam(self) -> Seam:
        """Its seam, with nothing settled."""
        return Seam(self.pitch, 0, {ports: dict(self._cells(ports)) for ports in _ALL_PORTS}, {})

    def _cells(self, ports: str) -> Iterator[tuple[Cell, SeamCell]]:
        """The ring of a tile with these ports, and the lines of its neighbours' rings that face it."""
        pitch = self.pitch
        inner_lines = range(self.first, pitch - self.last)
        port_width = _WIDEST_PORT * max(self.first, self.last)
        for row, column in product(range(-self.last, pitch + self.first), repeat=2):
            on_row = row % pitch not in inner_lines
            on_column = column % pitch not in inner_lines
            if on_row:
                side = "N" if row < self.first else "S"
                along, across, back = column, row, UP
            elif on_column:
                side = "W" if column < self.first else "E"
                along, across, back = row, column, LEFT
            else:
                continue
            from_middle = 2 * along - (pitch - 1 + self.first - self.last)  # in half cells
            is_corner = on_row and on_column
            is_port = side in ports and not is_corner and abs(from_middle) < port_width
            is_hub = self.bridges and is_port and from_middle in (0, 1) and across % pitch == 0
            key = row % pitch, column % pitch, is_port
            yield (row, column), SeamCell(key, side if is_port else "", is_hub, back if is_hub else None)


class Line(NamedTuple):
    """An outline in which tiles overlap in a line.

    They share the clues on that, on `band` lines on either side, and on a patch round each port. The patch reaches
    `along` cells along the line, and `across` off it. With band 0, along 0 and across 1:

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
        """Its seam, with nothing settled."""
        return Seam(self.pitch, 1, {ports: dict(self.cells(ports)) for ports in _ALL_PORTS}, {})

    def cells(self, ports: str) -> Iterator[tuple[Cell, SeamCell]]:
        """The shared cells of a tile with these ports. One comes twice if two parts of the outline collide."""
        band = range(-self.band, self.band + 1)
        for top, left, down, right in product((0, self.pitch), (0, self.pitch), band, band):
            yield (top + down, left + right), SeamCell(("corner", min(down, right), max(down, right)), "", True)
        middle = self.pitch // 2
        line = set(product(range(self.band + 1, self.pitch - self.band), band))
        patch_places = range(middle - self.along, middle + self.along + 1)
        patch = set(product(patch_places, range(-self.across, self.across + 1)))
        for side in SIDES:
            is_port = side in ports
            for place, depth in sorted(line | patch if is_port else line):
                offset = depth + self.pitch if side in "ES" else depth
                cell = (offset, place) if side in "NS" else (place, offset)
                yield cell, SeamCell((is_port, place, depth), side if is_port else "", True)


Outline = Ring | Line


def lines(pitch: int) -> list[Line]:
    """The outlines with an overlap that fit a pitch, the plainest first."""
    fitting = []
    for band, along, across in (0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 0, 2):
        line = Line(pitch, band, along, across)
        cells = [cell for cell, _ in line.cells(SIDES)]
        if pitch > 2 * line.across and len(set(cells)) == len(cells):
            fitting.append(line)
    return fitting


def seam_within(space: SearchSpace, stamper: Stamper, outline: Outline) -> Seam | None:
    """An outline's seam, settled as far as some drawn tiles show it. None if they do not keep to the outline."""
    seam = outline.seam()
    settled: dict[Hashable, SharedLiterals] = {}
    for tile in stamper.tiles.tiles.values():
        symbols = space.symbols_in(stamper, tile)
        indices = range(len(tile.rows))
        fillings = np.array([space.bits_in(stamper, tile, index) for index in indices])
        for cell, seam_cell in seam.cells[tile.ports].items():
            if min(cell) < 0 or max(cell) >= stamper.size:
                continue
            bits = fillings[:, :, *cell]
            if seam_cell.side:
                values = np.array([tile.value(index, seam_cell.side) for index in indices])
                seen_by_value = [np.unique(bits[values == value], axis=0) for value in (0, 1)]
            else:
                seen_by_value = [np.unique(bits, axis=0)] * 2
            if not all(map(len, seen_by_value)):  # a constant shows only one of its port's values
                continue
            if any(len(seen) > 1 for seen in seen_by_value):
                return None
            symbol = symbols[cell] if seam_cell.shares_clue else plain_symbols(space)[symbols[cell]]
            shared = _as_constants(space, symbol, [seen[0] for seen in seen_by_value])
            if settled.setdefault(seam_cell.key, shared) != shared:
                return None
    return seam._replace(settled=settled)


def _as_constants(space: SearchSpace, symbol: int, bits_by_value: list[Array]) -> SharedLiterals:
    is_symbol = constants(np.arange(space.symbol_count) == symbol).tolist()
    return SharedLiterals(is_symbol, [constants(bits).tolist() for bits in bits_by_value])


class _Common(NamedTuple):
    """A cell that some tiles have in common, and what it holds."""

    seam_cell: SeamCell
    shared: SharedLiterals


def seam_of_set(space: SearchSpace, stamper: Stamper, ports: str, lines_freed: int = 0) -> Seam:
    """The settled seam for a new tile with these ports: what the set's tiles have in common at each side.

    The new tile must have it too, and may count on it. Few tiles have much in common by chance, so the new tile may
    be freed from the innermost lines of that.
    """
    pitch = stamper.pitch
    overlap = stamper.tiles.overlap
    tiles = list(stamper.tiles.tiles.values())
    frame = 1 if stamper.origin or space.has_rooms else 0  # the board may end this far beyond a closed side
    depth = min(_DEEPEST, (pitch - 1) // 2) if overlap else 0

    def within(side: str, deep: int, cells: dict[Cell, _Common]) -> dict[Cell, _Common]:
        return {cell: common for cell, common in cells.items() if _depth(cell, side, stamper.size) <= deep}

    # A diagonal neighbour may be any tile.
    cells = {}
    in_all = _common(space, stamper, tiles)
    for down, right in product((-1, 1), repeat=2):
        for (row, column), common in in_all.items():
            place = row + down * pitch, column + right * pitch
            if -frame <= min(place) and max(place) < stamper.size + frame:
                cells[place] = common

    for side, (down, right) in zip(SIDES, STEPS):
        is_port = side in ports
        opposite = OPPOSITE[side]

        # What the new tile may count on in its neighbour.
        facing = [tile for tile in tiles if (opposite in tile.ports) == is_port]
        beyond = _common(space, stamper, facing, opposite if is_port else "")
        depth_beyond = depth if is_port else frame + overlap - 1
        for (row, column), (seam_cell, shared) in within(opposite, depth_beyond, beyond).items():
            place = row + down * pitch, column + right * pitch
            cells[place] = _Common(seam_cell._replace(side=side if seam_cell.side else ""), shared)

        # What the neighbour may count on in the new tile.
        alike = [tile for tile in tiles if (side in tile.ports) == is_port]
        inside = _common(space, stamper, alike, side if is_port else "")
        cells |= within(side, max(depth - lines_freed, 0), inside)

    seam_cells = {cell: common.seam_cell._replace(key=cell) for cell, common in cells.items()}
    return Seam(pitch, overlap, {ports: seam_cells}, {cell: common.shared for cell, common in cells.items()})


def _depth(cell: Cell, side: str, size: int) -> int:
    """How many lines lie between a cell and one side of a picture."""
    row, column = cell
    return {"N": row, "E": size - 1 - column, "S": size - 1 - row, "W": column}[side]


def _common(space: SearchSpace, stamper: Stamper, tiles: list[Tile], side: str = "") -> dict[Cell, _Common]:
    """The cells that have one symbol in all these tiles, and bits that depend on nothing but the port on `side`.

    Where tiles do not overlap, one kind of symbol is enough, but for a room that goes on in the neighbour.
    """
    stored = [(tile, index) for tile in tiles for index in range(len(tile.rows))]
    if not stored:
        return {}
    symbols = np.array([space.symbols_in(stamper, tile) for tile in tiles])
    fillings = np.array([space.bits_in(stamper, tile, index) for tile, index in stored])
    if side:
        values = np.array([tile.value(index, side) for tile, index in stored])
        by_value = [fillings[values == value] for value in (0, 1)]
    else:
        by_value = [fillings, fillings]
    if not all(map(len, by_value)):  # constants show only one of their port's values
        return {}

    shares_clues = np.full(symbols.shape[1:], bool(stamper.tiles.overlap))
    if space.has_rooms:
        for step in STEPS:
            is_on_that_rim = shifted(np.zeros_like(shares_clues), step, True)
            shares_clues |= is_on_that_rim & space.reaching(step)[symbols].all(axis=0)
    kinds = np.where(shares_clues, symbols, plain_symbols(space)[symbols])
    is_common = (kinds == kinds[0]).all(axis=0)
    for group in by_value:
        is_common &= (group == group[0]).all(axis=(0, 1))

    common = {}
    for row, column in np.argwhere(is_common).tolist():
        shared = _as_constants(space, kinds[0, row, column], [group[0, :, row, column] for group in by_value])
        for_0, for_1 = shared.bits_by_value
        seam_cell = SeamCell(None, side if for_0 != for_1 else "", bool(shares_clues[row, column]))
        common[row, column] = _Common(seam_cell, shared)
    return common
