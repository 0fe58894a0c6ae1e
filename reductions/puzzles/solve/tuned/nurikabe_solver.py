"""Nurikabe, by the cells that each clue can claim, and lazy cuts."""

from __future__ import annotations

from collections.abc import Iterator

from reductions.puzzles.solve.connectivity import cut_apart
from reductions.puzzles.solve.tuned.nurikabe_islands import Islands
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.grid import Array, count_around, neighbours, windows
from reductions.support.sat import FALSE, Sat, Values
from reductions.support.sat.left_out import LeftOut


def solve(clues: Array, without: frozenset[str], sat: Sat) -> Iterator[Array]:
    clued = clues != NO_CLUE
    if (clued & (count_around(clued) > 0)).any() or (clues == 0).any():
        sat.clause([])
    shore = ~clued & ((count_around(clues == 1) > 0) | (count_around(clued) > 1))
    islands = Islands(sat, clues, clued, shore)
    white = islands.white
    if "no-2x2" not in without:
        sat.add(*windows(white))
    connected = "connected" not in without
    if connected and QUESTION_MARK not in clues and clues.size - clues[clued].sum() > 1:
        sat.add(white, *neighbours(-white, FALSE))  # the commonest cut: a sea cell on its own

    def refine(values: Values) -> bool:
        return islands.cut_strays(values) | (connected and cut_apart(sat, ~values(white), -white))

    left_out = LeftOut([*[-white] * connected, *islands.large_ones()])
    for values in sat.models(white, refine if left_out.connected else None, left_out):
        yield ~values(white)
