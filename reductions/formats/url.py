"""Links, in the forms that pzprjs writes. A link holds a problem, or else a whole pzprv3 file with its answer."""

from __future__ import annotations

import re
import warnings
from urllib.parse import quote, unquote

from reductions.formats import pencilbox_file, pzprv3_file
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.codecs.codec import require_codec
from reductions.puzzles.codecs.links import LinkReader
from reductions.puzzles.codecs.tokens import check_size
from reductions.support.errors import InputError, quoted, refuse_unless
from reductions.support.grid import Array

LONGEST_USABLE = 8000
"""Common web servers refuse a request line of more than about 8 kB."""
_DROPPED = "v:without_"  # pzprjs shows a link with `v:` as a variant, and keeps what follows
_SIZED = r"(?P<flags>(?:[^/0-9][^/]*/|/)*)(?P<width>[0-9]{1,9})/(?P<height>[0-9]{1,9})(?:/(?P<data>\S*)|[&#]\S*)?"
_FORMS = {
    "file": r"(?:\S*?[?&=])?(?P<flags>v:[^/]*/)?(?P<text>pzprv3(?:\.[0-9]+)?/.*)",
    "rooms": r"\S*(?:/(?P<type>heyawake)/\?problem=|/heyawake\.html\?heyawake=)(?P<text>[0-9]+x[0-9]+\S*)",
    "pencilbox": r"\S*/(?P<type>\w+)\.html\?problem=(?P<text>.*)",
    "kanpen": rf"\S*/(?P<type>\w+)\.html\?pzpr={_SIZED}",
    "applet": rf"\S*xrea\.com/(?P<type>\w+)/s[ac]/[^?]*\?{_SIZED}",
    # The last question mark counts, as one link may carry another.
    "plain": rf"(?:\S*\?)?(?:[\w-]+=[^&/?]*&)*(?:type=)?(?P<type>[a-z][a-z0-9]*)(?:_edit|_play)?/{_SIZED}",
}
"""The forms of a link, in the order in which they are tried."""
# A link with all left out up to its question mark.
_BARE = re.compile(r"[a-z][a-z0-9_]*/([^/\s]+/){0,2}[0-9]+/[0-9]+(/\S*)?|pzprv3(\.1)?/\w+/.*", re.IGNORECASE)


def write(puzzle: Puzzle, cells: Array | None = None) -> str:
    """The puzz.link URL of a board, with the answer `cells` if that is given.

    Raises:
        InputError: if the puzzle has no link, or the link would lose a part of the board.
    """
    codec = require_codec(type(puzzle), "puzz.link URL")
    if lost := codec.lost(puzzle):
        raise InputError(f"a puzz.link URL cannot hold {lost}; write .txt or .json")
    if cells is not None:
        return _with_answer(Board(puzzle, cells))
    variant = f"{_DROPPED}{'_'.join(sorted(puzzle.without))}/" if puzzle.without else ""
    link = f"https://puzz.link/p?{codec.link_name or codec.name}/{variant}{codec.write_link(puzzle)}"
    data = link.rpartition("/")[2]
    return link if data[-1:].isalnum() else f"{link}/"


def _with_answer(board: Board) -> str:
    """A link that carries a whole pzprv3 file, with slashes for its line ends."""
    if lost := pzprv3_file.lost_in_a_file(board):
        raise InputError(f"a puzz.link URL with an answer cannot record {lost}; write .txt or .json")
    lines = b"".join(pzprv3_file.write(board)).decode().splitlines()
    data = "".join(f"{quote(line)}/" for line in lines)
    return f"https://puzz.link/p?type=player&{data}"


def is_link(text: str) -> bool:
    """Whether a text is meant as a link, of puzz.link's kind or of another."""
    return bool(re.match(r"\S*\?\S|[<\"']?(https?://|www\.)", text, re.IGNORECASE) or _BARE.fullmatch(text))


