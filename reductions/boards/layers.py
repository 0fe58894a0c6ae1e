"""The layers that a board can consist of. Each knows what a rule reads of it, and how it is printed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from reductions.boards.sheet import BLOCK, Sheet
from reductions.errors import InputError
from reductions.grid import Array, patches
from reductions.rules.reading import NO_CLUE, QUESTION_MARK


def integer_grid(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of the board's {name} differ in length") from None
    if array.ndim != 2 or not array.size or array.dtype.kind not in "biu":
        raise InputError(f"the board's {name} must be rows of integers")
    return array


def checked_total(total: object) -> int:
    number = np.asarray(total)
    if number.ndim or number.dtype.kind not in "iu" or not 0 <= number < 10**9:
        raise InputError("the board's total must be a whole number from 0")
    return int(number)


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    header: ClassVar[int] = 0  # rows and columns that it has in front of the board
    walled: ClassVar[bool] = False  # whether it shows as thick lines
    is_unbounded: ClassVar[bool] = False  # whether it holds numbers of any size
    blank: ClassVar[object] = np.int8(NO_CLUE)

    def checked(self, values: ArrayLike) -> Array:
        """The layer in its one normal form."""
        return integer_grid(values, self.name)

    def planes(self, layer: Array) -> dict[str, Array]:
        """What the rules read: one integer for each cell of the board."""
        return {self.name: layer}

    def from_planes(self, planes: Mapping[str, Array]) -> Array:
        return planes[self.name]

    def values_beyond(self, most: int) -> dict[str, Iterable[int]]:
        """What each of its planes may hold outside a cut-out, if numbers need be told apart only up to `most`."""
        return {self.name: (0, 1)}

    def largest_number(self, layer: Array) -> int:
        """Of those that are printed."""
        return 0

    def draw(self, layer: Array, sheet: Sheet, header: int) -> None:
        """Symbols are drawn by their puzzle."""

    def stats(self, layer: Array) -> dict[str, int]:
        return {}

    def to_json(self, layer: Array) -> Any:
        return layer


class _Clues(Layer):
    """A number for each cell; -1 for none and -2 for a question mark."""

    is_unbounded = True

    def values_beyond(self, most: int) -> dict[str, Iterable[int]]:
        return {self.name: range(QUESTION_MARK, most + 1)}

    def largest_number(self, layer: Array) -> int:
        return int(layer.max())

    def draw(self, layer: Array, sheet: Sheet, header: int) -> None:
        sheet.clue[header:, header:] = layer


class _Regions(Layer):
    """A number for each cell; each connected patch of one number is a region."""

    walled = True

    def values_beyond(self, most: int) -> dict[str, Iterable[int]]:
        return {"joined_right": (0, 1), "joined_below": (0, 1)}

    def checked(self, values: ArrayLike) -> Array:
        numbers = super().checked(values)
        return patches(numbers[:, 1:] == numbers[:, :-1], numbers[1:] == numbers[:-1])

    def planes(self, layer: Array) -> dict[str, Array]:
        return {
            "regions": layer,
            "joined_right": np.pad(layer[:, 1:] == layer[:, :-1], ((0, 0), (0, 1))),
            "joined_below": np.pad(layer[1:] == layer[:-1], ((0, 1), (0, 0))),
        }

    def from_planes(self, planes: Mapping[str, Array]) -> Array:
        if "regions" in planes:
            return planes["regions"]
        return patches(planes["joined_right"][:, :-1], planes["joined_below"][:-1])

    def draw(self, layer: Array, sheet: Sheet, header: int) -> None:
        sheet.wall_off(np.pad(layer, (header, 0), constant_values=-1))

    def stats(self, layer: Array) -> dict[str, int]:
        return {self.name: int(layer.max()) + 1}


class _Blocks(Layer):
    """True on cells that take no answer: black cells, clue blocks, holes."""

    blank = False

    def checked(self, values: ArrayLike) -> Array:
        return super().checked(values).astype(bool, copy=False)

    def draw(self, layer: Array, sheet: Sheet, header: int) -> None:
        sheet.fill[header:, header:][layer] = BLOCK


@dataclass(frozen=True, eq=False)
class _Sums(Layer):
    """The sums written on blocks; -1 for none. To a rule, a sum lies on the cell that comes after its block."""

    before_each_cell: tuple[slice, slice]
    header = 1
    is_unbounded = True

    def values_beyond(self, most: int) -> dict[str, Iterable[int]]:
        return {self.name: range(NO_CLUE, most + 1)}

    def planes(self, layer: Array) -> dict[str, Array]:
        return {self.name: layer[self.before_each_cell]}

    def from_planes(self, planes: Mapping[str, Array]) -> Array:
        plane = planes[self.name]
        layer = np.full(np.add(plane.shape, self.header), NO_CLUE, plane.dtype)
        layer[self.before_each_cell] = plane
        return layer

    def largest_number(self, layer: Array) -> int:
        return int(layer.max())

    def draw(self, layer: Array, sheet: Sheet, header: int) -> None:
        sheet.fill[0] = sheet.fill[:, 0] = BLOCK
        getattr(sheet, self.name)[:] = layer


class _Symbols(Layer):
    """A character for each cell. It may be given as one string for each row."""

    def values_beyond(self, most: int) -> dict[str, Iterable[int]]:
        return {self.name: range(ord("!"), ord("~") + 1)}

    def checked(self, values: ArrayLike) -> Array:
        if isinstance(values, list | tuple) and values and all(isinstance(row, str) for row in values):
            if len(set(map(len, values))) > 1:
                raise InputError("the rows of the board's symbols differ in length")
            values = np.array(values).view("U1").reshape(len(values), -1)
        array = np.asarray(values, object if isinstance(values, list) else None)
        if array.ndim != 2 or not array.size or array.astype(str).dtype != "U1":
            raise InputError("the board's symbols must be one string for each row")
        return np.ascontiguousarray(array, "U1")

    def planes(self, layer: Array) -> dict[str, Array]:
        return {self.name: layer.view(np.int32)}

    def from_planes(self, planes: Mapping[str, Array]) -> Array:
        return planes[self.name].astype(np.int32).view("U1")

    def to_json(self, layer: Array) -> list[str]:
        rows: list[str] = layer.view(f"U{layer.shape[1]}")[:, 0].tolist()
        return rows


LAYERS = {
    layer.name: layer
    for layer in (
        _Clues("clues"),
        _Regions("regions"),
        _Blocks("blocks"),
        _Sums("across", np.s_[1:, :-1]),
        _Sums("down", np.s_[:-1, 1:]),
        _Symbols("symbols"),
    )
}
