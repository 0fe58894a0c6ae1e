"""The boards of known problems, and of hard formulas: python -m benchmarks.problems"""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from pysat.formula import CNF

import reductions
from benchmarks.measure import ROOT, head, reduce, row
from reductions.checks.testsets.hardness import hardness

_EXAMPLES = ROOT / "formulas" / "examples"
_HARD_SUDOKU = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."  # Arto Inkala's
_PROBLEMS: dict[str, list[str | Path]] = {
    "Australia, 3 colours": ["colouring", _EXAMPLES / "australia.txt"],
    "the museum, a cover of 3": ["vertex-cover", _EXAMPLES / "museum.txt", "-k", "3"],
    "Petersen, 3 colours": ["colouring", _EXAMPLES / "petersen.col"],
    "Petersen, an independent set of 4": ["independent-set", _EXAMPLES / "petersen.col", "-k", "4"],
    "Petersen, a Hamiltonian cycle": ["hamiltonian-cycle", _EXAMPLES / "petersen.col"],
    "8 queens": ["queens", "-k", "8"],
    "a Sudoku with 21 givens": ["sudoku", "-e", _HARD_SUDOKU],
}


def _problems(quick: bool) -> None:
    head("Problem", "Variables", "Clauses", "Minesweeper", "Nurikabe", "Slower of the two")
    for name, arguments in list(_PROBLEMS.items())[: 1 if quick else None]:
        runs = [reduce("--to", to, "--format", "stats", "--problem", *arguments) for to in ("minesweeper", "nurikabe")]
        stats = [json.loads(run.output) for run in runs]
        shapes = [f"{it['height']} by {it['width']}" for it in stats]
        row([name, str(stats[0]["variables"]), str(stats[0]["clauses"]), *shapes, f"{max(runs).seconds:.1f} s"])


def _conflicts(board: Path) -> int:
    clauses = CNF(from_string=reductions.export(reductions.read_board(board))).clauses
    return hardness(reductions.Formula(clauses))["conflicts"]


def _generated(quick: bool) -> None:
    head("Ten Minesweepers", "Conflicts on the formula", "On the board", "Time to generate")
    sizes = ("--size", "5", "--count", "1") if quick else ("--size", "50", "--count", "5")
    for kind in [], ["--hard"]:
        with tempfile.TemporaryDirectory() as folder:
            run = reduce("generate", "--to", "minesweeper", "--solutions", "0,1", *sizes, *kind, "-o", folder)
            lines = list(map(json.loads, Path(folder, "manifest.jsonl").read_text().splitlines()))
            on_formula = median(line["hardness"]["conflicts"] for line in lines)
            on_board = median(_conflicts(Path(folder, line["file"])) for line in lines)
        row([f"`{' '.join([*kind, *sizes[:2]])}`", f"{on_formula:,.0f}", f"{on_board:,.0f}", f"{run.seconds:.0f} s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only small ones")
    quick = parser.parse_args().quick
    _problems(quick)
    _generated(quick)


if __name__ == "__main__":
    main()
