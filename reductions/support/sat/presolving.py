"""A solver for whole boards. It keeps a large board's clauses back, and simplifies them before the first search."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from math import inf

import numpy as np

from reductions.support.gc_pause import gc_paused
from reductions.support.grid import Array
from reductions.support.sat.constants import FALSE, TRUE
from reductions.support.sat.recorder import Recorder
from reductions.support.sat.simplifying import Simplified, as_lists, in_blocks, renamed
from reductions.support.sat.solver import Sat, Values

LARGE = 20_000  # variables; with fewer, the solver is quicker by itself


class PresolvingSat(Sat):
    """A `Sat` that simplifies a large formula before its first search.

    Callers go on using their own literals, which it renames on the way in and out.
    """

    def __init__(self, timeout: float | None = None) -> None:
        super().__init__(timeout)
        self._kept_back: list[Array] | None = []  # the clauses, until the first search
        self._preferred: list[Array] = []
        self._names: Array | None = None  # the solver's literal for each of the caller's variables, once simplified
        self._highest = 0  # of the solver's variables
        self._assumed = np.zeros(0, np.int32)  # the caller's literals, in the last search

    def _renamed(self, literals: Array) -> Array:
        """The solver's literals for the caller's. Variables that were made since simplifying get their names here."""
        if self._names is None:
            return literals
        later = self.variables + 1 - len(self._names)
        if later > 0:
            self._names = np.append(self._names, self._highest + 1 + np.arange(later, dtype=np.int32))
            self._highest += later
        return renamed(literals, self._names)

    def clause(self, literals: Iterable[int]) -> None:
        row = np.fromiter(literals, np.int32)
        if not len(row):
            row = np.array([FALSE], np.int32)
        self.add_block(row[None])

    def extend(self, clauses: list[list[int]]) -> None:
        for block in in_blocks(clauses):
            self.add_block(block)

    def add_block(self, block: Array) -> None:
        if self._kept_back is None:
            self._hand_over([self._renamed(block)])
        else:
            self.check_clock()
            self._kept_back.append(block.astype(np.int32, copy=False))

    def _hand_over(self, blocks: Iterable[Array]) -> None:
        with gc_paused():
            for clauses in as_lists(blocks):
                super().extend(clauses)

    def prefer(self, literals: Array) -> None:
        if self._kept_back is None:
            super().prefer(self._renamed(literals))
        else:
            self._preferred.append(literals)

    def _start_searching(self) -> None:
        """Simplify the clauses that were kept back, if the formula is large, and give them to the solver."""
        self._counts.finish()
        blocks, self._kept_back = self._kept_back or [], None
        if self.variables >= LARGE:
            simplified = Simplified(blocks, self.variables, self.check_clock)
            blocks, self._names, self._highest = simplified.blocks, simplified.names, simplified.variables
        self._hand_over(blocks)
        for literals in self._preferred:
            self.prefer(literals)

    def solve(self, assumptions: Iterable[int] = (), conflicts: float = inf) -> Values | None:
        if self._kept_back is not None:
            self._start_searching()
        self._assumed = np.fromiter(assumptions, np.int32)
        values = super().solve(self._renamed(self._assumed).tolist(), conflicts)
        if values is None:
            return None
        return lambda literals: values(self._renamed(literals))

    def core(self) -> list[int]:
        is_in_core = np.isin(self._renamed(self._assumed), super().core())
        core: list[int] = self._assumed[is_in_core].tolist()
        return core


def presolved(recorder: Recorder, shown: list[int], always: bool = False) -> tuple[list[list[int]], int, Array]:
    """Simplify recorded clauses, if they have many variables or `always` is given. The number of models stays.

    Returns:
        The clauses, the number of their variables, and the literal that stands for each of the `shown` ones.
    """
    if recorder.variables < LARGE and not always:
        return recorder.clauses, recorder.variables, np.array(shown, np.int32)
    with gc_paused():
        simplified = Simplified(in_blocks(recorder.clauses), recorder.variables, recorder.check_clock)
        clauses = [[TRUE], *chain.from_iterable(as_lists(simplified.blocks))]
    return clauses, simplified.variables, simplified.names[shown]
