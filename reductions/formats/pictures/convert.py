"""PNG and PDF, made from the SVG by Typst, which the `figures` extra brings."""

from __future__ import annotations

import io
import json
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal, NamedTuple

from reductions.formats.pictures.drawing import PAPER, Drawing, shown_texts
from reductions.formats.pictures.strips import near_strip
from reductions.formats.pictures.svg import UNIT, element_count, svg
from reductions.support import parallel, progress
from reductions.support.errors import InputError, TooLargeError, install_command, quoted, warn

if TYPE_CHECKING:
    import typst

# The SVGs come as data, so none of their text is read as Typst.
_DOCUMENT = b"""
#set document(date: none)
#for (svg, width, height) in json(bytes(sys.inputs.pages)) {
  page(width: width * 1pt, height: height * 1pt, margin: 0pt, image(bytes(svg), format: "svg", width: 100%))
}
"""
_LONGEST_SIDE = 8000  # pixels
_MOST_PIXELS = 40_000_000
_PIXELS_OF_A_STRIP = 1_000_000  # the converter remembers its last ten
_SHARPNESS = 2  # pixels for each of the SVG's
_MOST_ELEMENTS = 1_000_000  # the converter's own limit
_TOO_MANY = f"the picture is over the limit of {_MOST_ELEMENTS:,} elements for PNG and PDF; write it as .svg"
_INSTEAD = ", or draw --view layout"
_MOST_PIXELS_IN_FULL_COLOUR = 4_000_000
_PALETTE_SIZE = 256  # the colours of a picture with more pixels than that
_SAMPLE_STEP = 3  # pixels, along each axis, between those from which the palette is made
# Left to itself, the converter sets a line with a sign of logic in any font that has the sign.
_LINE_WITH_SIGN = re.compile("<text(?= [^<]*[\u2190-\u22ff])")
_SIZE = re.compile('width=.*? viewBox=".*?"')
_ONE_LETTER = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="32" height="32">'
    '<text y="24" font-size="24" font-family="DejaVu Sans">{}</text></svg>'
)
_LAST_SURE_LETTER = "\u017f"  # DejaVu Sans has all up to here
_NO_LETTER = "\U0010fffd"
_MOST_LETTERS_TRIED = 200
_SPARE = 0.05  # of a pixel


class _Page(NamedTuple):
    svg: str
    width: float  # in points of a PDF, or pixels of a PNG
    height: float


def require_extra() -> None:
    """Raise `InputError`, with the command to install them, if the packages for PNG and PDF are missing."""
    if not all(map(find_spec, ("typst", "PIL", "ziafont"))):
        command = install_command("figures")
        raise InputError(f"PNG and PDF need the figures extra. In the project's folder, run: {command}")


@cache
def _fonts() -> typst.Fonts:
    """The fonts that Typst may use: the system's, and ziafont's DejaVu Sans, since a server may have none."""
    import typst

    return typst.Fonts(include_embedded_fonts=False, font_paths=[str(files("ziafont") / "fonts")])


def _require_few_elements(drawing: Drawing) -> None:
    """Refuse early what the converter would. Our count is a little low, so near the limit it has the last word."""
    if element_count(drawing.items) > _MOST_ELEMENTS:
        raise TooLargeError(_TOO_MANY, advice=_INSTEAD)


def _page_of(drawing: Drawing) -> _Page:
    _require_few_elements(drawing)
    text = _LINE_WITH_SIGN.sub('<text font-family="DejaVu Sans"', svg(replace(drawing, title="")))
    return _Page(text, drawing.width * UNIT, drawing.height * UNIT)


def _in_whole_pixels(drawing: Drawing, cell: float, top: int, height: int) -> _Page:
    """A page with `height` rows of a drawing's pixels from row `top` on, at `cell` pixels to a unit.

    The converter rounds sizes up, so it is told a little less, and stretches that.
    """
    width, _ = _pixels(drawing, cell)
    view = " ".join(str(pixels * UNIT / cell) for pixels in (0, top, width, height))
    size = f'width="{width}" height="{height - _SPARE}" viewBox="{view}" preserveAspectRatio="none"'
    strip = near_strip(drawing, top / cell, (top + height) / cell)
    return _Page(_SIZE.sub(size, _page_of(strip).svg, count=1), width - _SPARE, height)


def _pixels(drawing: Drawing, cell: float) -> tuple[int, int]:
    """The width and height of a drawing's PNG, at `cell` pixels to a unit."""
    return math.ceil(drawing.width * cell - _SPARE), math.ceil(drawing.height * cell - _SPARE)


