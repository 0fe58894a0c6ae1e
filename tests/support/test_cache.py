"""What is kept on disk saves work, and never changes a result."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from common import CUBE, ROOT, thorough

import gadgets
from reductions.constructions.registry import design_of
from reductions.puzzles.catalogue import PUZZLES
from reductions.puzzles.reasoning.deducing import Reasoner
from reductions.support import cache, parallel
from reductions.teaching import lesson_gadgets
from reductions.teaching.explainer import Explainer
from reductions.teaching.homework import from_gadgets, sheets
from reductions.tiles.proof.window import proving

pytestmark = pytest.mark.usefixtures("nothing_proved")
RECALLED = "from the cache, which an empty REDUCTIONS_CACHE turns off, an earlier proof"
LIKE_AKARI = """
from reductions.puzzles.akari import Akari
from reductions.rules import rule

class Lamps(Akari):
    name = "lamps"
"""
NO_BULB = """
    @rule("none", "There is no bulb.")
    def none(self, board, bulb):
        return bulb
"""


def files():
    return sorted(cache.folder().iterdir())


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"{name} ran again"))


def test_a_second_audit_proves_nothing_but_gadgets_prove_does(run, monkeypatch):
    run("--to akari -o cube.json", CUBE)
    first = run("audit cube.json")
    monkeypatch.setattr(proving, "proved", [])
    asked = []
    monkeypatch.setattr(proving, "_window_faults", lambda stamper: asked.append(stamper.tiles.name) or [])
    second = run("audit cube.json")
    assert (second.status, first.status, asked) == (0, 0, [])
    assert "trusted:" not in first.out
    assert second.out == first.out.replace("checked: the tiles used", f"trusted: {RECALLED} of the tiles used")
    for _ in range(2):
        proving.proved.clear()
        run("gadgets prove minesweeper6 -q")
    assert asked == ["minesweeper6"] * 2


def test_a_proof_does_not_outlive_its_tiles_or_its_rules(run):
    text = gadgets.dump(gadgets.load("akari")).replace("puzzle akari", "puzzle lamps")
    Path("set.txt").write_text(text)
    Path("faulty.txt").write_text(text.replace("\n#.1.##  #@1.##", "\n#.#.##  #@1.##"))
    Path("lamps.py").write_text(LIKE_AKARI)
    command = "--to lamps --plugin lamps.py -e a --tiles"
    assert [run(command, name).status for name in ("set.txt", "faulty.txt", "faulty.txt")] == [0, 2, 2]
    del PUZZLES["lamps"]
    Path("lamps.py").write_text(LIKE_AKARI + NO_BULB)
    assert "is faulty" in run(command, "set.txt").err


@thorough
@pytest.mark.parametrize("damage", [b"", b"\n", b"\xff\0", "cut", "swapped", "folder"])
def test_a_damaged_cache_gives_the_same_lesson(run, damage):
    lesson = run("explain --to minesweeper -e a|~b")
    contents = [file.read_bytes() for file in files()]
    for file, own, other in zip(files(), contents, [*contents[1:], contents[0]]):
        file.unlink()
        file.mkdir() if damage == "folder" else file.write_bytes(
            {"cut": own[:-1], "swapped": other}.get(damage, damage)
        )
    assert (run("explain --to minesweeper -e a|~b"), lesson.status, len(contents) > 1) == (lesson, 0, True)


def test_a_lesson_is_the_same_warm_or_without_a_cache_or_on_two_cores(run, monkeypatch, two_cores):
    command = "explain --to akari -e a|~b"
    monkeypatch.setattr(lesson_gadgets, "_WORTH_ALL_CORES", 10**9)
    with monkeypatch.context() as changed:
        Path("file").touch()
        lessons = [changed.setenv("REDUCTIONS_CACHE", name) or run(command) for name in ("", "file")]
    assert list(Path().iterdir()) == [Path("file")]
    monkeypatch.setattr(lesson_gadgets, "_WORTH_ALL_CORES", 0)
    lessons.append(run(command))
    forbid(monkeypatch, Reasoner, "__init__")
    assert lessons == [run(command)] * 3


@thorough
def test_sheets_are_the_same_without_a_cache_or_on_two_cores(run, monkeypatch, two_cores):
    def made():
        from_gadgets._explainer.cache_clear()
        assert run("worksheet --to minesweeper --students 3 -o s.tex --key k.csv --force").status == 0
        return Path("s.tex").read_text(), Path("k.csv").read_text()

    parallel.shared_pool().stop()  # an earlier test's worker has that test's cache
    monkeypatch.setattr(sheets, "_WORTH_TWO_CORES", 0)
    with monkeypatch.context() as changed:
        changed.setenv("REDUCTIONS_CACHE", "")
        alone = made()
    forbid(monkeypatch, Explainer, "_catch_up")  # the other core argues about the gadgets
    assert made() == alone


def test_an_argument_is_the_same_whatever_part_of_it_was_kept(monkeypatch):
    tiles = gadgets.load("nurikabe12")
    _, specimen = design_of(tiles).specimen([tiles], "clause", frozenset())

    def lines(count):
        explainer = Explainer(specimen)
        return [explainer.explain(row).lines() for row in list(specimen.painted)[:count]]

    lines(3)
    partly_kept = lines(8)
    monkeypatch.setenv("REDUCTIONS_CACHE", "")
    assert partly_kept == lines(8)


def test_only_an_old_version_of_ours_is_cleared_out():
    root = cache.folder().parent
    folders = [root / name for name in ("version-" + "0" * 16, "version-" + "1" * 16, "version-mine")]
    for folder in folders:
        folder.mkdir(parents=True)
    for folder in folders[::2]:
        os.utime(folder, (0, 0))
    cache.keep("key", 1)
    assert [folder.exists() for folder in folders] == [False, True, True]


@pytest.mark.parametrize("package", ["reductions", "gadgets"])
def test_a_process_that_stays_open_over_an_upgrade_files_nothing(tmp_path, package):
    for name in "reductions", "gadgets":
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))

    def kept_after(change):
        code = f"import gadgets, reductions.support.cache as c; {change}; c.keep('key', 1); print(c.recall('key', int))"
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip()

    assert kept_after(f"print('# new', file=open('{package}/__init__.py', 'a'), flush=True)") == "None"
    assert not (tmp_path / "cache").exists()
    assert kept_after("pass") == "1"
