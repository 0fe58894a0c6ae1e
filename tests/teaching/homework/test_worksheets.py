"""Sheets are fair, can be read on paper, and have keys that the puzzle's own solver bears out."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pypdf
import pytest
from common import CUBE, EXAMPLES, NAMES, RAIN, sample, thorough
from looking import shapes, typeset

import reductions
from reductions.formats.pictures.drawing import Texts
from reductions.formats.pictures.svg import svg
from reductions.teaching.homework import printing
from reductions.teaching.homework.judging import judge
from reductions.teaching.homework.questions import table_in, values_in
from reductions.teaching.homework.sheets import KINDS, make_sheets

POINT = 25.4 / 72


@cache
def sheets_of(to, students, difficulty="easy"):
    return make_sheets(to, range(students), list(KINDS), difficulty=difficulty)


def probed(legend, answer, puzzle, window):
    """The variables' values, by the words that are printed."""
    values = {}
    for name, cells, state in re.findall(r"(\w+) is 1 just if (\S+) ([^.]+)\.", legend):
        names = [re.fullmatch(r"(a?)([a-z])(\d+)", cell).groups() for cell in cells.split("|")]
        spots = [(int(row) - 1, 26 * len(more) + ord(letter) - ord("a")) for more, letter, row in names]
        row, column = np.add(spots[-puzzle.answer.between_dots], window[:2]) - puzzle.header
        meant = int(state[-1]) if state[-1].isdigit() else not re.search(r"\bno\b|white", state)
        if corner := re.fullmatch(r"has the (\S+) triangle", state):
            meant = ["top-left", "top-right", "bottom-right", "bottom-left"].index(corner[1]) + 1
        values[name] = int(answer[spots[-1][0] - spots[0][0], row, column] == meant)
    return values


def completions(excerpt):
    """By the solver: the values on the probes, in each solution that agrees with what is filled in."""
    puzzle = excerpt.puzzle
    answers = (puzzle.answer.stacked(solution.cells) for solution in reductions.solutions(puzzle))
    fitting = [answer for answer in answers if (answer == excerpt.stacked)[~excerpt.is_open].all()]
    return [probed(excerpt.legend, answer, puzzle, excerpt.window) for answer in fitting]


def all_rows(excerpt):
    puzzle = excerpt.puzzle
    answers = (puzzle.answer.stacked(solution.cells) for solution in reductions.solutions(puzzle))
    return {tuple(probed(excerpt.legend, answer, puzzle, excerpt.window).values()) for answer in answers}


def check_key(exercise):
    first, excerpt = exercise.questions[0], exercise.excerpts[0]
    if not exercise.playable:
        read = [probed(it.legend, it.stacked, it.puzzle, it.window) for it in exercise.excerpts]
        assert values_in(first.answer) == {name: value for values in read for name, value in values.items()}
        broken = excerpt.puzzle.violations(excerpt.puzzle.answer.unstacked(excerpt.stacked))
        assert exercise.questions[1].answer == ("no" if broken else "yes")
    elif first.type == "assignment":
        assert completions(excerpt) == [values_in(first.answer)]
    elif first.type == "number":
        assert len(completions(excerpt)) == int(first.answer)
    else:
        assert table_in(first.table)[1] == all_rows(excerpt)
        assert judge(first, first.answer) == ("right", "")
    if first.type == "reason":
        assert completions(excerpt) == []
        assert probed(excerpt.legend, excerpt.stacked, excerpt.puzzle, excerpt.window) == values_in(first.given)


def check_print(exercise):
    figure = printing.figure_of(exercise)
    sizes = [item.size for item, _, tags in shapes(figure.items) if isinstance(item, Texts) and "clues" in tags]
    assert min(sizes, default=1) * printing.cell_size(figure) >= 7 * POINT


@pytest.mark.parametrize("to", sample(NAMES, ["heyawake", "tilepaint"]))
def test_each_key_agrees_with_the_solver(to):
    for sheet in sheets_of(to, 2):
        for exercise in sheet.exercises:
            check_key(exercise)
            check_print(exercise)


