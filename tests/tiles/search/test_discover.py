"""Whole sets from the rules alone, and what is said when there is none."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from common import CUBE, PLUGINS, SMALL, sample, thorough

import gadgets
import reductions
from reductions.cli import searching
from reductions.puzzles.catalogue import PUZZLES
from reductions.rules.gates import constants
from reductions.tiles.search import rooms
from reductions.tiles.search.attempts import Failure
from reductions.tiles.search.local_tables import split_rules
from reductions.tiles.search.search_space import SearchSpace
from reductions.tiles.search.template import plain_symbols, template_for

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
ONE_A_ROW = """
from reductions import Numbers, Puzzle
from reductions.rules import Groups, rule

class OneARow(Puzzle):
    name = "onearow"
    clues = Numbers()

    @rule("rows", "Each row has one shaded cell.")
    def rows(self, board, shaded):
        return Groups(right=True).total(shaded) != 1
"""


@pytest.mark.parametrize(
    ("name", "kinds"), [("akari", "#.#####"), ("minesweeper", "*" + "?" * 10), ("mosaic", "." * 11)]
)
def test_symbols_are_of_one_kind_if_no_neighbour_can_tell_them_apart(name, kinds):
    assert "".join(PUZZLES[name].alphabet[plain] for plain in plain_symbols(SearchSpace(PUZZLES[name]))) == kinds


@thorough
@pytest.mark.parametrize(
    ("puzzle", "options", "pitch"),
    [
        ("minesweeper", "--only-needed", 4),
        ("akari", "--pitch 5 --only-needed", 5),
        ("shakashaka", "--pitch 6 --only-needed", 6),
        ("slitherlink", "--pitch 6 --only-needed", 6),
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


@pytest.mark.parametrize("name", ["tapa", "creek", "slitherlink"])
def test_tables_say_what_the_gates_say(name):
    space, rng = SearchSpace(PUZZLES[name]), np.random.default_rng(0)
    template = template_for(space, np.pad(np.ones((4, 4), bool), 1))
    tables, verdicts = split_rules(template).tables, set()
    for _ in range(40):
        symbols, bits = rng.integers(space.symbol_count, size=(6, 6)), rng.random((6, 6)) < 0.5
        clues = constants(symbols == np.arange(space.symbol_count)[:, None, None])
        (kept,) = template.keeps_the_rules(symbols[None], bits[None, None], np.ones_like(template.known))
        some = np.indices(kept.shape).sum(axis=0) % 3 == 0
        assert (template.keeps_the_rules(symbols[None], bits[None, None], some) == kept & some).all()
        for cell in map(tuple, np.argwhere(template.known).tolist()):
            assert kept[cell] == all(not tables.clauses(clues, constants(bits), cell, it) for it in template.may_break)
            verdicts.add(kept[cell])
    assert verdicts == {False, True}


def test_a_rule_that_sees_far_has_no_table():
    assert split_rules(template_for(SearchSpace(PUZZLES["akari"]), np.pad(np.ones((4, 4), bool), 1))).tables is None


@thorough
@pytest.mark.parametrize(
    ("puzzle", "options"), [("paintarea", "--pitch 6 --seed 1"), ("chocona", ""), ("regionalakari", "")]
)
def test_a_set_with_regions_is_discovered(run, puzzle, options):
    plugin = f"--plugin {PLUGINS / puzzle}.py"
    assert run(f"gadgets discover {puzzle} {plugin} {options} --only-needed -o found.txt").status == 0
    for path, count in (CUBE, 9), (SMALL / "clash.cnf", 0):
        assert run(f"verify --to {puzzle} {plugin} --tiles found.txt", path).out.startswith(f"equal: {count} ")


@thorough
@pytest.mark.parametrize("name", ["chocona", "aqre", "heyawake", "norinori"])
def test_the_rules_on_rooms_say_what_the_puzzles_own_say(name):
    if name not in PUZZLES:
        reductions.load_plugin(PLUGINS / f"{name}.py")
    kind, rng = PUZZLES[name], np.random.default_rng(0)
    shape = (1, 3) if name == "norinori" else (2, 3)  # no rooms solve a larger Norinori
    space = SearchSpace(kind, frozenset(kind.rulebook.optional))
    template, verdicts = template_for(space, np.ones(shape, bool)), set()
    for _ in range(150):
        symbols = np.zeros(shape, int)
        for cell in np.ndindex(shape):
            trial = symbols.copy()
            trial[cell] = rng.integers(space.symbol_count)
            covered = rooms.is_covered(trial, space.symbols)
            arms = sum(space.symbols[arm][trial].sum() for arm in rooms.ARMS.values())
            symbols = trial if covered.sum() == arms and not trial[covered].any() else symbols
        planes = {plane: values[symbols] for plane, values in space.symbols.items()}
        board = kind(without=space.without, **kind.layers_from(planes | rooms.walls_of(planes)))
        for bits in rng.random((6, *shape)) < rng.choice([0.3, 0.7]):
            is_kept = bool(template.keeps_the_rules(symbols[None], bits[None, None], template.known).all())
            assert is_kept == (not board.violations(bits.astype(np.uint8)))
            verdicts.add(is_kept)
    assert verdicts == {False, True}


def test_a_failure_says_how_far_it_holds(run):
    Path("rows.py").write_text(ONE_A_ROW)
    assert (
        "rows may look further than any tile reaches"
        in run("gadgets discover onearow --plugin rows.py --pitch 3 -o a.txt").err
    )
    assert "with the blank that was guessed" in run("gadgets discover mosaic --pitch 3 -o a.txt").err
    assert "with regions of up to three cells" in run("gadgets discover norinori --pitch 3 -o a.txt").err
