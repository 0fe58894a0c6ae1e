"""Heyawake wire grids, for Theorems 1 and 2 of Holzer and Ruepp. docs/heyawake.md explains both.

`compact` is a new design. `paper` is the paper's construction, rebuilt from its prose.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gadgets.stamping import shaded
from gadgets.tiles import NO_CLUE, Array, Picture, Tile, TileSet, characters

SETS = ("compact", "paper")
BLACK, CROSSED = "#", "x"


def numbers_of(piece: Tile) -> dict[str, int]:
    return {word[0]: int(word[1:]) for word in piece.notes.get("numbers", "").split(",") if word}


def port_rows(piece: Tile) -> list[int]:
    return [int(word) for word in piece.notes.get("reads", "").split(",") if word]


def state_below(piece: Tile, filling: Picture) -> str:
    """How each column ends: black, white (a dot), or in a white run that has crossed a border already."""
    states = ""
    for rooms, cells in zip(zip(*piece.picture), zip(*filling)):
        run = len(cells) - 1 - "".join(cells).rfind("#")
        states += BLACK if not run else CROSSED if run == len(cells) or len(set(rooms[-run:])) > 1 else "."
    return states


def filling_for(piece: Tile, inputs: Sequence[int]) -> Array:
    """The stored filling for these inputs or, if the piece forbids them, for the nearest that it allows."""
    distances = [sum(a != b for a, b in zip(row, inputs)) for row in piece.rows]
    return shaded(piece.fillings[distances.index(min(distances))])


class _Rooms:
    """A board under construction. A later room covers an earlier one."""

    def __init__(self, height: int, width: int) -> None:
        self.regions, self.numbers = np.zeros((height, width), np.int32), [NO_CLUE]

    def add(self, top: int, left: int, height: int, width: int, number: int) -> None:
        self.repeat(np.zeros((height, width), int), top, left, [number])

    def repeat(self, pattern: Array, top: int, left: int, numbers: Sequence[int]) -> None:
        """Rooms numbered from 0 in a pattern, with their clues."""
        self.regions[top : top + len(pattern), left : left + pattern.shape[1]] = pattern + len(self.numbers)
        self.numbers += numbers

    def stamp(self, piece: Tile, top: int, left: int, mirror: bool = False, transpose: bool = False) -> None:
        letters, numbers = characters(piece.picture), numbers_of(piece)
        found, pattern = np.unique(letters, return_inverse=True)
        pattern = _turned(pattern.reshape(letters.shape), mirror, transpose)
        self.repeat(pattern, top, left, [numbers.get(chr(letter), NO_CLUE) for letter in found])

    def renumber(self, row: int, column: int, change: int) -> None:
        self.numbers[self.regions[row, column]] += change

    def layers(self) -> dict[str, Array]:
        return {"regions": self.regions, "clues": np.array(self.numbers, np.int32)[self.regions]}


def _turned(cells: Array, mirror: bool, transpose: bool) -> Array:
    cells = cells[:, ::-1] if mirror else cells
    return cells.T if transpose else cells


class Wire(NamedTuple):
    """An upright wire from band `start` down. If that is not band 0, the band before it cuts the column."""

    literal: int
    column: int
    start: int = 0


class Gate(NamedTuple):
    piece: str
    wires: tuple[int, ...]  # the wire to which each of its three bands is soldered, by index
    relation: int = -1


@dataclass(frozen=True)
class CompactGrid:
    """Wires three columns wide, with gates stacked at their right. Band 0 is the top; gate g starts at 3g + 1."""

    pieces: TileSet
    wires: tuple[Wire, ...]
    gates: tuple[Gate, ...]

    @cached_property
    def columns(self) -> int:
        return 1 + max(wire.column for wire in self.wires)

    @property
    def shape(self) -> tuple[int, int]:
        return 9 * len(self.gates) + 7, 3 * self.columns + 6

    def _stack(self) -> Iterator[tuple[int, Tile, tuple[int, ...]]]:
        yield 0, self.pieces.pieces["top"], ()
        for index, gate in enumerate(self.gates):
            yield 9 * index + 3, self.pieces.pieces[gate.piece], gate.wires
        yield self.shape[0] - 4, self.pieces.pieces["bottom"], ()

    def board(self) -> dict[str, Array]:
        (height, width), count = self.shape, self.columns
        rooms, edge = _Rooms(height, width), 3 * count + 1
        cuts: dict[int, list[int]] = {}
        for _, column, start in self.wires:
            cuts.setdefault(start - 1, []).append(column)
        rooms.add(0, 0, height - 2, 1, 0)
        rooms.add(0, 1, 2, edge - 1, count)
        rooms.add(height - 2, 0, 2, edge, count)
        spacers = np.repeat(np.arange(2 * count), [2, 1] * count)[None]
        for top, piece, soldered in self._stack():
            rooms.stamp(piece, top, edge)
            solder = dict(zip(port_rows(piece), soldered))
            for r, text in enumerate(piece.picture):
                if not 2 <= (row := top + r) < height - 2:
                    continue
                if row % 3 == 0:
                    rooms.repeat(spacers, row, 1, [0, 1] * count)
                    continue
                # A long room runs from the soldering point, or else from the last cut, into the gate.
                first = self.wires[solder[r]].column if r in solder else 1 + max(cuts.get(row // 3, [-1]))
                left = 3 * first + 2 if r in solder else max(3 * first, 1)
                joined = text[0] in piece.notes.get("joins", "")
                rooms.add(row, 1, 1, left - 1, NO_CLUE)
                number = count - first + (numbers_of(piece)[text[0]] if joined else 0)
                rooms.add(row, left, 1, edge - left + joined * text.count(text[0]), number)
        for _, column, start in self.wires:
            if start:
                rooms.stamp(self.pieces.pieces["cut"], 3 * start - 3, 3 * column + 1)
        return rooms.layers()

    def solution(self, truths: Sequence[int]) -> Array:
        """The solution in which each wire has its value in `truths`."""
        cells, edge = np.zeros(self.shape, np.uint8), 3 * self.columns + 1
        values = np.zeros((self.shape[0] // 3, self.columns), np.uint8)
        for index in sorted(range(len(self.wires)), key=lambda index: self.wires[index].start):
            _, column, start = self.wires[index]
            values[max(start - 1, 0) : start, column], values[start:, column] = 0, truths[index]
        cells[3:-1:3, 3:edge:3] = 1
        cells[2::3, 1:edge:3] = cells[1::3, 2:edge:3] = values
        cells[2::3, 2:edge:3] = cells[1::3, 1:edge:3] = 1 - values
        for top, piece, soldered in self._stack():
            cells[top : top + len(piece.picture), edge:] = filling_for(piece, [truths[wire] for wire in soldered])
        return cells

    def read(self, cells: Array) -> list[int]:
        return [int(cells[3 * start + 2, 3 * column + 1]) for _, column, start in self.wires]


class _Feed(NamedTuple):
    """A row of a clause's block, and the corner of its OR gadget that the row feeds."""

    row: int
    corner: tuple[int, int]
    closed: int  # the corner's diagonal when its literal is false


