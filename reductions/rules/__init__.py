"""The language in which a puzzle's rules are written, and the ways to run them. Nothing here knows any puzzle.

A rule is an array expression that marks the cells which violate it; see docs/adding-a-puzzle.md. It is recorded once,
as a graph. Start at `expressions.py`, which defines that graph; `views.py` has its leaves.

    booleans.py     graph and filled board -> the cells that break a rule
    literals.py     graph and SAT literals -> a literal for each cell, which says that it breaks a rule
    splitting.py    graph and given board  -> sums, counts and what remains, for solvers and audits
    recording.py    graph                  -> plain data, or a digest

The names below are public.
"""

from reductions.rules.decorator import rule
from reductions.rules.expressions import AROUND, DOWN, LEFT, RIGHT, SIDES, UP, Groups, Mask, Number, any_of, in_square
from reductions.rules.views import Grid, Lines, Walls

__all__ = [
    "AROUND", "DOWN", "LEFT", "RIGHT", "SIDES", "UP", "Grid", "Groups", "Lines", "Mask", "Number", "Walls", "any_of",
    "in_square", "rule",
]  # fmt: skip
