"""A SAT solver behind an array interface. It knows nothing of puzzles."""

from reductions.support.sat.constants import FALSE, TRUE
from reductions.support.sat.solver import Sat, Values

__all__ = ["FALSE", "TRUE", "Sat", "Values"]
