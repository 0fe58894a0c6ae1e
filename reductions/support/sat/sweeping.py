"""Finds all the literals of a small formula that are constant or equal, in a few calls of the solver."""

from __future__ import annotations

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat.constants import TRUE
from reductions.support.sat.solver import Sat


def equal_literals(sat: Sat, literals: Array) -> Array | None:
    """The same literals, renamed to TRUE, FALSE and the fewest variables from 2 up. None if there is no model.

    Those that all models so far agree on form a class. Each further model must split one.
    """
    literals = np.append(TRUE, literals)
    values = sat.solve()
    if values is None:
        return None
    first_model = values(literals)
    literals = np.where(first_model, literals, -literals)
    classes = np.zeros(len(literals), int)
    leaders = np.zeros(len(literals), int)
    differs = np.zeros(len(literals), np.int32)
    while values is not None:
        _, first, classes = np.unique(2 * classes + ~values(literals), return_index=True, return_inverse=True)
        is_new = (leaders != first[classes]) | (differs == 0)
        leaders = first[classes]
        differs[is_new] = sat.new(int(is_new.sum()))
        for sign in 1, -1:
            sat.add(-differs[is_new], sign * literals[is_new], sign * literals[leaders[is_new]])
        asked = sat.fresh()
        sat.clause([-asked, *differs.tolist()])
        values = sat.solve([asked])
    return np.where(first_model, classes + 1, -classes - 1)[1:]
