"""Puzzles whose board is a grid of characters, on some of which the solver puts a mark."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from reductions.puzzles.board.declaring import on_closed_cells
from reductions.puzzles.board.planes import Symbols
from reductions.puzzles.board.printout import Look
from reductions.puzzles.board.puzzle import Puzzle
from reductions.rules import Grid, Mask, rule
from reductions.support.grid import Array


class SymbolPuzzle(Puzzle):
    """The base of a puzzle whose board is one plane of characters. A subclass sets a `name` and these, and has rules.

    Attributes:
        alphabet: the board's symbols. Digits are clues.
        open: those that can take a mark. They are drawn as white cells, unless `looks` says otherwise.
        looks: how symbols are drawn; a key may hold several.
        not_in_tiles: further symbols, which only published boards have.
        in_plain_grids: other signs that people write, each with the symbol that it stands for.

    Raises:
        TypeError: when a subclass is defined whose `alphabet`, `open` or `looks` is malformed, or whose answer does not
            lie on cells.
    """

    layer_names: ClassVar[tuple[str, ...]] = ("symbols",)
    alphabet: ClassVar[str]
    open: ClassVar[str]
    not_in_tiles: ClassVar[str] = ""
    in_plain_grids: ClassVar[Mapping[str, str]] = {}
    looks: ClassVar[Mapping[str, Look]] = {}
    symbols: Array

    @classmethod
    def _lay_planes(cls, members: Mapping[str, Any]) -> None:
        if not isinstance(getattr(cls, "alphabet", None), str):
            raise TypeError(f"{cls.__name__} needs an `alphabet`: a string of ASCII signs, but not @ ; | or a space")
        if not isinstance(getattr(cls, "open", None), str) or not cls.open or not set(cls.open) <= set(cls.alphabet):
            raise TypeError(f"{cls.__name__} needs `open`: a string of those of its symbols that can take a mark")
        if not isinstance(cls.looks, Mapping) or not all(isinstance(look, Look) for look in cls.looks.values()):
            raise TypeError(f"the `looks` of {cls.__name__} must map symbols to Look objects")
        symbols = Symbols(cls.alphabet + cls.not_in_tiles, {cls.open: Look(), **cls.looks})
        symbols.empty = ord(cls.open[0])
        super()._lay_planes({**members, "symbols": symbols})
        if not cls.answer.on_cells:
            raise TypeError(f"{cls.__name__} is a SymbolPuzzle, so its answer lies on cells")

    def takes_answer(self, board: Grid) -> Mask:
        return board[self.open]

    @rule("open-cells", "Only an open cell can be marked.")
    def _open_cells(self, board: Grid, marked: Mask) -> Mask:
        return on_closed_cells(self, board, marked)
