"""A board as a picture in characters under one header line. It reads back, filled in or not."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

import numpy as np

from reductions.errors import InputError
from reductions.formats.tokens import (
    OPEN,
    Board,
    Lines,
    Words,
    check_size,
    grid_lines,
    natural,
    spelled,
    sum_key,
    sum_keys,
    sum_layers,
    sums_of,
)
from reductions.puzzles import puzzle_type
from reductions.puzzles.base import NO_CLUE, QUESTION_MARK, WALL_BELOW, WALL_RIGHT, Puzzle
from reductions.puzzles.grid import Array, patches

FORMAT = 1
_HEADER = re.compile(
    r"reductions text (\d{1,9}): (\w+), (\d{1,9}) rows?, (\d{1,9}) columns?, (?:all rules|without (.+))", re.IGNORECASE
)
_HOLE = -3
_MARKS = {NO_CLUE: ".", QUESTION_MARK: "?", _HOLE: "*"}


def _has_walls(kind: type[Puzzle]) -> bool:
    return "regions" in kind.layer_names or kind.answer_kind == "walls"


def _clue_word(key: int) -> str:
    """The key is twice the clue, plus 1 if the cell is shaded."""
    word = _MARKS.get(key >> 1) or str(key >> 1)
    return "#" + word.strip(".") if key & 1 else word


def _clue_key(word: str) -> int | None:
    clue = word.removeprefix("#") or "."
    value = {mark: key for key, mark in _MARKS.items()}.get(clue, natural(clue))
    return None if value is None else 2 * value + word.startswith("#")


def _sum_word(key: int, shading: bool) -> str:
    """A block is DOWN\\ACROSS. Below OPEN, a key is a cell with its answer."""
    if key < 0:
        return "." if key == OPEN else "#" if shading else str(OPEN - key)
    across, down = ("" if total < 0 else str(total) for total in sums_of(key))
    return f"{down}\\{across}"


def _sum_cell_key(word: str) -> int | None:
    if block := re.fullmatch(r"([0-9]{0,9})\\([0-9]{0,9})", word):
        return sum_key(int(block[2] or -1), int(block[1] or -1))
    answer = {".": 0, "#": 1}.get(word, natural(word))
    return None if answer is None else OPEN - min(answer, 255)


def _cells(board: Board) -> tuple[Array, Callable[[int], str], int]:
    """Each cell's key, how to spell a key, and the length of the longest word."""
    puzzle, layers, shading = board.puzzle, board.puzzle.layers, board.puzzle.answer_kind == "shading"
    spell: Callable[[int], str] = _clue_word
    if "across" in layers:
        keys, spell = sum_keys(puzzle) - np.pad(board.answer, (1, 0)), lambda key: _sum_word(key, shading)
    else:
        clues = layers.get("clues", np.full(puzzle.shape, NO_CLUE, np.int8))
        clues = np.where(puzzle.blocks, _HOLE, clues) if "blocks" in layers else clues
        keys = np.array(clues, np.int8 if clues.max() < 60 else np.int32)
        keys = 2 * keys + (board.answer > 0) * np.int8(shading)
    return keys, spell, max(spelled(row, spell).itemsize for row in np.array_split(keys, 1 + keys.size // 2**22))


def columns_needed(board: Board) -> int:
    keys, _, size = _cells(board)
    return int(keys.shape[1]) * (size + 1) + 1


def write(board: Board) -> Iterator[bytes]:
    puzzle = board.puzzle
    rules = f"without {' and '.join(sorted(puzzle.without))}" if puzzle.without else "all rules"
    height, width = puzzle.shape
    yield f"reductions text {FORMAT}: {puzzle.name}, {height} rows, {width} columns, {rules}\n".encode()
    keys, spell, size = _cells(board)
    if not _has_walls(type(puzzle)):
        yield from grid_lines(keys, lambda key: spell(key).rjust(size))
        return
    if puzzle.answer_kind == "walls":
        right, below = board.answer[:, :-1] & WALL_RIGHT > 0, board.answer[:-1] & WALL_BELOW > 0
    else:
        regions = np.pad(puzzle.regions, (len(keys) - puzzle.shape[0], 0), constant_values=-1)
        right, below = regions[:, 1:] != regions[:, :-1], regions[1:] != regions[:-1]
    upright, level = (
        np.pad(right, ((0, 0), (1, 1)), constant_values=True),
        np.pad(below, ((1, 1), (0, 0)), constant_values=True),
    )
    yield _walled(spelled(keys, lambda key: spell(key).rjust(size)), upright, level)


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
        raise lines.error("expected a header such as 'reductions text 1: nurikabe, 3 rows, 4 columns, all rules'")
    if int(header[1]) != FORMAT:
        raise lines.error(f"text format {header[1]} needs a newer release")
    kind, height, width = puzzle_type(header[2], source, lines.number), int(header[3]), int(header[4])
    check_size(height, width, source, lines.number)
    margin = int("across" in kind.layer_names)
    words = Words("a cell", {}, _sum_cell_key if margin else _clue_key)
    layers: dict[str, Array] = {}
    if _has_walls(kind):
        keys, right, below = _read_walled(lines, height + margin, width + margin, words)
        if "regions" in kind.layer_names:
            layers["regions"] = patches(~right[margin:, margin:-1], ~below[margin:-1, margin:])
    else:
        keys = lines.grid(height + margin, width + margin, words, "the board")
    if len(lines):
        lines.take("")
        raise lines.error("the board has more rows than its header says")
    if margin:
        layers |= sum_layers(np.maximum(keys, OPEN), least=int(kind.answer_kind == "digits"))
        answer = np.maximum(OPEN - keys[1:, 1:], 0)
    else:
        found = {"clues": np.where(keys >> 1 == _HOLE, NO_CLUE, keys >> 1), "blocks": keys >> 1 == _HOLE}
        layers |= {name: layer for name, layer in found.items() if name in kind.layer_names}
        answer = keys & 1
    if kind.answer_kind == "walls":
        right[:, -1] = below[-1] = False
        answer = right * WALL_RIGHT | below * WALL_BELOW
    try:
        puzzle = kind(without=header[5].split(" and ") if header[5] else (), **layers)
    except InputError as error:
        raise InputError(str(error), source) from None
    return Board(puzzle, answer.astype(np.uint8) if answer.any() else None)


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
