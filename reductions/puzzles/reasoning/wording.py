"""Steps in plain words. Cells are named as on a map: columns from a, and rows from 1 at the top."""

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
    """
    >>> [column_name(index) for index in (0, 25, 26)]
    ['a', 'z', 'aa']
    """
    before, last = divmod(index, len(ascii_lowercase))
    return (column_name(before - 1) if before else "") + ascii_lowercase[last]


def line_names(height: int, width: int, unnamed: int) -> tuple[list[str], list[str]]:
    """Of the rows and of the columns, of which the first few may have none."""
    rows = [str(row + 1) for row in range(height - unnamed)]
    return [""] * unnamed + rows, [""] * unnamed + list(map(column_name, range(width - unnamed)))


def _is_part_of(instance: RuleInstance, other: RuleInstance) -> bool:
    """Then naming the other's place says it all."""
    return instance.rule == other.rule and set(instance.cells) < set(other.cells)


class Narrator:
    """`corner` is the board's cell that is called a1."""

    def __init__(self, puzzle: Puzzle, corner: Cell) -> None:
        self.puzzle = puzzle
        self.corner = corner
        self._rules = {rule.name: rule for rule in puzzle.rules}
        self._numbers = np.full(puzzle.extent, -1)
        if clues := getattr(puzzle.grid, "clues", None):
            given, value = puzzle.evaluate([clues.given.node, clues.value.node])
            self._numbers[given] = value[given]

    def cell(self, cell: Cell) -> str:
        row, column = cell[0] - self.corner[0], cell[1] - self.corner[1]
        return f"{column_name(column)}{row + 1}" if min(cell) >= 0 else "outside"

    def _span(self, cells: Sequence[Cell]) -> str:
        """A cell, or two corners of the box round several."""
        rows, columns = zip(*cells)
        corners = (min(rows), min(columns)), (max(rows), max(columns))
        return ":".join(dict.fromkeys(map(self.cell, corners)))

    def facts(self, facts: Iterable[Fact]) -> str:
        places: dict[tuple[int, ...], list[str]] = {}
        for place, values in sorted(facts):
            places.setdefault(values, []).append("|".join(map(self.cell, self.puzzle.answer.cells_at(place))))
        phrases = [f"{listed(names)} {self.state(values, len(names) > 1)}" for values, names in places.items()]
        joined = any(" and " in phrase or " or " in phrase for phrase in phrases)
        return ", and ".join(phrases) if joined else listed(phrases)

    def state(self, values: tuple[int, ...], many: bool) -> str:
        be, have = ("are", "have") if many else ("is", "has")
        if self.puzzle.answer.name == "digits":
            others = [value for value in range(1, 10) if value not in values]
            if len(values) > len(others) and 0 not in values:
                return f"{be} not {listed(list(map(str, others)), 'or') or 'empty'}"
            return f"{be} {listed([str(value or 'empty') for value in values], 'or')}"
        answer = self.puzzle.answer
        if answer.highest > 1:
            names = [str(look.icon or look.text or n) for n, look in enumerate(answer.looks, 1)]
            marks = [f"no {answer.thing}", *(_TRIANGLE_NAMES.get(it, f"the mark {it}") for it in names)]
            if values[0] == 0 and values[1:]:  # "no triangle or the top one" would read as "neither"
                return f"can only be empty, or have {listed([marks[value] for value in values[1:]], 'or')}"
            return f"{have} {listed([marks[value] for value in values], 'or')}"
        (value,) = values
        if answer.thing:
            return f"{have} {'a' if value else 'no'} {answer.thing}"
        return f"{be} {self.puzzle.shaded_word if value else 'white'}"

    def _breach(self, instance: RuleInstance) -> str:
        rule = self._rules[instance.rule]
        phrase = rule.otherwise or f"the rule “{rule.name}” would be broken at {{at}}"
        clues = [
            f"the {self._numbers[cell]} at {self.cell(cell)}" for cell in instance.cells if self._numbers[cell] >= 0
        ]
        at = self._span(instance.cells)
        return phrase.replace("{at}", at).replace("{clue}", clues[0] if clues else at)

    def _deduction(self, part: Deduction, just_said: set[Fact]) -> str:
        instances = part.instances
        if self.puzzle.answer.name == "digits":  # that each cell holds a digit goes without saying
            instances = tuple(instance for instance in instances if instance.cells[1:]) or instances
        instances = tuple(it for it in instances if not any(_is_part_of(it, other) for other in instances))
        breaches = ", or ".join(dict.fromkeys(map(self._breach, instances)))
        premises = self.facts(fact for fact in part.premises if fact not in just_said)
        if not part.conclusions:
            return f"But {premises}, so {breaches}." if premises else f"But then {breaches}."
        start = f"{premises}, so " if premises else "So " if part.premises else ""
        return f"{start}{self.facts(part.conclusions)}: otherwise {breaches}."

    def step(self, step: Inference) -> str:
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
