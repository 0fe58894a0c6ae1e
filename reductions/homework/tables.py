"""CSV files as spreadsheets save and open them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reductions.errors import InputError, listed, printable
from reductions.files import MIB, FilePath, read_text, source_name

_DELIMITERS = ",;\t"
# What a spreadsheet would take for a formula, a date or a number with no leading zero.
_NOT_TEXT = re.compile(r"\s*[=+\-@']|0\d|\d+[-/.:eE]\d")
_LIMIT = 16 * MIB


class Record(NamedTuple):
    line: int
    cells: dict[str, str]  # by the column's name, in small letters


def written(rows: Iterable[Sequence[object]]) -> str:
    """An apostrophe keeps a cell text."""
    file = io.StringIO()
    csv.writer(file).writerows([f"'{cell}" if _NOT_TEXT.match(str(cell)) else cell for cell in row] for row in rows)
    return file.getvalue()


def as_file(table: str) -> bytes:
    """Excel needs a byte order mark to read UTF-8 beyond ASCII. Other readers trip on one, so ASCII has none."""
    return table.encode("ascii" if table.isascii() else "utf-8-sig", errors="replace")


def _names(cells: Sequence[str]) -> list[str]:
    return [" ".join(cell.split()).lower() for cell in cells]


def read(path: FilePath, needed: Sequence[str]) -> list[Record]:
    """The rows below the one that names the needed columns. Where files were joined, that comes again."""
    source = source_name(path)
    if source.lower().endswith((".xlsx", ".xls", ".ods", ".numbers")):
        raise InputError("save the spreadsheet as CSV first", source)
    text = read_text(path, _LIMIT)
    for delimiter in _DELIMITERS:
        heads = (_names(line.replace('"', "").split(delimiter)) for line in text.splitlines())
        if any(set(needed) <= set(names) and names[1:] for names in heads):
            break
    else:
        raise InputError(f"no row names the columns, which must include {listed(needed)}", source)
    lines = (f"{line.rstrip(' ')}\n" for line in text.split("\n"))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise InputError(f"this is not CSV: {error}", source, reader.line_num) from None
    if not (records := _records(rows, needed, source)):
        raise InputError("it has no answers below the names of its columns", source)
    return records


def _records(rows: Sequence[tuple[int, list[str]]], needed: Sequence[str], source: str) -> list[Record]:
    names: list[str] = []
    records = []
    for line, row in rows:
        if set(needed) <= set(_names(row)):
            names = _names(row)
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise InputError(f"two columns are called {twice[0]!r}", source, line)
        elif names:
            if any(map(str.strip, row[len(names) :])):
                raise InputError(
                    "this row has more cells than there are columns; an answer with a comma needs quotes", source, line
                )
            cells = [printable(" ".join(cell.split())).removeprefix("'") for cell in row]
            records.append(Record(line, dict.fromkeys(names, "") | dict(zip(names, cells))))
    return records
