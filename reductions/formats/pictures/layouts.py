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
_WIRE, _TYPE, _BOX = 0.3, 0.8, 1.8
_NAME_HEIGHT = 1.6 * _TYPE + 0.3


class _GateSymbol(NamedTuple):
    owner: Owner
    tags: str
    lines: Sequence[str]
    literals: tuple[int, ...] = ()
    output: int = 0
    fails: bool = False


class CircuitDiagram:
    """Places lie on a lattice of half squares: odd and odd is a square, and odd and even is the port between two.

    A row or column of the lattice grows to hold the names on it, so a name covers nothing but its own wire.
    """

    def __init__(
        self,
        plan: Plan,
        owners: Sequence[Owner],
        gates: dict[int, _GateSymbol],
        name: Callable[[int], str],
        colour: bool,
    ) -> None:
        self.plan, self.owners, self.gates, self.colour = plan, owners, gates, colour
        self.ports = plan.ports()
        self.squares = [(row, column) for row, column in np.argwhere(self.ports.any(axis=0)).tolist()]
        self.names = {place: (owner, name(literal)) for owner, (*_, place, literal) in self._name_places().items()}
        heights, widths = (np.arange(2 * side + 1) % 2 * float(_SQUARE) for side in plan.shape)
        for (row, column), (_, text) in self.names.items():
            heights[row] = max(heights[row], _NAME_HEIGHT)
            widths[column] = max(widths[column], text_width(text, _TYPE) + 1.2 * _TYPE, _NAME_HEIGHT)
        self.sizes = heights, widths
        self.ys, self.xs = (np.cumsum(sizes) - sizes / 2 for sizes in self.sizes)

    def _literals(self, row: int, column: int) -> dict[int, int]:
        return {side: literal for side, literal in enumerate(self.ports[:, row, column].tolist()) if literal}

    def _name_places(self) -> dict[Owner, tuple[bool, bool, int, tuple[int, int], int]]:
        """For each variable the best place: where its wire is not negated, and a square before a port."""
        places = defaultdict(list)
        for row, column in self.squares:
            literals = self._literals(row, column)
            is_wire = self.plan.part[row, column] != CROSSING and int(self.plan.part[row, column]) not in self.gates
            for side, literal in literals.items():
                owner = self.owners[abs(literal)]
                port = 2 * row + 1 + STEPS[side][0], 2 * column + 1 + STEPS[side][1]
                places[owner].append((literal < 0, True, side % 2, port, literal))
                if is_wire and len(set(literals.values())) == 1:
                    places[owner].append((literal < 0, False, -len(literals), (2 * row + 1, 2 * column + 1), literal))
        return {owner: min(found) for owner, found in places.items() if owner.variable}

    def box(self, row: int, column: int) -> list[float]:
        """A square, as x, y, width and height."""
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
                gap = 0.55 * right if self.plan.part[row, column] == CROSSING else 0
                line = self.xs[x] + gap, self.ys[y], self.xs[x + right], self.ys[y + down]
                wires[self.owners[abs(literal)]].append(line)
        return (Group(owner.tag, [Segments(lines, self._colour(owner), _WIRE)]) for owner, lines in wires.items())

    def _parts(self) -> Iterator[Item]:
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
        height, width = (float(sizes.sum()) for sizes in self.sizes)
        grid = [(0, y, width, y) for y in self.ys[::2]] + [(x, 0, x, height) for x in self.xs[::2]]
        names = [
            Group(
                f"name {owner.tag}", [Group("label", label(self.xs[x], self.ys[y], text, _TYPE, self._colour(owner)))]
            )
            for (y, x), (owner, text) in self.names.items()
        ]
        return Drawing(width, height, [Segments(grid, PALE, 0.05), *self._wires(), *self._parts(), *names])


