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
from reductions.tiles.search.tuned.annealing import AdaptiveCost, allowance

_HEAT = 0.11
_STRAY_COST = 0.35
_GROWTH = 0.1
_ADAPT_EVERY = 2000

# A roll from 0 to 1 picks the kind of move.
_MERGE_BELOW = 0.05  # a whole region joins a neighbour
_SPLIT_BELOW = 0.25  # else a few cells become a new region
_SEVERAL_BELOW = 0.45  # else a few cells join a neighbour; and else one cell does


class _BitSquare:
    """A tile's square as a bitboard, with all the shadings that its walls allow.

    A region is a mask of cells, with a spare bit after each row so that shifts do not wrap round.
    A set of shadings is a mask too, with a bit for each.

    Attributes:
        walls: the regions that every tile has: dominoes, which are always shaded.
        cells: the bit of each other cell. `free` is their union.
        ports: the side and the cell of each.
        shaded: for each cell that can be shaded, the shadings in which it is. `live` is the union of these cells.
        everything: all shadings.
        at_gap: the shadings that have a cell at one of the `_gaps`. They count for no port state.
    """

    def __init__(self, goal: Goal) -> None:
        self.pitch = goal.tiles.pitch
        wall = {(row, column) for row, column in goal.tiles.numbers("wall", 2)}
        cells = set(product(range(self.pitch), range(self.pitch))) - wall
        self.walls = [self.bit(a) | self.bit(b) for a in wall for b in _right_and_below(a) if b in wall]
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
        return 1 << (cell[0] * (self.pitch + 1) + cell[1])

    def rim(self, region: int) -> int:
        """The free cells that touch a region from outside."""
        stride = self.pitch + 1
        beside = (region << 1) | (region >> 1) | (region << stride) | (region >> stride)
        return beside & self.free & ~region

    def connected(self, region: int) -> bool:
        reached = region & -region  # its lowest bit
        while more := self.rim(reached) & region:
            reached |= more
        return reached == region

    def _count(self, cells: int) -> tuple[int, int, int]:
        """The shadings with none, one and two of these cells."""
        if not cells:
            return self.everything, 0, 0
        first = cells & -cells
        none, one, two = self._tally(cells ^ first)
        shaded = self.shaded[first]
        # Where the first cell is shaded, each count moves up by one: a ^ ((a ^ b) & shaded) is b there, and else a.
        return none ^ (none & shaded), one ^ ((one ^ none) & shaded), two ^ ((two ^ one) & shaded)

    def counts(self, regions: list[int]) -> list[int]:
        """How many fillings there are in each port state, and in none. The first regions are those of the ports."""
        possible = self.everything
        for region in regions[len(self.ports) :]:
            possible &= self._tally(region & self.live)[2]
        states = [possible & ~self.at_gap]
        for (side, _), region in zip(self.ports, regions):
            none, one, two = self._tally(region & self.live)
            if side in "NW":  # the earlier tile shades both cells of the port's region, or neither
                possible &= none | two
                by_value = none, two
            else:
                possible &= none | one | two
                by_value = two, none
            states = [state & shadings for shadings in by_value for state in states]
        counts = [state.bit_count() for state in states]
        return [*counts, possible.bit_count() - sum(counts)]

    def picture(self, regions: list[int]) -> Picture:
        """The square with a letter for each region, in the order of their first cells."""
        in_order = sorted(self.walls + regions, key=lambda region: region & -region)
        named = list(zip(ascii_letters, in_order))

        def letter(cell: Cell) -> str:
            return next(name for name, region in named if region & self.bit(cell))

        return drawn(self.pitch, self.pitch, letter)


def _right_and_below(cell: Cell) -> list[Cell]:
    row, column = cell
    return [(row, column + 1), (row + 1, column)]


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
    dominoes = [(a, b) for a in live for b in _right_and_below(a) if b in live]
    for first, second in dominoes:
        near = [index for index, cell in enumerate(live) if cell in around(first) + around(second)]
        more = shaded[~shaded[:, near].any(axis=1)]
        more[:, [live.index(first), live.index(second)]] = True
        shaded = np.concatenate([shaded, more])
    return shaded


def _first_partition(square: _BitSquare, rng: Random) -> list[int]:
    """Random regions, grown from the cells of the ports and from two more."""
    regions = [cell for _, cell in square.ports]
    regions += rng.sample([cell for cell in square.cells if cell not in regions], 2)
    while left := square.free & ~sum(regions):
        cell = rng.choice([cell for cell in square.cells if cell & left])
        if beside := [index for index, region in enumerate(regions) if square.rim(region) & cell]:
            regions[rng.choice(beside)] |= cell
    return regions


def _moved(square: _BitSquare, regions: list[int], rng: Random) -> list[int] | None:
    """The regions after a random move, or None if that is not allowed.

    It gives a cell or a few to a neighbouring region or to a new one, or merges two regions.
    """
    cells = rng.choice(square.cells)
    roll = rng.random()
    source = next(index for index, region in enumerate(regions) if region & cells)
    if roll < _MERGE_BELOW:
        cells = regions[source]
    elif roll < _SEVERAL_BELOW:
        for _ in range(rng.randint(1, 4)):
            cells |= rng.choice([*_bits(square.rim(cells) & regions[source])] or [0])
    if source < len(square.ports) and cells & square.ports[source][1]:  # a port's cell stays in its region
        return None
    rim = square.rim(cells)
    changed = regions.copy()
    targets = [index for index, region in enumerate(regions) if region & rim and index != source]
    changed[source] ^= cells
    if _MERGE_BELOW <= roll < _SPLIT_BELOW:
        changed.append(cells)
    elif targets:
        changed[rng.choice(targets)] |= cells
    else:
        return None
    return [region for region in changed if region] if square.connected(changed[source]) else None


def _bits(mask: int) -> Iterator[int]:
    """Each set bit of a mask, from the lowest up."""
    while mask:
        yield mask & -mask
        mask &= mask - 1


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """Tiles whose fillings are just the wanted ones. A step tries one move, and takes it by the Metropolis rule."""
    rng = Random(seed)
    square = _BitSquare(goal)
    objective = AdaptiveCost(goal.tile, _STRAY_COST, _GROWTH)
    regions = _first_partition(square, rng)
    counts = square.counts(regions)
    for step in range(steps):
        if step % _ADAPT_EVERY == 0:
            progress.report(f"annealing: step {step:,}")
            objective.adapt(counts)
            cost = objective.cost(counts)
        if not (changed := _moved(square, regions, rng)):
            continue
        new_counts = square.counts(changed)
        if any(new_counts):
            new_cost = objective.cost(new_counts)
            if new_cost <= cost + allowance(rng, _HEAT):
                regions, counts, cost = changed, new_counts, new_cost
                if not cost:
                    yield with_walls(goal.drawn(square.picture(regions)), goal.tiles)
                continue
        if not any(counts):  # until there is a filling, the walk is random
            regions = changed


METHOD = SearchMethod("annealing", search, steps=1_000_000)
