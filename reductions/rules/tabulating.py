"""A rule that reads only a few places round a cell, as truth tables: one for each way that the clues lie there."""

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

Leaf = tuple[Node, Offset]


class TruthTables(NamedTuple):
    places: list[tuple[str, Offset]]  # a plane of the answer, and the step to it
    rows: Array  # every choice of values for the places
    allowed: Array  # for each table, whether each row keeps the rule
    table_at: Array  # of each cell
    is_count: bool  # then it is among the counts too, which make better clauses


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
    return tuple(dict.fromkeys([*found, *(leaf for it in part.inputs for leaf in _leaves(it, offset))]))


def _evaluate(mask: Node, leaves: Mapping[Leaf, Array]) -> Array:
    @cache
    def value(part: Node, offset: Offset) -> Array:
        if part.operation in ("given", "answer"):
            return leaves[part, offset]
        if part.operation == "shift":
            there = _moved(offset, part.detail)
            kept: Array = value(part.inputs[0], there) * leaves[_ON_BOARD, there]
            return kept
        return booleans.apply(part, [value(it, offset) for it in part.inputs], {}, {}, (1, 1))

    return value(mask, (0, 0))


def classes_of(columns: list[Array], count: int) -> tuple[Array, Array]:
    """Of `count` rows of small whole numbers: the first of each kind, and the kind of each."""
    keys = np.zeros(count, np.int64)
    for column in columns:
        if keys.max() >> 31:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (int(column.max()) + 1) + column
    _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return first, kinds


class SplitWithTables(SplitWithCounts):
    """A large board has few kinds of neighbourhood, so their tables are much less work than gates for each cell."""

    def __init__(
        self, statements: Mapping[str, Node], planes: Mapping[str, Array], shape: tuple[int, int], highest: int
    ) -> None:
        self.tables: list[TruthTables] = []
        self._done: dict[Node, Array] = {}  # a rule of a vertex comes once for each cell round it
        self._values = np.arange(highest + 1).astype(bool if highest == 1 else np.uint8)
        loops = {rule: it.inputs for rule, it in statements.items() if it.operation == "loop"}
        forks = {f"{rule}, at a vertex": forks for rule, (forks, *_) in loops.items()}
        lines = {rule: node("loop", NOWHERE.node, *lines) for rule, (_, *lines) in loops.items()}
        super().__init__({**statements, **forks, **lines}, planes, shape, highest == 1)

    def _took(self, rule: str, violations: Node, where: Array) -> bool:
        is_count = super()._took(rule, violations, where)
        if violations.operation == "shift" or not {it.operation for it in in_order([violations])} <= _LOCAL:
            return is_count
        return self._tabulated(self._rewrite(violations), where, is_count) or is_count

    def _tabulated(self, violations: Node, where: Array, is_count: bool) -> bool:
        places = [leaf for leaf in _leaves(violations) if leaf[0].operation == "answer"]
        if not places or len(self._values) ** len(places) > _MOST_ROWS:
            return False
        done = self._done.get(violations, np.zeros_like(where))
        if not (where := where & ~done).any():
            return True
        rows = np.array(list(product(self._values, repeat=len(places))))
        fixed = {leaf: self._read(leaf)[where] for leaf in _leaves(violations) if leaf not in places}
        first, kinds = classes_of(list(fixed.values()), int(where.sum()))
        if len(first) * len(rows) > _MOST_ENTRIES:
            return False
        leaves = {leaf: values[first, None] for leaf, values in fixed.items()} | dict(zip(places, rows.T[:, None]))
        allowed = np.broadcast_to(~_evaluate(violations, leaves), (len(first), len(rows)))
        table_at = np.full(where.shape, NO_TABLE, np.int32)
        table_at[where] = np.where(np.take(allowed.all(axis=1), kinds), NO_TABLE, kinds)
        self._done[violations] = done | where
        steps = [(it.detail, step) for it, step in places]
        self.tables.append(TruthTables(steps, rows.astype(int), allowed, table_at, is_count))
        return True

    def _read(self, leaf: Leaf) -> Array:
        return shifted(booleans.evaluate([leaf[0]], self.planes, {}, self._shape)[0], leaf[1])
