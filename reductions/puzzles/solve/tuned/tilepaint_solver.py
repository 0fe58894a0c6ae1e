"""Solves Tilepaint with one literal for each region, and a cardinality constraint for each number.

The puzzle calls its regions tiles. Here they are regions, as they have nothing to do with the tiles of a plan.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.support.grid import Array, runs
from reductions.support.sat import Sat


def solve(regions: Array, blocks: Array, across: Array, down: Array, sat: Sat) -> Iterator[Array]:
    """Yield the painted cells of each solution. `across` and `down` have the numbers of the runs between `blocks`."""
    run, clues = runs(blocks, across, down)
    region_count = int(regions.max()) + 1
    numbered = clues[run] >= 0
    line = run[numbered].astype(np.int64)
    region = np.broadcast_to(regions[~blocks], run.shape)[numbered]
    # Each pair of a numbered run and a region that it crosses, as one integer, and how many cells they share.
    pairs, shared = np.unique(line * region_count + region, return_counts=True)

    never_painted = np.zeros(region_count, bool)
    exceeds_clue = shared > clues[pairs // region_count]
    never_painted[pairs[exceeds_clue] % region_count] = True
    never_painted[regions[blocks]] = True
    painted = sat.cells(np.zeros(region_count, bool), never_painted)

    # Sorted by region, the cells of one region meet early in the counter, which then knows that they move together.
    line, region = np.divmod(np.repeat(pairs, shared), region_count)
    sat.exactly(np.maximum(clues, 0), line, painted[region])
    for values in sat.models(painted):
        yield values(painted)[regions]
