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
_BLOCK_ANSWERS = np.array(list(product((False, True), repeat=len(BLOCK))))
"""All values of a block's bits. An index, in binary, has the first cell as its highest digit."""

Clause = tuple[int, ...]
"""A clause about any block. Numbers from 1 stand for the bits of its cells, and then for the symbols of its middle."""


class _BlockTable(NamedTuple):
    """A flag for each symbol and each of `_BLOCK_ANSWERS`, packed so that it can be a cache's key."""

    packed: bytes

    @classmethod
    def of(cls, flags: Array) -> _BlockTable:
        return cls(np.packbits(flags).tobytes())

    @property
    def flags(self) -> Array:
        return np.unpackbits(np.frombuffer(self.packed, np.uint8)).astype(bool).reshape(-1, len(_BLOCK_ANSWERS))


class LocalTables:
    """The truth tables of a template's rules at each of its known cells, and the clauses that they give."""

    def __init__(self, template: Template) -> None:
        truth = _truth(template)

        def table(literals: Array, cell: Cell) -> _BlockTable:
            return _BlockTable.of(_seen_from(cell, truth[literals[cell]], len(template.clues)))

        cells = [(row, column) for row, column in np.argwhere(template.known).tolist()]
        self._breaks = {cell: table(template.breaks, cell) for cell in cells}
        self._may_break = {
            cell: {rule: table(literals, cell) for rule, literals in template.may_break.items()} for cell in cells
        }

    def clauses(self, clues: Array, bits: Array, cell: Cell, rule: str) -> list[list[int]]:
        """The clauses under which a rule is sure to be kept at a cell."""
        return _filled_in(_kept(self._may_break[cell][rule]), clues, bits, cell)

    def broken_by(
        self, gates: SearchGates, clues: Array, bits: Array, flipped: Array, cell: Cell, is_kept: bool
    ) -> int:
        """A literal that implies that a rule is broken at a cell once some bits are flipped.

        `is_kept` says that the bits are known to keep the rules there before.
        """
        flips = int("".join(str(int(flip)) for flip in _block(flipped, cell, False)), 2)
        ruled_out = tuple(self._may_break[cell].values()) if is_kept else ()
        clauses = _noticed(self._breaks[cell], ruled_out, flips)
        return gates.implying(_filled_in(clauses, clues, bits, cell))


class TabulatedRules(NamedTuple):
    """A window's rules, parted into those that tables state and those that need gates."""

    tables: LocalTables | None
    gates: Template | None


@lru_cache(maxsize=24)
def split_rules(template: Template) -> TabulatedRules:
    """Decide which rules are stated by tables: all of them if all are local, and else as a rule none.

    With rooms, the count is dear as gates, so it has a table even if other rules cannot.
    """
    near = [rule for rule in template.may_break if _is_near(template, rule)]
    if len(near) == len(template.may_break):
        return TabulatedRules(LocalTables(template), None)
    space = template.space
    if not near or not space.has_rooms:
        return TabulatedRules(None, template)
    far = space.statements.keys() - near
    return TabulatedRules(LocalTables(Template(space, template.known, near)), Template(space, template.known, far))


def _is_near(template: Template, rule: str) -> bool:
    """Whether a rule can have a table: a cell has one bit, and the rule sees only its own clue and its block."""
    for row, column in np.argwhere(template.known).tolist():
        near = {*_block(template.bits[0], (row, column), FALSE), *template.clues[:, row, column].tolist(), TRUE}
        outputs = np.array([rail[row, column] for rail in template.rails[rule]])
        if not template.inputs_of(outputs) <= near:
            return False
    return len(template.bits) == 1


def _block(plane: Array, cell: Cell, beyond: int) -> list[int]:
    """The nine entries round a cell in reading order, with `beyond` for those outside the plane."""
    rows, columns = plane.shape
    places = ((cell[0] + down, cell[1] + right) for down, right in BLOCK)
    return [plane.item(row, column) if 0 <= row < rows and 0 <= column < columns else beyond for row, column in places]


def _truth(template: Template) -> dict[int, int]:
    """Simulate all blocks at once. For each literal, an integer says in which cases it is true.

    A case has one symbol on all cells, and bits of period 3, so that every block runs through all its values.
    """
    symbols = np.eye(len(template.clues), dtype=bool).repeat(len(_BLOCK_ANSWERS), axis=1)
    clues = np.broadcast_to(symbols[:, None, None], (*template.clues.shape, symbols.shape[1]))
    rows, columns = np.indices(template.known.shape)
    bits = np.tile(_BLOCK_ANSWERS.T, len(template.clues))[rows % 3 * 3 + columns % 3]
    return template.simulated(template.gates, clues, np.broadcast_to(bits, (len(template.bits), *bits.shape)))


def _seen_from(cell: Cell, cases: int, symbols: int) -> Array:
    """Reorder the cases of `_truth` into a table, with an axis for the symbol and one for each cell of a block."""
    flags = flags_of([cases], symbols * len(_BLOCK_ANSWERS)).reshape(symbols, *[2] * len(BLOCK))
    row, column = cell
    places_in_period = [3 * ((row + down) % 3) + (column + right) % 3 for down, right in BLOCK]
    return flags.transpose(0, *(1 + place for place in places_in_period))


@cache
def _kept(may_break: _BlockTable) -> list[Clause]:
    """Clauses that hold just where a rule cannot be broken."""
    return _separating(may_break.flags, ~may_break.flags)


@cache
def _noticed(breaks: _BlockTable, ruled_out: tuple[_BlockTable, ...], flips: int) -> list[Clause]:
    """Clauses that hold just where some flips break a rule. The cases that are `ruled_out` are don't-cares."""
    broken = breaks.flags[:, np.arange(len(_BLOCK_ANSWERS)) ^ flips]
    possible = ~np.any([np.zeros_like(broken), *(table.flags for table in ruled_out)], axis=0)
    return _separating(possible & ~broken, possible & broken)


def _separating(forbidden: Array, allowed: Array) -> list[Clause]:
    """Short clauses that rule out all the forbidden cases, and none of the allowed ones: a greedy cover."""
    answers = np.arange(len(_BLOCK_ANSWERS))
    weights = [1 << place for place in reversed(range(len(BLOCK)))]
    symbols = len(BLOCK) + 1 + np.arange(len(allowed))  # as a clause numbers them
    left = forbidden.copy()
    clauses = []
    while left.any():
        symbol, answer = divmod(int(left.argmax()), len(_BLOCK_ANSWERS))
        read = expand(answer, np.flatnonzero(allowed[symbol]), weights)
        matching = ((answers ^ answer) & read) == 0
        excused = allowed[:, matching].any(axis=1)  # the symbols that the clause must let pass
        left[np.ix_(~excused, matching)] = False
        other_symbol = -symbols[~excused] if (~excused).sum() == 1 else symbols[excused]
        other_bits = [-place if answer & weight else place for place, weight in enumerate(weights, 1) if read & weight]
        clauses.append((*other_bits, *other_symbol.tolist()))
    return clauses


def _filled_in(clauses: list[Clause], clues: Array, bits: Array, cell: Cell) -> list[list[int]]:
    """Put the literals of one cell's block into some clauses, and drop those that a constant satisfies."""
    literals = [*_block(bits, cell, FALSE), *clues[:, *cell].tolist()]
    signed = [0, *literals, *(-literal for literal in reversed(literals))]
    true = {place for place in range(-len(literals), len(literals) + 1) if signed[place] == TRUE}
    return [[signed[place] for place in clause] for clause in clauses if true.isdisjoint(clause)]
