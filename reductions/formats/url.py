"""puzz.link URLs. A URL holds the problem only: no answer, and no dropped rule."""

from __future__ import annotations

import re
from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote

import numpy as np

from reductions.errors import InputError, quoted, warn
from reductions.formats.tokens import OPEN, check_size, spelled, squeezed, sum_key, sum_keys, sum_layers, sums_of
from reductions.puzzles import puzzle_type
from reductions.puzzles.base import NO_CLUE, QUESTION_MARK, Puzzle
from reductions.puzzles.grid import Array, first_cells, patches
from reductions.puzzles.tilepaint import Tilepaint

LONGEST_USABLE = 8000
"""Common web servers refuse a request line of more than about 8 kB."""
_BASE32 = digits + ascii_lowercase[:22]
_KAKURO_SUMS = "-" + digits[1:] + ascii_lowercase[:10] + ascii_uppercase
_WIDE_NUMBERS = {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "@": (3, 8192), "*": (4, 12240), "$": (5, 77776)}
_HOLE = 7
_ADDRESS = re.compile(
    r"[^?\s]*\?(?:type=)?([a-z0-9]+)(?:_edit|_play)?/(?:[^/0-9][^/]*/)*([0-9]{1,9})/([0-9]{1,9})/?(\S*)", re.I
)


def write(puzzle: Puzzle) -> str:
    if isinstance(puzzle, Tilepaint) and puzzle.down[0].max() >= 16:
        warn("puzz.link misreads a column clue above 15, so in the URL these clues stand in an extra top row")
        puzzle = puzzle.with_clue_row()
    body = _borders(puzzle.regions) if "regions" in puzzle.layer_names else ""
    match puzzle.name:
        case "nurikabe":
            body += _sparse(puzzle.clues.ravel(), "g", _number)
        case "heyawake":
            body += _sparse(puzzle.clues.flat[first_cells(puzzle.regions)], "g", _number)
        case "fivecells":
            _require(puzzle.clues.max() <= 4, "a clue above 4")
            body += _sparse(np.where(puzzle.blocks, _HOLE, puzzle.clues).ravel(), "a", _number)
        case "kakuro":
            body += _kakuro(puzzle)
        case "tilepaint":
            body += _tilepaint(puzzle)
    height, width = puzzle.shape
    return f"https://puzz.link/p?{puzzle.name}/{width}/{height}/{body}{'' if body[-1:].isalnum() else '/'}"


def _require(fits: bool, what: str) -> None:
    if not fits:
        raise InputError(f"a puzz.link URL cannot hold {what}; write a pzprv3 file instead")


def _borders(regions: Array) -> str:
    text = ""
    for bits in regions[:, 1:] != regions[:, :-1], regions[1:] != regions[:-1]:
        groups = np.pad(bits.ravel(), (0, -bits.size % 5)).reshape(-1, 5)
        text += np.frombuffer(_BASE32.encode(), np.uint8)[np.packbits(groups, axis=1)[:, 0] >> 3].tobytes().decode()
    return text


def _sparse(keys: Array, one_gap: str, spell: Callable[[int], str]) -> str:
    """A word for each key but -1; a letter from `one_gap` up to z stands for a gap of so many."""
    longest = ord("z") - ord(one_gap) + 1
    places = np.flatnonzero(keys != -1)
    full, rest = np.divmod(np.diff(places, prepend=-1, append=len(keys)) - 1, longest)
    # In the stream, -10 - n is a gap of n. Each gap is some z's, then its remainder; then comes the key.
    items = np.stack([np.full(len(full), -10 - longest), -10 - rest, np.append(keys[places], 0)], axis=1)
    repeats = np.stack([full, rest > 0, np.arange(len(full)) < len(places)], axis=1)
    stream = np.repeat(items.ravel(), repeats.ravel())
    return squeezed(spelled(stream, lambda key: chr(ord(one_gap) - 11 - key) if key < -10 else spell(key))).decode()


def _number(value: int) -> str:
    if value < 16:
        return "." if value < 0 else f"{value:x}"
    for sign, (length, base) in _WIDE_NUMBERS.items():
        if value - base < (12240 - base if sign == "@" else 16**length):
            return f"{sign}{value - base:0{length}x}"
    raise InputError(f"a puzz.link URL cannot hold the clue {value}; write a pzprv3 file instead")


def _kakuro(puzzle: Puzzle) -> str:
    _require(max(puzzle.across.max(), puzzle.down.max()) <= 45, "a sum above 45")

    def block(key: int) -> str:
        return "".join(_KAKURO_SUMS[max(total, 0)] for total in reversed(sums_of(key))).replace("--", ".")

    header = [*puzzle.down[0, 1:][~puzzle.blocks[0]], *puzzle.across[1:, 0][~puzzle.blocks[:, 0]]]
    return _sparse(sum_keys(puzzle)[1:, 1:].ravel(), "k", block) + "".join(_KAKURO_SUMS[max(s, 0)] for s in header)


def _tilepaint(puzzle: Puzzle) -> str:
    _require(max(puzzle.across.max(), puzzle.down.max()) <= 255, "a Tilepaint clue above 255")

    def block(key: int) -> str:
        across, down = map(_number, sums_of(key))
        return ["", "-", "+", "="][2 * (len(down) > 1) + (len(across) > 1)] + down.lstrip("-") + across.lstrip("-")

    header = [*puzzle.down[0, 1:].tolist(), *puzzle.across[1:, 0].tolist()]
    return _sparse(sum_keys(puzzle)[1:, 1:].ravel(), "g", block) + "".join(map(_number, header))


