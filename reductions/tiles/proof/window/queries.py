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
from reductions.puzzles.solve.connectivity import window_cuts
from reductions.puzzles.solve.default import RuleLiterals, malformed
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Values
from reductions.tiles.proof.window import joining
from reductions.tiles.proof.window.cone_of_influence import ConeOfInfluence
from reductions.tiles.proof.window.view import CENTRE, Window

_WELL_FORMED = "that the answer fits the frame and the holes"


class WindowQuery(NamedTuple):
    """One question for a window."""

    query: str  # broken, stray or apart
    option: int  # the index of what stands on the centre
    rules: tuple[str, ...]  # the names of those in force


class Counterexample(NamedTuple):
    """A model of the window that shows what a query looks for."""

    values: Values
    rule: str | None = None  # the one that is broken; None for a stray, and for fillings that differ on an overlap


class Queries:
    """States the rules on a window, and asks it questions. They share one solver, and differ in their assumptions.

    Attributes:
        violations: for each local rule, the literal of each cell that it is broken there, whatever lies beyond.
        connected: for each rule of connectivity, the literals of what it wants connected. A loop is in both.
        holds: for each rule, the selector literal that puts it in force throughout the window.
    """

    def __init__(self, window: Window, kind: type[Puzzle], rules: set[str], with_strays: bool) -> None:
        """Without `with_strays` the local rules are stated only at the centre, and `stray` must not be asked."""
        self.window = window
        self.sat = window.sat
        self.circuit = window.circuit
        statements = {name: node for name, node in kind.rulebook.statements().items() if name in rules}
        statements[_WELL_FORMED] = malformed(kind).node

        scene = window.scene()
        needs_all_gates = with_strays or scene.forest  # trees are stated by equations, which no cone follows
        cone = None if needs_all_gates else ConeOfInfluence(scene)
        literals = RuleLiterals.of(statements, cone.scene if cone else scene)
        self.violations = {name: mask.surely for name, mask in literals.violations.items()}
        self.connected = {
            name: np.where(self._known(name), mask.surely, FALSE) for name, mask in literals.connected.items()
        }
        if cone:
            at_centre = [violations[window.centre] for violations in self.violations.values()]
            wanted = [*at_centre, *self.connected.values()]
            cone.state([literal for array in wanted for literal in array.ravel().tolist()])

        self.holds = {name: self.sat.fresh() for name in statements}
        if with_strays:
            for name, violations in self.violations.items():
                self.sat.add(-self.holds[name], -violations[window.known])
        self._is_apart: dict[str, int] = {}

    def ask(self, question: WindowQuery) -> Counterexample | None:
        """A counterexample, or None if the window settles the question."""
        if question.query == "stray":
            return self._stray(question.option, question.rules)
        # These two are asked of all the rules that the window has.
        query = {"broken": self._broken, "apart": self._apart}[question.query]
        return query(question.option)

    def _is_loop(self, rule: str) -> bool:
        """Whether a rule of connectivity is that of a loop. Only that has a local part too."""
        return rule in self.violations

    def _known(self, rule: str) -> Array:
        """The window's known cells, at the size of what a rule wants connected. A picture of lines is doubled."""
        known = self.window.known
        return known.repeat(2, axis=0).repeat(2, axis=1) if self._is_loop(rule) else known

    def _solve(self, option: int, *assumed: int) -> Values | None:
        """A model with this option on the centre, in which the assumed literals hold."""
        return self.sat.solve([int(self.window.chosen[CENTRE][option]), *assumed])

    @cached_property
    def _breaks(self) -> dict[str | None, int]:
        """For each rule, the literal that it is broken at the centre. Under None, that the centre has a misfit."""
        breaks: dict[str | None, int] = {None: self.circuit.some(self.window.misfits[CENTRE])}
        for name, violations in self.violations.items():
            breaks[name] = self.circuit.some(violations[self.window.centre])
        return breaks

    def _broken(self, option: int) -> Counterexample | None:
        """Look for stored fillings that break a local rule at the centre, or differ on its overlap."""
        breaks = np.array(list(self._breaks.values()))
        values = self._solve(option, self.window.all_filled, self.circuit.some(breaks))
        if not values:
            return None
        first_broken = list(self._breaks)[values(breaks).argmax()]
        return Counterexample(values, first_broken)

    def _stray(self, option: int, rules: tuple[str, ...]) -> Counterexample | None:
        """Look for a stray on the centre: the induction's step from the earlier squares to this one.

        Connectivity is added lazily. A model with a part that is sealed off is ruled out, and the solver tries again.
        """
        is_unstored = self._state_unstored(option)
        in_force = [self.holds[name] for name in (*rules, _WELL_FORMED)]
        while values := self._solve(option, is_unstored, self.window.overlaps_hold, *in_force):
            cuts = [cut for name in self.connected if name in rules for cut in self._cuts(name, values)]
            if not cuts:
                return Counterexample(values)
            self.sat.extend(cuts)
        self.sat.clause([-is_unstored])  # so that the solver can drop this question's clauses
        return None

    def _state_unstored(self, option: int) -> int:
        """A literal that the centre holds none of an option's stored fillings that match its N and W ports."""
        window = self.window
        is_unstored = self.sat.fresh()
        centre = window.options[option]
        answer = window.answer_levels[:, *window.clip(CENTRE, window.picture_size).in_window]
        entering = {side: window.value(CENTRE, side) for side in "NW" if side in centre.ports}
        for row, filling in enumerate(centre.fillings):
            port_differs = [-port if centre.value(row, side) else port for side, port in entering.items()]
            cell_differs = np.where(window.levels(filling), -answer, answer)[:, centre.shown]
            self.sat.clause([-is_unstored, *port_differs, *cell_differs.ravel()])
        return is_unstored

    def _cuts(self, rule: str, values: Values) -> Iterator[list[int]]:
        """A clause against each part of a model that is sealed off. It binds only while the rule is in force."""
        for clause in window_cuts(self.circuit, self.connected[rule], self._known(rule), values):
            yield [-self.holds[rule], *clause]

    def _apart(self, option: int) -> Counterexample | None:
        """Look for stored fillings that do not join the centre up as a rule of connectivity needs."""
        for rule, mask in self.connected.items():
            if rule not in self._is_apart:
                if self._is_loop(rule):
                    self._is_apart[rule] = joining.may_be_no_loop(self.window)
                else:
                    self._is_apart[rule] = joining.apart(self.window, mask)
            if values := self._solve(option, self.window.all_filled, self._is_apart[rule]):
                return Counterexample(values, rule)
        return None
