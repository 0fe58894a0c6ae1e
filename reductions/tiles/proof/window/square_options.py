"""What can stand on a square: a tile, a piece of the frame, or nothing at all. All of it comes from the stamper."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from gadgets.tiles import Tile
from reductions.puzzles.board.domains import Planes
from reductions.support.grid import Array
from reductions.tiles.stamper import Stamper

PLACES = BEYOND_START, BEFORE, INSIDE, AFTER, BEYOND_END = range(5)
"""Where a square lies along an axis: off the board, in the frame, among the tiles, and the same again."""

MAY_FOLLOW = {
    BEYOND_START: (BEYOND_START, BEFORE),
    BEFORE: (INSIDE,),
    INSIDE: (INSIDE, AFTER),
    AFTER: (BEYOND_END,),
    BEYOND_END: (BEYOND_END,),
}
"""The places along a row or a column of squares, in their order on every board."""
_PLACE_NAMES = ({BEFORE: "top", INSIDE: "", AFTER: "bottom"}, {BEFORE: "left", INSIDE: "", AFTER: "right"})


@dataclass(frozen=True, eq=False)
class Option:
    """One thing that can stand on a square.

    Attributes:
        place: where it may stand, down the board and across it. Each is one of `PLACES`.
        tile: None for a piece of the frame, and for the nothing beyond it.
        planes: what is given on the square's cells.
        on_board: the square's cells that belong to the board.
        fillings: the stored answer for each truth row, as large as a tile's picture. Without a tile there is one.
        shown: the cells on which the fillings count.
        enclosed: if the answer is lines, a guess for each filling at the square's cells inside them.
        next_place: the place that the next column of squares must have, if it needs a certain one.
    """

    place: tuple[int, int]
    tile: Tile | None
    planes: Planes
    on_board: Array
    fillings: list[Array]
    shown: Array
    enclosed: list[Array]
    next_place: int | None = None

    @property
    def ports(self) -> str:
        return self.tile.ports if self.tile else ""

    def value(self, row: int, side: str) -> int | None:
        """The value of a side's port in the truth row with this index, or None if there is no port."""
        return self.tile.value(row, side) if self.tile else None

    def __str__(self) -> str:
        if self.tile:
            return self.tile.label
        if not self.on_board.any():
            return "-"
        sides = [names[place] for names, place in zip(_PLACE_NAMES, self.place)]
        return "-".join(["frame", *filter(None, sides)])


class _FrameStrip(NamedTuple):
    """The rows of the frame's picture that fall on one row of squares, or the same for columns."""

    place: int
    lines: slice
    next_place: int | None = None  # that must follow it


def options_of(stamper: Stamper) -> list[Option]:
    """All that a square can hold on any board of a set: first the tiles, then the frame and what lies beyond it."""
    options = [_tile_option(stamper, tile) for tile in stamper.tiles.tiles.values()]
    for down, across in product(_frame_strips(stamper, 1), _frame_strips(stamper, stamper.columns)):
        if (down.place, across.place) != (INSIDE, INSIDE):
            options.append(_frame_option(stamper, down, across))
    return options


def _tile_option(stamper: Stamper, tile: Tile) -> Option:
    pitch = stamper.pitch
    fillings = [stamper.shown(tile, row) for row in range(len(tile.rows))]
    everywhere = np.ones((stamper.size, stamper.size), bool)
    return Option(
        place=(INSIDE, INSIDE),
        tile=tile,
        planes=stamper.block(tile),
        on_board=everywhere[:pitch, :pitch],
        fillings=fillings,
        shown=everywhere,
        enclosed=[stamper.enclosed(filling)[:pitch, :pitch] for filling in fillings],
    )


def _frame_option(stamper: Stamper, down: _FrameStrip, across: _FrameStrip) -> Option:
    """The piece of the frame at which two strips cross. Beyond the board it has no cells."""
    place = down.place, across.place

    def cut(whole_frame: Array) -> Array:
        return _in_square(whole_frame[down.lines, across.lines], place, stamper.pitch)

    answer = stamper.answer_in(stamper.frame.fillings[0])
    on_board = cut(np.ones_like(answer, bool))
    overlap = stamper.size - stamper.pitch
    return Option(
        place=place,
        tile=None,
        planes={name: cut(plane) for name, plane in stamper.frame_planes.items()},
        on_board=on_board,
        fillings=[np.pad(cut(answer), (0, overlap))],
        shown=np.pad(on_board, (0, overlap)),
        enclosed=[cut(stamper.enclosed_in_frame)],
        next_place=across.next_place,
    )


def _frame_strips(stamper: Stamper, blanks: int) -> list[_FrameStrip]:
    """Cut the frame along an axis on which its picture has one blank, or two. A second is for a board's last tile."""
    start = stamper.origin
    last_blank = start + stamper.pitch * (blanks - 1)
    stop = last_blank + stamper.pitch
    if blanks == 1:
        inside = [_FrameStrip(INSIDE, slice(start, stop))]
    else:
        inside = [
            _FrameStrip(INSIDE, slice(start, last_blank), next_place=INSIDE),
            _FrameStrip(INSIDE, slice(last_blank, stop), next_place=AFTER),
        ]
    return [
        _FrameStrip(BEYOND_START, slice(0)),
        _FrameStrip(BEFORE, slice(start)),
        *inside,
        _FrameStrip(AFTER, slice(stop, None)),
        _FrameStrip(BEYOND_END, slice(0)),
    ]


def _in_square(piece: Array, place: tuple[int, ...], pitch: int) -> Array:
    """A piece of the frame on a whole square, pushed up against the tiles."""
    room = [pitch - side for side in piece.shape]
    return np.pad(piece, [(gap, 0) if where == BEFORE else (0, gap) for gap, where in zip(room, place)])
