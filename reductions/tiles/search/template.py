"""A puzzle's rules on one window, as AND gates over its clues and its paint. It is built once, and copied often."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from reductions.puzzles.solve.default import Demands
from reductions.rules.expressions import LEFT, UP
from reductions.rules.gates import Circuit, Unary, constants
from reductions.rules.literals import Scene
from reductions.support.grid import Array, shifted
from reductions.support.sat import FALSE, TRUE, Sat
from reductions.support.sat.recorder import Recorder
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.single_gates import Gate, Gates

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
        demands = Demands.of({k: v for k, v in problem.statements.items() if rules is None or k in rules}, scene)
        self.rails = {name: (it.surely, it.possibly) for name, it in demands.violations.items()}
        self.may_break = {name: np.where(known, it.possibly, FALSE) for name, it in demands.violations.items()}
        self.breaks = np.where(
            known, circuit.any_of(np.array([-everywhere, *(it.surely for it in demands.violations.values())])), FALSE
        )
        self.connected = [np.where(known, mask.surely, FALSE) for mask in demands.connected.values()]
        self._inputs = {output: tuple(inputs) for output, inputs in circuit.gates().items()}
        self.gates = self._needed_for([self.breaks, *self.may_break.values(), *self.connected])
        self._mask_gates = self._needed_for(self.connected)
        self._cones: dict[int, frozenset[int]] = {}

    def _answer(self, circuit: Circuit) -> dict[str, Unary]:
        answer = self.problem.kind.answer
        if not self.problem.has_loop:
            return dict(zip(answer.sites, map(circuit.unary, np.split(self.paint, len(answer.sites)))))
        inside = circuit.mask(self.paint[0]) | circuit.unknown(~self.known)
        beside = [inside.changed(partial(shifted, step=step, fill=FALSE)) for step in (LEFT, UP)]
        return dict(zip(answer.sites, map(inside.differs, beside)))

    def _needed_for(self, outputs: Iterable[Array]) -> list[Gate]:
        """Each gate comes after its inputs."""
        needed = {abs(literal) for literals in outputs for literal in literals.ravel().tolist()}
        for output in sorted(self._inputs, reverse=True):
            if output in needed:
                needed.update(map(abs, self._inputs[output]))
        return [(output, self._inputs[output]) for output in sorted(needed & self._inputs.keys())]

    def inputs_of(self, literals: Array) -> set[int]:
        """The clues, the paint and the constants on which they depend."""
        found, waiting = set[int](), {*abs(literals).tolist()}
        while waiting:
            found |= waiting
            waiting = {abs(literal) for gate in waiting for literal in self._inputs.get(gate, ())} - found
        return found - self._inputs.keys()

    def copy(self, gates: Gates, clues: Array, paint: Array, masks_only: bool = False) -> Wires:
        wires = [0] * (2 * self.recorder.variables + 1)
        wires[TRUE], wires[FALSE] = TRUE, FALSE
        _connect(wires, self.clues[:, self.known], clues[:, self.known])
        _connect(wires, self.paint[:, self.known], paint[:, self.known])
        gates.run(self._mask_gates if masks_only else self.gates, wires)
        return wires

    def broken_by(self, gates: Gates, wires: Wires, changed: Array, paint: Array, cells: Array) -> list[int]:
        """Literals that a copy surely breaks a rule on some cells, once a few bits of its paint are changed."""
        wires = wires.copy()
        _connect(wires, self.paint[changed], paint[changed])
        cone = set[int]().union(*map(self._cone, self.paint[changed].tolist()))
        gates.run([(it, self._inputs[it]) for it in sorted(cone) if it in self._inputs], wires)
        return [wires[literal] for literal in self.breaks[cells].tolist() if abs(literal) in cone]

    @cached_property
    def _readers(self) -> dict[int, list[int]]:
        readers = defaultdict(list)
        for output, inputs in self._needed_for([self.breaks]):
            for literal in inputs:
                readers[abs(literal)].append(output)
        return readers

    def _cone(self, variable: int) -> frozenset[int]:
        """It, and all that depends on it."""
        if variable not in self._cones:
            found, waiting = {variable}, [variable]
            while waiting:
                waiting += (new := set(self._readers[waiting.pop()]) - found)
                found |= new
            self._cones[variable] = frozenset(found)
        return self._cones[variable]

    @cached_property
    def _layers(self) -> list[tuple[Array, Array]]:
        """The outputs and inputs of gates that have one depth and one width."""
        depths: dict[int, int] = defaultdict(int)
        layers = defaultdict(list)
        for output, inputs in self.gates:
            depths[output] = 1 + max(depths[abs(literal)] for literal in inputs)
            layers[depths[output], len(inputs)].append((output, *inputs))
        return [(table[:, 0], table[:, 1:]) for table in map(np.array, map(layers.get, sorted(layers)))]

    def keeps_the_rules(self, symbols: Array, fillings: Array) -> Array:
        """For each of several grids of symbols, the cells at which no filling can break a rule."""
        truth = np.zeros((2 * self.recorder.variables + 1, len(symbols), len(fillings)), bool)
        truth[TRUE] = True
        chosen = np.equal(symbols[:, self.known].T, np.arange(len(self.clues))[:, None, None])
        painted = np.moveaxis(fillings[:, :, self.known], 0, -1)
        for inputs, values in (self.clues, chosen[..., None]), (self.paint, painted[:, :, None]):
            truth[inputs[:, self.known]] = values
            truth[-inputs[:, self.known]] = ~values
        for outputs, inputs in self._layers:
            truth[outputs] = truth[inputs].all(axis=1)
            truth[-outputs] = ~truth[outputs]
        kept: Array = np.moveaxis(~truth[np.array(list(self.may_break.values()))].any(axis=(0, -1)), -1, 0)
        return kept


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
        gates = Gates(sat)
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
