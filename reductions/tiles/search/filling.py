"""One filling of a draft, with the rules stated on it: by tables where they are local, and else by gates."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat import TRUE
from reductions.tiles.search.drafts import Draft
from reductions.tiles.search.local_tables import BLOCK, split_rules
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.template import in_copy


class SymbolicFilling:
    """`masks` has the literals of the cells that must be connected."""

    def __init__(self, gates: SearchGates, draft: Draft, paint: Array) -> None:
        self.gates = gates
        self.draft = draft
        self.paint = paint
        self._tables, self._far = split_rules(draft.template)
        copied = self._far or draft.template
        self._wires = copied.copy(gates, draft.clues, paint, masks_only=not self._far)
        self.masks = [in_copy(self._wires, mask) for mask in copied.connected]

    def keep_the_rules(self, switches: Mapping[str, int]) -> None:
        """On the draft's own cells. A rule that has a switch holds only while that literal does."""
        for rule, (row, column) in product(self.draft.template.may_break, np.argwhere(self.draft.own).tolist()):
            if self._far and rule in self._far.may_break:
                clauses = [[-self._wires[self._far.may_break[rule][row, column]]]]
            else:
                assert self._tables
                clauses = self._tables.clauses(self.draft.clues, self.paint[0], (row, column), rule)
            self.gates.clauses += [[-switches.get(rule, TRUE), *clause] for clause in clauses]

    def broken_by(self, changed: Array, paint: Array) -> list[int]:
        """Literals that imply that a rule is broken, once the changed bits have this paint."""
        draft = self.draft
        by_gates = self._far.broken_by(self.gates, self._wires, changed, paint, draft.witnesses) if self._far else []
        if not self._tables:
            return by_gates
        near = {(r + down, c + right) for r, c in np.argwhere(changed[0]).tolist() for down, right in BLOCK}
        witnesses = [(r, c) for r, c in np.argwhere(draft.witnesses).tolist() if (r, c) in near]
        return by_gates + [
            self._tables.broken_by(self.gates, draft.clues, self.paint[0], changed[0], cell, bool(draft.own[cell]))
            for cell in witnesses
        ]
