"""Plain grids, as people type them and as puzzlekit's data set has them. They do not say which puzzle they are."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from reductions.formats import delimited
from reductions.formats.spelling import SumSpelling, SymbolSpelling
from reductions.puzzles.board.planes import Layers, Numbers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.board.symbols import SymbolPuzzle
from reductions.puzzles.codecs.sums import OPEN, sum_layers
from reductions.puzzles.codecs.tokens import LineCursor, WordDecoder, check_size
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.errors import InputError, plural, quoted, refuse_unless
from reductions.support.grid import Array, natural

_EMPTY = delimited.EMPTY_SIGNS
_DARK = "#xX"
_SHADED, _HOLE = -3, -4  # in place of a clue, and lower than any


class _WordRows:
    """The rows of words that are still to be read.

    A first line with the numbers of rows and of columns, and perhaps a total, is no row. Its numbers are in `size`,
    which is empty if there is no such line.
    """

    def __init__(self, text: str, source: str, kind: type[Puzzle]) -> None:
        self.plane = kind.given.get("clues")
        writes_sums_with_commas = kind.answer.name == "digits" and "\\" not in text
        self.rows = delimited.rows_of(text, self._is_one_cell, commas_part_cells=not writes_sums_with_commas)
        self.lines = LineCursor([], source)
        self.first_line = self.rows[0][0]
        self.size = self._take_size()
        if all(len(words) == 1 for _, words in self.rows) and (not self.size or self.size[1] > 1):
            self.rows = [(number, list(words[0])) for number, words in self.rows]  # typed with no spaces
        if not any(words[-1] for _, words in self.rows) and self._needs_no_last_column(kind):
            self.rows = [(number, words[:-1]) for number, words in self.rows]
        self.width = self.size[1] if self.size else len(self.rows[0][1])

    def _is_one_cell(self, words: str) -> bool:
        return isinstance(self.plane, Numbers) and self.plane.in_a_grid(words) is not None

    def _needs_no_last_column(self, kind: type[Puzzle]) -> bool:
        """Whether a delimiter at the end of each line stands before no cell."""
        if "regions" in kind.given:
            return True
        return bool(self.size) and self.size[1] == len(self.rows[0][1]) - 1 - kind.margin

    def _take_size(self) -> list[int]:
        """Take the first line off the rows if it is the board's size, and give its numbers."""
        (_, first), *rest = self.rows
        numbers = [number for word in first if (number := natural(word)) is not None]
        if not rest or len(numbers) not in (2, 3):
            return []
        if others := first[len(numbers) :]:
            if not any(others):
                self._refuse_if_size(numbers, rest)
            return []
        # On a board as narrow as this line, it is the size only if that is right.
        height, width = numbers[:2]
        is_right = width == len(rest[0][1]) and len(rest) in (height, 2 * height, height + 2)
        if len(first) == len(rest[-1][1]) and not is_right:
            return []
        check_size(height, width, self.lines.source, self.rows[0][0])
        self.rows = rest
        return numbers

    def _refuse_if_size(self, numbers: list[int], rest: list[delimited.NumberedRow]) -> None:
        """Refuse a first line that could be a row, or the size as a spreadsheet fills it up with empty cells."""
        height, width = numbers[:2]
        if len(rest) in (height, height + 1, 2 * height) and len(rest[0][1]) in (width, width + 1):
            cause = "this line may be the board's size or its first row; delete the size, or write . in empty cells"
            raise InputError(cause, self.lines.source, self.first_line)

    def height(self, grids: int) -> int:
        """The height of a grid, given that the rows which are left must be so many grids of one height."""
        height = self.size[0] if self.size else len(self.rows) // grids
        if not height or len(self.rows) != grids * height:
            what = plural(grids * height, "row") if self.size else "the numbers, and then as many rows of regions"
            raise InputError(f"expected {what}, found {plural(len(self.rows), 'row')}", self.lines.source)
        return height

    def row(self, width: int | None, words: WordDecoder) -> Array:
        """Take the next row, and decode its words. With no `width`, it may have any length."""
        if not self.rows:
            raise self.lines.error("the file ends before the board does; it may be cut short")
        self.lines.number, entries = self.rows.pop(0)
        return self.lines.row([entry or "." for entry in entries], width or len(entries), words)

    def hole(self, word: str) -> InputError:
        """The error for a word that seems to mark a hole in a board that can have none."""
        return self.lines.error(f"{quoted(word)} looks like a hole in the board, and holes are not supported here")

    def cells(self, height: int, words: WordDecoder) -> Array:
        """Take a grid of any words."""
        return np.array([self.row(self.width, words) for _ in range(height)])

    def numbers(self, height: int, plane: Numbers, signs: Mapping[str, int]) -> Array:
        """Take a grid of numbers. `signs` has the values of words that mean something else."""
        known = {**dict.fromkeys(_EMPTY, NO_CLUE), **signs}
        return self.cells(height, WordDecoder(f"a number or one of . - {' '.join(signs)}", known, plane.in_a_grid))

    def regions(self, height: int) -> Array:
        """Take a grid of regions' labels, and number those in the order in which they appear."""
        labels: dict[str, int] = {}

        def number(word: str) -> int | None:
            if word in "@#*":
                raise self.hole(word)
            return labels.setdefault(word, len(labels)) if word.isalnum() else None

        return self.cells(height, WordDecoder("a region's number or letter", {}, number))


