"""Grids of sums in links and files. A cell has one key: OPEN if it takes an answer, or else both sums of its block."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

from reductions.puzzles.board.planes import Layers
from reductions.puzzles.codecs import links, pzprv3
from reductions.puzzles.codecs.tokens import WordDecoder, grid_lines
from reductions.rules.views import NO_CLUE
from reductions.support.errors import TooLargeError
from reductions.support.grid import Array

OPEN = -1
_SUM_RANGE = 1 << 15  # a block's key has two digits in this base: across + 1, and down + 1
_NO_SUMS = 0  # the key of a block that has neither
_HEADER_SUMS = -3  # in a file, this minus its sum is the key of a header cell, which is one number and not a pair
_SUM_SIGNS = "-" + digits[1:] + ascii_lowercase[:10] + ascii_uppercase  # from no sum up to 45
_WIDTH_SIGNS = {(1, 1): "", (1, 2): "-", (2, 1): "+", (2, 2): "="}  # by the digits of down and of across


def sum_key(across: int, down: int) -> int | None:
    """The key of a block with these sums, where -1 is no sum; or None if one is out of range.

    >>> sums_of(sum_key(17, -1)), sum_key(-1, -1)
    ((17, -1), 0)
    """
    fits = min(across, down) >= -1 and max(across, down) < _SUM_RANGE - 1
    return (across + 1) * _SUM_RANGE + down + 1 if fits else None


def sums_of(key: int) -> tuple[int, int]:
    """The sums across and down of a block's key: the inverse of `sum_key`."""
    return key // _SUM_RANGE - 1, key % _SUM_RANGE - 1


def sum_keys(layers: Mapping[str, Array]) -> Array:
    """The keys of a board with its header. Raises `TooLargeError` if a sum is too large for a key."""
    across = layers["across"]
    down = layers["down"]
    if max(across.max(), down.max()) >= _SUM_RANGE - 1:
        raise TooLargeError(f"a sum is over this format's limit of {_SUM_RANGE - 2:,}; save the reduction as JSON")
    keys = (across.astype(np.int32) + 1) * _SUM_RANGE + down + 1
    return np.where(np.pad(layers["blocks"], (1, 0), constant_values=True), keys, OPEN)


def sum_layers(keys: Array, least: int) -> dict[str, Array]:
    """The layers of a board from its keys. A sum below `least` is no sum."""
    across, down = np.divmod(np.maximum(keys, 0), _SUM_RANGE)
    across[0] = down[:, 0] = 0  # these would count the header itself
    return {
        "blocks": keys[1:, 1:] != OPEN,
        "across": np.where(across - 1 < least, NO_CLUE, across - 1),
        "down": np.where(down - 1 < least, NO_CLUE, down - 1),
    }


class LetterSums:
    """Kakuro's sums in a link, with one sign for each. Of the header, only the cells before an open one are written."""

    def write(self, layers: Layers) -> str:
        blocks, across, down = layers["blocks"], layers["across"], layers["down"]
        links.require(max(across.max(), down.max()) <= 45, "a sum above 45")

        def sign(total: int) -> str:
            return _SUM_SIGNS[max(total, 0)]

        def block(key: int) -> str:
            across_sum, down_sum = sums_of(key)
            signs = sign(down_sum) + sign(across_sum)
            return "." if signs == "--" else signs

        header = [*down[0, 1:][~blocks[0]], *across[1:, 0][~blocks[:, 0]]]
        return links.sparse(sum_keys(layers)[1:, 1:], "k", block) + "".join(map(sign, header))

    def read(self, link: links.LinkReader, earlier: Layers) -> Layers:
        def total(char: str = "") -> int:
            char = char or link.take()
            return link.index(_SUM_SIGNS, "-" if char in ("0", ".") else char)

        def block(first: str) -> int:
            if first == ".":
                return _NO_SUMS
            down = total(first)
            across = total()
            return sum_key(across, down) or _NO_SUMS

        keys = np.pad(link.sparse(link.shape, "k", block), (1, 0))
        for column in np.flatnonzero(keys[1] == OPEN):
            keys[0, column] = sum_key(NO_CLUE, total())
        for row in np.flatnonzero(keys[:, 1] == OPEN):
            keys[row, 0] = sum_key(total(), NO_CLUE)
        return sum_layers(keys, least=1)


