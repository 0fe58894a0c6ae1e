"""A puzzle's rules on one window, as AND gates over its clues and its paint. It is built once, and copied often."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial, reduce
from operator import or_

import numpy as np

from reductions.puzzles.solve.default import RuleLiterals
from reductions.rules.expressions import LEFT, UP
from reductions.rules.gates import Circuit, Unary, constants
from reductions.rules.literals import Scene
from reductions.support.grid import Array, shifted
from reductions.support.sat import FALSE, TRUE, Sat
from reductions.support.sat.and_gates import Gate, cone, gates_among, simulate
from reductions.support.sat.recorder import Recorder
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import SearchGates

Wires = list[int]
"""For each literal of a template, the one that takes its place in a copy. Negative indices count from the end."""


class Template:
    """`clues` has a plane of inputs for each symbol, and `paint` one for each bit.

    Whatever lies beyond the `known` cells is unknown. If all are known, they are a whole board.
    """

    def __init__(self, problem: SearchSpace, known: Array, rules: Collection[str] | None = None) -> None:
        self.problem = problem
        self.known = known
        self.recorder = Recorder()
        circuit = Circuit(self.recorder, cautious=True)
        self.clues = circuit.free(np.stack([known] * problem.symbol_count))
        self.paint = circuit.free(np.stack([known] * problem.bits))
        planes = {
            name: {value: circuit.any_of(self.clues[values == value]) for value in np.unique(values).tolist()}
            for name, values in problem.symbols.items()
        }
        everywhere = constants(np.ones_like(known))
        scene = Scene(
            circuit, planes, self._answer(circuit), everywhere, None if known.all() else known, walls_only=True
        )
        demands = RuleLiterals.of({k: v for k, v in problem.statements.items() if rules is None or k in rules}, scene)
        self.rails = {name: (it.surely, it.possibly) for name, it in demands.violations.items()}
        self.may_break = {name: np.where(known, it.possibly, FALSE) for name, it in demands.violations.items()}
        self.breaks = np.where(
            known, circuit.any_of(np.array([-everywhere, *(it.surely for it in demands.violations.values())])), FALSE
        )
        self.connected = [np.where(known, mask.surely, FALSE) for mask in demands.connected.values()]
        self._inputs = {output: tuple(inputs) for output, inputs in circuit.netlist().items()}
        self.gates = self._needed_for([self.breaks, *self.may_break.values(), *self.connected])
        self._mask_gates = self._needed_for(self.connected)
        self._fan_outs: dict[int, set[int]] = {}

    def _answer(self, circuit: Circuit) -> dict[str, Unary]:
        answer = self.problem.kind.answer
        if not self.problem.has_loop:
            return dict(zip(answer.sites, map(circuit.unary, np.split(self.paint, len(answer.sites)))))
        inside = circuit.mask(self.paint[0]) | circuit.unknown(~self.known)
        beside = [inside.changed(partial(shifted, step=step, fill=FALSE)) for step in (LEFT, UP)]
        return dict(zip(answer.sites, map(inside.differs, beside)))

    def _needed_for(self, outputs: Iterable[Array]) -> list[Gate]:
        """Each gate comes after its inputs."""
        wanted = [literal for literals in outputs for literal in literals.ravel().tolist()]
        return gates_among(self._inputs, cone(self._inputs, wanted))

    def inputs_of(self, literals: Array) -> set[int]:
        """The clues, the paint and the constants on which they depend."""
        return {variable for variable in cone(self._inputs, literals.tolist()) if variable not in self._inputs}

    def copy(self, gates: SearchGates, clues: Array, paint: Array, masks_only: bool = False) -> Wires:
        wires = [0] * (2 * self.recorder.variables + 1)
        wires[TRUE], wires[FALSE] = TRUE, FALSE
        _connect(wires, self.clues[:, self.known], clues[:, self.known])
        _connect(wires, self.paint[:, self.known], paint[:, self.known])
        gates.run(self._mask_gates if masks_only else self.gates, wires)
        return wires

    def broken_by(self, gates: SearchGates, wires: Wires, changed: Array, paint: Array, cells: Array) -> list[int]:
        """Literals that a copy surely breaks a rule on some cells, once a few bits of its paint are changed."""
        wires = wires.copy()
        _connect(wires, self.paint[changed], paint[changed])
        affected = set[int]().union(*map(self._fan_out, self.paint[changed].tolist()))
        gates.run(gates_among(self._inputs, affected), wires)
        return [wires[literal] for literal in self.breaks[cells].tolist() if abs(literal) in affected]

    @cached_property
    def _readers(self) -> dict[int, list[int]]:
        readers = defaultdict(list)
        for output, inputs in self._needed_for([self.breaks]):
            for literal in inputs:
                readers[abs(literal)].append(output)
        return readers

    def _fan_out(self, variable: int) -> set[int]:
        """A variable, and all that depends on it."""
        if variable not in self._fan_outs:
            self._fan_outs[variable] = cone(self._readers, [variable])
        return self._fan_outs[variable]

    def simulated(self, clues: Array, paint: Array) -> dict[int, int]:
        """Run the rules on many cases, which lie along the last axis. The other axes are those of the inputs.

        Returns, for each literal, an integer whose bit n says whether it is true in case n.
        """
        variables = np.concatenate([self.clues[:, self.known], self.paint[:, self.known]])
        cases = np.concatenate([clues[:, self.known], paint[:, self.known]])
        packed = np.packbits(cases.reshape(variables.size, -1), axis=1, bitorder="little")
        inputs = {it: int.from_bytes(row.tobytes(), "little") for it, row in zip(variables.ravel().tolist(), packed)}
        return simulate(self.gates, inputs, cases.shape[-1])

    def keeps_the_rules(self, symbols: Array, fillings: Array) -> Array:
        """For each of several grids of symbols, the cells at which no filling can break a rule."""
        chosen = np.moveaxis(symbols, 0, -1) == np.arange(len(self.clues))[:, None, None, None]
        # A case for each grid with each filling.
        truth = self.simulated(
            chosen.repeat(len(fillings), axis=-1), np.tile(np.moveaxis(fillings, 0, -1), len(symbols))
        )
        by_cell = np.stack(list(self.may_break.values()), axis=-1).reshape(self.known.size, -1).tolist()
        cases = [reduce(or_, map(truth.__getitem__, literals)) for literals in by_cell]
        may_break = flags_of(cases, len(symbols) * len(fillings)).reshape(*self.known.shape, len(symbols), -1)
        return np.moveaxis(~np.asarray(may_break.any(axis=-1)), -1, 0)


def flags_of(numbers: Sequence[int], count: int) -> Array:
    """A row for each integer, with its lowest bits as flags."""
    size = -(-count // 8)
    packed = np.frombuffer(b"".join(number.to_bytes(size, "little") for number in numbers), np.uint8)
    return np.unpackbits(packed.reshape(-1, size), axis=1, count=count, bitorder="little").view(bool)


def _connect(wires: Wires, inputs: Array, literals: Array) -> None:
    for variable, literal in zip(inputs.ravel().tolist(), literals.ravel().tolist()):
        wires[variable] = literal
        wires[-variable] = -literal


def in_copy(wires: Wires, literals: Array) -> Array:
    return np.reshape([wires[literal] for literal in literals.ravel().tolist()], literals.shape)


def template_for(problem: SearchSpace, known: Array) -> Template:
    return _template(problem, tuple(map(tuple, known.tolist())))


@lru_cache(maxsize=24)
def _template(problem: SearchSpace, known: Sequence[Sequence[bool]]) -> Template:
    return Template(problem, np.array(known))


@cache
def plain_symbols(problem: SearchSpace) -> Array:
    """For each symbol, the plain one of its kind. For Akari's numbers, that is the black cell with none.

    Symbols are of one kind if they are the same to the rules of all other cells. The plain one demands least.
    """
    template = template_for(problem, np.pad(np.ones((5, 5), bool), 1))
    middle = 3, 3
    with Sat(light=True) as sat:
        gates = SearchGates(sat)
        clues = np.apply_along_axis(lambda some: gates.one_of(len(some)), 0, template.clues)
        paint = np.apply_along_axis(lambda _: gates.paint(problem), 0, template.paint)
        kinds = defaultdict(list)
        breaks = []
        for symbol in range(problem.symbol_count):
            clues[:, *middle] = constants(np.arange(problem.symbol_count) == symbol)
            wires = template.copy(gates, clues, paint)
            seen = in_copy(wires, np.array([template.breaks, *template.connected]))
            breaks.append(int(seen[0, *middle]))
            seen[0, *middle] = FALSE
            kinds[seen.tobytes()].append(symbol)
        plain = np.arange(problem.symbol_count)
        for kind in kinds.values():
            for symbol in kind[::-1]:
                if not any(gates.solve([breaks[symbol], -breaks[other]]) for other in kind):
                    plain[kind] = symbol
    return plain
