"""Solves LITS by the placements of its tetrominoes. Small pockets are solved in advance, and lazy cuts do the rest."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.solve.connectivity import add_connectivity_cuts
from reductions.puzzles.solve.tuned.lits_placements import MARGIN, Placements, candidates, state_local_rules
from reductions.puzzles.solve.tuned.lits_pockets import solve_pockets
from reductions.support.grid import Array
from reductions.support.sat import FALSE, Sat, Values
from reductions.support.sat.left_out import LeftOut
from reductions.support.sat.table_constraints import state_table


def solve(board: Array, sat: Sat) -> Iterator[Array]:
    """Yield the shaded cells of each solution. `board` has the region of each cell."""
    placements = candidates(board)
    per_region = np.bincount(placements.home, minlength=board.max() + 1)
    if not per_region.all():
        return
    regions = np.pad(board, MARGIN, constant_values=-1)
    tables, unsolved = solve_pockets(regions, placements, sat)
    placements = placements.only(unsolved)
    shaded, placed = state_local_rules(placements, sat)

    # The local rules and each table have their own literals for a cell. The last is kept, and the others must equal it.
    covered = np.flatnonzero(shaded != FALSE)
    parts = [(covered, shaded[covered])]
    parts += [(table.cells, state_table(sat, table.fillings, len(table.cells))) for table in tables]
    for cells, literals in parts:
        shaded[cells] = literals
    for cells, literals in parts:
        differs = shaded[cells] != literals
        sat.add(-shaded[cells[differs]], literals[differs])
        sat.add(shaded[cells[differs]], -literals[differs])

    if board.max() > 0:  # with one region, its tetromino is rightly alone
        _forbid_lone_tetrominoes(regions, placements, shaded, placed, sat)
    on_board = shaded.reshape(regions.shape)[MARGIN:-MARGIN, MARGIN:-MARGIN]

    def refine(values: Values) -> bool:
        return add_connectivity_cuts(sat, values(on_board), on_board)

    for values in sat.models(on_board, refine, LeftOut([on_board])):
        yield values(on_board)


def _forbid_lone_tetrominoes(regions: Array, placements: Placements, shaded: Array, placed: Array, sat: Sat) -> None:
    """Add the commonest cut in advance: a tetromino must touch a shaded cell of another region."""
    width = regions.shape[1]
    sides = 4 * 4  # of four cells
    rim = (placements.cells[:, :, None] + (-width, 1, width, -1)).reshape(-1, sides)
    exits = np.where(regions.ravel()[rim] != placements.home[:, None], shaded[rim], FALSE)
    sat.support(placed, np.repeat(np.arange(len(placed)), sides), exits.ravel())
