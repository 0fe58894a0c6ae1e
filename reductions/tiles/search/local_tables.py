"""Rules that see only a cell's own clue and the 3 by 3 block round it, as clauses that are read off a truth table.

Gates would count the whole block again for each stray. A table also knows that the filling keeps the rules, so
"flipping this cell breaks that count" becomes just "that cell has a number", which needs no variable.
"""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from reductions.support.grid import Array, Cell
from reductions.support.sat import FALSE, TRUE
from reductions.support.sat.table_constraints import expand
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.template import Template, flags_of

BLOCK = list(product((-1, 0, 1), repeat=2))
_PAINTS = np.array(list(product((False, True), repeat=len(BLOCK))))

Clause = tuple[int, ...]
"""Numbers from 1 stand for the paint of a block's cells, and then for the symbols of its middle."""


class _BlockTable(NamedTuple):
    """A flag for each symbol and each paint of a block."""

    packed: bytes

    @classmethod
    def of(cls, flags: Array) -> _BlockTable:
        return cls(np.packbits(flags).tobytes())

    @property
    def flags(self) -> Array:
        return np.unpackbits(np.frombuffer(self.packed, np.uint8)).astype(bool).reshape(-1, len(_PAINTS))


class LocalTables:
    def __init__(self, template: Template) -> None:
        truth = _truth(template)

        def table(literals: Array, cell: Cell) -> _BlockTable:
            return _BlockTable.of(_seen_from(cell, truth[literals[cell]], len(template.clues)))

        cells = [(row, column) for row, column in np.argwhere(template.known).tolist()]
        self._breaks = {cell: table(template.breaks, cell) for cell in cells}
        self._may_break = {cell: {rule: table(it, cell) for rule, it in template.may_break.items()} for cell in cells}

    def clauses(self, clues: Array, paint: Array, cell: Cell, rule: str) -> list[list[int]]:
        """That a rule is sure to be kept at a cell."""
        return _filled_in(_kept(self._may_break[cell][rule]), clues, paint, cell)

    def broken_by(
        self, gates: SearchGates, clues: Array, paint: Array, flipped: Array, cell: Cell, is_kept: bool
    ) -> int:
        """A literal that implies that a rule is broken at a cell once some paint is flipped.

        `is_kept` says that the paint is known to keep the rules there before.
        """
        flips = int("".join(str(int(flip)) for flip in _block(flipped, cell, False)), 2)
        ruled_out = tuple(self._may_break[cell].values()) if is_kept else ()
        return gates.implying(_filled_in(_noticed(self._breaks[cell], ruled_out, flips), clues, paint, cell))


class TabulatedRules(NamedTuple):
    """A window's rules, parted into those that tables state and those that need gates."""

    tables: LocalTables | None
    gates: Template | None


@lru_cache(maxsize=24)
def split_rules(template: Template) -> TabulatedRules:
    """With rooms, the count is dear as gates, so it has a table even if other rules cannot."""
    near = [rule for rule in template.may_break if _is_near(template, rule)]
    if len(near) == len(template.may_break):
        return TabulatedRules(LocalTables(template), None)
    problem = template.problem
    if not near or not problem.has_rooms:
        return TabulatedRules(None, template)
    far = problem.statements.keys() - near
    return TabulatedRules(LocalTables(Template(problem, template.known, near)), Template(problem, template.known, far))


def _is_near(template: Template, rule: str) -> bool:
    """Not if it sees further, or a cell has more than one bit."""
    for row, column in np.argwhere(template.known).tolist():
        near = {*_block(template.paint[0], (row, column), FALSE), *template.clues[:, row, column].tolist(), TRUE}
        if not template.inputs_of(np.array([it[row, column] for it in template.rails[rule]])) <= near:
            return False
    return len(template.paint) == 1


def _block(plane: Array, cell: Cell, beyond: int) -> list[int]:
    rows, columns = plane.shape
    places = ((cell[0] + down, cell[1] + right) for down, right in BLOCK)
    return [plane.item(row, column) if 0 <= row < rows and 0 <= column < columns else beyond for row, column in places]


def _truth(template: Template) -> dict[int, int]:
    """For each literal, a bit for each case. A case has one symbol on all cells, and paint of period 3."""
    symbols = np.eye(len(template.clues), dtype=bool).repeat(len(_PAINTS), axis=1)
    clues = np.broadcast_to(symbols[:, None, None], (*template.clues.shape, symbols.shape[1]))
    rows, columns = np.indices(template.known.shape)
    paint = np.tile(_PAINTS.T, len(template.clues))[rows % 3 * 3 + columns % 3]
    return template.simulated(clues, np.broadcast_to(paint, (len(template.paint), *paint.shape)))


def _seen_from(cell: Cell, cases: int, symbols: int) -> Array:
    flags = flags_of([cases], symbols * len(_PAINTS)).reshape(symbols, *[2] * len(BLOCK))
    return flags.transpose(0, *(1 + (cell[0] + down) % 3 * 3 + (cell[1] + right) % 3 for down, right in BLOCK))


@cache
def _kept(may_break: _BlockTable) -> list[Clause]:
    return _separating(may_break.flags, ~may_break.flags)


@cache
def _noticed(breaks: _BlockTable, ruled_out: tuple[_BlockTable, ...], flips: int) -> list[Clause]:
    broken = breaks.flags[:, np.arange(len(_PAINTS)) ^ flips]
    possible = ~np.any([np.zeros_like(broken), *(table.flags for table in ruled_out)], axis=0)
    return _separating(possible & ~broken, possible & broken)


def _separating(forbidden: Array, allowed: Array) -> list[Clause]:
    """Short clauses that rule out all the forbidden cases, and none of the allowed ones."""
    paints = np.arange(len(_PAINTS))
    weights = [1 << place for place in reversed(range(len(BLOCK)))]
    left = forbidden.copy()
    clauses = []
    while left.any():
        symbol, paint = divmod(int(left.argmax()), len(_PAINTS))
        read = expand(paint, np.flatnonzero(allowed[symbol]), weights)
        matching = (paints ^ paint) & read == 0
        excused = allowed[:, matching].any(axis=1)
        left[np.ix_(~excused, matching)] = False
        symbols = len(BLOCK) + 1 + np.arange(len(allowed))
        other_symbol = -symbols[~excused] if (~excused).sum() == 1 else symbols[excused]
        other_paint = [-place if paint & weight else place for place, weight in enumerate(weights, 1) if read & weight]
        clauses.append((*other_paint, *other_symbol.tolist()))
    return clauses


def _filled_in(clauses: list[Clause], clues: Array, paint: Array, cell: Cell) -> list[list[int]]:
    literals = [*_block(paint, cell, FALSE), *clues[:, *cell].tolist()]
    signed = [0, *literals, *(-literal for literal in reversed(literals))]
    true = {place for place in range(-len(literals), len(literals) + 1) if signed[place] == TRUE}
    return [[signed[place] for place in clause] for clause in clauses if true.isdisjoint(clause)]
