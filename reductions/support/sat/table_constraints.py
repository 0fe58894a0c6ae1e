"""A constraint that is given as the list of its solutions."""

from __future__ import annotations

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat.constants import FALSE
from reductions.support.sat.solver import Sat


def state_table(sat: Sat, rows: Array, copies: int) -> Array:
    """For each copy of a table of flags, a literal for each column. Together they take the values of some row.

    Columns that are equal or opposite share a variable.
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
