"""Seeded formulas with a chosen number of models."""

from __future__ import annotations

from itertools import islice
from random import Random

from reductions.formula.model import Formula
from reductions.formula.solving import models
from reductions.support import progress
from reductions.support.errors import InputError, plural

MOST_MODELS = 1000
_WINDOW = 4  # a clause takes its variables from so many in a row, which keeps the board small


def require_possible(count: int, variables: int) -> None:
    if count > min(MOST_MODELS, 2**variables):
        limit = f"the limit is {MOST_MODELS:,}" if count > MOST_MODELS else "give a larger --size"
        raise InputError(f"cannot make {plural(count, 'solution')} with {plural(variables, 'variable')}; {limit}")


def formula_with(count: int, variables: int, rng: Random) -> Formula:
    """Short random clauses on nearby variables, with `count` models. Every variable occurs, unless all values work.

    >>> len(list(models(formula_with(5, 4, Random(1)))))
    5
    """
    require_possible(count, variables)
    clauses = _with_every_variable(_clauses_with(count or 1, variables, rng), variables)
    if not count:  # the one model is broken
        (model,) = _some_models(clauses, variables, 1)
        first = rng.randrange(max(variables - 2, 1))
        clauses.append([-literal for literal in model[first : first + 3]])
    return Formula(clauses, variables)


def _with_every_variable(clauses: list[list[int]], variables: int) -> list[list[int]]:
    """For an unused variable u, its nearest used one v is replaced by v xor u. That keeps the number of models."""
    used = {abs(literal) for clause in clauses for literal in clause}
    for unused in sorted(set(range(1, variables + 1)) - used) if used else ():
        near = min(sorted(used), key=lambda variable: abs(variable - unused))
        holding = [clause for clause in clauses if near in map(abs, clause)]
        clauses = [clause for clause in clauses if clause not in holding]
        clauses += [[*clause, unused] for clause in holding]
        clauses += [[*(-it if abs(it) == near else it for it in clause), -unused] for clause in holding]
    return clauses


def _clauses_with(count: int, variables: int, rng: Random) -> list[list[int]]:
    """Each clause is kept if it leaves at least `count` models."""
    clauses: list[list[int]] = []
    found, misses = _some_models(clauses, variables, count), 0
    while len(found) > count:
        progress.report(f"drawing a formula: {plural(len(clauses), 'clause')}")
        # The clause is made to break a model that is left. In the end, only a full-width clause breaks just one.
        victim, first = rng.choice(found), rng.randrange(variables)
        if misses < 40:
            near = victim[max(min(first, variables - _WINDOW), 0) :][:_WINDOW]
            chosen = rng.sample(near, min(len(near), rng.choice((2, 2, 3))))
        else:
            chosen = rng.sample(victim, min(variables, misses // 10 - 1))
        clause = sorted((-literal for literal in chosen), key=abs)
        if len(fewer := _some_models([*clauses, clause], variables, count)) >= count:
            clauses, found, misses = [*clauses, clause], fewer, 0
        else:
            misses += 1
    return _without_idle(clauses, variables, count)


def _some_models(clauses: list[list[int]], variables: int, count: int) -> list[list[int]]:
    return list(islice(models(Formula(clauses, variables)), count + 1))


def _without_idle(clauses: list[list[int]], variables: int, count: int) -> list[list[int]]:
    for clause in clauses.copy():
        rest = [other for other in clauses if other is not clause]
        if len(_some_models(rest, variables, count)) == count:
            clauses = rest
    return clauses
