"""The standing mutation test. Whatever the audit accepts is judged by listing the board's solutions."""

import json
import os
import re
from collections import Counter
from copy import deepcopy
from itertools import count, islice
from random import Random

import pytest
from common import DATA, Target, assignments, thorough
from forging import CHANGES, STAMPED_AGAIN

import reductions
from reductions.formats import saved
from reductions.formula.dimacs import matching_formula
from reductions.formula.model import Matching
from reductions.puzzles.board.solution import Board

FORMULAS = ["a | ~b", "(a | b | ~c) & (~a | c)", "a & ~a", "(a ^ b) & (~a | ~b | c | d)", "a <-> (b & ~c)"]
MATCHINGS = [Matching(2, ((1, 1, 2), (2, 2, 1), (1, 2, 2), (2, 1, 1))), Matching(2, ((1, 1, 1), (2, 1, 2), (1, 2, 2)))]
TILES = [Target("akari"), Target("minesweeper"), Target("nurikabe", "nurikabe12"), Target("norinori"), Target("lits")]
CONSTRUCTIONS = {
    "tiles": (TILES, FORMULAS),
    "compact": ([Target("heyawake", "compact"), Target("heyawake", "compact", ("connected",))], FORMULAS),
    "paper": ([Target("heyawake", "paper")], ["a | ~b", "~a"]),
    "equations": ([Target("tilepaint")], FORMULAS),
    "triples": ([Target("tilepaint")], MATCHINGS),
}
# The checks, each of which the sample must see fail.
CHECKS = {
    "tiles": [r"step \d", "than the stamping", r"square .* is not", "nowhere on the board", "^tile "],
    "compact": ["breaks the rule", "does not enforce", "do not settle", "nothing ties", "does not lead to", "lacks a"],
    "paper": ["breaks the rule", "does not enforce"],
    "equations": ["does not settle its tiles", "nowhere on the board", "what no relation does", "the board has"],
    "triples": ["does not choose", "nowhere on the board", "does not settle its tiles"],
}
SAMPLE = {"tiles": 60, "compact": 170, "paper": 16, "equations": 300, "triples": 300}
MUTANTS = int(os.environ.get("REDUCTIONS_MUTANTS", 0))


def document_of(reduction):
    return json.loads(b"".join(saved.write(Board(reduction.puzzle), reduction)))


def forged(document, rng):
    """A changed reduction. Raises `InputError` if its file does not even open."""
    changed = deepcopy(document)
    change = rng.choice(CHANGES)
    change(changed, rng)
    if changed == document:
        return None
    reduction, _ = saved.read(json.dumps(changed), "forged")
    if change in STAMPED_AGAIN and rng.random() < 0.8:
        del reduction.puzzle
        reduction, _ = saved.read(json.dumps(document_of(reduction)), "forged")
    return reduction


def true_models(formula):
    """By brute force, and for a 3DM from its triples alone."""
    if not formula.matching:
        return [model for model in assignments(formula.variables) if not formula.broken(model)]
    size, triples = formula.matching
    chosen = ((model, [triples[t - 1] for t in model if t > 0]) for model in assignments(len(triples)))
    wanted = list(range(1, size + 1))
    return [model for model, some in chosen if all(sorted(t[axis] for t in some) == wanted for axis in range(3))]


def outcomes(kind, mutants, targets):
    formulas = CONSTRUCTIONS[kind][1]
    formulas = [reductions.parse(it) if isinstance(it, str) else matching_formula(it) for it in formulas]
    documents = [document_of(target.reduce(formula)) for target in targets for formula in formulas]
    if kind == "compact":
        documents.append(document_of(reductions.load(DATA / "format-1/heyawake.json.gz")))  # with second wires
    assert {document["construction"]["kind"] for document in documents} == {kind}
    tally, flaws = Counter(), set()
    for seed in count():
        if tally["accepted"] + tally["rejected"] == mutants:
            return tally, flaws
        rng = Random(f"{kind} {seed}")
        try:
            reduction = forged(rng.choice(documents), rng)
        except reductions.InputError:
            tally["not opened"] += 1
            continue
        if reduction is None:
            continue
        result = reductions.audit(reduction)
        tally["accepted" if result else "rejected"] += 1
        flaws.add(result.flaw or "")
        if result:
            found = islice(reductions.solutions(reduction.puzzle), 200)
            assert sorted(map(reduction.decode, found)) == true_models(reduction.formula), seed


@pytest.mark.parametrize("kind", [pytest.param(it, marks=[thorough] * (SAMPLE[it] < 300)) for it in CONSTRUCTIONS])
def test_a_sample_in_which_each_check_fails(kind):
    tally, flaws = outcomes(kind, max(MUTANTS, SAMPLE[kind]), CONSTRUCTIONS[kind][0])
    assert tally["accepted"]
    assert [check for check in CHECKS[kind] if not any(re.search(check, flaw) for flaw in flaws)] == []


@thorough
@pytest.mark.timeout(7200)
@pytest.mark.parametrize("target", [Target("kakuro", "kakuro4"), Target("fivecells")], ids=str)
def test_the_tiles_that_are_slow_to_prove(target):
    tally, _ = outcomes("tiles", max(MUTANTS, 12), [target])
    assert tally["accepted"] and tally["rejected"]
