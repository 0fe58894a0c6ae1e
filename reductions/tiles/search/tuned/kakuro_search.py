"""Annealing over the sums of a Kakuro tile, on shapes that a SAT solver draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice, product
from random import Random

import networkx as nx
import numpy as np

from gadgets.kakuro.seam_runs import Link, links_of, with_sums
from gadgets.pictures import Picture, TileError, line
from gadgets.tiles import OPPOSITE, SIDES, Tile
from reductions.support import progress
from reductions.support.grid import Array
from reductions.support.sat import FALSE, TRUE, Sat
from reductions.tiles.search.goal import Goal, SearchMethod, TunedPattern
from reductions.tiles.search.tuned.annealing import AdaptiveCost, draw, state_of
from reductions.tiles.search.tuned.kakuro_shapes import TileRun, TileShape, digit_sets, link_sets, table_of

_HEAT = 0.12
_STRAY_COST = 0.4
_GROWTH = 0.4
_ADAPT_EVERY = 5
_STEPS_PER_SHAPE = 300
_MOST_PARTIAL_FILLINGS = 30_000
_BONUS = 0.1  # for each cell that differs between fillings; without it the ports drift apart
_NO_STATE_COST = 9  # for sums under which no filling has all its ports in a state
_SHAPES_TRIED = 3000

_MASKS = 1 << 10  # a set of digits is a mask, in which digit d is the bit 1 << d
_ANY = (0b1111111110,)
_DIGITS = ((np.arange(_MASKS)[:, None] >> np.arange(10)) & 1).astype(bool)  # each mask as flags
_SUMS = 46  # a run's sum is less than this


def _shapes(goal: Goal, rng: Random) -> list[TileShape]:
    """Shapes that fit the seam. If there are any in which every white cell can pass something on, just those."""
    pitch = goal.tiles.pitch
    links = links_of(goal.tiles)
    (longest,) = goal.tiles.numbers("longest", 1)[0]
    with Sat() as sat:
        shuffled = rng.sample(sat.new(pitch * pitch).tolist(), pitch * pitch)
        white = np.array(shuffled).reshape(pitch, pitch)
        sat.prefer(white.ravel())
        _state_runs(sat, white, "WE", goal.tile.ports, links, longest)
        _state_runs(sat, white.T, "NS", goal.tile.ports, links, longest)
        _state_seam(sat, white, goal, links)
        pictures = (tuple(map("".join, np.where(values(white), "1", "#"))) for values in sat.models(white))
        shapes = [TileShape(picture, goal.tile.ports, links) for picture in islice(pictures, _SHAPES_TRIED)]
    return [shape for shape in shapes if _conducts(shape)] or shapes


def _state_runs(sat: Sat, white: Array, sides: str, ports: str, links: Sequence[Link], longest: int) -> None:
    """Along the rows of `white`, which end at two `sides`: each port has its links, and runs have a fit length."""
    padded = np.pad(white, ((0, 0), (1, 1)), constant_values=FALSE)
    for side, link in product(sides, links):
        if side in ports:
            length, inwards = (link.after, 1) if side in "NW" else (link.before, -1)
            cells = padded[link.line, ::inwards]
            sat.add(np.append(cells[1 : length + 1], -cells[length + 1]))
            cells[0] = TRUE  # the link goes on in the neighbour
    sat.add(-padded[:, 1:-1], padded[:, :-2], padded[:, 2:])  # no run has just one cell
    starts = len(white) - longest
    sat.add(*(-white[:, offset : starts + offset] for offset in range(longest + 1)))  # and none is too long


def _state_seam(sat: Sat, white: Array, goal: Goal, links: Sequence[Link]) -> None:
    """No run but a link crosses the seam: a cell that may face a white one is black."""
    edges = {"N": white[0], "E": white[:, -1], "S": white[-1], "W": white[:, 0]}
    for side in SIDES:
        is_port = side in goal.tile.ports
        facing = [tile for tile in goal.tiles.tiles.values() if (OPPOSITE[side] in tile.ports) == is_port]
        linked = {link.line for link in links} if is_port else set()
        for place in set(range(len(white))) - linked:
            if any(line(tile.planes[0], OPPOSITE[side])[place] != "#" for tile in facing):
                sat.clause([-edges[side][place]])


def _conducts(shape: TileShape) -> bool:
    """Whether the graph with a node for each run and an edge for each cell is connected, and has no bridge.

    The links of one port are one node. A cell that is a bridge would always hold the same digit.
    """
    graph: nx.MultiGraph[int | str] = nx.MultiGraph()
    graph.add_edges_from((shape.runs[a].side or a, shape.runs[b].side or b) for a, b in shape.runs_of)
    return len(graph) > 0 and nx.is_connected(graph) and not nx.has_bridges(graph)


@cache
def _next_digits(sets: tuple[int, ...]) -> Array:
    """`table_of` as an array."""
    table = np.zeros(_MASKS, np.int16)
    table[list(table_of(sets))] = list(table_of(sets).values())
    return table


def _sets_for(run: TileRun, total: int | None) -> tuple[int, ...]:
    """The sets of digits that a run may hold."""
    if run.link:
        return link_sets(run.link, run.side)
    return _ANY if total is None else digit_sets(len(run.cells), total)


def _fillings(shape: TileShape, sums: Sequence[int | None]) -> tuple[Array, Array] | None:
    """The digits and port state of each filling, if there are not too many. A run without a sum may have any."""
    tables = [_next_digits(_sets_for(run, total)) for run, total in zip(shape.runs, sums)]
    # All partial fillings grow together. Each holds the digits used so far in each run, and then each cell's digit.
    partial = np.zeros((1, len(tables) + len(shape.white)), np.int16)
    for cell, (across, down) in enumerate(shape.runs_of):
        possible = tables[across][partial[:, across]] & tables[down][partial[:, down]]
        parent, digit = np.nonzero(_DIGITS[possible])
        if len(parent) > _MOST_PARTIAL_FILLINGS:
            return None
        partial = partial[parent]
        bit = (1 << digit).astype(np.int16)
        partial[:, across] |= bit
        partial[:, down] |= bit
        partial[:, len(tables) + cell] = digit
    digits = partial[:, len(tables) :]

    shows = np.ones((len(shape.ports), 2, len(digits)), bool)  # by port, value and filling
    for cells, side, link in shape.runs:
        if link:
            own = digits[:, cells].sum(axis=1)
            before_seam = own if side in "ES" else link.total - own
            shows[shape.ports.index(side)] &= [before_seam == link.sum_for_0, before_seam == link.sum_for_1]
    legal = shows[:, 0] | shows[:, 1]
    states = (1 << np.arange(len(shows))) @ shows[:, 1]
    no_state = 2 ** len(shape.ports)
    offered = legal[[side in "NW" for side in shape.ports]].all(axis=0)  # earlier tiles leave only legal values
    return digits[offered], np.where(legal.all(axis=0), states, no_state)[offered]


def _any_filling(shape: TileShape, rng: Random) -> list[int]:
    """Random digits, with none twice in a run and each port in a legal state; no digits if there are none."""
    with Sat() as sat:
        holds = sat.new(len(shape.white), 9)
        favourites = [[rng.randrange(9)] for _ in holds]
        sat.prefer(np.where(np.arange(9) == favourites, holds, -holds))
        sat.exactly(np.ones(len(holds), int), np.repeat(np.arange(len(holds)), 9), holds.ravel())
        values = dict(zip(shape.ports, sat.new(len(shape.ports)).tolist()))
        for cells, side, link in shape.runs:
            for first, second in combinations(cells, 2):
                sat.add(-holds[first], -holds[second])
            if link is None:
                continue
            for value, before in (-values[side], link.sum_for_0), (values[side], link.sum_for_1):
                own = before if side in "ES" else link.total - before
                sets = [digits for digits in link_sets(link, side) if digits in digit_sets(len(cells), own)]
                chosen = sat.new(len(sets))
                sat.clause([-value, *chosen])
                for literal, digits in zip(chosen, sets):
                    is_absent = ~_DIGITS[digits, 1:]
                    sat.add(-literal, -holds[cells][:, is_absent])
        found = sat.solve()
        return (found(holds).argmax(axis=1) + 1).tolist() if found else []


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """Tiles whose fillings are just the wanted ones. Every so many steps, it starts afresh on a random shape.

    A step frees the sums of a few runs, lists the fillings, and draws new sums from those that they give.
    """
    rng = Random(seed)
    noise = np.random.default_rng(seed)
    if not (shapes := _shapes(goal, rng)):
        return
    for start in range(0, steps, _STEPS_PER_SHAPE):
        shape = rng.choice(shapes)
        objective = AdaptiveCost(goal.tile, _STRAY_COST, _GROWTH)
        inner = [index for index, run in enumerate(shape.runs) if not run.link]
        written = _any_filling(shape, rng)  # one filling stands for the sums that it gives
        if not written:
            continue
        for step in range(start, min(start + _STEPS_PER_SHAPE, steps)):
            progress.report(f"annealing: step {step:,}")
            freed = rng.sample(inner, min(len(inner), rng.choice((2, 3))))
            sums = [None if index in freed else total for index, total in enumerate(_sums(shape, written))]
            if not (found := _fillings(shape, sums)):
                continue
            digits, states = found
            first, group = _grouped_by_sums(shape, digits, freed)
            size = len(objective.wanted)
            counts = np.bincount(group * size + states, minlength=len(first) * size).reshape(-1, size)
            costs = objective.costs(counts)
            if costs.min() == 0:
                picture = shape.picture(digits[first[costs.argmin()]].tolist())
                yield goal.drawn(with_sums(picture, shape.ports, links_of(goal.tiles)))
            costs[counts[:, :-1].sum(axis=1) == 0] += _NO_STATE_COST
            choice = draw(costs - _BONUS * _varying_cells(digits, first, group), _HEAT, noise)
            written = digits[first[choice]].tolist()
            if step % _ADAPT_EVERY == 0:
                objective.adapt(counts[choice].tolist())


def _sums(shape: TileShape, written: Sequence[int]) -> list[int]:
    """The sum of each run in a filling."""
    return [sum(written[cell] for cell in run.cells) for run in shape.runs]


def _grouped_by_sums(shape: TileShape, digits: Array, freed: Sequence[int]) -> tuple[Array, Array]:
    """Group fillings by their sums on the freed runs. Return the first of each group, and the group of each."""
    weights = np.zeros(len(shape.white), np.int64)
    for place, index in enumerate(freed):
        weights[shape.runs[index].cells] += _SUMS**place
    _, first, group = np.unique(digits @ weights, return_index=True, return_inverse=True)
    return first, group


def _varying_cells(digits: Array, first: Array, group: Array) -> Array:
    """For each group, the number of cells on which its fillings do not all agree."""
    differs = digits != digits[first[group]]
    masks = np.zeros(len(first), np.int64)
    np.bitwise_or.at(masks, group, differs @ (1 << np.arange(digits.shape[1])))
    counts: Array = np.bitwise_count(masks)
    return counts


def _from_digits(goal: Goal, picture: Picture) -> Tile | None:
    """The tile that has these digits as a filling, if on its own it has one for each wanted row, and no other."""
    pitch = goal.tiles.pitch
    ports = goal.tile.ports
    links = links_of(goal.tiles)
    if {len(picture), *map(len, picture)} != {pitch} or set("".join(picture)) - set("#123456789"):
        raise TileError(f"it must be a filling of {pitch} by {pitch}, with a # or a digit on each cell")
    shape = TileShape(picture, ports, links)
    written = [int(picture[row][column]) for row, column in shape.white]
    found = _fillings(shape, _sums(shape, written))
    may_fit = found is None or sorted(found[1]) == sorted(map(state_of, goal.tile.rows))
    return goal.drawn(with_sums(picture, ports, links)) if may_fit else None


METHOD = SearchMethod("annealing", search, steps=3000, pattern=TunedPattern("123456789", _from_digits))
