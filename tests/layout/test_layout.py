import os
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from common import ROOT, SMALL, SQUARE_SETS, outside, random_formula, sample, small, thorough

import gadgets
import reductions
from benchmarks import shapes
from reductions.constructions.replay import Replay
from reductions.constructions.tiled.audit import read_back
from reductions.layout.compaction import Compactor
from reductions.layout.embedding import embed
from reductions.layout.engine import lay_out
from reductions.layout.offers import Offers
from reductions.layout.source import Source

# What docs/benchmarks.md gives for each mesh, and for a fresh one of its size.
CLAIMED = {10: (28, 35), 30: (120, 100), 100: (462, 414), 300: (1295, 1496), 1000: (4830, 4940)}
SIZES = sample(CLAIMED, [10, 30])


def squares(formula, **options):
    return reductions.reduce(formula, "nurikabe", tiles="nurikabe18", **options).stats["squares"]


@pytest.mark.parametrize("seed", sample(range(6), [0]))
@pytest.mark.parametrize("name", SQUARE_SETS)
def test_every_compaction_step_keeps_the_network(name, seed):
    rng, tiles = Random(f"{name} {seed}"), gadgets.load(name)
    formula = random_formula(rng, rng.randint(2, 9), rng.randint(1, 9), kinds=("or", "or", "xor", "one"))
    offers = Offers.of(tiles.tiles)
    network, plan = lay_out(Source(formula), offers, 0, 10**6)
    replay = Replay(formula, network.steps)
    plans = [plan, *Compactor(network.relations, offers, rng).rounds(plan, 30_000)]
    assert len(plans) > 3
    for plan in plans:
        codes = plan.codes(network.relations)
        assert set(np.unique(codes)) <= tiles.tiles.keys()
        assert sorted(read_back(tiles, plan, codes, replay)) == sorted(network.relations)


@pytest.mark.parametrize("to", ["nurikabe", "kakuro", "lits"])
@pytest.mark.parametrize("family", [shapes.mesh, shapes.chain, shapes.tree, shapes.rings, shapes.hub])
def test_planar_formulas_get_no_crossing_and_a_board_near_square(family, to):
    reduction = reductions.reduce(family(120, 3), to, effort=0.05, planar=True)
    assert reduction.stats["crossings"] == 0
    assert max(reduction.plan.shape) <= 4 * min(reduction.plan.shape)
    assert reductions.audit(reduction)


def test_the_cube_reaches_the_exact_search():
    assert squares(reductions.read(SMALL / "cube.cnf")) <= 16


@pytest.mark.parametrize("size", SIZES)
def test_meshes_are_as_small_as_the_docs_say(size):
    shipped, fresh = CLAIMED[size]
    assert f"| {shipped:,} | {shipped / size:.1f} | {fresh:,} |" in (ROOT / "docs/benchmarks.md").read_text("utf-8")
    assert squares(reductions.read(ROOT / f"formulas/mesh/mesh-{size}.cnf")) <= min(shipped * 1.1, 5300)
    assert squares(shapes.mesh(size, 1)) <= fresh * 1.1


@pytest.mark.parametrize(("to", "cells"), [("lits", 998_129), ("heyawake", 68_772)])
@thorough
def test_satlib_boards_are_as_small_as_the_docs_say(to, cells):
    assert f"{cells:,}" in (ROOT / "docs/benchmarks.md").read_text("utf-8")
    assert reductions.reduce(reductions.read(outside("formulas/public/uf20-01.cnf")), to).stats["cells"] <= cells * 1.07


@pytest.mark.parametrize("clauses", [shapes.chain(20_000), shapes.hub(2000, 0)], ids=["chain", "hub"])
@thorough
def test_long_and_crowded_formulas_take_linear_area(clauses):
    assert squares(clauses, effort=0) <= 12 * len(clauses)


def test_separate_components_are_packed():
    reduction = reductions.reduce([[3 * i + 1, 3 * i + 2, 3 * i + 3] for i in range(100)], "nurikabe", effort=0)
    assert reduction.stats["squares"] <= 900
    assert max(reduction.plan.shape) <= 2 * min(reduction.plan.shape)


def test_effort_buys_size():
    assert squares(shapes.mesh(30, 0), effort=1) < squares(shapes.mesh(30, 0), effort=0)


def test_planar_names_a_kuratowski_subgraph(run):
    clauses = [[7, 8], [1, 2, 3], [-1, 2, -3, 7], [4, 5], [1, -2, -3], [3, 4]]
    assert embed([(~i, abs(x)) for i in (1, 2, 4) for x in clauses[i]]) is None
    Path("f.cnf").write_text(shapes.dimacs(clauses))
    status, _, err = run("--to nurikabe --planar f.cnf")
    assert status == 2
    assert [line.split(",")[0].strip() for line in err.splitlines()[1:]] == [
        f"clause {i} on line {i + 1}" for i in (2, 3, 5)
    ]


def test_the_size_limit_names_the_size_and_builds_nothing():
    cells = small("cube").stats["cells"]
    with pytest.raises(reductions.InputError, match=f"{cells:,} cells.*limit of 100;"):
        small("cube", max_cells=100)


@thorough
def test_the_same_bytes_under_any_hash_seed():
    command = [sys.executable, "-m", "reductions", "--to", "kakuro", SMALL / "k33.cnf", "--solved", "--format", "json"]
    outputs = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(outputs) == 1
