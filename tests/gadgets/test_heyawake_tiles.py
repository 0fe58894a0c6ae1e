"""Heyawake on square tiles. The tests of all sets prove them, change them at random, and count their boards."""

import json
from pathlib import Path

import numpy as np
import pytest
from common import CUBE, ROOT, small, thorough

import gadgets
import reductions
from benchmarks import circuits, shapes
from reductions.constructions.registry import stamper_of


def test_every_room_of_every_tile_and_of_the_frame_has_a_0_or_a_1():
    stamper = stamper_of(gadgets.load("numbered"))
    for tile in stamper.tiles.tiles.values():
        puzzle = stamper.board(stamper.among_ends(tile))
        numbers = np.full(puzzle.regions.max() + 1, -1)
        np.maximum.at(numbers, puzzle.regions, puzzle.clues)
        assert set(numbers.tolist()) == {0, 1}, tile
        assert puzzle.inner_walls is None


def test_every_room_is_a_rectangle():
    for name in "numbered", "heyawake13":
        stamper = stamper_of(gadgets.load(name))
        for tile in stamper.tiles.listed:
            rooms = stamper.board(np.array([[tile.code]])).regions
            for room in range(rooms.max() + 1):
                cells = np.argwhere(rooms == room)
                assert len(cells) == (np.ptp(cells, axis=0) + 1).prod(), tile


def test_the_smaller_of_the_wire_grid_and_the_tiles_is_taken():
    assert small("cube", "heyawake").stats["tiles"] == "compact"
    chain = shapes.chain(150)
    chosen, grid = (reductions.reduce(chain, "heyawake", tiles=tiles, effort=0).stats for tiles in (None, "compact"))
    assert chosen["pitch"] == 13
    assert chosen["cells"] < grid["cells"]


def test_a_limit_that_only_the_tiles_keep_is_no_refusal():
    assert reductions.reduce(shapes.chain(150), "heyawake", effort=0, max_cells=100_000).stats["pitch"] == 13
    with pytest.raises(reductions.InputError, match="over the size limit of 1,000"):
        reductions.reduce(shapes.chain(150), "heyawake", effort=0, max_cells=1000)


def test_a_saved_board_of_tiles_is_audited_and_decoded(run):
    assert run("--to heyawake --tiles numbered -e 'a | ~b' --model '-1 -2' -o s.json").status == 0
    assert json.loads(Path("s.json").read_text())["construction"]["kind"] == "tiles"
    assert run("audit s.json").status == 0
    assert "-1 -2" in run("decode s.json s.json").out


def test_a_drawn_plan_is_built_as_drawn(tmp_path):
    (tmp_path / "f.plan").write_text("a --- or --- b\n")
    assert reductions.reduce(reductions.read(tmp_path / "f.plan"), "heyawake").plan.shape == (1, 3)


@thorough
def test_the_lesson_and_the_sheets_take_the_tiles(run):
    assert run("explain --to heyawake --tiles numbered -e 'a | ~b' -o lesson.html").status == 0
    assert "two places for its shaded cell" in Path("lesson.html").read_text("utf-8")
    assert run("worksheet --to heyawake --tiles numbered --students 2 -o sheets.html").status == 0
    assert run("worksheet --to heyawake --students 2 -o grids.html").status == 0
    assert Path("sheets-key.csv").read_text("utf-8") != Path("grids-key.csv").read_text("utf-8")


@thorough
def test_large_sparse_formulas_are_small():
    assert reductions.reduce(reductions.read(ROOT / "formulas/mesh/mesh-1000.cnf"), "heyawake").stats["cells"] <= 2e6
    assert reductions.reduce(reductions.parse(circuits.adder(128)), "heyawake").stats["cells"] <= 5e6


def test_the_papers_layout_shows_every_wire_of_a_clause_and_each_negation(run):
    reduction = small("two-wide", "heyawake", tiles="paper")
    zones = list(reduction.construction.zones(reduction.network.relations))
    for gate in (zone for zone in zones if zone.relation >= 0):
        around = np.zeros(reduction.puzzle.shape, bool)
        around[gate.top - 1 : gate.top + gate.height + 1, gate.left : gate.left + gate.width + 1] = True
        assert {zone.variable for zone in zones if zone.variable and around[zone.cells].any()} == {1, 2, 3, 4}
    assert sorted(zone.variable for zone in zones if zone.negated_at) == [1, 2, 3, 4]
    assert run("--to heyawake --tiles paper --view layout --format svg", CUBE).out.count(">¬<") > 0
