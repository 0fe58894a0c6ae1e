"""A board with its signal: what is fixed is faded, and what moves has the colour of its variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from reductions.board.puzzle import Puzzle
from reductions.board.sheet import LOOKS, NOTHING, TRIANGLES, Sheet
from reductions.constructions.tracing import FIXED
from reductions.grid import Array, shifted, windows
from reductions.pictures.boards import THICK, fills_and_marks, grid, look_items, outline
from reductions.pictures.drawing import (
    GREY,
    GRID,
    INK,
    PAPER,
    Badge,
    Drawing,
    Group,
    Item,
    Lines,
    Placed,
    Rects,
    Texts,
    brightness,
    paler,
    recoloured,
)
from reductions.pictures.icons import icon
from reductions.pictures.tracing import Signal
from reductions.rules import AROUND, DOWN, RIGHT
from reductions.rules.expressions import GLOBAL

UNKNOWN = -1
Window = tuple[int, int, int, int]
"""Top, left, height and width, in the printed board."""


class Fading(NamedTuple):
    """The share of its ink that is left to what is fixed."""

    fills: float
    marks: float
    live_fills: float
    live_walls: float
    shows_givens: bool = False  # the places near the signal that are fixed and empty, which would look open


BEHIND_THE_SIGNAL = Fading(0.2, 0.33, 0.7, 0.6)
IN_AN_ARGUMENT = Fading(0.3, 0.45, 0.7, 0.6, shows_givens=True)
ON_PAPER = Fading(0.42, 0.8, 0.8, 1, shows_givens=True)
_BLACK = 40  # the brightness of a fill that the rules call black
_BLACK_AT_LEAST = 0.82  # of its ink stays, or it would be grey, and its white number unreadable
_NEAR = 3  # cells


class State(NamedTuple):
    """All that decides how a moving place is drawn, but for its colour."""

    plane: int
    value: int  # or UNKNOWN
    other: int  # the digit that it has when its wire flips, or 0
    has_clue: int


def state_items(puzzle: Puzzle, state: State, colour: str) -> list[Item]:
    """On one cell. What is there is solid, and what could be there is a ring or a small digit."""
    if puzzle.answer.on_edges:
        (middle,) = puzzle.answer.centres(np.array([[state.plane, 0, 0]]))
        start, end = np.floor(middle), np.ceil(middle)
        if state.value == 1:
            return [Lines([(*start, *end)], colour, 0.3)]
        dots = [np.tile(start + share * (end - start), 2) for share in (0.2, 0.5, 0.8)]
        if state.value == UNKNOWN:
            return [Lines(dots, colour, 0.15)]
        x, y = (start + end) / 2
        return [Badge(x, y, 0.26, 0.26, 0.13, PAPER, colour, 0.08)]
    if state.value == UNKNOWN:
        frame = Badge(0.5, 0.5, 0.8, 0.8, 0.18, PAPER, colour, 0.06)
        tint = (
            [] if colour == INK else [Rects([(0.14, 0.14, 0.72, 0.72)], colour, 0.15)]
        )  # in grey it would look shaded
        return [Rects([(0.02, 0.02, 0.96, 0.96)], PAPER), frame, *tint]
    if puzzle.answer.name == "digits":
        hint = [Texts([(0.8, 0.76)], [str(state.other)], 0.34, PAPER)] if state.other else []
        digit = Texts([(0.42 if hint else 0.5, 0.5)], [str(state.value)], 0.78, PAPER, bold=True)
        return [Badge(0.5, 0.5, 0.88, 0.88, 0.12, colour, colour), digit, *hint]
    if not state.value:
        side = 0.84 if state.has_clue else 0.44
        ring = Badge(0.5, 0.5, side, side, side / 2, PAPER, colour, 0.11)
        return [Rects([(0.04, 0.04, 0.92, 0.92)], PAPER, 0.6), ring]
    looks = puzzle.answer.looks[state.value - 1 : state.value]
    if looks and looks[0].icon in TRIANGLES:  # in white on a solid cell, it would be the opposite triangle
        return [Rects([(0, 0, 1, 1)], PAPER), *icon(looks[0].icon, colour).items]
    items: list[Item] = [Badge(0.5, 0.5, 0.9, 0.9, 0.15, colour, colour)]
    if looks and looks[0].icon:  # in its own colours, or a bulb would look like a black cell
        inner = Badge(0.5, 0.5, 0.7, 0.7, 0.08, PAPER, PAPER, 0.01)
        return [*items, inner, Placed(Drawing(1, 1, look_items(looks[0], np.zeros((1, 2)))), [(0.06, 0.06)], 0.88)]
    if state.has_clue:  # light enough for its number, but a white patch would turn the cell into a ring
        items.append(Rects([(0.16, 0.16, 0.68, 0.68)], PAPER, 0.5))
    for look in looks:
        items += look_items(replace(look, ink=PAPER), np.zeros((1, 2)))
    return items


def states_text(puzzle: Puzzle) -> str:
    """What the looks of the moving places mean in one answer."""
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
    answer = puzzle.answer
    if answer.name == "digits":
        return ""
    state = f"has no {answer.thing}" if answer.thing else "is white"
    return f"A small grey × is given: that {'edge' if answer.on_edges else 'cell'} {state}."


def key_text(puzzle: Puzzle, filled: bool) -> str:
    """How to read the picture."""
    answer = puzzle.answer
    if not filled:
        moving = "Dotted edges" if answer.on_edges else "Framed cells"
        return f"{moving} move with the variables. The answer is the same everywhere else."
    word = f"a {answer.thing}" if answer.thing else puzzle.shaded_word
    if answer.name == "digits":
        return "Solid cells move. On a wire, a small digit is the one for its other value. All else never changes."
    look = "Bold" if answer.on_edges else "Coloured" if answer.highest > 1 else "Framed" if answer.thing else "Solid"
    return f"{look}: {word} now. Ring: {word} for other values. All else never changes."


def _faded_fill(colour: str, strength: float) -> str:
    return paler(colour, max(strength, _BLACK_AT_LEAST) if brightness(colour) < _BLACK else strength)


def _walls_paler(items: Sequence[Item], strength: float) -> list[Item]:
    changed = []
    for item in items:
        if isinstance(item, Placed):
            item = item._replace(drawing=replace(item.drawing, items=_walls_paler(item.drawing.items, strength)))
        changed.append(item._replace(colour=paler(item.colour, strength)) if isinstance(item, Lines) else item)
    return changed


class SignalBoard:
    """Draws a window on a board, or all of it. `fixed` is any answer, of which the moving places are not used."""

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
        self.offset = np.array([self.header - self.window[1], self.header - self.window[0]])  # to x and y
        self.corners = self.places[:, :0:-1] + self.offset
        kind = puzzle.answer
        self.fixed = kind.stacked(np.zeros(puzzle.extent, np.uint8) if fixed is None else fixed) * ~self.moving
        self._sheet = puzzle.sheet(kind.unstacked(self.fixed))

    def states(self, values: Array) -> Array:
        """A row of `State` for each moving place, given its value."""
        low, high = self.signal.states[:, self.moving]
        other = np.where(values == low, high, low) * (self.puzzle.answer.name == "digits")
        other *= (values == low) | (values == high)
        return np.stack([self.places[:, 0], values, other, self._has_clue], axis=1)

    @cached_property
    def _printed(self) -> Array:
        printed: Array = (self._sheet.clue != NOTHING) | (self._sheet.corner != NOTHING)
        printed |= np.isin(self._sheet.symbol, [look.number for look in LOOKS if look.text])
        return printed

    @cached_property
    def _has_clue(self) -> Array:
        found: Array = self._printed[self.places[:, 1] + self.header, self.places[:, 2] + self.header]
        return found & (self.puzzle.answer.name == "shading")

    def values_in(self, cells: Array | None) -> Array:
        if cells is None:
            return np.full(len(self.places), UNKNOWN)
        values: Array = self.puzzle.answer.stacked(cells)[self.moving].astype(int)
        return values

    def moving_items(self, values: Array, colour: bool) -> list[Item]:
        keys, index = np.unique(np.c_[self.signal.owner[self.moving], self.states(values)], axis=0, return_inverse=True)
        corners = np.split(self.corners[index.ravel().argsort(kind="stable")], np.bincount(index.ravel()).cumsum()[:-1])
        items: list[Item] = []
        for (number, *state), points in zip(keys.tolist(), corners):
            owner = self.signal.owners[number]
            look = Drawing(1, 1, state_items(self.puzzle, State(*state), owner.colour(colour)))
            items.append(Group(self.signal.tags(owner), [Placed(look, points)]))
        return items

    @cached_property
    def _live(self) -> Sheet:
        """The clues and borders that bear on the signal: where the moving places, set wrongly, break a rule."""
        puzzle, kind = self.puzzle, self.puzzle.answer
        local = [node for node in puzzle.statements.values() if node.operation not in GLOBAL]
        live = np.zeros(puzzle.extent, bool)
        for value in 0, 1:
            for violations in puzzle.evaluate(local, kind.unstacked(np.where(self.moving, value, self.fixed))):
                live |= violations
        live = np.pad(live, (self.header, 0))
        beside, above = shifted(live, RIGHT), shifted(live, DOWN)
        sheet = puzzle.sheet()
        wanted = Sheet(*[live] * len(sheet))
        wanted = wanted._replace(across=beside, down=above, right=live | beside, below=live | above)
        wanted = wanted._replace(vertex=np.any(windows(np.pad(live, (1, 0))), axis=0))
        return Sheet(*(np.where(mask, layer, NOTHING) for mask, layer in zip(wanted, sheet)))

    @property
    def weights(self) -> Array:
        """For each printed cell: 0 if the signal does not need it, 1 for a clue that bears on it, and 3 if it moves."""
        live = self._live
        has_clue = np.any([it != NOTHING for it in (live.clue, live.corner, live.across, live.down, live.vertex)], 0)
        has_clue |= np.isin(live.symbol, [look.number for look in LOOKS if look.text])
        weights: Array = has_clue.astype(np.int8)
        for plane, y, x in self.places.tolist():
            for row, column in self.puzzle.answer.cells_at((plane, y, x)):
                weights[max(row, 0) + self.header, max(column, 0) + self.header] = 3
        return weights

    def _givens(self) -> Iterator[Item]:
        kind = self.puzzle.answer
        near = self.moving.any(axis=0)
        for _ in range(1 if kind.on_edges else _NEAR):
            near = near | np.any([shifted(near, step) for step in AROUND], axis=0)
        is_given = self.puzzle.open_places & near & ~self.moving & (self.fixed == 0)
        if not kind.on_edges:
            is_given &= ~self._printed[self.header :, self.header :]
        centres = kind.centres(np.argwhere(is_given)) + self.offset
        centres = centres[((centres >= 0) & (centres <= self.window[:1:-1])).all(axis=1)]
        if len(centres):
            arms = np.tile(centres, 2)[:, None] + 0.09 * np.array([(-1, -1, 1, 1), (-1, 1, 1, -1)])
            yield Lines(arms.reshape(-1, 4), GREY, 0.045)

    def _wires(self, colour: bool) -> Iterator[Item]:
        for owner, lines in self.signal.paths.items():
            band = Lines(np.add(lines, np.tile(self.offset, 2)), owner.colour(colour), 0.8, opacity=0.33)
            yield Group(self.signal.tags(owner), [band])
        for owner, boxes in self.signal.strips.items():
            strip = Rects(np.add(boxes, [*self.offset, 0, 0]), owner.colour(colour), 0.3)
            yield Group(self.signal.tags(owner), [strip])

    def _taps(self, colour: bool) -> Iterator[Item]:
        """A strip of one row that branches off a wire carries a count, with no cells of its own. It is outlined."""
        for owner, boxes in self.signal.strips.items():
            taps = [np.add(box, [*self.offset, 0, 0]) for box in boxes if box[0] > 0 and box[3] == 1]
            if taps:
                lines = Lines([line for tap in taps for line in outline(*tap)], owner.colour(colour), THICK)
                yield Group(self.signal.tags(owner), [lines])

    def draw(
        self,
        moving: Sequence[Item],
        colour: bool = True,
        under: Sequence[Item] = (),
        period: int = 0,
    ) -> Drawing:
        """`moving` are the moving places, and `under` goes below the wires."""
        sheet = self._sheet.cropped(*self.window)
        height, width = sheet.shape
        fills, _ = fills_and_marks(sheet, period)
        unfilled = sheet._replace(fill=np.full_like(sheet.fill, NOTHING))  # so that a mark is dark on a faded cell
        _, marks = fills_and_marks(unfilled, period)
        live_fills, live_marks = fills_and_marks(self._live.cropped(*self.window), period)
        items: list[Item] = [
            *recoloured(fills, partial(_faded_fill, strength=self.fading.fills)),
            *under,
            *recoloured(live_fills, partial(_faded_fill, strength=self.fading.live_fills)),
            *self._wires(colour),
            grid(width, height, paler(GRID, 0.4), self.puzzle.answer.between_dots),
            Group("clues", recoloured(marks, partial(paler, strength=self.fading.marks))),
            Group("givens", list(self._givens()) if self.fading.shows_givens else []),
            Group("moving", moving),
            Group("clues", _walls_paler(live_marks, self.fading.live_walls)),
            *self._taps(colour),
        ]
        if self._sheet.shape == (height, width) and not self.puzzle.answer.between_dots:
            items.append(Lines(outline(0, 0, width, height), paler(INK, 0.6), THICK))
        return Drawing(width, height, items)
