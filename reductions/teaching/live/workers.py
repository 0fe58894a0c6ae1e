"""A pool of processes that run jobs, and that can be stopped.

A job is first asked to stop, which it notices at its next progress report. Its process is killed only if it does not,
since a fresh one is slow to start.
"""

from __future__ import annotations

import asyncio
import signal
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from loky.backend.context import get_context

from reductions.puzzles.catalogue import PUZZLES, plugin_loader
from reductions.support import parallel, progress
from reductions.teaching.live import jobs
from reductions.teaching.live.jobs import Reply, refusal

_WORKERS = 3
_SECONDS_TO_WAIT = 0.3  # for a free worker, before another job is ended
_SECONDS_TO_STOP = 2  # for a job that was asked to, before its worker is killed
_STOP = None  # the message that asks
_STOPPED = refusal("a newer request has ended this one", 409)
_LOST = refusal("the work on this formula broke off; it may need more memory than there is", 500)
Job = Callable[[Any], Reply]


class _StopError(BaseException):
    """Unwinds a job that was asked to stop. It is no `Exception`, so the library cannot catch it by mistake."""


def _work(pipe: Connection, load_plugins: Callable[[], None]) -> None:
    """A worker's life: warm up, and then reply to each task. Any message interrupts what it is doing."""

    def listen(_: str) -> None:
        if pipe.poll():
            raise _StopError

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    load_plugins()
    with suppress(_StopError), progress.listening(listen):
        for name in PUZZLES:  # so that all is imported and parsed before it is needed
            jobs.answer(jobs.board, jobs.PageRequest("a", name))
    with suppress(EOFError, ConnectionError):  # the server has gone
        while True:
            task = pipe.recv()
            if task is _STOP:  # its job has ended already
                continue
            try:
                with progress.listening(listen):
                    reply = jobs.answer(*task)
            except _StopError:
                reply = _STOPPED
            pipe.send(reply)


async def _first_of(*futures: asyncio.Future[Any], seconds: float) -> set[asyncio.Future[Any]]:
    """Wait for any of the futures, and return those that are done. That is none if the time runs out."""
    done, _ = await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    return done


class _Worker:
    """The server's end of one process."""

    def __init__(self) -> None:
        context = get_context("loky")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, plugin_loader()), daemon=True)
        with parallel.starting_workers():
            self.process.start()
        theirs.close()
        self._writer = ThreadPoolExecutor(1)

    def tell(self, message: object) -> None:
        """Send a task or a stop, without blocking.

        One thread writes them all, so a stop neither overtakes its job nor lands in the middle of it.
        """
        self._writer.submit(self.pipe.send, message)

    def reply(self) -> Reply:
        """Block until the reply comes, or the process dies."""
        try:
            reply: Reply = self.pipe.recv()
        except (EOFError, OSError):
            return _LOST
        return reply

    def kill(self) -> None:
        self.process.terminate()
        self.process.join()
        self._writer.shutdown(wait=False, cancel_futures=True)


class Workers:
    """Shares a few processes among the requests, and gives each job so many seconds.

    A request gets the worker that was used last, whose memory may hold its board. If all are busy, it ends the
    oldest job.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._all = [_Worker() for _ in range(_WORKERS)]
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._running: list[asyncio.Future[Any]] = []  # the `ended` of each job, the oldest first
        self._stopping: set[asyncio.Task[None]] = set()
        for worker in self._all:
            self._idle.put_nowait(worker)

    async def run(self, job: Job, argument: object, abandoned: Callable[[], Awaitable[object]]) -> Reply:
        """Run a job in a worker, and return its reply, or a refusal if it is stopped.

        `abandoned` returns once nobody waits for the reply.
        """
        ended = asyncio.ensure_future(abandoned())  # a newer request cancels it, with the same effect
        try:
            worker = await self._free_worker(ended)
            return await self._ask(worker, (job, argument), ended) if worker else _STOPPED
        finally:
            ended.cancel()

    async def _free_worker(self, ended: asyncio.Future[Any]) -> _Worker | None:
        """Wait for a worker, and end other jobs if need be. None if this request has ended first.

        It waits a moment before it ends another job, as its own request may be dropped already.
        """
        free = asyncio.ensure_future(self._idle.get())
        seconds = _SECONDS_TO_WAIT
        while not await _first_of(free, ended, seconds=seconds):
            if oldest := next((job for job in self._running if not job.done()), None):
                oldest.cancel()
            seconds = _SECONDS_TO_STOP + _SECONDS_TO_WAIT
        was_still_waiting = free.cancel()
        return None if was_still_waiting else free.result()

    async def _ask(self, worker: _Worker, task: tuple[Job, object], ended: asyncio.Future[Any]) -> Reply:
        """Give a worker a task, and wait for its reply, the end of the request, or the time limit."""
        worker.tell(task)
        reply = asyncio.ensure_future(asyncio.to_thread(worker.reply))
        self._running.append(ended)
        try:
            done = await _first_of(reply, ended, seconds=self.seconds)
        finally:
            self._running.remove(ended)
            release = asyncio.create_task(self._release(worker, reply))
            self._stopping.add(release)
            release.add_done_callback(self._stopping.discard)
        if reply in done:
            return reply.result()
        return _STOPPED if done else refusal(f"stopped after {self.seconds:g} s; the command line has no limit", 504)

    async def _release(self, worker: _Worker, reply: asyncio.Future[Reply]) -> None:
        """Make a worker idle again. One that has died, or does not stop in time, is replaced."""
        if not reply.done():
            worker.tell(_STOP)
            await asyncio.wait([reply], timeout=_SECONDS_TO_STOP)
        if not reply.done() or reply.result() is _LOST:
            worker.kill()
            self._all.remove(worker)
            worker = _Worker()
            self._all.append(worker)
        self._idle.put_nowait(worker)

    def close(self) -> None:
        """Kill all the workers."""
        for task in self._stopping:
            task.cancel()
        for worker in self._all:
            worker.kill()
