"""Writes rules down as plain data, for the interpreter in the lesson's page, and for a saved reduction."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

import numpy as np

from reductions.rules.expressions import Node, in_order
from reductions.support.grid import Array

_SOME_VALUES = np.arange(-2, 200)  # all symbols, and enough numbers to tell two readings of a plane apart


def program(
    roots: Sequence[Node], planes: Mapping[str, Array], answer: Mapping[str, Any]
) -> tuple[list[list[Any]], list[int]]:
    """Write a graph down as a straight-line program, for one board.

    Args:
        roots: the expressions that the program works out.
        planes: the board's given arrays.
        answer: for each array of the answer, the detail that its line shall have.

    Returns:
        A line for each node, and the index of each root's line. A line is the operation, the indices of its inputs,
        and its detail. For `given`, that is its value on each cell.
    """
    numbers = {node: number for number, node in enumerate(in_order(roots))}
    lines = []
    for node in numbers:
        detail = node.detail
        if node.operation == "given":
            shape = next(iter(planes.values())).shape
            detail = detail.read(planes, shape).astype(int).ravel().tolist()
        elif node.operation == "answer":
            detail = answer[detail]
        lines.append([node.operation, [numbers[part] for part in node.inputs], detail])
    return lines, [numbers[root] for root in roots]


def digest(root: Node) -> str:
    """A short hash of a rule's graph, by which a change to the rule is noticed."""
    numbers = {node: number for number, node in enumerate(in_order([root]))}
    lines = []
    for node in numbers:
        detail = node.detail
        if node.operation == "given":
            detail = detail.plane, detail.of(_SOME_VALUES).astype(int).tolist()
        lines.append([node.operation, [numbers[part] for part in node.inputs], detail])
    return sha256(json.dumps(lines).encode()).hexdigest()[:16]
