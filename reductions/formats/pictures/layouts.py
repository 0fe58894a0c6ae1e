"""The layout as a circuit diagram: what the board means, without the board."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reductions.constructions.reduction import Reduction
from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import (
    FAULT,
    FAULT_PALE,
    GREY,
    INK,
    PALE,
    PAPER,
    Badge,
    Drawing,
    Group,
    Item,
    Rects,
    Segments,
    Texts,
    label,
    text_width,
)
from reductions.formats.pictures.overlay import Annotated, Overlay
from reductions.formats.pictures.owners import Owner, Owners, clause_names
from reductions.formats.pictures.printed_board import outline
from reductions.layout.plan import CROSSING, WIRE, Plan
from reductions.support.grid import STEPS, Array

_SQUARE = 3  # units to a square of the plan, unless a name needs more
_WIRE = 0.3  # the width of a wire
_TYPE = 0.8  # the type size
_BOX = 1.8  # the side of a relation's box
_CROSSING_GAP = 0.55  # where wires cross, the level one stops so far from the middle
_BUBBLE = 1.17  # from the middle of a box to that of a bubble
_NAME_HEIGHT = 1.6 * _TYPE + 0.3


class _GateSymbol(NamedTuple):
    """The box that stands for a relation."""

    tags: str
    lines: Sequence[str]
    literals: tuple[int, ...] = ()  # as its name takes them. A port with the opposite sign gets a bubble
    output: int = 0  # the variable that it drives, if it is a gate
    fails: bool = False


class _NamePlace(NamedTuple):
    """Where a variable's name could stand. The least is the best."""

    is_negated: bool
    is_port: bool
    rank: int  # ports at the north or south come first, and so do squares with more ports
    point: tuple[int, int]  # the row and column of the lattice
    literal: int


