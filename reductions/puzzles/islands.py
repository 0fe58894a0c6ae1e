"""Nurikabe's islands as clauses: a claim is a literal that says 'this cell belongs to that clue'."""

from __future__ import annotations

import numpy as np

from reductions.puzzles.base import QUESTION_MARK
from reductions.puzzles.grid import Array, components, count_around
from reductions.sat import FALSE, TRUE, Sat, Values

_LAYERED_UP_TO = 16  # larger islands are kept in one piece by lazy cuts instead


class Islands:
    """Claims exist only within an island's reach, so the encoding is linear in the open cells for small clues."""

    def __init__(self, sat: Sat, clues: Array, clued: Array, shore: Array) -> None:
        self.sat = sat
        growing = np.pad(clued & (clues != 1), 1)
        self.homes, self.area, width = np.flatnonzero(growing), growing.size, growing.shape[1]
        self.steps = np.array([-width, 1, width, -1])
        self.sizes = np.pad(clues, 1)[growing].astype(np.int64)
        self.keys, self.distance = self._reach(np.pad(~clued & ~shore, 1), np.pad(count_around(clued) > 0, 1))
        self.island, self.cell = np.divmod(self.keys, self.area)

        reached = np.zeros(self.area, bool)
        reached[self.cell] = True
        self.white = sat.cells(clued, ~clued & ~reached.reshape(growing.shape)[1:-1, 1:-1])
        white = np.pad(self.white, 1, constant_values=FALSE).ravel()
        contested = np.bincount(self.cell)[self.cell] > 1
        self.claims = white[self.cell]
        self.claims[contested] = sat.new(int(contested.sum()))
        cells, groups = np.unique(self.cell[contested], return_inverse=True)
        owners = np.concatenate([self.claims[contested], -white[cells]])
        sat.exactly(np.ones(len(cells), int), np.concatenate([groups, np.arange(len(cells))]), owners)

        wanted = self.keys[:, None] + self.steps
        found = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        self.beside = np.where(self.keys[found] == wanted, found, -1)  # the same island's claims next door
        next_door = np.append(self.claims, FALSE)[self.beside]
        white_next_door = white[self.cell[:, None] + self.steps]
        sat.add(-self.claims[:, None], np.where(next_door == white_next_door, TRUE, -white_next_door), next_door)
        sized = self.sizes != QUESTION_MARK
        sat.exactly(np.where(sized, self.sizes, 0), self.island[sized[self.island]], self.claims[sized[self.island]])
        self.lazy = ~sized | (self.sizes > _LAYERED_UP_TO)
        loose = self.lazy[self.island] & (self.distance > 1)
        sat.add(-self.claims[loose], *next_door[loose].T)
        self._layers()

    def _reach(self, usable: Array, beside_clue: Array) -> tuple[Array, Array]:
        """Search outwards from all clues at once. Returns the sorted (island, cell) keys, and their distances."""
        limit = np.where(self.sizes == QUESTION_MARK, self.area, self.sizes)
        rings = [np.arange(len(self.homes)) * self.area + self.homes]
        open_water = usable & ~beside_clue
        while len(rings[-1]):
            self.sat.check_clock()
            ring = (rings[-1][limit[rings[-1] // self.area] > len(rings), None] + self.steps).ravel()
            ring = ring[(usable if len(rings) == 1 else open_water).ravel()[ring % self.area]]
            rings.append(np.setdiff1d(ring, rings[-2]) if len(rings) > 1 else ring)
        keys = np.concatenate(rings)
        order = np.argsort(keys)
        return keys[order], np.repeat(np.arange(len(rings)), list(map(len, rings)))[order]

    def _layers(self) -> None:
        """A claimed cell is joined to its clue by a path of claims that is shorter than the island is large."""
        sizes = np.where(self.lazy | (self.sizes < 3), 0, self.sizes)[self.island]
        within = np.append(np.where(self.distance < 2, self.claims, FALSE), FALSE)
        for length in range(2, int(sizes.max(initial=0))):
            # On a grid, all paths to a cell have the same parity.
            active = np.flatnonzero((self.distance > 1) & (self.distance <= length) & (length < sizes))
            active = active[(length - self.distance[active]) % 2 == 0]
            last = length + 2 >= sizes[active]
            within[active[last]] = self.claims[active[last]]
            within[active[~last]] = self.sat.new(int((~last).sum()))
            self.sat.add(-within[active[~last]], self.claims[active[~last]])
            self.sat.add(-within[active], *within[self.beside[active]].T)

    def cut_strays(self, values: Values) -> bool:
        """Add clauses against pieces of a large island that do not reach its clue, and say whether there were any."""
        if not self.lazy.any():
            return False
        held = np.append(values(self.claims) & self.lazy[self.island], False)
        tails, side = np.nonzero(held[:-1, None] & held[self.beside])
        piece = components(len(self.keys), tails, self.beside[tails, side])
        strays = np.setdiff1d(piece[held[:-1]], piece[self.distance == 0])
        for stray in strays:
            members = np.flatnonzero(piece == stray)
            home = np.flatnonzero(piece == piece[(self.distance == 0) & (self.island == self.island[stray])])
            for side_of_cut in members, home:
                rim = np.setdiff1d(self.beside[side_of_cut], [-1, *side_of_cut])
                self.sat.add(-self.claims[members], *self.claims[rim])
        return len(strays) > 0
