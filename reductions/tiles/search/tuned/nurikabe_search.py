"""Counterexample-guided inductive synthesis (CEGIS) of Nurikabe tiles, whose clues are 1 and 2.

One SAT solver proposes clues together with a filling for each truth row. Another looks for a stray, and cuts it down
to a minimal change from an intended filling. That change is then ruled out for every truth row, whatever the clues.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from gadgets.pictures import Picture, cells_with, line
from gadgets.relations import TruthRow
from gadgets.tiles import SIDES, Tile
from reductions.puzzles.solve.connectivity import add_connectivity_cuts
from reductions.support import progress
from reductions.support.errors import UndecidedError
from reductions.support.grid import STEPS, Array, Cell, around, neighbours, windows
from reductions.support.sat import FALSE, TRUE, Sat, Values
from reductions.tiles.search.goal import Goal, SearchMethod
from reductions.tiles.search.tuned.nurikabe_seam import NurikabeSeam, state_dominoes

_CONFLICTS_PER_STEP = 200_000
_HALO = 2  # how many lines of each neighbour are looked at
_CHANCE_OF_TRUE = 0.25  # for the value that the solver tries first, on each variable of the clues
_NORTH, _EAST, _SOUTH, _WEST = range(4)  # as in STEPS
_OPPOSITE = _SOUTH, _WEST, _NORTH, _EAST
_Change = dict[Cell, tuple[Cell, Cell]]  # for a 2: the second cell that it leaves, and the one that it takes


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """Give one candidate with no stray, if one is found in time. A step is one proposal."""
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


def _in_halo(cell: Cell) -> Cell:
    """Where a tile's cell lies in an array that has the halo."""
    return cell[0] + _HALO, cell[1] + _HALO


