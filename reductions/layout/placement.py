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


class _Coarsening(NamedTuple):
    """One level: how many nodes it has, and the nets between them."""

    nodes: int
    nets: Nets


class _Schedule(NamedTuple):
    """How one level is annealed. Heat is counted in the weight of an average node's edges."""

    first_heat: float
    last_heat: float
    reach: float  # the mean length of a step, for each unit of heat
    hopping: range  # the sizes of the nets in whose tree a node may leave its neighbours, and join elsewhere
    sweeps: float = 1  # times the usual number


class _AnnealingMethod(NamedTuple):
    """The schedules for all levels."""

    coarsest: int  # nodes, at most, on the coarsest level
    first: _Schedule  # for that level
    refining: _Schedule  # for each finer one
    last: _Schedule  # for a second, cooler run on the finest


_NO_NETS, _LARGE_NETS, _MOST_NETS = range(0), range(13, 49), range(5, 49)
_SPARSE = _AnnealingMethod(
    coarsest=12,
    first=_Schedule(first_heat=3, last_heat=0.15, reach=1.5, hopping=_NO_NETS),
    refining=_Schedule(first_heat=0.85, last_heat=0.3, reach=1.5, hopping=_NO_NETS, sweeps=1.7),
    last=_Schedule(first_heat=0.35, last_heat=0.05, reach=6, hopping=_LARGE_NETS),
)
_DENSE = _AnnealingMethod(
    coarsest=150,
    first=_Schedule(first_heat=0.6, last_heat=0.15, reach=6, hopping=_MOST_NETS, sweeps=2),
    refining=_Schedule(first_heat=0.5, last_heat=0.15, reach=8, hopping=_MOST_NETS, sweeps=2),
    last=_Schedule(first_heat=0.25, last_heat=0.04, reach=12, hopping=_MOST_NETS),
)


