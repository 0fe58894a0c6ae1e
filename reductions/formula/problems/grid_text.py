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
    lines = [
        (number, re.sub(r"(^|\s)#.*", "", line))
        for number, line in enumerate(plain(text).replace("…", "...").split("\n"), 1)
    ]
    lines = [(number, line) for number, line in lines if line.strip() or "\t" in line]
    rows = [_cells(line, number) for number, line in lines if not _is_ruled(line)]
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
    """A row of nothing but empty cells may be dashes too, but then it has the length of a row."""
    return bool(_RULED_LINE.fullmatch(line)) and not re.fullmatch(r"-{4}|-{9}", line.strip())


def _cells(line: str, number: int) -> list[_Cell]:
    """Between two commas, semicolons or tabs, nothing is an empty cell."""
    fields = [_Cell(_WHOLE.sub("", it[0].strip(' "')), number, it.start() + 1) for it in _FIELD.finditer(line)]
    lengths = [len(field.text) for field in fields]
    if len(fields) > 3 and (max(lengths) < 2 or 0 in lengths[:-1]):
        return fields[:-1] if len(fields) - 1 in SIDES and not lengths[-1] else fields
    return [_Cell(found[0], number, found.start() + 1) for found in re.finditer(f"[^{_BARS},;/]", line)]


def _side(rows: list[list[_Cell]], source: str) -> int:
    if len(rows) == 1:
        if len(rows[0]) not in [side * side for side in SIDES]:
            raise InputError(f"a Sudoku has 16 or 81 cells, and this line has {len(rows[0])}", source, _line(rows[0]))
        return isqrt(len(rows[0]))
    side = len(rows) if len(rows) in SIDES else len(rows[0]) if rows else 0
    for row in rows if side in SIDES else ():
        if len(row) != side:
            raise InputError(f"this row has {plural(len(row), 'cell')}, and should have {side}", source, _line(row))
    if len(rows) not in SIDES:
        raise InputError(f"a Sudoku has 4 or 9 rows, and this has {len(rows)}", source, _line(rows[-1]) if rows else 0)
    return side


def _line(row: list[_Cell]) -> int:
    return row[0].line if row else 0
