"""Takes a board's rules apart into instances, over the few places that are open.

The rules are built as a circuit. Where "this cell keeps the rule" is an AND, each conjunct is a reason of its own, so
that a deduction can cite just the one that it needs. Connectivity, and areas that are too large for the circuit, get
their instances only on demand, against an answer that breaks them.
"""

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
from reductions.support.sat.and_gates import Netlist, cone
from reductions.support.sat.recorder import Recorder


class RuleInstances:
    """The circuit of a board's rules, and the instances in it.

    The places in `is_open` are unknown, and all others are as in `fixed`. Both are stacked planes. The fixed places
    are constants in the circuit, so a rule that they already keep leaves no instance.

    Attributes:
        places: the open ones.
        levels: for each of them, its order encoding: literals that its value is more than 0, more than 1, and so on.
        local: the instances of all that the circuit states.
        connected: for each rule of connectivity, the literals of the cells that it wants connected.
        leaves_some_out: whether an answer can keep all of `local` and still break a rule.
    """

    @gc_paused()
    def __init__(self, puzzle: Puzzle, fixed: Array, is_open: Array) -> None:
        self.puzzle = puzzle
        self.fixed = fixed
        self.circuit = Circuit(Recorder())
        self.highest = puzzle.answer.highest
        thresholds = np.arange(self.highest)[:, None, None, None]
        open_levels = np.broadcast_to(is_open, (self.highest, *is_open.shape))
        self._levels = np.where(is_open, self.circuit.free(open_levels), constants(fixed > thresholds))
        self.places: list[Place] = [(plane, row, column) for plane, row, column in np.argwhere(is_open).tolist()]
        self.levels = {place: self._levels[:, *place].tolist() for place in self.places}
        self._equal = {place: self._value_literals(levels) for place, levels in self.levels.items()}
        self._place_of = {level: place for place, levels in self.levels.items() for level in levels}

        scene = Scene.of_board(self.circuit, puzzle.planes, self._answer(), puzzle.extent)
        demands = RuleLiterals.of(puzzle.statements, scene)
        self.connected = {rule: mask.surely for rule, mask in demands.connected.items()}
        self.leaves_some_out = bool(self.connected or scene.oversized)
        self._gates: Netlist = {}
        self._variables_in_gates = 0  # how many the circuit had when `_gates` was made
        self.local = [found for rule, mask in demands.violations.items() for found in self._split(rule, mask.surely)]

    @property
    def gates(self) -> Netlist:
        """The circuit's netlist. It is made again only when the circuit has grown."""
        if self._variables_in_gates != self.circuit.sat.variables:
            self._gates = self.circuit.netlist()
            self._variables_in_gates = self.circuit.sat.variables
        return self._gates

    def _answer(self) -> dict[str, Unary]:
        """The literals of each plane of the answer, as the rules see it."""
        kind = self.puzzle.answer
        implied = self.puzzle.completed()
        return {
            name: self.circuit.unary(self._levels[:, plane]) | self.circuit.mask(constants(implied[name]))
            for plane, name in enumerate(kind.sites)
        }

    def _value_literals(self, levels: list[int]) -> list[int]:
        """For each value, the literal that a place has it."""
        at_least = [TRUE, *levels]
        at_most = [*(-level for level in levels), TRUE]
        equal: list[int] = self.circuit.all_of(np.array([at_least, at_most])).tolist()
        return equal

    def literals(self, fact: Fact) -> list[int]:
        """The literals that state a fact: all are true just if it is."""
        equal = self._equal[fact.place]
        if fact.decides:
            return [equal[fact.values[0]]]
        return [-literal for value, literal in enumerate(equal) if value not in fact.values]

    def anything(self, place: Place) -> Fact:
        """The fact that says nothing: the place may have any value."""
        return Fact(place, tuple(range(self.highest + 1)))

    def opposite(self, fact: Fact) -> Fact:
        """The denial of a fact: the place has one of the other values."""
        return Fact(fact.place, tuple(value for value in range(self.highest + 1) if value not in fact.values))

    def _split(self, rule: str, violations: Array) -> Iterator[RuleInstance]:
        """The instances of one rule, from the literals that each cell violates it.

        A cell may violate a rule for several reasons. Reasons that mark the same cells make up one instance.
        """
        marked: dict[int, list[Cell]] = defaultdict(list)
        for row, column in np.argwhere(violations != FALSE).tolist():
            for literal in self._conjuncts(-int(violations[row, column])):
                marked[literal].append((row, column))
        alike: dict[Hashable, list[int]] = defaultdict(list)
        for literal, cells in marked.items():
            if self.highest == 1:
                alike[tuple(cells)].append(literal)
            else:  # digits have a reason for each value and cell, so there it goes by what a reason reads
                alike[tuple(self.places_in(self.cone([literal])))].append(literal)
        for literals in alike.values():
            all_marked = {cell for literal in literals for cell in marked[literal]}
            yield RuleInstance(rule, tuple(sorted(all_marked)), tuple(literals))

    def _conjuncts(self, literal: int) -> list[int]:
        """The literals whose AND a literal is, with nested ANDs flattened."""
        inputs = self.gates.get(literal)
        if inputs is None:
            return [literal]
        return sorted({part for inner in inputs for part in self._conjuncts(inner)})

    def cone(self, literals: Iterable[int]) -> set[int]:
        """The variables on which some literals depend."""
        return cone(self.gates, literals)

    def variables_at(self, place: Place) -> set[int]:
        """The variables that say which value a place has."""
        return {*map(abs, self._equal[place]), *self.levels[place]}

    def places_in(self, variables: Iterable[int]) -> list[Place]:
        """The places that have a level among some variables."""
        return sorted({self._place_of[variable] for variable in self._place_of.keys() & variables})

    def cells_with(self, values: dict[Place, int]) -> Array:
        """The cells of the whole answer, with these values on the open places."""
        stacked = self.fixed.copy()
        for place, value in values.items():
            stacked[place] = value
        return self.puzzle.answer.unstacked(stacked)

    def left_out(self, values: dict[Place, int]) -> list[RuleInstance]:
        """New instances against an answer that keeps the local ones and yet breaks a rule. A solution gets none."""
        cells = self.cells_with(values)
        found: list[RuleInstance] = []
        for violation in self.puzzle.violations(cells):
            if violation.rule in self.connected:
                mask = self._wanted_connected(violation.rule, cells)
                found += self._cuts(violation.rule, mask, mask)
            else:  # an area too large for the circuit, so a blocking clause rules out just this answer
                differs = [-self._equal[place][value] for place, value in values.items()]
                some_place_differs = self.circuit.some(np.array(differs))
                found.append(RuleInstance(violation.rule, tuple(violation.cells), (some_place_differs,)))
        return found

    def sealed_off(self, known: dict[Place, int]) -> list[RuleInstance]:
        """Instances of connectivity that some known values break, whatever the other places hold."""
        least = self.cells_with(dict.fromkeys(self.places, 0) | known)
        most = self.cells_with(dict.fromkeys(self.places, self.highest) | known)
        found: list[RuleInstance] = []
        for rule in self.connected:
            with_least = self._wanted_connected(rule, least)
            with_most = self._wanted_connected(rule, most)
            found += self._cuts(rule, mask=with_least | with_most, sure=with_least & with_most)
        return found

    def _wanted_connected(self, rule: str, cells: Array) -> Array:
        """The mask that a rule wants connected, under one answer."""
        return connected_mask(self.puzzle.evaluate(self.puzzle.statements[rule].inputs, cells))

    def _cuts(self, rule: str, mask: Array, sure: Array) -> Iterator[RuleInstance]:
        """A cut, as an instance, for each part of a mask that is cut off and has a sure cell.

        The cut says that the part is empty, or the main part is, or a cell of the part's rim is in the mask.
        """
        literals = self.connected[rule]
        apart = cut_off(mask)
        parts, _ = label(apart)
        for number in np.unique(parts[apart & sure]).tolist():
            part = parts == number
            in_main = self.circuit.some(literals[mask & ~apart])
            in_part = self.circuit.some(literals[part])
            rim = literals[(count_around(part) > 0) & ~part]
            kept = self.circuit.some(np.array([-in_part, -in_main, *rim]))
            is_of_cells = part.shape == self.puzzle.extent  # a loop's mask has twice the size
            marked = part if is_of_cells else cells_at_lines(part)
            yield RuleInstance(rule, tuple((row, column) for row, column in np.argwhere(marked).tolist()), (kept,))
