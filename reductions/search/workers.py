"""Runs searches on all cores. Results come back in order, so that they do not depend on the number of cores."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from reductions import plugins, progress
from reductions.puzzles import load_plugin

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import Synchronized

Task = TypeVar("Task")
Result = TypeVar("Result")
_POLL_SECONDS = 0.2
_MOST_PROCESSES = 61  # Windows can wait for no more


class Workers:
    """Each batch has a number. A task gives up as soon as its batch is no longer the current one."""

    def __init__(self, pool: ProcessPoolExecutor, batch: Synchronized[int]) -> None:
        self._pool = pool
        self._batch = batch

    @contextmanager
    def results(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], status: Callable[[Task], str]
    ) -> Iterator[Iterator[Result]]:
        """What is unfinished at the end of the `with` block is given up."""
        futures = [(task, self._pool.submit(_work, self._batch.value, work, task)) for task in tasks]

        def in_order() -> Iterator[Result]:
            for task, future in futures:
                while not wait([future], timeout=_POLL_SECONDS).done:
                    progress.report(status(task))
                yield future.result()

        try:
            yield in_order()
        finally:
            self._batch.value += 1
            for _, future in futures:
                future.cancel()


@contextmanager
def started(jobs: int | None = None) -> Iterator[Workers]:
    context = multiprocessing.get_context("spawn")
    batch = context.Value("i", 0)
    processes = min(jobs or os.cpu_count() or 1, _MOST_PROCESSES)
    with ProcessPoolExecutor(processes, context, _start, (batch, plugins.files)) as pool:
        yield Workers(pool, batch)


_current: list[Synchronized[int]] = []  # shared memory can reach a worker only as it starts


def _start(batch: Synchronized[int], plugin_files: list[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends the batch
    _current.append(batch)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    for file in filter(Path.exists, plugin_files):
        load_plugin(file)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(batch: int, work: Callable[[Any], Result], task: object) -> Result:
    def give_up_if_told(_: str) -> None:
        if _current[0].value != batch:
            raise InterruptedError

    with progress.listening(give_up_if_told):
        return work(task)
