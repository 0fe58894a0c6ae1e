"""Gibbs sampling over the sparse clues of a Five Cells tile.

A step takes two clues away, lists the fillings that are then possible, and scores from that one list every pair
that could take their place. At the end, each cell that has the same wall count in all fillings gets it as a clue.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from gadgets.fivecells_tilepaint import wall_counts
from gadgets.tiles import NO_CLUE, SIDES, Array, Picture
from reductions import progress
from reductions.proof.local.base import cells_with, drawn
from reductions.proof.local.fivecells import SEAM, Block, on_side, port_blocks
from reductions.proof.search.annealing import Scale, draw, state_of
from reductions.proof.search.goal import Goal
from reductions.puzzles.grid import Cell, around

_HEAT, _STRAY, _GROWTH = 0.04, 0.2, 0.1
_ADAPT_EVERY, _CLUES = 10, 25
_MOST_FILLINGS, _MOST_PARTIAL_FILLINGS = 2000, 100_000
_PATIENCE = 30
_SIZE = len(SEAM[True])


class _Cover:
    """The exact cover of the 60 cells that the seam leaves open. With the cells that ports take, they fit 64 bits."""

    def __init__(self, goal: Goal) -> None:
        ports, (filling,), blank = goal.tile.ports, goal.blank.fillings, wall_counts(goal.blank.picture)
        self.fixed = {on_side(s, 0, i): int(c) for s in SIDES for i, c in enumerate(SEAM[s in ports]) if c != "."}
        # The block of each 1 on the seam is forced, and the blank shows it.
        corners = cells_with(filling, "".join(filling[r][c] for (r, c), clue in self.fixed.items() if clue == 1))
        self.fixed |= {cell: int(blank[cell]) for cell in corners}
        clues = np.full((_SIZE, _SIZE), NO_CLUE)
        clues[*zip(*self.fixed)] = list(self.fixed.values())
        blocks, gives, takes = port_blocks(clues, ports)
        inner = [cell for cell in product(range(_SIZE), range(_SIZE)) if cell not in corners]
        place = {cell: index for index, cell in enumerate(inner + takes)}
        blocks = sorted((b for b in blocks if corners.isdisjoint(b)), key=lambda b: min(map(place.__getitem__, b)))
        self.cells, self.inner = [cell for cell in inner if cell not in self.fixed], len(inner)
        blocks.append(())  # what a finished cover takes while the others go on
        self.first = np.array([min(map(place.__getitem__, block), default=self.inner) for block in blocks])
        self.masks = np.array([sum(1 << place[cell] for cell in block) for block in blocks], np.uint64)
        self.walls = np.array([[_walls(block, cell) for cell in self.cells] for block in blocks], np.int8)
        self.gives = np.array([state_of([block == (cell,) for cell in gives]) for block in blocks])
        self.allowed = (self.walls.T[:, None] == 0) | (self.walls.T[:, None] == np.arange(1, 5)[:, None])

    def fillings(self, clues: dict[int, int]) -> tuple[Array, Array] | None:
        """Each filling's wall counts, plus 1, and its port state; None if there are too many to list."""
        alive = np.flatnonzero(self.allowed[list(clues), list(clues.values())].all(axis=0))
        masks, counts = self.masks[alive], np.bincount(self.first[alive])
        starts, covered, levels = np.cumsum(counts) - counts, np.zeros(1, np.uint64), []
        while (
            len(covered)
            and (gap := np.minimum(np.bitwise_count(covered & ~(covered + 1)), self.inner)).min() < self.inner
        ):
            ends = (options := counts[gap]).cumsum()
            if ends[-1] > _MOST_PARTIAL_FILLINGS:
                return None
            parent = np.repeat(np.arange(len(covered)), options)
            block = np.arange(ends[-1]) + (starts[gap] + options - ends)[parent]
            fits = np.flatnonzero(covered[parent] & masks[block] == 0)
            levels.append((parent := parent[fits], block := block[fits]))
            covered = covered[parent] | masks[block]
        index, chosen = np.arange(len(covered)), []
        for parent, block in reversed(levels):
            chosen.append(alive[block[index]])
            index = parent[index]
        given, taken = self.gives[np.array(chosen)].sum(axis=0), (covered >> np.uint64(self.inner)).astype(int)
        return self.walls[np.array(chosen)].sum(axis=0, dtype=np.int8), np.where(given == taken, given, -1)

    def picture(self, walls: Array) -> Picture:
        clues = self.fixed | {cell: seen[0] - 1 for cell, seen in zip(self.cells, walls.T) if len(set(seen)) == 1}
        return drawn(_SIZE, _SIZE, lambda cell: str(clues.get(cell, ".")))


def _walls(block: Block, cell: Cell) -> int:
    return 1 + sum(other not in block for other in around(cell)) if cell in block else 0


def search(goal: Goal, seed: int, steps: int) -> Iterator[Picture]:
    """A step replaces two clues."""
    rng, cover, scale = np.random.default_rng(seed), _Cover(goal), Scale(goal.tile, _STRAY, _GROWTH)
    clues: dict[int, int] = {}
    stuck = _PATIENCE
    for step in range(steps):
        if stuck >= _PATIENCE:  # start afresh, from any clues that leave a filling
            cells = rng.permutation(len(cover.cells))[:_CLUES].tolist()
            clues = {cell: int(rng.choice([1, 2, 2, 2, 3, 3])) for cell in cells}
        kept = dict(rng.permutation(list(clues.items()))[: _CLUES - 2].tolist())
        found = cover.fillings(kept)
        if found is None or not 0 < len(found[1]) <= _MOST_FILLINGS:
            stuck += 1
            continue
        (walls, states), stuck = found, 0
        keeps = (walls[:, :, None] == np.arange(1, 5)).reshape(len(walls), -1)
        new = np.flatnonzero(keeps.any(axis=0) & np.repeat([cell not in kept for cell in range(len(cover.cells))], 4))
        keeps = keeps[:, new].astype(np.float32)
        first, second = np.nonzero(np.triu(keeps.T @ keeps, 1))
        parts = (keeps[states % len(scale.wanted) == state] for state in range(len(scale.wanted)))
        counts = np.stack([(part.T @ part)[first, second] for part in parts], axis=1)
        costs = scale.costs(counts)
        choice = int(costs.argmin()) if costs.min() == 0 else draw(costs, _HEAT, rng)
        pair = [first[choice], second[choice]]
        if costs[choice] == 0:
            yield cover.picture(walls[keeps[:, pair].all(axis=1)])
        clues = kept | dict(divmod(index, 4) for index in new[pair].tolist())
        if step % _ADAPT_EVERY == 0:
            progress.report(f"sampling: step {step:,}")
            scale.adapt(counts[choice].tolist())
