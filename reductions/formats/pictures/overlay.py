"""A reduction's board as a circuit: its signal, with every variable, clause, NOT and crossing named."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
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

_MOST_LABELS = 2000  # with more, a board has none
_MOST_MINOR_LABELS = 60  # with more, these are left out
_FEW_NAMES = 20  # they are better in the margin than small; more would crowd it
_MOST_CELLS_FOR_TAGS = 4_000_000
_CLAUSE_SHADE = "#f0e442"
_OUTLINE = "#555555"
_MINOR = 0.72  # the scale of a label that only says what kind of gadget this is
_MOST_NOTES = 60  # clauses that are spelt out
_MOST_NAMED = 5  # clauses that are named beside a broken rule
_GADGETS_OF_KIND = {"xor": "xor gadgets", "one": "exactly-one gadgets"}


class Annotated(NamedTuple):
    """A picture and what goes under it, kept apart so that a page can set the text itself."""

    drawing: Drawing
    clauses: list[str]  # a line for each that is spelt out
    key: list[KeyEntry]
    size: float  # of its labels

    def with_key(self) -> Drawing:
        """All in one drawing: the picture, under it the clauses in columns, and then the key."""
        size = _MINOR * self.size
        longest = max((text_width(line, size) for line in self.clauses), default=1)
        width = min(longest, self.drawing.width)
        lines = [with_paragraph(Drawing(width, 0), line, size) for line in self.clauses]
        table = [in_rows(lines, int(self.drawing.width // width), 0)] if lines else []
        key = [draw_key(self.key, size, self.drawing.width)] if self.key else []
        return in_rows([self.drawing, *table, *key], 1, size / 3)


def _corners(area: Area) -> Array:
    """The corners of cells inside an area, as x and y. If it is too thin for any, each cell's lower right one."""
    inside = np.all(windows(np.pad(area.mask, 1)), axis=0)
    rows, columns = np.nonzero(inside if inside.any() else np.pad(area.mask, (1, 0)))
    points: Array = np.stack([columns + area.x, rows + area.y], axis=1)
    return points


def _areas(zones: Sequence[Zone], header: int) -> list[Area]:
    """The connected areas that some zones cover on the printed board."""
    top = min(zone.top for zone in zones)
    left = min(zone.left for zone in zones)
    bottom = max(zone.top + zone.height for zone in zones)
    right = max(zone.left + zone.width for zone in zones)
    mask = np.zeros((bottom - top, right - left), bool)
    for zone in zones:
        row, column = zone.top - top, zone.left - left
        mask[row : row + zone.height, column : column + zone.width] = True
    parts, count = label(mask)
    return [Area(left + header, top + header, parts == number) for number in range(1, count + 1)]


def _without_wires(zones: Iterable[Zone]) -> list[Zone]:
    return [zone for zone in zones if not zone.variable]


