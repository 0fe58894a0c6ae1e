"""Finds which column of a table of answers is which, in our own rows and in the exports of quiz tools."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple
from unicodedata import normalize

from reductions.support.errors import InputError, listed, quoted
from reductions.teaching.homework.spreadsheets import CsvRow, plain_number

# For each role, the names that a column may have, the likeliest first.
_ROLES = {
    "sheet": ["sheet", r"(.*\b)?(work)?sheet\b(?!.*\bcode\b).*"],
    "code": [r"((work)?sheet )?code", r".*sheet\b.*\bcode\b.*"],
    "question": ["question"],
    "answer": ["answer"],
    "first name": [r"(first|given|fore) ?names?"],
    "last name": [r"(last|family|sur) ?name"],
    "name": ["name", "student", r"(student('s)?|full|your) name", r"(?!(first|given|last|family) )(.* )?name\b.*"],
    "id": [
        r"(student |user )?id( number)?",
        "sis_?id",
        r"(student|matriculation) (number|no\.?)",
        r"e-?mail.*|username",
    ],
    "attempt": [r"attempt( number)?"],
    "time": [r"timestamp|submitted( on| at)?|date submitted", "started( on)?|start time", "completed|completion time"],
    "state": ["state|status"],
}
# What quiz tools write beside the answers.
_BOOKKEEPING = re.compile(
    r"|[0-9.,]+|.*\[(score|feedback)\]|(points|feedback) - .*|right answer \d+|q\. ?\d+ ?/ ?[0-9.,]+|(total )?score"
    r"|grade\b.*|time taken|duration|section\w*|n (in)?correct|institution|department|groups?|comments?"
    r"|type|because|table|given|total points|quiz feedback|last modified time"
    r"|item(id|type)|earnedpoints|elapsedtime|numberof(in)?correct|noresponse|pointspossible|overallscore"
)
_CANVAS_QUESTION = re.compile(r"\d+: ")  # its column is followed by one of points
# Such as `1a`, `question 1 (a)` or `q2`. The groups are the number and the letter.
_QUESTION = re.compile(
    r"(?:(?:question|answer|exercise|task|problem|q)\.? ?)?0*(\d+)"
    r"(?:\.? ?\(?([a-z])\)|\.?([a-z])\b| ([a-z])$)?(?!\w|[.,+]\d)"
)
_EXPLANATION = re.compile(r"(?:explanation\W*(?:(?:of|for|question|q)\W*)*(\d+)|q?(\d+)\W*explanation)\W*")
_RESPONSE = re.compile(r"response (\d+)")
_MICROSOFT_FORMS = {"id", "start time", "completion time"}
_CODE = re.compile("[A-Za-z]{4}")
_TAG = re.compile(r"<[^<>]*>")


class AnswerColumns(NamedTuple):
    """The index of each column that matters in a table of answers."""

    roles: dict[str, int]  # by the keys of `_ROLES`
    questions: dict[str, int]  # by their labels. There are none if each answer has a row of its own
    strangers: list[str]  # the names of the columns that might hold answers, and are for no question of the key
    explanations: dict[str, int]  # by the labels of their questions
    in_order: bool = False  # whether the columns do not say their questions, and are taken to be in the sheet's order


def _plain(name: str) -> str:
    """A column's name without HTML tags, capitals and extra spaces."""
    return " ".join(_TAG.sub(" ", normalize("NFKC", name)).lower().split())


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names the columns of a table of answers.

    The word "sheet" in a cell is not enough: a row of answers may say `Sheet 3`, and a title may be `Worksheet 3`.
    """
    names = [_CANVAS_QUESTION.sub("", _plain(cell), 1) for cell in cells]
    if "sheet" in names or "response 1" in names:
        return True
    is_sheet = [re.fullmatch(_ROLES["sheet"][1], name) and not re.search(r"sheet ?\d", name) for name in names]
    has_questions = {"question", "answer"} <= set(names) or any(re.match(r"\D*1\W*a\b", name) for name in names)
    return any(is_sheet) and (has_questions or not {"timestamp", "name", "id"}.isdisjoint(names))


def columns_of(header: CsvRow, rows: Sequence[CsvRow], labels: Sequence[str], source: str) -> AnswerColumns:
    """Tell from a table's header, and if need be from its rows, what each column holds.

    Args:
        header: the names of the columns.
        rows: those below it.
        labels: of the key's questions.
        source: the file's name, for messages.

    Raises:
        InputError: if no column holds answers, or two may hold the same thing.
    """
    # A column that is dealt with, or of no use, has its name made empty.
    heads = _without_points([_plain(name) for name in header.cells])
    if _MICROSOFT_FORMS.issubset(heads):
        heads[heads.index("id")] = ""  # it numbers the responses, and not the students
    heads, in_order = _with_responses_named(heads, rows, labels)
    explanations = _explanation_columns(heads, labels)
    heads = ["" if index in explanations.values() else head for index, head in enumerate(heads)]
    labelled = _labels(heads, labels)
    questions: dict[str, int] = {}
    for index, label in labelled.items():
        if label in labels and questions.setdefault(label, index) != index:
            both = f"{quoted(header.cells[questions[label]])} and {quoted(header.cells[index])}"
            raise InputError(f"the columns {both} may both be for question {label}; rename one", source, header.line)

    free = {
        index: head
        for index, head in enumerate(heads)
        if index not in questions.values() and not _BOOKKEEPING.fullmatch(head)
    }
    roles: dict[str, int] = {}
    for role, patterns in _ROLES.items():
        found = [index for pattern in patterns for index, head in free.items() if re.fullmatch(pattern, head)]
        if not found:
            continue
        if role in ("sheet", "answer") and heads.count(heads[found[0]]) > 1:
            raise InputError(f"two columns are called {quoted(heads[found[0]])}", source, header.line)
        roles[role] = next((index for index in found if _is_used(index, rows)), found[0])
        free = {index: head for index, head in free.items() if index not in found}
    free |= {index: label for index, label in labelled.items() if label not in labels}

    if {"question", "answer"} <= roles.keys():
        return AnswerColumns(roles, {}, [], {})
    if not questions:
        cause = f"expected the columns question and answer, or one for each of {listed(labels)}"
        if any(map(_RESPONSE.fullmatch, heads)):
            cause += ". To tell which response is which, let Moodle export the questions' text too"
        raise InputError(cause, source, header.line)
    strangers = [header.cells[index] for index in sorted(free) if _is_used(index, rows)]
    return AnswerColumns(roles, questions, strangers, explanations, in_order)


def _is_used(column: int, rows: Sequence[CsvRow]) -> bool:
    return any(row.cells[column] for row in rows)


def _explanation_columns(heads: Sequence[str], labels: Sequence[str]) -> dict[str, int]:
    """The columns with names such as `explanation of 5`, by the labels of their questions."""
    columns = {}
    for index, head in enumerate(heads):
        if match := _EXPLANATION.fullmatch(head):
            label = match[1] or match[2]
            if label in labels:
                columns[label] = index
    return columns


def _without_points(heads: list[str]) -> list[str]:
    """Undo Canvas's naming: it calls a column `701: 1a`, and the next by the points that the question is worth."""
    plain = list(heads)
    for index, head in enumerate(heads[:-1]):
        if _CANVAS_QUESTION.match(head) and plain_number(heads[index + 1]):
            plain[index : index + 2] = _CANVAS_QUESTION.sub("", head, 1), ""
    return plain


