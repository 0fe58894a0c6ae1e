"""From a change of the formula to its new board in the browser: python -m benchmarks.serve"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import time

from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import head, row
from reductions.puzzles.catalogue import PUZZLES

_FOUR_CLAUSES = "(tea | coffee | juice) & (tea -> milk) & ~(coffee & milk) & (juice ^ sugar)"
_FIFTH = "sugar | milk", "~tea | ~juice", "coffee | sugar | ~milk", "tea | ~sugar | milk"


def _seconds_for(page: Page, formula: str) -> float:
    start = time.perf_counter()
    page.fill("#formula", formula)
    page.wait_for_function("() => !document.body.classList.contains('busy')")
    return time.perf_counter() - start


def _measure(page: Page, names: list[str]) -> None:
    head("A fifth clause", "Quickest", "Slowest")
    for name in names:
        page.select_option("#to", name)
        _seconds_for(page, _FOUR_CLAUSES)
        times = [_seconds_for(page, f"{_FOUR_CLAUSES} & ({clause})") for clause in _FIFTH]
        row([PUZZLES[name].title, f"{min(times):.2f} s", f"{max(times):.2f} s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only one puzzle, with no wait for the workers")
    quick = parser.parse_args().quick
    command = [sys.executable, "-m", "reductions", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            assert server.stdout
            address = server.stdout.readline()
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            time.sleep(0 if quick else 8)
            page.goto(address)
            _measure(page, ["akari"] if quick else list(PUZZLES))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
