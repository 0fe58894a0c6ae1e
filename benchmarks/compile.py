"""Board size, time and peak memory for every puzzle: python -m benchmarks.compile"""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks import shapes
from benchmarks.measure import ROOT, Run, head, outside, python, reduce, row
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.codecs.codec import codec_of

_BASELINE = """
import sys, networkx
graph = networkx.Graph()
for number, line in enumerate(open(sys.argv[1])):
    if line[0] not in "cp":
        graph.add_edges_from((~number, abs(int(word))) for word in line.split()[:-1])
assert networkx.check_planarity(graph)[0]
"""
_MESHES = (10, 30, 100, 300, 1000)


def _compiled(path: Path, board: Path, *options: str, repeat: int = 1) -> tuple[dict[str, int], Run]:
    run = reduce(path, *options, "-o", board, "--format", "stats", repeat=repeat)
    return json.loads(run.output or "{}"), run


def squares(named: dict[str, Path], scratch: Path, seed: int) -> None:
    head("Formula", "Squares", "For each clause", "Fresh mesh", "Time and memory")
    fresh, options = scratch / "fresh.cnf", ("--to", "nurikabe", "--tiles", "nurikabe18")
    families = {"chain": (shapes.chain, 20_000), "hub": (shapes.hub, 2000), "tree": (shapes.tree, 1000)}
    families |= {"rings": (shapes.rings, 1000), "random": (shapes.random_3sat, 200)}
    drawn = {}
    for name, (family, size) in families.items():
        drawn[f"{name}-{size}"] = scratch / f"{name}.cnf"
        drawn[f"{name}-{size}"].write_text(shapes.dimacs(family(size, seed)))
    for name, path in (named | drawn).items():
        stats, run = _compiled(path, scratch / "board.pzprv3", *options)
        other: int | str = ""
        if name.startswith("mesh"):
            fresh.write_text(shapes.dimacs(shapes.mesh(stats["clauses"], seed)))
            other = _compiled(fresh, scratch / "board.pzprv3", *options)[0]["squares"]
        row([name, stats["squares"], f"{stats['squares'] / stats['clauses']:.1f}", other, run])


def puzzles(named: dict[str, Path], scratch: Path) -> None:
    chosen = {name: named[name] for name in ("cube", "mesh-100", "mesh-1000", "uf20-01") if name in named}
    head("Cells", *chosen)
    for kind in PUZZLES.values():
        board = scratch / ("board.pzprv3" if codec_of(kind) and "total" not in kind.given else "board.txt")
        results = (_compiled(path, board, "--to", kind.name) for path in chosen.values())
        row([kind.title, *(f"{stats['cells']:,} ({run})" if stats else "refused" for stats, run in results)])


def speed(scratch: Path) -> None:
    head("To a Nurikabe file", "Ours", "Baseline", "Ratio")
    for name in "small/cube", "mesh/mesh-1000", "mesh/mesh-10000":
        path, repeat = ROOT / "formulas" / f"{name}.cnf", 9 if "cube" in name else 2
        baseline = python("-c", "import networkx, numpy" if "cube" in name else _BASELINE, path, repeat=repeat)
        stats, run = _compiled(path, scratch / "board.pzprv3", "--to", "nurikabe", repeat=repeat)
        row([f"{path.stem}, {stats['cells']:,} cells", run, baseline, f"{run.seconds / baseline.seconds:.1f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="for the freshly drawn formulas")
    parser.add_argument("--quick", action="store_true", help="only the cube, in every puzzle")
    options = parser.parse_args()
    named = {"cube": ROOT / "formulas/small/cube.cnf"}
    with tempfile.TemporaryDirectory() as folder:
        if options.quick:
            return puzzles(named, Path(folder))
        named |= {f"mesh-{size}": ROOT / f"formulas/mesh/mesh-{size}.cnf" for size in _MESHES}
        if satlib := outside("formulas/public/uf20-01.cnf"):
            named["uf20-01"] = satlib
        squares(named, Path(folder), options.seed)
        puzzles(named, Path(folder))
        speed(Path(folder))


if __name__ == "__main__":
    main()
