"""What the live page offers. A request picks among these by name, so it can name no file."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from reductions.errors import InputError, quoted, rules_text
from reductions.output import SUFFIXES
from reductions.puzzles import PUZZLES
from reductions.tilesets import is_shipped, own_sets

EXAMPLES = {
    "Drinks": "(tea | coffee | juice) & (tea -> milk) & ~(coffee & milk) & (juice ^ sugar)",
    "Weather": "(rain -> wet) & (rain | sun) & ~(sun & wet)",
    "One clause": "a | b | c",
    "No model": "(a | b) & (a -> b) & (b -> a) & ~(a & b)",
    "A half adder": "sum <-> (a ^ b)\ncarry <-> (a & b)",
    "Wires that cross": "(a | b | c) & (~a | ~b | c) & (a | ~b | ~c)",
    "DIMACS": "p cnf 3 2\n1 -2 0\n2 3 0",
}


class Variant(NamedTuple):
    without: frozenset[str] = frozenset()
    tiles: str | None = None


@cache
def variants_of(puzzle: str) -> dict[str, Variant]:
    if puzzle not in PUZZLES:
        raise InputError(f"there is no puzzle {quoted(puzzle)}")
    sets = own_sets(PUZZLES[puzzle])
    dropped = sorted({frozenset[str](), *(it for tiles in sets for it in tiles.variants)}, key=sorted)
    variants = {rules_text(without): Variant(without) for without in dropped}
    for tiles in filter(is_shipped, sets) if len(sets) > 1 else ():
        without = tiles.variants[0]
        variants[f"tiles {tiles.name}" + f", {rules_text(without)}" * bool(without)] = Variant(without, tiles.name)
    return variants


def variant_of(puzzle: str, name: str) -> Variant:
    variants = variants_of(puzzle)
    if name and name not in variants:
        raise InputError(f"{PUZZLES[puzzle].title} has no variant {quoted(name)}")
    return variants.get(name, Variant())


def menu() -> dict[str, Any]:
    puzzles = [{"name": name, "title": it.title, "variants": list(variants_of(name))} for name, it in PUZZLES.items()]
    return {"puzzles": puzzles, "examples": EXAMPLES, "suffixes": list(SUFFIXES)}
