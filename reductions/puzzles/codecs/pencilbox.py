"""Reads the spellings of PencilBox and Kanpen, as text and as XML. A puzzle's codec names its own, if it has one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from reductions.puzzles.board.planes import Layers
from reductions.puzzles.codecs import pzprv3
from reductions.puzzles.codecs.sums import OPEN, sum_key, sum_layers
from reductions.puzzles.codecs.tokens import LineCursor, WordDecoder
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.errors import InputError, quoted
from reductions.support.grid import Array, natural

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SYMBOL_OF_NUMBER = np.array([*"01234#."])  # the last is for no number
_DIGITS = {str(number): number for number in range(6)}
_SHADING = {"w": 1, "s": 0, "u": 0}  # a wall, the solver's note of a space, and unknown


class XmlFile:
    """A cursor over the board and the answer of an XML file. `unread` has the elements that nothing has asked for."""

    def __init__(self, root: Element, source: str) -> None:
        self.root = root
        self.source = source
        self.unread = {*root.findall("board/*"), *root.findall("answer/*")}
        self.unread |= {node for node in root if node.tag not in ("size", "property", "board", "answer")}
        height, width = self.attributes("size", "row", "col")[0]
        self.shape = height, width

    def _integer(self, word: str | None, what: str) -> int:
        if not re.fullmatch("-?[0-9]{1,9}", word or ""):
            raise InputError(f"expected a number in {what}, found {quoted(word or '')}", self.source)
        return int(word or 0)

    def _elements(self, path: str) -> list[Element]:
        """The elements at a path, which now count as read."""
        found = self.root.findall(path)
        self.unread.difference_update(found)
        return found

    def attributes(self, path: str, *names: str) -> list[list[int]]:
        """For each element at a path, the numbers in some of its attributes."""
        return [[self._integer(node.get(name), f"<{node.tag}>") for name in names] for node in self._elements(path)]

    def rows(self, path: str, tags: Mapping[str, int], number: Callable[[int], int] = int, less: int = 0) -> Array:
        """Read a grid that has an element for each row. An answer that is left out is all 0.

        A row has an element for each cell, or for as many equal cells as its attribute `n` says.

        Args:
            path: that of the rows.
            tags: the value of each element that is no number.
            number: gives the value of one that is: `<n7/>`, `<n v="7"/>`, or `<z/>` for 0.
            less: by how many rows and columns the grid is smaller than the file's size.
        """
        height, width = (side - less for side in self.shape)
        rows: dict[int, list[int]] = {}
        for index, row in enumerate(self._elements(path), 1):
            where = f"<{row.tag}>"
            cells = rows.setdefault(self._integer(row.get("row", str(index)), where), [])
            for node in row:
                if node.tag in tags:
                    value = tags[node.tag]
                elif re.fullmatch("z|n(-?[0-9]+)?", node.tag):
                    digits = "0" if node.tag == "z" else node.get("v", node.tag[1:])
                    value = number(self._integer(digits, where))
                else:
                    raise InputError(f"did not expect the element {quoted(node.tag)} in {where}", self.source)
                repeats = self._integer(node.get("n", "1"), where)
                cells += [value] * min(repeats, width + 1)  # one too many is enough to be refused
        if not rows and path.startswith("answer"):
            return np.zeros((height, width), int)
        lengths = {index: len(cells) for index, cells in rows.items()}
        if lengths != dict.fromkeys(range(1, height + 1), width):
            raise InputError(f"the rows in {path} do not fit the board's size", self.source)
        return np.array([rows[index] for index in sorted(rows)])

    def numbers(self, meaning: Callable[[int], int | None]) -> Array:
        """The keys of the numbers that stand on single cells.

        `meaning` gives a number's key, or None for one that the puzzle does not have.
        """
        keys = np.full(self.shape, NO_CLUE)
        for row, column, number in self.attributes("board/number", "r", "c", "n"):
            place = f"the number at row {row}, column {column}"
            if not (0 < row <= self.shape[0] and 0 < column <= self.shape[1]):
                raise InputError(f"{place} is off the board", self.source)
            if (key := meaning(number)) is None:
                raise InputError(f"{place} is {number}, which this puzzle does not have", self.source)
            keys[row - 1, column - 1] = key
        return keys

    def shading(self) -> Array:
        """The answer, with 1 for a shaded cell."""
        return self.rows("answer/arow", _SHADING)


class BoxSpelling:
    """How PencilBox spells one puzzle. A Kanpen link has a text file's lines, up to the answer."""

    surplus_in_text: ClassVar[int] = 0  # by which the stated size exceeds the board's
    surplus_in_xml: ClassVar[int] = 0

    def text(self, file: pzprv3.FileReader) -> Layers:
        """Read the layers of a text file, with the `answer` among them if it has one."""
        raise NotImplementedError

    def xml(self, file: XmlFile) -> Layers:
        """Read the layers of an XML file, with the `answer` among them."""
        raise NotImplementedError


