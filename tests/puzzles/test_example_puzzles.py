"""The plug-ins that the docs list, and their sets."""

from pathlib import Path

import pytest
from common import PLUGINS, SMALL, sample

import reductions

N = -1
# A small board of each puzzle that has no set, and its number of solutions, as worked out from its published rules.
WITHOUT_A_SET = {
    "kurodoko": ({"clues": [[2, N], [N, N]]}, 2),
    "fourcells": ({"clues": [[N] * 4] * 2}, 4),
    "yinyang": ({"symbols": ["x.", ".o"]}, 4),
    "masyu": ({"pearls": ["x..", "..o", "..."]}, 1),
}
WITH_A_SET = sorted({path.stem for path in PLUGINS.glob("*.py")} - WITHOUT_A_SET.keys())


@pytest.mark.parametrize("name", sample(WITH_A_SET, ["chocona"]))
def test_a_set_compiles_one_to_one(run, name):
    options = f"--to {name} --plugin {PLUGINS / name}.py --tiles {PLUGINS / name}.txt" + " --without connected" * (
        name == "aqre"
    )
    assert run(f"verify {options} -e '(a | ~b | c) & (~a | b)'").out.startswith("equal: 5 models")
    assert run(f"verify {options}", SMALL / "clash.cnf").out.startswith("equal: 0 models")


@pytest.mark.parametrize("name", WITHOUT_A_SET)
def test_the_rules_count_a_small_board(name):
    reductions.load_plugin(Path(PLUGINS, f"{name}.py"))
    layers, count = WITHOUT_A_SET[name]
    assert len(list(reductions.solutions(reductions.make_board(name, **layers)))) == count
