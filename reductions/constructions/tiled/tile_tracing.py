"""Traces the signal through square tiles: each kind of tile once, and then pasted."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from gadgets.tiles import OPPOSITE, SIDES, Tile, port_state
from reductions.constructions.tracing import FIXED, Numbering, Segment, Trace, nearest_ports, shortest_tree, two_states
from reductions.layout.plan import CROSSING, Plan
from reductions.support.grid import STEPS, Array
from reductions.tiles.stamper import Stamper, paste

_INNER = len(SIDES)  # in place of a side, for what follows no single port


class _TileSignal:
    """What moves in one tile."""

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
            self.points, self.sides = np.full((1, 2), stamper.pitch / 2), np.array([_INNER])
        self.lines = list(self._lines(crossing=len(tile.ports) == len(SIDES) and len(tile.rows) == len(SIDES)))

    def _lines(self, crossing: bool) -> Iterator[tuple[int, Array]]:
        """Each with the side whose colour it takes. In a crossing, the two wires are joined up separately."""
        for sides in [(0, 2), (1, 3)] if crossing else [range(_INNER + 1)]:
            chosen = np.flatnonzero(np.isin(self.sides, sides))
            for ends in shortest_tree(self.points[chosen]):
                pair = chosen[list(ends)]
                yield int(self.sides[pair].min()), self.points[pair].ravel()

    def ends(self, side: int) -> Array:
        """The points at which the wire on a side could go on."""
        found: Array = self.points[self.sides == side] if side in self.sides else self.points
        return found


def trace_tiles(stamper: Stamper, plan: Plan, codes: Array, numbering: Numbering) -> Trace:
    tiles, index = stamper.used(codes)
    squares = [_TileSignal(stamper, tile) for tile in tiles]
    by_side = np.array([FIXED, *numbering.variables[1:]])[np.abs(plan.ports())]
    inner = np.where(plan.part == CROSSING, numbering.variables[0], by_side.max(axis=0))
    inner[plan.part >= 0] = np.take(numbering.relations, plan.part[plan.part >= 0])
    by_side = np.concatenate([by_side, [inner], [np.full_like(inner, FIXED)]])

    def pasted(blocks: Sequence[Array]) -> Array:
        return np.array([paste([block[plane] for block in blocks], index) for plane in range(len(blocks[0]))])

    def framed(inside: Array, fill: int) -> Array:
        after = np.subtract(stamper.shape(*codes.shape), inside.shape[1:]) - stamper.origin + stamper.kind.margin
        return np.pad(inside, [(0, 0), *((stamper.origin, size) for size in after)], constant_values=fill)

    sides = pasted([square.side for square in squares])
    rows, columns = (np.arange(size) // stamper.pitch for size in sides.shape[1:])
    owner = framed(by_side.astype(np.int32)[sides, rows[:, None], columns], FIXED)
    states = np.array([framed(pasted([square.states[state] for square in squares]), 0) for state in (0, 1)])

    @cache
    def link(first: int, second: int, side: int) -> Array:
        """The shortest line from a tile to its neighbour on a side."""
        here = squares[first].ends(side)
        there = squares[second].ends(SIDES.index(OPPOSITE[SIDES[side]])) + stamper.pitch * np.array(STEPS[side][::-1])
        a, b = divmod(int(np.linalg.norm(here[:, None] - there, axis=2).argmin()), len(there))
        return np.concatenate([here[a], there[b]])

    paths: dict[int, list[Segment]] = defaultdict(list)
    for row, column in np.argwhere(inner != FIXED).tolist():
        lines = list(squares[index[row, column]].lines)
        for side in map(SIDES.index, "ES"):
            if SIDES[side] in tiles[index[row, column]].ports:
                lines.append(
                    (side, link(index[row, column], index[row + STEPS[side][0], column + STEPS[side][1]], side))
                )
        corner = np.tile(stamper.corner(row, column)[::-1], 2)
        for side, line in lines:
            paths[int(by_side[side, row, column])].append(tuple((corner + line).tolist()))
    return Trace(owner, states, paths, {})
