"""The time to prove each set, and to discover a set: python -m benchmarks.prove"""

from __future__ import annotations

import argparse
import tempfile
from importlib.resources import files
from pathlib import Path

import gadgets
from benchmarks.measure import ROOT, head, reduce, row
from reductions.constructions.tilesets import SHIPPED
from reductions.puzzles.catalogue import PUZZLES


def proofs(names: list[str], scratch: Path) -> None:
    head("`gadgets prove`", "Tiles", "Result", "Time and memory")
    for name in names:
        tiles = gadgets.load(name)
        # A set may have its puzzle's name, which would stand for all its sets.
        (path := scratch / "set.txt").write_text(gadgets.dump(tiles))
        run = reduce("gadgets", "prove", "-q", path if tiles.listed else name)
        result = "proved" if f"{name}: proved" in run.output else "faulty"
        argued = ", with an argument" if "argued" in run.output else ""
        row([f"`{name}`", len(tiles.tiles) or len(tiles.pieces), result + argued, run])


def _is_discovered(name: str) -> bool:
    return (files("gadgets.discovered") / f"{name}.txt").is_file()


def discoveries(scratch: Path, seeds: range) -> None:
    head(f"`gadgets discover`, seeds {seeds[0]} to {seeds[-1]}", "Each finds", "Time on both cores")
    for name, kind in PUZZLES.items():
        if any(map(_is_discovered, gadgets.SETS.get(name, ()))):
            command = "gadgets", "discover", name, "-o", scratch / "set.txt"
            runs = [reduce(*command, "--seed", str(seed)) for seed in seeds]
            found = {run.output.removeprefix("set: ").replace(f" for {name}", "").partition(",")[0] for run in runs}
            row([kind.title, ", or ".join(sorted(found)), f"{min(runs).seconds:.0f} to {max(runs).seconds:.0f} s"])


def discoveries_with_regions(scratch: Path) -> None:
    head("`gadgets discover --only-needed`", "Time on both cores")
    folder = ROOT / "docs/examples/puzzles"
    jobs: dict[str, tuple[str | Path, ...]] = {
        "Chocona": ("chocona",),
        "Regional Akari": ("regionalakari",),
        "Aqre, `--without connected`": ("aqre", "--without", "connected"),
        "Chocona, `--from chocona-drawn.txt`": ("chocona", "--from", folder / "chocona-drawn.txt"),
    }
    for title, job in jobs.items():
        plugin = folder / f"{job[0]}.py"
        run = reduce("gadgets", "discover", *job, "--plugin", plugin, "--only-needed", "-o", scratch / "set.txt")
        row([title, f"{run.seconds:.0f} s" if run.status == 0 else "failed"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only one set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.quick:
            return proofs(SHIPPED[-1:], Path(folder))
        proofs(SHIPPED, Path(folder))
        discoveries(Path(folder), range(3))
        discoveries_with_regions(Path(folder))


if __name__ == "__main__":
    main()
