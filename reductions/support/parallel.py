"""Runs tasks on several cores. The results are in order, and never depend on how many cores there are.

The workers are loky's. They do not run the caller's script again, so a program needs no `if __name__ == "__main__"`.
They end with their parent however it ends, and leave Ctrl-C to it.
"""

from __future__ import annotations

import os
import pickle
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from reductions.support import progress
from reductions.support.errors import UndecidedError
from reductions.support.gc_pause import gc_paused

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Result = TypeVar("Result")
_MOST_FOR_SHORT_TASKS = 8
_MOST_PROCESSES = 60  # Windows can wait for no more
_IDLE_SECONDS = 20
_POLL_SECONDS = 0.2


def _nothing() -> None:
    pass


class Pool:
    """Worker processes, each of which first calls `prepare`. They start with the first task."""

    def __init__(self, size: int, prepare: Callable[[], object] = _nothing) -> None:
        self.size = size
        self._prepare = prepare
        self._executor: Any = None
        self._lock = threading.Lock()

    def submit(self, work: Callable[[Task], Result], task: Task) -> Future[Result]:
        """Have a worker call `work(task)`."""
        import loky

        # With psutil, loky replaces a worker that has grown. A large board does that, and no task is lost.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while some jobs")
        with self._lock, starting_workers():
            if self._executor is None:
                start = partial(_start_worker, _lifeline()[0], self._prepare)
                self._executor = loky.ProcessPoolExecutor(self.size, timeout=_IDLE_SECONDS, initializer=start)
            # loky watches a worker that it starts after a rest only from the next task on, so that is the real one.
            self._executor.submit(_nothing)
            future: Future[Result] = self._executor.submit(work, task)
        return future

    def stop(self) -> None:
        """Kill the workers, whatever they are doing. A later task gets new ones."""
        with self._lock:
            if self._executor:
                self._executor.shutdown(kill_workers=True)
            self._executor = None

    @contextmanager
    def results(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], status: Callable[[Task], str]
    ) -> Iterator[Iterator[Result]]:
        """Run long tasks, and give a `with` block an iterator over their results, in order.

        `status` gives the progress report while a task is waited for. A pool of one runs each task in this process,
        when its result is asked for. What is unfinished at the end of the block is given up.

        Raises:
            UndecidedError: if a worker is lost.
        """

        def here(task: Task) -> Result:
            with progress.showing(status(task)):
                return work(task)

        def awaited(task: Task, future: Future[Result]) -> Result:
            while not wait([future], _POLL_SECONDS).done:
                progress.report(status(task))
            return future.result()

        futures: list[Future[Result]] = []
        try:
            if self.size > 1:
                futures = [self.submit(work, task) for task in tasks]
            yield map(awaited, tasks, futures) if futures else map(here, tasks)
        except BrokenExecutor:
            self.stop()
            raise UndecidedError("undecided: a worker process was lost, perhaps for lack of memory") from None
        finally:
            if not all(future.done() for future in futures):
                self.stop()


@contextmanager
def own_pool(jobs: int | None = None, prepare: Callable[[], object] = _nothing) -> Iterator[Pool]:
    """A pool for one long job, on all cores unless `jobs` limits them. With one, the tasks run in this process."""
    pool = Pool(min(jobs or all_cores(), _MOST_PROCESSES), prepare)
    try:
        yield pool
    finally:
        pool.stop()


class _Process:
    """What belongs to this very process, and must not be used by a fork of it."""

    lifeline: tuple[Connection, Connection] | None = None
    shared_pool: Pool | None = None
    is_fork = False


def _lifeline() -> tuple[Connection, Connection]:
    """A pipe on which nothing is sent. Only this process holds its writing end, which closes when it ends."""
    if not _Process.lifeline:
        from multiprocessing import Pipe

        _Process.lifeline = Pipe(duplex=False)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=_disown_workers)
    return _Process.lifeline


def _disown_workers() -> None:
    """Make a fork work alone. It has the parent's locks and queues, without the threads that serve them."""
    from multiprocessing import process

    _lifeline()[1].close()
    _Process.is_fork = True
    vars(process)["_children"].clear()  # or it would try to join them as it exits


@contextmanager
def starting_workers() -> Iterator[None]:
    """Block Ctrl-C for a `with` block, so that a process started in it is deaf to it even while still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker as standard_tracker

    from loky.backend import resource_tracker

    resource_tracker.ensure_running()  # starting either would unblock the signal again
    standard_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Connection, prepare: Callable[[], object]) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    prepare()


def all_cores() -> int:
    """How many cores this process may use, which `LOKY_MAX_CPU_COUNT` limits. A worker of any pool has only its own."""
    import multiprocessing

    import loky

    return 1 if multiprocessing.parent_process() or _Process.is_fork else int(loky.cpu_count())


def cores() -> int:
    """How many cores `spread` uses."""
    return min(all_cores(), _MOST_FOR_SHORT_TASKS)


def shared_pool() -> Pool:
    """The pool for short tasks, which is kept from call to call. It leaves one core to this process."""
    _Process.shared_pool = _Process.shared_pool or Pool(cores() - 1)
    return _Process.shared_pool


def _load(module: str) -> None:
    """Import a module in a worker, and return nothing, as a module cannot be sent back."""
    import_module(module)


def warm_up(work: Callable[..., object]) -> None:
    """Let the workers import what they will need, while this process still has other things to do."""
    with suppress(BrokenExecutor):
        for _ in range(cores() - 1):
            shared_pool().submit(_load, work.__module__)


def _pickled(value: object) -> bytes:
    from loky.backend.reduction import dumps

    return bytes(dumps(value))


@gc_paused()
def _run_pickled(work: bytes, task: bytes) -> Any:
    return pickle.loads(work)(pickle.loads(task))


def spread(work: Callable[[Task], Result], tasks: Sequence[Task], status: str) -> list[Result]:
    """Run `work` on short tasks with the shared pool, and return the results in order.

    This process takes tasks too, among them the first, and any whose worker is lost. It reports `status` meanwhile.
    """
    waiting = deque(range(len(tasks)))
    results: dict[int, Result] = {}
    workers = min(cores(), len(tasks)) - 1 if len(tasks) > 1 else 0
    if workers:
        # loky would pickle on a thread of its own, while the work here fills caches in the very same objects.
        run = partial(_run_pickled, _pickled(work))
        pickled_tasks = {index: _pickled(tasks[index]) for index in range(1, len(tasks))}

    def feed_a_worker() -> None:
        while (index := _next(waiting)) is not None:
            results[index] = shared_pool().submit(run, pickled_tasks.pop(index)).result()

    index = _next(waiting)
    feeders = ThreadPoolExecutor(max(workers, 1))
    futures = [feeders.submit(feed_a_worker) for _ in range(workers)]
    try:
        with progress.showing(status):
            while index is not None:
                results[index] = work(tasks[index])
                index = _next(waiting)
        while wait(futures, _POLL_SECONDS).not_done:
            progress.report(status)
        for future in futures:
            try:
                future.result()
            except BrokenExecutor:
                shared_pool().stop()
    finally:
        waiting.clear()
        if not all(future.done() for future in futures):  # Ctrl-C or a timeout must not wait for them
            shared_pool().stop()
        feeders.shutdown(wait=False)
    with progress.showing(status):
        return [results[index] if index in results else work(task) for index, task in enumerate(tasks)]


def _next(waiting: deque[int]) -> int | None:
    """Take the next task's index, or None. Other threads take them too, so it cannot look first."""
    with suppress(IndexError):
        return waiting.popleft()
    return None
