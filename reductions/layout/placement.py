"""Places the relations on a square lattice, so that the variables which join them are short.

This is multilevel simulated annealing, as chip layout uses it. Relations that belong together are merged in pairs,
again and again, until few are left. The coarsest level is annealed from scratch. Each finer one starts where its pairs
lay, and is annealed at a heat that moves things only a little way.

A *net* is the list of the nodes that one variable joins. All arithmetic on places is in whole numbers.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from reductions.layout.nets import spanning_trees
from reductions.support import progress
from reductions.support.grid import Array

Nets = Counter[tuple[int, ...]]
"""How many variables join just these nodes."""

_LARGEST_CLIQUE = 6  # a larger net says little about which two of its nodes belong together
_LARGE_NET = 9  # nodes; a network is dense if most of its ports lie on such nets
_MOST_MOVES_IF_DENSE, _FEWEST_SWEEPS_IF_DENSE = 400_000, 30  # a move takes four times as long there
_SWEEPS_PER_TREE = 20
_ROOM_AT_LAST, _ROOM_BEFORE = 1.1, 1.5  # sites for each node; with spare ones, a coarse level untwists more easily
_MOVING = 0.9  # the share of the swaps that one sweep tries; neighbours that move at once misjudge each other
_TWO_PINS, _THREE_PINS, _MANY_PINS = 8, 4, 7  # weights of an edge, so that a net's edges sum to its Steiner tree
_Groups = list[tuple[Array, Array]]
"""The nets of each size as the rows of an array, and how many variables each stands for."""


class _Schedule(NamedTuple):
    """Heat is counted in the weight of an average node's edges."""

    first_heat: float
    last_heat: float
    reach: float  # the mean length of a step, for each unit of heat
    hopping: range  # the sizes of the nets in whose tree a node may leave its neighbours, and join elsewhere
    sweeps: float = 1  # times the usual number


class _AnnealingPlan(NamedTuple):
    coarsest: int  # nodes
    first: _Schedule
    refining: _Schedule
    last: _Schedule


_NO_NETS, _LARGE_NETS, _MOST_NETS = range(0), range(13, 49), range(5, 49)
_SPARSE = _AnnealingPlan(
    12,
    _Schedule(3, 0.15, 1.5, _NO_NETS),
    _Schedule(0.85, 0.3, 1.5, _NO_NETS, 1.7),
    _Schedule(0.35, 0.05, 6, _LARGE_NETS),
)
_DENSE = _AnnealingPlan(
    150,
    _Schedule(0.6, 0.15, 6, _MOST_NETS, 2),
    _Schedule(0.5, 0.15, 8, _MOST_NETS, 2),
    _Schedule(0.25, 0.04, 12, _MOST_NETS),
)


