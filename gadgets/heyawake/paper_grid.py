"""The paper's grid: clauses, negations and soldering points on a lattice of wires.

Each clause has six rows of wires and two columns. This is the clause (x1 or x2 or x3 or x4):

           clause   negations   x1    x2    x3    x4
    row 0   o--|------n--|----|--|--|--|--|--o--|--|
        1   |--|------|--|----|--|--|--|--|--|--|--|      o  a soldering point
        2   OOOO------n--|----|--o--|--|--|--|--|--|      O  the OR gadget, on four crossings
        3   OOOO------|--n----|--|--|--o--|--|--|--|      n  the place of the row's negation, if it needs one
        4   |--|------|--|----|--|--|--|--|--|--|--|
        5   o--|------|--n----|--|--|--|--|--|--|--o

Every wire that carries nothing is pinned to one value.

The state of a wire's rooms flips at each crossing. The wire's value is the state of its room before crossing 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gadgets.heyawake.lattice import (
    BORDER,
    CROSSING,
    FAR_CORNER,
    PITCH,
    ROOMS_PER_SQUARE,
    STEPS,
    WIRE_ROOM,
    Lattice,
    far_end,
    start_of,
)
from gadgets.heyawake.pieces import RoomCanvas, filling_for, numbers_of, place, require_piece
from gadgets.pictures import Array, TileError
from gadgets.tiles import TileSet

CLAUSE_ROWS = 6
CLAUSE_COLUMNS = 2
_NEGATION_COLUMNS = 2
_VARIABLE_COLUMNS = 2  # a pinned one, and the variable's own

# The rows of a clause.
_FIRST_ROW = 0
OR_UPPER_ROW = 2
_OR_LOWER_ROW = 3
_LAST_ROW = 5
_SPARE_ROWS = (1, 4)


class _Feed(NamedTuple):
    """A row of a clause's block, and the corner of its OR gadget that the row feeds."""

    row: int
    corner: tuple[int, int]
    closed: int  # the corner's diagonal when its literal is false

    def value_when_false(self) -> int:
        """The value that the row must bring to the clause to close the corner."""
        corner_row, corner_column = self.corner
        # The corner's state is this value, flipped along the row and then along the corner's column.
        return _flipped(self.closed, times=corner_column + abs(corner_row - self.row))


FEEDS = (
    _Feed(OR_UPPER_ROW, corner=(OR_UPPER_ROW, 1), closed=0),
    _Feed(_OR_LOWER_ROW, corner=(_OR_LOWER_ROW, 1), closed=1),
    _Feed(_FIRST_ROW, corner=(OR_UPPER_ROW, 0), closed=1),
    _Feed(_LAST_ROW, corner=(_OR_LOWER_ROW, 0), closed=0),
)


class _FeedRow(NamedTuple):
    """A row of the grid that feeds a clause."""

    row: int
    literal: int  # 0 if the clause has none for this row
    when_false: int  # the row's value at the clause when the literal is false
    negates: bool


class _Negation(NamedTuple):
    """How a crossing is changed so that it negates its row."""

    column: int  # among the columns for negations
    black_corner: tuple[int, int]  # the crossing's extra black cell
    arm: str  # the side on which the row's room loses its far end
    border: str  # the side on which the border, if it comes next, loses its black cell


_EVEN_NEGATION = _Negation(column=0, black_corner=(0, FAR_CORNER), arm="E", border="N")
_ODD_NEGATION = _Negation(column=1, black_corner=(FAR_CORNER, 0), arm="W", border="S")


def _flipped(bit: int, times: int) -> int:
    """A bit after so many flips."""
    return 1 - bit if times % 2 else bit


def _soldered(value: int, row: int, column: int) -> int:
    """The value of one wire at a soldering point, given the other's: the rooms before the point have one state."""
    return _flipped(value, times=row + column)


