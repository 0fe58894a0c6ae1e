"""Puzzles from outside the package. docs/adding-a-puzzle.md, which test_docs.py runs, goes the whole way."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from common import CUBE, thorough

import gadgets

ROOKS = """\
from reductions import SymbolPuzzle
from reductions.rules import rule


class Rooks(SymbolPuzzle):
    name = "rooks"
    alphabet = "#."
    open = "."

    @rule("one-each", "Each stretch of a row or column has one rook.")
    def one_each(self, board, rook):
        white = board["."]
        return white & ((white.across().total(rook) != 1) | (white.down().total(rook) != 1))
"""
BOARD = "reductions text 1: rooks, 3 rows, 3 columns, all rules\n"


@pytest.fixture
def rooks(run):
    Path("rooks.py").write_text(ROOKS)
    board = {"height": 3, "width": 3, "symbols": ["..."] * 3}
    Path("board.json").write_text(json.dumps({"format": 1, "puzzle": "rooks", "without": [], "board": board}))


@pytest.mark.usefixtures("rooks")
def test_rules_alone_give_solve_check_text_json_and_pictures(run):
    assert run("solve board.json --count --plugin rooks.py")[:2] == (0, "6\n")
    assert run("--plugin rooks.py solve board.json -o s.txt -o s.json -o s.svg -o s.tex").status == 0
    assert Path("s.txt").read_text().startswith(BOARD)
    assert [run("check --plugin=rooks.py", name).status for name in ("s.txt", "s.json", "board.json")] == [0, 0, 1]
    assert run("check board.json --plugin rooks.py").out.startswith("one-each: Each stretch")


@pytest.mark.usefixtures("rooks")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--to rooks -e a", "Rooks has no tiles; --tiles takes a tile file, which `reduce gadgets discover rooks`"),
        ("gadgets prove rooks", "Rooks has no tiles"),
        ("generate --to rooks -o set", "Rooks has no tiles"),
        ("solve board.json --format url", "Rooks has no codec for a puzz.link URL"),
        ("solve https://puzz.link/p?rooks/3/3/", "Rooks has no codec"),
        ("gadgets discover rooks -o rooks.py", "this is an input"),
    ],
)
def test_what_a_puzzle_lacks_is_said(run, line, cause):
    status, out, err = run(line, "--plugin", "rooks.py")
    assert (status, out, cause in err) == (2, "", True), err


@pytest.mark.usefixtures("rooks")
def test_a_data_file_does_not_load_code(run):
    assert "'rooks' is not one of the puzzles" in run("solve board.json").err


@pytest.mark.usefixtures("rooks")
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Rooks(SymbolPuzzle):", "class Rooks(SymbolPuzzle)", "line 5: SyntaxError"),
        ("import rule", "import rules", "line 2: ImportError"),
        ('board["."]', 'board["o"]', "line 12: TypeError: 'o' is not one of the puzzle's symbols"),
        ("white & (", "white and (", "line 13: TypeError: a rule speaks of all cells at once"),
        ("        return white", "        white", "line 10: the rule 'one-each' must return a mask"),
        ('    alphabet = "#."\n', "", "line 5: TypeError: Rooks needs an `alphabet`"),
        ('"rooks"', '"akari"', "the name 'akari' is taken"),
        ('    name = "rooks"\n', "", "it defines no puzzle"),
        ("\n\nclass", "raise SystemExit(0)\n\nclass", "line 3: SystemExit"),
        (
            "    @rule",
            "    def tuned_solver(self, sat):\n        return 1 / 0\n\n    @rule",
            "line 11: ZeroDivisionError",
        ),
    ],
)
def test_a_faulty_plugin_gets_its_line(run, old, new, message):
    Path("rooks.py").write_text(ROOKS.replace(old, new))
    status, out, err = run("solve board.json --plugin rooks.py")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "rooks.py" in err
    assert message in err


@pytest.mark.usefixtures("rooks")
def test_an_installed_package_needs_no_option():
    Path("rooks-1.dist-info").mkdir()
    Path("rooks-1.dist-info/METADATA").write_text("Name: rooks\nVersion: 1\n")
    Path("rooks-1.dist-info/entry_points.txt").write_text("[reductions.puzzles]\nrooks = rooks:Rooks\n")
    command = [sys.executable, "-m", "reductions", "solve", "board.json", "--count"]
    assert subprocess.check_output(command, env=os.environ | {"PYTHONPATH": "."}) == b"6\n"


@thorough
def test_a_variant_with_a_tile_file_has_all_the_rest(run):
    Path("lamps").mkdir()
    Path("lamps/lamps.py").write_text(
        "from reductions.puzzles.akari import Akari\n\n"
        "class Lamps(Akari):\n    name = 'lamps'\n    tile_file = 'tiles.txt'\n"
    )
    Path("lamps/tiles.txt").write_text(gadgets.dump(gadgets.load("akari")).replace("akari", "lamps"))
    plugin = "--plugin", "lamps/lamps.py"
    assert run("verify --to lamps", CUBE, *plugin).out.startswith("equal: 9 models")
    assert run("--to lamps -o s.json", CUBE, *plugin).status == 0
    assert run("audit s.json", *plugin).out.startswith("accepted")
    assert run("generate --to lamps --size 3 -o set", *plugin).status == 0
    assert run("solve set/lamps-2-001.txt --count", *plugin).out == "2\n"
    assert run("explain --to lamps -e a -o lesson.html", *plugin).status == 0
    assert run("worksheet --to lamps -o sheet.tex", *plugin).status == 0


def test_an_audit_notices_that_a_plug_ins_rules_have_changed(run):
    source = "from reductions.puzzles.catalogue import PUZZLES\nclass Lamps(PUZZLES['akari']):\n    name = 'lamps'\n"
    Path("lamps.py").write_text(source)
    Path("lamps.txt").write_text(gadgets.dump(gadgets.load("akari")).replace("puzzle akari", "puzzle lamps"))
    assert run("--to lamps --plugin lamps.py --tiles lamps.txt -e a -o a.json").status == 0
    assert json.loads(Path("a.json").read_text())["rules"]["number"] == "f16e27590d22f64e"
    assert (
        "that it was compiled with: open-cells, lit, no-clash and number" in run("audit a.json --plugin lamps.py").out
    )
    weaker = "    @rule('number', 'At most.')\n    def most(self, board, bulb): return bulb.around() > 4\n"
    Path("lamps.py").write_text(f"from reductions.rules import rule\n{source}{weaker}")
    command = [sys.executable, "-m", "reductions", "audit", "a.json", "--plugin", "lamps.py"]
    changed = subprocess.run(command, capture_output=True, text=True)
    assert (changed.returncode, "has changed since this was compiled, in number;" in changed.stdout) == (3, True)
