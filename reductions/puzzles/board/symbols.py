"""Puzzles whose board is a grid of characters, on some of which the solver puts a mark."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from reductions.puzzles.board.planes import Symbols
from reductions.puzzles.board.printout import Look
from reductions.puzzles.board.puzzle import Puzzle
from reductions.rules import Grid, Mask, rule
from reductions.support.grid import Array


class SymbolPuzzle(Puzzle):
    """A subclass has a `name`, an `alphabet`, its `open` symbols, and rules. An open symbol is a white cell."""

    layer_names: ClassVar[tuple[str, ...]] = ("symbols",)
    alphabet: ClassVar[str]
    open: ClassVar[str]
    not_in_tiles: ClassVar[str] = ""  # further symbols, which only published boards have
    in_plain_grids: ClassVar[Mapping[str, str]] = {}  # other signs that people write for its symbols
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
        return (marked if isinstance(marked, Mask) else marked > 0) & ~self.takes_answer(board)
