"""From files of answers to what each student has handed in, attempt by attempt."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from reductions.support.errors import InputError, listed, located, plural, quoted, warn
from reductions.support.files import FilePath, source_name
from reductions.teaching.homework import spreadsheets
from reductions.teaching.homework.columns import AnswerColumns, columns_of, names_columns
from reductions.teaching.homework.keys import Key, label_of
from reductions.teaching.homework.questions import is_blank
from reductions.teaching.homework.responses import as_typed

_UNFINISHED = ("in progress", "never submitted", "overdue")  # as Moodle says
_SUMMARIES = ("overall average", "group average")


class Student(NamedTuple):
    sheet: str
    name: str
    id: str


@dataclass
class Submission:
    """A row of answers, or the rows of one student with one answer each. With a `fault`, it cannot be marked."""

    student: Student
    source: str
    line: int
    answers: dict[str, str] = field(default_factory=dict)  # by the question's label, if it has a column
    cells: dict[str, str] = field(default_factory=dict)  # by their roles
    fault: str = ""
    explanations: dict[str, str] = field(default_factory=dict)

    @property
    def place(self) -> str:
        return located("", self.source, self.line)

    @property
    def is_whole(self) -> bool:
        return self.cells.get("state", "").lower() not in _UNFINISHED and not all(map(is_blank, self.answers.values()))


def attempts_in(path: FilePath, key: Key, encoding: str | None) -> Iterator[Submission]:
    source = source_name(path)
    labels = list(dict.fromkeys(label for sheet in key.values() for label in sheet.questions))
    for names, rows in spreadsheets.read(path, names_columns, "sheet", encoding):
        if names is None:
            fault = "this row stands above the names of the columns"
            yield from (
                Submission(Student("", "", ""), source, row.line, {"": ", ".join(row.cells)}, {}, fault) for row in rows
            )
            continue
        rows = [row for row in rows if not any(cell.lower().startswith(_SUMMARIES) for cell in row.cells)]
        columns = columns_of(names, rows, labels, source)
        if "sheet" not in columns.roles and len(key) > 1:
            raise InputError("no column says which sheet a student had; call it sheet", source, names.line)
        _report_columns(columns, labels, source, names.line)
        attempts = (_attempt(row, columns, key, source) for row in rows)
        yield from attempts if columns.questions else _gathered(attempts)


def _report_columns(columns: AnswerColumns, labels: Sequence[str], source: str, line: int) -> None:
    if columns.in_order:
        warn(f"the responses do not name their questions, and are taken in the order {listed(labels)}", source, line)
    missing = [label for label in labels if columns.questions and label not in columns.questions]
    lacking = f"no column is for question{'s' * (len(missing) > 1)} {listed(missing)}"
    strangers = listed([quoted(name) for name in columns.strangers])
    if missing and strangers:
        cause = f"{lacking}, and the key has no question {strangers}. Rename the columns, or give this worksheet's key"
        raise InputError(cause, source, line)
    if missing:
        warn(f"{lacking}, so nobody gets a mark there", source, line)
    elif strangers:
        warn(f"the key has no question for {plural(len(columns.strangers), 'column')}: {strangers}", source, line)


def _attempt(row: spreadsheets.CsvRow, columns: AnswerColumns, key: Key, source: str) -> Submission:
    row = row._replace(cells=list(map(as_typed, row.cells)))
    cells = {role: row.cells[index] for role, index in columns.roles.items()}
    if cells.get("id", "").lower() == "anonymous":  # what Microsoft Forms writes for everybody who is not signed in
        del cells["id"]
    sheet = label_of(cells.get("sheet", next(iter(key))))
    parts = [cells.get("first name", ""), cells.get("last name", "")]
    name = " ".join(filter(None, parts)) if all(parts) else cells.get("name") or "".join(parts)
    if any(parts) and not all(parts) and cells.get("name"):  # `Name` beside `Surname`
        name = " ".join(part or name for part in parts)
    answers = {label: row.cells[index] for label, index in columns.questions.items()}
    answers = answers or {label_of(cells["question"]): cells["answer"]}

    code = cells.get("code", "").upper()
    fault = row.fault
    if sheet not in key:
        fault = fault or (f"the key has no sheet {quoted(cells['sheet'])}" if sheet.strip("-") else "it names no sheet")
    elif code and key[sheet].code not in ("", code):
        fault = fault or f"it is from another worksheet: its code is {quoted(code)}, and the key's {key[sheet].code!r}"
    elif not columns.questions and not answers.keys() <= key[sheet].questions.keys():
        known = listed(list(key[sheet].questions))
        fault = fault or f"sheet {sheet} has the questions {known}, not {quoted(cells['question'])}"
    explanations = {label: row.cells[index] for label, index in columns.explanations.items()}
    return Submission(Student(sheet, name, cells.get("id", "")), source, row.line, answers, cells, fault, explanations)


def _gathered(rows: Iterator[Submission]) -> Iterator[Submission]:
    """Rows of one answer each. A question that comes again begins another attempt."""
    latest: dict[tuple[Student, str], Submission] = {}
    attempts = []
    for row in rows:
        who = row.student, row.cells.get("attempt", "")
        if not row.fault and who in latest and latest[who].answers.keys().isdisjoint(row.answers):
            latest[who].answers |= row.answers
            continue
        attempts.append(row)
        if not row.fault:
            latest[who] = row
    yield from attempts


def in_order(attempts: Sequence[Submission]) -> list[Submission]:
    """The one that counts comes last. They go by number, or else by time, or else as they stand in the files."""
    orders = [_order(attempts, "attempt", dayfirst=False)]
    by_time = [_order(attempts, "time", dayfirst) for dayfirst in (False, True)]
    orders += by_time[:1] if by_time[0] == by_time[1] else []
    order = next(filter(None, orders), range(len(attempts)))
    return sorted((attempts[index] for index in order), key=lambda attempt: attempt.is_whole)


def _order(attempts: Sequence[Submission], role: str, dayfirst: bool) -> list[int] | None:
    with suppress(KeyError, ValueError, OverflowError):
        moments = [_moment(attempt.cells[role], dayfirst) for attempt in attempts]
        return sorted(range(len(attempts)), key=moments.__getitem__) if len(set(moments)) > 1 else None
    return None


def _moment(text: str, dayfirst: bool) -> float:
    from dateutil import parser

    if re.fullmatch(r"[0-9]+([.,][0-9]+)?", text):  # an attempt's number, or a spreadsheet's count of days
        return float(text.replace(",", "."))
    moment = parser.parse(text, dayfirst=dayfirst and not text[:4].isdigit(), ignoretz=True)
    return (moment - moment.min).total_seconds()
