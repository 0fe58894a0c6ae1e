"""Counterexample-guided search for Nurikabe tiles.

One SAT solver proposes clues together with a filling for each row. Another looks for a stray filling, and cuts it
down to a smallest change from an intended one. That change is then ruled out for every row, whatever the clues.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from gadgets.pictures import Picture, cells_with, line
from gadgets.relations import TruthRow
from gadgets.tiles import SIDES, Tile
from reductions.puzzles.solve.connectivity import cut_apart
from reductions.support import progress
from reductions.support.errors import UndecidedError
from reductions.support.grid import STEPS, Array, Cell, around, neighbours, windows
from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.tiles.search.goal import Goal, SearchMethod
from reductions.tiles.search.tuned.nurikabe_seam import NurikabeSeam, state_dominoes

_CONFLICTS_PER_STEP = 200_000
_Change = dict[Cell, tuple[Cell, Cell]]  # for a 2: the second cell that it leaves, and the one that it takes


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """A step is one proposal."""
    with Sat() as sat:
        proposer = _Proposer(sat, goal, np.random.default_rng(seed))
        for step in range(steps):
            progress.report(f"refining: round {step + 1:,}")
            try:
                values = sat.solve(conflicts=_CONFLICTS_PER_STEP)
            except UndecidedError:
                return
            if values is None:
                return
            if not proposer.refute(values):
                yield goal.drawn(proposer.picture(values))
                return


METHOD = SearchMethod("counterexample-guided SAT", search, steps=2000)


class _Proposer:
    def __init__(self, sat: Sat, goal: Goal, rng: np.random.Generator) -> None:
        self.sat = sat
        self.goal = goal
        self.seam = NurikabeSeam(goal.tiles, goal.tile.ports)
        self.size = goal.tiles.pitch + 1
        self.pools = all("no-2x2" in without for without in goal.tiles.variants)
        self.ports = {two: cells for two, *cells in map(self.seam.port, goal.tile.ports)}
        self.clue, self.two = np.full((2, self.size + 4, self.size + 4), FALSE)  # with two lines of each neighbour
        inside = sat.new(2 * (self.size - 2) ** 2)
        self.clue[3:-3, 3:-3], self.two[3:-3, 3:-3] = rng.permutation(inside).reshape(2, self.size - 2, -1)
        sat.prefer(np.where(rng.random(len(inside)) < 0.25, inside, -inside))
        self._state_seam()
        self.points, self.white = zip(*map(self._filling, goal.tile.rows))

    def _state_seam(self) -> None:
        sat, clue, two = self.sat, self.clue, self.two
        for r, c in self.seam.sure_clues:
            clue[r + 2, c + 2] = TRUE
        for side in SIDES:
            alike = self.goal.alike(side)
            for place, char in enumerate(line(alike[0].picture, side)):
                r, c = self.seam.on_side(side, place)
                clue[r + 2, c + 2], two[r + 2, c + 2] = (TRUE if char in chars else FALSE for chars in ("12", "2"))
            for depth, place in product((1, 2), range(self.size)):  # the neighbours count on these clues
                if all(line(tile.picture, side, depth)[place] != "." for tile in alike):
                    r, c = self.seam.on_side(side, place, depth)
                    sat.clause([clue[r + 2, c + 2]])
        sat.add(-two, clue)
        for r, c in product(range(self.size), repeat=2):  # no 2 may reach across the seam, but for a port
            for cell in around((r, c)):
                if min(cell) < 1 or max(cell) >= self.size - 1 or (r, c) in self.ports:
                    others = [clue[a + 2, b + 2] for a, b in (cell, *around(cell)) if (a, b) != (r, c)]
                    sat.clause([TRUE if cell in self.ports.get((r, c), ()) else -two[r + 2, c + 2], *others])
        self.clue, self.two = clue[2:-2, 2:-2], two[2:-2, 2:-2]

    def _filling(self, row: TruthRow) -> tuple[Array, Array]:
        """Literals for 'the 2 here points this way', by direction, and for 'this cell is white'."""
        sat, clue, size = self.sat, self.clue, self.size
        points, white = np.full((4, size, size), FALSE), clue.copy()
        points[:, 1:-1, 1:-1], white[1:-1, 1:-1] = sat.new(4, size - 2, size - 2), sat.new(size - 2, size - 2)
        for ((r, c), cells), value in zip(self.ports.items(), row):
            points[STEPS.index((cells[value][0] - r, cells[value][1] - c)), r, c] = TRUE
            if min(cells[value]) >= 0 and max(cells[value]) < size and white[cells[value]] == FALSE:
                white[cells[value]] = TRUE
        pointed = np.array([neighbours(points[way ^ 2], FALSE)[way] for way in range(4)])
        sat.add(-points, self.two)
        sat.add(-self.two, *points)
        for first, second in combinations(range(4), 2):
            sat.add(-points[first], -points[second])
            sat.add(-pointed[first], -pointed[second])
        sat.add(-clue, white)
        sat.add(-pointed, white)
        sat.add(-pointed, -clue)
        sat.add(-white, clue, *pointed)
        for way in 1, 2:  # white neighbours are the two halves of a domino
            sat.add(-white, -neighbours(white, FALSE)[way], points[way], pointed[way])
        if not self.pools:
            sat.add(*windows(white))
        sat.add(white, *neighbours(-white, FALSE))
        return points, white

    def picture(self, values: Values) -> Picture:
        chars = np.array(list(".12"))[values(self.clue).astype(int) + values(self.two)]
        return tuple(map("".join, chars))

    def refute(self, values: Values) -> bool:
        """Add clauses against all that is found wrong with a proposal, and say whether anything was."""
        wrong = any([cut_apart(self.sat, ~values(white), -white) for white in self.white])  # noqa: C419 (all must run)
        picture = self.picture(values)
        rows = self.goal.tile.rows
        directions = self.seam.directions(picture)
        clues = cells_with(picture, "12")
        for row, points in zip(rows, self.points):
            intended = {(r, c): around((r, c))[way] for way, r, c in np.argwhere(values(points)).tolist()}
            for change in self._changes(directions, clues, intended, row):
                wrong = True
                for index, other in enumerate(rows):
                    if self._is_stray(change, other):
                        self._forbid(change, self.points[index], self.white[index])
        return wrong

    def _is_stray(self, change: _Change, row: TruthRow) -> bool:
        """Whether a change, made to the filling of a row, could not be the filling of another."""
        flipped = tuple(value ^ (two in change) for two, value in zip(self.ports, row))
        return flipped == row or flipped not in self.goal.tile.rows

    def _changes(
        self, directions: dict[Cell, list[Cell]], clues: set[Cell], intended: dict[Cell, Cell], row: TruthRow
    ) -> Iterator[_Change]:
        """Smallest stray changes, no two of which move the same 2 the same way."""
        with Sat() as sat:
            taken = state_dominoes(sat, directions, clues, 0 if self.pools else self.size - 1)
            stays = {two: taken[cell] for two, cell in intended.items()}
            sat.clause(-literal for literal in stays.values())
            for other in self.goal.tile.rows:
                if other != row:
                    sat.clause(stays[two] * (1 if a != b else -1) for two, a, b in zip(self.ports, row, other))
            sat.prefer(np.array(list(stays.values())))
            literals = np.array(list(taken.values()))
            while (found := sat.solve()) is not None:
                while found is not None:
                    chosen = dict(zip(taken, found(literals).tolist()))
                    moved = [two for two in stays if not chosen[intended[two]]]
                    (fewer,) = sat.new(1).tolist()
                    sat.clause([-fewer, *(stays[two] for two in moved)])
                    found = sat.solve([fewer, *(stays[two] for two in stays if two not in moved)])
                change = {two: (intended[two], next(c for c in directions[two] if chosen[c])) for two in moved}
                yield change
                for _, new in change.values():
                    sat.clause([-taken[new]])

    def _forbid(self, change: _Change, points: Array, white: Array) -> None:
        """One of these 2s points elsewhere, or a new cell touches another island, or a window is left all sea."""
        left, taken = ({cells[index] for cells in change.values()} for index in (0, 1))
        within = range(self.size)
        clause = [-points[around(two).index(old), *two] for two, (old, _) in change.items()]
        near = {cell for new in taken for cell in (new, *around(new))} - left - change.keys()
        clause += [white[r, c] for r, c in sorted(near) if r in within and c in within]
        for top, side in sorted({(r - a, c - b) for r, c in left for a in (0, 1) for b in (0, 1)}):
            window = {(top + a, side + b) for a in (0, 1) for b in (0, 1)}
            if not self.pools and top in within[:-1] and side in within[:-1] and not window & (taken | change.keys()):
                (pool,) = self.sat.new(1)
                self.sat.add(-pool, -np.array([white[cell] for cell in sorted(window - left)]))
                clause.append(pool)
        self.sat.clause(clause)
