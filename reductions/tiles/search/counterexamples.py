"""The search from the rules alone, guided by counterexamples.

One solver proposes clues, and a filling for each row. Another looks for a stray filling, and cuts it down to a least
change from a proposed one. That change is then ruled out for every row, whatever the clues.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from math import inf

import numpy as np

from gadgets.tiles import Tile
from reductions.rules.gates import constants
from reductions.support.errors import UndecidedError
from reductions.support.gc_pause import gc_paused
from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.tiles.search.connected_pieces import Pieces
from reductions.tiles.search.drafts import Draft, Drafter, Pattern
from reductions.tiles.search.filling import SymbolicFilling
from reductions.tiles.search.seams import Seam
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.strays import StrayFinder, saturated
from reductions.tiles.search.template import Template

_WORK_PER_STEP = 2_000_000  # conflicts times variables, as a conflict costs more in a large formula
_FEWEST_CONFLICTS, _MOST_CONFLICTS = 50, 1000
_CONFLICTS_TO_HOLD_AGAIN = 100
_PATIENCE_WITH_ROOMS = 300  # conflicts, after which a cell is freed without a proof that one must be


class Refiner:
    """Seeks some drafts together. A step is one proposal, or so many conflicts of the solver that makes it.

    Each cell is held to the blank until it has to be freed. Else every proposal would have a new random background.
    """

    def __init__(self, problem: SearchSpace, seam: Seam, seed: int, solvers: ExitStack) -> None:
        self.problem = problem
        self.gates = SearchGates(solvers.enter_context(Sat(light=True)))
        self.drafter = Drafter(problem, seam, self.gates)
        self.drafts: list[Draft] = []
        self.rules: dict[str, int] = {}  # a literal for each rule, if it is to be known which are in the way
        self._proposals = 0
        self._rng = np.random.default_rng(seed)
        self._solvers = solvers
        self._fillings: list[list[SymbolicFilling]] = []
        self._pieces: list[Pieces] = []
        self._finders: dict[Template, StrayFinder] = {}
        self._held: dict[int, float] = {}  # for each cell's literal, how far it is from a wire
        self.freed: dict[int, float] = {}

    def add(self, draft: Draft, blank: Pattern, forbid_strays: bool = True) -> None:
        template = draft.template
        fillings = [SymbolicFilling(self.gates, draft, paint) for paint in draft.fillings]
        for filling in fillings:
            filling.keep_the_rules(self.rules)
        self.drafts.append(draft)
        self._fillings.append(fillings)
        self._pieces.append(Pieces(self.gates, draft, [mask for filling in fillings for mask in filling.masks]))
        if template not in self._finders:
            self._finders[template] = StrayFinder(self._solvers.enter_context(Sat(light=True)), template)
        self._hold(draft, blank)
        if forbid_strays and self.problem.bits == 1:  # the commonest strays, in advance
            for cell in np.argwhere(draft.own & draft.decided & (abs(draft.fillings) != TRUE).any(axis=(0, 1))):
                changed = np.zeros(draft.fillings.shape[1:], bool)
                changed[0, *cell] = True
                self._forbid(draft, fillings, changed, changed)

    def _hold(self, draft: Draft, blank: Pattern) -> None:
        plain = self.drafter.plain
        for cell in zip(*np.nonzero(draft.own)):
            row, column = ((place - draft.start) % len(blank.symbols) for place in cell)
            kind = self.gates.disjunction(draft.clues[plain == plain[blank.symbols[row, column]]][:, *cell].tolist())
            paint = draft.fillings[:, :, *cell]
            as_blank = np.where(blank.fillings[:, :, row, column], paint, -paint)
            if abs(held := self.gates.conjunction([kind, *as_blank.ravel().tolist()])) != TRUE:
                self._held[held] = draft.distance[*cell] + self._rng.random()

    def _forbid(self, draft: Draft, fillings: list[SymbolicFilling], changed: Array, stray: Array) -> None:
        """In no row may this change give a stray. Bits are flipped, and a number is put in another's place."""
        gates = self.gates
        if self.problem.has_levels:
            changed = np.broadcast_to(changed.any(axis=0), changed.shape)
        for filling in fillings:
            paint = np.where(changed, constants(stray) if self.problem.has_levels else -filling.paint, filling.paint)
            ways_out = filling.broken_by(changed, paint)
            for cells, paints in draft.inherited:
                if changed[:, cells].any():
                    ways_out.append(-gates.disjunction([self._same(paint, legal, cells) for legal in paints]))
            gates.require([*ways_out, *(self._same(paint, other, draft.decided) for other in draft.fillings)])

    def _same(self, first: Array, second: Array, cells: Array) -> int:
        """It goes line by line, as most lines have been compared before."""
        if ((first == -second) & cells).any():
            return FALSE
        lines = (np.where(cells, it, TRUE).swapaxes(0, 1).reshape(len(cells), -1).tolist() for it in (first, second))
        return self.gates.conjunction(map(self.gates.same, *lines))

    def _propose(self, limit: int) -> Values | None:
        """Where that is impossible, the cell of the core that is nearest to a wire is freed."""
        sat = self.gates.sat
        while True:
            patience = _PATIENCE_WITH_ROOMS if self.problem.has_rooms and self._held else inf
            try:
                if values := self.gates.solve(
                    [*self.rules.values(), *self._held], min(limit - sat.conflicts, patience)
                ):
                    return self._held_again(values)
                held = [literal for literal in sat.core() if literal in self._held]
            except UndecidedError:
                if sat.conflicts >= limit or patience == inf:
                    raise
                held = list(self._held)
            if not held:
                return None
            nearest = min(held, key=self._held.__getitem__)
            self.freed[nearest] = self._held.pop(nearest)

    def _held_again(self, values: Values) -> Values:
        """Each cell that can go back to the blank does, the far ones first. Else a false start would stay.

        With rooms that would take most of the time, so only those are held that have gone back by themselves.
        """
        for literal in sorted(self.freed, key=self.freed.__getitem__, reverse=True):
            if not values(np.array(literal)) and not self.problem.has_rooms:
                with suppress(UndecidedError):
                    values = self.gates.solve([*self._held, literal], _CONFLICTS_TO_HOLD_AGAIN) or values
            if values(np.array(literal)):
                self._held[literal] = self.freed.pop(literal)
        return values

    def solve(self, steps: int) -> Values | None:
        """A model with no stray, or None if there is none. Raises `UndecidedError` after so many steps."""
        while values := self._propose((steps - self._proposals) * self._conflicts_per_step):
            self._proposals += 1
            faults = [pieces.cut(values) for pieces in self._pieces]
            faults += [self._refute(draft, fillings, values) for draft, fillings in zip(self.drafts, self._fillings)]
            if not any(faults):
                return values
        return None

    @property
    def steps_taken(self) -> int:
        return self._proposals + self.gates.sat.conflicts // self._conflicts_per_step

    @property
    def _conflicts_per_step(self) -> int:
        return min(max(_WORK_PER_STEP // self.gates.sat.variables, _FEWEST_CONFLICTS), _MOST_CONFLICTS)

    def rules_in_the_way(self, steps: int) -> list[str] | None:
        """Those that together allow no fillings, with strays or without. None if there are fillings."""
        self._held.clear()
        with suppress(UndecidedError):
            if self._propose(steps * self._conflicts_per_step):
                return None
            return [rule for rule, literal in self.rules.items() if literal in self.gates.sat.core()]
        return []

    def attempt(self, steps: int) -> Values | None:
        try:
            return self.solve(steps)
        except UndecidedError:
            return None

    def _refute(self, draft: Draft, fillings: list[SymbolicFilling], values: Values) -> bool:
        found = self._finders[draft.template].least_change(draft, saturated(draft, draft.pattern(values)), values)
        if found:
            stray, changed = found
            self._forbid(draft, fillings, changed, stray)
        return bool(found)

    def pattern(self, draft: Draft, values: Values) -> Pattern:
        """With no clue to spare."""
        return self._finders[draft.template].polished(draft, saturated(draft, draft.pattern(values)), values)

    def drawn(self, wanted: Tile, draft: Draft, pattern: Pattern) -> Tile:
        picture, fillings = self.problem.pictures(*pattern, draft.start, draft.size)
        return replace(wanted, picture=picture, fillings=fillings)


@contextmanager
def refining(problem: SearchSpace, seam: Seam, seed: int) -> Iterator[Refiner]:
    with ExitStack() as solvers, gc_paused():
        yield Refiner(problem, seam, seed, solvers)
