"""The text format: a board as a picture in characters, under one header line. It reads back, filled in or not.

`spelling.py` gives each cell its word, and walls are drawn between the words. A board that one picture cannot hold is
left to `text_layers.py`.
"""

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
_CHUNK = 1 << 22  # cells that are spelt at a time


def _has_walls(kind: type[Puzzle]) -> bool:
    return kind.answer.on_edges or "regions" in kind.given


def _words(board: Board) -> tuple[Array, Callable[[int], str]] | None:
    """Each cell's key, and a function that spells keys at one length. None if one picture cannot hold the board."""
    spelling = spelling_of(type(board.puzzle))
    if spelling is None:
        return None
    answer_in_cells = board.answer if board.puzzle.answer.on_cells else np.zeros_like(board.answer)
    keys = spelling.keys({**board.layers, "answer": answer_in_cells})
    if keys is None:
        return None
    chunks = np.array_split(keys, 1 + keys.size // _CHUNK)
    longest = max(spelled(chunk, spelling.word).itemsize for chunk in chunks)
    return keys, lambda key: spelling.word(key).rjust(longest)


def columns_needed(board: Board) -> int:
    """How wide a terminal must be to show a board as text, not counting the header line."""
    if not (found := _words(board)):
        return max(map(len, b"".join(text_layers.write(board)).splitlines()))
    keys, word = found
    word_length = len(word(int(keys[0, 0])))
    return int(keys.shape[1]) * (word_length + 1) + 1


def write(board: Board) -> Iterator[bytes]:
    """A board in the text format, in chunks."""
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
    """Which inner edges have a wall: those right of a cell, and those below one. A header of sums counts as cells."""
    puzzle = board.puzzle
    header = (puzzle.header, 0)
    if puzzle.answer.on_edges:
        right, below = (np.pad(plane, header) for plane in puzzle.answer.planes(board.answer).values())
        return right[:, :-1], below[:-1]
    in_header = {"regions": -1, "inner_walls": 0}
    layers = {
        name: np.pad(puzzle.layers[name], header, constant_values=value)
        for name, value in in_header.items()
        if name in puzzle.layers
    }
    return walls_of(layers)


def _walled(words: Array, upright: Array, level: Array) -> bytes:
    """Draw the cells' words with walls between them. `upright` and `level` have all edges, the frame's too."""
    height, width = words.shape
    size = words.itemsize
    # By line, column and character. Odd lines have a wall and a word in each column, and even ones a joint and a wall.
    characters = np.full((2 * height + 1, width + 1, size + 1), ord(" "), np.uint8)
    characters[1::2, :-1, 1:] = np.ascontiguousarray(words).view(np.uint8).reshape(height, width, size)
    characters[1::2, :, 0][upright] = ord("|")
    characters[::2, :-1, 1:][level] = ord("-")
    characters[::2, :, 0] = np.frombuffer(b" -|+", np.uint8)[joint_kinds(upright, level)]
    characters[:, -1, 1] = ord("\n")
    return characters.reshape(len(characters), -1)[:, : width * (size + 1) + 2].tobytes()


def read(text: str, source: str) -> Board:
    """Read a board in the text format. `source` names the input in messages."""
    lines = LineCursor(enumerate(text.split("\n"), 1), source)
    header = _HEADER.fullmatch(" ".join(lines.take("the header").split()))
    if not header:
        raise lines.error("expected a header such as 'reductions text 1: kakuro, 3 rows, 4 columns, all rules'")
    version, name, rows, columns, without, total = header.groups()
    if int(version) != FORMAT:
        raise lines.error(f"text format {version} needs a newer release")
    kind = puzzle_type(name, source, lines.number)
    height, width = int(rows), int(columns)
    check_size(height, width, source, lines.number)
    spelling = spelling_of(kind)
    if spelling is None or lines.peek() == kind.layer_names[0]:
        layers = text_layers.read(lines, kind, (height, width))
    else:
        layers = _read_picture(lines, kind, spelling, (height + kind.header, width + kind.header))
    if total:
        if "total" not in kind.given:
            raise InputError(f"{kind.title} has no rule for a total", source, 1)
        layers["total"] = np.array(int(total))
    if len(lines):
        lines.take("")
        raise lines.error("the board has more rows than its header says")
    return Board.read(kind, layers, source, without.split(" and ") if without else ())


def _read_picture(lines: LineCursor, kind: type[Puzzle], spelling: Spelling, shape: tuple[int, int]) -> Layers:
    """Read the layers and the answer from one picture. `shape` includes a header of sums."""
    words = WordDecoder(spelling.wanted, {}, spelling.key)
    if not _has_walls(kind):
        return spelling.layers(lines.grid(*shape, words, "the board"))
    keys, *walls = _read_walled(lines, *shape, words)
    right, below = (edges[kind.header :, kind.header :] for edges in walls)
    if kind.answer.on_edges:
        return spelling.layers(keys) | {"answer": kind.answer.cells({"right": right, "below": below})}
    return spelling.layers(keys) | layers_within(right[:, :-1], below[:-1])


def _read_walled(lines: LineCursor, height: int, width: int, words: WordDecoder) -> tuple[Array, Array, Array]:
    """Read a picture with walls. Gives the cells' keys, and whether each has a wall on its right and below it."""
    length = len(lines.take("the top of the frame").strip())
    column_width, extra = divmod(length - 1, width)
    if extra or column_width < 2:
        raise lines.error(f"a frame of {length} characters does not fit {width} columns")

    def take(what: str) -> Array:
        """The next line's characters by column. Each column ends with the wall or the joint on its right."""
        line = lines.take(what).strip()
        if len(line) != length:
            raise lines.error(f"expected {length} characters like the top of the frame, found {len(line)}")
        return np.frombuffer(line.encode("ascii", "replace"), np.uint8)[1:].reshape(width, column_width)

    keys, right, below = [], [], []
    for row in range(1, height + 1):
        characters = take(f"row {row} of the board")
        without_walls = np.pad(characters[:, :-1], ((0, 0), (0, 1)), constant_values=ord(" "))
        keys.append(lines.row(without_walls.tobytes().decode().split(), width, words))
        right.append(characters[:, -1] == ord("|"))
        below.append(take(f"the line under row {row}")[:, 0] == ord("-"))
    return np.array(keys), np.array(right), np.array(below)
