"""What draws itself in Jupyter."""

from __future__ import annotations


class Drawable:
    """A base class whose objects show as pictures in a notebook."""

    def _repr_svg_(self) -> str | None:
        # It draws these very classes, and so lies above them.
        from reductions.formats.pictures.dispatch import notebook_svg

        return notebook_svg(self)
