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
    def __init__(self, grids: Design, tiles: Design) -> None:
        super().__init__(grids.kind)
        self._grids, self._tiles = grids, tiles

    def for_set(self, tiles: TileSet) -> Design:
        """A wire grid's set has only pieces."""
        return self._tiles if tiles.listed else self._grids

    def build(self, order: BuildRequest) -> Iterator[Built]:
        """A grid's size is known at once, so the tiles are laid out only if they have a chance."""
        of_grids, of_tiles = (
            order._replace(sets=[it for it in order.sets if self.for_set(it) is design])
            for design in (self._grids, self._tiles)
        )
        if of_tiles.sets and (not of_grids.sets or isinstance(order.source.formula, DrawnFormula)):
            yield from self._tiles.build(of_tiles)
            return
        yield from (grids := list(self._grids.build(of_grids)))
        yield from self._tiles.rivals(of_tiles, min(math.prod(grid.shape) for _, grid in grids))

    def restore(self, saved: dict[str, Any], variables: int) -> Construction:
        return (self._tiles if saved.get("kind") == "tiles" else self._grids).restore(saved, variables)

    def specimen(self, sets: Sequence[TileSet], word: str, without: frozenset[str]) -> tuple[str, Specimen]:
        return self.for_set(sets[0]).specimen(sets, word, without)

    def specimens(self, sets: Sequence[TileSet], width: int) -> list[Specimen]:
        return self.for_set(sets[0]).specimens(sets, width)
