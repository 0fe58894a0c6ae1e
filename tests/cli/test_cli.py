import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from common import CUBE, LINKED, NAMES, ROOT, SMALL

import reductions

REDUCE = [sys.executable, "-m", "reductions"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")


@pytest.mark.parametrize("to", NAMES)
def test_there_and_back(run, to):
    solved = "solved.pzprv3" if to in LINKED else "solved.txt"
    assert run(f"--to {to.upper()} --model '1 -2 -3 4' -o s.json -o {solved}", CUBE)[:2] == (0, "")
    assert run("decode s.json", solved)[:2] == (0, "v 1 -2 -3 4 0\n")
    assert run("solve s.json --count")[:2] == (0, "9\n")
    assert "not unique" in run("solve -o found.txt", solved).err
    assert reductions.read(CUBE).broken(map(int, run("decode s.json found.txt").out.split()[1:-1])) == []
    stats = json.loads(run(f"--to {to} --format stats", CUBE).out)
    assert {"puzzle": to, "variables": 4, "clauses": 4, "planar": True, "crossings": 0}.items() <= stats.items()
    assert (stats["height"], stats["width"]) == reductions.load("s.json").puzzle.shape


def test_the_answer_no_exits_1(run):
    status, out, err = run("--to nurikabe --model '-1 -2 -3 4' -o b.txt", CUBE)
    assert (status, out, Path("b.txt").exists()) == (1, "", False)
    assert "clause 1 on line 3, (x1 ∨ x2 ∨ x3)" in err
    assert run("--to kakuro --solved -e 'a & ~a'").status == 1
    run("--to kakuro -e 'a & ~a' -o s.json")
    assert run("solve s.json") == (1, "", "no solution\n")
    assert run("solve s.json --count")[:2] == (1, "0\n")
    assert run("decode s.json s.json").status == 1
    status, out, _ = run("check s.json")
    assert status == 1
    assert out.startswith("digits: Every white cell holds a digit from 1 to 9. Broken at")


def test_undecided_exits_3(run):
    run("--to tilepaint -o s.json", CUBE)
    assert run("solve s.json --count --limit 4")[:2] == (3, "4\n")
    assert run("solve s.json --count --limit 9")[:2] == (0, "9\n")
    assert run("solve s.json --timeout 0")[:2] == (3, "")


def test_decoding_names_triples_and_variables(run):
    run("--to norinori --model '-1 2 -3 4 5 -6 -7' -o s.json --effort 0", SMALL / "iwamoto-ide.3dm")
    assert run("decode s.json s.json").err == "triples 2 (1 2 3), 4 (2 3 1), 5 (3 1 2)\n"
    run("--to lits -e 'rain -> wet' --model rain=0,wet=1 -o s.json")
    assert run("decode s.json s.json").err == "rain=0,wet=1\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--to sudoku -e a", "'sudoku' is not one of the puzzles"),
        ("--to lits", "either a file or -e"),
        ("f.cnf", "Missing option '--to'"),
        ("--to lits missing.cnf", "missing.cnf: cannot read it"),
        ("--to lits .", "cannot read it"),
        ("--to lits f.cnf -o b.docx", "b.docx: the suffix"),
        ("--to lits f.cnf -o b.txt -o nowhere/b.svg", "its folder does not exist"),
        ("--to lits in.txt -o ./in.txt", "this is an input"),
        ("--to lits f.cnf --without connected", "LITS cannot be played without"),
        ("--to lits f.cnf --tiles kakuro3", "is for kakuro"),
        ("--to tilepaint f.cnf --tiles none", "neither a file nor one of the tile sets"),
        ("--to heyawake f.cnf --tiles paper --without connected", "exact only with all rules"),
        ("--to lits f.cnf --max-cells 5", "over the size limit of 5"),
        ("--to lits f.cnf --effort nan", "not a number"),
        ("--to lits f.cnf --model 1 --solved", "only one of"),
        ("verfy --to lits f.cnf", "did you mean 'verify'"),
        ("solve f.cnf", "f.cnf, line 1: this is not a board"),
        ("solve https://puzz.link/p?sudoku/9/9/", "'sudoku' is not one of"),
        ("audit f.cnf", "not a saved reduction"),
        ("sparse lits 4 4", "no construction"),
        ("generate --to lits --solutions 9 --size 3 -o set", "larger --size"),
        ("gadgets show lits nand", "has no tile 'nand'"),
        ("gadgets find lits split", "needs a pattern"),
        ("gadgets discover kakuro -o set.txt", "has sums"),
        ("gadgets discover akari --need nand -o set.txt", "'nand' is neither rows"),
        ("solve --plugin none.py f.cnf", "none.py: cannot read it"),
        ("gadgets find kakuro 01,1", "one value for each"),
        ("worksheet --to lits -o s.tex --key s.tex", "a file of its own"),
        ("explain --to lits f.cnf -o l.pdf", "written as .html"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(run, line, cause):
    for name in "f.cnf", "in.txt":
        Path(name).write_text("1 0\n")
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"f.cnf": "1 0\n", "in.txt": "1 0\n"}


