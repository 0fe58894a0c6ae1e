"""The tiles that a whole set must have, and those that make its boards smaller."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

import numpy as np

from gadgets.tiles import SIDES, Tile, TileSet, port_state
from reductions.layout.offers import Offers
from reductions.tiles.search.goal import wanted_tile


def _everywhere(puzzle: str, relation: str, width: int) -> list[Tile]:
    return [wanted_tile(puzzle, relation, "".join(ports)) for ports in combinations(SIDES, width)]


def wires(puzzle: str) -> list[Tile]:
    return [wanted_tile(puzzle, "wire", ports) for ports in ("EW", "NS")]


def needed(puzzle: str) -> list[list[Tile]]:
    """What the layout cannot do without, the hardest first. Of each list, one tile is enough."""
    tiles = [
        *_everywhere(puzzle, "split", 3),
        *_everywhere(puzzle, "not", 2),
        *(wanted_tile(puzzle, "turn", ports) for ports in ("NE", "NW", "ES", "SW")),
        wanted_tile(puzzle, "or2", "NS"),
        *_everywhere(puzzle, "end", 1),
        *_everywhere(puzzle, "true", 1),
    ]
    return [[wanted_tile(puzzle, relation, "NSW") for relation in ("one3", "or3")], *([tile] for tile in tiles)]


def still_needed(tiles: TileSet) -> list[list[Tile]]:
    """The same for a set that has some. An exactly-one does for the clause of two too, and either may face east."""
    offers = Offers.of(tiles.tiles)
    first, *others = needed(tiles.puzzle)
    lacking = [] if offers.has("one", 3) or offers.has("or", 3) else [first]
    for (tile,) in [*([wire] for wire in wires(tiles.puzzle)), *others]:
        ports = port_state(tile.ports, [1] * len(tile.ports))
        is_clause = tile.role in ("clause", "constant")
        is_spared = (
            tile.ports in ("E", "W") or offers.negations("or", ports) or (tile.name == "or2" and offers.has("one", 3))
        )
        if tile.code not in tiles.tiles and not (is_clause and is_spared):
            lacking.append([tile])
    return lacking


def everything(puzzle: str) -> list[Tile]:
    return [
        tile
        for tiles in (wires(puzzle), *needed(puzzle), *optional(puzzle), _signed(puzzle, "one3", 3))
        for tile in tiles
    ]


def optional(puzzle: str) -> list[list[Tile]]:
    """In families of like difficulty, the hardest first."""
    families = [[wanted_tile(puzzle, "cross")], [replace(wanted_tile(puzzle, "0000,1111"), name="split")]]
    families += [_signed(puzzle, "or3", 3), _everywhere(puzzle, "xor3", 3), _everywhere(puzzle, "one3", 3)]
    turned = ["".join(np.roll(ports, turns)) for ports in combinations(SIDES, 3) for turns in range(3)]
    families += [[wanted_tile(puzzle, "orgate", ports) for ports in turned], _signed(puzzle, "or2", 2)]
    return [*families, [wanted_tile(puzzle, "true", side, side, called="false") for side in SIDES]]


def _signed(puzzle: str, relation: str, width: int) -> list[Tile]:
    """On any ports, with any of them negated. Those with fewest come first."""
    return [
        wanted_tile(puzzle, relation, clause.ports, "".join(negated))
        for count in range(width + 1)
        for clause in _everywhere(puzzle, relation, width)
        for negated in combinations(clause.ports, count)
    ]
