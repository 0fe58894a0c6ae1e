"""A board with its signal: what is fixed is faded, and what moves has the colour of its variable."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from reductions.constructions.tracing import FIXED
from reductions.formats.pictures import marks
from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import (
    GREY,
    GRID,
    INK,
    Drawing,
    Group,
    Item,
    Placed,
    Rects,
    Segments,
    brightness,
    paler,
    recoloured,
)
from reductions.formats.pictures.looks import UNKNOWN, PlaceState, numbered_items, state_items
from reductions.formats.pictures.moving_places import Signal
from reductions.formats.pictures.printed_board import THICK, THIN, fills_and_print, grid_lines, outline, vertex_dots
from reductions.puzzles.board.printout import LOOKS, NOTHING, Printout
from reductions.puzzles.board.puzzle import Puzzle
from reductions.rules import AROUND, DOWN, RIGHT
from reductions.rules.expressions import GLOBAL
from reductions.support.grid import Array, shifted, windows

Window = tuple[int, int, int, int]
"""Top, left, height and width, in the printed board."""


class Fading(NamedTuple):
    """How pale the fixed parts of a board are drawn: the share of its ink that each sort keeps.

    Clues and walls that bear on the signal are *live*, and keep all of theirs.
    """

    fills: float
    clues: float
    walls: float
    live_fills: float  # of the board's own cells, such as blocks, that bear on the signal
    shows_givens: bool = False  # whether to cross the fixed, empty places near the signal, which would look open


BEHIND_THE_SIGNAL = Fading(fills=0.25, clues=0.42, walls=0.45, live_fills=0.7)
IN_AN_ARGUMENT = Fading(fills=0.3, clues=0.55, walls=0.8, live_fills=0.8, shows_givens=True)
ON_PAPER = Fading(fills=0.42, clues=0.8, walls=0.8, live_fills=0.8, shows_givens=True)
_BLACK = 40  # the brightness below which a fill is one that the rules call black
_BLACK_AT_LEAST = 0.82  # of its ink stays, or it would be grey, and its white number unreadable
_LEAST_INK = 72  # print is not faded to less than this darkness, of 255
_NEAR = 3  # cells from the signal, within which givens are shown
_WALLS = "right", "below", "left", "top"  # layers of a printout
_CLUES = "clue", "corner", "symbol"


def states_text(puzzle: Puzzle) -> str:
    """A sentence that tells the reader what the looks of the moving places mean in one answer."""
    answer = puzzle.answer
    if answer.name == "digits":
        return "A digit that can change is white on a solid cell."
    if answer.highest > 1:
        return f"A cell with a ring has no {answer.thing}."
    if answer.on_edges:
        return f"A bold edge is a {answer.thing}, and one with a ring is not."
    if answer.thing:
        return f"A cell with a bold frame has a {answer.thing}, and one with a ring has none."
    return f"A solid cell is {puzzle.shaded_word}, and one with a ring is white."


def givens_text(puzzle: Puzzle) -> str:
    """A sentence that tells the reader what the crosses on given places mean. Empty for a puzzle of digits."""
    answer = puzzle.answer
    if answer.name == "digits":
        return ""
    state = f"has no {answer.thing}" if answer.thing else "is white"
    return f"A small grey × is given: that {'edge' if answer.on_edges else 'cell'} {state}."


def _faded_fill(colour: str, strength: float) -> str:
    return paler(colour, max(strength, _BLACK_AT_LEAST) if brightness(colour) < _BLACK else strength)


def _faded_ink(colour: str, strength: float) -> str:
    """Fade a colour of the print. What is pale already fades less, or it would vanish on the band of a wire."""
    darkness = max(255 - brightness(colour), 1)
    least_strength = _LEAST_INK / darkness
    return paler(colour, min(max(strength, least_strength), 1))


def _faded_print(items: Sequence[Item], fading: Fading) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Placed):
            yield item._replace(drawing=replace(item.drawing, items=list(_faded_print(item.drawing.items, fading))))
        else:
            is_wall = isinstance(item, Segments) and item.width == THICK
            yield from recoloured([item], partial(_faded_ink, strength=fading.walls if is_wall else fading.clues))


def _without(printout: Printout, layers: Sequence[str], where: Array | bool = True) -> Printout:
    """A copy of a printout with some layers emptied, on the cells of `where` or on all."""
    return printout._replace(**{name: np.where(where, NOTHING, getattr(printout, name)) for name in layers})


class SignalBoard:
    """Draws a board with its signal, or a window on it.

    Arrays of values have an entry for each moving place, in the order of `places`.

    Attributes:
        moving: by plane, row and column, whether a place moves.
        places: a row of plane, row and column for each moving place.
        offset: leads from a place's column and row to its cell's x and y in the window.
        corners: that x and y, for each moving place.
        fixed: by plane, row and column, the values of the places that do not move, and 0 for the others. They are taken
            from the argument `fixed`, which is any answer, or None for an empty board.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        signal: Signal,
        fixed: Array | None,
        window: Window | None = None,
        fading: Fading = BEHIND_THE_SIGNAL,
    ) -> None:
        self.fading = fading
        self.puzzle = puzzle
        self.signal = signal
        self.header = puzzle.header
        self.window = window or (0, 0, *np.add(puzzle.extent, self.header).tolist())
        self.moving = signal.owner != FIXED
        self.places = np.argwhere(self.moving)
        top, left, _, _ = self.window
        self.offset = np.array([self.header - left, self.header - top])
        self.corners = self.places[:, [2, 1]] + self.offset
        answer = puzzle.answer
        self.fixed = answer.stacked(np.zeros(puzzle.extent, np.uint8) if fixed is None else fixed) * ~self.moving
        self._printout = puzzle.printout(answer.unstacked(self.fixed))

    def states(self, values: Array) -> Array:
        """A row of `PlaceState` for each moving place, given its value."""
        low, high = self.signal.states[:, self.moving]
        has_other = ((values == low) | (values == high)) & (self.puzzle.answer.name == "digits")
        other = np.where(has_other, np.where(values == low, high, low), 0)
        return np.stack([self.places[:, 0], values, other, self._has_clue], axis=1)

    @cached_property
    def _printed(self) -> Array:
        """For each cell of the printout, whether a clue is written on it."""
        printed: Array = (self._printout.clue != NOTHING) | (self._printout.corner != NOTHING)
        printed |= np.isin(self._printout.symbol, [look.number for look in LOOKS if look.text])
        return printed

    @cached_property
    def _has_clue(self) -> Array:
        """For each moving place, whether it is a cell that can be shaded and has a clue."""
        found: Array = self._printed[self.places[:, 1] + self.header, self.places[:, 2] + self.header]
        return found & (self.puzzle.answer.name == "shading")

    def room(self) -> list[Item]:
        """Shapes that stand for the room which the moving places need: their looks if all have the value 1."""
        return self.moving_items(np.ones(len(self.places), int), colour=False)

    def anchors(self, chosen: Array) -> Array:
        """The points at which a leader to the moving places of the mask `chosen` may end."""
        if not marks.lane(self.puzzle):
            return np.concatenate([self.corners[chosen] + step for step in product((0, 1), repeat=2)])
        return marks.in_lane(self.puzzle, np.ceil(self.puzzle.answer.centres(self.places[chosen]) + self.offset))

    def values_in(self, cells: Array | None) -> Array:
        """The value of each moving place in an answer. With no answer, all are UNKNOWN."""
        if cells is None:
            return np.full(len(self.places), UNKNOWN)
        values: Array = self.puzzle.answer.stacked(cells)[self.moving].astype(int)
        return values

    def moving_items(self, values: Array, colour: bool, chosen: Array | slice = slice(None)) -> list[Item]:
        """The looks of the moving places, or of some of them."""
        # Places with the same owner and state share one drawing.
        rows = np.c_[self.signal.owner[self.moving], self.states(values)][chosen]
        keys, key_index = np.unique(rows, axis=0, return_inverse=True)
        key_index = key_index.ravel()
        sorted_corners = self.corners[chosen][key_index.argsort(kind="stable")]
        corners_by_key = np.split(sorted_corners, np.bincount(key_index).cumsum()[:-1])
        items: list[Item] = []
        for (number, *state), points in zip(keys.tolist(), corners_by_key):
            owner = self.signal.owners[number]
            look = Drawing(1, 1, state_items(self.puzzle, PlaceState(*state), owner.colour(colour)))
            items.append(Group(self.signal.tags(owner), [Placed(look, points)]))
        return items

    @cached_property
    def _live(self) -> Printout:
        """The clues and walls that bear on the signal: at the moving places, and where those can break a rule."""
        puzzle = self.puzzle
        answer = puzzle.answer
        local = [node for node in puzzle.statements.values() if node.operation not in GLOBAL]
        live = self.moving.any(axis=0) & (not answer.on_edges)
        for value in 0, 1:
            cells = answer.unstacked(np.where(self.moving, value, self.fixed))
            for violations in puzzle.evaluate(local, cells):
                live |= violations
        live = np.pad(live, (self.header, 0))
        beside, above = shifted(live, RIGHT), shifted(live, DOWN)
        printout = puzzle.printout()
        # For each layer, the cells on which it is kept. Sums, walls and vertices bear on neighbouring cells too.
        wanted = Printout(*[live] * len(printout))._replace(
            across=beside,
            down=above,
            right=live | beside,
            below=live | above,
            vertex=np.any(windows(np.pad(live, (1, 0))), axis=0),
        )
        return Printout(*(np.where(mask, layer, NOTHING) for mask, layer in zip(wanted, printout)))

    def _givens(self) -> Iterator[Item]:
        """A small cross on each place near the signal that is fixed and empty."""
        answer = self.puzzle.answer
        near = self.moving.any(axis=0)
        for _ in range(1 if answer.on_edges else _NEAR):
            near = near | np.any([shifted(near, step) for step in AROUND], axis=0)
        is_given = self.puzzle.open_places & near & ~self.moving & (self.fixed == 0)
        if not answer.on_edges:
            is_given &= ~self._printed[self.header :, self.header :]
        centres = answer.centres(np.argwhere(is_given)) + self.offset
        _, _, height, width = self.window
        is_in_window = ((centres >= 0) & (centres <= (width, height))).all(axis=1)
        centres = centres[is_in_window]
        if len(centres):
            arms = np.tile(centres, 2)[:, None] + 0.09 * np.array([(-1, -1, 1, 1), (-1, 1, 1, -1)])
            yield Segments(arms.reshape(-1, 4), GREY, 0.045)

    def _wires(self, colour: bool) -> Iterator[Item]:
        """A pale band along each wire, in its owner's colour."""
        opacity = 0.18 if self.puzzle.answer.on_edges else 0.28
        for owner, lines in self.signal.paths.items():
            band = Segments(np.add(lines, np.tile(self.offset, 2)), owner.colour(colour), 0.8, opacity=opacity)
            yield Group(self.signal.tags(owner), [band])
        for owner, boxes in self.signal.strips.items():
            strip = Rects(np.add(boxes, [*self.offset, 0, 0]), owner.colour(colour), opacity)
            yield Group(self.signal.tags(owner), [strip])

    def _taps(self, colour: bool) -> Iterator[Item]:
        """Outline each tap: a strip of one row that branches off a wire, with a count and no cells of its own."""
        inset = marks.lane(self.puzzle) * np.array([1, 1, -2, -2])
        for owner, boxes in self.signal.strips.items():
            taps = [(x, y, width, height) for x, y, width, height in boxes if x > 0 and height == 1]
            if taps:
                placed = [np.add(tap, [*self.offset, 0, 0]) + inset for tap in taps]
                lines = [line for box in placed for line in outline(*box)]
                outlines = Segments(lines, owner.colour(colour), marks.widest_line(self.puzzle))
                yield Group(self.signal.tags(owner), [outlines])

    def draw(
        self, moving: Sequence[Item], colour: bool = True, period: int = 0, clues_aside: Array | bool = False
    ) -> BoardPicture:
        """The picture of the window: the faded board, the bands of the wires, and the moving places.

        Args:
            moving: the looks of the moving places, as from `moving_items`.
            colour: whether the wires have their owners' colours.
            period: as for `fills_and_print`.
            clues_aside: the cells whose clue is left out, since `moving` brings it along.
        """
        fading = self.fading
        printout = _without(self._printout, _CLUES, clues_aside).cropped(*self.window)
        live = _without(self._live, _CLUES, clues_aside).cropped(*self.window)
        height, width = printout.shape
        fills, _ = fills_and_print(printout, period)
        _, printed = fills_and_print(_without(printout, ["fill"]), period)  # so that a clue is dark on a faded cell
        live_fills, live_printed = fills_and_print(live, period)
        ground = [
            Group("glow", []),
            *recoloured(fills, partial(_faded_fill, strength=fading.fills)),
            *recoloured(live_fills, partial(_faded_fill, strength=fading.live_fills)),
        ]
        if self.puzzle.answer.between_dots:
            printed.insert(0, vertex_dots(width, height))
        else:
            ground.append(Segments(grid_lines(width, height), paler(GRID, 0.5), THIN))
            if self._printout.shape == (height, width):
                printed.insert(0, Segments(outline(0, 0, width, height), INK, THICK))
        givens = list(self._givens()) if fading.shows_givens else []
        clues = Group("clues", [*_faded_print(printed, fading), *live_printed])
        wires = [*self._wires(colour), *self._taps(colour)]
        layers = [Group("moving", moving), clues]
        if self.puzzle.answer.on_edges:  # a bold edge is not cut short by the dot or the wall at its end
            layers.reverse()
        return BoardPicture(width, height, ground, [Group("givens", givens), *layers], wires)

    def draw_numbered(self, values: Array, numbers: Mapping[int, int], colour: bool) -> BoardPicture:
        """The picture with the steps of an argument. `numbers` has those of some moving places, by their index."""
        states = self.states(values)
        owners = self.signal.owner[self.moving]
        corners_are_taken = bool((self._printout.vertex != NOTHING).any())
        clues_aside = np.zeros(self._printout.fill.shape, bool)
        has_number = np.isin(np.arange(len(values)), list(numbers))
        items = self.moving_items(values, colour, ~has_number)
        for index, number in numbers.items():
            state = PlaceState(*states[index].tolist())
            ink = self.signal.owners[owners[index]].colour(colour)
            row, column = (self.places[index, 1:] + self.header).tolist()
            clues_aside[row, column] = state.has_clue
            cell = _without(self._printout.cropped(row, column, 1, 1), ["fill", "vertex", *_WALLS])
            clue = fills_and_print(cell)[1] if state.has_clue else []
            look = numbered_items(self.puzzle, state, ink, number, clue, corners_are_taken)
            items.append(Placed(Drawing(1, 1, look), [self.corners[index]]))
        return self.draw(items, colour, clues_aside=clues_aside)
