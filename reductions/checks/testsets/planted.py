"""Random formulas with a chosen number of models, whose clauses are short and local, so that their boards are small."""

from __future__ import annotations

from itertools import islice
from random import Random

from reductions.formula.model import Formula
from reductions.formula.solving import models
from reductions.support import progress
from reductions.support.errors import InputError, plural

MOST_MODELS = 1000
_WINDOW = 4  # a clause takes its variables from so many in a row, which keeps the board small
_WIDTHS = (2, 2, 3)  # a local clause's width is drawn from these
_LOCAL_MISSES = 40  # after so many useless clauses in a row, they are no longer local
_MISSES_PER_LITERAL = 10  # and from then on, they grow by a literal after each so many


def require_possible(count: int, variables: int) -> None:
    """Raise `InputError` if `count` models are too many for so few variables, or for a test set."""
    if count > min(MOST_MODELS, 2**variables):
        limit = f"the limit is {MOST_MODELS:,}" if count > MOST_MODELS else "give a larger --size"
        raise InputError(f"cannot make {plural(count, 'solution')} with {plural(variables, 'variable')}; {limit}")


def formula_with(count: int, variables: int, rng: Random) -> Formula:
    """Draw a formula with exactly `count` models, of mostly short clauses on nearby variables.

    Every variable occurs, unless all assignments are models.

    >>> len(list(models(formula_with(5, 4, Random(1)))))
    5
    """
    require_possible(count, variables)
    clauses = _with_every_variable(_clauses_with(count or 1, variables, rng), variables)
    if count == 0:  # the clauses have one model, and one more clause rules it out
        (model,) = _some_models(clauses, variables, 1)
        first = rng.randrange(max(variables - 2, 1))
        clauses.append([-literal for literal in model[first : first + 3]])
    return Formula(clauses, variables)


def _with_every_variable(clauses: list[list[int]], variables: int) -> list[list[int]]:
    """Make every variable occur, and keep the number of models.

    For an unused variable u, its nearest used one v is replaced by v xor u.

    >>> _with_every_variable([[1]], 2)
    [[1, 2], [-1, -2]]
    """
    used = {abs(literal) for clause in clauses for literal in clause}
    if not used:
        return clauses
    for unused in sorted(set(range(1, variables + 1)) - used):
        near = min(sorted(used), key=lambda variable: abs(variable - unused))
        holding = [clause for clause in clauses if near in map(abs, clause)]
        clauses = [clause for clause in clauses if clause not in holding]
        clauses += [[*clause, unused] for clause in holding]
        for clause in holding:
            flipped = [-literal if abs(literal) == near else literal for literal in clause]
            clauses.append([*flipped, -unused])
    return clauses


def _clauses_with(count: int, variables: int, rng: Random) -> list[list[int]]:
    """Add random clauses until just `count` models are left. One that would leave fewer is a miss, and is dropped."""
    clauses: list[list[int]] = []
    found = _some_models(clauses, variables, count)
    misses = 0
    while len(found) > count:
        progress.report(f"drawing a formula: {plural(len(clauses), 'clause')}")
        clause = _clause_against(rng.choice(found), misses, rng)
        fewer = _some_models([*clauses, clause], variables, count)
        if len(fewer) >= count:
            clauses.append(clause)
            found = fewer
            misses = 0
        else:
            misses += 1
    return _without_redundant(clauses, variables, count)


def _clause_against(model: list[int], misses: int, rng: Random) -> list[int]:
    """A random clause that a model breaks. After many misses it widens: at full width it rules out no other."""
    variables = len(model)
    first = rng.randrange(variables)
    if misses < _LOCAL_MISSES:
        start = max(min(first, variables - _WINDOW), 0)
        near = model[start : start + _WINDOW]
        chosen = rng.sample(near, min(len(near), rng.choice(_WIDTHS)))
    else:
        width = max(_WIDTHS) + (misses - _LOCAL_MISSES) // _MISSES_PER_LITERAL
        chosen = rng.sample(model, min(variables, width))
    return sorted((-literal for literal in chosen), key=abs)


def _some_models(clauses: list[list[int]], variables: int, count: int) -> list[list[int]]:
    """Up to `count` + 1 models, which is enough to tell whether there are too few or too many."""
    return list(islice(models(Formula(clauses, variables)), count + 1))


def _without_redundant(clauses: list[list[int]], variables: int, count: int) -> list[list[int]]:
    """Drop, one after another, each clause that the rest imply."""
    for clause in clauses.copy():
        rest = [other for other in clauses if other is not clause]
        if len(_some_models(rest, variables, count)) == count:
            clauses = rest
    return clauses
