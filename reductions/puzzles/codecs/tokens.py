"""Writes large grids of words by table lookup, and reads them line by line, so that each error can name its line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from reductions.support.errors import InputError, TooLargeError, quoted
from reductions.support.files import MIB
from reductions.support.grid import Array, natural

MAX_CELLS = 200_000_000
MAX_BYTES = 2048 * MIB
_CELLS_PER_CHUNK = 1 << 20
_SMALL_TABLE = 1 << 16  # entries; a table of this size is cheap even for a few keys


def check_size(height: int, width: int, source: str, line: int = 0) -> None:
    """Refuse a board that has no cell, or more than `MAX_CELLS`. The `InputError` names `source` and `line`."""
    if height < 1 or width < 1:
        raise InputError("a board needs at least one row and one column", source, line)
    if height * width > MAX_CELLS:
        raise TooLargeError(f"{height:,} by {width:,} cells are over the size limit of {MAX_CELLS:,}", source, line)


def spelled(keys: Array, spell: Callable[[int], str]) -> Array:
    """Each key's word, as fixed-width bytes. `spell` is called once for each different key."""
    low, high = int(keys.min()), int(keys.max())
    if high - low > max(keys.size, _SMALL_TABLE):  # too far apart for a table with an entry for each value
        found, index = np.unique(keys, return_inverse=True)
        return np.array([spell(key).encode() for key in found.tolist()])[index.reshape(keys.shape)]
    offsets = keys.astype(np.int32) - low
    present = np.zeros(high - low + 1, bool)
    present[offsets] = True
    words = np.array([spell(key + low).encode() for key in np.flatnonzero(present).tolist()])
    table = np.zeros(len(present), words.dtype)
    table[present] = words
    found_words: Array = table[offsets]
    return found_words


def _decimal(numbers: Array, gap: str) -> Array:
    """Each number's digits and then the gap, as bytes with NUL for a leading zero.

    It is for grids of region numbers, in which too many keys differ to spell each.
    """
    places = len(str(int(numbers.max())))
    chars = np.full((*numbers.shape, places + 1), ord(gap), np.uint8)
    rest = numbers.astype(np.uint32)
    for place in reversed(range(places)):
        is_written = (rest > 0) | (place == places - 1)
        chars[..., place] = (rest % 10 + ord("0")) * is_written
        rest //= 10
    return chars


def squeezed(words: Array) -> bytes:
    """Fixed-width words run together, without their padding."""
    return words.tobytes().replace(b"\0", b"")


def grid_lines(keys: Array, spell: Callable[[int], str], gap: str = " ", end: str = "\n") -> Iterator[bytes]:
    """Write a grid as text, with a line for each row.

    Args:
        keys: a whole number for each cell.
        spell: gives a key's word.
        gap: what stands between two words.
        end: what ends a line.

    Yields:
        Whole lines, in chunks of about a million cells.

    >>> list(grid_lines(np.array([[1, 20], [0, 3]]), str))
    [b'1 20\\n0 3\\n']
    """
    if not keys.size:
        return
    rows = max(1, _CELLS_PER_CHUNK // keys.shape[1])
    for top in range(0, len(keys), rows):
        chunk = keys[top : top + rows]
        plain = spell is str and chunk.min() >= 0
        words = _decimal(chunk, gap) if plain else spelled(chunk, lambda key: spell(key) + gap)
        yield b"".join(squeezed(row).removesuffix(gap.encode()) + end.encode() for row in words)


class WordDecoder(dict[str, int]):
    """Turns words into numbers, and works each one out only once. A bad word raises KeyError.

    Args:
        wanted: what a message says was expected.
        known: the numbers of some words.
        other: gives the number of any other word, or None for a bad one.
    """

    def __init__(self, wanted: str, known: Mapping[str, int], other: Callable[[str], int | None] | None = None) -> None:
        super().__init__(known)
        self.wanted = wanted
        self.other = other

    def __missing__(self, word: str) -> int:
        value = None if self.other is None else self.other(word)
        if value is None:
            raise KeyError(word)
        self[word] = value
        return value


class LineCursor:
    """A cursor over the numbered lines of a file, which skips the empty ones. `len` counts those that are left.

    A method's `what` says what is being read, for the message of the `InputError` that bad input raises.
    """

    def __init__(self, lines: Iterable[tuple[int, str]], source: str) -> None:
        self._lines = [(number, line) for number, line in lines if line and not line.isspace()][::-1]
        self.source = source
        self.number = 0  # of the line that was taken last

    def __len__(self) -> int:
        return len(self._lines)

    def error(self, cause: str) -> InputError:
        """An error at the line that was taken last."""
        return InputError(cause, self.source, self.number)

    def peek(self) -> str:
        """The next line, stripped, without taking it; or "" at the end."""
        return self._lines[-1][1].strip() if self._lines else ""

    def take(self, what: str) -> str:
        if not self._lines:
            raise self.error(f"the file ends before {what}; it may be cut short")
        self.number, line = self._lines.pop()
        return line

    def integer(self, what: str) -> int:
        """Take a line that has just a whole number."""
        word = self.take(what).strip()
        if (value := natural(word)) is None:
            raise self.error(f"expected {what}, found {quoted(word)}")
        return value

    def row(self, entries: list[str], width: int, words: WordDecoder) -> Array:
        """Decode the words of a line that has been taken, which must be `width` many."""
        if len(entries) != width:
            raise self.error(f"expected {width} entries in the row, found {len(entries)}")
        try:
            return np.fromiter(map(words.__getitem__, entries), np.int32, width)
        except KeyError as error:
            raise self.error(f"expected {words.wanted}, found {quoted(error.args[0])}") from None

    def grid(self, height: int, width: int, words: WordDecoder, what: str) -> Array:
        """Take and decode a line for each row of a grid. One without cells takes no line."""
        if height == 0 or width == 0:
            return np.zeros((height, width), np.int32)
        return np.array([self.row(self.take(f"row {r + 1} of {what}").split(), width, words) for r in range(height)])
