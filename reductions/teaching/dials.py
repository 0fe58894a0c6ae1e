"""What a reader of a page can turn. A *dial* is a variable, or a problem's item that has a choice of values."""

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
    label: str
    literals: tuple[int, ...]  # one for each variable of its dial
    colour: str
    is_on: bool
    value: int = 0  # of the item


class Dial(NamedTuple):
    name: str
    positions: tuple[Position, ...]
    item: int = -1


def dials_of(formula: Formula) -> list[Dial]:
    if isinstance(formula, ProblemFormula):
        return [_item_dial(formula, item) for item, own in enumerate(formula.literals) if len(own) > 1]
    return [_variable_dial(formula, variable) for variable in range(1, formula.variables + 1)]


def _variable_dial(formula: Formula, variable: int) -> Dial:
    colour = colour_of(variable)
    return Dial(
        formula.name(variable), (Position("0", (-variable,), colour, False), Position("1", (variable,), colour, True))
    )


def _item_dial(formula: ProblemFormula, item: int) -> Dial:
    problem, own = formula.problem, formula.literals[item]
    positions = []
    for value in sorted(own, reverse=problem.values == MEMBERSHIP):
        literals = sorted({literal if other == value else -literal for other, literal in own.items()}, key=abs)
        is_on = problem.look((item, value)) is not None
        positions.append(
            Position(problem.values[value], tuple(literals), paint_of(problem, (item, value)), is_on, value)
        )
    return Dial(problem.items[item], tuple(positions), item)


def assignment_at(positions: Sequence[Position]) -> list[int]:
    return sorted((literal for position in positions for literal in position.literals), key=abs)


def every_assignment(dials: Sequence[Dial]) -> list[list[int]]:
    """One for each setting of the dials. A page numbers them in this order, in which the first dial turns fastest."""
    return [assignment_at(positions) for positions in product(*(dial.positions for dial in reversed(dials)))]
