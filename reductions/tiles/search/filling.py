"""One filling of a symbolic tile, with the rules stated on it: by tables where they are local, and else by gates."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat import TRUE
from reductions.tiles.search.local_tables import BLOCK, split_rules
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.symbolic_tiles import SymbolicTile
from reductions.tiles.search.template import substituted


class SymbolicFilling:
    """The bits for one truth row, and what the rules say of them.

    Attributes:
        masks: the literals of each set of cells that must be connected.
    """

    def __init__(self, gates: SearchGates, symbolic: SymbolicTile, bits: Array) -> None:
        self.gates = gates
        self.symbolic = symbolic
        self.bits = bits
        self._tables, self._far = split_rules(symbolic.template)
        copied = self._far or symbolic.template
        self._substitution = copied.copy(gates, symbolic.clues, bits, masks_only=not self._far)
        self.masks = [substituted(self._substitution, mask) for mask in copied.connected]

    def keep_the_rules(self, selectors: Mapping[str, int]) -> None:
        """Demand that no rule can be broken on the tile's own cells.

        A rule that has a selector holds only while that literal does.
        """
        own_cells = np.argwhere(self.symbolic.own).tolist()
        for rule, (row, column) in product(self.symbolic.template.may_break, own_cells):
            if self._far and rule in self._far.may_break:
                clauses = [[-self._substitution[self._far.may_break[rule][row, column]]]]
            else:
                assert self._tables
                clauses = self._tables.clauses(self.symbolic.clues, self.bits[0], (row, column), rule)
            self.gates.clauses += [[-selectors.get(rule, TRUE), *clause] for clause in clauses]

    def broken_by(self, changed: Array, bits: Array) -> list[int]:
        """Literals that each imply that a rule is broken, once the `changed` bits are taken from `bits`."""
        symbolic = self.symbolic
        literals = []
        if self._far:
            literals += self._far.broken_by(self.gates, self._substitution, changed, bits, symbolic.witnesses)
        if self._tables:
            flipped = changed[0]
            flipped_cells = np.argwhere(flipped).tolist()
            near = {(row + down, column + right) for row, column in flipped_cells for down, right in BLOCK}
            for row, column in np.argwhere(symbolic.witnesses).tolist():
                cell = row, column
                if cell in near:
                    is_kept = bool(symbolic.own[cell])
                    broken = self._tables.broken_by(self.gates, symbolic.clues, self.bits[0], flipped, cell, is_kept)
                    literals.append(broken)
        return literals