class BoxIslands(BoxSpelling):
    """Nurikabe's spelling: numbers, with the shaded cells among them."""

    def text(self, file: pzprv3.FileReader) -> Layers:
        signs = {".": NO_CLUE, "+": NO_CLUE, "?": QUESTION_MARK, "#": pzprv3.MARKED}
        return self._layers(file.cells(WordDecoder("a number or one of . + ? #", signs, natural), "the board"))

    def xml(self, file: XmlFile) -> Layers:
        signs = {0: NO_CLUE, -1: NO_CLUE, -2: pzprv3.MARKED, -3: QUESTION_MARK}
        layers = self._layers(file.numbers(lambda number: number if number > 0 else signs.get(number)))
        return layers | {"answer": layers["answer"] | (file.shading() > 0)}

    def _layers(self, keys: Array) -> Layers:
        return {"clues": np.where(keys == pzprv3.MARKED, NO_CLUE, keys), "answer": keys == pzprv3.MARKED}


class BoxLamps(BoxSpelling):
    """Akari's spelling: black cells, of which 5 has no number, with the bulbs among them."""

    def text(self, file: pzprv3.FileReader) -> Layers:
        signs = {".": NO_CLUE, "*": NO_CLUE, "+": pzprv3.MARKED} | _DIGITS
        keys = file.cells(WordDecoder("0 to 5 or one of . * +", signs), "the board")
        return {"symbols": _SYMBOL_OF_NUMBER[keys.clip(-1)], "answer": keys == pzprv3.MARKED}

    def xml(self, file: XmlFile) -> Layers:
        keys = file.numbers(lambda number: _DIGITS.get(str(number)))
        return {"symbols": _SYMBOL_OF_NUMBER[keys], "answer": file.shading()}


class BoxTriangles(BoxSpelling):
    """Shakashaka's spelling: black cells, and then a grid of triangles.

    `signs` has pzprjs's sign for no triangle, and then that for each of ours.
    """

    def __init__(self, signs: str) -> None:
        self._triangles = {sign: value for value, sign in enumerate(signs)}

    def text(self, file: pzprv3.FileReader) -> Layers:
        keys = file.cells(WordDecoder("0 to 5 or a dot", {".": NO_CLUE} | _DIGITS), "the board")
        words = WordDecoder("one of . + 2 3 4 5", self._triangles | {"+": 0})
        answer = file.cells(words, "the triangles") if len(file.lines) else np.zeros(0)
        return {"symbols": _SYMBOL_OF_NUMBER[keys], "answer": answer}

    def xml(self, file: XmlFile) -> Layers:
        def triangle(number: int) -> int:
            sign = str(2 + (number - 1) % 4)  # XML counts them from 1, and pzprjs from 2
            return self._triangles[sign]

        meanings = {number: number for number in range(5)} | {-2: 5}  # -2 is black with no number
        keys = file.numbers(meanings.get)
        answer = file.rows("answer/arow", {"s": 0, "u": 0}, triangle)
        return {"symbols": _SYMBOL_OF_NUMBER[keys], "answer": answer}


class BoxLoop(BoxSpelling):
    """Slitherlink's spelling: numbers, and then the lines.

    XML counts the dots as the size, and gives the lines that leave each.
    """

    surplus_in_xml = 1

    def text(self, file: pzprv3.FileReader) -> Layers:
        lines, _, height, width = file
        clues = file.cells(WordDecoder("0 to 4 or a dot", {".": NO_CLUE} | _DIGITS | {"5": QUESTION_MARK}), "the board")
        if not len(lines):
            return {"clues": clues}
        bits = WordDecoder("0, 1 or -1", {"0": 0, "1": 1, "-1": 0})
        top = lines.grid(height + 1, width, bits, "the level lines")
        left = lines.grid(height, width + 1, bits, "the upright lines")
        answer = np.pad(left, ((0, 1), (0, 0))) + 2 * np.pad(top, ((0, 0), (0, 1)))
        return {"clues": clues, "answer": answer}

    def xml(self, file: XmlFile) -> Layers:
        clues = file.rows("board/brow", {"s": NO_CLUE}, lambda number: QUESTION_MARK if number == 5 else number, less=1)
        # In a number, the two lowest bits are lines, and the others are the solver's crosses.
        lines = file.rows("answer/arow", {"s": 0, "h": 1, "v": 2, "hv": 3}, lambda bits: bits & 0b11)
        return {"clues": clues, "answer": lines}


