"""What can stand on a square: a tile, a piece of the frame, or nothing at all. All of it comes from the stamper."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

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
    """`planes` and `on_board` cover the square. Fillings are as large as a picture, and count where `shown` holds."""

    place: tuple[int, int]
    tile: Tile | None
    planes: Planes
    on_board: Array
    fillings: list[Array]
    shown: Array
    enclosed: list[Array]  # for each filling of lines, a guess at the square's cells inside them
    next_place: int | None = None  # of the column after it, if it needs a certain one

    @property
    def ports(self) -> str:
        return self.tile.ports if self.tile else ""

    def value(self, row: int, side: str) -> int | None:
        return self.tile.value(row, side) if self.tile else None

    def __str__(self) -> str:
        if self.tile:
            return self.tile.label
        if not self.on_board.any():
            return "-"
        return "-".join(filter(None, ["frame", *(names[place] for names, place in zip(_PLACE_NAMES, self.place))]))


def options_of(stamper: Stamper) -> list[Option]:
    pitch, size = stamper.pitch, stamper.size
    answer = stamper.answer_in(stamper.frame.fillings[0])
    options = []
    for tile in stamper.tiles.tiles.values():
        fillings = [stamper.shown(tile, row) for row in range(len(tile.rows))]
        everywhere = np.ones((size, size), bool)
        enclosed = [stamper.enclosed(it)[:pitch, :pitch] for it in fillings]
        on_board = everywhere[:pitch, :pitch]
        options.append(Option((INSIDE, INSIDE), tile, stamper.block(tile), on_board, fillings, everywhere, enclosed))
    for (row, rows, _), (column, columns, next_place) in product(_parts(stamper, 1), _parts(stamper, stamper.columns)):
        if (place := (row, column)) != (INSIDE, INSIDE):
            planes = {
                name: _in_square(plane[rows, columns], place, pitch) for name, plane in stamper.frame_planes.items()
            }
            on_board = _in_square(np.ones_like(answer, bool)[rows, columns], place, pitch)
            filling, shown = (
                np.pad(it, (0, size - pitch)) for it in (_in_square(answer[rows, columns], place, pitch), on_board)
            )
            enclosed = [_in_square(stamper.enclosed_in_frame[rows, columns], place, pitch)]
            options.append(Option(place, None, planes, on_board, [filling], shown, enclosed, next_place))
    return options


def _parts(stamper: Stamper, blanks: int) -> list[tuple[int, slice, int | None]]:
    """The frame along one axis: each place, its lines, and the place that must come next."""
    first, last = (stamper.origin + stamper.pitch * count for count in (0, blanks - 1))
    early = [(INSIDE, slice(first, last), INSIDE)] * (blanks - 1)
    inside = INSIDE, slice(last, last + stamper.pitch), AFTER if early else None
    before, after = (BEFORE, slice(first), None), (AFTER, slice(last + stamper.pitch, None), None)
    return [(BEYOND_START, slice(0), None), before, *early, inside, after, (BEYOND_END, slice(0), None)]


def _in_square(piece: Array, place: tuple[int, ...], pitch: int) -> Array:
    """A piece of the frame on a whole square, pushed up against the tiles."""
    room = [pitch - side for side in piece.shape]
    return np.pad(piece, [(gap, 0) if where == BEFORE else (0, gap) for gap, where in zip(room, place)])
