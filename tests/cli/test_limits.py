"""What is over a limit is refused before the work, and a wrong argument is named."""

import signal
import subprocess
import sys
from itertools import combinations
from random import Random

import numpy as np
import pytest
from common import CUBE, DATA, ROOT, TILED, require, sample, small, solved, thorough

import reductions
from benchmarks import shapes
from reductions import InputError
from reductions.formats.pictures import convert
from reductions.formats.pictures.drawing import Drawing, Placed, Texts
from reductions.formula.network import Network
from reductions.layout import forecast
from reductions.support import progress
from reductions.support.errors import TooLargeError

REDUCE = [sys.executable, "-m", "reductions"]


@pytest.mark.parametrize(("clauses", "max_cells"), [(5000, 1000), (5000, 200_000_000), (1000, 1_000_000)])
def test_a_tangled_formula_is_refused_without_a_layout(monkeypatch, clauses, max_cells):
    monkeypatch.setattr("reductions.constructions.tiled.design.lay_out", None)
    with pytest.raises(TooLargeError, match=f"limit of {max_cells:,}"):
        reductions.reduce(shapes.random_3sat(clauses, 0), "nurikabe", max_cells=max_cells)


@pytest.mark.parametrize("to", sample(TILED, ["akari"]))
@pytest.mark.parametrize("clauses", [shapes.random_3sat(110, 1), shapes.chain(200)], ids=["random", "chain"])
def test_a_board_that_just_fits_is_built(to, clauses):
    cells = reductions.reduce(clauses, to, effort=0).stats["cells"]
    assert reductions.reduce(clauses, to, effort=0, max_cells=cells).stats["cells"] == cells


@pytest.mark.parametrize("seed", range(3))
def test_no_halving_cuts_fewer_variables_than_forecast(seed):
    clauses = Random(seed).sample(list(combinations(range(1, 9), 3)), 20)
    formula = reductions.Formula(clauses)
    halves = np.array([sum(1 << i for i in half) for half in combinations(range(20), 10)])
    uses = [sum(1 << i for i, clause in enumerate(clauses) if variable in clause) for variable in range(1, 9)]
    fewest = sum((halves & used > 0) & (~halves & used > 0) for used in uses).min()
    assert 0 < forecast.least_cut(Network.of(formula)) <= fewest


def test_the_timeout_covers_the_layout(run):
    result = run("verify --to nurikabe --timeout 0.01", ROOT / "formulas/mesh/mesh-10000.cnf")
    assert result.status == 3
    assert "while compiling" in result.out + result.err


def test_the_layout_listens_while_it_compacts():
    heard = []
    with progress.listening(heard.append):
        reductions.reduce(shapes.mesh(100, 0), "akari")
    assert len(heard) > 10


@pytest.mark.parametrize("command", ["sparse norinori 14000 14000", "solve fivecells/200/200"])
def test_the_limit_is_named(run, command):
    result = run(command)
    assert result.status == 2
    assert "limit" in result.err


def test_one_literal_too_many(tmp_path):
    (tmp_path / "f.cnf").write_text("1 " * 2_000_001 + "0\n")
    with pytest.raises(TooLargeError, match="2,000,000"):
        reductions.read(tmp_path / "f.cnf")


@pytest.mark.parametrize("copies", [600, 499], ids=["by our count", "by the converter's"])
def test_a_picture_of_too_many_elements(copies):
    tile = Drawing(1, 1, [Texts(np.zeros((1000, 2)), ["1"] * 1000, 0.5)])
    drawing = Drawing(1, 1, [Placed(tile, np.zeros((copies, 2)))])
    for write in convert.png, lambda drawing: convert.pdf([drawing]):
        with pytest.raises(TooLargeError, match="1,000,000 elements"):
            write(drawing)


@pytest.mark.parametrize(
    "call",
    [
        lambda reduction: reduction.encode({1: None, 2: True}),
        lambda reduction: reduction.encode([1.7, 2.2]),
        lambda reduction: reductions.Solution(reduction.puzzle, solved(reduction).cells.astype(int) + 256),
        lambda reduction: reductions.audit(reduction.puzzle),
        lambda reduction: reductions.verify(reduction.formula),
        lambda reduction: list(reductions.models(reduction)),
        lambda reduction: list(reductions.solutions(reduction)),
        lambda reduction: reductions.write("board", "board.txt"),
        lambda reduction: reductions.write(reduction, 3),
        lambda reduction: reductions.reduce(reduction.formula, 3),
        lambda reduction: reductions.read_board("nurikabe/3/3", puzzle=3),
    ],
)
def test_a_wrong_argument_is_refused(call):
    with pytest.raises(InputError):
        call(small("a | b", "kakuro"))


@pytest.mark.parametrize(("source", "closed"), [("-", "<&-"), (CUBE, ">&-")])
def test_a_closed_stream_is_no_crash(source, closed):
    command = ["sh", "-c", f'"$@" {closed}', "sh", *REDUCE, "--to", "kakuro", source]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "Traceback" not in result.stderr


def test_ctrl_c_during_start_up():
    code = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Impatient:
    def find_spec(self, name, *rest):
        if name == "numpy":
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Impatient())
from reductions.__main__ import run
sys.exit(run())"""
    result = subprocess.run([sys.executable, "-c", code, "solve", "nurikabe/3/3"], capture_output=True, text=True)
    assert result.returncode == 130
    assert "Traceback" not in result.stderr


@thorough
def test_the_verdict_comes_before_a_long_count_that_ctrl_c_ends():
    require(subprocess.run([sys.executable, "-c", "import pyganak"]).returncode == 0, "the count extra")
    command = [*REDUCE, "verify", "--to", "tilepaint", DATA / "failing-input/count-interrupt.cnf", "--limit", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes) as job:
        assert job.stdout.readline().startswith("undecided")
        with pytest.raises(subprocess.TimeoutExpired):
            job.wait(1)
        job.send_signal(signal.SIGINT)
        assert "Traceback" not in job.communicate()[1]
    assert job.returncode == 130
