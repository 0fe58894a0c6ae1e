"""The parts that the data of a puzz.link URL is made of."""

from __future__ import annotations

import math
from collections.abc import Callable
from string import ascii_lowercase, digits
from typing import NamedTuple, Protocol

import numpy as np

from reductions.puzzles.board.planes import Layers
from reductions.puzzles.board.regions import layers_within, walls_of
from reductions.puzzles.codecs.cell_keys import CLUES, Keys
from reductions.puzzles.codecs.tokens import spelled, squeezed
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.errors import InputError, quoted
from reductions.support.grid import Array, first_cells

_BASE32 = digits + ascii_lowercase[:22]
_BITS_PER_SIGN = 5
# The sign before a large number: how many hexadecimal digits follow, and what they count from.
_WIDE_NUMBERS = {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "@": (3, 8192), "*": (4, 12240), "$": (5, 77776)}
_SMALL_NUMBERS = 5  # `SmallNumbers` has those below this
_MOST_SKIPPED = 2  # empty cells for which the sign of a small number can stand too
_SMALL_SIGNS = _BASE32[: _SMALL_NUMBERS * (_MOST_SKIPPED + 1)]
_GAPS = -10  # in a stream of keys, this minus n is a gap of n cells


def require(fits: bool, what: str) -> None:
    """Unless a board `fits` a link, raise an `InputError` that says `what` it cannot hold."""
    if not fits:
        raise InputError(f"a puzz.link URL cannot hold {what}; write a pzprv3 file instead")


def sparse(keys: Array, one_gap: str, spell: Callable[[int], str]) -> str:
    """Spell keys in reading order, with a run-length encoding of the empty cells.

    Args:
        keys: -1 is an empty cell.
        one_gap: the letter for one empty cell. The next letter stands for two, and so on up to z.
        spell: gives the word for any other key.

    >>> sparse(np.array([2, -1, -1, -1, 10, -1]), "g", number)
    '2iag'
    """
    keys = keys.ravel()
    longest = ord("z") - ord(one_gap) + 1
    places = np.flatnonzero(keys != NO_CLUE)
    full, rest = np.divmod(np.diff(places, prepend=-1, append=len(keys)) - 1, longest)
    # Each gap is some z's, then its remainder; then comes the key, unless the board has ended.
    items = np.stack([np.full(len(full), _GAPS - longest), _GAPS - rest, np.pad(keys[places], (0, 1))], axis=1)
    repeats = np.stack([full, rest > 0, np.arange(len(full)) < len(places)], axis=1)

    def word(key: int) -> str:
        if key >= _GAPS:
            return spell(key)
        gap = _GAPS - key
        return chr(ord(one_gap) + gap - 1)

    return squeezed(spelled(np.repeat(items.ravel(), repeats.ravel()), word)).decode()


def number(value: int) -> str:
    """A number as a link spells it: in hexadecimal, after a sign for its length if it is above 15. Below 0 it is a dot.

    >>> number(-2), number(15), number(16), number(256)
    ('.', 'f', '-10', '+100')
    """
    if value < 16:
        return "." if value < 0 else f"{value:x}"
    for sign, (length, base) in _WIDE_NUMBERS.items():
        end = _WIDE_NUMBERS["*"][1] if sign == "@" else base + 16**length  # `*` takes over before `@` is full
        if value < end:
            return f"{sign}{value - base:0{length}x}"
    raise InputError(f"a puzz.link URL cannot hold the clue {value}; write a pzprv3 file instead")


class LinkReader:
    """A cursor over the data part of a URL.

    Args:
        text: the data.
        source: what a message calls the URL.
        offset: how much of the URL comes before the data, so that a message can give a column.
        shape: the board's rows and columns.
        flags: the letters that the URL has before its size.
    """

    def __init__(self, text: str, source: str, offset: int, shape: tuple[int, int], flags: str = "") -> None:
        self.text = text
        self.flags = flags
        self.source = source
        self.offset = offset
        self.shape = shape
        self.at = 0

    def error(self, cause: str) -> InputError:
        """An error at the character that was read last."""
        return InputError(cause, self.source, column=self.offset + self.at)

    def take(self, count: int = 1) -> str:
        """The next characters. Raises `InputError` if there are too few."""
        self.at += count
        if self.at > len(self.text):
            self.at = len(self.text)
            raise self.error("the URL ends before the board does; it may be cut short")
        return self.text[self.at - count : self.at]

    def index(self, alphabet: str, char: str = "") -> int:
        """The place in an alphabet of a character, or of the next one."""
        char = char or self.take()
        if char not in alphabet:
            raise self.error(f"did not expect {quoted(char)}")
        return alphabet.index(char)

    def hexadecimal(self, length: int, first: str = "") -> int:
        """The value of the next `length` digits, or of `first` if that one has been taken already. A dot is -1."""
        text = first or self.take(length)
        if text == ".":
            return NO_CLUE
        return sum(self.index(_BASE32[:16], char) * 16**place for place, char in enumerate(reversed(text)))

    def number(self, first: str) -> int:
        """The inverse of `number`, given the first character. A dot is a question mark."""
        length, base = _WIDE_NUMBERS.get(first.replace("%", "@"), (0, 0))
        value = base + self.hexadecimal(length, "" if length else first)
        return QUESTION_MARK if value < 0 else value

    def bits(self, height: int, width: int) -> Array:
        """The next mask, which has five cells in each character."""
        count = height * width
        values = np.array([self.index(_BASE32) for _ in range(0, count, _BITS_PER_SIGN)], np.uint8)
        bits = np.unpackbits(values[:, None], axis=1)[:, -_BITS_PER_SIGN:]
        return bits.ravel()[:count].reshape(height, width) > 0

    def sparse(self, shape: tuple[int, ...], one_gap: str, entry: Callable[[str], int]) -> Array:
        """The inverse of `sparse`. `entry` reads one key, given its first character."""
        keys = np.full(math.prod(shape), NO_CLUE, np.int32)
        place = 0
        while place < len(keys):
            char = self.take()
            if one_gap <= char <= "z":
                place += ord(char) - ord(one_gap) + 1
            else:
                keys[place] = entry(char)
                place += 1
        return keys.reshape(shape)


