"""How the cells of a board are written in the text format. A cell's clue and answer make one key, which has a word."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reductions.boards.sums import OPEN, sum_key, sum_keys, sum_layers, sums_of
from reductions.boards.tokens import natural
from reductions.grid import Array
from reductions.rules.reading import NO_CLUE, QUESTION_MARK

MARK = "@"
_HOLE = -3
_SIGNS = {NO_CLUE: ".", QUESTION_MARK: "?", _HOLE: "*"}
_SIGN_VALUES = {sign: value for value, sign in _SIGNS.items()}


class Spelling(ABC):
    wanted = "a cell"

    @abstractmethod
    def holds(self, layers: Mapping[str, Array], answer: Array, is_digits: bool) -> bool:
        """Whether the keys show all of these layers and this answer. Regions are drawn as walls, and are not given."""

    @abstractmethod
    def keys(self, layers: Mapping[str, Array], answer: Array) -> Array: ...

    @abstractmethod
    def word(self, key: int) -> str: ...

    @abstractmethod
    def key(self, word: str) -> int | None: ...

    @abstractmethod
    def parted(self, keys: Array) -> tuple[dict[str, Array], Array]:
        """All layers that the keys could show, and the answer."""


class ClueSpelling(Spelling):
    """A number, `?`, `*` for a hole or a dot, behind a `#` if shaded. The key is twice the clue, plus the shading."""

    def holds(self, layers: Mapping[str, Array], answer: Array, is_digits: bool) -> bool:
        on_blocks = layers.keys() == {"clues", "blocks"} and (layers["clues"][layers["blocks"]] != NO_CLUE).any()
        return layers.keys() <= {"clues", "blocks"} and not on_blocks and not is_digits

    def keys(self, layers: Mapping[str, Array], answer: Array) -> Array:
        clues = layers.get("clues", np.full(answer.shape, NO_CLUE, np.int8))
        clues = clues.astype(np.int8 if clues.max() < 60 else np.int32)
        keys: Array = 2 * np.where(layers.get("blocks", False), _HOLE, clues) + (answer > 0)
        return keys

    def word(self, key: int) -> str:
        clue, shaded = divmod(key, 2)
        word = _SIGNS.get(clue) or str(clue)
        return "#" + word.strip(".") if shaded else word

    def key(self, word: str) -> int | None:
        clue = word.removeprefix("#") or "."
        value = _SIGN_VALUES.get(clue, natural(clue))
        return None if value is None else 2 * value + word.startswith("#")

    def parted(self, keys: Array) -> tuple[dict[str, Array], Array]:
        clues, shaded = np.divmod(keys, 2)
        return {"clues": np.where(clues == _HOLE, NO_CLUE, clues), "blocks": clues == _HOLE}, shaded


@dataclass(frozen=True)
class SumSpelling(Spelling):
    """A block is DOWN\\ACROSS. Below OPEN, a key is a cell with its answer."""

    digits: bool  # or else shading. Digits cannot add up to 0

    def holds(self, layers: Mapping[str, Array], answer: Array, is_digits: bool) -> bool:
        fits = layers.keys() == {"blocks", "across", "down"} and is_digits == self.digits
        return fits and not answer[layers["blocks"]].any()

    def keys(self, layers: Mapping[str, Array], answer: Array) -> Array:
        keys: Array = sum_keys(layers) - np.pad(answer, (1, 0))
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
        return None if answer is None else OPEN - min(answer, 255)

    def parted(self, keys: Array) -> tuple[dict[str, Array], Array]:
        return sum_layers(np.maximum(keys, OPEN), least=int(self.digits)), np.maximum(OPEN - keys[1:, 1:], 0)


class SymbolSpelling(Spelling):
    """A symbol, behind an `@` if it is marked. Where only one symbol is open, the `@` stands for it too."""

    def __init__(self, alphabet: str, open_symbols: str) -> None:
        self.wanted = f"one of {' '.join(alphabet)}, or {MARK} for a mark"
        self._alphabet = alphabet
        self._open = open_symbols

    def holds(self, layers: Mapping[str, Array], answer: Array, is_digits: bool) -> bool:
        return layers.keys() == {"symbols"}

    def keys(self, layers: Mapping[str, Array], answer: Array) -> Array:
        keys: Array = 2 * layers["symbols"].view(np.int32) + (answer > 0)
        return keys

    def word(self, key: int) -> str:
        code, marked = divmod(key, 2)
        return MARK if marked and chr(code) == self._open else MARK * marked + chr(code)

    def key(self, word: str) -> int | None:
        symbol = word.removeprefix(MARK) or self._open[0]
        return 2 * ord(symbol) + word.startswith(MARK) if symbol in set(self._alphabet) else None

    def parted(self, keys: Array) -> tuple[dict[str, Array], Array]:
        codes, marked = np.divmod(keys.astype(np.int32), 2)
        return {"symbols": codes.view("U1")}, marked
