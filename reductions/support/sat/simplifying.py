"""Before the search: fix the variables that local reasoning settles, and merge those that it shows to be equal.

The methods are equivalent literal substitution and failed literal probing. A wire is a long chain of cells that all
follow one value. Merged, it is one variable, and a conflict no longer costs a walk along it. No model is gained or
lost, so a count stays the same, and later clauses need only be renamed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import Any

import numpy as np

from reductions.support.gc_pause import gc_paused
from reductions.support.grid import Array
from reductions.support.sat.constants import FALSE, TRUE

_WORTH_A_ROUND = 0.9  # the share of the variables that the last one left, at most
_PROBES_PER_SLICE = 5000
_IMPLIED_PER_VARIABLE = 150  # literals that one round of probing may read
_CLAUSES_PER_BATCH = 100_000


def in_blocks(clauses: Iterable[list[int]]) -> Iterator[Array]:
    """Clauses as *blocks*, one for each length. A block is an array with a clause in each row."""
    return (np.array(list(some), np.int32) for _, some in groupby(sorted(clauses, key=len), key=len))


def as_lists(blocks: Iterable[Array]) -> Iterator[list[list[int]]]:
    """The clauses of some blocks as lists, in batches, so that few are held as Python objects at once."""
    for block in blocks:
        for start in range(0, len(block), _CLAUSES_PER_BATCH):
            yield block[start : start + _CLAUSES_PER_BATCH].tolist()


def renamed(literals: Array, names: Array) -> Array:
    """Literals under a substitution. `names` has the literal that takes the place of each variable.

    >>> renamed(np.array([2, -2, 3]), names=np.array([0, 1, -3, 2])).tolist()
    [-3, 3, 2]
    """
    return names[np.abs(literals)] * np.sign(literals)


def representatives(pairs: Array, variables: int) -> Array:
    """For each variable, the literal of the lowest variable that some clauses of two literals make it equal to.

    Equal literals are the strongly connected components of the implication graph. The answer is 0 for a variable that
    is equal to its negation.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    nodes = 2 * np.abs(pairs.astype(np.int64)) + (pairs < 0)  # a node's negation differs in the last bit
    size = 2 * variables + 2
    arcs = coo_array((np.ones(nodes.size, bool), (nodes.ravel() ^ 1, nodes[:, ::-1].ravel())), shape=(size, size))
    _, component = connected_components(arcs, connection="strong")
    _, first = np.unique(component, return_index=True)
    lowest = first[component[::2]]
    lowest[component[::2] == component[1::2]] = 0
    return np.where(lowest % 2, -(lowest // 2), lowest // 2).astype(np.int32)


class Simplified:
    """Some clauses, simplified for as long as that pays. `check_clock` is called often, and may raise an error.

    Attributes:
        blocks: what is left of the clauses.
        variables: how many new variables they have. Those keep the order of the old ones.
        names: the new literal, or the constant, for each old variable.
    """

    def __init__(self, blocks: Iterable[Array], variables: int, check_clock: Callable[[], None]) -> None:
        self.blocks = list(blocks)
        self.variables = variables
        self.names = np.arange(variables + 1, dtype=np.int32)
        self._check_clock = check_clock
        self._rename(self.names)
        for find_equal in self._by_short_clauses, self._by_probing:
            before = np.inf
            while self.variables < _WORTH_A_ROUND * before:
                before = self.variables
                check_clock()
                self._merge(find_equal())

    def _merge(self, implications: Array) -> None:
        """Merge the variables that `implications` make equal: clauses of two literals that follow from ours."""
        merged = representatives(implications, self.variables)
        if not merged[1:].all():
            self.blocks = [np.array([[FALSE]], np.int32)]
            return
        is_kept = merged == np.arange(len(merged))
        self.variables = int(is_kept.sum()) - 1
        names = renamed(merged, np.cumsum(is_kept, dtype=np.int32) - 1)
        self.names = renamed(self.names, names)
        self._rename(names)

    def _rename(self, names: Array) -> None:
        """Substitute in all clauses, a batch at a time to save memory, and leave one block for each width."""
        by_width = defaultdict(list)
        while self.blocks:
            whole = self.blocks.pop()
            for start in range(0, len(whole), _CLAUSES_PER_BATCH):
                self._check_clock()
                for block in _shortened(renamed(whole[start : start + _CLAUSES_PER_BATCH], names)):
                    by_width[block.shape[1]].append(block)
        self.blocks = [np.concatenate(by_width.pop(width)) for width in sorted(by_width)]

    def _of_width(self, width: int) -> Array:
        return next((block for block in self.blocks if block.shape[1] == width), np.zeros((0, width), np.int32))

    def _by_short_clauses(self) -> Array:
        """The clauses of two literals, and each unit clause as an equivalence with TRUE."""
        units = self._of_width(1).ravel()
        return np.concatenate([self._of_width(2), _equal(units, np.full_like(units, TRUE))])

    def _by_probing(self) -> Array:
        """The short clauses, and the equivalences that trying each variable both ways finds.

        What both ways imply is true, and what they imply oppositely follows the variable.
        """
        from pysat.solvers import Solver

        with Solver("minisat22", [[TRUE]]) as solver, ThreadPoolExecutor(1) as thread, gc_paused():
            for clauses in as_lists(self.blocks):
                self._check_clock()
                solver.append_formula(clauses)
            prober = _Prober(solver, self.variables)
            for first in range(2, self.variables + 1, _PROBES_PER_SLICE):
                self._check_clock()
                variables = range(first, min(first + _PROBES_PER_SLICE, self.variables + 1))
                thread.submit(prober.probe, variables).result()  # on the main thread PySAT would take over Ctrl-C
        equal = np.array(prober.equal, np.int32).reshape(-1, 2)
        return np.concatenate([self._by_short_clauses(), _equal(equal[:, 0], equal[:, 1])])


class _Prober:
    """Failed literal probing, within a budget. `equal` collects pairs of equal literals, of which one may be TRUE."""

    def __init__(self, solver: Any, variables: int) -> None:
        self.solver = solver
        self.equal: list[tuple[int, int]] = []
        self._done: set[int] = set()
        self._budget = _IMPLIED_PER_VARIABLE * variables

    def probe(self, variables: range) -> None:
        propagate = self.solver.propagate
        for variable in variables:
            if variable in self._done or self._budget < 0:
                continue
            may_be_false, if_false = propagate([-variable])
            if not may_be_false:
                self._fix(variable)
                continue
            may_be_true, if_true = propagate([variable])
            if not may_be_true:
                self._fix(-variable)
                continue
            self._budget -= len(if_false) + len(if_true)
            if min(len(if_false), len(if_true)) > 1:
                self._compare(variable, if_true, set(if_false))

    def _compare(self, variable: int, if_true: list[int], if_false: set[int]) -> None:
        for literal in if_false.intersection(if_true):
            self._fix(literal)
        for literal in if_true:
            if -literal in if_false:
                self.equal.append((literal, variable))
                self._done.add(abs(literal))

    def _fix(self, literal: int) -> None:
        self.solver.add_clause([literal])
        self.equal.append((literal, TRUE))
        self._done.add(abs(literal))


def _equal(first: Array, second: Array) -> Array:
    """The clauses that make each literal of `first` equal to its partner in `second`."""
    return np.concatenate([np.stack([first, -second], axis=1), np.stack([-first, second], axis=1)])


def _shortened(block: Array) -> Iterator[Array]:
    """A block's clauses, less those that are true and the literals that are false or repeated, as blocks by width."""
    block = block[~(block == TRUE).any(axis=1)]
    codes = np.sort(2 * np.abs(block) + (block < 0), axis=1)  # a literal comes next to its negation
    codes = codes[~(codes[:, 1:] == (codes[:, :-1] ^ 1)).any(axis=1)]
    literals = np.where(codes & 1, -(codes >> 1), codes >> 1)
    is_kept = literals != FALSE
    is_kept[:, 1:] &= codes[:, 1:] != codes[:, :-1]
    widths = is_kept.sum(axis=1)
    for width in np.flatnonzero(np.bincount(widths)).tolist():
        rows = widths == width
        yield literals[rows][is_kept[rows]].reshape(-1, width) if width else np.array([[FALSE]], np.int32)