class LinkPart(Protocol):
    """One stretch of a link's data, which spells some of the layers."""

    def write(self, layers: Layers) -> str:
        """This part's characters for a board."""

    def read(self, link: LinkReader, earlier: Layers) -> Layers:
        """Read this part's layers. `earlier` has those of the parts before it."""


class Borders(NamedTuple):
    """The walls of regions, as a bit for each inner edge: the upright ones, and then the level ones."""

    old_flag: str = ""  # the flag of old links, which have a sign for each cell's region instead

    def write(self, layers: Layers) -> str:
        signs = np.frombuffer(_BASE32.encode(), np.uint8)
        text = ""
        for bits in walls_of(layers):
            groups = np.pad(bits.ravel(), (0, -bits.size % _BITS_PER_SIGN)).reshape(-1, _BITS_PER_SIGN)
            values = np.packbits(groups, axis=1)[:, 0] >> (8 - _BITS_PER_SIGN)
            text += signs[values].tobytes().decode()
        return text

    def read(self, link: LinkReader, earlier: Layers) -> Layers:
        height, width = link.shape
        if self.old_flag and self.old_flag in link.flags:
            signs = link.take(height * width)
            return {"regions": np.array(list(map(ord, signs))).reshape(link.shape)}
        return layers_within(link.bits(height, width - 1), link.bits(height - 1, width))


class LinkNumbers(NamedTuple):
    """A number for some of the cells, with letters for the gaps."""

    keys: Keys = CLUES
    one_gap: str = "g"

    def write(self, layers: Layers) -> str:
        if self.keys.largest and "clues" in layers:
            require(layers["clues"].max() <= self.keys.largest, f"a clue above {self.keys.largest}")
        return sparse(self.keys.of(layers), self.one_gap, number)

    def read(self, link: LinkReader, earlier: Layers) -> Layers:
        def entry(first: str) -> int:
            key = link.number(first)
            if self.keys.largest and key > self.keys.largest and key != self.keys.hole:
                raise link.error(f"did not expect {quoted(first)}")
            return key

        return self.keys.layers(link.sparse(link.shape, self.one_gap, entry))


class LinkRoomNumbers:
    """A number for some of the regions, in the order of their first cells, with letters for the gaps."""

    def write(self, layers: Layers) -> str:
        return sparse(layers["clues"].flat[first_cells(layers["regions"])], "g", number)

    def read(self, link: LinkReader, earlier: Layers) -> Layers:
        rooms = first_cells(earlier["regions"])
        clues = np.full(link.shape, NO_CLUE)
        clues.flat[rooms] = link.sparse(rooms.shape, "g", link.number)
        return {"clues": clues}


class SmallNumbers(NamedTuple):
    """Numbers up to 4. The sign of each also stands for up to two empty cells after it."""

    keys: Keys = CLUES

    def write(self, layers: Layers) -> str:
        keys = self.keys.of(layers).ravel()
        require(keys.max() < _SMALL_NUMBERS, f"a clue above {_SMALL_NUMBERS - 1}")
        places = np.flatnonzero(keys != NO_CLUE)
        gaps = np.diff(places, append=len(keys) + _MOST_SKIPPED) - 1
        skipped = np.where(keys[places] >= 0, np.minimum(gaps, _MOST_SKIPPED), 0)
        signs = np.pad(keys, (0, _MOST_SKIPPED))
        signs[places] += _SMALL_NUMBERS * skipped
        written = np.arange(len(signs)) < len(keys)
        for count in range(1, _MOST_SKIPPED + 1):
            written[places[skipped >= count] + count] = False
        return sparse(signs[written], "g", number)

    def read(self, link: LinkReader, earlier: Layers) -> Layers:
        keys = np.full(np.add(link.shape, self.keys.surplus), NO_CLUE, np.int32)
        place = 0
        while place < keys.size:
            char = link.take()
            if "g" <= char <= "z":
                place += ord(char) - ord("g")  # with the step below, g is a gap of one
            elif char == ".":
                keys.flat[place] = QUESTION_MARK
            else:
                skipped, clue = divmod(link.index(_SMALL_SIGNS, char), _SMALL_NUMBERS)
                keys.flat[place] = clue
                place += skipped
            place += 1
        return self.keys.layers(keys)
