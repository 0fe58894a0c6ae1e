"""Worker processes end with their job, whatever ends that, and never show a traceback."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from operator import call
from pathlib import Path

import pytest
from common import wait_until

from reductions import UndecidedError
from reductions.support import parallel

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
# The real command line, with a proof that keeps both cores busy until it is ended.
ENDLESS = """
import sys, time
from reductions import __main__
from reductions.constructions import registry
from reductions.support import parallel
parallel.cores = lambda: 2
def endless(_):
    open("at-work-" + str(__import__("os").getpid()), "w").close()
    time.sleep(600)
registry.prove = lambda _: parallel.spread(endless, [0, 1], "")
sys.argv[1:] = "gadgets", "prove", "akari"
sys.exit(__main__.run())
"""


def commands_in(session):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, _, _, own_session = (folder / "stat").read_text().rpartition(")")[2].split()[:4]
            found += [(folder / "cmdline").read_text()] * (int(own_session) == session and state != "Z")
    return found


@contextmanager
def running(code, folder):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"cwd": folder, "start_new_session": True, "preexec_fn": heed_ctrl_c, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@on_linux
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_parent(tmp_path, name):
    with running(ENDLESS, tmp_path) as process:
        assert wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
        process.send_signal(getattr(signal, name))
        assert wait_until(lambda: not commands_in(process.pid))
        assert "Traceback" not in process.stderr.read()


@on_linux
def test_ctrl_c_while_a_worker_starts(tmp_path):
    with running(ENDLESS, tmp_path) as process:
        assert wait_until(lambda: any("popen_loky" in it for it in commands_in(process.pid)), pause=0.005)
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, "interrupted")


@on_linux
def test_a_terminated_command_leaves_no_part_of_a_file(tmp_path):
    code = """
import os, sys, time
from reductions import __main__
from reductions.formats import output
output.render = lambda *_, **__: (os.kill(os.getpid(), 15) or time.sleep(60) for _ in "x")
sys.argv[1:] = "--to akari -e a -o board.txt".split()
sys.exit(__main__.run())
"""
    with running(code, tmp_path) as process:
        assert (process.wait(), list(tmp_path.iterdir())) == (143, [])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_after_the_workers_have_started(tmp_path):
    code = """
import os, sys
from reductions.support import parallel
os.environ["LOKY_MAX_CPU_COUNT"] = "2"
parallel.spread(abs, range(-9, 0), "")
if not os.fork():
    sys.exit(sum(parallel.spread(abs, range(-9, 0), "")))
print(os.waitstatus_to_exitcode(os.wait()[1]), sum(parallel.spread(abs, range(-4, 0), "")), file=sys.stderr)
"""
    with running(code, tmp_path) as process:
        assert process.communicate()[1].split("\n")[-2:] == ["45 10", ""]


def fatal_to_a_worker(parent):
    def work(task):
        if os.getpid() != parent:
            os._exit(1)
        return task * task

    return work


@pytest.mark.usefixtures("two_cores")
def test_the_task_of_a_lost_worker_is_done_here():
    assert parallel.spread(fatal_to_a_worker(os.getpid()), range(5), "") == [0, 1, 4, 9, 16]
    assert parallel.spread(abs, [-1, -2], "") == [1, 2]


def test_a_search_that_loses_a_worker_is_undecided():
    work = fatal_to_a_worker(os.getpid())
    with (
        pytest.raises(UndecidedError, match="lost"),
        parallel.own_pool(2) as pool,
        pool.results(work, [1], str) as found,
    ):
        next(found)


def test_a_search_keeps_to_the_cores_that_it_may_use(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    with parallel.own_pool() as pool, pool.results(lambda _: os.getpid(), range(3), str) as found:
        assert set(found) == {os.getpid()}


@pytest.mark.skipif(sys.platform == "win32", reason="has no pwd")
def test_no_home_folder_means_no_cache(run, monkeypatch):
    for name in "HOME", "XDG_CACHE_HOME", "REDUCTIONS_CACHE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", lambda uid: {}[uid])
    assert "contradiction" in run("gadgets why minesweeper clause --given 000").out
    assert list(Path().iterdir()) == []


def test_a_worker_that_is_lost_right_after_a_rest_is_noticed(monkeypatch):
    """Workers end when they are idle, and the next task starts a new one."""
    monkeypatch.setattr(parallel, "_IDLE_SECONDS", 0.1)
    pool = parallel.Pool(1)
    worker = pool.submit(call, os.getpid).result()
    while Path(f"/proc/{worker}").exists():
        time.sleep(0.05)
    time.sleep(0.3)
    try:
        assert isinstance(pool.submit(os._exit, 1).exception(timeout=60), BrokenExecutor)
    finally:
        pool.stop()


def test_a_worker_gets_its_task_as_it_was_before_the_work_here_changed_it(two_cores, tmp_path):
    parent, cached = os.getpid(), {}

    def work(task):
        seen = len(cached)
        cached[task] = True
        (tmp_path / str(task)).touch()
        while os.getpid() == parent and not (tmp_path / "1").exists():  # so the worker takes the other task
            time.sleep(0.01)
        return seen

    assert parallel.spread(work, [0, 1], "") == [0, 0]
