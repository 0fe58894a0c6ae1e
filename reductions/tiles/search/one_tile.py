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
    """A tile that the judge accepted, and the seed that gave it."""

    tile: Tile
    seed: int


def method_for(goal: Goal, tuned: SearchMethod | None) -> SearchMethod:
    """Choose how to search for a tile.

    Args:
        goal: what is wanted.
        tuned: the puzzle's own search, if it has one.

    Returns:
        The search through wildcards if the goal has a pattern; else the tuned search; else the general one.

    Raises:
        InputError: if the pattern does not fit the set, or if there is none and no search can do without.
    """
    if goal.tile.picture:
        return wildcards.method(goal, tuned)
    if not (method := method_without_a_pattern(goal, tuned)):
        raise InputError(f"a search for {goal.tiles.puzzle} tiles needs a pattern with wildcards; give --pattern FILE")
    return method


def method_without_a_pattern(goal: Goal, tuned: SearchMethod | None) -> SearchMethod | None:
    """The tuned search if there is one, or else the general search if that can take the set."""
    kind = goal.stamper.kind
    has_large_regions = not is_plugin(kind) and SearchSpace(kind).has_rooms  # no room fits the seam of these
    if tuned or has_large_regions or is_beyond_the_search(kind) or goal.tiles.planes != kind.layer_names:
        return tuned
    return SearchMethod("counterexample-guided SAT", _from_the_rules, steps=1000)


def _from_the_rules(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """The general search, on the seam that the set's tiles show. It gives one candidate at most."""
    stamper = goal.stamper
    for side in goal.tile.ports:
        goal.alike(side)  # raises if the set does not show that port
    space = SearchSpace(stamper.kind, goal.tiles.variants[0])
    seam = seam_of_set(space, stamper, goal.tile.ports, lines_freed=seed % 3)
    tile, _ = tile_for(space, seam, blank_of(space, stamper), goal.tile, seed, steps)
    return iter([tile] if tile else [])


def attempt(goal: Goal, method: SearchMethod, judge: Judge, seed: int, steps: int | None = None) -> Tile | None:
    """Search with one seed, in this process, for the first candidate that the judge accepts."""
    for candidate in method.search(goal, seed, steps or method.steps):
        if tile := judge(goal.set_with(candidate), candidate.code):
            return tile
    return None


def find(
    goal: Goal, method: SearchMethod, judge: Judge, seeds: range, steps: int | None = None, jobs: int | None = None
) -> FoundTile | None:
    """Search for a tile with many seeds in parallel.

    Args:
        goal: what is wanted.
        method: from `method_for`.
        judge: says whether the set is right with a candidate in it.
        seeds: those to try.
        steps: the bound for each seed, or None for the method's own.
        jobs: how many processes to use, or None for one on each core.

    Returns:
        The tile of the first seed that succeeds, whatever the number of processes. None if no seed does.

    Raises:
        InputError: if the set has no tile that shows the seam of a wanted port.
        TileError: if a tuned search does not know the set's seam.
    """

    def status(seed: int) -> str:
        return f"searching by {method.name}: seed {seed} of {seeds[0]} to {seeds[-1]}"

    work = partial(attempt, goal, method, judge, steps=steps)
    with own_pool(jobs, plugin_loader()) as pool, pool.results(work, seeds, status) as tiles:
        return next((FoundTile(tile, seed) for tile, seed in zip(tiles, seeds) if tile), None)
