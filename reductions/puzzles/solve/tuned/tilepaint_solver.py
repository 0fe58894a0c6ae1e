"""Tilepaint, with one literal for each tile."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.support.grid import Array, runs
from reductions.support.sat import Sat


def solve(regions: Array, blocks: Array, across: Array, down: Array, sat: Sat) -> Iterator[Array]:
    run, clues = runs(blocks, across, down)
    count = int(regions.max()) + 1
    numbered = clues[run] >= 0
    line = run[numbered].astype(np.int64)
    tile = np.broadcast_to(regions[~blocks], run.shape)[numbered]
    pairs, weights = np.unique(line * count + tile, return_counts=True)
    too_large = np.zeros(count, bool)
    too_large[pairs[weights > clues[pairs // count]] % count] = True
    too_large[regions[blocks]] = True
    painted = sat.cells(np.zeros(count, bool), too_large)
    # Sorted by tile, the cells of one tile meet early in the counter, which then knows that they move together.
    line, tile = np.divmod(np.repeat(pairs, weights), count)
    sat.exactly(np.maximum(clues, 0), line, painted[tile])
    for values in sat.models(painted):
        yield values(painted)[regions]
