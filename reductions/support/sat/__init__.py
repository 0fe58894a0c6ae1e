"""A SAT solver behind an array interface, and the encodings and simplifications that go with it.

Clauses come in as numpy arrays of literals, and models go out as functions from literals to their truth. It knows
nothing of puzzles. Start at `solver`. `presolving` and `recorder` have the two variants of its class `Sat`.
"""

from reductions.support.sat.constants import FALSE, TRUE
from reductions.support.sat.solver import Sat, Values

__all__ = ["FALSE", "TRUE", "Sat", "Values"]
