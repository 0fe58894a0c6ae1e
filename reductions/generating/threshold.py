"""Random 3-SAT near the threshold, where it is hardest, with a chosen number of models."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from random import Random

from reductions import progress
from reductions.errors import InputError, plural
from reductions.formula.model import Formula
from reductions.formula.solving import models
from reductions.generating.planted import require_possible

THRESHOLD = 4.26  # clauses for each variable
MOST_VARIABLES = 200
_SURPLUS = 300  # with at most so many models too many, all are listed and no solver is needed
_DRAWS = 50
_MISSES = 20_000  # clauses in a row that do not help
_Clause = tuple[int, ...]


def hard_formula_with(count: int, variables: int, rng: Random) -> Formula:
    """Random clauses of three literals. One is passed over if it would leave fewer than `count` models.

    Past the threshold, so is one that breaks no model.

    >>> formula = hard_formula_with(2, 20, Random(1))
    >>> len(list(models(formula))), len(formula.clauses) >= 85
    (2, True)
    """
    require_possible(count, variables)
    if not 4 <= variables <= MOST_VARIABLES:
        raise InputError(f"a hard formula has from 4 to {MOST_VARIABLES} variables, not {variables}")
    for _ in range(_DRAWS):
        clauses = _draw(count, variables, rng)
        if len({abs(literal) for clause in clauses for literal in clause}) == variables:
            return Formula(clauses, variables)
    wanted = f"{plural(count, 'solution')} and {plural(variables, 'variable')}"
    raise InputError(f"found no random 3-SAT with {wanted}", advice="; give a larger --size")


def _draw(count: int, variables: int, rng: Random) -> list[_Clause]:
    """None at all, if this draw gets stuck."""
    source = _random_clauses(variables, rng)
    enough = round(THRESHOLD * variables)
    clauses = list(dict.fromkeys(islice(source, enough)))
    # Take clauses back until enough models are left, and add some until there are few enough to list.
    while len(found := _some_models(clauses, variables, count)) not in range(count, count + _SURPLUS):
        progress.report(f"drawing a formula: {plural(len(clauses), 'clause')}")
        clauses = clauses[: -rng.randint(1, 3)] if len(found) < count else list(dict.fromkeys([*clauses, next(source)]))
    misses = 0
    while (len(found) > count or len(clauses) < enough) and misses < _MISSES:
        clause = next(source)
        left = [model for model in found if not model.isdisjoint(clause)]
        if len(left) >= count and clause not in clauses and (len(clauses) < enough or len(left) < len(found)):
            clauses, found, misses = [*clauses, clause], left, 0
        misses += 1
    return clauses if len(found) == count else []


def _random_clauses(variables: int, rng: Random) -> Iterator[_Clause]:
    while True:
        yield tuple(rng.choice((variable, -variable)) for variable in sorted(rng.sample(range(1, variables + 1), 3)))


def _some_models(clauses: list[_Clause], variables: int, count: int) -> list[set[int]]:
    return list(map(set, islice(models(Formula(clauses, variables)), count + _SURPLUS)))
