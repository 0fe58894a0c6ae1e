"""Solves Nurikabe by the cells that each clue can claim for its island. The sea is kept connected by lazy cuts."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.puzzles.solve.connectivity import add_connectivity_cuts
from reductions.puzzles.solve.tuned.nurikabe_islands import Islands
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.grid import Array, count_around, neighbours, windows
from reductions.support.sat import FALSE, Sat, Values
from reductions.support.sat.left_out import LeftOut, MustConnect


def solve(clues: Array, without: frozenset[str], sat: Sat) -> Iterator[Array]:
    """Yield the shaded cells, the sea, of each solution. `without` names the rules that are dropped."""
    clued = clues != NO_CLUE
    clues_touch = (clued & (count_around(clued) > 0)).any()
    if clues_touch or (clues == 0).any():
        sat.clause([])
    # A cell beside a 1, or beside two clues, can belong to no island.
    shore = ~clued & ((count_around(clues == 1) > 0) | (count_around(clued) > 1))
    islands = Islands(sat, clues, clued, shore)
    white = islands.white
    if "no-2x2" not in without:
        sat.add(*windows(white))

    must_connect: list[Array | MustConnect] = []
    sea_is_connected = "connected" not in without
    if sea_is_connected:
        must_connect.append(-white)
        sea_has_several_cells = QUESTION_MARK not in clues and clues.size - clues[clued].sum() > 1
        if sea_has_several_cells:
            sat.add(white, *neighbours(-white, FALSE))  # the commonest cut: a sea cell on its own
    must_connect += islands.lazy_graphs()

    def refine(values: Values) -> bool:
        island_fell_apart = islands.cut_loose_pieces(values)
        sea_fell_apart = sea_is_connected and add_connectivity_cuts(sat, ~values(white), -white)
        return island_fell_apart or sea_fell_apart

    for values in sat.models(white, refine if must_connect else None, LeftOut(must_connect)):
        yield ~values(white)
