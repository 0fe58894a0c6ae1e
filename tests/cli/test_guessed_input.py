"""Input at which a reader might guess, and verdicts that might be false. Each row of its EXPECTED.tsv is held here."""

import csv
import re
import subprocess
from itertools import product
from pathlib import Path

import pytest
from common import DATA, ROOT, brute_models, program, thorough

import reductions
from reductions import InputError
from reductions.formats.pictures import convert
from reductions.formats.pictures.drawing import Drawing, Texts
from reductions.support import progress
from reductions.support.sat import simplifying

FOLDER = DATA / "guessed"
with (FOLDER / "EXPECTED.tsv").open(encoding="utf-8") as file:
    COMMANDS = {row[0]: row[1] for row in list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]}

ALL_RIGHT = "\nmarked 1 sheet: 6 right, 0 wrong, 0 blank, 0 unreadable\n$"
RESULTS = {
    "proofs/lamps.txt": (1, "lamps: 2 faults"),
    "proofs/pairs.txt": (1, "a board of blanks has 64 fillings"),
    "proofs/half-other.txt": (1, r"^takes-answer: .* \(0, 0\)"),
    "boards/grid-tabs.txt": (0, "^14\n"),
    "boards/tab-nurikabe.tsv": (0, "^2\n"),
    "boards/tapa-commas.txt": (0, "^1\n"),
    "boards/tapa-unknown-run.txt": (0, "^9\n"),
    "boards/slither-all-points.url": (2, "the flag 'f' says that the loop visits every dot"),
    "boards/slither-all-points.pzprv3": (2, "line 5: the flag 'f' says that the loop visits every dot"),
    "boards/slither-pencilbox.xml": (0, "^1\n"),
    "boards/slither-pencilbox.txt": (0, "^solved"),
    "boards/shakashaka-black.xml": (0, "^2\n"),
    "boards/shakashaka-solved.xml": (0, "^solved"),
    "boards/shakashaka-pencilbox.txt": (0, "^solved"),
    "boards/empty-answer.url": (0, "^4\n"),
    "formulas/constants-t-f.txt": (2, "column 7: T may be a name or true"),
    "formulas/sum-equals-one.txt": (2, '"or" or a sum, of which exactly one term is true'),
    "formulas/caret-among-words.txt": (2, '"and" or "xor"'),
    "formulas/only-a-definition.txt": (0, "(?s)^equal: 8 models.*nothing is required"),
    "formulas/abc-constant.bench": (0, "^equal: 1 model"),
    "formulas/abc-lut.bench": (0, "^equal: 3 models"),
    "formulas/netlist.blif": (2, r"this is BLIF; give the circuit as \.bench"),
    "marking/microsoft-forms.csv": (0, "(?s)this later one counts" + ALL_RIGHT),
    "marking/canvas-new-quizzes.csv": (0, "(?s)^(?!.*warning).*" + ALL_RIGHT),
    "marking/moodle-with-code.csv": (0, ALL_RIGHT),
    "marking/moodle-cloze.csv": (0, ALL_RIGHT),
    "marking/ite-answer.csv": (0, ": 5 right, 1 wrong"),
}
ELSEWHERE = {"formulas/ite-nested-20.txt", "formulas/cjk-name.txt", ""}  # below; and the processes in test_workers.py


def test_every_row_has_its_test():
    assert {name for name in COMMANDS if not name.startswith("processes/")} == RESULTS.keys() | ELSEWHERE


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.usefixtures("nothing_proved")
def test_a_command(run, monkeypatch, name):
    monkeypatch.chdir((FOLDER / name).parent)
    result = run(COMMANDS[name].removeprefix("reduce ").replace("FILE", Path(name).name))
    assert result.status == RESULTS[name][0]
    assert re.search(RESULTS[name][1], result.out + result.err), result


@thorough
def test_a_nested_condition_is_not_copied():
    nested = reductions.read(FOLDER / "formulas/ite-nested-20.txt")
    defined = reductions.parse("\n".join([f"a{i + 1} = ITE(a{i}, x{i}, y{i})" for i in range(20)] + ["a20"]))
    assert len(nested.helpers) <= len(defined.helpers)
    with_nesting, with_definitions = (reductions.reduce(formula, "akari") for formula in (nested, defined))
    assert len(with_nesting.network.relations) <= len(with_definitions.network.relations)
    assert with_nesting.stats["cells"] <= 1.15 * with_definitions.stats["cells"]  # as two layouts of one network differ


def test_a_shared_condition_keeps_its_meaning():
    formula = reductions.parse("~ITE(~ITE(a ^ b, c, ~a | d), ITE(a & d, b, ~c), d)")

    def holds(a, b, c, d):
        return not ((b if a and d else not c) if not (c if a ^ b else not a or d) else d)

    wanted = [values for values in product((0, 1), repeat=4) if holds(*values)]
    assert sorted(tuple(int(x > 0) for x in model) for model in reductions.models(formula)) == wanted


