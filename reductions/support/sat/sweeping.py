"""SAT sweeping: finds all the literals of a small formula that are constant or equal, in a few calls of the solver."""

from __future__ import annotations

import numpy as np

from reductions.support.grid import Array
from reductions.support.sat.constants import TRUE
from reductions.support.sat.solver import Sat


def equal_literals(sat: Sat, literals: Array) -> Array | None:
    """A name for each literal: TRUE, FALSE, or one of the fewest variables from 2 up. None if there is no model.

    Two literals get the same name just if they are equal in all models, and opposite names if they are opposite.
    Those that all models so far agree on form a class, and each further model must split one.
    """
    literals = np.append(TRUE, literals)
    values = sat.solve()
    if values is None:
        return None
    first_model = values(literals)
    literals = np.where(first_model, literals, -literals)  # all true at first, so opposite ones share a class
    classes = np.zeros(len(literals), int)
    leaders = np.zeros(len(literals), int)  # the first member of each literal's class
    differs = np.zeros(len(literals), np.int32)  # for each literal, one that makes it differ from its leader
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
