"""What the live page offers. A request picks among these by name, so it can name no file."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from reductions.constructions.reduction import Reduction
from reductions.constructions.tilesets import is_shipped, own_sets
from reductions.formula.problems.posing import problem_type
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.codecs.codec import codec_of
from reductions.support.errors import InputError, listed, quoted, rules_text

EXAMPLES = {
    "Drinks": "(tea | coffee | juice) & (tea -> milk) & ~(coffee & milk) & (juice ^ sugar)",
    "Weather": "(rain -> wet) & (rain | sun) & ~(sun & wet)",
    "One clause": "a | b | c",
    "No model": "(a | b) & (a -> b) & (b -> a) & ~(a & b)",
    "A half adder": "sum <-> (a ^ b)\ncarry <-> (a & b)",
    "Wires that cross": "(a | b | c) & (~a | ~b | c) & (a | ~b | ~c)",
    "DIMACS": "p cnf 3 2\n1 -2 0\n2 3 0",
}
_AUSTRALIA = "WA-NT WA-SA NT-SA NT-Q SA-Q\nSA-NSW SA-V Q-NSW NSW-V"
_HOUSE = "a-b b-c c-d d-a a-e b-e"
_PRISM = "a-b b-c c-a x-y y-z z-x\na-x b-y c-z"
PROBLEMS = {
    "colouring": ("Colouring", {"formula": _AUSTRALIA, "k": "3"}),
    "independent-set": ("Independent set", {"formula": _HOUSE, "k": "2"}),
    "vertex-cover": ("Vertex cover", {"formula": _HOUSE, "k": "3"}),
    "hamiltonian-cycle": ("Hamiltonian cycle", {"formula": _PRISM}),
    "queens": ("Queens", {"formula": "", "k": "4"}),
    "sudoku": ("Sudoku", {"formula": "1 . . .\n. . 2 .\n. 3 . .\n. . . ."}),
}
"""Each with its title, and an example."""
DOWNLOADS = {
    ".svg": "Picture (SVG)",
    ".png": "Picture (PNG)",
    ".pdf": "Page to print (PDF)",
    ".tex": "Figure for LaTeX (TikZ)",
    ".txt": "Board as text",
    ".url": "Link to puzz.link",
    ".pzprv3": "File for puzzle editors (pzprv3)",
    ".json": "Saved reduction, to decode a solution (JSON)",
    ".plan": "Plan of the wires, to edit (text)",
}


class Variant(NamedTuple):
    words: str = ""
    without: frozenset[str] = frozenset()
    tiles: str | None = None


def _rules_in_words(puzzle: str, without: frozenset[str]) -> str:
    texts = [f"“{rule.text.removesuffix('.')}”" for rule in PUZZLES[puzzle].rulebook.rules if rule.name in without]
    return f"Without {listed(texts)}" if texts else "All rules, and the smallest board"


@cache
def variants_of(puzzle: str) -> dict[str, Variant]:
    """By the names that stand in the page's address."""
    if puzzle not in PUZZLES:
        raise InputError(f"there is no puzzle {quoted(puzzle)}")
    sets = own_sets(PUZZLES[puzzle])
    dropped = sorted({frozenset[str](), *(it for tiles in sets for it in tiles.variants)}, key=sorted)
    variants = {rules_text(without): Variant(_rules_in_words(puzzle, without), without) for without in dropped}
    for tiles in filter(is_shipped, sets) if len(sets) > 1 else ():
        without = tiles.variants[0]
        gadgets = f"tiles of {tiles.pitch} by {tiles.pitch} cells" if tiles.listed else "a grid of wires"
        words = f"Built from {gadgets} ({tiles.name})" + f". {_rules_in_words(puzzle, without)}" * bool(without)
        variants[f"tiles {tiles.name}" + f", {rules_text(without)}" * bool(without)] = Variant(
            words, without, tiles.name
        )
    return variants


def variant_of(puzzle: str, name: str) -> Variant:
    variants = variants_of(puzzle)
    if name and name not in variants:
        raise InputError(f"{PUZZLES[puzzle].title} has no variant {quoted(name)}")
    return variants.get(name, Variant())


def downloads_of(reduction: Reduction) -> list[str]:
    """The suffixes of the formats that a board has."""
    has_codec = codec_of(reduction.kind) is not None
    offered = {".plan": reduction.plan is not None, ".url": has_codec, ".pzprv3": has_codec and not reduction.without}
    return [suffix for suffix in DOWNLOADS if offered.get(suffix, True)]


def menu() -> dict[str, Any]:
    puzzles = [
        {"name": name, "title": kind.title, "variants": {key: it.words for key, it in variants_of(name).items()}}
        for name, kind in PUZZLES.items()
    ]
    problems = {
        name: {"title": title, "reads": problem_type(name).reads, "k": problem_type(name).k_means, "example": example}
        for name, (title, example) in PROBLEMS.items()
    }
    return {"puzzles": puzzles, "problems": problems, "examples": EXAMPLES, "downloads": DOWNLOADS}
