"""A drawing as TikZ, for pdflatex."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from reductions.formats.pictures.drawing import (
    BASELINE,
    DASH_GAP,
    DASH_LENGTH,
    NO_FILL,
    Badge,
    Drawing,
    Group,
    Item,
    Placed,
    Polygon,
    Rects,
    Segments,
    Texts,
)
from reductions.formats.pictures.latex import escaped
from reductions.support.errors import TooLargeError

_UNIT = 12.0  # points
_LONGEST = 8000  # points; TeX cannot hold a length of more than 16,383
_MOST_SHAPES = 30_000  # pdflatex runs out of memory not far beyond
_NORMAL_SIZE = 10  # points; of LaTeX's type, before it is scaled
_PER_PATH = 50  # TikZ takes time quadratic in the length of a path
_DOCUMENT = r"""% Compile this file with pdflatex, or \input it in a document that loads tikz.
\ifdefined\tikzpicture\def\reductionsopen{}\def\reductionsclose{}\else
\def\reductionsopen{\documentclass{article}\usepackage[papersize={SIZE},margin=0pt]{geometry}\usepackage{tikz}%
\pagestyle{empty}\begin{document}\noindent}\def\reductionsclose{\end{document}}\fi
\reductionsopen
% A picture shrinks to the width of the line, and to the height of the page or of a Beamer frame under its title.
\ifdefined\reductionsbox\else\newsavebox\reductionsbox\fi
\edef\reductionsheight{\the\dimexpr\textheight\ifdefined\onslide*4/5\fi\relax}%
\def\reductionsfit{\ifdim\wd\reductionsbox>\linewidth
\sbox\reductionsbox{\resizebox{\linewidth}{!}{\usebox\reductionsbox}}\fi
\ifdim\ht\reductionsbox>\reductionsheight\relax
\sbox\reductionsbox{\resizebox{!}{\reductionsheight}{\usebox\reductionsbox}}\fi\usebox\reductionsbox}%
PICTURE%
\reductionsclose
"""


def _unit(drawing: Drawing) -> float:
    """The points to a unit of a drawing: fewer than usual if it would be too long for TeX."""
    return min(_UNIT, _LONGEST / max(drawing.width, drawing.height))


def _fitted(drawing: Drawing) -> str:
    """The picture in a box that shrinks to fit the page. It needs the macros of `_DOCUMENT`."""
    return f"\\setbox\\reductionsbox\\hbox{{{picture(drawing, _unit(drawing))}}}\\reductionsfit"


def document(drawing: Drawing, slides: Sequence[Drawing] = ()) -> str:
    """A file that pdflatex can compile alone, or that another document can input.

    In a Beamer frame, the slides take the drawing's place, one to an overlay.

    Raises:
        TooLargeError: if a picture has more shapes than pdflatex can take.
    """
    unit = _unit(drawing)
    size = f"{drawing.width * unit + 1:.0f}pt,{drawing.height * unit + 1:.0f}pt"
    body = _fitted(drawing)
    if slides:
        overlays = "".join(f"\\only<{number}>{{{_fitted(slide)}}}%\n" for number, slide in enumerate(slides, 1))
        body = f"\\ifdefined\\onslide\n{overlays}\\else\n{body}\\fi"
    return _DOCUMENT.replace("SIZE", size).replace("PICTURE", body)


def picture(drawing: Drawing, unit: float) -> str:
    """A drawing as a tikzpicture in which one unit is `unit` points."""
    writer = _TikzWriter()
    body = list(writer.items(drawing.items, np.zeros((1, 2)), unit))
    colours = [rf"\definecolor{{c{colour}}}{{HTML}}{{{colour.upper()}}}" for colour in sorted(writer.colours)]
    bounds = rf"\useasboundingbox (0,0) rectangle ({drawing.width * unit:.2f},{drawing.height * unit:.2f});"
    begin = r"\begin{tikzpicture}[x=1pt,y=-1pt,inner sep=0pt]"
    return "\n".join([begin, *colours, bounds, *body, r"\end{tikzpicture}"])


class _TikzWriter:
    """Turns items into TikZ commands. It notes the colours that they need, and counts their shapes."""

    def __init__(self) -> None:
        self.colours: set[str] = set()
        self.shapes = 0

    def _colour(self, colour: str) -> str:
        """A colour's name in the picture. It is noted, so that it will be defined."""
        if colour == NO_FILL:
            return "none"
        self.colours.add(colour[1:])
        return f"c{colour[1:]}"

    def _count(self, shapes: int) -> None:
        self.shapes += shapes
        if self.shapes > _MOST_SHAPES:
            raise TooLargeError(f"TikZ is limited to {_MOST_SHAPES:,} shapes, which this picture exceeds; write a PDF")

    def _paths(self, command: str, template: str, shapes: np.ndarray) -> Iterator[str]:
        """Commands that draw some shapes, many to a path. `shapes` has the points of each, for the template."""
        self._count(len(shapes))
        parts = [template.format(*(f"({x:g},{y:g})" for x, y in points)) for points in shapes.round(2).tolist()]
        for start in range(0, len(parts), _PER_PATH):
            yield f"{command} {' '.join(parts[start : start + _PER_PATH])};"

    def items(self, items: Iterable[Item], origins: np.ndarray, unit: float) -> Iterator[str]:
        """Commands that draw a copy of the items at each origin, with `unit` points to a unit.

        The copies share their paths, or many icons would fill pdflatex's memory.
        """

        def copied(shapes: ArrayLike, points: int) -> np.ndarray:
            """Shapes of so many points each, scaled and moved to every origin: by shape, point and axis."""
            copies: np.ndarray = origins[:, None, None] + unit * np.reshape(shapes, (-1, points, 2))
            return copies.reshape(-1, points, 2)

        for item in items:
            match item:
                case Rects(boxes, fill, opacity):
                    corners = copied(np.reshape(boxes, (-1, 2, 2)).cumsum(axis=1), 2)
                    yield from self._paths(rf"\fill[{self._colour(fill)},opacity={opacity}]", "{}rectangle{}", corners)
                case Segments(segments, colour, width, dashed, opacity):
                    dashes = f"dash pattern=on {DASH_LENGTH * width * unit:.2f}pt off {DASH_GAP * width * unit:.2f}pt"
                    ends = dashes if dashed else "line cap=round"
                    style = f"{self._colour(colour)},line width={width * unit:.2f}pt,{ends},opacity={opacity}"
                    yield from self._paths(rf"\draw[{style}]", "{}--{}", copied(segments, 2))
                case Texts():
                    on_baseline = np.add(item.points, (0, BASELINE * item.size))
                    yield from self._texts(item, copied(on_baseline, 1)[:, 0], unit)
                case Badge(x, y, width, height, radius, fill, stroke, line):
                    style = f"fill={self._colour(fill)},draw={self._colour(stroke)},line width={line * unit:.2f}pt"
                    if width == height == 2 * radius:
                        circle = f"{{}}circle({radius * unit:.2f}pt)"
                        yield from self._paths(rf"\path[{style}]", circle, copied((x, y), 1))
                    else:
                        corners = copied([x - width / 2, y - height / 2, x + width / 2, y + height / 2], 2)
                        style += f",rounded corners={radius * unit:.2f}pt"
                        yield from self._paths(rf"\path[{style}]", "{}rectangle{}", corners)
                case Polygon(outline, fill):
                    closed = "{}--" * len(outline) + "cycle"
                    yield from self._paths(rf"\fill[{self._colour(fill)}]", closed, copied(outline, len(outline)))
                case Group(_, inner):
                    yield from self.items(inner, origins, unit)
                case Placed(drawing, points, scale):
                    yield from self.items(drawing.items, copied(points, 1)[:, 0], unit * scale)

    def _texts(self, texts: Texts, points: np.ndarray, unit: float) -> Iterator[str]:
        self._count(len(points))
        font = r"\sffamily\normalsize\bfseries" if texts.bold else r"\sffamily\normalsize"
        anchor = "base" if texts.anchor == "middle" else "base west"
        scale = texts.size * unit / _NORMAL_SIZE
        style = f"text={self._colour(texts.colour)},font={font},scale={scale:.3f},anchor={anchor}"
        yield rf"\begin{{scope}}[every node/.style={{{style}}}]"
        for (x, y), word in zip(points.round(2).tolist(), cycle(texts.words)):
            yield rf"\node at ({x:g},{y:g}) {{{escaped(word)}}};"
        yield r"\end{scope}"
