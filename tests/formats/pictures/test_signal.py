"""The picture of the signal: what it says moves does move, with the variable that it names, and nothing is covered."""

from itertools import combinations, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from browsing import overlap, within
from common import (
    CUBE,
    DRINKS,
    EXAMPLES,
    HOSE,
    NAMES,
    RAIN,
    SQUARE_SETS,
    assignments,
    decoded,
    random_formula,
    sample,
    small,
    solved,
)
from looking import shapes, texts_of

import gadgets
import reductions
from reductions.constructions.tracing import FIXED
from reductions.formats.pictures import graphs
from reductions.formats.pictures.dispatch import draw
from reductions.formats.pictures.drawing import Badge, Segments, Texts, colour_of
from reductions.formats.pictures.moving_places import trace
from reductions.formats.pictures.overlay import annotated_board
from reductions.formats.pictures.owners import Owner, Owners
from reductions.formats.pictures.svg import svg

TEN = " & ".join(f"(variable_{n} | ~variable_{n % 10 + 1})" for n in range(1, 11))
LONG = RAIN.replace("rain", "W" * 40)
FORMULAS = {"cube": "cube", "rain": RAIN, "k33": "k33", "ten": TEN, "long": LONG, "adder": "half-adder"}


def label_texts(drawing):
    found = shapes(drawing.items)
    return [" ".join(item.words) for item, _, tags in found if isinstance(item, Texts) and "label" in tags]


@pytest.mark.parametrize("name", sample(FORMULAS, ["rain", "long"]))
@pytest.mark.parametrize("to", NAMES)
def test_all_is_named_and_no_label_covers_anything(to, name):
    reduction = small(FORMULAS[name], to)
    formula, model = reduction.formula, next(reductions.models(reduction.formula))
    drawing = draw(reduction, reduction.encode(model), tint=True)
    words = label_texts(drawing)
    assert {f"{formula.name(abs(literal))} = {int(literal > 0)}" for literal in model} <= set(words)
    for index in range(len(formula.clauses)):
        assert f"C{index + 1}: {formula.clause_text(index)[1:-1]}" in " ".join(texts_of(svg(drawing)))
        assert f"C{index + 1}" in ",".join(words).split(",")

    found = list(shapes(drawing.items))
    corner = next(corner for _, corner, tags in found if "labels" in tags)
    board = [*corner, *(corner + reduction.puzzle.shape[::-1] + reduction.puzzle.header)]
    badges = [item for item, _, tags in found if isinstance(item, Badge) and "label" in tags and "tag" not in tags]
    frames = [np.tile(corner, 2) + np.r_[it[:2], it[:2]] + np.r_[it[2:4], it[2:4]] / (-2, -2, 2, 2) for it in badges]
    assert not [pair for pair in combinations([board, *frames], 2) if overlap(*pair, slack=0)]
    assert all(within(frame, [0, 0, drawing.width, drawing.height], slack=0) for frame in frames)


@pytest.mark.parametrize("name", sample(["cube", "rain", "k33"], ["rain"]))
@pytest.mark.parametrize("to", NAMES)
def test_a_place_moves_with_the_variable_whose_colour_it_has(to, name):
    reduction = small(FORMULAS[name], to)
    signal, kind = trace(Owners(reduction)), reduction.puzzle.answer
    solutions = list(reductions.solutions(reduction.puzzle))
    answers = np.array([kind.stacked(solution.cells) for solution in solutions])
    models = np.array([reduction.decode(solution) for solution in solutions])
    assert (answers == answers[0])[:, signal.owner == FIXED].all()
    for variable in range(1, reduction.formula.variables + 1):
        own = answers[:, signal.owner == signal.owners.index(Owner(variable))]
        assert own.size
        assert np.array_equal(own != own[0], np.broadcast_to((models != models[0])[:, variable - 1, None], own.shape))


@pytest.mark.parametrize("to", sample(NAMES, ["nurikabe", "heyawake", "tilepaint"]))
def test_what_is_drawn_as_fixed_is_so_under_every_assignment(to):
    rng = Random(to)
    for _ in range(4):
        reduction = reductions.reduce(
            random_formula(rng, 4, 3, ("or", "or", "xor", "one"), (0, 1, 2, 3, 5)), to, effort=0
        )
        fixed = trace(Owners(reduction)).owner == FIXED
        answers = np.array([reduction.puzzle.answer.stacked(reduction.paint(it).cells) for it in assignments(4)])
        assert (answers == answers[0])[:, fixed].all()
        values = rng.choice(list(assignments(4)))
        for view in "board", "layout", "graph":
            words = label_texts(draw(reduction, reduction.paint(values), view, tint=True, assignment=values))
            assert {word.lstrip("¬")[:2] for word in words} >= {"x1", "x2", "x3", "x4"}


def test_nots_gates_and_crossings_are_marked():
    kakuro = small("k33", "kakuro")
    words = label_texts(draw(kakuro, tint=True))
    assert words.count("NOT") == kakuro.stats["roles"]["not"] > 0
    assert {"crossing of x2 and x3", "made of 3 xor gadgets"} <= set(words)
    assert sum(text.startswith("crossing of x") for text in label_texts(draw(small("k33"), tint=True))) == 1
    adder = draw(small("half-adder", "akari"), tint=True)
    assert "C2,C3,C4" in label_texts(adder)
    assert "C3: a ∨ ¬carry (in one AND gate with C2 and C4)" in " ".join(texts_of(svg(adder)))
    assert "always true: no gadget" in " ".join(texts_of(svg(draw(small("tautology"), tint=True))))


