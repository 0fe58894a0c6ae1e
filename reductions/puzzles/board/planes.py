"""The given planes of a board. Each says where it lies, what a rule sees of it, and how it is printed.

A board keeps a plane as a *layer*, in the form that files and users know. The rules read arrays that are made from it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from reductions.puzzles.board.domains import EMPTY, Domain, Planes
from reductions.puzzles.board.printout import BLOCK, Look, Printout
from reductions.rules import views
from reductions.rules.expressions import CELL, VERTEX
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.errors import InputError, quoted
from reductions.support.grid import Array, integer_grid, natural

Layers = dict[str, Array]
BLACK = Look(fill="#111111", ink="#ffffff")


class Plane(Domain):
    """It is declared as an attribute of a puzzle's class. On a board, that attribute is the layer."""

    name: str
    site = CELL
    empty = 0
    header: ClassVar[int] = 0  # rows and columns that its layer has in front of the board
    is_optional: ClassVar[bool] = False

    def __init__(self, on: Literal["cells", "vertices"] = "cells") -> None:
        if on not in ("cells", "vertices"):
            raise TypeError(f"a plane lies on 'cells' or on 'vertices', not on {on!r}")
        self.site = VERTEX if on == "vertices" else CELL

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.sites = {name: self.site}

    def __get__(self, board: Any, owner: type) -> Array:
        layer: Array = self if board is None else board.layers.get(self.name)  # type: ignore[assignment]
        return layer

    @property
    def surplus(self) -> int:
        """How many more rows its layer has than the board has of cells."""
        return self.header + (self.site == VERTEX)

    def checked(self, values: ArrayLike) -> Array:
        """The layer, from what a user or a file gives."""
        return integer_grid(values, self.name)

    def settle(self, layers: Layers) -> None:
        """Bring the layer into its one normal form, now that all of them are there and fit."""

    def planes(self, layer: Array) -> Planes:
        return {self.name: layer}

    def layer(self, planes: Mapping[str, Array]) -> Array:
        """The inverse of `planes`."""
        return planes[self.name]

    def views(self) -> dict[str, object]:
        """The attributes that it gives to the `board` of a rule."""
        return {}

    def values(self, most: int) -> Iterable[int]:
        """What its arrays may hold, if numbers need be told apart only up to `most`."""
        return dict.fromkeys(self.signs.values())

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        pass

    def _printed(self, layer: Array, on_printout: Array, header: int) -> Array:
        """The part of one of a printout's arrays on which the layer lies."""
        return on_printout[header : header + len(layer), header : header + layer.shape[1]]


class Numbers(Plane):
    """A whole number on some cells, or on some vertices. -1 is none, and -2 a question mark."""

    signs: Mapping[str, int] = {EMPTY: NO_CLUE, "?": QUESTION_MARK}
    empty = NO_CLUE
    is_quantity = True  # or else its numbers are codes, which have no order
    has_zeros = True  # or else a plain grid may write an empty cell as 0

    def value(self, word: str) -> int | None:
        return self.signs.get(word, natural(word))

    def in_a_grid(self, word: str) -> int | None:
        """The number that a cell of a plain grid holds."""
        return natural(word)

    def values(self, most: int) -> Iterable[int]:
        return range(min(self.signs.values()), most + 1)

    def views(self) -> dict[str, object]:
        marks = {"question_marks": views.among(self.name, [QUESTION_MARK])} if self.name == "clues" else {}
        return {self.name: views.numbers(self.name), **marks}

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        if self.site == CELL:
            np.copyto(self._printed(layer, printout.clue, header), layer, "unsafe", layer != NO_CLUE)
            return
        for number in np.unique(layer[layer != NO_CLUE]).tolist():
            self._printed(layer, printout.vertex, header)[layer == number] = Look(text=self.word(number)).number


