"""Turns a truth table into clauses: with new variables that choose a row, or with none, by prime implicates."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat.constants import FALSE
from reductions.support.sat.solver import Sat


def state_table(sat: Sat, rows: Array, copies: int) -> Array:
    """State a table constraint several times over, each on new variables.

    Args:
        sat: gets the variables and clauses. With no rows, it is left with no model.
        rows: the allowed rows, as flags.
        copies: how many times the table is stated.

    Returns:
        For each copy, a literal for each column. Together they take the values of some row. Columns that are equal or
        opposite share a variable.
    """
    if not len(rows):
        sat.clause([])
        return np.full((copies, rows.shape[1]), FALSE, np.int32)
    # With the first row all false, the constant column sorts first.
    differences = np.pad(rows ^ rows[0], ((0, 0), (1, 0)))
    patterns, pattern_of = np.unique(differences, axis=1, return_inverse=True)
    differs = np.pad(sat.new(copies, patterns.shape[1] - 1), ((0, 0), (1, 0)), constant_values=FALSE)
    if len(rows) > 2:  # up to two rows have at most one variable, and it is free
        chosen = sat.new(copies, len(rows))
        for literals, pattern in zip(differs.T, patterns.T):
            for sign, agreeing in (1, pattern), (-1, ~pattern):
                sat.add(-chosen[:, agreeing], sign * literals[:, None])
                sat.add(-sign * literals, *chosen[:, agreeing].T)
    literals = differs[:, pattern_of.ravel()[1:]]
    return np.where(rows[0], -literals, literals)


def expand(forbidden: int, allowed: Array, bits: Sequence[int]) -> int:
    """The bits that a clause must read to rule out one row and none of the allowed ones. A row is an integer.

    This is the step EXPAND of the minimiser Espresso: each of `bits` in turn is dropped, if the rest still tell the
    row from every allowed one. The clause on what is left is a prime implicate.

    >>> bin(expand(0b110, allowed=np.array([0b000, 0b011]), bits=[0b001, 0b010, 0b100]))
    '0b100'
    """
    differences = allowed ^ forbidden
    read = sum(bits)
    for bit in bits:
        if (differences & (read ^ bit)).all():
            read ^= bit
    return read


@lru_cache(maxsize=10_000)
def prime_cover(allowed: tuple[int, ...], forbidden: tuple[int, ...], width: int) -> list[tuple[Array, Array]]:
    """Short clauses that rule out all the forbidden rows of `width` bits, and none of the allowed ones.

    Each clause is given as its columns, where column 0 is the lowest bit, and the sign of each.
    """
    clauses = []
    spared = np.array(allowed, int)
    left = np.array(forbidden)
    bits = [1 << column for column in range(width)]
    while len(left):
        row = int(left[0])
        read = expand(row, spared, bits)
        left = left[((left ^ row) & read) > 0]
        columns = np.flatnonzero((read >> np.arange(width)) & 1)
        signs = np.where((row >> columns) & 1, -1, 1)
        clauses.append((columns, signs.astype(np.int32)))
    return clauses
