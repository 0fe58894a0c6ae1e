"""A board and its rules as data, for the checker and the play mode of a page."""

from __future__ import annotations

from typing import Any

import numpy as np

from reductions.formats.pictures.signals import SignalBoard
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.reasoning.wording import Narrator
from reductions.rules.recording import program
from reductions.rules.splitting import SplitRules
from reductions.support.grid import Array
from reductions.teaching.lesson_signal import Looks
from reductions.teaching.pages import with_id


def puzzle_data(puzzle: Puzzle) -> dict[str, Any]:
    """A board's rules as a straight-line program, which `page/checker.js` runs on the reader's answer."""
    answers = puzzle.answer
    implied = puzzle.completed()
    planes = {}
    for index, name in enumerate(answers.sites):
        as_numbers = implied[name].ravel() * 1
        # The script takes a missing entry for 0, so the zeros at the end are left out.
        planes[name] = {"index": index, "implied": np.trim_zeros(as_numbers, "b").tolist()}
    roots = list(puzzle.statements.values())
    glow = puzzle.glow_mask
    lines, results = program(roots if glow is None else [*roots, glow.node], puzzle.planes, planes)
    return {
        "answer": puzzle.answer.name,
        "highest": answers.highest,
        "noun": "edge" if answers.on_edges else "cell",
        "height": puzzle.extent[0],
        "width": puzzle.extent[1],
        "header": puzzle.header,
        "program": lines,
        "rules": [{"name": rule.name, "text": rule.text, "line": line} for rule, line in zip(puzzle.rules, results)],
        "glow": None if glow is None else results[-1],
    }


def _alike(board: SignalBoard) -> Array:
    """A group number for each open place. Where a rule makes places equal, the page fills them in together."""
    puzzle = board.puzzle
    groups = SplitRules(puzzle.statements, puzzle.planes, puzzle.extent).alike
    return groups[0][board.moving[0]] if groups else np.arange(len(board.places))


def play_data(board: SignalBoard, looks: Looks) -> dict[str, Any]:
    """What a page needs to let a reader fill in a board's moving places. It says nothing of their values."""
    puzzle = board.puzzle
    rules = puzzle_data(puzzle)
    words = Narrator(puzzle, (0, 0))
    data = {
        "puzzle": rules,
        "fixed": board.fixed.ravel().tolist(),
        "offset": board.offset.tolist(),
        "places": looks.places(board),
        "index": np.flatnonzero(board.moving).tolist(),
        "centres": (puzzle.answer.centres(board.places) + board.offset).tolist(),
        "alike": _alike(board).tolist(),
        "states": [words.state((value,), many=False) for value in range(rules["highest"] + 1)],
    }
    return with_id(data)
