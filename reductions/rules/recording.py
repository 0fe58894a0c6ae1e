"""Writes rules down as plain data, for the interpreter in the lesson's page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from reductions.grid import Array
from reductions.rules.expressions import Node, in_order


def program(
    roots: Sequence[Node], planes: Mapping[str, Array], answer: Mapping[str, Any]
) -> tuple[list[list[Any]], list[int]]:
    """A line for each node, and the line of each root.

    A line is the operation, the lines of its inputs, and its detail. For `given`, that is its value on each cell.
    For `answer`, it is whatever the caller says of that plane.
    """
    numbers = {node: number for number, node in enumerate(in_order(roots))}
    lines = []
    for node in numbers:
        detail = node.detail
        if node.operation == "given":
            detail = detail.read(planes, next(iter(planes.values())).shape).astype(int).ravel().tolist()
        elif node.operation == "answer":
            detail = answer[detail]
        lines.append([node.operation, [numbers[part] for part in node.inputs], detail])
    return lines, [numbers[root] for root in roots]
