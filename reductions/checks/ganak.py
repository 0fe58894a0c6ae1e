"""Counts models with Ganak, a projected model counter.

Ganak cannot be interrupted, so it runs in a process of its own, which can be ended. That process reads its job from a
temporary file, and prints the count in hexadecimal.
"""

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
# The counter must not outlive us. However we end, its standard input closes, so a watchdog waits for that and kills it.
# The watchdog is a fork, as Ganak lets no other thread run.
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
    """Whether the `count` extra, which brings Ganak, is installed."""
    return find_spec("pyganak") is not None


def require_extra() -> None:
    """Raise `InputError`, with advice on installing, unless Ganak is there."""
    if not is_installed():
        raise InputError(
            "counting needs the count extra, which exists for Python 3.11 to 3.13 on Linux and on Macs with Apple "
            "silicon, and not for Windows, Intel Macs or Python 3.14 and newer. Where it exists, run in the project's "
            f"folder: {install_command('count')}. `reduce audit` proves the counts equal on any machine"
        )


def count(clauses: list[list[int]], variables: int, projection: list[int], deadline: float | None, what: str) -> int:
    """Count the assignments to some variables that extend to a model of the clauses.

    Args:
        clauses: over the variables from 1 to `variables`.
        variables: how many there are.
        projection: the variables whose assignments are counted.
        deadline: a reading of `time.monotonic`, or None for no limit.
        what: the name of what is counted, for messages.

    Raises:
        UndecidedError: if the time runs out, or the counter fails.
    """
    fixed = variables + 1  # one more variable, always true, so that the projection is never empty
    with TemporaryFile() as job, TemporaryFile() as result:
        pickle.dump(([*clauses, [fixed]], fixed, [*projection, fixed]), job)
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
    """Return once the counter has succeeded. Raises `UndecidedError` if it fails, or at the deadline."""
    while deadline is None or time.monotonic() < deadline:
        progress.report(f"counting {what}")
        with suppress(subprocess.TimeoutExpired):
            exit_status = process.wait(_POLL_SECONDS)
            if exit_status != 0:
                raise UndecidedError(f"the counter gave up on {what}, perhaps for lack of memory")
            return
    raise UndecidedError(f"the time ran out while counting {what}")
