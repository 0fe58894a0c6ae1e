"""The plan: a grid of squares, each with a relation or a piece of wire, and a literal on each port."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reductions.formula.network import Network, Relation
from reductions.layout.offers import ALL_SIDES, KINDS, SIDE_BITS, code_of, tile_kind
from reductions.support.drawable import Drawable
from reductions.support.grid import Array

WIRE, CROSSING = -1, -2
"""What `Plan.part` holds for a square with no relation of the network."""
_MOST_SQUARES_OF_A_STRIP = 100  # a plan of no more may have any shape
_LONGEST = 3  # times its shorter side, for any other plan
_SIDE_BITS = np.array(SIDE_BITS, np.int8)[:, None, None]


@dataclass(frozen=True, eq=False)
class Plan(Drawable):
    """What stands on each square of a grid, and which wires run between the squares.

    Attributes:
        east: the literal on each square's east port, which is also its neighbour's west port. 0 is no port.
        south: the same for each square's south port.
        part: the number of the square's relation in the network, or CROSSING, or WIRE for the rest: blanks, wires,
            splitters and NOTs.

    Here a wire of variable 7 runs along the top row:

    >>> plan = Plan.blank(2, 3)
    >>> plan.connect(7, 0, 0, 0, 2)
    >>> plan.east.tolist()
    [[7, 7, 0], [0, 0, 0]]
    """

    east: Array
    south: Array
    part: Array

    @classmethod
    def blank(cls, height: int, width: int) -> Plan:
        east, south = np.zeros((2, height, width), np.int32)
        return cls(east, south, np.full((height, width), WIRE, np.int32))

    @property
    def shape(self) -> tuple[int, int]:
        return self.part.shape[0], self.part.shape[1]

    @property
    def crossings(self) -> int:
        """How many squares are crossings."""
        return int((self.part == CROSSING).sum())

    def ports(self) -> Array:
        """The literals on the north, east, south and west side of every square, indexed by side, row and column."""
        ports = np.zeros((4, *self.shape), np.int32)
        ports[0, 1:] = self.south[:-1]
        ports[1] = self.east
        ports[2] = self.south
        ports[3, :, 1:] = self.east[:, :-1]
        return ports

    def degrees(self) -> Array:
        """How many ports each square has."""
        degrees: Array = (self.ports() != 0).sum(axis=0)
        return degrees

    def codes(self, relations: Mapping[int, Relation]) -> Array:
        """The relation code of every square, by which a tile set finds the square's tile."""
        ports = self.ports()
        kinds = (self.part == CROSSING).astype(np.int32)  # KINDS starts with "equal" and "cross"
        negated = (ports < 0) & (self.part == WIRE)

        has_relation = self.part >= 0
        placed = [relations[number] for number in self.part[has_relation].tolist()]
        # Repeats fill each relation up to four literals.
        literals = np.array([(relation.literals * 4)[:4] for relation in placed], int).reshape(-1, 4)
        variables = np.abs(ports[:, has_relation]).T.tolist()
        kinds[has_relation] = [
            KINDS.index(tile_kind(relation, dict(zip(SIDE_BITS, own)))) for relation, own in zip(placed, variables)
        ]
        negated[:, has_relation] = (ports[:, has_relation, None] == -literals).any(axis=2)

        # A key is the kind, four bits of ports, and four of negated ports. Few keys occur, so a table has their codes.
        keys = (kinds << 8) | (_side_mask(ports != 0).astype(np.int32) << 4) | _side_mask(negated)
        table = np.zeros(len(KINDS) << 8, np.int32)
        for key in np.flatnonzero(np.bincount(keys.ravel())).tolist():
            table[key] = code_of(KINDS[key >> 8], (key >> 4) & ALL_SIDES, key & ALL_SIDES)
        codes: Array = table[keys]
        return codes

    def states(self, values: Array) -> Array:
        """The port state of every square, given the truth of each variable: a mask of the sides that carry a 1."""
        ports = self.ports()
        return _side_mask((values[np.abs(ports)] > 0) ^ (ports < 0))

    def transposed(self) -> Plan:
        """A view of the plan, mirrored in its main diagonal. A set need not have the mirrored tiles."""
        return Plan(self.south.T, self.east.T, self.part.T)

    def half_turned(self) -> Plan:
        """The plan turned by 180 degrees. A set need not have the turned tiles."""
        north, _, _, west = self.ports()
        return Plan(west[::-1, ::-1], north[::-1, ::-1], self.part[::-1, ::-1])

    def stretched(self, rows: Array, columns: Array) -> Plan:
        """A copy with its rows and columns moved apart to the given ones. Wires grow to bridge the gaps."""
        result = Plan.blank(rows[-1] + 1, columns[-1] + 1)
        result.part[np.ix_(rows, columns)] = self.part
        result.east[rows, columns[0] : -1] = np.repeat(self.east[:, :-1], np.diff(columns), axis=1)
        result.south[rows[0] : -1, columns] = np.repeat(self.south[:-1], np.diff(rows), axis=0)
        return result

    def view(self, rows: slice, columns: slice) -> Plan:
        """A box of the plan's squares, which shares its arrays."""
        return Plan(self.east[rows, columns], self.south[rows, columns], self.part[rows, columns])

    def paste(self, other: Plan, top: int, left: int) -> None:
        """Overwrite a box of squares with another plan."""
        window = np.s_[top : top + other.shape[0], left : left + other.shape[1]]
        self.east[window], self.south[window], self.part[window] = other.east, other.south, other.part

    def connect(self, literal: int, row: int, column: int, to_row: int, to_column: int) -> None:
        """Lay a straight wire between two squares."""
        if row == to_row:
            self.east[row, min(column, to_column) : max(column, to_column)] = literal
        else:
            self.south[min(row, to_row) : max(row, to_row), column] = literal

    def __repr__(self) -> str:
        return f"<Plan: {self.shape[0]} by {self.shape[1]} squares>"


class Layout(NamedTuple):
    """A plan, with the network whose relations stand on it."""

    network: Network
    plan: Plan


def _side_mask(flags: Array) -> Array:
    """For each square, the mask of the sides whose flags are set. `flags` is indexed as `Plan.ports` is."""
    bits: Array = (flags * _SIDE_BITS).sum(axis=0, dtype=np.int8)
    return bits


def cost(height: int, width: int) -> float:
    """The cost of a shape, which the layout minimises: its area, with a surcharge for straying far from a square.

    Of two shapes that mirror each other the wide one is cheaper, as it fits a screen better.
    """
    ratio = max(height, width) / min(height, width)
    surcharge = 0.01 * min(ratio, 2) + 0.1 * np.log2(max(ratio / 2, 1)) + 0.001 * (height > width)
    return float(math.prod(stout(height, width)) * (1 + surcharge))


def stout(height: int, width: int) -> tuple[int, int]:
    """The least shape that holds a plan and is no long strip. A small plan keeps its shape.

    >>> stout(2, 30), stout(2, 300)
    ((2, 30), (100, 300))
    """
    if height * width <= _MOST_SQUARES_OF_A_STRIP:
        return height, width
    return max(height, math.ceil(width / _LONGEST)), max(width, math.ceil(height / _LONGEST))
