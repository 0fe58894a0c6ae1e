"""Lets an object draw itself in Jupyter without depending on the code that draws."""

from __future__ import annotations

from importlib import import_module


def notebook_svg(thing: object) -> str | None:
    svg: str | None = import_module("reductions.pictures").notebook_svg(thing)
    return svg


class Drawable:
    def _repr_svg_(self) -> str | None:
        return notebook_svg(self)
