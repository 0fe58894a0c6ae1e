"""The pzprv3 file format of pzprjs, the program behind puzz.link."""

from __future__ import annotations

import re
from collections.abc import Iterator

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
    sum_key,
    sum_keys,
    sum_layers,
    sums_of,
)
from reductions.puzzles import puzzle_type
from reductions.puzzles.base import NO_CLUE, QUESTION_MARK, WALL_BELOW, WALL_RIGHT, Puzzle
from reductions.puzzles.grid import Array, patches

_SHADED, _HOLE = -3, -4
_MARKS = {NO_CLUE: ".", QUESTION_MARK: "-", _SHADED: "#", _HOLE: "*"}


def _mark(key: int) -> str:
    return _MARKS.get(key) or str(key)


def _shares_grid(kind: type[Puzzle]) -> bool:
    """Whether clues and shading stand in one grid."""
    return kind.layer_names == ("clues",)


def write(board: Board) -> Iterator[bytes]:
    puzzle, answer = board.puzzle, board.answer
    layers = puzzle.layers
    yield f"pzprv3\n{puzzle.name}\n{puzzle.shape[0]}\n{puzzle.shape[1]}\n".encode()
    if _shares_grid(type(puzzle)):
        yield from grid_lines(np.where((answer > 0) & (puzzle.clues == NO_CLUE), _SHADED, puzzle.clues), _mark)
        return
    if "regions" in layers:
        regions = puzzle.regions
        if "blocks" in layers and puzzle.blocks.any():
            regions = np.full(puzzle.shape, NO_CLUE)
            regions[~puzzle.blocks] = np.unique(puzzle.regions[~puzzle.blocks], return_inverse=True)[1]
        yield f"{regions.max() + 1}\n".encode()
        yield from grid_lines(regions, str if regions.min() >= 0 else _mark)
    if "clues" in layers:
        yield from grid_lines(
            np.where(puzzle.blocks, _HOLE, puzzle.clues) if "blocks" in layers else puzzle.clues, _mark
        )
    if "across" in layers:
        yield from _write_sums(puzzle)
    if puzzle.answer_kind == "walls":
        yield from grid_lines(np.pad(answer & WALL_RIGHT, ((0, 0), (1, 0))), str)
        yield from grid_lines(np.pad(answer // WALL_BELOW, ((1, 0), (0, 0))), str)
    else:
        yield from grid_lines(answer, lambda key: "." if not key else str(key) if "regions" not in layers else "#")


def _write_sums(puzzle: Puzzle) -> Iterator[bytes]:
    yield " ".join(["0", *map(str, puzzle.down[0, 1:].tolist())]).encode() + b"\n"
    keys = sum_keys(puzzle)[1:]
    keys[:, 0] = -3 - puzzle.across[1:, 0].astype(np.int32)  # a header cell is one number, not a pair
    yield from grid_lines(keys, lambda k: "." if k == OPEN else str(-3 - k) if k < 0 else "{},{}".format(*sums_of(k)))


def read(text: str, source: str) -> Board:
    numbered = enumerate(text.split("\n"), 1)
    lines = Lines(((number, part) for number, line in numbered for part in line.split("/")), source)
    version = lines.take("the version").strip().lower()
    if version not in ("pzprv3", "pzprv3.1"):
        raise lines.error("expected pzprv3 or pzprv3.1 on a line of its own")
    kind = puzzle_type(lines.take("the puzzle's type").strip(), source, lines.number)
    height, width = lines.integer("the height"), lines.integer("the width")
    check_size(height, width, source, lines.number)
    marks = {mark: key for key, mark in _MARKS.items()}
    if _shares_grid(kind):
        words = Words("a number or one of . # + -", {".": NO_CLUE, "+": NO_CLUE, "-": -2, "#": _SHADED}, natural)
        grid = lines.grid(height, width, words, "the board")
        return _finished(lines, kind, {"clues": np.where(grid == _SHADED, NO_CLUE, grid)}, grid == _SHADED)
    layers: dict[str, Array] = {}
    if "regions" in kind.layer_names:
        layers["regions"] = _read_regions(
            lines, height, width, version == "pzprv3.1" and "across" not in kind.layer_names
        )
    if "clues" in kind.layer_names:
        allowed = ".-*" if "blocks" in kind.layer_names else ".-"
        words = Words(f"a number or one of {' '.join(allowed)}", {mark: marks[mark] for mark in allowed}, natural)
        grid = lines.grid(height, width, words, "the clues")
        layers["clues"] = np.where(grid == _HOLE, NO_CLUE, grid)
        if "blocks" in kind.layer_names:
            layers["blocks"] = grid == _HOLE
    if "across" in kind.layer_names:
        layers |= _read_sums(lines, height, width, least=int(kind.answer_kind == "digits"))
    return _finished(lines, kind, layers, _read_answer(lines, kind, layers, height, width))


def _finished(lines: Lines, kind: type[Puzzle], layers: dict[str, Array], answer: Array) -> Board:
    if re.match(r"[-0-9.#+*]+(\s|$)", lines.peek()):  # pzprjs may append its history, but never more rows
        lines.take("")
        raise lines.error("the board has more rows than its height says")
    try:
        return Board(kind(without=(), **layers), answer.astype(np.uint8) if answer.any() else None)
    except InputError as error:
        raise InputError(str(error), lines.source) from None


def _read_regions(lines: Lines, height: int, width: int, as_borders: bool) -> Array:
    if as_borders:
        bits = Words("0 or 1", {"0": 0, "1": 1})
        right = lines.grid(height, width - 1, bits, "the borders")
        return patches(right == 0, lines.grid(height - 1, width, bits, "the borders") == 0)
    lines.integer("the number of regions")
    return lines.grid(height, width, Words("a region's number", {".": NO_CLUE}, natural), "the regions")


def _read_sums(lines: Lines, height: int, width: int, least: int) -> dict[str, Array]:
    def pair(word: str) -> int | None:
        found = re.fullmatch(r"(-1|[0-9]{1,9}),(-1|[0-9]{1,9})", word)
        return found and sum_key(int(found[1]), int(found[2]))

    def header(word: str) -> int | None:
        return pair(f"{word},{word}".replace(".", "0"))

    head, body = Words("a sum or -1", {}, header), Words("a dot or ACROSS,DOWN", {".": OPEN}, pair)
    rows = [lines.row(lines.take("the column sums").split(), width + 1, head)]
    for r in range(height):
        entries = lines.take(f"row {r + 1} of the clues").split()
        if len(entries) != width + 1:
            raise lines.error(f"expected {width + 1} entries in the row, found {len(entries)}")
        rows.append(np.append(lines.row(entries[:1], 1, head), lines.row(entries[1:], width, body)))
    return sum_layers(np.array(rows), least)


def _read_answer(lines: Lines, kind: type[Puzzle], layers: dict[str, Array], height: int, width: int) -> Array:
    if kind.answer_kind == "shading":
        return lines.grid(height, width, Words("one of # . +", {"#": 1, ".": 0, "+": 0}), "the shading")
    if kind.answer_kind == "digits":

        def digit(word: str) -> int | None:
            number = natural(re.sub(r"\[.*\]$", "", word).replace(".", "0"))  # pencil marks stand in brackets
            return number and min(number, 255)

        return lines.grid(height, width, Words("a digit or a dot", {}, digit), "the answer")
    bits, inside = Words("0, 1 or -1", {"0": 0, "1": 1, "-1": 0}), np.pad(~layers["blocks"], (0, 1))
    right = lines.grid(height, width + 1, bits, "the upright walls")[:, 1:] & inside[:-1, 1:]
    below = lines.grid(height + 1, width, bits, "the level walls")[1:] & inside[1:, :-1]
    walls: Array = (right * WALL_RIGHT | below * WALL_BELOW) * inside[:-1, :-1]
    return walls
