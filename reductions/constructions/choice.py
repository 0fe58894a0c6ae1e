"""For a puzzle with two designs: grids of wires suit dense formulas, and square tiles suit large sparse ones."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from gadgets.tiles import TileSet
from reductions.constructions.base import BuildRequest, Built, Construction, Design
from reductions.constructions.specimens import Specimen
from reductions.formula.drawn import DrawnFormula


class GridsOrTiles(Design):
    """Hands each job to the design that its tile set belongs to, and builds with both if it has sets for both."""

    def __init__(self, grids: Design, tiles: Design) -> None:
        super().__init__(grids.kind)
        self._grids, self._tiles = grids, tiles

    def for_set(self, tiles: TileSet) -> Design:
        """The design for a set. That of a wire grid has only pieces, and lists no square tile."""
        return self._tiles if tiles.listed else self._grids

    def build(self, request: BuildRequest) -> Iterator[Built]:
        """Build the grids first. Their size is known at once, so tiles are laid out only if they have a chance."""
        for_grids = self._share(request, self._grids)
        for_tiles = self._share(request, self._tiles)
        is_drawn = isinstance(request.source.formula, DrawnFormula)
        if for_tiles.sets and (is_drawn or not for_grids.sets):
            yield from self._tiles.build(for_tiles)
            return
        grids = list(self._grids.build(for_grids))
        yield from grids
        fewest_cells = min(math.prod(grid.shape) for _, grid in grids)
        yield from self._tiles.rivals(for_tiles, fewest_cells)

    def _share(self, request: BuildRequest, design: Design) -> BuildRequest:
        """The request with only the sets that belong to one design."""
        return request._replace(sets=[tiles for tiles in request.sets if self.for_set(tiles) is design])

    def restore(self, saved: dict[str, Any], variables: int) -> Construction:
        design = self._tiles if saved.get("kind") == "tiles" else self._grids
        return design.restore(saved, variables)

    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        return self.for_set(sets[0]).specimen(sets, word, without)

    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        return self.for_set(sets[0]).specimens(sets, width)
