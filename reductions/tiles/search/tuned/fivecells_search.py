"""Gibbs sampling over the sparse clues of a Five Cells tile.

A step takes two clues away, lists the fillings that are then possible, and scores from that one list every pair
that could take their place. At the end, each cell that has the same wall count in all fillings gets it as a clue.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from gadgets.pictures import Picture, TileError, doubled, drawn
from gadgets.tiles import NO_CLUE, SIDES, Tile
from reductions.support import progress
from reductions.support.grid import Array, Cell, around, patches
from reductions.tiles.search.goal import Goal, SearchMethod
from reductions.tiles.search.tuned.annealing import AdaptiveCost, draw, state_of
from reductions.tiles.search.tuned.fivecells_seam import SEAM, Block, on_side, port_blocks

_HEAT = 0.04
_STRAY_COST = 0.2
_GROWTH = 0.1
_ADAPT_EVERY = 10
_CLUES = 25
_FIRST_CLUES = [1, 2, 2, 2, 3, 3]  # a fresh start draws its clues from these
_MOST_FILLINGS = 2000
_MOST_PARTIAL_FILLINGS = 100_000
_PATIENCE = 30  # so many steps in a row without a usable list of fillings lead to a fresh start
_SIZE = len(SEAM[True])

_CLUE_VALUES = 4  # a cell has 0 to 3 walls
_MARKS = np.arange(_CLUE_VALUES) + 1  # a mark is a wall count plus 1, which leaves 0 for 'not in this block'
_NO_STATE = -1  # of a filling in which a port gives and does not take, or the reverse


class _Cover:
    """The exact cover of the 60 cells that the seam leaves open. With the cells that ports take, they fit 64 bits.

    A set of cells is a mask: first the `inner` cells in reading order, and then one bit for each port.
    Clues are wall counts, by their cell's index in `cells`.
    """

    def __init__(self, goal: Goal) -> None:
        self.fixed, corners = _forced_by_seam(goal)
        clues = np.full((_SIZE, _SIZE), NO_CLUE)
        for cell, clue in self.fixed.items():
            clues[cell] = clue
        blocks, gives, takes = port_blocks(clues, goal.tile.ports)

        inner = [cell for cell in product(range(_SIZE), range(_SIZE)) if cell not in corners]
        self.inner = len(inner)
        self.cells = [cell for cell in inner if cell not in self.fixed]
        bit_of = {cell: bit for bit, cell in enumerate(inner + takes)}

        def first_bit(block: Block) -> int:
            return min((bit_of[cell] for cell in block), default=self.inner)

        blocks = sorted((block for block in blocks if corners.isdisjoint(block)), key=first_bit)
        blocks.append(())  # what a finished cover takes while the others go on
        self.first = np.array([first_bit(block) for block in blocks])
        self.masks = np.array([sum(1 << bit_of[cell] for cell in block) for block in blocks], np.uint64)
        self.marks = np.array([[_mark(block, cell) for cell in self.cells] for block in blocks], np.int8)
        self.gives = np.array([state_of([block == (cell,) for cell in gives]) for block in blocks])

        # allowed[cell, clue, block]: the block misses the cell, or gives it that many walls.
        marks_by_cell = self.marks.T[:, None]
        self.allowed = (marks_by_cell == 0) | (marks_by_cell == _MARKS[:, None])

    def fillings(self, clues: dict[int, int]) -> tuple[Array, Array] | None:
        """Each filling's marks and its port state; None if there are too many to list."""
        fits_clue = self.allowed[list(clues), list(clues.values())]
        found = self._covers(np.flatnonzero(fits_clue.all(axis=0)))
        if found is None:
            return None
        blocks, covered = found
        marks = self.marks[blocks].sum(axis=0, dtype=np.int8)
        given = self.gives[blocks].sum(axis=0)
        taken = (covered >> np.uint64(self.inner)).astype(int)
        return marks, np.where(given == taken, given, _NO_STATE)

    def _covers(self, usable: Array) -> tuple[Array, Array] | None:
        """All covers by the usable blocks: a column of blocks for each, and its mask. None if there are too many.

        The partial covers grow together. In each round, each tries every block that starts at its first gap.
        """
        masks = self.masks[usable]
        blocks_at = np.bincount(self.first[usable])
        first_block_at = np.cumsum(blocks_at) - blocks_at
        covered = np.zeros(1, np.uint64)
        rounds = []
        while len(covered):
            gaps = self._first_gaps(covered)
            if gaps.min() == self.inner:  # all are finished
                break
            # One list of tries, with a run for each partial cover.
            run_lengths = blocks_at[gaps]
            run_ends = run_lengths.cumsum()
            tries = run_ends[-1]
            if tries > _MOST_PARTIAL_FILLINGS:
                return None
            run_starts = run_ends - run_lengths
            parents = np.repeat(np.arange(len(covered)), run_lengths)
            blocks = np.arange(tries) + (first_block_at[gaps] - run_starts)[parents]

            overlaps = covered[parents] & masks[blocks]
            fitting = np.flatnonzero(overlaps == 0)
            parents = parents[fitting]
            blocks = blocks[fitting]
            rounds.append((parents, blocks))
            covered = covered[parents] | masks[blocks]
        return usable[_traced_back(rounds, len(covered))], covered

    def _first_gaps(self, covered: Array) -> Array:
        """The lowest bit that each mask lacks, or `inner` if it has all inner cells."""
        trailing_ones = covered & ~(covered + 1)
        gaps: Array = np.minimum(np.bitwise_count(trailing_ones), self.inner)
        return gaps

    def picture(self, marks: Array) -> Picture:
        """The tile with every clue on which these fillings agree."""
        clues = dict(self.fixed)
        for cell, seen in zip(self.cells, marks.T):
            if len(set(seen)) == 1:
                clues[cell] = seen[0] - 1
        return doubled(drawn(_SIZE, _SIZE, lambda cell: str(clues.get(cell, "."))))


