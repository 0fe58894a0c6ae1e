"""More effort never gives a larger plan, and more cores never give another one."""

import os
import time
from random import Random

import numpy as np
import pytest
from common import ROOT, random_formula, thorough

import gadgets
import reductions
from reductions.constructions.registry import prove
from reductions.layout import compaction, engine
from reductions.support import parallel
from reductions.tiles.proof.window import proving

DENSE = random_formula(Random(1), 6, 14, widths=(3,))
MESH = reductions.read(ROOT / "formulas/mesh/mesh-30.cnf")


@pytest.mark.parametrize("formula", [DENSE, MESH], ids=["dense", "planar"])
def test_more_effort_gives_no_larger_plan(formula, monkeypatch):
    monkeypatch.setattr(engine, "steps_for", lambda *_: 3000)
    squares = [reductions.reduce(formula, "akari", tiles="akari6", effort=it).stats["squares"] for it in (1, 2, 3, 6)]
    assert squares == sorted(squares, reverse=True)
    assert squares[-1] < squares[0]


@thorough
@pytest.mark.parametrize("bands", [2, 8])
@pytest.mark.parametrize("formula", [DENSE, MESH], ids=["dense", "planar"])
def test_bands_keep_the_network_and_give_one_plan_on_any_cores(formula, bands, monkeypatch):
    monkeypatch.setattr(compaction, "bands_for", lambda _: bands)
    alone = reductions.reduce(formula, "akari", tiles="akari6", effort=0.5)
    assert reductions.audit(alone)
    assert alone.stats["squares"] < reductions.reduce(formula, "akari", tiles="akari6", effort=0).stats["squares"]
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    shared = reductions.reduce(formula, "akari", tiles="akari6", effort=0.5)
    assert np.array_equal(alone.puzzle.symbols, shared.puzzle.symbols)


@pytest.mark.usefixtures("two_cores", "nothing_proved")
@pytest.mark.parametrize(
    ("old", "new", "is_proved"),
    [("", "", True), ("\n#.1.##  #@1.##", "\n#.#.##  #@1.##", False), ("\n#.1.##  #@1.##", "\n#.1.##  #.1.##", False)],
    ids=["right", "a stray", "a broken rule"],
)
def test_a_proof_on_two_cores_has_the_same_verdict(old, new, is_proved, monkeypatch):
    monkeypatch.setattr(proving, "_WORTH_TWO_CORES", 0)
    assert bool(prove(gadgets.parse(gadgets.dump(gadgets.load("akari")).replace(old, new)))) == is_proved


@pytest.mark.usefixtures("two_cores")
def test_a_worker_serves_call_after_call():
    def process(_):
        time.sleep(0.01)
        return os.getpid()

    first, second = ({*parallel.spread(process, range(50), "")} for _ in range(2))
    assert (first == second, len(first), os.getpid() in first) == (True, 2, True)
