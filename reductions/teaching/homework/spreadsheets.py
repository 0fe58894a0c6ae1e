"""CSV files as spreadsheets save and open them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from reductions.support.errors import InputError, printable
from reductions.support.files import MIB, FilePath, read_text, source_name

_DELIMITERS = ",;\t"
# What a spreadsheet would take for a formula, a date or a number with no leading zero.
_NOT_TEXT = re.compile(r"\s*[=+\-@']|0\d|\d+[-/.:eE]\d")
_LIMIT = 16 * MIB
_MOST_CELLS_OF_A_TITLE = 2
_MOST_LINES_OF_A_ROW = 500


class CsvRow(NamedTuple):
    line: int
    cells: list[str]
    fault: str = ""


class CsvTable(NamedTuple):
    """Without `names`, the rows are those that stand above the first names, and are more than a title."""

    names: CsvRow | None
    rows: list[CsvRow]


def written(rows: Iterable[Sequence[object]]) -> str:
    """An apostrophe keeps a cell text."""
    file = io.StringIO()
    csv.writer(file).writerows([f"'{cell}" if _NOT_TEXT.match(str(cell)) else cell for cell in row] for row in rows)
    return file.getvalue()


def as_file(table: str) -> bytes:
    """Excel needs a byte order mark to read UTF-8 beyond ASCII. Other readers trip on one, so ASCII has none."""
    return table.encode("ascii" if table.isascii() else "utf-8-sig", errors="replace")


def read(
    path: FilePath, names_columns: Callable[[list[str]], bool], wanted: str, encoding: str | None
) -> list[CsvTable]:
    """A table for each row that names the columns. Where files were joined, there are several."""
    source = source_name(path)
    if source.lower().endswith((".xlsx", ".xls", ".ods", ".numbers")):
        raise InputError("save the spreadsheet as CSV first", source)
    lines = [f"{line.rstrip(' ')}\n" for line in normalize("NFC", read_text(path, _LIMIT, encoding)).split("\n")]
    readings = [list(_rows(lines, delimiter)) for delimiter in _DELIMITERS]
    widths = [next((len(row.cells) for row in rows if names_columns(row.cells)), 0) for rows in readings]
    if max(widths) < 2:
        raise InputError(f"no row names the columns, which must include {wanted}", source)

    tables = [CsvTable(None, [])]
    for row in readings[widths.index(max(widths))]:
        if names := tables[-1].names:
            row = _fitted(row, names)
        if names_columns(row.cells) and (not names or _words(row) & _words(names)):
            tables.append(CsvTable(row._replace(fault=""), []))
        elif names or sum(map(bool, row.cells)) > _MOST_CELLS_OF_A_TITLE:
            tables[-1].rows.append(row)
    if not any(table.names and table.rows for table in tables):
        raise InputError("it has no answers below the names of its columns", source)
    return tables


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[CsvRow]:
    """Those that are not empty. A stray quote spoils its own line, and no other."""
    start = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(
            islice(rest, _MOST_LINES_OF_A_ROW), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True
        )
        try:
            cells, fault, length = next(reader), "", reader.line_num
        except csv.Error as error:
            cells, fault, length = lines[start].split(delimiter), f"this is not CSV: {error}", 1
        if any(cells := [printable(" ".join(cell.split())).removeprefix("'") for cell in cells]):
            yield CsvRow(start + 1, cells, fault)
        start += length


def _words(row: CsvRow) -> set[str]:
    return {cell.lower() for cell in row.cells if any(map(str.isalpha, cell))}


def _fitted(row: CsvRow, names: CsvRow) -> CsvRow:
    """With a cell for each column. A spreadsheet adds columns without a name for a row that is too long."""
    width = 1 + max(index for index, name in enumerate(names.cells) if name)
    if any(row.cells[width:]) and not row.fault:
        row = row._replace(fault="this row has more cells than there are columns; an answer with a comma needs quotes")
    return row._replace(cells=row.cells + [""] * (len(names.cells) - len(row.cells)))
