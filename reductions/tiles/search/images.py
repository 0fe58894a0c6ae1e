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
    """A tile's different images, without fillings. The turns come first, and then their mirror images."""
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
    """An image in which the ports have their numbers where the drawn tiles have them.

    A region across a port has its number on one side of the seam, and a turn may have moved it to the other.
    """
    if "regions" not in tiles.planes:
        return image
    planes = np.array([words_of(plane) for plane in image.planes], object)
    for side in image.ports:
        leaving = "E" if side in "EW" else "S"
        model = _with_port(tiles, side)
        with_gaps = _with_port(tiles, leaving)
        if not model or not with_gaps:
            continue
        walls = words_of(with_gaps.planes[tiles.planes.index("regions")])
        gaps = [place for place in range(tiles.pitch) if walls[seam_edge(leaving, place, tiles.pitch)] == "."]
        for place in gaps:
            edge = seam_edge(side, place, tiles.pitch)
            cell_inside = np.subtract(edge, _OUTWARDS[side])
            for row, column in edge, cell_inside:
                planes[:, row, column] = [words_of(plane)[row, column] for plane in model.planes]
    return replace(image, picture=side_by_side(map(picture_of, planes)))


def with_turned_ends(stamper: Stamper) -> Iterator[TileSet]:
    """Each way to give the set free ends on more sides, under which all its tiles have their truth rows."""
    tiles = stamper.tiles
    drawn = [tiles.tiles[end_code(side)] for side in SIDES if end_code(side) in tiles.tiles]
    images = [image for end in drawn for image in images_of(tiles, end)]
    lacking = [side for side in SIDES if end_code(side) not in tiles.tiles]
    on_drawn_axes = [side for side in lacking if any((side in "EW") == (end.ports in "EW") for end in drawn)]
    tries = [lacking] if on_drawn_axes == lacking else [lacking, on_drawn_axes]
    for sides in filter(None, tries):
        choices = [[image for image in images if image.ports == side] for side in sides]
        for ends in product(*choices):
            with suppress(FaultError, InputError, TileError):
                grown = replace(tiles, listed=(*tiles.listed, *ends))
                yield with_all_fillings(Stamper(stamper.kind, grown)).tiles


def useful_images(stamper: Stamper, sources: Collection[Tile], wanted: Collection[Tile]) -> Iterator[Tile]:
    """The images of `sources` that have a wanted relation, with their fillings. One relation may get several."""
    codes = {tile.code for tile in wanted}
    shapes = {(tile.ports, len(tile.rows)) for tile in wanted}
    for image in dict.fromkeys(image for tile in sources for image in images_of(stamper.tiles, tile)):
        if (image.ports, len(image.rows)) not in shapes:
            continue
        with suppress(InputError, TileError):
            tile = worked_out(stamper, image)
            if tile and tile.code in codes:
                name, _ = name_and_role(tile.ports, frozenset(tile.rows))
                yield replace(tile, name=name)
