"""The verifier of the search. It looks for a *stray*: a filling that breaks no rule, and is none of those proposed."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.rules.expressions import SIDES
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Sat, Values
from reductions.tiles.search import rooms
from reductions.tiles.search.symbolic_tiles import ConcreteTile, SymbolicTile
from reductions.tiles.search.template import Template, plain_symbols


class StrayFinder:
    """Finds strays under given clues. Its one solver serves all symbolic tiles that have the same window."""

    def __init__(self, sat: Sat, template: Template) -> None:
        self.sat = sat
        self.template = template
        self.bits = template.bits
        sat.new(template.recorder.variables - 1)
        sat.extend(template.recorder.clauses)
        if template.space.has_levels:
            sat.add(self.bits[:-1], -self.bits[1:])

    def _is_stray(self, symbolic: SymbolicTile, concrete: ConcreteTile, values: Values) -> int:
        """A new activation literal, under which the solver's bits are a stray.

        They are no proposed filling, start from what earlier tiles may leave, and are not sure to break any rule.
        """
        sat = self.sat
        is_stray = sat.fresh()
        for filling in concrete.fillings:
            differs = np.where(filling, -self.bits, self.bits)[:, symbolic.decided]
            sat.clause([-is_stray, *differs.ravel()])
        for cells, bits_by_value in symbolic.inherited:
            value = sat.fresh()
            for bits, other_value in zip(values(bits_by_value), (value, -value)):
                sat.add(-is_stray, other_value, np.where(bits, self.bits, -self.bits)[:, cells])
        sat.add(-is_stray, -self.template.breaks[symbolic.witnesses])
        return is_stray

    def _given(self, symbols: Array) -> list[int]:
        """The assumptions that put these symbols on the window."""
        clues = self.template.clues
        literals = np.where(symbols == np.arange(len(clues))[:, None, None], clues, -clues)
        given: list[int] = literals[:, self.template.known].ravel().tolist()
        return given

    def least_change(
        self, symbolic: SymbolicTile, concrete: ConcreteTile, values: Values
    ) -> tuple[Array, Array] | None:
        """A stray, and the bits in which it differs from the nearest filling. None if there is no stray.

        Each changed cell in turn is put back, if a stray remains then.
        """
        is_stray = self._is_stray(symbolic, concrete, values)
        assumed = [is_stray, *self._given(concrete.symbols)]
        if not (found := self.sat.solve(assumed)):
            self.sat.clause([-is_stray])
            return None
        stray = found(self.bits)
        nearest = min(concrete.fillings, key=lambda filling: (filling != stray).sum())
        kept = np.where(nearest, self.bits, -self.bits)
        for cell in np.argwhere((stray != nearest).any(axis=0)).tolist():
            unchanged = (stray == nearest).all(axis=0) & self.template.known
            if not unchanged[*cell]:
                unchanged[*cell] = True
                found = self.sat.solve(assumed + kept[:, unchanged].ravel().tolist()) or found
                stray = found(self.bits)
        self.sat.clause([-is_stray])
        return stray, stray != nearest

    def polished(self, symbolic: SymbolicTile, concrete: ConcreteTile, values: Values) -> ConcreteTile:
        """Take out each clue whose loss lets no stray in. A frame loses all or none, as its sides must repeat."""
        is_stray = self._is_stray(symbolic, concrete, values)
        plain = plain_symbols(self.template.space)
        symbols = concrete.symbols
        clued = symbolic.unshared & (plain[symbols] != symbols)
        batches = [np.nonzero(clued)] if symbolic.is_frame else _far_ones_first(symbolic, clued)
        for cells in batches:
            fewer = symbols.copy()
            fewer[cells] = plain[symbols[cells]]
            if not self.sat.solve([is_stray, *self._given(fewer)]):
                symbols = fewer
        return concrete._replace(symbols=symbols)


def _far_ones_first(symbolic: SymbolicTile, mask: Array) -> Iterator[tuple[int, ...]]:
    """The cells of a mask, by falling distance from the wires."""
    order = np.argsort(-symbolic.distance[mask], kind="stable")
    return map(tuple, np.argwhere(mask)[order].tolist())


def saturated(symbolic: SymbolicTile, concrete: ConcreteTile) -> ConcreteTile:
    """Add a clue wherever one fits all fillings. A stray that is left is the fillings' fault, and so teaches more."""
    space = symbolic.template.space
    plain = plain_symbols(space)
    symbols = concrete.symbols

    # From here on, an array has a plane for each symbol that might be put in.
    candidates = np.arange(len(plain))[:, None, None]
    is_stricter = (symbols == plain[:, None, None]) & (symbols != candidates)
    may_take = symbolic.unshared & is_stricter & (symbolic.clues != FALSE)
    if space.has_rooms:  # a new room must not overlap another
        may_take &= ~space.reaching(*SIDES)[:, None, None] & ~rooms.is_covered(symbols, space.symbols)
    trials = np.where(may_take, candidates, symbols)
    fits = may_take & symbolic.template.keeps_the_rules(trials, concrete.fillings, symbolic.unshared)

    # Cells with the same literals, as along the sides of a frame, must get the same symbol.
    _, group_of = np.unique(symbolic.clues.reshape(len(plain), -1), axis=1, return_inverse=True)
    fits_group = np.ones((group_of.max() + 1, len(plain)), bool)
    np.logical_and.at(fits_group, group_of.ravel(), fits.reshape(len(plain), -1).T)
    last_fitting = np.where(fits_group, candidates.ravel(), -1).max(axis=1)
    best = last_fitting[group_of].reshape(symbols.shape)
    return concrete._replace(symbols=np.where(best < 0, symbols, best))
