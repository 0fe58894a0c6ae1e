"""The three questions that are put to a window, for each option on its centre. Each looks for a counterexample.

broken   Stored fillings with matching values break a rule at the centre, or differ where they overlap.
stray    The earlier squares hold stored fillings, no rule is broken, and yet the centre holds something other than
         a stored filling that matches them.
apart    Stored fillings leave a cell of the centre, which should be connected, with no path to an earlier square.
         `joining.py` has the details, and what takes its place for a loop.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.solve.connectivity import sealed_off
from reductions.puzzles.solve.default import RuleLiterals, malformed
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Values
from reductions.tiles.proof.window import joining
from reductions.tiles.proof.window.cone_of_influence import ConeOfInfluence
from reductions.tiles.proof.window.view import CENTRE, Window

_WELL_FORMED = "that the answer fits the frame and the holes"


class WindowQuery(NamedTuple):
    query: str
    option: int
    rules: tuple[str, ...]  # in force


class Counterexample(NamedTuple):
    values: Values
    rule: str | None = None  # the one that is broken


class Queries:
    def __init__(self, window: Window, kind: type[Puzzle], rules: set[str], with_strays: bool) -> None:
        """Only `stray` needs the rules away from the centre."""
        self.window = window
        self.sat = window.sat
        self.circuit = window.circuit
        statements = {name: node for name, node in kind.rulebook.statements().items() if name in rules}
        statements[_WELL_FORMED] = malformed(kind).node
        scene = window.scene()
        draft = (
            None if with_strays or scene.forest else ConeOfInfluence(scene)
        )  # trees are stated by equations, and not gates
        demands = RuleLiterals.of(statements, draft.scene if draft else scene)
        self.violations = {name: mask.surely for name, mask in demands.violations.items()}
        self.connected = {name: np.where(self._known(name), it.surely, FALSE) for name, it in demands.connected.items()}
        if draft:
            wanted = [*(it[window.centre] for it in self.violations.values()), *self.connected.values()]
            draft.state([literal for literals in wanted for literal in literals.ravel().tolist()])
        self.holds = {name: self.sat.fresh() for name in statements}
        for name, violations in self.violations.items() if with_strays else ():
            self.sat.add(-self.holds[name], -violations[window.known])
        self._parted: dict[str, int] = {}

    def _known(self, name: str) -> Array:
        """The window's known cells, at the size of what a rule wants connected."""
        known = self.window.known
        return known.repeat(2, axis=0).repeat(2, axis=1) if name in self.violations else known

    def ask(self, question: WindowQuery) -> Counterexample | None:
        query = {"broken": self._broken, "stray": self._stray, "apart": self._apart}[question.query]
        return query(question.option, question.rules)

    def _solve(self, option: int, *assumed: int) -> Values | None:
        return self.sat.solve([int(self.window.chosen[CENTRE][option]), *assumed])

    @cached_property
    def _breaks(self) -> dict[str | None, int]:
        """The literal that each rule is broken at the centre; under None, that its filling is not what it shows."""
        breaks: dict[str | None, int] = {None: self.circuit.some(self.window.misfits[CENTRE])}
        return breaks | {
            name: self.circuit.some(violations[self.window.centre]) for name, violations in self.violations.items()
        }

    def _broken(self, option: int, rules: tuple[str, ...]) -> Counterexample | None:
        """The rules are all that the window has."""
        literals = np.array(list(self._breaks.values()))
        values = self._solve(option, self.window.all_filled, self.circuit.some(literals))
        return values and Counterexample(values, list(self._breaks)[values(literals).argmax()])

    def _stray(self, option: int, rules: tuple[str, ...]) -> Counterexample | None:
        window = self.window
        unstored = self.sat.fresh()
        standing = window.options[option]
        answer = window.answer_levels[:, *window.clip(CENTRE, window.picture_size).in_window]
        for row, filling in enumerate(standing.fillings):
            differs = np.where(window.levels(filling), -answer, answer)[:, standing.shown]
            given = {side: standing.value(row, side) for side in "NW" if side in standing.ports}
            unmatched = [
                -window.value(CENTRE, side) if value else window.value(CENTRE, side) for side, value in given.items()
            ]
            self.sat.clause([-unstored, *unmatched, *differs.ravel()])
        assumed = [unstored, window.overlaps_hold, *(self.holds[name] for name in (*rules, _WELL_FORMED))]
        while values := self._solve(option, *assumed):
            cuts = [cut for name in self.connected if name in rules for cut in self._cuts(name, values)]
            if not cuts:
                return Counterexample(values)
            self.sat.extend(cuts)
        self.sat.clause([-unstored])
        return None

    def _cuts(self, name: str, values: Values) -> Iterator[list[int]]:
        for clause in sealed_off(self.circuit, self.connected[name], self._known(name), values):
            yield [-self.holds[name], *clause]

    def _apart(self, option: int, rules: tuple[str, ...]) -> Counterexample | None:
        for name, mask in self.connected.items():
            if name not in self._parted:
                is_loop = name in self.violations
                self._parted[name] = (
                    joining.may_be_no_loop(self.window) if is_loop else joining.apart(self.window, mask)
                )
            if values := self._solve(option, self.window.all_filled, self._parted[name]):
                return Counterexample(values, name)
        return None
