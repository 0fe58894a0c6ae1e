"""Each search starts from a set that has been stripped of the answer."""

from dataclasses import replace
from pathlib import Path

import pytest
from common import CUBE, thorough

import gadgets
from reductions.constructions.registry import prove, proved_tile, stamper_of, tuned_search
from reductions.tiles.search.goal import Goal, wanted_tile
from reductions.tiles.search.one_tile import attempt, find, method_for


def method_of(goal):
    return method_for(goal, tuned_search(goal.stamper.kind))


def goal_without_answer(name, relation, ports=""):
    tiles = gadgets.load(name)
    wanted = wanted_tile(tiles.puzzle, relation, ports)
    others = tuple(tile for tile in tiles.listed if not tile.name.startswith(wanted.name))
    return Goal(stamper_of(replace(tiles, listed=others)), wanted)


@pytest.mark.parametrize(
    ("name", "relation", "fillings"),
    [
        pytest.param("nurikabe12", "split", 2, marks=thorough),
        pytest.param("norinori", "true", 1, marks=thorough),
        pytest.param("akari", "clause", 7, marks=thorough),
        ("minesweeper", "orgate SWN", 4),
        pytest.param("slitherlink", "not NS", 2, marks=thorough),
        pytest.param("kakuro4", "split", 2, marks=thorough),
        pytest.param("fivecells", "true", 1, marks=thorough),
    ],
)
def test_a_tile_is_found_and_proved(name, relation, fillings):
    goal = goal_without_answer(name, *relation.split())
    tile = find(goal, method_of(goal), proved_tile, range(64)).tile
    assert len(set(tile.fillings)) == fillings
    assert prove(goal.set_with(tile))


@thorough
def test_the_lowest_seed_wins_on_any_number_of_cores():
    goal, steps = goal_without_answer("nurikabe12", "split"), 55
    first = next(seed for seed in range(40) if attempt(goal, method_of(goal), proved_tile, seed, steps))
    assert first > 0
    assert (
        find(goal, method_of(goal), proved_tile, range(40), steps, jobs=1)
        == find(goal, method_of(goal), proved_tile, range(40), steps, jobs=3)
        == (attempt(goal, method_of(goal), proved_tile, first, steps), first)
    )


@pytest.mark.parametrize(
    ("name", "label", "row"),
    [
        pytest.param("kakuro4", "or3:NSW", 2, marks=thorough),
        ("nurikabe12", "wire:EW", 6),
        pytest.param("lits10", "wire:EW", 9, marks=thorough),
    ],
)
def test_the_papers_way_fills_in_wildcards(name, label, row):
    tiles = gadgets.load(name)
    tile = tiles[label]
    pattern = list(tile.fillings[0] if name == "kakuro4" else tile.picture)
    places = [c for c, char in enumerate(pattern[row]) if c and char not in "#."][:2]
    pattern[row] = "".join("?" if c in places else char for c, char in enumerate(pattern[row]))
    goal = Goal(stamper_of(tiles), replace(tile, picture=tuple(pattern), fillings=()))
    found = attempt(goal, method_of(goal), proved_tile, 0)
    assert found.rows == tile.rows


@thorough
def test_from_a_truth_table_to_a_board(run):
    assert run("gadgets find nurikabe12 00,01,11 --ports WE -o own.txt").status == 0
    assert gadgets.parse(Path("own.txt").read_text())["table"].rows == ((0, 0), (1, 0), (1, 1))
    assert run("verify --to nurikabe --tiles own.txt", CUBE).status == 0


def test_a_search_that_runs_out_is_undecided(run):
    status, out, err = run("gadgets find kakuro cross --steps 5 --tries 1 -o own.txt")
    assert (status, out, Path("own.txt").exists()) == (3, "", False)
    assert "does not show that there is none" in err