def _read_numbers(grid: _WordRows, kind: type[Puzzle]) -> Layers:
    """Read a grid of clues, and then one of regions if the puzzle has rooms.

    Where there are holes, a dark cell is one. Where a 0 can be no clue, it is an empty cell.
    """
    has_holes = "blocks" in kind.layer_names
    has_rooms = "regions" in kind.layer_names
    plane = kind.given["clues"]
    assert isinstance(plane, Numbers)
    if grid.size and plane.surplus:  # the size counts cells, and the numbers stand on vertices
        grid.size[0] += plane.surplus
        grid.width += plane.surplus
    height = grid.height(2 if has_rooms else 1)
    signs = {"?": QUESTION_MARK}
    if not plane.has_zeros:
        signs["0"] = NO_CLUE
    if has_holes:
        signs |= dict.fromkeys(f"{_DARK}*", _HOLE)
    elif kind.answer.name == "shading" and plane.on_cells:
        signs |= dict.fromkeys(_DARK, _SHADED)
    keys = grid.numbers(height, plane, signs)
    layers = {"clues": np.where(keys <= _SHADED, NO_CLUE, keys), "blocks": keys == _HOLE, "answer": keys == _SHADED}
    if has_rooms:
        layers["regions"] = grid.regions(height)
    return layers


def _read_regions(grid: _WordRows, kind: type[Puzzle]) -> Layers:
    return {"regions": grid.regions(grid.height(1))}


def _read_sums(grid: _WordRows, kind: type[Puzzle]) -> Layers:
    r"""Read a Kakuro, in which a block is `DOWN,ACROSS` or `DOWN\ACROSS`.

    If the top left cell is a dash, as in puzzlekit, then dashes are blocks too.
    """
    spelling = SumSpelling(digits=True)
    dashes_are_blocks = grid.rows[0][1][0] == "-"
    block_signs = f"{_DARK}*-" if dashes_are_blocks else f"{_DARK}*"
    known = dict.fromkeys(_EMPTY, OPEN) | dict.fromkeys(block_signs, 0)  # 0 is the key of a block with no sum

    def key(word: str) -> int | None:
        return spelling.key(re.sub(r"[-xX]?[,/\\][-xX]?", r"\\", word))

    words = WordDecoder("a block such as 12,7, or 0 or . for a white cell", known, key)
    keys = grid.cells(grid.height(1), words)
    if (keys[0] < 0).any() or (keys[:, 0] < 0).any() or min(keys.shape) < 2:
        raise InputError("the first row and the first column must be blocks", grid.lines.source)
    return spelling.layers(keys)


def _read_regions_with_sums(grid: _WordRows, kind: type[Puzzle]) -> Layers:
    """Read a Tilepaint: a line with the columns' numbers, one with the rows', and then the regions."""
    numbers = WordDecoder("a number or -", dict.fromkeys(_EMPTY, NO_CLUE), natural)
    columns = grid.row(grid.width, numbers)
    rows = grid.row(grid.size[0] if grid.size else None, numbers)
    grid.size = [len(rows), grid.width]
    regions = grid.regions(grid.height(1))
    layers = sum_layers(np.pad(np.full(regions.shape, OPEN), (1, 0)), least=0)
    layers["down"][0, 1:] = columns
    layers["across"][1:, 0] = rows
    return {"regions": regions, **layers}


def _read_symbols(grid: _WordRows, kind: type[Puzzle]) -> Layers:
    """Read a grid of symbols. The usual signs for an empty, a dark and a marked cell are understood too."""
    assert issubclass(kind, SymbolPuzzle)
    spelling = SymbolSpelling(kind.alphabet + kind.not_in_tiles, kind.open)
    others = dict.fromkeys(_EMPTY, kind.open[0]) | dict.fromkeys(_DARK, "#") | dict.fromkeys("oO", "@")
    others |= kind.in_plain_grids

    def key(word: str) -> int | None:
        found = spelling.key(word) or spelling.key(others.get(word, word))
        if found is None and word == "#":
            raise grid.hole(word)
        return found

    return spelling.layers(grid.cells(grid.height(1), WordDecoder(spelling.wanted, {}, key)))


_READERS = {
    ("clues",): _read_numbers,
    ("clues", "blocks"): _read_numbers,
    ("regions", "clues"): _read_numbers,
    ("regions",): _read_regions,
    ("blocks", "across", "down"): _read_sums,
    ("regions", "blocks", "across", "down"): _read_regions_with_sums,
    ("symbols",): _read_symbols,
}
"""By the names of a puzzle's layers."""


def _fits_a_grid(kind: type[Puzzle]) -> bool:
    """Whether a puzzle's planes are of the sort that the reader for their names expects."""
    if kind.layer_names == ("clues",):
        return isinstance(kind.given["clues"], Numbers)
    if kind.layer_names == ("symbols",):
        return issubclass(kind, SymbolPuzzle)
    return all(plane.surplus == plane.header for plane in kind.given.values())


def read(text: str, kind: type[Puzzle], source: str, lenient: bool = False) -> Board:
    """Read a plain grid.

    Args:
        text: the grid, perhaps under a line with its height, its width and a total.
        kind: its puzzle.
        source: names the input in messages.
        lenient: whether to leave out, with a warning, a total for which the puzzle has no rule.

    Raises:
        InputError: if the puzzle has no plain grid, or the text is not one.
    """
    if kind.layer_names not in _READERS or not _fits_a_grid(kind):
        raise InputError(f"{kind.title} has no plain grid; its boards are kept as .txt or .json", source)
    grid = _WordRows(text, source, kind)
    total = grid.size[2:]
    layers = _READERS[kind.layer_names](grid, kind)
    if total and "total" in kind.given:
        layers["total"] = np.array(total[0])
    elif total:
        cause = f"after the board's size stands a third number, {total[0]}, for which {kind.title} has no rule"
        refuse_unless(lenient, cause, "it is left out", source, grid.first_line)
    return Board.read(kind, layers, source)