def place(count: int, nets: Iterable[Sequence[int]], sweeps: int, rng: np.random.Generator) -> Array:
    """A row and a column for each of `count` nodes, all different. `sweeps` scales the work on each level."""
    levels = [(count, _merged(Counter(map(tuple, nets)), range(count)))]
    sizes = [len(net) for net in levels[0][1]]
    method = _DENSE if 2 * sum(size for size in sizes if size >= _LARGE_NET) > sum(sizes) else _SPARSE
    if method is _DENSE:
        sweeps = min(sweeps, max(_MOST_MOVES_IF_DENSE // count, _FEWEST_SWEEPS_IF_DENSE))
    parents = []
    while levels[-1][0] > method.coarsest:
        parents.append(_pairs(*levels[-1], rng))
        levels.append((int(parents[-1].max()) + 1, _merged(levels[-1][1], parents[-1].tolist())))
    places = np.zeros((1, 2), int)
    parents.append(np.zeros(levels[-1][0], int))
    schedule = method.first
    for (size, level), parent in zip(reversed(levels), reversed(parents)):
        progress.report(f"placing: {size:,} of {count:,} parts")
        places = _spread(places[parent] + rng.random((size, 2)), _ROOM_AT_LAST if size == count else _ROOM_BEFORE)
        places = _annealed(places, _grouped(level), schedule, sweeps, rng)
        schedule = method.refining
    return _annealed(places, _grouped(levels[0][1]), method.last, sweeps, rng)


def _merged(nets: Nets, parent: Sequence[int]) -> Nets:
    merged: Nets = Counter()
    for net, copies in nets.items():
        if len(nodes := tuple(sorted({parent[node] for node in net}))) > 1:
            merged[nodes] += copies
    return merged


def _pairs(count: int, nets: Nets, rng: np.random.Generator) -> Array:
    """The node of the next coarser level for each node, by heavy-edge matching."""
    ties: defaultdict[tuple[int, int], float] = defaultdict(float)
    for net, copies in nets.items():
        for pair in combinations(net, 2) if len(net) <= _LARGEST_CLIQUE else pairwise(net):
            ties[pair] += copies / (len(net) - 1)
    ends = np.array(list(ties), int).reshape(-1, 2)
    strengths = np.array(list(ties.values())) * (1 + 0.1 * rng.random(len(ties)))
    partner = list(range(count))
    strongest_first = ends[np.argsort(-strengths, kind="stable")].tolist()
    for first, second in strongest_first:
        if partner[first] == first and partner[second] == second:
            partner[first], partner[second] = second, first
    # Those that are left pair up if they have the same best neighbour, or none, so that every level is much smaller.
    best_neighbour = {node: other for pair in reversed(strongest_first) for node, other in (pair, pair[::-1])}
    waiting: dict[int, int] = {}
    for node in (node for node in range(count) if partner[node] == node):
        key = best_neighbour.get(node, -1)
        if (other := waiting.pop(key, node)) == node:
            waiting[key] = node
        partner[node], partner[other] = other, node
    parent: Array = np.unique(np.minimum(partner, np.arange(count)), return_inverse=True)[1]
    return parent


def _spread(points: Array, spare: float) -> Array:
    """Sites of a lattice that keep the order of some points along both axes, as far as different sites can."""
    count = len(points)
    width = math.ceil(math.sqrt(count * spare))
    height = math.ceil(count * spare / width)
    rows, columns = (points.argsort(axis=0, kind="stable").argsort(axis=0) * (height, width) // count).T
    order = np.lexsort((points[:, 0], columns))
    for column in np.split(order, np.cumsum(np.bincount(columns))[:-1]):
        rank = np.arange(len(column))
        gaps = rows[column] - rank  # the empty sites above each node, which can only grow down a column
        evened = (np.maximum.accumulate(gaps) + np.minimum.accumulate(gaps[::-1])[::-1]) // 2
        rows[column] = evened.clip(0, height - len(column)) + rank
    return np.stack([rows, columns], axis=1)


class _Edges(NamedTuple):
    """Their weighted length stands for that of the nets."""

    tails: Array
    heads: Array
    weights: Array


def _edges(groups: Iterable[tuple[Array, Array]], places: Array) -> _Edges:
    """`groups` has the nets of each size as rows, and their copies."""
    parts = [(np.zeros(0, int),) * 3]
    for nets, copies in groups:
        size = nets.shape[1]
        if size <= 3:  # half the way round a triangle is just as long as its Steiner tree
            tails, heads = (nets[:, ends] for ends in np.triu_indices(size, 1))
        else:
            tails, heads = spanning_trees(nets, places)
        weight = {2: _TWO_PINS, 3: _THREE_PINS}.get(size, _MANY_PINS)
        parts.append((tails.ravel(), heads.ravel(), np.repeat(copies * weight, tails.shape[1])))
    tails, heads, weights = map(np.concatenate, zip(*parts))
    return _Edges(*(it[tails != heads] for it in (tails, heads, weights)))


class _NetCosts:
    """For nets of one size: what it costs to join each of their nodes, at any site, to the tree of the others.

    An edge of a tree can run anywhere in the box between its ends, so that is the distance to the nearest box.
    """

    def __init__(self, nets: Array, copies: Array, places: Array) -> None:
        is_repeat = (nets == nets[:, :1]) & (np.arange(nets.shape[1]) > 0)
        net, slot = np.nonzero(~is_repeat)
        self.nodes, self.weights = nets[net, slot], copies[net] * _TWO_PINS
        new, old = (ends[net] for ends in spanning_trees(nets, places))
        own = self.nodes[:, None]
        lengths = np.abs(places[new] - places[old]).sum(axis=2)
        shortest = np.where((new == own) != (old == own), lengths, lengths.max() + 1).argmin(axis=1)[:, None]
        heir = np.take_along_axis(new + old, shortest, axis=1) - own  # it takes the node's edges over
        ends = [places.astype(np.int16).T[:, np.where(it == own, heir, it).T] for it in (new, old)]
        self._low, self._high = np.minimum(*ends), np.maximum(*ends)

    def distances(self, rows: Array, columns: Array) -> Array:
        sites = np.array([rows[self.nodes], columns[self.nodes]], np.int16)[:, None]
        down, across = np.maximum(np.maximum(self._low - sites, sites - self._high), 0)
        found: Array = (down + across).min(axis=0)
        return found


def _rounded_up(size: int) -> int:
    """To 6, 12, 24 and so on. Nets are filled up with a repeated node, as fewer sizes take fewer calls of numpy."""
    return 3 << ((size - 1) // 3).bit_length()


def _grouped(nets: Nets) -> _Groups:
    by_size: defaultdict[int, list[tuple[int, ...]]] = defaultdict(list)
    for net in nets:
        by_size[len(net) if len(net) <= 4 else _rounded_up(len(net))].append(net)
    return [
        (np.array([net + net[:1] * (size - len(net)) for net in some]), np.array([nets[net] for net in some]))
        for size, some in by_size.items()
    ]


def _annealed(places: Array, groups: _Groups, schedule: _Schedule, sweeps: int, rng: np.random.Generator) -> Array:
    """A sweep pairs all sites off by one random step, and tries those swaps at once."""
    if not groups:
        return places
    height, width = (places.max(axis=0) + 1).tolist()
    rows, columns = places.T.copy()
    count = len(places)
    sweeps = round(sweeps * schedule.sweeps)
    unit = _edges(groups, places).weights.sum() / count
    for sweep, temperature in enumerate(
        np.geomspace(schedule.first_heat * unit, schedule.last_heat * unit, sweeps).tolist()
    ):
        if sweep % _SWEEPS_PER_TREE == 0:
            places = np.stack([rows, columns], axis=1)
            tails, heads, weights = _edges([it for it in groups if it[0].shape[1] not in schedule.hopping], places)
            trees = [_NetCosts(*it, places) for it in groups if it[0].shape[1] in schedule.hopping]
            tails, heads, weights = np.append(tails, heads), np.append(heads, tails), np.tile(weights, 2)
        reach = min(1 + int(rng.exponential(schedule.reach * temperature / unit)), max(height, width) - 1)
        along, aside, phase = reach, int(rng.integers(-reach, reach + 1)), int(rng.integers(2 * reach))
        down, right = (along, aside) if sweep % 2 else (aside, along)
        forwards = 1 - 2 * (((rows if sweep % 2 else columns) + phase) // along % 2)
        new_rows, new_columns = rows + forwards * down, columns + forwards * right
        fits = (new_rows >= 0) & (new_rows < height) & (new_columns >= 0) & (new_columns < width)

        to_rows, to_columns = rows[heads], columns[heads]
        before = np.abs(rows[tails] - to_rows) + np.abs(columns[tails] - to_columns)
        after = np.abs(new_rows[tails] - to_rows) + np.abs(new_columns[tails] - to_columns)
        losses = np.bincount(tails, weights * (after - before) * (after > 0), count)  # partners keep their distance
        for it in trees:
            longer = it.distances(new_rows, new_columns) - it.distances(rows, columns)
            losses = losses + np.bincount(it.nodes, it.weights * longer, count)

        swaps = np.minimum(rows * width + columns, new_rows * width + new_columns) * fits
        chances = rng.random(height * width) / _MOVING
        allowed = np.where(chances < 1, -temperature * np.log(chances + 1e-12), -np.inf)
        moves = fits & (np.bincount(swaps, losses * fits, height * width) <= allowed)[swaps]
        rows, columns = np.where(moves, new_rows, rows), np.where(moves, new_columns, columns)
    return np.stack([rows, columns], axis=1)
