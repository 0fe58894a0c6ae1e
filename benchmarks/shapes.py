"""Seeded families of formulas, so that the layout is not tuned to one of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random

import numpy as np
from scipy.spatial import Delaunay

Clauses = list[list[int]]


def _signed(groups: Iterable[Sequence[int]], rng: Random) -> Clauses:
    """Clauses with random signs, over variables numbered without gaps."""
    numbers: dict[int, int] = {}
    return [[numbers.setdefault(v, len(numbers) + 1) * rng.choice((1, -1)) for v in group] for group in groups]


def mesh(clauses: int, seed: int) -> Clauses:
    """Four in five of the triangles of a random Delaunay mesh."""
    rng, points = Random(seed), np.random.default_rng(seed).random((round(0.62 * clauses) + 4, 2))
    return _signed(rng.sample(Delaunay(points).simplices.tolist(), clauses), rng)


def chain(clauses: int, seed: int = 0) -> Clauses:
    return [[-variable, variable + 1] for variable in range(1, clauses + 1)]


def tree(clauses: int, seed: int) -> Clauses:
    return _signed(((node, 2 * node, 2 * node + 1) for node in range(1, clauses + 1)), Random(seed))


def rings(clauses: int, seed: int) -> Clauses:
    """Nested rings of six variables, each tied to the next."""
    return _signed(((i, i - i % 6 + (i + 1) % 6, i + 6) for i in range(clauses)), Random(seed))


def hub(clauses: int, seed: int) -> Clauses:
    """One variable in every clause."""
    return _signed(((0, spoke, spoke + 1) for spoke in range(1, clauses + 1)), Random(seed))


def random_3sat(clauses: int, seed: int) -> Clauses:
    rng = Random(seed)
    return _signed([rng.sample(range(round(clauses / 4.26)), 3) for _ in range(clauses)], rng)


def dimacs(clauses: Clauses) -> str:
    variables = max(abs(literal) for clause in clauses for literal in clause)
    return f"p cnf {variables} {len(clauses)}\n" + "".join(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)
