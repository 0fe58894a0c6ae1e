"""For a set with no crossing tile: a crossing that is made of relations, laid out once as a block.

A block is a plan whose rim holds nothing but four *terminals*, one on each side, at which the two wires enter and
leave.
"""

from __future__ import annotations

from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from reductions.formula.network import Network, Relation
from reductions.layout.compaction import Compactor
from reductions.layout.embedding import embed, incidences
from reductions.layout.offers import Offers
from reductions.layout.orientation import orient
from reductions.layout.plan import WIRE, Plan
from reductions.layout.polarity import stored_literals
from reductions.layout.source import composed
from reductions.layout.visibility import Component, VisibilityDrawing
from reductions.support.grid import Array

ARMS = (1, 2, 3, 4)
"""The variables of the crossing in the block's own network, in their order round it."""
_TERMINAL = 2**30  # in place of a relation's number
_WALL = _TERMINAL + 1  # stands on the rest of the rim while a block is squeezed
_STARTS = 14
_STEPS_PER_RELATION = 800


class CrossingBlock(NamedTuple):
    """A crossing of two wires, made of the tiles that a set has."""

    network: Network  # one crossing on `ARMS`, with the steps that replace it
    plan: Plan
    arms: tuple[int, ...]  # the variable at each terminal, clockwise from the north

    @property
    def area(self) -> int:
        """The squares inside the rim."""
        return _inner_area(self.plan)


def crossing_network(offers: Offers) -> Network:
    """One crossing on `ARMS`, lowered to what is on offer."""
    return composed(Network(len(ARMS), {0: Relation("cross", ARMS)}, 1), offers)


@cache
def crossing_block(offers: Offers) -> CrossingBlock:
    """The block for a tile set: the smallest of a few tries.

    Its opposite terminals face each other, so that blocks in a row need no bend.
    """
    network = crossing_network(offers)
    rng = Random(0)
    compactor = _BlockCompactor(network.relations, offers, rng)
    blocks = []
    for _ in range(_STARTS):
        plan = _first_drawing(network, offers, rng)
        plans = [plan, *compactor.rounds(plan, _STEPS_PER_RELATION * len(network.relations))]
        plan = min(map(_aligned, plans), key=_inner_area)
        arms = tuple(int(plan.ports()[:, *square].sum()) for square in terminals(plan))
        blocks.append(CrossingBlock(network, plan, arms))
    return min(blocks, key=lambda block: block.area)


def _inner_area(plan: Plan) -> int:
    height, width = plan.shape
    return (height - 2) * (width - 2)


def terminals(plan: Plan) -> list[tuple[int, int]]:
    """The squares of a block's terminals: north, east, south and west."""
    ports = plan.ports()
    inwards = (2, 3, 0, 1)  # the side of each one's only port: south, west, north and east
    found = (np.argwhere((plan.part == _TERMINAL) & (ports[side] != 0))[0] for side in inwards)
    return [(int(row), int(column)) for row, column in found]


def _first_drawing(network: Network, offers: Offers, rng: Random) -> Plan:
    """A loose block, by a visibility drawing.

    A ring of clauses holds the arms on the outer face while they are drawn, with two of them as the poles.
    """
    ring = {network.next_number + index: Relation("or", (arm, ARMS[index - 1])) for index, arm in enumerate(ARMS)}
    relations = network.relations | ring
    rotation = embed(incidences(Network(network.variables, relations, 0)))
    assert rotation is not None, "the identity is planar, with its arms in order"
    stored = [0, *ARMS, *stored_literals(network, offers)[len(ARMS) + 1 :]]
    part = Component(rotation, relations, stored, offers)
    ring_nodes = {~number for number in ring}
    outer = next(index for index, face in enumerate(part.faces) if ring_nodes <= {part.nodes[node] for node in face})
    poles = ARMS[rng.randrange(2) :: 2]
    graph = orient(part.faces, outer, len(part.nodes), lambda node: part.nodes[node] in poles, 1, rng)
    plan = _padded(VisibilityDrawing(part, graph).draw())

    # The bar of each arm lies at a side of the drawing, and goes on to the rim.
    on_bars = [np.argwhere((plan.part == WIRE) & (np.abs(plan.ports()) == arm).any(axis=0)) for arm in ARMS]
    for row, column in np.argwhere(np.isin(plan.part, list(ring))).tolist():
        plan.part[row, column] = WIRE
        plan.east[row, column - 1 : column + 1] = plan.south[row - 1 : row + 1, column] = 0
    _lead_out(plan, dict(zip(ARMS, on_bars)), poles)
    _prune(plan)
    return _rimmed(plan)


