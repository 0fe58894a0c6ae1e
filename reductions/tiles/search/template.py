"""A puzzle's rules on one window, as AND gates over its clues and its bits. It is built once, and copied often."""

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

Substitution = list[int]
"""For each literal of a template, the one that takes its place in a copy. Negative indices count from the end."""


class Template:
    """The circuit that says where a window breaks the rules, for any symbols and any bits.

    Whatever lies beyond the `known` cells is unknown, so a rule may be possibly broken without being surely so.
    If all cells are known, they are a whole board. `rules` names those to state, if not all.

    Attributes:
        clues: a plane of inputs for each symbol.
        bits: a plane of inputs for each bit.
        rails: for each rule, its dual-rail value: the planes for "surely broken" and for "possibly broken".
        may_break: for each rule, the second of these on the known cells.
        breaks: for each known cell, the literal that some rule is surely broken there.
        connected: the masks that must be connected.
        gates: all that the last three need, in topological order.
    """

    def __init__(self, space: SearchSpace, known: Array, rules: Collection[str] | None = None) -> None:
        self.space = space
        self.known = known
        self.recorder = Recorder()
        circuit = Circuit(self.recorder, three_valued=True)
        self.clues = circuit.free(np.stack([known] * space.symbol_count))
        self.bits = circuit.free(np.stack([known] * space.bit_count))
        planes = {
            name: {value: circuit.any_of(self.clues[values == value]) for value in np.unique(values).tolist()}
            for name, values in space.symbols.items()
        }
        everywhere = constants(np.ones_like(known))
        window = None if known.all() else known
        scene = Scene(circuit, planes, self._answer(circuit), everywhere, window, walls_only=True)
        statements = {name: node for name, node in space.statements.items() if rules is None or name in rules}
        demands = RuleLiterals.of(statements, scene)

        self.rails = {name: (broken.surely, broken.possibly) for name, broken in demands.violations.items()}
        self.may_break = {name: np.where(known, possibly, FALSE) for name, (_, possibly) in self.rails.items()}
        surely_broken = [surely for surely, _ in self.rails.values()]
        self.breaks = np.where(known, circuit.any_of(np.array([-everywhere, *surely_broken])), FALSE)
        self.connected = [np.where(known, mask.surely, FALSE) for mask in demands.connected.values()]
        self._inputs = {output: tuple(inputs) for output, inputs in circuit.netlist().items()}
        self.gates = self._needed_for([self.breaks, *self.may_break.values(), *self.connected])
        self._mask_gates = self._needed_for(self.connected)
        self._fan_outs: dict[int, set[int]] = {}
        self._gates_by_cells: dict[bytes, list[Gate]] = {}

    def _answer(self, circuit: Circuit) -> dict[str, Unary]:
        """The planes of the answer, from the bits. A loop's lines run wherever inside meets outside."""
        answer = self.space.kind.answer
        if not self.space.has_loop:
            return dict(zip(answer.sites, map(circuit.unary, np.split(self.bits, len(answer.sites)))))
        inside = circuit.mask(self.bits[0]) | circuit.unknown(~self.known)
        beside = [inside.changed(partial(shifted, step=step, fill=FALSE)) for step in (LEFT, UP)]
        return dict(zip(answer.sites, map(inside.differs, beside)))

    def _needed_for(self, outputs: Iterable[Array]) -> list[Gate]:
        """The gates on which some outputs depend, in topological order."""
        wanted = [literal for literals in outputs for literal in literals.ravel().tolist()]
        return gates_among(self._inputs, cone(self._inputs, wanted))

    def inputs_of(self, literals: Array) -> set[int]:
        """The clues, the bits and the constants on which some literals depend."""
        return {variable for variable in cone(self._inputs, literals.tolist()) if variable not in self._inputs}

    def copy(self, gates: SearchGates, clues: Array, bits: Array, masks_only: bool = False) -> Substitution:
        """Build the circuit on other inputs. With `masks_only`, build just what `connected` needs."""
        substitution = [0] * (2 * self.recorder.variables + 1)
        substitution[TRUE], substitution[FALSE] = TRUE, FALSE
        _connect(substitution, self.clues[:, self.known], clues[:, self.known])
        _connect(substitution, self.bits[:, self.known], bits[:, self.known])
        gates.run(self._mask_gates if masks_only else self.gates, substitution)
        return substitution

    def broken_by(
        self, gates: SearchGates, substitution: Substitution, changed: Array, bits: Array, cells: Array
    ) -> list[int]:
        """Literals that a copy surely breaks a rule on some cells, once its `changed` bits are taken from `bits`.

        Only the gates that depend on the changed bits are built anew.
        """
        substitution = substitution.copy()
        _connect(substitution, self.bits[changed], bits[changed])
        affected = set[int]().union(*map(self._fan_out, self.bits[changed].tolist()))
        gates.run(gates_among(self._inputs, affected), substitution)
        return [substitution[literal] for literal in self.breaks[cells].tolist() if abs(literal) in affected]

    @cached_property
    def _readers(self) -> dict[int, list[int]]:
        """For each variable, the gates that have it as an input, among those that `breaks` needs."""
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

    def simulated(self, gates: Iterable[Gate], clues: Array, bits: Array) -> dict[int, int]:
        """Run some of the gates on many cases, which lie along the last axis. The other axes are those of the inputs.

        Returns, for each literal, an integer whose bit n says whether it is true in case n.
        """
        variables = np.concatenate([self.clues[:, self.known], self.bits[:, self.known]])
        cases = np.concatenate([clues[:, self.known], bits[:, self.known]])
        packed = np.packbits(cases.reshape(variables.size, -1), axis=1, bitorder="little")
        numbers = [int.from_bytes(row.tobytes(), "little") for row in packed]
        inputs = dict(zip(variables.ravel().tolist(), numbers))
        return simulate(gates, inputs, cases.shape[-1])

    def _gates_for(self, cells: Array) -> list[Gate]:
        """The gates that `may_break` needs on some cells. For a small tile in a wide window, they are few."""
        key = cells.tobytes()
        if key not in self._gates_by_cells:
            self._gates_by_cells[key] = self._needed_for(plane[cells] for plane in self.may_break.values())
        return self._gates_by_cells[key]

    def keeps_the_rules(self, symbols: Array, fillings: Array, cells: Array) -> Array:
        """For each of several grids of symbols, those of the given `cells` at which no filling can break a rule."""
        chosen = np.moveaxis(symbols, 0, -1) == np.arange(len(self.clues))[:, None, None, None]
        # A case for each grid with each filling.
        clues = chosen.repeat(len(fillings), axis=-1)
        bits = np.tile(np.moveaxis(fillings, 0, -1), len(symbols))
        truth = self.simulated(self._gates_for(cells), clues, bits)
        planes = [np.where(cells, plane, TRUE) for plane in self.may_break.values()]
        by_cell = np.stack(planes, axis=-1).reshape(self.known.size, -1).tolist()
        cases = [reduce(or_, map(truth.__getitem__, literals)) for literals in by_cell]
        may_break = flags_of(cases, len(symbols) * len(fillings)).reshape(*self.known.shape, len(symbols), -1)
        return np.moveaxis(~np.asarray(may_break.any(axis=-1)), -1, 0)


