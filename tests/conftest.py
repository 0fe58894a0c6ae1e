import gc
import os
import pickle
import re
import shlex
from functools import partial
from typing import NamedTuple

import pytest
from common import NAMES, SQUARE_SETS
from hypothesis import settings

import gadgets
import reductions
from reductions.cli import main
from reductions.constructions.registry import stamper_of
from reductions.puzzles import catalogue, plugins
from reductions.support import parallel
from reductions.teaching.homework import from_formulas
from reductions.tiles.proof.window import proving

LARGE_TILES = ("slitherlink", "shakashaka", "creek", "mosaic", "tapa")
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for xdist's workers, which have a core each
pytest_plugins = ["browsing"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The README's command leaves to CI all that needs a browser, and most cases of five puzzles."""
    for item in items:
        words = re.findall("[a-z]+", getattr(getattr(item, "callspec", None), "id", ""))
        is_large = set(words) & set(LARGE_TILES) and "cube" not in words and item.path.parent.name != "puzzles"
        if is_large or "launch" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.thorough)


def pytest_collection_finish():
    """Thousands of collected tests would be searched for garbage again and again."""
    gc.set_threshold(50_000)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    """Runs `reduce` in an empty folder. The first argument is split as a shell would; the others stay whole."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        capfd.readouterr()
        return Result(main([*shlex.split(line), *map(str, more)]), *capfd.readouterr())

    return run


@pytest.fixture(autouse=True)
def _forget_plugins():
    yield
    for name in catalogue.PUZZLES.keys() - set(NAMES):
        del catalogue.PUZZLES[name]
    plugins.files.clear()
    plugins.loaded.clear()


@pytest.fixture(autouse=True, scope="session")
def _take_shipped_sets_as_proved():
    """Every audit would prove its own part of a shipped set again.

    proof/test_tile_sets.py proves each of them once. Tests with the fixture `nothing_proved` do prove through `audit`.
    So does any audit of changed tiles, as in checks/test_forgeries.py, and any that runs in a process of its own.
    """
    proving.proved += [stamper_of(gadgets.load(name)) for name in SQUARE_SETS]


@pytest.fixture(autouse=True, scope="session")
def _keep_to_one_core_and_a_cache_of_our_own(tmp_path_factory):
    """The tests are spread over the cores already. Those with the fixture `two_cores` use a worker all the same."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    os.environ["REDUCTIONS_CACHE"] = str(shared / "cache")


@pytest.fixture(autouse=True, scope="session")
def _compile_each_board_of_the_homework_once():
    """Every worksheet of a puzzle starts from the same few dozen formulas."""
    compiled = {}

    def reduce(formula, to, tiles, effort):
        job = partial(reductions.reduce, formula, to, tiles=tiles, effort=effort)
        if tiles or to not in NAMES:
            return job()
        key = to, effort, pickle.dumps(formula)
        if key not in compiled:
            compiled[key] = job()
        return compiled[key]

    from_formulas.reduce = reduce


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 2)


@pytest.fixture
def nothing_proved(monkeypatch, tmp_path):
    monkeypatch.setenv("REDUCTIONS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(proving, "proved", [])
