"""The store of AND gates, which every circuit here is built on: an and-inverter graph with structural hashing.

A gate is a variable, its *output*, that equals the AND of some literals, its *inputs*. An inverter is a minus sign, so
an OR is a negated AND of negations. Structural hashing means that two gates with the same inputs are one gate.
An output is made after its inputs, so sorting gates by their outputs puts them in topological order.

>>> with Sat() as sat:
...     gates = AndGates(sat)
...     a, b = sat.fresh(), sat.fresh()
...     gates.conjunction([a, -b]), gates.conjunction([-b, a, TRUE]), gates.conjunction([a, -a]) == FALSE
(4, 4, True)
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from reductions.support.sat.constants import FALSE, TRUE
from reductions.support.sat.solver import Sat

Gate = tuple[int, Sequence[int]]
"""An output and its inputs."""
Netlist = Mapping[int, Collection[int]]
"""The inputs of each gate, by its output."""


def tseitin_clauses(output: int, inputs: Collection[int]) -> list[list[int]]:
    """The Tseitin encoding of one gate: all the inputs imply the output, and the output implies each input.

    >>> tseitin_clauses(4, [2, -3])
    [[4, -2, 3], [-4, 2], [-4, -3]]
    """
    clauses = [[-output, literal] for literal in inputs]
    clauses.insert(0, [output, *[-literal for literal in inputs]])
    return clauses


class AndGates:
    """Makes gates for a solver. Their clauses wait in `clauses` until `flush` hands them over."""

    def __init__(self, sat: Sat) -> None:
        self.sat = sat
        self.clauses: list[list[int]] = []
        self._outputs: dict[frozenset[int], int] = {}

    def gate(self, inputs: frozenset[int]) -> int:
        """The output of the gate with just these inputs, which is made if there is none yet."""
        output = self._outputs.get(inputs)
        if output is None:
            output = self._outputs[inputs] = self.sat.fresh()
            self.clauses += tseitin_clauses(output, inputs)
        return output

    def conjunction(self, literals: Iterable[int]) -> int:
        """A literal for the AND of any literals. Constants are folded, so it may need no gate."""
        inputs = {*literals}
        if FALSE in inputs:
            return FALSE
        inputs.discard(TRUE)
        if len(inputs) < 2:
            return inputs.pop() if inputs else TRUE
        key = frozenset(inputs)
        if known := self._outputs.get(key):
            return known
        is_consistent = key.isdisjoint([-literal for literal in key])
        return self.gate(key) if is_consistent else FALSE

    def disjunction(self, literals: Iterable[int]) -> int:
        """A literal for the OR of any literals."""
        return -self.conjunction([-literal for literal in literals])

    def flush(self) -> None:
        """Give the solver the clauses that are waiting."""
        self.sat.extend(self.clauses)
        self.clauses = []

    def netlist(self) -> dict[int, frozenset[int]]:
        """The inputs of each gate so far, by its output."""
        return {output: inputs for inputs, output in self._outputs.items()}


def cone(netlist: Netlist, literals: Iterable[int]) -> set[int]:
    """The cone of influence of some literals: the variables on which they depend, their own included.

    >>> sorted(cone({4: [2, -3], 6: [-4, 5], 7: [2, 5]}, [-6]))
    [2, 3, 4, 5, 6]
    """
    found: set[int] = set()
    while new := set(map(abs, literals)) - found:
        found |= new
        literals = chain.from_iterable(filter(None, map(netlist.get, new)))
    return found


def gates_among(netlist: Netlist, variables: Iterable[int]) -> list[Gate]:
    """The gates whose outputs are among some variables, in topological order."""
    return [(output, tuple(netlist[output])) for output in sorted(variables) if output in netlist]


def simulate(gates: Iterable[Gate], inputs: Mapping[int, int], case_count: int) -> dict[int, int]:
    """Bit-parallel simulation: run a circuit on many cases at once, one in each bit of an integer.

    Args:
        gates: in topological order.
        inputs: for each variable that is no output, the cases in which it is true.
        case_count: how many bits are in use.

    Returns:
        For each literal, the cases in which it is true.

    >>> bin(simulate([(4, [2, -3])], {2: 0b1100, 3: 0b1010}, case_count=4)[4])
    '0b100'
    """
    always = (1 << case_count) - 1
    truth = {**inputs, TRUE: always}
    truth |= {-variable: always ^ cases for variable, cases in truth.items()}
    for output, literals in gates:
        cases = always
        for literal in literals:
            cases &= truth[literal]
            if not cases:
                break
        truth[output] = cases
        truth[-output] = always ^ cases
    return truth
