"""The wire-grid layout: which column each literal's wire takes, and in which order the gates are stacked."""

from __future__ import annotations

from collections import Counter
from random import Random
from typing import NamedTuple

from reductions.formula.network import Network
from reductions.layout.tracks import narrow_order


class Wiring(NamedTuple):
    wires: list[tuple[int, int, int]]  # literal, column, first band
    gates: list[tuple[str, tuple[int, ...], int]]  # piece, the wire that each band reads, relation


class _Stack:
    """Stacks gates of three bands each. Columns are counted here by their distance from the gates."""

    def __init__(self, reuse: bool) -> None:
        self.reuse, self.columns = reuse, 0
        self.wiring = Wiring([], [])
        self.wire_of: dict[int, int] = {}
        self.finished: list[int] = []
        self.cuttable: list[tuple[int, int]] = []  # a column, and the band from which it can serve again

    def open(self, literal: int) -> None:
        column, start = self.cuttable.pop() if self.cuttable else (self.columns, 0)
        self.columns = max(self.columns, column + 1)
        self.wire_of[literal] = len(self.wiring.wires)
        self.wiring.wires.append((literal, column, start))

    def finish(self, literal: int) -> None:
        if self.reuse:
            self.finished.append(self.wiring.wires[self.wire_of[literal]][1])

    def add(self, piece: str, literals: tuple[int, ...], relation: int = -1) -> None:
        wires = tuple(self.wire_of[literal] for literal in literals)
        # A cut parts its band's long rooms, so it must lie beyond the soldering point, and inside the outer columns.
        nearest, band = min((self.wiring.wires[wires[i]][1] if i < len(wires) else 0, i) for i in range(3))
        cut = {column for column in self.finished if nearest < column < self.columns - 1}
        self.cuttable += [(column, 3 * len(self.wiring.gates) + band + 2) for column in sorted(cut, reverse=True)]
        self.finished = [column for column in self.finished if column not in cut]
        self.wiring.gates.append((piece, wires, relation))


def compact_wiring(network: Network, reuse: bool) -> Wiring:
    """A wire for each literal that occurs, so a variable that occurs in one sign only takes one wire."""
    stack = _Stack(reuse)
    uses = Counter(literal for relation in network.relations.values() for literal in relation.literals)
    for variable in range(1, network.variables + 1):
        if not uses[variable] and not uses[-variable]:
            stack.open(variable)
            stack.finish(variable)
    uses.update([literal for literal in uses if -literal in uses])  # once more, for the gate that ties the two
    for number in narrow_order(network, Random(0)) if reuse else network.relations:
        literals = network.relations[number].literals
        for literal in literals:
            if literal not in stack.wire_of:
                stack.open(literal)
                if -literal in stack.wire_of:
                    stack.add("differ", (-literal, literal))
                    _use(stack, uses, (-literal, literal))
        stack.add("or3", (literals * 3)[:3], number)
        _use(stack, uses, literals)
    # Mirrored, the first variable is nearest to the gates; without reuse it may as well be on the left.
    wires = [
        (literal, stack.columns - 1 - column if reuse else column, start)
        for literal, column, start in stack.wiring.wires
    ]
    return Wiring(wires, stack.wiring.gates)


def _use(stack: _Stack, uses: Counter[int], literals: tuple[int, ...]) -> None:
    for literal in literals:
        uses[literal] -= 1
        if not uses[literal]:
            stack.finish(literal)


def paper_order(network: Network) -> list[tuple[int, tuple[int, ...]]]:
    """Each relation's literals in the order of the rows that they take, last relation first, as in the paper.

    The third row of a clause's four borders on the fourth of the clause above, and soldering points must not touch.
    """
    ordered, above = [], 0
    for number, relation in reversed(network.relations.items()):
        literals = tuple(sorted(relation.literals, key=lambda literal: abs(literal) != above))
        ordered.append((number, literals))
        above = abs(literals[3]) if len(literals) == 4 else 0
    return ordered
