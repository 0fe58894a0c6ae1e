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
    most_open: int  # places on a board to solve
    depth: int  # 0: one rule at a time. 1: up to four at once. 2: cases too


DIFFICULTIES = {"easy": Difficulty(30, 0), "medium": Difficulty(60, 1), "hard": Difficulty(100, 2)}


class Exercise(NamedTuple):
    title: str
    text: str
    excerpts: Sequence[Excerpt]
    questions: Sequence[Question]
    work: tuple[int, ...]  # measures of it, such as the open places and the deductions
    identity: Sequence[Hashable]  # no two students share the first, and while it can be helped no other
    playable: bool = True  # or else its boards are shown filled in
    worked: Callable[[], tuple[Drawing, list[str]]] | None = None  # for the key
    reduction: Reduction | None = None
    depth: int = 0


def of_equal_work(
    candidates: Iterable[Exercise], quantile: float = 0.5, depth: int = 0, patience: int = 300
) -> Iterator[Exercise]:
    """Those that differ from each other, and in every measure lie near a quantile of the first few.

    They are no deeper than asked, unless most of the first few are. `patience` is how many in a row may be of no use.
    """
    rest = iter(candidates)
    sample = list(islice(rest, _SAMPLE))
    if not sample:
        return
    depth = max(depth, sorted(exercise.depth for exercise in sample)[len(sample) // 3])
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
        """When they run out they come round again, shifted by the stride so that whole sheets still differ."""
        self._made += islice(self._coming, max(min(seed + 1, MOST_VARIANTS) - len(self._made), 0))
        if not self._made:
            return None
        rounds, index = divmod(seed, len(self._made))
        return self._made[(index + rounds * self._stride) % len(self._made)]