def _unescaped(url: str) -> str:
    """Undo the percent-encoding of a link, twice if its question mark was encoded twice.

    pzprjs once wrote % for numbers from 8192 up, so only the escapes of a link's own signs are undone.
    """
    for _ in range(2 if re.search("%253F", url, re.IGNORECASE) else 1):
        url = re.sub(r"%(2[456BDEFA]|3[ADF]|40)", lambda escape: unquote(escape[0]), url, flags=re.IGNORECASE)
    return url


def open_link(url: str, source: str = "the URL", lenient: bool = False) -> Board:
    """Read the board that a link holds. Nothing is fetched.

    Args:
        url: the link, in any of the forms of `_FORMS`.
        source: names the input in messages.
        lenient: whether to read a variant with the usual rules, and a warning.

    Raises:
        InputError: if the link is of no known form or is damaged; or if it is of a variant, unless `lenient`.
    """
    url = _unescaped(url.strip().strip("<>\"'"))
    for form, pattern in _FORMS.items():
        if found := re.fullmatch(pattern, url, re.IGNORECASE):
            board = _opened(form, found, source, lenient)
            flags = found.groupdict().get("flags")
            return board._replace(puzzle=_with_variant(board.puzzle, flags, source, lenient))
    expected = "such as https://puzz.link/p?TYPE/WIDTH/HEIGHT/DATA"
    raise InputError(f"{quoted(url, 60)} is not a link of puzz.link's kind; expected a URL {expected}", source)


def _with_variant(puzzle: Puzzle, flags: str | None, source: str, lenient: bool) -> Puzzle:
    """Apply a link's `v:` flag to its board. Ours names the dropped rules; any other leaves the rules unknown."""
    if not (mark := re.search("v:[^/]*", flags or "")):
        return puzzle
    dropped = mark[0].removeprefix(_DROPPED).split("_")
    if set(dropped) <= set(puzzle.rulebook.optional):
        return puzzle.changed(dropped)
    cause = "the link is marked as a variant, whose rules it does not give"
    refuse_unless(lenient, cause, f"it is read with the usual rules of {puzzle.title}", source)
    return puzzle


def _opened(form: str, found: re.Match[str], source: str, lenient: bool) -> Board:
    """Read the board of a link that has matched the pattern `_FORMS[form]`."""
    if form == "file":
        return pzprv3_file.read(unquote(found["text"]), source, lenient)
    kind = puzzle_type(found["type"] or "heyawake", source)
    codec = require_codec(kind, "puzz.link URL", source)
    if form == "rooms":
        return pencilbox_file.read_rooms(found["text"], kind, source)
    if form == "pencilbox":
        return pencilbox_file.read(unquote(found["text"]).replace("_", " ").replace("/", "\n"), kind, source)

    shape = height, width = int(found["height"]), int(found["width"])
    check_size(height, width, source)
    flags = re.sub("v:[^/]*|/", "", found["flags"])
    if form == "applet":  # there the oldest spelling is the one without a flag
        if "c" in flags:
            flags = flags.replace("c", "")
        elif "d" in codec.spelling_flags:
            flags += "d"
    codec.require_usual_rules(flags, lenient, source)
    data = re.split("[&#]", found["data"] or "")[0].rstrip("/")
    link = LinkReader(data, source, found.start("data"), shape, flags)
    layers = codec.read_link(link) if link.text else codec.blank(kind, shape)
    if link.at < len(link.text):
        link.take()
        raise link.error(f"the URL goes on after the last cell of a board {width} wide and {height} high")
    return Board.read(kind, layers, source)


def usable_link(puzzle: Puzzle) -> str | None:
    """A board's link for a page to offer, or None if there is none or it may be too long to open."""
    try:
        with warnings.catch_warnings(action="ignore"):
            link = write(puzzle)
    except InputError:
        return None
    return link if len(link) <= LONGEST_USABLE else None
