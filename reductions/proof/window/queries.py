"""The three questions that are put to a window, for each option on its centre. Each looks for a counterexample.

broken   Stored fillings with matching values break a rule at the centre, or differ where they overlap.
stray    The earlier squares hold stored fillings, no rule is broken, and yet the centre holds something other than
         a stored filling that matches them.
apart    Stored fillings leave a cell of the centre, which should be connected, with no path to an earlier square.
         The first square that has such cells need only have them all joined.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from reductions.board.puzzle import Puzzle
from reductions.grid import Array
from reductions.proof.window.options import AFTER, BEFORE
from reductions.proof.window.view import CENTRE, Window
from reductions.rules.expressions import NOWHERE, Mask, any_of
from reductions.rules.reading import answer_plane
from reductions.rules.sites import REAL_CELLS
from reductions.sat import FALSE, Values
from reductions.solve.connectivity import sealed_off, state_part
from reductions.solve.default import Demands

_WELL_FORMED = "that the answer fits the frame and the holes"


class Question(NamedTuple):
    query: str
    option: int
    rules: tuple[str, ...]  # in force


class Counterexample(NamedTuple):
    values: Values
    rule: str | None = None  # the one that is broken


def _malformed(kind: type[Puzzle]) -> Mask:
    """Where the arrays of an answer are not those of any solution. A mark on a closed cell is for a rule to forbid."""
    answer = kind.answer
    if answer.on_cells:
        return (answer.view() > 0) & ~REAL_CELLS if kind.margin else NOWHERE
    drawn = [Mask(answer_plane(name)) for name in answer.sites]
    return any_of((~it if answer.elsewhere else it) & ~place for it, place in zip(drawn, answer.places(kind.open_mask)))


class Queries:
    def __init__(self, window: Window, kind: type[Puzzle], rules: set[str]) -> None:
        self.window = window
        self.sat = window.sat
        self.circuit = window.circuit
        statements = {name: node for name, node in kind.rulebook.statements().items() if name in rules}
        statements[_WELL_FORMED] = _malformed(kind).node
        demands = Demands.of(statements, window.scene())
        self.violations = {name: mask.surely for name, mask in demands.violations.items()}
        self.connected = {name: np.where(window.known, mask.surely, FALSE) for name, mask in demands.connected.items()}
        self.holds = {name: self.sat.fresh() for name in statements}
        for name, violations in self.violations.items():
            self.sat.add(-self.holds[name], -violations[window.known])
        self._parted: dict[str, int] = {}

    def ask(self, question: Question) -> Counterexample | None:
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
        for clause in sealed_off(self.circuit, self.connected[name], self.window.known, values):
            yield [-self.holds[name], *clause]

    def _apart(self, option: int, rules: tuple[str, ...]) -> Counterexample | None:
        for name in self.connected:
            if name not in self._parted:
                self._parted[name] = self._state_part(self.connected[name])
            if values := self._solve(option, self.window.all_filled, self._parted[name]):
                return Counterexample(values, name)
        return None

    def _state_part(self, mask: Array) -> int:
        """The literal that a part is apart."""
        window = self.window
        sat = self.sat
        parted = sat.fresh()
        part = state_part(self.circuit, mask, window.known)
        rows, columns = window.centre
        sat.clause([-parted, *part[window.centre].ravel()])
        sat.add(-parted, -part[: rows.start])
        sat.add(-parted, -part[rows, : columns.start])
        left_out = self.circuit.all_of(np.stack([mask[window.centre], -part[window.centre]]))
        sat.clause([-parted, *(-literal for literal in self._first_square(mask)), *left_out.ravel()])
        return parted

    def _first_square(self, mask: Array) -> list[int]:
        """Literals that all hold on just one square of every board: the first place that can have cells of a mask."""
        window = self.window
        occupied = self.circuit.some(mask[window.centre])
        for place in product(range(BEFORE, AFTER + 1), repeat=2):
            here = [window.places[axis][0][place[axis]] for axis in (0, 1)]
            just_begun = [window.places[axis][-1][place[axis] - 1] for axis in (0, 1)]
            if self.sat.solve([window.all_filled, occupied, *here]):
                return here + just_begun
        return [FALSE]
