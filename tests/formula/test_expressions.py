"""Formulas and circuits as people write them. Python's own operators say what each means."""

import re
from pathlib import Path

import pytest
from common import assignments, decoded, thorough
from hypothesis import given
from hypothesis import strategies as st

import reductions
from reductions import InputError
from reductions.formula.model import IN_FULL

MEANINGS = {
    "{} and {}": ["{} & {}", "{} ∧ {}", "{} AND {}", "{} * {}", r"{} \land {}", r"{} /\ {}", "And({}, {})"],
    "{} or {}": ["{} | {}", "{} or {}", "{} + {}", "{} v {}", r"{} \vee {}", "OR({}, {})"],
    "{} != {}": ["{} ⊕ {}", "{} xor {}", r"{} \oplus {}", "Xor({}, {})", "{} != {}"],
    "{} <= {}": ["{} -> {}", r"{} \Rightarrow {}", "Implies({}, {})"],
    "{} == {}": ["{} <-> {}", "{} xnor {}", "Equivalent({}, {})", "{} ≡ {}"],
    "not ({} and {})": ["{} nand {}", "nand({}, {})", "{} ↑ {}"],
    "not ({} or {})": ["{} NOR {}", "Nor({}, {})"],
    "not {}": ["!{}", "¬{}", "not {}", r"\neg {}", "Not({})", "({})'", r"\overline{{{}}}"],
    "{1} if {0} else {2}": ["ITE({}, {}, {})"],
    "not {} ^ {} ^ {}": ["xnor({}, {}, {})"],
}
SPELLINGS = [(spelling, meaning) for meaning, spellings in MEANINGS.items() for spelling in spellings]


def applied(operator, *operands):
    return tuple(f"({form.format(*(operand[side] for operand in operands))})" for side, form in enumerate(operator))


expressions = st.recursive(
    st.sampled_from([("a", "a"), ("b", "b"), ("v", "v"), ("true", "True"), ("0", "False")]),
    lambda inner: st.builds(applied, st.sampled_from(SPELLINGS), inner, inner, inner),
    max_leaves=12,
)


def named_models(formula):
    return sorted(sorted(map(formula.name, model)) for model in reductions.models(formula))


@given(expressions)
def test_an_expression_has_the_models_that_python_gives_it(pair):
    formula = reductions.parse(pair[0])
    wanted = [m for m in assignments(formula.variables) if eval(pair[1], {formula.name(abs(x)): x > 0 for x in m})]
    assert sorted(reductions.models(formula)) == wanted
    assert reductions.verify(reductions.reduce(formula, "tilepaint")).puzzle_solutions == len(wanted)


@given(expressions)
def test_a_clause_is_printed_as_what_it_is(pair):
    formula = reductions.parse(pair[0])
    for index in range(len(formula.clauses)):
        printed = reductions.parse(formula.clause_text(index, IN_FULL).replace("()", "false"))
        for model in assignments(formula.variables):
            true = set(map(formula.name, model))
            values = [v if printed.name(v) in true else -v for v in range(1, printed.variables + 1)]
            assert bool(printed.broken(values)) == (index in formula.broken(model))


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("~a & b ^ c | d -> e -> f <-> g", "((((~a & b) ^ c) | d) -> (e -> f)) <-> g"),
        (
            r"$\left( x_{12} \lor \bar{x}_1 \right) \land \alpha \, \to \text{it rains}$",
            '(x_12 | ~x_1) & α -> "it rains"',
        ),
        ("x[1] | ~x[1, 2] & [y | z]", '"x[1]" | ~"x[1,2]" & (y | z)'),
        ("a | b\n~a | c  # why\n\n-c", "(a | b) & (~a | c) & ~c"),
        ("a |\nb\n| c\nor (d & e)\nv f", "a | b | c | d & e | f"),
        ("Or(a, b)\nOr(c, d)", "(a | b) & (c | d)"),
        ("u & v\nv | w\nnor = v nand u", "u & v & (v | w) & (nor <-> ~(v & u))"),
        ("y = a & b; y = 1", "y & a & b"),
        ("a\u0305 ∨ b", "~a | b"),
        ("a' | b'", '"a\'" | "b\'"'),
        ('Eve | avg | "AvB" | "a\'" | a', '"Eve" | "avg" | "AvB" | "a\'" | "a"'),
        ("rain + sun", "rain | sun"),
        ("AB + a * b", '"AB" | a & b'),
    ],
)
def test_spellings(text, plainly):
    assert named_models(reductions.parse(text)) == named_models(reductions.parse(plainly))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a &", "column 4.*a variable"),
        ("(a", "closing bracket"),
        ("(a]", "column 3"),
        ("a $ b", "column 5.*a sign such as"),
        ("a # b", "column 3"),
        ("a | b\nc & 2", "line 2, column 5"),
        ("(" * 999, "limit of 50"),
        ("a | xor", "did not expect 'xor'"),
        ("Implies(a, b, c)", "takes 2 inputs"),
        ("(a = b) | c", "<-> says"),
        ("b | b’", "b' may be a name or not b"),
        ("a\u0304 | a", "a name or not a"),
        ("(pvq) & r", "a name or p or q"),
        ("x1vx2", "a name or x1 or x2"),
        ("AB + C", "a name or A and B"),
        ("xy + z", "a name or x and y"),
        ("p v q ^ r", '"and" or "xor"'),
        ("¬p ^ q → r", '"and" or "xor"'),
        (r"x^1 \land y", '"and" or "xor"'),
        (r"a \land~ b", 'a space or "not"'),
        ("a <-> b <-> c", r"\(a <-> b\) <-> c or \(a <-> b\) & \(b <-> c\)"),
        ("a nand b nand c", r"\(a nand b\) nand c or a nand \(b nand c\)"),
        ("x = a\nx = x & b", "line 2: x is defined twice"),
        ("x = ~y\ny = x", "defined from itself"),
    ],
)
def test_what_is_wrong_or_ambiguous_gets_its_place(text, message):
    with pytest.raises(InputError, match=message):
        reductions.parse(text)


