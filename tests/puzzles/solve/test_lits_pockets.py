"""The LITS solver's shortcut, judged by the solver that comes from the rules."""

from itertools import islice

import numpy as np
import pytest
from common import thorough

import reductions
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.solve.default import search_by_rules
from reductions.puzzles.solve.tuned import lits_pockets as pockets
from reductions.puzzles.solve.tuned.lits_placements import MARGIN, candidates
from reductions.support.grid import shifted
from reductions.support.sat import Sat
from reductions.support.sat.table_constraints import state_table

MOST = 200


def damaged(regions, rng):
    """A few cells go to a neighbouring region. Only large regions give any, so that there may still be solutions."""
    regions = regions.copy()
    for _ in range(rng.integers(1, 4)):
        beside = shifted(regions, [(0, 1), (1, 0), (0, -1), (-1, 0)][rng.integers(4)], -1)
        movable = (beside != regions) & (beside >= 0) & (np.bincount(regions.ravel())[regions] > 6)
        cell = tuple(rng.choice(np.argwhere(movable)))
        regions[cell] = beside[cell]
    return regions


def listed(answers):
    return sorted(cells.tolist() for cells in islice(answers, MOST))


@pytest.mark.parametrize("most_fillings", [2, 32], ids=["some pockets", "all pockets"])
@thorough
def test_damaged_boards_have_the_solutions_that_the_rules_give(monkeypatch, most_fillings):
    monkeypatch.setattr(pockets, "_MOST_FILLINGS", most_fillings)
    regions = reductions.reduce([[1, -2]], "lits", tiles="lits10").puzzle.regions
    rng, counts = np.random.default_rng(most_fillings), set()
    for _ in range(16):
        puzzle = PUZZLES["lits"](regions=damaged(regions, rng))
        with Sat() as sat:
            wanted = listed(search_by_rules(puzzle, sat))
        assert len(wanted) < MOST
        assert listed(solution.cells for solution in reductions.solutions(puzzle)) == wanted
        counts.add(len(wanted))
    assert min(counts) == 0
    assert max(counts) > 3


def test_pockets_that_look_alike_are_solved_once():
    regions = reductions.reduce([[v, -v - 1] for v in range(1, 60)], "lits", tiles="lits10", effort=0).puzzle.regions
    with Sat() as sat:
        tables, _ = pockets.solve_pockets(np.pad(regions, MARGIN, constant_values=-1), candidates(regions), sat)
    assert sum(len(table.cells) for table in tables) >= 59 > len(tables)


@pytest.mark.parametrize("count", range(7))
def test_a_table_allows_its_rows_and_no_others(count):
    rng = np.random.default_rng(count)
    rows = np.unique(rng.random((count, 6)) < 0.5, axis=0)
    with Sat() as sat:
        literals = state_table(sat, rows, 2)
        found = sorted(values(literals).tolist() for values in sat.models(literals))
    assert found == sorted([first, second] for first in rows.tolist() for second in rows.tolist())
