"""Annealing over the sums of a Kakuro tile, on shapes that a SAT solver draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice, product
from random import Random

import networkx as nx
import numpy as np

from gadgets.kakuro.seam_runs import links_of, with_sums
from gadgets.pictures import Picture, TileError, line
from gadgets.tiles import OPPOSITE, SIDES, Tile
from reductions.support import progress
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Sat
from reductions.tiles.search.goal import Goal, SearchMethod, TunedPattern
from reductions.tiles.search.tuned.annealing import Scale, draw, state_of
from reductions.tiles.search.tuned.kakuro_shapes import TileShape, digit_sets, link_sets, table_of

_HEAT, _STRAY, _GROWTH = 0.12, 0.4, 0.4
_ADAPT_EVERY, _STEPS_PER_SHAPE = 5, 300
_MOST_PARTIAL_FILLINGS = 30_000
_BONUS = 0.1  # for each cell that differs between fillings; without it the ports drift apart
_ANY = (0b1111111110,)
_DIGITS = (np.arange(1 << 10)[:, None] >> np.arange(10) & 1).astype(bool)
_SHAPES_TRIED = 3000


def _shapes(goal: Goal, rng: Random) -> list[TileShape]:
    """Shapes that fit the seam, in which every white cell can pass something on."""
    pitch, ports = goal.tiles.pitch, goal.tile.ports
    links, ((longest,), *_) = links_of(goal.tiles), goal.tiles.numbers("longest", 1)
    with Sat() as sat:
        white = np.array(rng.sample(sat.new(pitch * pitch).tolist(), pitch * pitch)).reshape(pitch, pitch)
        sat.prefer(white.ravel())
        for lines, near, far in (white, "W", "E"), (white.T, "N", "S"):
            padded = np.pad(lines, ((0, 0), (1, 1)), constant_values=FALSE)
            for side, link in product((near, far), links):
                if side in ports:
                    length, inwards = (link.after, 1) if side == near else (link.before, -1)
                    cells = padded[link.line, ::inwards]
                    sat.add(np.append(cells[1 : length + 1], -cells[length + 1]))
                    cells[0] = -FALSE
            sat.add(-padded[:, 1:-1], padded[:, :-2], padded[:, 2:])
            sat.add(*(-lines[:, i : pitch - longest + i] for i in range(longest + 1)))
        for side in SIDES:
            edge = {"N": white[0], "E": white[:, -1], "S": white[-1], "W": white[:, 0]}[side]
            facing = [t for t in goal.tiles.tiles.values() if (OPPOSITE[side] in t.ports) == (side in ports)]
            for place in set(range(pitch)) - {link.line for link in links if side in ports}:
                if any(line(tile.planes[0], OPPOSITE[side])[place] != "#" for tile in facing):
                    sat.clause([-edge[place]])
        pictures = (tuple(map("".join, np.where(values(white), "1", "#"))) for values in sat.models(white))
        shapes = [TileShape(picture, ports, links) for picture in islice(pictures, _SHAPES_TRIED)]
    return [shape for shape in shapes if _conducts(shape)] or shapes


def _conducts(shape: TileShape) -> bool:
    """A cell joins two runs. One whose removal parts the runs always holds the same digit."""
    graph: nx.MultiGraph[int | str] = nx.MultiGraph()
    graph.add_edges_from((shape.runs[a].side or a, shape.runs[b].side or b) for a, b in shape.runs_of)
    return len(graph) > 0 and nx.is_connected(graph) and not nx.has_bridges(graph)


@cache
def _next_digits(sets: tuple[int, ...]) -> Array:
    table = np.zeros(1 << 10, np.int16)
    table[list(table_of(sets))] = list(table_of(sets).values())
    return table


def _fillings(shape: TileShape, sums: Sequence[int | None]) -> tuple[Array, Array] | None:
    """The digits and port state of each filling, if there are not too many. A run without a sum may have any."""
    tables = [
        _next_digits(link_sets(link, side) if link else _ANY if total is None else digit_sets(len(cells), total))
        for (cells, side, link), total in zip(shape.runs, sums)
    ]
    # A row holds the digits used so far in each run, and then the digit of each cell.
    rows = np.zeros((1, len(tables) + len(shape.white)), np.int16)
    for cell, (across, down) in enumerate(shape.runs_of):
        parent, digit = np.nonzero(_DIGITS[tables[across][rows[:, across]] & tables[down][rows[:, down]]])
        if len(parent) > _MOST_PARTIAL_FILLINGS:
            return None
        rows, bit = rows[parent], (1 << digit).astype(np.int16)
        rows[:, across] |= bit
        rows[:, down] |= bit
        rows[:, len(tables) + cell] = digit
    digits = rows[:, len(tables) :]
    shows = np.ones((len(shape.ports), 2, len(digits)), bool)
    for cells, side, link in shape.runs:
        if link:
            own = digits[:, cells].sum(axis=1)
            before_seam = own if side in "ES" else link.total - own
            shows[shape.ports.index(side)] &= [before_seam == link.sum_for_0, before_seam == link.sum_for_1]
    legal, states = shows[:, 0] | shows[:, 1], (1 << np.arange(len(shows))) @ shows[:, 1]
    offered = legal[[side in "NW" for side in shape.ports]].all(axis=0)
    return digits[offered], np.where(legal.all(axis=0), states, 2 ** len(shape.ports))[offered]


def _any_filling(shape: TileShape, rng: Random) -> list[int]:
    """Random digits, with none twice in a run and each port in a legal state; no digits if there are none."""
    with Sat() as sat:
        holds = sat.new(len(shape.white), 9)
        sat.prefer(np.where(np.arange(9) == [[rng.randrange(9)] for _ in holds], holds, -holds))
        sat.exactly(np.ones(len(holds), int), np.repeat(np.arange(len(holds)), 9), holds.ravel())
        values = dict(zip(shape.ports, sat.new(len(shape.ports)).tolist()))
        for cells, side, link in shape.runs:
            for first, second in combinations(cells, 2):
                sat.add(-holds[first], -holds[second])
            if link is None:
                continue
            for value, before in (-values[side], link.sum_for_0), (values[side], link.sum_for_1):
                own = before if side in "ES" else link.total - before
                sets = [s for s in link_sets(link, side) if s in digit_sets(len(cells), own)]
                chosen = sat.new(len(sets))
                sat.clause([-value, *chosen])
                for literal, digits in zip(chosen, sets):
                    sat.add(-literal, -holds[cells][:, [d - 1 for d in range(1, 10) if not digits >> d & 1]])
        found = sat.solve()
        return (found(holds).argmax(axis=1) + 1).tolist() if found else []


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """A step frees the sums of a few runs, lists the fillings, and draws new sums from those that they give."""
    rng, noise = Random(seed), np.random.default_rng(seed)
    shapes = _shapes(goal, rng)
    for start in range(0, steps if shapes else 0, _STEPS_PER_SHAPE):
        shape, scale = rng.choice(shapes), Scale(goal.tile, _STRAY, _GROWTH)
        inner = [index for index, run in enumerate(shape.runs) if not run.link]
        written = _any_filling(shape, rng)
        for step in range(start, min(start + _STEPS_PER_SHAPE, steps) if written else 0):
            progress.report(f"annealing: step {step:,}")
            freed = rng.sample(inner, min(len(inner), rng.choice((2, 3))))
            sums = [None if i in freed else sum(written[c] for c in run.cells) for i, run in enumerate(shape.runs)]
            if not (found := _fillings(shape, sums)):
                continue
            digits, states = found
            weights = np.zeros(len(written), np.int64)
            for place, index in enumerate(freed):
                weights[shape.runs[index].cells] += 46**place
            _, first, group = np.unique(digits @ weights, return_index=True, return_inverse=True)
            size = len(scale.wanted)
            counts = np.bincount(group * size + states, minlength=len(first) * size).reshape(-1, size)
            costs = scale.costs(counts)
            if costs.min() == 0:
                picture = shape.picture(digits[first[costs.argmin()]].tolist())
                yield goal.drawn(with_sums(picture, shape.ports, links_of(goal.tiles)))
            costs[counts[:, :-1].sum(axis=1) == 0] += 9
            varies = np.zeros(len(first), np.int64)
            np.bitwise_or.at(varies, group, (digits != digits[first[group]]) @ (1 << np.arange(len(written))))
            choice = draw(costs - _BONUS * np.bitwise_count(varies), _HEAT, noise)
            written = digits[first[choice]].tolist()
            if step % _ADAPT_EVERY == 0:
                scale.adapt(counts[choice].tolist())


def _from_digits(goal: Goal, picture: Picture) -> Tile | None:
    """The tile that has these digits as a filling, if on its own it has one for each wanted row, and no other."""
    pitch, ports, links = goal.tiles.pitch, goal.tile.ports, links_of(goal.tiles)
    if {len(picture), *map(len, picture)} != {pitch} or set("".join(picture)) - set("#123456789"):
        raise TileError(f"it must be a filling of {pitch} by {pitch}, with a # or a digit on each cell")
    shape = TileShape(picture, ports, links)
    written = [int(picture[row][column]) for row, column in shape.white]
    found = _fillings(shape, [sum(written[cell] for cell in run.cells) for run in shape.runs])
    may_fit = found is None or sorted(found[1]) == sorted(map(state_of, goal.tile.rows))
    return goal.drawn(with_sums(picture, ports, links)) if may_fit else None


METHOD = SearchMethod("annealing", search, steps=3000, pattern=TunedPattern("123456789", _from_digits))
