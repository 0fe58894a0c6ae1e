"""Draws a planar network as a visibility representation: each node is a level bar, and each edge an upright wire.

    a --+--   --+-- b       A variable's bar is wire.
        |       |
        R-------+           A relation's bar is one square, R. Wires that do not come straight bend in from the sides.
        |
    c --+--

Rows come from longest paths in the graph as `orientation` directs it, and columns from a topological order of its
dual. See Tamassia and Tollis, "A unified approach to visibility representations of planar graphs", 1986.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import itemgetter
from random import Random
from typing import NamedTuple

from reductions.formula.network import Relation
from reductions.layout.embedding import Rotation, faces
from reductions.layout.offers import EAST, NORTH, SOUTH, WEST, Offers, half_turned, tile_kind
from reductions.layout.orientation import Oriented, orient
from reductions.layout.plan import Plan
from reductions.layout.polarity import port_literals


@dataclass(slots=True)
class _Wire:
    """An edge of the oriented graph, from its upper node `tail` down to `head`."""

    tail: int
    head: int
    left: int  # the faces beside it
    right: int
    literal: int = 0  # at its relation's port
    side: int = 0  # of that port
    length: int = 1  # in rows, at least
    column: int = 0
    below: _Wire | None = None  # the wire that goes straight on from it, through a relation


class _Port(NamedTuple):
    """How one wire meets a relation."""

    side: int
    wire: int  # counted as in `_ways_to_meet`
    negated: bool  # whether a NOT stands before it


@cache
def _ways_to_meet(from_above: int, from_below: int) -> list[list[tuple[int, int]]]:
    """Each way to give a relation's wires a side each without a crossing, as pairs of a side and a wire.

    The wires are counted from left to right, first those from above.
    """
    ins = [*range(from_above)]
    outs = [*range(from_above, from_above + from_below)]
    ways = []
    for top, bottom in product(range(max(from_above, 1)), range(max(from_below, 1))):
        on_side = {
            NORTH: ins[top : top + 1],
            SOUTH: outs[bottom : bottom + 1],
            WEST: ins[:top] + outs[:bottom],
            EAST: ins[top + 1 :] + outs[bottom + 1 :],
        }
        if all(len(wires) < 2 for wires in on_side.values()):
            ways.append([(side, wires[0]) for side, wires in on_side.items() if wires])
    return ways


class Component:
    """A connected embedded graph, ready to be drawn many times.

    Attributes:
        nodes: as `embedding` numbers them. Everywhere else here, a node is its index in this list.
        stored: the literal that each variable's wires carry.
        faces: the longest first.
        anchors: for each node, whether scaffolding may be attached to it.
    """

    def __init__(
        self, rotation: Rotation, relations: Mapping[int, Relation], stored: Sequence[int], offers: Offers
    ) -> None:
        self.nodes = list(rotation)
        self.relations = relations
        self.stored = stored
        self.offers = offers
        index = {node: i for i, node in enumerate(self.nodes)}
        self.faces = [[index[node] for node in face] for face in sorted(faces(rotation), key=len, reverse=True)]
        # A relation between others has ports above and below, which is all that a tile set needs to offer.
        self.anchors = [node > 0 or len(rotation[node]) == 1 for node in self.nodes]
        self._ports: dict[tuple[object, ...], list[_Port]] = {}

    def ports(self, relation: Relation, variables: list[int], from_above: int, is_turned: bool) -> list[_Port]:
        """The cheapest way for the wires of these variables to meet a relation. Few cases occur, many times each.

        If it `is_turned`, the drawing will be turned round, and the tile must exist for that.
        """
        stored = [1 if self.stored[variable] > 0 else -1 for variable in variables]
        wanted = [1 if variable in relation.literals else -1 for variable in variables]
        output = variables.index(abs(relation.literals[-1])) if relation.kind == "gate" else None
        case = relation.kind, from_above, is_turned, output, *wanted, *stored
        if case not in self._ports:
            priced = []
            for way in _ways_to_meet(from_above, len(variables) - from_above):
                at_last = {half_turned(side) if is_turned else side: wire for side, wire in way}
                kind = tile_kind(relation, {side: variables[wire] for side, wire in at_last.items()})
                wanted_at = {side: wanted[wire] for side, wire in at_last.items()}
                stored_at = {side: stored[wire] for side, wire in at_last.items()}
                if found := port_literals(self.offers, kind, wanted_at, stored_at, NORTH | SOUTH):
                    price, chosen = found
                    negated = {wire: chosen[side] != stored[wire] for side, wire in at_last.items()}
                    priced.append((price, [_Port(side, wire, negated[wire]) for side, wire in way]))
            _, self._ports[case] = min(priced, key=itemgetter(0))
        return self._ports[case]

    def sketch(self, share: float, rng: Random, any_face: bool = False) -> VisibilityDrawing:
        """A random drawing, in which each pole takes the `share` of its half of the outer face.

        A large face goes outside, or with `any_face` any that is a simple cycle. Where faces are deeply nested, one
        from the middle halves the depth.
        """
        large = [i for i, face in enumerate(self.faces[:8]) if 1.5 * len(face) >= len(self.faces[0])]
        simple = [i for i, face in enumerate(self.faces) if len(set(face)) == len(face) > 2] if any_face else []
        graph = orient(self.faces, rng.choice(simple or large), len(self.nodes), self.anchors.__getitem__, share, rng)
        return VisibilityDrawing(self, graph)


class VisibilityDrawing:
    """A *sketch*: a drawing as coordinates, whose `shape` is known before any grid is allocated.

    For a drawing that is to be folded, `pieces` has the piece of each node. `cuts` are the rows at which they start.
    """

    def __init__(self, component: Component, graph: Oriented, pieces: Sequence[int] = ()) -> None:
        self.component, self.graph = component, graph
        self.pieces = pieces or [0] * len(graph.order)
        self.wires = [_Wire(*edge) for edge in graph.edges]
        self.ins: list[list[_Wire]] = [[] for _ in graph.order]
        self.outs: list[list[_Wire]] = [[] for _ in graph.order]
        for (wire,) in self._left_to_right([[wire] for wire in self.wires]):
            self.outs[wire.tail].append(wire)
            self.ins[wire.head].append(wire)
        for index, node in enumerate(component.nodes):
            if node < 0:
                self._assign_ports(index, component.relations[~node])
        self.rows = self._rows()
        self.cuts = self._part_pieces() if pieces else []
        self.shape = max(self.rows[: graph.real]) + 1, self._columns()

    def _real(self, wires: list[_Wire]) -> list[_Wire]:
        """Those of the wires that are no scaffolding."""
        real = self.graph.real
        return [wire for wire in wires if wire.tail < real and wire.head < real]

    def _left_to_right(self, paths: list[list[_Wire]]) -> list[list[_Wire]]:
        """Sort paths of wires from left to right: in a topological order of the dual graph."""
        waiting = [0] * self.graph.faces  # the wires left of each face that are still to come
        blocked = [len(path) for path in paths]
        beyond: list[list[int]] = [[] for _ in waiting]
        for index, path in enumerate(paths):
            for wire in path:
                waiting[wire.right] += 1
                beyond[wire.left].append(index)
        ready = [face for face, count in enumerate(waiting) if not count]
        order = []
        for face in ready:
            for index in beyond[face]:
                blocked[index] -= 1
                if not blocked[index]:
                    order.append(paths[index])
                    for wire in paths[index]:
                        waiting[wire.right] -= 1
                        if not waiting[wire.right]:
                            ready.append(wire.right)
        assert len(order) == len(paths)
        return order

    def _assign_ports(self, index: int, relation: Relation) -> None:
        """Give a relation's wires their sides. One comes straight down and one goes straight on; the others bend in."""
        nodes, stored = self.component.nodes, self.component.stored
        ins, outs = self._real(self.ins[index]), self._real(self.outs[index])
        wires = ins + outs
        variables = [nodes[wire.head if wire.tail == index else wire.tail] for wire in wires]
        is_turned = self.pieces[index] % 2 == 1
        sides = {}
        for side, place, negated in self.component.ports(relation, variables, len(ins), is_turned):
            sides[side] = wire = wires[place]
            wire.side = side
            literal = stored[variables[place]]
            wire.literal = -literal if negated else literal
            if negated and side in (NORTH, SOUTH):
                wire.length = 2  # room for a NOT; a bent wire has it in its corner
        if NORTH in sides:
            sides[NORTH].below = sides.get(SOUTH)

    def _rows(self) -> list[int]:
        """The row of each node, by longest paths from the top.

        Then a node sinks as far as it can, if that saves more wire than it adds. A tree of nodes that only leads into
        it sinks along, and so adds none.
        """
        order, real = self.graph.order, self.graph.real
        rows = [0] * len(order)
        for wire in self.wires:
            if wire.head >= real or wire.tail == order[0]:
                wire.length = 0
        for node in order[1:]:
            rows[node] = max(rows[wire.tail] + wire.length for wire in self.ins[node])
        stretched = [0] * len(order)  # the wires that get longer if a node sinks
        sinks_along = [False] * len(order)
        for node in order:
            stretched[node] = sum(not sinks_along[wire.tail] for wire in self._real(self.ins[node]))
            sinks_along[node] = not stretched[node] and len(self._real(self.outs[node])) == 1
        for node in reversed(order[1:-1]):
            if node >= real or len(self._real(self.outs[node])) > stretched[node]:
                rows[node] = min(rows[wire.head] - wire.length for wire in self.outs[node])
        top = min(rows[:real])
        return [row - top for row in rows]

    def _part_pieces(self) -> list[int]:
        """Move each piece down until it lies wholly below the one before. Returns the rows at which they are cut."""
        nodes: defaultdict[int, list[int]] = defaultdict(list)
        for node, piece in enumerate(self.pieces[: self.graph.real]):
            nodes[piece].append(node)
        cuts, shift = [0], 0
        for piece in sorted(nodes):
            shift = max(shift, cuts[-1] - min(self.rows[node] for node in nodes[piece]))
            for node in nodes[piece]:
                self.rows[node] += shift
            cuts.append(max(self.rows[node] for node in nodes[piece]) + 1)
        return cuts[1:-1]

    def _columns(self) -> int:
        """Push each wire as far left as the wires and bars before it allow. Returns the width."""
        followers = {id(wire.below) for wire in self.wires}
        paths = [[wire, wire.below] if wire.below else [wire] for wire in self.wires if id(wire) not in followers]
        rows = self.rows
        free = [0] * (2 * max(rows) + 1)  # the first free column in each row, and between rows
        left_end: dict[int, int] = {}  # the first column at which a further wire may meet each bar
        taps: defaultdict[int, set[int]] = defaultdict(set)  # the columns at which wires meet each bar
        for path in self._left_to_right(paths):
            if not self._real(path[:1]):
                continue
            tail, head = path[0].tail, path[-1].head
            top, bottom = 2 * rows[tail], 2 * rows[head]
            ends = left_end.setdefault(tail, free[top]), left_end.setdefault(head, free[bottom])
            column = max(*ends, *free[top + 1 : bottom])
            if not self.component.offers.four_way:  # wires from above and below may share only a bar's first square
                while any(column in taps[end] and column > min(taps[end]) for end in (tail, head)):
                    column += 1
                taps[tail].add(column)
                taps[head].add(column)
            for wire in path:
                wire.column = column
            free[top + 1 : bottom] = [column + 1] * (bottom - top - 1)
            free[top] = max(free[top], column + 1)
            free[bottom] = max(free[bottom], column + 1)
            if len(path) == 2:
                left_end[path[0].head] = column + 1
        return max(free)

    def draw(self) -> Plan:
        """The sketch as a plan."""
        plan = Plan.blank(*self.shape)
        component = self.component
        for index, node in enumerate(component.nodes):
            row = self.rows[index]
            wires = self._real(self.ins[index] + self.outs[index])
            if node > 0:
                columns = [wire.column for wire in wires]
                plan.east[row, min(columns) : max(columns)] = component.stored[node]
                continue
            column = next(wire.column for wire in wires if wire.side in (NORTH, SOUTH))
            plan.part[row, column] = ~node
            for wire in wires:
                bar = wire.head if wire.tail == index else wire.tail
                plan.connect(component.stored[component.nodes[bar]], self.rows[bar], wire.column, row, wire.column)
                if wire.side == NORTH:
                    plan.south[row - 1, column] = wire.literal
                elif wire.side == SOUTH:
                    plan.south[row, column] = wire.literal
                else:
                    plan.connect(wire.literal, row, column, row, wire.column)
        return plan
