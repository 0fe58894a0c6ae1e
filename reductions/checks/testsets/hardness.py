"""How hard a formula is for a SAT solver, in a measure that does not depend on the machine."""

from __future__ import annotations

from pysat.solvers import Cadical153

from reductions.formula.model import Formula
from reductions.formula.solving import as_cnf


def hardness(formula: Formula) -> dict[str, int]:
    """A formula's size, and the `conflicts` that CaDiCaL needs to find a model or to show that there is none."""
    clauses, _ = as_cnf(formula)
    conflicts = 0
    if all(clauses):  # an empty clause needs no search
        with Cadical153(bootstrap_with=clauses) as solver:
            solver.solve()
            conflicts = solver.accum_stats()["conflicts"]
    return {"variables": formula.variables, "clauses": len(formula.clauses), "conflicts": conflicts}
