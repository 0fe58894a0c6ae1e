"""How long a clause's argument is: python -m benchmarks.explain"""

from __future__ import annotations

import argparse
import json

import gadgets
from benchmarks.measure import head, reduce, row
from reductions.puzzles.catalogue import PUZZLES


def _clause_of(tiles: str) -> str:
    """Two sets have an exactly-one in its place."""
    return "one3" if tiles in ("tapa", "numbered") else "clause"


def explanations(names: list[str]) -> None:
    head("Puzzle", "Steps for a clause's forbidden row", "Rule instances in a step")
    for name in names:
        sets = gadgets.SETS.get(name, (name,))
        runs = [reduce("gadgets", "why", tiles, _clause_of(tiles), "--json") for tiles in sets]
        arguments = [json.loads(run.output)["steps"] for run in runs]
        counts = ", ".join(f"{len(steps)} (`{tiles}`)" for tiles, steps in zip(sets, arguments))
        most = max(len(step["rules"]) for steps in arguments for step in steps)
        row([PUZZLES[name].title, counts, f"at most {most}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only one puzzle")
    explanations(["akari"] if parser.parse_args().quick else list(PUZZLES))


if __name__ == "__main__":
    main()
