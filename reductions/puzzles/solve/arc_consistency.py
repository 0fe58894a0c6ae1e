"""Fills in what the local rules force, so that most of a large board needs no SAT variable.

This is generalised arc consistency on table constraints. A *place* is a cell of one plane of the answer, and its
*domain* is the set of values that it may still take, as a bit mask. A local rule is a truth table over the places round
a cell. A value leaves a domain when no allowed row of some table supports it.

A *case* is a table together with the domains of its places. A large board has few different cases, so each is worked
out once for all the cells that have it.
"""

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
_ONLY_ZERO = 0b1  # the domain of a place in the margin


class _RuleTables:
    """One rule's truth tables, laid over the flat, padded array of domains of an `ArcConsistency`.

    Attributes:
        rows: every choice of values for the places that the rule reads.
        allowed: for each table, whether each row keeps the rule.
        is_count: whether the rule is also stated as a count, so that it needs no clauses from here.
        table_at: for each cell, its table or `NO_TABLE`.
        steps: what to add to a cell's index to get each place that it reads.
        cells: those that have a table.
    """

    def __init__(self, tables: TruthTables, planes: Sequence[str], margin: int) -> None:
        self.rows = tables.rows
        self.allowed = tables.allowed
        self.is_count = tables.is_count
        padded = np.pad(tables.table_at, margin, constant_values=NO_TABLE)
        self.table_at = padded.ravel()
        self.steps = np.array(
            [planes.index(name) * padded.size + down * padded.shape[1] + right for name, (down, right) in tables.places]
        )
        self.cells = np.flatnonzero(self.table_at != NO_TABLE)

    def cells_that_read(self, places: Array) -> Array:
        """The cells whose tables read any of some places; or simply all cells, if the places are many."""
        if len(places) * len(self.steps) > len(self.cells):
            return self.cells
        cells = (places[:, None] - self.steps).ravel()
        cells = cells[(cells >= 0) & (cells < len(self.table_at))]
        cells = np.sort(cells[self.table_at[cells] != NO_TABLE])
        return cells[np.diff(cells, prepend=-1) > 0]  # each once

    def fitting(self, domains: Array) -> Array:
        """For each case and each row, whether the row's values all lie in the case's domains."""
        fits = np.ones((len(domains), len(self.rows)), bool)
        for values, column in zip(domains.T, self.rows.T):
            fits &= (values[:, None] & (1 << column).astype(values.dtype)) > 0
        return fits

    def supported(self, tables: Array, domains: Array) -> Array:
        """For each case, its domains cut down to the values that some allowed, fitting row has."""
        rows = self.allowed[tables] & self.fitting(domains)
        bits = (1 << self.rows.T).astype(domains.dtype)
        return np.stack([np.bitwise_or.reduce(rows * column, axis=1) for column in bits], axis=1)


