"""`verify --count` and `export`, judged by known counts and by a solver that reads only the file."""

import json
import re
import time
from collections import Counter
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from common import COUNTS, CUBE, NAMES, ROOT, SMALL, Target, require, small, thorough
from pysat.formula import CNF
from pysat.solvers import Minisat22
from scipy import ndimage
from test_verify import rebuilt

import reductions
from reductions.checks import ganak
from reductions.support.sat import TRUE, Sat
from reductions.support.sat.connected import state_connected

WITHOUT = {"nurikabe": ("connected",), "heyawake": ("connected",)}
ALWAYS_CONNECTED = ("lits", "slitherlink", "creek", "tapa")
EXACT = [Target(name, None, WITHOUT.get(name, ())) for name in NAMES if name not in ALWAYS_CONNECTED]
COUNTED = [*map(Target, NAMES), Target("heyawake", "compact", ("connected",))]


def formulas_for(target):
    """Two puzzles take the counter half a minute for the cube."""
    return ["unused", "clash"] if target.to in ("mosaic", "shakashaka") else ["cube", "all-eight", "unused"]


@pytest.fixture
def _ganak():
    require(find_spec("pyganak"), "the count extra")


@pytest.mark.usefixtures("_ganak")
@pytest.mark.parametrize(("target", "name"), [(it, name) for it in COUNTED for name in formulas_for(it)], ids=str)
def test_both_sides_have_the_known_count(target, name):
    counts = reductions.compare_counts(target.reduce(reductions.read(SMALL / f"{name}.cnf"), effort=0))
    assert (counts.verdict, counts.formula_models, counts.puzzle_solutions) == ("same-count", *[int(COUNTS[name])] * 2)


@thorough
@pytest.mark.usefixtures("_ganak")
@pytest.mark.parametrize("to", ["norinori", "kakuro", "nurikabe", "lits", "heyawake", "slitherlink"])
def test_trillions(run, to):
    status, out, _ = run(f"verify --count --json --to {to}", ROOT / "formulas/mesh/mesh-100.cnf")
    report = json.loads(out)
    assert (status, report["formula_models"], report["puzzle_solutions"]) == (0, 8328319623496, 8328319623496)


@pytest.mark.usefixtures("_ganak")
def test_a_damaged_tile_is_different():
    damaged = rebuilt(small("cube", "akari"))
    assert reductions.compare_counts(damaged)
    top, left = damaged.construction.stamper.corner(*np.argwhere(damaged.plan.part == 0)[0])
    inside = damaged.puzzle.symbols[top + 1 : top + 5, left + 1 : left + 5]
    inside[...] = "."
    assert reductions.compare_counts(damaged).verdict == "different"


@pytest.mark.usefixtures("_ganak")
@thorough
def test_a_count_of_many_digits(run):
    Path("free.cnf").write_text("p cnf 15000 0\n")
    out = run("verify --to minesweeper --effort 0 --limit 1 free.cnf").out
    assert re.search(r"exactly [\d,]{6000,} models", out)


@pytest.mark.usefixtures("_ganak")
def test_the_counter_is_ended_at_the_deadline():
    rng = np.random.default_rng(0)
    hard = (rng.integers(1, 401, (900, 3)) * rng.choice([1, -1], (900, 3))).tolist()
    with pytest.raises(reductions.UndecidedError, match="time ran out while counting it"):
        ganak.count(hard, 400, list(range(1, 401)), time.monotonic() + 0.5, "it")


def test_without_the_extra_the_message_has_the_command(run, monkeypatch):
    monkeypatch.setattr(ganak, "is_installed", lambda: False)
    status, _, err = run("verify --count --to akari", CUBE)
    assert (status, 'pip install ".[count]"' in err) == (2, True)
    assert "not for Windows, Intel Macs or Python 3.14" in err


def answers_in(path, puzzle):
    """Each projected model, turned into an answer by the file's own comments."""
    text = Path(path).read_text()
    shown = [int(word) for line in re.findall("^c p show (.*) ?0$", text, re.M) for word in line.split()]
    meanings = re.findall(r"^c cell (\d+) (\d+) (\d+) (\w+)", text, re.M)
    assert [int(meaning[0]) for meaning in meanings] == shown
    with Minisat22(CNF(from_string=text).clauses) as solver:
        while solver.solve():
            true = set(solver.get_model())
            cells = np.zeros(puzzle.shape, int)
            for variable, row, column, name in meanings:
                cells[int(row), int(column)] += (int(variable) in true) * (2 if name == "below" else 1)
            yield reductions.Solution(puzzle, cells)
            solver.add_clause([-variable if variable in true else variable for variable in shown])


@pytest.mark.parametrize(("expression", "count"), [("a | ~b", 3), ("a & ~a", 0)])
@pytest.mark.parametrize("target", EXACT, ids=str)
@thorough
def test_minisat_finds_the_solutions_in_an_export(run, target, expression, count):
    reduction = target.reduce(reductions.parse(expression))
    reduction.save("s.json")
    assert run("export s.json -o board.cnf") == (0, "", "wrote board.cnf\n")
    found = list(answers_in("board.cnf", reduction.puzzle))
    assert (len(found), sorted(map(reduction.decode, found))) == (count, sorted(reductions.models(reduction.formula)))


@pytest.mark.parametrize(
    "link", ["nurikabe/3/3/2k2h", "nurikabe/4/4/k2k3j", "nurikabe/3/1/g1g", "heyawake/3/4/0000g", "lits/5/3/000v0"]
)
def test_an_export_holds_connected(run, link):
    puzzle = reductions.read_board(link)
    assert run("export -o board.cnf", link) == (0, "", "wrote board.cnf\n")
    assert Counter(answers_in("board.cnf", puzzle)) == Counter(reductions.solutions(puzzle))


def test_clauses_for_connected_allow_just_the_connected_masks():
    rng = np.random.default_rng(0)
    for _ in range(40):
        kinds = rng.choice(3, (3, 4), p=[0.6, 0.15, 0.25])
        with Sat() as sat:
            cells = sat.cells((kinds == 1) & (rng.random() < 0.6), kinds == 2)
            state_connected(sat, cells)
            found = {values(cells).tobytes() for values in sat.models(cells)}
        is_open, wanted = np.abs(cells) != TRUE, set()
        for choice in product((False, True), repeat=is_open.sum()):
            mask = cells == TRUE
            mask[is_open] = choice
            wanted |= {mask.tobytes()} if ndimage.label(mask)[1] <= 1 else set()
        assert found == wanted


def test_an_export_that_would_have_more_models_is_refused(run):
    status, out, err = run("export nurikabe/4/3/7q")
    assert (status, out, "--lenient" in err) == (2, "", True)
    _, out, err = run("export nurikabe/4/3/7q --lenient")
    assert "may have more models" in out
    assert "may have more models" in err
