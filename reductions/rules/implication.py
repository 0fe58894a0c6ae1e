"""Whether one mask implies another on every board, as far as their `not`, `and` and `or` alone can show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import product

from reductions.rules.expressions import Node, in_order

_CONNECTIVES = ("not", "and", "or")
_MOST_ATOMS = 10


def implies_one_of(premise: Node, conclusions: Iterable[Node]) -> bool:
    """Whether each cell of `premise` is sure to be in one of the `conclusions`. False may mean: cannot tell.

    It goes through the truth table of the premise's atoms.
    """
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
    """The nodes that a mask joins by connectives, but for constants."""
    if mask.operation in _CONNECTIVES:
        return set().union(*map(_atoms, mask.inputs))
    return set() if mask.operation == "constant" else {mask}


def _three_valued(roots: list[Node], atoms: Mapping[Node, bool]) -> dict[Node, bool | None]:
    """The value of each node in Kleene's logic: None stands for one that the atoms do not settle."""
    truth: dict[Node, bool | None] = {}
    for node in in_order(roots):
        inputs = [truth[part] for part in node.inputs]
        if node.operation == "constant":
            truth[node] = bool(node.detail)
        elif node.operation not in _CONNECTIVES:
            truth[node] = atoms.get(node)
        elif node.operation == "or" and True in inputs:
            truth[node] = True
        elif node.operation == "and" and False in inputs:
            truth[node] = False
        elif None in inputs:
            truth[node] = None
        elif node.operation == "not":
            truth[node] = not inputs[0]
        else:
            truth[node] = all(inputs)
    return truth
