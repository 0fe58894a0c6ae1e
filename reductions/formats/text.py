"""A board as a picture in characters under one header line. It reads back, filled in or not."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from reductions.boards.puzzle import Board, Puzzle
from reductions.boards.tokens import Lines, Words, check_size, grid_lines, spelled
from reductions.boards.walls import edges_of, layers_within
from reductions.formats import text_layers
from reductions.grid import Array
from reductions.puzzles import puzzle_type

FORMAT = 1
_HEADER = re.compile(
    r"reductions text (\d{1,9}): (\w+), (\d{1,9}) rows?, (\d{1,9}) columns?, (?:all rules|without ([^,]+))"
    r"(?:, total (\d{1,9}))?",
    re.IGNORECASE,
)
_CELLS_PER_CHUNK = 1 << 22


def _has_walls(kind: type[Puzzle]) -> bool:
    return kind.answers().on_edges or any(layer.walled for layer in kind.layer_kinds())


def _fits_one_picture(board: Board) -> bool:
    puzzle = board.puzzle
    if puzzle.answers().on_edges and "regions" in puzzle.layer_names:  # both would be drawn as walls
        return False
    in_cells = {name: puzzle.layers[name] for name in puzzle.layer_names if name != "regions"}
    return puzzle.spelling.holds(in_cells, board.answer, puzzle.answer_kind == "digits")


def _keys(board: Board) -> tuple[Array, int]:
    """Each cell's key, and the length of the longest word."""
    puzzle = board.puzzle
    in_cells = np.zeros_like(board.answer) if puzzle.answers().on_edges else board.answer
    keys = puzzle.spelling.keys(puzzle.layers, in_cells)
    chunks = np.array_split(keys, 1 + keys.size // _CELLS_PER_CHUNK)
    return keys, max(spelled(chunk, puzzle.spelling.word).itemsize for chunk in chunks)


def columns_needed(board: Board) -> int:
    if not _fits_one_picture(board):
        return max(map(len, b"".join(text_layers.write(board)).splitlines()))
    keys, size = _keys(board)
    return int(keys.shape[1]) * (size + 1) + 1


def write(board: Board) -> Iterator[bytes]:
    puzzle = board.puzzle
    rules = f"without {' and '.join(sorted(puzzle.without))}" if puzzle.without else "all rules"
    total = "" if puzzle.total is None else f", total {puzzle.total}"
    height, width = puzzle.shape
    yield f"reductions text {FORMAT}: {puzzle.name}, {height} rows, {width} columns, {rules}{total}\n".encode()
    if not _fits_one_picture(board):
        yield from text_layers.write(board)
        return
    keys, size = _keys(board)

    def word(key: int) -> str:
        return puzzle.spelling.word(key).rjust(size)

    if not _has_walls(type(puzzle)):
        yield from grid_lines(keys, word)
        return
    right, below = _walls(board)
    upright = np.pad(right, ((0, 0), (1, 1)), constant_values=True)
    level = np.pad(below, ((1, 1), (0, 0)), constant_values=True)
    yield _walled(spelled(keys, word), upright, level)


def _walls(board: Board) -> tuple[Array, Array]:
    """Those on the inner edges, the header's included: right of each cell, and below it."""
    puzzle = board.puzzle
    if puzzle.answers().on_edges:
        drawn = puzzle.answers().planes(board.answer)
        return drawn["right"][:, :-1], drawn["below"][:-1]
    margin = puzzle.header(), 0
    inner_walls = None if puzzle.inner_walls is None else np.pad(puzzle.inner_walls, margin)
    return edges_of(np.pad(puzzle.regions, margin, constant_values=-1), inner_walls)


def _walled(words: Array, upright: Array, level: Array) -> bytes:
    (height, width), size = words.shape, words.itemsize
    sheet = np.full((2 * height + 1, width + 1, size + 1), ord(" "), np.uint8)
    sheet[1::2, :-1, 1:] = np.ascontiguousarray(words).view(np.uint8).reshape(height, width, size)
    sheet[1::2, :, 0][upright] = ord("|")
    sheet[::2, :-1, 1:][level] = ord("-")
    beside, above = np.pad(level, ((0, 0), (1, 1))), np.pad(upright, ((1, 1), (0, 0)))
    lying, standing = beside[:, 1:] | beside[:, :-1], above[1:] | above[:-1]
    sheet[::2, :, 0] = np.frombuffer(b" -|+", np.uint8)[lying + np.uint8(2) * standing]
    sheet[:, -1, 1] = ord("\n")
    return sheet.reshape(len(sheet), -1)[:, : width * (size + 1) + 2].tobytes()


def read(text: str, source: str) -> Board:
    lines = Lines(enumerate(text.split("\n"), 1), source)
    if not (header := _HEADER.fullmatch(" ".join(lines.take("the header").split()))):
        raise lines.error("expected a header such as 'reductions text 1: kakuro, 3 rows, 4 columns, all rules'")
    if int(header[1]) != FORMAT:
        raise lines.error(f"text format {header[1]} needs a newer release")
    kind = puzzle_type(header[2], source, lines.number)
    height = int(header[3])
    width = int(header[4])
    check_size(height, width, source, lines.number)
    is_layered = lines.peek() == kind.layer_names[0]
    layers, answer = (text_layers.read if is_layered else _read_picture)(lines, kind, (height, width))
    if header[6]:
        layers["total"] = np.array(int(header[6]))
    if len(lines):
        lines.take("")
        raise lines.error("the board has more rows than its header says")
    return Board.read(kind, layers, answer, source, header[5].split(" and ") if header[5] else ())


def _read_picture(lines: Lines, kind: type[Puzzle], shape: tuple[int, int]) -> tuple[dict[str, Array], Array]:
    """The layers, and the answer."""
    height, width = shape
    margin = kind.header()
    words = Words(kind.spelling.wanted, {}, kind.spelling.key)
    if not _has_walls(kind):
        found, answer = kind.spelling.parted(lines.grid(height + margin, width + margin, words, "the board"))
        return {name: layer for name, layer in found.items() if name in kind.layer_names}, answer
    keys, right, below = _read_walled(lines, height + margin, width + margin, words)
    found, answer = kind.spelling.parted(keys)
    layers = {name: layer for name, layer in found.items() if name in kind.layer_names}
    if "regions" in kind.layer_names:
        layers |= layers_within(right[margin:, margin:-1], below[margin:-1, margin:])
    if kind.answers().on_edges:
        right[:, -1] = below[-1] = False  # the frame is no part of an answer
        answer = kind.answers().cells({"right": right, "below": below})
        layers.pop("inner_walls", None)
    return layers, answer


def _read_walled(lines: Lines, height: int, width: int, words: Words) -> tuple[Array, Array, Array]:
    """The cells' keys, and whether each cell has a wall on its right and below it."""
    length = len(lines.take("the top of the frame").strip())
    pitch, extra = divmod(length - 1, width)
    if extra or pitch < 2:
        raise lines.error(f"a frame of {length} characters does not fit {width} columns")

    def take(what: str) -> Array:
        line = lines.take(what).strip()
        if len(line) != length:
            raise lines.error(f"expected {length} characters like the top of the frame, found {len(line)}")
        return np.frombuffer(line.encode("ascii", "replace"), np.uint8)[1:].reshape(width, pitch)

    keys, right, below = [], [], []
    for r in range(1, height + 1):
        chars = take(f"row {r} of the board")
        entries = np.pad(chars[:, :-1], ((0, 0), (0, 1)), constant_values=ord(" ")).tobytes().decode().split()
        keys.append(lines.row(entries, width, words))
        right.append(chars[:, -1] == ord("|"))
        below.append(take(f"the line under row {r}")[:, 0] == ord("-"))
    return np.array(keys), np.array(right), np.array(below)
