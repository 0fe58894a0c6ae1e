"""A lesson that starts from a problem: the instance stands beside the board, and a flip shows in both."""

from pathlib import Path

import pytest
from browsing import NARROW, PROJECTOR, boxes, overlap
from common import EXAMPLES

MAINLAND = "WA-NT WA-SA NT-SA NT-Q SA-Q SA-NSW SA-V Q-NSW NSW-V"


def lesson(run, arguments):
    result = run(f"explain --to minesweeper {arguments} -o lesson.html")
    assert result.status == 0, result.err
    return Path("lesson.html").read_text("utf-8")


def words_on_the_instance(page):
    return page.locator("#instance .choice.shown text").all_text_contents()


@pytest.mark.parametrize("size", [PROJECTOR, NARROW], ids=["projector", "phone"])
def test_a_flip_shows_in_the_map_and_on_the_board(run, visit, size):
    page = visit(lesson(run, f"--problem colouring -e '{MAINLAND}'"), "#step-puzzle&set=012010", size)
    assert words_on_the_instance(page)[:6] == ["WA", "red", "NT", "green", "SA", "blue"]
    assert "the board is solved" in page.inner_text("#status")
    assert not overlap(*boxes(page, "#instance, #board"))
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]

    page.click("#variables button")
    assert words_on_the_instance(page)[:2] == ["WA", "green"]
    assert page.locator("#instance .fault.shown").count() == 2
    assert page.inner_text("#status").endswith("the board breaks a rule: WA and NT are both green.")
    assert {"WA:red = 0", "WA:green = 1"} <= set(page.locator("#board .name text").all_text_contents())
    assert page.evaluate("play.work.broken(valuesUnder(assignment)).length") > 0
    assert page.evaluate("models.length") == 6
    page.reload()
    assert words_on_the_instance(page)[:2] == ["WA", "green"]


def test_the_answer_appears_once_the_board_is_solved(run, visit):
    page = visit(lesson(run, f"--problem sudoku {EXAMPLES / 'sudoku.txt'}"), "#step-play")
    assert words_on_the_instance(page) == ["1", "2", "3"]
    page.evaluate("play.work.become(solutions[0]), play.show()")
    page.click(".check")
    assert sorted(words_on_the_instance(page)) == sorted("1234" * 4)


@pytest.mark.parametrize(
    "arguments",
    [
        "--problem hamiltonian-cycle -e 'a-b-c-a x-y-z-x a-x b-y c-z'",
        "--problem independent-set -k 2 -e '\"<b>\"-b-c-d-e-f'",
        "--problem colouring -k 2 -e a-b-c-a --given a=red",
        "--problem queens -k 4 --given a=2",
    ],
)
def test_the_settings_that_work_are_those_without_a_complaint(run, visit, arguments):
    page = visit(lesson(run, arguments), "#step-puzzle")
    assert page.evaluate(
        "lesson.problem.verdicts.flatMap(([text], number) => text.length ? [] : [number])"
    ) == page.evaluate("models")
    assert page.evaluate(
        "[...lesson.broken.keys()].filter((it) => !play.work.broken(valuesUnder(it)).length)"
    ) == page.evaluate("models")
    assert page.locator("#instance b").count() == 0


def test_too_many_settings_are_refused_with_advice(run):
    status, _, err = run(f"explain --to akari --problem colouring {EXAMPLES / 'petersen.col'}")
    assert (status, "59,049 ways to answer" in err, "--given" in err) == (2, True, True)
