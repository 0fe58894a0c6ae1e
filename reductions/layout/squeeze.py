"""One-dimensional compaction. Columns stay as they are; wires bend wherever that lets the plan get lower.

Whatever lies level gets a new row: each east edge, and each rigid square together with the edges at its sides.
Their order within every column is kept, so the new rows are longest paths in a graph of constraints.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from reductions.layout.plan import WIRE, Array, Plan


class Squeeze:
    def __init__(self, plan: Plan, four_way: bool) -> None:
        self.plan = plan
        ports = plan.ports()
        north, east, south, west = ports != 0
        degree = (ports != 0).sum(axis=0)
        rigid = (plan.part != WIRE) | ((ports < 0).any(axis=0) & (ports > 0).any(axis=0))
        strand = _strands(degree > 0, rigid, south)
        if not four_way:  # two splitters on one strand could slide into one square
            splitter = (degree > 2) & ~rigid
            rigid |= splitter & (np.bincount(strand[0][splitter], minlength=strand.max() + 1)[strand[0]] > 1)
            strand = _strands(degree > 0, rigid, south)
        self.rigid = rigid

        # Items count in reading order. One starts at a rigid square or an east edge that is not tied to the last.
        starts = np.stack([rigid & ~west, east & ~rigid], axis=2)
        self.item = np.cumsum(starts, dtype=np.int32).reshape(starts.shape) - 1
        self.square, self.edge = self.item[..., 0], self.item[..., 1]
        self.row = np.nonzero(starts)[0]

        # Whatever touches a column, from the top down: (column, row, item), for its left side and its right side.
        piece = np.cumsum((rigid | (degree > 0) & (~north | np.roll(rigid, 1, axis=0))).T).reshape(rigid.T.shape).T
        touches = []
        for side, items in (west, np.roll(self.edge, 1, axis=1)), (east, self.edge):
            mask = (side | rigid).T
            touches.append((piece.T[mask], np.where(rigid, self.square, items).T[mask], np.nonzero(mask)[0]))
        self._constrain(touches, int(piece.max()) + 1)

        # A strand of upright wire reaches from the highest to the lowest item that it joins.
        joins = [(east & ~rigid, strand[0], self.edge), (west & ~rigid, strand[0], np.roll(self.edge, 1, axis=1))]
        joins += [(rigid & south, strand[1], self.square), (rigid & north, np.roll(strand[1], 1, axis=0), self.square)]
        literals = [ports[1], ports[3], ports[2], ports[0]]
        self.join_strand = np.concatenate([strands[mask] for mask, strands, _ in joins])
        self.join_item = np.concatenate([items[mask] for mask, _, items in joins])
        self.strand_literal, self.strand_column = np.zeros((2, strand.max() + 1), np.int32)
        self.strand_literal[self.join_strand] = np.concatenate([it[join[0]] for it, join in zip(literals, joins)])
        self.strand_column[self.join_strand] = np.concatenate([np.nonzero(mask)[1] for mask, _, _ in joins])

        self.depth = self._settle(np.zeros(len(self.row), np.int32), downwards=True)
        self.rise = self._settle(np.zeros(len(self.row), np.int32), downwards=False)
        self.least = int(self.depth.max()) + 1

    def _constrain(self, touches: list[tuple[Array, Array, Array]], pieces: int) -> None:
        """Arcs between neighbours on one side of a column, and between the ends of pieces that follow each other."""
        first, last = np.full((2, 2, pieces), -1)
        column_of, arcs = np.full(pieces, -1), []
        for side, (piece, item, column) in enumerate(touches):
            same = column[1:] == column[:-1]
            arcs.append((item[:-1][same], item[1:][same]))
            last[side, piece], first[side, piece[::-1]], column_of[piece] = item, item[::-1], column
        touched = np.flatnonzero(column_of >= 0)
        stacked = column_of[touched[:-1]] == column_of[touched[1:]]
        upper, lower = touched[:-1][stacked], touched[1:][stacked]
        arcs += [(last[0, upper], first[1, lower]), (last[1, upper], first[0, lower])]
        tails, heads = (np.concatenate(ends) for ends in zip(*arcs))
        self.tails, self.heads = tails[(tails >= 0) & (heads >= 0)], heads[(tails >= 0) & (heads >= 0)]
        self._sweeps = {True: self._by_row(self.tails, self.heads), False: self._by_row(self.heads, self.tails)[::-1]}

    def _by_row(self, sources: Array, targets: Array) -> list[tuple[Array, Array]]:
        order = np.argsort(targets, kind="stable")
        sources, targets = sources[order], targets[order]
        bounds = [*np.flatnonzero(np.diff(self.row[targets], prepend=-1)).tolist(), len(targets)]
        return [(sources[start:stop], targets[start:stop]) for start, stop in pairwise(bounds)]

    def _settle(self, rows: Array, downwards: bool) -> Array:
        for sources, targets in self._sweeps[downwards]:
            np.maximum.at(rows, targets, rows[sources] + 1)
        return rows

    def to(self, height: int, phase: float = 0.5, downwards: bool = True) -> Plan:
        """The plan in `height` rows, at least `least`, with everything as near as it can be to where it was."""
        wish = ((self.row + phase) * (height / self.plan.shape[0])).astype(np.int32)
        if downwards:
            return self._drawn(self._settle(np.minimum(wish, height - 1 - self.rise), True), height)
        wish = np.minimum(height - 1 - wish, height - 1 - self.depth)
        return self._drawn(height - 1 - self._settle(wish, False), height)

    def _drawn(self, rows: Array, height: int) -> Plan:
        old, new = self.plan, Plan.blank(height, self.plan.shape[1])
        east = old.east != 0
        new.east[rows[self.edge[east]], np.nonzero(east)[1]] = old.east[east]
        new.part[rows[self.square[self.rigid]], np.nonzero(self.rigid)[1]] = old.part[self.rigid]
        top, bottom = np.full(len(self.strand_literal), height - 1), np.zeros(len(self.strand_literal), int)
        np.minimum.at(top, self.join_strand, rows[self.join_item].astype(int))
        np.maximum.at(bottom, self.join_strand, rows[self.join_item].astype(int))
        long = top < bottom
        new.south[top[long], self.strand_column[long]] = self.strand_literal[long]
        new.south[bottom[long], self.strand_column[long]] -= self.strand_literal[long]
        np.cumsum(new.south, axis=0, out=new.south)
        return new

    def tension(self) -> Array:
        """For each place of an east edge: by how many rows a chain through it would exceed the least height."""
        loads = []
        for reach, flip in (self.depth, 1), (self.rise, -1):
            marks = np.where(self.plan.east != 0, reach[self.edge] + 1, 0)
            marks = np.maximum(
                np.maximum(marks, np.roll(marks, 1, axis=1)), np.where(self.rigid, reach[self.square] + 1, 0)
            )
            load = np.roll(np.maximum.accumulate(marks[::flip]), 1, axis=0)
            load[0] = 0
            loads.append(np.maximum(load, np.roll(load, -1, axis=1))[::flip])
        tension: Array = loads[0] + loads[1] + 1 - self.least
        return tension


def _strands(occupied: Array, rigid: Array, south: Array) -> Array:
    """Number the upright runs of wire between rigid squares. Returns the strand of each square and each south edge."""
    active = np.stack([occupied & ~rigid, south]).transpose(2, 1, 0).ravel()
    numbers = np.cumsum(active & ~np.roll(active, 1), dtype=np.int32)
    return numbers.reshape(*south.T.shape, 2).transpose(2, 1, 0)
