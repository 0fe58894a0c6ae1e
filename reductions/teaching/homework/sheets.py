"""A sheet of exercises for each student."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from operator import call
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from reductions.formula.model import Formula
from reductions.puzzles.catalogue import is_plugin, puzzle_type
from reductions.support import cache, parallel, progress
from reductions.support.errors import InputError, quoted, warn
from reductions.teaching.homework.exercises import DIFFICULTIES, Exercise, SheetPuzzle, Variants
from reductions.teaching.homework.from_formulas import read_exercises, solve_exercises
from reductions.teaching.homework.from_gadgets import count_exercises, recover_exercises, why_exercises
from reductions.teaching.homework.questions import Question
from reductions.teaching.lesson import MOST_CLAUSES, MOST_VARIABLES

KINDS = {
    "read": read_exercises,
    "count": count_exercises,
    "solve": solve_exercises,
    "recover": recover_exercises,
    "why": why_exercises,
}
_ON_GADGETS = "count", "recover", "why"
_WORTH_TWO_CORES = 10  # sheets
_CODE_LETTERS = "BCDFGHJKLMNPRSTVWXZ"
_CODE_LENGTH = 4


class Worksheet(NamedTuple):
    """One student's sheet. Its seed is also the number that is printed on it."""

    title: str
    seed: int
    rules: str
    exercises: list[Exercise]

    @property
    def code(self) -> str:
        """A few letters that tell this sheet from another worksheet's.

        They are a hash of what is shown, so they give no answer away.
        """
        digest = sha256()
        for exercise in self.exercises:
            digest.update(exercise.text.encode())
            for excerpt in exercise.excerpts:
                is_hidden = excerpt.is_open & exercise.playable
                arrays = *excerpt.puzzle.layers.values(), excerpt.stacked * ~is_hidden
                digest.update(repr([array.tolist() for array in arrays]).encode())
        return "".join(_CODE_LETTERS[byte % len(_CODE_LETTERS)] for byte in digest.digest()[:_CODE_LENGTH])

    def questions(self) -> Iterator[tuple[int, str, Question]]:
        """All questions, each after the number of its exercise and its own label, such as "1a" or "2"."""
        for number, exercise in enumerate(self.exercises, 1):
            has_several = len(exercise.questions) > 1
            for letter, question in zip(ascii_lowercase, exercise.questions):
                label = f"{number}{letter}" if has_several else str(number)
                yield number, label, question


def _variants(to: SheetPuzzle, kinds: Sequence[str], difficulty: str, formula: Formula | None) -> dict[str, Variants]:
    """A lazy pool of exercises for each kind that is wanted. Each has its own random numbers."""
    return {
        kind: Variants(make(to, DIFFICULTIES[difficulty], formula, Random(f"{kind} {difficulty}")), stride)
        for stride, (kind, make) in enumerate(KINDS.items())
        if kind in kinds
    }


def _make_up_to(seed: int, variants: dict[str, Variants]) -> None:
    for pool in variants.values():
        pool.get(seed)


def _fill_the_cache(to: SheetPuzzle, difficulty: str, seed: int) -> None:
    """Make the exercises on gadgets in another process, for the sake of what that leaves in the cache.

    Exercises cannot be sent from one process to another, but the arguments about gadgets stay on disk.
    """
    _make_up_to(seed, _variants(to, _ON_GADGETS, difficulty, None))


def make_sheets(
    to: str,
    seeds: Sequence[int],
    kinds: Sequence[str],
    title: str | None = None,
    difficulty: str = "easy",
    formula: Formula | None = None,
    tiles: str | None = None,
) -> list[Worksheet]:
    """Make a sheet for each seed. It depends on no other seed, so one sheet can be made again by itself.

    Args:
        to: the puzzle's name.
        seeds: one for each student.
        kinds: some keys of `KINDS`. A sheet has one exercise of each, in the order of `KINDS`.
        title: the heading. By default it is "... and SAT".
        difficulty: a key of `DIFFICULTIES`.
        formula: the one whose board is to be read and solved. By default, formulas are made at random.
        tiles: a tile set or a tile file.

    Returns:
        The sheets, in the order of the seeds. If some are the same, there is a warning.

    Raises:
        InputError: if the puzzle or a kind is unknown, the formula is too large or does not suit a kind, or no
            exercise of some kind fits on a page.
    """
    puzzle = puzzle_type(to)
    unknown = [kind for kind in kinds if kind not in KINDS] if kinds else [""]
    if unknown:
        raise InputError(f"{quoted(unknown[0])} is not one of the exercises {', '.join(KINDS)}")
    if formula and (formula.variables > MOST_VARIABLES or len(formula.clauses) > MOST_CLAUSES):
        raise InputError(f"a formula on a worksheet has at most {MOST_VARIABLES} variables and {MOST_CLAUSES} clauses")
    target = SheetPuzzle(puzzle.name, tiles)
    variants = _variants(target, kinds, difficulty, formula)
    is_long = {"solve", "why"} <= set(kinds) and len(seeds) >= _WORTH_TWO_CORES
    if is_long and parallel.cores() > 1 and cache.folder() and not is_plugin(puzzle):
        on_formulas = {kind: pool for kind, pool in variants.items() if kind not in _ON_GADGETS}
        here = partial(_make_up_to, max(seeds), on_formulas)
        there = partial(_fill_the_cache, target, difficulty, max(seeds))
        parallel.spread(call, [here, there], "making exercises")
    rules = " ".join([puzzle.story.task, *(rule.text for rule in puzzle.rulebook.in_force())])
    sheets = []
    for seed in seeds:
        progress.report(f"making sheet {seed}")
        exercises = []
        for kind, pool in variants.items():
            exercise = pool.get(seed)
            if exercise is None:
                advice = "try another --difficulty or --exercises"
                raise InputError(f"no {difficulty} `{kind}` exercise fits on a page; {advice}")
            exercises.append(exercise)
        sheets.append(Worksheet(title or f"{puzzle.title} and SAT", seed, rules, exercises))
    distinct = len({tuple(map(id, sheet.exercises)) for sheet in sheets})
    if distinct < len(sheets):
        warn(f"only {distinct} of the {len(sheets)} sheets differ; more kinds of exercise would give more")
    return sheets