def test_one_failing_output_leaves_the_others_as_they_were(run):
    Path("b.txt").write_text("old")
    Path("b.svg").mkdir()
    assert run("--to lits -e a -o b.txt -o b.svg").status == 2
    assert (Path("b.txt").read_text(), len(list(Path().iterdir()))) == ("old", 2)


def test_pipes():
    board = subprocess.run([*REDUCE, "--to", "kakuro", "-"], input=CUBE.read_bytes(), capture_output=True).stdout
    assert subprocess.run([*REDUCE, "solve", "-", "--count"], input=board, capture_output=True).stdout == b"9\n"
    command = [*REDUCE, "--to", "lits", "--effort", "0", ROOT / "formulas/mesh/mesh-100.cnf"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read().count(b"\n")) == (0, 1)


def on_a_terminal(*args, until=None, **env):
    """Runs `reduce`. Once `until` shows, it gets Ctrl-C."""
    leader, follower = os.openpty()
    env = os.environ | {"COLUMNS": "80", "TERM": "xterm", "NO_COLOR": ""} | env
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # even if the tests were started deaf to it
    with subprocess.Popen(
        [*REDUCE, *args], stdout=follower, stderr=follower, env=env, preexec_fn=hear_ctrl_c
    ) as process:
        os.close(follower)
        seen = b""
        try:
            while chunk := os.read(leader, 4096):
                seen += chunk
                if until and until in seen:
                    process.send_signal(signal.SIGINT)
                    until = None
        except OSError:  # how Linux says that the terminal has closed
            process.wait()
        finally:
            process.kill()
    os.close(leader)
    return process.returncode, seen.decode()


@posix_only
def test_a_terminal_gets_a_summary_of_a_wide_board_and_colour_unless_refused():
    status, seen = on_a_terminal("--to", "nurikabe", CUBE)
    erased = seen.count("\x1b[1A\x1b[2K")  # on a busy machine the spinner shows, and then takes its line back
    assert (status, seen.count("\n") - erased) == (0, 3)
    assert "-o board.svg" in seen
    assert "reductions text 1" in on_a_terminal("--to", "tilepaint", CUBE)[1]
    assert "\x1b[" in on_a_terminal("check", "missing")[1]
    assert "\x1b[" not in on_a_terminal("check", "missing", NO_COLOR="1")[1]


@posix_only
def test_progress_shows_and_ctrl_c_stops_the_solver(tmp_path):
    holes = range(13)
    clauses = [[13 * pigeon + hole + 1 for hole in holes] for pigeon in range(14)]
    clauses += [[-(13 * a + hole + 1), -(13 * b + hole + 1)] for hole in holes for a in range(14) for b in range(a)]
    reductions.reduce(clauses, "tilepaint").save(tmp_path / "s.json")
    status, seen = on_a_terminal("solve", tmp_path / "s.json", until=b"solving")
    assert status in (130, -signal.SIGINT)  # a shell shows both as 130; Python picks the second during an import
    assert "interrupted" in seen
    assert "Traceback" not in seen


def test_what_a_newcomer_types_first(run):
    assert run("help") == run("--help")
    assert "--probe" in run("help gadgets table").out
    assert all(f"{name}: " in run("list").out for name in NAMES)
    assert "run: reduce --to nurikabe 'my f.cnf'" in run("Nurikabe 'my f.cnf'").err
    assert "one of nurikabe, kakuro" in run("verify -e a").err
    assert run("help nothing").status == 2
