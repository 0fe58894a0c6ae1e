"""Whether one mask implies another on every board, as far as their `not`, `and` and `or` alone can show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import product

from reductions.rules.expressions import Node, in_order

_CONNECTIVES = ("not", "and", "or")
_MOST_ATOMS = 10


def implies_one_of(premise: Node, conclusions: Iterable[Node]) -> bool:
    """True only if each cell of `premise` is in one of the `conclusions`. False may also mean that it cannot tell."""
    roots = list(conclusions)
    atoms = list(_atoms(premise))
    if len(atoms) > _MOST_ATOMS:
        return False
    for values in product((False, True), repeat=len(atoms)):
        truth = _three_valued([premise, *roots], dict(zip(atoms, values)))
        if truth[premise] and not any(truth[root] for root in roots):
            return False
    return True


def _atoms(mask: Node) -> set[Node]:
    if mask.operation in _CONNECTIVES:
        return set().union(*map(_atoms, mask.inputs))
    return set() if mask.operation == "constant" else {mask}


def _three_valued(roots: list[Node], atoms: Mapping[Node, bool]) -> dict[Node, bool | None]:
    """Kleene's logic: None stands for a value that the atoms do not settle."""
    truth: dict[Node, bool | None] = {}
    for part in in_order(roots):
        inputs = [truth[it] for it in part.inputs]
        if part.operation == "constant":
            truth[part] = bool(part.detail)
        elif part.operation not in _CONNECTIVES:
            truth[part] = atoms.get(part)
        elif part.operation == "not":
            truth[part] = None if inputs[0] is None else not inputs[0]
        elif (decisive := part.operation == "or") in inputs:
            truth[part] = decisive
        else:
            truth[part] = None if None in inputs else not decisive
    return truth
