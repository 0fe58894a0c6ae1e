"""`discover --from`: drawn tiles are kept, and their set is completed. Chocona's is tested with the docs."""

from dataclasses import replace
from pathlib import Path

import pytest
from common import CUBE, PLUGINS, SMALL, sample, thorough

import gadgets
from reductions.layout.offers import Offers
from reductions.tiles.search.wishes import still_needed

ONE_OF_EACH = ["end", "true:N", "wire", "turn", "not", "splitter", "clause"]
CHOCONA = f"--plugin {PLUGINS / 'chocona.py'}"


def draw(name, words, has_fillings=True):
    tiles = gadgets.load(name)
    listed = [tiles[word] if has_fillings else replace(tiles[word], fillings=()) for word in ("blank", *words)]
    Path("drawn.txt").write_text(gadgets.dump(replace(tiles, symmetries=(), listed=tuple(listed))))
    return listed


@pytest.mark.parametrize(
    ("puzzle", "name", "words", "has_fillings"),
    [
        ("minesweeper", "minesweeper", [], True),
        pytest.param("minesweeper", "minesweeper", ["wire", "clause"], False, marks=thorough),
        pytest.param("slitherlink", "slitherlink", ONE_OF_EACH, True, marks=thorough),
        pytest.param("nurikabe", "nurikabe12", ONE_OF_EACH, True, marks=thorough),
    ],
)
def test_a_set_is_completed_and_keeps_what_was_drawn(run, puzzle, name, words, has_fillings):
    drawn = draw(name, words, has_fillings)
    assert run(f"gadgets discover {puzzle} --from drawn.txt --only-needed -o set.txt").status == 0
    tiles = gadgets.parse(Path("set.txt").read_text()).tiles
    assert [tiles[tile.code].picture for tile in drawn] == [tile.picture for tile in drawn]
    for path, count in (CUBE, 9), (SMALL / "clash.cnf", 0):
        assert run(f"verify --to {puzzle} --tiles set.txt", path).out.startswith(f"equal: {count} models")


@thorough
def test_what_is_missing_is_named_and_the_rest_is_kept(run):
    draw("akari", ONE_OF_EACH)
    status, _, err = run("gadgets discover akari --from drawn.txt --only-needed --steps 1 -o set.txt")
    partial = gadgets.parse(Path("set-partial.txt").read_text())
    assert (status, Path("set.txt").exists(), len(partial.listed) > 8) == (3, False, True)
    assert all(tile.label in err.splitlines()[-1] for (tile,) in still_needed(partial))
    assert run("gadgets prove set-partial.txt").status == 0


@pytest.mark.parametrize("name", sample(["minesweeper", "tapa"], ["minesweeper"]))
def test_nothing_is_still_needed_just_if_the_set_compiles(name):
    whole = gadgets.load(name)
    groups = {(tile.role, tile.ports) for tile in whole.tiles.values()} - {("blank", "")}
    for lost in [None, *groups, *({role for role, _ in groups})]:
        tiles = whole.only(code for code, it in whole.tiles.items() if lost not in (it.role, (it.role, it.ports)))
        assert bool(still_needed(tiles)) == bool(Offers.of(tiles.tiles).lacking()), lost


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("", "", "wire:EW          00:1 01:0 10:0 11:1"),
        ("...1.....................1.", "...2.....................1.", "it has 0 fillings and should have 2"),
        ("rows=00,11", "rows=01,10", "fault"),
    ],
    ids=["right", "a wrong number", "wrong rows"],
)
def test_a_first_tile_is_checked_without_free_ends(run, old, new, message):
    Path("wire.txt").write_text((PLUGINS / "chocona-wire.txt").read_text().replace(old, new))
    status, out, _ = run(f"gadgets prove wire.txt {CHOCONA}")
    assert (status, message in out) == (int(bool(old)), True), out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("akari", "not square tiles for akari"), ("minesweeper --pitch 9", "have the pitch 4, not 9")],
)
def test_drawn_tiles_that_do_not_fit_are_refused(run, arguments, message):
    draw("minesweeper", [])
    status, _, err = run(f"gadgets discover {arguments} --from drawn.txt -o set.txt")
    assert (status, message in err) == (2, True)
    assert "will not be written over" in run("gadgets discover minesweeper --from drawn.txt -o drawn.txt").err


def test_no_warning_names_a_tile_that_every_set_needs(run):
    err = run(f"--to chocona {CHOCONA} --tiles {PLUGINS / 'chocona.txt'} -e a --format stats").err
    assert not {"split", "turn", "wire", "not", "end", "one3"} & {word.split(":")[0] for word in err.split()}
