"""Puzzles whose board is a grid of characters, on some of which the solver puts a mark."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from reductions.boards.puzzle import Puzzle
from reductions.boards.sheet import Look, Sheet
from reductions.boards.spelling import SymbolSpelling
from reductions.errors import InputError, quoted
from reductions.grid import Array
from reductions.rules import Grid, Mask, rule

BLACK = Look(fill="#111111", ink="#ffffff")


class SymbolPuzzle(Puzzle):
    """A subclass has a `name`, an `alphabet`, its `open` symbols, and rules.

    The tile search fills space with the alphabet's first symbol. `looks` says how symbols are drawn. Without an
    entry, an open symbol is a white cell, `#` is a black one, and any other is printed. A digit is always printed.
    """

    layer_names: ClassVar[tuple[str, ...]] = ("symbols",)
    alphabet: ClassVar[str]
    open: ClassVar[str]
    not_in_tiles: ClassVar[str] = ""  # further symbols, which only published boards have
    looks: ClassVar[Mapping[str, Look]] = {}

    @classmethod
    def _check_declarations(cls) -> None:
        super()._check_declarations()
        alphabet = getattr(cls, "alphabet", None)
        if not isinstance(alphabet, str) or not re.fullmatch(r"[!-~]+", alphabet) or set(alphabet) & set("@;|"):
            raise TypeError(f"{cls.__name__} needs an `alphabet`: a string of ASCII signs, but not @ ; | or a space")
        if len(set(alphabet)) < len(alphabet):
            raise TypeError(f"the `alphabet` of {cls.__name__} has a symbol twice")
        if not isinstance(getattr(cls, "open", None), str) or not cls.open or not set(cls.open) <= set(alphabet):
            raise TypeError(f"{cls.__name__} needs `open`: a string of those of its symbols that can take a mark")
        if not isinstance(cls.looks, Mapping) or not all(isinstance(look, Look) for look in cls.looks.values()):
            raise TypeError(f"the `looks` of {cls.__name__} must map symbols to Look objects")
        if cls.answer_kind != "shading":
            raise TypeError(f"{cls.__name__} is a SymbolPuzzle, so its answer is a mark on some cells")
        cls.spelling = SymbolSpelling(cls.all_symbols(), cls.open)

    @classmethod
    def all_symbols(cls) -> str:
        return cls.alphabet + cls.not_in_tiles

    @classmethod
    def grid(cls) -> Grid:
        return Grid(cls.layer_names, cls.all_symbols())

    @classmethod
    def blank_layers(cls, shape: tuple[int, int]) -> dict[str, Array]:
        return {"symbols": np.full(shape, cls.open[0])}

    @classmethod
    def look_of(cls, symbol: str) -> Look:
        looks = {"#": BLACK} | dict.fromkeys(cls.open, Look())
        looks |= {char: look for chars, look in cls.looks.items() for char in chars}
        look = looks.get(symbol, Look(text=symbol))
        return replace(look, text=symbol) if symbol.isdigit() else look

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        super().__init__(without=without, **layers)
        if (strange := ~np.isin(self.symbols, list(self.all_symbols()))).any():
            row, column = np.argwhere(strange)[0]
            found = quoted(str(self.symbols[row, column]))
            raise InputError(
                f"cell ({row}, {column}) holds {found}, and {self.title} has only {' '.join(self.all_symbols())}"
            )

    def takes_answer(self, board: Grid) -> Mask:
        return board[self.open]

    @rule("open-cells", "Only an open cell can be marked.")
    def _open_cells(self, board: Grid, marked: Mask) -> Mask:
        return marked & ~self.takes_answer(board)

    def keys_in(self, symbol_of_key: Array) -> Array:
        """Each cell's index in a table of symbols. As in pzprjs, the last two are -2 and -1."""
        keys: Array = (self.symbols[..., None] == symbol_of_key).argmax(axis=2)
        return np.where(keys >= len(symbol_of_key) - 2, keys - len(symbol_of_key), keys)

    def sheet(self, cells: Array | None = None) -> Sheet:
        sheet = super().sheet(cells)
        for symbol in self.all_symbols():
            if (look := self.look_of(symbol)) != Look():
                sheet.symbol[self.symbols == symbol] = look.number
        return sheet
