"""Reads a Sudoku: its rows line by line or all on one line, with or without lines between the boxes."""

from __future__ import annotations

import re
from math import isqrt
from typing import NamedTuple

from reductions.formula.grammar import plain
from reductions.formula.problems.problem import Instance
from reductions.formula.problems.sudoku import SIDES, Sudoku
from reductions.support.errors import InputError, plural, quoted

_EMPTY = ("", *".0_*-?xX·")
_RULED_LINE = re.compile(r"(?=.*(---|[=+\u2500-\u257f]))[-=+|*.:'\s\u2500-\u257f]+")
_FIELD = re.compile(r"(?:^|(?<=[,;\t]))[^,;\t]*")
_WHOLE = re.compile(r"(?<=^[0-9])\.0$")  # as a spreadsheet may write a digit
_BARS = r"\s|\u2500-\u257f"


class _Cell(NamedTuple):
    text: str
    line: int
    column: int


def parse_grid(text: str, source: str) -> Instance:
    """Read a Sudoku as its side and its givens. A digit that is twice in a row, column or box is refused."""
    rows = []
    for number, with_comment in enumerate(plain(text).replace("…", "...").split("\n"), 1):
        line = re.sub(r"(^|\s)#.*", "", with_comment)
        is_blank = not line.strip() and "\t" not in line  # tabs alone are a row of empty cells
        if not is_blank and not _is_ruled(line):
            rows.append(_cells(line, number))
    cells = [cell for row in rows for cell in row]
    for cell in cells:
        if cell.text not in _EMPTY and not re.fullmatch("[1-9]", cell.text):
            cause = f"expected a digit, or . for an empty cell, found {quoted(cell.text)}"
            raise InputError(cause, source, cell.line, cell.column)
    side = _side(rows, source)
    grid = Sudoku(Instance(side))
    given: dict[int, int] = {}
    for item, cell in enumerate(cells):
        if cell.text not in _EMPTY:
            given[item] = int(cell.text) - 1
            if given[item] >= side:
                raise InputError(f"the digits are 1 to {side}, not {cell.text}", source, cell.line, cell.column)
            if objection := grid.objection(given, item):
                raise InputError(objection.text, source, cell.line, cell.column)
    return Instance(side, given=tuple(given.items()))


def _is_ruled(line: str) -> bool:
    """Whether a line only divides boxes. Just four or nine dashes are a row of empty cells."""
    return bool(_RULED_LINE.fullmatch(line)) and not re.fullmatch(r"-{4}|-{9}", line.strip())


def _cells(line: str, number: int) -> list[_Cell]:
    """The cells of a line: its fields if it is a spreadsheet's, where a field may be empty, or else its characters."""
    fields = [_Cell(_WHOLE.sub("", found[0].strip(' "')), number, found.start() + 1) for found in _FIELD.finditer(line)]
    lengths = [len(field.text) for field in fields]
    if len(fields) > 3 and (max(lengths) < 2 or 0 in lengths[:-1]):
        ends_in_separator = len(fields) - 1 in SIDES and lengths[-1] == 0
        return fields[:-1] if ends_in_separator else fields
    return [_Cell(found[0], number, found.start() + 1) for found in re.finditer(f"[^{_BARS},;/]", line)]


def _side(rows: list[list[_Cell]], source: str) -> int:
    """The side of the grid, once its shape is checked."""
    if len(rows) == 1:
        if len(rows[0]) not in [side * side for side in SIDES]:
            raise InputError(f"a Sudoku has 16 or 81 cells, and this line has {len(rows[0])}", source, _line(rows[0]))
        return isqrt(len(rows[0]))
    side = len(rows)
    if rows and side not in SIDES:
        side = len(rows[0])  # so that a row of the wrong length is named first
    if side in SIDES:
        for row in rows:
            if len(row) != side:
                raise InputError(f"this row has {plural(len(row), 'cell')}, and should have {side}", source, _line(row))
    if len(rows) not in SIDES:
        raise InputError(f"a Sudoku has 4 or 9 rows, and this has {len(rows)}", source, _line(rows[-1]) if rows else 0)
    return side


def _line(row: list[_Cell]) -> int:
    return row[0].line if row else 0
