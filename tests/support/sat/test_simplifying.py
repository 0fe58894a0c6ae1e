"""Simplified clauses must have the same models. The oracle tries every assignment."""

from itertools import product
from random import Random

import numpy as np
import pytest
from common import NAMES, brute_models, decoded, sample, small, thorough

import reductions
from reductions.checks import counting, ganak
from reductions.formats.export import dimacs_of
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.solve import default
from reductions.puzzles.solve.default import search_by_rules
from reductions.puzzles.solve.tuned import norinori_solver
from reductions.support.sat import Sat, presolving
from reductions.support.sat.presolving import PresolvingSat
from reductions.support.sat.simplifying import Simplified, in_blocks
from reductions.support.sat.sweeping import equal_literals

VARIABLES = range(2, 10)


@pytest.fixture(autouse=True)
def _every_board_is_large(monkeypatch):
    monkeypatch.setattr(presolving, "LARGE", 0)
    monkeypatch.setattr(default, "WORTH_TABLES", 0)
    monkeypatch.setattr(norinori_solver, "_POCKETS_FROM", 0)


def random_clauses(rng, count):
    literals = [sign * variable for variable in (1, *VARIABLES, *VARIABLES) for sign in (1, -1)]
    return [rng.choices(literals, k=rng.choice([2, 2, 2, 3, 3, 5])) for _ in range(count)]


def all_models(clauses):
    assignments = product([1], *((-variable, variable) for variable in VARIABLES))
    return [it[1:] for it in assignments if all(set(clause) & set(it) for clause in clauses)]


def test_no_model_is_gained_or_lost_even_by_later_clauses():
    counts = set()
    for rng in map(Random, range(150)):
        early, late = random_clauses(rng, rng.randint(5, 35)), random_clauses(rng, 2)
        with PresolvingSat() as sat:
            variables = sat.new(len(VARIABLES))
            sat.extend(early)
            assert bool(sat.solve()) == bool(all_models(early))
            switch = sat.fresh()
            sat.extend([[switch], *([-switch, *clause] for clause in late)])
            found = [tuple(np.where(values(variables), variables, -variables)) for values in sat.models(variables)]
        assert sorted(found) == sorted(all_models(early + late))
        counts.add(min(len(found), 2))
    assert counts == {0, 1, 2}


def test_a_core_is_given_in_the_caller_s_literals():
    refuted = 0
    for rng in map(Random, range(150)):
        clauses = random_clauses(rng, rng.randint(5, 20))
        assumed = [rng.choice([variable, -variable]) for variable in rng.sample(VARIABLES, 4)]
        with PresolvingSat() as sat:
            sat.new(len(VARIABLES))
            sat.extend(clauses)
            if all_models(clauses) and not sat.solve(assumed):
                refuted += 1
                assert set(sat.core()) <= set(assumed)
                assert not all_models(clauses + [[literal] for literal in sat.core()])
    assert refuted > 20


def test_a_wire_that_only_probing_sees_becomes_one_variable():
    """Each link goes by way of a helper, so no two short clauses show it."""
    clauses = []
    for cell in range(2, 200, 2):
        clauses += [[-cell, cell + 1], [-cell, -cell - 1, cell + 2], [cell, -cell - 1], [cell, cell + 1, -cell - 2]]
    assert Simplified(in_blocks(clauses), 200, lambda: None).variables == 2


def test_sweeping_names_two_literals_alike_just_if_they_are_equal():
    for rng in map(Random, range(60)):
        clauses = random_clauses(rng, rng.randint(10, 30))
        with Sat(light=True) as sat:
            variables = sat.new(len(VARIABLES))
            sat.extend(clauses)
            names = equal_literals(sat, variables)
        if not (models := all_models(clauses)):
            assert names is None
            continue
        truth = np.pad(np.array(models) > 0, ((0, 0), (1, 0)), constant_values=True)
        names, truth = np.r_[1, names, -1, -names], np.hstack([truth, ~truth])
        assert np.array_equal(names[:, None] == names, (truth[:, :, None] == truth[:, None]).all(axis=0))


@pytest.mark.parametrize("to", sample(NAMES, ["norinori", "fivecells", "akari"]))
@pytest.mark.parametrize("name", ["cube", "clash"])
def test_a_simplified_board_has_the_same_solutions(name, to):
    reduction = small(name, to)
    assert decoded(reduction) == brute_models(reduction.formula)


@thorough
def test_pockets_lose_no_solution_of_a_random_norinori():
    counts = set()
    for rng in map(np.random.default_rng, range(60)):
        puzzle = PUZZLES["norinori"](regions=rng.integers(2, size=(2, 3)).repeat(2, 0).repeat(2, 1))
        puzzle = puzzle.changed(regions=np.where(rng.random((4, 6)) < 0.85, puzzle.regions, np.roll(puzzle.regions, 1)))
        with Sat() as sat:
            expected = sorted(it.astype(bool).tolist() for it in search_by_rules(puzzle, sat))
        assert sorted(it.cells.astype(bool).tolist() for it in reductions.solutions(puzzle)) == expected
        counts.add(min(len(expected), 2))
    assert counts >= {0, 2}


@pytest.mark.parametrize(("name", "count"), [("cube", 9), ("clash", 0)])
def test_a_simplified_export_names_each_cell_and_has_the_solutions(name, count):
    puzzle = small(name, "minesweeper").puzzle
    lines = [line.split() for line in b"".join(dimacs_of(puzzle)).decode().splitlines()]
    named = np.array([line[2:5] for line in lines if line[:2] == ["c", "cell"]], int)
    assert len(set(named[:, 0])) == len(named)
    with Sat() as sat:
        sat.new(next(int(line[2]) for line in lines if line[0] == "p"))
        sat.extend([list(map(int, line[:-1])) for line in lines if line[0] not in "cp"])
        found = [values(named[:, 0]).tolist() for values in sat.models(named[:, 0])]
    assert sorted(found) == sorted((it.cells[*named[:, 1:].T] > 0).tolist() for it in reductions.solutions(puzzle))
    assert len(found) == count


@pytest.mark.skipif(not ganak.is_installed(), reason="needs the count extra")
@pytest.mark.parametrize(("name", "count"), [("cube", 9), ("clash", 0)])
def test_a_simplified_board_is_counted(name, count):
    assert counting.count_solutions(small(name, "norinori").puzzle, None) == (count, None)
