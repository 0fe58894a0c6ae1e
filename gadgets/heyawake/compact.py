"""The compact grid: upright wires side by side, and a stack of gates at their right.

The board is cut into bands of three rows. Here is one band, with three wires of which the second is soldered:

    rooms               wires 1, 0, 1
    m aab ccd eef G     . ..# ..# ..#      the spacers, with a black post after each wire
    m ppp ppp ppp G     . .#. #.. .#.      a long room, with one black cell from each wire
    m qqq qrr rrr G     . #.. .#. #..      the long room r starts at the soldering point

m is the margin and G the gate. The soldered wire puts a black cell into r only if it is false. Soldered in the
upper long room, it would do so only if it is true: there a gate reads its negation.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from gadgets.heyawake.pieces import RoomCanvas, filling_for, numbers_of, place, port_rows, require_piece
from gadgets.pictures import Array, TileError
from gadgets.tiles import NO_CLUE, Tile, TileSet

BAND = 3  # the rows of a band, and the columns of a wire
_SPACER_ROW, _UPPER_ROW, _LOWER_ROW = range(BAND)
_LEFT, _RIGHT, _POST = range(BAND)

_MARGIN = 1  # the column left of the wires
_CAP_HEIGHT = 2  # of the rooms that close the wires above and below
_TOP_HEIGHT = 3
_BOTTOM_HEIGHT = 4
GATE_WIDTH = 5
_MOST_INPUTS = 3


class UprightWire(NamedTuple):
    """An upright wire from band `start` down. If that is not band 0, the band before it cuts the column."""

    literal: int
    column: int
    start: int = 0


class StackedPiece(NamedTuple):
    """A piece in the stack, and the number of the relation that it stands for, if any."""

    piece: str
    wires: tuple[int, ...]  # the wire to which each of its inputs is soldered, by index
    relation: int = -1


def negated_inputs(piece: Tile) -> list[bool]:
    """For each input of a gate, whether it is the negation of the wire that is soldered to it."""
    return [row % BAND == _UPPER_ROW for row in port_rows(piece)]


def bands_of(piece: Tile) -> list[int | None]:
    """For each band of a gate, the input that is soldered in it, if any."""
    inputs = {row // BAND: index for index, row in enumerate(port_rows(piece))}
    return [inputs.get(band) for band in range(len(piece.picture) // BAND)]


def require_gate(pieces: TileSet, name: str) -> Tile:
    """Look up a gate. Raises `TileError` unless it is whole bands, and reads each input in a band of its own."""
    height = len(pieces.pieces[name].picture) if name in pieces.pieces else 3 * BAND
    rounded_up = height + (-height % BAND)
    piece = require_piece(pieces, name, rounded_up, GATE_WIDTH)
    reads = port_rows(piece)
    bands = {row // BAND for row in reads if row < height and row % BAND != _SPACER_ROW}
    inputs = len(piece.rows[0])
    has_a_band_each = len(bands) == len(reads) == inputs
    if not (has_a_band_each and 1 <= inputs <= _MOST_INPUTS):
        raise TileError(f"piece {name} must read each of its 1 to {_MOST_INPUTS} inputs in a long room of its own band")
    return piece


def _left_of(column: int) -> int:
    """The board's column at which a column of wires starts."""
    return _MARGIN + BAND * column