def _forced_by_seam(goal: Goal) -> tuple[dict[Cell, int], set[Cell]]:
    """The clues that every tile with these ports has, and the cells whose blocks they settle."""
    if goal.tiles.pitch != _SIZE:
        raise TileError(f"the search knows only the seam of pitch {_SIZE}")
    fixed = {}
    for side in SIDES:
        for column, char in enumerate(SEAM[side in goal.tile.ports]):
            if char != ".":
                fixed[on_side(side, 0, column)] = int(char)

    # The block of each 1 on the seam is forced, and the blank shows it.
    right, below = goal.stamper.kind.answer.planes(goal.stamper.shown(goal.blank, 0)).values()
    blocks = patches(~right[:, :-1], ~below[:-1])
    forced = np.isin(blocks, [blocks[cell] for cell, clue in fixed.items() if clue == 1])
    corners = {(row, column) for row, column in np.argwhere(forced).tolist()}
    blank_clues = goal.stamper.block(goal.blank)["clues"]
    for cell in corners:
        fixed[cell] = int(blank_clues[cell])
    return fixed, corners


def _mark(block: Block, cell: Cell) -> int:
    """1 more than the walls that a block puts round a cell, or 0 if the cell is not in it."""
    if cell not in block:
        return 0
    return 1 + sum(other not in block for other in around(cell))


def _traced_back(rounds: list[tuple[Array, Array]], covers: int) -> Array:
    """A column for each cover of the last round, with the block that it took in each round."""
    ancestors = np.arange(covers)
    taken = []
    for parents, blocks in reversed(rounds):
        taken.append(blocks[ancestors])
        ancestors = parents[ancestors]
    return np.array(taken)


def search(goal: Goal, seed: int, steps: int) -> Iterator[Tile]:
    """Tiles whose fillings are just the wanted ones. A step replaces two clues."""
    rng = np.random.default_rng(seed)
    cover = _Cover(goal)
    objective = AdaptiveCost(goal.tile, _STRAY_COST, _GROWTH)
    clues: dict[int, int] = {}
    stuck = _PATIENCE
    for step in range(steps):
        if stuck >= _PATIENCE:  # start afresh, from any clues that leave a filling
            cells = rng.permutation(len(cover.cells))[:_CLUES].tolist()
            clues = {cell: int(rng.choice(_FIRST_CLUES)) for cell in cells}
        shuffled = rng.permutation(list(clues.items()))
        kept = dict(shuffled[: _CLUES - 2].tolist())
        found = cover.fillings(kept)
        if found is None or not 0 < len(found[0]) <= _MOST_FILLINGS:
            stuck += 1
            continue
        stuck = 0
        marks, states = found

        candidates, keeps = _new_clues(marks, kept)
        first, second, counts = _pairs(keeps, states, len(objective.wanted))
        costs = objective.costs(counts)
        choice = int(costs.argmin()) if costs.min() == 0 else draw(costs, _HEAT, rng)
        pair = [first[choice], second[choice]]
        if costs[choice] == 0:
            keeps_both = keeps[:, pair].all(axis=1)
            yield goal.drawn(cover.picture(marks[keeps_both]))
        clues = kept | dict(divmod(candidate, _CLUE_VALUES) for candidate in candidates[pair].tolist())
        if step % _ADAPT_EVERY == 0:
            progress.report(f"sampling: step {step:,}")
            objective.adapt(counts[choice].tolist())


def _new_clues(marks: Array, kept: dict[int, int]) -> tuple[Array, Array]:
    """The clues on free cells that some filling keeps, and a matrix of which filling keeps which.

    A clue is numbered `cell * _CLUE_VALUES + walls`.
    """
    fillings, cells = marks.shape
    keeps = (marks[:, :, None] == _MARKS).reshape(fillings, -1)
    on_free_cell = np.repeat([cell not in kept for cell in range(cells)], _CLUE_VALUES)
    candidates = np.flatnonzero(keeps.any(axis=0) & on_free_cell)
    return candidates, keeps[:, candidates].astype(np.float32)  # floats multiply much faster


def _pairs(keeps: Array, states: Array, tallies: int) -> tuple[Array, Array, Array]:
    """The pairs of columns of `keeps` that share a filling, and how many they share in each port state."""
    first, second = np.nonzero(np.triu(keeps.T @ keeps, 1))
    counts = []
    for state in (*range(tallies - 1), _NO_STATE):
        in_state = keeps[states == state]
        shared = in_state.T @ in_state
        counts.append(shared[first, second])
    return first, second, np.stack(counts, axis=1)


METHOD = SearchMethod("Gibbs sampling", search, steps=5000)
