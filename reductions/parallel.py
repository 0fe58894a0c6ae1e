"""Spreads tasks over the cores. The results are in order, and never depend on how many cores there are.

loky's workers do not run the caller's script again, so a program needs no `if __name__ == "__main__"`.
"""

from __future__ import annotations

import signal
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from reductions import progress
from reductions.gc_pause import gc_paused

Task = TypeVar("Task")
Result = TypeVar("Result")
_MOST = 8
_IDLE_SECONDS = 20
_POLL_SECONDS = 0.2


def cores() -> int:
    """A worker of somebody's pool has this one only."""
    import multiprocessing

    import loky

    return 1 if multiprocessing.parent_process() else min(int(loky.cpu_count()), _MOST)


def _pool() -> Any:
    import loky

    return loky.get_reusable_executor(cores() - 1, timeout=_IDLE_SECONDS, initializer=_leave_ctrl_c_to_parent)


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _load(module: str) -> None:
    import_module(module)


def warm_up(work: Callable[..., object]) -> None:
    """Let the workers import what they will need, while this process still has other things to do."""
    for _ in range(cores() - 1):
        _pool().submit(_load, work.__module__)


@gc_paused()
def _run(work: Callable[[Task], Result], task: Task) -> Result:
    return work(task)


def spread(work: Callable[[Task], Result], tasks: Sequence[Task], status: str) -> list[Result]:
    """This process takes tasks too, the first among them."""
    waiting = deque(enumerate(tasks))
    results: dict[int, Result] = {}

    def take(run: Callable[[Task], Result]) -> None:
        while item := _next(waiting):
            results[item[0]] = run(item[1])

    def in_a_worker(task: Task) -> Result:
        result: Result = pool.submit(_run, work, task).result()
        return result

    helpers = min(cores(), len(tasks)) - 1 if len(tasks) > 1 else 0
    pool: Any = _pool() if helpers else None  # loky has one for each thread
    first = _next(waiting)
    feeders = ThreadPoolExecutor(max(helpers, 1))
    futures = [feeders.submit(take, in_a_worker) for _ in range(helpers)]
    try:
        with progress.showing(status):
            results |= {0: work(first[1])} if first else {}
            take(work)
        while wait(futures, _POLL_SECONDS).not_done:
            progress.report(status)
        for future in futures:
            future.result()
    finally:
        waiting.clear()
        if not all(future.done() for future in futures):  # Ctrl-C or a timeout must not wait for them
            pool.shutdown(wait=False, kill_workers=True)
        feeders.shutdown(wait=False)
    return [results[index] for index in range(len(tasks))]


def _next(waiting: deque[Task]) -> Task | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
