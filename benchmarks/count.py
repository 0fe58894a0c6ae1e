"""How far `verify --count` reaches, on the meshes: python -m benchmarks.count"""

from __future__ import annotations

import argparse

from benchmarks.measure import ROOT, head, reduce, row
from reductions.puzzles.catalogue import PUZZLES

LIMIT = 60  # seconds for a board


def counts(names: list[str], sizes: list[int]) -> None:
    head("`verify --count`", *(f"mesh-{size}" for size in sizes))
    for name in names:
        options = ["--to", name, "--count", "--timeout", str(LIMIT)]
        runs = (reduce("verify", *options, ROOT / f"formulas/mesh/mesh-{size}.cnf") for size in sizes)
        cells = (f"{run.output.partition(':')[0]}, {run.seconds:.0f} s" for run in runs)
        row([PUZZLES[name].title, *cells])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only the smallest mesh, and three puzzles")
    quick = parser.parse_args().quick
    counts(list(PUZZLES)[:3] if quick else list(PUZZLES), [10] if quick else [100, 300])


if __name__ == "__main__":
    main()