def test_a_letter_that_no_font_has_is_named(recwarn):
    def convert_with(word):
        convert.png(Drawing(4, 2, [Texts([(2, 1)], [word], 1)]))
        return [str(it.message) for it in recwarn]

    assert convert_with("¬α ∨ Łódź") == []
    assert "no font here has '\U00016a40'" in convert_with("a\U00016a40")[0]  # of the Mro script


def test_a_view_needs_a_picture(run):
    result = run("--to akari -e a|b --view graph")
    assert (result.status, result.out) == (2, "")
    assert "is a picture" in result.err
    assert run("--to akari -e a|b --view graph -o g.svg -o board.json").status == 0


def test_the_simplifier_looks_at_the_clock_within_a_large_block(monkeypatch):
    monkeypatch.setattr(simplifying, "_CLAUSES_PER_BATCH", 10)
    heard = []
    with progress.listening(heard.append):
        simplifying.Simplified(simplifying.in_blocks([[2, 3, 4]] * 1000), 4, lambda: progress.report(""))
    assert len(heard) >= 100


def grid(tmp_path, text, puzzle):
    (tmp_path / "grid.txt").write_text(text)
    return reductions.read_board(tmp_path / "grid.txt", puzzle=puzzle)


@pytest.mark.parametrize("delimiter", "\t,;|")
@pytest.mark.parametrize(
    ("puzzle", "cells", "typed"),
    [
        ("slitherlink", "3//\n//\n/2/", "3 . .\n. . .\n. 2 ."),
        ("slitherlink", "3/\n2/", "3 .\n2 ."),
        ("slitherlink", "3/./\n./2/", "3 .\n. 2"),
        ("slitherlink", "2 3\n3//\n//1", "3 . .\n. . 1"),
        ("akari", "/#/\n1//", ". # .\n1 . ."),
        ("lits", "a/a/b/\na/a/b/", "aab\naab"),
        ("heyawake", "2//0\n//\n1/1/2\n1/1/2", "2 . 0\n. . .\n1 1 2\n1 1 2"),
        ("tapa", '//\n/"1,3"/\n/1 ?/', ". . .\n. 13 .\n. 19 ."),
        ("kakuro", "\\/3\\/4\\\n\\4//\n\\3//", "- 3, 4,\n,4 0 0\n,3 0 0"),
    ],
)
def test_a_pasted_grid_reads_as_a_typed_one(tmp_path, delimiter, puzzle, cells, typed):
    lines = cells.replace("/", delimiter).split("\n")
    framed = [f"|{line}|" if "|" in line else line for line in lines]
    assert grid(tmp_path, "\n".join(framed), puzzle) == grid(tmp_path, typed, puzzle)


XML = (FOLDER / "boards/shakashaka-black.xml").read_text()


@pytest.mark.parametrize(
    ("puzzle", "text", "cause"),
    [
        ("slitherlink", "2,3,\n3,,\n,,1\n", "line 1: this line may be the board's size or its first row"),
        ("slitherlink", ". 2,2 .\n. . . .\n", "expected"),
        ("tapa", "2\n2\n. 3\n. .\n", "PencilBox or Kanpen, which Tapa does not have"),
        ("creek", XML.replace("shakashaka", "creek"), "PencilBox or Kanpen, which Creek does not have"),
        (None, XML.replace('n="-2"', 'n="7"'), "row 1, column 3 is 7"),
        (None, XML.replace("<board>", "<board><area/>"), "has no element 'area'"),
        (None, XML.replace("<u/>", "<w/>"), "did not expect the element 'w'"),
        (None, "https://puzz.link/p?nurikabe/q/3/1/1g1", "the flag 'q' is unknown"),
        (None, "https://puzz.link/p?nurikabe/3/1/1g1/2g2", "the URL goes on"),
        (None, "nurikabe/3/1/1g1\n\nnurikabe/3/1/2g1", "line 3: the file goes on after its link"),
        (None, "pzprv3\nnurikabe\n1\n3\n1 . 1\nkiller\n", "line 6: did not expect 'killer'"),
    ],
)
def test_what_would_be_left_unread_is_refused(tmp_path, puzzle, text, cause):
    with pytest.raises(InputError, match=cause):
        grid(tmp_path, text, puzzle)


