"""Reads a board from wherever the user has it, telling the formats apart by their first words."""

from __future__ import annotations

import os
import re

from reductions.formats import grids, pencilbox_file, pzprv3_file, text_board, url
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board, Solution
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.codecs.tokens import MAX_BYTES
from reductions.support.errors import InputError, quoted, refuse_unless
from reductions.support.files import FilePath, is_file, read_text, require_path, source_name

_SHORTCUT = re.compile(r"\[InternetShortcut\].*?^URL=", re.DOTALL | re.MULTILINE)
_PENCILBOX = re.compile(r"\s*[0-9]+ *\n\s*[0-9]+ *\n(\s*[0-9]+ *\n)?\s*\S+ +\S")


def read_board(
    where: FilePath, *, puzzle: str | None = None, lenient: bool = False, encoding: str | None = None
) -> Puzzle | Solution:
    """Read a link, or a file with a link, pzprv3, text or a saved reduction. A filled board is a `Solution`.

    A plain grid does not say which `puzzle` it is. A board with rules that we do not know is refused, unless `lenient`.
    """
    found, cells = open_board(where, puzzle, lenient, encoding)
    return found if cells is None else Solution(found, cells)


def open_board(where: FilePath, puzzle: str | None = None, lenient: bool = False, encoding: str | None = None) -> Board:
    require_path(where)
    kind = None if puzzle is None else puzzle_type(puzzle)
    name = os.fspath(where)
    if not is_file(name):
        _refuse_game_id(name, "the argument")
    if not is_file(name) and (url.is_link(name.strip()) or "?" in name):
        board, source = url.open_link(name, lenient=lenient), "the URL"
    else:
        board = _in_text(read_text(where, MAX_BYTES, encoding), source := source_name(where), kind, lenient)
    if kind and type(board.puzzle) is not kind:
        raise InputError(f"this is a board of {board.puzzle.title}, not of {kind.title}", source)
    return board


def _refuse_game_id(text: str, source: str) -> None:
    if re.match(r"[0-9]+x[0-9]+\w*[:#]\w", text):
        cause = "this is a game ID of Simon Tatham's puzzles, which is not read; give a link or a plain grid"
        raise InputError(cause, source)


def _in_text(content: str, source: str, kind: type[Puzzle] | None, lenient: bool) -> Board:
    start = content[:4096].lstrip().lower()
    if start.startswith("pzprv3") and "%20" not in start:
        return pzprv3_file.read(content, source, lenient)
    if start.startswith("reductions"):
        return text_board.read(content, source)
    if start.startswith("{"):
        from reductions.formats import saved

        return saved.read(content, source)[1]
    if start.startswith(("<?xml", "<puzzle")):
        return pencilbox_file.read_xml(content, source)
    first_line = _SHORTCUT.sub("", content, 1).lstrip().partition("\n")[0].strip()
    if url.is_link(first_line) and re.search("[a-z].*/", first_line, re.IGNORECASE):
        link = first_line if "pzprv3" in first_line else first_line.split()[0]
        before, _, rest = content.partition(link)
        if rest.strip() and not _SHORTCUT.search(before):
            line = content.count("\n", 0, len(content) - len(rest.lstrip())) + 1
            cause = f"the file goes on after its link, with {quoted(rest.split()[0])}"
            refuse_unless(lenient, cause, "only the first link is read", source, line)
        return url.open_link(link, source, lenient)
    _refuse_game_id(first_line, source)
    if kind and _PENCILBOX.match(content):
        return pencilbox_file.read(content, kind, source)
    if kind:
        return grids.read(content, kind, source, lenient)
    cause = "this is not a board: expected pzprv3, a puzz.link URL, the text format or a saved reduction"
    raise InputError(f"{cause}. For a plain grid or a PencilBox file, give its type with --puzzle", source, 1)
