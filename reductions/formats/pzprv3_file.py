"""The pzprv3 file format of pzprjs, the program behind puzz.link. Each puzzle has its own codec."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from reductions.puzzles.board.solution import Board
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.codecs.codec import require_codec
from reductions.puzzles.codecs.pzprv3 import FileReader
from reductions.puzzles.codecs.tokens import LineCursor, check_size
from reductions.support.errors import InputError, quoted, rules_text

# What pzprjs may append: the author, the moves so far, the states before a trial, and in old files the board's link.
_APPENDIX = re.compile(r"info:\{|history:\{|__HISTORY__|TrialData\(|https?:")


def lost_in_a_file(board: Board) -> str:
    """Name what a pzprv3 file cannot hold of a board, or give "". Without it, the file would be another puzzle."""
    puzzle = board.puzzle
    if puzzle.without:
        return f"that the board is played {rules_text(puzzle.without)}"
    if board.cells is not None and puzzle.answer.on_cells and board.cells[~puzzle.open_places[0]].any():
        return "an answer on a cell that takes none"
    return require_codec(type(puzzle), "pzprv3 file").lost(puzzle)


def write(board: Board) -> Iterator[bytes]:
    """A board as a pzprv3 file, in chunks. Raises `InputError` at once if the file would lose anything."""
    puzzle = board.puzzle
    codec = require_codec(type(puzzle), "pzprv3 file")
    if lost := lost_in_a_file(board):
        raise InputError(f"a pzprv3 file cannot record {lost}; write .txt or .json")
    height, width = puzzle.shape
    version = "pzprv3.1" if "inner_walls" in puzzle.layers else "pzprv3"
    header = f"{version}\n{codec.name}\n{height}\n{width}\n"
    return chain([header.encode()], codec.write_file(board))


def read(text: str, source: str, lenient: bool = False) -> Board:
    """Read a pzprv3 file. A slash ends a line too, as it does where a link carries the file.

    `source` names the input in messages. A flag that changes the rules is refused, unless `lenient`.
    """
    numbered = enumerate(text.split("\n"), 1)
    lines = LineCursor(((number, part) for number, line in numbered for part in line.split("/")), source)
    version = lines.take("the version").strip().lower()
    if version not in ("pzprv3", "pzprv3.1"):
        raise lines.error("expected pzprv3 or pzprv3.1 on a line of its own")
    kind = puzzle_type(lines.take("the puzzle's type").strip(), source, lines.number)
    codec = require_codec(kind, "pzprv3 file", source)
    height = lines.integer("the height")
    width = lines.integer("the width")
    check_size(height, width, source, lines.number)
    while re.fullmatch("[a-z]+", lines.peek()):
        codec.require_usual_rules(lines.take("a flag").strip(), lenient, source, lines.number)
    file = FileReader(lines, version, height, width)
    layers = codec.read_file(file)
    file.skip_helper_marks()
    if re.match(r"[-0-9.#+*]+(\s|$)", lines.peek()):
        lines.take("")
        raise lines.error("the board has more rows than its height says")
    if len(lines) and not _APPENDIX.match(lines.peek()):
        raise lines.error(f"did not expect {quoted(lines.take(''))} after the board")
    return Board.read(kind, layers, source)
