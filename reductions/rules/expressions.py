"""The arrays that a rule computes with. They hold no values: each operation records itself as a node of a graph.

The graph is then run on booleans, on SAT literals, or in the browser. Its operations are few:

    constant, given, answer      the leaves: a number, something read off the board, a plane of the answer
    not, and, or                 on masks. The first input of `and` may be a number, which it keeps or makes 0
    add, less, differ            on numbers. A mask is the number 0 or 1
    shift                        what lies at an offset; 0 beyond the board
    hop                          a shift between cells, edges and vertices, which `sites.py` makes a plain one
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
"""The steps to all eight neighbours."""
CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))
"""The steps from a cell's top left vertex to each of its four vertices."""
VERTEX, TOP_EDGE, LEFT_EDGE, CELL = CORNERS  # the same pairs, read as half cells, are the sites of `sites.py`
GLOBAL = ("cut_off", "loop")
"""The operations that look at the whole board. Each must be the last of its rule."""


@dataclass(frozen=True, eq=False)
class Node:
    """One operation in the graph of a rule.

    Nodes are hash-consed: `node` makes equal ones only once, so two rules that say the same have the same node.
    """

    operation: str
    inputs: tuple[Node, ...]
    detail: Any  # such as a constant's value, a shift's offset, a given's `Reading` or the name of an answer's array


def node(operation: str, *inputs: Node, detail: Hashable = None) -> Node:
    """The one node that has this operation, these inputs and this detail."""
    return _interned_node(operation, inputs, detail)


_interned_node = cache(Node)


def in_order(roots: Iterable[Node]) -> list[Node]:
    """The roots and all nodes that they depend on, in topological order: each after its inputs."""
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
    """The node of an array, or of a constant that a rule mixes with its arrays."""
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
    """A whole number from 0 for each cell, or for each vertex.

    `+` gives a `Number`, and a comparison gives a `Mask`. The other operand may be a plain `int` from 0.
    Any other operand raises `TypeError`, and so do `and`, `or`, `not` and `if`.
    """

    __array_ufunc__ = None  # so that numpy refuses it, and does not wrap it in an array of objects

    def __init__(self, node: Node) -> None:
        self.node = node

    def at(self, step: Offset) -> Self:
        """Look at a neighbour.

        Args:
            step: so many rows down and columns to the right, such as `UP` or `(2, -1)`.

        Returns:
            For each cell, what lies that step away. Beyond the board that is 0, or false.
        """
        down, right = step
        return type(self)(node("shift", self.node, detail=(int(down), int(right))))

    def around(self, steps: Iterable[Offset] = SIDES) -> Number:
        """Add up over neighbours.

        Args:
            steps: the steps to them. The default is the four sides; `AROUND` has the diagonals too.

        Returns:
            For each cell, the sum over those neighbours; for a mask, on how many of them it holds.
        """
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
    """True or false for each cell, or for each vertex. Masks have `&`, `|`, `^` and `~`, and count as 1 or 0."""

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
        """The unbroken stretches of the mask along columns. Each other cell is a group to itself."""
        return Groups(below=self & self.at(DOWN))

    def cut_off(self) -> Mask:
        """The cells of the mask outside its largest connected part. This must be the last step of a rule."""
        return Mask(node("cut_off", self.node))


def hop(number: Number, offset: Offset, site: Offset) -> Mask:
    """A shift that leads to another site. `sites.py` turns it into a plain one."""
    return Mask(node("hop", number.node, detail=(offset, site)))


NOWHERE = Mask(_operand(0))
EVERYWHERE = Mask(_operand(1))


def any_of(masks: Iterable[Mask]) -> Mask:
    """The union of masks.

    Args:
        masks: any number of them, or none.

    Returns:
        The cells on which at least one of them holds.
    """
    union = NOWHERE
    for mask in masks:
        union |= mask
    return union


def in_square(mask: Mask) -> Mask:
    """Find the 2x2 blocks of a mask, which many puzzles forbid.

    Args:
        mask: such as the shaded cells.

    Returns:
        All four cells of every 2x2 block that lies wholly in the mask.
    """
    pairs = mask & mask.at(RIGHT)
    top_lefts = pairs & pairs.at(DOWN)
    tops = top_lefts | top_lefts.at(LEFT)
    return tops | tops.at(UP)


class Groups:
    """A partition of the board's cells, such as into regions. Each method gives a group's result on all its cells.

    Args:
        right: the cells that are joined to their neighbour on the right.
        below: the cells that are joined to their neighbour below.
    """

    def __init__(self, right: Mask = NOWHERE, below: Mask = NOWHERE) -> None:
        self.node = node("groups", _mask_operand(right), _mask_operand(below))

    @property
    def size(self) -> Number:
        """How many cells each cell's group has."""
        return Number(node("size", self.node))

    def total(self, number: Number) -> Number:
        """The sum of a number over each cell's group; for a mask, on how many of its cells that holds."""
        return Number(node("total", self.node, _operand(number)))

    def largest(self, number: Number) -> Number:
        """The maximum of a number over each cell's group."""
        return Number(node("largest", self.node, _operand(number)))

    def any(self, mask: Mask) -> Mask:
        """Whether a mask holds anywhere in each cell's group."""
        return Mask(node("largest", self.node, _mask_operand(mask)))

    def together(self, side: Offset) -> Mask:
        """Whether each cell's neighbour on a side is in the same group.

        Raises:
            TypeError: if the side is not `UP`, `RIGHT`, `DOWN` or `LEFT`.
        """
        if side not in SIDES:
            raise TypeError("`together` takes UP, RIGHT, DOWN or LEFT")
        forwards = (abs(side[0]), abs(side[1]))
        same = Mask(node("together", self.node, detail=forwards))
        return same if side == forwards else same.at(side)
