"""Runs a command as a whole process, and prints tables."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
# A child starts with its parent's peak memory, so a small process in between starts the one that is measured.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
try:
    done = subprocess.run(sys.argv[2:], capture_output=True, text=True, timeout=float(sys.argv[1]))
    output, status = done.stdout, done.returncode
except subprocess.TimeoutExpired:
    output, status = "", None
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([time.perf_counter() - start, peak, output, status]))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    status: int | None  # None if it ran out of time

    def __str__(self) -> str:
        return f"{self.seconds:.{1 if self.seconds >= 1 else 2}f} s, {self.megabytes:,.0f} MB"


def python(*args: str | Path, timeout: float = 600, repeat: int = 1, program: str | Path = sys.executable) -> Run:
    """The fastest of some runs."""
    command = [sys.executable, "-c", _LAUNCHER, str(timeout), program, *args]
    return min(Run(*json.loads(subprocess.check_output(command))) for _ in range(repeat))


def reduce(*args: str | Path, timeout: float = 600, repeat: int = 1) -> Run:
    return python("-m", "reductions", *args, timeout=timeout, repeat=repeat)


def outside(name: str) -> Path | None:
    """A file that is not ours to ship, if REDUCTIONS_SHARED names the folder with it."""
    if folder := os.environ.get("REDUCTIONS_SHARED"):
        return Path(folder).absolute() / name
    print(f"skipping {name}: REDUCTIONS_SHARED is not set", file=sys.stderr)
    return None


def head(*titles: str) -> None:
    print()
    row(titles)
    row(["---"] * len(titles))


def row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |", flush=True)
