"""The rule layer. A rule is an array expression that marks the cells which violate it; see docs/adding-a-puzzle.md.

Nothing here knows any puzzle. The names below are public.
"""

from reductions.rules.decorator import rule
from reductions.rules.expressions import AROUND, DOWN, LEFT, RIGHT, SIDES, UP, Groups, Mask, Number, any_of, in_square
from reductions.rules.views import Grid, Lines, Walls

__all__ = [
    "AROUND", "DOWN", "LEFT", "RIGHT", "SIDES", "UP", "Grid", "Groups", "Lines", "Mask", "Number", "Walls", "any_of",
    "in_square", "rule",
]  # fmt: skip
