"""exactly, atmost and atleast, against Python's own sum."""

import json
from itertools import product
from pathlib import Path
from random import Random

import pytest
from common import NAMES, assignments, decoded, sample

import reductions

HOLDS = {"exactly": int.__eq__, "atmost": int.__le__, "atleast": int.__ge__}


def random_term(rng, depth):
    """Its text, and its truth as a function of the true names."""
    if not depth or rng.random() < 0.55:
        name, is_negated = rng.choice("abcde"), rng.random() < 0.4
        return "~" * is_negated + name, lambda true: (name in true) != is_negated
    parts = [random_term(rng, depth - 1) for _ in range(rng.randint(2, 5))]
    texts = ", ".join(text for text, _ in parts)
    if (word := rng.choice([*HOLDS, *HOLDS, "or", "xor"])) in HOLDS:
        bound = rng.randint(0, len(parts) + 1)
        return f"{word}({bound}, {texts})", lambda true: HOLDS[word](sum(it(true) for _, it in parts), bound)
    return f"{word}({texts})", lambda true: (any if word == "or" else lambda it: sum(it) % 2 == 1)(
        it(true) for _, it in parts
    )


def wanted_models(formula, truth):
    return [it for it in assignments(formula.variables) if truth({formula.name(v) for v in it if v > 0})]


@pytest.mark.parametrize("word", HOLDS)
def test_every_bound_on_up_to_eight_inputs(word):
    for size, bound, is_negated in product(range(9), range(10), (False, True)):
        inputs = "".join(f", {'~' * (index % 3 == 0)}x{index}" for index in range(size))
        formula = reductions.parse(f"{'~' * is_negated}{word}({bound}{inputs})")
        sums = {tuple(it): sum((v > 0) != (abs(v) % 3 == 1) for v in it) for it in assignments(size)}
        wanted = [list(it) for it, total in sums.items() if HOLDS[word](total, bound) != is_negated]
        assert sorted(reductions.models(formula)) == wanted, (size, bound, is_negated)


def test_nested_counts_with_repeats():
    rng = Random(1)
    for _ in range(300):
        text, truth = random_term(rng, 3)
        formula = reductions.parse(text)
        wanted = wanted_models(formula, truth)
        assert sorted(reductions.models(formula)) == wanted, text
        assert [it for it in assignments(formula.variables) if not formula.broken(it)] == wanted, text


@pytest.mark.parametrize("to", sample(NAMES, ["minesweeper", "tilepaint"]))
def test_the_board_keeps_the_count(to, tmp_path):
    formula = reductions.parse("atmost(1, a, ~b, c) & (d <-> exactly(2, a, b, e))")
    reductions.reduce(formula, to, effort=0.1).save(tmp_path / "saved.json")
    reduction = reductions.load(tmp_path / "saved.json")

    def truth(true):
        a, b, c, d, e = (name in true for name in "abcde")
        return a + (not b) + c <= 1 and d == (a + b + e == 2)

    assert decoded(reduction) == wanted_models(formula, truth)
    assert reductions.audit(reduction)


@pytest.mark.parametrize(
    "text", ["exactly(1, a, b, c)", "exactly(2, a, b, c)", "atmost(1, a, b)  & exactly(1, b, c, d)"]
)
def test_an_exactly_one_tile_is_used(text):
    assert reductions.reduce(reductions.parse(text), "tapa").stats["roles"]["one"] >= 1
    assert not reductions.parse(text).helpers


def test_without_a_bracket_the_words_are_variables():
    assert str(reductions.parse("exactly | atmost\natleast\n(a | b)")) == "(exactly ∨ atmost) ∧ (atleast) ∧ (a ∨ b)"
    assert str(reductions.parse("a\nExactly(1, a, b)")) == "(a) ∧ (exactly(1, a, b))"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exactly(a, b)", "column 9: a whole number must come first"),
        ("atmost(-1, a)", "column 8: a whole number must come first"),
        ("atleast(true, a)", "column 9: a whole number must come first"),
        ("exactly(1, 2, a)", "column 12: did not expect '2,'"),
        ("a | 2", "column 5: did not expect '2'"),
    ],
)
def test_a_bad_bound_is_refused_at_its_place(text, message):
    with pytest.raises(reductions.InputError, match=message):
        reductions.parse(text)


def test_a_slack_that_its_clause_does_not_define_is_refused(run):
    run("--to tilepaint -e atmost(1,a,b,c) -o saved.json")
    saved = json.loads(Path("saved.json").read_text())
    saved["formula"]["clauses"][0]["kind"] = "or"
    Path("saved.json").write_text(json.dumps(saved))
    assert "helper 4 is not defined" in run("audit saved.json").err
