"""The files and links of PencilBox and Kanpen, which pzprjs opens and saves too. They are read, and never written.

How a board is spelt follows from its layers: numbers, regions, rectangular rooms, sums, or black cells.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

import numpy as np

from reductions.board.planes import Layers
from reductions.board.puzzle import Puzzle
from reductions.board.solution import Board
from reductions.codecs import pzprv3
from reductions.codecs.codec import codec_of
from reductions.codecs.sums import OPEN, sum_key, sum_layers
from reductions.codecs.tokens import Lines, Words, check_size
from reductions.errors import InputError, quoted
from reductions.grid import Array, natural
from reductions.puzzles import puzzle_type
from reductions.rules.reading import NO_CLUE, QUESTION_MARK

_NUMBERS, _REGIONS, _ROOMS, _SUMS, _SYMBOLS = _KNOWN = (
    ("clues",), ("regions",), ("regions", "clues"), ("blocks", "across", "down"), ("symbols",),
)  # fmt: skip
_SYMBOL_OF_NUMBER = np.array([*"01234#."])  # the last is for no number


def _require_known(kind: type[Puzzle], source: str) -> None:
    if kind.layer_names not in _KNOWN or not codec_of(kind) or "total" in kind.given:
        raise InputError(f"PencilBox has no format for {kind.title}", source)


def _rooms(shape: tuple[int, int], rooms: Iterable[Sequence[int]], source: str) -> Layers:
    """Each is top, left, bottom, right and its number."""
    regions, clues = np.full((2, *shape), NO_CLUE)
    for index, (top, left, bottom, right, number) in enumerate(rooms):
        if not (0 <= top <= bottom < shape[0] and 0 <= left <= right < shape[1]):
            raise InputError(f"room {index + 1} does not lie on the board", source)
        regions[top : bottom + 1, left : right + 1] = index
        clues[top, left] = max(number, NO_CLUE)
    return {"regions": regions, "clues": clues}


def _sums(shape: tuple[int, int], blocks: Iterable[Sequence[int]], source: str) -> Layers:
    """Each is row, column, across and down. The header counts, here as in the size."""
    keys = np.pad(np.full(np.subtract(shape, 1), OPEN), (1, 0))
    for row, column, across, down in blocks:
        if not (0 <= row < shape[0] and 0 <= column < shape[1]) or (key := sum_key(across, down)) is None:
            raise InputError(f"the block at ({row}, {column}) is off the board, or has no such sums", source)
        keys[row, column] = key
    return sum_layers(keys, least=1)


def _integers(lines: Lines, counts: Sequence[int], what: str) -> list[int]:
    words = lines.take(what).split()
    if len(words) not in counts or not all(re.fullmatch("-1|[0-9]{1,9}", word) for word in words):
        raise lines.error(f"expected {counts[0]} numbers for {what}")
    return list(map(int, words))


def read(text: str, kind: type[Puzzle], source: str) -> Board:
    """A link has the same lines as a file, and stops before the answer."""
    _require_known(kind, source)
    lines = Lines(enumerate(text.split("\n"), 1), source)
    shape = height, width = lines.integer("the height"), lines.integer("the width")
    check_size(height - kind.header, width - kind.header, source, lines.number)
    file = pzprv3.Reader(lines, "", height, width)
    answer = np.zeros(0)
    if kind.layer_names == _NUMBERS:
        signs = {".": NO_CLUE, "+": NO_CLUE, "?": QUESTION_MARK, "#": pzprv3.MARKED}
        keys = file.cells(Words("a number or one of . + ? #", signs, natural), "the board")
        answer = keys == pzprv3.MARKED
        layers = {"clues": np.where(answer, NO_CLUE, keys)}
    elif kind.layer_names == _SYMBOLS:
        signs = {".": -1, "*": -1, "+": pzprv3.MARKED} | {str(number): number for number in range(6)}
        keys = file.cells(Words("0 to 5 or one of . * +", signs), "the board")
        answer = keys == pzprv3.MARKED
        layers = {"symbols": _SYMBOL_OF_NUMBER[keys.clip(-1)]}
    elif kind.layer_names == _SUMS:
        blocks = []
        while len(lines) and not lines.peek().startswith("."):
            blocks.append(_integers(lines, [4], "a block"))
        layers = _sums(shape, blocks, source)
        if len(lines):
            digits = {".": 0} | {str(digit): digit for digit in range(10)}
            answer = file.cells(Words("a digit or a dot", digits), "the answer")[1:, 1:]
    else:
        if kind.layer_names == _REGIONS:
            layers = pzprv3.Regions().read(file)
        else:
            rooms = [_integers(lines, [5, 4], "a room") for _ in range(lines.integer("the number of rooms"))]
            layers = _rooms(shape, ([*room, NO_CLUE][:5] for room in rooms), source)
        answer = pzprv3.Shading().read(file)["answer"] if len(lines) else answer
    if len(lines):
        lines.take("")
        raise lines.error("the board has more rows than its height says")
    return Board.read(kind, {**layers, "answer": answer}, source)


def read_rooms(text: str, kind: type[Puzzle], source: str) -> Board:
    """`WxH`, and then `NinWxH` for each room. A room starts at the first cell that the earlier ones leave."""
    sizes = [re.fullmatch(r"(?:([0-9]{1,9})in)?([0-9]{1,9})x([0-9]{1,9})", part) for part in text.strip("/").split("/")]
    if not all(sizes):
        raise InputError("expected the board's size and then its rooms, as in 4x2/1in1x2/3x2", source)
    (_, width, height), *parts = ([int(number or NO_CLUE) for number in size.groups()] for size in sizes if size)
    check_size(height, width, source)
    free = np.ones((height, width), bool)
    rooms = []
    for number, across, down in parts:
        if not free.any():
            raise InputError("the link has more rooms than fit on the board", source)
        top, left = divmod(int(free.argmax()), width)
        free[top : top + down, left : left + across] = False
        rooms.append((top, left, top + down - 1, left + across - 1, number))
    if free.any():
        raise InputError("the URL ends before the board does; it may be cut short", source)
    return Board.read(kind, _rooms((height, width), rooms, source), source)


def read_xml(text: str, source: str) -> Board:
    if "<!ENTITY" in text:
        raise InputError("this is not a PencilBox file: it declares entities", source)
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"this is not a PencilBox file: {error}", source) from None
    if root.tag != "puzzle" or root.find("size") is None:
        raise InputError("this is not a PencilBox file: it has no puzzle with a size", source)
    kind = puzzle_type(root.get("type", ""), source)
    _require_known(kind, source)
    layers, answer = _XmlFile(root, source).board(kind)
    return Board.read(kind, {**layers, "answer": answer}, source)


class _XmlFile:
    def __init__(self, root: ElementTree.Element, source: str) -> None:
        self.root = root
        self.source = source
        height, width = self._attributes("size", "row", "col")[0]
        self.shape = height, width

    def _integer(self, word: str | None, what: str) -> int:
        if not re.fullmatch("-?[0-9]{1,9}", word or ""):
            raise InputError(f"expected a number in {what}, found {quoted(word or '')}", self.source)
        return int(word or 0)

    def _attributes(self, path: str, *names: str) -> list[list[int]]:
        return [[self._integer(node.get(name), f"<{node.tag}>") for name in names] for node in self.root.findall(path)]

    def _rows(self, path: str) -> Array:
        """`<w/>` is shaded, `<n7/>` and `<n v="7"/>` are numbers, and an attribute `n` repeats a cell."""
        rows: list[list[int]] = []
        for row in self.root.findall(path):
            rows.append([])
            for node in row:
                number = node.get("v", node.tag[1:]) if node.tag.startswith("n") else str(int(node.tag == "w"))
                repeats = min(self._integer(node.get("n", "1"), f"<{row.tag}>"), self.shape[1] + 1)
                rows[-1] += [self._integer(number, f"<{row.tag}>")] * repeats
        if rows and list(map(len, rows)) != [self.shape[1]] * self.shape[0]:
            raise InputError(f"the rows in {path} do not fit the board's size", self.source)
        return np.array(rows) if rows else np.zeros(self.shape, int)

    def _numbers(self, default: int) -> Array:
        numbers = np.full(self.shape, default)
        for row, column, number in self._attributes("board/number", "r", "c", "n"):
            if not (0 < row <= self.shape[0] and 0 < column <= self.shape[1]):
                raise InputError(f"the number at row {row}, column {column} is off the board", self.source)
            numbers[row - 1, column - 1] = number
        return numbers

    def board(self, kind: type[Puzzle]) -> tuple[Layers, Array]:
        check_size(self.shape[0] - kind.header, self.shape[1] - kind.header, self.source)
        answer = self._rows("answer/arow").clip(0, 255)
        if kind.layer_names == _NUMBERS:  # -1 is a dot, -2 a shaded cell and -3 a question mark
            numbers = self._numbers(0)
            clues = np.where(numbers > 0, numbers, np.where(numbers == -3, QUESTION_MARK, NO_CLUE))
            return {"clues": clues}, (answer > 0) | (numbers == -2)
        if kind.layer_names == _SYMBOLS:
            return {"symbols": _SYMBOL_OF_NUMBER[self._numbers(-1).clip(-1, 5)]}, answer
        if kind.layer_names == _REGIONS:
            return {"regions": self._rows("board/brow")}, answer
        if kind.layer_names == _ROOMS:
            rooms = self._attributes("board/area", "r0", "c0", "r1", "c1", "n")
            from_zero = ([*(line - 1 for line in room[:4]), room[4]] for room in rooms)
            return _rooms(self.shape, from_zero, self.source), answer
        blocks = self._attributes("board/wall", "r", "c", "a", "b")
        return _sums(self.shape, ((r - 1, c - 1, a, b) for r, c, a, b in blocks), self.source), answer[1:, 1:]
