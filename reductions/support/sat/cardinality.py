"""Clauses that say how many literals of each group are true.

Large counts wait until all other clauses are known. Literals that those make equal are then merged, and a literal
beside its negation is taken out, as the two count for one. On compiled boards that often leaves next to nothing.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations
from math import comb
from typing import Protocol

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat.constants import FALSE, TRUE
from reductions.support.sat.simplifying import renamed, representatives

_MOST_SUBSETS = 24  # a count that needs more clauses to bound it from above gets a totalizer
_MERGE_FROM = 5000  # literals in such counts; fewer are not worth importing scipy for
_OPEN_PER_FORCED = 2000  # literals; a round of propagation that forces a smaller share is not worth making


class _ClauseSink(Protocol):
    """What is needed here of the solver, which itself needs this module."""

    variables: int

    def new(self, *shape: int) -> Array: ...

    def add(self, *columns: Array | int) -> None: ...

    def clause(self, literals: Iterable[int]) -> None: ...


class CardinalityEncoder:
    """Encodes cardinality constraints for one solver: small ones by the binomial encoding, others by totalizers."""

    def __init__(self, sat: _ClauseSink) -> None:
        self.sat = sat
        self._noted: list[Array] | None = []  # the clauses, until the first search
        self._waiting: list[tuple[Array, Array, Array]] = []  # arguments of `state`

    def note(self, clauses: Array) -> None:
        """Take note of some clauses, which may be padded with FALSE."""
        if self._noted is not None and clauses.shape[1] > 1:
            self._noted.append(clauses)

    def finish(self) -> None:
        """State the counts that wait, with equivalent literals merged. No later count waits."""
        noted, self._noted = self._noted, None
        if self._waiting and noted is not None:
            pairs = np.concatenate([np.zeros((0, 2), np.int32), *map(_of_two_literals, noted)])
            merged = representatives(pairs, self.sat.variables)
            if merged[1:].all():
                for counts, groups, literals in self._waiting:
                    self.state(*_cancelled(counts, groups, renamed(literals, merged)))
            else:  # a variable equals its negation
                self.sat.clause([])
            self._waiting = []

    def state(self, counts: Array, groups: Array, literals: Array) -> None:
        """Demand that `counts[g]` of the literals of each group g are true. `groups` has the group of each literal."""
        if len(literals) >= _MERGE_FROM:
            literals = self._settled(counts, groups, literals)
        # Take the constants out, and sort the rest by group.
        counts = counts - np.bincount(groups[literals == TRUE], minlength=len(counts))
        unsettled = np.flatnonzero(np.abs(literals) != TRUE)
        order = unsettled[np.argsort(groups[unsettled], kind="stable")]
        groups = groups[order]
        literals = literals[order]
        sizes = np.bincount(groups, minlength=len(counts))
        if (counts < 0).any() or (counts > sizes).any():
            self.sat.clause([])
            return

        # Both encodings grow with the count, so count the rarer value.
        mostly_true = 2 * counts > sizes
        literals = np.where(mostly_true[groups], -literals, literals)
        counts = np.where(mostly_true, sizes - counts, counts)

        self.sat.add(-literals[counts[groups] == 0])
        large = counts > 0
        for count in sorted(set(counts[large].tolist())):
            for size in sorted(set(sizes[counts == count].tolist())):
                if comb(size, count + 1) <= _MOST_SUBSETS:
                    small = (counts == count) & (sizes == size)
                    self._by_subsets(literals[small[groups]].reshape(-1, size), count)
                    large &= ~small
        if self._noted is not None and sizes[large].sum() >= _MERGE_FROM:
            self._waiting.append((np.where(large, counts, 0), groups[large[groups]], literals[large[groups]]))
            return
        for count in sorted(set(counts[large].tolist())):
            members = (large & (counts == count))[groups]
            self._by_totalizer(groups[members], literals[members], count)

    def _settled(self, counts: Array, groups: Array, literals: Array) -> Array:
        """Propagate the counts: the literals, with constants in each group that needs all of them, or none."""
        names = np.arange(self.sat.variables + 1, dtype=np.int32)
        while True:
            is_open = np.abs(literals) != TRUE
            lacking = counts - np.bincount(groups[literals == TRUE], minlength=len(counts))
            needs_all = lacking == np.bincount(groups[is_open], minlength=len(counts))
            signs = needs_all.astype(int) - (lacking == 0)  # 1 makes a group's open literals true, and -1 false
            forced = np.unique((literals * signs[groups])[is_open & (signs[groups] != 0)])
            if len(forced) <= is_open.sum() // _OPEN_PER_FORCED:
                return literals
            self.sat.add(forced)
            names[np.abs(forced)] = np.sign(forced)
            literals = renamed(literals, names)

    def _by_subsets(self, rows: Array, count: int) -> None:
        """The binomial encoding, with no new variables: exactly `count` literals of each row are true."""
        size = rows.shape[1]
        self._one_of_every(-rows, count + 1)  # at most `count` are true
        self._one_of_every(rows, size - count + 1)  # at least `count` are

    def _one_of_every(self, rows: Array, length: int) -> None:
        """A clause for each choice of `length` literals from one row."""
        subsets = list(combinations(range(rows.shape[1]), length))
        clauses = rows[:, subsets]  # by row, subset and place in the clause
        self.sat.add(*np.moveaxis(clauses, 2, 0))

    def _by_totalizer(self, groups: Array, literals: Array, count: int) -> None:
        """The totalizer: Bailleux and Boufkhad's tree of unary counters, built level by level for all groups at once.

        `groups` is sorted. Each level adds up a group's counters in pairs, and passes an odd one on:

            a   b   c   d   e
            a+b     c+d     e
            a+b+c+d         e
            a+b+c+d+e
        """
        counters = literals[:, None]  # counters[i, j]: more than j of the literals below counter i are true
        while len(groups):
            rank_in_group = np.arange(len(groups)) - np.searchsorted(groups, groups)
            stays = rank_in_group % 2 == 0
            has_next = np.pad(groups[1:], (0, 1), constant_values=-1) == groups
            is_left = stays & has_next
            is_right = np.roll(is_left, 1)

            width = min(2 * counters.shape[1], count + 1)  # one more than `count` is too many already
            sums = self._unary_sums(counters[is_left], counters[is_right], width)
            extra_columns = np.full((len(counters), width - counters.shape[1]), FALSE, counters.dtype)
            counters = np.concatenate([counters, extra_columns], axis=1)
            counters[is_left] = sums
            counters = counters[stays]
            groups = groups[stays]

            is_root = np.bincount(groups)[groups] == 1
            if is_root.any():
                self.sat.add(counters[is_root, count - 1])
                self.sat.add(-counters[is_root, count])
            counters = counters[~is_root]
            groups = groups[~is_root]

    def _unary_sums(self, left: Array, right: Array, width: int) -> Array:
        """New counters that reach up to `width`, each the sum of a row of `left` and the same row of `right`."""
        sums = self.sat.new(len(left), width)
        left_at_least = _bounded(left)
        right_at_least = _bounded(right)
        sum_at_least = _bounded(sums)
        amounts = left.shape[1] + 1
        pairs = np.indices((amounts, amounts)).reshape(2, -1)
        totals = pairs.sum(axis=0)

        # At least i and at least j make at least i + j.
        i, j = pairs[:, totals <= width]
        self.sat.add(-left_at_least[:, i], -right_at_least[:, j], sum_at_least[:, i + j])
        # At most i and at most j make at most i + j.
        i, j = pairs[:, totals < width]
        self.sat.add(left_at_least[:, i + 1], right_at_least[:, j + 1], -sum_at_least[:, i + j + 1])
        return sums


def _bounded(counter: Array) -> Array:
    """A unary counter in which column j says 'at least j', from a TRUE in front to a FALSE behind."""
    true = np.full((len(counter), 1), TRUE, counter.dtype)
    return np.concatenate([true, counter, -true], axis=1)


def _of_two_literals(clauses: Array) -> Array:
    """Those of some clauses that have just two literals that are not FALSE, as pairs."""
    real = clauses != FALSE
    pairs: Array = clauses[real & (real.sum(axis=1) == 2)[:, None]]
    return pairs.reshape(-1, 2)


def _cancelled(counts: Array, groups: Array, literals: Array) -> tuple[Array, Array, Array]:
    """Equivalent counts, groups and literals, in which no group has both a literal and its negation.

    Such a pair always counts for one, so it goes, and the group's count drops by one.
    """
    span = int(np.abs(literals).max()) + 1
    keys, index = np.unique(groups.astype(np.int64) * span + np.abs(literals), return_inverse=True)
    surplus = np.bincount(index, np.sign(literals)).astype(int)
    pairs = (np.bincount(index) - np.abs(surplus)) // 2
    group, variable = np.divmod(keys, span)
    counts = counts - np.bincount(group, pairs, len(counts)).astype(int)
    left = np.repeat(variable * np.sign(surplus), np.abs(surplus)).astype(np.int32)
    return counts, np.repeat(group, np.abs(surplus)), left