def _gate_items(x: float, y: float, gate: _GateSymbol, literals: dict[int, int]) -> Iterator[Item]:
    """As in a circuit diagram, a bubble negates. A gate's output has a thick edge."""
    yield Badge(x, y, _BOX, _BOX, 0.2, *((FAULT_PALE, FAULT, 0.2) if gate.fails else (PALE, INK, 0.1)))
    for index, line in enumerate(gate.lines):
        size = min((_TYPE if len(gate.lines) == 1 else 0.55), 0.85 * _BOX / text_width(line, 1))
        yield Texts([(x, y + 0.66 * (index - (len(gate.lines) - 1) / 2))], [line], size, bold=not index)
    for side, literal in literals.items():
        down, right = STEPS[side]
        if abs(literal) == gate.output:
            edge: Array = np.add(
                (x, y), _BOX / 2 * np.array([[right - down, down - right], [right + down, down + right]])
            )
            yield Segments([edge.ravel()], INK, 0.24)
        if -literal in gate.literals:
            yield Badge(x + 1.17 * right, y + 1.17 * down, 0.5, 0.5, 0.25, PAPER, INK, 0.1)


def diagram_of(owners: Owners, colour: bool = True, assignment: Sequence[int] | None = None) -> CircuitDiagram:
    reduction = owners.reduction
    assert reduction.plan
    failing = set() if assignment is None else set(reduction.formula.broken(assignment))
    gates = {}
    for number, (kind, *_) in reduction.network.relations.items():
        owner = owners.relations[number]
        clauses = owners.clauses(owner)
        name = clause_names(clauses, failing) or "cross"
        alone = sum(not zone.variable for zone in owners.zones.get(owner, ())) == 1
        called, literals = part = owners.part(number)
        lines = [name] if alone and kind in ("or", "cross") else [name, kind if kind in ("or", "one") else called]
        output = abs(literals[-1]) if part.is_gate else 0
        if kind != "free":
            gates[number] = _GateSymbol(
                owner, owners.tags(owner), lines, literals, output, not failing.isdisjoint(clauses)
            )

    def named(literal: int) -> str:
        if assignment is None:
            return owners.name(literal)
        value = assignment[owners.originals[abs(literal)] - 1] * literal > 0
        return f"{owners.name(literal)} = {int(value)}"

    return CircuitDiagram(reduction.plan, owners.variables, gates, named, colour)


def draw_layout(
    reduction: Reduction, colour: bool = True, assignment: Sequence[int] | None = None, spell_clauses: bool = True
) -> Drawing:
    if reduction.plan is None:
        return _draw_zones(Overlay(reduction, colour), assignment, spell_clauses)
    return diagram_of(Owners(reduction), colour, assignment).draw()


def draw_plan(plan: Plan, colour: bool = True) -> Drawing:
    """A plan on its own knows its variables and relations only by number."""
    owners = [Owner(variable) for variable in range(int(np.abs(plan.ports()).max()) + 1)]
    numbers = np.unique(plan.part[plan.part >= 0]).tolist()
    gates = {number: _GateSymbol(Owner(clause=number), f"c{number}", [f"R{number}"]) for number in numbers}
    return CircuitDiagram(plan, owners, gates, lambda literal: f"{'¬' * (literal < 0)}x{abs(literal)}", colour).draw()


def _draw_zones(overlay: Overlay, assignment: Sequence[int] | None, spell_clauses: bool) -> Drawing:
    """For the constructions without a plan: the rectangles that their wires and gadgets take."""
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
            (it.left + header + 0.1, it.top + header + 0.1, it.width - 0.2, it.height - 0.2)
            for it in zones
            if it.variable
        ]
        if boxes:
            strength = 0.7 if overlay.colour and owner.variable else 0.3
            items.append(Group(overlay.owners.tags(owner), [Rects(boxes, owner.colour(overlay.colour), strength)]))
    signs: list[Item] = []
    for row, column in (it.negated_at for zones in overlay.owners.zones.values() for it in zones if it.negated_at):
        size = overlay.size
        signs.append(Badge(column + header, row + header, 1.3 * size, 1.3 * size, 0.65 * size, PAPER, INK, size / 12))
        signs.append(Texts([(column + header, row + header)], ["¬"], size, bold=True))
    variables = range(1, reduction.formula.variables + 1)
    labels = [overlay.variable_label(variable, overlay.zone_anchors(variable), assignment) for variable in variables]
    drawing = overlay.labelled(BoardPicture(width, height, printed=signs, marks=items), labels, failing)
    if not spell_clauses:
        return drawing
    return Annotated(drawing, list(overlay.clause_notes(failing)), [], overlay.size).with_key()
