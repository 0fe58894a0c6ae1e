"""Creek: shade cells so that the white ones stay connected; a number on a vertex counts the shaded cells round it."""

from __future__ import annotations

from typing import Self

import numpy as np

from reductions.puzzles.board.planes import Layers, Numbers
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.story import Story
from reductions.puzzles.codecs import cell_keys, links, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.rules import Grid, Mask, rule
from reductions.rules.views import NO_CLUE
from reductions.support.grid import Array, windows

_KEYS = cell_keys.VertexKeys()


class _LinkVertexNumbers(links.SmallNumbers):
    """The numbers in a link. The oldest links, with the flag `d`, have a sign for each vertex."""

    def read(self, link: links.LinkReader, earlier: Layers) -> Layers:
        if "d" not in link.flags:
            return super().read(link, earlier)
        shape = np.add(link.shape, 1)
        clues = ["01234".find(sign) for sign in link.take(shape.prod())]  # any other sign gives -1, for no clue
        return {"clues": np.reshape(clues, shape)}


class Creek(Puzzle):
    """A Creek board. Its `clues` lie on the vertices, so they have a row and a column more than it has of cells."""

    name = "creek"
    clues = Numbers(on="vertices")
    clue_rules = ("number",)
    codec = Codec(
        "creek",
        link=[_LinkVertexNumbers(_KEYS)],
        file=[pzprv3.FileClues(keys=_KEYS), pzprv3.FileShading()],
        spelling_flags="cd",
    )
    story = Story.plain("Creek")._replace(
        task="Shade some cells, and leave the others white.",
        signal="A number that lacks one shaded cell, and has two open ones round it, passes a value between them.",
    )

    @rule("number", "A number counts the shaded cells that touch it.", otherwise="a number at {at} would count wrong")
    def _number(self, board: Grid, shaded: Mask) -> Mask:
        return board.clues.differ_from(shaded.around_vertex())

    @rule("connected", "The white cells are connected.", otherwise="the white cells at {at} would be cut off")
    def _connected(self, board: Grid, shaded: Mask) -> Mask:
        return (~shaded).cut_off()

    def refitted(self, cells: Array) -> Self:
        counts = np.sum(windows(np.pad(cells > 0, (1, 0))), axis=0)
        return self.changed(clues=np.where(self.clues == NO_CLUE, NO_CLUE, counts))