BENCH = "INPUT(1)\nINPUT(2)\nINPUT(idle)\nOUTPUT(G9.gat)\nG9.gat = NOR(7, 8)  # last\n7 = BUFF(1)\n8 = xnor(1, 2)\n"


def test_a_bench_circuit(tmp_path):
    (tmp_path / "c").write_text(BENCH)
    reduction = reductions.reduce(reductions.read(tmp_path / "c"), "akari")
    assert decoded(reduction) == [[-1, 2, -3, 4, -5, -6], [-1, 2, 3, 4, -5, -6]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("BUFF", "DFF", "line 6: a flip-flop"),
        ("BUFF(1)", "NOT(1, 2)", "line 6: NOT takes 1 input"),
        ("BUFF(1)", "NOT(G9.gat)", "has no loop"),
        ("8 = xnor(1, 2)\n", "", "line 5: the signal '8' is neither"),
        ("8 =", "7 =", "line 7: the signal '7' is defined twice"),
        ("8 =", "2 =", "both an input and a gate"),
        ("OUTPUT(G9.gat)", "", "no OUTPUT"),
    ],
)
def test_a_bad_circuit(tmp_path, old, new, message):
    (tmp_path / "c").write_text(BENCH.replace(old, new))
    with pytest.raises(InputError, match=message):
        reductions.read(tmp_path / "c")


def test_a_circuit_needs_values_for_its_inputs_only(run):
    result = run("--to kakuro -e 's = a ^ b; c = a & b' --model a=1,b=1 -o s.json")
    assert result.err.startswith("4 variables (s, a, b, c), 2 clauses")
    assert run("decode s.json s.json").err == "s=0,a=1,b=1,c=1\n"
    assert str(reductions.load("s.json").formula) == "(s = a ⊕ b) ∧ (c = a ∧ b)"


@thorough
@pytest.mark.parametrize(
    ("text", "shown", "absent"),
    [
        ("c <-> a & b", {"C1: c ↔ a ∧ b", "AND gate"}, "⊕|xor|OR|equality"),
        ("c <-> a", {"equality"}, "⊕|xor"),
        ("c = a nand b", {"C1: c = nand(a, b)", "NAND gate"}, "⊕|xor|OR"),
        ("y = Nor(a, b, c)", {"NOR gate", "OR gate"}, "⊕|xor|AND"),
        ("c = ~a | ~b", {"OR gate"}, "⊕|xor|AND"),
        ("c = a xnor b", {"C1: c = xnor(a, b)", "xnor"}, "⊕|xor"),
    ],
)
def test_pictures_call_a_gate_what_the_user_called_it(run, text, shown, absent):
    tiles = "norinori8" if "xnor" in text else "norinori"  # the one has xor tiles, and the other gates
    run(f"--to norinori --tiles {tiles} --solved --tint -o board.svg -e", text)
    run(f"--to norinori --tiles {tiles} --view layout -o layout.svg -e", text)
    markup = "".join(Path(name).read_text("utf-8") for name in ("board.svg", "layout.svg"))
    words = " ".join(re.findall(">([^<>]+)</text>", markup))
    assert [label for label in shown if f" {label} " not in f" {words} "] == []
    assert not re.search(absent, words)


@given(expressions)
def test_what_a_picture_says_of_a_part_is_its_relation(pair):
    from reductions.formats.pictures.owners import Owners
    from reductions.formula.model import holds, truths

    owners = Owners(reductions.reduce(reductions.parse(f"y = {pair[0]}"), "kakuro", effort=0))
    for number, (kind, literals, _) in owners.reduction.network.relations.items():
        if kind in ("gate", "xor"):
            part = owners.part(number)
            for model in assignments(len(literals)):
                values = {abs(literal): value > 0 for literal, value in zip(literals, model)}
                said = part.demand(list(map(str, truths(part.literals, values))))
                left, right = re.split(" is | = ", said)
                assert bool(reductions.parse(f"({left}) <-> ({right})").broken([])) != holds(
                    kind, truths(literals, values)
                )
