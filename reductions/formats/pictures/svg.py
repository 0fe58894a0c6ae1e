"""A drawing as SVG. A drawing that is placed more than once is defined once and used by reference."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from reductions.formats.pictures.drawing import (
    BASELINE,
    DASH_GAP,
    DASH_LENGTH,
    PAPER,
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

UNIT = 20  # pixels to a unit of a drawing
_FONT = "'Liberation Sans',Arial,Helvetica,'DejaVu Sans',sans-serif"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def inline_svg(drawing: Drawing) -> str:
    """A drawing as SVG for a page that has other pictures too. Its ids start with a hash, so they do not clash."""
    digest = sha256(svg(drawing).encode()).hexdigest()
    return svg(drawing, prefix=f"t{digest[:8]}")


def svg(drawing: Drawing, prefix: str = "t") -> str:
    """A drawing as an SVG document on white paper. `prefix` starts every id in it."""
    width, height = (f"{UNIT * size:.10g}" for size in np.round([drawing.width, drawing.height], 3))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    title = [f"<title>{_escaped(drawing.title)}</title>"] if drawing.title else []
    paper = f'<rect width="{width}" height="{height}" fill="{PAPER}"/>'
    body = _SvgWriter(prefix).items(drawing.items)
    return "\n".join([f'{head} font-family="{_FONT}">', *title, paper, *body, "</svg>\n"])


def fragment(items: Iterable[Item]) -> str:
    """Some shapes as SVG elements with no document round them, for a script to put into a picture."""
    return "".join(_SvgWriter("f").items(items))


def definitions(shapes: Mapping[str, Iterable[Item]]) -> str:
    """A picture of no size, whose shapes the others on its page can use by these ids."""
    groups = "".join(f'<g id="{name}">{fragment(items)}</g>' for name, items in shapes.items())
    return f'<svg width="0" height="0" aria-hidden="true" style="position:absolute"><defs>{groups}</defs></svg>'


def element_count(items: Iterable[Item]) -> int:
    """How many nodes the SVG has, once each reference is replaced by what it names."""
    count = 0
    for item in items:
        match item:
            case Texts():
                count += 1 + 2 * len(item.words)
            case Group():
                count += 1 + element_count(item.items)
            case Placed():
                count += np.size(item.points) // 2 * (2 + element_count(item.drawing.items))
            case _:
                count += 1
    return count


def _escaped(text: str) -> str:
    """A text as XML. A character that XML cannot hold becomes the replacement character."""
    return escape(_NOT_XML.sub("\ufffd", text))


def _each(template: str, numbers: ArrayLike) -> str:
    """Fill a template in once for each row of numbers. Each `_` takes one of them, scaled to pixels.

    All rows go through one formatting operation, for speed.

    >>> _each("M_ _;", [(0, 1), (0.5, 2)])
    'M0 20;M10 40;'
    """
    pixels: list[float] = (np.asarray(numbers, float) * UNIT).round(2).ravel().tolist()
    row_count = len(pixels) // template.count("_")
    return (template.replace("_", "%.10g") * row_count) % tuple(pixels)


class _SvgWriter:
    """Turns items into SVG elements, and numbers the ids of those that it defines."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.defined = 0

    def items(self, items: Iterable[Item]) -> Iterator[str]:
        for item in items:
            match item:
                case Rects(boxes, fill, opacity):
                    path = _each("M_ _h_v_h-_z", np.reshape(boxes, (-1, 4))[:, [0, 1, 2, 3, 2]])
                    see_through = f' fill-opacity="{opacity}"' if opacity < 1 else ""
                    yield f'<path fill="{fill}"{see_through} d="{path}"/>'
                case Segments(segments, colour, width, dashed, opacity):
                    dashes = [DASH_LENGTH * width, DASH_GAP * width]
                    ends = _each('dasharray="_ _"', dashes) if dashed else 'linecap="round"'
                    style = f'fill="none" stroke="{colour}" stroke-width="{_each("_", width)}" stroke-{ends}'
                    style += f' stroke-opacity="{opacity}"' if opacity < 1 else ""
                    yield f'<path {style} d="{_each("M_ _L_ _", segments)}"/>'
                case Texts(points, words, size, colour, anchor, bold):
                    style = f'font-size="{_each("_", size)}" fill="{colour}" text-anchor="{anchor}"'
                    style += ' font-weight="bold"' if bold else ""
                    opened = _each('<text x="_" y="_">\n', np.add(points, (0, BASELINE * size))).splitlines()
                    closed = {word: _escaped(word) + "</text>" for word in set(words)}
                    # By `map`, for speed: a large board has very many numbers.
                    texts = "".join(map(str.__add__, opened, map(closed.__getitem__, words)))
                    yield f"<g {style}>{texts}</g>"
                case Badge(x, y, width, height, radius, fill, stroke, line):
                    box = x - width / 2, y - height / 2, width, height, radius, line
                    shape = _each('x="_" y="_" width="_" height="_" rx="_" stroke-width="_"', box)
                    yield f'<rect {shape} fill="{fill}" stroke="{stroke}"/>'
                case Polygon(corners, fill):
                    yield f'<polygon points="{_each("_,_ ", corners).rstrip()}" fill="{fill}"/>'
                case Group(tag, inner):
                    yield from [f'<g class="{tag}">', *self.items(inner), "</g>"]
                case Placed():
                    yield from self._placed(item)

    def _placed(self, placed: Placed) -> Iterator[str]:
        inner = self.items(placed.drawing.items)
        scale = f" scale({placed.scale:.6g})" if placed.scale != 1 else ""
        move = f'transform="translate(_ _){scale}"'
        if np.size(placed.points) == 2:  # one copy
            yield from [f"<g {_each(move, placed.points)}>", *inner, "</g>"]
            return
        self.defined += 1
        name = f"{self.prefix}{self.defined}"
        yield from [f'<defs><g id="{name}">', *inner, "</g></defs>"]
        yield _each(f'<use href="#{name}" {move}/>', placed.points)
