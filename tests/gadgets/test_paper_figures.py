"""The papers' own gadgets, held to what their prose says. Cells have the papers' names."""

from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from common import sample

from gadgets.figures import cell_called, figure, figures
from gadgets.library import PAPERS
from reductions.teaching.paper_figures import RebuiltGadget

TRUTH_TABLES = {
    "nurikabe-paper": {
        "wire": "00 11",
        "input": "0 1",
        "output": "1",
        "splitter": "000 111",
        "not": "01 10",
        "phase-shifter": "00 11",
        "or": "000 011 101 111",
    },
    "kakuro-paper": {
        "input": "0 1",
        "wire": "00 11",
        "bend": "01 10",
        "negation": "01 10",
        "phase-shifter": "00 11",
        "splitter": "000 111",
        "inverter": "00 11",
        "or": "001 010 011 100 101 110 111",
    },
}
EACH = [f"{paper} {name}" for paper in PAPERS for name in figures(paper)]


def solved(paper, name, without=()):
    return RebuiltGadget(figure(f"{paper}-paper", name), frozenset(without)).solutions


def shown(solution, cells):
    return [int(solution.cells[cell_called(cell)]) for cell in cells.split()]


def digits(text):
    return dict(word.split("=") for word in text.split())


def has(solution, text):
    return shown(solution, " ".join(digits(text))) == list(map(int, digits(text).values()))


@pytest.mark.parametrize("gadget", EACH)
def test_each_allowed_row_has_one_solution_and_no_other_has_any(gadget):
    paper, name = gadget.split()
    rebuilt = RebuiltGadget(figure(paper, name))
    rows = Counter("".join(map(str, rebuilt.row_of(solution))) for solution in rebuilt.solutions)
    assert rows == Counter(TRUTH_TABLES[paper][name].split())
    assert not any(solution.violations() for solution in rebuilt.solutions)


@pytest.mark.parametrize(
    ("name", "given", "follow"),
    [
        ("wire", "a4", "d4 g4"),
        ("wire", "c4", "f4 i4"),
        ("splitter", "a7", "d7 f6 f8 f3 f11"),
        ("splitter", "c7", "f7 f4 f10 f1 f13"),
        ("not", "a4", "d4 f4 i4"),
        ("not", "c4", "e3 e5 g4"),
        ("or", "e6 e8", "h7 k7 n7"),
        ("or", "e4", "f7 i7 l7"),
        ("or", "e10", "f7 i7 l7"),
    ],
)
def test_nurikabe_white_cells_follow_as_the_prose_says(name, given, follow):
    fitting = [solution for solution in solved("nurikabe", name) if not any(shown(solution, given))]
    assert fitting
    assert not any(any(shown(solution, follow)) for solution in fitting)


@pytest.mark.parametrize(
    ("name", "given", "reason"),
    [
        ("not", "1-", "d4 is white: otherwise a 2x2 block in c4:d5"),
        ("not", "1-", "f4 is white: otherwise a 2x2 block in e3:f4"),
        ("not", "0-", "e5 is white: otherwise a 2x2 block in d4:e5"),
        ("splitter", "1--", "f6 is white: otherwise a 2x2 block in f6:g7"),
        ("splitter", "1--", "f8 is white: otherwise a 2x2 block in f7:g8"),
        ("or", "00-", "the sea at e7 would be cut off"),
        ("or", "10-", "f7 is white: otherwise a 2x2 block in e6:f7"),
        ("or", "01-", "f7 is white: otherwise a 2x2 block in e7:f8"),
    ],
)
def test_why_gives_the_papers_reasons(run, name, given, reason):
    assert reason in " ".join(run(f"gadgets why nurikabe-paper {name} --given={given}").out.split())


def test_without_connected_the_wire_and_the_or_gate_fail_as_the_paper_says():
    assert any(shown(it, "e3") == [0] for it in solved("nurikabe", "wire", ["connected"]))
    assert any(shown(it, "e6 e8 l7") == [0, 0, 0] for it in solved("nurikabe", "or", ["connected"]))