class _Body:
    """A cursor over the data part of a URL."""

    def __init__(self, text: str, source: str, offset: int) -> None:
        self.text, self.source, self.offset, self.at = text, source, offset, 0

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.source, column=self.offset + self.at)

    def take(self, count: int = 1) -> str:
        self.at += count
        if self.at > len(self.text):
            self.at = len(self.text)
            raise self.error("the URL ends before the board does; it may be cut short")
        return self.text[self.at - count : self.at]

    def index(self, alphabet: str, char: str = "") -> int:
        if (found := alphabet.find(char := char or self.take())) < 0:
            raise self.error(f"did not expect {quoted(char)}")
        return found

    def hexadecimal(self, length: int, first: str = "") -> int:
        text = first or self.take(length)
        if text == ".":
            return NO_CLUE
        return sum(self.index(_BASE32[:16], char) << 4 * place for place, char in enumerate(reversed(text)))

    def number(self, first: str) -> int:
        length, base = _WIDE_NUMBERS.get(first.replace("%", "@"), (0, 0))
        value = base + self.hexadecimal(length, "" if length else first)
        return QUESTION_MARK if value < 0 else value

    def borders(self, height: int, width: int) -> Array:
        values = np.array([self.index(_BASE32) for _ in range(-(-height * width // 5))], np.uint8)
        return np.unpackbits(values[:, None], axis=1)[:, 3:].ravel()[: height * width].reshape(height, width) > 0

    def sparse(self, count: int, one_gap: str, entry: Callable[[str], int]) -> Array:
        keys, place = np.full(count, -1, np.int32), 0
        while place < count:
            if one_gap <= (char := self.take()) <= "z":
                place += ord(char) - ord(one_gap) + 1
            else:
                keys[place], place = entry(char), place + 1
        return keys


def read(url: str, source: str = "the URL") -> Puzzle:
    # pzprjs once wrote % for numbers from 8192 up, so only the escapes of the format's own signs are undone.
    url = re.sub(r"%(2[4BDEFA]|3[DF]|40)", lambda escape: unquote(escape[0]), url.strip().strip("<>\"'"), flags=re.I)
    if not (address := _ADDRESS.fullmatch(url)):
        raise InputError("expected a URL such as https://puzz.link/p?TYPE/WIDTH/HEIGHT/DATA", source)
    kind, width, height = puzzle_type(address[1], source), int(address[2]), int(address[3])
    check_size(height, width, source)
    body = _Body(re.split("[/&#]", address[4])[0], source, address.start(4))
    layers: dict[str, Array] = {}
    if "regions" in kind.layer_names:
        layers["regions"] = patches(~body.borders(height, width - 1), ~body.borders(height - 1, width))
    match kind.name:
        case "nurikabe":
            layers["clues"] = body.sparse(height * width, "g", body.number).reshape(height, width)
        case "heyawake":
            rooms = first_cells(layers["regions"])
            layers["clues"] = np.full((height, width), NO_CLUE)
            layers["clues"].flat[rooms] = body.sparse(len(rooms), "g", body.number)
        case "fivecells":
            keys = body.sparse(height * width, "a", body.number).reshape(height, width)
            layers |= {"clues": np.where(keys == _HOLE, NO_CLUE, keys), "blocks": keys == _HOLE}
        case "kakuro":
            layers |= _read_kakuro(body, height, width)
        case "tilepaint":
            layers = _read_tilepaint(body, layers["regions"])
    if body.at < len(body.text):
        body.at += 1
        raise body.error(f"the URL goes on after the last cell of a board {width} wide and {height} high")
    return kind(without=(), **layers)


def _key(across: int, down: int) -> int:
    return sum_key(across, down) or 0


def _read_kakuro(body: _Body, height: int, width: int) -> dict[str, Array]:
    def total(char: str = "") -> int:
        return body.index(_KAKURO_SUMS, (char or body.take()).replace("0", "-").replace(".", "-"))

    def block(first: str) -> int:
        return 0 if first == "." else _key(down=total(first), across=total())

    keys = np.pad(body.sparse(height * width, "k", block).reshape(height, width), (1, 0))
    keys[0, keys[1] == OPEN] = [_key(-1, total()) for _ in range((keys[1] == OPEN).sum())]
    keys[keys[:, 1] == OPEN, 0] = [_key(total(), -1) for _ in range((keys[:, 1] == OPEN).sum())]
    return sum_layers(keys, least=1)


def _read_tilepaint(body: _Body, regions: Array) -> dict[str, Array]:
    def block(first: str) -> int:
        down = body.hexadecimal(1 + (first in "+="), "" if first in "-+=" else first)
        return _key(body.hexadecimal(1 + (first in "-=")), down)

    height, width = regions.shape
    keys = np.pad(body.sparse(height * width, "g", block).reshape(height, width), (1, 0))
    keys[0, 1:] = [_key(-1, max(body.number(body.take()), -1)) for _ in range(width)]
    keys[1:, 0] = [_key(max(body.number(body.take()), -1), -1) for _ in range(height)]
    if height > 1 and not keys[0].any() and (keys[1] != OPEN).all():  # a clue row, as `write` makes it
        keys, regions = keys[1:], regions[1:]
    return {"regions": regions, **sum_layers(keys, least=0)}
