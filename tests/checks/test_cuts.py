"""Counts with connectivity, judged by listing."""

from importlib.util import find_spec
from itertools import islice, product

import numpy as np
import plain_rules
import pytest
import toys
from common import require, sample
from scipy import ndimage

import reductions
from reductions.checks import counting
from reductions.checks.cuts import cuts
from reductions.puzzles.catalogue import PUZZLES
from reductions.support.errors import UndecidedError
from reductions.support.grid import patches
from reductions.support.sat import Sat
from reductions.support.sat.left_out import MustConnect

KINDS = "nurikabe", "large islands", "lits", "heyawake", "slitherlink", "creek", "tapa", "plug-in"
MOST_LISTED = 400


@pytest.fixture
def _ganak():
    require(find_spec("pyganak"), "the count extra")


def random_board(kind, rng):
    def regions(shape, joined):
        return patches(rng.random((shape[0], shape[1] - 1)) < joined, rng.random((shape[0] - 1, shape[1])) < joined)

    if kind in ("nurikabe", "large islands"):
        sizes = [2, 3, 4] if kind == "nurikabe" else [2, -2, -2]  # a question mark may be of any size
        return PUZZLES["nurikabe"](clues=np.where(rng.random((4, 4)) < 0.16, rng.choice(sizes, (4, 4)), -1))
    if kind == "lits":
        rooms = np.kron([[0, 1], [2, 3]], np.ones((3, 2), int))  # fewer regions are joined by local rules alone
        rooms[rng.integers(2, 4), rng.integers(2) * 3] = rooms[rng.integers(2, 4), 0]
        rooms[rng.integers(6), 1:3] = rooms[rng.integers(6), 0]
        return PUZZLES[kind](regions=patches(rooms[:, 1:] == rooms[:, :-1], rooms[1:] == rooms[:-1]))
    if kind == "heyawake":
        rooms = regions((4, 4), 0.4)
        return PUZZLES[kind](regions=rooms, clues=rng.choice([-1, -1, -1, 1], 16)[rooms])
    return toys.random_board(toys.Brook, rng) if kind == "plug-in" else plain_rules.random_board(kind, rng, (3, 3))


@pytest.mark.usefixtures("_ganak")
@pytest.mark.parametrize("boards", sample([1, 25], [1]))
@pytest.mark.parametrize("kind", KINDS)
def test_the_count_is_the_number_of_listed_solutions(kind, boards, monkeypatch):
    """A board counts only if it needed a cut. Each cut takes a model away, so its count changed."""
    needed = []
    monkeypatch.setattr(counting, "cuts", lambda *given: (needed.append(cut) or cut for cut in cuts(*given)))
    rng, done = np.random.default_rng(boards), 0
    for puzzle in (random_board(kind, rng) for _ in range(100 * boards)):
        if 0 < (listed := len(list(islice(reductions.solutions(puzzle), MOST_LISTED)))) < MOST_LISTED:
            needed.clear()
            assert counting.count_solutions(puzzle, None) == (listed, None)
            done += bool(needed)
        if done == boards:
            break
    assert done == boards


@pytest.mark.usefixtures("_ganak")
def test_a_board_whose_only_fillings_fall_apart_has_none():
    rooms = np.arange(4).reshape(2, 2)
    puzzle = PUZZLES["heyawake"](regions=rooms, clues=np.eye(2, dtype=int))
    assert counting.count_solutions(puzzle, None) == (0, None)
    assert counting.count_solutions(puzzle.changed(without=["connected"]), None) == (1, None)


def test_cuts_leave_just_the_connected_masks():
    """Cells share variables here, as they do once a board is simplified."""
    rng = np.random.default_rng(0)
    for _ in range(60):
        cells = rng.integers(1 + rng.integers(2), 8, (3, 4)) * rng.choice([1, 1, -1], (3, 4))
        with Sat(light=True) as sat:
            sat.new(6)
            found = list(cuts(sat, MustConnect.of_cells(cells)))
        for values in product((False, True), repeat=6):
            truth = np.array([False, True, *values])
            is_kept = all(any(truth[abs(literal)] ^ (literal < 0) for literal in cut) for cut in found)
            assert is_kept == (ndimage.label(truth[abs(cells)] ^ (cells < 0))[1] <= 1)


@pytest.mark.usefixtures("_ganak")
def test_when_the_time_for_cuts_runs_out_the_count_is_an_upper_bound(run, monkeypatch):
    def too_slow(*_):
        raise UndecidedError("undecided")

    monkeypatch.setattr(counting, "cuts", too_slow)
    status, out, _ = run("verify --count --to nurikabe -e 'a | ~b'")
    assert (status, out.startswith("undecided: 3 models, at most 3"), "time ran out" in out) == (3, True, True)