class ArcConsistency:
    """The domains of a board's places. `propagate` narrows them, and `state` then gives the solver what is left.

    Attributes:
        domains: a flat array, over all planes and a margin round each. Bit v says that the value v is possible.
    """

    def __init__(self, tables: list[TruthTables], is_open: Array, implied: Mapping[str, Array], highest: int) -> None:
        """An open place may take any value from 0 to `highest`. Any other has its value in `implied`."""
        self.planes = list(implied)
        self.highest = highest
        reaches = [abs(distance) for rule in tables for _, step in rule.places for distance in step]
        self.margin = max([1, *reaches])
        self.rules = [
            _RuleTables(rule, self.planes, self.margin) for rule in tables if (rule.table_at != NO_TABLE).any()
        ]
        any_value = (2 << highest) - 1
        domains = np.where(is_open, any_value, 1 << np.array(list(implied.values()), int))
        both_ends = (self.margin, self.margin)
        padded = np.pad(domains.astype(np.uint16), [(0, 0), both_ends, both_ends], constant_values=_ONLY_ZERO)
        self.shape = padded.shape
        self.domains = padded.ravel()

    def propagate(self, sat: Sat) -> None:
        """Narrow the domains until no rule narrows them further, or the rounds run out. Only `sat`'s clock is used."""
        changed = None
        for _ in range(_MOST_ROUNDS):
            before = self.domains.copy()
            for rule in self.rules:
                sat.check_clock()
                self._narrow(rule, rule.cells if changed is None else rule.cells_that_read(changed))
            changed = np.flatnonzero(self.domains != before)
            if not len(changed):
                break

    def _cases(self, rule: _RuleTables, cells: Array) -> tuple[Array, Array, Array]:
        """The different cases at some cells. Returns each case's table, each case's domains, and each cell's case."""
        columns = [rule.table_at[cells], *(self.domains[cells + step] for step in rule.steps)]
        first, case_of = classes_of(columns, len(cells))
        return columns[0][first], np.stack([column[first] for column in columns[1:]], axis=1), case_of

    def _narrow(self, rule: _RuleTables, cells: Array) -> None:
        """Drop the values that the rule's tables at these cells do not support."""
        if not len(cells):
            return
        tables, domains, case_of = self._cases(rule, cells)
        batches = (slice(start, start + _CASES_AT_ONCE) for start in range(0, len(tables), _CASES_AT_ONCE))
        supported = np.concatenate([rule.supported(tables[batch], domains[batch]) for batch in batches])
        narrows = (supported != domains).any(axis=1)[case_of]
        for step, values in zip(rule.steps, supported.T):
            self.domains[cells[narrows] + step] &= values[case_of[narrows]]

    def state(self, circuit: Circuit) -> dict[str, Unary]:
        """Add clauses for the rules that are not counts. Returns the literals of each plane of the answer."""
        levels = self._levels(circuit)
        for rule in self.rules:
            circuit.sat.check_clock()
            if rule.is_count:
                continue
            for block in self._clauses(rule, levels):
                circuit.sat.add_block(block)
        inner = slice(self.margin, -self.margin)
        by_plane = levels.reshape(self.highest, *self.shape)[:, :, inner, inner].swapaxes(0, 1)
        return dict(zip(self.planes, map(circuit.unary, by_plane)))

    def _levels(self, circuit: Circuit) -> Array:
        """The order encoding of each place: level k says that its value is more than k.

        A level that the domain decides is a constant.
        """
        values_up_to = (2 << np.arange(self.highest, dtype=np.uint16))[:, None] - 1
        may_be_false = (self.domains & values_up_to) > 0
        may_be_true = self.domains > values_up_to
        levels = np.where(may_be_false & may_be_true, circuit.free(may_be_false & may_be_true), constants(may_be_true))
        circuit.sat.add(-levels[1:], levels[:-1])
        for value in range(1, self.highest):  # a gap in a domain: at least this value means more than it
            lacks = ((self.domains >> value) & 1) == 0
            circuit.sat.add(-levels[value - 1, lacks], levels[value, lacks])
        if not self.domains.all():  # some domain is empty
            circuit.sat.clause([FALSE])
        return levels

    def _clauses(self, rule: _RuleTables, levels: Array) -> Iterator[Array]:
        """A rule's clauses, in blocks. A block has one prime implicate of a case, for each cell that has the case."""
        tables, domains, case_of = self._cases(rule, rule.cells)
        case_ends = np.cumsum(np.bincount(case_of))
        cells_by_case = np.split(rule.cells[np.argsort(case_of, kind="stable")], case_ends[:-1])
        # Each row in the order encoding, with a column for each level of each place.
        bits = (rule.rows[:, :, None] > np.arange(self.highest)).reshape(len(rule.rows), -1)
        for table, case_domains, cells in zip(tables, domains, cells_by_case):
            (fits,) = rule.fitting(case_domains[None])
            allowed = rule.allowed[table][fits]
            if allowed.all():
                continue
            fitting_bits = bits[fits]
            (varying,) = np.nonzero((fitting_bits != fitting_bits[0]).any(axis=0))
            place, level = np.divmod(varying, self.highest)
            literals = levels[level, cells[:, None] + rule.steps[place]]
            packed_rows = fitting_bits[:, varying] @ (1 << np.arange(len(varying)))
            allowed_rows = tuple(packed_rows[allowed].tolist())
            forbidden_rows = tuple(packed_rows[~allowed].tolist())
            for columns, signs in prime_cover(allowed_rows, forbidden_rows, len(varying)):
                if len(columns):
                    yield literals[:, columns] * signs
                else:  # no row is allowed
                    yield np.array([[FALSE]], np.int32)
