"""The key as a table, and the marking of answers against it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from reductions.errors import InputError, listed, quoted
from reductions.files import FilePath, source_name
from reductions.homework import tables
from reductions.homework.questions import JUDGES, Question, judge, plain_number

if TYPE_CHECKING:
    from reductions.homework.sheets import Worksheet

Key = dict[str, dict[str, Question]]
"""By sheet, and then by the question's label."""


class Mark(NamedTuple):
    sheet: str
    name: str
    question: str
    answer: str
    mark: int
    verdict: str
    why: str


def key_table(sheets: Sequence[Worksheet], key: bool = True) -> bytes:
    rows: list[Sequence[object]] = [("sheet", "question", "answer", "type", "because", "table", "given")]
    for sheet in sheets:
        rows += [
            (sheet.seed, label, it.answer, it.type, it.because, it.table, it.given)
            for _, label, it in sheet.questions()
        ]
    return tables.as_file(tables.written(rows))


def _label(text: str) -> str:
    """Of a sheet or a question: `Q1 (a)` is `1a`, and `03` and `3.0` are `3`."""
    bare = re.sub(r"^(sheet|question|answer|q)\s*", "", normalize("NFKC", text).lower())
    return plain_number(bare) or re.sub(r"[\s().]", "", bare)


def read_key(path: FilePath) -> Key:
    key: Key = {}
    for line, cells in tables.read(path, ["sheet", "question", "answer", "type"]):
        question = Question(*(cells.get(field, "") for field in Question._fields))
        if not _is_sound(question):
            cause = "this is not a row of a key, with a type and a right answer; the key comes first, then the answers"
            raise InputError(cause, source_name(path), line)
        key.setdefault(_label(cells["sheet"]), {})[_label(cells["question"])] = question
    return key


def _is_sound(question: Question) -> bool:
    try:
        return question.type in JUDGES and judge(question, question.answer)[0] == "right"
    except (ValueError, LookupError, StopIteration):
        return False


def _answers(path: FilePath, key: Key) -> Iterator[tuple[int, str, str, str, str]]:
    """Line, sheet, name, question and answer. A file has a row for each answer, or a column for each question."""
    source = source_name(path)
    for line, cells in tables.read(path, ["sheet"]):
        if (sheet := _label(cells["sheet"])) not in key:
            raise InputError(f"the key has no sheet {quoted(cells['sheet'])}", source, line)
        name = cells.get("name") or cells.get("student", "")
        labels = listed(list(key[sheet]))
        if {"question", "answer"} <= set(cells):
            if (label := _label(cells["question"])) not in key[sheet]:
                raise InputError(
                    f"sheet {sheet} has the questions {labels}, not {quoted(cells['question'])}", source, line
                )
            yield line, sheet, name, label, cells["answer"]
        elif columns := [column for column in cells if _label(column) in key[sheet]]:
            yield from ((line, sheet, name, _label(column), cells[column]) for column in columns)
        else:
            raise InputError(f"expected the columns question and answer, or one for each of {labels}", source)


def mark(key_path: FilePath, answer_paths: Sequence[FilePath]) -> list[Mark]:
    """A mark for every question of each sheet that was handed in."""
    key = read_key(key_path)
    students: dict[tuple[str, str], dict[str, str]] = {}
    for path in answer_paths:
        for line, sheet, name, label, answer in _answers(path, key):
            typed = students.setdefault((sheet, name), {})
            if answer and typed.setdefault(label, answer) != answer:
                cause = f"sheet {sheet} has two answers to question {label}; a column `name` tells students apart"
                raise InputError(cause, source_name(path), line)
    marks = []
    for (sheet, name), typed in students.items():
        for label, question in key[sheet].items():
            verdict, why = judge(question, typed.get(label, ""))
            marks.append(Mark(sheet, name, label, typed.get(label, ""), int(verdict == "right"), verdict, why))
    return marks
