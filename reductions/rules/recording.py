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


def digest(root: Node) -> str:
    """A short word that changes with anything that a rule says."""
    numbers = {node: number for number, node in enumerate(in_order([root]))}
    lines = []
    for node in numbers:
        detail = node.detail
        if node.operation == "given":
            detail = detail.plane, detail.of(_SOME_VALUES).astype(int).tolist()
        lines.append([node.operation, [numbers[part] for part in node.inputs], detail])
    return sha256(json.dumps(lines).encode()).hexdigest()[:16]
