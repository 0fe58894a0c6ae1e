"""Puts an argument in the order in which one would tell it, and cuts it into steps."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.puzzles.reasoning.deducing import MOST_INSTANCES
from reductions.puzzles.reasoning.facts import Argument, Case, Deduction, Inference

MOST_STEPS = 25  # beyond these, a step takes several deductions in a row


def steps_of(argument: Argument) -> list[Inference]:
    """With as few instances in a step as keep the steps few."""
    for size in range(1, MOST_INSTANCES + 1):
        if len(steps := list(_steps(argument, size, depth=0))) <= MOST_STEPS:
            break
    return steps


def _steps(argument: Argument, size: int, depth: int) -> Iterator[Inference]:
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
    return together == instances or (len(together) <= size and not known.isdisjoint(part.premises))


def _along_the_wires(argument: Argument) -> Iterator[Deduction | Case]:
    """Each deduction as soon after its premises as it can be, so that one line is followed to its end."""
    waiting = list(argument)
    learnt = {fact: -1 for part in argument for fact in part.premises}
    learnt |= {fact: len(argument) for part in argument for fact in part.conclusions}  # not yet

    def last_premise(part: Deduction | Case) -> int:
        return max((learnt[fact] for fact in part.premises), default=-1)

    for time in range(len(argument)):
        part = max((part for part in waiting if last_premise(part) < time), key=last_premise)
        waiting.remove(part)
        learnt |= dict.fromkeys(part.conclusions, time)
        yield part
