"""The search from the rules alone: counterexample-guided inductive synthesis (CEGIS).

We want clues and a filling for each truth row, such that nothing else keeps the rules. One solver proposes them.
Another looks for a stray, and cuts it down to a minimal change from a proposed filling. The first solver then learns
that this change must not turn any filling into a stray, whatever the clues, and proposes again.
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
from reductions.tiles.search.connected_pieces import PieceCutter
from reductions.tiles.search.filling import SymbolicFilling
from reductions.tiles.search.seams import Seam
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.strays import StrayFinder, saturated
from reductions.tiles.search.symbolic_tiles import ConcreteTile, SymbolicTile, TileEncoder
from reductions.tiles.search.template import Template

_WORK_PER_STEP = 2_000_000  # conflicts times variables, as a conflict costs more in a large formula
_FEWEST_CONFLICTS, _MOST_CONFLICTS = 50, 1000
_CONFLICTS_TO_HOLD_AGAIN = 100
_PATIENCE_WITH_ROOMS = 300  # conflicts, after which a cell is freed without a proof that one must be


class Refiner:
    """Runs the loop for some symbolic tiles together: `add` each, `solve`, and read each off with `concrete`.

    A *step* is one proposal, or so many conflicts of the solver that makes it.

    An assumption *holds* each cell to what the blank has there, until an unsatisfiable core shows that it has to be
    *freed*. Else every proposal would have a new random background.
    """

    def __init__(self, space: SearchSpace, seam: Seam, seed: int, solvers: ExitStack) -> None:
        self.space = space
        self.gates = SearchGates(solvers.enter_context(Sat(light=True)))
        self.encoder = TileEncoder(space, seam, self.gates)
        self.symbolic_tiles: list[SymbolicTile] = []
        self.rules: dict[str, int] = {}  # a selector literal for each rule, if `rules_in_the_way` is to be asked
        self._proposals = 0
        self._rng = np.random.default_rng(seed)
        self._solvers = solvers
        self._fillings: list[list[SymbolicFilling]] = []
        self._cutters: list[PieceCutter] = []
        self._finders: dict[Template, StrayFinder] = {}
        self._held: dict[int, float] = {}  # for each cell's literal, how far it is from a wire
        self.freed: dict[int, float] = {}  # the same for the cells that are not held now

    def add(self, symbolic: SymbolicTile, blank: ConcreteTile, forbid_strays: bool = True) -> None:
        """State the rules on one more symbolic tile, and hold its cells to the blank."""
        template = symbolic.template
        fillings = [SymbolicFilling(self.gates, symbolic, bits) for bits in symbolic.fillings]
        for filling in fillings:
            filling.keep_the_rules(self.rules)
        self.symbolic_tiles.append(symbolic)
        self._fillings.append(fillings)
        masks = [mask for filling in fillings for mask in filling.masks]
        self._cutters.append(PieceCutter(self.gates, symbolic, masks))
        if template not in self._finders:
            self._finders[template] = StrayFinder(self._solvers.enter_context(Sat(light=True)), template)
        self._hold(symbolic, blank)
        if forbid_strays and self.space.bit_count == 1:  # the commonest strays flip one cell
            is_variable = (abs(symbolic.fillings) != TRUE).any(axis=(0, 1))
            for cell in np.argwhere(symbolic.own & symbolic.decided & is_variable):
                changed = np.zeros(symbolic.fillings.shape[1:], bool)
                changed[0, *cell] = True
                self._forbid(symbolic, fillings, changed, changed)

    def _hold(self, symbolic: SymbolicTile, blank: ConcreteTile) -> None:
        """Assume of each own cell that it has the blank's kind of symbol, and the blank's bits in every filling."""
        plain = self.encoder.plain
        for cell in zip(*np.nonzero(symbolic.own)):
            row, column = ((place - symbolic.start) % len(blank.symbols) for place in cell)
            of_its_kind = plain == plain[blank.symbols[row, column]]
            has_its_kind = self.gates.disjunction(symbolic.clues[of_its_kind][:, *cell].tolist())
            bits = symbolic.fillings[:, :, *cell]
            has_its_bits = np.where(blank.fillings[:, :, row, column], bits, -bits)
            held = self.gates.conjunction([has_its_kind, *has_its_bits.ravel().tolist()])
            if abs(held) != TRUE:
                self._held[held] = symbolic.distance[*cell] + self._rng.random()

    def _forbid(self, symbolic: SymbolicTile, fillings: list[SymbolicFilling], changed: Array, stray: Array) -> None:
        """Learn that a change turns no filling into a stray. It flips the changed bits, or puts in the stray's numbers.

        The result must break a rule, or have what no earlier tile leaves, or be one of the fillings.
        """
        gates = self.gates
        if self.space.has_levels:
            changed = np.broadcast_to(changed.any(axis=0), changed.shape)
        for filling in fillings:
            new_bits = constants(stray) if self.space.has_levels else -filling.bits
            bits = np.where(changed, new_bits, filling.bits)
            ways_out = filling.broken_by(changed, bits)
            for cells, bits_by_value in symbolic.inherited:
                if changed[:, cells].any():
                    ways_out.append(-gates.disjunction([self._same(bits, legal, cells) for legal in bits_by_value]))
            ways_out += [self._same(bits, other, symbolic.decided) for other in symbolic.fillings]
            gates.require(ways_out)

    def _same(self, first: Array, second: Array, cells: Array) -> int:
        """A literal that two fillings agree on some cells. It goes row by row, as most rows were compared before."""
        if ((first == -second) & cells).any():
            return FALSE

        def by_row(bits: Array) -> list[list[int]]:
            rows: list[list[int]] = np.where(cells, bits, TRUE).swapaxes(0, 1).reshape(len(cells), -1).tolist()
            return rows

        return self.gates.conjunction(map(self.gates.same, by_row(first), by_row(second)))

    def _propose(self, limit: int) -> Values | None:
        """A model of all that is learnt so far, or None if freeing cells cannot give one.

        While the held cells allow none, the cell of the core that is nearest to a wire is freed.
        Raises `UndecidedError` once the solver has had `limit` conflicts in all.
        """
        sat = self.gates.sat
        while True:
            patience = _PATIENCE_WITH_ROOMS if self.space.has_rooms and self._held else inf
            assumed = [*self.rules.values(), *self._held]
            try:
                if values := self.gates.solve(assumed, min(limit - sat.conflicts, patience)):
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
        """Hold again each freed cell that can go back to the blank, the far ones first. Else a false start would stay.

        With rooms that would take most of the time, so only those are held that have gone back by themselves.
        """
        for literal in sorted(self.freed, key=self.freed.__getitem__, reverse=True):
            if not values(np.array(literal)) and not self.space.has_rooms:
                with suppress(UndecidedError):
                    values = self.gates.solve([*self._held, literal], _CONFLICTS_TO_HOLD_AGAIN) or values
            if values(np.array(literal)):
                self._held[literal] = self.freed.pop(literal)
        return values

    def solve(self, steps: int) -> Values | None:
        """A model with no stray, or None if there is none. Raises `UndecidedError` after so many steps."""
        while values := self._propose((steps - self._proposals) * self._conflicts_per_step):
            self._proposals += 1
            faults = [cutter.cut(values) for cutter in self._cutters]
            for symbolic, fillings in zip(self.symbolic_tiles, self._fillings):
                faults.append(self._refute(symbolic, fillings, values))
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
        """Some rules that together allow no fillings, with strays or without: an unsatisfiable core.

        None if there are fillings, and no rules if the steps run out.
        """
        self._held.clear()
        with suppress(UndecidedError):
            if self._propose(steps * self._conflicts_per_step):
                return None
            return [rule for rule, literal in self.rules.items() if literal in self.gates.sat.core()]
        return []

    def attempt(self, steps: int) -> Values | None:
        """Like `solve`, but None also if the steps run out."""
        try:
            return self.solve(steps)
        except UndecidedError:
            return None

    def _refute(self, symbolic: SymbolicTile, fillings: list[SymbolicFilling], values: Values) -> bool:
        """Look for a stray in a proposal, learn from it, and say whether there was one."""
        proposal = saturated(symbolic, symbolic.concrete(values))
        found = self._finders[symbolic.template].least_change(symbolic, proposal, values)
        if found:
            stray, changed = found
            self._forbid(symbolic, fillings, changed, stray)
        return bool(found)

    def concrete(self, symbolic: SymbolicTile, values: Values) -> ConcreteTile:
        """The tile that a model from `solve` gives, without the clues that it can spare."""
        proposal = saturated(symbolic, symbolic.concrete(values))
        return self._finders[symbolic.template].polished(symbolic, proposal, values)

    def drawn(self, wanted: Tile, symbolic: SymbolicTile, concrete: ConcreteTile) -> Tile:
        """The wanted tile, with the picture and the fillings that were found."""
        picture, fillings = self.space.pictures(*concrete, symbolic.start, symbolic.size)
        return replace(wanted, picture=picture, fillings=fillings)


@contextmanager
def refining(space: SearchSpace, seam: Seam, seed: int) -> Iterator[Refiner]:
    """A new `Refiner`, whose solvers are closed afterwards."""
    with ExitStack() as solvers, gc_paused():
        yield Refiner(space, seam, seed, solvers)
