"""Spreads tasks over the cores. The results are in order, and never depend on how many cores there are.

loky's workers do not run the caller's script again, so a program needs no `if __name__ == "__main__"`.
"""

from __future__ import annotations

import signal
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, wait
from importlib import import_module
from typing import TypeVar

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


def _pool() -> Executor:
    import loky

    pool: Executor = loky.get_reusable_executor(cores() - 1, timeout=_IDLE_SECONDS, initializer=_leave_ctrl_c_to_parent)
    return pool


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
    """This process takes its share too."""
    turns = cores() if len(tasks) > 1 else 1
    theirs = {index: _pool().submit(_run, work, task) for index, task in enumerate(tasks) if index % turns}
    try:
        with progress.showing(status):
            ours = {index: work(task) for index, task in enumerate(tasks) if index not in theirs}
        while wait(theirs.values(), _POLL_SECONDS).not_done:
            progress.report(status)
    finally:
        for future in theirs.values():
            future.cancel()
    return [theirs[index].result() if index in theirs else ours[index] for index in range(len(tasks))]