def check_fairness(sheets, most_open):
    assert len({tuple(svg(printing.figure_of(it)) + it.text for it in sheet.exercises) for sheet in sheets}) == 30
    read, _, solve, _, _ = columns = list(zip(*(sheet.exercises for sheet in sheets)))
    for exercises in columns:
        work = np.array([exercise.work for exercise in exercises])
        assert (work.max(axis=0) <= 1.5 * work.min(axis=0)).all()
    open_places = [exercise.excerpts[0].is_open.sum() for exercise in solve]
    assert max(open_places) <= min(most_open, 1.5 * min(open_places))
    for exercises in read, solve:
        assert len({frozenset(exercise.reduction.formula.clauses) for exercise in exercises}) == 30
    assert Counter(exercise.questions[1].answer for exercise in read) == {"yes": 15, "no": 15}


@pytest.mark.parametrize("to", sample(["tilepaint", "heyawake", "akari", "slitherlink"], ["tilepaint"]))
def test_thirty_students_get_different_sheets_of_equal_work(to):
    check_fairness(sheets_of(to, 30), most_open=30)


@thorough
def test_difficulty_sets_the_open_cells_and_the_depth():
    solve = [
        make_sheets("tilepaint", [0], ["solve"], difficulty=it)[0].exercises[0] for it in ("easy", "medium", "hard")
    ]
    assert solve[0].work[0] <= 30 < solve[1].work[0] <= 60 < solve[2].work[0] <= 100
    assert (solve[1].depth, solve[2].depth) == (1, 2)
    for exercise in solve:
        check_key(exercise)


def test_a_sheet_can_be_made_again_by_itself():
    alone = make_sheets("tilepaint", [4], ["solve", "why"])[0].exercises
    among = sheets_of("tilepaint", 30)[4].exercises[2::2]
    assert [(it.text, it.questions) for it in alone] == [(it.text, it.questions) for it in among]


def test_too_few_different_sheets_get_a_warning():
    with pytest.warns(reductions.InputWarning, match=r"only \d+ of the 30 sheets differ"):
        make_sheets("heyawake", range(30), ["recover"])


@pytest.mark.parametrize(
    ("to", "source"), [("akari", RAIN), ("nurikabe", EXAMPLES / "half-adder.cnf"), ("tilepaint", CUBE)]
)
def test_a_lecturers_own_formula(to, source):
    formula = reductions.parse(source) if isinstance(source, str) else reductions.read(source)
    sheets = make_sheets(to, range(4), ["read", "solve"], formula=formula)
    assert {sheet.exercises[0].questions[1].answer for sheet in sheets} == {"yes", "no"}
    for exercise in (exercise for sheet in sheets for exercise in sheet.exercises):
        assert exercise.reduction.formula == formula
        check_key(exercise)
        check_print(exercise)


def test_a_formula_without_a_model_can_be_read_but_not_solved(run):
    assert "has no model" in run("worksheet --to akari -e 'a & ~a' -o s.tex").err
    assert list(Path().iterdir()) == []
    assert run("worksheet --to akari -e 'a & ~a' --exercises read -o s.tex").status == 0


@pytest.mark.parametrize("to", sample(["akari", "kakuro", "heyawake"], ["akari"]))
def test_sheets_and_keys_as_pdf_and_latex(run, to):
    assert run(f"worksheet --to {to} -o s.pdf -o t.tex --key key.csv --title", r"\input{x} 5%").status == 0
    sheet, key = ([page.extract_text() for page in pypdf.PdfReader(name).pages] for name in ("s.pdf", "s-key.pdf"))
    first_answer = Path("key.csv").read_text().splitlines()[1].split('"')[1]
    assert (len(sheet), first_answer in key[0], first_answer in "".join(sheet)) == (5, True, False)
    assert "contradiction" in key[-1]
    printed, printed_key = (typeset(Path(name).resolve()).replace(" ", "") for name in ("t.tex", "t-key.tex"))
    assert (printed.count("\f"), r"\input{x}5%" in printed) == (5, True)
    assert first_answer.replace(" ", "") in printed_key.split("\f")[0]


def test_a_glance_at_a_large_board_draws_nothing_outside_its_picture():
    formula = reductions.read(CUBE)
    (sheet,) = make_sheets("nurikabe", [0], ["read"], formula=formula)
    (exercise,) = sheet.exercises
    assert len(exercise.excerpts) == 4
    for excerpt in exercise.excerpts:
        top, left, height, width = excerpt.window
        assert excerpt.is_open[:, top : top + height, left : left + width].sum() == excerpt.is_open.sum() > 0
