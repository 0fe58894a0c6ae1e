"""The one way to draw on a board. No mark hides a clue, a wall or the answer, because all marks lie under them.

    print    clues, walls, digits, icons, and the places that move
    marks    outlines, names, leaders, tints and cursors
    ground   shaded cells, black cells, and the grid

A dark mark under a dark clue would still hide it. So `marks.py` keeps lines clear of the print and tints pale, and
`name_tags.py` puts words only where nothing is printed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reductions.formats.pictures.drawing import Drawing, Group, Item


class BoardPicture(NamedTuple):
    """The picture of a board, or of a part of one, kept in layers so that marks can still go under the print.

    Its size is in cells. `rulers` name its rows and columns, in a margin of one cell.
    """

    width: int
    height: int
    ground: Sequence[Item] = ()
    printed: Sequence[Item] = ()
    marks: Sequence[Item] = ()
    rulers: Sequence[Item] = ()

    @property
    def margin(self) -> int:
        """The cells that the rulers take on each side."""
        return int(bool(self.rulers))

    def marked(self, marks: Iterable[Item]) -> BoardPicture:
        """A copy with further marks, which lie over the earlier ones."""
        return self._replace(marks=[*self.marks, *marks])

    def items(self) -> list[Item]:
        """All layers, from the bottom up."""
        return [Group("fills", self.ground), Group("marks", self.marks), Group("print", self.printed), *self.rulers]

    def drawing(self) -> Drawing:
        drawing = Drawing(self.width, self.height, self.items())
        return drawing.padded(self.margin) if self.rulers else drawing