def _converted(pages: Sequence[_Page], kind: Literal["png", "pdf"]) -> bytes:
    return typeset(_DOCUMENT, {"pages": json.dumps(pages)}, kind)


def typeset(document: bytes, inputs: dict[str, str], kind: Literal["png", "pdf"]) -> bytes:
    """Compile a Typst document of our own. What a user wrote comes in `inputs`, so that it is never run as Typst.

    Raises:
        TooLargeError: if a picture in it has too many elements.
    """
    import typst

    try:
        made = typst.compile(document, font_paths=_fonts(), sys_inputs=inputs, format=kind, ppi=72, pdf_tags=False)
    except typst.TypstError as error:
        if "nodes limit" not in str(error):
            raise
        raise TooLargeError(_TOO_MANY, advice=_INSTEAD) from None
    assert isinstance(made, bytes)
    return made


def _warn_of_missing_letters(drawings: Sequence[Drawing]) -> None:
    """Warn of the letters that no font has.

    The converter does not say which they are. So each is drawn alone, and compared with a letter that does not exist.
    """

    @cache
    def drawn(letter: str) -> bytes:
        return _converted([_Page(_ONE_LETTER.format(letter), 32, 32)], "png")

    letters = {letter for drawing in drawings for text in shown_texts(drawing.items) for letter in text}
    rare = sorted(letter for letter in letters if letter > _LAST_SURE_LETTER and letter.isprintable())
    missing = "".join(letter for letter in rare[:_MOST_LETTERS_TRIED] if drawn(letter) == drawn(_NO_LETTER))
    if missing:
        warn(f"no font here has {quoted(missing)}, so it shows as empty boxes; install one, or write .svg")


def png(drawing: Drawing) -> bytes:
    """A drawing as PNG. A large one gets fewer pixels to a cell, and a palette.

    Raises:
        InputError: if the `figures` extra is missing, or the drawing has too many elements.
    """
    require_extra()
    progress.report("drawing the PNG")
    _warn_of_missing_letters([drawing])
    area = drawing.width * drawing.height
    cell = min(_SHARPNESS * UNIT, _LONGEST_SIDE / max(drawing.width, drawing.height), math.sqrt(_MOST_PIXELS / area))
    cell = math.floor(cell) or cell  # with whole pixels to a cell, equal cells look equal, and pack well
    if area * cell**2 <= _MOST_PIXELS_IN_FULL_COLOUR:
        _, height = _pixels(drawing, cell)
        return _converted([_in_whole_pixels(drawing, cell, 0, height)], "png")
    _require_few_elements(drawing)
    return _png_in_strips(drawing, cell)


def _png_in_strips(drawing: Drawing, cell: float) -> bytes:
    """Convert a large drawing strip by strip, since the converter takes some kilobytes for each digit it sees."""
    from PIL import Image

    progress.report(progress.Urgent("drawing the PNG"))
    width, height = _pixels(drawing, cell)
    rows = math.ceil(_PIXELS_OF_A_STRIP / width)
    tops = range(0, height, rows)
    pages = [[_in_whole_pixels(drawing, cell, top, rows)] for top in tops]
    strips = parallel.spread(partial(_converted, kind="png"), pages, "drawing the PNG")

    def pixels(strip: bytes) -> Image.Image:
        return Image.open(io.BytesIO(strip)).convert("RGB")

    # The whole image is never held in full colour. Its palette comes from every so many pixels.
    sample = Image.new("RGB", (width // _SAMPLE_STEP + 1, height // _SAMPLE_STEP + 1), PAPER)
    for top, strip in zip(tops, strips):
        size = sample.width, rows // _SAMPLE_STEP + 1
        sample.paste(pixels(strip).resize(size, Image.Resampling.NEAREST), (0, top // _SAMPLE_STEP))
    palette = sample.quantize(_PALETTE_SIZE, Image.Quantize.FASTOCTREE)
    image = palette.resize((width, height))
    for top, strip in zip(tops, strips):
        image.paste(pixels(strip).quantize(palette=palette, dither=Image.Dither.NONE), (0, top))
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def pdf(pages: Sequence[Drawing]) -> bytes:
    """A PDF with each drawing on a page of its own size.

    Raises:
        InputError: if the `figures` extra is missing, or a drawing has too many elements.
    """
    require_extra()
    progress.report(progress.Urgent("drawing the PDF"))
    _warn_of_missing_letters(pages)
    return _converted(list(map(_page_of, pages)), "pdf")
