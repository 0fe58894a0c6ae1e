"""What a theorem on a tile set may claim, as far as that can be read off the tiles and the rules."""

from __future__ import annotations

from collections.abc import Iterator

from gadgets.tiles import BLANK, Tile, TileSet, relation_code
from reductions.layout.offers import Offers
from reductions.puzzles.board.planes import Numbers, Sums
from reductions.puzzles.board.puzzle import Puzzle
from reductions.rules.expressions import in_order
from reductions.support.errors import listed
from reductions.tiles.stamper import Stamper


def needed_tiles(tiles: TileSet) -> list[Tile]:
    """Those of a complete set that the proof needs. The last is its clause, or else its exactly-one.

    Wires can lead to any side of a tile, so one free end, NOT and splitter will do.
    """
    hard_role = "clause" if Offers.of(tiles.tiles).has("or", 3) else "one"
    hardest = [tile for tile in tiles.tiles.values() if tile.role == hard_role and len(tile.ports) == 3]
    wires = ["EW", "NS", "NE", "NW", "ES", "SW"]
    equal = [
        tiles.tiles[relation_code(ports, [(0,) * len(ports), (1,) * len(ports)])] for ports in ("W", *wires, "NSW")
    ]
    negation = tiles.tiles[relation_code("EW", [(0, 1), (1, 0)])]
    return [tiles.tiles[BLANK], *equal, negation, min(hardest, key=lambda tile: (len(tile.name), tile.ports != "NSW"))]


def restrictions(stamper: Stamper, tiles: list[Tile]) -> Iterator[str]:
    """What holds on every board of these tiles. Each completes "even if"."""
    kind = stamper.kind
    blocks = [stamper.frame_planes, *map(stamper.block, tiles)]
    for plane in map(kind.given.__getitem__, kind.layer_names):
        values = {value for block in blocks for name in plane.sites for value in block[name].ravel().tolist()}
        if isinstance(plane, Numbers) and plane.is_quantity and (numbers := sorted(it for it in values if it >= 0)):
            what = f"sum {plane.name}" if isinstance(plane, Sums) else "number"
            yield f"every {what} is {_among(numbers)}"
        elif plane.name == "symbols" and (digits := [int(chr(it)) for it in sorted(values) if chr(it).isdigit()]):
            yield f"every number is {_among(digits)}"


def _among(numbers: list[int]) -> str:
    return listed(list(map(str, numbers)), "or") if len(numbers) <= 6 else f"at most {numbers[-1]}"


def has_rule_with(kind: type[Puzzle], without: frozenset[str], operation: str) -> bool:
    return any(node.operation == operation for node in in_order(kind.rulebook.statements(without).values()))
