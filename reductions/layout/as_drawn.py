"""The layout of a formula that brings its own drawing."""

from __future__ import annotations

import numpy as np

from reductions.formula import lowering
from reductions.formula.diagram import BAR, DASHES
from reductions.formula.drawn import SIDES, DrawnFormula
from reductions.formula.network import Network, Relation, Step
from reductions.layout.offers import SIDE_BITS, Offers, tile_kind
from reductions.layout.plan import CROSSING, WIRE, Layout, Plan
from reductions.support.errors import listed
from reductions.support.grid import Cell, around

_KINDS = {"or": "clause", "xor": "xor", "one": "exactly-one", "gate": "gate", "free": "free end"}


def as_drawn(formula: DrawnFormula, offers: Offers, name_of_set: str) -> Layout:
    """Turn a user's drawing into a layout, square for square.

    Args:
        formula: the formula with its drawing.
        offers: the relations that there are tiles for.
        name_of_set: the tile set's name, for the error.

    Returns:
        The plan, which has the drawing's shape, and its network.

    Raises:
        InputError: at the first square for which there is no tile.
    """
    diagram, literals, clauses, _ = formula.drawing
    network = Network.of(formula)
    network.apply(*lowering.gate_steps(network, across_clauses=False))
    network.apply(*lowering.bypass_steps(network, [helper.variable for helper in formula.helpers]))
    number_of = {relation.clause: number for number, relation in network.relations.items()}
    plan = Plan.blank(*diagram.shape)
    for (row, column, side), literal in literals.items():
        edges = plan.east if side == "E" else plan.south
        edges[row, column] = literal
    ports = plan.ports()
    for square, sign in diagram.signs.items():
        own = ports[:, *square]
        if square in clauses:
            plan.part[square] = number_of[clauses[square]]
        elif sign.text in (BAR, DASHES) and own.all():
            plan.part[square] = CROSSING
        elif np.count_nonzero(own) == 1:
            plan.part[square] = network.next_number
            variable = abs(int(own.sum()))
            network.apply(Step("free-end", adds=(Relation("free", (variable,)),)))

    for square in clauses:
        _fit_signs(plan, square, network.relations[plan.part[square]], offers)
    without_tile = np.argwhere(~np.isin(plan.codes(network.relations), list(offers.codes)))
    if len(without_tile):
        row, column = without_tile[0].tolist()
        sign = diagram.signs[row, column]
        lacking = _lacking(plan, (row, column), network, offers, listed(diagram.sides((row, column))))
        raise diagram.error(f"the tile set {name_of_set} has no {lacking}", sign)
    return Layout(network, plan)


def _on_sides(plan: Plan, square: Cell) -> dict[int, int]:
    """The literal on each port of a square, by the side's bit."""
    row, column = square
    north = plan.south[row - 1, column] if row else 0
    west = plan.east[row, column - 1] if column else 0
    literals = north, plan.east[square], plan.south[square], west
    return {side: int(literal) for side, literal in zip(SIDE_BITS, literals) if literal}


def _tiles_for(relation: Relation, on_sides: dict[int, int], offers: Offers) -> tuple[int, ...]:
    """For each tile that fits but for signs: the sides on which it needs the opposite of what is drawn."""
    kind = tile_kind(relation, {side: abs(literal) for side, literal in on_sides.items()})
    negated = sum(side for side, literal in on_sides.items() if literal not in relation.literals)
    return tuple(mask ^ negated for mask in offers.negations(kind, sum(on_sides)))


def _fit_signs(plan: Plan, square: Cell, relation: Relation, offers: Offers) -> None:
    """If the set has a tile only with other ports negated, a plain wire beside such a port becomes a NOT."""
    on_sides = _on_sides(plan, square)
    beside = dict(zip(SIDE_BITS, around(square)))
    plain = sum(
        side for side in on_sides if plan.part[beside[side]] == WIRE and len(_on_sides(plan, beside[side])) == 2
    )
    possible = [sides for sides in _tiles_for(relation, on_sides, offers) if not sides & ~plain]
    flipped = min(possible, key=int.bit_count, default=0)
    for letter, side in zip(SIDES, SIDE_BITS):
        if flipped & side:
            edges = plan.east if letter in "EW" else plan.south
            edges[min(square, beside[side])] *= -1  # an edge belongs to the square north or west of it


def _lacking(plan: Plan, square: Cell, network: Network, offers: Offers, sides: str) -> str:
    """In words, the tile that a square needs and the set lacks."""
    if (part := plan.part[square]) < 0:
        return "crossing" if part == CROSSING else f"splitter with wires to the {sides}"
    relation = network.relations[part]
    what = "constant" if relation.kind != "free" and len(relation.literals) == 1 else _KINDS[relation.kind]
    if _tiles_for(relation, _on_sides(plan, square), offers):
        return f"{what} with just these signs; a further + in its wires would make room for a NOT"
    output = " and that output" if relation.kind == "gate" else ""
    return f"{what} with wires to the {sides}{output}"