class Sums(Numbers):
    """`across` or `down`: the sums that are written on blocks. To a rule, a sum lies on the cell after its block."""

    signs: Mapping[str, int] = {EMPTY: NO_CLUE}
    header = 1

    @property
    def _before_each_cell(self) -> tuple[slice, slice]:
        return np.s_[1:, :-1] if self.name == "across" else np.s_[:-1, 1:]

    def planes(self, layer: Array) -> Planes:
        return {self.name: layer[self._before_each_cell]}

    def layer(self, planes: Mapping[str, Array]) -> Array:
        plane = planes[self.name]
        layer = np.full(np.add(plane.shape, self.header), NO_CLUE, plane.dtype)
        layer[self._before_each_cell] = plane
        return layer

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        printout.fill[0] = printout.fill[:, 0] = BLOCK
        self._printed(layer, getattr(printout, self.name), 0)[:] = layer


class Blocks(Plane):
    """True on cells that take no answer: black cells, clue blocks, holes."""

    signs: Mapping[str, int] = {EMPTY: 0, "#": 1}

    def checked(self, values: ArrayLike) -> Array:
        return super().checked(values).astype(bool, copy=False)

    def views(self) -> dict[str, object]:
        return {self.name: views.flags(self.name)}

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        self._printed(layer, printout.fill, header)[layer] = BLOCK


class Symbols(Plane):
    """A character on each cell, or on each vertex. `looks` says how they are drawn.

    Without an entry there, `.` is nothing, `#` is black, and any other is printed. A digit is always printed.
    """

    def __init__(
        self, alphabet: str, looks: Mapping[str, Look] | None = None, on: Literal["cells", "vertices"] = "cells"
    ) -> None:
        super().__init__(on)
        if not isinstance(alphabet, str) or not alphabet or not set(alphabet) <= set(SIGNS):
            raise TypeError("an `alphabet` is a string of ASCII signs, but not @ ; | or a space")
        if len(set(alphabet)) < len(alphabet):
            raise TypeError(f"the `alphabet` {alphabet} has a symbol twice")
        self.alphabet = alphabet
        self.signs = {symbol: ord(symbol) for symbol in alphabet}
        self.empty = ord(alphabet[0])
        self._looks = {"#": BLACK, EMPTY: Look()}
        self._looks |= {symbol: look for symbols, look in (looks or {}).items() for symbol in symbols}

    def checked(self, values: ArrayLike) -> Array:
        """It may be given as one string for each row."""
        if isinstance(values, list | tuple) and values and all(isinstance(row, str) for row in values):
            if len(set(map(len, values))) > 1:
                raise InputError(f"the rows of the board's {self.name} differ in length")
            values = np.array(values).view("U1").reshape(len(values), -1)
        array = np.asarray(values, object if isinstance(values, list) else None)
        if array.ndim != 2 or not array.size or array.astype(str).dtype != "U1":
            raise InputError(f"the board's {self.name} must be one string for each row")
        array = np.ascontiguousarray(array, "U1")
        for row, column in np.argwhere(~np.isin(array, list(self.alphabet)))[:1].tolist():
            found = quoted(str(array[row, column]))
            raise InputError(f"cell ({row}, {column}) holds {found}, and the puzzle has only {' '.join(self.alphabet)}")
        return array

    def planes(self, layer: Array) -> Planes:
        return {self.name: layer.view(np.int32)}

    def layer(self, planes: Mapping[str, Array]) -> Array:
        return planes[self.name].astype(np.int32).view("U1")

    def views(self) -> dict[str, object]:
        view = views.Alphabet(self.name, self.alphabet)
        return {self.name: view, **({"clues": view.digits} if self.name == "symbols" else {})}

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        printed = self._printed(layer, printout.symbol if self.site == CELL else printout.vertex, header)
        for symbol in self.alphabet:
            look = self._looks.get(symbol, Look(text=symbol))
            look = replace(look, text=symbol) if symbol.isdigit() else look
            if look != Look():
                printed[layer == symbol] = look.number


class Total(Plane):
    """One number for the whole board, which a board may leave out."""

    signs: Mapping[str, int] = {}
    is_optional = True

    def checked(self, values: ArrayLike) -> Array:
        number = np.asarray(values)
        if number.ndim or number.dtype.kind not in "iu" or not 0 <= number < 10**9:
            raise InputError(f"the board's {self.name} must be a whole number from 0")
        return number

    def views(self) -> dict[str, object]:
        return {self.name: views.numbers(self.name)}


SIGNS = "".join(sorted(set(map(chr, range(ord("!"), ord("~") + 1))) - set("@;|")))
