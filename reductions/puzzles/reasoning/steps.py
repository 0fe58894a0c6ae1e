"""Puts an argument in the order in which one would tell it, and cuts it into steps."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.puzzles.reasoning.deducing import MOST_INSTANCES
from reductions.puzzles.reasoning.facts import Argument, Case, Deduction, Inference

MOST_STEPS = 25  # beyond these, a step takes several deductions in a row


def steps_of(argument: Argument) -> list[Inference]:
    """Cut an argument into steps for a reader.

    A step cites as few instances as keeps the steps within `MOST_STEPS`. If no size does, the largest is taken.
    """
    for size in range(1, MOST_INSTANCES + 1):
        steps = list(_steps(argument, size, depth=0))
        if len(steps) <= MOST_STEPS:
            break
    return steps


def _steps(argument: Argument, size: int, depth: int) -> Iterator[Inference]:
    """The steps of an argument under `depth` suppositions. Deductions share a step up to `size` instances."""
    parts: list[Deduction] = []
    for part in _along_the_wires(argument):
        if parts and (isinstance(part, Case) or not _goes_with(parts, part, size)):
            yield Inference("deduction", depth, tuple(parts))
            parts = []
        if isinstance(part, Case):
            yield Inference("suppose", depth + 1, (Deduction((), (), (part.supposition,)),))
            yield from _steps(part.argument, size, depth + 1)
            yield Inference("conclude", depth, (Deduction((), (), part.conclusions),))
        else:
            parts.append(part)
    if parts:
        yield Inference("deduction" if parts[-1].conclusions else "contradiction", depth, tuple(parts))


def _goes_with(parts: list[Deduction], part: Deduction, size: int) -> bool:
    """Whether a deduction goes on from some others, and the step stays small with it."""
    instances = {instance for earlier in parts for instance in earlier.instances}
    known = {fact for earlier in parts for fact in (*earlier.premises, *earlier.conclusions)}
    together = instances.union(part.instances)
    if together == instances:  # it cites nothing new
        return True
    return len(together) <= size and not known.isdisjoint(part.premises)


def _along_the_wires(argument: Argument) -> Iterator[Deduction | Case]:
    """Reorder deductions so that one line is followed to its end: each comes as soon after its premises as it can."""
    waiting = list(argument)
    # The time at which each fact is told.
    from_the_start = -1
    not_yet = len(argument)
    learnt = {fact: from_the_start for part in argument for fact in part.premises}
    learnt |= {fact: not_yet for part in argument for fact in part.conclusions}

    def last_premise(part: Deduction | Case) -> int:
        return max((learnt[fact] for fact in part.premises), default=from_the_start)

    for time in range(len(argument)):
        ready = (part for part in waiting if last_premise(part) < time)
        part = max(ready, key=last_premise)
        waiting.remove(part)
        learnt |= dict.fromkeys(part.conclusions, time)
        yield part
