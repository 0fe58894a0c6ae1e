"""Traces the signal through square tiles: each kind of tile once, and then pasted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from gadgets.tiles import OPPOSITE, SIDES, Tile, port_state
from reductions.constructions.tracing import (
    FIXED,
    OwnerNumbers,
    Segment,
    Trace,
    nearest_ports,
    shortest_tree,
    two_states,
)
from reductions.layout.plan import CROSSING, Plan
from reductions.support.grid import STEPS, Array
from reductions.tiles.stamper import Stamper, paste

_INNER = len(SIDES)  # in place of a side, for what follows no single port
_OPPOSITE_SIDES = (0, 2), (1, 3)


class _TileSignal:
    """What moves in one tile.

    Attributes:
        side: for each place, the index of the side whose port it follows, or `_INNER`, or `FIXED`.
        states: the two digits that each place on a wire can have.
        points: the places that move, as x and y. If none does, the tile's middle stands in.
        sides: the entry in `side` for each point.
        lines: those that join the points up, each after the side whose colour it takes.
    """

    def __init__(self, stamper: Stamper, tile: Tile) -> None:
        kind = stamper.kind.answer
        rows = np.array(list(product((0, 1), repeat=len(tile.ports))), int)
        answers = np.array([kind.stacked(stamper.painted(tile, port_state(tile.ports, row))) for row in rows.tolist()])
        allowed = np.array([tuple(row) in tile.rows for row in rows.tolist()])
        moving = (answers != answers[0]).any(axis=0)

        sides = [SIDES.index(side) for side in tile.ports]
        from_centre = np.indices(moving.shape)[1:] - stamper.pitch / 2
        distances = [-np.tensordot(STEPS[side], from_centre, 1) for side in sides]
        ports = nearest_ports(answers, rows, allowed, distances)
        self.side = np.where(moving, np.array([*sides, _INNER])[ports], FIXED).astype(np.int8)
        self.states = two_states(answers, self.side != _INNER)

        self.points = kind.centres(np.argwhere(moving))
        self.sides = self.side[moving]
        if not moving.any():
            self.points = np.full((1, 2), stamper.pitch / 2)
            self.sides = np.array([_INNER])
        is_crossing = len(tile.ports) == len(SIDES) and len(tile.rows) == 2 * 2  # two wires, each with two values
        self.lines = list(self._lines(is_crossing))

    def _lines(self, is_crossing: bool) -> Iterator[tuple[int, Array]]:
        """Join the points up by a spanning tree. In a crossing, each of the two wires gets its own."""
        wires = _OPPOSITE_SIDES if is_crossing else [range(_INNER + 1)]
        for sides in wires:
            chosen = np.flatnonzero(np.isin(self.sides, sides))
            for ends in shortest_tree(self.points[chosen]):
                pair = chosen[list(ends)]
                yield int(self.sides[pair].min()), self.points[pair].ravel()

    def ends(self, side: int) -> Array:
        """The points at which the wire on a side could go on."""
        found: Array = self.points[self.sides == side] if side in self.sides else self.points
        return found


def trace_tiles(stamper: Stamper, plan: Plan, codes: Array, numbering: OwnerNumbers) -> Trace:
    """Trace a board of square tiles. A place belongs to the variable whose port it follows, or else to its square."""
    tiles, index = stamper.used(codes)
    signals = [_TileSignal(stamper, tile) for tile in tiles]
    owners = _owners_by_side(plan, numbering)

    def pasted(blocks: Sequence[Array]) -> Array:
        return np.array([paste([block[plane] for block in blocks], index) for plane in range(len(blocks[0]))])

    def framed(inside: Array, fill: int) -> Array:
        after = np.subtract(stamper.shape(*codes.shape), inside.shape[1:]) - stamper.origin + stamper.kind.margin
        return np.pad(inside, [(0, 0), *((stamper.origin, size) for size in after)], constant_values=fill)

    sides = pasted([signal.side for signal in signals])
    rows, columns = (np.arange(size) // stamper.pitch for size in sides.shape[1:])  # the square of each line of cells
    owner = framed(owners.astype(np.int32)[sides, rows[:, None], columns], FIXED)
    states = np.array([framed(pasted([signal.states[state] for signal in signals]), 0) for state in (0, 1)])

    @cache
    def link(first: int, second: int, side: int) -> Array:
        """The shortest line from a tile to its neighbour on a side."""
        facing = SIDES.index(OPPOSITE[SIDES[side]])
        here = signals[first].ends(side)
        there = signals[second].ends(facing) + stamper.pitch * np.array(STEPS[side][::-1])
        distances = np.linalg.norm(here[:, None] - there, axis=2)
        start, end = divmod(int(distances.argmin()), len(there))
        return np.concatenate([here[start], there[end]])

    paths: dict[int, list[Segment]] = defaultdict(list)
    for row, column in np.argwhere(owners[_INNER] != FIXED).tolist():
        own = index[row, column]
        lines = list(signals[own].lines)
        for side in map(SIDES.index, "ES"):
            if SIDES[side] in tiles[own].ports:
                down, across = STEPS[side]
                lines.append((side, link(own, index[row + down, column + across], side)))
        corner = np.tile(stamper.corner(row, column)[::-1], 2)  # as x and y, for both ends of a line
        for side, line in lines:
            paths[int(owners[side, row, column])].append(tuple((corner + line).tolist()))
    return Trace(owner, states, paths, {})


def _owners_by_side(plan: Plan, numbering: OwnerNumbers) -> Array:
    """For each value that `_TileSignal.side` can have, the owner on each square. `FIXED`, being -1, picks the last."""
    at_ports = np.array([FIXED, *numbering.variables[1:]])[np.abs(plan.ports())]
    inner = np.where(plan.part == CROSSING, numbering.variables[0], at_ports.max(axis=0))
    has_relation = plan.part >= 0
    inner[has_relation] = np.take(numbering.relations, plan.part[has_relation])
    return np.concatenate([at_ports, [inner], [np.full_like(inner, FIXED)]])