def place(count: int, nets: Iterable[Sequence[int]], sweeps: int, rng: np.random.Generator) -> Array:
    """A row and a column for each of `count` nodes, all different. `sweeps` scales the work on each level."""
    finest = _Coarsening(count, _merged(Counter(map(tuple, nets)), range(count)))
    sizes = [len(net) for net in finest.nets]
    on_large_nets = sum(size for size in sizes if size >= _LARGE_NET)
    method = _DENSE if 2 * on_large_nets > sum(sizes) else _SPARSE
    if method is _DENSE:
        sweeps = min(sweeps, max(_MOST_MOVES_IF_DENSE // count, _FEWEST_SWEEPS_IF_DENSE))

    levels = [finest]
    parents = []  # for each level, the node of the next coarser one for each of its own
    while levels[-1].nodes > method.coarsest:
        parent = _pairs(*levels[-1], rng)
        parents.append(parent)
        levels.append(_Coarsening(int(parent.max()) + 1, _merged(levels[-1].nets, parent.tolist())))

    # The nodes of the coarsest level all start from one place.
    parents.append(np.zeros(levels[-1].nodes, int))
    places = np.zeros((1, 2), int)
    schedule = method.first
    for level, parent in zip(reversed(levels), reversed(parents)):
        progress.report(f"placing: {level.nodes:,} of {count:,} parts")
        room = _ROOM_AT_LAST if level.nodes == count else _ROOM_BEFORE
        places = _spread(places[parent] + rng.random((level.nodes, 2)), room)
        places = _annealed(places, _grouped(level.nets), schedule, sweeps, rng)
        schedule = method.refining
    return _annealed(places, _grouped(finest.nets), method.last, sweeps, rng)


def _merged(nets: Nets, parent: Sequence[int]) -> Nets:
    """The nets with each node replaced by its parent, less those that are left with one node."""
    merged: Nets = Counter()
    for net, copies in nets.items():
        nodes = tuple(sorted({parent[node] for node in net}))
        if len(nodes) > 1:
            merged[nodes] += copies
    return merged


def _pairs(count: int, nets: Nets, rng: np.random.Generator) -> Array:
    """The node of the next coarser level for each node, by heavy-edge matching."""
    ties: defaultdict[tuple[int, int], float] = defaultdict(float)
    for net, copies in nets.items():
        pairs = combinations(net, 2) if len(net) <= _LARGEST_CLIQUE else pairwise(net)
        for pair in pairs:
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
    for node in range(count):
        if partner[node] != node:
            continue
        key = best_neighbour.get(node, -1)
        if key in waiting:
            other = waiting.pop(key)
            partner[node], partner[other] = other, node
        else:
            waiting[key] = node
    parent: Array = np.unique(np.minimum(partner, np.arange(count)), return_inverse=True)[1]
    return parent


def _spread(points: Array, spare: float) -> Array:
    """Legalisation: a site of its own for each point, on a lattice with `spare` sites for each.

    The sites keep the order of the points along both axes, as far as different sites can.
    """
    count = len(points)
    width = math.ceil(math.sqrt(count * spare))
    height = math.ceil(count * spare / width)
    ranks = points.argsort(axis=0, kind="stable").argsort(axis=0)
    rows, columns = (ranks * (height, width) // count).T
    order = np.lexsort((points[:, 0], columns))
    for column in np.split(order, np.cumsum(np.bincount(columns))[:-1]):
        rank = np.arange(len(column))
        gaps = rows[column] - rank  # the empty sites above each node, which can only grow down a column
        evened = (np.maximum.accumulate(gaps) + np.minimum.accumulate(gaps[::-1])[::-1]) // 2
        rows[column] = evened.clip(0, height - len(column)) + rank
    return np.stack([rows, columns], axis=1)


class _Edges(NamedTuple):
    """Weighted edges, whose total length stands for that of the nets."""

    tails: Array
    heads: Array
    weights: Array


def _edges(groups: Iterable[tuple[Array, Array]], places: Array) -> _Edges:
    """The edges that stand for some nets, as the nodes lie now."""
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
    is_real = tails != heads  # a net that was filled up has a node twice
    return _Edges(tails[is_real], heads[is_real], weights[is_real])


class _NetCosts:
    """For nets of one size: what it costs to join each of their nodes, at any site, to the tree of the others.

    An edge of a tree can run anywhere in the box between its ends, so that is the distance to the nearest box.
    """

    def __init__(self, nets: Array, copies: Array, places: Array) -> None:
        is_repeat = (nets == nets[:, :1]) & (np.arange(nets.shape[1]) > 0)
        net, slot = np.nonzero(~is_repeat)
        self.nodes = nets[net, slot]
        self.weights = copies[net] * _TWO_PINS
        new, old = (ends[net] for ends in spanning_trees(nets, places))
        own = self.nodes[:, None]
        lengths = np.abs(places[new] - places[old]).sum(axis=2)
        # Each node is taken out of its net's tree. Its nearest neighbour there, its heir, takes its edges over.
        shortest = np.where((new == own) != (old == own), lengths, lengths.max() + 1).argmin(axis=1)[:, None]
        heir = np.take_along_axis(new + old, shortest, axis=1) - own
        coordinates = places.astype(np.int16).T
        ends = [coordinates[:, np.where(end == own, heir, end).T] for end in (new, old)]  # by axis, edge and node
        self._low, self._high = np.minimum(*ends), np.maximum(*ends)

    def distances(self, rows: Array, columns: Array) -> Array:
        """How far each of `nodes` is from the rest of its net, if the nodes are on these rows and columns."""
        sites = np.array([rows[self.nodes], columns[self.nodes]], np.int16)[:, None]
        down, across = np.maximum(np.maximum(self._low - sites, sites - self._high), 0)
        found: Array = (down + across).min(axis=0)
        return found


def _rounded_up(size: int) -> int:
    """The size to which a net is filled up with a repeated node, as fewer sizes take fewer calls of numpy.

    >>> [_rounded_up(size) for size in (5, 6, 7, 12, 13)]
    [6, 6, 12, 12, 24]
    """
    return 3 << ((size - 1) // 3).bit_length()


def _grouped(nets: Nets) -> _Groups:
    by_size: defaultdict[int, list[tuple[int, ...]]] = defaultdict(list)
    for net in nets:
        by_size[len(net) if len(net) <= 4 else _rounded_up(len(net))].append(net)
    groups = []
    for size, some in by_size.items():
        filled = np.array([net + net[:1] * (size - len(net)) for net in some])
        groups.append((filled, np.array([nets[net] for net in some])))
    return groups


def _annealed(places: Array, groups: _Groups, schedule: _Schedule, sweeps: int, rng: np.random.Generator) -> Array:
    """Better places, by simulated annealing.

    A sweep pairs all sites off by one random step, and tries those swaps at once, each by the Metropolis rule.
    """
    if not groups:
        return places
    height, width = (places.max(axis=0) + 1).tolist()
    rows, columns = places.T.copy()
    count = len(places)
    sweeps = round(sweeps * schedule.sweeps)
    unit = _edges(groups, places).weights.sum() / count
    temperatures = np.geomspace(schedule.first_heat * unit, schedule.last_heat * unit, sweeps).tolist()
    fixed = [(nets, copies) for nets, copies in groups if nets.shape[1] not in schedule.hopping]
    hopping = [(nets, copies) for nets, copies in groups if nets.shape[1] in schedule.hopping]
    for sweep, temperature in enumerate(temperatures):
        if sweep % _SWEEPS_PER_TREE == 0:
            places = np.stack([rows, columns], axis=1)
            tails, heads, weights = _edges(fixed, places)
            trees = [_NetCosts(nets, copies, places) for nets, copies in hopping]
            tails, heads = np.append(tails, heads), np.append(heads, tails)  # each edge both ways round
            weights = np.tile(weights, 2)

        # The lattice is cut into stripes as wide as the step is long. They step forwards and backwards by turns.
        along = min(1 + int(rng.exponential(schedule.reach * temperature / unit)), max(height, width) - 1)
        aside = int(rng.integers(-along, along + 1))
        phase = int(rng.integers(2 * along))
        down, right = (along, aside) if sweep % 2 else (aside, along)
        lines = rows if sweep % 2 else columns
        forwards = 1 - 2 * ((lines + phase) // along % 2)
        new_rows, new_columns = rows + forwards * down, columns + forwards * right
        fits = (new_rows >= 0) & (new_rows < height) & (new_columns >= 0) & (new_columns < width)

        to_rows, to_columns = rows[heads], columns[heads]
        before = np.abs(rows[tails] - to_rows) + np.abs(columns[tails] - to_columns)
        after = np.abs(new_rows[tails] - to_rows) + np.abs(new_columns[tails] - to_columns)
        losses = np.bincount(tails, weights * (after - before) * (after > 0), count)  # partners keep their distance
        for tree in trees:
            longer = tree.distances(new_rows, new_columns) - tree.distances(rows, columns)
            losses = losses + np.bincount(tree.nodes, tree.weights * longer, count)

        # A swap is named by the earlier of its two sites, so that both partners get one verdict.
        swaps = np.minimum(rows * width + columns, new_rows * width + new_columns) * fits
        chances = rng.random(height * width) / _MOVING
        allowed = np.where(chances < 1, -temperature * np.log(chances + 1e-12), -np.inf)
        moves = fits & (np.bincount(swaps, losses * fits, height * width) <= allowed)[swaps]
        rows, columns = np.where(moves, new_rows, rows), np.where(moves, new_columns, columns)
    return np.stack([rows, columns], axis=1)
