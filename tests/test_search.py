"""Each search starts from a set that has been stripped of the answer."""

from dataclasses import replace
from pathlib import Path

import pytest
from support import CUBE

import gadgets
from reductions.proof.search import attempt, find
from reductions.proof.search.goal import Goal
from reductions.proof.tiles import prove

slow = pytest.mark.slow


def goal_without_answer(name, relation, ports=""):
    tiles = gadgets.load(name)
    family = Goal.of(tiles, relation, ports).tile.name
    return Goal.of(
        replace(tiles, listed=tuple(t for t in tiles.listed if not t.name.startswith(family))), relation, ports
    )


@pytest.mark.parametrize(
    ("name", "relation", "fillings"),
    [
        ("nurikabe12", "split", 2),
        ("kakuro4", "split", 2),
        ("norinori", "true", 1),
        ("fivecells", "end", 2),
        pytest.param("nurikabe12", "clause", 7, marks=slow),
        pytest.param("kakuro4", "clause", 7, marks=slow),
        pytest.param("norinori", "split", 2, marks=slow),
        pytest.param("norinori", "clause NES", 7, marks=slow),
        pytest.param("fivecells", "split", 2, marks=slow),
    ],
)
def test_a_tile_is_found_and_proved(name, relation, fillings):
    goal = goal_without_answer(name, *relation.split())
    tile = find(goal, range(64)).tile
    assert len(set(tile.fillings)) == fillings
    assert prove(goal.set_with(tile))


def test_the_lowest_seed_wins_on_any_number_of_cores():
    goal, steps = goal_without_answer("nurikabe12", "split"), 55
    first = next(seed for seed in range(40) if attempt(goal, seed, steps))
    assert first > 0
    assert (
        find(goal, range(40), steps, jobs=1)
        == find(goal, range(40), steps, jobs=3)
        == (attempt(goal, first, steps), first)
    )


@pytest.mark.parametrize(
    ("name", "label", "row"), [("kakuro4", "or3:NSW", 2), ("nurikabe12", "wire:EW", 6), ("lits", "wire:EW", 8)]
)
def test_the_papers_way_fills_in_wildcards(name, label, row):
    tiles = gadgets.load(name)
    tile = tiles[label]
    places = [c for c, char in enumerate(tile.picture[row]) if c and char not in "#."][:2]
    pattern = list(tile.picture)
    pattern[row] = "".join("?" if c in places else char for c, char in enumerate(pattern[row]))
    found = attempt(Goal.of(tiles, tile.name, tile.ports, pattern=tuple(pattern)), 0)
    assert found.rows == tile.rows


def test_from_a_truth_table_to_a_board(run):
    assert run("gadgets find nurikabe12 00,01,11 --ports WE -o own.txt").status == 0
    assert gadgets.parse(Path("own.txt").read_text())["table"].rows == ((0, 0), (1, 0), (1, 1))
    assert run("verify --to nurikabe --tiles own.txt", CUBE).status == 0


def test_a_search_that_runs_out_is_undecided(run):
    status, out, err = run("gadgets find kakuro cross --steps 5 --tries 1 -o own.txt")
    assert (status, out, Path("own.txt").exists()) == (3, "", False)
    assert "does not show that there is none" in err
