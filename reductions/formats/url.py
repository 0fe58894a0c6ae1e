"""Links, in every form that pzprjs opens. Those that we write hold the problem only: no answer, and no dropped rule."""

from __future__ import annotations

import re
from urllib.parse import unquote

import numpy as np

from reductions.boards.links import LinkReader
from reductions.boards.puzzle import Board, Puzzle
from reductions.boards.tokens import check_size
from reductions.errors import InputError, quoted, warn
from reductions.formats import pencilbox, pzprv3
from reductions.formats.pzprv3 import require_codec
from reductions.puzzles import puzzle_type

LONGEST_USABLE = 8000
"""Common web servers refuse a request line of more than about 8 kB."""
_SIZED = r"(?P<flags>(?:[^/0-9][^/]*/|/)*)(?P<width>[0-9]{1,9})/(?P<height>[0-9]{1,9})(?:/(?P<data>\S*)|[&#]\S*)?"
_FORMS = {
    "file": r"(?:\S*?[?&=])?(?P<text>pzprv3(?:\.[0-9]+)?/.*)",
    "rooms": r"\S*(?:/(?P<type>heyawake)/\?problem=|/heyawake\.html\?heyawake=)(?P<text>[0-9]+x[0-9]+\S*)",
    "pencilbox": r"\S*/(?P<type>\w+)\.html\?problem=(?P<text>.*)",
    "kanpen": rf"\S*/(?P<type>\w+)\.html\?pzpr={_SIZED}",
    "applet": rf"\S*xrea\.com/(?P<type>\w+)/s[ac]/[^?]*\?{_SIZED}",
    # The last question mark counts, as one link may carry another.
    "plain": rf"(?:\S*\?)?(?:[\w-]+=[^&/?]*&)*(?:type=)?(?P<type>[a-z][a-z0-9]*)(?:_edit|_play)?/{_SIZED}",
}
_BARE = re.compile(r"[a-z][a-z0-9_]*/([^/\s]+/){0,2}[0-9]+/[0-9]+(/\S*)?|pzprv3(\.1)?/\w+/.*", re.IGNORECASE)


def write(puzzle: Puzzle) -> str:
    require_codec(type(puzzle), "puzz.link URL")
    link = f"https://puzz.link/p?{puzzle.name}/{puzzle.write_link()}"
    data = link.rpartition("/")[2]
    return link if data[-1:].isalnum() else f"{link}/"


def is_link(text: str) -> bool:
    """Whether it is meant as one, of our kind or of another."""
    return bool(re.match(r"\S*\?\S|[<\"']?(https?://|www\.)", text, re.IGNORECASE) or _BARE.fullmatch(text))


def read(url: str, source: str = "the URL") -> Puzzle:
    return open_link(url, source).puzzle


def _unescaped(url: str) -> str:
    """pzprjs once wrote % for numbers from 8192 up, so only the escapes of a link's own signs are undone."""
    for _ in range(2 if re.search("%253F", url, re.IGNORECASE) else 1):
        url = re.sub(r"%(2[456BDEFA]|3[ADF]|40)", lambda escape: unquote(escape[0]), url, flags=re.IGNORECASE)
    return url


def open_link(url: str, source: str = "the URL") -> Board:
    url = _unescaped(url.strip().strip("<>\"'"))
    for form, pattern in _FORMS.items():
        if found := re.fullmatch(pattern, url, re.IGNORECASE):
            return _opened(form, found, source)
    expected = "such as https://puzz.link/p?TYPE/WIDTH/HEIGHT/DATA"
    raise InputError(f"{quoted(url, 60)} is not a link of puzz.link's kind; expected a URL {expected}", source)


def _opened(form: str, found: re.Match[str], source: str) -> Board:
    if form == "file":
        return pzprv3.read(unquote(found["text"]), source)
    kind = puzzle_type(found["type"] or "heyawake", source)
    require_codec(kind, "puzz.link URL", source)
    if form == "rooms":
        return pencilbox.read_rooms(found["text"], kind, source)
    if form == "pencilbox":
        return pencilbox.read(unquote(found["text"]).replace("_", " ").replace("/", "\n"), kind, source)

    shape = height, width = int(found["height"]), int(found["width"])
    check_size(height, width, source)
    variants, flags = re.findall("v:[^/]*", found["flags"]), re.sub("v:[^/]*|/", "", found["flags"])
    if variants:
        warn(f"the link is marked as having variant rules; it is read with the usual rules of {kind.title}", source)
    if form == "applet" and "c" not in flags:  # there the oldest spelling is the one without a flag
        flags += "d"
    link = LinkReader(re.split("[/&#]", found["data"] or "")[0], source, found.start("data"), shape, flags)
    layers = kind.read_link(link) if link.text else kind.blank_layers(shape)
    if link.at < len(link.text):
        link.take()
        raise link.error(f"the URL goes on after the last cell of a board {width} wide and {height} high")
    return Board.read(kind, layers, np.zeros(0), source)
