"""Turns each rule that reads only a few places round a cell into truth tables: one for each way the clues lie there."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from reductions.rules import booleans
from reductions.rules.expressions import EVERYWHERE, NOWHERE, Node, Offset, in_order, node
from reductions.rules.splitting import SplitWithCounts
from reductions.support.grid import Array, shifted

_LOCAL = frozenset({"constant", "given", "answer", "not", "and", "or", "add", "less", "differ", "shift"})
_MOST_ROWS = 1024
_MOST_ENTRIES = 4_000_000  # in all tables of a rule
_ON_BOARD = EVERYWHERE.node
NO_TABLE = -1
"""Stands for the table of a cell on which nothing is demanded."""

Leaf = tuple[Node, Offset]
"""Something that a rule reads, and the step from the rule's cell to where it is read."""


class TruthTables(NamedTuple):
    """A local rule as table constraints, which all have the same places and the same truth rows."""

    places: list[tuple[str, Offset]]  # a plane of the answer, and the step to it
    rows: Array  # the truth rows: every choice of values for the places
    allowed: Array  # for each table, whether each truth row keeps the rule
    table_at: Array  # the index of each cell's table, or NO_TABLE
    is_count: bool  # whether it is among the counts too, which make better clauses


def _moved(offset: Offset, step: Offset) -> Offset:
    return offset[0] + step[0], offset[1] + step[1]


@cache
def _leaves(part: Node, offset: Offset = (0, 0)) -> tuple[Leaf, ...]:
    """What a node reads. A shift also reads whether it lands on the board."""
    if part.operation in ("given", "answer"):
        return ((part, offset),)
    found: list[Leaf] = []
    if part.operation == "shift":
        offset = _moved(offset, part.detail)
        found.append((_ON_BOARD, offset))
    for operand in part.inputs:
        found += _leaves(operand, offset)
    return tuple(dict.fromkeys(found))


def _evaluate(mask: Node, leaves: Mapping[Leaf, Array]) -> Array:
    """The value of a local mask, given that of each leaf. The arrays broadcast: tables by truth rows."""

    @cache
    def value(part: Node, offset: Offset) -> Array:
        if part.operation in ("given", "answer"):
            return leaves[part, offset]
        if part.operation == "shift":
            there = _moved(offset, part.detail)
            kept: Array = value(part.inputs[0], there) * leaves[_ON_BOARD, there]
            return kept
        return booleans.apply(part, [value(operand, offset) for operand in part.inputs], {}, {}, (1, 1))

    return value(mask, (0, 0))


def classes_of(columns: list[Array], count: int) -> tuple[Array, Array]:
    """Sort the rows of a table into classes of equal ones.

    Args:
        columns: the table's columns, of small whole numbers from 0.
        count: the number of rows.

    Returns:
        The index of each class's first row, and the class of each row.

    >>> first, classes = classes_of([np.array([1, 0, 1]), np.array([2, 2, 2])], 3)
    >>> first.tolist(), classes.tolist()
    ([1, 0], [1, 0, 1])
    """
    keys = np.zeros(count, np.int64)
    for column in columns:
        if keys.max() >= 2**31:  # number them afresh, before another column can overflow them
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (int(column.max()) + 1) + column
    _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return first, kinds


class SplitWithTables(SplitWithCounts):
    """A split that also collects `tables`, for the rules that read only a few places of the answer.

    A large board has few kinds of neighbourhood, so their tables are much less work than gates for each cell.
    `highest` is the highest value that a place of the answer can have.
    """

    def __init__(
        self, statements: Mapping[str, Node], planes: Mapping[str, Array], shape: tuple[int, int], highest: int
    ) -> None:
        self.tables: list[TruthTables] = []
        self._done: dict[Node, Array] = {}  # a rule of a vertex comes once for each cell round it
        self._values = np.arange(highest + 1).astype(bool if highest == 1 else np.uint8)
        parted = dict(statements)
        for rule, violations in statements.items():
            if violations.operation == "loop":  # its forks are local, so they become a rule of their own
                forks, *lines = violations.inputs
                parted[rule] = node("loop", NOWHERE.node, *lines)
                parted[f"{rule}, at a vertex"] = forks
        super().__init__(parted, planes, shape, highest == 1)

    def _take_apart(self, rule: str, violations: Node, where: Array) -> bool:
        is_count = super()._take_apart(rule, violations, where)
        if violations.operation == "shift" or any(part.operation not in _LOCAL for part in in_order([violations])):
            return is_count
        return self._tabulated(self._rewrite(violations), where, is_count) or is_count

    def _tabulated(self, violations: Node, where: Array, is_count: bool) -> bool:
        """Add the tables of a local mask on some cells. False if it reads no answer, or they would be too large."""
        places = [leaf for leaf in _leaves(violations) if leaf[0].operation == "answer"]
        if not places or len(self._values) ** len(places) > _MOST_ROWS:
            return False
        done = self._done.get(violations, np.zeros_like(where))
        where = where & ~done
        if not where.any():
            return True
        rows = np.array(list(product(self._values, repeat=len(places))))
        fixed = {leaf: self._read(leaf)[where] for leaf in _leaves(violations) if leaf not in places}
        first, kinds = classes_of(list(fixed.values()), int(where.sum()))
        if len(first) * len(rows) > _MOST_ENTRIES:
            return False
        leaves = {leaf: values[first, None] for leaf, values in fixed.items()}  # these vary with the table
        leaves.update(zip(places, rows.T[:, None]))  # and these with the truth row
        allowed = np.broadcast_to(~_evaluate(violations, leaves), (len(first), len(rows)))
        table_at = np.full(where.shape, NO_TABLE, np.int32)
        allows_all = allowed.all(axis=1)
        table_at[where] = np.where(np.take(allows_all, kinds), NO_TABLE, kinds)
        self._done[violations] = done | where
        steps = [(answer.detail, step) for answer, step in places]
        self.tables.append(TruthTables(steps, rows.astype(int), allowed, table_at, is_count))
        return True

    def _read(self, leaf: Leaf) -> Array:
        """The value, for each cell, of a leaf that does not depend on the answer."""
        part, step = leaf
        return shifted(booleans.evaluate([part], self.planes, {}, self._shape)[0], step)
