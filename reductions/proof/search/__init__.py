"""Searches for new tiles. Every search is seeded and bounded in steps, and what it finds is proved."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from multiprocessing.synchronize import Event
from typing import NamedTuple

from gadgets.tiles import Picture, Tile
from reductions import progress
from reductions.errors import InputError
from reductions.proof.search import fivecells, kakuro, norinori, nurikabe, wildcards
from reductions.proof.search.goal import Goal


class Method(NamedTuple):
    name: str
    search: Callable[[Goal, int, int], Iterator[Picture]]
    steps: int  # for each seed, unless the user says otherwise


class Found(NamedTuple):
    tile: Tile
    seed: int


_WILDCARDS = Method("wildcards", wildcards.search, 100_000)
_METHODS = {
    "nurikabe": Method("counterexample-guided SAT", nurikabe.search, 2000),
    "kakuro": Method("annealing", kakuro.search, 3000),
    "norinori": Method("annealing", norinori.search, 1_000_000),
    "fivecells": Method("Gibbs sampling", fivecells.search, 5000),
}


def method_for(goal: Goal) -> Method:
    if goal.tile.picture:
        wildcards.choices(goal)
        return _WILDCARDS
    if goal.tiles.puzzle not in _METHODS:
        raise InputError(f"a search for {goal.tiles.puzzle} tiles needs a pattern with wildcards; give --pattern FILE")
    return _METHODS[goal.tiles.puzzle]


def attempt(goal: Goal, seed: int, steps: int | None = None) -> Tile | None:
    """One seed's search, in this process."""
    method = method_for(goal)
    return next(filter(None, map(goal.proved, method.search(goal, seed, steps or method.steps))), None)


def find(goal: Goal, seeds: range, steps: int | None = None, jobs: int | None = None) -> Found | None:
    """Search on all cores. The lowest seed that succeeds wins, so the result does not depend on their number."""
    method, context = method_for(goal), multiprocessing.get_context("spawn")
    stop, jobs = context.Event(), min(jobs or os.cpu_count() or 1, len(seeds))
    with ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(stop,)) as pool:
        try:
            for seed, future in [(seed, pool.submit(_work, goal, seed, steps)) for seed in seeds]:
                while not wait([future], timeout=0.2).done:
                    progress.report(f"searching by {method.name}: seed {seed} of {seeds[0]} to {seeds[-1]}")
                if tile := future.result():
                    return Found(tile, seed)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return None


_stops: list[Event] = []  # an event can reach a worker only as it starts


def _start_worker(stop: Event) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and sets the event
    _stops.append(stop)


def _work(goal: Goal, seed: int, steps: int | None) -> Tile | None:
    def give_up_if_told(_: str) -> None:
        if _stops[0].is_set():
            raise InterruptedError

    with progress.listening(give_up_if_told):
        return attempt(goal, seed, steps)
