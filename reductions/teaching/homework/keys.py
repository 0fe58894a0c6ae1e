"""The answer key as a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from reductions.support.errors import InputError
from reductions.support.files import FilePath, source_name
from reductions.teaching.homework import spreadsheets
from reductions.teaching.homework.judging import JUDGES, judge
from reductions.teaching.homework.questions import Question

if TYPE_CHECKING:
    from reductions.teaching.homework.sheets import Worksheet

_NEEDED = ("sheet", "question", "answer", "type")


class SheetKey(NamedTuple):
    """The part of a key that is for one sheet."""

    questions: dict[str, Question]  # by their labels
    code: str  # the sheet shows it too. Older keys have none


Key = dict[str, SheetKey]
"""By the sheets' labels."""


def key_table(sheets: Sequence[Worksheet], key: bool = True) -> bytes:
    """The key as a CSV file, with a row for each question of each sheet.

    `key` is not used. It is there so that all writers of sheets and keys are called alike.
    """
    rows: list[Sequence[object]] = [(*_NEEDED, "because", "table", "given", "code")]
    for sheet in sheets:
        code = sheet.code
        for _, label, question in sheet.questions():
            for_the_judge = question.because, question.table, question.given
            rows.append((sheet.seed, label, question.answer, question.type, *for_the_judge, code))
    return spreadsheets.csv_bytes(spreadsheets.written(rows))


def label_of(text: str) -> str:
    """The usual spelling of a sheet's number or a question's label.

    >>> label_of("Q1 (a)"), label_of("Sheet 03"), label_of("3.0")
    ('1a', '3', '3')
    """
    bare = re.sub(r"^(sheet|question|answer|q)\s*", "", normalize("NFKC", text).lower())
    return spreadsheets.plain_number(bare) or re.sub(r"[\s().]", "", bare)


def read_key(path: FilePath, encoding: str | None = None) -> Key:
    """Read a key that `key_table` wrote, even after a spreadsheet has saved it again.

    Raises:
        InputError: if the file is no key, or its rows contradict each other, or a sheet lacks a question.
    """
    source = source_name(path)
    key: Key = {}
    wanted = "sheet, question, answer and type; the key comes first, then the answers"
    for header, rows in spreadsheets.read(path, _is_key_header, wanted, encoding):
        if header is None:
            continue
        for line, values, fault in rows:
            cells = dict(zip(map(str.lower, header.cells), values))
            question = Question(*(cells.get(field, "") for field in Question._fields))
            if fault or not _is_sound(question):
                cause = "this is not a row of a key, with a type and a right answer; the key comes first"
                raise InputError(fault or f"{cause}, then the answers", source, line)
            sheet = key.setdefault(label_of(cells["sheet"]), SheetKey({}, cells.get("code", "").upper()))
            if sheet.questions.setdefault(label_of(cells["question"]), question) != question:
                cause = f"sheet {cells['sheet']} has two different questions {cells['question']}"
                raise InputError(f"{cause}; mark each worksheet with its own key", source, line)
    labels = {label for sheet in key.values() for label in sheet.questions}
    for number, sheet in key.items():
        if lacking := labels - sheet.questions.keys():
            raise InputError(f"sheet {number} lacks question {min(lacking)}, which other sheets have", source)
    return key


def _is_key_header(cells: list[str]) -> bool:
    return set(_NEEDED) <= set(map(str.lower, cells))


def _is_sound(question: Question) -> bool:
    """Whether the judge accepts the key's own answer."""
    try:
        return question.type in JUDGES and judge(question, question.answer)[0] == "right"
    except (ValueError, LookupError, StopIteration):
        return False
