"""Fills in what the tables of local rules force, and states only the rest. Most of a large board needs no variable."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from reductions.rules.gates import Circuit, Unary, constants
from reductions.rules.tabulating import NO_TABLE, TruthTables, classes_of
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Sat
from reductions.support.sat.table_constraints import prime_cover

_MOST_ROUNDS = 2000  # a value that travels further is left to the solver
_CASES_AT_ONCE = 4096


class _RuleTables:
    """A rule's tables on the flat, padded arrays of a `ArcConsistency`."""

    def __init__(self, tables: TruthTables, planes: Sequence[str], margin: int) -> None:
        self.rows, self.allowed, self.is_count = tables.rows, tables.allowed, tables.is_count
        padded = np.pad(tables.table_at, margin, constant_values=NO_TABLE)
        self.table_at = padded.ravel()
        self.steps = np.array(
            [planes.index(name) * padded.size + down * padded.shape[1] + right for name, (down, right) in tables.places]
        )
        self.cells = np.flatnonzero(self.table_at != NO_TABLE)

    def cells_that_read(self, places: Array) -> Array:
        if len(places) * len(self.steps) > len(self.cells):
            return self.cells
        cells = (places[:, None] - self.steps).ravel()
        cells = cells[(cells >= 0) & (cells < len(self.table_at))]
        cells = np.sort(cells[self.table_at[cells] != NO_TABLE])
        return cells[np.diff(cells, prepend=-1) > 0]

    def fitting(self, possible: Array) -> Array:
        """For each case of what is possible at the places, whether each row is."""
        fits = np.ones((len(possible), len(self.rows)), bool)
        for values, column in zip(possible.T, self.rows.T):
            fits &= (values[:, None] & (1 << column).astype(values.dtype)) > 0
        return fits

    def supported(self, tables: Array, possible: Array) -> Array:
        """For each case, the values of each place that some allowed row has."""
        rows = self.allowed[tables] & self.fitting(possible)
        bits = (1 << self.rows.T).astype(possible.dtype)
        return np.stack([np.bitwise_or.reduce(rows * column, axis=1) for column in bits], axis=1)


class ArcConsistency:
    """For each place, `possible` has a bit for each value that it may still take."""

    def __init__(self, tables: list[TruthTables], is_open: Array, implied: Mapping[str, Array], highest: int) -> None:
        self.planes, self.highest = list(implied), highest
        self.margin = max([1, *(abs(far) for it in tables for _, step in it.places for far in step)])
        self.rules = [_RuleTables(it, self.planes, self.margin) for it in tables if (it.table_at != NO_TABLE).any()]
        possible = np.where(is_open, (2 << highest) - 1, 1 << np.array(list(implied.values()), int))
        padded = np.pad(possible.astype(np.uint16), [(0, 0), *[(self.margin, self.margin)] * 2], constant_values=1)
        self.shape, self.possible = padded.shape, padded.ravel()

    def settle(self, sat: Sat) -> None:
        changed = None
        for _ in range(_MOST_ROUNDS):
            before = self.possible.copy()
            for rule in self.rules:
                sat.check_clock()
                self._narrow(rule, rule.cells if changed is None else rule.cells_that_read(changed))
            if not len(changed := np.flatnonzero(self.possible != before)):
                break

    def _cases(self, rule: _RuleTables, cells: Array) -> tuple[Array, Array, Array]:
        """The table and the possible values of each case that occurs, and the case of each cell."""
        columns = [rule.table_at[cells], *(self.possible[cells + step] for step in rule.steps)]
        first, case_of = classes_of(columns, len(cells))
        return columns[0][first], np.stack([column[first] for column in columns[1:]], axis=1), case_of

    def _narrow(self, rule: _RuleTables, cells: Array) -> None:
        if not len(cells):
            return
        tables, possible, case_of = self._cases(rule, cells)
        batches = (slice(start, start + _CASES_AT_ONCE) for start in range(0, len(tables), _CASES_AT_ONCE))
        supported = np.concatenate([rule.supported(tables[batch], possible[batch]) for batch in batches])
        gains = (supported != possible).any(axis=1)[case_of]
        for step, values in zip(rule.steps, supported.T):
            self.possible[cells[gains] + step] &= values[case_of[gains]]

    def state(self, circuit: Circuit) -> dict[str, Unary]:
        """The planes of the answer, as literals that keep the tables' rules, but for the counts."""
        levels = self._levels(circuit)
        for rule in self.rules:
            circuit.sat.check_clock()
            for block in () if rule.is_count else self._clauses(rule, levels):
                circuit.sat.add_block(block)
        inner = slice(self.margin, -self.margin)
        by_plane = levels.reshape(self.highest, *self.shape)[:, :, inner, inner].swapaxes(0, 1)
        return dict(zip(self.planes, map(circuit.unary, by_plane)))

    def _levels(self, circuit: Circuit) -> Array:
        """Level k says that a value is more than k."""
        up_to = (2 << np.arange(self.highest, dtype=np.uint16))[:, None] - 1
        may_be_less, may_be_more = (self.possible & up_to) > 0, self.possible > up_to
        levels = np.where(may_be_less & may_be_more, circuit.free(may_be_less & may_be_more), constants(may_be_more))
        circuit.sat.add(-levels[1:], levels[:-1])
        for value in range(1, self.highest):
            lacks = (self.possible >> value & 1) == 0
            circuit.sat.add(-levels[value - 1, lacks], levels[value, lacks])
        if not self.possible.all():
            circuit.sat.clause([FALSE])
        return levels

    def _clauses(self, rule: _RuleTables, levels: Array) -> Iterator[Array]:
        tables, possible, case_of = self._cases(rule, rule.cells)
        cells_by_case = np.split(rule.cells[np.argsort(case_of, kind="stable")], np.cumsum(np.bincount(case_of))[:-1])
        bits = (rule.rows[:, :, None] > np.arange(self.highest)).reshape(len(rule.rows), -1)
        for table, values, cells in zip(tables, possible, cells_by_case):
            (fits,) = rule.fitting(values[None])
            if (allowed := rule.allowed[table][fits]).all():
                continue
            (varying,) = np.nonzero((bits[fits] != bits[fits][0]).any(axis=0))
            place, level = np.divmod(varying, self.highest)
            literals = levels[level, cells[:, None] + rule.steps[place]]
            rows = bits[fits][:, varying] @ (1 << np.arange(len(varying)))
            for columns, signs in prime_cover(
                tuple(rows[allowed].tolist()), tuple(rows[~allowed].tolist()), len(varying)
            ):
                yield literals[:, columns] * signs if len(columns) else np.array([[FALSE]], np.int32)
