"""Shrinks a network of table constraints before a SAT solver sees it, by joining neighbouring tables.

A table lists the allowed rows of values for some cells. Two that share cells are replaced by their natural join,
without the shared cells, if that stays small. Rows that some neighbour cannot match are dropped (pairwise
consistency), which makes room for more joins. What is left for the solver is few tables, over the cells between them.

A *pattern* is a table's rows, without its cells. A large board repeats the same few patterns, so each join is worked
out once, for its patterns.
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
_JOINS_PER_TICK = 4096


class _Constraint(NamedTuple):
    """A table: the cells of its columns, and the number of its pattern."""

    cells: tuple[int, ...]  # those that something else constrains too
    pattern: int


_Pairing = tuple[int, int, tuple[int, ...]]
"""Two patterns, and for each column of the first its place in the second, or -1."""


class _Join(NamedTuple):
    """The join of two patterns, with what it takes to undo it."""

    pattern: int
    rows: Array  # for each of its rows, the row of either part


def _columns(rows: Rows, places: list[int]) -> list[tuple[int, ...]]:
    """The rows with just some of their columns."""
    return [tuple([row[place] for place in places]) for row in rows]


class JoinedTables:
    """Joins the given tables at once. Then `state` gives a solver what is left, and `fill_in` reads a model back.

    Each cell must have two constraints. If both are tables, the cell is hidden once they are joined.
    A table is known by its index. The given ones come first, and each join adds one.
    """

    @gc_paused()
    def __init__(self, given: Iterable[tuple[tuple[int, ...], Rows]], tick: Callable[[], None]) -> None:
        """`given` has the cells and the rows of each table. `tick` is called now and then, and may raise to stop."""
        self._numbers: dict[Rows, int] = {}  # of the patterns
        self._patterns: list[Rows] = []
        self._matches: dict[_Pairing, list[list[int]]] = {}
        self._joins: dict[_Pairing, _Join] = {}
        self._tables = [_Constraint(cells, self._pattern(rows)) for cells, rows in given]
        self._given = len(self._tables)
        self._live = set(range(self._given))  # the tables that are not yet part of a join
        self._parts: list[tuple[int, int, Array]] = []  # for each joined table: its two parts, and its `_Join.rows`
        self._holders: dict[int, list[int]] = defaultdict(list)  # the tables that have each cell
        for index, table in enumerate(self._tables):
            for cell in table.cells:
                self._holders[cell].append(index)
        self._join_all(set(self._live), tick)
        while pruned := self._prune(tick):
            self._join_all(pruned, tick)

    def _pattern(self, rows: Rows) -> int:
        """The number of the pattern with these rows, which is added if it is new."""
        number = self._numbers.setdefault(rows, len(self._patterns))
        if number == len(self._patterns):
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
            shared_in_second = [place for place in places if place >= 0]
            for index, values in enumerate(_columns(self._patterns[second], shared_in_second)):
                agreeing[values].append(index)
            shared_in_first = [column for column, place in enumerate(places) if place >= 0]
            self._matches[pairing] = [agreeing[values] for values in _columns(self._patterns[first], shared_in_first)]
        return self._matches[pairing]

    def _join(self, pairing: _Pairing) -> _Join:
        """Join two patterns, and drop the shared columns. Rows that then look alike stay apart: no solution is lost."""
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
        """Make all the joins that are small enough, starting from some tables, and always the smallest first."""
        heap: list[tuple[int, int, int, _Pairing]] = []

        def offer(first: int, second: int) -> None:
            pairing = self._pairing(first, second)
            size = sum(map(len, self._matching(pairing)))
            if size <= _ALWAYS_JOIN or size <= len(self._rows(first)) + len(self._rows(second)):
                heappush(heap, (size, second, first, pairing))

        for index in sorted(changed):
            for other in self._neighbours(index):
                if other < index or other not in changed:  # each pair once
                    offer(other, index)
        while heap:
            _, second, first, pairing = heappop(heap)
            if first in self._live and second in self._live:
                index = self._merge(first, second, self._join(pairing))
                if index % _JOINS_PER_TICK == 0:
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
        """Drop the rows of one table that some neighbour cannot match. Returns whether there were any."""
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
        """Put a join in the place of its two parts. Returns the new table's index."""
        ours, theirs = self._tables[first].cells, self._tables[second].cells
        index = len(self._tables)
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
        self._chosen = sat.new(sum(sizes))
        self._starts = np.cumsum([0, *sizes])
        sat.exactly(np.ones(len(sizes), int), np.repeat(np.arange(len(sizes)), sizes), self._chosen)
        for index, start, size in zip(self._order, self._starts, sizes):
            cells, pattern = self._tables[index]
            rows = np.array(self._patterns[pattern], int).reshape(size, len(cells))
            chosen = self._chosen[start : start + size]
            own = holds[list(cells)]
            columns = np.arange(len(cells))
            # A chosen row gives each cell its value, and a cell's value needs a chosen row that has it.
            sat.add(-chosen[:, None], own[columns, rows])
            index_in_own = rows + holds.shape[1] * columns
            sat.support(own.ravel(), index_in_own.ravel(), np.repeat(chosen, len(cells)))
        return self._chosen

    def fill_in(self, values: Values, answer: Array) -> None:
        """Write into `answer` the value that a model gives each cell of each given table, by undoing the joins."""
        chosen_rows = np.flatnonzero(values(self._chosen)) - self._starts[:-1]
        rows = dict(zip(self._order, chosen_rows.tolist()))
        for index in reversed(range(self._given, len(self._tables))):
            first, second, pairs = self._parts[index - self._given]
            rows[first], rows[second] = pairs[rows.pop(index)].tolist()
        given = self._tables[: self._given]
        found = [value for index, table in enumerate(given) for value in self._patterns[table.pattern][rows[index]]]
        answer[[cell for table in given for cell in table.cells]] = found
