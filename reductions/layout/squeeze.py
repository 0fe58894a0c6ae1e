"""One-dimensional compaction. Columns stay as they are; wires bend wherever that lets the plan get lower.

Whatever lies level gets a new row: each east edge, and each rigid square together with the edges at its sides.
Their order within every column is kept, so the new rows are longest paths in a graph of constraints.

    +-a-+-b-R-b-+       R is a rigid square, and + is a square of plain wire.
    s       t   u       a to e are the items, each of which moves up or down as a whole.
    +-c-+-d-+-e-+       s, t and u are strands: upright wire that stretches between the items that it joins.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reductions.layout.plan import WIRE, Plan
from reductions.support.grid import Array

_NO_ITEM = -1


class _Strands(NamedTuple):
    """The upright runs of wire between rigid squares, by number. A number means nothing where there is no wire."""

    of_square: Array
    of_south_edge: Array
    total: int


class _Touches(NamedTuple):
    """Where items touch the columns on one side: column by column, from the top down.

    A piece is what an item touches there: a rigid square, or the squares of one strand.
    """

    piece: Array
    item: Array
    column: Array


class Squeeze:
    """The graph of constraints of one plan, from which it can be drawn at any height down to `least` rows.

    `square` and `edge` hold the item of each rigid square and of each east edge. For each item, `row` is where it
    lies now, and `depth` and `rise` are the rows that it needs above it and below it. Rigid squares are relations,
    crossings and NOTs; and, unless the set has a `four_way` splitter, splitters that share a strand.
    """

    def __init__(self, plan: Plan, four_way: bool) -> None:
        self.plan = plan
        ports = plan.ports()
        has_port = ports != 0
        degree = has_port.sum(axis=0)
        occupied = degree > 0
        _, east, south, west = has_port

        negates = (ports < 0).any(axis=0) & (ports > 0).any(axis=0)
        self.rigid = (plan.part != WIRE) | negates
        strands = _strands(occupied & ~self.rigid, south)
        if not four_way:  # two splitters on one strand could slide into one square
            splitters = (degree > 2) & ~self.rigid
            self.rigid |= _sharing_a_strand(splitters, strands)
            strands = _strands(occupied & ~self.rigid, south)

        self._number_items(east, west)
        self._join_strands(ports, has_port, strands)
        uppers, lowers = self._constraints(has_port, occupied)
        self._downward_sweep = self._by_row(uppers, lowers)
        self._upward_sweep = self._by_row(lowers, uppers)[::-1]

        self.depth = _settled(np.zeros(len(self.row), np.int32), self._downward_sweep)
        self.rise = _settled(np.zeros(len(self.row), np.int32), self._upward_sweep)
        self.least = int(self.depth.max()) + 1

    def _number_items(self, east: Array, west: Array) -> None:
        """Count the items in reading order, in which each square comes before its east edge."""
        starts_at_square = self.rigid & ~west
        starts_at_edge = east & ~self.rigid
        starts = np.stack([starts_at_square, starts_at_edge], axis=2)
        items = np.cumsum(starts, dtype=np.int32).reshape(starts.shape) - 1
        self.square = items[..., 0]
        self.edge = items[..., 1]
        self._west_edge = _from_west(self.edge)
        self.row = np.nonzero(starts)[0]

    def _join_strands(self, ports: Array, has_port: Array, strands: _Strands) -> None:
        """List each meeting of a strand and an item, and note the literal and the column of each strand."""
        north_literal, east_literal, south_literal, west_literal = ports
        north, east, south, west = has_port
        joins = (  # on which squares, which strand, which item, which literal
            (east & ~self.rigid, strands.of_square, self.edge, east_literal),
            (west & ~self.rigid, strands.of_square, self._west_edge, west_literal),
            (south & self.rigid, strands.of_south_edge, self.square, south_literal),
            (north & self.rigid, _from_north(strands.of_south_edge), self.square, north_literal),
        )
        self.strand_literal = np.zeros(strands.total, np.int32)
        self.strand_column = np.zeros(strands.total, np.int32)
        joined_strands = []
        joined_items = []
        for squares, strand, item, literal in joins:
            joined = strand[squares]
            self.strand_literal[joined] = literal[squares]
            self.strand_column[joined] = np.nonzero(squares)[1]
            joined_strands.append(joined)
            joined_items.append(item[squares])
        self.join_strand = np.concatenate(joined_strands)
        self.join_item = np.concatenate(joined_items)

    def _constraints(self, has_port: Array, occupied: Array) -> tuple[Array, Array]:
        """Pairs of items of which the first must stay above the second."""
        north, east, _, west = has_port
        starts_strand = occupied & (~north | _from_north(self.rigid))
        starts_piece = (self.rigid | starts_strand).T  # transposed, to count down the columns
        pieces = np.cumsum(starts_piece).reshape(starts_piece.shape)
        left = self._touches(pieces, west, self._west_edge)
        right = self._touches(pieces, east, self.edge)

        arcs = [_along_one_side(left), _along_one_side(right)]
        arcs += _across_columns(left, right, int(pieces.max()) + 1)
        uppers = np.concatenate([upper for upper, _ in arcs])
        lowers = np.concatenate([lower for _, lower in arcs])
        real = (uppers != _NO_ITEM) & (lowers != _NO_ITEM)
        return uppers[real], lowers[real]

    def _touches(self, pieces_by_column: Array, has_port: Array, edge_items: Array) -> _Touches:
        """The touches on the side that has these ports and edges. A rigid square touches both sides."""
        touching = (has_port | self.rigid).T
        items = np.where(self.rigid, self.square, edge_items).T
        columns, _ = np.nonzero(touching)
        return _Touches(pieces_by_column[touching], items[touching], columns)

    def _by_row(self, sources: Array, targets: Array) -> list[tuple[Array, Array]]:
        """The arcs in batches from the top down, one for each row in which targets lie."""
        rows = self.row[targets].astype(np.min_scalar_type(self.plan.shape[0]))  # short integers sort in linear time
        order = np.argsort(rows, kind="stable")
        sources = sources[order]
        targets = targets[order]
        starts = np.flatnonzero(np.diff(self.row[targets], prepend=-1)).tolist()
        return [(sources[start:stop], targets[start:stop]) for start, stop in pairwise([*starts, len(targets)])]

    def to(self, height: int, phase: float = 0.5, downwards: bool = True) -> Plan:
        """The plan in `height` rows, at least `least`, with everything as near as it can be to where it was.

        `phase`, from 0 to 1, shifts the rounding of the scaled rows. Items that collide are pushed `downwards`, or up.
        """
        scale = height / self.plan.shape[0]
        wish = ((self.row + phase) * scale).astype(np.int32)
        last_row = height - 1
        if downwards:
            rows = _settled(np.minimum(wish, last_row - self.rise), self._downward_sweep)
        else:
            rows_from_bottom = last_row - np.maximum(wish, self.depth)
            rows = last_row - _settled(rows_from_bottom, self._upward_sweep)
        return self._drawn(rows, height)

    def _drawn(self, rows: Array, height: int) -> Plan:
        """The plan with each item in its row."""
        old = self.plan
        new = Plan.blank(height, old.shape[1])
        edges = np.nonzero(old.east)
        new.east[rows[self.edge[edges]], edges[1]] = old.east[edges]
        squares = np.nonzero(self.rigid)
        new.part[rows[self.square[squares]], squares[1]] = old.part[squares]

        # A strand reaches from the highest to the lowest item that it joins.
        join_rows = rows[self.join_item].astype(int)
        top = np.full(len(self.strand_literal), height - 1)
        bottom = np.zeros(len(self.strand_literal), int)
        np.minimum.at(top, self.join_strand, join_rows)
        np.maximum.at(bottom, self.join_strand, join_rows)

        # Mark both ends, and let a running sum fill in the literal between them.
        long = top < bottom
        columns = self.strand_column[long]
        literals = self.strand_literal[long]
        new.south[top[long], columns] = literals
        new.south[bottom[long], columns] -= literals
        np.cumsum(new.south, axis=0, out=new.south)
        return new

    def tension(self) -> Array:
        """For each place of an east edge: by how many rows a chain through it would exceed the least height.

        Where that is 0 or more, a wire would be on a critical chain.
        """
        above = _longest_before(self._chain_lengths(self.depth))
        below = _longest_before(self._chain_lengths(self.rise)[::-1])[::-1]
        tension: Array = above + 1 + below - self.least
        return tension

    def _chain_lengths(self, reach: Array) -> Array:
        """For each square, the rows of the longest chain that ends in an item on it, given each item's reach."""
        east = np.where(self.plan.east != 0, reach[self.edge] + 1, 0)
        own = np.where(self.rigid, reach[self.square] + 1, 0)
        lengths: Array = np.maximum(np.maximum(east, _from_west(east)), own)
        return lengths


