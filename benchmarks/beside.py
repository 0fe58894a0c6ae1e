"""This checkout beside an earlier commit, so that each ratio comes from one run: python -m benchmarks.beside COMMIT"""

from __future__ import annotations

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
import venv
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import ROOT, Run, head, outside, python, row
from reductions.puzzles import PUZZLES

_LINK = "https://puzz.link/p?nurikabe/5/5/g5k2o1k3g"
_SOLVE_PUBLISHED = """
import contextlib, json, pathlib, sys, reductions
for line in open(sys.argv[1]):
    pathlib.Path("board.pzprv3").write_text(json.loads(line)["pzprv3_solved"])
    with contextlib.suppress(reductions.UndecidedError):
        list(reductions.solutions(reductions.read_board("board.pzprv3").puzzle, timeout=15))
"""


class Pair(NamedTuple):
    earlier: Run
    now: Run

    def cells(self) -> list[object]:
        return [self.earlier, self.now, f"{self.earlier.seconds / self.now.seconds:.1f}"]


class Beside:
    """A commit that is installed in the current folder."""

    def __init__(self, commit: str) -> None:
        venv.create("earlier", with_pip=True)
        self.commit = commit
        self.python = Path("earlier/bin/python").absolute()
        subprocess.run([self.python, "-m", "pip", "install", "-q", f"git+{ROOT.as_uri()}@{commit}"], check=True)
        for package in "reductions", "gadgets":  # as pip has done for the other side
            compileall.compile_dir(ROOT / package, quiet=1)
        names = python("-c", "from reductions.puzzles import PUZZLES; print(*PUZZLES)", program=self.python).output
        self.puzzles = [PUZZLES[name] for name in names.split()]

    def head(self, title: str, *more: str) -> None:
        head(title, f"`{self.commit}`", "Now", "Times as fast", *more)

    def run(self, *args: str | Path, repeat: int = 1) -> Pair:
        """The two take turns, so that a busy minute slows both."""
        turns = [(python(*args, program=self.python), python(*args)) for _ in range(repeat)]
        return Pair(*map(min, zip(*turns)))

    def reduce(self, *args: str | Path, repeat: int = 1) -> Pair:
        return self.run("-m", "reductions", *args, repeat=repeat)


def start_up(beside: Beside) -> None:
    beside.head("Start-up", "Times `import numpy`")
    numpy = python("-c", "import numpy", repeat=15)
    pair = beside.reduce("solve", _LINK, repeat=15)
    row(["`solve`, 5 by 5", *pair.cells(), f"{pair.now.seconds / numpy.seconds:.1f}"])


def compiling(beside: Beside, jobs: list[tuple[Path, str]]) -> None:
    beside.head("Compiling", "Cells, as a share")
    for path, name in jobs:
        pair = beside.reduce("--to", name, path, "-o", "board.pzprv3", "--format", "stats", repeat=3)
        earlier, now = (json.loads(run.output)["cells"] for run in pair)
        row([f"{path.stem} to {PUZZLES[name].title}", *pair.cells(), f"{now / earlier:.2f}"])


def verifying(beside: Beside, path: Path) -> None:
    beside.head(f"`verify` on {path.stem}")
    pairs = []
    for kind in beside.puzzles:
        pairs.append(beside.reduce("verify", "--to", kind.name, path))
        if not all(run.output.startswith("equal") for run in pairs[-1]):
            sys.exit(f"{kind.title} was not verified: {pairs[-1]}")
        row([kind.title, *pairs[-1].cells()])
    totals = (Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs), "", 0) for runs in zip(*pairs))
    row(["Together", *Pair(*totals).cells()])


def published(beside: Beside, folder: Path) -> None:
    beside.head("All solutions of the published")
    for kind in beside.puzzles:
        row([kind.title, *beside.run("-c", _SOLVE_PUBLISHED, folder / f"{kind.name}.jsonl", repeat=2).cells()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="of this repository, such as f20bf03, the first release")
    parser.add_argument("--quick", action="store_true", help="only the start-up")
    options = parser.parse_args()
    mesh = ROOT / "formulas/mesh/mesh-1000.cnf"
    satlib = outside("formulas/public/uf20-01.cnf")
    puzzles = outside("real-puzzles")
    # Inside the checkout, both would import its code.
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        beside = Beside(options.commit)
        start_up(beside)
        if options.quick:
            return
        compiling(beside, [(mesh, "nurikabe"), (mesh, "heyawake"), *([(satlib, "kakuro")] if satlib else [])])
        if satlib and puzzles:
            verifying(beside, satlib)
            published(beside, puzzles)


if __name__ == "__main__":
    main()
