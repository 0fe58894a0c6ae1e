"""Constraints as tables of allowed rows, joined with their neighbours for as long as the joins stay small.

Rows that no neighbour agrees with are dropped, which makes room for more joins. What is left for the SAT solver is few
tables, over the cells that lie between them. A large board repeats the same few patterns, so each join is worked out
once, for its pattern.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from reductions.support.gc_pause import gc_paused
from reductions.support.grid import Array
from reductions.support.sat.solver import Sat, Values

Rows = tuple[tuple[int, ...], ...]
_ALWAYS_JOIN = 48  # rows; a larger join is made only if it is no larger than its parts together


class _Constraint(NamedTuple):
    cells: tuple[int, ...]  # those that something else constrains too
    pattern: int


_Pairing = tuple[int, int, tuple[int, ...]]
"""Two patterns, and for each column of the first its place in the second, or -1."""


class _Join(NamedTuple):
    pattern: int
    rows: Array  # for each of its rows, the row of either part


def _columns(rows: Rows, places: list[int]) -> list[tuple[int, ...]]:
    return [tuple([row[place] for place in places]) for row in rows]


class JoinedTables:
    """Each cell has two constraints. If both are tables, the cell is hidden once they are joined."""

    @gc_paused()
    def __init__(self, given: Iterable[tuple[tuple[int, ...], Rows]], tick: Callable[[], None]) -> None:
        self._numbers: dict[Rows, int] = {}
        self._patterns: list[Rows] = []
        self._matches: dict[_Pairing, list[list[int]]] = {}
        self._joins: dict[_Pairing, _Join] = {}
        self._tables = [_Constraint(cells, self._pattern(rows)) for cells, rows in given]
        self._given = len(self._tables)
        self._live = set(range(self._given))
        self._parts: list[tuple[int, int, Array]] = []  # of each joined table
        self._holders: dict[int, list[int]] = defaultdict(list)
        for index, table in enumerate(self._tables):
            for cell in table.cells:
                self._holders[cell].append(index)
        self._join_all(set(self._live), tick)
        while pruned := self._prune(tick):
            self._join_all(pruned, tick)

    def _pattern(self, rows: Rows) -> int:
        if (number := self._numbers.setdefault(rows, len(self._patterns))) == len(self._patterns):
            self._patterns.append(rows)
        return number

    def _rows(self, index: int) -> Rows:
        return self._patterns[self._tables[index].pattern]

    def _neighbours(self, index: int) -> set[int]:
        return {other for cell in self._tables[index].cells for other in self._holders[cell] if other != index}

    def _pairing(self, first: int, second: int) -> _Pairing:
        ours, theirs = self._tables[first], self._tables[second]
        places = [theirs.cells.index(cell) if cell in theirs.cells else -1 for cell in ours.cells]
        return ours.pattern, theirs.pattern, tuple(places)

    def _matching(self, pairing: _Pairing) -> list[list[int]]:
        """For each row of the first pattern, the rows of the second that agree with it."""
        if pairing not in self._matches:
            first, second, places = pairing
            agreeing = defaultdict(list)
            for index, values in enumerate(_columns(self._patterns[second], [it for it in places if it >= 0])):
                agreeing[values].append(index)
            shared = [column for column, place in enumerate(places) if place >= 0]
            self._matches[pairing] = [agreeing[values] for values in _columns(self._patterns[first], shared)]
        return self._matches[pairing]

    def _join(self, pairing: _Pairing) -> _Join:
        """The join without the shared cells. Rows that then look alike stay apart."""
        if pairing not in self._joins:
            first, second, places = pairing
            ours, theirs = self._patterns[first], self._patterns[second]
            pairs = [(a, b) for a, others in enumerate(self._matching(pairing)) for b in others]
            left = _columns(ours, [column for column, place in enumerate(places) if place < 0])
            right = [tuple([value for place, value in enumerate(row) if place not in places]) for row in theirs]
            pattern = self._pattern(tuple([left[a] + right[b] for a, b in pairs]))
            self._joins[pairing] = _Join(pattern, np.array(pairs, int).reshape(-1, 2))
        return self._joins[pairing]

    def _join_all(self, changed: set[int], tick: Callable[[], None]) -> None:
        """Always make the join that has the fewest rows, starting from these tables."""
        heap: list[tuple[int, int, int, _Pairing]] = []

        def offer(first: int, second: int) -> None:
            pairing = self._pairing(first, second)
            size = sum(map(len, self._matching(pairing)))
            if size <= _ALWAYS_JOIN or size <= len(self._rows(first)) + len(self._rows(second)):
                heappush(heap, (size, second, first, pairing))

        for index in sorted(changed):
            for other in self._neighbours(index):
                if other < index or other not in changed:
                    offer(other, index)
        while heap:
            _, second, first, pairing = heappop(heap)
            if first in self._live and second in self._live:
                if (index := self._merge(first, second, self._join(pairing))) % 4096 == 0:
                    tick()
                for other in self._neighbours(index):
                    offer(other, index)

    def _prune(self, tick: Callable[[], None]) -> set[int]:
        """Drop each row that agrees with no row of some neighbour. Returns the tables that lost one."""
        pruned = set()
        waiting = set(self._live)
        while waiting:
            tick()
            changed = {index for index in sorted(waiting) if self._drop_unmatched(index)}
            pruned |= changed
            waiting = {other for index in changed for other in self._neighbours(index)}
        return pruned

    def _drop_unmatched(self, index: int) -> bool:
        rows = self._rows(index)
        matchings = [self._matching(self._pairing(index, other)) for other in self._neighbours(index)]
        kept = [row for row in range(len(rows)) if all(matching[row] for matching in matchings)]
        if len(kept) == len(rows):
            return False
        self._tables[index] = self._tables[index]._replace(pattern=self._pattern(tuple([rows[row] for row in kept])))
        if index >= self._given:
            first, second, pairs = self._parts[index - self._given]
            self._parts[index - self._given] = first, second, pairs[kept]
        return True

    def _merge(self, first: int, second: int, join: _Join) -> int:
        ours, theirs, index = self._tables[first].cells, self._tables[second].cells, len(self._tables)
        cells = [cell for cell in ours if cell not in theirs] + [cell for cell in theirs if cell not in ours]
        for cell in cells:
            self._holders[cell] = [index if other in (first, second) else other for other in self._holders[cell]]
        self._tables.append(_Constraint(tuple(cells), join.pattern))
        self._parts.append((first, second, join.rows))
        self._live.difference_update((first, second))
        self._live.add(index)
        return index

    def outer_cells(self) -> list[int]:
        """The cells that the remaining tables still mention."""
        return [cell for index in self._live for cell in self._tables[index].cells]

    def state(self, sat: Sat, holds: Array) -> Array:
        """Make one row of each table true, where `holds[cell, value]` is a literal. Returns the rows' literals."""
        self._order = sorted(self._live)
        sizes = [len(self._rows(index)) for index in self._order]
        self._chosen, self._starts = sat.new(sum(sizes)), np.cumsum([0, *sizes])
        sat.exactly(np.ones(len(sizes), int), np.repeat(np.arange(len(sizes)), sizes), self._chosen)
        for index, start, size in zip(self._order, self._starts, sizes):
            cells, pattern = self._tables[index]
            rows, chosen = (
                np.array(self._patterns[pattern], int).reshape(size, len(cells)),
                self._chosen[start : start + size],
            )
            own, values = holds[list(cells)], holds.shape[1]
            sat.add(-chosen[:, None], own[np.arange(len(cells)), rows])
            sat.support(own.ravel(), (rows + values * np.arange(len(cells))).ravel(), np.repeat(chosen, len(cells)))
        return self._chosen

    def fill_in(self, values: Values, answer: Array) -> None:
        """Write the value of each cell of each table, by undoing the joins."""
        rows = dict(zip(self._order, (np.flatnonzero(values(self._chosen)) - self._starts[:-1]).tolist()))
        for index in reversed(range(self._given, len(self._tables))):
            first, second, pairs = self._parts[index - self._given]
            rows[first], rows[second] = pairs[rows.pop(index)].tolist()
        given = self._tables[: self._given]
        found = [value for index, table in enumerate(given) for value in self._patterns[table.pattern][rows[index]]]
        answer[[cell for table in given for cell in table.cells]] = found
