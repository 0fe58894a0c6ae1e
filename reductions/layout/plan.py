"""The plan: a grid of squares, each a relation on its ports."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reductions.formula.network import Network, Relation
from reductions.layout.offers import KINDS, code_of, tile_kind
from reductions.support.drawable import Drawable
from reductions.support.grid import Array

WIRE, CROSSING = -1, -2
_MOST_SQUARES_OF_A_STRIP = 100
_LONGEST = 3  # times its width
_SIDE_BITS = np.array([1, 2, 4, 8], np.int8)[:, None, None]


@dataclass(frozen=True, eq=False)
class Plan(Drawable):
    """`east` and `south` hold the literal on each square's port, or 0. `part` is the number of the square's
    relation in the network, or CROSSING, or WIRE for the rest: blanks, wires, splitters and NOTs.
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
        return int((self.part == CROSSING).sum())

    def ports(self) -> Array:
        """The literals on the north, east, south and west side of every square."""
        ports = np.zeros((4, *self.shape), np.int32)
        ports[0, 1:], ports[1], ports[2], ports[3, :, 1:] = self.south[:-1], self.east, self.south, self.east[:, :-1]
        return ports

    def codes(self, relations: Mapping[int, Relation]) -> Array:
        """The relation code of every square."""
        ports = self.ports()
        kinds, negated = (self.part == CROSSING).astype(np.int32), (ports < 0) & (self.part == WIRE)
        parts = self.part >= 0
        placed = [relations[number] for number in self.part[parts].tolist()]
        literals = np.array([(relation.literals * 4)[:4] for relation in placed], int).reshape(-1, 4)
        variables = np.abs(ports[:, parts]).T.tolist()
        kinds[parts] = [KINDS.index(tile_kind(it, dict(zip((1, 2, 4, 8), own)))) for it, own in zip(placed, variables)]
        negated[:, parts] = (ports[:, parts, None] == -literals).any(axis=2)
        keys = kinds << 8 | side_bits(ports != 0).astype(np.int32) << 4 | side_bits(negated)
        table = np.zeros(len(KINDS) << 8, np.int32)
        for key in np.flatnonzero(np.bincount(keys.ravel())).tolist():
            table[key] = code_of(KINDS[key >> 8], key >> 4 & 15, key & 15)
        codes: Array = table[keys]
        return codes

    def states(self, values: Array) -> Array:
        """The port state of every square, given the truth of each variable."""
        ports = self.ports()
        return side_bits((values[np.abs(ports)] > 0) ^ (ports < 0))

    def transposed(self) -> Plan:
        return Plan(self.south.T, self.east.T, self.part.T)

    def half_turned(self) -> Plan:
        north, _, _, west = self.ports()
        return Plan(west[::-1, ::-1], north[::-1, ::-1], self.part[::-1, ::-1])

    def stretched(self, rows: Array, columns: Array) -> Plan:
        """With its lines moved apart to these rows and columns. Wires grow to bridge the gaps."""
        result = Plan.blank(rows[-1] + 1, columns[-1] + 1)
        result.part[np.ix_(rows, columns)] = self.part
        result.east[rows, columns[0] : -1] = np.repeat(self.east[:, :-1], np.diff(columns), axis=1)
        result.south[rows[0] : -1, columns] = np.repeat(self.south[:-1], np.diff(rows), axis=0)
        return result

    def paste(self, other: Plan, top: int, left: int) -> None:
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


def side_bits(flags: Array) -> Array:
    bits: Array = (flags * _SIDE_BITS).sum(axis=0, dtype=np.int8)
    return bits


def cost(height: int, width: int) -> float:
    """What the layout minimises: the area, with a surcharge for straying far from a square. Wide fits a screen best."""
    ratio = max(height, width) / min(height, width)
    surcharge = 0.01 * min(ratio, 2) + 0.1 * np.log2(max(ratio / 2, 1)) + 0.001 * (height > width)
    return float(math.prod(stout(height, width)) * (1 + surcharge))


def stout(height: int, width: int) -> tuple[int, int]:
    """The least shape round a plan that is no strip."""
    if height * width <= _MOST_SQUARES_OF_A_STRIP:
        return height, width
    return max(height, math.ceil(width / _LONGEST)), max(width, math.ceil(height / _LONGEST))
