"""The part of a board that an exercise shows: what is fixed is filled in, and the open places stand out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reductions.formats.pictures import marks
from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import INK, Drawing, in_grey
from reductions.formats.pictures.moving_places import plain_signal
from reductions.formats.pictures.signals import ON_PAPER, SignalBoard, Window
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.reasoning.facts import Fact, Place
from reductions.puzzles.reasoning.wording import Narrator
from reductions.support.errors import plural
from reductions.support.grid import Array, Cell
from reductions.teaching.why_figures import with_coordinates

FIGURE_MM = (190, 180)  # the room on a page, across and down
# The smallest cell in which a student can write, for each kind of answer.
_WRITING_MM = {"shading": 4.5, "walls": 5.5, "lines": 5.5, "choice": 7, "digits": 7}
_SMALLEST_CLUE_MM = 7.05 * 25.4 / 72  # just over 7 points
_MARGINS = 4, 3  # cells round what bears on the open places, the better first
_FRAME = 2  # cells, for the names of rows and columns


class Indicator(NamedTuple):
    """A probe, by which a student reads a variable off the board: it is 1 just if a place has a value."""

    name: str
    place: Place
    value: int


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A window on a filled board, with some places left open for the student."""

    puzzle: Puzzle
    stacked: Array  # an answer, by plane, row and column
    is_open: Array  # the places of it that are not shown
    window: Window
    probes: tuple[Indicator, ...] = ()

    @classmethod
    def whole(cls, puzzle: Puzzle, stacked: Array, is_open: Array) -> Excerpt:
        height, width = (side + puzzle.header for side in puzzle.extent)
        return cls(puzzle, stacked, is_open, (0, 0, height, width))

    def around(self, cells: Sequence[Cell] | Array, margin: int) -> Excerpt:
        """Set the window to the box round some cells, with a margin."""
        header = self.puzzle.header
        top, left = np.maximum(np.min(cells, axis=0) + header - margin, 0).tolist()
        bottom, right = (np.minimum(np.max(cells, axis=0) + 1 + margin, self.puzzle.extent) + header).tolist()
        return replace(self, window=(top, left, bottom - top, right - left))

    def glance(self, probe: Indicator, margin: int) -> Excerpt:
        """Cut the excerpt down to what lies round one probe.

        The open places further off are left out, or they would be drawn over the page.
        """
        _, row, column = probe.place
        rows, columns = np.indices(self.is_open.shape[1:])
        is_near = (abs(rows - row) <= margin) & (abs(columns - column) <= margin)
        return replace(self.around([probe.place[1:]], margin), is_open=self.is_open & is_near, probes=(probe,))

    def on_a_page(self, cells: Sequence[Cell]) -> Excerpt | None:
        """An excerpt that shows some cells and fits on a page, or None if there is none.

        The present window is kept if it fits and is not much larger than needed.
        """
        options = [self.around(cells, margin) for margin in _MARGINS]
        if math.prod(self.window[2:]) < 2 * math.prod(options[0].window[2:]):
            options.insert(0, self)
        return next((option for option in options if option.fits(writing=True)), None)

    def fits(self, writing: bool) -> bool:
        """Whether the window fits on a page with legible clues and, if `writing`, with cells that one can write in."""
        printout = self.puzzle.printout().cropped(*self.window)
        type_size = 0.42 if self.puzzle.header else 0.6  # of the smallest clue, as `printed_board.py` has it
        largest_clue = max(layer.max() for layer in (printout.clue, printout.corner, printout.across, printout.down))
        shrinkage = 0.5 if largest_clue >= 100 else 1  # at worst, since long numbers are set smaller
        cell_mm = _SMALLEST_CLUE_MM / type_size / shrinkage
        if writing:
            cell_mm = max(cell_mm, _WRITING_MM[self.puzzle.answer.name])
        _, _, height, width = self.window
        return all((side + _FRAME) * cell_mm <= room for side, room in zip((width, height), FIGURE_MM))

    @property
    def is_whole(self) -> bool:
        return self.window[2:] == tuple(side + self.puzzle.header for side in self.puzzle.extent)

    @cached_property
    def board(self) -> SignalBoard:
        fixed = self.puzzle.answer.unstacked(self.stacked)
        return SignalBoard(self.puzzle, plain_signal(self.is_open), fixed, self.window, ON_PAPER)

    @cached_property
    def words(self) -> Narrator:
        """Puts facts and steps into words, with cells named as in the window."""
        header = self.puzzle.header
        return Narrator(self.puzzle, (self.window[0] - header, self.window[1] - header))

    @property
    def legend(self) -> str:
        """A sentence for each probe, on how to read its variable."""
        meanings = (
            f"{name} is 1 just if {self.words.facts([Fact(place, (value,))])}." for name, place, value in self.probes
        )
        return " ".join(meanings)

    def draw(self, filled: bool = False) -> Drawing:
        """The excerpt in grey, for print. With `filled`, the open places show their values."""
        values = self.board.values_in(self.puzzle.answer.unstacked(self.stacked) if filled else None)
        return in_grey(self.framed(self.board.draw(self.board.moving_items(values, colour=False))))

    def framed(self, picture: BoardPicture) -> Drawing:
        """Add the names of a picture's rows and columns, and a frame round each probe."""
        places = np.array([probe.place for probe in self.probes], int).reshape(-1, 3)
        frames = marks.frames(self.puzzle, places, self.board.offset, on_paper=True)
        return with_coordinates(picture.marked(frames), INK).drawing()


def without_clue(puzzle: Puzzle, places: Array) -> Array:
    """Narrow a mask to the places on which no number is printed, unless that leaves none."""
    header = puzzle.header
    printout = puzzle.printout().cropped(header, header, *puzzle.extent)
    clear: Array = places & (printout.corner < 0)
    return clear if clear.any() else places


def how_to_read(excerpt: Excerpt) -> str:
    """The sentences that tell a student which places are open, and what the rest of the picture means."""
    puzzle = excerpt.puzzle
    noun, look = ("edge", "three dots") if puzzle.answer.on_edges else ("cell", "a round frame")
    is_shading = puzzle.answer.highest == 1 and not puzzle.answer.thing
    grey = f": grey cells are {puzzle.shaded_word}" if is_shading else ""
    text = f"All but the {plural(excerpt.is_open.sum(), noun)} with {look} is filled in{grey}."
    if not excerpt.is_whole:
        text += " The board goes on beyond the picture, where it is filled in and rules nothing out."
    return text
