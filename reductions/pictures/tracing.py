"""Finds, from the fillings, the places of a board that move, and what each moves with."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from operator import attrgetter
from typing import NamedTuple

import networkx as nx
import numpy as np

from gadgets.stamping import paste
from gadgets.tiles import OPPOSITE, SIDES, Tile, port_state
from reductions.constructions.specimens import Specimen, follow
from reductions.constructions.tiled import Tiled
from reductions.formula.network import Network
from reductions.grid import STEPS, Array
from reductions.layout.plan import CROSSING
from reductions.pictures.owners import Owner, Owners

FIXED = -1
_INNER = len(SIDES)  # in place of a side, for what follows no single port
_SAMPLES = 40  # two variables agree on all of them once in a million million times
Segment = tuple[float, float, float, float]


class Signal(NamedTuple):
    """The arrays have a number for each place: plane, row and column."""

    owners: list[Owner]
    owner: Array  # an index among those, or FIXED
    states: Array  # two arrays: the two digits that a place on a wire can have, and 0 elsewhere
    paths: dict[Owner, list[Segment]]  # thin wires, as lines that join their places
    strips: dict[Owner, list[Segment]]  # wide ones, as boxes
    tags: Callable[[Owner], str] = attrgetter("tag")


def plain_signal(moving: Array) -> Signal:
    """Some places, with no word of what they belong to."""
    return Signal([Owner(1)], np.where(moving, 0, FIXED), np.zeros((2, *moving.shape), np.uint8), {}, {})


def centres(places: Array, on_edges: bool) -> Array:
    """The points, as x and y, of rows of plane, row and column."""
    to_edge = np.eye(2)[places[:, 0]] / 2 if on_edges else 0
    points: Array = places[:, :0:-1] + 0.5 + to_edge
    return points


def _tree(points: Array) -> list[tuple[int, int]]:
    """The shortest lines that join all points."""
    graph: nx.Graph[int] = nx.Graph()
    lengths = np.linalg.norm(points[:, None] - points, axis=2).round(3).tolist()
    graph.add_weighted_edges_from((a, b, lengths[a][b]) for a, b in combinations(range(len(points)), 2))
    return list(nx.minimum_spanning_tree(graph).edges)


def _two_states(answers: Array, on_a_wire: Array) -> Array:
    return np.where(on_a_wire, [answers.min(axis=0), answers.max(axis=0)], 0)


class _Square:
    """What moves in one tile."""

    def __init__(self, tiled: Tiled, tile: Tile) -> None:
        kind = tiled.tiling.kind.answers()
        rows = np.array(list(product((0, 1), repeat=len(tile.ports))), int)
        answers = np.array(
            [kind.stacked(tiled.stamper.painted(tile, port_state(tile.ports, row))) for row in rows.tolist()]
        )
        allowed = np.array([tuple(row) in tile.rows for row in rows.tolist()])
        moving = (answers != answers[0]).any(axis=0)

        # A place that follows several ports, as on a wire, goes with the nearest.
        self.side = np.where(moving, _INNER, FIXED).astype(np.int8)
        nearest = np.full(moving.shape, -np.inf)
        for side, values in zip(map(SIDES.index, tile.ports), rows.T):
            chosen = allowed if len(set(values[allowed].tolist())) > 1 else slice(None)
            towards = np.tensordot(STEPS[side], np.indices(moving.shape)[1:] - tiled.tiles.pitch / 2, 1)
            closer = follow(answers[chosen], values[chosen]) & (towards > nearest)
            self.side[closer] = side
            nearest[closer] = towards[closer]
        self.states = _two_states(answers, self.side != _INNER)

        self.points = centres(np.argwhere(moving), kind.on_edges)
        self.sides = self.side[moving]
        if not moving.any():
            self.points, self.sides = np.full((1, 2), tiled.tiles.pitch / 2), np.array([_INNER])
        self.lines = list(self._lines(crossing=len(tile.ports) == len(SIDES) and len(tile.rows) == len(SIDES)))

    def _lines(self, crossing: bool) -> Iterator[tuple[int, Array]]:
        """Each with the side whose colour it takes. In a crossing, the two wires are joined up separately."""
        for sides in [(0, 2), (1, 3)] if crossing else [range(_INNER + 1)]:
            chosen = np.flatnonzero(np.isin(self.sides, sides))
            for ends in _tree(self.points[chosen]):
                pair = chosen[list(ends)]
                yield int(self.sides[pair].min()), self.points[pair].ravel()

    def ends(self, side: int) -> Array:
        """The points at which the wire on a side could go on."""
        found: Array = self.points[self.sides == side] if side in self.sides else self.points
        return found


def _trace_tiles(tiled: Tiled, owners: Owners, listed: list[Owner]) -> Signal:
    stamper = tiled.stamper
    tiles, index = stamper.used(tiled.codes)
    squares = [_Square(tiled, tile) for tile in tiles]
    number = {owner: index for index, owner in enumerate(listed)}
    of_variable = np.array([FIXED, *(number[owner] for owner in owners.variables[1:])])
    by_side = of_variable[np.abs(tiled.plan.ports())]
    part = tiled.plan.part
    inner = np.where(part == CROSSING, number[Owner()], by_side.max(axis=0))
    inner[part >= 0] = [number[owners.relations[relation]] for relation in part[part >= 0].tolist()]
    by_side = np.concatenate([by_side, [inner], [np.full_like(inner, FIXED)]])

    def pasted(blocks: Sequence[Array]) -> Array:
        return np.array([paste([block[plane] for block in blocks], index) for plane in range(len(blocks[0]))])

    def framed(inside: Array, fill: int) -> Array:
        after = np.subtract(tiled.shape, inside.shape[1:]) - stamper.origin
        return np.pad(inside, [(0, 0), *((stamper.origin, size) for size in after)], constant_values=fill)

    sides = pasted([square.side for square in squares])
    rows, columns = (np.arange(size) // stamper.pitch for size in sides.shape[1:])
    owner = framed(by_side.astype(np.int32)[sides, rows[:, None], columns], FIXED)
    states = np.array([framed(pasted([square.states[state] for square in squares]), 0) for state in (0, 1)])

    @cache
    def link(first: int, second: int, side: int) -> Array:
        """The shortest line from a tile to its neighbour on a side."""
        here = squares[first].ends(side)
        there = squares[second].ends(SIDES.index(OPPOSITE[SIDES[side]])) + stamper.pitch * np.array(STEPS[side][::-1])
        a, b = divmod(int(np.linalg.norm(here[:, None] - there, axis=2).argmin()), len(there))
        return np.concatenate([here[a], there[b]])

    paths: dict[Owner, list[Segment]] = defaultdict(list)
    for row, column in np.argwhere(inner != FIXED).tolist():
        lines = list(squares[index[row, column]].lines)
        for side in map(SIDES.index, "ES"):
            if SIDES[side] in tiles[index[row, column]].ports:
                lines.append(
                    (side, link(index[row, column], index[row + STEPS[side][0], column + STEPS[side][1]], side))
                )
        corner = np.tile(stamper.corner(row, column)[::-1], 2)
        for side, line in lines:
            paths[listed[by_side[side, row, column]]].append(tuple((corner + line).tolist()))
    return Signal(listed, owner, states, paths, {}, owners.tags)


def _telling_rows(width: int) -> Iterator[tuple[int, ...]]:
    """All rows of a small relation. Of a wide one, which is a sum, enough to change each binary digit of its count."""
    if width <= len(SIDES):
        return product((0, 1), repeat=width)
    counts = {0, 1, width, *(min(2**power + 1, width) for power in range(width.bit_length()))}
    return ((1,) * count + (0,) * (width - count) for count in sorted(counts))


def _samples(network: Network, rng: np.random.Generator) -> Iterator[Array]:
    """Values for the network: at random, and then until each relation has had each of its telling rows."""
    drawn = rng.integers(0, 2, (_SAMPLES, network.variables + 1))
    yield from drawn
    missing = []
    for _, literals, _ in network.relations.values():
        variables = np.abs(literals)
        rows = np.array(list(_telling_rows(len(literals)))) ^ np.less(literals, 0)
        missing += [(variables, row) for row in rows if not (drawn[:, variables] == row).all(axis=1).any()]
    while missing:
        values = np.full(network.variables + 1, -1)
        waiting, missing = missing, []
        for variables, row in waiting:
            if (values[variables] < 0).all():
                values[variables] = row
            else:
                missing.append((variables, row))
        yield values.clip(0)


def _trace_by_sampling(owners: Owners, listed: list[Owner]) -> Signal:
    """Fills the board in many times. A place whose hashed history is a variable's goes with it."""
    construction = owners.reduction.construction
    kind = owners.reduction.kind.answers()
    rng = np.random.default_rng(0)
    start, *samples = _samples(owners.reduction.network, rng)
    first = kind.stacked(construction.fill(start.tolist()))
    history = np.zeros(first.shape, np.uint64)
    histories = np.zeros(len(start), np.uint64)
    for values, key in zip(samples, rng.integers(2**64, size=len(samples), dtype=np.uint64)):
        history[kind.stacked(construction.fill(values.tolist())) != first] ^= key
        histories[values != start] ^= key

    owner = np.full(history.shape, FIXED, np.int32)
    strips: dict[Owner, list[Segment]] = defaultdict(list)
    for index, it in enumerate(listed):
        for top, left, height, width, variable, _ in owners.zones.get(it, ()):
            owner[:, top : top + height, left : left + width] = index
            if variable:
                strips[it].append((left, top, width, height))
    owner[(history != 0) & (owner == FIXED)] = listed.index(Owner())
    owner[history == 0] = FIXED
    for variable, it in enumerate(owners.variables[1:], 1):
        owner[history == histories[variable]] = listed.index(it)
    return Signal(listed, owner, np.zeros((2, *owner.shape), np.uint8), {}, strips, owners.tags)


