"""`reduce mark`. That the keys themselves are right is in test_worksheets.py."""

import csv
import io
from itertools import product
from pathlib import Path
from random import Random

import pytest
from test_worksheets import all_rows, check_key, sheets_of

from reductions.homework import marking
from reductions.homework.questions import Question, judge, values_in

VALUES = Question("assignment", "A=0, B=1, C=1")
CLAUSE = Question("formula", "A or not B", table="A B: 00 10 11")
SPLITTER = Question("reason", "A or not B", table="A B C: 000 111", given="A=0, B=1, C=1")
TYPED = {
    VALUES: {
        "right": ["a=0,b=1,c=1", "C = 1; A = 0; B = 1.", "011", "11", "0 1 1", "(0, 1, 1)", "F T T",
                  "not A, B and C", "−A B C", "¬a ∧ b ∧ c", "A: false B: TRUE c is 1", "A0 B1 C1",
                  "“A=0, B=1, C=1”", "A=0\u00a0B=1\nC=1"],
        "wrong": ["A=1, B=1, C=1", "110", "B=1, C=1", "A B C"],
        "unreadable": ["0011", "0 1", "A=0, B=1, D=1", "A=0, A=1, B=1, C=1", "A=2, B=1, C=1", "#NAME?",
                       "A=0 or B=1 or C=1"],
        "blank": ["", "  ", "-", "?"],
    },
    Question("yes-no", "no", "It breaks (A or B)."): {
        "right": ["No", "NO.", "n", "FALSE", "0", "no, the first clause fails"],
        "wrong": ["Yes", "TRUE"],
        "unreadable": ["not sure", "yes or no", "yes/no"],
    },
    Question("number", "7"): {
        "right": ["7", "7.0", "7,00", "seven", "07", "7 ways", "7E+00", "7,00E+00"],
        "wrong": ["8", "70", "7E+01", "none"],
        "unreadable": ["7.5", "7.5E+00", "7 or 8", "-7", "many"],
    },
    CLAUSE: {
        "right": ["~b | a", "(A ∨ ¬B)", "a v -b", "B -> A", "not (B and not A)", "A + !B", "{A, -B}"],
        "wrong": ["A or B", "A", "A and not B", "true"],
        "unreadable": ["A or", "A or not C"],
    },
    SPLITTER: {
        "right": ["A or not B", "not C or A", "c -> a"],
        "wrong": ["A or not B or not C", "A", "B or not A", "A <-> B"],
    },
}  # fmt: skip


@pytest.mark.parametrize("question", TYPED, ids=lambda question: question.type)
def test_answers_however_they_are_typed(question):
    for verdict, texts in TYPED[question].items():
        assert {text: judge(question, text)[0] for text in texts} == dict.fromkeys(texts, verdict)
        assert all(bool(judge(question, text)[1]) == (verdict in ("wrong", "unreadable")) for text in texts)


def test_a_wrong_answer_is_told_why():
    assert judge(VALUES, "A=1, C=1")[1] == "B has no value; A is 0, not 1."
    assert judge(CLAUSE, "A or B")[1] == "A=0, B=0 breaks your clause, but the board has a filling for that"
    assert "stays so without B" in judge(SPLITTER, "A or not B or not C")[1]


def marked(result):
    assert result.status == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def write_rows(name, rows, **dialect):
    with Path(name).open("w", newline="", encoding=dialect.pop("encoding", "utf-8")) as file:
        csv.writer(file, **dialect).writerows(rows)


@pytest.fixture
def sheets(run):
    sheets = sheets_of("tilepaint", 30)[:12]
    Path("key.csv").write_bytes(marking.key_table(sheets))
    return sheets


def guesses(exercise, question, rng):
    """An answer at random, and whether it is right by the solver's word."""
    if question.type == "assignment":
        guess = {name: value ^ (rng.random() < 0.2) for name, value in values_in(question.answer).items()}
        spelt = rng.choice(["{}={}", "{} : {}"]), rng.choice([", ", " ", "; "])
        text = spelt[1].join(spelt[0].format(*pair) for pair in rng.sample(list(guess.items()), len(guess)))
        return text, guess == values_in(question.answer)
    if question.type in ("yes-no", "number"):
        guess = rng.choice(["yes", "no"] if question.type == "yes-no" else "012")
        return guess, guess == question.answer
    rows = all_rows(exercise.excerpts[0])
    width = len(next(iter(rows)))
    falsified = {port: rng.randint(0, 1) for port in rng.sample(range(width), rng.randint(2, width))}

    def refutes(ports):
        return not any(all(row[port] == falsified[port] for port in ports) for row in rows)

    text = " or ".join("not " * value + "ABC"[port] for port, value in falsified.items())
    if question.type == "formula":
        return text, rows == set(product((0, 1), repeat=width)) - {tuple(falsified[port] for port in range(width))}
    given = list(values_in(question.given).values())
    is_minimal = not any(refutes(set(falsified) - {port}) for port in falsified)
    return text, refutes(falsified) and is_minimal and all(given[port] == value for port, value in falsified.items())