class BoxRegions(BoxSpelling):
    """The spelling of Norinori and LITS: each cell's region, and then the shading."""

    def text(self, file: pzprv3.FileReader) -> Layers:
        return pzprv3.FileRegions().read(file) | _shading_if_any(file)

    def xml(self, file: XmlFile) -> Layers:
        file.attributes("board/areas")  # their number, which the rows show too
        return {"regions": file.rows("board/brow", {}), "answer": file.shading()}


class BoxRooms(BoxSpelling):
    """Heyawake's spelling: rectangles, each with its corners and its number."""

    def text(self, file: pzprv3.FileReader) -> Layers:
        lines = file.lines
        rooms = []
        for _ in range(lines.integer("the number of rooms")):
            room = _integers(lines, [5, 4], "a room")
            rooms.append(room if len(room) == 5 else [*room, NO_CLUE])
        return room_layers((file.height, file.width), rooms, lines.source) | _shading_if_any(file)

    def xml(self, file: XmlFile) -> Layers:
        rooms = file.attributes("board/area", "r0", "c0", "r1", "c1", "n")
        from_zero = ([top - 1, left - 1, bottom - 1, right - 1, number] for top, left, bottom, right, number in rooms)
        return room_layers(file.shape, from_zero, file.source) | {"answer": file.shading()}


class BoxSums(BoxSpelling):
    """Kakuro's spelling: blocks, each with its place and its two sums. Places and the size count the header too."""

    surplus_in_text = surplus_in_xml = 1

    def text(self, file: pzprv3.FileReader) -> Layers:
        lines = file.lines
        blocks = []
        while len(lines) and not lines.peek().startswith("."):
            blocks.append(_integers(lines, [4], "a block"))
        layers = self._layers((file.height, file.width), blocks, lines.source)
        if len(lines):
            digits = {".": 0} | {str(digit): digit for digit in range(10)}
            layers["answer"] = file.cells(WordDecoder("a digit or a dot", digits), "the answer")[1:, 1:]
        return layers

    def xml(self, file: XmlFile) -> Layers:
        from_one = file.attributes("board/wall", "r", "c", "a", "b")
        blocks = ((row - 1, column - 1, across, down) for row, column, across, down in from_one)
        digits = file.rows("answer/arow", {"s": 0}).clip(0, 255)
        return self._layers(file.shape, blocks, file.source) | {"answer": digits[1:, 1:]}

    def _layers(self, shape: tuple[int, int], blocks: Iterable[Sequence[int]], source: str) -> Layers:
        keys = np.pad(np.full(np.subtract(shape, 1), OPEN), (1, 0))
        for row, column, across, down in blocks:
            key = sum_key(across, down)
            if key is None or not (0 <= row < shape[0] and 0 <= column < shape[1]):
                raise InputError(f"the block at ({row}, {column}) is off the board, or has no such sums", source)
            keys[row, column] = key
        return sum_layers(keys, least=1)


def room_layers(shape: tuple[int, int], rooms: Iterable[Sequence[int]], source: str) -> Layers:
    """The `regions` and `clues` of a board of rectangular rooms.

    Each room is its top, left, bottom and right, from 0 and inclusive, and its number, which is negative for none.
    Raises `InputError` if one does not lie on the board.
    """
    regions, clues = np.full((2, *shape), NO_CLUE)
    for index, (top, left, bottom, right, number) in enumerate(rooms):
        if not (0 <= top <= bottom < shape[0] and 0 <= left <= right < shape[1]):
            raise InputError(f"room {index + 1} does not lie on the board", source)
        regions[top : bottom + 1, left : right + 1] = index
        clues[top, left] = max(number, NO_CLUE)
    return {"regions": regions, "clues": clues}


def _shading_if_any(file: pzprv3.FileReader) -> Layers:
    return pzprv3.FileShading().read(file) if len(file.lines) else {}


def _integers(lines: LineCursor, counts: Sequence[int], what: str) -> list[int]:
    """The numbers on the next line, which must be as many as one of `counts`."""
    words = lines.take(what).split()
    if len(words) not in counts or not all(re.fullmatch("-1|[0-9]{1,9}", word) for word in words):
        raise lines.error(f"expected {counts[0]} numbers for {what}")
    return list(map(int, words))
