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
# Two or three lines with one number each, and then a line of several words.
_PENCILBOX = re.compile(r"\s*[0-9]+ *\n\s*[0-9]+ *\n(\s*[0-9]+ *\n)?\s*\S+ +\S")
_SNIFFED = 4096  # the characters at the start of a file that tell its format


def read_board(
    where: FilePath, *, puzzle: str | None = None, lenient: bool = False, encoding: str | None = None
) -> Puzzle | Solution:
    """Read a board from a link or a file.

    Args:
        where: a link, or a file with a link, pzprv3, text, a saved reduction, a PencilBox board or a plain grid.
            `-` is standard input.
        puzzle: the name of the board's puzzle. It is needed for a plain grid and for PencilBox text, which do not say.
        lenient: whether to read a board with rules that we do not know, with a warning.
        encoding: that of the file, if it should not be guessed.

    Returns:
        A `Solution` if anything is filled in, and otherwise a `Puzzle`.

    Raises:
        InputError: if the input cannot be read, is no board, or is a board of another puzzle than `puzzle`; or if it
            has unknown rules, unless `lenient`.
    """
    found, cells = open_board(where, puzzle, lenient, encoding)
    return found if cells is None else Solution(found, cells)


def open_board(where: FilePath, puzzle: str | None = None, lenient: bool = False, encoding: str | None = None) -> Board:
    """Read a board as `read_board` does, but give a `Board`, whether it is filled in or not."""
    require_path(where)
    kind = None if puzzle is None else puzzle_type(puzzle)
    name = os.fspath(where)
    if not is_file(name):
        _refuse_game_id(name, "the argument")
    if not is_file(name) and (url.is_link(name.strip()) or "?" in name):
        source = "the URL"
        board = url.open_link(name, source, lenient)
    else:
        content = read_text(where, MAX_BYTES, encoding)
        source = source_name(where)
        board = _board_in_text(content, source, kind, lenient)
    if kind and type(board.puzzle) is not kind:
        raise InputError(f"this is a board of {board.puzzle.title}, not of {kind.title}", source)
    return board


def _refuse_game_id(text: str, source: str) -> None:
    if re.match(r"[0-9]+x[0-9]+\w*[:#]\w", text):
        cause = "this is a game ID of Simon Tatham's puzzles, which is not read; give a link or a plain grid"
        raise InputError(cause, source)


def _board_in_text(content: str, source: str, kind: type[Puzzle] | None, lenient: bool) -> Board:
    """Recognise the format of a file's content, and call its reader."""
    start = content[:_SNIFFED].lstrip().lower()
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
        return _open_first_link(content, first_line, source, lenient)
    _refuse_game_id(first_line, source)
    if kind and _PENCILBOX.match(content):
        return pencilbox_file.read(content, kind, source)
    if kind:
        return grids.read(content, kind, source, lenient)
    cause = "this is not a board: expected pzprv3, a puzz.link URL, the text format or a saved reduction"
    raise InputError(f"{cause}. For a plain grid or a PencilBox file, give its type with --puzzle", source, 1)


def _open_first_link(content: str, line_with_link: str, source: str, lenient: bool) -> Board:
    """Open the link with which a file starts. Only in an Internet shortcut may more follow, unless `lenient`."""
    link = line_with_link if "pzprv3" in line_with_link else line_with_link.split()[0]  # pzprv3 may have spaces
    before, _, rest = content.partition(link)
    if rest.strip() and not _SHORTCUT.search(before):
        rest_start = len(content) - len(rest.lstrip())
        line = content.count("\n", 0, rest_start) + 1
        cause = f"the file goes on after its link, with {quoted(rest.split()[0])}"
        refuse_unless(lenient, cause, "only the first link is read", source, line)
    return url.open_link(link, source, lenient)
