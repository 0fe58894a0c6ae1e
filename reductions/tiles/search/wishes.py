"""The tiles that a whole set must have, and those that make its boards smaller."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

import numpy as np

from gadgets.tiles import SIDES, Tile, TileSet, port_state
from reductions.layout.offers import Offers
from reductions.tiles.search.goal import wanted_tile


def _everywhere(puzzle: str, relation: str, width: int) -> list[Tile]:
    """A relation on each choice of `width` sides."""
    return [wanted_tile(puzzle, relation, "".join(ports)) for ports in combinations(SIDES, width)]


def wires(puzzle: str) -> list[Tile]:
    """The two straight wires, with which the search for a seam starts."""
    return [wanted_tile(puzzle, "wire", ports) for ports in ("EW", "NS")]


def needed(puzzle: str) -> list[list[Tile]]:
    """The other tiles that the layout cannot do without, the hardest first. Of each list, one tile is enough."""
    tiles = [
        *_everywhere(puzzle, "split", 3),
        *_everywhere(puzzle, "not", 2),
        *(wanted_tile(puzzle, "turn", ports) for ports in ("NE", "NW", "ES", "SW")),
        wanted_tile(puzzle, "or2", "NS"),
        *_everywhere(puzzle, "end", 1),
        *_everywhere(puzzle, "true", 1),
    ]
    relations_of_three = [wanted_tile(puzzle, relation, "NSW") for relation in ("one3", "or3")]
    return [relations_of_three, *([tile] for tile in tiles)]


def still_needed(tiles: TileSet) -> list[list[Tile]]:
    """The wires and needed tiles that a set lacks. Of each list, one tile is enough.

    The relation of three may have any ports, and an exactly-one does for the clause of two as well.
    """
    offers = Offers.of(tiles.tiles)
    relations_of_three, *others = needed(tiles.puzzle)
    lacking = [] if offers.has("one", 3) or offers.has("or", 3) else [relations_of_three]
    for tile in [*wires(tiles.puzzle), *(tile for (tile,) in others)]:
        if tile.code not in tiles.tiles and not _is_spared(tile, offers):
            lacking.append([tile])
    return lacking


def _is_spared(tile: Tile, offers: Offers) -> bool:
    """Whether a tile is a clause or a constant without which the layout can manage."""
    if tile.role not in ("clause", "constant"):
        return False
    ports = port_state(tile.ports, [1] * len(tile.ports))
    if tile.ports in ("E", "W") or offers.negations("or", ports):
        return True
    return tile.name == "or2" and offers.has("one", 3)


def everything(puzzle: str) -> list[Tile]:
    """All the tiles that are worth keeping, should one turn up as the image of another."""
    groups = [wires(puzzle), *needed(puzzle), *optional(puzzle), _signed(puzzle, "one3", 3)]
    return [tile for group in groups for tile in group]


def optional(puzzle: str) -> list[list[Tile]]:
    """The tiles that only make boards smaller, in families of like difficulty, the hardest first."""
    gate_ports = ["".join(np.roll(ports, turns)) for ports in combinations(SIDES, 3) for turns in range(3)]
    return [
        [wanted_tile(puzzle, "cross")],
        [replace(wanted_tile(puzzle, "0000,1111"), name="split")],
        _signed(puzzle, "or3", 3),
        _everywhere(puzzle, "xor3", 3),
        _everywhere(puzzle, "one3", 3),
        [wanted_tile(puzzle, "orgate", ports) for ports in gate_ports],
        _signed(puzzle, "or2", 2),
        [wanted_tile(puzzle, "true", side, negated=side, called="false") for side in SIDES],
    ]


def _signed(puzzle: str, relation: str, width: int) -> list[Tile]:
    """A relation on any ports, with any of them negated. Those with the fewest negations come first."""
    return [
        wanted_tile(puzzle, relation, clause.ports, "".join(negated))
        for count in range(width + 1)
        for clause in _everywhere(puzzle, relation, width)
        for negated in combinations(clause.ports, count)
    ]
