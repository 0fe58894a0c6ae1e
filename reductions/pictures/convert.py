"""PNG and PDF, made from the SVG by the libraries of the `figures` extra."""

from __future__ import annotations

import io
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from reductions.errors import InputError
from reductions.pictures.drawing import Drawing
from reductions.pictures.svg import UNIT, svg

_LONGEST_SIDE = 8000  # pixels
_SHARPNESS = 2  # pixels for each of the SVG's


def require_extra() -> None:
    if not find_spec("vl_convert") or not find_spec("pypdf"):
        command = 'python -m pip install ".[figures]"'
        raise InputError(f"PNG and PDF need the figures extra. In the project's folder, run: {command}")


def png(drawing: Drawing) -> bytes:
    require_extra()
    import vl_convert

    scale = min(_SHARPNESS, _LONGEST_SIDE / UNIT / max(drawing.width, drawing.height))
    return vl_convert.svg_to_png(svg(drawing), scale=scale)


def pdf(pages: Sequence[Drawing]) -> bytes:
    require_extra()
    import pypdf
    import vl_convert

    writer, file = pypdf.PdfWriter(), io.BytesIO()
    for page in pages:
        (converted,) = pypdf.PdfReader(io.BytesIO(vl_convert.svg_to_pdf(svg(page)))).pages
        _sort_keys(converted["/Resources"])
        writer.add_page(converted)
    writer.write(file)
    return file.getvalue()


def _sort_keys(node: Any) -> None:
    """The converter lists fonts in an order that differs from run to run, and our files must not."""
    if isinstance(node := node.get_object(), dict):
        for key in sorted(node):
            node[key] = node.pop(key)
            _sort_keys(node[key])
