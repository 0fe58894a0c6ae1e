"""The sheets as one page that works offline. It holds the boards and the rules, and no answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from reductions.homework.exercises import Exercise
from reductions.homework.printing import figure_of, legend_of
from reductions.homework.sheets import Worksheet
from reductions.pictures.svg import UNIT, inline_svg
from reductions.teaching.lesson_signal import Looks
from reductions.teaching.page_rules import play_data
from reductions.teaching.pages import filled_page


def _exercise_data(exercise: Exercise, looks: Looks) -> dict[str, Any]:
    excerpt = exercise.excerpts[0]
    return {
        "title": exercise.title,
        "text": f"{exercise.text} {legend_of(exercise)}",
        "svg": inline_svg(excerpt.framed([]) if exercise.playable else figure_of(exercise)),
        "play": play_data(excerpt.board, looks) if exercise.playable else None,
    }


def as_html(sheets: Sequence[Worksheet], key: bool = False) -> bytes:
    looks = Looks(sheets[0].exercises[0].excerpts[0].puzzle)
    exercises = {id(exercise): exercise for sheet in sheets for exercise in sheet.exercises}
    numbers = {identity: number for number, identity in enumerate(exercises)}
    data = {
        "exercises": [_exercise_data(exercise, looks) for exercise in exercises.values()],
        "sheets": [
            {
                "number": str(sheet.seed),
                "exercises": [numbers[id(exercise)] for exercise in sheet.exercises],
                "questions": [(number, label, question.prompt) for number, label, question in sheet.questions()],
            }
            for sheet in sheets
        ],
        "families": list(looks.families),
        "unit": UNIT,
    }
    texts = {"title": sheets[0].title, "rules": sheets[0].rules, "codes": " ".join(it.code for it in sheets)}
    return filled_page("sheet", texts, {"looks": looks.markup()}, data, ["sheet.js"]).encode()
