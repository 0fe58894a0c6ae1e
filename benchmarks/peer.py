"""Times puzzlekit on the boards that arrive as JSON lines. It runs in puzzlekit's own environment."""

from __future__ import annotations

import json
import sys
import time

import puzzlekit

if __name__ == "__main__":
    for index, line in enumerate(sys.stdin):
        kind, board, limit = json.loads(line)
        for _ in range(1 if index else 2):  # the first run pays for imports, so it is not counted
            start = time.perf_counter()
            result = puzzlekit.solve(board, kind, {"time_limit_sec": limit})
            seconds = time.perf_counter() - start
        print("result", json.dumps([seconds, result.is_solved]), flush=True)