class CircuitDiagram:
    """Draws a plan as wires and boxes.

    It works on a lattice of half squares: odd and odd is a square, and odd and even is the port between two.
    A row or column of the lattice grows to hold the names on it, so a name covers nothing but its own wire.

    Args:
        plan: what to draw.
        owners: that of each variable.
        gates: the box of each relation that has one, by its number.
        name: gives the text for a literal.
        colour: whether the variables have colours.
    """

    def __init__(
        self,
        plan: Plan,
        owners: Sequence[Owner],
        gates: dict[int, _GateSymbol],
        name: Callable[[int], str],
        colour: bool,
    ) -> None:
        self.plan = plan
        self.owners = owners
        self.gates = gates
        self.colour = colour
        self.ports = plan.ports()
        self.squares = [(row, column) for row, column in np.argwhere(self.ports.any(axis=0)).tolist()]
        self.names = {place.point: (owner, name(place.literal)) for owner, place in self._name_places().items()}
        # A port takes no room of its own, unless it has a name.
        heights, widths = (np.arange(2 * side + 1) % 2 * float(_SQUARE) for side in plan.shape)
        for (row, column), (_, text) in self.names.items():
            heights[row] = max(heights[row], _NAME_HEIGHT)
            widths[column] = max(widths[column], text_width(text, _TYPE) + 1.2 * _TYPE, _NAME_HEIGHT)
        self.sizes = heights, widths
        self.ys, self.xs = (np.cumsum(sizes) - sizes / 2 for sizes in self.sizes)

    def _literals(self, row: int, column: int) -> dict[int, int]:
        """The literal on each port of a square, by the index of its side."""
        return {side: literal for side, literal in enumerate(self.ports[:, row, column].tolist()) if literal}

    def _name_places(self) -> dict[Owner, _NamePlace]:
        """The best place for each variable's name: where its wire is not negated, and a square before a port."""
        places: dict[Owner, list[_NamePlace]] = defaultdict(list)
        for row, column in self.squares:
            y, x = 2 * row + 1, 2 * column + 1
            literals = self._literals(row, column)
            part = int(self.plan.part[row, column])
            is_plain_wire = part != CROSSING and part not in self.gates and len(set(literals.values())) == 1
            for side, literal in literals.items():
                own = places[self.owners[abs(literal)]]
                down, right = STEPS[side]
                own.append(_NamePlace(literal < 0, True, side % 2, (y + down, x + right), literal))
                if is_plain_wire:
                    own.append(_NamePlace(literal < 0, False, -len(literals), (y, x), literal))
        return {owner: min(found) for owner, found in places.items() if owner.variable}

    def box(self, row: int, column: int) -> list[float]:
        """Where a square of the plan lies in the drawing, as x, y, width and height."""
        height, width = self.sizes[0][2 * row + 1], self.sizes[1][2 * column + 1]
        return [self.xs[2 * column + 1] - width / 2, self.ys[2 * row + 1] - height / 2, width, height]

    def _colour(self, owner: Owner) -> str:
        return owner.colour(self.colour) if owner.variable else GREY

    def _wires(self) -> Iterator[Item]:
        wires = defaultdict(list)
        for row, column in self.squares:
            y, x = 2 * row + 1, 2 * column + 1
            for side, literal in self._literals(row, column).items():
                down, right = STEPS[side]
                gap = _CROSSING_GAP * right if self.plan.part[row, column] == CROSSING else 0
                line = self.xs[x] + gap, self.ys[y], self.xs[x + right], self.ys[y + down]
                wires[self.owners[abs(literal)]].append(line)
        return (Group(owner.tag, [Segments(lines, self._colour(owner), _WIRE)]) for owner, lines in wires.items())

    def _parts(self) -> Iterator[Item]:
        """What stands on the squares: a box for a relation, a ring for a NOT, and a dot at a fork or an end."""
        for row, column in self.squares:
            x, y = self.xs[2 * column + 1], self.ys[2 * row + 1]
            part = int(self.plan.part[row, column])
            literals = self._literals(row, column)
            owner = self.owners[abs(next(iter(literals.values())))]
            ink = self._colour(owner)
            if part in self.gates:
                yield Group(self.gates[part].tags, list(_gate_items(x, y, self.gates[part], literals)))
            elif part == WIRE and len(set(literals.values())) > 1:
                ring = Badge(x, y, 1.1, 1.1, 0.55, PAPER, ink, 0.14)
                yield Group(owner.tag, [ring, Texts([(x, y - 0.04)], ["¬"], 1, bold=True)])
            elif part != CROSSING and len(literals) != 2 and (2 * row + 1, 2 * column + 1) not in self.names:
                yield Group(owner.tag, [Badge(x, y, 0.7, 0.7, 0.35, ink, ink)])

    def draw(self) -> Drawing:
        """The diagram: the grid, the wires, the parts, and on top the names."""
        height, width = (float(sizes.sum()) for sizes in self.sizes)
        grid = [(0, y, width, y) for y in self.ys[::2]] + [(x, 0, x, height) for x in self.xs[::2]]
        names = []
        for (y, x), (owner, text) in self.names.items():
            framed = label(self.xs[x], self.ys[y], text, _TYPE, self._colour(owner))
            names.append(Group(f"name {owner.tag}", [Group("label", framed)]))
        return Drawing(width, height, [Segments(grid, PALE, 0.05), *self._wires(), *self._parts(), *names])


def _gate_items(x: float, y: float, gate: _GateSymbol, literals: dict[int, int]) -> Iterator[Item]:
    """The shapes of a relation's box. As in a circuit diagram, a bubble negates. A gate's output has a thick edge."""
    fill, stroke, line_width = (FAULT_PALE, FAULT, 0.2) if gate.fails else (PALE, INK, 0.1)
    yield Badge(x, y, _BOX, _BOX, 0.2, fill, stroke, line_width)
    largest = _TYPE if len(gate.lines) == 1 else 0.55
    for index, line in enumerate(gate.lines):
        size = min(largest, 0.85 * _BOX / text_width(line, 1))
        from_middle = index - (len(gate.lines) - 1) / 2
        yield Texts([(x, y + 0.66 * from_middle)], [line], size, bold=index == 0)
    for side, literal in literals.items():
        down, right = STEPS[side]
        if abs(literal) == gate.output:
            to_corners = np.array([[right - down, down - right], [right + down, down + right]])
            edge: Array = np.add((x, y), _BOX / 2 * to_corners)
            yield Segments([edge.ravel()], INK, 0.24)
        if -literal in gate.literals:
            yield Badge(x + _BUBBLE * right, y + _BUBBLE * down, 0.5, 0.5, 0.25, PAPER, INK, 0.1)


