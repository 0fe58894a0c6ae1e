import csv
import gzip
import re
import warnings
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.formula import CNF
from support import CUBE, DATA, SMALL, assignments

import reductions
from reductions import Formula, InputError, InputWarning
from reductions.formula.assignment import parse_model
from reductions.formula.dimacs import parse_dimacs
from reductions.formula.reading import MAX_BYTES

TYPED = DATA / "typed-input"
with (TYPED / "EXPECTED.tsv").open() as file:
    EXPECTED = list(csv.reader(file, delimiter="\t"))[1:]
MESSAGES = {
    "header-too-few.cnf": "announces 2 clauses, the file has 3",
    "header-too-many.cnf": "announces 5 clauses, the file has 3",
    "variable-past-header.cnf": "variable 4",
    "last-zero-missing.cnf": "no closing 0",
    "projection.cnf": "whole models are counted",
    "cut-short.cnf": "line 3.*no closing 0.*cut short",
    "zeros-missing.cnf": "each clause must end with 0",
    "stray-word.cnf": r"line 3, column 4.*found '\w+'",
    "weighted.wcnf": r"WCNF \(MaxSAT\)",
    "weighted-new.wcnf": r"WCNF \(MaxSAT\)",
    "quantified.qdimacs": "QDIMACS",
    "graph.col": "a graph, not a formula",
    "empty.cnf": "the file is empty",
    "billion-variables.cnf": "size limit",
}


@pytest.mark.parametrize(("name", "models", "message"), EXPECTED, ids=[row[0] for row in EXPECTED])
def test_files_as_people_save_them(run, name, models, message):
    status, out, err = run("verify --to tilepaint", TYPED / name)
    complaints = [line for line in err.splitlines() if line.startswith(("error", "warning"))]
    assert (status, out.split()[1:2]) == ((2, []) if models == "error" else (0, [models]))
    assert len(complaints) == bool(message)
    if message:
        assert name in complaints[0]
        assert re.search(MESSAGES[name], complaints[0])
        assert run("--to tilepaint --strict", TYPED / name).status == 2


@pytest.mark.parametrize("source", [CUBE, SMALL / "iwamoto-ide.3dm"])
@pytest.mark.parametrize(
    ("encoding", "end"), [*product(["utf-8-sig", "utf-16", "utf-16-be", "utf-32"], ["\r\n", "\r"])]
)
def test_any_encoding_and_line_end_also_when_compressed(tmp_path, source, encoding, end):
    (tmp_path / "f").write_bytes(gzip.compress(source.read_text().replace("\n", end).encode(encoding)))
    assert reductions.read(tmp_path / "f") == reductions.read(source)


def test_the_size_limit_holds_after_unpacking(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b" " * (MAX_BYTES + 1)))
    with pytest.raises(InputError, match="size limit of 16 MiB"):
        reductions.read(tmp_path / "bomb.gz")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p 3dm 2 1\n1 2\n", "line 2: a triple is three numbers"),
        ("p 3dm 2 1\n1 2 3\n", "line 2: 3 is not between 1 and 2"),
        ("p 3dm 2 1\n1 b 2\n", "line 2, column 3"),
        ("p cnf 1 1\n1 0\np cnf 1 1\n", "line 3: a second header"),
        ("p cnf 2\n", "line 1: the header must read"),
        ("1 " + "9" * 5000 + " 0", "size limit"),
    ],
)
def test_bad_files_get_their_place(text, message):
    with pytest.raises(InputError, match=message):
        parse_dimacs(text, "f")


def test_a_wrong_count_of_triples_is_a_warning():
    with pytest.warns(InputWarning, match="2 triples, the file has 1"):
        assert parse_dimacs("p 3dm 1 2\n1 1 1\n").variables == 1


@given(st.text("pcnfx3dm 0123-\n%", max_size=40), st.text('ab()~&|^-<>" ', max_size=20))
def test_any_text_is_read_or_refused_cleanly(dimacs, expression):
    for reader, text in (parse_dimacs, dimacs), (reductions.parse, expression):
        with warnings.catch_warnings(action="ignore"):
            try:
                assert isinstance(reader(text), Formula)
            except InputError as error:
                assert "\n" not in str(error)


OPERATORS = {
    "&": "{} and {}", "∧": "{} and {}", "AND": "{} and {}", "|": "{} or {}", "or": "{} or {}",
    "^": "{} != {}", "xor": "{} != {}", "->": "{} <= {}", "<->": "{} == {}",
}  # fmt: skip
expressions = st.recursive(
    st.sampled_from([("a", "a"), ("b", "b"), ("c", "c"), ("true", "True"), ("false", "False")]),
    lambda inner: (
        st.builds(lambda sign, x: (sign + x[0], f"(not {x[1]})"), st.sampled_from(["~", "!", "¬", "not "]), inner)
        | st.builds(
            lambda op, x, y: (f"({x[0]} {op} {y[0]})", f"({OPERATORS[op].format(x[1], y[1])})"),
            st.sampled_from(list(OPERATORS)),
            inner,
            inner,
        )
    ),
    max_leaves=7,
)


@given(expressions)
def test_an_expression_has_the_models_that_python_gives_it(pair):
    formula = reductions.parse(pair[0])
    wanted = [m for m in assignments(formula.variables) if eval(pair[1], {formula.name(abs(x)): x > 0 for x in m})]
    assert sorted(reductions.models(formula)) == wanted
    assert reductions.verify(reductions.reduce(formula, "tilepaint")).puzzle_solutions == len(wanted)


def test_precedence():
    assert reductions.parse("~a & b ^ c | d -> e -> f <-> g") == reductions.parse(
        "((((~a & b) ^ c) | d) -> (e -> f)) <-> g"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a &", "column 4.*a variable"),
        ("(a", "closing bracket"),
        ("a $ b", r"column 3.*'\$'"),
        ("(" * 999, "limit of 50"),
    ],
)
def test_bad_expressions_get_their_column(text, message):
    with pytest.raises(InputError, match=message):
        reductions.parse(text)


@pytest.mark.parametrize("text", ["1 -2", "s SATISFIABLE\nv -2\nv 1 0\n", "a=1,b=0", "b = false; a = T", "1 −2 0"])
def test_models_in_every_spelling(text):
    assert parse_model(text, reductions.parse("a | b")) == [1, -2]


@pytest.mark.parametrize(
    ("text", "message"), [("1", "no value to b"), ("1 -1 2", "both"), ("1 2 3", "has 3"), ("z=1", "'z'")]
)
def test_bad_models(text, message):
    with pytest.raises(InputError, match=message):
        parse_model(text, reductions.parse("a | b"))


def test_a_pysat_formula_keeps_its_unused_variables():
    cnf = CNF(from_clauses=[[1, -2]])
    cnf.nv = 3
    assert reductions.verify(reductions.reduce(cnf, to="tilepaint")).puzzle_solutions == 6
