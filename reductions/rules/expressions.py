"""The arrays that a rule computes with. They hold no values: each operation records itself as a node of a graph.

The graph is then run on booleans, on SAT literals, or in the browser. Its operations are few:

    constant, given, answer      the leaves: a number, something read off the board, a plane of the answer
    not, and, or                 on masks. The first input of `and` may be a number, which it keeps or makes 0
    add, less, differ            on numbers. A mask is the number 0 or 1
    shift                        what lies at an offset; 0 beyond the board
    groups                       the parts into which joined edges divide the board
    size, total, largest         of each cell's group
    together                     whether the cell to the right, or below, is in the same group
    cut_off                      the cells of a mask outside its largest connected part
    loop                         from the forks, and the left and top lines: where these are not one loop
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NoReturn, Self

Offset = tuple[int, int]
"""So many rows down, and so many columns to the right."""
UP, RIGHT, DOWN, LEFT = SIDES = ((-1, 0), (0, 1), (1, 0), (0, -1))
AROUND = (*SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1))
CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))
VERTEX, TOP_EDGE, LEFT_EDGE, CELL = CORNERS  # as sites
GLOBAL = ("cut_off", "loop")
"""The operations that look at the whole board. Each must be the last of its rule."""


@dataclass(frozen=True, eq=False)
class Node:
    """Equal nodes are made once, so two rules that say the same have the same node."""

    operation: str
    inputs: tuple[Node, ...]
    detail: Any


def node(operation: str, *inputs: Node, detail: Hashable = None) -> Node:
    return _one_node(operation, inputs, detail)


_one_node = cache(Node)


def in_order(roots: Iterable[Node]) -> list[Node]:
    """All nodes that the roots depend on, each after its inputs."""
    done: dict[Node, None] = {}
    waiting = list(roots)[::-1]
    while waiting:
        missing = [part for part in waiting[-1].inputs if part not in done]
        if missing:
            waiting += missing[::-1]
        else:
            done[waiting.pop()] = None
    return list(done)


def _operand(value: object) -> Node:
    if isinstance(value, Number):
        return value.node
    if isinstance(value, int) and value >= 0:
        return node("constant", detail=int(value))
    raise TypeError(f"a rule computes with its own arrays and with whole numbers from 0, not with {value!r}")


def _mask_operand(value: object) -> Node:
    if not isinstance(value, Mask | bool):
        raise TypeError("&, | and ^ join masks; a comparison needs brackets, as in mask & (count != 1)")
    return _operand(value)


class Number:
    """A whole number from 0 for each cell. Numbers can be added and compared."""

    __array_ufunc__ = None  # so that numpy refuses it, and does not wrap it in an array of objects

    def __init__(self, node: Node) -> None:
        self.node = node

    def at(self, step: Offset) -> Self:
        """What lies a step away from each cell. Beyond the board that is 0, or false."""
        down, right = step
        return type(self)(node("shift", self.node, detail=(int(down), int(right))))

    def around(self, steps: Iterable[Offset] = SIDES) -> Number:
        """The sum over the cells at these steps; for a mask, how many of them hold."""
        return sum((self.at(step) for step in steps), Number(_operand(0)))

    def around_vertex(self) -> Number:
        """For each vertex, the sum over the up to four cells that meet there."""
        return sum((hop(self, (-up, -left), VERTEX) for up, left in CORNERS), Number(_operand(0)))

    def around_cell(self) -> Number:
        """For each cell, the sum over its four corners."""
        return sum((hop(self, corner, CELL) for corner in CORNERS), Number(_operand(0)))

    def where(self, mask: Mask) -> Number:
        """The number on the cells of a mask, and 0 elsewhere."""
        return Number(node("and", self.node, _mask_operand(mask)))

    def __add__(self, other: Number | int) -> Number:
        return Number(node("add", self.node, _operand(other)))

    __radd__ = __add__

    def __lt__(self, other: Number | int) -> Mask:
        return Mask(node("less", self.node, _operand(other)))

    def __gt__(self, other: Number | int) -> Mask:
        return Mask(node("less", _operand(other), self.node))

    def __le__(self, other: Number | int) -> Mask:
        return ~(self > other)

    def __ge__(self, other: Number | int) -> Mask:
        return ~(self < other)

    def __ne__(self, other: Number | int) -> Mask:  # type: ignore[override]
        return Mask(node("differ", self.node, _operand(other)))

    def __eq__(self, other: Number | int) -> Mask:  # type: ignore[override]
        return ~(self != other)

    def __bool__(self) -> NoReturn:
        raise TypeError("a rule speaks of all cells at once, so it needs & | ~ in place of and, or, not and if")


class Mask(Number):
    """True or false for each cell."""

    def __invert__(self) -> Mask:
        return Mask(node("not", self.node))

    def __and__(self, other: Mask | bool) -> Mask:
        return Mask(node("and", self.node, _mask_operand(other)))

    def __or__(self, other: Mask | bool) -> Mask:
        return Mask(node("or", self.node, _mask_operand(other)))

    def __xor__(self, other: Mask | bool) -> Mask:
        return Mask(node("differ", self.node, _mask_operand(other)))

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def areas(self) -> Groups:
        """The connected parts of the mask. Each other cell is a group to itself."""
        return Groups(right=self & self.at(RIGHT), below=self & self.at(DOWN))

    def across(self) -> Groups:
        """The unbroken stretches of the mask along rows. Each other cell is a group to itself."""
        return Groups(right=self & self.at(RIGHT))

    def down(self) -> Groups:
        """The same along columns."""
        return Groups(below=self & self.at(DOWN))

    def cut_off(self) -> Mask:
        """The cells of the mask outside its largest connected part. This must be the whole of a rule."""
        return Mask(node("cut_off", self.node))


def hop(number: Number, offset: Offset, site: Offset) -> Mask:
    """A shift that leads to another site. `sites.py` turns it into a plain one."""
    return Mask(node("hop", number.node, detail=(offset, site)))


NOWHERE = Mask(_operand(0))
EVERYWHERE = Mask(_operand(1))


def any_of(masks: Iterable[Mask]) -> Mask:
    """The cells on which at least one of the masks holds."""
    union = NOWHERE
    for mask in masks:
        union |= mask
    return union


def in_square(mask: Mask) -> Mask:
    """The cells of every 2x2 block that lies wholly in the mask."""
    pairs = mask & mask.at(RIGHT)
    corners = pairs & pairs.at(DOWN)
    tops = corners | corners.at(LEFT)
    return tops | tops.at(UP)


class Groups:
    """A division of the board. `right` and `below` mark the cells that are joined to that neighbour.

    Each method gives a group's result on all of its cells.
    """

    def __init__(self, right: Mask = NOWHERE, below: Mask = NOWHERE) -> None:
        self.node = node("groups", _mask_operand(right), _mask_operand(below))

    @property
    def size(self) -> Number:
        return Number(node("size", self.node))

    def total(self, number: Number) -> Number:
        """The sum; for a mask, on how many cells it holds."""
        return Number(node("total", self.node, _operand(number)))

    def largest(self, number: Number) -> Number:
        return Number(node("largest", self.node, _operand(number)))

    def any(self, mask: Mask) -> Mask:
        return Mask(node("largest", self.node, _mask_operand(mask)))

    def together(self, side: Offset) -> Mask:
        """Whether the neighbour on one of the four sides is in the same group."""
        if side not in SIDES:
            raise TypeError("`together` takes UP, RIGHT, DOWN or LEFT")
        forwards = (abs(side[0]), abs(side[1]))
        same = Mask(node("together", self.node, detail=forwards))
        return same if side == forwards else same.at(side)
