"""Board sizes of circuits and graphs: python -m benchmarks.families"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

import reductions
from benchmarks import circuits
from benchmarks.measure import head, outside, row
from reductions.puzzles import PUZZLES

_HEADLINES = ("adder:128", "comparator:128", "gate_chain:300", "multiplier:12", "grid_colouring:10")
_PUBLIC = (
    "circuits/c432.bench",
    "circuits/c880.bench",
    "formulas/public/ssa0432-003.cnf",
    "formulas/public/uf20-01.cnf",
)
_LINEAR = ("adder", "comparator", "gate_chain", "cycle_colouring")
_TILED = [name for name in PUZZLES if name not in ("heyawake", "tilepaint")]


def _formula(name: str) -> reductions.Formula:
    """The member of a family, named like `adder:128`."""
    family, size = name.split(":")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / family
        path.write_text(circuits.FAMILIES[family](int(size)))
        return reductions.read(path)


def sizes(formulas: dict[str, reductions.Formula]) -> None:
    head("Formula", "Squares as Five Cells", "Cells as Nurikabe")
    for name, formula in formulas.items():
        squares = reductions.reduce(formula, "fivecells").stats["squares"]
        row([name, squares, reductions.reduce(formula, "nurikabe").stats["cells"]])


def growth(puzzles: list[str], size: int) -> None:
    head(f"Cells at size {10 * size}, over those at {size}", *_LINEAR)
    for puzzle in puzzles:
        ratios = []
        for family in _LINEAR:
            small, large = (
                reductions.reduce(_formula(f"{family}:{n}"), puzzle).stats["cells"] for n in (size, 10 * size)
            )
            ratios.append(f"{large / small:.1f}")
        row([PUZZLES[puzzle].title, *ratios])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only one small adder")
    parser.add_argument("--growth", nargs="*", choices=_TILED, help="how area grows in these puzzles, or in all")
    options = parser.parse_args()
    if options.quick:
        return sizes({"adder:2": _formula("adder:2")})
    if options.growth is not None:
        return growth(options.growth or _TILED, 12)
    formulas = {name: _formula(name) for name in _HEADLINES}
    sizes(formulas | {path.stem: reductions.read(path) for path in map(outside, _PUBLIC) if path})


if __name__ == "__main__":
    main()
