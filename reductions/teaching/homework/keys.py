"""The answer key as a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from reductions.support.errors import InputError
from reductions.support.files import FilePath, source_name
from reductions.teaching.homework import spreadsheets
from reductions.teaching.homework.questions import JUDGES, Question, judge, plain_number

if TYPE_CHECKING:
    from reductions.teaching.homework.sheets import Worksheet

_NEEDED = ("sheet", "question", "answer", "type")


class SheetKey(NamedTuple):
    questions: dict[str, Question]  # by their labels
    code: str  # the sheet shows it too. Older keys have none


Key = dict[str, SheetKey]


def key_table(sheets: Sequence[Worksheet], key: bool = True) -> bytes:
    rows: list[Sequence[object]] = [(*_NEEDED, "because", "table", "given", "code")]
    for sheet in sheets:
        code = sheet.code
        rows += [
            (sheet.seed, label, it.answer, it.type, it.because, it.table, it.given, code)
            for _, label, it in sheet.questions()
        ]
    return spreadsheets.as_file(spreadsheets.written(rows))


def label_of(text: str) -> str:
    """Of a sheet or a question: `Q1 (a)` is `1a`, and `03` and `3.0` are `3`."""
    bare = re.sub(r"^(sheet|question|answer|q)\s*", "", normalize("NFKC", text).lower())
    return plain_number(bare) or re.sub(r"[\s().]", "", bare)


def read_key(path: FilePath, encoding: str | None = None) -> Key:
    source = source_name(path)
    key: Key = {}
    wanted = "sheet, question, answer and type; the key comes first, then the answers"
    for names, rows in spreadsheets.read(
        path, lambda cells: set(_NEEDED) <= set(map(str.lower, cells)), wanted, encoding
    ):
        for line, values, fault in rows if names else ():
            cells = dict(zip(map(str.lower, names.cells if names else ()), values))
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


def _is_sound(question: Question) -> bool:
    try:
        return question.type in JUDGES and judge(question, question.answer)[0] == "right"
    except (ValueError, LookupError, StopIteration):
        return False