def _gate_symbol(owners: Owners, number: int, kind: str, failing: set[int]) -> _GateSymbol:
    """The box of a relation. Under its clause's name it says what it is, unless it is a lone OR or crossing."""
    owner = owners.relations[number]
    clauses = owners.clauses(owner)
    part = owners.part(number)
    lines = [clause_names(clauses, failing) or "cross"]
    is_alone = sum(not zone.variable for zone in owners.zones.get(owner, ())) == 1
    if not (is_alone and kind in ("or", "cross")):
        lines.append(kind if kind in ("or", "one") else part.name)
    output = abs(part.literals[-1]) if part.is_gate else 0
    return _GateSymbol(owners.tags(owner), lines, part.literals, output, fails=not failing.isdisjoint(clauses))


def diagram_of(owners: Owners, colour: bool = True, assignment: Sequence[int] | None = None) -> CircuitDiagram:
    """The diagram of a reduction that has a plan. With an assignment, it shows the values and what fails."""
    reduction = owners.reduction
    assert reduction.plan
    failing = set() if assignment is None else set(reduction.formula.broken(assignment))
    gates = {
        number: _gate_symbol(owners, number, relation.kind, failing)
        for number, relation in reduction.network.relations.items()
        if relation.kind != "free"
    }

    def named(literal: int) -> str:
        if assignment is None:
            return owners.name(literal)
        value = assignment[owners.originals[abs(literal)] - 1] * literal > 0
        return f"{owners.name(literal)} = {int(value)}"

    return CircuitDiagram(reduction.plan, owners.variables, gates, named, colour)


def draw_layout(
    reduction: Reduction, colour: bool = True, assignment: Sequence[int] | None = None, spell_clauses: bool = True
) -> Drawing:
    """The view "layout" of a reduction: the diagram of its plan, or else the rectangles that its parts take.

    Only the rectangles have the clauses written under them, and only with `spell_clauses`.
    """
    if reduction.plan is None:
        return _draw_zones(Overlay(reduction, colour), assignment, spell_clauses)
    return diagram_of(Owners(reduction), colour, assignment).draw()


def draw_plan(plan: Plan, colour: bool = True) -> Drawing:
    """The diagram of a plan on its own, which knows its variables and relations only by number."""
    owners = [Owner(variable) for variable in range(int(np.abs(plan.ports()).max()) + 1)]
    numbers = np.unique(plan.part[plan.part >= 0]).tolist()
    gates = {number: _GateSymbol(f"c{number}", [f"R{number}"]) for number in numbers}

    def named(literal: int) -> str:
        return f"¬x{-literal}" if literal < 0 else f"x{literal}"

    return CircuitDiagram(plan, owners, gates, named, colour).draw()


def _draw_zones(overlay: Overlay, assignment: Sequence[int] | None, spell_clauses: bool) -> Drawing:
    """The layout of a construction that has no plan: the rectangles that its wires and gadgets take."""
    reduction, header = overlay.reduction, overlay.header
    height, width = np.add(reduction.construction.shape, header).tolist()
    failing = [] if assignment is None else reduction.formula.broken(assignment)
    items: list[Item] = [
        Segments(outline(0, 0, width, height), PALE, overlay.size / 10),
        *overlay.shades(failing),
        *overlay.outlines(),
    ]
    for owner, zones in overlay.owners.zones.items():
        boxes = [
            (zone.left + header + 0.1, zone.top + header + 0.1, zone.width - 0.2, zone.height - 0.2)
            for zone in zones
            if zone.variable
        ]
        if boxes:
            strength = 0.7 if overlay.colour and owner.variable else 0.3
            items.append(Group(overlay.owners.tags(owner), [Rects(boxes, owner.colour(overlay.colour), strength)]))
    signs = list(_negation_signs(overlay))
    variables = range(1, reduction.formula.variables + 1)
    labels = [overlay.variable_label(variable, overlay.zone_anchors(variable), assignment) for variable in variables]
    drawing = overlay.labelled(BoardPicture(width, height, printed=signs, marks=items), labels, failing)
    if not spell_clauses:
        return drawing
    return Annotated(drawing, list(overlay.clause_notes(failing)), [], overlay.size).with_key()


def _negation_signs(overlay: Overlay) -> Iterator[Item]:
    """A ¬ in a ring wherever a clause reads its wire negated."""
    size = overlay.size
    for zones in overlay.owners.zones.values():
        for zone in zones:
            if zone.negated_at:
                y, x = (index + overlay.header for index in zone.negated_at)
                yield Badge(x, y, 1.3 * size, 1.3 * size, 0.65 * size, PAPER, INK, size / 12)
                yield Texts([(x, y)], ["¬"], size, bold=True)
