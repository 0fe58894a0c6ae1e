"""Lists a problem's solutions from its check alone, by backtracking with forward checking. It sees no formula."""

from __future__ import annotations

import time
from collections.abc import Iterator

from reductions.formula.problems.problem import Answer, Problem
from reductions.support import progress
from reductions.support.errors import UndecidedError

_Options = dict[int, list[int]]
"""The values that each open item may still take."""


def solutions_of(problem: Problem, deadline: float | None = None) -> Iterator[Answer]:
    """Each solution of a problem. Raises `UndecidedError` after `deadline`, a reading of `time.monotonic`."""
    values = list(range(len(problem.values)))
    options = {item: [problem.given[item]] if item in problem.given else values for item in range(len(problem.items))}
    waiting: list[tuple[Answer, _Options]] = [({}, options)]
    while waiting:
        if deadline is not None and time.monotonic() > deadline:
            raise UndecidedError("the time ran out while the problem's own solutions were listed")
        answer, options = waiting.pop()
        if not options:
            if not problem.objections(answer):
                yield answer
            continue
        progress.report(f"listing the problem's own {problem.noun}s")
        trial = dict(answer)
        options = {item: _allowed(problem, trial, item, left) for item, left in options.items()}
        item = min(options, key=lambda other: len(options[other]))  # the one with the fewest values left
        rest = {other: left for other, left in options.items() if other != item}
        waiting += [({**answer, item: value}, rest) for value in reversed(options[item])]


def _allowed(problem: Problem, trial: dict[int, int], item: int, values: list[int]) -> list[int]:
    """The values to which there is no objection for an item, given the partial answer `trial`.

    `trial` is changed and restored, since a copy for each value would cost more than the check.
    """
    allowed = []
    for value in values:
        trial[item] = value
        if not problem.objection(trial, item):
            allowed.append(value)
    trial.pop(item, None)
    return allowed
