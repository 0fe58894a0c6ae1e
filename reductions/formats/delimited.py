"""Cuts the lines of a plain grid into cells, whether they were typed or come from a spreadsheet."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Sequence

NumberedRow = tuple[int, list[str]]
EMPTY_SIGNS = ".-_·–"


def rows_of(text: str, is_one_cell: Callable[[str], bool], commas_part_cells: bool = True) -> list[NumberedRow]:
    r"""Cut a text into rows of cells, with the first delimiter that fits, or else at spaces.

    Args:
        text: the grid.
        is_one_cell: says whether some words, with spaces between them, can be the content of a single cell.
        commas_part_cells: false if a cell may have a comma in it.

    Returns:
        Each line's number and cells. A cell with nothing in it is "".

    >>> rows_of("1;;2\n;3;", is_one_cell=lambda words: False)
    [(1, ['1', '', '2']), (2, ['', '3', ''])]
    """
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(" ")]
    delimiters = "\t;|," if commas_part_cells else "\t;|"
    for delimiter in delimiters:
        rows = [(number, _cells(line, delimiter)) for number, line in lines if delimiter in line or line.strip()]
        has_size_line = len(rows) > 1 and len(rows[0][1]) == 1  # the size may be typed above pasted cells
        body = rows[1:] if has_size_line else rows
        cells = [cell for _, row in body for cell in row]
        parts_some_line = len(cells) > len(body)
        if parts_some_line and all(len(cell.split()) < 2 or is_one_cell(cell) for cell in cells):
            if not has_size_line:
                return _without_margins(body)
            number, (size,) = rows[0]
            return [(number, size.split()), *_without_margins(body)]
    return [(number, re.findall(r"[^\s|]+", line)) for number, line in lines if line.strip()]


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "|" and (framed := re.fullmatch(r"\s*\|(.*)\|\s*", line)):
        line = framed[1]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:  # a cell of more than 128 KiB, so this is not the delimiter
        return [line]


def _without_margins(rows: Sequence[NumberedRow]) -> list[NumberedRow]:
    """Drop the empty cells at the ends of rows, if they are only an indent or a last comma.

    They are, in a grid that has a sign for its empty cells and leaves none out.
    """
    trimmed = [(number, _stripped(cells)) for number, cells in rows if any(cells)]
    cells = {cell for _, row in trimmed for cell in row}
    is_even = len({len(row) for _, row in trimmed[1:]}) <= 1
    writes_empty_cells = "" not in cells and not cells.isdisjoint(EMPTY_SIGNS)
    return trimmed if is_even and writes_empty_cells else list(rows)


def _stripped(cells: list[str]) -> list[str]:
    """A row from its first cell that is not empty to its last."""
    filled = [index for index, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1]
