"""The longest waits, cold and with a warm cache: python -m benchmarks.waits [PART]... [--checkout FOLDER]

With `--checkout`, the same jobs run on the source in another folder, so that two versions can be compared.
"""

from __future__ import annotations

import argparse
import json
import os
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks import shapes
from benchmarks.measure import ROOT, Run, head, outside, reduce, row
from reductions.puzzles.catalogue import PUZZLES

CUBE = ROOT / "formulas/small/cube.cnf"
MESH = ROOT / "formulas/mesh"


def _cold_and_warm(scratch: Path, *job: str | Path) -> tuple[Run, Run]:
    os.environ["REDUCTIONS_CACHE"] = mkdtemp(dir=scratch)
    return reduce(*job), reduce(*job)


def _random(scratch: Path, clauses: int, seed: int) -> Path:
    (path := scratch / "random.cnf").write_text(shapes.dimacs(shapes.random_3sat(clauses, seed)))
    return path


def effort(scratch: Path, puzzles: list[str]) -> None:
    def compiled(path: Path, effort: int = 1) -> tuple[int, Run]:
        run = reduce("--to", "nurikabe", path, "--effort", str(effort), "--format", "stats")
        return json.loads(run.output)["squares"], run

    head("`--effort 3`", "Fewer squares", "Times as long")
    for path in filter(None, [outside("formulas/public/uf20-01.cnf"), MESH / "mesh-1000.cnf"]):
        usual_squares, usual_run = compiled(path)
        fewer_squares, longer_run = compiled(path, effort=3)
        row([path.stem, f"{1 - fewer_squares / usual_squares:.1%}", f"{longer_run.seconds / usual_run.seconds:.1f}"])
    squares = [compiled(_random(scratch, 87, seed))[0] for seed in range(10)]
    print(f"\nten random formulas: {min(squares):,} to {max(squares):,} squares, mean {mean(squares):,.0f}")


def lessons(scratch: Path, puzzles: list[str]) -> None:
    head("The cube", "Lesson", "again", "`audit`", "again")
    for name in puzzles:
        reduce("--to", name, CUBE, "-o", saved := scratch / "cube.json")
        lesson = _cold_and_warm(scratch, "explain", "--to", name, CUBE)
        runs = *lesson, *_cold_and_warm(scratch, "audit", saved)
        row([PUZZLES[name].title, *(f"{run.seconds:.1f} s" if run.status == 0 else "failed" for run in runs)])


def sheets(scratch: Path, puzzles: list[str]) -> None:
    head("Thirty sheets as PDF", "At first", "again")
    job = "worksheet", "--to", "kakuro", "--students", "30", "-o", scratch / "a.pdf", "--key", scratch / "key.pdf"
    row(["Kakuro", *_cold_and_warm(scratch, *job)])


def large(scratch: Path, puzzles: list[str]) -> None:
    head("Large jobs", "2,000 random clauses", "20,000 random clauses", "mesh-100 as PNG")
    for name in puzzles:
        runs = [reduce("--to", name, _random(scratch, it, 0), "--format", "stats", timeout=20) for it in (2000, 20_000)]
        outcomes = [{0: "compiled", 2: "refused"}.get(run.status if run.status is not None else -1) for run in runs]
        picture = reduce("--to", name, MESH / "mesh-100.cnf", "-o", scratch / "board.png")
        row([PUZZLES[name].title, *(f"{it or 'stopped'}, {run}" for it, run in zip(outcomes, runs)), picture])


def main() -> None:
    parts = {part.__name__: part for part in (effort, lessons, sheets, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; default all")
    parser.add_argument("--to", action="append", help="only this puzzle")
    parser.add_argument("--checkout", type=Path)
    parser.add_argument("--quick", action="store_true", help="only one lesson")
    options = parser.parse_args()
    if options.checkout:
        os.chdir(options.checkout)
    with TemporaryDirectory() as scratch:
        for name in ["lessons"] if options.quick else options.parts or parts:
            parts[name](Path(scratch), ["akari"] if options.quick else options.to or list(PUZZLES))


if __name__ == "__main__":
    main()
