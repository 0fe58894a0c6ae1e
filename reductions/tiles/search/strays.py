"""The search's own opponent. A *stray* is a filling that breaks no rule, and is not one of those that were proposed."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.rules.expressions import SIDES
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Sat, Values
from reductions.tiles.search import rooms
from reductions.tiles.search.drafts import Draft, Pattern
from reductions.tiles.search.template import Template, plain_symbols


class StrayFinder:
    """One solver serves all drafts that have the same window."""

    def __init__(self, sat: Sat, template: Template) -> None:
        self.sat = sat
        self.template = template
        self.paint = template.paint
        sat.new(template.recorder.variables - 1)
        sat.extend(template.recorder.clauses)
        if template.problem.has_levels:
            sat.add(self.paint[:-1], -self.paint[1:])

    def _unlike(self, draft: Draft, pattern: Pattern, legal: list[Array]) -> int:
        """The literal that the paint starts from what earlier tiles may leave, and is no proposed filling."""
        sat = self.sat
        unlike = sat.fresh()
        for filling in pattern.fillings:
            sat.clause([-unlike, *np.where(filling, -self.paint, self.paint)[:, draft.decided].ravel()])
        for (cells, _), paints in zip(draft.inherited, legal):
            value = sat.fresh()
            for paint, other_value in zip(paints, (value, -value)):
                sat.add(-unlike, other_value, np.where(paint, self.paint, -self.paint)[:, cells])
        sat.add(-unlike, -self.template.breaks[draft.witnesses])
        return unlike

    def _given(self, symbols: Array) -> list[int]:
        clues = self.template.clues
        literals = np.where(symbols == np.arange(len(clues))[:, None, None], clues, -clues)
        given: list[int] = literals[:, self.template.known].ravel().tolist()
        return given

    def least_change(self, draft: Draft, pattern: Pattern, values: Values) -> tuple[Array, Array] | None:
        """A stray, and the bits in which it differs from the nearest filling, with none to spare."""
        unlike = self._unlike(draft, pattern, [values(it.paints) for it in draft.inherited])
        assumed = [unlike, *self._given(pattern.symbols)]
        if not (found := self.sat.solve(assumed)):
            self.sat.clause([-unlike])
            return None
        stray = found(self.paint)
        nearest = min(pattern.fillings, key=lambda filling: (filling != stray).sum())
        kept = np.where(nearest, self.paint, -self.paint)
        for cell in np.argwhere((stray != nearest).any(axis=0)).tolist():
            unchanged = (stray == nearest).all(axis=0) & self.template.known
            if not unchanged[*cell]:
                unchanged[*cell] = True
                found = self.sat.solve(assumed + kept[:, unchanged].ravel().tolist()) or found
                stray = found(self.paint)
        self.sat.clause([-unlike])
        return stray, stray != nearest

    def polished(self, draft: Draft, pattern: Pattern, values: Values) -> Pattern:
        """Without each clue whose loss lets no stray in. A frame loses all or none, as its sides must repeat."""
        unlike = self._unlike(draft, pattern, [values(it.paints) for it in draft.inherited])
        plain = plain_symbols(self.template.problem)
        symbols = pattern.symbols
        clued = draft.unshared & (plain[symbols] != symbols)
        for cells in [np.nonzero(clued)] if draft.is_frame else _far_ones_first(draft, clued):
            fewer = symbols.copy()
            fewer[cells] = plain[symbols[cells]]
            if not self.sat.solve([unlike, *self._given(fewer)]):
                symbols = fewer
        return pattern._replace(symbols=symbols)


def _far_ones_first(draft: Draft, mask: Array) -> Iterator[tuple[int, ...]]:
    return map(tuple, np.argwhere(mask)[np.argsort(-draft.distance[mask], kind="stable")].tolist())


def saturated(draft: Draft, pattern: Pattern) -> Pattern:
    """With a clue wherever one fits all fillings. A stray that is left is the fillings' fault, and so teaches more."""
    plain = plain_symbols(draft.template.problem)
    symbols = pattern.symbols
    candidates = np.arange(len(plain))[:, None, None]
    may_take = draft.unshared & (symbols == plain[:, None, None]) & (symbols != candidates) & (draft.clues != FALSE)
    if (problem := draft.template.problem).has_rooms:  # a new room must not overlap another
        may_take &= ~problem.reaching(*SIDES)[:, None, None] & ~rooms.is_covered(symbols, problem.symbols)
    fits = may_take & draft.template.keeps_the_rules(np.where(may_take, candidates, symbols), pattern.fillings)
    # Cells with the same literals, as along the sides of a frame, must get the same symbol.
    _, copies = np.unique(draft.clues.reshape(len(plain), -1), axis=1, return_inverse=True)
    fits_all = np.ones((copies.max() + 1, len(plain)), bool)
    np.logical_and.at(fits_all, copies.ravel(), fits.reshape(len(plain), -1).T)
    best = np.where(fits_all, candidates.ravel(), -1).max(axis=1)[copies].reshape(symbols.shape)
    return pattern._replace(symbols=np.where(best < 0, symbols, best))
