"""The prover, judged by whole boards on which the solver knows only the rules."""

from dataclasses import replace
from functools import cache
from itertools import islice, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from support import CUBE, NAMES

import gadgets
import reductions
from gadgets.tiles import BLANK, SIDES, relation_code
from reductions.library import SHIPPED
from reductions.proof.local import local_model
from reductions.proof.tiles import prove, prove_tile
from reductions.puzzles import PUZZLES

SQUARE_SETS = [name for name in SHIPPED if gadgets.has_square_tiles(gadgets.load(name).puzzle)]
AROUND = {"N": (0, 1), "E": (1, 2), "S": (2, 1), "W": (1, 0)}


@cache
def marks(name, side):
    return gadgets.stamper_for(gadgets.load(name)).port_marks(side)


def table_among_free_ends(tiles, tile, without):
    """The port values of each solution of the board that has this tile in the middle."""
    stamper, codes = gadgets.stamper_for(tiles), np.full((3, 3), BLANK)
    codes[1, 1] = tile.code
    for side in tile.ports:
        codes[AROUND[side]] = relation_code(SIDES[SIDES.index(side) ^ 2], [(0,), (1,)])

    def value(cells, side):
        errors = np.zeros(2)
        for square, port in ((1, 1), side), (AROUND[side], SIDES[SIDES.index(side) ^ 2]):
            (mask, patterns), (top, left) = marks(tiles.name, port), stamper.origin + tiles.pitch * np.array(square)
            errors += (cells[top : top + tiles.pitch, left : left + tiles.pitch] != patterns)[:, mask].sum(axis=1)
        end = gadgets.load(tiles.name).tiles[codes[AROUND[side]]]
        for index, (shown,) in enumerate(end.rows):  # where a port has no cells of its own, the end's filling tells
            square = cells[top : top + tiles.pitch, left : left + tiles.pitch]
            errors[shown] += (square != stamper.answer(end, index)).mean()
        return int(errors.argmin())

    puzzle = PUZZLES[tiles.puzzle](without=without, **stamper.board(codes))
    found = islice(reductions.solutions(puzzle), len(tile.rows) + 1)
    return sorted(tuple(value(solution.cells, side) for side in tile.ports) for solution in found)


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_set_is_proved(name):
    tiles = gadgets.load(name)
    proof = prove(tiles)
    assert proof.faults == []
    assert len(proof.tables) >= len(tiles.tiles) * len(tiles.variants) + (not tiles.listed)
    assert gadgets.parse(gadgets.dump(tiles)) == tiles == proof.tiles


@pytest.mark.parametrize("name", SQUARE_SETS)
def test_every_tile_has_its_rows_on_a_whole_board(name):
    tiles = gadgets.load(name)
    for tile, without in product(tiles.listed, tiles.variants):
        assert table_among_free_ends(tiles, tile, without) == sorted(tile.rows), tile


def mutated(tile, alphabet, rng):
    """One clue changed, or one cell moved across a wall."""
    size = len(tile.picture)
    while True:
        r, c = rng.randrange(size), rng.randrange(size)
        beside = [
            tile.picture[a][b]
            for a, b in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
            if 0 <= min(a, b) <= max(a, b) < size
        ]
        if (char := rng.choice(beside if "a" in alphabet else alphabet)) != tile.picture[r][c]:
            rows = list(tile.picture)
            rows[r] = rows[r][:c] + char + rows[r][c + 1 :]
            return replace(tile, picture=tuple(rows))


@pytest.mark.parametrize("tries", [30, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", SQUARE_SETS)
def test_the_prover_rejects_every_change_that_alters_a_table(name, tries):
    tiles, rng, altered = gadgets.load(name), Random(name), 0
    for _ in range(tries):
        original = rng.choice([tile for tile in tiles.listed if len(tile.ports) > 1])
        tile = mutated(original, gadgets.stamper_for(tiles).alphabet, rng)
        changed = replace(tiles, listed=tuple(tile if other is original else other for other in tiles.listed))
        if any(table_among_free_ends(changed, tile, without) != sorted(tile.rows) for without in tiles.variants):
            altered += 1
            # Without the stored fillings, so that a mere difference from them cannot be the reason.
            assert prove_tile(local_model(changed), replace(tile, fillings=()))[1], tile.picture
    assert altered >= 2


@pytest.mark.parametrize(
    ("name", "piece"),
    [("compact", "or3"), ("compact", "differ"), ("compact", "cut"), ("paper", "or4"), ("paper", "solder")],
)
def test_a_changed_number_in_a_heyawake_piece_is_rejected(name, piece):
    tiles = gadgets.load(name)
    old = tiles.pieces[piece]
    new = replace(old, notes={**old.notes, "numbers": old.notes["numbers"].replace("1", "0", 1)})
    assert not prove(replace(tiles, pieces={**tiles.pieces, piece: new}))


def own_set(edit=lambda tile: tile, keep=lambda tile: True):
    tiles = gadgets.load("nurikabe12")
    listed = tuple(edit(replace(tile, fillings=())) for tile in tiles.listed if keep(tile))
    Path("own.txt").write_text(
        gadgets.dump(replace(tiles, name="own", listed=listed)).replace("\n", "\r\n"), "utf-8-sig"
    )


def test_a_users_set_needs_no_stored_fillings(run):
    own_set()
    assert run("--to nurikabe --tiles own.txt --solved -o s.json", CUBE).status == 0
    Path("own.txt").unlink()
    assert (run("audit s.json").status, run("check s.json").status) == (0, 0)


def test_a_faulty_set_is_refused_with_the_tile_and_a_picture(run):
    own_set(lambda tile: replace(tile, rows=((0, 0),)) if tile.label == "wire:EW" else tile)
    status, _, err = run("--to nurikabe --tiles own.txt", CUBE)
    assert status == 2
    assert "tile wire:EW: port state 11 has 1 filling and should have 0" in err
    status, out, _ = run("gadgets prove own.txt -q -o stray.svg")
    assert status == 1
    assert gadgets.load("nurikabe12")["wire:EW"].fillings[1][6] in out
    assert Path("stray.svg").read_text().startswith("<svg")


def test_an_incomplete_set_is_refused_with_what_it_lacks(run):
    own_set(keep=lambda tile: not tile.name.startswith("or3"))
    assert "lacks these tiles: or on NES or NSW" in run("--to nurikabe --tiles own.txt", CUBE).err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tileset 1", "tileset 2", "line 1: this tile format needs a newer release"),
        ("pitch 12", "pitch twelve", "line 4: pitch must be"),
        ("ports=EW", "ports=EX", r"line \d+: ports must be"),
        ("\n.............\n", "\n......\n", r"line \d+: the rows of blank differ"),
        ("\n.............\n", "\n......7......\n", "tile blank: '7' has no meaning"),
    ],
)
def test_a_malformed_tile_file_gets_its_place(run, old, new, message):
    own_set()
    Path("own.txt").write_text(Path("own.txt").read_text().replace(old, new, 1))
    with pytest.raises(reductions.InputError, match=f"own.txt.*{message}"):
        reductions.reduce([[1]], "nurikabe", tiles="own.txt")


@pytest.mark.parametrize("to", NAMES)
def test_the_command_says_what_is_argument(run, to):
    status, out, _ = run("gadgets prove", to)
    assert status == 0
    assert "argued" in out
