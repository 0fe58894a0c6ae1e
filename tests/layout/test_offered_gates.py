"""The layout uses what a set offers: OR gates, exactly-one tiles, and Heyawake's clauses of mixed signs."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from assembling import miscounted
from common import CUBE, DATA, TILED, brute_models, decoded, sample, small, thorough

import gadgets
import reductions
from reductions.constructions.heyawake.black_chains import chains_below
from reductions.constructions.registry import stamper_of
from reductions.formula.model import Clause
from reductions.layout.offers import ALL_SIDES, GATES, Offers, code_of

GATE_SETS = ["nurikabe12", "kakuro4", "norinori", "lits10", "fivecells", "minesweeper", "akari"]


def definitions(rng, inputs, gates):
    """A tree of gates with random signs, as clauses."""
    roots, clauses = list(range(1, inputs + 1)), []
    for output in range(inputs + 1, inputs + gates + 1):
        rng.shuffle(roots)
        a, b, y = (rng.choice([1, -1]) * variable for variable in (roots.pop(), rng.choice(roots), output))
        clauses += [[a, b, -y], [-a, y], [-b, y]]
        roots.append(output)
    return clauses, roots[-1]


def orientation(code):
    """The ports of a gate tile, and its output."""
    ports = code >> 16
    kinds = (kind for side, kind in GATES.items() if side & ports)
    return ports, next(kind for kind in kinds if any(code_of(kind, ports, mask & ports) == code for mask in range(16)))


@pytest.mark.parametrize("to", [to for to in TILED if to not in ("shakashaka", "creek", "mosaic", "tapa")])
def test_a_definition_is_one_tile(to):
    stats = reductions.reduce(reductions.parse("y <-> (a | b)"), to).stats
    assert (stats["roles"]["gate"], "clause" in stats["roles"]) == (1, False)
    assert stats["squares"] <= 6


def test_a_wide_clause_is_a_cascade():
    reduction = reductions.reduce(reductions.parse("a|b|c|d|e"), "nurikabe")
    assert (reduction.stats["roles"]["gate"], reduction.stats["roles"]["clause"]) == (2, 1)
    assert reduction.stats["squares"] <= 12
    assert decoded(reduction) == brute_models(reduction.formula)


@pytest.mark.parametrize("name", GATE_SETS)
def test_each_gate_in_each_orientation_counts_rightly_among_free_ends(name):
    stamper = stamper_of(gadgets.load(name))
    gates = [tile for tile in stamper.tiles.tiles.values() if tile.role == "gate"]
    assert Offers.of(stamper.tiles.tiles).gates
    assert [tile.label for tile in gates if miscounted(stamper, stamper.among_ends(tile))] == []


@thorough
@pytest.mark.parametrize("name", sample(GATE_SETS, ["nurikabe12", "lits10", "minesweeper"]))
def test_compiled_gates_are_one_to_one_in_every_orientation(name):
    """Formulas are drawn until each orientation of the set has been seen in one with models, and in one without."""
    tiles = gadgets.load(name)
    unseen = {orientation(code) for code in tiles.tiles if tiles.tiles[code].role == "gate"}
    unseen = set(product(unseen, [True, False]))
    for seed in range(300):
        rng = Random(seed)
        clauses, output = definitions(rng, 3, rng.randint(3, 6))
        satisfiable = seed % 2 == 0
        formula = reductions.Formula(clauses + ([] if satisfiable else [[output], [-output]]))
        reduction = reductions.reduce(formula, tiles.puzzle, tiles=name, effort=0.05)
        used = [code for code in np.unique(reduction.construction.codes).tolist() if tiles.tiles[code].role == "gate"]
        if seen := unseen & {(orientation(code), satisfiable) for code in used}:
            assert decoded(reduction) == brute_models(formula), seed
            unseen -= seen
        if not unseen:
            break
    assert unseen == set()
    assert reductions.audit(reduction)


@thorough
@pytest.mark.parametrize("crossing", [True, False], ids=["with a crossing tile", "without"])
def test_relations_of_four_literals_take_one_tile_where_there_is_one(crossing):
    tiles = gadgets.parse(gadgets.dump(gadgets.load("akari6")) + (DATA / "four-ports.txt").read_text())
    listed = [tile for tile in tiles.listed if crossing or tile.role != "crossing"]
    tiles = replace(tiles, name="own", listed=tuple(listed))
    seen = set()
    for rng in map(Random, range(12)):
        literals = ([rng.choice([v, -v]) for v in rng.sample(range(1, 7), 4)] for _ in range(rng.choice([1, 2, 5])))
        formula = reductions.Formula([Clause(tuple(it), rng.choice(["one", "xor"])) for it in literals], 6)
        reduction = reductions.reduce(formula, "akari", tiles=tiles, effort=0.05)
        codes = reduction.construction.codes.ravel().tolist()
        assert sum(code >> 16 == ALL_SIDES and tiles.tiles[code].role in ("one", "xor") for code in codes) == len(
            formula.clauses
        )
        assert decoded(reduction) == brute_models(formula)
        assert reductions.audit(reduction)
        seen.add((reduction.planar, bool(brute_models(formula))))
    assert seen >= {(True, True), (False, True), (False, False)}


def own_file(name, keep):
    tiles = gadgets.load(name)
    Path("own.txt").write_text(gadgets.dump(replace(tiles, name="own", listed=tuple(filter(keep, tiles.listed)))))


def test_exactly_one_tiles_are_enough(run):
    own_file("lits10", lambda tile: tile.role not in ("clause", "gate"))
    command = "verify --to lits --tiles own.txt -e (a|~b|c)&(c|d|~e)"
    assert run(command, "--one-in-three").out.startswith("equal: 5 models")
    assert run(command).out.startswith("equal: 25 models")


def test_an_own_tile_that_goes_unused_is_named(run):
    assert run("gadgets find minesweeper 001,110 --name odd -o own.txt").status == 0
    _, out, err = run("--to minesweeper --tiles own.txt --format stats", CUBE)
    assert json.loads(out)["roles"]["clause"] == 4
    assert "odd:NSW" in err


@pytest.mark.parametrize("to", ["nurikabe", "kakuro", "norinori", "lits", "fivecells", "heyawake", "tilepaint"])
def test_the_cube_fits_a_page(to):
    assert max(small("cube", to).construction.shape) <= 80


@pytest.mark.parametrize("without", [[], ["connected"]], ids=["all rules", "without connected"])
@thorough
def test_a_heyawake_variable_needs_only_one_wire(without):
    """Every clause on three variables but one, so that each variable has both signs and each piece is used."""
    signs = list(product((1, -1), repeat=3))
    clauses = [[a, 2 * b, 3 * c] for a, b, c in signs[1:]] + [[1, -4], [-1, -4], [-4]]
    for formula, count in (clauses, 1), ([*clauses, [1, 2, 3]], 0):
        reduction = reductions.reduce(formula, "heyawake", tiles="compact", without=without)
        assert len(reduction.construction.grid.wires) == 4
        assert len(decoded(reduction)) == count
        assert decoded(reduction) == brute_models(reduction.formula)
        assert reductions.audit(reduction)


def test_a_cycle_through_two_heyawake_pieces_is_seen():
    """A chain comes down from the edge in one piece, and goes back to it in the next."""
    upper = chains_below((".....", "....#", "...#."), (), is_top=False, is_bottom=False)
    assert chains_below(("....#", ".....", "....."), upper, is_top=False, is_bottom=False) is None
    assert chains_below(("..#..", ".....", "....."), upper, is_top=False, is_bottom=False) == ()
