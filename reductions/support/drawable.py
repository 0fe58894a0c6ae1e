"""What draws itself in Jupyter."""

from __future__ import annotations


class Drawable:
    def _repr_svg_(self) -> str | None:
        from reductions.formats.pictures.dispatch import (
            notebook_svg,  # which draws these very classes, and so lies above them
        )

        return notebook_svg(self)
