"""Lists a formula's models with a SAT solver. `verify` compares them with the solutions of the board."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

import numpy as np

from reductions.formula.model import Formula
from reductions.formula.network import source_relations
from reductions.support.errors import require_type
from reductions.support.sat import Sat


def as_cnf(formula: Formula) -> tuple[list[list[int]], int]:
    """The formula as CNF with as many models, and its number of variables. This shares nothing with the lowering."""
    clauses: list[list[int]] = []
    fresh = count(formula.variables + len(formula.helpers) + 1)
    for kind, literals, _ in source_relations(formula):
        if kind == "or" or not literals:
            clauses.append(list(literals))
            continue
        so_far = literals[0]
        for literal in literals[1:]:  # a chain of xor gates, with the parity of the literals so far
            parity = next(fresh)
            clauses += [[so_far, literal, -parity], [so_far, -literal, parity], [-so_far, literal, parity]]
            if kind == "xor":
                clauses.append([-so_far, -literal, -parity])
            else:  # exactly-one forbids a second true literal
                clauses.append([-so_far, -literal])
            so_far = parity
        clauses.append([so_far])
    return clauses, next(fresh) - 1


def models(formula: Formula, *, timeout: float | None = None) -> Iterator[list[int]]:
    """List the models of a formula.

    Args:
        formula: from `read`, `parse`, `pose` or `Formula`.
        timeout: the seconds that the whole listing may take.

    Returns:
        An iterator that finds one model at a time, as one literal for each variable.

    Raises:
        InputError: at once, if `formula` is no `Formula`.
        UndecidedError: from the iterator, if the time runs out.

    >>> sorted(models(Formula([[1, 2], [-1, -2]])))
    [[-1, 2], [1, -2]]
    """
    require_type(formula, Formula, "what `models` takes", "`read`, `parse` and `Formula` make one")
    return _models(formula, timeout)


def _models(formula: Formula, timeout: float | None) -> Iterator[list[int]]:
    clauses, variables = as_cnf(formula)
    with Sat(timeout) as sat:
        literals = sat.new(variables)
        for clause in clauses:  # the solver's variable 1 is the constant true, so ours move up by one
            sat.clause(literal + (1 if literal > 0 else -1) for literal in clause)
        own = literals[: formula.variables]
        numbers = np.arange(1, formula.variables + 1)
        for values in sat.models(own):
            yield np.where(values(own), numbers, -numbers).tolist()