FEEDS = (_Feed(2, (2, 1), 0), _Feed(3, (3, 1), 1), _Feed(0, (2, 0), 1), _Feed(5, (3, 0), 0))
_STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}


@dataclass(frozen=True)
class PaperGrid:
    """A lattice of pitch 7. Each clause has six rows of wires and up to four literals, in the order of FEEDS.

    The value of a wire is the state of its room before crossing k, xor k.
    """

    pieces: TileSet
    variables: int
    clauses: tuple[tuple[int, ...], ...]

    @property
    def wires(self) -> tuple[int, int]:
        return 6 * len(self.clauses), 2 * (len(self.clauses) + self.variables + 1)

    @property
    def shape(self) -> tuple[int, int]:
        return 7 * self.wires[0] + 7, 7 * self.wires[1] + 7

    def column(self, variable: int) -> int:
        return 2 * (len(self.clauses) + variable) + 1

    def feeds(self) -> Iterator[tuple[int, int, int, bool]]:
        """Each row that feeds a clause, its literal or 0, its value when that is false, and whether it negates."""
        for index, clause in enumerate(self.clauses):
            for literal, (row, (corner_row, corner_column), closed) in zip((*clause, 0, 0, 0), FEEDS):
                false = (closed ^ corner_column ^ row ^ corner_row) & 1
                negates = literal != 0 and bool(((literal < 0) ^ row ^ 1 ^ false) & 1)
                yield 6 * index + row, literal, false, negates

    def _solders(self) -> Iterator[tuple[int, int]]:
        for index in range(len(self.clauses)):
            yield from ((6 * index, 2 * index), (6 * index + 5, 2 * index))
        yield from ((row, self.column(abs(literal))) for row, literal, _, _ in self.feeds() if literal)

    def _negations(self) -> list[tuple[int, int]]:
        return [(row, 2 * len(self.clauses) + row % 2) for row, _, _, negates in self.feeds() if negates]

    def _arms(self) -> Iterator[tuple[int, int, str]]:
        """The wire rooms that lose their far end: a crossing, and the side of it."""
        yield from ((row, column, side) for row, column in self._solders() for side in "NESW")
        for index in range(len(self.clauses)):
            for down, right in (0, 0), (0, 1), (1, 0), (1, 1):
                yield from ((6 * index + 2 + down, 2 * index + right, side) for side in ("NS"[down], "WE"[right]))
        yield from ((row, column, "EW"[row % 2]) for row, column in self._negations())

    def _border_cell(self, row: int, column: int, side: str) -> tuple[int, int] | None:
        """The border's black cell for the wire that leaves a crossing on one side, if the border comes next."""
        (rows, columns), (height, width) = self.wires, self.shape
        ends = {
            "N": (1, 7 * column + 8),
            "E": (7 * row + 5, width - 2),
            "S": (height - 2, 7 * column + 5),
            "W": (7 * row + 8, 1),
        }
        return None if 0 <= row + _STEPS[side][0] < rows and 0 <= column + _STEPS[side][1] < columns else ends[side]

    @staticmethod
    def _far_end(row: int, column: int, side: str) -> tuple[slice, slice]:
        offsets = {-1: slice(2, 3), 0: slice(5, 9), 1: slice(11, 12)}
        down, across = (offsets[step] for step in _STEPS[side])
        return slice(7 * row + down.start, 7 * row + down.stop), slice(
            7 * column + across.start, 7 * column + across.stop
        )

    def _pinned_columns(self) -> dict[int, int]:
        negation = 2 * len(self.clauses)
        return {negation: 0, negation + 1: 1} | {self.column(v) - 1: 0 for v in range(1, self.variables + 1)}

    def _pinned_rows(self) -> dict[int, int]:
        spare = {6 * index + row: 0 for index in range(len(self.clauses)) for row in (1, 4)}
        return spare | {row: false for row, literal, false, _ in self.feeds() if not literal}

    def board(self) -> dict[str, Array]:
        (rows, columns), (height, width), pieces = self.wires, self.shape, self.pieces.pieces
        rooms = _Rooms(height, width)
        down, across = (np.arange(size - 4) for size in self.shape)
        lattice = (
            (down[:, None] // 7 * (columns + 1) + across // 7) * 4 + (down[:, None] % 7 > 2) * 2 + (across % 7 > 2)
        )
        rooms.repeat(lattice, 2, 2, list(numbers_of(pieces["cell"]).values()) * ((rows + 1) * (columns + 1)))
        rooms.add(0, 0, height - 2, 2, rows)
        rooms.add(2, width - 2, height - 2, 2, rows)
        rooms.add(0, 2, 2, width - 2, columns)
        rooms.add(height - 2, 0, 2, width - 2, columns + 1)
        for row, column in self._solders():
            rooms.stamp(pieces["solder"], 7 * row + 5, 7 * column + 5)
        for index in range(len(self.clauses)):
            rooms.stamp(pieces["or4"], 42 * index + 19, 14 * index + 5)
        for row, column, side in self._arms():
            if border := self._border_cell(row, column, side):
                rooms.renumber(*border, -1)
                continue
            # The room gives its far line to the crossing beyond, and with it one black cell.
            (down_step, right_step), (end_rows, end_columns) = _STEPS[side], self._far_end(row, column, side)
            rooms.renumber(end_rows.start, end_columns.start, -1)
            rooms.regions[end_rows, end_columns] = rooms.regions[
                end_rows.start + down_step, end_columns.start + right_step
            ]
        for row, column in self._negations():
            rooms.renumber(7 * row + 6, 7 * column + 6, 1)
            if border := self._border_cell(row, column, "NS"[row % 2]):
                rooms.renumber(*border, -1)
        for column, value in self._pinned_columns().items():
            piece = pieces["pin_crossings" if column == self.column(1) - 1 else "pin"]
            rooms.stamp(piece, height - 5, 7 * column + 5, mirror=bool(value))
        for row, value in self._pinned_rows().items():
            rooms.stamp(pieces["pin"], 7 * row + 5, width - 5, mirror=bool(value), transpose=True)
        return rooms.layers()

    def _states(self, truths: Sequence[int]) -> tuple[Array, Array]:
        """The state of the wire room above each crossing and of the one left of it, with a last row and column."""
        rows, columns = self.wires
        upright, level = np.zeros((2, rows + 1, columns + 1), np.uint8)
        for column, value in (self._pinned_columns() | {self.column(v): t for v, t in enumerate(truths, 1)}).items():
            upright[:, column] = value
        for row, value in self._pinned_rows().items():
            level[row] = value
        for row, literal, false, negates in self.feeds():
            if literal:
                level[row] = false ^ truths[abs(literal) - 1] ^ (literal < 0)
                level[row, 2 * len(self.clauses) + 1 + row % 2 :] ^= negates
        for index in range(len(self.clauses)):
            top, left = 6 * index, 2 * index
            upright[: top + 3, left], upright[top + 3 :, left] = level[top, 0], 1 ^ level[top + 5, 0]
            upright[: top + 3, left + 1], upright[top + 3 :, left + 1] = 1 ^ level[top + 2, 0], level[top + 3, 0]
            level[top + 2, : left + 1], level[top + 3, : left + 1] = upright[0, left], 1 ^ upright[-1, left]
        return upright ^ (np.arange(rows + 1) % 2)[:, None], level ^ np.arange(columns + 1) % 2

    def solution(self, truths: Sequence[int]) -> Array:
        """The solution in which variable v has the value `truths[v - 1]`."""
        (height, width), pieces = self.shape, self.pieces.pieces
        upright, level = self._states(truths)
        chevrons = 2 * upright + level
        for row, column, side in self._arms():  # an arm's chevron points the other way
            chevrons[row + (side == "S"), column + (side == "E")] ^= 2 if side in "NS" else 1
        squares = np.array([filling_for(pieces["cell"], divmod(states, 2)) for states in range(4)])[chevrons]
        cells = np.pad(squares.swapaxes(1, 2).reshape(height, width)[:-4, :-4], 2)
        cells[1, 8:-2:7] = cells[-2, 5:-6:7] = cells[8:-2:7, 1] = cells[5:-6:7, -2] = 1
        cells[-2, 7 * self.column(1) + 1] = 1
        for row, column, side in self._arms():
            cells[self._border_cell(row, column, side) or self._far_end(row, column, side)] = 0
        for row, column in self._solders():
            cells[7 * row + 5 : 7 * row + 9, 7 * column + 5 : 7 * column + 9] = filling_for(
                pieces["solder"], [upright[row, column]]
            )
        for index in range(len(self.clauses)):
            top, left = 6 * index + 2, 2 * index
            corners = [*upright[top, left : left + 2], *1 ^ upright[top + 2, left : left + 2]]
            cells[7 * top + 5 : 7 * top + 16, 7 * left + 5 : 7 * left + 16] = filling_for(pieces["or4"], corners)
        for row, column in self._negations():
            cells[7 * row + 5 + 3 * (row % 2), 7 * column + 8 - 3 * (row % 2)] = 1
            if border := self._border_cell(row, column, "NS"[row % 2]):
                cells[border] = 0
        return cells

    def read(self, cells: Array) -> list[int]:
        # A soldering point in the first row turns the top chevron round.
        turned = {column for row, column in self._solders() if row == 0}
        return [int(cells[3, 7 * c + 6]) ^ (c in turned) for c in map(self.column, range(1, self.variables + 1))]
