"""Tiles whose ports are regions. The setting `port` has the row and the column in which these cross the seam."""

from __future__ import annotations

from dataclasses import replace

from gadgets.pictures import TileError, characters, doubled, seam_edge
from gadgets.tiles import Tile, TileSet


def with_walls(tile: Tile, tiles: TileSet) -> Tile:
    """Redraw a tile whose picture has a letter for each region: with walls, and a gap at each port."""
    row, column = tiles.numbers("port", 2)[0]
    if max(row, column) >= tiles.pitch:
        raise TileError("the port cells must lie within a tile")
    gaps = [seam_edge(side, column if side in "NS" else row, tiles.pitch) for side in tile.ports]
    empty = ("." * tiles.pitch,) * tiles.pitch
    picture, *fillings = (doubled(cells, characters(tile.picture), gaps) for cells in (empty, *tile.fillings))
    return replace(tile, picture=picture, fillings=tuple(fillings))
