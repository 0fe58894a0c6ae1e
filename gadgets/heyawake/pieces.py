"""What both grids share: reading a piece of a Heyawake set, and drawing rooms on a board."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from gadgets.pictures import Array, Picture, TileError, characters
from gadgets.tiles import NO_CLUE, Tile, TileSet

# How a column of a filling ends.
BLACK = "#"
WHITE = "."
CROSSED = "x"  # in a white run that has crossed a border already


def _listed(piece: Tile, note: str) -> list[str]:
    """The words of a note such as `reads=2,5`."""
    return [word for word in piece.notes.get(note, "").split(",") if word]


def shaded(filling: Picture) -> Array:
    """A filling as an array, with 1 for each black cell."""
    return np.array(characters(filling) == ord(BLACK), np.uint8)


def numbers_of(piece: Tile) -> dict[str, int]:
    """The number of each room that has one, by the room's letter."""
    return {word[0]: int(word[1:]) for word in _listed(piece, "numbers")}


def port_rows(piece: Tile) -> list[int]:
    """The rows of a piece in which it reads its inputs."""
    return [int(word) for word in _listed(piece, "reads")]


def require_piece(pieces: TileSet, name: str, height: int, width: int, filled: bool = True) -> Tile:
    """Look up a piece. Raises `TileError` unless it has this size, readable notes and, if `filled`, fillings."""
    piece = pieces.pieces.get(name)
    if not piece or characters(piece.picture).shape != (height, width) or (filled and not piece.fillings):
        raise TileError(f"the set needs a piece {name} of {height} by {width}" + (", with fillings" if filled else ""))
    numbers = all(re.fullmatch(r"[A-Za-z][0-9]{1,3}", word) for word in _listed(piece, "numbers"))
    reads = all(re.fullmatch(r"[0-9]{1,2}", word) for word in _listed(piece, "reads"))
    joined_rooms = set(piece.notes.get("joins", ""))
    if not (numbers and reads and joined_rooms.issubset(numbers_of(piece))):
        raise TileError(f"piece {name} needs notes such as numbers=a1,b0 reads=2,5 joins=ab")
    return piece


def state_below(piece: Tile, filling: Picture) -> str:
    """How each column ends: BLACK, WHITE or CROSSED."""
    room_columns = zip(*piece.picture)
    cell_columns = zip(*filling)
    return "".join(map(_column_end, room_columns, cell_columns))


def _column_end(rooms: Sequence[str], cells: Sequence[str]) -> str:
    """The state of one column, given the room and the colour of each of its cells."""
    if cells[-1] == BLACK:
        return BLACK
    if BLACK not in cells:  # the run may have come in over the piece's top border
        return CROSSED
    run_start = "".join(cells).rindex(BLACK) + 1
    rooms_of_run = set(rooms[run_start:])
    return CROSSED if len(rooms_of_run) > 1 else WHITE


def filling_for(piece: Tile, inputs: Sequence[int]) -> Array:
    """The stored filling for these inputs or, if the piece forbids them, for the nearest that it allows."""
    distances = [sum(a != b for a, b in zip(row, inputs)) for row in piece.rows]
    nearest = distances.index(min(distances))
    return shaded(piece.fillings[nearest])


def place(board: Array, block: Array, top: int, left: int) -> None:
    """Copy a block of cells onto the board."""
    height, width = block.shape
    board[top : top + height, left : left + width] = block


class RoomCanvas:
    """A board under construction. A later room covers an earlier one."""

    def __init__(self, height: int, width: int) -> None:
        self.regions = np.zeros((height, width), np.int32)
        self.numbers = [NO_CLUE]

    def add(self, top: int, left: int, height: int, width: int, number: int) -> None:
        """Draw one room."""
        self.regions[top : top + height, left : left + width] = len(self.numbers)
        self.numbers.append(number)

    def add_pattern(self, pattern: Array, top: int, left: int, numbers: Sequence[int]) -> None:
        """Draw the rooms that a pattern counts from 0, with their numbers."""
        place(self.regions, pattern + len(self.numbers), top, left)
        self.numbers += numbers

    def stamp(self, piece: Tile, top: int, left: int, mirror: bool = False, transpose: bool = False) -> None:
        """Draw the rooms of a piece. It is mirrored first and transposed second."""
        picture = characters(piece.picture)
        letters, pattern = np.unique(picture, return_inverse=True)
        pattern = pattern.reshape(picture.shape)
        if mirror:
            pattern = pattern[:, ::-1]
        if transpose:
            pattern = pattern.T
        numbers = numbers_of(piece)
        self.add_pattern(pattern, top, left, [numbers.get(chr(letter), NO_CLUE) for letter in letters])

    def renumber(self, row: int, column: int, change: int) -> None:
        """Change the number of the room that holds a cell."""
        self.numbers[self.regions[row, column]] += change

    def layers(self) -> dict[str, Array]:
        """The board's layers, named as the puzzle names them."""
        clues = np.array(self.numbers, np.int32)[self.regions]
        return {"regions": self.regions, "clues": clues}