class Overlay:
    """Draws the marks and names that explain a reduction's board.

    In its methods, `assignment` has a literal for each variable, and `failing` the indices of the clauses that fail.

    Attributes:
        gadgets: the zones of each clause and of each crossing that lowering made.
        size: the type size of the labels. It grows with the board, and shrinks with the number of variables.
    """

    def __init__(self, reduction: Reduction, colour: bool = True) -> None:
        self.reduction = reduction
        self.puzzle = reduction.puzzle
        self.colour = colour
        self.owners = Owners(reduction)
        self.header = reduction.kind.header
        self.gadgets = {owner: zones for owner, zones in self.owners.zones.items() if not owner.variable}
        self.gadgets.pop(Owner(), None)
        if reduction.construction.has_bands:  # there a gadget's inner wires run the length of the board
            self.gadgets = {owner: _without_wires(zones) for owner, zones in self.gadgets.items()}
        height, width = reduction.construction.shape
        crowd = 1 + reduction.formula.variables / 60
        self.size = max(max(height, width / 1.2) / 30 / crowd, 0.5)

    @cached_property
    def _minor_gadgets(self) -> list[tuple[Owner, str, Zone]]:
        """The gadgets that get only a small label, each with its text: a clause's gates, NOTs and crossings."""
        reduction, owners = self.reduction, self.owners
        found = []
        for owner, zones in self.gadgets.items():
            if len(zones) > 1 and owner.clause >= 0:
                gates = [zone for zone in zones if self._relation_kind(zone) == "gate"]
                found += [(owner, owners.part(gate.relation).name, gate) for gate in gates]
        for zone, role, literals, *_ in reduction.construction.gadgets(reduction.network.relations):
            if zone.relation < 0 and role == "crossing":
                found.append((Owner(), owners.crossing_name(tuple(map(abs, literals[:2]))), zone))
            elif zone.relation < 0 and role == "not":
                found.append((owners.variables[abs(literals[0])], "NOT", zone))
        return found

    def _relation_kind(self, zone: Zone) -> str:
        """The kind of the relation that a zone serves. It is empty for a wire."""
        return "" if zone.variable else self.reduction.network.relations[zone.relation].kind

    def _fails(self, owner: Owner, failing: Collection[int]) -> bool:
        return not set(failing).isdisjoint(self.owners.clauses(owner))

    def shades(self, failing: Sequence[int] = ()) -> Iterator[Item]:
        """A pale wash on each gadget: yellow for a clause, grey for a crossing, and the fault's colour if it fails."""
        for owner, zones in self.gadgets.items():
            if self._fails(owner, failing):
                fill, opacity = FAULT, 0.12
            elif owner.clause >= 0:
                fill, opacity = _CLAUSE_SHADE, 0.2
            else:
                fill, opacity = GREY, 0.12
            boxes = [(zone.left + self.header, zone.top + self.header, zone.width, zone.height) for zone in zones]
            yield Group(f"shade {self.owners.tags(owner)}", [Rects(boxes, fill, opacity)])

    def _anchors(self, area: Area) -> Array:
        """The points at which a leader to an area may end."""
        return marks.in_lane(self.puzzle, _corners(area))

    def outlines(self) -> Iterator[Item]:
        """A line round each gadget. It is dashes on white, which show on black cells too."""
        width = min(self.size / 10, marks.widest_line(self.puzzle))
        areas = [(owner, _areas(zones, self.header)) for owner, zones in self.gadgets.items()]
        areas += [(owner, _areas([zone], self.header)) for owner, _, zone in self._minor_gadgets]
        if self.reduction.construction.has_bands:
            for owner, zones in self.gadgets.items():
                areas += [(owner, _areas([zone], self.header)) for zone in zones[1:]]
        for owner, found in areas:
            lines = np.concatenate([marks.contour(self.puzzle, mask) + np.tile((x, y), 2) for x, y, mask in found])
            ink = owner.colour(self.colour) if owner.variable else _OUTLINE
            dashes = [Segments(lines, PAPER, width), Segments(lines, ink, width, dashed=True)]
            yield Group(self.owners.tags(owner), dashes)

    def _crossing_lines(self, owner: Owner) -> list[str]:
        """The lines of a crossing's label: its name, and what it is made of if that is several gadgets."""
        kinds = [kind for kind in map(self._relation_kind, self.gadgets[owner]) if kind]
        name = self.owners.crossing_name(self.owners.crossed[owner.crossing])
        if len(kinds) <= 1:
            return [name]
        parts = _GADGETS_OF_KIND.get(kinds[0], "gadgets") if len(set(kinds)) == 1 else "gadgets"
        return [name, f"made of {len(kinds)} {parts}"]

    def _gadget_labels(self, failing: Collection[int], only_failing: bool) -> Iterator[tuple[Label, Area | None]]:
        """The gadgets' labels. Each comes with its gadget's area if it is short enough to stand there."""
        for owner, zones in self.gadgets.items():
            fails = self._fails(owner, failing)
            if only_failing and not fails:
                continue
            tags = self.owners.tags(owner)
            stroke, fill = (FAULT, FAULT_PALE) if fails else (INK, PALE)
            name = clause_names(self.owners.clauses(owner), failing)
            for number, area in enumerate(_areas(zones, self.header)):
                if name:
                    yield Label(tags, [name], self._anchors(area), stroke, fill), area
                else:
                    lines = self._crossing_lines(owner)
                    lines = [f"more of the {lines[0]}"] if number else lines
                    yield Label(tags, lines, self._anchors(area), stroke, fill, scale=_MINOR), None
        if only_failing or len(self._minor_gadgets) > _MOST_MINOR_LABELS:
            return
        for owner, text, zone in self._minor_gadgets:
            (area,) = _areas([zone], self.header)
            minor = Label(self.owners.tags(owner), [text], self._anchors(area), owner.colour(self.colour), scale=_MINOR)
            is_crossing = owner == Owner()
            yield minor, (None if is_crossing else area)

    def clause_notes(self, failing: Collection[int], only_failing: bool = False) -> Iterator[str]:
        """A line that spells out each clause. If there are many, only those that fail have one."""
        formula = self.reduction.formula
        hosts = {index: owner for owner in self.gadgets for index in self.owners.clauses(owner)}
        shown = sorted(failing) if only_failing or len(hosts) > _MOST_NOTES else range(len(formula.clauses))
        for index in shown:
            line = clause_line(formula, index)
            if index in failing:
                line += " fails"
            if index in hosts:
                yield line + self._gate_note(index, hosts[index])
            else:
                yield f"{line} (always true: no gadget)"

    def _gate_note(self, clause: int, host: Owner) -> str:
        """If a clause's gadget is a single gate, a note that says so and names the other clauses in it."""
        zones = _without_wires(self.gadgets[host])
        if len(zones) != 1 or self._relation_kind(zones[0]) != "gate":
            return ""
        gate = self.owners.part(zones[0].relation).name
        others = listed([f"C{other + 1}" for other in self.owners.clauses(host) if other != clause])
        return f" (in one {gate} with {others})" if others else f" (in one {gate})"

    def key(self, board: SignalBoard, filled: bool) -> Iterator[KeyEntry]:
        """The entries of the key for a board with its signal, filled in or not."""
        yield from signal_entries([board], filled, self.colour)
        if any(owner.clause >= 0 for owner in self.gadgets):
            yield gadget_entry(_CLAUSE_SHADE, "a clause's gadget")

    def broken_rules(self, failing: Sequence[int], violations: Sequence[Violation]) -> Iterator[KeyEntry]:
        """An entry of the key for each broken rule, with the clauses that break it if they are few."""
        blamed = rules_by_clause(self.owners, failing, violations)
        for violation in violations:
            names = [f"C{index + 1}" for index, rules in blamed.items() if violation.rule in rules]
            where = f" at {listed(names)}" if 0 < len(names) <= _MOST_NAMED else ""
            yield broken_entry(self.puzzle, f"this rule is broken{where}: {violation.text}")

    def variable_label(self, variable: int, anchors: Array, assignment: Sequence[int] | None) -> Label:
        """A variable's name, and its value if there is an assignment, with a leader to one of `anchors`."""
        owner = self.owners.variables[variable]
        value = "" if assignment is None else f" = {int(assignment[variable - 1] > 0)}"
        lines = [owner.name(self.reduction.formula) + value]
        return Label(f"name {owner.tag}", lines, anchors, owner.colour(self.colour), is_round=True)

    def zone_anchors(self, variable: int) -> Array:
        """The points in a variable's largest zone at which its leader may end."""
        zones = self.owners.zones.get(self.owners.variables[variable])
        if not zones:
            return np.zeros((0, 2))
        largest = max(reversed(zones), key=lambda zone: zone.height * zone.width)  # the last of equals
        return self._anchors(_areas([largest], self.header)[0])

    def variable_labels(self, board: SignalBoard, assignment: Sequence[int] | None) -> Iterator[Label]:
        """A label for each variable of the formula, with a leader to its wire."""
        numbers = board.signal.owner[board.moving]
        number_of = {owner: number for number, owner in enumerate(board.signal.owners)}
        for variable in range(1, self.reduction.formula.variables + 1):
            owner = self.owners.variables[variable]
            own = numbers == number_of.get(owner)
            if board.signal.strips:
                anchors = self.zone_anchors(variable)
            elif own.any():
                anchors = board.anchors(own)
            else:  # it is a count that two clauses share, and no single cell shows it
                lines = np.reshape(board.signal.paths.get(owner, []), (-1, 2, 2))
                anchors = marks.in_lane(self.puzzle, (lines.mean(axis=1) + board.offset).round())
            yield self.variable_label(variable, anchors, assignment)

    def signal_board(self, cells: Array | None) -> SignalBoard:
        """The board with its signal. `cells` is any answer, from which the fixed places are taken."""
        signal = trace(self.owners)
        states = signal.states.copy()
        # Within a gadget a cell depends on more than its own wire, so there it shows no other value.
        for zones in self.gadgets.values():
            for zone in _without_wires(zones):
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
        """Add the names to a board. A gadget's stands on it if there is room, and all others in the margin.

        Args:
            board: the picture so far.
            variables: the variables' labels.
            failing: the clauses whose labels have the fault's colour.
            only_failing: whether to name no other gadgets. All names then stand in the margin.
            reserved: further shapes that a name on the board must keep clear of.
        """
        gadget_count = len(failing) if only_failing else len(self.gadgets)
        if len(variables) + gadget_count > _MOST_LABELS:
            return board.drawing()
        names = list(self._gadget_labels(failing, only_failing))
        if only_failing or board.width * board.height > _MOST_CELLS_FOR_TAGS:
            return with_labels(board, [*variables, *(name for name, _ in names)], self.size)
        pitch = self.reduction.stats.get("pitch")
        size = min(self.size, pitch / 4) if pitch else self.size
        least = 0.7 * self.size if len(names) <= _FEW_NAMES or not pitch else 0
        tags = NameTags(board._replace(printed=[*board.printed, *reserved]), size, least)
        in_margin = []
        for name, area in names:
            if area is None or not tags.place(name, area):
                in_margin.append(name)
        return with_labels(board.marked(tags.items), [*variables, *in_margin], self.size)

    def outlined(self, board: BoardPicture, failing: Sequence[int] = ()) -> BoardPicture:
        """A board with each gadget shaded and outlined. The wires run over the shade."""
        return board._replace(marks=[*self.shades(failing), *board.marks, *self.outlines()])