class _Proposer:
    """The formula whose models are proposals, and what is added to it against each that is wrong.

    Attributes:
        pools: whether the set allows 2x2 blocks of sea.
        ports: for each port's 2, its second cell for the values 0 and 1.
        clue: for each cell, the literal that it has a clue.
        two: for each cell, the literal that its clue is a 2.
        points: for each truth row and each direction, the literals that a cell's 2 points that way.
        white: for each truth row, the literals that a cell is white.
    """

    def __init__(self, sat: Sat, goal: Goal, rng: np.random.Generator) -> None:
        self.sat = sat
        self.goal = goal
        self.seam = NurikabeSeam(goal.tiles, goal.tile.ports)
        self.size = goal.tiles.pitch + 1
        self.pools = all("no-2x2" in without for without in goal.tiles.variants)
        self.ports = {two: cells for two, *cells in map(self.seam.port, goal.tile.ports)}

        with_halo = self.size + 2 * _HALO
        self.clue, self.two = np.full((2, with_halo, with_halo), FALSE)
        variables = sat.new(2 * (self.size - 2) ** 2)
        off_seam = np.s_[_HALO + 1 : -_HALO - 1, _HALO + 1 : -_HALO - 1]
        self.clue[off_seam], self.two[off_seam] = rng.permutation(variables).reshape(2, self.size - 2, -1)
        sat.prefer(np.where(rng.random(len(variables)) < _CHANCE_OF_TRUE, variables, -variables))
        self._state_seam()
        self.clue = self.clue[_HALO:-_HALO, _HALO:-_HALO]
        self.two = self.two[_HALO:-_HALO, _HALO:-_HALO]
        self.points, self.white = zip(*map(self._filling, goal.tile.rows))

    def _state_seam(self) -> None:
        """Make the clues fit the set's seam. `clue` and `two` still have their halo here."""
        sat, clue, two = self.sat, self.clue, self.two
        for cell in self.seam.sure_clues:
            clue[_in_halo(cell)] = TRUE
        for side in SIDES:
            alike = self.goal.alike(side)
            for place, char in enumerate(line(alike[0].picture, side)):
                on_seam = _in_halo(self.seam.on_side(side, place))
                clue[on_seam] = TRUE if char in "12" else FALSE
                two[on_seam] = TRUE if char == "2" else FALSE
            for depth, place in product((1, 2), range(self.size)):  # the neighbours count on these clues
                if all(line(tile.picture, side, depth)[place] != "." for tile in alike):
                    sat.clause([clue[_in_halo(self.seam.on_side(side, place, depth))]])
        sat.add(-two, clue)

        # No 2 may reach the seam, and a port's 2 has only its two cells. Another clue must bar each such way.
        for r, c in product(range(self.size), repeat=2):
            for second in around((r, c)):
                reaches_seam = min(second) < 1 or max(second) >= self.size - 1
                if reaches_seam or (r, c) in self.ports:
                    is_excused = TRUE if second in self.ports.get((r, c), ()) else -two[_in_halo((r, c))]
                    others = [clue[_in_halo(cell)] for cell in (second, *around(second)) if cell != (r, c)]
                    sat.clause([is_excused, *others])

    def _filling(self, row: TruthRow) -> tuple[Array, Array]:
        """State the local rules on a new filling for one truth row, and return its `points` and its `white`."""
        sat, clue, size = self.sat, self.clue, self.size
        points = np.full((len(STEPS), size, size), FALSE)
        points[:, 1:-1, 1:-1] = sat.new(len(STEPS), size - 2, size - 2)
        white = clue.copy()
        white[1:-1, 1:-1] = sat.new(size - 2, size - 2)
        for (two, cells), value in zip(self.ports.items(), row):
            second = cells[value]
            points[around(two).index(second), *two] = TRUE
            if min(second) >= 0 and max(second) < size and white[second] == FALSE:
                white[second] = TRUE
        # For each direction, that the neighbour on that side points here.
        pointed = np.array([neighbours(points[back], FALSE)[way] for way, back in enumerate(_OPPOSITE)])

        # Each 2 points one way, and no two point at one cell.
        sat.add(-points, self.two)
        sat.add(-self.two, *points)
        for first, other in combinations(range(len(STEPS)), 2):
            sat.add(-points[first], -points[other])
            sat.add(-pointed[first], -pointed[other])
        # The white cells are the clues, and the cells that they point at.
        sat.add(-clue, white)
        sat.add(-pointed, white)
        sat.add(-pointed, -clue)
        sat.add(-white, clue, *pointed)
        for way in _EAST, _SOUTH:  # white neighbours are the two halves of a domino
            sat.add(-white, -neighbours(white, FALSE)[way], points[way], pointed[way])
        if not self.pools:
            sat.add(*windows(white))
        sat.add(white, *neighbours(-white, FALSE))  # no cell of sea is alone
        return points, white

    def picture(self, values: Values) -> Picture:
        chars = np.array(list(".12"))[values(self.clue).astype(int) + values(self.two)]
        return tuple(map("".join, chars))

    def refute(self, values: Values) -> bool:
        """Add clauses against all that is found wrong with a proposal, and say whether anything was."""
        wrong = False
        for white in self.white:
            wrong |= add_connectivity_cuts(self.sat, ~values(white), -white)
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
        """Whether a change, made to the filling of a truth row, could not be the filling of another."""
        flipped = tuple(value ^ (two in change) for two, value in zip(self.ports, row))
        return flipped == row or flipped not in self.goal.tile.rows

    def _changes(
        self, directions: dict[Cell, list[Cell]], clues: set[Cell], intended: dict[Cell, Cell], row: TruthRow
    ) -> Iterator[_Change]:
        """Minimal changes that turn the intended filling into a stray. No two of them move the same 2 the same way."""
        with Sat() as sat:
            taken = state_dominoes(sat, directions, clues, 0 if self.pools else self.size - 1)
            stays = {two: taken[cell] for two, cell in intended.items()}
            sat.clause(-literal for literal in stays.values())
            for other in self.goal.tile.rows:
                if other != row:  # the ports must not move to another allowed truth row
                    sat.clause(stays[two] if a != b else -stays[two] for two, a, b in zip(self.ports, row, other))
            sat.prefer(np.array(list(stays.values())))
            literals = np.array(list(taken.values()))
            while (found := sat.solve()) is not None:
                while found is not None:  # ask for a strict subset of the moved 2s, until there is none
                    chosen = dict(zip(taken, found(literals).tolist()))
                    moved = [two for two in stays if not chosen[intended[two]]]
                    fewer = sat.fresh()
                    sat.clause([-fewer, *(stays[two] for two in moved)])
                    found = sat.solve([fewer, *(stays[two] for two in stays if two not in moved)])
                change = {two: (intended[two], next(c for c in directions[two] if chosen[c])) for two in moved}
                yield change
                for _, new in change.values():
                    sat.clause([-taken[new]])

    def _forbid(self, change: _Change, points: Array, white: Array) -> None:
        """Add the clause that a change does not turn one filling into a stray.

        One of its 2s points elsewhere, or a new cell touches another island, or a window is left all sea.
        """
        left = {old for old, _ in change.values()}
        taken = {new for _, new in change.values()}
        within = range(self.size)
        clause = [-points[around(two).index(old), *two] for two, (old, _) in change.items()]
        near = {cell for new in taken for cell in (new, *around(new))} - left - change.keys()
        clause += [white[r, c] for r, c in sorted(near) if r in within and c in within]
        if not self.pools:
            still_white = taken | change.keys()
            corners = {(r - down, c - right) for r, c in left for down, right in product((0, 1), repeat=2)}
            for r, c in sorted(corners):
                window = {(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)}
                if r in within[:-1] and c in within[:-1] and window.isdisjoint(still_white):
                    pool = self.sat.fresh()
                    self.sat.add(-pool, -np.array([white[cell] for cell in sorted(window - left)]))
                    clause.append(pool)
        self.sat.clause(clause)
