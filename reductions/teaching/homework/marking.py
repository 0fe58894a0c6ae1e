"""Marks answers against a key. Every row that was handed in shows in the marks, whether or not it could be marked."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reductions.support.errors import InputError, quoted, warn
from reductions.support.files import FilePath
from reductions.teaching.homework.judging import is_blank, judge
from reductions.teaching.homework.keys import Key, SheetKey, read_key
from reductions.teaching.homework.submissions import Student, Submission, attempts_in, ranked_attempts

VERDICTS = ("right", "wrong", "blank", "unreadable")
UNMARKED = "unmarked"
_NAMED = -1  # in place of an attempt's index, where all those of its student go together
_FEWEST_TO_FIT = 4  # answers, before it means anything that they fit another sheet
_judge = cache(judge)


class Mark(NamedTuple):
    """The verdict on one answer. It is a row of the table of marks, and the fields' names are the columns'."""

    sheet: str
    name: str
    question: str
    answer: str
    mark: int | str  # empty where nothing could be marked, as a 0 would wrong the student
    verdict: str  # one of VERDICTS, or UNMARKED
    why: str  # it is not right
    id: str  # the student's
    note: str  # for the lecturer
    explanation: str  # the student's, which the lecturer judges
    key_explanation: str = ""  # to compare that with


def mark(key_path: FilePath, answer_paths: Sequence[FilePath], encoding: str | None = None) -> list[list[Mark]]:
    """Mark files of answers. Where a student has several attempts, the latest finished one counts.

    Args:
        key_path: the key, as CSV.
        answer_paths: CSV files, from our own page or from a quiz tool.
        encoding: of the files, if the user named one.

    Returns:
        For each sheet that was handed in, a mark for each of its questions. A row that cannot be marked is there
        too, as `UNMARKED`, and gives a warning.

    Raises:
        InputError: if a file cannot be read or does not fit the key, or no row at all can be marked.
    """
    key = read_key(key_path, encoding)
    attempts = [attempt for path in answer_paths for attempt in attempts_in(path, key, encoding)]
    faulty = [attempt for attempt in attempts if attempt.fault]
    if len(faulty) == len(attempts):
        first = faulty[0] if faulty else Submission(Student("", "", ""), "", 0, fault="the files hold no answers")
        raise InputError(first.fault, first.source, first.line)

    by_student: dict[tuple[Student, int], list[Submission]] = defaultdict(list)
    for index, attempt in enumerate(attempts):
        student = attempt.student
        is_known = (student.name or student.id) and not attempt.fault  # rows without a name may be anybody's
        by_student[student, _NAMED if is_known else index].append(attempt)
    named = [student for student, index in by_student if index == _NAMED]
    uses = Counter(word.casefold() for student in named for word in (student.name, student.id) if word)
    marks = []
    for own in by_student.values():
        found = _unmarked(own[0]) if own[0].fault else _marks(ranked_attempts(own), key, uses)
        marks.append(list(found))
    return marks


def _unmarked(attempt: Submission) -> Iterator[Mark]:
    warn(f"not marked: {attempt.fault}", attempt.source, attempt.line)
    sheet, name, student_id = attempt.student
    for label, answer in attempt.answers.items():
        outcome = "", UNMARKED, attempt.fault
        explanation = attempt.explanations.get(label, "")
        yield Mark(sheet, name or student_id, label, answer, *outcome, student_id, attempt.place, explanation)


def _marks(attempts: Sequence[Submission], key: Key, uses: Counter[str]) -> Iterator[Mark]:
    """Mark one student's sheet. A later attempt's answers replace an earlier one's.

    `uses` counts the sheets that have each name or id.
    """
    *earlier, last = attempts
    sheet, name, student_id = last.student
    answers = {label: answer for attempt in attempts for label, answer in attempt.answers.items()}
    explanations = {label: text for attempt in attempts for label, text in attempt.explanations.items()}
    notes = [] if name or student_id else [f"no name, on {last.place}"]
    if max(uses[name.casefold()], uses[student_id.casefold()]) > 1:
        notes.append("other marks have the same name or id")
    if other := _better_sheet(answers, key, sheet):
        notes.append(f"these answers fit sheet {other} better")
        doubt = f"the answers for sheet {sheet} fit sheet {other} better; they are marked as {sheet}"
        warn(doubt, last.source, last.line)
    if any(attempt.answers.keys() & last.answers.keys() for attempt in earlier):
        notes.append(f"of {len(attempts)} attempts, the later one counts, on {last.place}")
        warn(f"{name or student_id} has {len(attempts)} attempts, and this later one counts", last.source, last.line)

    for label, question in key[sheet].questions.items():
        answer = answers.get(label, "")
        replaced = [
            f"{attempt.place} has {quoted(attempt.answers[label], 200)}"
            for attempt in earlier
            if not is_blank(attempt.answers.get(label, "")) and attempt.answers[label] != answer
        ]
        verdict, why = _judge(question, answer)
        if label not in answers and "question" not in last.cells:
            verdict, why = UNMARKED, "the file has no column for this question"
        points = "" if verdict == UNMARKED else int(verdict == "right")
        note = "; ".join(notes + replaced)
        explanation = explanations.get(label, "")
        key_explanation = question.because if question.type == "reason" else ""
        outcome = points, verdict, why
        yield Mark(sheet, name or student_id, label, answer, *outcome, student_id, note, explanation, key_explanation)


def _better_sheet(answers: dict[str, str], key: Key, sheet: str) -> str | None:
    """Look for a slip in the sheet's number.

    That is a sheet on which all the answers are right, where at most half are on the student's own.
    """
    given = [label for label, answer in answers.items() if not is_blank(answer)]

    def are_right(sheet_key: SheetKey) -> Iterator[bool]:
        questions = sheet_key.questions
        return (label in questions and _judge(questions[label], answers[label])[0] == "right" for label in given)

    if len(given) < _FEWEST_TO_FIT or 2 * sum(are_right(key[sheet])) > len(given):
        return None
    return next((other for other, sheet_key in key.items() if all(are_right(sheet_key))), None)
