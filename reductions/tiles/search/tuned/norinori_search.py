"""Annealing over the partitions of a Norinori tile.

The walls leave few enough ways to place dominoes that all can be listed once. A set of them is then the bits of
one integer, and each region strikes out those that do not give it two shaded cells.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from random import Random
from string import ascii_letters

import numpy as np

from gadgets.norinori_lits.region_ports import with_walls
from gadgets.pictures import Picture, drawn
from gadgets.tiles import Tile
from reductions.support import progress
from reductions.support.grid import Cell, around
from reductions.tiles.search.goal import Goal, SearchMethod
from reductions.tiles.search.tuned.annealing import Scale, allowance

_HEAT, _STRAY, _GROWTH = 0.11, 0.35, 0.1
_ADAPT_EVERY = 2000


class _BitSquare:
    """A region is a mask of cells, with a spare bit after each row so that shifts do not wrap round."""

    def __init__(self, goal: Goal) -> None:
        self.pitch = goal.tiles.pitch
        wall = {(row, column) for row, column in goal.tiles.numbers("wall", 2)}
        cells = set(product(range(self.pitch), range(self.pitch))) - wall
        self.walls = [self.bit(a) | self.bit(b) for a in wall for b in around(a)[1:3] if b in wall]  # they are dominoes
        self.cells = [self.bit(cell) for cell in sorted(cells)]
        self.free = sum(self.cells)
        row, column = goal.tiles.numbers("port", 2)[0]
        port_cells = {"N": (0, column), "E": (row, self.pitch - 1), "S": (self.pitch - 1, column), "W": (row, 0)}
        self.ports = [(side, self.bit(port_cells[side])) for side in goal.tile.ports]

        dead = _never_shaded(wall, self.pitch)
        gaps = _gaps(dead, self.pitch)
        live = sorted((cells - dead) | set(gaps))
        shaded = _shadings(tuple(live))
        self.shaded = {self.bit(cell): _as_integer(column) for cell, column in zip(live, shaded.T) if cell in cells}
        self.everything = (1 << len(shaded)) - 1
        self.at_gap = 0
        for cell in gaps.values():
            self.at_gap |= self.shaded[self.bit(cell)]
        self.live = sum(self.shaded)
        self._tally = lru_cache(1 << 14)(self._count)

    def bit(self, cell: Cell) -> int:
        return 1 << cell[0] * (self.pitch + 1) + cell[1]

    def rim(self, region: int) -> int:
        return (region << 1 | region >> 1 | region << self.pitch + 1 | region >> self.pitch + 1) & self.free & ~region

    def connected(self, region: int) -> bool:
        reached = region & -region
        while more := self.rim(reached) & region:
            reached |= more
        return reached == region

    def _count(self, cells: int) -> tuple[int, int, int]:
        """The shadings with none, one and two of these cells."""
        if not cells:
            return self.everything, 0, 0
        none, one, two = self._tally(cells & cells - 1)
        shaded = self.shaded[cells & -cells]
        return none ^ none & shaded, one ^ (one ^ none) & shaded, two ^ (two ^ one) & shaded

    def counts(self, regions: list[int]) -> list[int]:
        """The fillings by port state. The first regions are those of the ports."""
        possible = self.everything
        for region in regions[len(self.ports) :]:
            possible &= self._tally(region & self.live)[2]
        states = [possible & ~self.at_gap]
        for (side, _), region in zip(self.ports, regions):
            none, one, two = self._tally(region & self.live)
            possible &= none | two if side in "NW" else none | one | two
            states = [state & held for held in ((none, two) if side in "NW" else (two, none)) for state in states]
        counts = [state.bit_count() for state in states]
        return [*counts, possible.bit_count() - sum(counts)]

    def picture(self, regions: list[int]) -> Picture:
        named = list(zip(ascii_letters, sorted(self.walls + regions, key=lambda region: region & -region)))
        return drawn(self.pitch, self.pitch, lambda cell: next(name for name, cells in named if cells & self.bit(cell)))


def _never_shaded(wall: set[Cell], pitch: int) -> set[Cell]:
    """The cells beside a wall of this tile, or of one to its east or south."""
    walls = {(row + down, column + right) for row, column in wall for down, right in product((0, pitch), repeat=2)}
    return {cell for part in walls for cell in around(part)} - walls


def _gaps(dead: set[Cell], pitch: int) -> dict[Cell, Cell]:
    """The cells just beyond the east and south edge that the walls do not shield, and the cells that they face."""
    facing = {(place, pitch): (place, pitch - 1) for place in range(pitch)}
    facing |= {(pitch, place): (pitch - 1, place) for place in range(pitch)}
    return {beyond: inside for beyond, inside in facing.items() if not {inside, beyond} & dead}


def _as_integer(bits: np.ndarray) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


@cache
def _shadings(live: tuple[Cell, ...]) -> np.ndarray:
    """Every set of dominoes that do not touch, as a row of flags."""
    shaded = np.zeros((1, len(live)), bool)
    for first, second in ((a, b) for a in live for b in around(a)[1:3] if b in live):
        near = [index for index, cell in enumerate(live) if cell in around(first) + around(second)]
        more = shaded[~shaded[:, near].any(axis=1)]
        more[:, [live.index(first), live.index(second)]] = True
        shaded = np.concatenate([shaded, more])
    return shaded


def _first_partition(square: _BitSquare, rng: Random) -> list[int]:
    regions = [cell for _, cell in square.ports]
    regions += rng.sample([cell for cell in square.cells if cell not in regions], 2)
    while left := square.free & ~sum(regions):
        cell = rng.choice([cell for cell in square.cells if cell & left])
        if beside := [index for index, region in enumerate(regions) if square.rim(region) & cell]:
            regions[rng.choice(beside)] |= cell
    return regions


def _moved(square: _BitSquare, regions: list[int], rng: Random) -> list[int] | None:
    """Move a cell or a few to a neighbouring region or to a new one, or merge two regions."""
    cells, roll, ports = rng.choice(square.cells), rng.random(), len(square.ports)
    source = next(index for index, region in enumerate(regions) if region & cells)
    if roll < 0.05:
        cells = regions[source]
    elif roll < 0.45:
        for _ in range(rng.randint(1, 4)):
            cells |= rng.choice([*_bits(square.rim(cells) & regions[source])] or [0])
    if source < ports and cells & square.ports[source][1]:
        return None
    rim, changed = square.rim(cells), regions.copy()
    targets = [index for index, region in enumerate(regions) if region & rim and index != source]
    changed[source] ^= cells
    if 0.05 <= roll < 0.25:
        changed.append(cells)
    elif targets:
        changed[rng.choice(targets)] |= cells
    else:
        return None
    return [region for region in changed if region] if square.connected(changed[source]) else None


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """A step is one move."""
    rng, square, scale = Random(seed), _BitSquare(goal), Scale(goal.tile, _STRAY, _GROWTH)
    regions = _first_partition(square, rng)
    counts = square.counts(regions)
    for step in range(steps):
        if step % _ADAPT_EVERY == 0:
            progress.report(f"annealing: step {step:,}")
            scale.adapt(counts)
            cost = scale.cost(counts)
        if changed := _moved(square, regions, rng):
            tried = square.counts(changed)
            if any(tried) and (price := scale.cost(tried)) <= cost + allowance(rng, _HEAT):
                regions, counts, cost = changed, tried, price
                if not cost:
                    yield with_walls(goal.drawn(square.picture(regions)), goal.tiles)
            elif not any(counts):
                regions = changed


METHOD = SearchMethod("annealing", search, steps=1_000_000)
