"""What a reader of a page can turn.

A *dial* is a variable, or a problem's item that has a choice of values. A *setting* is a position for each dial, and
so an assignment.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from reductions.formats.pictures.drawing import colour_of
from reductions.formats.pictures.owners import paint_of
from reductions.formula.model import Formula
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.problem import MEMBERSHIP


class Position(NamedTuple):
    """One value to which a dial can be turned."""

    label: str
    literals: tuple[int, ...]  # that it makes true, one for each variable of its dial
    colour: str
    is_on: bool  # the variable is true, or the item's value shows in the picture of the instance
    value: int = 0  # of the item


class Dial(NamedTuple):
    """A variable or an item, and the values that it can take."""

    name: str
    positions: tuple[Position, ...]
    item: int = -1  # its index in the problem, or -1 for a plain variable


def dials_of(formula: Formula) -> list[Dial]:
    """A dial for each variable or, if the formula encodes a problem, for each item with several values."""
    if isinstance(formula, ProblemFormula):
        return [_item_dial(formula, item) for item, options in enumerate(formula.literals) if len(options) > 1]
    return [_variable_dial(formula, variable) for variable in range(1, formula.variables + 1)]


def _variable_dial(formula: Formula, variable: int) -> Dial:
    colour = colour_of(variable)
    false = Position("0", (-variable,), colour, is_on=False)
    true = Position("1", (variable,), colour, is_on=True)
    return Dial(formula.name(variable), (false, true))


def _item_dial(formula: ProblemFormula, item: int) -> Dial:
    problem = formula.problem
    literal_of = formula.literals[item]
    positions = []
    for value in sorted(literal_of, reverse=problem.values == MEMBERSHIP):
        literals = sorted({literal if other == value else -literal for other, literal in literal_of.items()}, key=abs)
        is_on = problem.look((item, value)) is not None
        colour = paint_of(problem, (item, value))
        positions.append(Position(problem.values[value], tuple(literals), colour, is_on, value))
    return Dial(problem.items[item], tuple(positions), item)


def assignment_at(positions: Sequence[Position]) -> list[int]:
    """The assignment at a setting, as literals in the order of their variables."""
    return sorted((literal for position in positions for literal in position.literals), key=abs)


def every_assignment(dials: Sequence[Dial]) -> list[list[int]]:
    """The assignment at each setting. A page numbers them in this order, in which the first dial turns fastest."""
    return [assignment_at(positions) for positions in product(*(dial.positions for dial in reversed(dials)))]
