"""How the cells of a board are written in the text format. A cell's clue and answer make one key, which has a word."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reductions.puzzles.board.declaring import MARK
from reductions.puzzles.board.planes import Layers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.symbols import SymbolPuzzle
from reductions.puzzles.codecs.sums import OPEN, sum_key, sum_keys, sum_layers, sums_of
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.grid import Array, natural

_HOLE = -3  # in place of a clue
_CLUES_IN_A_BYTE = 60  # below this, a key fits into eight bits
_LARGEST_ANSWER = 255  # that a cell can hold
_SIGNS = {NO_CLUE: ".", QUESTION_MARK: "?", _HOLE: "*"}
_SIGN_VALUES = {sign: value for value, sign in _SIGNS.items()}


class Spelling(ABC):
    """Turns a board's layers into keys and those into words, and back. Walls are no part of it."""

    wanted = "a cell"  # what a message says was expected in place of a bad word

    @abstractmethod
    def keys(self, layers: Mapping[str, Array]) -> Array | None:
        """Each cell's key, from some layers and their `answer`. None if keys cannot show all of that."""

    @abstractmethod
    def word(self, key: int) -> str:
        """How a cell with this key is written."""

    @abstractmethod
    def key(self, word: str) -> int | None:
        """The key that a word stands for, or None if it is no cell."""

    @abstractmethod
    def layers(self, keys: Array) -> Layers:
        """The inverse of `keys`. It gives every layer that keys can show, whether the puzzle has it or not."""


def spelling_of(kind: type[Puzzle]) -> Spelling | None:
    """How a puzzle's cells are written, or None if one picture cannot hold its planes."""
    planes = set(kind.layer_names) - {"regions"}
    if kind.margin or kind.answer.name == "choice" or (kind.answer.on_edges and "regions" in kind.given):
        return None
    if planes == {"blocks", "across", "down"}:
        return SumSpelling(digits=kind.answer.name == "digits")
    if kind.answer.name == "digits":
        return None
    if planes == {"symbols"} and issubclass(kind, SymbolPuzzle):
        return SymbolSpelling(kind.alphabet + kind.not_in_tiles, kind.open)
    return ClueSpelling() if planes <= {"clues", "blocks"} else None


class ClueSpelling(Spelling):
    """Cells with a clue: a number, `?`, `*` for a hole, or a dot for none. A shaded cell starts with `#`.

    The key is twice the clue, plus 1 if the cell is shaded.

    >>> ClueSpelling().key("#3"), ClueSpelling().word(6)
    (7, '3')
    """

    def keys(self, layers: Mapping[str, Array]) -> Array | None:
        clues = layers.get("clues", np.full(layers["answer"].shape, NO_CLUE, np.int8))
        if "blocks" in layers and (clues[layers["blocks"]] != NO_CLUE).any():
            return None
        clues = clues.astype(np.int8 if clues.max() < _CLUES_IN_A_BYTE else np.int32)
        keys: Array = 2 * np.where(layers.get("blocks", False), _HOLE, clues) + (layers["answer"] > 0)
        return keys

    def word(self, key: int) -> str:
        clue, shaded = divmod(key, 2)
        word = _SIGNS.get(clue) or str(clue)
        return "#" + word.strip(".") if shaded else word

    def key(self, word: str) -> int | None:
        clue = word.removeprefix("#") or "."
        value = _SIGN_VALUES.get(clue, natural(clue))
        return None if value is None else 2 * value + word.startswith("#")

    def layers(self, keys: Array) -> Layers:
        clues, shaded = np.divmod(keys, 2)
        return {"clues": np.where(clues == _HOLE, NO_CLUE, clues), "blocks": clues == _HOLE, "answer": shaded}


@dataclass(frozen=True)
class SumSpelling(Spelling):
    r"""Cells of a grid of sums. A block is written DOWN\ACROSS, and any other cell as its answer or a dot.

    A block has the key of `codecs/sums.py`. The key of any other cell is OPEN minus its answer.
    """

    digits: bool  # whether the answer is digits, and not shading. Digits cannot add up to 0

    def keys(self, layers: Mapping[str, Array]) -> Array | None:
        if layers["answer"][layers["blocks"]].any():
            return None
        keys: Array = sum_keys(layers) - np.pad(layers["answer"], (1, 0))
        return keys

    def word(self, key: int) -> str:
        if key == OPEN:
            return "."
        if key < OPEN:
            return str(OPEN - key) if self.digits else "#"
        across, down = ("" if total < 0 else str(total) for total in sums_of(key))
        return f"{down}\\{across}"

    def key(self, word: str) -> int | None:
        if block := re.fullmatch(r"([0-9]{0,9})\\([0-9]{0,9})", word):
            return sum_key(int(block[2] or -1), int(block[1] or -1))
        answer = {".": 0, "#": 1}.get(word, natural(word))
        return None if answer is None else OPEN - min(answer, _LARGEST_ANSWER)

    def layers(self, keys: Array) -> Layers:
        layers = sum_layers(np.maximum(keys, OPEN), least=int(self.digits))
        return layers | {"answer": np.maximum(OPEN - keys[1:, 1:], 0)}


class SymbolSpelling(Spelling):
    """Cells with a symbol. A marked one starts with `@`, which stands alone if only one symbol can be marked.

    The key is twice the symbol's code point, plus 1 if the cell is marked.
    """

    def __init__(self, alphabet: str, open_symbols: str) -> None:
        self.wanted = f"one of {' '.join(alphabet)}, or {MARK} for a mark"
        self._alphabet = alphabet
        self._open = open_symbols

    def keys(self, layers: Mapping[str, Array]) -> Array | None:
        keys: Array = 2 * layers["symbols"].view(np.int32) + (layers["answer"] > 0)
        return keys

    def word(self, key: int) -> str:
        code, marked = divmod(key, 2)
        symbol = chr(code)
        if not marked:
            return symbol
        return MARK if symbol == self._open else MARK + symbol

    def key(self, word: str) -> int | None:
        symbol = word.removeprefix(MARK) or self._open[0]
        if symbol not in set(self._alphabet):
            return None
        return 2 * ord(symbol) + word.startswith(MARK)

    def layers(self, keys: Array) -> Layers:
        codes, marked = np.divmod(keys.astype(np.int32), 2)
        return {"symbols": codes.view("U1"), "answer": marked}
