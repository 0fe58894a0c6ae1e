"""A reduction's board as a circuit: its signal, with every variable, clause, NOT and crossing named."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reductions.board.puzzle import Violation
from reductions.constructions.specimens import Zone
from reductions.errors import listed
from reductions.grid import Array, label, windows
from reductions.pictures.blame import rules_by_clause
from reductions.pictures.boards import draw_board, rim, run_boxes
from reductions.pictures.drawing import (
    FAULT,
    FAULT_PALE,
    GREY,
    INK,
    PALE,
    PAPER,
    Drawing,
    Group,
    Item,
    Lines,
    Rects,
    in_rows,
    text_width,
    with_paragraph,
)
from reductions.pictures.margins import WIDEST_LINE, Label, with_labels
from reductions.pictures.name_tags import Area, NameTags
from reductions.pictures.owners import Owner, Owners, clause_line
from reductions.pictures.signals import SignalBoard, key_text
from reductions.pictures.tracing import trace
from reductions.reduction import Reduction

_MOST_LABELS = 2000
_MOST_MINOR_LABELS = 60
_CLAUSE_SHADE = "#f0e442"
_MINOR = 0.72  # the scale of a label that only says what kind of gadget this is
_MOST_NOTES = 60  # clauses that are spelt out


class Annotated(NamedTuple):
    """A picture, and the lines that go with it."""

    drawing: Drawing
    clauses: list[str]
    notes: list[str]
    size: float  # of its labels

    def with_notes(self) -> Drawing:
        size = _MINOR * self.size
        width = min(max((text_width(line, size) for line in self.clauses), default=1), self.drawing.width)
        lines = [with_paragraph(Drawing(width, 0), line, size) for line in self.clauses]
        table = [in_rows(lines, int(self.drawing.width // width), 0)] if lines else []
        drawing = in_rows([self.drawing, *table], 1, 0)
        for note in self.notes:
            drawing = with_paragraph(drawing, note, size)
        return drawing


def _rim_of(area: Area) -> Array:
    lines: Array = rim(area.mask) + np.tile((area.x, area.y), 2)
    return lines


def _anchors(area: Area) -> Array:
    """The corners of cells inside it. If it is too thin for any, those on its rim."""
    corners = np.array(windows(np.pad(area.mask, 1)))
    inside = corners.all(axis=0)
    rows, columns = np.nonzero(inside if inside.any() else corners.any(axis=0))
    points: Array = np.stack([columns + area.x, rows + area.y], axis=1)
    return points


def _areas(zones: Sequence[Zone], header: int) -> list[Area]:
    """Zones that touch make one area."""
    boxes = np.array([zone[:4] for zone in zones])
    top, left = boxes[:, :2].min(axis=0).tolist()
    mask = np.zeros((boxes[:, :2] + boxes[:, 2:]).max(axis=0) - (top, left), bool)
    for row, column, height, width in (boxes - (top, left, 0, 0)).tolist():
        mask[row : row + height, column : column + width] = True
    parts, count = label(mask)
    return [Area(left + header, top + header, parts == number) for number in range(1, count + 1)]


class Overlay:
    """What is written round a reduction's board. `assignment` has a literal for each variable."""

    def __init__(self, reduction: Reduction, colour: bool = True) -> None:
        self.reduction = reduction
        self.colour = colour
        self.owners = Owners(reduction)
        self.header = reduction.kind.header
        self.gadgets = {owner: zones for owner, zones in self.owners.zones.items() if not owner.variable}
        self.gadgets.pop(Owner(), None)
        if reduction.construction.has_bands:  # there a gadget's inner wires run the length of the board
            self.gadgets = {owner: [it for it in zones if not it.variable] for owner, zones in self.gadgets.items()}
        height, width = reduction.construction.shape
        crowd = 1 + reduction.formula.variables / 60
        self.size = max(max(height, width / 1.2) / 30 / crowd, 0.5)

    @cached_property
    def _minor(self) -> list[tuple[Owner, str, Zone]]:
        """The gadgets that have no label of their own, each with what it is."""
        reduction, owners = self.reduction, self.owners
        found = []
        for owner, zones in self.gadgets.items():
            if len(zones) > 1 and owner.clause >= 0:
                found += [(owner, owners.part(it.relation).name, it) for it in zones if self._kind(it) == "gate"]
        for zone, role, literals, *_ in reduction.construction.gadgets(reduction.network.relations):
            if zone.relation < 0 and role == "crossing":
                found.append((Owner(), owners.crossing_name(tuple(map(abs, literals[:2]))), zone))
            elif zone.relation < 0 and role == "not":
                found.append((owners.variables[abs(literals[0])], "NOT", zone))
        return found

    def _kind(self, zone: Zone) -> str:
        return "" if zone.variable else self.reduction.network.relations[zone.relation].kind

    def shades(self, failing: Sequence[int] = ()) -> Iterator[Item]:
        for owner, zones in self.gadgets.items():
            fails = not set(failing).isdisjoint(self.owners.clauses(owner))
            boxes = [(zone.left + self.header, zone.top + self.header, zone.width, zone.height) for zone in zones]
            fill = FAULT if fails else _CLAUSE_SHADE if owner.clause >= 0 else GREY
            yield Group(f"shade {self.owners.tags(owner)}", [Rects(boxes, fill, 0.2)])

    def outlines(self) -> Iterator[Item]:
        """They run between cells. Dashes on white tell them from walls."""
        width = min(self.size / 8, WIDEST_LINE)
        areas = [(owner, _areas(zones, self.header)) for owner, zones in self.gadgets.items()]
        areas += [(owner, _areas([zone], self.header)) for owner, _, zone in self._minor]
        if self.reduction.construction.has_bands:
            areas += [(owner, _areas([it], self.header)) for owner, zones in self.gadgets.items() for it in zones[1:]]
        for owner, found in areas:
            lines = np.concatenate([_rim_of(area) for area in found])
            ink = owner.colour(self.colour) if owner.variable else INK
            yield Group(self.owners.tags(owner), [Lines(lines, PAPER, width), Lines(lines, ink, width, dashed=True)])

    def _crossing_lines(self, owner: Owner) -> list[str]:
        kinds = [kind for kind in map(self._kind, self.gadgets[owner]) if kind]
        name = self.owners.crossing_name(self.owners.crossed[owner.crossing])
        words = {"xor": "xor gadgets", "one": "exactly-one gadgets"}
        parts = words.get(kinds[0], "gadgets") if len(set(kinds)) == 1 else "gadgets"
        return [name, f"made of {len(kinds)} {parts}"] if kinds[1:] else [name]

    def _gadget_labels(self, failing: Collection[int], only_failing: bool) -> Iterator[tuple[Label, Area | None]]:
        """Each with its gadget, if it is short enough to stand there."""
        for owner, zones in self.gadgets.items():
            fails = not set(failing).isdisjoint(self.owners.clauses(owner))
            tags, style = self.owners.tags(owner), (FAULT, FAULT_PALE) if fails else (INK, PALE)
            name = ",".join(f"C{index + 1}" for index in self.owners.clauses(owner))
            for number, area in enumerate(_areas(zones, self.header) if fails or not only_failing else ()):
                if name:
                    yield Label(tags, [name], _anchors(area), *style), area
                else:
                    lines = self._crossing_lines(owner)
                    lines = [f"more of the {lines[0]}"] if number else lines
                    yield Label(tags, lines, _anchors(area), *style, scale=_MINOR), None
        for owner, text, zone in self._minor if len(self._minor) <= _MOST_MINOR_LABELS and not only_failing else ():
            (area,) = _areas([zone], self.header)
            minor = Label(self.owners.tags(owner), [text], _anchors(area), owner.colour(self.colour), scale=_MINOR)
            yield minor, area if owner != Owner() else None

    def clause_notes(self, broken: Mapping[int, Collection[str]], only_failing: bool = False) -> Iterator[str]:
        """What each name on the board stands for. `broken` has the rules that each failing clause breaks."""
        formula = self.reduction.formula
        hosts = {index: owner for owner in self.gadgets for index in self.owners.clauses(owner)}
        for index in sorted(broken) if only_failing or len(hosts) > _MOST_NOTES else range(len(formula.clauses)):
            line = clause_line(formula, index)
            zones = [zone for zone in self.gadgets.get(hosts.get(index, Owner()), []) if not zone.variable]
            if index in broken:
                line += f" fails: breaks {listed(list(broken[index]))}" if broken[index] else " fails"
            elif index not in hosts:
                line += " (always true: no gadget)"
            elif list(map(self._kind, zones)) == ["gate"]:
                line += f" (in one {self.owners.part(zones[0].relation).name})"
            yield line

    def variable_label(self, variable: int, anchors: Array, assignment: Sequence[int] | None) -> Label:
        owner = Owner(variable)
        value = "" if assignment is None else f" = {int(assignment[variable - 1] > 0)}"
        lines = [owner.name(self.reduction.formula) + value]
        return Label(f"name {owner.tag}", lines, anchors, owner.colour(self.colour), is_round=True)

    def zone_anchors(self, variable: int) -> Array:
        zones = sorted(self.owners.zones.get(Owner(variable), []), key=lambda zone: zone.height * zone.width)
        return _anchors(_areas(zones[-1:], self.header)[0]) if zones else np.zeros((0, 2))

    def variable_labels(self, board: SignalBoard, assignment: Sequence[int] | None) -> Iterator[Label]:
        numbers = board.signal.owner[board.moving]
        number_of = {owner: number for number, owner in enumerate(board.signal.owners)}
        for variable in range(1, self.reduction.formula.variables + 1):
            own = numbers == number_of.get(Owner(variable))
            # The lower right corner is on both of a cell's edges, and the others are as good for the cell itself.
            steps = [(1, 1)] if board.puzzle.answer.on_edges else [(0, 0), (0, 1), (1, 0), (1, 1)]
            anchors = np.concatenate([board.corners[own] + step for step in steps])
            if not own.any():  # it is a count that two clauses share, and no single cell shows it
                lines = np.reshape(board.signal.paths.get(Owner(variable), []), (-1, 2, 2))
                anchors = (lines.mean(axis=1) + board.offset).round()
            yield self.variable_label(
                variable, self.zone_anchors(variable) if board.signal.strips else anchors, assignment
            )

    def signal_board(self, cells: Array | None) -> SignalBoard:
        """Within a clause a cell depends on more than its own wire, so there it shows no other value."""
        signal = trace(self.owners)
        states = signal.states.copy()
        for zone in (zone for zones in self.gadgets.values() for zone in zones if not zone.variable):
            states[:, :, *zone.cells] = 0
        return SignalBoard(self.reduction.puzzle, signal._replace(states=states), cells)

    def labelled(
        self,
        drawing: Drawing,
        variables: Sequence[Label],
        board: SignalBoard | None = None,
        failing: Collection[int] = (),
        only_failing: bool = False,
    ) -> Drawing:
        """Gadgets have their names on them, clear of the signal. The others stand in the margin."""
        if len(variables) + (len(failing) if only_failing else len(self.gadgets)) > _MOST_LABELS:
            return drawing
        weights = board.weights if board else np.zeros((int(drawing.height), int(drawing.width)))
        pitch = self.reduction.stats.get("pitch")
        tags = NameTags(weights, min(self.size, pitch / 4) if pitch else self.size)
        in_margin = [
            name
            for name, area in self._gadget_labels(failing, only_failing)
            if not (area and tags.place(name, area, may_hide=bool(pitch) and name.scale == 1))
        ]
        drawing = Drawing(drawing.width, drawing.height, [*drawing.items, *tags.items])
        return with_labels(drawing, [*variables, *in_margin], self.size)


