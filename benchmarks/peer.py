"""Times puzzlekit on the boards that arrive as JSON lines. It runs in puzzlekit's own environment."""

from __future__ import annotations

import json
import signal
import sys
import time
from typing import Any

import puzzlekit


def timed(kind: str, board: dict[str, Any], limit: int) -> tuple[float, bool]:
    """Its own limit covers the search only, so an alarm covers the building of the model."""
    start = time.perf_counter()
    signal.alarm(limit)
    try:
        solved = bool(puzzlekit.solve(board, kind, {"time_limit_sec": limit}).is_solved)
        signal.alarm(0)
    except KeyboardInterrupt:
        solved = False
    return min(time.perf_counter() - start, limit), solved


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    jobs = [json.loads(line) for line in sys.stdin]
    timed(*jobs[0])  # pays for the imports
    for job in jobs:
        print("result", json.dumps(timed(*job)), flush=True)
