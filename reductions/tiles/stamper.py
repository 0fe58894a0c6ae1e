"""The one stamper: it pastes the planes of square tiles into a frame, and their fillings into a solution.

A grid of relation codes says which tile stands on each square. What a square holds depends on its own tile alone, and
the window proof chooses among these very blocks. So what that shows is true of the boards that are stamped.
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

MIDDLE = (1, 1)
NEIGHBOURS = {"N": (0, 1), "E": (1, 2), "S": (2, 1), "W": (1, 0)}
_STATES = 2 ** len(SIDES)


def paste(blocks: Sequence[Array] | Array, index: Array) -> Array:
    """The picture in which square (r, c) shows `blocks[index[r, c]]`."""
    stack = np.asarray(blocks)
    (height, width), pitch = index.shape, stack.shape[1]
    board = np.empty((height, pitch, width, pitch), stack.dtype)
    for row in range(pitch):
        board[:, row] = stack[:, row][index]
    return board.reshape(height * pitch, width * pitch)


def follow(answers: Array, values: Array) -> Array:
    """The places that tell a value, given some answers along the first axis and the value in each."""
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
    """An answer, from a corner on. It is drawn on the picture of the first plane, if that cannot mislead."""
    answer, plane = kind.answer, drawn[0]
    doubled = is_doubled(kind, drawn)
    words = words_of(first)
    same_sites = (plane.on_cells, plane.on_edges) == (answer.on_cells, answer.on_edges)
    if same_sites and (isinstance(plane, Numbers) or plane.signs.keys() & answer.signs.keys() - {EMPTY}):
        words[:] = EMPTY
    rim = 1 + doubled  # a cell more before it, which owns the walls at its top and on its left
    words = np.pad(words, (rim, 0), constant_values=EMPTY)
    answer.write({name: it[corner[0] - 1 :, corner[1] - 1 :] for name, it in planes.items()}, words, doubled)
    return picture_of(words[rim:, rim:])


class Stamper:
    """A tile set, read as the planes of its puzzle. Raises `TileError` if the two do not fit.

    The frame is a whole board with one blank in it, whose sides repeat for each further row or column of tiles.
    """

    unprovable = ""  # why the window proof does not apply

    def __init__(self, kind: type[Puzzle], tiles: TileSet) -> None:
        self.kind = kind
        self.tiles = tiles
        self.pitch = tiles.pitch
        self.size = tiles.pitch + tiles.overlap  # the cells along a tile's picture
        self._shown: dict[Picture, Array] = {}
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
            self.planes_of(tile)
        if not any(tile.code == BLANK for tile in tiles.listed):
            raise TileError("the set has no blank: a tile without ports")
        if tiles.pieces.keys() - {"frame"}:
            raise TileError("the only piece that square tiles can have is the frame")
        self.frame = tiles.pieces.get("frame", tiles.tiles[BLANK])
        self.frame_planes = self.planes_of(self.frame)
        self.origin = natural(self.frame.notes.get("origin", "0")) or 0  # the row and column of the first tile
        self.columns = 2 if self.frame.notes.get("columns") == "2" else 1  # the second is for the last of a board
        self._after = np.subtract(self._cells_in(self.frame), self.origin) - (self.pitch, self.pitch * self.columns)
        if self._after.min() < tiles.overlap or max(self.origin, self._after.max() + kind.margin) > self.pitch:
            raise TileError("piece frame must be the board of a blank, with a rim that is no thicker than a tile")

    def _cells_in(self, tile: Tile) -> tuple[int, int]:
        """The rows and columns of cells that each of its pictures shows."""
        (height, width), *others = {words_of(picture).shape for picture in (*tile.planes, *tile.fillings)}
        if others or (self.doubled and not height % 2 == width % 2 == 1):
            raise TileError(f"tile {tile.label}: its pictures differ in size, or lack a line")
        return (height // 2, width // 2) if self.doubled else (height, width)

    def _extent(self, words: Array) -> tuple[int, int]:
        height, width = (side // 2 + self.kind.margin if self.doubled else side for side in words.shape)
        return height, width

    def planes_of(self, tile: Tile) -> Planes:
        """All that its picture shows. A plane that the set does not draw is empty."""
        pictures = list(map(words_of, tile.planes))
        extent = self._extent(pictures[0])
        planes = self.kind.empty_planes(extent)
        for plane, words in zip(self._drawn, pictures):
            try:
                planes |= {name: padded(it, extent) for name, it in plane.read(words, self.doubled).items()}
            except InputError as error:
                raise TileError(f"tile {tile.label}: in its {plane.name}, {error}") from None
        return planes

    def answer_in(self, filling: Picture) -> Array:
        if filling not in self._shown:
            answer = self.kind.answer
            words = words_of(filling)
            planes = answer.read(words, self.doubled).items()
            self._shown[filling] = answer.cells(
                {k: padded(v, self._extent(words), answer.elsewhere) for k, v in planes}
            )
        return self._shown[filling]

    def block(self, tile: Tile) -> Planes:
        """The planes of a tile's own square."""
        return {name: plane[: self.pitch, : self.pitch] for name, plane in self.planes_of(tile).items()}

    def shown(self, tile: Tile, row: int) -> Array:
        """What a solution shows of a filling, from the square's top left corner. It may overlap the next squares."""
        return self.answer_in(tile.fillings[row])[: self.size, : self.size]

    @cached_property
    def enclosed_in_frame(self) -> Array:
        """If the answer is lines, the cells inside them."""
        return LineAnswer().enclosed(self.answer_in(self.frame.fillings[0]))

    def enclosed(self, shown: Array) -> Array:
        """The same for a tile's filling, provided that its first cell lies as the blank's does."""
        return LineAnswer().enclosed(shown, self.enclosed_in_frame[self.origin, self.origin])

    def filling(self, tile: Tile, planes: Planes, corner: Cell) -> Picture:
        """The filling that an answer has on a square."""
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
        tiles, index = self.used(codes)
        blocks = list(map(self.block, tiles))
        pasted = {name: paste([block[name] for block in blocks], index) for name in self.frame_planes}
        return self.kind.layers_from({name: self._framed(it, self.frame_planes[name]) for name, it in pasted.items()})

    def board(self, codes: Array, without: Iterable[str] = ()) -> Puzzle:
        return self.kind(without=without, **self.layers(codes))

    def solution(self, codes: Array, states: Array) -> Array:
        """The answer with these port states. Where a tile forbids its state, the result breaks a rule."""
        found, index = np.unique(codes.astype(np.int64) * _STATES + states, return_inverse=True)
        blocks = [self.painted(self.tiles.tiles[key // _STATES], key % _STATES) for key in found.tolist()]
        return self._framed(paste(blocks, index.reshape(codes.shape)), self.answer_in(self.frame.fillings[0]))

    def _framed(self, inside: Array, frame: Array) -> Array:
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
        """A square with the filling of the nearest row, and with each port's own cells as the state has them."""
        distances = [(port_state(tile.ports, row) ^ state).bit_count() for row in tile.rows]
        block = self.shown(tile, distances.index(min(distances)))
        for side in tile.ports if min(distances) else ():
            mask, patterns = self._port_marks[side]
            block = np.where(mask, patterns[state >> SIDES.index(side) & 1], block)
        return block[: self.pitch, : self.pitch]

    @cached_property
    def _port_marks(self) -> dict[str, tuple[Array, list[Array]]]:
        """For each side: the cells that show its port in every tile, and a filling for 0 and for 1."""
        marks = {}
        for side in SIDES:
            rows = [
                (it, row) for it in self.tiles.tiles.values() if side in it.ports for row in range(len(it.fillings))
            ]
            answers = np.array([self.shown(*it) for it in rows])
            values = np.array([tile.value(row, side) for tile, row in rows])
            marks[side] = follow(answers, values), [answers[(values == value).argmax()] for value in (0, 1) if rows]
        return marks

    def read(self, cells: Array, tile: Tile, rows: Array, columns: Array) -> Array:
        """The port states that a solution shows on squares with this tile. Trust only their E and S ports."""
        answers = np.array([self.shown(tile, row) for row in range(len(tile.rows))])
        down, across = np.nonzero((answers != answers[0]).any(axis=0))
        top, left = self.origin + rows[:, None] * self.pitch, self.origin + columns[:, None] * self.pitch
        errors = (cells[top + down, left + across][:, None] != answers[:, down, across]).sum(axis=2)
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
        codes = self.among_ends(tile)
        states = np.zeros_like(codes)
        states[MIDDLE] = port_state(tile.ports, row)
        for side, value in zip(tile.ports, row):
            states[NEIGHBOURS[side]] = port_state(OPPOSITE[side], [value]) * (codes[NEIGHBOURS[side]] != BLANK)
        return self.solution(codes, states)