def violation_items(violations: Sequence[Violation], header: int) -> list[Item]:
    if not violations:
        return []
    broken = np.pad(np.any([violation.mask for violation in violations], axis=0), (header, 0))
    return [Group("violation", [Rects(run_boxes(broken), FAULT, 0.2), Lines(rim(broken), FAULT, WIDEST_LINE)])]


def annotated_board(
    reduction: Reduction, cells: Array | None, tint: bool, colour: bool, assignment: Sequence[int] | None
) -> Annotated:
    puzzle = reduction.puzzle
    period = reduction.stats.get("pitch", 0)
    failing = [] if assignment is None else reduction.formula.broken(assignment)
    overlay = Overlay(reduction, colour)
    violations = puzzle.violations(cells) if failing and cells is not None else []
    notes = [f"Outlined: where {it.rule} is broken. {it.text}" for it in violations]
    board = overlay.signal_board(cells) if tint else None
    if board:
        moving = board.moving_items(board.values_in(cells), colour)
        drawing = board.draw(moving, colour, list(overlay.shades(failing)), period)
        drawing.items += overlay.outlines()
        notes.append(key_text(puzzle, cells is not None))
    else:
        drawing = draw_board(puzzle, cells, period=period, colour=colour)
    drawing.items += violation_items(violations, overlay.header)
    variables = list(overlay.variable_labels(board, assignment)) if board else []
    clauses = overlay.clause_notes(rules_by_clause(overlay.owners, failing, violations), only_failing=not tint)
    return Annotated(overlay.labelled(drawing, variables, board, failing, not tint), list(clauses), notes, overlay.size)


def draw_reduction(
    reduction: Reduction, cells: Array | None, tint: bool, colour: bool, assignment: Sequence[int] | None = None
) -> Drawing:
    """With an assignment that is no model, the failing clauses and the broken rules are marked, tint or not."""
    if not tint and (assignment is None or not reduction.formula.broken(assignment)):
        return draw_board(reduction.puzzle, cells, period=reduction.stats.get("pitch", 0), colour=colour)
    return annotated_board(reduction, cells, tint, colour, assignment).with_notes()