def test_the_nurikabe_gadgets_have_only_the_clues_1_and_2():
    assert {sign for it in figures("nurikabe-paper").values() for sign in it.board.split()} == {".", "1", "2"}


@pytest.mark.parametrize(
    ("name", "fixed"),
    [
        ("input", "c3=3"),
        ("wire", "b2=4 c3=3 d4=4"),
        ("bend", "c4=5 d4=9 c3=3 c5=4"),
        ("negation", "b2=4 c3=3 h8=3 f5=7 e5=3 g7=4 e6=8 f6=9 g6=6 f7=8"),
        ("phase-shifter", "b2=4 c3=3 d4=7"),
        ("splitter", "c2=4 d3=3 c7=7 h4=7"),
        ("inverter", "b2=7 c3=6 d4=7 e5=3 h8=7 g8=9"),
        ("or", "d3=3 c7=7 h4=7"),
    ],
)
def test_kakuro_digits_are_fixed_as_the_prose_says(name, fixed):
    assert {has(solution, fixed) for solution in solved("kakuro", name)} == {True}


def test_kakuro_centres_have_the_solutions_that_the_prose_counts():
    def centres(name):
        return {tuple(shown(solution, "e5 f5 e6 f6")) for solution in solved("kakuro", name)}

    assert centres("splitter") == {(6, 9, 2, 5), (7, 8, 1, 6)}
    assert centres("or") == {(1, 5, 4, 6), (2, 4, 3, 7), (4, 2, 1, 9)}
    assert {sum(shown(it, "e3 e4")) for it in solved("kakuro", "splitter")} == {6}
    assert {sum(shown(it, "g5 h5")) for it in solved("kakuro", "splitter")} == {13}


def test_a_true_upper_input_picks_the_second_centre_and_frees_the_others():
    fitting = [solution for solution in solved("kakuro", "or") if has(solution, "e3=1")]
    assert {has(solution, "e5=2 f5=4") for solution in fitting} == {True}
    assert {tuple(shown(it, "g5 h5 b8")) for it in fitting} == {(*a, b) for a, b in product([(5, 9), (6, 8)], (8, 9))}


def test_both_ends_of_the_negation_show_the_same_digits():
    assert {shown(it, "a2 b1") == shown(it, "i8 h9") for it in solved("kakuro", "negation")} == {True}


def test_only_the_bend_has_a_run_of_five():
    def longest(name):
        blocks = solved("kakuro", name)[0].puzzle.blocks
        return max(len(run) for line in (*blocks, *blocks.T) for run in "".join("x "[int(it)] for it in line).split())

    assert [name for name in figures("kakuro-paper") if longest(name) > 4] == ["bend"]


@pytest.mark.parametrize("gadget", sample(EACH, ["nurikabe-paper output", "kakuro-paper bend"]))
def test_each_can_be_shown_tabled_and_explained(run, gadget):
    assert "From the prose:" in run(f"gadgets show {gadget}").out
    assert ", one to one" in run(f"gadgets table {gadget}").out
    for command in "show", "table", "why":
        assert run(f"gadgets {command} {gadget} -o {command}.svg").status == 0
        assert Path(f"{command}.svg").read_text("utf-8").startswith("<")


def test_kakuro_cells_are_named_as_in_the_paper(run):
    assert "c2 is 2, so c3 is 1" in run("gadgets why kakuro-paper or").out
    assert run("gadgets show kakuro-paper wire").out.splitlines()[-5].split()[0] == "1"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show kakuro-paper and", "kakuro-paper has no gadget 'and'; it has input, wire"),
        ("table kakuro-paper", "takes one of input, wire"),
        ("table nurikabe/3/3/2k2h", "one --probe for each port"),
        ("why nurikabe-paper or --without connected", "without connected, or is not one to one"),
        ("prove nurikabe-paper", "has single gadgets and no tile set"),
    ],
)
def test_a_wrong_name_gets_a_message(run, command, message):
    status, _, err = run(f"gadgets {command}")
    assert (status, message in err) == (2, True)
