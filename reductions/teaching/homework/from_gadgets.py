"""Exercises on one gadget: count its fillings, find its clause, and explain why it has none."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, product
from random import Random
from typing import NamedTuple

import numpy as np

from gadgets.relations import TruthRow
from reductions.constructions.registry import design_of
from reductions.constructions.specimens import Specimen
from reductions.constructions.tilesets import tile_sets
from reductions.formats.pictures.drawing import Drawing, in_grey
from reductions.formula.model import Formula
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.reasoning.wording import Narrator
from reductions.teaching.explainer import Explainer, Explanation
from reductions.teaching.homework.excerpts import Excerpt, Indicator, how_to_read, without_clue
from reductions.teaching.homework.exercises import Difficulty, Exercise, SheetPuzzle, of_equal_work
from reductions.teaching.homework.questions import Question, clause_against, table_text, values_text
from reductions.teaching.why_figures import GadgetFigure

_NAMES = "ABC"
_MARGIN = 2  # cells round all that bears on the gadget
_MOST_OVER_THE_MEDIAN = 1.2  # a tile's moving places, as a factor


def _gadgets(to: SheetPuzzle, width: int) -> list[Specimen]:
    """The gadgets with `width` ports. Of a set's tiles the largest are left out, as their deductions are long."""
    kind = puzzle_type(to.puzzle)
    sets = sorted(tile_sets(kind, frozenset(), to.tiles), key=lambda tiles: tiles.pitch)
    found = design_of(kind).specimens(sets, width)
    if not sets or not found:
        return list(found)
    sizes = sorted(int(specimen.moving.sum()) for specimen in found)
    median = sizes[len(sizes) // 2]
    return [specimen for specimen in found if specimen.moving.sum() <= _MOST_OVER_THE_MEDIAN * median]


class _LetteredGadget(NamedTuple):
    """A gadget whose ports are read as A, B and C. Where a sign is 1, the name stands for the port's negation."""

    specimen: Specimen
    signs: TruthRow

    @property
    def names(self) -> str:
        return _NAMES[: len(self.signs)]

    def renamed(self, row: TruthRow) -> TruthRow:
        """From the ports' values to the letters' values, or back."""
        return tuple(value ^ sign for value, sign in zip(row, self.signs))

    @property
    def table(self) -> str:
        return table_text(self.names, list(map(self.renamed, self.specimen.allowed)))

    def excerpt(self, given: Mapping[int, int]) -> Excerpt:
        """The gadget with some ports' values filled in, by the ports' indices, and a probe for each letter."""
        specimen = self.specimen
        rows = list(specimen.painted)
        is_open = specimen.moving.copy()
        for port in given:
            is_open &= ~specimen.shows(port)
        row = tuple(given.get(port, 0) for port in range(len(self.signs)))
        whole = Excerpt.whole(specimen.puzzle, specimen.stacked[rows.index(row)], is_open)

        all_true = specimen.stacked[rows.index(self.renamed((1,) * len(row)))]
        probes = []
        for port, name in enumerate(self.names):
            plane, y, x = np.argwhere(without_clue(specimen.puzzle, specimen.shows(port)))[0].tolist()
            probes.append(Indicator(name, (plane, y, x), int(all_true[plane, y, x])))
        excerpt = replace(whole, probes=tuple(probes))
        return excerpt.around(_bearing(specimen), _MARGIN) if specimen.is_tile else excerpt


@cache
def _explainer(specimen: Specimen) -> Explainer:
    return Explainer(specimen)


def _bearing(specimen: Specimen) -> list[tuple[int, int]]:
    """The cells of a gadget, and those at which its rules apply."""
    own = np.argwhere(specimen.inside | specimen.moving.any(axis=0)).tolist()
    return _explainer(specimen).ruled_cells + [(row, column) for row, column in own]


def _shuffled(cases: list[tuple[Specimen, TruthRow]], rng: Random) -> Iterator[tuple[_LetteredGadget, TruthRow]]:
    """Each gadget with its truth row, in random order, and then again and again with other signs."""
    rng.shuffle(cases)
    width = len(cases[0][0].ports) if cases else 0
    sign_orders = [rng.sample(list(product((0, 1), repeat=width)), 2**width) for _ in cases]
    for turn in range(2**width):
        yield from ((_LetteredGadget(specimen, signs[turn]), row) for (specimen, row), signs in zip(cases, sign_orders))


def _count_exercise(specimen: Specimen, given: Mapping[int, int]) -> Exercise:
    lettered = _LetteredGadget(specimen, (0,) * len(specimen.ports))
    excerpt = lettered.excerpt(given)
    rows = sorted(row for row in specimen.allowed if all(row[port] == value for port, value in given.items()))
    ways = "; ".join(values_text(zip(lettered.names, row)) for row in rows)
    text = f"This is one gadget. {how_to_read(excerpt)} In how many ways can it be completed?"
    question = Question("number", str(len(rows)), f"One for each of: {ways}." if rows else "The given wires clash.")
    identity = [(specimen, *given.items())]
    return Exercise("Count the fillings", text, [excerpt], [question], (int(excerpt.is_open.sum()),), identity)


def count_exercises(to: SheetPuzzle, difficulty: Difficulty, own: Formula | None, rng: Random) -> Iterator[Exercise]:
    """Exercises that ask how many fillings a gadget of three ports has, given the values of some.

    From easy to hard, two ports are given, or one, or at most one. The lecturer's formula `own` plays no part.
    """
    counts = ((2,), (1,), (0, 1))[difficulty.depth]
    chosen = [ports for count in counts for ports in combinations(range(3), count)]
    givens = [dict(zip(ports, values)) for ports in chosen for values in product((0, 1), repeat=len(ports))]
    cases = list(product(_gadgets(to, 3), givens))
    rng.shuffle(cases)
    return of_equal_work((_count_exercise(*case) for case in cases), quantile=(0.3, 0.5, 0.8)[difficulty.depth])


def _forbidden(specimen: Specimen) -> list[TruthRow]:
    return [row for row in specimen.painted if row not in specimen.allowed]


def _recover_exercise(lettered: _LetteredGadget, forbidden: TruthRow) -> Exercise:
    excerpt = lettered.excerpt({})
    text = (
        f"This gadget is a clause. {how_to_read(excerpt)} For just one choice of the values there is no way to "
        "complete it. Which clause is it?"
    )
    values = dict(zip(lettered.names, lettered.renamed(forbidden)))
    because = f"{values_text(values.items())} has no filling."
    question = Question("formula", clause_against(values), because, lettered.table)
    return Exercise("Recover the clause", text, [excerpt], [question], (int(excerpt.is_open.sum()),), [lettered])


def _to_recover(gadgets: list[Specimen]) -> list[Specimen]:
    """The clauses that `recover` asks about: every other one.

    The rest is left for `why`, whose question would give these away.
    """
    clauses = [specimen for specimen in gadgets if len(_forbidden(specimen)) == 1]
    return clauses[::2]


def recover_exercises(to: SheetPuzzle, difficulty: Difficulty, own: Formula | None, rng: Random) -> Iterator[Exercise]:
    """Exercises that ask which clause a gadget is. It has two literals if they are easy, and else three."""
    width = 3 if difficulty.depth else 2
    clauses = [(specimen, _forbidden(specimen)[0]) for specimen in _to_recover(_gadgets(to, width))]
    exercises = (_recover_exercise(*case) for case in _shuffled(clauses, rng))
    return of_equal_work(exercises, quantile=(0.5, 0.3, 0.8)[difficulty.depth])


def _clashing(row: TruthRow, allowed: Sequence[TruthRow]) -> tuple[int, ...]:
    """The fewest ports on which no allowed row has these values."""
    subsets = (ports for count in range(len(row) + 1) for ports in combinations(range(len(row)), count))

    def differs(other: TruthRow, ports: tuple[int, ...]) -> bool:
        return any(other[port] != row[port] for port in ports)

    return next(ports for ports in subsets if all(differs(other, ports) for other in allowed))


def _worked(explanation: Explanation, excerpt: Excerpt, words: Narrator) -> tuple[Drawing, list[str]]:
    """The worked solution for the key: the board with the steps' numbers, and the steps."""
    figure = GadgetFigure(explanation.explainer, colour=False, board=excerpt.board)
    drawing = excerpt.framed(figure.numbered(explanation))
    steps = [f"{number}. {words.step(step)}" for number, step in enumerate(explanation.steps, 1)]
    return in_grey(drawing), [*steps, explanation.closing]


def _why_exercise(lettered: _LetteredGadget, row: TruthRow) -> Exercise:
    excerpt = lettered.excerpt(dict(enumerate(row)))
    explanation = _explainer(lettered.specimen).explain(row)
    values = dict(zip(lettered.names, lettered.renamed(row)))
    given = values_text(values.items())
    text = (
        f"This gadget has {given} on its wires. {how_to_read(excerpt)} Explain, cell by cell, why it cannot be "
        "completed. Then give a clause that these values break and that every filling satisfies, "
        "with no literal to spare."
    )
    clashing = [lettered.names[port] for port in _clashing(row, list(lettered.specimen.allowed))]
    clash = {name: values[name] for name in clashing}
    argument = " ".join(map(excerpt.words.step, explanation.steps))
    question = Question("reason", clause_against(clash), argument, lettered.table, given)
    work = sum(len(step.parts) for step in explanation.steps)
    worked = partial(_worked, explanation, excerpt, excerpt.words)
    title = "Explain why there is no filling"
    return Exercise(title, text, [excerpt], [question], work=(work,), identity=[(lettered, row)], worked=worked)


def why_exercises(to: SheetPuzzle, difficulty: Difficulty, own: Formula | None, rng: Random) -> Iterator[Exercise]:
    """Exercises that ask why a gadget of three ports has no filling for some values, and which clause says so."""
    gadgets = _gadgets(to, 3)
    others = [specimen for specimen in gadgets if specimen not in _to_recover(gadgets)] or gadgets
    cases = [(specimen, row) for specimen in others for row in _forbidden(specimen)]
    exercises = (_why_exercise(*case) for case in _shuffled(cases, rng))
    with_open_places = (exercise for exercise in exercises if exercise.excerpts[0].is_open.any())
    return of_equal_work(with_open_places, quantile=(0.2, 0.5, 0.75)[difficulty.depth])
