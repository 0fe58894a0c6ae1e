import re
from itertools import product

import pytest
from common import ROOT

import reductions
from reductions import InputError

TILED = "nurikabe kakuro norinori lits fivecells minesweeper akari slitherlink shakashaka creek mosaic tapa"
WEATHER = re.search(r"```text weather.plan\n(.*?)```", (ROOT / "docs/plans.md").read_text("utf-8"), re.DOTALL)[1]


def drawn(tmp_path, text):
    (tmp_path / "drawn.plan").write_text(text)
    return reductions.read(tmp_path / "drawn.plan")


@pytest.mark.parametrize("to", TILED.split())
def test_a_written_plan_reads_back_to_the_same_board(to, tmp_path):
    first = reductions.reduce([[1, -2], [2, 3], [-1, -3]], to)
    reductions.write(first, tmp_path / "f.plan")
    second = reductions.reduce(reductions.read(tmp_path / "f.plan"), to)
    for name, reduction in [("first.txt", first), ("second.txt", second)]:
        reductions.write(reduction.puzzle, tmp_path / name)
    assert (tmp_path / "first.txt").read_text() == (tmp_path / "second.txt").read_text()


@pytest.mark.parametrize("to", ["nurikabe", "kakuro", "minesweeper", "akari"])
def test_the_drawing_in_the_docs_means_what_they_say(to, tmp_path):
    reduction = reductions.reduce(drawn(tmp_path, WEATHER), to)
    models = [
        (rain, wet, sun)
        for rain, wet, sun in product([False, True], repeat=3)
        if (not rain or wet) and (rain or sun) and not (sun and wet)
    ]
    found = []
    for solution in reductions.solutions(reduction.puzzle):
        true = {reduction.formula.name(literal) for literal in reduction.decode(solution) if literal > 0}
        found.append(("rain" in true, "wet" in true, "sun" in true))
    assert sorted(found) == models
    assert not reductions.audit(reduction).flaw


def test_a_drawing_that_contradicts_itself_has_no_solution(tmp_path):
    reduction = reductions.reduce(drawn(tmp_path, "true --- a --- ~ --- true\n"), "akari")
    assert list(reductions.solutions(reduction.puzzle)) == []


def test_a_loose_wire_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r"drawn.plan.*2"):
        drawn(tmp_path, "# one loose wire\na --- or ---\n")


def test_a_drawing_pasted_with_no_break_spaces_is_the_same(tmp_path):
    (tmp_path / "pasted.plan").write_text(WEATHER.replace(" ", "\xa0"), "utf-8")
    assert str(reductions.read(tmp_path / "pasted.plan")) == str(drawn(tmp_path, WEATHER))