def flags_of(numbers: Sequence[int], count: int) -> Array:
    """A row for each integer, with its lowest bits as flags."""
    size = (count + 7) // 8  # in bytes
    packed = np.frombuffer(b"".join(number.to_bytes(size, "little") for number in numbers), np.uint8)
    return np.unpackbits(packed.reshape(-1, size), axis=1, count=count, bitorder="little").view(bool)


def _connect(substitution: Substitution, inputs: Array, literals: Array) -> None:
    """Let some literals take the place of a template's inputs."""
    for variable, literal in zip(inputs.ravel().tolist(), literals.ravel().tolist()):
        substitution[variable] = literal
        substitution[-variable] = -literal


def substituted(substitution: Substitution, literals: Array) -> Array:
    """The literals of a copy that stand for these of its template."""
    return np.reshape([substitution[literal] for literal in literals.ravel().tolist()], literals.shape)


def template_for(space: SearchSpace, known: Array) -> Template:
    """The template of all rules on a window. The latest few are kept."""
    return _template(space, tuple(map(tuple, known.tolist())))


@lru_cache(maxsize=24)
def _template(space: SearchSpace, known: Sequence[Sequence[bool]]) -> Template:
    return Template(space, np.array(known))


@cache
def plain_symbols(space: SearchSpace) -> Array:
    """For each symbol, the plain one of its kind. For Akari's numbers, that is the black cell with none.

    Symbols are of one kind if they are the same to the rules of all other cells. The plain one demands least.
    """
    template = template_for(space, np.pad(np.ones((5, 5), bool), 1))
    middle = 3, 3
    with Sat(light=True) as sat:
        gates = SearchGates(sat)
        clues = np.apply_along_axis(lambda symbols: gates.one_of(len(symbols)), 0, template.clues)
        bits = np.apply_along_axis(lambda _: gates.answer_bits(space), 0, template.bits)
        kinds = defaultdict(list)
        breaks = []
        for symbol in range(space.symbol_count):
            clues[:, *middle] = constants(np.arange(space.symbol_count) == symbol)
            substitution = template.copy(gates, clues, bits)
            # Equal gates are shared, so symbols that look the same from other cells get the same literals there.
            seen = substituted(substitution, np.array([template.breaks, *template.connected]))
            breaks.append(int(seen[0, *middle]))
            seen[0, *middle] = FALSE
            kinds[seen.tobytes()].append(symbol)
        plain = np.arange(space.symbol_count)
        for kind in kinds.values():
            for symbol in kind[::-1]:
                demands_more = any(gates.solve([breaks[symbol], -breaks[other]]) for other in kind)
                if not demands_more:
                    plain[kind] = symbol
    return plain
