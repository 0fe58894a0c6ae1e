"""What an exercise is, and how students get different ones of about equal work."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from reductions.constructions.reduction import Reduction
from reductions.formats.pictures.drawing import Drawing
from reductions.teaching.homework.excerpts import Excerpt
from reductions.teaching.homework.questions import Question

MOST_VARIANTS = 60
_SAMPLE = 7  # exercises that show how much work is usual
_SPREAD = 1.22  # either way, which makes a factor of just under 1.5


class SheetPuzzle(NamedTuple):
    """The puzzle of a sheet, and its tile set if the user chose one."""

    puzzle: str
    tiles: str | None = None


class Difficulty(NamedTuple):
    """The limits on an exercise at one level."""

    most_open: int  # places on a board to solve
    depth: int  # of the reasoning. 0: one rule at a time. 1: up to four at once. 2: cases too


DIFFICULTIES = {"easy": Difficulty(30, 0), "medium": Difficulty(60, 1), "hard": Difficulty(100, 2)}


class Exercise(NamedTuple):
    """One task on a sheet: a text, the boards that it shows, and its questions."""

    title: str
    text: str
    excerpts: Sequence[Excerpt]
    questions: Sequence[Question]
    work: tuple[int, ...]  # measures of it, such as the open places and the deductions
    identity: Sequence[Hashable]  # for `of_equal_work`: no two share the first, and while it can be helped no other
    playable: bool = True  # or else its boards are shown filled in
    worked: Callable[[], tuple[Drawing, list[str]]] | None = None  # makes the worked solution for the key
    reduction: Reduction | None = None  # if its board is a formula's
    depth: int = 0  # of the reasoning that it needs, as in `Difficulty`


def of_equal_work(
    candidates: Iterable[Exercise], quantile: float = 0.5, depth: int = 0, patience: int = 300
) -> Iterator[Exercise]:
    """Choose exercises that differ from each other, and are about equally hard.

    The first few candidates are a sample, and one of them sets the usual work. Every measure of a chosen exercise lies
    near that. Those that share a later part of their identity with an earlier one come last.

    Args:
        candidates: read only as far as needed.
        quantile: where the usual work lies in the sample, from 0 for the least to below 1.
        depth: the deepest reasoning that is allowed, unless most of the sample is deeper.
        patience: how many candidates in a row may be of no use before the search ends.
    """
    rest = iter(candidates)
    sample = list(islice(rest, _SAMPLE))
    if not sample:
        return
    depth = max(depth, sorted(exercise.depth for exercise in sample)[len(sample) // 3])
    # Reversed, so that they are sorted by the last measure first.
    works = sorted(exercise.work[::-1] for exercise in sample if exercise.depth <= depth)
    usual = works[int(quantile * len(works))][::-1]

    seen: set[Hashable] = set()
    look_alikes = []
    useless = 0
    for exercise in chain(sample, rest):
        useless += 1
        is_near = all(aim / _SPREAD <= work <= aim * _SPREAD for work, aim in zip(exercise.work, usual))
        if is_near and exercise.depth <= depth and exercise.identity[0] not in seen:
            if seen.isdisjoint(exercise.identity):
                useless = 0
                yield exercise
            else:
                look_alikes.append(exercise)
            seen.update(exercise.identity)
        if useless > patience:
            break
    yield from look_alikes


class Variants:
    """An exercise for each seed. They are made in a fixed order, and only as far as they are needed."""

    def __init__(self, exercises: Iterable[Exercise], stride: int) -> None:
        self._coming = islice(exercises, MOST_VARIANTS)
        self._made: list[Exercise] = []
        self._stride = stride

    def get(self, seed: int) -> Exercise | None:
        """The exercise for a seed, or None if there is none at all.

        When they run out they come round again, shifted by the stride so that whole sheets still differ.
        """
        lacking = min(seed + 1, MOST_VARIANTS) - len(self._made)
        self._made += islice(self._coming, max(lacking, 0))
        if not self._made:
            return None
        rounds, index = divmod(seed, len(self._made))
        return self._made[(index + rounds * self._stride) % len(self._made)]
