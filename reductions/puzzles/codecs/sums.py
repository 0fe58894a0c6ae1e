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
_SUM_RANGE = 1 << 15
_HEADER_SUMS = -3  # in a file, this minus its sum is the key of a header cell, which is one number and not a pair
_SUM_SIGNS = "-" + digits[1:] + ascii_lowercase[:10] + ascii_uppercase  # from no sum up to 45
_WIDTH_SIGNS = {(1, 1): "", (1, 2): "-", (2, 1): "+", (2, 2): "="}  # by the digits of down and of across


def sum_key(across: int, down: int) -> int | None:
    fits = min(across, down) >= -1 and max(across, down) < _SUM_RANGE - 1
    return (across + 1) * _SUM_RANGE + down + 1 if fits else None


def sums_of(key: int) -> tuple[int, int]:
    """Across, and down."""
    return key // _SUM_RANGE - 1, key % _SUM_RANGE - 1


def sum_keys(layers: Mapping[str, Array]) -> Array:
    """The keys of a board with its header."""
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
        "across": np.where(across - 1 < least, -1, across - 1),
        "down": np.where(down - 1 < least, -1, down - 1),
    }


class LetterSums:
    """In a link: a sign for each sum. Of the header, only the cells before an open one are written."""

    def write(self, layers: Layers) -> str:
        blocks, across, down = layers["blocks"], layers["across"], layers["down"]
        links.require(max(across.max(), down.max()) <= 45, "a sum above 45")

        def block(key: int) -> str:
            return "".join(_SUM_SIGNS[max(total, 0)] for total in sums_of(key)[::-1]).replace("--", ".")

        header = [*down[0, 1:][~blocks[0]], *across[1:, 0][~blocks[:, 0]]]
        return links.sparse(sum_keys(layers)[1:, 1:], "k", block) + "".join(_SUM_SIGNS[max(it, 0)] for it in header)

    def read(self, link: links.LinkReader, earlier: Layers) -> Layers:
        def total(char: str = "") -> int:
            return link.index(_SUM_SIGNS, (char or link.take()).replace("0", "-").replace(".", "-"))

        def block(first: str) -> int:
            return 0 if first == "." else sum_key(down=total(first), across=total()) or 0

        keys = np.pad(link.sparse(link.shape, "k", block), (1, 0))
        for column in np.flatnonzero(keys[1] == OPEN):
            keys[0, column] = sum_key(-1, total())
        for row in np.flatnonzero(keys[:, 1] == OPEN):
            keys[row, 0] = sum_key(total(), -1)
        return sum_layers(keys, least=1)


class HexadecimalSums:
    """In a link: sums from 0 to 255, and then the whole header."""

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
            return sum_key(link.hexadecimal(across_digits), down) or 0

        def in_header() -> int:
            return max(link.number(link.take()), NO_CLUE)

        keys = np.pad(link.sparse(link.shape, "g", block), (1, 0))
        keys[0, 1:] = [sum_key(NO_CLUE, in_header()) or 0 for _ in keys[0, 1:]]
        keys[1:, 0] = [sum_key(in_header(), NO_CLUE) or 0 for _ in keys[1:]]
        return sum_layers(keys, least=0)


class FileSums(NamedTuple):
    least: int

    def write(self, layers: Layers) -> Iterator[bytes]:
        def word(key: int) -> str:
            if key == OPEN:
                return "."
            return str(_HEADER_SUMS - key) if key < 0 else "{},{}".format(*sums_of(key))

        yield " ".join(["0", *map(str, layers["down"][0, 1:].tolist())]).encode() + b"\n"
        keys = sum_keys(layers)[1:]
        keys[:, 0] = _HEADER_SUMS - layers["across"][1:, 0].astype(np.int32)
        yield from grid_lines(keys, word)

    def read(self, file: pzprv3.FileReader) -> Layers:
        lines, _, height, width = file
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
    found = re.fullmatch(r"(-1|[0-9]{1,9}),(-1|[0-9]{1,9})", word)
    return found and sum_key(int(found[1]), int(found[2]))
