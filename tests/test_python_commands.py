"""Python does what the commands do, and gives the same results."""

import json
from pathlib import Path

import cnfgen
import numpy as np
import pytest
from common import CUBE, RAIN, small

import gadgets
import reductions


@pytest.mark.parametrize("form", ["text", "url", "pzprv3", "json", "plan", "stats", "svg", "tikz"])
def test_dumps_is_what_the_command_prints(run, form):
    assert (
        reductions.dumps(small("cube", "akari"), form).strip() == run(f"--to akari {CUBE} --format {form}").out.strip()
    )


def test_dumps_takes_a_suffix_and_the_options_of_write():
    reduction = small(RAIN, "akari")
    assert reductions.dumps(reduction, ".PNG").startswith(b"\x89PNG")
    assert "rain = 1" in reductions.dumps(reduction, "svg", tint=True, assignment="rain=1,wet=0,sun=0")
    with pytest.raises(reductions.InputError, match="the format must be one of"):
        reductions.dumps(reduction, "docx")


def test_export_prove_and_why(run):
    run(f"--to akari {CUBE} -o board.txt")
    assert (
        reductions.export(small("cube", "akari"), "rules.cnf")
        == run("export board.txt").out
        == Path("rules.cnf").read_text()
    )
    for what in "minesweeper", "tilepaint":
        assert (str(reductions.prove(what)), bool(reductions.prove(what))) == (
            run(f"gadgets prove -q {what}").out.strip(),
            True,
        )
    argument = reductions.why(gadgets.load("akari"), "clause", [0, 0, 0])
    assert (str(argument), argument.refuted) == (run("gadgets why akari clause --given 000").out.rstrip(), True)
    assert json.loads(json.dumps(argument.to_json())) == json.loads(run("gadgets why akari clause --json").out)
    assert not reductions.why("akari", "clause", "1-0").refuted


def test_prove_is_false_for_a_faulty_set(tmp_path):
    (tmp_path / "bad.txt").write_text(gadgets.dump(gadgets.load("minesweeper")).replace("*7*", "*6*", 1))
    report = reductions.prove(tmp_path / "bad.txt")
    assert (bool(report), report.verdict, bool(report.faults)) == (False, "faulty", True)


def test_generate_writes_what_the_command_does(run):
    lines = reductions.generate("tilepaint", "python", solutions=[0, 2], size=4, seed=3)
    run("generate --to tilepaint --solutions 0,2 --size 4 --seed 3 -o command")
    assert lines == list(map(json.loads, Path("command/manifest.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("name", ["count", "size", "max_side"])
def test_generate_refuses_a_zero(tmp_path, name):
    with pytest.raises(reductions.InputError, match=name):
        reductions.generate("tilepaint", tmp_path, **{name: 0})


def test_encode_takes_names_and_answer_gives_them():
    reduction = small(RAIN, "akari")
    values = {"rain": True, "wet": True, "sun": False}
    for model in values, "rain=1, wet=1, sun=0", {1: 1, 2: 1, 3: 0}:
        assert reduction.answer(reduction.encode(model)) == values
    with pytest.raises(reductions.InputError, match="no variable 'snow'"):
        reduction.encode({"snow": True})
    with pytest.raises(reductions.InputError, match="must be 0 or 1"):
        reduction.encode(values | {"sun": -1})


def test_the_names_of_cnfgen_are_kept():
    formula = cnfgen.PigeonholePrinciple(2, 2)
    assert reductions.reduce(formula, "tilepaint").formula.name(2) == list(formula.all_variable_labels())[1] != "x2"


def test_a_board_from_arrays():
    board = reductions.make_board("Nurikabe", clues=np.array([[2, -1, -1], [-1, -1, -1], [2, -1, -1]]))
    assert board == reductions.read_board("https://puzz.link/p?nurikabe/3/3/2k2h")
    assert len(list(reductions.solutions(reductions.make_board("akari", symbols=["..", ".#"])))) == 2
    with pytest.raises(reductions.InputError, match="consists of clues"):
        reductions.make_board("nurikabe", regions=[[0]])
