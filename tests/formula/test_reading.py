import csv
import gzip
import re
import warnings
from itertools import product
from pathlib import Path

import cnfgen
import numpy as np
import pytest
from common import CUBE, DATA, SMALL
from hypothesis import given
from hypothesis import strategies as st
from pysat.formula import CNF, Atom

import reductions
from reductions import Formula, InputError, InputWarning
from reductions.formula.assignment import parse_model
from reductions.formula.dimacs import parse_dimacs
from reductions.formula.reading import MAX_BYTES

TYPED = DATA / "typed-input"
with (TYPED / "EXPECTED.tsv").open() as file:
    EXPECTED = list(csv.reader(file, delimiter="\t"))[1:]
MESSAGES = {
    "header-too-few.cnf": "promises 2 clauses, the file has 3",
    "header-too-many.cnf": "promises 5 clauses, the file has 3.*--lenient",
    "variable-past-header.cnf": "variable 4",
    "last-zero-missing.cnf": "no closing 0",
    "projection.cnf": "projected on 2 of its 4 variables.*--lenient",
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


def test_more_triples_than_the_header_promises_are_read():
    with pytest.warns(InputWarning, match="1 triple, the file has 2"):
        assert parse_dimacs("p 3dm 1 1\n1 1 1\n1 1 1\n").variables == 2


@given(st.text("pcnfx3dm 0123-\n%", max_size=40), st.text('ab()~&|^-<>" ', max_size=20))
def test_any_text_is_read_or_refused_cleanly(dimacs, expression):
    for reader, text in (parse_dimacs, dimacs), (reductions.parse, expression):
        with warnings.catch_warnings(action="ignore"):
            try:
                assert isinstance(reader(text), Formula)
            except InputError as error:
                assert "\n" not in str(error)


@pytest.mark.parametrize("text", ["1 -2", "s SATISFIABLE\nv -2\nv 1 0\n", "a=1,b=0", "b = false; a = T", "1 −2 0"])
def test_models_in_every_spelling(text):
    assert parse_model(text, reductions.parse("a | b")) == [1, -2]


@pytest.mark.parametrize(
    ("text", "message"), [("1", "no value to b"), ("1 -1 2", "both"), ("1 2 3", "has 3"), ("z=1", "'z'")]
)
def test_bad_models(text, message):
    with pytest.raises(InputError, match=message):
        parse_model(text, reductions.parse("a | b"))


OTHER_COUNTS = {
    "p cnf 2 3\n1 2 0\n-1 0\n": ("line 1: the header promises 3 clauses", 1),
    "p 3dm 1 2\n1 1 1\n": ("line 1: the header promises 2 triples", 1),
    "1 2 0\n%\n0\nc more\nx 1 2 0\n": ("line 5: clauses follow the % on line 2", 3),
    "p cnf 2 1\n1 2 0\n%\n0 −1 0\n": ("line 4: clauses follow", 3),
    "p cnf 3 1\nc ind 1 2 0\n1 2 3 0\n": ("line 2: .* projected on 2 of its 3", 7),
    "p cnf 2 1\nc p show 0\n1 2 0\n": ("line 2: .* projected on 0", 3),
    "p cnf 2 1 1\n1 2 0\n": ("line 1: .* projected on 1", 3),
    "p pcnf 2 1 1\nvp 2 0\n1 2 0\n": ("line 2: .* projected on 1", 3),
    "p cnf 2 1\nw 1 0.3\n1 2 0\n": ("line 2: .* weights", 3),
    "p cnf 2 1\n1 2 0\nc MUST MULTIPLY BY 2**3\n": ("line 3: .* factor", 3),
    "p cnf 2 1\n1 2 0\nc must multiply by 10 0\n": ("line 3: .* factor", 3),
    "2 1\n1 -2 0\n": ("line 1: there is no header", 4),
    "2\n1\n1 -2 0\n": ("line 1: there is no header", 4),
    "cnf 3 1\n1 -2 0\n": ("line 1: there is no header", 3),
    "p cnf 2 1\n1 2 0\n0\n": ("line 3: a 0 by itself is the empty clause", 0),
    "p cnf 3 2\n1 2 0\n-1 2": ("line 3: the last clause has no closing 0, so it may be cut short", 4),
}


@pytest.mark.parametrize("text", OTHER_COUNTS)
def test_what_means_another_count_is_refused_unless_lenient(tmp_path, text):
    cause, count = OTHER_COUNTS[text]
    (tmp_path / "f").write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"f, {cause}.*--lenient"):
        reductions.read(tmp_path / "f")
    with warnings.catch_warnings(record=True, action="always") as said:
        assert len(list(reductions.models(reductions.read(tmp_path / "f", lenient=True)))) == count
    assert re.search(cause, str(said[0].message))


@pytest.mark.parametrize(
    "text",
    [
        "p cnf 2 1\nc p show 1 0\nc p show 2 0\n1 2 0\n",
        "c t pmc\np cnf 2 1 2\nc p show 2 1 0\n1 2 0\nc MUST MULTIPLY BY 1 0\n",
        "p cnf 2 1\n1 2 0\nc MUST MULTIPLY BY 2**0\n%\n0\n\nc the end\n",
        "1\n2\n0\n",
    ],
)
def test_what_leaves_the_count_alone_is_read_in_silence(tmp_path, text):
    (tmp_path / "f").write_text(text)
    with warnings.catch_warnings(action="error"):
        assert len(list(reductions.models(reductions.read(tmp_path / "f")))) == 3


def test_a_named_encoding_is_used_and_an_assumed_one_is_said(run):
    Path("f.cnf").write_text("c varname 1 Łódź\np cnf 1 1\n1 0\n", "cp1250")
    assert reductions.read("f.cnf", encoding="cp1250").name(1) == "Łódź"
    status, _, err = run("--to akari f.cnf --strict")
    assert (status, "f.cnf: it is not Unicode, so Windows-1252 is assumed" in err) == (0, True)
    assert "assumed" not in run("--to akari f.cnf --encoding cp1250").err
    assert "f.cnf, line 1: this is neither Unicode nor utf-8" in run("--to akari f.cnf --encoding utf-8").err
    for name in "klingon", "rot13", "":
        assert "is not an encoding" in run("--to akari f.cnf --encoding", name).err


def test_foreign_formulas_keep_their_unused_variables():
    from_pysat, from_cnfgen = CNF(from_clauses=[[1, -2]]), cnfgen.CNF([[1, -2]])
    from_pysat.nv = 3
    from_cnfgen.update_variable_number(3)
    for formula in from_pysat, from_cnfgen:
        assert reductions.verify(reductions.reduce(formula, to="tilepaint")).puzzle_solutions == 6
    for clauses in np.array([[1, -2]]), {frozenset({1, -2})}, iter([(1, -2)]), {"c": [1, -2]}.values():
        assert len(list(reductions.models(Formula(clauses)))) == 3


class Unknown:
    def __iter__(self):
        return iter([[1, 2]])


@pytest.mark.parametrize("thing", [Atom("a") | Atom("b"), Unknown(), [[True, 2]], [{1: False}], [b"12"], [[1.0]]])
def test_what_might_be_misread_is_refused(thing):
    with pytest.raises(InputError):
        reductions.reduce(thing, to="tilepaint")
