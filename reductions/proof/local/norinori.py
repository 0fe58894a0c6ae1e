"""A Norinori tile between its walls, with its port regions left open."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np

from gadgets.norinori_lits import NorinoriStamper, regions_of
from gadgets.tiles import Tile, characters
from reductions.proof.local.base import Filling, LocalModel, parts, shading
from reductions.puzzles.grid import Cell, around
from reductions.puzzles.norinori import state_dominoes
from reductions.sat import FALSE, Sat


class NorinoriModel(LocalModel):
    stamper: NorinoriStamper
    checked = "every tile and frame piece has the walls; no shaded cell faces a cell that its neighbour could shade"
    argued = (
        "The walls keep dominoes from touching across a seam, so only a port region's count passes. The first tile "
        "has no N or W port, so by induction in reading order every port is legal. Norinori has no global rule."
    )

    @cached_property
    def dead(self) -> set[Cell]:
        """The cells beside a wall of this tile or of one to its east or south: never shaded."""
        walls = {(r + dr, c + dc) for r, c in self.stamper.wall for dr, dc in product((0, self.pitch), repeat=2)}
        return {cell for wall in walls for cell in around(wall)} - walls

    @cached_property
    def gaps(self) -> dict[Cell, Cell]:
        """The cells on the east and south edge that the walls do not shield, and the cells that they face."""
        last = self.pitch - 1
        pairs = [pair for i in range(self.pitch) for pair in (((i, last), (i, last + 1)), ((last, i), (last + 1, i)))]
        return {beyond: inside for inside, beyond in pairs if not {inside, beyond} & self.dead}

    def seam_faults(self, tile: Tile) -> Iterator[str]:
        regions = regions_of(tile.picture)
        for letter, cells in regions.items():
            if len(parts(cells)) > 1:
                yield f"region {letter} is not connected"
        walls = {cell for cell in self.stamper.wall if cell[0] < len(tile.picture) and cell[1] < len(tile.picture[0])}
        ports = [tile.picture[r][c] for r, c in map(self.stamper.port_cells.__getitem__, tile.ports)]
        for wall in parts(walls):
            if len(wall) != 2 or wall not in [cells for letter, cells in regions.items() if letter not in ports]:
                yield f"the wall at {min(wall)} is not a region of two cells"
        if len(set(ports)) < len(ports):
            yield "one region holds two ports"

    def frame_faults(self) -> Iterator[str]:
        for name, piece in self.set.pieces.items():
            yield from (f"piece {name}: {fault}" for fault in self.seam_faults(piece))

    def fillings(self, tile: Tile, without: frozenset[str]) -> Iterator[Filling]:
        size, letters = self.pitch, characters(tile.picture)
        live = (set(product(range(size), range(size))) - self.dead) | set(self.gaps)
        ports = {side: letters[self.stamper.port_cells[side]] for side in tile.ports}
        with Sat() as sat:
            shaded = np.full((size + 1, size + 1), FALSE)
            shaded[*zip(*sorted(live))] = sat.new(len(live))
            state_dominoes(sat, shaded)
            own = shaded[:-1, :-1]
            _, groups = np.unique(letters, return_inverse=True)
            # The other tile's share of a port region: both or none behind N and W, any number beyond E and S.
            shares = [np.repeat(sat.new(1), 2) if side in "NW" else sat.new(2) for side in ports]
            share_groups = np.repeat([groups.reshape(size, size)[self.stamper.port_cells[side]] for side in ports], 2)
            literals = np.concatenate([own.ravel(), *shares])
            sat.exactly(np.full(groups.max() + 1, 2), np.append(groups, share_groups).astype(int), literals)
            for values in sat.models(own):
                black = values(own)
                counts = [int(black[letters == letter].sum()) for letter in ports.values()]
                cells = {(r, c) for r, c in np.argwhere(black).tolist()}
                legal = 1 not in counts and not cells & set(self.gaps.values())
                row = tuple(int((count == 2) == (side in "NW")) for side, count in zip(ports, counts))
                yield Filling(row if legal else None, shading(size, size, cells))
