"""Is what is over a limit refused at once? Below the limits, does ten times the size cost ten times as much?"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import reductions
from benchmarks import shapes
from benchmarks.measure import ROOT, head, reduce, row
from reductions.constructions.tilesets import tile_sets
from reductions.layout.estimates import least_squares
from reductions.layout.offers import Offers
from reductions.layout.source import Source
from reductions.puzzles.catalogue import puzzle_type

MESH = ROOT / "formulas" / "mesh"
Job = list[str | Path]


def _file(path: Path, clauses: shapes.Clauses) -> Path:
    path.write_text(shapes.dimacs(clauses))
    return path


def _over_limits(folder: Path) -> Iterator[tuple[str, Job]]:
    yield "`sparse norinori 14000 14000`", ["sparse", "norinori", "14000", "14000"]
    yield "`solve` on an empty Five Cells of 200 by 200", ["solve", "fivecells/200/200"]
    for size, options in (5000, ["--max-cells", "1000"]), (50_000, ["--max-cells", "1000"]), (20_000, []):
        path = _file(folder / "random.cnf", shapes.random_3sat(size, 0))
        yield f"{size:,} random clauses to Nurikabe {' '.join(options)}".strip(), ["--to", "nurikabe", path, *options]
    yield "mesh-1000 to Five Cells, as PDF", ["--to", "fivecells", MESH / "mesh-1000.cnf", "-o", folder / "mesh.pdf"]
    yield "one clause of 2,000,001 literals", ["--to", "kakuro", _file(folder / "wide.cnf", [[1] * 2_000_001])]


def _tenfold(folder: Path, times: int) -> Iterator[tuple[str, Job]]:
    board = folder / "board.pzprv3"
    chain = _file(folder / "chain.cnf", shapes.chain(2000 * times))
    yield "a chain of 2,000 clauses to Nurikabe", ["--to", "nurikabe", chain, "--solved", "-o", board]
    yield "`check` of that board", ["check", board]
    yield "`solve` of that board", ["solve", board, "--limit", "1"]
    yield "`sparse norinori 5000 1000`", ["sparse", "norinori", str(5000 * times), "1000", "-o", board]


def _margins() -> None:
    head("Random clauses", "Puzzle", "Estimated squares", "Squares")
    for size in 200, 500:
        formula = reductions.Formula(shapes.random_3sat(size, 0))
        for name in "nurikabe", "akari", "minesweeper":
            sets = tile_sets(puzzle_type(name), frozenset(), None)
            least = min(least_squares(Source(formula), Offers.of(tiles.tiles)) for tiles in sets)
            row([size, name, least, reductions.reduce(formula, name).stats["squares"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    with TemporaryDirectory() as name:
        head("Over a limit", "Exit code", "Time and memory")
        for title, job in _over_limits(Path(name)):
            run = reduce(*job)
            row([title, run.status, run])
            if quick:
                return
        once, tenfold = ({title: reduce(*job) for title, job in _tenfold(Path(name), times)} for times in (1, 10))
    head("Below the limits", "As named", "Ten times the size")
    for title in once:
        row([title, *(run if run.status == 0 else "failed" for run in (once[title], tenfold[title]))])
    _margins()


if __name__ == "__main__":
    main()