def _from_west(grid: Array) -> Array:
    """What each square's western neighbour holds. The first column wraps round."""
    return np.roll(grid, 1, axis=1)


def _from_north(grid: Array) -> Array:
    """What each square's northern neighbour holds. The first row wraps round."""
    return np.roll(grid, 1, axis=0)


def _strands(plain_wire: Array, south: Array) -> _Strands:
    """Number the runs down each column, in which squares and their south edges take turns."""
    by_column = np.stack([plain_wire.T, south.T], axis=2)
    in_strand = by_column.ravel()
    starts = in_strand & ~np.roll(in_strand, 1)
    numbers = np.cumsum(starts, dtype=np.int32).reshape(by_column.shape)
    return _Strands(numbers[..., 0].T, numbers[..., 1].T, total=int(numbers.max()) + 1)


def _sharing_a_strand(squares: Array, strands: _Strands) -> Array:
    """Those of the squares that lie on one strand with another of them."""
    on_strand = np.bincount(strands.of_square[squares], minlength=strands.total)
    sharing: Array = squares & (on_strand[strands.of_square] > 1)
    return sharing


def _along_one_side(touches: _Touches) -> tuple[Array, Array]:
    """Arcs from each item to the next on the same side of its column."""
    same_column = touches.column[:-1] == touches.column[1:]
    return touches.item[:-1][same_column], touches.item[1:][same_column]


