"""The one drawing model. SVG, TikZ, PNG, PDF and the lesson all show these few shapes.

A unit is the side of a cell, x runs right and y runs down. Shapes come in arrays, so a board is a handful of them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

INK = "#111111"
SHADE = "#626262"
GREY = "#808080"
GRID = "#a8a8a8"
PALE = "#dcdcdc"
PAPER = "#ffffff"
# The first five are Okabe and Ito's, which colour-blind readers can tell apart. Their vermilion is kept for faults.
_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#6a3d9a", "#a8a000", "#8c510a", "#c2007a", "#5cc21f",
)  # fmt: skip
NO_FILL = "none"
FAULT = "#d55e00"
FAULT_PALE = "#fde7d7"
# As shares of the type size, in bold DejaVu Sans, which is the widest of the fonts that a picture may be shown in.
_LETTER_WIDTHS = {" ijl'|/": 0.36, ".,:;IJ-": 0.41, "ftr()[]!_": 0.5, "csz": 0.6, "aekovxy": 0.68}
_LETTER_WIDTHS |= {"bdghnpqu0123456789": 0.72, "ABCDEFGHKLNOPQRSTUVXYZ∨∧⊕¬=#": 0.85}
_WIDTH_OF = {letter: width for letters, width in _LETTER_WIDTHS.items() for letter in letters}
_WIDEST_LETTER = 1.11
_NOT_BOLD = 0.9  # the width of plain type, as a share of that of bold
_LINE_SPACING = 1.3  # of a paragraph, as a share of the type size
BASELINE = 0.35  # below the middle of a digit, as a share of the type size
DASH_LENGTH, DASH_GAP = 3, 2.5  # as multiples of a line's width


class Rects(NamedTuple):
    """Filled rectangles of one colour, with no outline."""

    boxes: ArrayLike  # rows of x, y, width, height
    fill: str
    opacity: float = 1


class Segments(NamedTuple):
    """Straight lines of one style."""

    segments: ArrayLike  # rows of x1, y1, x2, y2
    colour: str
    width: float
    dashed: bool = False
    opacity: float = 1


class Texts(NamedTuple):
    """Pieces of text of one style, one at each point. `anchor` says which part of a piece lies at its x."""

    points: ArrayLike  # rows of x, y; the text is centred on y
    words: Sequence[str]
    size: float
    colour: str = INK
    anchor: Literal["start", "middle"] = "middle"
    bold: bool = False


class Badge(NamedTuple):
    """A box with round corners about a centre; a circle if they are round enough."""

    x: float
    y: float
    width: float
    height: float
    radius: float  # of the corners
    fill: str = PAPER
    stroke: str = INK
    line: float = 0.06  # the width of the outline


class Polygon(NamedTuple):
    """A filled polygon, with no outline."""

    corners: Sequence[tuple[float, float]]
    fill: str


class Group(NamedTuple):
    """Shapes that belong to one thing. The tag is their SVG class: `v3` for a variable, say, or `c0` for a clause."""

    tag: str
    items: Sequence[Item]


class Placed(NamedTuple):
    """Copies of a drawing, with their top left corners at these points."""

    drawing: Drawing
    points: ArrayLike
    scale: float = 1


Item = Rects | Segments | Texts | Badge | Polygon | Group | Placed


@dataclass(eq=False)
class Drawing:
    """A picture, or a part of one. Later items lie over earlier ones, and nothing is clipped to the size."""

    width: float
    height: float
    items: list[Item] = field(default_factory=list)
    title: str = ""

    def padded(self, margin: float) -> Drawing:
        """The drawing with an empty margin on all four sides."""
        size = self.width + 2 * margin, self.height + 2 * margin
        return Drawing(*size, [Placed(self, [(margin, margin)])], self.title)


def shown_texts(items: Iterable[Item]) -> set[str]:
    """Every piece of text that some items show, at any depth."""
    found: set[str] = set()
    for item in items:
        match item:
            case Texts():
                found.update(item.words)
            case Group():
                found |= shown_texts(item.items)
            case Placed():
                found |= shown_texts(item.drawing.items)
    return found


def colour_of(variable: int, colour: bool = True) -> str:
    """The colour of a variable, counted from 1, or black without `colour`. The colours repeat after ten."""
    return _COLOURS[(variable - 1) % len(_COLOURS)] if colour else INK


def in_grey(drawing: Drawing) -> Drawing:
    """A copy of a drawing in which each colour has become the grey that is as bright."""
    return replace(drawing, items=recoloured(drawing.items, _grey))


def recoloured(items: Iterable[Item], change: Callable[[str], str]) -> list[Item]:
    """Copies of some items, with `change` applied to every colour in them, at any depth."""
    return [_recoloured(item, change) for item in items]


def _recoloured(item: Item, change: Callable[[str], str]) -> Item:
    match item:
        case Group():
            return item._replace(items=recoloured(item.items, change))
        case Placed():
            return item._replace(drawing=replace(item.drawing, items=recoloured(item.drawing.items, change)))
        case Rects() | Polygon():
            return item._replace(fill=change(item.fill))
        case Segments() | Texts():
            return item._replace(colour=change(item.colour))
        case Badge():
            fill = item.fill if item.fill == NO_FILL else change(item.fill)
            return item._replace(fill=fill, stroke=change(item.stroke))


def brightness(colour: str) -> int:
    """The luma of a colour by ITU-R BT.601, from 0 for black to 255 for white.

    >>> brightness("#ff0000"), brightness(PAPER)
    (76, 255)
    """
    red, green, blue = bytes.fromhex(colour[1:])
    return round(0.299 * red + 0.587 * green + 0.114 * blue)


def _grey(colour: str) -> str:
    return "#" + f"{brightness(colour):02x}" * 3


def paler(colour: str, strength: float) -> str:
    """A colour as it looks on white paper with only the share `strength` of its ink.

    >>> paler("#000000", 0.2)
    '#cccccc'
    """
    return "#" + bytes(round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:])).hex()


def text_width(text: str, size: float) -> float:
    """A generous estimate of how wide a text is in bold type of this size. It needs no font."""
    return size * sum(_WIDTH_OF.get(letter, _WIDEST_LETTER) for letter in text)


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Break a text into lines of plain type that fit a width. A word that is wider gets a line of its own."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", _NOT_BOLD * size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def paragraph(text: str, size: float, width: float, colour: str = INK) -> Drawing:
    """A text, wrapped to a width and set flush left. The drawing is as wide as its longest line."""
    lines = wrapped(text, size, width)
    points = [(0, size * (1 + _LINE_SPACING * index)) for index in range(len(lines))]
    words: list[Item] = [Texts(points, lines, size, colour, anchor="start")] if lines else []
    longest = max((text_width(line, _NOT_BOLD * size) for line in lines), default=0)
    return Drawing(longest, size * (0.5 + _LINE_SPACING * len(lines)), words)


def with_paragraph(drawing: Drawing, text: str, size: float, colour: str = INK) -> Drawing:
    """A drawing with a text below it, wrapped to its width."""
    words = paragraph(text, size, drawing.width, colour)
    items = [*drawing.items, Placed(words, [(0, drawing.height)])]
    return Drawing(max(drawing.width, words.width), drawing.height + words.height, items)


def fitted(drawing: Drawing, left: float, top: float, width: float, height: float, most: float = math.inf) -> Placed:
    """Place a drawing in the middle of a box, as large as that allows, but at a scale of at most `most`."""
    scale = min(width / drawing.width, height / drawing.height, most)
    corner = left + (width - scale * drawing.width) / 2, top + (height - scale * drawing.height) / 2
    return Placed(drawing, [corner], scale)


def label(x: float, y: float, text: str, size: float, stroke: str = INK, is_clause: bool = False) -> list[Item]:
    """A name in a frame. Clauses are square and variables round, so that the two differ without colour too."""
    height = 1.6 * size
    width = max(height, text_width(text, size) + 0.7 * size)
    radius = height / (8 if is_clause else 2)
    frame = Badge(x, y, width, height, radius, PALE if is_clause else PAPER, stroke, size / 7)
    return [frame, Texts([(x, y)], [text], size, bold=True)]


def captioned(drawing: Drawing, caption: str, size: float) -> Drawing:
    """A drawing with one line of text centred below it. The text is the last item."""
    width = max(drawing.width, text_width(caption, size))
    text = Texts([(width / 2, drawing.height + size)], [caption], size)
    centred = Placed(drawing, [((width - drawing.width) / 2, 0)])
    return Drawing(width, drawing.height + 2 * size, [centred, text])


def in_rows(drawings: Sequence[Drawing], columns: int, gap: float) -> Drawing:
    """Arrange drawings from left to right, `columns` to a row, with a gap between them and between the rows."""
    items: list[Item] = []
    width = top = 0.0
    for start in range(0, len(drawings), columns):
        row = drawings[start : start + columns]
        left = 0.0
        for drawing in row:
            items.append(Placed(drawing, [(left, top)]))
            left += drawing.width + gap
        width = max(width, left - gap)
        top = top + max(drawing.height for drawing in row) + gap
    return Drawing(width, top - gap, items)
