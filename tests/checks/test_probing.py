"""`gadgets table`, on boards whose tables are known, and on cut-outs of boards whose solutions are."""

import json
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
from common import NAMES, ROOT, small, thorough

import reductions
from gadgets.relations import describe
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.solve import cutouts
from reductions.rules import RIGHT, rule

WIRE = ROOT / "docs/examples/wire.txt"
PROBES = "--probe in=3,2 --probe out=3,8"


def test_the_papers_wire_needs_connected(run):
    table = json.loads(run(f"gadgets table --json {PROBES}", WIRE).out)
    assert (table["rows"], table["relation"]) == ({"00": 1, "01": 0, "10": 0, "11": 1}, "a wire")
    assert json.loads(run(f"gadgets table --json {PROBES} --without connected", WIRE).out)["rows"]["01"] == 2


def test_an_open_side_gives_upper_bounds_and_says_so(run):
    Path("b").write_text("reductions text 1: akari, 1 row, 3 columns, all rules\n. 1 .\n")
    assert run("gadgets table b --probe a=0,0").out.endswith("no solution\n")
    status, out, _ = run("gadgets table b --probe a=0,0 --open we,n -o t.svg")
    assert (status, "upper bounds" in out) == (0, True)
    assert "one of at most" in Path("t.svg").read_text()


def test_a_compiled_gate_is_named(run):
    reduction = reductions.reduce(reductions.parse("y <-> (a | b)"), "tilepaint")
    reduction.save("s.json")
    probes = [
        f"--probe={name}={row},{column}" for name, (row, column, _) in zip("yab", reduction.construction.probes())
    ]
    assert run("gadgets table s.json", *probes).out.endswith("an OR gate, one to one: y = a or b\n")


def test_a_kakuro_probe_has_its_digit(run):
    Path("k").write_text("pzprv3\nkakuro\n1\n2\n0 -1 -1\n4 . .\n. .\n")
    assert json.loads(run("gadgets table k --json --probe a=0,0 --probe b=0,1").out)["rows"] == {"13": 1, "31": 1}


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("01 10", ("a NOT", "a = not b")),
        ("000 010 100 111", ("an AND gate", "c = a and b")),
        ("000 001 010 011 100 101 110", ("a clause", "not a or not b or not c")),
        ("0000 0101 1010 1111", ("a crossing", "a = c, b = d")),
        ("000 001 111", None),
    ],
)
def test_names_of_relations(rows, named):
    rows = {tuple(map(int, row)) for row in rows.split()}
    assert describe("abcd"[: len(min(rows))], rows) == named


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--probe a=9,0", 2, "off the board"),
        ("--probe a=1", 2, "NAME=ROW,COLUMN"),
        ("--probe a=1,1 --probe a=1,2", 2, "given twice"),
        ("--probe a=1,1 --open left", 2, "letters among"),
        ("--probe a=1,1 --limit 1", 3, "more than 1 solution"),
    ],
)
def test_what_cannot_be_done_is_said(run, options, status, cause):
    result = run(f"gadgets table {options}", WIRE)
    assert (result.status, result.out, cause in result.err) == (status, "", True)


def cut_out(puzzle, top, left, size):
    planes = {name: plane[top : top + size, left : left + size] for name, plane in puzzle.planes.items()}
    return type(puzzle)(**puzzle.layers_from(planes))


@pytest.mark.parametrize("to", [to for to in NAMES if not PUZZLES[to].margin])
@thorough
def test_a_cut_out_allows_what_the_whole_board_shows_there(to):
    reduction, rng = small("one-clause", to), Random(to)
    puzzle, size = reduction.puzzle, 2 if to == "kakuro" else 3
    whole = [reduction.encode(model).cells for model in reductions.models(reduction.formula)]
    lively = np.argwhere((np.array(whole) != whole[0]).any(axis=0)).tolist()
    for row, column in rng.sample(lively, 3):
        top, left = min(row, puzzle.shape[0] - size), min(column, puzzle.shape[1] - size)
        inner = (top > 0, left + size < puzzle.shape[1], top + size < puzzle.shape[0], left > 0)
        part = cut_out(puzzle, top, left, size)
        sides = "".join(side for side, is_open in zip("NESW", inner) if is_open)
        allowed = {solution.cells.tobytes() for solution in islice(cutouts.fillings(part, sides), 7000)}
        for cells in whole:
            seen = cells[top : top + size, left : left + size].copy()
            if to == "fivecells":  # the rim's walls are no part of an answer
                seen[:, -1] &= 2
                seen[-1] &= 1
            assert seen.tobytes() in allowed


BEYOND = {
    "constant": (lambda clue, shaded: clue.at(RIGHT) >= 500, [500, 0]),
    "sum": (lambda clue, shaded: clue.at(RIGHT) > clue + clue + clue + clue, [21, 0]),
    "chain": (lambda clue, shaded: (clue.at((0, 2)) > clue.at(RIGHT)) & (clue.at(RIGHT) > clue + 5), [11, 12]),
    "count": (lambda clue, shaded: clue.at(RIGHT) == sum([clue > 0] * 30), [30, 0]),
}


@pytest.mark.parametrize("name", BEYOND)
def test_a_bound_holds_however_large_the_clues_beyond(name):
    condition, beyond = BEYOND[name]

    class Toy(reductions.Puzzle):
        name = "toy"
        layer_names = ("clues",)

        @rule("shade", "A cell is shaded just when its condition holds.")
        def shade(self, board, shaded):
            return shaded ^ condition(board.clues.value, shaded)

    (whole,) = reductions.solutions(Toy(clues=[[5, *beyond]]))
    assert whole.cells[0, 0] == 1
    assert [[1]] in [solution.cells.tolist() for solution in cutouts.fillings(Toy(clues=[[5]]), "E")]
