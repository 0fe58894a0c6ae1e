"""Slitherlink tiles whose lines keep every local rule, and may yet be several loops."""

import os
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from assembling import miscounted, random_plan
from common import thorough

import gadgets
from gadgets.tiles import BLANK, end_code
from reductions.constructions.registry import prove, stamper_of
from reductions.tiles.search.search_space import SearchSpace


def repainted(tiles, tile, box):
    """The set with inside and outside swapped in a box of one tile, which gets every number that fits."""
    stamper = stamper_of(tiles)
    problem = SearchSpace(stamper.kind)
    boards = [stamper.solution_among_ends(tile, row) for row in tile.rows]
    inside = np.array([stamper.kind.answer.enclosed(cells) for cells in boards])
    start = stamper.corner(1, 1)[0]
    inside[:, start:, start:][:, *box] ^= True
    counts = sum(inside ^ np.roll(inside, step, axis) for step in (1, -1) for axis in (1, 2))
    symbols = np.where((counts == counts[0]).all(axis=0), counts[0] + 1, 0)
    picture, fillings = problem.pictures(symbols, inside[:, None], start, tiles.pitch)
    new = replace(tile, picture=picture, fillings=fillings)
    return replace(tiles, listed=tuple(new if it is tile else it for it in tiles.listed)), new


@pytest.mark.parametrize(
    ("box", "is_one_loop"),
    [(np.s_[3:4, 3:4], True), (np.s_[4:5, 3:4], False), (np.s_[1:2, 3:4], False), (np.s_[0:3, 3:4], False)],
    ids=["a bend", "an island", "a hole", "a stripe that is cut"],
)
def test_a_second_loop_is_refused(box, is_one_loop):
    tiles = gadgets.load("slitherlink").only([])
    tiles, _ = repainted(tiles, tiles.tiles[BLANK], box)
    stamper, codes = stamper_of(tiles), np.full((2, 2), BLANK)
    broken = {it.rule for it in stamper.board(codes).violations(stamper.solution(codes, 0 * codes))}
    assert "loop" in broken if not is_one_loop else not broken
    assert bool(prove(tiles)) == is_one_loop


@thorough
@pytest.mark.timeout(3600)
def test_no_repainted_tile_that_is_passed_miscounts():
    whole, refused_and_wrong = gadgets.load("slitherlink"), 0
    for rng in map(Random, range(int(os.environ.get("REDUCTIONS_MUTANTS", 6)))):
        tiles = whole.only([*{tile.ports: tile.code for tile in whole.listed}.values(), *map(end_code, "NESW")])
        top, left = rng.randrange(5), rng.randrange(1, 5)
        box = np.s_[top : min(top + rng.randint(1, 3), 5), left : min(left + rng.randint(1, 2), 6)]
        tiles, tile = repainted(tiles, rng.choice(tiles.listed), box)
        stamper = stamper_of(tiles)
        plans = [stamper.among_ends(tile), *(random_plan(tiles, tile, rng) for _ in range(3))]
        if any(miscounted(stamper, codes, frozenset()) for codes in plans):
            assert not prove(tiles), (tile.label, box)
            refused_and_wrong += 1
    assert refused_and_wrong
