"""Puts the steps of an argument into plain words.

Cells are named as on a map: columns from a, and rows from 1 at the top.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

import numpy as np

from reductions.puzzles.board.printout import TRIANGLES
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.reasoning.facts import Deduction, Fact, Inference, RuleInstance
from reductions.support.errors import listed
from reductions.support.grid import Cell

_CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")
_TRIANGLE_NAMES = {icon: f"the {corner} triangle" for icon, corner in zip(TRIANGLES, _CORNERS)}


def column_name(index: int) -> str:
    """The letters of a column, as a spreadsheet has them.

    >>> [column_name(index) for index in (0, 25, 26)]
    ['a', 'z', 'aa']
    """
    before, last = divmod(index, len(ascii_lowercase))
    return (column_name(before - 1) if before else "") + ascii_lowercase[last]


def line_names(height: int, width: int, unnamed: int) -> tuple[list[str], list[str]]:
    """The names of a board's rows and of its columns. The first `unnamed` of each get an empty one.

    >>> line_names(2, 3, unnamed=1)
    (['', '1'], ['', 'a', 'b'])
    """
    blanks = [""] * unnamed
    rows = [str(row + 1) for row in range(height - unnamed)]
    columns = [column_name(column) for column in range(width - unnamed)]
    return blanks + rows, blanks + columns


def _is_part_of(instance: RuleInstance, other: RuleInstance) -> bool:
    """Whether another instance of the same rule marks all this one's cells and more, so that naming it says it all."""
    return instance.rule == other.rule and set(instance.cells) < set(other.cells)


def _digits_text(values: tuple[int, ...]) -> str:
    """The digits that a cell may hold, or those that it may not if they are fewer. 0 is an empty cell.

    >>> _digits_text((1, 2)), _digits_text((1, 2, 3, 4, 5, 6, 7))
    ('1 or 2', 'not 8 or 9')
    """
    others = [str(digit) for digit in range(1, 10) if digit not in values]
    if len(values) > len(others) and 0 not in values:
        return f"not {listed(others, 'or') or 'empty'}"
    return listed([str(value or "empty") for value in values], "or")


class Narrator:
    """Words the cells, facts and steps of one board. `corner` is the board's cell that is called a1."""

    def __init__(self, puzzle: Puzzle, corner: Cell) -> None:
        self.puzzle = puzzle
        self.corner = corner
        self._rules = {rule.name: rule for rule in puzzle.rules}
        self._numbers = np.full(puzzle.extent, -1)  # the clue on each cell that has one
        if clues := getattr(puzzle.grid, "clues", None):
            given, value = puzzle.evaluate([clues.given.node, clues.value.node])
            self._numbers[given] = value[given]

    def cell(self, cell: Cell) -> str:
        """A cell's name, such as "c4"."""
        row, column = cell[0] - self.corner[0], cell[1] - self.corner[1]
        return f"{column_name(column)}{row + 1}" if min(cell) >= 0 else "outside"

    def _span(self, cells: Sequence[Cell]) -> str:
        """A cell, or two corners of the box round several."""
        rows, columns = zip(*cells)
        corners = (min(rows), min(columns)), (max(rows), max(columns))
        return ":".join(dict.fromkeys(map(self.cell, corners)))

    def facts(self, facts: Iterable[Fact]) -> str:
        """Some facts as part of a sentence, such as "d5 and d6 have no bulb". Places that are alike go together."""
        places: dict[tuple[int, ...], list[str]] = {}
        for place, values in sorted(facts):
            name = "|".join(map(self.cell, self.puzzle.answer.cells_at(place)))  # an edge lies between two cells
            places.setdefault(values, []).append(name)
        phrases = [f"{listed(names)} {self.state(values, len(names) > 1)}" for values, names in places.items()]
        needs_commas = any(" and " in phrase or " or " in phrase for phrase in phrases)
        return ", and ".join(phrases) if needs_commas else listed(phrases)

    def state(self, values: tuple[int, ...], many: bool) -> str:
        """The predicate for a place with one of these values, such as "has a bulb"; or with `many`, for several."""
        be, have = ("are", "have") if many else ("is", "has")
        answer = self.puzzle.answer
        if answer.name == "digits":
            return f"{be} {_digits_text(values)}"
        if answer.highest > 1:
            names = [str(look.icon or look.text or number) for number, look in enumerate(answer.looks, 1)]
            marks = [f"no {answer.thing}", *(_TRIANGLE_NAMES.get(name, f"the mark {name}") for name in names)]
            if values[0] == 0 and len(values) > 1:  # "no triangle or the top one" would read as "neither"
                return f"can only be empty, or have {listed([marks[value] for value in values[1:]], 'or')}"
            return f"{have} {listed([marks[value] for value in values], 'or')}"
        (value,) = values
        if answer.thing:
            return f"{have} {'a' if value else 'no'} {answer.thing}"
        return f"{be} {self.puzzle.shaded_word if value else 'white'}"

    def _breach(self, instance: RuleInstance) -> str:
        """What would go wrong if an instance were broken, such as "the 1 at c4 would count wrong"."""
        rule = self._rules[instance.rule]
        phrase = rule.otherwise or f"the rule “{rule.name}” would be broken at {{at}}"
        clues = [
            f"the {self._numbers[cell]} at {self.cell(cell)}" for cell in instance.cells if self._numbers[cell] >= 0
        ]
        at = self._span(instance.cells)
        return phrase.replace("{at}", at).replace("{clue}", clues[0] if clues else at)

    def _deduction(self, part: Deduction, just_said: set[Fact]) -> str:
        """One deduction as a sentence. It does not repeat the premises that were `just_said`."""
        instances = part.instances
        if self.puzzle.answer.name == "digits":  # that each cell holds a digit goes without saying
            instances = tuple(instance for instance in instances if len(instance.cells) > 1) or instances
        widest = [instance for instance in instances if not any(_is_part_of(instance, other) for other in instances)]
        breaches = ", or ".join(dict.fromkeys(map(self._breach, widest)))
        premises = self.facts(fact for fact in part.premises if fact not in just_said)
        if not part.conclusions:
            return f"But {premises}, so {breaches}." if premises else f"But then {breaches}."
        sentence = f"{self.facts(part.conclusions)}: otherwise {breaches}."
        if premises:
            return f"{premises}, so {sentence}"
        return f"So {sentence}" if part.premises else sentence

    def step(self, step: Inference) -> str:
        """One step of an argument, as one or more sentences."""
        if step.kind == "suppose":
            return f"Suppose that {self.facts(step.conclusions)}."
        if step.kind == "conclude":
            return f"So that case is impossible, and {self.facts(step.conclusions)}."
        sentences = []
        just_said: set[Fact] = set()
        for part in step.parts:
            sentences.append(self._deduction(part, just_said))
            just_said = set(part.conclusions)
        return " ".join(sentences)
