"""CSV files as spreadsheets save and open them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from reductions.support.errors import InputError, printable
from reductions.support.files import MIB, FilePath, read_text, source_name

_DELIMITERS = ",;\t"
# What a spreadsheet would take for a formula, a date or a number with no leading zero.
_NOT_TEXT = re.compile(r"\s*[=+\-@']|0\d|\d+[-/.:eE]\d")
_MOST_BYTES = 16 * MIB
_MOST_CELLS_OF_A_TITLE = 2
_MOST_LINES_OF_A_ROW = 500


class CsvRow(NamedTuple):
    """One record of a file, which may span several lines."""

    line: int  # its first, counted from 1
    cells: list[str]
    fault: str = ""  # why it could not be read properly


class CsvTable(NamedTuple):
    """A header, which is a row that names the columns, and the rows below it."""

    header: CsvRow | None  # None for the rows above a file's first header. Those that look like a title are left out
    rows: list[CsvRow]


def plain_number(word: str) -> str | None:
    """The usual spelling of a number that a spreadsheet may have rewritten, or None if it is no number.

    >>> [plain_number(word) for word in ("03", "3,0", "3e+00", "three")]
    ['3', '3', '3', None]
    """
    if not re.fullmatch(r"[0-9]{1,18}([.,][0-9]+)?(e\+[0-9]{1,2})?", word):
        return None
    return f"{Decimal(word.replace(',', '.')).normalize():f}"


def written(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV. A cell that a spreadsheet would not take for text gets an apostrophe in front."""
    file = io.StringIO()
    csv.writer(file).writerows([f"'{cell}" if _NOT_TEXT.match(str(cell)) else cell for cell in row] for row in rows)
    return file.getvalue()


def csv_bytes(table: str) -> bytes:
    """Encode a table so that spreadsheets read it rightly.

    Excel needs a byte order mark to read UTF-8 beyond ASCII. Other readers trip on one, so ASCII has none.
    """
    return table.encode("ascii" if table.isascii() else "utf-8-sig", errors="replace")


def read(path: FilePath, is_header: Callable[[list[str]], bool], wanted: str, encoding: str | None) -> list[CsvTable]:
    """Read a CSV file, with whichever delimiter gives the widest header.

    Args:
        path: the file.
        is_header: tells whether some cells name the columns.
        wanted: the columns that must be there, in words, for the error message.
        encoding: the file's, if the user named one.

    Returns:
        The rows above the first header, and then a table for each header. Where files were joined, there are several.

    Raises:
        InputError: if the file cannot be read as CSV, has no header, or has no row below one.
    """
    source = source_name(path)
    if source.lower().endswith((".xlsx", ".xls", ".ods", ".numbers")):
        raise InputError("save the spreadsheet as CSV first", source)
    lines = [f"{line.rstrip(' ')}\n" for line in normalize("NFC", read_text(path, _MOST_BYTES, encoding)).split("\n")]
    readings = [list(_rows(lines, delimiter)) for delimiter in _DELIMITERS]
    widths = [next((len(row.cells) for row in rows if is_header(row.cells)), 0) for rows in readings]
    if max(widths) < 2:
        raise InputError(f"no row names the columns, which must include {wanted}", source)

    tables = [CsvTable(None, [])]
    for row in readings[widths.index(max(widths))]:
        header = tables[-1].header
        if header:
            row = _fitted(row, header)
        if is_header(row.cells) and (not header or _words(row) & _words(header)):
            tables.append(CsvTable(row._replace(fault=""), []))
        elif header or sum(map(bool, row.cells)) > _MOST_CELLS_OF_A_TITLE:
            tables[-1].rows.append(row)
    if not any(table.header and table.rows for table in tables):
        raise InputError("it has no answers below the names of its columns", source)
    return tables


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[CsvRow]:
    """The rows that are not empty. An unmatched quote spoils its own line, and no other."""
    start = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(
            islice(rest, _MOST_LINES_OF_A_ROW), delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True
        )
        try:
            cells = next(reader)
            fault = ""
            length = reader.line_num
        except csv.Error as error:
            cells = lines[start].split(delimiter)
            fault = f"this is not CSV: {error}"
            length = 1
        cells = [printable(" ".join(cell.split())).removeprefix("'") for cell in cells]
        if any(cells):
            yield CsvRow(start + 1, cells, fault)
        start += length


def _words(row: CsvRow) -> set[str]:
    return {cell.lower() for cell in row.cells if any(map(str.isalpha, cell))}


def _fitted(row: CsvRow, header: CsvRow) -> CsvRow:
    """Pad a row to a cell for each column, or give it a fault if it is too long.

    Only named columns count, since a spreadsheet adds nameless ones for a row that is too long.
    """
    width = 1 + max(index for index, name in enumerate(header.cells) if name)
    if any(row.cells[width:]) and not row.fault:
        row = row._replace(fault="this row has more cells than there are columns; an answer with a comma needs quotes")
    return row._replace(cells=row.cells + [""] * (len(header.cells) - len(row.cells)))
