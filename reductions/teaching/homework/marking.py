"""Marks answers against a key. Every row that was handed in shows in the marks, whether or not it could be marked."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reductions.support.errors import InputError, quoted, warn
from reductions.support.files import FilePath
from reductions.teaching.homework.keys import Key, SheetKey, read_key
from reductions.teaching.homework.questions import is_blank, judge
from reductions.teaching.homework.submissions import Student, Submission, attempts_in, in_order

VERDICTS = ("right", "wrong", "blank", "unreadable")
UNMARKED = "unmarked"
_judge = cache(judge)


class Mark(NamedTuple):
    sheet: str
    name: str
    question: str
    answer: str
    mark: int | str  # empty where nothing could be marked, as a 0 would wrong the student
    verdict: str
    why: str
    id: str
    note: str  # for the lecturer
    explanation: str  # the student's, which the lecturer judges
    key_explanation: str = ""


def mark(key_path: FilePath, answer_paths: Sequence[FilePath], encoding: str | None = None) -> list[list[Mark]]:
    """For each sheet that was handed in, a mark for each of its questions."""
    key = read_key(key_path, encoding)
    attempts = [attempt for path in answer_paths for attempt in attempts_in(path, key, encoding)]
    faulty = [attempt for attempt in attempts if attempt.fault]
    if len(faulty) == len(attempts):
        first = faulty[0] if faulty else Submission(Student("", "", ""), "", 0, fault="the files hold no answers")
        raise InputError(first.fault, first.source, first.line)

    by_student: dict[tuple[Student, int], list[Submission]] = defaultdict(list)
    for index, attempt in enumerate(attempts):
        is_known = any(attempt.student[1:]) and not attempt.fault  # rows without a name may be anybody's
        by_student[attempt.student, -1 if is_known else index].append(attempt)
    uses = Counter(word.casefold() for student, index in by_student if index < 0 for word in student[1:] if word)
    return [
        list(_unmarked(own[0]) if own[0].fault else _marks(in_order(own), key, uses)) for own in by_student.values()
    ]


def _unmarked(attempt: Submission) -> Iterator[Mark]:
    warn(f"not marked: {attempt.fault}", attempt.source, attempt.line)
    sheet, name, number = attempt.student
    for label, answer in attempt.answers.items():
        outcome = "", UNMARKED, attempt.fault
        explanation = attempt.explanations.get(label, "")
        yield Mark(sheet, name or number, label, answer, *outcome, number, attempt.place, explanation)


def _marks(attempts: Sequence[Submission], key: Key, uses: Counter[str]) -> Iterator[Mark]:
    *earlier, last = attempts
    sheet, name, number = last.student
    answers = {label: answer for attempt in attempts for label, answer in attempt.answers.items()}
    explanations = {label: text for attempt in attempts for label, text in attempt.explanations.items()}
    notes = [] if name or number else [f"no name, on {last.place}"]
    if max(uses[name.casefold()], uses[number.casefold()]) > 1:
        notes.append("other marks have the same name or id")
    if other := _better_sheet(answers, key, sheet):
        notes.append(f"these answers fit sheet {other} better")
        warn(
            f"the answers for sheet {sheet} fit sheet {other} better; they are marked as {sheet}",
            last.source,
            last.line,
        )
    if any(attempt.answers.keys() & last.answers.keys() for attempt in earlier):
        notes.append(f"of {len(attempts)} attempts, the later one counts, on {last.place}")
        warn(f"{name or number} has {len(attempts)} attempts, and this later one counts", last.source, last.line)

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
        both = explanations.get(label, ""), question.because if question.type == "reason" else ""
        yield Mark(sheet, name or number, label, answer, points, verdict, why, number, note, *both)


def _better_sheet(answers: dict[str, str], key: Key, sheet: str) -> str | None:
    """One on which all answers are right, where at most half are on the student's own: a slip in the sheet's number."""

    def right(on: SheetKey) -> Iterator[bool]:
        return (label in on.questions and _judge(on.questions[label], answers[label])[0] == "right" for label in given)

    given = [label for label, answer in answers.items() if not is_blank(answer)]
    if len(given) < 4 or 2 * sum(right(key[sheet])) > len(given):
        return None
    return next((other for other, on in key.items() if all(right(on))), None)
