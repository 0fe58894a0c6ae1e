"""The pool in which searches run. Its workers know the plug-ins that this process has loaded."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from reductions.puzzles import plugins
from reductions.puzzles.catalogue import load_plugin
from reductions.support import parallel

_MOST_PROCESSES = 60  # Windows can wait for no more


@contextmanager
def started(jobs: int | None = None) -> Iterator[parallel.Pool]:
    """With one job, or one core, the search runs in this process."""
    pool = parallel.Pool(min(jobs or parallel.all_cores(), _MOST_PROCESSES), partial(_load, plugins.files))
    try:
        yield pool
    finally:
        pool.stop()


def _load(plugin_files: list[Path]) -> None:
    for file in filter(Path.exists, plugin_files):
        load_plugin(file)
