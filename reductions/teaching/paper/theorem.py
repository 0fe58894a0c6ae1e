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

_MOST_LISTED = 6  # numbers. Of more, only the largest is named


def needed_tiles(tiles: TileSet) -> list[Tile]:
    """The tiles of a complete set that the proof needs. The last is its clause, or else its exactly-one.

    Wires can lead to any side of a tile, so one free end, NOT and splitter will do.
    """
    hard_role = "clause" if Offers.of(tiles.tiles).has("or", 3) else "one"
    candidates = [tile for tile in tiles.tiles.values() if tile.role == hard_role and len(tile.ports) == 3]
    hardest = min(candidates, key=lambda tile: (len(tile.name), tile.ports != "NSW"))

    def all_equal(ports: str) -> Tile:
        return tiles.tiles[relation_code(ports, [(0,) * len(ports), (1,) * len(ports)])]

    free_end = all_equal("W")
    wires = [all_equal(ports) for ports in ("EW", "NS", "NE", "NW", "ES", "SW")]
    splitter = all_equal("NSW")
    negation = tiles.tiles[relation_code("EW", [(0, 1), (1, 0)])]
    return [tiles.tiles[BLANK], free_end, *wires, splitter, negation, hardest]


def restrictions(stamper: Stamper, tiles: list[Tile]) -> Iterator[str]:
    """Which numbers occur on the boards of these tiles, as phrases that follow "even if" in the theorem."""
    kind = stamper.kind
    blocks = [stamper.frame_planes, *map(stamper.block, tiles)]
    for plane in map(kind.given.__getitem__, kind.layer_names):
        values = {value for block in blocks for name in plane.sites for value in block[name].ravel().tolist()}
        numbers = []
        if isinstance(plane, Numbers) and plane.is_quantity:
            numbers = sorted(value for value in values if value >= 0)
        if numbers:
            what = f"sum {plane.name}" if isinstance(plane, Sums) else "number"
            yield f"every {what} is {_among(numbers)}"
        elif plane.name == "symbols":
            digits = [int(symbol) for symbol in map(chr, sorted(values)) if symbol.isdigit()]
            if digits:
                yield f"every number is {_among(digits)}"


def _among(numbers: list[int]) -> str:
    return listed(list(map(str, numbers)), "or") if len(numbers) <= _MOST_LISTED else f"at most {numbers[-1]}"


def has_rule_with(kind: type[Puzzle], without: frozenset[str], operation: str) -> bool:
    """Whether a rule that is not dropped uses an operation of the rule language, such as `loop`."""
    return any(node.operation == operation for node in in_order(kind.rulebook.statements(without).values()))
