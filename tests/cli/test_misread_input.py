"""Input that is easy to misread, and verdicts that are easy to get wrong. Each row of its EXPECTED.tsv is held here."""

import csv
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from common import DATA, require, thorough, wait_until

import reductions
from reductions.checks import ganak

FOLDER = DATA / "misread"
with (FOLDER / "EXPECTED.tsv").open(encoding="utf-8") as file:
    COMMANDS = {row[0]: row[1] for row in list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]}

# The exit code, and a pattern for all that is printed.
RESULTS = {
    "proofs/lits-pocket.txt": (3, "^mylits: undecided"),
    "proofs/lits-pocket.json": (3, "^undecided: .*verify"),
    "proofs/bigclue-cut.txt": (0, r"\n1 +1\n"),
    "formulas/percent.cnf": (2, "line 5: clauses follow the %.*--lenient"),
    "formulas/truncated.cnf": (2, "line 1: the header promises 3 clauses.*--lenient"),
    "formulas/projection.cnf": (2, "line 2: .*projected.*--lenient"),
    "formulas/projected-header.cnf": (2, "line 3: .*projected.*--lenient"),
    "formulas/multiplier.cnf": (2, "line 3: .*factor.*--lenient"),
    "formulas/bare-counts.cnf": (2, "line 1: there is no header.*counts.*--lenient"),
    "formulas/prime-not.txt": (2, "b' may be a name or not b"),
    "formulas/overbar-not.txt": (2, "ē may be a name or not e"),
    "formulas/caret-and.txt": (2, '"and" or "xor"'),
    "formulas/tight-v.txt": (2, "AvB may be a name or A or B"),
    "formulas/spaced-v.txt": (0, "^equal: 4 models"),
    "formulas/latex.txt": (0, "^equal: 4 models"),
    "formulas/functions.txt": (0, "^equal: 3 models"),
    "formulas/definitions.txt": (0, "^equal: 4 models"),
    "formulas/differ.bench": (0, "^equal: 2 models"),
    "formulas/stray-byte.cnf": (0, "Windows-1252 is assumed"),
    "boards/mines-total.txt": (0, "^1\n"),
    "boards/mines-link.url": (0, "^1\n"),
    "boards/variant-file.url": (2, "marked as a variant.*--lenient"),
    "boards/mines-holes.txt": (2, "line 2: .*holes are not supported"),
    "boards/lits-holes.txt": (2, "line 3: .*holes are not supported"),
    "boards/tatham-id.txt": (2, "game ID of Simon Tatham's"),
    "marking/non-answers.csv": (0, "0 right, 0 wrong, 30 blank, 6 unreadable"),
    "marking/canvas-points.csv": (0, ": 6 right, 0 wrong, 0 blank, 0 unreadable\n"),
    "marking/column-missed.csv": (0, ": 6 right, 0 wrong, 0 blank, 0 unreadable\n"),
    "marking/repeated-column.csv": (0, ": 6 right, 0 wrong, 0 blank, 0 unreadable\n"),
    "marking/moodle-names.csv": (0, "(?s)0,Student One,1a.*1,Student Two,5.*: 12 right"),
    "marking/resubmitted.csv": (0, "(?s)2,2,1,right.*the later one counts.*line 2 has '3'.*: 12 right"),
    "marking/student-notation.csv": (0, r"(?s)~\(A \^ B\),0,unreadable.*A' \+ B',1,right"),
    "marking/joined.csv": (2, "line 1: a part in UTF-8 starts here, and other lines are not; if files were joined"),
    "marking/cp1250.csv": (0, "Windows-1252 is assumed"),
    "marking/macroman.csv": (0, "Windows-1252 is assumed"),
    "platforms/names.txt": (0, r"(?s)S\{\\o\}ren.*\\Delta.*\{\\L\}\\'\{o\}d\\'\{z\}"),
}
WITH_OPTIONS = {
    ("formulas/projection.cnf", "--lenient"): "^equal: 7 models",
    ("formulas/projected-header.cnf", "--lenient"): "^equal: 4 models",
    ("formulas/multiplier.cnf", "--lenient"): "^equal: 3 models",
    ("boards/variant-file.url", "--lenient"): "^reductions text 1: nurikabe",
    ("marking/cp1250.csv", "--encoding cp1250"): "0,Łukasz Dvořák,4",
    ("marking/macroman.csv", "--encoding mac-roman"): "0,Müller,4,¬A v B,1,right",
}
SCRIPTS = {
    "formulas/cnfgen-unused.py": "^6\n",
    "formulas/pysat-formula.py": "WrongTypeError: a formula is a list of clauses",
    "platforms/windows_args.py": "^equal: 3 models",
    "platforms/windows_jobs.py": "^started",
}


def test_every_row_has_its_test():
    assert COMMANDS.keys() == {*RESULTS, *SCRIPTS, "formulas/hard.cnf", "boards/digits.json"}


@pytest.mark.parametrize(
    ("name", "options", "status", "pattern"),
    [(name, "", *result) for name, result in RESULTS.items()] + [(*key, 0, it) for key, it in WITH_OPTIONS.items()],
)
def test_a_command(run, monkeypatch, name, options, status, pattern):
    monkeypatch.chdir(FOLDER)
    command = COMMANDS[name].removeprefix("reduce ").replace("FILE", name).replace(" key", " marking/key")
    result = run(f"{command} {options}")
    assert result.status == status
    assert re.search(pattern, result.out + result.err), result


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script(name):
    command = [sys.executable, FOLDER / name, *shlex.split(COMMANDS[name])[2:]]
    result = subprocess.run(command, capture_output=True, text=True)
    assert re.search(SCRIPTS[name], result.stdout + result.stderr)


def test_the_board_with_the_pocket_has_no_solution():
    reduction = reductions.load(FOLDER / "proofs/lits-pocket.json")
    assert (len(list(reductions.models(reduction.formula))), list(reductions.solutions(reduction.puzzle))) == (8, [])
    assert reductions.verify(reduction).verdict == "different"


def test_digits_and_clues_survive_the_text_format(run):
    reductions.load_plugin(FOLDER / "boards/digits.py")
    assert run("solve -o s.txt -o s.json", FOLDER / "boards/digits.json").status == 0
    assert run("check s.txt").out.startswith("solved")
    assert reductions.read_board("s.txt") == reductions.read_board("s.json")


def processes_of(group):
    stats = (path.read_text().rpartition(")")[2].split() for path in Path("/proc").glob("[0-9]*/stat") if path.exists())
    try:
        return sum(int(stat[2]) == group and stat[0] != "Z" for stat in stats)
    except OSError:  # one ended as it was read
        return processes_of(group)


@thorough
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_the_counter_ends_with_its_command(name):
    require(ganak.is_installed(), "the count extra")
    command = [
        sys.executable,
        "-m",
        "reductions",
        "verify",
        "--count",
        "--to",
        "tilepaint",
        FOLDER / "formulas/hard.cnf",
    ]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as process:
        try:
            assert wait_until(lambda: processes_of(process.pid) == 3)
            time.sleep(1)  # so that Ganak is at work
            process.send_signal(getattr(signal, name))
            assert wait_until(lambda: processes_of(process.pid) == 0)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
