"""The Tseitin encoding: nested gates become clauses, with a helper variable for each inner gate.

Each helper is defined by an equivalence. So the inputs fix its value, and it adds no model.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reductions.formula.model import Clause, Helper, Wording


class GateOutput(NamedTuple):
    """The output of a gate that has no variable yet. Every gate is an `or` or an `xor`, possibly negated.

    Attributes:
        kind: `or`, `xor`, or `shared`. The last stands for its only part, which gets one helper for all its readers.
        parts: the inputs.
        negated: whether the output is inverted.
        gate: the user's word for it, such as "nand".
    """

    kind: str
    parts: tuple[Wire, ...]
    negated: bool = False
    gate: str = ""


Wire = int | GateOutput
"""A literal, or the output of a gate."""
NEVER = GateOutput("or", ())
ALWAYS = GateOutput("or", (), negated=True)


def negated(wire: Wire) -> Wire:
    """The NOT of a wire. An xor passes it on to its first input."""
    if isinstance(wire, int):
        return -wire
    if wire.kind == "xor":
        return wire._replace(parts=(negated(wire.parts[0]), *wire.parts[1:]))
    return wire._replace(negated=not wire.negated)


def joined(kind: str, parts: Sequence[Wire]) -> GateOutput:
    """The `or` or the `xor` of some wires, flattened: it takes in the inputs of parts that are of its own kind."""
    flat: list[Wire] = []
    for part in parts:
        if isinstance(part, GateOutput) and part.kind == kind and not part.negated:
            flat += part.parts
        else:
            flat.append(part)
    return GateOutput(kind, tuple(flat), gate=kind)


def conjunction(parts: Sequence[Wire]) -> GateOutput:
    """The AND of some wires, as the negated OR of their negations."""
    return joined("or", list(map(negated, parts)))._replace(negated=True, gate="and")


def shared(wire: Wire) -> Wire:
    """Mark a wire that several gates read, so that it is encoded once. A literal or a constant needs no mark."""
    if isinstance(wire, int) or wire.kind == "shared" or not wire.parts:
        return wire
    return GateOutput("shared", (wire,))


def any_of(*parts: Wire) -> Wire:
    """The OR of some wires, with constant folding. It needs no gate if a part is true, or at most one is left."""
    for part in parts:
        if isinstance(part, GateOutput) and part.kind == "or" and part.negated and not part.parts:
            return ALWAYS
    gate = joined("or", parts)
    if not gate.parts:
        return NEVER
    return gate.parts[0] if len(gate.parts) == 1 else gate


def all_of(*parts: Wire) -> Wire:
    """The AND of some wires, with constant folding."""
    wire = negated(any_of(*map(negated, parts)))
    if isinstance(wire, GateOutput) and wire.kind == "or" and wire.negated and wire.parts:
        return wire._replace(gate="and")
    return wire


class Encoder:
    """Collects the clauses and helpers of a formula. A helper belongs to the clause that is added next."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = dict(enumerate(names, 1))
        self.clauses: list[Clause] = []
        self.helpers: list[Helper] = []
        self.wording = Wording({}, {}, {})
        # The literal of each shared wire, by the id of its part. The wire is kept, so that the id is not reused.
        self._shared: dict[int, tuple[GateOutput, int]] = {}

    def literal(self, wire: Wire) -> int:
        """The literal that is true just when the wire is. A gate, and each gate below it, gets a helper."""
        if isinstance(wire, int):
            return wire
        if wire.kind == "shared":
            key = id(wire.parts[0])
            if key not in self._shared:
                self._shared[key] = wire, self.literal(wire.parts[0])
            literal = self._shared[key][1]
        else:
            literal = self._helper(wire.kind, tuple(map(self.literal, wire.parts)))
            self.wording.gates[literal] = f"{wire.gate.upper()} gate"
        return -literal if wire.negated else literal

    def _helper(self, kind: str, literals: tuple[int, ...]) -> int:
        variable = len(self.names) + len(self.helpers) + 1
        self.helpers.append(Helper(variable, kind, literals, len(self.clauses)))
        return variable

    def require(self, wire: Wire, line: int = 0) -> None:
        """Add one clause, which says that the wire is true."""
        if isinstance(wire, GateOutput) and wire.kind != "shared" and not wire.negated:
            clause = Clause(tuple(map(self.literal, wire.parts)), wire.kind, line)  # the top gate needs no helper
        else:
            clause = Clause((self.literal(wire),), "or", line)
        self.clauses.append(clause)

    def require_one(self, wires: Sequence[Wire], or_none: bool = False, line: int = 0) -> None:
        """Add one exactly-one clause. With `or_none`, a slack variable joins it, which is true if no other is."""
        literals = tuple(map(self.literal, wires))
        slack = (self._helper("slack", literals),) if or_none else ()
        self.clauses.append(Clause(literals + slack, "one", line))

    def arguments(self) -> Mapping[str, Any]:
        """The keyword arguments that make a `Formula`, or a subclass of it, from what was collected."""
        parts = {"clauses": self.clauses, "helpers": self.helpers, "wording": self.wording}
        return {"variables": len(self.names), "names": self.names, **parts}
