"""The parts that a pzprv3 file is made of. Each puzzle's codec puts some of them together."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

import numpy as np

from reductions.boards.sums import OPEN, sum_key, sum_keys, sum_layers, sums_of
from reductions.boards.tokens import Lines, Words, grid_lines, natural
from reductions.boards.walls import edges_of, layers_within
from reductions.grid import Array
from reductions.rules.reading import NO_CLUE, QUESTION_MARK

MARKED = -3
HOLE = -4
_SIGNS = {NO_CLUE: ".", QUESTION_MARK: "-", MARKED: "#", HOLE: "*"}
_KEYS = {sign: key for key, sign in _SIGNS.items()} | {"+": NO_CLUE}  # a plus is the solver's own note of 'no mark'
_HEADER_SUMS = -3  # this minus its sum is the key of a header cell, which is one number and not a pair


def clue_lines(keys: Array) -> Iterator[bytes]:
    return grid_lines(keys, lambda key: _SIGNS.get(key) or str(key))


def region_lines(regions: Array) -> Iterator[bytes]:
    """Their count, and each cell's region. A cell in no region is -1."""
    yield f"{regions.max() + 1}\n".encode()
    yield from grid_lines(regions, str) if regions.min() >= 0 else clue_lines(regions)


def walled_lines(regions: Array, inner_walls: Array | None) -> Iterator[bytes]:
    """Only version 3.1, which lists the borders, can hold a wall inside a region."""
    if inner_walls is None:
        yield from region_lines(regions)
        return
    for walls in edges_of(regions, inner_walls):
        yield from grid_lines(walls.astype(np.uint8), str)


def shading_lines(answer: Array) -> Iterator[bytes]:
    return grid_lines(answer, lambda shaded: "#" if shaded else ".")


def sum_lines(layers: Mapping[str, Array]) -> Iterator[bytes]:
    def word(key: int) -> str:
        if key == OPEN:
            return "."
        return str(_HEADER_SUMS - key) if key < 0 else "{},{}".format(*sums_of(key))

    yield " ".join(["0", *map(str, layers["down"][0, 1:].tolist())]).encode() + b"\n"
    keys = sum_keys(layers)[1:]
    keys[:, 0] = _HEADER_SUMS - layers["across"][1:, 0].astype(np.int32)
    yield from grid_lines(keys, word)


class FileReader:
    """A cursor over what follows the board's size."""

    def __init__(self, lines: Lines, version: str, shape: tuple[int, int]) -> None:
        self.lines = lines
        self.version = version
        self.height, self.width = shape

    def cells(self, words: Words, what: str) -> Array:
        return self.lines.grid(self.height, self.width, words, what)

    def clues(self, signs: str, what: str = "the clues", largest: int | None = None) -> Array:
        """Numbers, and the keys of those signs that may stand among them."""
        known = {sign: _KEYS[sign] for sign in signs}
        if largest is None:
            words = Words(f"a number or one of {' '.join(signs)}", known, natural)
        else:
            known |= {str(number): number for number in range(largest + 1)}
            words = Words(f"one of {' '.join(known)}", known)
        return self.cells(words, what)

    def shading(self) -> Array:
        return self.cells(Words("one of # . + -", {"#": 1, ".": 0, "+": 0, "-": 0}), "the shading")

    def numbered_regions(self) -> Array:
        self.lines.integer("the number of regions")
        return self.cells(Words("a region's number", {".": NO_CLUE}, natural), "the regions")

    def walled(self) -> dict[str, Array]:
        """The regions. Version 3.1 gives their borders in place of their numbers, and so the walls inside them too."""
        if self.version != "pzprv3.1":
            return {"regions": self.numbered_regions()}
        bits = Words("0 or 1", {"0": 0, "1": 1})
        right = self.lines.grid(self.height, self.width - 1, bits, "the borders")
        below = self.lines.grid(self.height - 1, self.width, bits, "the borders")
        return layers_within(right > 0, below > 0)

    def skip_helper_marks(self) -> None:
        """After the answer, pzprjs may save crosses on edges, or dashes on cells. They are the solver's own notes."""
        words = self.lines.peek().split()
        if words and set(words) <= {"0", "-1"}:
            crosses = Words("0, or -1 for a cross", {"0": 0, "-1": 0})
            self.lines.grid(self.height, self.width - 1, crosses, "the crosses")
            self.lines.grid(self.height - 1, self.width, crosses, "the crosses")
        elif words and set(words) <= set(".-+") and len(self.lines) >= self.height:
            self.cells(Words("one of . - +", dict.fromkeys(".-+", 0)), "the helper marks")

    def sums(self, least: int) -> dict[str, Array]:
        lines = self.lines
        header = Words("a sum or -1", {}, lambda word: _pair(f"{word},{word}".replace(".", "0")))
        body = Words("a dot or ACROSS,DOWN", {".": OPEN}, _pair)
        rows = [lines.row(lines.take("the column sums").split(), self.width + 1, header)]
        for r in range(self.height):
            entries = lines.take(f"row {r + 1} of the clues").split()
            if len(entries) != self.width + 1:
                raise lines.error(f"expected {self.width + 1} entries in the row, found {len(entries)}")
            rows.append(np.append(lines.row(entries[:1], 1, header), lines.row(entries[1:], self.width, body)))
        return sum_layers(np.array(rows), least)


def _pair(word: str) -> int | None:
    found = re.fullmatch(r"(-1|[0-9]{1,9}),(-1|[0-9]{1,9})", word)
    return found and sum_key(int(found[1]), int(found[2]))
