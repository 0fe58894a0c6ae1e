"""The pzprv3 file format of pzprjs, the program behind puzz.link. Each puzzle has its own codec."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from reductions.boards.puzzle import Board, Puzzle
from reductions.boards.pzprv3 import FileReader
from reductions.boards.tokens import Lines, check_size
from reductions.errors import InputError, rules_text
from reductions.puzzles import puzzle_type


def require_codec(kind: type[Puzzle], form: str, source: str = "") -> None:
    if kind.pzpr_name is None:
        raise InputError(f"{kind.title} has no codec for a {form}; its boards are kept as .txt or .json", source)


def lost_in_a_file(board: Board) -> str:
    """What a pzprv3 file cannot hold of a board whose puzzle has a codec. It would open as another puzzle."""
    puzzle = board.puzzle
    if puzzle.without:
        return f"that the board is played {rules_text(puzzle.without)}"
    if board.cells is not None and not puzzle.answers().on_edges and board.cells[~puzzle.open_cells].any():
        return "an answer on a cell that takes none"
    return puzzle.beyond_pzpr()


def write(board: Board) -> Iterator[bytes]:
    puzzle = board.puzzle
    require_codec(type(puzzle), "pzprv3 file")
    if lost := lost_in_a_file(board):
        raise InputError(f"a pzprv3 file cannot record {lost}; write .txt or .json")
    height, width = puzzle.shape
    version = "pzprv3" if puzzle.inner_walls is None else "pzprv3.1"
    return chain([f"{version}\n{puzzle.pzpr_name}\n{height}\n{width}\n".encode()], puzzle.write_pzprv3(board.answer))


def read(text: str, source: str) -> Board:
    numbered = enumerate(text.split("\n"), 1)
    lines = Lines(((number, part) for number, line in numbered for part in line.split("/")), source)
    version = lines.take("the version").strip().lower()
    if version not in ("pzprv3", "pzprv3.1"):
        raise lines.error("expected pzprv3 or pzprv3.1 on a line of its own")
    kind = puzzle_type(lines.take("the puzzle's type").strip(), source, lines.number)
    require_codec(kind, "pzprv3 file", source)
    height = lines.integer("the height")
    width = lines.integer("the width")
    check_size(height, width, source, lines.number)
    file = FileReader(lines, version, (height, width))
    layers, answer = kind.read_pzprv3(file)
    file.skip_helper_marks()
    if re.match(r"[-0-9.#+*]+(\s|$)", lines.peek()):  # pzprjs may append its history, but never more rows
        lines.take("")
        raise lines.error("the board has more rows than its height says")
    return Board.read(kind, layers, answer, source)
