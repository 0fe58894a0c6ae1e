"""A reduction's board as a circuit: its signal, with every variable, clause, NOT and crossing named."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reductions.constructions.reduction import Reduction
from reductions.constructions.specimens import Zone
from reductions.formats.pictures import marks
from reductions.formats.pictures.blame import rules_by_clause
from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import (
    FAULT,
    FAULT_PALE,
    GREY,
    INK,
    PALE,
    PAPER,
    Drawing,
    Group,
    Item,
    Rects,
    Segments,
    in_rows,
    text_width,
    with_paragraph,
)
from reductions.formats.pictures.key import KeyEntry, broken_entry, draw_key, gadget_entry, signal_entries
from reductions.formats.pictures.margins import Label, with_labels
from reductions.formats.pictures.moving_places import trace
from reductions.formats.pictures.name_tags import Area, NameTags
from reductions.formats.pictures.owners import Owner, Owners, clause_line, clause_names
from reductions.formats.pictures.printed_board import draw_board
from reductions.formats.pictures.signals import SignalBoard
from reductions.puzzles.board.puzzle import Violation
from reductions.support.errors import listed
from reductions.support.grid import Array, label, windows

_MOST_LABELS = 2000
_MOST_MINOR_LABELS = 60
_FEW_NAMES = 20  # they are better in the margin than small; more would crowd it
_MOST_CELLS_FOR_TAGS = 4_000_000
_CLAUSE_SHADE = "#f0e442"
_OUTLINE = "#555555"
_MINOR = 0.72  # the scale of a label that only says what kind of gadget this is
_MOST_NOTES = 60  # clauses that are spelt out
_MOST_NAMED = 5  # beside a broken rule


class Annotated(NamedTuple):
    """A picture, and the lines that go with it."""

    drawing: Drawing
    clauses: list[str]
    key: list[KeyEntry]
    size: float  # of its labels

    def with_key(self) -> Drawing:
        size = _MINOR * self.size
        width = min(max((text_width(line, size) for line in self.clauses), default=1), self.drawing.width)
        lines = [with_paragraph(Drawing(width, 0), line, size) for line in self.clauses]
        table = [in_rows(lines, int(self.drawing.width // width), 0)] if lines else []
        key = [draw_key(self.key, size, self.drawing.width)] if self.key else []
        return in_rows([self.drawing, *table, *key], 1, size / 3)


def _corners(area: Area) -> Array:
    """The corners of cells inside it. If it is too thin for any, the lower right one of each cell."""
    inside = np.all(windows(np.pad(area.mask, 1)), axis=0)
    rows, columns = np.nonzero(inside if inside.any() else np.pad(area.mask, (1, 0)))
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
        self.puzzle = reduction.puzzle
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
            yield Group(
                f"shade {self.owners.tags(owner)}", [Rects(boxes, fill, 0.2 if fill == _CLAUSE_SHADE else 0.12)]
            )

    def _anchors(self, area: Area) -> Array:
        return marks.in_lane(self.puzzle, _corners(area))

    def outlines(self) -> Iterator[Item]:
        """Dashes on white, which show on black cells too."""
        width = min(self.size / 10, marks.widest_line(self.puzzle))
        areas = [(owner, _areas(zones, self.header)) for owner, zones in self.gadgets.items()]
        areas += [(owner, _areas([zone], self.header)) for owner, _, zone in self._minor]
        if self.reduction.construction.has_bands:
            areas += [(owner, _areas([it], self.header)) for owner, zones in self.gadgets.items() for it in zones[1:]]
        for owner, found in areas:
            lines = np.concatenate([marks.contour(self.puzzle, mask) + np.tile((x, y), 2) for x, y, mask in found])
            ink = owner.colour(self.colour) if owner.variable else _OUTLINE
            yield Group(
                self.owners.tags(owner), [Segments(lines, PAPER, width), Segments(lines, ink, width, dashed=True)]
            )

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
            name = clause_names(self.owners.clauses(owner), failing)
            for number, area in enumerate(_areas(zones, self.header) if fails or not only_failing else ()):
                if name:
                    yield Label(tags, [name], self._anchors(area), *style), area
                else:
                    lines = self._crossing_lines(owner)
                    lines = [f"more of the {lines[0]}"] if number else lines
                    yield Label(tags, lines, self._anchors(area), *style, scale=_MINOR), None
        for owner, text, zone in self._minor if len(self._minor) <= _MOST_MINOR_LABELS and not only_failing else ():
            (area,) = _areas([zone], self.header)
            minor = Label(self.owners.tags(owner), [text], self._anchors(area), owner.colour(self.colour), scale=_MINOR)
            yield minor, area if owner != Owner() else None

    def clause_notes(self, failing: Collection[int], only_failing: bool = False) -> Iterator[str]:
        """What each name on the board stands for."""
        formula = self.reduction.formula
        hosts = {index: owner for owner in self.gadgets for index in self.owners.clauses(owner)}
        for index in sorted(failing) if only_failing or len(hosts) > _MOST_NOTES else range(len(formula.clauses)):
            line = clause_line(formula, index) + " fails" * (index in failing)
            zones = [zone for zone in self.gadgets.get(hosts.get(index, Owner()), []) if not zone.variable]
            if index not in hosts:
                line += " (always true: no gadget)"
            elif list(map(self._kind, zones)) == ["gate"]:
                others = listed([f"C{other + 1}" for other in self.owners.clauses(hosts[index]) if other != index])
                line += f" (in one {self.owners.part(zones[0].relation).name}{' with ' * bool(others)}{others})"
            yield line

    def key(self, board: SignalBoard, filled: bool) -> Iterator[KeyEntry]:
        yield from signal_entries([board], filled, self.colour)
        if any(owner.clause >= 0 for owner in self.gadgets):
            yield gadget_entry(_CLAUSE_SHADE, "a clause's gadget")

    def broken_rules(self, failing: Sequence[int], violations: Sequence[Violation]) -> Iterator[KeyEntry]:
        blamed = rules_by_clause(self.owners, failing, violations)
        for violation in violations:
            names = [f"C{index + 1}" for index, rules in blamed.items() if violation.rule in rules]
            where = f" at {listed(names)}" if 0 < len(names) <= _MOST_NAMED else ""
            yield broken_entry(self.puzzle, f"this rule is broken{where}: {violation.text}")

    def variable_label(self, variable: int, anchors: Array, assignment: Sequence[int] | None) -> Label:
        owner = self.owners.variables[variable]
        value = "" if assignment is None else f" = {int(assignment[variable - 1] > 0)}"
        lines = [owner.name(self.reduction.formula) + value]
        return Label(f"name {owner.tag}", lines, anchors, owner.colour(self.colour), is_round=True)

    def zone_anchors(self, variable: int) -> Array:
        zones = sorted(
            self.owners.zones.get(self.owners.variables[variable], []), key=lambda zone: zone.height * zone.width
        )
        return self._anchors(_areas(zones[-1:], self.header)[0]) if zones else np.zeros((0, 2))

    def variable_labels(self, board: SignalBoard, assignment: Sequence[int] | None) -> Iterator[Label]:
        numbers = board.signal.owner[board.moving]
        number_of = {owner: number for number, owner in enumerate(board.signal.owners)}
        for variable in range(1, self.reduction.formula.variables + 1):
            own = numbers == number_of.get(self.owners.variables[variable])
            anchors = board.anchors(own)
            if not own.any():  # it is a count that two clauses share, and no single cell shows it
                lines = np.reshape(board.signal.paths.get(self.owners.variables[variable], []), (-1, 2, 2))
                anchors = marks.in_lane(self.puzzle, (lines.mean(axis=1) + board.offset).round())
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
        board: BoardPicture,
        variables: Sequence[Label],
        failing: Collection[int] = (),
        only_failing: bool = False,
        reserved: Sequence[Item] = (),
    ) -> Drawing:
        """A gadget has its name on it, if there is room between its clues. All other names stand in the margin."""
        if len(variables) + (len(failing) if only_failing else len(self.gadgets)) > _MOST_LABELS:
            return board.drawing()
        names = list(self._gadget_labels(failing, only_failing))
        if only_failing or board.width * board.height > _MOST_CELLS_FOR_TAGS:
            return with_labels(board, [*variables, *(name for name, _ in names)], self.size)
        pitch = self.reduction.stats.get("pitch")
        size = min(self.size, pitch / 4) if pitch else self.size
        least = 0.7 * self.size if len(names) <= _FEW_NAMES or not pitch else 0
        tags = NameTags(board._replace(printed=[*board.printed, *reserved]), size, least)
        in_margin = [name for name, area in names if not (area and tags.place(name, area))]
        return with_labels(board.marked(tags.items), [*variables, *in_margin], self.size)

    def outlined(self, board: BoardPicture, failing: Sequence[int] = ()) -> BoardPicture:
        """With each gadget shaded and outlined. The wires run over the shade."""
        return board._replace(marks=[*self.shades(failing), *board.marks, *self.outlines()])


def annotated_board(
    reduction: Reduction, cells: Array | None, tint: bool, colour: bool, assignment: Sequence[int] | None
) -> Annotated:
    puzzle = reduction.puzzle
    period = reduction.stats.get("pitch", 0)
    failing = [] if assignment is None else reduction.formula.broken(assignment)
    overlay = Overlay(reduction, colour)
    violations = puzzle.violations(cells) if failing and cells is not None else []
    variables: list[Label] = []
    key: list[KeyEntry] = []
    reserved: list[Item] = []
    if tint:
        board = overlay.signal_board(cells)
        moving = board.moving_items(board.values_in(cells), colour)
        picture = overlay.outlined(board.draw(moving, colour, period), failing)
        variables += overlay.variable_labels(board, assignment)
        key += overlay.key(board, cells is not None)
        reserved = board.room()  # so that a name stays where it is when a variable flips
    else:
        picture = draw_board(puzzle, cells, period, colour)
    if violations:
        is_broken = np.any([violation.mask for violation in violations], axis=0)
        picture = picture.marked(marks.broken(puzzle, np.pad(is_broken, (overlay.header, 0))))
        key += overlay.broken_rules(failing, violations)
    clauses = list(overlay.clause_notes(set(failing), only_failing=not tint))
    return Annotated(overlay.labelled(picture, variables, failing, not tint, reserved), clauses, key, overlay.size)


def draw_reduction(
    reduction: Reduction,
    cells: Array | None,
    tint: bool,
    colour: bool,
    assignment: Sequence[int] | None = None,
    key: bool = True,
) -> Drawing:
    """With an assignment that is no model, the failing clauses and the broken rules are marked, tint or not."""
    if not tint and (assignment is None or not reduction.formula.broken(assignment)):
        return draw_board(reduction.puzzle, cells, reduction.stats.get("pitch", 0), colour).drawing()
    annotated = annotated_board(reduction, cells, tint, colour, assignment)
    return annotated.with_key() if key else annotated.drawing
