"""Whole sets from the rules alone, and what is said when there is none."""

from dataclasses import replace
from pathlib import Path

import pytest
from support import CUBE, SMALL, sample, thorough

import gadgets
from reductions.cli import searching
from reductions.puzzles import PUZZLES
from reductions.search.attempts import Failure
from reductions.search.problem import Problem
from reductions.search.template import plain_symbols

CROWDED = """
from reductions import SymbolPuzzle
from reductions.rules import rule

class Crowded(SymbolPuzzle):
    name = "crowded"
    alphabet = open = "."

    @rule("all", "All cells are shaded.")
    def everywhere(self, board, shaded):
        return ~shaded

    @rule("apart", "No two shaded cells touch.")
    def apart(self, board, shaded):
        return shaded & (shaded.around() > 0)
"""


@pytest.mark.parametrize(
    ("name", "kinds"), [("akari", "#.#####"), ("minesweeper", "*" + "?" * 10), ("mosaic", "." * 11)]
)
def test_symbols_are_of_one_kind_if_no_neighbour_can_tell_them_apart(name, kinds):
    assert "".join(PUZZLES[name].alphabet[plain] for plain in plain_symbols(Problem(PUZZLES[name]))) == kinds


@thorough
@pytest.mark.parametrize(
    ("puzzle", "options", "pitch"),
    [
        ("minesweeper", "--only-needed", 4),
        ("akari", "--pitch 5 --only-needed", 5),
        ("shakashaka", "--pitch 6 --only-needed", 6),
        ("slitherlink", "--pitch 7 --only-needed", 7),
    ],
)
def test_a_whole_set_is_discovered(run, puzzle, options, pitch):
    status, out, _ = run(f"gadgets discover {puzzle} {options} -o found.txt")
    assert (status, out.endswith(f"at pitch {pitch}, proved\n")) == (0, True)
    assert Path("found.txt").read_text().startswith(f"; Found by: reduce gadgets discover {puzzle} {options} -o found")
    for path, count in (CUBE, 9), (SMALL / "clash.cnf", 0):
        assert run(f"verify --to {puzzle} --tiles found.txt", path).out.startswith(f"equal: {count} models")


@pytest.mark.parametrize("jobs", sample([1, 2], [1]))
def test_a_failure_names_the_blank_and_the_rules_in_its_way(run, jobs):
    Path("crowded.py").write_text(CROWDED)
    status, out, err = run(f"gadgets discover crowded --plugin crowded.py --pitch 3 --jobs {jobs} -o found.txt")
    assert (status, out, Path("found.txt").exists()) == (3, "", False)
    assert err.splitlines()[-1].endswith(
        "pitch 3, a ring: no seam allows blank: no filling is sure to keep all and apart"
    )


def test_a_set_that_the_proof_refuses_is_kept_with_a_picture(run, monkeypatch):
    tiles = gadgets.parse(gadgets.dump(gadgets.load("akari")).replace("\n#.1.##  #@1.##", "\n#.#.##  #@1.##"))
    failure = Failure("its tiles fail the proof", 0, refused=replace(tiles, name="found"))
    monkeypatch.setattr(searching.whole_set.Discovery, "run", lambda *_, **__: failure)
    Path("found-refused.txt").write_text("mine")
    status, _, err = run("gadgets discover akari -o found.txt")
    assert (status, Path("found-refused.txt").read_text()) == (3, "mine")
    assert "found-refused-2.svg shows its fault" in err
    assert run("gadgets prove found-refused-2.txt").status == 1