def _across_columns(left: _Touches, right: _Touches, pieces: int) -> list[tuple[Array, Array]]:
    """Arcs from a piece's last item on one side to the first item of the next piece down on the other side."""
    column_of = np.full(pieces, -1)
    column_of[left.piece] = left.column
    column_of[right.piece] = right.column
    touched = np.flatnonzero(column_of >= 0)
    same_column = column_of[touched[:-1]] == column_of[touched[1:]]
    upper = touched[:-1][same_column]
    lower = touched[1:][same_column]

    first_left, last_left = _end_items(left, pieces)
    first_right, last_right = _end_items(right, pieces)
    return [(last_left[upper], first_right[lower]), (last_right[upper], first_left[lower])]


def _end_items(touches: _Touches, pieces: int) -> tuple[Array, Array]:
    """The first and the last item that touch each piece on one side, or _NO_ITEM."""
    first = np.full(pieces, _NO_ITEM)
    last = np.full(pieces, _NO_ITEM)
    # Of several writes to one place, the last stays.
    first[touches.piece[::-1]] = touches.item[::-1]
    last[touches.piece] = touches.item
    return first, last


def _settled(rows: Array, sweep: list[tuple[Array, Array]]) -> Array:
    """Push the target of each arc past its source. `rows` is changed in place."""
    for sources, targets in sweep:
        np.maximum.at(rows, targets, rows[sources] + 1)
    return rows


def _longest_before(lengths: Array) -> Array:
    """For each place of an east edge, the greatest length in an earlier row of the two columns that it joins."""
    in_column = _from_north(np.maximum.accumulate(lengths))
    in_column[0] = 0
    in_next_column = np.roll(in_column, -1, axis=1)
    longest: Array = np.maximum(in_column, in_next_column)
    return longest
