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
"""For each problem, its title and the request fields of an example."""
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
    """One way to build a puzzle's board."""

    words: str = ""  # as the menu describes it
    without: frozenset[str] = frozenset()  # the rules that are dropped
    tiles: str | None = None  # the tile set, or None to let the compiler choose


def _rules_in_words(puzzle: str, without: frozenset[str]) -> str:
    texts = [f"“{rule.text.removesuffix('.')}”" for rule in PUZZLES[puzzle].rulebook.rules if rule.name in without]
    return f"Without {listed(texts)}" if texts else "All rules, and the smallest board"


@cache
def variants_of(puzzle: str) -> dict[str, Variant]:
    """A puzzle's variants, by the names that stand in the page's address.

    There is one for each set of rules. If the puzzle has several tile sets, there is also one for each that is shipped.
    """
    if puzzle not in PUZZLES:
        raise InputError(f"there is no puzzle {quoted(puzzle)}")
    sets = own_sets(PUZZLES[puzzle])
    dropped = sorted({frozenset[str](), *(without for tiles in sets for without in tiles.variants)}, key=sorted)
    variants = {rules_text(without): Variant(_rules_in_words(puzzle, without), without) for without in dropped}
    if len(sets) <= 1:
        return variants
    for tiles in filter(is_shipped, sets):
        without = tiles.variants[0]
        gadgets = f"tiles of {tiles.pitch} by {tiles.pitch} cells" if tiles.listed else "a grid of wires"
        name = f"tiles {tiles.name}"
        words = f"Built from {gadgets} ({tiles.name})"
        if without:
            name += f", {rules_text(without)}"
            words += f". {_rules_in_words(puzzle, without)}"
        variants[name] = Variant(words, without, tiles.name)
    return variants


def variant_of(puzzle: str, name: str) -> Variant:
    """The variant with a name, or the default if that is empty. Raises `InputError` if there is no such."""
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
    """All that the page's menus offer, as data for its script."""
    puzzles = []
    for name, kind in PUZZLES.items():
        variants = {key: variant.words for key, variant in variants_of(name).items()}
        puzzles.append({"name": name, "title": kind.title, "variants": variants})
    problems = {
        name: {"title": title, "reads": problem_type(name).reads, "k": problem_type(name).k_means, "example": example}
        for name, (title, example) in PROBLEMS.items()
    }
    return {"puzzles": puzzles, "problems": problems, "examples": EXAMPLES, "downloads": DOWNLOADS}
