"""Why a gadget works: from the values on its ports to its filling, or to a contradiction."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gadgets.relations import TruthRow
from reductions.constructions.specimens import Specimen
from reductions.puzzles.catalogue import rules_key
from reductions.puzzles.reasoning.deducing import Reasoner
from reductions.puzzles.reasoning.facts import Fact, Inference, Place
from reductions.puzzles.reasoning.rule_instances import RuleInstances
from reductions.puzzles.reasoning.sketching import sketch
from reductions.puzzles.reasoning.steps import steps_of
from reductions.puzzles.reasoning.wording import Narrator
from reductions.support import cache
from reductions.support.errors import InputError, listed, plural, quoted
from reductions.support.grid import Cell

Given = Sequence[int | None]
"""A value for each port, or None for one that is left open."""
_LINE_WIDTH = 110


class Explainer:
    """Argues about one gadget, and knows which part of its board to show and what to call the cells.

    The deductions see the specimen's board and its fixed cells. They do not see which truth rows are allowed. Their
    results are cached on disk, and the reasoner is built only when the cache lacks one.
    """

    def __init__(self, specimen: Specimen, ports: Sequence[str] = ()) -> None:
        self.specimen = specimen
        self.ports = tuple(ports) or specimen.ports
        self._asked: list[Given] = []
        self._argued = 0  # how many of those the reasoner has seen

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(RuleInstances(self.specimen.puzzle, self.specimen.stacked[0], self.specimen.moving))

    @cached_property
    def _cache_key(self) -> str:
        specimen = self.specimen
        puzzle = specimen.puzzle
        arrays = *puzzle.layers.values(), specimen.stacked, specimen.inside
        shapes = [array.shape for array in arrays]
        outline = repr([sorted(puzzle.without), list(specimen.painted), specimen.port_cells, *shapes])
        return cache.digest("why", rules_key(type(puzzle)), outline, *(array.tobytes() for array in arrays))

    @cached_property
    def ruled_cells(self) -> list[Cell]:
        """The cells at which a rule bears on a moving place."""

        def cells() -> list[Cell]:
            return [cell for instance in self.reasoner.instances for cell in instance.cells]

        return cache.remembered(self._cache_key, list[Cell], cells)

    @cached_property
    def places(self) -> list[Place]:
        """The moving places: those whose value is not the same in all truth rows."""
        return [(plane, row, column) for plane, row, column in np.argwhere(self.specimen.moving).tolist()]

    @cached_property
    def window(self) -> tuple[int, int, int, int]:
        """Top, left, height and width of the part that is shown, in the printed board. It holds all that is cited."""
        specimen = self.specimen
        header = specimen.puzzle.header
        size = np.add(specimen.puzzle.extent, header)
        if not specimen.is_tile:
            return 0, 0, int(size[0]), int(size[1])
        cited = self.ruled_cells + [cell for place in self.places for cell in specimen.puzzle.answer.cells_at(place)]
        cells = np.array([*np.argwhere(specimen.inside), *cited]) + header
        first = np.maximum(cells.min(axis=0) - 1, 0)
        end = np.minimum(cells.max(axis=0) + 2, size)
        top, left, height, width = np.r_[first, end - first].tolist()
        return top, left, height, width

    @cached_property
    def words(self) -> Narrator:
        """Puts facts and steps into words, with cells named as in the window."""
        shift = self.unnamed_lines - self.specimen.puzzle.header
        return Narrator(self.specimen.puzzle, (self.window[0] + shift, self.window[1] + shift))

    @property
    def unnamed_lines(self) -> int:
        """How many rows and columns of the window lie before a1. A paper does not count a board's header."""
        return self.specimen.puzzle.header if self.specimen.port_cells else 0

    def board_lines(self) -> list[str]:
        """The shown part as text, with all that is fixed filled in."""
        top, left, height, width = self.window
        puzzle = self.specimen.puzzle
        moving = self.specimen.moving
        fixed = puzzle.answer.unstacked(self.specimen.stacked[0] * ~moving)
        printout = puzzle.printout(fixed).cropped(*self.window)
        with_header = np.pad(moving, [(0, 0), (puzzle.header, 0), (puzzle.header, 0)])
        is_open = with_header[:, top : top + height, left : left + width]
        return sketch(printout, is_open, puzzle.answer, self.unnamed_lines)

    def read_given(self, text: str) -> Given:
        """Read port values such as "01-" or "0, 1, -". Raises `InputError` unless there is one for each port."""
        signs = "".join(text.replace(",", " ").split())
        if len(signs) != len(self.ports) or set(signs) - set("01-"):
            wanted = f"a 0, 1 or - for each of the ports {listed(self.ports)}" if self.ports else "empty"
            raise InputError(f"the given row must be {wanted}, not {quoted(text)}")
        return [None if sign == "-" else int(sign) for sign in signs]

    def facts_of(self, port: int, value: int) -> list[Fact]:
        """What the board shows where a port, given by its index, has a value."""
        specimen = self.specimen
        answer = next(answer for row, answer in zip(specimen.painted, specimen.stacked) if row[port] == value)
        places = np.argwhere(specimen.shows(port)).tolist()
        return [Fact((plane, row, column), (int(answer[plane, row, column]),)) for plane, row, column in places]

    def explain(self, given: Given) -> Explanation:
        """Deduce all that follows from the values on some or all of the ports.

        An argument may depend on what the reasoner was asked before, so the cache goes by that too.
        """
        self._asked.append(tuple(given))
        key = f"{self._cache_key} {self._asked}"
        steps, rows = cache.remembered(key, tuple[list[Inference], list[TruthRow]], self._catch_up)
        return Explanation(self, tuple(given), self._facts(given), steps, rows)

    def has_explained(self, rows: Sequence[Given]) -> bool:
        """Whether the cache has the explanations of these truth rows, asked in this order."""
        return cache.has(f"{self._cache_key} {list(map(tuple, rows))}")

    def _facts(self, given: Given) -> list[Fact]:
        return [fact for port, value in enumerate(given) if value is not None for fact in self.facts_of(port, value)]

    def _catch_up(self) -> tuple[list[Inference], list[TruthRow]]:
        """The steps, and the truth rows that are left, for the latest question.

        The reasoner first argues the earlier questions that the cache answered, so the result is as without a cache.
        """
        for given in self._asked[self._argued :]:
            wanted = [place for place in self.places if None in given or self.specimen.inside[place[1:]]]
            argument = self.reasoner.argue(self._facts(given), wanted)
        self._argued = len(self._asked)
        port_is_one = [self.facts_of(port, 1)[0] for port in range(len(given))]
        solutions = self.reasoner.solutions_with(self._facts(given))
        rows = [tuple(int(solution[fact.place] in fact.values) for fact in port_is_one) for solution in solutions]
        return steps_of(argument), sorted(rows)


