import shlex
from typing import NamedTuple

import pytest
from hypothesis import settings

from reductions.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
