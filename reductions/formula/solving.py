"""The formula's side of the cross-check: its models, by a SAT solver that sees only the clauses."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

import numpy as np

from reductions.formula.model import Formula
from reductions.formula.network import source_relations
from reductions.support.errors import require_type
from reductions.support.sat import Sat


def plain_clauses(formula: Formula) -> tuple[list[list[int]], int]:
    """The formula as CNF with as many models, and its number of variables. This shares nothing with the lowering."""
    clauses: list[list[int]] = []
    fresh = count(formula.variables + len(formula.helpers) + 1)
    for kind, literals, _ in source_relations(formula):
        if kind == "or" or not literals:
            clauses.append(list(literals))
            continue
        so_far = literals[0]
        for literal in literals[1:]:  # a running parity, in which exactly-one forbids a second true literal
            parity = next(fresh)
            clauses += [[so_far, literal, -parity], [so_far, -literal, parity], [-so_far, literal, parity]]
            clauses.append([-so_far, -literal, *[-parity] * (kind == "xor")])
            so_far = parity
        clauses.append([so_far])
    return clauses, next(fresh) - 1


def models(formula: Formula, *, timeout: float | None = None) -> Iterator[list[int]]:
    """Every model, as one literal for each variable.

    >>> sorted(models(Formula([[1, 2], [-1, -2]])))
    [[-1, 2], [1, -2]]
    """
    require_type(formula, Formula, "what `models` takes", "`read`, `parse` and `Formula` make one")
    return _models(formula, timeout)


def _models(formula: Formula, timeout: float | None) -> Iterator[list[int]]:
    clauses, variables = plain_clauses(formula)
    with Sat(timeout) as sat:
        literals = sat.new(variables)
        for clause in clauses:
            sat.clause(literal + (1 if literal > 0 else -1) for literal in clause)
        own, numbers = literals[: formula.variables], np.arange(1, formula.variables + 1)
        for values in sat.models(own):
            yield np.where(values(own), numbers, -numbers).tolist()
