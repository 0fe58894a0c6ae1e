"""`Sat.exactly` against brute force."""

import os
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from reductions.support.sat import FALSE, TRUE, Sat, cardinality

VARIABLES = 7
FIRST_VARIABLE = TRUE + 1
ASSIGNMENTS = np.array(list(product((False, True), repeat=VARIABLES)))


@pytest.fixture(params=["subsets", "totalizer", "both"])
def encoding(request, monkeypatch):
    """Sends every group to one encoding, or leaves the choice to `exactly`."""
    limits = {"subsets": np.inf, "totalizer": 0}
    if request.param in limits:
        monkeypatch.setattr(cardinality, "_MOST_SUBSETS", limits[request.param])
    return request.param


def true_counts(assignment, groups, literals, group_count):
    """How many literals of each group the assignment makes true."""
    value_of = {TRUE: True} | dict(enumerate(assignment, FIRST_VARIABLE))
    counts = [0] * group_count
    for group, literal in zip(groups, literals):
        if value_of[abs(literal)] == (literal > 0):
            counts[group] += 1
    return counts


def by_brute_force(counts, groups, literals):
    return [row for row in ASSIGNMENTS.tolist() if true_counts(row, groups, literals, len(counts)) == counts]


def by_solver(counts, groups, literals):
    """A row for each model of all variables, so that a counter that is not determined shows as a repeated row."""
    with Sat() as sat:
        variables = sat.new(VARIABLES)
        sat.exactly(np.array(counts, int), np.array(groups, int), np.array(literals, np.int32))
        everything = np.arange(FIRST_VARIABLE, sat.variables + 1)
        return sorted(values(variables).tolist() for values in sat.models(everything))


def random_groups(rng, group_count, largest):
    """Groups of mixed sizes in no order, with repeated, opposite and constant literals."""
    sizes = rng.integers(largest + 1, size=group_count)
    groups = rng.permutation(np.repeat(np.arange(group_count), sizes))
    variables = rng.integers(TRUE, FIRST_VARIABLE + VARIABLES, size=len(groups))
    signs = rng.choice([-1, 1], size=len(groups))
    return groups.tolist(), (signs * variables).tolist()


@pytest.mark.parametrize("size", range(VARIABLES + 1))
def test_every_count_of_one_group(encoding, size):
    groups = [0] * size
    literals = list(range(FIRST_VARIABLE, FIRST_VARIABLE + size))
    for count in range(-1, size + 2):
        assert by_solver([count], groups, literals) == by_brute_force([count], groups, literals)


@pytest.mark.parametrize(("group_count", "largest"), [(1, 12), (3, 10), (25, 9)])
def test_random_groups_with_a_planted_model(encoding, group_count, largest):
    rng = np.random.default_rng(group_count)
    for _ in range(10):
        groups, literals = random_groups(rng, group_count, largest)
        planted = rng.choice(ASSIGNMENTS).tolist()
        counts = true_counts(planted, groups, literals, group_count)
        found = by_solver(counts, groups, literals)
        assert planted in found
        assert found == by_brute_force(counts, groups, literals)

        counts[rng.integers(group_count)] += 1  # which mostly leaves no model
        assert by_solver(counts, groups, literals) == by_brute_force(counts, groups, literals)


@pytest.mark.parametrize(
    "literals",
    [[2, 2], [2, 2, 2, 3, 3, 4], [2, -2], [2, -2, 3, -3, 4], [TRUE, FALSE], [TRUE, TRUE, FALSE, 2, -3]],
    ids=str,
)
def test_repeated_and_constant_literals(encoding, literals):
    groups = [0] * len(literals)
    for count in range(len(literals) + 1):
        assert by_solver([count], groups, literals) == by_brute_force([count], groups, literals)


def test_no_groups_allow_everything():
    assert by_solver([], [], []) == ASSIGNMENTS.tolist()


def test_only_the_totalizer_adds_variables(encoding):
    added = []
    for size in 4, 12:
        with Sat() as sat:
            literals = sat.new(size)
            before = sat.variables
            sat.exactly(np.array([2]), np.zeros(size, int), literals)
            added.append(sat.variables > before)
    assert added == {"subsets": [False, False], "totalizer": [True, True], "both": [False, True]}[encoding]


@pytest.mark.parametrize("seed", range(40))
def test_counts_that_wait_for_equal_literals(seed, monkeypatch):
    """Implications come before and after the counts, and some go one way only."""
    monkeypatch.setattr(cardinality, "_MOST_SUBSETS", 0)
    monkeypatch.setattr(cardinality, "_MERGE_FROM", 1)
    rng = np.random.default_rng(seed)
    groups, literals = random_groups(rng, 3, 9)
    pairs = rng.integers(FIRST_VARIABLE, FIRST_VARIABLE + VARIABLES, (5, 2)) * rng.choice([-1, 1], (5, 2))
    pairs = np.concatenate([pairs, -pairs[:3]])

    def keeps_pairs(row):
        return min(true_counts(row, np.repeat(range(len(pairs)), 2), pairs.ravel(), len(pairs))) > 0

    counts = true_counts(next(filter(keeps_pairs, ASSIGNMENTS[::-1]), ASSIGNMENTS[0]), groups, literals, 3)
    with Sat() as sat:
        variables = sat.new(VARIABLES)
        sat.add(*pairs[:4].T)
        sat.exactly(np.array(counts), np.array(groups, int), np.array(literals, np.int32))
        sat.add(*pairs[4:].T)
        found = sorted(values(variables).tolist() for values in sat.models(variables))
    assert found == list(filter(keeps_pairs, by_brute_force(counts, groups, literals)))


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("light", [False, True])
def test_ctrl_c_can_be_pressed_again_and_again(light):
    script = f"""
import os, signal, subprocess, time
from itertools import combinations
from reductions.support.sat import Sat

signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupted(job):
    try:
        subprocess.Popen(f"sleep 0.3; kill -INT {{os.getpid()}}", shell=True)
        job()
    except KeyboardInterrupt:
        print("heard")

with Sat(light={light}) as sat:
    sits = sat.new(14, 13)
    sat.add(*sits.T)
    for first, second in combinations(sits, 2):
        sat.add(-first, -second)
    interrupted(sat.solve)
    interrupted(lambda: time.sleep(60))
    interrupted(sat.solve)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout.split()) == (0, ["heard"] * 3)
