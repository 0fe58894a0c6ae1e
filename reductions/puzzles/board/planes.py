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
"""A board's layers, by the names of their planes."""
BLACK = Look(fill="#111111", ink="#ffffff")
SIGNS = "".join(chr(code) for code in range(ord("!"), ord("~") + 1) if chr(code) not in "@;|")
"""The characters that can be symbols."""


class Plane(Domain):
    """One kind of given thing on a board, such as its numbers or its regions.

    It is a descriptor: declared as an attribute of a puzzle's class, it gives the layer when it is read on a board.
    """

    name: str
    site = CELL
    empty = 0  # what its arrays hold on a board with nothing on it
    header: ClassVar[int] = 0  # rows and columns that its layer has in front of the board
    is_optional: ClassVar[bool] = False  # whether a board may leave it out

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
        """The arrays that the rules read, from the layer."""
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
        """Put the layer on a printout, which has `header` rows and columns in front of the board."""

    def _printed(self, layer: Array, on_printout: Array, header: int) -> Array:
        """The part of one of a printout's arrays on which the layer lies."""
        return on_printout[header : header + len(layer), header : header + layer.shape[1]]


class Numbers(Plane):
    """A plane with a whole number on some cells, or on some vertices. -1 is none, and -2 a question mark.

    A rule reads its `given`, `value` and `differ_from(count)`.

    Args:
        on: where the numbers stand, `"cells"` or `"vertices"`.

    Raises:
        TypeError: if `on` is neither.
    """

    signs: Mapping[str, int] = {EMPTY: NO_CLUE, "?": QUESTION_MARK}
    empty = NO_CLUE
    is_quantity = True  # or else its numbers are codes, which have no order
    has_zeros = True  # or else a plain grid may write an empty cell as 0

    def value(self, word: str) -> int | None:
        return self.signs.get(word, natural(word))

    def in_a_grid(self, word: str) -> int | None:
        """The number that a word of a plain grid stands for, or None if it is none."""
        return natural(word)

    def values(self, most: int) -> Iterable[int]:
        return range(min(self.signs.values()), most + 1)

    def views(self) -> dict[str, object]:
        attributes: dict[str, object] = {self.name: views.numbers(self.name)}
        if self.name == "clues":
            attributes["question_marks"] = views.among(self.name, [QUESTION_MARK])
        return attributes

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        if self.site == CELL:
            np.copyto(self._printed(layer, printout.clue, header), layer, casting="unsafe", where=layer != NO_CLUE)
            return
        for number in np.unique(layer[layer != NO_CLUE]).tolist():
            self._printed(layer, printout.vertex, header)[layer == number] = Look(text=self.word(number)).number


class Sums(Numbers):
    """`across` or `down`: the sums that are written on blocks. To a rule, a sum lies on the cell after its block."""

    signs: Mapping[str, int] = {EMPTY: NO_CLUE}
    header = 1

    @property
    def _before_each_cell(self) -> tuple[slice, slice]:
        """The part of the layer that lies one step left of the board's cells, or one step above them."""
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
    """A plane that is true on black cells, clue blocks or holes. A rule reads it as a mask.

    To keep the answer off them, the puzzle says so in `takes_answer` or in a rule.
    """

    signs: Mapping[str, int] = {EMPTY: 0, "#": 1}

    def checked(self, values: ArrayLike) -> Array:
        return super().checked(values).astype(bool, copy=False)

    def views(self) -> dict[str, object]:
        return {self.name: views.flags(self.name)}

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        self._printed(layer, printout.fill, header)[layer] = BLOCK


class Symbols(Plane):
    """A plane with a character on each cell, or on each vertex. A rule reads it as in `board.signs["xo"]`.

    Args:
        alphabet: the characters. An empty board has the first everywhere.
        looks: how they are drawn; a key may hold several. Without an entry, `.` is nothing, `#` is black, and any other
            is printed. A digit is always printed.
        on: where they stand, `"cells"` or `"vertices"`.

    Raises:
        TypeError: if `on` is neither, or the alphabet is empty, has a symbol twice, or has one that is not in `SIGNS`.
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
        """The layer, from an array of characters or from one string for each row."""
        if isinstance(values, list | tuple) and values and all(isinstance(row, str) for row in values):
            if len(set(map(len, values))) > 1:
                raise InputError(f"the rows of the board's {self.name} differ in length")
            values = np.array(values).view("U1").reshape(len(values), -1)
        array = np.asarray(values, object if isinstance(values, list) else None)
        if array.ndim != 2 or not array.size or array.astype(str).dtype != "U1":
            raise InputError(f"the board's {self.name} must be one string for each row")
        array = np.ascontiguousarray(array, "U1")
        unknown = np.argwhere(~np.isin(array, list(self.alphabet)))
        if len(unknown):
            row, column = unknown[0].tolist()
            found = quoted(str(array[row, column]))
            raise InputError(f"cell ({row}, {column}) holds {found}, and the puzzle has only {' '.join(self.alphabet)}")
        return array

    def planes(self, layer: Array) -> Planes:
        return {self.name: layer.view(np.int32)}

    def layer(self, planes: Mapping[str, Array]) -> Array:
        return planes[self.name].astype(np.int32).view("U1")

    def views(self) -> dict[str, object]:
        view = views.Alphabet(self.name, self.alphabet)
        attributes: dict[str, object] = {self.name: view}
        if self.name == "symbols":
            attributes["clues"] = view.digits
        return attributes

    def draw(self, layer: Array, printout: Printout, header: int) -> None:
        printed = self._printed(layer, printout.symbol if self.site == CELL else printout.vertex, header)
        for symbol in self.alphabet:
            look = self._looks.get(symbol, Look(text=symbol))
            if symbol.isdigit():
                look = replace(look, text=symbol)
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
