"""States Nurikabe's islands as clauses. A *claim* is a literal that says "this cell belongs to that clue's island"."""

from __future__ import annotations

import numpy as np

from reductions.rules.views import QUESTION_MARK
from reductions.support.grid import Array, components, count_around
from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.support.sat.left_out import MustConnect

_LAYERED_UP_TO = 16  # larger islands are kept in one piece by lazy cuts instead
_NO_CLAIM = -1  # as an index, it finds the FALSE that is appended to an array of claims


class Islands:
    """Gives a solver the rules on islands: each has one clue, the right size and one piece, and touches no other.

    `white` has a literal for each cell of the board. A large island is kept in one piece only by `cut_loose_pieces`.
    Claims exist only within an island's reach, so the encoding is linear in the open cells for small clues.

    Cells are flat indices into the board with a margin of one cell. A clue of 1 cannot grow, and gets no island.
    These arrays have one entry for each claim, sorted by island and then by cell:

        island, cell   whose claim it is, and on what
        distance       the fewest steps from the clue to the cell
        claims         the literal
        beside         the same island's claims on the four cells next door, by index, or _NO_CLAIM
    """

    def __init__(self, sat: Sat, clues: Array, clued: Array, shore: Array) -> None:
        """`shore` marks the cells that are known to belong to no island."""
        self.sat = sat
        growing = np.pad(clued & (clues != 1), 1)
        width = growing.shape[1]
        self.area = growing.size
        self.steps = np.array([-width, 1, width, -1])

        # For each island: the cell of its clue, its size, and whether lazy cuts keep it in one piece.
        self.homes = np.flatnonzero(growing)
        self.sizes = np.pad(clues, 1)[growing].astype(np.int64)
        self.lazy = (self.sizes == QUESTION_MARK) | (self.sizes > _LAYERED_UP_TO)

        usable = np.pad(~clued & ~shore, 1)
        beside_clue = np.pad(count_around(clued) > 0, 1)
        self.keys, self.distance = self._reach(usable.ravel(), beside_clue.ravel())
        self.island, self.cell = np.divmod(self.keys, self.area)
        self.beside = self._claims_beside()

        reached = np.zeros(growing.shape, bool)
        reached.flat[self.cell] = True
        out_of_reach = ~clued & ~reached[1:-1, 1:-1]
        self.white = sat.cells(true=clued, false=out_of_reach)
        flat_white = np.pad(self.white, 1, constant_values=FALSE).ravel()
        self.claims = self._new_claims(flat_white)

        next_door = np.pad(self.claims, (0, 1), constant_values=FALSE)[self.beside]
        self._keep_apart(flat_white, next_door)
        self._fix_sizes()
        self._forbid_lone_claims(next_door)
        self._join_by_layers()

    def _reach(self, usable: Array, beside_clue: Array) -> tuple[Array, Array]:
        """Search breadth first from all clues at once. Returns the claims' sorted keys, and their distances.

        A claim's key is `island * area + cell`.
        """
        limits = np.where(self.sizes == QUESTION_MARK, self.area, self.sizes)
        open_water = usable & ~beside_clue
        rings = [np.arange(len(self.homes)) * self.area + self.homes]
        while len(rings[-1]):
            self.sat.check_clock()
            distance = len(rings)
            inner = rings[-1]
            can_grow = limits[inner // self.area] > distance
            ring = (inner[can_grow, None] + self.steps).ravel()
            cells = ring % self.area
            if distance == 1:  # only the first step may end beside a clue, which is the island's own
                rings.append(ring[usable[cells]])
            else:  # on a grid, a step leads one ring out or one ring in
                rings.append(np.setdiff1d(ring[open_water[cells]], rings[-2]))
        keys = np.concatenate(rings)
        distances = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
        order = np.argsort(keys)
        return keys[order], distances[order]

    def _claims_beside(self) -> Array:
        """For each claim and each step, the index of the same island's claim there."""
        wanted = self.keys[:, None] + self.steps
        nearest = np.minimum(np.searchsorted(self.keys, wanted), len(self.keys) - 1)
        return np.where(self.keys[nearest] == wanted, nearest, _NO_CLAIM)

    def _new_claims(self, white: Array) -> Array:
        """The claims' literals. Where only one island can reach a cell, to claim it is to make it white."""
        claims: Array = white[self.cell]
        contested = np.bincount(self.cell)[self.cell] > 1
        claims[contested] = self.sat.new(int(contested.sum()))

        # A contested cell has exactly one owner: an island, or the sea.
        cells, group_of_claim = np.unique(self.cell[contested], return_inverse=True)
        groups = np.concatenate([group_of_claim, np.arange(len(cells))])
        owners = np.concatenate([claims[contested], -white[cells]])
        self.sat.exactly(np.ones(len(cells), int), groups, owners)
        return claims

    def _keep_apart(self, white: Array, next_door: Array) -> None:
        """A white cell beside a claimed one is claimed by the same island."""
        white_next_door = white[self.cell[:, None] + self.steps]
        goes_without_saying = next_door == white_next_door
        shaded_next_door = np.where(goes_without_saying, TRUE, -white_next_door)
        self.sat.add(-self.claims[:, None], shaded_next_door, next_door)

    def _fix_sizes(self) -> None:
        """An island with a number holds that many claims."""
        numbered = self.sizes != QUESTION_MARK
        counted = numbered[self.island]
        self.sat.exactly(np.where(numbered, self.sizes, 0), self.island[counted], self.claims[counted])

    def _forbid_lone_claims(self, next_door: Array) -> None:
        """The commonest lazy cut, stated in advance: away from its clue, a claim needs another beside it."""
        loose = self.lazy[self.island] & (self.distance > 1)
        self.sat.add(-self.claims[loose], *next_door[loose].T)

    def _join_by_layers(self) -> None:
        """Keep each small island in one piece: each claim has a path to its clue, shorter than the island's size."""
        sizes = np.where(self.lazy, 0, self.sizes)[self.island]
        far = self.distance > 1
        # joined[i]: a path of at most `length` steps leads from claim i to its clue.
        joined = np.pad(np.where(far, FALSE, self.claims), (0, 1), constant_values=FALSE)
        for length in range(2, int(sizes.max(initial=0))):
            in_range = np.flatnonzero(far & (self.distance <= length) & (length < sizes))
            # On a grid, all paths to a cell have the same parity.
            active = in_range[(length - self.distance[in_range]) % 2 == 0]
            has_longer_path = length + 2 < sizes[active]
            final = active[~has_longer_path]
            interim = active[has_longer_path]

            joined[final] = self.claims[final]
            joined[interim] = self.sat.new(len(interim))
            self.sat.add(-joined[interim], self.claims[interim])
            self.sat.add(-joined[active], *joined[self.beside[active]].T)

    def lazy_graphs(self) -> list[MustConnect]:
        """What `cut_loose_pieces` enforces, for a model counter: one graph, or none if no island is lazy.

        Its nodes are the claims. The lazy islands' clues are chained together, so that it is connected just if each
        of those islands is.
        """
        if not self.lazy.any():
            return []
        is_lazy = self.lazy[self.island]
        tails, sides = np.nonzero((self.beside != _NO_CLAIM) & is_lazy[:, None])
        homes = np.flatnonzero(is_lazy & (self.distance == 0))
        edges = np.stack([np.append(tails, homes[1:]), np.append(self.beside[tails, sides], homes[:-1])], axis=1)
        return [MustConnect(np.where(is_lazy, self.claims, FALSE), edges)]

    def cut_loose_pieces(self, values: Values) -> bool:
        """Add cuts against the pieces of lazy islands that do not reach their clue. Returns whether there were any."""
        if not self.lazy.any():
            return False
        held = values(self.claims) & self.lazy[self.island]
        held_next_door = np.pad(held, (0, 1))[self.beside]
        tails, sides = np.nonzero(held[:, None] & held_next_door)
        piece = components(len(self.keys), tails, self.beside[tails, sides])  # named by its first claim

        at_home = self.distance == 0
        loose_pieces = np.setdiff1d(piece[held], piece[at_home])
        for loose_piece in loose_pieces:
            home = piece[at_home & (self.island == self.island[loose_piece])]
            loose_claims = np.flatnonzero(piece == loose_piece)
            home_claims = np.flatnonzero(piece == home)
            # A path between the two pieces has to leave each of them.
            for side_of_cut in loose_claims, home_claims:
                rim = np.setdiff1d(self.beside[side_of_cut], [_NO_CLAIM, *side_of_cut])
                self.sat.add(-self.claims[loose_claims], *self.claims[rim])
        return len(loose_pieces) > 0
