"""The layout of Heyawake's wire grids: which column each literal's wire takes, and how the gates are stacked.

The wires run down side by side, and the gates are stacked at their right. A gate takes some *bands* of rows, and reads
a wire by being *soldered* to it in one of them. `gadgets/heyawake/compact.py` has a picture.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from reductions.formula.network import Network

_APART = 9  # the penalty for a relation that shares no variable with those before it


class GateOutline(NamedTuple):
    """What the layout needs to know of a gate."""

    name: str
    negated: Sequence[bool]  # for each input, whether it reads the negation of its wire
    bands: Sequence[int | None]  # for each band, the input that is soldered in it


class Wiring(NamedTuple):
    """A compact wire grid as laid out."""

    wires: list[tuple[int, int, int]]  # literal, column, first band
    gates: list[tuple[str, tuple[int, ...], int]]  # piece, the wire that each input reads, relation or -1


class _PlacedPiece(NamedTuple):
    piece: GateOutline
    wires: tuple[int, ...]  # by their literals


class _Stack:
    """Builds a wiring gate by gate. Columns are counted here by their distance from the gates.

    With `reuse`, a wire that no later gate reads is cut off, and its column can serve another.
    """

    def __init__(self, reuse: bool) -> None:
        self.reuse = reuse
        self.columns = 0
        self.bands = 1  # the top piece has one
        self.wiring = Wiring([], [])
        self.wire_of: dict[int, int] = {}  # by literal
        self.finished: list[int] = []  # the columns whose wires are done with, and not yet cut
        self.cuttable: list[tuple[int, int]] = []  # a column, and the band from which it can serve again

    def open(self, literal: int) -> None:
        """Start a wire, in a column that has been cut if there is one."""
        column, start = self.cuttable.pop() if self.cuttable else (self.columns, 0)
        self.columns = max(self.columns, column + 1)
        self.wire_of[literal] = len(self.wiring.wires)
        self.wiring.wires.append((literal, column, start))

    def finish(self, literal: int) -> None:
        """Note that no later gate reads a wire."""
        if self.reuse:
            self.finished.append(self._column_of(literal))

    def _column_of(self, literal: int) -> int:
        return self.wiring.wires[self.wire_of[literal]][1]

    def add(self, piece: GateOutline, literals: tuple[int, ...], relation: int = -1) -> None:
        """Stack a gate that reads these wires, and cut those finished wires that can be cut beside it."""
        # A cut parts its band's long rooms, so it must lie beyond the soldering point, and inside the outer columns.
        soldered = [0 if read is None else self._column_of(literals[read]) for read in piece.bands]
        nearest = min(soldered)
        band = self.bands + soldered.index(nearest)
        cut = {column for column in self.finished if nearest < column < self.columns - 1}
        self.cuttable += [(column, band + 1) for column in sorted(cut, reverse=True)]
        self.finished = [column for column in self.finished if column not in cut]
        self.wiring.gates.append((piece.name, tuple(self.wire_of[literal] for literal in literals), relation))
        self.bands += len(piece.bands)


def compact_wirings(
    network: Network, clauses: Sequence[GateOutline], differ: GateOutline, reuse: bool
) -> Iterator[Wiring]:
    """Wirings for the two ways to negate, as far as the pieces allow them: by a second wire, or at the gate.

    Args:
        network: it must have only clauses.
        clauses: the pieces that are clauses.
        differ: the piece that makes two wires opposite.
        reuse: whether a wire may be cut, so that its column serves another.

    Yields:
        Up to two wirings, of which the caller takes the smaller.
    """
    uses = Counter(literal for relation in network.relations.values() for literal in relation.literals)
    order = _narrow_order(network, Random(0)) if reuse else list(network.relations)
    own_wire = {literal: literal for literal in uses}
    commoner_sign = {literal: max(abs(literal), -abs(literal), key=uses.__getitem__) for literal in uses}
    for wire_for in own_wire, commoner_sign:
        gates = {number: _lowest(clauses, network.relations[number].literals, wire_for) for number in order}
        placed = {number: gate for number, gate in gates.items() if gate}
        if len(placed) == len(gates):
            yield _stacked(network.variables, placed, differ, reuse)


def _lowest(pieces: Sequence[GateOutline], clause: tuple[int, ...], wire_for: Mapping[int, int]) -> _PlacedPiece | None:
    """The lowest piece that can be this clause. It may read a literal more than once."""
    for piece in sorted(pieces, key=lambda piece: len(piece.bands)):
        choices = [
            [literal for literal in clause if (wire_for[literal] != literal) == negated] for negated in piece.negated
        ]
        for inputs in product(*choices):
            if set(inputs) == set(clause):
                return _PlacedPiece(piece, tuple(wire_for[literal] for literal in inputs))
    return None


def _stacked(variables: int, gates: Mapping[int, _PlacedPiece], differ: GateOutline, reuse: bool) -> Wiring:
    """Stack the gates in their order. Where a variable gets a second wire, `differ` ties the two."""
    stack = _Stack(reuse)
    uses = Counter(literal for gate in gates.values() for literal in set(gate.wires))
    for variable in range(1, variables + 1):
        if not uses[variable] and not uses[-variable]:
            stack.open(variable)
            stack.finish(variable)
    uses.update([literal for literal in uses if -literal in uses])  # once more, for the gate that ties the two
    for number, (piece, literals) in gates.items():
        for literal in literals:
            if literal not in stack.wire_of:
                stack.open(literal)
                if -literal in stack.wire_of:
                    stack.add(differ, (-literal, literal))
                    _use(stack, uses, (-literal, literal))
        stack.add(piece, literals, number)
        _use(stack, uses, literals)
    # Mirrored, the first variable is nearest to the gates; without reuse it may as well be on the left.
    wires = [
        (literal, stack.columns - 1 - column if reuse else column, start)
        for literal, column, start in stack.wiring.wires
    ]
    return Wiring(wires, stack.wiring.gates)


def _use(stack: _Stack, uses: Counter[int], literals: tuple[int, ...]) -> None:
    """Count one use of each wire off, and finish those that have none left."""
    for literal in dict.fromkeys(literals):
        uses[literal] -= 1
        if not uses[literal]:
            stack.finish(literal)


def paper_order(network: Network) -> list[tuple[int, tuple[int, ...]]]:
    """Each relation's literals in the order of the rows that they take, last relation first, as in the paper.

    The third row of a clause's four borders on the fourth of the clause above, and soldering points must not touch.
    """
    ordered = []
    above = 0  # the variable on the fourth row of the clause above
    for number, relation in reversed(network.relations.items()):
        literals = tuple(sorted(relation.literals, key=lambda literal: abs(literal) != above))
        ordered.append((number, literals))
        above = abs(literals[3]) if len(literals) == 4 else 0
    return ordered


def _narrow_order(network: Network, rng: Random) -> list[int]:
    """The relations in an order that keeps few variables open.

    Greedily, next comes the one that opens fewest, less those that it closes.
    """
    occurrences = network.occurrences()
    left = [len(found) for found in occurrences]
    noise = {number: rng.random() for number in network.relations}

    def entry(number: int) -> tuple[float, int]:
        variables = [abs(literal) for literal in network.relations[number].literals]
        opened = sum(left[variable] == len(occurrences[variable]) for variable in variables)
        closed = sum(left[variable] == 1 for variable in variables)
        penalty = _APART if opened == len(variables) else 0
        return penalty + opened - closed + noise[number], number

    heap = sorted(map(entry, network.relations))
    order: dict[int, None] = {}
    while heap:
        _, number = heapq.heappop(heap)
        if number not in order:
            order[number] = None
            for variable in map(abs, network.relations[number].literals):
                left[variable] -= 1
                if left[variable] in (1, len(occurrences[variable]) - 1):  # it is about to close, or has just opened
                    for other in occurrences[variable]:
                        heapq.heappush(heap, entry(other))
    return list(order)
