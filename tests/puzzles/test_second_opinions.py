"""Slitherlink, Shakashaka, Creek, Mosaic and Tapa, against plain statements of their rules and published answers."""

import json
import re
from itertools import islice, product
from pathlib import Path

import numpy as np
import pytest
from common import outside, sample, thorough
from plain_rules import PLAIN_RULES, every_answer, random_board

import gadgets
import reductions
from reductions.formats import grids
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.solve import default


def solutions_of(puzzle, most=None):
    return sorted(solution.cells.tolist() for solution in islice(reductions.solutions(puzzle), most))


@pytest.mark.parametrize("name", sample(PLAIN_RULES, ["mosaic", "creek"]))
def test_the_solver_agrees_with_brute_force(name):
    rng, counts = np.random.default_rng(1), []
    shapes = {"slitherlink": [(1, 3), (2, 2)], "shakashaka": [(2, 2)]}.get(name, [(2, 3), (3, 3)])
    for shape in shapes * (8 // len(shapes)):
        puzzle = random_board(name, rng, shape)
        wanted = sorted(cells.tolist() for cells in every_answer(puzzle) if PLAIN_RULES[name](puzzle, cells))
        assert solutions_of(puzzle) == wanted
        counts.append(len(wanted))
    assert len(set(counts)) > 2


@pytest.mark.parametrize("name", PLAIN_RULES)
def test_the_checker_agrees_near_solutions(name):
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(40):
        puzzle = random_board(name, rng, (4, 4))
        for cells in map(np.array, solutions_of(puzzle, 4)):
            changed = puzzle.answer.stacked(cells)
            changed[*rng.choice(np.argwhere(puzzle.open_places))] = rng.integers(puzzle.answer.highest + 1)
            for answer in cells, puzzle.answer.unstacked(changed):
                verdicts.append(PLAIN_RULES[name](puzzle, answer))
                assert verdicts[-1] == (not puzzle.violations(answer.astype(np.uint8)))
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize(("side", "loops"), [(1, 1), (2, 13), (3, 213)])
def test_an_empty_slitherlink_has_each_cycle_of_its_grid(side, loops):
    assert len(solutions_of(PUZZLES["slitherlink"](clues=np.full((side, side), -1)))) == loops


def test_no_line_at_all_is_no_loop():
    puzzle = PUZZLES["slitherlink"](clues=[[0]])
    assert solutions_of(puzzle) == []
    assert [it.rule for it in reductions.Solution(puzzle, [[0]]).violations()] == ["loop"]


def test_each_ring_fits_just_one_plain_tapa_clue():
    kind = PUZZLES["tapa"]
    clues = [clue for clue in kind.given["clues"].values(0) if clue >= 0]
    rings = np.array([np.insert(ring, 4, 0).reshape(3, 3) for ring in product((0, 1), repeat=8)], np.uint8)
    cells, fitting = np.vstack(rings), []
    for clue in clues:
        puzzle = kind(clues=np.tile([[-1, -1, -1], [-1, clue, -1], [-1, -1, -1]], (len(rings), 1)))
        (broken,) = puzzle.evaluate([puzzle.statements["runs"]], cells)
        fitting.append(~broken[1::3, 1])
    assert (np.sum(fitting, axis=0) == 1).all()
    assert fitting[clues.index(122)].sum() == fitting[clues.index(113)].sum() == 8


def test_a_tapa_clue_must_be_runs():
    with pytest.raises(reductions.InputError, match=r"cell \(0, 1\) holds 10"):
        PUZZLES["tapa"](clues=[[-1, 10]])


@pytest.mark.parametrize("name", ["slitherlink", "shakashaka", "creek", "mosaic"])
@thorough
def test_published_puzzles_have_their_answers_and_no_other(name):
    entries = list(map(json.loads, outside(f"real-puzzles/{name}.jsonl").read_text().splitlines()))
    assert len(entries) == 20
    for entry in entries:
        puzzle = grids.read(entry["grid"], PUZZLES[name], entry["id"]).puzzle
        (cells,) = map(np.array, solutions_of(puzzle, 2))
        values = {"-": 0, "x": 1, "nw": 1, "ne": 2, "se": 3, "sw": 4}
        published = [[values[word] for word in row.split()] for row in entry["answer"].splitlines()[1:]]
        found = puzzle.answer.enclosed(cells) if name == "slitherlink" else cells
        assert np.array_equal(found[: puzzle.shape[0], : puzzle.shape[1]], published), entry["id"]


def test_a_tile_with_a_clue_that_is_no_runs_is_named(run):
    head, tiles = gadgets.dump(gadgets.load("tapa")).split("tile blank\n")
    Path("bad.txt").write_text(f"{head}tile blank\n{tiles.replace('8', '9', 1)}")
    status, _, err = run("gadgets prove bad.txt")
    assert status == 2
    assert re.search("tile .*: in its clues, .*'9'", err)


@thorough
@pytest.mark.parametrize("name", PLAIN_RULES)
def test_tables_lose_no_solution_and_add_none(name, monkeypatch):
    rng = np.random.default_rng(2)
    puzzles = [random_board(name, rng, shape) for shape in [(1, 3), (3, 2), (3, 3)] * 6]
    by_gates = list(map(solutions_of, puzzles))
    monkeypatch.setattr(default, "WORTH_TABLES", 0)
    assert list(map(solutions_of, puzzles)) == by_gates
    assert {min(len(it), 2) for it in by_gates} >= {0, 2}
