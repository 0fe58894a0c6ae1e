"""Finds one new tile for a set. Every search is seeded, and bounded in steps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from gadgets.tiles import Tile, TileSet
from reductions.errors import InputError
from reductions.search import polishing, wildcards, workers
from reductions.search.drafts import has_only_marks_on_symbols
from reductions.search.goal import Goal, Method

Judge = Callable[[TileSet, int], Tile | None]
"""Gets a set and the code of its new tile. Returns that tile with its fillings, if the set is right."""


class Found(NamedTuple):
    tile: Tile
    seed: int


def method_for(goal: Goal, tuned: Method | None) -> Method:
    kind = goal.stamper.kind
    if goal.tile.picture:
        return wildcards.method(goal, tuned)
    if tuned:
        return tuned
    if has_only_marks_on_symbols(kind):
        return polishing.METHOD
    raise InputError(f"a search for {kind.name} tiles needs a pattern with wildcards; give --pattern FILE")


def attempt(goal: Goal, method: Method, judge: Judge, seed: int, steps: int | None = None) -> Tile | None:
    """One seed's search, in this process."""
    for candidate in method.search(goal, seed, steps or method.steps):
        if tile := judge(goal.set_with(candidate), candidate.code):
            return tile
    return None


def find(
    goal: Goal, method: Method, judge: Judge, seeds: range, steps: int | None = None, jobs: int | None = None
) -> Found | None:
    """Search on all cores. The lowest seed that succeeds wins."""

    def status(seed: int) -> str:
        return f"searching by {method.name}: seed {seed} of {seeds[0]} to {seeds[-1]}"

    work = partial(attempt, goal, method, judge, steps=steps)
    with workers.started(jobs) as pool, pool.results(work, seeds, status) as tiles:
        return next((Found(tile, seed) for tile, seed in zip(tiles, seeds) if tile), None)
