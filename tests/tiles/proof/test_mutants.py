"""Damaged tile sets. Whichever of them the proof passes must count rightly on assembled boards."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from assembling import miscounted, random_plan
from common import SQUARE_SETS, TILED, sample

import gadgets
from gadgets.pictures import TileError, side_by_side
from gadgets.tiles import end_code
from reductions.constructions.registry import prove, stamper_of

BOARDS = 12


def put(picture, row, column, char):
    return (*picture[:row], picture[row][:column] + char + picture[row][column + 1 :], *picture[row + 1 :])


def some_cell(picture, rng):
    """More often near the seam, where a fault may show with only a few neighbours."""
    return [
        rng.choice([*range(size), *[0, 1, size - 2, size - 1] * (size // 3)]) % size
        for size in map(len, (picture, picture[0]))
    ]


def like_it(pictures, row, column, doubled):
    """What the set has on that kind of site."""
    step = 1 + doubled
    return sorted({char for it in pictures for line in it[row % step :: step] for char in line[column % step :: step]})


def changed_clues(tile, stamper, rng):
    """The fillings are left out, so that a mere difference from them cannot be the reason for a refusal."""
    planes = tile.planes
    index = rng.randrange(len(planes))
    others = [it.planes[index] for it in stamper.tiles.listed]
    for _ in range(rng.choice([1, 1, 1, 2])):
        row, column = some_cell(planes[index], rng)
        if planes[index][row][column] != "," and not (stamper.doubled and row % 2 == column % 2 == 0):
            choices = [char for char in like_it(others, row, column, stamper.doubled) if char != ","]
            planes[index] = put(planes[index], row, column, rng.choice(choices))
    changed = replace(tile, picture=side_by_side(planes), fillings=())
    with suppress(TileError):  # of a word with several signs, one alone may mean nothing
        stamper.planes_of(changed)
        return changed
    return tile


def changed_with_old_fillings(tile, stamper, rng):
    return replace(changed_clues(tile, stamper, rng), fillings=tile.fillings)


def changed_rows(tile, stamper, rng):
    index = rng.randrange(len(tile.rows))
    others = [row for row in product((0, 1), repeat=len(tile.ports)) if row not in tile.rows]
    rows = [*tile.rows[:index], *rng.sample(others, min(len(others), 1)), *tile.rows[index + 1 :]]
    return replace(tile, rows=tuple(rows)) if len(rows) == len(tile.rows) else tile


def mutant(name, rng):
    """A small part of a set, with a tile for every choice of ports, and the one tile of it that was changed."""
    tiles = gadgets.load(name)
    shuffled = rng.sample(list(tiles.tiles.values()), len(tiles.tiles))
    part = tiles.only([*{tile.ports: tile.code for tile in shuffled}.values(), *map(end_code, "NESW")])
    while True:
        old = rng.choice(part.listed)
        change = rng.choice([changed_clues] * 5 + [changed_with_old_fillings] * 2 + [changed_rows])
        new = change(old, stamper_of(tiles), rng)
        is_new = (new.picture, new.rows) != (old.picture, old.rows)
        if (
            is_new
            and (new.code == old.code or new.code not in part.tiles)
            and (new.code == old.code or len(old.ports) > 1)
        ):
            return replace(part, listed=tuple(new if tile is old else tile for tile in part.listed)), new


def fails_on_a_board(tiles, tile, rng):
    stamper = stamper_of(tiles)
    plans = [stamper.among_ends(tile), *(random_plan(tiles, tile, rng) for _ in range(BOARDS))]
    return any(miscounted(stamper, codes, rng.choice(tiles.variants)) for codes in plans)


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("puzzle", sample([*TILED, "heyawake"], []))
def test_no_mutant_that_is_passed_miscounts(puzzle):
    count = int(os.environ.get("REDUCTIONS_MUTANTS", 5))
    outcomes = Counter()
    for seed in range(count):
        rng = Random(f"{puzzle} {count} {seed}")
        names = [name for name in gadgets.SETS[puzzle] if name in SQUARE_SETS]
        tiles, tile = mutant(names[seed % len(names)], rng)
        try:
            passed = bool(prove(tiles))
        except TileError:
            passed = False
        # One refused mutant that miscounts shows that the boards can tell.
        wrong = (passed or not outcomes["refused and wrong"]) and fails_on_a_board(tiles, tile, rng)
        assert not (passed and wrong), (seed, tile.label, tile.picture)
        outcomes["passed" if passed else "refused and wrong" if wrong else "refused"] += 1
    print(puzzle, dict(outcomes))
    assert outcomes["refused and wrong"]