@dataclass(frozen=True)
class CompactGrid:
    """Wires three columns wide, with gates stacked at their right. Band 0 is the top."""

    pieces: TileSet
    wires: tuple[UprightWire, ...]
    gates: tuple[StackedPiece, ...]

    def __post_init__(self) -> None:
        require_piece(self.pieces, "top", _TOP_HEIGHT, GATE_WIDTH)
        require_piece(self.pieces, "bottom", _BOTTOM_HEIGHT, GATE_WIDTH)
        require_piece(self.pieces, "cut", BAND + 1, _POST, filled=False)
        names = {gate.piece for gate in self.gates}
        inputs = {name: len(require_gate(self.pieces, name).rows[0]) for name in names}
        for index, gate in enumerate(self.gates):
            if len(gate.wires) != inputs[gate.piece] or max(gate.wires) >= len(self.wires):
                raise TileError(f"gate {index} does not have a wire for each input of its piece")
        if max(wire.start for wire in self.wires) >= self.shape[0] // BAND:
            raise TileError("a wire starts below the board")

    @cached_property
    def columns(self) -> int:
        """How many wires lie side by side."""
        return 1 + max(wire.column for wire in self.wires)

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The board's size in cells."""
        return self.tops[-1] + _BOTTOM_HEIGHT, self._gates_left + GATE_WIDTH

    @cached_property
    def tops(self) -> list[int]:
        """The first row of each gate, and then that of the bottom piece."""
        heights = (len(self.pieces.pieces[gate.piece].picture) for gate in self.gates)
        return list(accumulate(heights, initial=_TOP_HEIGHT))

    @cached_property
    def _gates_left(self) -> int:
        """The board's column at which the wires end and the gates start."""
        return _left_of(self.columns)

    def _stack(self) -> Iterator[tuple[int, Tile, tuple[int, ...]]]:
        """Each piece at the right edge: its top row, the piece, and the wires that it reads."""
        pieces = self.pieces.pieces
        yield 0, pieces["top"], ()
        for top, gate in zip(self.tops, self.gates):
            yield top, pieces[gate.piece], gate.wires
        yield self.tops[-1], pieces["bottom"], ()

    def board(self) -> dict[str, Array]:
        """The rooms and their numbers."""
        rooms = RoomCanvas(*self.shape)
        self._draw_frame(rooms)
        self._draw_bands(rooms)
        for wire in self.wires:
            if wire.start:
                cut_band = wire.start - 1
                rooms.stamp(self.pieces.pieces["cut"], BAND * cut_band, _left_of(wire.column))
        return rooms.layers()

    def _draw_frame(self, rooms: RoomCanvas) -> None:
        """The white margin, and the two caps, each with one black cell for each wire."""
        lower_cap = self.shape[0] - _CAP_HEIGHT
        rooms.add(0, 0, height=lower_cap, width=_MARGIN, number=0)
        rooms.add(0, _MARGIN, height=_CAP_HEIGHT, width=self._gates_left - _MARGIN, number=self.columns)
        rooms.add(lower_cap, 0, height=_CAP_HEIGHT, width=self._gates_left, number=self.columns)

    def _draw_bands(self, rooms: RoomCanvas) -> None:
        """Each piece of the stack, and the rows of rooms that lead to it."""
        between_caps = range(_CAP_HEIGHT, self.shape[0] - _CAP_HEIGHT)
        # Each wire has a white room two cells wide, and then its post.
        spacer_numbers = [0, 1] * self.columns
        spacer_widths = [2, 1] * self.columns
        spacers = np.repeat(np.arange(len(spacer_widths)), spacer_widths)[None]
        last_cuts = self._last_cuts()

        for top, piece, soldered in self._stack():
            rooms.stamp(piece, top, self._gates_left)
            wire_at = dict(zip(port_rows(piece), soldered))
            for offset, letters in enumerate(piece.picture):
                row = top + offset
                if row not in between_caps:
                    continue
                band, row_in_band = divmod(row, BAND)
                if row_in_band == _SPACER_ROW:
                    rooms.add_pattern(spacers, row, _MARGIN, spacer_numbers)
                    continue
                if offset in wire_at:
                    first_column = self.wires[wire_at[offset]].column
                    left = _left_of(first_column) + _RIGHT
                elif band in last_cuts:
                    first_column = last_cuts[band] + 1
                    left = _left_of(last_cuts[band]) + _POST
                else:
                    first_column = 0
                    left = _MARGIN
                self._draw_long_room(rooms, row, left, first_column, piece, letters)

    def _last_cuts(self) -> dict[int, int]:
        """For each band with a cut, the rightmost column that it cuts."""
        by_column = sorted(self.wires, key=lambda wire: wire.column)
        return {wire.start - 1: wire.column for wire in by_column if wire.start}

    def _draw_long_room(
        self, rooms: RoomCanvas, row: int, left: int, first_column: int, piece: Tile, letters: str
    ) -> None:
        """A room from `left` to the gate, which counts the wires from `first_column` on.

        `letters` is the piece's picture in this row.
        """
        width = self._gates_left - left
        number = self.columns - first_column
        gate_room = letters[0]
        if gate_room in piece.notes.get("joins", ""):
            width += letters.count(gate_room)
            number += numbers_of(piece)[gate_room]
        rooms.add(row, _MARGIN, height=1, width=left - _MARGIN, number=NO_CLUE)
        rooms.add(row, left, height=1, width=width, number=number)

    def solution(self, truths: Sequence[int]) -> Array:
        """The solution in which each wire has its value in `truths`."""
        cells = np.zeros(self.shape, np.uint8)
        values = self._band_values(truths)
        field = cells[:, _MARGIN : self._gates_left]
        spacer_rows = field[_TOP_HEIGHT:-1:BAND]  # the first and the last lie in the caps, and have no posts
        upper_rows = field[_UPPER_ROW::BAND]
        lower_rows = field[_LOWER_ROW::BAND]

        spacer_rows[:, _POST::BAND] = 1
        # A true wire is black on its rising diagonal, and a false one on its falling diagonal.
        lower_rows[:, _LEFT::BAND] = upper_rows[:, _RIGHT::BAND] = values
        upper_rows[:, _LEFT::BAND] = lower_rows[:, _RIGHT::BAND] = 1 - values
        for top, piece, soldered in self._stack():
            inputs = [truths[wire] ^ negated for wire, negated in zip(soldered, negated_inputs(piece))]
            place(cells, filling_for(piece, inputs), top, self._gates_left)
        return cells

    def _band_values(self, truths: Sequence[int]) -> Array:
        """The value in each band of each column of wires."""
        bands = self.shape[0] // BAND
        values = np.zeros((bands, self.columns), np.uint8)
        from_the_top = sorted(range(len(self.wires)), key=lambda index: self.wires[index].start)
        for index in from_the_top:
            wire = self.wires[index]
            if wire.start:
                values[wire.start - 1, wire.column] = 0  # a cut is shaded like a false wire
            values[wire.start :, wire.column] = truths[index]
        return values

    def probe(self, wire: UprightWire) -> tuple[int, int]:
        """The cell of a wire's first band that is black if the wire is true."""
        return BAND * wire.start + _LOWER_ROW, _left_of(wire.column) + _LEFT

    def read(self, cells: Array) -> list[int]:
        """The value of each wire in a solution."""
        return [int(cells[self.probe(wire)]) for wire in self.wires]