@pytest.mark.parametrize("view", ["board", "layout"])
def test_a_gadget_of_several_clauses_is_red_under_the_name_of_the_one_that_fails(view):
    reduction = small(HOSE)
    values = [1, -2, -3]
    assert reduction.formula.broken(values) == [0]
    names = texts_of(svg(draw(reduction, reduction.paint(values), view, tint=True, assignment=values, key=False)))
    assert [name for name in names if name.startswith("C")] == ["C1"]
    assert "C1,C2,C3" in texts_of(svg(draw(reduction, reduction.paint([1, 2, 3]), view, tint=True)))


def test_the_key_explains_each_look_that_is_there_and_no_other():
    def key(formula, to):
        reduction = small(formula, to)
        return [it.text for it in annotated_board(reduction, solved(reduction).cells, True, True, None).key]

    assert {"always shaded", "follows no single variable", "a clause's gadget"} <= set(key(DRINKS, "nurikabe"))
    assert key("a | ~a", "creek") == ["shaded now", "white now, not always"]


def test_ten_variables_have_ten_colours():
    assert len({colour_of(variable) for variable in range(1, 11)}) == 10


@pytest.mark.parametrize("tint", ["", "--tint"])
@pytest.mark.parametrize("to", NAMES)
def test_assign_marks_the_failing_clause_and_each_broken_rule(run, to, tint):
    status, _, err = run(f"--to {to} {tint} --assign rain=1,wet=1,sun=1 -o b.svg -o b.txt -e", RAIN)
    broken = reductions.read_board("b.txt").violations()
    assert (status, "fails clause 3, (¬sun ∨ ¬wet)" in err) == (0, True)
    words = " ".join(texts_of(Path("b.svg").read_text()))
    assert words.count("fails") == 1
    assert "C3: ¬sun ∨ ¬wet fails" in words
    assert broken
    assert all(f"this rule is broken at C3: {violation.text}" in words for violation in broken)
    assert all(f"“{violation.rule}”" in err for violation in broken)


def test_assign_with_a_model_is_like_model(run):
    assert (
        run("--to lits --tint --format svg --assign '1 -2 -3 4'", CUBE).out
        == run("--to lits --tint --format svg --model '1 -2 -3 4'", CUBE).out
    )
    assert run("--to lits --assign '1 -2' ", CUBE).status == 2
    assert "only one of" in run("--to lits --assign '1 2 3 4' --solved", CUBE).err


def test_a_wrong_answer_gets_no_values():
    reduction = small("cube")
    cells = solved(reduction).cells.copy()
    cells[0, 0] ^= 1
    assert "x1" in texts_of(svg(draw(reduction, reductions.Solution(reduction.puzzle, cells), tint=True)))


def test_a_planar_graph_is_drawn_without_a_crossing():
    rng, planar = Random(0), 0
    for _ in range(12):
        formula = reductions.Formula([rng.sample(range(1, 8), rng.randint(2, 4)) for _ in range(5)])
        edges = [
            np.reshape(it.segments, (2, 2)) @ (1, 1j)
            for it, *_ in shapes(graphs.draw_graph(formula).items)
            if isinstance(it, Segments)
        ]
        if graphs.has_plane_drawing(formula):
            planar += 1
            apart = np.array(
                [[((other - edge[0]) / (edge[1] - edge[0])).imag.prod() < -1e-9 for other in edges] for edge in edges]
            )
            assert not (apart & apart.T).any()
    assert planar > 1


@pytest.mark.parametrize("name", SQUARE_SETS)
def test_a_tile_is_named_by_its_relation(name):
    for tile in gadgets.load(name).tiles.values():
        kind, _, negated = tile.name.partition("-")
        if kind in ("wire", "turn", "split", "not"):
            rows = [{value ^ (side.lower() in negated) for side, value in zip(tile.ports, row)} for row in tile.rows]
            assert set(map(len, rows)) == {2 if kind == "not" else 1}
        elif kind in ("or2", "or3", "true", "false"):
            forbidden = set(product((0, 1), repeat=len(tile.ports))) - set(tile.rows)
            assert forbidden == {tuple(int(side.lower() in negated or kind == "false") for side in tile.ports)}
        else:
            assert tile.role.startswith({"orgate": "gate"}.get(kind, kind.rstrip("3")))


def test_the_examples_mean_what_they_say():
    def true_names(name):
        reduction = reductions.reduce(reductions.read(EXAMPLES / f"{name}.cnf"), "akari", effort=0)
        return [{reduction.formula.name(literal) for literal in model if literal > 0} for model in decoded(reduction)]

    sums = [(("a" in it) + ("b" in it), 2 * ("carry" in it) + ("sum" in it)) for it in true_names("half-adder")]
    assert sorted(sums) == [(0, 0), (1, 1), (1, 1), (2, 2)]
    (bits,) = true_names("factor-15")
    assert [sum(2**n for n in range(3) if f"{factor}{n}" in bits) for factor in "pq"] == [5, 3]
    mainlands = [sorted(it - {"TAS_green", "TAS_blue"}) for it in true_names("map")]
    assert sorted(mainlands) == [["NSW", "NT"]] * 3 + [["QLD", "VIC", "WA"]] * 3
