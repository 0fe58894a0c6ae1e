"""Processes that run jobs, and that can be stopped. A job is asked first, since a fresh process is slow to start."""

from __future__ import annotations

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from loky.backend.context import get_context

from reductions import plugins, progress
from reductions.puzzles import PUZZLES, load_plugin
from reductions.serving import jobs
from reductions.serving.jobs import Reply, refusal

_WORKERS = 3
_SECONDS_TO_STOP = 2
_STOP = None
_STOPPED = refusal("a newer request has ended this one", 409)
_LOST = refusal("the work on this formula broke off; it may need more memory than there is", 500)
Job = Callable[[Any], Reply]


class _StopError(BaseException):
    """No `except` of the library may take it for a failure of its own."""


def _work(pipe: Connection, plugin_files: list[Path]) -> None:
    def listen(_: str) -> None:
        if pipe.poll():
            raise _StopError

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for file in plugin_files:
        load_plugin(file)
    with suppress(_StopError), progress.listening(listen):
        for name in PUZZLES:  # so that all is imported and parsed before it is needed
            jobs.answer(jobs.board, jobs.Order("a", name))
    with suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            if (task := pipe.recv()) is _STOP:
                continue
            try:
                with progress.listening(listen):
                    reply = jobs.answer(*task)
            except _StopError:
                reply = _STOPPED
            pipe.send(reply)


class _Worker:
    def __init__(self) -> None:
        context = get_context("loky")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, plugins.files), daemon=True)
        self.process.start()
        theirs.close()

    def ask(self, job: Job, argument: object) -> Reply:
        try:
            self.pipe.send((job, argument))
            reply: Reply = self.pipe.recv()
        except (EOFError, OSError):
            return _LOST
        return reply

    def kill(self) -> None:
        self.process.terminate()
        self.process.join()


class Workers:
    """A request gets the worker that was used last, whose memory may hold its board. If all are busy, it ends the
    oldest job.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._all = [_Worker() for _ in range(_WORKERS)]
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._running: list[asyncio.Event] = []
        self._stopping: set[asyncio.Task[None]] = set()
        for worker in self._all:
            self._idle.put_nowait(worker)

    async def run(self, job: Job, argument: object, abandoned: Callable[[], Awaitable[object]]) -> Reply:
        """`abandoned` returns once nobody waits for the reply."""
        if len(self._running) >= _WORKERS:
            self._running.pop(0).set()
        self._running.append(displaced := asyncio.Event())
        worker = await self._idle.get()
        reply = asyncio.ensure_future(asyncio.to_thread(worker.ask, job, argument))
        reasons = [asyncio.ensure_future(it) for it in (displaced.wait(), abandoned())]
        try:
            done, _ = await asyncio.wait([reply, *reasons], timeout=self.seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for reason in reasons:
                reason.cancel()
            if displaced in self._running:
                self._running.remove(displaced)
            self._stopping.add(task := asyncio.create_task(self._release(worker, reply)))
            task.add_done_callback(self._stopping.discard)
        if reply in done:
            return reply.result()
        return _STOPPED if done else refusal(f"stopped after {self.seconds:g} s; the command line has no limit", 504)

    async def _release(self, worker: _Worker, reply: asyncio.Future[Reply]) -> None:
        if not reply.done():
            with suppress(OSError):
                await asyncio.wait([asyncio.ensure_future(asyncio.to_thread(worker.pipe.send, _STOP))], timeout=1)
            await asyncio.wait([reply], timeout=_SECONDS_TO_STOP)
        if not reply.done() or reply.result() is _LOST:
            worker.kill()
            self._all.remove(worker)
            self._all.append(worker := _Worker())
        self._idle.put_nowait(worker)

    def close(self) -> None:
        for task in self._stopping:
            task.cancel()
        for worker in self._all:
            worker.kill()
