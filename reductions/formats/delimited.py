"""Cuts the lines of a plain grid into cells, whether they were typed or come from a spreadsheet."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Sequence

NumberedRow = tuple[int, list[str]]
EMPTY_SIGNS = ".-_·–"


def rows_of(text: str, is_one_cell: Callable[[str], bool], commas_part_cells: bool = True) -> list[NumberedRow]:
    """Each line's number and cells. A cell with nothing in it is "".

    `is_one_cell` says whether some words, with spaces between them, can be the content of a single cell.
    """
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(" ")]
    for delimiter in "\t;|" + "," * commas_part_cells:
        rows = [(number, _cells(line, delimiter)) for number, line in lines if delimiter in line or line.strip()]
        body = rows[1:] if rows[1:] and len(rows[0][1]) == 1 else rows  # the size may be typed above pasted cells
        cells = [cell for _, row in body for cell in row]
        if len(cells) > len(body) and all(len(cell.split()) < 2 or is_one_cell(cell) for cell in cells):
            typed = [(number, row[0].split()) for number, row in rows[: len(rows) - len(body)]]
            return typed + _without_margins(body)
    return [(number, re.findall(r"[^\s|]+", line)) for number, line in lines if line.strip()]


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "|" and (framed := re.fullmatch(r"\s*\|(.*)\|\s*", line)):
        line = framed[1]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:  # a cell of more than 128 KiB, so this is not the delimiter
        return [line]


def _without_margins(rows: Sequence[NumberedRow]) -> list[NumberedRow]:
    """A grid that writes its empty cells, and leaves none out, does not mean an indent or a last comma as one."""
    trimmed = [(number, _stripped(cells)) for number, cells in rows if any(cells)]
    cells = {cell for _, row in trimmed for cell in row}
    is_even = len({len(row) for _, row in trimmed[1:]}) <= 1
    return trimmed if is_even and "" not in cells and not cells.isdisjoint(EMPTY_SIGNS) else list(rows)


def _stripped(cells: list[str]) -> list[str]:
    filled = [index for index, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1]
