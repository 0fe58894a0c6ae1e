"""What each relation of a network is called in a picture: by the user's word for it, where there is one."""

from __future__ import annotations

from typing import NamedTuple

from reductions.formula.model import JOINTS, Formula
from reductions.formula.network import Relation
from reductions.support.errors import listed

# An OR gate is each of these, once its inputs and its output have these signs.
_SIGNS_OF_GATE = {"OR gate": (1, 1), "AND gate": (-1, -1), "NAND gate": (-1, 1), "NOR gate": (1, -1)}
_FIRST_STAGES = {"NAND gate": "AND gate", "NOR gate": "OR gate"}  # of a gate with more than two inputs
_DEMANDS = {
    "OR gate": "{2} = {0} ∨ {1}",
    "AND gate": "{2} = {0} ∧ {1}",
    "NAND gate": "{2} = ¬({0} ∧ {1})",
    "NOR gate": "{2} = ¬({0} ∨ {1})",
    "equality": "{0} = {1}",
}
_KINDS = {"or": "clause", "one": "exactly-one", "cross": "crossing"}


class LabelledRelation(NamedTuple):
    """A relation under its name in a picture, such as "AND gate" or "clause".

    The literals have the signs with which the name is true of them. A gate's last literal is its output.
    """

    name: str
    literals: tuple[int, ...]

    @property
    def is_gate(self) -> bool:
        return self.name in _SIGNS_OF_GATE

    def demand(self, names: list[str]) -> str:
        """What the relation demands, as text, given a name for each literal.

        >>> LabelledRelation("NAND gate", (1, 2, 3)).demand(["a", "b", "c"])
        'c = ¬(a ∧ b)'
        """
        if self.name in _DEMANDS:
            return _DEMANDS[self.name].format(*names)
        if self.name == "exactly-one":
            return f"exactly one of {listed(names)} is 1"
        joint = JOINTS["or" if self.name == "clause" else "xor"]
        value = 0 if self.name == "xnor" else 1
        return f"{joint.join(names)} is {value}"


def labelled_relation(relation: Relation, formula: Formula, helper: int) -> LabelledRelation:
    """Name a relation of the network. `helper` is the variable whose definition it serves, or 0."""
    kind, literals, clause = relation
    if kind == "gate":
        name = _gate_name(literals, formula, helper)
        inputs, output = _SIGNS_OF_GATE[name]
        return LabelledRelation(name, (inputs * literals[0], inputs * literals[1], output * literals[2]))
    written = formula.wording.clauses.get(clause, ()) if formula.wording and kind == "xor" else ()
    signs = {text.strip() for text, _ in written}
    is_equation = signs & {"=", "↔", "xnor("}
    if is_equation and len(literals) == 2:
        return LabelledRelation("equality", (literals[0], -literals[1]))
    if is_equation and len(literals) > 2 and "⊕" not in signs:
        return LabelledRelation("xnor", (*literals[:-1], -literals[-1]))
    return LabelledRelation(_KINDS.get(kind, kind), literals)


def _gate_name(literals: tuple[int, ...], formula: Formula, helper: int) -> str:
    """What to call an OR gate: as the user wrote it, or else by its signs if it drives a variable of the formula."""
    first, second, output = literals
    written = formula.wording.gates.get(helper, "") if formula.wording else ""
    if written in _SIGNS_OF_GATE:
        is_last_stage = abs(output) <= formula.variables + len(formula.helpers)
        return written if is_last_stage else _FIRST_STAGES.get(written, written)
    if abs(output) > formula.variables or first * second < 0:
        return "OR gate"
    signs = first // abs(first), output // abs(output)
    return next(name for name in _SIGNS_OF_GATE if _SIGNS_OF_GATE[name] == signs)