class Explanation(NamedTuple):
    """The steps that follow from one set of port values, and their wording."""

    explainer: Explainer
    given: tuple[int | None, ...]
    facts: list[Fact]  # that show the given values
    steps: list[Inference]
    rows: list[TruthRow]  # the port values of the solutions that are left

    @property
    def refuted(self) -> bool:
        """Whether the steps end in a contradiction."""
        return bool(self.steps) and self.steps[-1].kind == "contradiction"

    @property
    def opening(self) -> str:
        """The given values, each with those of its cells that a step cites."""
        explainer = self.explainer
        cited = {fact for step in self.steps for fact in step.premises}
        sentences = []
        for port, (name, value) in enumerate(zip(explainer.ports, self.given)):
            if value is None:
                sentences.append(f"Port {name} is left open.")
                continue
            shown = explainer.words.facts(fact for fact in explainer.facts_of(port, value) if fact in cited)
            consequence = f", so {shown}" if shown else ""
            sentences.append(f"Port {name} is {value}{consequence}.")
        return " ".join(sentences)

    @property
    def closing(self) -> str:
        """The conclusion: which open ports are forced, and how many fillings there are."""
        if self.refuted:
            return "That is a contradiction, so there is no filling."
        rows = self.rows
        forced = [
            f"Port {name} must be {rows[0][port]}."
            for port, name in enumerate(self.explainer.ports)
            if self.given[port] is None and len({row[port] for row in rows}) == 1
        ]
        if len(rows) == 1:
            verdict = "Every cell of the gadget is settled, and no rule is broken: it has one filling."
        else:
            verdict = f"Nothing more follows: {plural(len(rows), 'filling')} are left."
        return " ".join([*forced, verdict])

    def step_texts(self) -> list[str]:
        """Each step in words."""
        return list(map(self.explainer.words.step, self.steps))

    def captions(self, step_texts: Sequence[str]) -> list[str]:
        """A caption for the start and for each step. The last one ends with the conclusion."""
        texts = [self.opening, *step_texts]
        texts[-1] += f" {self.closing}"
        return texts

    def cells(self, step: Inference) -> list[Cell]:
        """The cells that a step cites, in its facts or its rules, each once."""
        puzzle = self.explainer.specimen.puzzle
        cited = [cell for fact in (*step.conclusions, *step.premises) for cell in puzzle.answer.cells_at(fact.place)]
        return list(dict.fromkeys([*cited, *(cell for instance in step.instances for cell in instance.cells)]))

    def known(self) -> Iterator[dict[Place, Fact]]:
        """What is known at the start, and after each step."""
        # One level for each supposition in force. What followed from one is forgotten when its case ends.
        stack = [{fact.place: fact for fact in self.facts}]
        yield dict(stack[0])
        for step in self.steps:
            stack = [*stack, dict(stack[-1])][: step.depth + 1]
            stack[-1] |= {fact.place: fact for fact in step.conclusions}
            yield dict(stack[-1])

    def lines(self) -> list[str]:
        """The whole argument as wrapped text. A bar in the margin marks each supposition in force."""
        lines = textwrap.wrap(self.opening, _LINE_WIDTH)
        for number, step in enumerate(self.steps, 1):
            bars = "| " * step.depth
            text = self.explainer.words.step(step)
            first_indent = f"{number:>3}. {bars}"
            lines += textwrap.wrap(text, _LINE_WIDTH, initial_indent=first_indent, subsequent_indent=f"     {bars}")
        return [*lines, self.closing]

    def to_json(self) -> dict[str, Any]:
        """The argument as data, with the premises, rules and conclusions of each step."""
        words = self.explainer.words

        def facts(found: Sequence[Fact]) -> list[dict[str, Any]]:
            return [
                {"at": list(map(words.cell, words.puzzle.answer.cells_at(place))), "values": values}
                for place, values in found
            ]

        steps = [
            {
                "text": words.step(step),
                "rules": [instance.rule for instance in step.instances],
                "cells": list(map(words.cell, self.cells(step))),
                "kind": step.kind,
                "depth": step.depth,
                "rule_cells": [list(map(words.cell, instance.cells)) for instance in step.instances],
                "premises": facts(step.premises),
                "conclusions": facts(step.conclusions),
            }
            for step in self.steps
        ]
        ports = dict(zip(self.explainer.ports, self.given))
        return {"ports": ports, "given": facts(self.facts), "steps": steps, "fillings": len(self.rows)}
