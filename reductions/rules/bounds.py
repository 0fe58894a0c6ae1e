"""How far each number of a rule must be counted. Numbers are unary, so this is what keeps their literals few.

One pass goes from the leaves up and finds how large each number can get. Another goes back down and finds how much of
that matters: for `count != 2`, the count need go only to 3.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from reductions.rules.expressions import Node

UNBOUNDED = 10**9


def highest_values(nodes: Sequence[Node], of_leaf: Callable[[Node], int], cells: int) -> dict[Node, int]:
    """An upper bound on the value of each node.

    Args:
        nodes: each after its inputs.
        of_leaf: gives the bound of a `given` or an `answer` node.
        cells: how many cells a group can have, which may be `UNBOUNDED`.
    """
    highest: dict[Node, int] = {}
    for node in nodes:
        inputs = [highest[part] for part in node.inputs]
        match node.operation:
            case "constant":
                value = node.detail
            case "given" | "answer":
                value = of_leaf(node)
            case "add":
                value = sum(inputs)
            case "and":
                value = inputs[0] if inputs[1] else 0
            case "or" | "shift":
                value = max(inputs)
            case "largest":
                value = inputs[1]
            case "total":
                value = inputs[1] * cells
            case "size":
                value = cells
            case _:
                value = 1
        highest[node] = min(value, UNBOUNDED)
    return highest


def needed_levels(nodes: Sequence[Node], highest: dict[Node, int]) -> dict[Node, int]:
    """For each node, the value from which on its readers cannot tell it from a larger one."""
    needed = dict.fromkeys(nodes, 1)
    for node in reversed(nodes):
        wanted = needed[node]
        if node.operation in ("less", "differ"):
            wanted = min(highest[part] for part in node.inputs) + 1
        for part in node.inputs:
            needed[part] = max(needed[part], min(wanted, highest[part]))
    return needed
