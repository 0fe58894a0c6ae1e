"""Runs rules on a filled board. This is the checker of every puzzle."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from reductions.rules.expressions import LEFT, UP, Node, in_order
from reductions.rules.views import REGIONS
from reductions.support.grid import Array, cut_off, line_picture, patches, shifted


def evaluate(
    roots: Sequence[Node], planes: Mapping[str, Array], answer: Mapping[str, Array], shape: tuple[int, int]
) -> list[Array]:
    """The value of each root on each cell of a filled board.

    Args:
        roots: the expressions to evaluate. What they share is worked out once.
        planes: the given arrays, by name. A plane `regions`, numbered from 0, saves working the regions out from
            their edges.
        answer: the arrays of the answer, by name.
        shape: that of all these arrays.

    Returns:
        An array for each root. For a `groups` node it has the number of each cell's group.
    """
    values = {REGIONS.node: planes["regions"]} if "regions" in planes else {}
    nodes = in_order(roots)
    readers = Counter([*roots, *(part for node in nodes for part in node.inputs)])
    for node in nodes:
        if node not in values:
            values[node] = apply(node, [values[part] for part in node.inputs], planes, answer, shape)
        for part in node.inputs:  # a board may have 50 million cells, so each array goes as soon as it can
            readers[part] -= 1
            if not readers[part]:
                del values[part]
    return [values[root] for root in roots]


def apply(
    node: Node, inputs: list[Array], planes: Mapping[str, Array], answer: Mapping[str, Array], shape: tuple[int, int]
) -> Array:
    """The value of one node, given those of its inputs."""
    result: Array
    match node.operation, inputs:
        case "constant", []:
            kind = np.dtype(bool) if node.detail < 2 else np.min_scalar_type(node.detail)
            result = np.broadcast_to(np.array(node.detail, kind), shape)
        case "given", []:
            result = node.detail.read(planes, shape)
        case "answer", []:
            result = answer[node.detail]
        case "not", [mask]:
            result = ~mask
        case "and", [number, mask]:
            result = number * mask
        case "or", [first, second]:
            result = first | second
        case "add", [first, second]:
            kind = np.min_scalar_type(int(first.max()) + int(second.max()))
            result = np.add(first, second, dtype=kind, casting="unsafe")
        case "less", [first, second]:
            result = first < second
        case "differ", [first, second]:
            result = first != second
        case "shift", [number]:
            result = shifted(number, node.detail)
        case "groups", [right, below]:
            result = _labels(right[:, :-1], below[:-1])
        case "size", [labels]:
            result = _spread(np.bincount(labels.ravel()), labels)
        case "total", [labels, number]:
            result = _spread(_totals(labels, number), labels)
        case "largest", [labels, number]:
            result = _largest(labels, number)[labels]
        case "together", [labels]:
            result = shifted(labels, node.detail, fill=-1) == labels
        case "cut_off", [mask]:
            result = cut_off(mask)
        case "loop", [forks, left, top]:
            result = forks | _off_the_loop(left, top)
        case _:
            raise NotImplementedError(node.operation)
    return result


def connected_mask(inputs: Sequence[Array]) -> Array:
    """What a global operation wants connected, given the values of its inputs. For a loop it is a `line_picture`."""
    if len(inputs) == 1:
        return inputs[0]
    *_, left, top = inputs
    return line_picture(left | top | shifted(left, UP) | shifted(top, LEFT), left, top)


def cells_at_lines(picture: Array) -> Array:
    """The cells that touch some part of a `line_picture`."""
    vertices = picture[::2, ::2]
    return np.pad(vertices[:-1, :-1] | vertices[:-1, 1:] | vertices[1:, :-1] | vertices[1:, 1:], (0, 1))


def _off_the_loop(left: Array, top: Array) -> Array:
    """The cells at lines outside the largest connected part; all cells if there is no line."""
    lines = connected_mask([left, top])
    return cells_at_lines(cut_off(lines) if lines.any() else ~lines)


def _labels(right: Array, below: Array) -> Array:
    """The number of each cell's group, given the inner edges that are joined."""
    if not right.any():  # `patches` is quickest along rows
        return patches(below.T, right.T).T
    return patches(right, below)


def _totals(labels: Array, number: Array) -> Array:
    """The sum of a number over each group."""
    counted = number > 0
    weights = None if number.dtype == bool else number[counted]
    return np.bincount(labels[counted], weights, minlength=int(labels.max()) + 1)


def _largest(labels: Array, number: Array) -> Array:
    """The maximum of a number over each group."""
    largest = np.zeros(int(labels.max()) + 1, number.dtype)
    counted = number > 0
    np.maximum.at(largest, labels[counted], number[counted])
    return largest


def _spread(results: Array, labels: Array) -> Array:
    """Each group's result on its cells, in the smallest type that holds it."""
    spread: Array = results.astype(np.min_scalar_type(int(results.max())))[labels]
    return spread
