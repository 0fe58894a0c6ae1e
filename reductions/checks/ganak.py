"""Counts models with Ganak. It cannot be interrupted, so it runs in a process of its own, which can be ended."""

from __future__ import annotations

import pickle
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from tempfile import TemporaryFile

from reductions.support import progress
from reductions.support.errors import InputError, UndecidedError, install_command

CERTAINTY = "Ganak's counts are right with high probability, not for certain"
_POLL_SECONDS = 0.2
# However we end, the counter's standard input closes. A fork waits for that, as Ganak lets no thread run.
_PROGRAM = """
import os, pickle, signal, sys
counting = os.getpid()
if not os.fork():
    os.read(0, 1)
    if os.getppid() == counting:
        os.kill(counting, signal.SIGKILL)
    os._exit(0)
import pyganak
sys.set_int_max_str_digits(0)
with open(int(sys.argv[1]), "rb") as file:
    clauses, variables, shown = pickle.load(file)
counter = pyganak.Counter()
counter.new_vars(variables)
counter.add_clauses(clauses)
counter.set_sampling_set(shown)
print(hex(counter.count()))
"""


def is_installed() -> bool:
    return find_spec("pyganak") is not None


def require_extra() -> None:
    if not is_installed():
        raise InputError(
            "counting needs the count extra, which exists for Python 3.11 to 3.13 on Linux and on Macs with Apple "
            "silicon, and not for Windows, Intel Macs or Python 3.14 and newer. Where it exists, run in the project's "
            f"folder: {install_command('count')}. `reduce audit` proves the counts equal on any machine"
        )


def count(clauses: list[list[int]], variables: int, shown: list[int], deadline: float | None, what: str) -> int:
    """How many values of the shown variables extend to a model. The deadline is a time of `time.monotonic`."""
    fixed = variables + 1  # so that something is shown
    with TemporaryFile() as job, TemporaryFile() as result:
        pickle.dump(([*clauses, [fixed]], fixed, [*shown, fixed]), job)
        job.seek(0)
        command = [sys.executable, "-P", "-c", _PROGRAM, str(job.fileno())]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=result, stderr=subprocess.DEVNULL, pass_fds=[job.fileno()]
        ) as process:
            try:
                _wait_for(process, deadline, what)
            finally:
                process.kill()
        result.seek(0)
        return int(result.read().split()[-1], 16)


def _wait_for(process: subprocess.Popen[bytes], deadline: float | None, what: str) -> None:
    while deadline is None or time.monotonic() < deadline:
        progress.report(f"counting {what}")
        with suppress(subprocess.TimeoutExpired):
            if process.wait(_POLL_SECONDS):
                raise UndecidedError(f"the counter gave up on {what}, perhaps for lack of memory")
            return
    raise UndecidedError(f"the time ran out while counting {what}")
