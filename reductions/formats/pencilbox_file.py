"""The files and links of PencilBox and Kanpen, which pzprjs opens and saves too. They are read, and never written."""

from __future__ import annotations

import re
from xml.etree import ElementTree

import numpy as np

from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.codecs import pzprv3
from reductions.puzzles.codecs.codec import codec_of
from reductions.puzzles.codecs.pencilbox import BoxSpelling, XmlFile, room_layers
from reductions.puzzles.codecs.tokens import LineCursor, check_size
from reductions.rules.views import NO_CLUE
from reductions.support.errors import InputError, quoted

_ROOM = re.compile(r"(?:([0-9]{1,9})in)?([0-9]{1,9})x([0-9]{1,9})")  # its number if any, its width and its height


def _box_spelling(kind: type[Puzzle], source: str) -> BoxSpelling:
    """How PencilBox writes a puzzle's boards. Raises `InputError` if it does not have the puzzle."""
    codec = codec_of(kind)
    if not codec or not codec.pencilbox:
        raise InputError(f"this is in the form of PencilBox or Kanpen, which {kind.title} does not have", source)
    return codec.pencilbox


def read(text: str, kind: type[Puzzle], source: str) -> Board:
    """Read a PencilBox text file. It does not say which puzzle it is, so `kind` must."""
    spelling = _box_spelling(kind, source)
    lines = LineCursor(enumerate(text.split("\n"), 1), source)
    height, width = lines.integer("the height"), lines.integer("the width")
    check_size(height - spelling.surplus_in_text, width - spelling.surplus_in_text, source, lines.number)
    layers = spelling.text(pzprv3.FileReader(lines, "", height, width))
    if len(lines):
        lines.take("")
        raise lines.error("the board has more rows than its height says")
    return Board.read(kind, layers, source)


def read_rooms(text: str, kind: type[Puzzle], source: str) -> Board:
    """Read the data of a Heyawake link that lists its rooms, such as `4x2/1in1x2/3x2`.

    First comes the board's size, `WxH`. Each room is `NinWxH`, or `WxH` if it has no number, and starts at the first
    cell that the earlier ones leave.
    """
    sizes = [_ROOM.fullmatch(part) for part in text.strip("/").split("/")]
    if not all(sizes):
        raise InputError("expected the board's size and then its rooms, as in 4x2/1in1x2/3x2", source)
    numbers = [[int(group or NO_CLUE) for group in size.groups()] for size in sizes if size]
    (_, width, height), *parts = numbers
    check_size(height, width, source)
    free = np.ones((height, width), bool)
    rooms = []
    for number, across, down in parts:
        if not free.any():
            raise InputError("the link has more rooms than fit on the board", source)
        top, left = divmod(int(free.argmax()), width)
        free[top : top + down, left : left + across] = False
        rooms.append((top, left, top + down - 1, left + across - 1, number))
    if free.any():
        raise InputError("the URL ends before the board does; it may be cut short", source)
    return Board.read(kind, room_layers((height, width), rooms, source), source)


def read_xml(text: str, source: str) -> Board:
    """Read a PencilBox XML file, which names its puzzle. Any element that is left unread is an error."""
    if "<!ENTITY" in text:
        raise InputError("this is not a PencilBox file: it declares entities", source)
    try:
        root = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise InputError(f"this is not a PencilBox file: {error}", source) from None
    if root.tag != "puzzle" or root.find("size") is None:
        raise InputError("this is not a PencilBox file: it has no puzzle with a size", source)
    kind = puzzle_type(root.get("type", ""), source)
    spelling = _box_spelling(kind, source)
    file = XmlFile(root, source)
    check_size(file.shape[0] - spelling.surplus_in_xml, file.shape[1] - spelling.surplus_in_xml, source)
    layers = spelling.xml(file)
    if file.unread:
        tag = min(node.tag for node in file.unread)
        raise InputError(f"a PencilBox file of {kind.title} has no element {quoted(tag)}", source)
    return Board.read(kind, layers, source)
