"""A board's rules, taken apart into instances over the few places that are open."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.reasoning.facts import Fact, Place, RuleInstance
from reductions.puzzles.solve.default import RuleLiterals
from reductions.rules.booleans import cells_at_lines, connected_mask
from reductions.rules.gates import Circuit, Unary, constants
from reductions.rules.literals import Scene
from reductions.support.gc_pause import gc_paused
from reductions.support.grid import Array, Cell, count_around, cut_off, label
from reductions.support.sat import FALSE, TRUE
from reductions.support.sat.and_gates import cone
from reductions.support.sat.recorder import Recorder


class RuleInstances:
    """The places in `is_open` are unknown, and all others are as in `fixed`. Both are stacked planes.

    The fixed places are constants in the circuit, so a rule that they already keep leaves no instance.
    """

    @gc_paused()
    def __init__(self, puzzle: Puzzle, fixed: Array, is_open: Array) -> None:
        self.puzzle = puzzle
        self.fixed = fixed
        self.circuit = Circuit(Recorder())
        self.highest = puzzle.answer.highest
        # For each place, a literal for each level: its value is more than 0, more than 1, and so on.
        levels = np.arange(self.highest)[:, None, None, None]
        self._levels = np.where(is_open, self.circuit.free(is_open & (levels >= 0)), constants(fixed > levels))
        self.places: list[Place] = [(plane, row, column) for plane, row, column in np.argwhere(is_open).tolist()]
        self.levels = {place: self._levels[:, *place].tolist() for place in self.places}
        self._equal = {place: self._value_literals(levels) for place, levels in self.levels.items()}
        self._place_of = {level: place for place, levels in self.levels.items() for level in levels}

        scene = Scene.of_board(self.circuit, puzzle.planes, self._answer(), puzzle.extent)
        demands = RuleLiterals.of(puzzle.statements, scene)
        self.connected = {rule: mask.surely for rule, mask in demands.connected.items()}
        self.leaves_some_out = bool(self.connected or scene.oversized)
        self.gates = self.circuit.netlist()
        self.local = [found for rule, mask in demands.violations.items() for found in self._split(rule, mask.surely)]

    def _answer(self) -> dict[str, Unary]:
        kind = self.puzzle.answer
        implied = self.puzzle.completed()
        return {
            name: self.circuit.unary(self._levels[:, plane]) | self.circuit.mask(constants(implied[name]))
            for plane, name in enumerate(kind.sites)
        }

    def _value_literals(self, levels: list[int]) -> list[int]:
        """For each value, the literal that a place has it."""
        equal: list[int] = self.circuit.all_of(
            np.array([[TRUE, *levels], [*(-level for level in levels), TRUE]])
        ).tolist()
        return equal

    def literals(self, fact: Fact) -> list[int]:
        """All are true just if the fact is."""
        equal = self._equal[fact.place]
        if fact.decides:
            return [equal[fact.values[0]]]
        return [-literal for value, literal in enumerate(equal) if value not in fact.values]

    def anything(self, place: Place) -> Fact:
        return Fact(place, tuple(range(self.highest + 1)))

    def opposite(self, fact: Fact) -> Fact:
        return Fact(fact.place, tuple(value for value in range(self.highest + 1) if value not in fact.values))

    def _split(self, rule: str, violations: Array) -> Iterator[RuleInstance]:
        """A cell may violate a rule for several reasons. Each is an instance, with all the cells that it marks."""
        marked: dict[int, list[Cell]] = defaultdict(list)
        for row, column in np.argwhere(violations != FALSE).tolist():
            for literal in self._conjuncts(-int(violations[row, column])):
                marked[literal].append((row, column))
        alike: dict[Hashable, list[int]] = defaultdict(list)
        for literal, cells in marked.items():
            # Digits have a reason for each value and cell, so there it goes by what a reason reads.
            alike[tuple(cells if self.highest == 1 else self.places_in(self.cone([literal])))].append(literal)
        for literals in alike.values():
            yield RuleInstance(rule, tuple(sorted({cell for it in literals for cell in marked[it]})), tuple(literals))

    def _conjuncts(self, literal: int) -> list[int]:
        if literal not in self.gates:
            return [literal]
        return sorted({part for inner in self.gates[literal] for part in self._conjuncts(inner)})

    def cone(self, literals: Iterable[int]) -> set[int]:
        return cone(self.gates, literals)

    def variables_at(self, place: Place) -> set[int]:
        """Those that say which value a place has."""
        return {*map(abs, self._equal[place]), *self.levels[place]}

    def places_in(self, variables: Iterable[int]) -> list[Place]:
        return sorted({self._place_of[variable] for variable in self._place_of.keys() & variables})

    def cells_with(self, values: dict[Place, int]) -> Array:
        """The whole answer."""
        stacked = self.fixed.copy()
        for place, value in values.items():
            stacked[place] = value
        return self.puzzle.answer.unstacked(stacked)

    def left_out(self, values: dict[Place, int]) -> list[RuleInstance]:
        """Instances against an answer that keeps the local ones, and yet breaks a rule. None if it is a solution."""
        cells = self.cells_with(values)
        found: list[RuleInstance] = []
        for violation in self.puzzle.violations(cells):
            if violation.rule in self.connected:
                mask = self._wanted_connected(violation.rule, cells)
                found += self._fences(violation.rule, mask, mask)
            else:  # an area too large for the circuit
                differs = [-self._equal[place][value] for place, value in values.items()]
                found.append(
                    RuleInstance(violation.rule, tuple(violation.cells), (self.circuit.some(np.array(differs)),))
                )
        if found:
            self.gates = self.circuit.netlist()
        return found

    def sealed_off(self, known: dict[Place, int]) -> list[RuleInstance]:
        """Instances of connectivity that some known values break, whatever the other places hold."""
        least, most = (self.cells_with(dict.fromkeys(self.places, value) | known) for value in (0, self.highest))
        found: list[RuleInstance] = []
        for rule in self.connected:
            first, second = self._wanted_connected(rule, least), self._wanted_connected(rule, most)
            found += self._fences(rule, first | second, first & second)
        if found:
            self.gates = self.circuit.netlist()
        return found

    def _wanted_connected(self, rule: str, cells: Array) -> Array:
        return connected_mask(self.puzzle.evaluate(self.puzzle.statements[rule].inputs, cells))

    def _fences(self, rule: str, mask: Array, sure: Array) -> Iterator[RuleInstance]:
        """For each part that is cut off and has a sure cell: it is empty, or the main part is, or its rim joins it."""
        literals = self.connected[rule]
        stray = cut_off(mask)
        parts, _ = label(stray)
        for number in np.unique(parts[stray & sure]).tolist():
            part = parts == number
            main = self.circuit.some(literals[mask & ~stray])
            fence = literals[(count_around(part) > 0) & ~part]
            kept = self.circuit.some(np.array([-self.circuit.some(literals[part]), -main, *fence]))
            marked = part if part.shape == self.puzzle.extent else cells_at_lines(part)
            yield RuleInstance(rule, tuple((row, column) for row, column in np.argwhere(marked).tolist()), (kept,))
