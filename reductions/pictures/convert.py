"""PNG and PDF, made from the SVG by the libraries of the `figures` extra."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from importlib.util import find_spec
from typing import Any

from reductions import parallel, progress
from reductions.errors import InputError, TooLargeError
from reductions.pictures.drawing import PAPER, Drawing
from reductions.pictures.strips import strip_of
from reductions.pictures.svg import UNIT, elements, svg

_LONGEST_SIDE = 8000  # pixels
_MOST_PIXELS = 40_000_000
_PIXELS_OF_A_STRIP = 4_000_000
_SHARPNESS = 2  # pixels for each of the SVG's
_MOST_ELEMENTS = 1_000_000  # the converter's own limit
_TOO_MANY = (
    f"the picture is over the limit of {_MOST_ELEMENTS:,} elements for PNG and PDF; "
    "write it as .svg, or draw --view layout"
)
_FEW_PAGES = 20  # not worth another core
_MOST_PIXELS_IN_FULL_COLOUR = 4_000_000
_PALETTE = 256
_SAMPLED = 3
_SIGNS = re.compile("[\u2190-\u22ff]")  # of logic. Left to itself, the converter takes them from any font that it finds


def require_extra() -> None:
    if not all(map(find_spec, ("vl_convert", "pypdf", "PIL", "ziafont"))):
        command = 'python -m pip install ".[figures]"'
        raise InputError(f"PNG and PDF need the figures extra. In the project's folder, run: {command}")


@cache
def _add_font() -> None:
    """The converter's own font lacks ∨ and ⊕, and a server may have no other. ziafont brings DejaVu Sans."""
    import vl_convert

    vl_convert.register_font_directory(str(files("ziafont") / "fonts"))


def _require_few_elements(drawing: Drawing) -> None:
    """Our count is a little low, so near the limit the converter has the last word."""
    if elements(drawing.items) > _MOST_ELEMENTS:
        raise TooLargeError(_TOO_MANY)


def _as_svg(drawing: Drawing) -> str:
    _require_few_elements(drawing)
    return _SIGNS.sub(r'<tspan font-family="DejaVu Sans">\g<0></tspan>', svg(replace(drawing, title="")))


def _converted(text: str, scale: float | None = None) -> bytes:
    """As PNG if there is a scale, and else as PDF."""
    import vl_convert

    _add_font()
    try:
        return vl_convert.svg_to_png(text, scale) if scale else vl_convert.svg_to_pdf(text)
    except (RuntimeError, ValueError) as error:
        if "nodes limit" not in str(error):
            raise
        raise TooLargeError(_TOO_MANY) from None


def png(drawing: Drawing) -> bytes:
    require_extra()
    progress.report("drawing the PNG")
    area = drawing.width * drawing.height
    cell = min(_SHARPNESS * UNIT, _LONGEST_SIDE / max(drawing.width, drawing.height), math.sqrt(_MOST_PIXELS / area))
    cell = math.floor(cell) or cell  # with whole pixels to a cell, equal cells look equal, and pack well
    if area * cell**2 <= _MOST_PIXELS_IN_FULL_COLOUR:
        return _converted(_as_svg(drawing), cell / UNIT)
    _require_few_elements(drawing)
    return _png_in_strips(drawing, cell)


def _png_in_strips(drawing: Drawing, cell: float) -> bytes:
    """The converter takes some kilobytes for each digit that it sees, so it gets one strip at a time."""
    from PIL import Image

    progress.report(progress.Urgent("drawing the PNG"))
    width, height = (math.ceil(side * cell) for side in (drawing.width, drawing.height))
    rows = math.ceil(_PIXELS_OF_A_STRIP / width)
    tops = range(0, height, rows)
    texts = [_as_svg(strip_of(drawing, top / cell, rows / cell)) for top in tops]
    strips = parallel.spread(partial(_converted, scale=cell / UNIT), texts, "drawing the PNG")

    def pixels(strip: bytes) -> Image.Image:
        return Image.open(io.BytesIO(strip)).convert("RGB")

    # The whole image is never held in full colour. Its palette comes from every so many pixels.
    sample = Image.new("RGB", (width // _SAMPLED + 1, height // _SAMPLED + 1), PAPER)
    for top, strip in zip(tops, strips):
        size = sample.width, rows // _SAMPLED + 1
        sample.paste(pixels(strip).resize(size, Image.Resampling.NEAREST), (0, top // _SAMPLED))
    palette = sample.quantize(_PALETTE, Image.Quantize.FASTOCTREE)
    image, file = palette.resize((width, height)), io.BytesIO()
    for top, strip in zip(tops, strips):
        image.paste(pixels(strip).quantize(palette=palette, dither=Image.Dither.NONE), (0, top))
    image.save(file, "PNG")
    return file.getvalue()


def pdf(pages: Sequence[Drawing]) -> bytes:
    require_extra()
    import pypdf

    texts, status = list(map(_as_svg, pages)), "drawing the PDF"
    progress.report(progress.Urgent(status))
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    for one in parallel.spread(_converted, texts, status) if len(texts) > _FEW_PAGES else map(_converted, texts):
        (page,) = pypdf.PdfReader(io.BytesIO(one)).pages
        _sort_keys(page["/Resources"])
        writer.add_page(page)
    writer.write(file)
    return file.getvalue()


def _sort_keys(node: Any) -> None:
    """The converter lists fonts in an order that differs from run to run, and our files must not."""
    if isinstance(node := node.get_object(), dict):
        for key in sorted(node):
            node[key] = node.pop(key)
            _sort_keys(node[key])
