"""Random 3-SAT near the threshold, where it is hardest, with a chosen number of models."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from random import Random

from reductions.checks.testsets.hardness import hardness
from reductions.checks.testsets.planted import require_possible
from reductions.formula.model import Formula
from reductions.formula.solving import models
from reductions.support import progress
from reductions.support.errors import InputError, plural

THRESHOLD = 4.26  # clauses for each variable
_FEWEST_VARIABLES = 4
MOST_VARIABLES = 200
_SURPLUS = 300  # with at most so many models too many, all are listed and no solver is needed
_DRAWS = 50  # before giving up
_RIVALS = 4  # formulas of which the hardest is taken
_MISSES = 20_000  # clauses in a row that do not help
_Clause = tuple[int, ...]


def hard_formula_with(count: int, variables: int, rng: Random) -> Formula:
    """Draw a hard 3-SAT formula with exactly `count` models. Raises `InputError` if none is found.

    A random clause is passed over if it would leave fewer than `count` models. Past the threshold, so is one that
    rules out no model. Of a few such formulas, the hardest is taken.

    >>> formula = hard_formula_with(2, 20, Random(1))
    >>> len(list(models(formula))), len(formula.clauses) >= 85
    (2, True)
    """
    require_possible(count, variables)
    if not _FEWEST_VARIABLES <= variables <= MOST_VARIABLES:
        raise InputError(f"a hard formula has from {_FEWEST_VARIABLES} to {MOST_VARIABLES} variables, not {variables}")
    draws = (_draw(count, variables, rng) for _ in range(_DRAWS))
    usable = (Formula(clauses, variables) for clauses in draws if _variables_used(clauses) == variables)
    if rivals := list(islice(usable, _RIVALS)):
        return max(rivals, key=lambda formula: hardness(formula)["conflicts"])
    wanted = f"{plural(count, 'solution')} and {plural(variables, 'variable')}"
    raise InputError(f"found no random 3-SAT with {wanted}", advice="; give a larger --size")


def _variables_used(clauses: list[_Clause]) -> int:
    return len({abs(literal) for clause in clauses for literal in clause})


def _draw(count: int, variables: int, rng: Random) -> list[_Clause]:
    """One try at clauses with `count` models. Returns no clauses at all if it gets stuck.

    It starts from the shortest prefix of a random formula whose models can all be listed. From there on, each
    further clause only filters that list.
    """
    source = _random_clauses(variables, rng)
    enough = round(THRESHOLD * variables)
    drawn = list(dict.fromkeys(islice(source, 2 * enough)))

    def can_be_listed(length: int) -> bool:
        progress.report(f"drawing a formula: {plural(length, 'clause')}")
        return len(_some_models(drawn[:length], variables, count)) < count + _SURPLUS

    clauses = drawn[: bisect_left(range(len(drawn)), True, key=can_be_listed)]
    found = _some_models(clauses, variables, count)
    if not count <= len(found) < count + _SURPLUS:
        return []
    misses = 0
    while (len(found) > count or len(clauses) < enough) and misses < _MISSES:
        clause = next(source)
        left = [model for model in found if not model.isdisjoint(clause)]
        helps = len(clauses) < enough or len(left) < len(found)
        if helps and len(left) >= count and clause not in clauses:
            clauses.append(clause)
            found = left
            misses = 0
        misses += 1
    return clauses if len(found) == count else []


def _random_clauses(variables: int, rng: Random) -> Iterator[_Clause]:
    while True:
        chosen = sorted(rng.sample(range(1, variables + 1), 3))
        yield tuple(rng.choice((variable, -variable)) for variable in chosen)


def _some_models(clauses: list[_Clause], variables: int, count: int) -> list[set[int]]:
    """Up to `count` + `_SURPLUS` models, each as the set of its true literals."""
    return list(map(set, islice(models(Formula(clauses, variables)), count + _SURPLUS)))