def annotated_board(
    reduction: Reduction, cells: Array | None, tint: bool, colour: bool, assignment: Sequence[int] | None
) -> Annotated:
    """A reduction's board with its names, and the text that goes under it.

    Args:
        reduction: whose board it is.
        cells: an answer to fill in.
        tint: whether to show the signal and name every part. If not, only what fails is marked.
        colour: whether the variables have colours.
        assignment: a literal for each variable, for which `cells` was filled in.
    """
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
    drawing = overlay.labelled(picture, variables, failing, only_failing=not tint, reserved=reserved)
    return Annotated(drawing, clauses, key, overlay.size)


def draw_reduction(
    reduction: Reduction,
    cells: Array | None,
    tint: bool,
    colour: bool,
    assignment: Sequence[int] | None = None,
    key: bool = True,
) -> Drawing:
    """A reduction's board in one drawing. The arguments are as for `annotated_board`, and `key` adds its text.

    With an assignment that is no model, the failing clauses and the broken rules are marked, tint or not.
    """
    if not tint and (assignment is None or not reduction.formula.broken(assignment)):
        return draw_board(reduction.puzzle, cells, reduction.stats.get("pitch", 0), colour).drawing()
    annotated = annotated_board(reduction, cells, tint, colour, assignment)
    return annotated.with_key() if key else annotated.drawing