class HexadecimalSums:
    """Tilepaint's sums in a link: those of the blocks, from 0 to 255, and then the whole header."""

    def write(self, layers: Layers) -> str:
        links.require(max(layers["across"].max(), layers["down"].max()) <= 255, "a clue above 255")

        def block(key: int) -> str:
            across, down = (links.number(total).lstrip("-") for total in sums_of(key))
            return _WIDTH_SIGNS[len(down), len(across)] + down + across

        header = [*layers["down"][0, 1:].tolist(), *layers["across"][1:, 0].tolist()]
        return links.sparse(sum_keys(layers)[1:, 1:], "g", block) + "".join(map(links.number, header))

    def read(self, link: links.LinkReader, earlier: Layers) -> Layers:
        def block(first: str) -> int:
            widths = {sign: digits for digits, sign in _WIDTH_SIGNS.items()}
            down_digits, across_digits = widths.get(first, widths[""])
            down = link.hexadecimal(down_digits, "" if first in widths else first)
            return sum_key(link.hexadecimal(across_digits), down) or _NO_SUMS

        def in_header() -> int:
            return max(link.number(link.take()), NO_CLUE)

        keys = np.pad(link.sparse(link.shape, "g", block), (1, 0))
        keys[0, 1:] = [sum_key(NO_CLUE, in_header()) or _NO_SUMS for _ in keys[0, 1:]]
        keys[1:, 0] = [sum_key(in_header(), NO_CLUE) or _NO_SUMS for _ in keys[1:]]
        return sum_layers(keys, least=0)


class FileSums(NamedTuple):
    """Sums in a pzprv3 file: one number on each cell of the header, `ACROSS,DOWN` on a block, and a dot elsewhere."""

    least: int  # a sum below this is read as no sum

    def write(self, layers: Layers) -> Iterator[bytes]:
        def word(key: int) -> str:
            if key == OPEN:
                return "."
            if key < 0:
                return str(_HEADER_SUMS - key)
            across, down = sums_of(key)
            return f"{across},{down}"

        yield " ".join(["0", *map(str, layers["down"][0, 1:].tolist())]).encode() + b"\n"
        keys = sum_keys(layers)[1:]
        keys[:, 0] = _HEADER_SUMS - layers["across"][1:, 0].astype(np.int32)
        yield from grid_lines(keys, word)

    def read(self, file: pzprv3.FileReader) -> Layers:
        lines, _, height, width = file
        # A header's number is read as both sums, and `sum_layers` drops the one that points along the header.
        header = WordDecoder("a sum or -1", {}, lambda word: _pair(f"{word},{word}".replace(".", "0")))
        body = WordDecoder("a dot or ACROSS,DOWN", {".": OPEN}, _pair)
        rows = [lines.row(lines.take("the column sums").split(), width + 1, header)]
        for r in range(height):
            entries = lines.take(f"row {r + 1} of the clues").split()
            if len(entries) != width + 1:
                raise lines.error(f"expected {width + 1} entries in the row, found {len(entries)}")
            rows.append(np.append(lines.row(entries[:1], 1, header), lines.row(entries[1:], width, body)))
        return sum_layers(np.array(rows), self.least)


def _pair(word: str) -> int | None:
    """The key of a word `ACROSS,DOWN`, or None if it is no such word."""
    found = re.fullmatch(r"(-1|[0-9]{1,9}),(-1|[0-9]{1,9})", word)
    return sum_key(int(found[1]), int(found[2])) if found else None