def trace(owners: Owners) -> Signal:
    listed = list(dict.fromkeys([*owners.zones, *owners.variables]))
    construction = owners.reduction.construction
    if isinstance(construction, Tiled):
        return _trace_tiles(construction, owners, listed)
    return _trace_by_sampling(owners, listed)


def trace_specimen(specimen: Specimen) -> Signal:
    """The ports stand for the variables from 1 up, and the rest is the first clause."""
    rows = np.array(list(specimen.painted), int)
    allowed = np.array([row in specimen.allowed for row in specimen.painted])
    places = np.argwhere(specimen.moving)
    points = centres(places, specimen.puzzle.answers().on_edges)
    owner = np.where(specimen.moving, len(specimen.ports), FIXED)
    nearest = np.full(len(places), np.inf)
    for port, values in enumerate(rows.T):
        chosen = allowed if len(set(values[allowed].tolist())) > 1 else slice(None)
        gaps = np.linalg.norm(points[:, None] - points[specimen.shows(port)[specimen.moving]], axis=2).min(axis=1)
        closer = follow(specimen.stacked[chosen], values[chosen])[specimen.moving] & (gaps < nearest)
        owner[*places[closer].T] = port
        nearest[closer] = gaps[closer]
    owners = [*(Owner(port) for port in range(1, len(specimen.ports) + 1)), Owner(clause=0)]
    paths: dict[Owner, list[Segment]] = defaultdict(list)
    for a, b in _tree(points) if specimen.is_tile else ():
        paths[owners[owner[specimen.moving][[a, b]].min()]].append((*points[a], *points[b]))
    return Signal(owners, owner, _two_states(specimen.stacked, owner != len(specimen.ports)), paths, {})
