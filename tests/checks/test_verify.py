"""The cross-check must be seen to fail."""

import json
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from common import SMALL, require, small

import reductions
from gadgets.tiles import BLANK, relation_code
from reductions.constructions.registry import stamper_of
from reductions.constructions.tiled.construction import Tiled


def rebuilt(reduction, tiles=None, codes=None):
    old = reduction.construction
    construction = Tiled(stamper_of(tiles or old.tiles), old.plan, old.codes if codes is None else codes)
    return reductions.Reduction(reduction.formula, reduction.steps, construction, reduction.kind, frozenset(), True)


def witness_of(reduction):
    report = reductions.verify(reduction)
    assert not report
    assert report.verdict == "different"
    assert str(report.witness) in str(report)
    return report.witness


def test_a_damaged_tile():
    """A clause tile that has lost its 1s lets a false clause through, and much else."""
    good = small("cube")
    tiles = good.construction.tiles
    emptied = []
    for code in set(good.construction.codes[good.plan.part >= 0]):
        tile = tiles.tiles[code]
        emptied.append(replace(tile, picture=tuple(row.replace("1", ".") for row in tile.picture)))
    damaged = replace(tiles, listed=(*emptied, *tiles.listed))
    assert witness_of(rebuilt(good, tiles=damaged)).solution.violations()


def test_a_wire_that_negates():
    good = small("cube", "lits")
    codes = good.construction.codes.copy()
    square = next(
        tuple(s) for s in np.argwhere(good.plan.part < 0) if good.construction.tiles.tiles[codes[*s]].name == "wire"
    )
    codes[square] = relation_code(good.construction.tiles.tiles[codes[square]].ports, [(0, 1), (1, 0)])
    assert witness_of(rebuilt(good, codes=codes)).solution.violations()


def test_a_damaged_clue():
    damaged = rebuilt(small("cube"))
    damaged.puzzle.clues[tuple(np.argwhere(damaged.puzzle.clues == 2)[5])] = 1
    assert "island-size" in witness_of(damaged).reason


def test_a_board_that_lacks_a_clause_has_a_solution_too_many():
    board = small("one-clause")
    stricter = reductions.Formula([*board.formula.clauses, [-1, -2, -3]])
    witness = witness_of(reductions.Reduction(stricter, board.steps, board.construction, board.kind, frozenset(), True))
    assert witness.assignment == (1, 2, 3)
    assert witness.solution.violations() == []


def test_two_solutions_that_decode_to_one_model():
    """Two covered cells beside a number that lacks one mine, on a blank square, double every solution."""
    good = reductions.reduce([[1, 2, 3], [-1, -2, -3]], "minesweeper", effort=0)
    loose = rebuilt(good)
    top, left = good.construction.stamper.corner(*np.argwhere(good.construction.codes == BLANK)[0])
    loose.puzzle.symbols[top + 2, left + 1 : left + 4] = list("?7?")
    fill = loose.construction.fill

    def with_one_flag(values):
        cells = fill(values)
        cells[top + 2, left + 1] = 1
        return cells

    object.__setattr__(loose.construction, "fill", with_one_flag)
    models = list(reductions.models(good.formula))
    assert sorted(map(loose.decode, reductions.solutions(loose.puzzle))) == sorted(models * 2)
    assert witness_of(loose).reason == "two solutions decode to one model"


def test_a_part_is_never_called_equal(run):
    status, out, _ = run("verify --to tilepaint --json --limit 8", SMALL / "cube.cnf")
    report = json.loads(out)
    assert (status, report["verdict"], report["formula_models"], report["puzzle_solutions"]) == (3, "undecided", 8, 8)
    assert run("verify --to tilepaint --limit 9", SMALL / "cube.cnf").status == 0
    assert run("verify --to tilepaint --timeout 0", SMALL / "cube.cnf").status == 3


@pytest.mark.parametrize(("path", "count"), [("small/wide", 127), ("mesh/mesh-100", 8328319623496)])
def test_past_the_limit_the_exact_count_is_given(run, path, count):
    require(find_spec("pyganak"), "the count extra")
    status, out, _ = run("verify --to nurikabe --effort 0 --json --limit 2", SMALL.parent / f"{path}.cnf")
    assert (status, json.loads(out)["exact_count"]) == (3, count)