def _with_responses_named(heads: list[str], rows: Sequence[CsvRow], labels: Sequence[str]) -> tuple[list[str], bool]:
    """Name Moodle's columns `Response N` by their questions, and say whether only their order told which is which.

    Moodle numbers its responses by their places in the quiz, and may have each one's text in `Question N`.
    """
    responses = {index: found[1] for index, head in enumerate(heads) if (found := _RESPONSE.fullmatch(head))}
    if not responses:
        return heads, False
    named = ["" if re.fullmatch(r"question \d+", head) else head for head in heads]
    for index, place in responses.items():
        if f"question {place}" in heads:
            texts = (_plain(row.cells[heads.index(f"question {place}")]) for row in rows)
            named[index] = next((text for text in texts if text.strip("-")), heads[index])
    if set(labels) <= set(_labels(named, labels).values()):
        return named, False
    # Any responses too many are taken to ask for the sheet's number, and then for its code.
    extra_count = max(len(responses) - len(labels), 0)
    expected = [*["sheet", "code"][:extra_count], *labels]
    if "code" in expected:
        code_column = list(responses)[1]
        code_count = sum(bool(_CODE.fullmatch(row.cells[code_column])) for row in rows)
        if 2 * code_count <= len(rows):
            return named, False
    if len(responses) != len(expected):
        return named, False
    for index, label in zip(responses, expected):
        named[index] = label
    return named, True


def _labels(heads: Collection[str], known: Collection[str]) -> dict[int, str]:
    """The label of each column that is named like a question, by its index.

    `2.0` may be a label that a spreadsheet respelt, or else a number of points. Such names count only if all of them
    are known labels that no other column has.
    """
    heads = ["" if re.search(r"\[(score|feedback)\]$|^q\. ?\d+ ?/", head) else head for head in heads]
    found = {index: _QUESTION.match(head) for index, head in enumerate(heads)}
    labels = {index: "".join(filter(None, match.groups())) for index, match in found.items() if match}
    respelt = {i: number for i, head in enumerate(heads) if i not in labels and (number := plain_number(head))}
    missing = set(known) - set(labels.values())
    return (labels | respelt) if set(respelt.values()) <= missing else labels
