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
from reductions.teaching.homework.columns import AnswerColumns, columns_of, is_header
from reductions.teaching.homework.judging import is_blank
from reductions.teaching.homework.keys import Key, label_of
from reductions.teaching.homework.responses import as_typed

_UNFINISHED = ("in progress", "never submitted", "overdue")  # as Moodle says
_SUMMARIES = ("overall average", "group average")


class Student(NamedTuple):
    """Who has handed something in, and for which sheet. Any field may be empty."""

    sheet: str
    name: str
    id: str


@dataclass
class Submission:
    """One attempt at a sheet: a row of answers, or the rows of one student with one answer each."""

    student: Student
    source: str
    line: int
    answers: dict[str, str] = field(default_factory=dict)  # by the question's label, if it has a column
    cells: dict[str, str] = field(default_factory=dict)  # by their roles
    fault: str = ""  # why it cannot be marked
    explanations: dict[str, str] = field(default_factory=dict)  # by the question's label

    @property
    def place(self) -> str:
        """Its file and line, for messages."""
        return located("", self.source, self.line)

    @property
    def is_finished(self) -> bool:
        """Whether it has some answer, and the quiz tool does not call it unfinished."""
        return self.cells.get("state", "").lower() not in _UNFINISHED and not all(map(is_blank, self.answers.values()))


def attempts_in(path: FilePath, key: Key, encoding: str | None) -> Iterator[Submission]:
    """All the attempts in a file of answers. A row that cannot be marked is one too, with a fault.

    Raises:
        InputError: if the file cannot be read, or its columns do not fit the key.
    """
    source = source_name(path)
    labels = list(dict.fromkeys(label for sheet in key.values() for label in sheet.questions))
    for header, rows in spreadsheets.read(path, is_header, "sheet", encoding):
        if header is None:
            fault = "this row stands above the names of the columns"
            for row in rows:
                yield Submission(Student("", "", ""), source, row.line, {"": ", ".join(row.cells)}, fault=fault)
            continue
        rows = [row for row in rows if not any(cell.lower().startswith(_SUMMARIES) for cell in row.cells)]
        columns = columns_of(header, rows, labels, source)
        if "sheet" not in columns.roles and len(key) > 1:
            raise InputError("no column says which sheet a student had; call it sheet", source, header.line)
        _report_columns(columns, labels, source, header.line)
        attempts = (_attempt(row, columns, key, source) for row in rows)
        yield from attempts if columns.questions else _gathered(attempts)


def _report_columns(columns: AnswerColumns, labels: Sequence[str], source: str, line: int) -> None:
    """Warn of questions without a column, or of columns without a question. Both at once are an error."""
    if columns.in_order:
        warn(f"the responses do not name their questions, and are taken in the order {listed(labels)}", source, line)
    missing = [label for label in labels if columns.questions and label not in columns.questions]
    noun = "questions" if len(missing) > 1 else "question"
    lacking = f"no column is for {noun} {listed(missing)}"
    strangers = listed([quoted(name) for name in columns.strangers])
    if missing and strangers:
        cause = f"{lacking}, and the key has no question {strangers}. Rename the columns, or give this worksheet's key"
        raise InputError(cause, source, line)
    if missing:
        warn(f"{lacking}, so nobody gets a mark there", source, line)
    elif strangers:
        warn(f"the key has no question for {plural(len(columns.strangers), 'column')}: {strangers}", source, line)


def _full_name(cells: dict[str, str]) -> str:
    """A student's name, from a row's cells by their roles."""
    first = cells.get("first name", "")
    last = cells.get("last name", "")
    name = cells.get("name", "")
    if first and last:
        return f"{first} {last}"
    if name and (first or last):  # `Name` beside `Surname`
        return f"{first or name} {last or name}"
    return name or first or last


def _attempt(row: spreadsheets.CsvRow, columns: AnswerColumns, key: Key, source: str) -> Submission:
    row = row._replace(cells=list(map(as_typed, row.cells)))
    cells = {role: row.cells[index] for role, index in columns.roles.items()}
    if cells.get("id", "").lower() == "anonymous":  # what Microsoft Forms writes for everybody who is not signed in
        del cells["id"]
    sheet = label_of(cells.get("sheet", next(iter(key))))
    student = Student(sheet, _full_name(cells), cells.get("id", ""))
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
    return Submission(student, source, row.line, answers, cells, fault, explanations)


def _gathered(rows: Iterator[Submission]) -> Iterator[Submission]:
    """Join rows of one answer each into attempts. A question that comes again begins another attempt."""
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


def ranked_attempts(attempts: Sequence[Submission]) -> list[Submission]:
    """Sort one student's attempts so that the one that counts comes last.

    They go by number, or else by time, or else as they stand in the files. Unfinished ones come before all others.
    """
    by_number = _order(attempts, "attempt", dayfirst=False)
    month_first = _order(attempts, "time", dayfirst=False)
    day_first = _order(attempts, "time", dayfirst=True)
    by_time = month_first if month_first == day_first else None  # 3/4 may be in March or in April
    order = by_number or by_time or range(len(attempts))
    return sorted((attempts[index] for index in order), key=lambda attempt: attempt.is_finished)


def _order(attempts: Sequence[Submission], role: str, dayfirst: bool) -> list[int] | None:
    """The attempts' indices, sorted by one column. None if that is missing, unreadable or the same in all."""
    with suppress(KeyError, ValueError, OverflowError):
        moments = [_moment(attempt.cells[role], dayfirst) for attempt in attempts]
        return sorted(range(len(attempts)), key=moments.__getitem__) if len(set(moments)) > 1 else None
    return None


def _moment(text: str, dayfirst: bool) -> float:
    """A number by which to sort a date, a time or an attempt's number."""
    from dateutil import parser

    if re.fullmatch(r"[0-9]+([.,][0-9]+)?", text):  # an attempt's number, or a spreadsheet's count of days
        return float(text.replace(",", "."))
    moment = parser.parse(text, dayfirst=dayfirst and not text[:4].isdigit(), ignoretz=True)
    return (moment - moment.min).total_seconds()
