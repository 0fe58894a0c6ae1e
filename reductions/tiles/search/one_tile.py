"""Finds one new tile for a set. Every search is seeded, and bounded in steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from gadgets.tiles import Tile, TileSet
from reductions.puzzles.catalogue import is_plugin, plugin_loader
from reductions.support.errors import InputError
from reductions.support.parallel import own_pool
from reductions.tiles.search import wildcards
from reductions.tiles.search.attempts import blank_of, tile_for
from reductions.tiles.search.goal import Goal, SearchMethod
from reductions.tiles.search.seams import seam_of_set
from reductions.tiles.search.search_space import SearchSpace, is_beyond_the_search

Judge = Callable[[TileSet, int], Tile | None]
"""Gets a set and the code of its new tile. Returns that tile with its fillings, if the set is right."""


class FoundTile(NamedTuple):
    tile: Tile
    seed: int


def method_for(goal: Goal, tuned: SearchMethod | None) -> SearchMethod:
    if goal.tile.picture:
        return wildcards.method(goal, tuned)
    if not (method := method_without_a_pattern(goal, tuned)):
        raise InputError(f"a search for {goal.tiles.puzzle} tiles needs a pattern with wildcards; give --pattern FILE")
    return method


def method_without_a_pattern(goal: Goal, tuned: SearchMethod | None) -> SearchMethod | None:
    kind = goal.stamper.kind
    has_large_regions = not is_plugin(kind) and SearchSpace(kind).has_rooms  # no room fits the seam of these
    if tuned or has_large_regions or is_beyond_the_search(kind) or goal.tiles.planes != kind.layer_names:
        return tuned
    return SearchMethod("counterexample-guided SAT", _from_the_rules, steps=1000)


def _from_the_rules(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    stamper = goal.stamper
    for side in goal.tile.ports:
        goal.alike(side)
    problem = SearchSpace(stamper.kind, goal.tiles.variants[0])
    seam = seam_of_set(problem, stamper, goal.tile.ports, lines_freed=seed % 3)
    return filter(None, [tile_for(problem, seam, blank_of(problem, stamper), goal.tile, seed, steps).tile])


def attempt(goal: Goal, method: SearchMethod, judge: Judge, seed: int, steps: int | None = None) -> Tile | None:
    """One seed's search, in this process."""
    for candidate in method.search(goal, seed, steps or method.steps):
        if tile := judge(goal.set_with(candidate), candidate.code):
            return tile
    return None


def find(
    goal: Goal, method: SearchMethod, judge: Judge, seeds: range, steps: int | None = None, jobs: int | None = None
) -> FoundTile | None:
    """Search on all cores. The lowest seed that succeeds wins."""

    def status(seed: int) -> str:
        return f"searching by {method.name}: seed {seed} of {seeds[0]} to {seeds[-1]}"

    work = partial(attempt, goal, method, judge, steps=steps)
    with own_pool(jobs, plugin_loader()) as pool, pool.results(work, seeds, status) as tiles:
        return next((FoundTile(tile, seed) for tile, seed in zip(tiles, seeds) if tile), None)
