"""The prover, judged by whole boards on which the solver knows only the rules."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from assembling import miscounted
from common import CUBE, DATA, SQUARE_SETS, sample

import gadgets
import reductions
from reductions.constructions.registry import prove, stamper_of
from reductions.constructions.tilesets import SHIPPED

QUICK = ["nurikabe12", "norinori", "compact", "minesweeper", "akari", "akari6"]


@pytest.mark.parametrize("name", sample(SHIPPED, QUICK))
@pytest.mark.usefixtures("nothing_proved")
def test_every_shipped_set_is_proved(name):
    tiles = gadgets.load(name)
    proof = prove(tiles)
    assert proof.faults == []
    assert bool(proof.argued) == (name in ("compact", "paper"))
    assert len(proof.tables) >= len(tiles.tiles) * len(tiles.variants) + (not tiles.listed)
    assert gadgets.parse(gadgets.dump(tiles)) == tiles == proof.tiles


@pytest.mark.parametrize("name", sample(SQUARE_SETS, QUICK))
def test_every_tile_has_its_rows_on_a_whole_board(name):
    stamper = stamper_of(gadgets.load(name))
    for tile, without in product(stamper.tiles.listed, stamper.tiles.variants):
        assert not miscounted(stamper, stamper.among_ends(tile), without), tile


def test_a_run_that_spans_a_kakuro_tile_is_refused(run):
    """The first release's prover passed this set."""
    path = DATA / "false-proofs" / "kakuro-full-row.txt"
    stamper = stamper_of(gadgets.parse(path.read_text()))
    assert any(miscounted(stamper, stamper.among_ends(tile)) for tile in stamper.tiles.listed)
    status, out, _ = run("gadgets prove -q", path)
    assert (status, "tile true:" in out) == (1, True)
    assert run("--to kakuro -e a --tiles", path).status == 2


@pytest.mark.parametrize(("name", "longest"), [("kakuro4", 4), ("kakuro3", 3)])
def test_no_two_kakuro_tiles_make_a_longer_run_than_their_set_says(name, longest):
    tiles = gadgets.load(name).tiles.values()
    lengths = set()
    for (near, far), turn in ("WE", np.asarray), ("NS", np.transpose):
        lines = {tile: ["".join(row) for row in turn(np.array(list(map(list, tile.planes[0]))))] for tile in tiles}
        assert all("#" in line for picture in lines.values() for line in picture)
        for first, second in product(tiles, tiles):
            if (far in first.ports) == (near in second.ports):
                lengths |= {len(run) for a, b in zip(lines[first], lines[second]) for run in (a + b).split("#")}
    assert max(lengths) == longest


@pytest.mark.parametrize(
    ("name", "piece"),
    [
        *(("compact", piece) for piece in ("or3", "or3-ppn", "or3-pnn", "or3-nnn", "differ", "cut")),
        *(("paper", piece) for piece in ("or4", "solder")),
    ],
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
    assert "end:E  |  wire:EW  |  end:W" in Path("stray.svg").read_text()


def test_an_incomplete_set_is_refused_with_what_it_lacks(run):
    own_set(keep=lambda tile: not tile.name.startswith("or3"))
    assert "lacks these tiles: or, or exactly-one, on NES or NSW" in run("--to nurikabe --tiles own.txt", CUBE).err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tileset 2", "tileset 3", "line 1: this tile format needs a newer release"),
        ("pitch 12", "pitch twelve", "line 4: pitch must be"),
        ("ports=EW", "ports=EX", r"line \d+: ports must be"),
        ("\n.............\n", "\n......\n", r"line \d+: the rows of blank differ"),
        ("\n.............\n", "\n......x......\n", "tile blank: in its clues, 'x' has no meaning"),
    ],
)
def test_a_malformed_tile_file_gets_its_place(run, old, new, message):
    own_set()
    Path("own.txt").write_text(Path("own.txt").read_text().replace(old, new, 1))
    with pytest.raises(reductions.InputError, match=f"own.txt.*{message}"):
        reductions.reduce([[1]], "nurikabe", tiles="own.txt")


@pytest.mark.parametrize(
    ("to", "argued"), [("akari", False), ("norinori", False), ("lits", False), ("tilepaint", True)]
)
def test_the_command_says_what_is_argument(run, to, argued):
    status, out, _ = run("gadgets prove", to)
    assert (status, "argued" in out) == (0, argued)


@pytest.mark.parametrize("word", ["clause", "splitter", "crossing", "splitter:NES", "turn", "true"])
def test_a_tile_can_be_named_by_its_role(run, word):
    assert run("gadgets show nurikabe18", word).out.startswith("tile ")
