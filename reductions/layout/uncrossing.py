"""Puts a block in the place of each crossing of a plan, and rewrites the network to match.

A crossing cuts both its variables in two. Each *piece* of a variable between crossings becomes a variable of its own.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from reductions.formula.network import Network, Relation, Step
from reductions.layout.blocks import ARMS, CrossingBlock, terminals
from reductions.layout.plan import CROSSING, WIRE, Plan
from reductions.support.grid import Array, components

_Arm = tuple[int, int]  # a crossing's index, and 0 for its upright wire or 1 for its level one


def uncrossed(network: Network, plan: Plan, block: CrossingBlock) -> Plan:
    """The plan with a block in the place of each crossing. The network is changed in place to match.

    Each row and column that holds a crossing is widened to take a block.
    """
    squares = np.argwhere(plan.part == CROSSING)
    first_crossing = network.next_number
    plan = cut_at_crossings(network, plan)
    inner = block.plan.view(slice(1, -1), slice(1, -1))
    # The block's two wires lie on this row and this column, counted without its rim.
    north, east, _, _ = terminals(block.plan)
    wire_row, wire_column = east[0] - 1, north[1] - 1
    lines, sizes = [], []
    for axis, offset in enumerate((wire_row, wire_column)):
        has_block = np.isin(np.arange(plan.shape[axis]), squares[:, axis])
        ends = np.cumsum(np.where(has_block, inner.shape[axis], 1))
        lines.append(ends - np.where(has_block, inner.shape[axis] - offset, 1))
        sizes.append(int(ends[-1]))
    result = Plan.blank(*sizes)
    result.paste(plan.stretched(*lines), 0, 0)
    on_arms = plan.ports()[:, *squares.T].T.tolist()
    for index, ((row, column), literals) in enumerate(zip(squares.tolist(), on_arms)):
        names = dict(zip(block.arms, literals))
        copy = _replaced(network, first_crossing + index, block, [names[arm] for arm in ARMS], inner)
        result.paste(copy, lines[0][row] - wire_row, lines[1][column] - wire_column)
    return result


def _replaced(network: Network, crossing: int, block: CrossingBlock, arms: list[int], inner: Plan) -> Plan:
    """Take the block's steps on one crossing. Returns its plan in the network's own numbers."""
    names = np.array([0, *arms, *network.fresh(block.network.variables - len(ARMS))])
    numbers = np.array([crossing, *range(network.next_number, network.next_number + block.network.next_number - 1)])
    name_of, number_of = names.tolist(), numbers.tolist()

    def renamed(literals: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(name_of[literal] if literal > 0 else -name_of[-literal] for literal in literals)

    for step in block.network.steps:
        adds = tuple(relation._replace(literals=renamed(relation.literals)) for relation in step.adds)
        target = number_of[step.target]
        absorbs = tuple(number_of[number] for number in step.absorbs)
        drop = network.relations[target].literals
        network.apply(Step(step.rule, renamed(step.new), adds, target, drop, absorbs=absorbs))
    east, south = (names[np.abs(edges)] * np.sign(edges) for edges in (inner.east, inner.south))
    return Plan(east, south, np.where(inner.part >= 0, numbers[inner.part.clip(0)], WIRE))


def _pieces(plan: Plan) -> Array:
    """For the four ports of each square, a number that names their piece of wire."""
    height, width = plan.shape
    # Edges are numbered as in `reroute.Router`. A square of wire joins all its edges to one of them.
    side_offsets = np.array([1 - 2 * width, 0, 1, -2])[:, None, None]
    edges = 2 * np.arange(height * width).reshape(height, width) + side_offsets
    on_wire = (plan.ports() != 0) & (plan.part == WIRE)
    hub = np.where(on_wire, edges, -1).max(axis=0)
    pieces: Array = components(2 * height * width, edges[on_wire], np.broadcast_to(hub, edges.shape)[on_wire])[edges]
    return pieces


def cut_at_crossings(network: Network, plan: Plan) -> Plan:
    """Make the network planar: each crossing becomes a relation, in reading order, and each piece a variable.

    The network is changed in place. Returns the plan with the new variables on its wires.
    """
    squares = np.argwhere(plan.part == CROSSING)
    pieces, ports = _pieces(plan), plan.ports()
    sides = pieces[:, *squares.T].T.tolist()
    variables = np.abs(ports[:2, *squares.T]).T.tolist()
    forest = _WireForest({(index, axis): own[axis::2] for index, own in enumerate(sides) for axis in (0, 1)})
    for (index, axis), (near, _) in forest.ends.items():
        if near not in forest.way_in:  # a root keeps the old variable
            forest.names[near] = variables[index][axis]

    first_crossing = network.next_number
    for index in range(len(squares)):
        olds = [forest.name_of(forest.ends[index, axis][0]) for axis in (0, 1)]
        copies = network.fresh(2)
        renames = tuple(
            (first_crossing + other, old, copy)
            for axis, (old, copy) in enumerate(zip(olds, copies))
            for other in forest.cut((index, axis), copy)
        )
        network.apply(Step("cross", copies, (Relation("cross", (*olds, *copies)),), renames=renames))

    # Put the new variables on the wires, and let the other relations read the pieces that reach them.
    names = np.zeros(2 * plan.part.size, np.int32)
    names[list(forest.names)] = list(forest.names.values())
    renamed = np.where((names[pieces] != 0) & (ports != 0), names[pieces] * np.sign(ports), ports)
    moved = (plan.part >= 0) & (renamed != ports)
    reattached = (np.broadcast_to(plan.part, ports.shape)[moved], np.abs(ports[moved]), np.abs(renamed[moved]))
    if moved.any():
        network.apply(Step("reattach", renames=tuple(map(tuple, np.transpose(reattached).tolist()))))
    return Plan(renamed[1], renamed[2], plan.part)


class _WireForest:
    """The pieces of each variable form a tree, whose edges are the arms of crossings. These are cut one at a time.

    Attributes:
        ends: the two pieces of each arm, the one nearer to the root first.
        way_in: the parent of each piece but the roots.
        names: the variable of each root, and of each piece just beyond a cut.
    """

    def __init__(self, arms: Mapping[_Arm, list[int]]) -> None:
        import networkx as nx

        graph: nx.Graph[int] = nx.Graph()
        graph.add_edges_from((first, second, {"arm": arm}) for arm, (first, second) in arms.items())
        self.ends: dict[_Arm, tuple[int, int]] = {graph.edges[edge]["arm"]: edge for edge in nx.dfs_edges(graph)}
        self.way_in = {far: near for near, far in self.ends.values()}
        self._ways_on: defaultdict[int, list[_Arm]] = defaultdict(list)
        for arm, (near, _) in self.ends.items():
            self._ways_on[near].append(arm)
        self.names: dict[int, int] = {}

    def name_of(self, piece: int) -> int:
        """The variable that a piece belongs to, after the cuts so far."""
        while piece not in self.names:
            piece = self.way_in[piece]
        return self.names[piece]

    def cut(self, arm: _Arm, copy: int) -> Iterator[int]:
        """Name what lies beyond an arm. Yields the crossings that were cut before, and must now read the copy."""
        waiting = [self.ends[arm][1]]
        self.names[waiting[0]] = copy
        while waiting:
            for onward in self._ways_on[waiting.pop()]:
                _, far = self.ends[onward]
                if far in self.names:
                    crossing, _ = onward
                    yield crossing
                else:
                    waiting.append(far)
