"""A board as a picture in characters under one header line. It reads back, filled in or not."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

import numpy as np

from reductions.formats import text_layers
from reductions.formats.spelling import Spelling, spelling_of
from reductions.puzzles.board.domains import joint_kinds
from reductions.puzzles.board.planes import Layers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.regions import layers_within, walls_of
from reductions.puzzles.board.solution import Board
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.codecs.tokens import LineCursor, WordDecoder, check_size, grid_lines, spelled
from reductions.support.errors import InputError
from reductions.support.grid import Array

FORMAT = 1
_HEADER = re.compile(
    r"reductions text (\d{1,9}): (\w+), (\d{1,9}) rows?, (\d{1,9}) columns?, (?:all rules|without ([^,]+))"
    r"(?:, total (\d{1,9}))?",
    re.IGNORECASE,
)
_CHUNK = 1 << 22  # cells


def _has_walls(kind: type[Puzzle]) -> bool:
    return kind.answer.on_edges or "regions" in kind.given


def _words(board: Board) -> tuple[Array, Callable[[int], str]] | None:
    """Each cell's key, and its word at the length of the longest; None if one picture cannot hold the board."""
    spelling = spelling_of(type(board.puzzle))
    in_cells = board.answer * board.puzzle.answer.on_cells
    if not spelling or (keys := spelling.keys({**board.layers, "answer": in_cells})) is None:
        return None
    size = max(spelled(chunk, spelling.word).itemsize for chunk in np.array_split(keys, 1 + keys.size // _CHUNK))
    return keys, lambda key: spelling.word(key).rjust(size)


def columns_needed(board: Board) -> int:
    if not (found := _words(board)):
        return max(map(len, b"".join(text_layers.write(board)).splitlines()))
    keys, word = found
    return int(keys.shape[1]) * (len(word(int(keys[0, 0]))) + 1) + 1


def write(board: Board) -> Iterator[bytes]:
    puzzle = board.puzzle
    rules = f"without {' and '.join(sorted(puzzle.without))}" if puzzle.without else "all rules"
    total = f", total {puzzle.layers['total']}" if "total" in puzzle.layers else ""
    height, width = puzzle.shape
    yield f"reductions text {FORMAT}: {puzzle.name}, {height} rows, {width} columns, {rules}{total}\n".encode()
    if not (found := _words(board)):
        yield from text_layers.write(board)
    elif not _has_walls(type(puzzle)):
        yield from grid_lines(*found)
    else:
        right, below = _walls(board)
        upright = np.pad(right, ((0, 0), (1, 1)), constant_values=True)
        level = np.pad(below, ((1, 1), (0, 0)), constant_values=True)
        yield _walled(spelled(*found), upright, level)


def _walls(board: Board) -> tuple[Array, Array]:
    """Those on the inner edges, the header's included: right of each cell, and below it."""
    puzzle = board.puzzle
    if puzzle.answer.on_edges:
        right, below = (np.pad(it, (puzzle.header, 0)) for it in puzzle.answer.planes(board.answer).values())
        return right[:, :-1], below[:-1]
    fills = {name: fill for name, fill in [("regions", -1), ("inner_walls", 0)] if name in puzzle.layers}
    return walls_of(
        {name: np.pad(puzzle.layers[name], (puzzle.header, 0), constant_values=fills[name]) for name in fills}
    )


def _walled(words: Array, upright: Array, level: Array) -> bytes:
    (height, width), size = words.shape, words.itemsize
    characters = np.full((2 * height + 1, width + 1, size + 1), ord(" "), np.uint8)
    characters[1::2, :-1, 1:] = np.ascontiguousarray(words).view(np.uint8).reshape(height, width, size)
    characters[1::2, :, 0][upright] = ord("|")
    characters[::2, :-1, 1:][level] = ord("-")
    characters[::2, :, 0] = np.frombuffer(b" -|+", np.uint8)[joint_kinds(upright, level)]
    characters[:, -1, 1] = ord("\n")
    return characters.reshape(len(characters), -1)[:, : width * (size + 1) + 2].tobytes()


def read(text: str, source: str) -> Board:
    lines = LineCursor(enumerate(text.split("\n"), 1), source)
    if not (header := _HEADER.fullmatch(" ".join(lines.take("the header").split()))):
        raise lines.error("expected a header such as 'reductions text 1: kakuro, 3 rows, 4 columns, all rules'")
    if int(header[1]) != FORMAT:
        raise lines.error(f"text format {header[1]} needs a newer release")
    kind = puzzle_type(header[2], source, lines.number)
    height = int(header[3])
    width = int(header[4])
    check_size(height, width, source, lines.number)
    spelling = spelling_of(kind)
    if spelling is None or lines.peek() == kind.layer_names[0]:
        layers = text_layers.read(lines, kind, (height, width))
    else:
        layers = _read_picture(lines, kind, spelling, (height + kind.header, width + kind.header))
    if header[6]:
        if "total" not in kind.given:
            raise InputError(f"{kind.title} has no rule for a total", source, 1)
        layers["total"] = np.array(int(header[6]))
    if len(lines):
        lines.take("")
        raise lines.error("the board has more rows than its header says")
    return Board.read(kind, layers, source, header[5].split(" and ") if header[5] else ())


def _read_picture(lines: LineCursor, kind: type[Puzzle], spelling: Spelling, shape: tuple[int, int]) -> Layers:
    words = WordDecoder(spelling.wanted, {}, spelling.key)
    if not _has_walls(kind):
        return spelling.layers(lines.grid(*shape, words, "the board"))
    keys, *walls = _read_walled(lines, *shape, words)
    right, below = (it[kind.header :, kind.header :] for it in walls)
    if kind.answer.on_edges:
        return spelling.layers(keys) | {"answer": kind.answer.cells({"right": right, "below": below})}
    return spelling.layers(keys) | layers_within(right[:, :-1], below[:-1])


def _read_walled(lines: LineCursor, height: int, width: int, words: WordDecoder) -> tuple[Array, Array, Array]:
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
