"""The Tseitin encoding: nested gates become clauses, with a helper variable for each inner gate.

Each helper is defined by an equivalence. So the inputs fix its value, and it adds no model.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reductions.formula.model import Clause, Helper, Wording


class Form(NamedTuple):
    """An `or` or an `xor`, possibly negated. Every gate is one of these, and `gate` is the user's word for it.

    One of the kind `shared` stands for its only part, which has several readers and yet gets one helper.
    """

    kind: str
    parts: tuple[Wire, ...]
    negated: bool = False
    gate: str = ""


Wire = int | Form
"""A literal, or the output of a gate."""
NEVER = Form("or", ())
ALWAYS = Form("or", (), negated=True)


def negated(wire: Wire) -> Wire:
    if isinstance(wire, int):
        return -wire
    if wire.kind == "xor":
        return wire._replace(parts=(negated(wire.parts[0]), *wire.parts[1:]))
    return wire._replace(negated=not wire.negated)


def joined(kind: str, parts: Sequence[Wire]) -> Form:
    """One gate, which takes in the inputs of those parts that are of its own kind."""
    flat: list[Wire] = []
    for part in parts:
        flat += part.parts if isinstance(part, Form) and part.kind == kind and not part.negated else [part]
    return Form(kind, tuple(flat), gate=kind)


def conjunction(parts: Sequence[Wire]) -> Form:
    return joined("or", list(map(negated, parts)))._replace(negated=True, gate="and")


def shared(wire: Wire) -> Wire:
    return wire if isinstance(wire, int) or wire.kind == "shared" or not wire.parts else Form("shared", (wire,))


def any_of(*parts: Wire) -> Wire:
    """With no gate where constants settle it, or where one part is left."""
    if any(isinstance(part, Form) and part[:3] == ALWAYS[:3] for part in parts):
        return ALWAYS
    gate = joined("or", parts)
    return gate.parts[0] if len(gate.parts) == 1 else gate if gate.parts else NEVER


def all_of(*parts: Wire) -> Wire:
    gate = negated(any_of(*map(negated, parts)))
    is_new = isinstance(gate, Form) and gate.kind == "or" and gate.negated and gate.parts
    return gate._replace(gate="and") if is_new and isinstance(gate, Form) else gate


class Encoder:
    """Collects the clauses and helpers of a formula. A helper belongs to the clause that is added next."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = dict(enumerate(names, 1))
        self.clauses: list[Clause] = []
        self.helpers: list[Helper] = []
        self.wording = Wording({}, {}, {})
        self._shared: dict[int, tuple[Form, int]] = {}  # the form is kept, so that no other gets its part's id

    def literal(self, wire: Wire) -> int:
        if isinstance(wire, int):
            return wire
        if wire.kind == "shared":
            if (key := id(wire.parts[0])) not in self._shared:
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
        is_gate = isinstance(wire, Form) and wire.kind != "shared" and not wire.negated
        kind, parts = wire[:2] if is_gate and isinstance(wire, Form) else ("or", (wire,))
        self.clauses.append(Clause(tuple(map(self.literal, parts)), kind, line))

    def require_one(self, wires: Sequence[Wire], or_none: bool = False, line: int = 0) -> None:
        """Add one exactly-one clause. With `or_none`, a slack variable joins it, which is true if no other is."""
        literals = tuple(map(self.literal, wires))
        slack = (self._helper("slack", literals),) if or_none else ()
        self.clauses.append(Clause(literals + slack, "one", line))

    def arguments(self) -> Mapping[str, Any]:
        """Those of `Formula`."""
        parts = {"clauses": self.clauses, "helpers": self.helpers, "wording": self.wording}
        return {"variables": len(self.names), "names": self.names, **parts}
