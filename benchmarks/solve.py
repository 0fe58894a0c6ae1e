"""The solver on published puzzles, beside puzzlekit, and on our own large boards: python -m benchmarks.solve"""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import reductions
from benchmarks.measure import ROOT, head, outside, reduce, row
from reductions.formats import pzprv3_file
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.catalogue import PUZZLES
from reductions.support.grid import Array

LIMIT = 15  # seconds for a board


class Timing(NamedTuple):
    first: float
    unique: float | None  # None unless the published answer came out, and was shown to be the only one


def timed(board: Board) -> Timing:
    start, first = time.perf_counter(), float(LIMIT)
    with suppress(reductions.UndecidedError):
        found = reductions.solutions(board.puzzle, timeout=LIMIT)
        right, first = np.array_equal(next(found).cells, board.answer), time.perf_counter() - start
        if right and next(found, None) is None:
            return Timing(first, time.perf_counter() - start)
    return Timing(first, None)


def _words(numbers: Array, none: str = "-") -> Array:
    return np.where(numbers < 0, none, numbers.astype(str))


def for_puzzlekit(puzzle: Puzzle) -> dict[str, Any]:
    grids = {"region_grid": _words(puzzle.layers["regions"])} if "regions" in puzzle.layer_names else {}
    if puzzle.name == "kakuro":
        sums = np.char.add(np.char.add(_words(puzzle.layers["down"], ""), ","), _words(puzzle.layers["across"], ""))
        grids["grid"] = np.where(np.pad(~puzzle.layers["blocks"], (1, 0)), "0", np.where(sums == ",", "-", sums))
    elif puzzle.name == "tilepaint":
        grids |= {"rows": _words(puzzle.layers["across"][1:, 0]), "cols": _words(puzzle.layers["down"][0, 1:])}
    else:
        grids["grid"] = _words(puzzle.layers.get("clues", np.full(puzzle.shape, -1)))
    height, width = grids["grid"].shape if "grid" in grids else puzzle.shape
    return {"num_rows": height, "num_cols": width, **{name: grid.tolist() for name, grid in grids.items()}}


def peer_total(python: str, boards: list[Board]) -> str:
    kind = boards[0].puzzle.name.replace("tilepaint", "tile_paint")
    jobs = "".join(json.dumps([kind, for_puzzlekit(board.puzzle), LIMIT]) + "\n" for board in boards)
    output = subprocess.check_output([python, Path(__file__).with_name("peer.py")], input=jobs, text=True)
    results = [json.loads(line.removeprefix("result")) for line in output.splitlines() if line.startswith("result")]
    return f"{sum(seconds for seconds, _ in results):.1f} s, {sum(solved for _, solved in results)} solved"


def published(folder: Path, peer: str | None) -> None:
    head("Published", "Shown unique", "Slowest of those", "All, to a first solution", "puzzlekit, the same")
    for name, kind in PUZZLES.items():
        if not (folder / f"{name}.jsonl").exists():
            continue
        entries = list(map(json.loads, (folder / f"{name}.jsonl").read_text().splitlines()))
        if "pzprv3_solved" not in entries[0]:  # plain grids, which only the tests read
            continue
        boards = [pzprv3_file.read(entry["pzprv3_solved"], entry["id"]) for entry in entries]
        timed(boards[0])  # as for the peer, imports are not counted
        timings = list(map(timed, boards))
        unique = [timing.unique for timing in timings if timing.unique is not None]
        theirs = peer_total(peer, boards) if peer and name != "fivecells" else ""
        total = f"{sum(timing.first for timing in timings):.1f} s"
        row([kind.title, f"{len(unique)} of {len(boards)}", f"{max(unique):.1f} s", total, theirs])


def cross_checks(folder: Path) -> None:
    head("`verify`", "uf20-01")
    for name, kind in PUZZLES.items():
        run = reduce("verify", "--to", name, folder / "uf20-01.cnf", "--json", "--timeout", "240", timeout=300)
        report = json.loads(run.output or '{"verdict": "undecided", "puzzle_solutions": 0}')
        row([kind.title, f"{report['verdict']}, {report['puzzle_solutions']} solutions ({run})"])


def all_ones(scratch: Path) -> None:
    head("Large Nurikabe", "Result", "Time and memory")
    clues = np.full((1001, 1001), -1)
    clues[1::2, 1::2] = 1
    reductions.write(PUZZLES["nurikabe"](without=(), clues=clues), board := scratch / "board.pzprv3")
    run = reduce("solve", board, "--count")
    row(["1001 by 1001, all 1s", f"{run.output.strip()} solution", run])


def large_mesh(scratch: Path) -> None:
    board = scratch / "board.pzprv3"
    reduce("--to", "nurikabe", ROOT / "formulas/mesh/mesh-1000.cnf", "-o", board, "-o", saved := scratch / "saved.json")
    run = reduce("solve", board, "-o", solved := scratch / "solved.pzprv3")
    model = list(map(int, reduce("decode", saved, solved).output.split()[1:-1]))
    broken = reductions.read(ROOT / "formulas/mesh/mesh-1000.cnf").broken(model)
    row(["mesh-1000, from a file", "decodes to no model" if broken else "decodes to a model", run])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzlekit", metavar="PYTHON", help="the Python of an environment that has puzzlekit")
    parser.add_argument("--quick", action="store_true", help="only the first board")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        all_ones(Path(scratch))
        if options.quick:
            return
        large_mesh(Path(scratch))
    if folder := outside("formulas/public"):
        cross_checks(folder)
    if folder := outside("real-puzzles"):
        published(folder, options.puzzlekit)


if __name__ == "__main__":
    main()
