"""A Nurikabe tile with its border lines: a filling is a direction for each 2."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

import numpy as np

from gadgets.tiles import SIDES, Picture, Tile
from reductions.proof.local.base import OPPOSITE, Filling, LocalModel, cells_with, line, parts, shading
from reductions.puzzles.grid import STEPS, Cell, around
from reductions.sat import Sat


def state_dominoes(sat: Sat, directions: dict[Cell, list[Cell]], clues: set[Cell], span: int) -> dict[Cell, int]:
    """The rules, with the 2x2 rule on `span` by `span` windows. Returns a literal for each cell that a 2 may take."""
    taken = {cell: int(sat.new(1)[0]) for cells in directions.values() for cell in cells}
    for cells in directions.values():
        sat.clause(taken[cell] for cell in cells)
        for first, second in combinations(cells, 2):
            sat.clause([-taken[first], -taken[second]])
    for (r, c), (dr, dc) in product(taken, STEPS[1:3]):
        if (r + dr, c + dc) in taken:
            sat.clause([-taken[r, c], -taken[r + dr, c + dc]])
    for r, c in product(range(span), repeat=2):
        window = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
        if clues.isdisjoint(window):
            sat.clause(taken[cell] for cell in window if cell in taken)
    return taken


class NurikabeModel(LocalModel):
    checked = "no island reaches a border line but at a port; in every filling the tile's own sea is connected"
    argued = (
        "Every pair of neighbouring cells and every 2x2 window lies within one tile, so the island and 2x2 rules "
        "split by tiles. Neighbouring tiles share their corners, which are sea, so the whole sea is connected."
    )

    def on_side(self, side: str, place: int, depth: int = 0) -> Cell:
        across = depth if side in "NW" else self.pitch - depth
        return (across, place) if side in "NS" else (place, across)

    def port(self, side: str) -> tuple[Cell, Cell, Cell]:
        """A port's 2, and its second cell for the values 0 and 1."""
        r, c = self.on_side(side, self.pitch // 2)
        level = (side in "EW") == (self.set.settings["port"] == "through")
        return (r, c), (r - (not level), c - level), (r + (not level), c + level)

    @cache  # noqa: B019 (a model lives as long as its proof)
    def sure_clues(self, side: str, is_port: bool) -> set[Cell]:
        """The cells just outside a side that hold a clue whatever stands there."""
        facing = [t for t in self.set.tiles.values() if (OPPOSITE[side] in t.ports) == is_port]
        sure = set()
        for depth, frame in (1, ".1"), (2, ".."):
            lines = [line(tile.picture, OPPOSITE[side], depth) for tile in facing] + [frame * self.pitch] * (
                not is_port
            )
            sure |= {self.on_side(side, i, -depth) for i in range(self.pitch + 1) if all(t[i] != "." for t in lines)}
        return sure

    def directions(self, picture: Picture, ports: str) -> dict[Cell, list[Cell]]:
        """The cells that each 2 may take: those that touch no other clue."""
        clues = cells_with(picture, "12").union(*(self.sure_clues(side, side in ports) for side in SIDES))
        twos = sorted(cells_with(picture, "2"))
        return {two: [c for c in around(two) if c not in clues and clues & {*around(c)} == {two}] for two in twos}

    def seam_faults(self, tile: Tile) -> Iterator[str]:
        for side in SIDES:
            text = line(tile.picture, side)
            if side not in tile.ports and set(text) != {"."}:
                yield f"its closed side {side} has a clue on the border line"
            elif side in tile.ports and (
                text[self.pitch // 2] != "2" or text.count("2") > 1 or text[0] + text[-1] != ".."
            ):
                yield f"its port {side} is not a single 2 in the middle of the side"
            elif any(line(other.picture, OPPOSITE[side]) != text for other in self.facing(tile, side)):
                yield f"its side {side} differs from the side that would face it"
        ports = {two: cells for two, *cells in map(self.port, tile.ports)}
        for two, cells in self.directions(tile.picture, tile.ports).items():
            for cell in cells:
                if cell not in ports[two] if two in ports else {0, self.pitch} & {*cell}:
                    yield f"the 2 at {two} can reach {cell}, across the seam"

    def fillings(self, tile: Tile, without: frozenset[str]) -> Iterator[Filling]:
        size, clues = self.pitch + 1, cells_with(tile.picture, "12")
        if any(other in clues for clue in clues for other in around(clue)):
            return
        with Sat() as sat:
            span = 0 if "no-2x2" in without else self.pitch
            taken = state_dominoes(sat, self.directions(tile.picture, tile.ports), clues, span)
            literals = np.array(list(taken.values()), int)
            for values in sat.models(literals):
                white = clues | {cell for cell, chosen in zip(taken, values(literals)) if chosen}
                states = [(zero in white, one in white) for _, zero, one in map(self.port, tile.ports)]
                row = tuple(int(one) for _, one in states) if all(map(any, states)) else None
                yield Filling(row, shading(size, size, set(product(range(size), range(size))) - white))

    def invariant_faults(self, tile: Tile, filling: Filling) -> Iterator[str]:
        if len(parts(cells_with(filling.picture, "#"))) > 1 and any("connected" not in v for v in self.set.variants):
            yield "the sea of the tile is not connected"
