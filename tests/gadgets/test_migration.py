"""Tile files as they were released, one of each dialect."""

import gzip
from dataclasses import replace
from pathlib import Path

import pytest
from common import CUBE, DATA, thorough

import gadgets

RELEASED = {path.name.removesuffix(".txt.gz"): path for path in (DATA / "release-2" / "tilesets").iterdir()}
ADDED_SINCE = {"fivecells": 2}  # tiles, at the end of the file


def released(name):
    return gzip.decompress(RELEASED[name].read_bytes()).decode()


def without_aliases(tiles):
    notes = {name: {k: v for k, v in piece.notes.items() if k != "also"} for name, piece in tiles.pieces.items()}
    return replace(tiles, pieces={name: replace(piece, notes=notes[name]) for name, piece in tiles.pieces.items()})


@pytest.mark.parametrize("name", sorted(RELEASED.keys() - {"lits"}))
def test_a_released_set_opens_as_the_one_that_is_shipped(name):
    opened, shipped = gadgets.parse(released(name)), without_aliases(gadgets.load(name))
    assert opened == replace(shipped, listed=shipped.listed[: len(shipped.listed) - ADDED_SINCE.get(name, 0)])


@pytest.mark.parametrize("name", ["nurikabe12", "kakuro4", "norinori", "lits10", "fivecells", "akari"])
def test_the_dialect_of_a_plug_in_is_told_from_its_file(name):
    shipped = gadgets.load(name)
    own = gadgets.parse(released(name).replace(f"puzzle {shipped.puzzle}", "puzzle own").replace("\n", "\r\n"))
    assert [tile.picture for tile in own.listed] == [
        tile.picture for tile in shipped.listed[: len(shipped.listed) - ADDED_SINCE.get(name, 0)]
    ]


@thorough
@pytest.mark.parametrize("name", ["norinori", "akari"])
def test_a_users_old_file_without_fillings_compiles(run, name):
    head, tiles = released(name).replace(f"name {name}", "name own").split("tile blank")
    bare = [line if line.startswith("tile") else line.split("  ")[0] for line in tiles.splitlines()]
    Path("own.txt").write_text(head + "tile blank" + "\n".join(bare))
    assert run(f"verify --to {name} --tiles own.txt", CUBE).out.startswith("equal: 9 models")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("kakuro4", "###13  ###13", "###1x  ###13", "tile true:E: 'x' has no meaning"),
        ("kakuro4", "pitch 5", "pitch 6", "at pitch 6 a picture is 6 by 6"),
        ("kakuro4", "links 2,12", "links 9,12", "a link must lie within the tiles"),
        ("norinori", "piece right", "piece left", "the frame needs the pieces"),
        ("norinori", "ccce  ...#\n", "", "do not fit round a tile"),
        ("nurikabe12", "pitch 12", "pitch x", "line 6: pitch must be"),
    ],
)
def test_a_damaged_old_file_gets_its_cause(name, old, new, cause):
    with pytest.raises(gadgets.TileError, match=cause):
        gadgets.parse(released(name).replace(old, new, 1))


def test_a_released_file_of_version_2_opens_whole():
    text = gzip.decompress((DATA / "release-3/tilesets/creek.txt.gz").read_bytes()).decode()
    assert gadgets.dump(gadgets.parse(text)).strip() == text.strip()
