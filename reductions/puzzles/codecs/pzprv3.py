"""The parts that a pzprv3 file is made of. The answer counts as one more layer."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from reductions.puzzles.board.answers import WallAnswer
from reductions.puzzles.board.planes import Layers
from reductions.puzzles.board.regions import layers_within, walls_of
from reductions.puzzles.codecs.cell_keys import CLUES, Keys
from reductions.puzzles.codecs.tokens import LineCursor, WordDecoder, grid_lines
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.grid import Array, natural

MARKED = -3
"""The key of a shaded or marked cell, in a grid that has the answer among the clues."""
HOLE = -4
_BANDS = 64  # the clues are written in so many, which keeps the temporary arrays small
_SIGNS = {NO_CLUE: ".", QUESTION_MARK: "-", MARKED: "#", HOLE: "*"}
_KEYS = {sign: key for key, sign in _SIGNS.items()} | {"+": NO_CLUE}  # a plus is the solver's own note of 'no mark'


def _word(key: int) -> str:
    return _SIGNS.get(key) or str(key)


class FileReader(NamedTuple):
    """A cursor over what follows the board's size."""

    lines: LineCursor
    version: str
    height: int
    width: int

    def cells(self, words: WordDecoder, what: str) -> Array:
        """The next grid, with a word for each cell. `what` names it in a message."""
        return self.lines.grid(self.height, self.width, words, what)

    def edges(self, words: WordDecoder, what: str, frame: int = 0) -> tuple[Array, Array]:
        """The next two grids: the upright edges, and the level ones. `frame` is 1 if they have the border too."""
        upright = self.lines.grid(self.height, self.width - 1 + 2 * frame, words, what)
        return upright, self.lines.grid(self.height - 1 + 2 * frame, self.width, words, what)

    def skip_helper_marks(self) -> None:
        """Pass over the solver's own notes, which may follow the answer: crosses on edges, or dashes on cells."""
        words = self.lines.peek().split()
        if words and set(words) <= {"0", "-1"}:
            self.edges(WordDecoder("0, or -1 for a cross", {"0": 0, "-1": 0}), "the crosses")
        elif words and set(words) <= set(".-+") and len(self.lines) >= self.height:
            self.cells(WordDecoder("one of . - +", dict.fromkeys(".-+", 0)), "the helper marks")


class FilePart(Protocol):
    """Some lines of a pzprv3 file, which spell some of the layers."""

    def write(self, layers: Layers) -> Iterator[bytes]:
        """This part's lines for a board, in chunks."""

    def read(self, file: FileReader) -> Layers:
        """Read this part's layers."""


class FileClues(NamedTuple):
    """Numbers, and the signs that may stand among them. With `#` among those, the answer stands there too."""

    signs: str = ".-"
    keys: Keys = CLUES
    unnumbered: str = "-"  # the file's sign for a clue without a number

    def write(self, layers: Layers) -> Iterator[bytes]:
        def word(key: int) -> str:
            return self.unnumbered if key == QUESTION_MARK else _word(key)

        key_bands = np.array_split(self.keys.of(layers), _BANDS)
        answer_bands = np.array_split(layers["answer"], _BANDS)
        for keys, answer in zip(key_bands, answer_bands):
            shown = np.where((answer > 0) & (keys == NO_CLUE), MARKED, keys) if "#" in self.signs else keys
            yield from grid_lines(shown, word)

    def read(self, file: FileReader) -> Layers:
        known = {sign.replace("-", self.unnumbered): _KEYS[sign] for sign in self.signs}
        if self.keys.largest is None:
            words = WordDecoder(f"a number or one of {' '.join(self.signs)}", known, natural)
        else:
            known |= {str(number): number for number in range(self.keys.largest + 1)}
            words = WordDecoder(f"one of {' '.join(known)}", known)
        height, width = file.height + self.keys.surplus, file.width + self.keys.surplus
        keys = file.lines.grid(height, width, words, "the board" if "#" in self.signs else "the clues")
        return {**self.keys.layers(np.where(keys == MARKED, NO_CLUE, keys)), "answer": keys == MARKED}


class FileRegions:
    """The regions: their count, and then each cell's region. A block is in none.

    Version 3.1 has their walls instead, and so can hold inner ones too.
    """

    def write(self, layers: Layers) -> Iterator[bytes]:
        if "inner_walls" in layers:
            for walls in walls_of(layers):
                yield from grid_lines(walls.astype(np.uint8), str)
            return
        regions = layers["regions"]
        has_blocks = "blocks" in layers and layers["blocks"].any()
        if has_blocks:
            blocks = layers["blocks"]
            regions = np.full(regions.shape, NO_CLUE)
            regions[~blocks] = np.unique(layers["regions"][~blocks], return_inverse=True)[1]
        yield f"{regions.max() + 1}\n".encode()
        yield from grid_lines(regions, _word if has_blocks else str)

    def read(self, file: FileReader) -> Layers:
        if file.version == "pzprv3.1":
            right, below = file.edges(WordDecoder("0 or 1", {"0": 0, "1": 1}), "the borders")
            return layers_within(right > 0, below > 0)
        file.lines.integer("the number of regions")
        return {"regions": file.cells(WordDecoder("a region's number", {".": NO_CLUE}, natural), "the regions")}


class FileShading:
    """An answer of shading, as a grid of its own with `#` for a shaded cell."""

    def write(self, layers: Layers) -> Iterator[bytes]:
        return grid_lines(layers["answer"], lambda shaded: "#" if shaded else ".")

    def read(self, file: FileReader) -> Layers:
        return {"answer": file.cells(WordDecoder("one of # . + -", {"#": 1, ".": 0, "+": 0, "-": 0}), "the shading")}


class FileDigits:
    """An answer of digits, as a grid of its own with a dot for none."""

    def write(self, layers: Layers) -> Iterator[bytes]:
        return grid_lines(layers["answer"], lambda digit: str(digit or "."))

    def read(self, file: FileReader) -> Layers:
        def digit(word: str) -> int | None:
            bare = re.sub(r"\[.*\]$", "", word)  # pencil marks stand in brackets, and other notes are signs
            number = 0 if bare in ("", *".+-=%") else natural(bare)
            return None if number is None else min(number, 255)  # a cell is one byte

        return {"answer": file.cells(WordDecoder("a digit or a dot", {}, digit), "the answer")}


class FileWalls:
    """An answer of walls: the upright edges, and then the level ones. The file has the frame's edges too."""

    def write(self, layers: Layers) -> Iterator[bytes]:
        right, below = WallAnswer().stacked(layers["answer"])
        yield from grid_lines(np.pad(right, ((0, 0), (1, 0))), str)
        yield from grid_lines(np.pad(below, ((1, 0), (0, 0))), str)

    def read(self, file: FileReader) -> Layers:
        bits = WordDecoder("0, 1, 2 or -1", {"0": 0, "1": 1, "2": 1, "-1": 0})  # the last two have a helper line
        upright, level = file.edges(bits, "the walls", frame=1)
        return {"answer": WallAnswer().cells({"right": upright[:, 1:], "below": level[1:]})}
