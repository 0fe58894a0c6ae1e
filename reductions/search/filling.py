"""One filling of a draft, with the rules stated on it: by tables where they are local, and else by gates."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from reductions.grid import Array
from reductions.sat import TRUE
from reductions.search.drafts import Draft
from reductions.search.gates import Gates
from reductions.search.tables import BLOCK, tables_for
from reductions.search.template import in_copy


class Filling:
    """`masks` has the literals of the cells that must be connected."""

    def __init__(self, gates: Gates, draft: Draft, paint: Array) -> None:
        self.gates = gates
        self.draft = draft
        self.paint = paint
        self._tables = tables_for(draft.template)
        self._wires = draft.template.copy(gates, draft.clues, paint, masks_only=bool(self._tables))
        self.masks = [in_copy(self._wires, mask) for mask in draft.template.connected]

    def keep_the_rules(self, switches: Mapping[str, int]) -> None:
        """On the draft's own cells. A rule that has a switch holds only while that literal does."""
        for rule, literals in self.draft.template.may_break.items():
            off = -switches.get(rule, TRUE)
            for row, column in np.argwhere(self.draft.own).tolist():
                if self._tables:
                    clauses = self._tables.clauses(self.draft.clues, self.paint[0], (row, column), rule)
                else:
                    clauses = [[-self._wires[literals[row, column]]]]
                self.gates.clauses += [[off, *clause] for clause in clauses]

    def broken_by(self, changed: Array, paint: Array) -> list[int]:
        """Literals that imply that a rule is broken, once the changed bits have this paint."""
        draft = self.draft
        if not self._tables:
            return draft.template.broken_by(self.gates, self._wires, changed, paint, draft.witnesses)
        near = {(r + down, c + right) for r, c in np.argwhere(changed[0]).tolist() for down, right in BLOCK}
        witnesses = [(r, c) for r, c in np.argwhere(draft.witnesses).tolist() if (r, c) in near]
        return [
            self._tables.broken_by(self.gates, draft.clues, self.paint[0], changed[0], cell, bool(draft.own[cell]))
            for cell in witnesses
        ]
