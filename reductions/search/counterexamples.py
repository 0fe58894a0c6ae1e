"""The search from the rules alone, guided by counterexamples.

One solver proposes clues, and a filling for each row. For each tile another looks for a stray filling, and cuts it
down to a least change from a proposed one. That change is then ruled out for every row, whatever the clues.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import numpy as np

from gadgets.tiles import Tile
from reductions.errors import UndecidedError
from reductions.grid import Array
from reductions.rules.circuit import Circuit
from reductions.sat import TRUE, Sat, Values
from reductions.search.drafts import Draft, Problem
from reductions.search.seams import Seam
from reductions.solve.connectivity import cut_apart

_CONFLICTS_PER_STEP = 500
_FEW = 6


class _Judge:
    """A copy of a draft, in a solver that looks for a stray filling."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        stray = draft.circuit.free(draft.known[None])
        draft.sat.add(-draft.blocking_clauses(stray)[0])
        self.changes = draft.differences(draft.fillings, stray)

    def least_change(self, clues: Array, fillings: Array) -> Array | None:
        """Cells whose flipping turns one of these fillings into a stray one, with none to spare."""
        draft = self.draft
        given = [np.where(clues, draft.clues, -draft.clues), np.where(fillings, draft.fillings, -draft.fillings)]
        assumed = [literal for part in given for literal in part[part != TRUE].tolist()]
        if not (found := draft.sat.solve(assumed)):
            return None
        changes = self.changes[found(self.changes).sum(axis=(1, 2)).argmin()]
        change = found(changes)
        for cell in zip(*np.nonzero(change)):
            unchanged = [*(-changes[~change & draft.known]).tolist(), -int(changes[cell])]
            if change[cell] and (found := draft.sat.solve(assumed + unchanged)):
                change = found(changes)
        return change


class Refiner:
    """Seeks some tiles together. A step is one proposal, or so many conflicts of the solver that makes it."""

    def __init__(self, problem: Problem, seam: Seam, sat: Sat, wanted: Sequence[Tile], judges: list[_Judge]) -> None:
        self.sat = sat
        self.seam = seam
        self.circuit = Circuit(sat, cautious=True)
        self.drafts = [Draft(self.circuit, problem, seam, tile) for tile in wanted]
        self._judges = judges
        self._connected: list[Array] = []
        for draft in self.drafts:
            self._state_fillings(draft)

    def _state_fillings(self, draft: Draft) -> None:
        demands = draft.demands(draft.fillings)
        for violations in demands.violations.values():
            self.sat.add(-violations.possibly[:, *draft.square])
        for mask in demands.connected.values():
            for cells in mask.surely[:, *draft.square]:  # each picture's part is one piece, and reaches both earlier
                self._connected.append(cells)
                self.sat.extend([cells[0].tolist(), cells[:, 0].tolist()])
        if not draft.wanted.ports:  # the blank with its band must be a board, so that the band can be the frame
            for violations in draft.demands(draft.fillings, as_board=True).violations.values():
                self.sat.add(-violations.possibly)

    def solve(self, steps: int, assumed: Sequence[int] = ()) -> Values | None:
        """A model with no stray filling, or None if there is none. Raises `UndecidedError` after so many steps."""
        limit = self.sat.conflicts + steps * _CONFLICTS_PER_STEP
        while values := self.sat.solve(assumed, conflicts=limit - self.sat.conflicts):
            limit -= _CONFLICTS_PER_STEP
            faults = [cut_apart(self.sat, values(cells), cells) for cells in self._connected]
            faults += [self._refute(draft, judge, values) for draft, judge in zip(self.drafts, self._judges)]
            if not any(faults):
                return values
        return None

    def _refute(self, draft: Draft, judge: _Judge, values: Values) -> bool:
        change = judge.least_change(values(draft.clues), values(draft.fillings))
        if change is None:
            return False
        for clause in draft.blocking_clauses(np.where(change, -draft.fillings, draft.fillings)):
            self.sat.clause(clause.tolist())
        return True

    def attempt(self, steps: int, assumed: Sequence[int] = ()) -> Values | None:
        try:
            return self.solve(steps, assumed)
        except UndecidedError:
            return None

    def _more_than(self, literals: Array, most: int) -> list[int]:
        """For each number below `most`, the literal that more than so many of these hold."""
        counts = [self.circuit.mask(literal) for literal in literals.reshape(-1, 1)]
        while len(counts) > 1:
            counts = [*counts[2:], counts[0].plus(counts[1], most)]
        levels: list[int] = counts[0].levels(most).literals[0, :, 0].tolist()
        return levels

    def solve_sparingly(self, literals: Array, steps: int) -> Values | None:
        """Like `solve`, but first with few of these literals, and then with more. That is quicker, and simpler."""
        for too_many in self._more_than(literals, _FEW)[1:]:
            if values := self.attempt(steps // _FEW, [-too_many]):
                return values
        return self.solve(steps)

    def fewest(self, literals: Array, values: Values, steps: int, assumed: Sequence[int] = ()) -> Values:
        """Improve on a model, until one with fewer of these literals cannot be found in so many steps."""
        count = int(values(literals).sum())
        more_than = self._more_than(literals, max(count, 1))
        while count and (better := self.attempt(steps, [*assumed, -more_than[count - 1]])):
            values = better
            count = int(values(literals).sum())
        return values


@contextmanager
def refining(problem: Problem, seam_in: Callable[[Sat], Seam], wanted: Sequence[Tile], seed: int) -> Iterator[Refiner]:
    """`seam_in` states the seam for one solver."""
    with ExitStack() as stack:
        judges = []
        for tile in wanted:
            sat = stack.enter_context(Sat(light=True))
            judges.append(_Judge(Draft(Circuit(sat, cautious=True), problem, seam_in(sat), tile)))
        sat = stack.enter_context(Sat(light=True))
        refiner = Refiner(problem, seam_in(sat), sat, wanted, judges)
        rng = np.random.default_rng(seed)
        for draft in refiner.drafts:
            sat.prefer(draft.first_guess(rng))
        yield refiner
