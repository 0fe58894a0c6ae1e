"""Puzzles whose board is regions and nothing else. pzprjs stores them all alike."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.boards import links, pzprv3
from reductions.boards.puzzle import Puzzle
from reductions.grid import Array


class RegionPuzzle(Puzzle):
    layer_names = ("regions",)

    def write_link(self) -> str:
        return links.sized(self.shape, links.borders(self.regions, self.inner_walls))

    @classmethod
    def read_link(cls, link: links.LinkReader) -> dict[str, Array]:
        return link.walled()

    def write_pzprv3(self, answer: Array) -> Iterator[bytes]:
        yield from pzprv3.walled_lines(self.regions, self.inner_walls)
        yield from pzprv3.shading_lines(answer)

    @classmethod
    def read_pzprv3(cls, file: pzprv3.FileReader) -> tuple[dict[str, Array], Array]:
        return file.walled(), file.shading()