def _lead_out(plan: Plan, squares: dict[int, Array], poles: tuple[int, ...]) -> None:
    """Lay each arm's shortest straight way from one of its `squares` to a new terminal on the rim.

    The poles go up or down, and the other two arms sideways.
    """
    height, width = plan.shape
    is_free = ~plan.ports().any(axis=0) & (plan.part == WIRE)
    for arm, own in squares.items():
        ways = []
        for row, column in own.tolist():
            ends = [(0, column), (height - 1, column)] if arm in poles else [(row, 0), (row, width - 1)]
            for rim in ends:
                if _between(is_free, (row, column), rim).all() and -arm not in plan.ports()[:, row, column]:
                    ways.append((row, column, *rim))
        row, column, *end = min(ways, key=lambda way: abs(way[0] - way[2]) + abs(way[1] - way[3]))
        plan.connect(arm, row, column, *end)
        plan.part[*end] = _TERMINAL


def _between(grid: Array, start: tuple[int, int], end: tuple[int, int]) -> Array:
    """The straight line after `start`, up to `end`."""
    steps = np.arange(1, abs(end[0] - start[0]) + abs(end[1] - start[1]) + 1)
    line: Array = grid[start[0] + steps * np.sign(end[0] - start[0]), start[1] + steps * np.sign(end[1] - start[1])]
    return line


def _prune(plan: Plan) -> None:
    """Take out the wire that leads nowhere."""
    while (loose := (plan.part == WIRE) & (plan.degrees() == 1)).any():
        plan.east[loose | np.roll(loose, -1, axis=1)] = 0
        plan.south[loose | np.roll(loose, -1, axis=0)] = 0


def _padded(plan: Plan) -> Plan:
    return Plan(np.pad(plan.east, 1), np.pad(plan.south, 1), np.pad(plan.part, 1, constant_values=WIRE))


def _rimmed(plan: Plan) -> Plan:
    """The plan with each terminal moved straight out to a new rim, less the lines that wires only pass through."""
    plan = _padded(plan)
    height, width = plan.shape
    ports = plan.ports()
    for side, (row, column) in enumerate(terminals(plan)):
        end = [(0, column), (row, width - 1), (height - 1, column), (row, 0)][side]
        opposite = side ^ 2
        plan.connect(ports[opposite, row, column], row, column, *end)
        plan.part[row, column] = WIRE
        plan.part[end] = _TERMINAL
    for _ in range(2):
        north, east, south, _ = plan.ports()
        needed = ((plan.part != WIRE) | (east != 0) | (north != south)).any(axis=1)
        plan = Plan(plan.east[needed], plan.south[needed], plan.part[needed]).transposed()
    return plan


def _aligned(plan: Plan) -> Plan:
    """The block with opposite terminals facing each other. Where they did not, a further line lets one step aside."""
    for _ in range(2):
        (_, wanted), _, (row, column), _ = terminals(plan)
        if column != wanted:
            longer = Plan.blank(row + 2, plan.shape[1])
            longer.paste(plan, 0, 0)
            arm = plan.south[row - 1, column]
            longer.connect(arm, row, column, row, wanted)
            longer.connect(arm, row, wanted, row + 1, wanted)
            longer.part[row, column] = WIRE
            longer.part[row + 1, wanted] = _TERMINAL
            plan = longer
        plan = plan.transposed()
    return plan


class _BlockCompactor(Compactor):
    """Compacts a block, and keeps the terminals on its rim and all else off it."""

    def frozen(self, plan: Plan) -> Array:
        return np.pad(np.zeros(np.subtract(plan.shape, 2), bool), 1, constant_values=True)

    def squeezed(self, plan: Plan, axis: int, rate: float = 1.0) -> Plan:
        walled = Plan(plan.east, plan.south, plan.part.copy())
        lines = walled.part.T if axis else walled.part
        rim = lines[:: len(lines) - 1]  # a view of the first and the last
        rim[rim == WIRE] = _WALL
        squeezed = super().squeezed(walled, axis, abs(rate) * 3)
        squeezed.part[squeezed.part == _WALL] = WIRE
        return _rimmed(squeezed)

    def rerouted(self, plan: Plan, limit: int, everywhere: bool = False) -> Plan:
        """Reroute with a spare line at a random place, as a block is soon so tight that nothing can move."""
        axis = self.rng.randrange(2)
        lines = [np.arange(size) for size in plan.shape]
        lines[axis][self.rng.randrange(1, plan.shape[axis]) :] += 1
        return _rimmed(super().rerouted(plan.stretched(*lines), limit, everywhere))