@pytest.mark.parametrize(
    "text",
    ["p & T", "(p | t) & (q | f)", "x + y != 1", "1 == x + y", "(a | b) ^ ~c ^ (c -> a)", "not a ^ b", "a ^ b or c"],
)
def test_two_readings_are_refused(text):
    with pytest.raises(InputError, match="may be"):
        reductions.parse(text)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("A & B & C & D & (E | F)", 3),
        ("S | T", 3),
        ("F = a & b; F", 1),
        ('"T" | p', 3),
        ("s | t", 3),
        ("a ^ (b | c)", 4),
    ],
)
def test_one_reading_is_read(text, count):
    assert len(list(reductions.models(reductions.parse(text)))) == count


def circuit(tmp_path, inputs, gates):
    (tmp_path / "c.bench").write_text("\n".join([*(f"INPUT({name})" for name in inputs), "OUTPUT(y)", gates]))
    return true_inputs(tmp_path / "c.bench", len(inputs))


def true_inputs(path, count):
    """Each as a binary number, with the first input lowest."""
    models = reductions.models(reductions.read(path))
    return sorted(sum((literal > 0) << bit for bit, literal in enumerate(model[:count])) for model in models)


def test_every_table_of_three_inputs(tmp_path):
    for table in range(256):
        assert circuit(tmp_path, "abc", f"y = LUT {table:#x} ( a, b, c )") == [k for k in range(8) if table >> k & 1]


@pytest.mark.parametrize(
    ("gates", "true"), [("y = MUX(a, b, c)", [3, 4, 6, 7]), ("y = NXOR(a, gnd)", [0, 2, 4, 6]), ("y = gnd", [])]
)
def test_the_other_gates_of_abc(tmp_path, gates, true):
    assert circuit(tmp_path, "abc", gates) == true


def test_what_abc_writes_is_read_or_refused_by_name(tmp_path):
    true = circuit(tmp_path, "abcde", "m = MUX(a, b, c)\nx = NXOR(d, e)\nn = NAND(a, e)\nz = OR(m, x)\ny = XOR(z, n)")
    steps = "read c.bench; write_bench 1.bench; strash; write_bench -l 2.bench; write_aiger AIGER; if -K 4; "
    steps += "write_bench 3.bench; write_blif BLIF; write_verilog Verilog; collapse; write_bench 4.bench; write_pla PLA"
    subprocess.run([program("berkeley-abc"), "-c", steps], cwd=tmp_path, capture_output=True, check=True)
    assert [true_inputs(tmp_path / f"{number}.bench", 5) for number in range(1, 5)] == [true] * 4
    for name in "AIGER", "BLIF", "Verilog", "PLA":
        with pytest.raises(InputError, match=rf"this is (binary )?{name}; give the circuit as \.bench"):
            reductions.read(tmp_path / name)


def test_a_file_with_the_end_mark_of_dos(tmp_path):
    (tmp_path / "f.cnf").write_bytes(b"p cnf 2 1\r\n1 2 0\r\n\x1a")
    assert len(brute_models(reductions.read(tmp_path / "f.cnf"))) == 3


def test_no_byte_is_lost_in_decoding(tmp_path):
    (tmp_path / "f.cnf").write_text("p cnf 1 1\nc varname 1 síť\n1 0\n", "cp1250")
    with pytest.raises(InputError, match=r"line 2: this is neither Unicode nor cp1252; --encoding"):
        reductions.read(tmp_path / "f.cnf")
    assert reductions.read(tmp_path / "f.cnf", encoding="cp1250").name(1) == "síť"
    (tmp_path / "f.cnf").write_text("p cnf 1 1\nc varname 1 síť\n1 0\n", "utf-8-sig")
    assert reductions.read(tmp_path / "f.cnf", encoding="cp1250").name(1) == "síť"


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["Zoë", "José", "Peñ", "é»"])
def test_a_file_whose_only_accent_is_at_its_very_end(tmp_path, name, encoding):
    (tmp_path / "f.cnf").write_text(f"p cnf 1 1\n1 0\nc varname 1 {name}", encoding)
    assert reductions.read(tmp_path / "f.cnf").name(1) == name


def test_the_id_of_microsoft_forms_is_no_student_s_wherever_it_stands(run):
    with (FOLDER / "marking/microsoft-forms.csv").open() as given, Path("answers.csv").open("w", newline="") as turned:
        csv.writer(turned).writerows(row[::-1] for row in csv.reader(given))
    assert "marked 1 sheet: 6 right" in run("mark", FOLDER / "marking/key.csv", "answers.csv").err


def test_anonymous_responses_are_not_one_student(run):
    text = (FOLDER / "marking/microsoft-forms.csv").read_text().replace("pat@example.org,Pat Doe", "anonymous,")
    Path("answers.csv").write_text(text)
    assert "marked 2 sheets" in run("mark", FOLDER / "marking/key.csv", "answers.csv").err


def test_the_docs_name_the_verdict_in_which_pzprjs_differs():
    assert re.search(r"pzprjs accepts no [^.]*Creek", (ROOT / "docs/formats.md").read_text(encoding="utf-8"))
