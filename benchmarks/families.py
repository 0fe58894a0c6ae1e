"""Board sizes of circuits and graphs: python -m benchmarks.families"""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import reductions
from benchmarks import circuits, fiction
from benchmarks.measure import head, outside, row
from reductions.puzzles.catalogue import PUZZLES

_HEADLINES = ("half_adders:1", "adder:128", "comparator:128", "gate_chain:300", "multiplier:12", "grid_colouring:10")
_PUBLIC = (
    "circuits/c432.bench",
    "circuits/c880.bench",
    "formulas/public/ssa0432-003.cnf",
)
_SIZES = {
    "gate_chain": (30, 300),
    "adder": (12, 120),
    "comparator": (12, 120),
    "cycle_colouring": (12, 120),
    "parity": (30, 300),
    "one_clause": (30, 300),
    "window": (12, 120),
    "random_circuit": (20, 200),
    "multiplier": (3, 8),
    "grid_cover": (4, 12),
    "grid_colouring": (3, 7),
}
_TILED = [name for name in PUZZLES if name not in ("heyawake", "tilepaint")]


def _formula(name: str) -> reductions.Formula:
    """The member of a family, named like `adder:128`."""
    family, size = name.split(":")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / family
        path.write_text(circuits.FAMILIES[family](int(size)))
        return reductions.read(path)


def _headlines() -> Iterator[tuple[str, reductions.Formula]]:
    yield from ((name, _formula(name)) for name in _HEADLINES)
    yield from ((path.stem, reductions.read(path)) for path in map(outside, _PUBLIC) if path)
    yield "random_clauses:500", _formula("random_clauses:500")


def _audited(formula: reductions.Formula, puzzle: str) -> tuple[reductions.Reduction, float]:
    """With the seconds that compiling took."""
    start = time.perf_counter()
    reduction = reductions.reduce(formula, puzzle)
    seconds = time.perf_counter() - start
    if not (audit := reductions.audit(reduction)):
        raise SystemExit(str(audit))
    return reduction, seconds


def headlines(formulas: dict[str, reductions.Formula], with_fiction: bool) -> None:
    head("Formula", "Squares as Five Cells", "Cells as Nurikabe", "Time as Nurikabe", *["fiction"] * with_fiction)
    for name, formula in formulas.items():
        (fivecells, _), (nurikabe, seconds) = _audited(formula, "fivecells"), _audited(formula, "nurikabe")
        is_circuit = formula.wording and formula.wording.definitions
        peer = [fiction.squares(formula) if is_circuit else ""] if with_fiction else []
        row([name, fivecells.stats["squares"], nurikabe.stats["cells"], f"{seconds:.1f} s", *peer])


def wide(puzzles: list[str]) -> None:
    """Thousands of cells at the larger size, and in brackets how many times those at the smaller."""
    titles = (f"{family}:{large} ({small})" for family, (small, large) in _SIZES.items())
    head("Thousands of cells", *titles, "Longest shape", "Slowest")
    for puzzle in puzzles:
        entries, shapes = [], []
        times: list[float] = []
        for family, sizes in _SIZES.items():
            boards, seconds = zip(*(_audited(_formula(f"{family}:{size}"), puzzle) for size in sizes))
            small, large = (board.stats["cells"] for board in boards)
            entries.append(f"{round(large / 1000):,} ({large / small:.1f})")
            shapes += [board.stats["plan"] for board in boards if board.stats["squares"] > 100]
            times += seconds
        longest = max(max(shape) / min(shape) for shape in shapes)
        row([PUZZLES[puzzle].title, *entries, f"{longest:.1f}", f"{max(times):.1f} s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only one small adder")
    parser.add_argument("--fiction", action="store_true", help="lay the circuits out with fiction too")
    parser.add_argument("--wide", nargs="*", choices=_TILED, help="every family at two sizes, in these puzzles or all")
    options = parser.parse_args()
    if options.quick:
        headlines({"adder:2": _formula("adder:2")}, options.fiction)
    elif options.wide is not None:
        wide(options.wide or _TILED)
    else:
        headlines(dict(_headlines()), options.fiction)


if __name__ == "__main__":
    main()