@dataclass(frozen=True)
class PaperGrid:
    """Clauses of one to four literals, in the order of FEEDS, on a lattice of pitch 7."""

    pieces: TileSet
    variables: int
    clauses: tuple[tuple[int, ...], ...]

    def __post_init__(self) -> None:
        square = require_piece(self.pieces, "cell", PITCH, PITCH)
        if len(numbers_of(square)) != ROOMS_PER_SQUARE:
            raise TileError(f"piece cell needs {ROOMS_PER_SQUARE} numbers")
        require_piece(self.pieces, "solder", CROSSING, CROSSING)
        require_piece(self.pieces, "or4", PITCH + CROSSING, PITCH + CROSSING)
        for name in "pin", "pin_crossings":
            require_piece(self.pieces, name, WIRE_ROOM, CROSSING, filled=False)

    @cached_property
    def _lattice(self) -> Lattice:
        rows = CLAUSE_ROWS * len(self.clauses)
        columns = self._negations_left + _NEGATION_COLUMNS + _VARIABLE_COLUMNS * self.variables
        return Lattice(rows, columns)

    @cached_property
    def _negations_left(self) -> int:
        """The first column after those of the clauses."""
        return CLAUSE_COLUMNS * len(self.clauses)

    @property
    def wires(self) -> tuple[int, int]:
        """How many rows and columns of wires there are."""
        return self._lattice.rows, self._lattice.columns

    @property
    def shape(self) -> tuple[int, int]:
        """The board's size in cells."""
        return self._lattice.shape

    def column(self, variable: int) -> int:
        """The column of wires that carries a variable."""
        return self._negations_left + _NEGATION_COLUMNS + _VARIABLE_COLUMNS * variable - 1

    def feeds(self) -> Iterator[_FeedRow]:
        """Each row that feeds a clause, its literal or 0, its value when that is false, and whether it negates."""
        return iter(self._feed_rows)

    @cached_property
    def _feed_rows(self) -> list[_FeedRow]:
        found = []
        for (top, _), clause in zip(self._blocks(), self.clauses):
            for feed, literal in zip(FEEDS, (*clause, 0, 0, 0)):
                row = top + feed.row
                wanted = feed.value_when_false()
                negates = literal != 0 and self._value_from_false(literal, row) != wanted
                found.append(_FeedRow(row, literal, wanted, negates))
        return found

    def _value_from_false(self, literal: int, row: int) -> int:
        """The value that a row gets from its variable's column when the literal is false."""
        variable_value = 1 if literal < 0 else 0
        return _soldered(variable_value, row, self.column(abs(literal)))

    def _blocks(self) -> Iterator[tuple[int, int]]:
        """The first row and column of each clause."""
        for index in range(len(self.clauses)):
            yield CLAUSE_ROWS * index, CLAUSE_COLUMNS * index

    def _or_gadgets(self) -> Iterator[tuple[int, int]]:
        """The top left crossing of each OR gadget."""
        for top, left in self._blocks():
            yield top + OR_UPPER_ROW, left

    def _solders(self) -> Iterator[tuple[int, int]]:
        """The crossings that are soldering points."""
        for top, left in self._blocks():
            yield top + _FIRST_ROW, left
            yield top + _LAST_ROW, left
        for feed in self.feeds():
            if feed.literal:
                yield feed.row, self.column(abs(feed.literal))

    def _negation_place(self, row: int) -> tuple[int, _Negation]:
        """The column in which a row can be negated, and how."""
        negation = _ODD_NEGATION if row % 2 else _EVEN_NEGATION
        return self._negations_left + negation.column, negation

    def _negations(self) -> Iterator[tuple[int, int, _Negation]]:
        """The crossings that negate their row."""
        for feed in self.feeds():
            if feed.negates:
                yield feed.row, *self._negation_place(feed.row)

    def _arms(self) -> Iterator[tuple[int, int, str]]:
        """The wire rooms that lose their far end: a crossing, and the side of it."""
        for row, column in self._solders():
            for side in "NESW":
                yield row, column, side
        for top, left in self._or_gadgets():
            for down, right, outer_sides in (0, 0, "NW"), (0, 1, "NE"), (1, 0, "SW"), (1, 1, "SE"):
                for side in outer_sides:
                    yield top + down, left + right, side
        for row, column, negation in self._negations():
            yield row, column, negation.arm

    def _pinned_columns(self) -> dict[int, int]:
        """The value of each column that carries nothing."""
        pinned = {
            self._negations_left + _EVEN_NEGATION.column: 0,
            self._negations_left + _ODD_NEGATION.column: 1,
        }
        for variable in range(1, self.variables + 1):
            pinned[self.column(variable) - 1] = 0
        return pinned

    def _pinned_rows(self) -> dict[int, int]:
        """The value of each row that carries nothing. A missing literal is false."""
        spare = {top + row: 0 for top, _ in self._blocks() for row in _SPARE_ROWS}
        unused = {feed.row: feed.when_false for feed in self.feeds() if not feed.literal}
        return spare | unused

    @property
    def _crossings_pin(self) -> int:
        """The pinned column whose pin also fixes the corners of all crossings."""
        return self.column(1) - 1

    def board(self) -> dict[str, Array]:
        """The rooms and their numbers."""
        pieces = self.pieces.pieces
        rooms = RoomCanvas(*self.shape)
        self._draw_lattice(rooms)
        for row, column in self._solders():
            rooms.stamp(pieces["solder"], start_of(row), start_of(column))
        for row, column in self._or_gadgets():
            rooms.stamp(pieces["or4"], start_of(row), start_of(column))
        self._shorten_arms(rooms)
        for row, column, negation in self._negations():
            rooms.renumber(start_of(row) + 1, start_of(column) + 1, change=1)  # by an inner cell of the crossing
            if border := self._lattice.border_cell(row, column, negation.border):
                rooms.renumber(*border, change=-1)
        self._draw_pins(rooms)
        return rooms.layers()

    def _draw_lattice(self, rooms: RoomCanvas) -> None:
        """The plain squares, and the border of four rooms, each with a black cell for each wire that ends in it."""
        rows, columns = self.wires
        square_numbers = list(numbers_of(self.pieces.pieces["cell"]).values())
        squares = (rows + 1) * (columns + 1)
        rooms.add_pattern(self._lattice.rooms(), BORDER, BORDER, square_numbers * squares)

        bottom = self.shape[0] - BORDER
        right = self.shape[1] - BORDER
        rooms.add(0, 0, height=bottom, width=BORDER, number=rows)
        rooms.add(BORDER, right, height=bottom, width=BORDER, number=rows)
        rooms.add(0, BORDER, height=BORDER, width=right, number=columns)
        rooms.add(bottom, 0, height=BORDER, width=right, number=columns + 1)  # one more for the crossings' pin

    def _shorten_arms(self, rooms: RoomCanvas) -> None:
        """Each arm gives its far line to the crossing beyond, and with it one black cell. Or the border loses one."""
        for row, column, side in self._arms():
            if border := self._lattice.border_cell(row, column, side):
                rooms.renumber(*border, change=-1)
                continue
            end_rows, end_columns = far_end(row, column, side)
            down, right = STEPS[side]
            crossing_beyond = rooms.regions[end_rows.start + down, end_columns.start + right]
            rooms.renumber(end_rows.start, end_columns.start, change=-1)
            rooms.regions[end_rows, end_columns] = crossing_beyond

    def _draw_pins(self, rooms: RoomCanvas) -> None:
        """A pin takes the place of its wire's last room. Mirrored, it holds the other value."""
        pieces = self.pieces.pieces
        pins_top = start_of(self._lattice.rows) - WIRE_ROOM
        pins_left = start_of(self._lattice.columns) - WIRE_ROOM
        for column, value in self._pinned_columns().items():
            piece = pieces["pin_crossings" if column == self._crossings_pin else "pin"]
            rooms.stamp(piece, pins_top, start_of(column), mirror=bool(value))
        for row, value in self._pinned_rows().items():
            rooms.stamp(pieces["pin"], start_of(row), pins_left, mirror=bool(value), transpose=True)

    def _states(self, truths: Sequence[int]) -> tuple[Array, Array]:
        """The state of the wire room above each crossing and of the one left of it, with a last row and column."""
        rows, columns = self.wires
        upright = np.zeros((rows + 1, columns + 1), np.uint8)  # values at first, and states in the end
        level = np.zeros_like(upright)
        for column, value in self._pinned_columns().items():
            upright[:, column] = value
        for variable, truth in enumerate(truths, 1):
            upright[:, self.column(variable)] = truth
        for row, value in self._pinned_rows().items():
            level[row] = value
        for feed in self.feeds():
            if feed.literal:
                self._carry_literal(level, feed, truths[abs(feed.literal) - 1])
        for top, left in self._blocks():
            _carry_through_clause(upright, level, top, left)
        upright[1::2] ^= 1
        level[:, 1::2] ^= 1
        return upright, level

    def _carry_literal(self, level: Array, feed: _FeedRow, truth: int) -> None:
        """Give a row the value of its variable's column, and the other value on the clause's side of a negation."""
        level[feed.row] = _soldered(truth, feed.row, self.column(abs(feed.literal)))
        if feed.negates:
            column, _ = self._negation_place(feed.row)
            level[feed.row, : column + 1] ^= 1

    def solution(self, truths: Sequence[int]) -> Array:
        """The solution in which variable v has the value `truths[v - 1]`."""
        pieces = self.pieces.pieces
        upright, level = self._states(truths)
        cells = self._shaded_lattice(upright, level)
        for row, column in self._solders():
            filling = filling_for(pieces["solder"], [int(upright[row, column])])
            place(cells, filling, start_of(row), start_of(column))
        for row, column in self._or_gadgets():
            upper_corners = upright[row, column : column + 2]
            lower_corners = 1 - upright[row + 2, column : column + 2]  # from the rooms below, which have flipped
            filling = filling_for(pieces["or4"], upper_corners.tolist() + lower_corners.tolist())
            place(cells, filling, start_of(row), start_of(column))
        for row, column, negation in self._negations():
            down, right = negation.black_corner
            cells[start_of(row) + down, start_of(column) + right] = 1
            if border := self._lattice.border_cell(row, column, negation.border):
                cells[border] = 0
        return cells

    def _shaded_lattice(self, upright: Array, level: Array) -> Array:
        """The solution but for the gadgets: plain squares in these states, the border, and the shortened arms."""
        lattice = self._lattice
        arms = list(self._arms())
        # An arm's chevron points the other way.
        upright_chevrons = upright.copy()
        level_chevrons = level.copy()
        for row, column, side in arms:
            if side == "N":
                upright_chevrons[row, column] ^= 1
            elif side == "S":
                upright_chevrons[row + 1, column] ^= 1
            elif side == "W":
                level_chevrons[row, column] ^= 1
            else:
                level_chevrons[row, column + 1] ^= 1

        square = self.pieces.pieces["cell"]
        fillings = np.array([[filling_for(square, (above, left)) for left in (0, 1)] for above in (0, 1)])
        cells = lattice.paste(fillings[upright_chevrons, level_chevrons])
        lattice.shade_wire_ends(cells)
        cells[start_of(lattice.rows), start_of(self._crossings_pin) + FAR_CORNER] = 1
        for row, column, side in arms:
            lost = lattice.border_cell(row, column, side) or far_end(row, column, side)
            cells[lost] = 0
        return cells

    def probes(self) -> list[tuple[int, int, bool]]:
        """For each variable, a cell in the top room of its column, and whether that is black for false."""
        turned = {column for row, column in self._solders() if row == 0}  # these top rooms are arms
        columns = map(self.column, range(1, self.variables + 1))
        return [(BORDER + 1, start_of(column) + 1, column in turned) for column in columns]

    def read(self, cells: Array) -> list[int]:
        """The value of each variable in a solution, from variable 1 on."""
        return [int(cells[row, column]) ^ turned for row, column, turned in self.probes()]


def _carry_through_clause(upright: Array, level: Array, top: int, left: int) -> None:
    """Give values to the wires that leave a clause's OR gadget. It parts its wires, and each corner solders two."""
    right = left + 1
    for rooms, or_row, outer_row in (
        (slice(None, top + _OR_LOWER_ROW), top + OR_UPPER_ROW, top + _FIRST_ROW),
        (slice(top + _OR_LOWER_ROW, None), top + _OR_LOWER_ROW, top + _LAST_ROW),
    ):
        left_value = _soldered(int(level[outer_row, 0]), outer_row, left)
        right_value = _soldered(int(level[or_row, 0]), or_row, right)
        upright[rooms, left] = left_value
        upright[rooms, right] = right_value
        level[or_row, : left + 1] = _soldered(left_value, or_row, left)
