"""Stamps boards: pastes the planes of square tiles into a frame, and their fillings into a solution.

A grid of relation codes, `codes`, says which tile stands on each square. A *port state* has a bit for each side of a
square, in the order of `SIDES`, with the value of the port there.

What a square holds depends on its own tile alone, and the window proof chooses among these very blocks. So what that
shows is true of the boards that are stamped.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from gadgets.pictures import Picture, TileError, picture_of, words_of
from gadgets.relations import TruthRow
from gadgets.tiles import BLANK, OPPOSITE, SIDES, Tile, TileSet, end_code, port_state
from reductions.puzzles.board.answers import LineAnswer
from reductions.puzzles.board.domains import EMPTY, Planes
from reductions.puzzles.board.planes import Layers, Numbers, Plane
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.errors import InputError
from reductions.support.grid import Array, Cell, natural, padded

# Squares of the three by three plan in which a tile is looked at on its own.
MIDDLE = (1, 1)
NEIGHBOURS = {"N": (0, 1), "E": (1, 2), "S": (2, 1), "W": (1, 0)}
_STATES = 2 ** len(SIDES)


def paste(blocks: Sequence[Array] | Array, index: Array) -> Array:
    """Paste square blocks side by side, so that square (r, c) shows `blocks[index[r, c]]`.

    >>> paste([np.zeros((2, 2), int), np.eye(2, dtype=int)], np.array([[1, 0]])).tolist()
    [[1, 0, 0, 0], [0, 1, 0, 0]]
    """
    stack = np.asarray(blocks)
    height, width = index.shape
    pitch = stack.shape[1]
    board = np.empty((height, pitch, width, pitch), stack.dtype)
    for row in range(pitch):
        board[:, row] = stack[:, row][index]
    return board.reshape(height * pitch, width * pitch)


def places_showing(answers: Array, values: Array) -> Array:
    """Find the places from which a value can be read: they show one thing whenever it is 0, and another when it is 1.

    Args:
        answers: some answers, along the first axis.
        values: the value in each of them.

    Returns:
        A mask of the shape of one answer. It holds nowhere unless both values occur.

    >>> places_showing(np.array([[0, 0, 1], [0, 1, 1], [1, 1, 1]]), np.array([0, 0, 1])).tolist()
    [True, False, False]
    """
    zeros, ones = answers[values == 0], answers[values == 1]
    if not len(zeros) or not len(ones):
        return np.zeros(answers.shape[1:], bool)
    places: Array = (zeros == zeros[0]).all(axis=0) & (ones == ones[0]).all(axis=0) & (zeros[0] != ones[0])
    return places


def is_doubled(kind: type[Puzzle], drawn: Sequence[Plane]) -> bool:
    """Whether the pictures of these planes need room for edges and vertices."""
    return bool(kind.margin) or not all(domain.on_cells for domain in (*drawn, kind.answer))


def filling_picture(
    kind: type[Puzzle], drawn: Sequence[Plane], first: Picture, planes: Planes, corner: Cell
) -> Picture:
    """Draw the part of an answer that lies on one tile, as a tile file has it.

    Args:
        kind: the puzzle.
        drawn: the planes that the set draws.
        first: the tile's picture of the first of them. It is the background, if that cannot mislead.
        planes: the planes of the answer.
        corner: the tile's top left cell in them, which must have a row above it and a column to its left.

    Returns:
        A picture of the size of `first`.
    """
    answer, plane = kind.answer, drawn[0]
    doubled = is_doubled(kind, drawn)
    words = words_of(first)
    same_sites = (plane.on_cells, plane.on_edges) == (answer.on_cells, answer.on_edges)
    if same_sites and _may_look_like(plane, answer.signs.keys() - {EMPTY}):
        words[:] = EMPTY
    rim = 2 if doubled else 1  # a cell more before it, which owns the walls at its top and on its left
    words = np.pad(words, (rim, 0), constant_values=EMPTY)
    top, left = corner
    answer.write({name: cells[top - 1 :, left - 1 :] for name, cells in planes.items()}, words, doubled)
    return picture_of(words[rim:, rim:])


def _may_look_like(plane: Plane, signs: set[str]) -> bool:
    """Whether something that a plane draws could be taken for one of these signs."""
    return isinstance(plane, Numbers) or not signs.isdisjoint(plane.signs)


class Stamper:
    """Turns a plan into a board of one tile set, port states into its solution, and a solution back into port states.

    The frame is a whole board with one blank in it, whose sides repeat for each further row or column of tiles.

    Args:
        kind: the puzzle.
        tiles: the set, whose pictures are read as that puzzle's planes.

    Attributes:
        size: the cells along a tile's picture: the pitch, and the overlap with the next square.
        doubled: whether pictures have lines for edges and vertices between those for cells.
        origin: the row, and the column, at which the first tile starts.
        columns: how many blanks the frame's picture has side by side. A second is for a board's last column.
        unprovable: why the window proof does not apply, if it does not.

    Raises:
        TileError: if the set does not fit the puzzle.
    """

    unprovable = ""

    def __init__(self, kind: type[Puzzle], tiles: TileSet) -> None:
        self.kind = kind
        self.tiles = tiles
        self.pitch = tiles.pitch
        self.size = tiles.pitch + tiles.overlap
        self._answers: dict[Picture, Array] = {}
        if extra := frozenset.union(*tiles.variants) - set(kind.rulebook.optional):
            raise TileError(f"{kind.name} cannot be played without {min(extra)!r}")
        if not set(tiles.planes) <= set(kind.layer_names):
            raise TileError(f"the planes of a {kind.name} tile must be among {', '.join(kind.layer_names)}")
        self._drawn = [kind.given[name] for name in tiles.planes]
        self.doubled = is_doubled(kind, self._drawn)
        for tile in tiles.listed:
            if self._cells_in(tile) != (self.size, self.size):
                lines = 2 * self.size + 1 if self.doubled else self.size
                raise TileError(f"tile {tile.label}: at pitch {self.pitch} a picture is {lines} by {lines}")
            self.planes_of(tile)  # refuses a picture that cannot be read
        if not any(tile.code == BLANK for tile in tiles.listed):
            raise TileError("the set has no blank: a tile without ports")
        if tiles.pieces.keys() - {"frame"}:
            raise TileError("the only piece that square tiles can have is the frame")
        self.frame = tiles.pieces.get("frame", tiles.tiles[BLANK])
        self.frame_planes = self.planes_of(self.frame)
        self.origin = natural(self.frame.notes.get("origin", "0")) or 0
        self.columns = 2 if self.frame.notes.get("columns") == "2" else 1
        # The frame's rows below the last tile, and its columns to the right.
        self._after = np.subtract(self._cells_in(self.frame), self.corner(1, self.columns))
        thickest_rim = max(self.origin, self._after.max() + kind.margin)
        if self._after.min() < tiles.overlap or thickest_rim > self.pitch:
            raise TileError("piece frame must be the board of a blank, with a rim that is no thicker than a tile")

    def _cells_in(self, tile: Tile) -> tuple[int, int]:
        """The rows and columns of cells that each of a tile's pictures shows."""
        (height, width), *others = {words_of(picture).shape for picture in (*tile.planes, *tile.fillings)}
        lacks_a_line = self.doubled and (height % 2 == 0 or width % 2 == 0)
        if others or lacks_a_line:
            raise TileError(f"tile {tile.label}: its pictures differ in size, or lack a line")
        return (height // 2, width // 2) if self.doubled else (height, width)

    def _extent(self, words: Array) -> tuple[int, int]:
        """The shape of the planes that a picture is read into."""
        height, width = words.shape
        if self.doubled:
            return height // 2 + self.kind.margin, width // 2 + self.kind.margin
        return height, width

    def planes_of(self, tile: Tile) -> Planes:
        """Read a tile's pictures as planes, overlap and all. A plane that the set does not draw is empty."""
        pictures = list(map(words_of, tile.planes))
        extent = self._extent(pictures[0])
        planes = self.kind.empty_planes(extent)
        for plane, words in zip(self._drawn, pictures):
            try:
                planes |= {name: padded(cells, extent) for name, cells in plane.read(words, self.doubled).items()}
            except InputError as error:
                raise TileError(f"tile {tile.label}: in its {plane.name}, {error}") from None
        return planes

    def answer_in(self, filling: Picture) -> Array:
        """Read the picture of a filling as the cells of an answer. The array is shared, so do not change it."""
        if filling not in self._answers:
            answer = self.kind.answer
            words = words_of(filling)
            extent = self._extent(words)
            drawn = answer.read(words, self.doubled)
            planes = {name: padded(plane, extent, answer.elsewhere) for name, plane in drawn.items()}
            self._answers[filling] = answer.cells(planes)
        return self._answers[filling]

    def block(self, tile: Tile) -> Planes:
        """The planes of a tile's own square, without the overlap."""
        return {name: plane[: self.pitch, : self.pitch] for name, plane in self.planes_of(tile).items()}

    def shown(self, tile: Tile, row: int) -> Array:
        """The stored filling for the truth row with this index, as cells of an answer. It includes the overlap."""
        return self.answer_in(tile.fillings[row])[: self.size, : self.size]

    @cached_property
    def enclosed_in_frame(self) -> Array:
        """The cells of the frame's picture that lie inside its lines, if the answer is lines."""
        return LineAnswer().enclosed(self.answer_in(self.frame.fillings[0]))

    def enclosed(self, shown: Array) -> Array:
        """The cells of a filling that lie inside its lines, provided that its first cell lies as the blank's does."""
        return LineAnswer().enclosed(shown, self.enclosed_in_frame[self.origin, self.origin])

    def filling(self, tile: Tile, planes: Planes, corner: Cell) -> Picture:
        """Draw the filling that the planes of an answer have on the square with this corner."""
        return filling_picture(self.kind, self._drawn, tile.planes[0], planes, corner)

    def corner(self, row: int, column: int) -> Cell:
        """The top left cell of a square."""
        return self.origin + row * self.pitch, self.origin + column * self.pitch

    def window(self, row: int, column: int) -> tuple[slice, slice]:
        """The cells of the board on which a square's filling shows."""
        top, left = self.corner(row, column)
        return slice(top, top + self.size), slice(left, left + self.size)

    def shape(self, height: int, width: int) -> tuple[int, int]:
        """The size in cells of a board of so many squares."""
        bottom, right = (self._after + self.corner(height, width)).tolist()
        return bottom, right

    def used(self, codes: Array) -> tuple[list[Tile], Array]:
        """The tiles that occur, and each square's index among them."""
        found, index = np.unique(codes, return_inverse=True)
        return [self.tiles.tiles[code] for code in found.tolist()], index.reshape(codes.shape)

    def layers(self, codes: Array) -> Layers:
        """Stamp a plan's tiles and the frame. The result is what the puzzle's class is made from."""
        tiles, index = self.used(codes)
        blocks = list(map(self.block, tiles))
        pasted = {name: paste([block[name] for block in blocks], index) for name in self.frame_planes}
        return self.kind.layers_from({name: self._framed(pasted[name], self.frame_planes[name]) for name in pasted})

    def board(self, codes: Array, without: Iterable[str] = ()) -> Puzzle:
        """Stamp a plan as a puzzle, in which the rules named in `without` are dropped."""
        return self.kind(without=without, **self.layers(codes))

    def solution(self, codes: Array, states: Array) -> Array:
        """Stamp the answer with a port state on each square. Where a tile forbids its state, that breaks a rule."""
        # One number stands for a tile and its state, so that each such pair is painted once.
        pairs, index = np.unique(codes.astype(np.int64) * _STATES + states, return_inverse=True)
        blocks = [self.painted(self.tiles.tiles[pair // _STATES], pair % _STATES) for pair in pairs.tolist()]
        return self._framed(paste(blocks, index.reshape(codes.shape)), self.answer_in(self.frame.fillings[0]))

    def _framed(self, inside: Array, frame: Array) -> Array:
        """Stretch one plane of the frame round the same plane of the pasted tiles."""

        def lines(length: int, of_frame: int, blanks: int) -> Array:
            """For each line of the board, the line of the frame that it repeats."""
            among_tiles = self.origin + np.arange(length) % self.pitch
            among_tiles[-self.pitch :] += (blanks - 1) * self.pitch
            indices: Array = np.r_[: self.origin, among_tiles, self.origin + blanks * self.pitch : of_frame]
            return indices

        height, width = inside.shape
        wide = frame.astype(np.result_type(frame, inside))[:, lines(width, frame.shape[1], self.columns)]
        board: Array = np.ascontiguousarray(wide)[lines(height, len(frame), 1)]
        board[self.origin : self.origin + height, self.origin : self.origin + width] = inside
        return board

    def painted(self, tile: Tile, state: int) -> Array:
        """The answer on a tile's own square for any port state, allowed or not.

        A state that is not allowed gets the nearest stored filling, with each port's own cells as the state has them.
        """
        distances = [(port_state(tile.ports, row) ^ state).bit_count() for row in tile.rows]
        least = min(distances)
        block = self.shown(tile, distances.index(least))
        if least > 0:
            for side in tile.ports:
                port_cells, by_value = self._port_marks[side]
                value = (state >> SIDES.index(side)) & 1
                block = np.where(port_cells, by_value[value], block)
        return block[: self.pitch, : self.pitch]

    @cached_property
    def _port_marks(self) -> dict[str, tuple[Array, list[Array]]]:
        """For each side: the cells that show its port in every tile, and a filling for 0 and for 1."""
        marks = {}
        for side in SIDES:
            with_port = [tile for tile in self.tiles.tiles.values() if side in tile.ports]
            stored = [(tile, row) for tile in with_port for row in range(len(tile.fillings))]
            answers = np.array([self.shown(tile, row) for tile, row in stored])
            values = np.array([tile.value(row, side) for tile, row in stored])
            by_value = [answers[(values == value).argmax()] for value in (0, 1)] if stored else []
            marks[side] = places_showing(answers, values), by_value
        return marks

    def read(self, cells: Array, tile: Tile, rows: Array, columns: Array) -> Array:
        """Read the port states off a solution, on some squares that all have one tile. The inverse of `solution`.

        Each square gets the state of the stored filling that it is most like. Trust only the E and S ports: the proof
        lets two truth rows share a filling if they differ only at N and W.
        """
        answers = np.array([self.shown(tile, row) for row in range(len(tile.rows))])
        down, across = np.nonzero((answers != answers[0]).any(axis=0))  # the cells that tell its fillings apart
        top = self.origin + rows[:, None] * self.pitch
        left = self.origin + columns[:, None] * self.pitch
        seen = cells[top + down, left + across]  # by square and cell
        errors = (seen[:, None] != answers[:, down, across]).sum(axis=2)  # by square and filling
        states: Array = np.array([port_state(tile.ports, row) for row in tile.rows])[errors.argmin(axis=1)]
        return states

    def among_ends(self, tile: Tile) -> Array:
        """The codes of three by three squares: a tile, with a free end on each port if the set has one."""
        codes = np.full((3, 3), BLANK)
        codes[MIDDLE] = tile.code
        for side in tile.ports:
            if (end := end_code(OPPOSITE[side])) in self.tiles.tiles:
                codes[NEIGHBOURS[side]] = end
        return codes

    def solution_among_ends(self, tile: Tile, row: TruthRow) -> Array:
        """The answer on the board of `among_ends` in which the tile's ports have this truth row."""
        codes = self.among_ends(tile)
        states = np.zeros_like(codes)
        states[MIDDLE] = port_state(tile.ports, row)
        for side, value in zip(tile.ports, row):
            if codes[NEIGHBOURS[side]] != BLANK:
                states[NEIGHBOURS[side]] = port_state(OPPOSITE[side], [value])
        return self.solution(codes, states)