def test_a_class_of_right_wrong_and_blank_answers(run, sheets):
    rng, rows, expected = Random(0), [("Sheet", "Name", "Question", "Answer")], []
    for sheet in sheets:
        for exercise in sheet.exercises:
            check_key(exercise)
        for student, (number, label, question) in product(range(6), sheet.questions()):
            text, is_right = guesses(sheet.exercises[number - 1], question, rng)
            is_blank = rng.random() < 0.1
            rows.append(
                (
                    sheet.seed,
                    f"student {student}",
                    label,
                    "" if is_blank else rng.choice([text, text.lower(), f" {text}."]),
                )
            )
            expected.append((question.type, "blank" if is_blank else "right" if is_right else "wrong"))
    write_rows("answers.csv", rows)
    assert [row["verdict"] for row in marked(run("mark key.csv answers.csv"))] == [verdict for _, verdict in expected]
    assert len(set(expected)) == 5 * 3


@pytest.mark.parametrize(
    "dialect",
    [{}, {"delimiter": ";", "encoding": "cp1252"}, {"delimiter": "\t", "encoding": "utf-16"},
     {"quoting": csv.QUOTE_ALL, "encoding": "utf-8-sig", "lineterminator": "\r"}],
)  # fmt: skip
def test_as_spreadsheets_save_it(run, sheets, dialect):
    answers = [question.answer for *_, question in sheets[3].questions()]
    head = ["Name", "Sheet", *(f"Q{label}" for _, label, _ in sheets[3].questions()), "", ""]
    write_rows(
        "a.csv",
        [["Homework 9"], [], head, ["Zoë", "3.0", *answers], ["", ""], head, ["René", "03", *answers[:2]]],
        **dialect,
    )
    verdicts = [(row["name"], row["verdict"]) for row in marked(run("mark key.csv a.csv"))]
    assert verdicts == [("Zoë", "right")] * 6 + [("René", "right")] * 2 + [("René", "blank")] * 4


def test_the_key_marks_itself(run, sheets):
    result = run("mark key.csv key.csv")
    assert {row["mark"] for row in marked(result)} == {"1"}
    assert "marked 12 sheets: 72 right" in result.err


def test_text_stays_text(run, sheets):
    typed = ["=1+1", "+A", "-A B C", "@x", "011", "1-2"]
    write_rows("a.csv", [["sheet", "name", "1a", "1b", "2", "3", "4", "5"], [0, "=cmd()", *typed]])
    assert run("mark key.csv a.csv -o marks.csv").status == 0
    rows = list(csv.DictReader(io.StringIO(Path("marks.csv").read_text("utf-8-sig"))))
    assert [(row["name"], row["answer"]) for row in rows] == [("'=cmd()", f"'{text}") for text in typed]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sheet,question,answer\n99,2,1\n", "a.csv, line 2: the key has no sheet '99'"),
        ("sheet,question,answer\n0,9,1\n", "line 2: sheet 0 has the questions 1a, 1b, 2, 3, 4 and 5, not '9'"),
        ("sheet,question,answer\n0,2,1\n0,2,2\n", "line 3: sheet 0 has two answers to question 2"),
        ("sheet,question,answer\n0,3,A=1, B=0\n", "line 2: this row has more cells"),
        ('sheet,question,answer\n0,3,"A=1\n0,2,1\n', "this is not CSV"),
        ("sheet,question,answer\n", "it has no answers"),
        ("student,result\nx,1\n", "no row names the columns"),
        ("sheet,result\n0,1\n", "expected the columns question and answer"),
    ],
)
def test_bad_answers_get_one_message(run, sheets, text, message):
    Path("a.csv").write_text(text)
    status, out, err = run("mark key.csv a.csv -o marks.csv")
    assert (status, out, message in err, Path("marks.csv").exists()) == (2, "", True, False), err


def test_the_files_in_the_wrong_order(run, sheets):
    Path("a.csv").write_text("sheet,question,answer,type\n0,2,,number\n")
    assert "the key comes first" in run("mark a.csv key.csv").err
    assert "as CSV first" in run("mark key.csv a.xlsx").err
    assert "is an input" in run("mark key.csv a.csv -o a.csv").err
