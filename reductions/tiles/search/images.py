"""Turns and mirrors drawn tiles, to get those that a set lacks.

A turn may negate a port, since a seam need not look the same from both sides. So each image is solved among free ends,
and is whichever relation comes out. Whether it fits all other neighbours is for the proof to say.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from gadgets.pictures import TileError, picture_of, seam_edge, side_by_side, words_of
from gadgets.relations import name_and_role
from gadgets.tiles import SIDES, SYMMETRIES, Tile, TileSet, end_code
from reductions.support.errors import InputError
from reductions.support.grid import STEPS
from reductions.tiles.proof.evidence import FaultError
from reductions.tiles.proof.truth_tables import with_all_fillings, worked_out
from reductions.tiles.stamper import Stamper

_OUTWARDS = dict(zip(SIDES, STEPS))
_TRANSPOSED = dict(zip(SIDES, SYMMETRIES["transpose"][1]))


def images_of(tiles: TileSet, tile: Tile) -> list[Tile]:
    """Without fillings. The turns come first, and then their mirror images."""
    turns = [replace(tile, fillings=(), notes={})]
    for _ in range(3):
        turns.append(tiles.turned(turns[-1], "rotate"))
    images = [*turns, *(tiles.turned(turn, "mirror") for turn in turns)]
    return list(dict.fromkeys(_with_drawn_ports(tiles, image) for image in images))


def _with_port(tiles: TileSet, side: str) -> Tile | None:
    """A drawn tile that shows the port on a side. The transpose keeps the reading order, so that may stand in."""
    drawn = (tile for tile in tiles.listed if side in tile.ports)
    transposed = (tiles.turned(tile, "transpose") for tile in tiles.listed if _TRANSPOSED[side] in tile.ports)
    return next(drawn, None) or next(transposed, None)


def _with_drawn_ports(tiles: TileSet, image: Tile) -> Tile:
    """A region across a port has its number on one side. After a turn, it goes back to where it was drawn."""
    if "regions" not in tiles.planes:
        return image
    planes = np.array([words_of(plane) for plane in image.planes], object)
    for side in image.ports:
        leaving = "E" if side in "EW" else "S"
        model, with_gaps = _with_port(tiles, side), _with_port(tiles, leaving)
        if not model or not with_gaps:
            continue
        walls = words_of(with_gaps.planes[tiles.planes.index("regions")])
        for place in (it for it in range(tiles.pitch) if walls[seam_edge(leaving, it, tiles.pitch)] == "."):
            edge = seam_edge(side, place, tiles.pitch)
            for row, column in edge, np.subtract(edge, _OUTWARDS[side]):
                planes[:, row, column] = [words_of(plane)[row, column] for plane in model.planes]
    return replace(image, picture=side_by_side(map(picture_of, planes)))


def with_turned_ends(stamper: Stamper) -> Iterator[TileSet]:
    """Each way to give the set free ends on more sides, under which all its tiles have their rows."""
    tiles = stamper.tiles
    drawn = [tiles.tiles[end_code(side)] for side in SIDES if end_code(side) in tiles.tiles]
    images = [image for end in drawn for image in images_of(tiles, end)]
    lacking = [side for side in SIDES if end_code(side) not in tiles.tiles]
    on_drawn_axes = [side for side in lacking if any((side in "EW") == (end.ports in "EW") for end in drawn)]
    for sides in filter(None, dict.fromkeys(map(tuple, (lacking, on_drawn_axes)))):
        for ends in product(*([image for image in images if image.ports == side] for side in sides)):
            with suppress(FaultError, InputError, TileError):
                yield with_all_fillings(Stamper(stamper.kind, replace(tiles, listed=(*tiles.listed, *ends)))).tiles


def useful_images(stamper: Stamper, sources: Collection[Tile], wanted: Collection[Tile]) -> Iterator[Tile]:
    """With their fillings. There may be several for one relation."""
    codes = {tile.code for tile in wanted}
    shapes = {(tile.ports, len(tile.rows)) for tile in wanted}
    for image in dict.fromkeys(image for tile in sources for image in images_of(stamper.tiles, tile)):
        with suppress(InputError, TileError):
            if (image.ports, len(image.rows)) in shapes and (tile := worked_out(stamper, image)) and tile.code in codes:
                yield replace(tile, name=name_and_role(tile.ports, frozenset(tile.rows))[0])
