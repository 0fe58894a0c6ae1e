"""The sheets as one page that works offline. It holds the boards and the rules, and no answer."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from itertools import starmap
from typing import Any

from reductions.formats.pictures.svg import UNIT, inline_svg
from reductions.teaching.homework.exercises import Exercise
from reductions.teaching.homework.printing import figure_of, legend_of
from reductions.teaching.homework.questions import Question, table_in, values_in
from reductions.teaching.homework.sheets import Worksheet
from reductions.teaching.lesson_signal import Looks
from reductions.teaching.page_rules import play_data
from reductions.teaching.pages import PLAY_SCRIPTS, filled_page

_FILL_KEYS = {"digits": "a digit", "choice": "Space or a digit"}


def _exercise_data(exercise: Exercise, looks: Looks) -> dict[str, Any]:
    excerpt = exercise.excerpts[0]
    return {
        "title": exercise.title,
        "text": f"{exercise.text} {legend_of(exercise)}",
        "svg": inline_svg(excerpt.framed(excerpt.board.draw([])) if exercise.playable else figure_of(exercise)),
        "play": play_data(excerpt.board, looks) if exercise.playable else None,
    }


def _question_data(exercise: int, label: str, question: Question) -> dict[str, Any]:
    names = list(values_in(question.answer)) if question.type == "assignment" else table_in(question.table)[0]
    return {"exercise": exercise, "label": label, "type": question.type, "prompt": question.prompt, "names": names}


def as_html(sheets: Sequence[Worksheet], key: bool = False) -> bytes:
    """The page with all the sheets. An exercise that several of them share is stored once.

    `key` is not used. It is there so that all writers of sheets and keys are called alike.
    """
    puzzle = sheets[0].exercises[0].excerpts[0].puzzle
    looks = Looks(puzzle)
    exercises = {id(exercise): exercise for sheet in sheets for exercise in sheet.exercises}
    numbers = {identity: number for number, identity in enumerate(exercises)}
    data = {
        "exercises": [_exercise_data(exercise, looks) for exercise in exercises.values()],
        "sheets": [
            {
                "number": str(sheet.seed),
                "code": sheet.code,
                "exercises": [numbers[id(exercise)] for exercise in sheet.exercises],
                "questions": list(starmap(_question_data, sheet.questions())),
            }
            for sheet in sheets
        ],
        "families": list(looks.families),
        "unit": UNIT,
    }
    texts = {
        "title": sheets[0].title,
        "task": puzzle.story.task,
        "fill_key": _FILL_KEYS.get(puzzle.answer.name, "Space"),
    }
    markup = {"looks": looks.markup(), "rules": "".join(f"<li>{escape(rule.text)}</li>" for rule in puzzle.rules)}
    scripts = *PLAY_SCRIPTS, "answers.js", "earlier_work.js", "sheet.js"
    return filled_page("sheet", texts, markup, data, scripts).encode()
