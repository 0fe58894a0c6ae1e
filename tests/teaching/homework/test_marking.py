"""`reduce mark`. That the keys themselves are right is in test_worksheets.py."""

import csv
import io
import re
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import pytest
from common import DATA, thorough
from test_worksheets import all_rows, check_key, sheets_of

from reductions.teaching.homework.judging import judge
from reductions.teaching.homework.keys import key_table
from reductions.teaching.homework.questions import Question, values_in

VALUES = Question("assignment", "A=0, B=1, C=1")
CLAUSE = Question("formula", "A or not B", table="A B: 00 10 11")
SPLITTER = Question("reason", "A or not B", table="A B C: 000 111", given="A=0, B=1, C=1")
TYPED = {
    VALUES: {
        "right": ["a=0,b=1,c=1", "C = 1; A = 0; B = 1.", "011", "11", "0 1 1", "(0, 1, 1)", "F T T",
                  "not A, B and C", "−A B C", "¬a ∧ b ∧ c", "A: false B: TRUE c is 1", "A0 B1 C1",
                  "A' B C", "Ａ＝０，Ｂ＝１，Ｃ＝１",
                  "“A=0, B=1, C=1”", "A=0\u00a0B=1\nC=1"],
        "wrong": ["A=1, B=1, C=1", "110", "B=1, C=1", "A B C"],
        "unreadable": ["0011", "0 1", "A=0, B=1, D=1", "A=0, A=1, B=1, C=1", "A=2, B=1, C=1", "#NAME?",
                       "A=0 or B=1 or C=1"],
        "blank": ["", "  ", "-", "?"],
    },
    Question("yes-no", "no", "It breaks (A or B)."): {
        "right": ["No", "NO.", "n", "FALSE", "0", "no, the first clause fails", "No (A or B fails)"],
        "wrong": ["Yes", "TRUE", "yes, no clause fails"],
        "unreadable": ["not sure", "yes or no", "yes/no", "no idea", "No clue", "n.a.", "n/a", "no OR yes",
                       "no, or yes", "no?", "no, I mean yes", "no answer", "f: who knows", "0 or 1"],
    },
    Question("number", "7"): {
        "right": ["7", "7.0", "7,00", "seven", "07", "7 ways", "7E+00", "7,00E+00",
                  "there are 7 fillings", "7: all but A=0"],
        "wrong": ["8", "70", "7E+01", "none"],
        "unreadable": ["7.5", "7.5E+00", "7 or 8", "-7", "many", "seven or eight", "seven hundred", "7 1/2", "7, 8",
                       "7 at least", "7, maybe", "7?"],
    },
    CLAUSE: {
        "right": ["~b | a", "(A ∨ ¬B)", "a v -b", "B -> A", "not (B and not A)", "A + !B", "{A, -B}",
                  "A + B'", "(A'*B)'", r"$A \lor \neg B$", "Or(a, Not(b))", "A ∨ B̄", "not A nand B", "'a or not b'"],
        "wrong": ["A or B", "A", "A and not B", "true"],
        "unreadable": ["A or", "A or not C", "~(~A ^ B)", "Av~B", "A=1; B=0", "A # or not B", "AB"],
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
    Path("key.csv").write_bytes(key_table(sheets))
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
        ("sheet,2,Q2\n0,1,2\n", "line 1: the columns '2' and 'Q2' may both be for question 2"),
        ("sheet,1a,1b,2,3,4,last\n0,1,1,1,1,1,1\n", "no column is for question 5, and the key has no question 'last'"),
        ("sheet,question,answer\n0,3,A=1, B=0\n", "line 2: this row has more cells"),
        ('sheet,question,answer\n0,3,"A=1\n', "line 2: this is not CSV"),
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


KEY = DATA / "misread" / "marking" / "key.csv"
RIGHT = {
    "0": ["A=1, B=0, C=1", "no", "2", "A=1, B=1, C=1", "not A or not B", "not A or C"],
    "1": ["A=0, B=0, C=1", "yes", "2", "A=0, B=1, C=1", "A or B", "A or B"],
}
LABELS = ["1a", "1b", "2", "3", "4", "5"]
GUESSES = ["000", "yes", "5", "000", "A", "B"]


def scores(run, *rows):
    """The points of each student, and what was said of them."""
    write_rows("a.csv", rows)
    result = run("mark", KEY, "a.csv")
    points = Counter()
    for row in marked(result):
        points[row["name"], row["id"]] += int(row["mark"]) if row["mark"] else 0.01
    return {who: round(total, 2) for who, total in points.items()}, result.out + result.err


def with_points(cells, points):
    return [cell for answer in cells for cell in (answer, points)]


def test_canvas_lists_the_later_attempt_first(run):
    questions = [
        f"{700 + n}: <p>{text}</p>" for n, text in enumerate(["Your sheet number", *map("Answer {}".format, LABELS)])
    ]
    points, said = scores(
        run,
        ["name", "id", "sis_id", "section", "submitted", "attempt", *with_points(questions, "2"), "n correct", "score"],
        ["Kim Lee", "11", "", "A", "2026-10-02 09:00:00 UTC", "2", *with_points(["0", *RIGHT["0"]], "0.0"), "0", "0"],
        ["Kim Lee", "11", "", "A", "2026-10-01 09:00:00 UTC", "1", *with_points(["0", *GUESSES], "0.0"), "0", "0"],
        ["Kim Lee", "12", "", "A", "2026-10-01 09:00:00 UTC", "1", *with_points(["0", *GUESSES], "0.0"), "0", "0"],
    )
    assert points == {("Kim Lee", "11"): 6, ("Kim Lee", "12"): 0}
    assert "the later one counts, on a.csv, line 2" in said
    assert "a.csv, line 3 has 'yes'" in said


@pytest.mark.parametrize("with_texts", [False, True])
def test_moodle_numbers_its_responses(run, with_texts):
    order = [6, 0, 1, 2, 3, 5, 4] if with_texts else range(7)
    texts = ["Which sheet do you have?", *(f"{label}: your answer" for label in LABELS)]

    def responses(answers):
        return [cell for n in order for cell in [texts[n], answers[n], "*"][1 - with_texts : 2 + with_texts]]

    kinds = ["Question", "Response", "Right answer"] if with_texts else ["Response"]
    head = ["Surname", "First name", "Email address", "State", "Started on", "Completed", "Time taken", "Grade/10.00"]
    ann = ["One", "Ann", "a@example.org"]
    points, said = scores(
        run,
        [*head, *(f"{kind} {n}" for n in range(1, 8) for kind in kinds)],
        [*ann, "Finished", "2 October 2026  9:00 AM", "-", "", "", *responses(["1", *RIGHT["1"]])],
        [*ann, "Finished", "30 September 2026  11:00 PM", "-", "", "", *responses(["1", *GUESSES])],
        [*ann, "In progress", "3 October 2026  9:00 AM", "-", "", "", *responses(["1", "000", *"-----"])],
        ["Two", "Bo", "b@example.org", "-", "-", "-", "-", "-", *responses("-" * 7)],
        ["Overall average", "", "", "", "", "", "", "0.00"],
    )
    assert points == {("Ann One", "a@example.org"): 6, ("Bo Two", "b@example.org"): 0.06}
    assert ("are taken in the order 1a, 1b, 2" in said) != with_texts


def test_google_forms_has_scores_beside_the_answers(run):
    questions = [
        "What is your name?",
        "Sheet number",
        "1 (a) Values",
        "Q1b",
        "2. How many?",
        "Exercise 3",
        "4 a clause",
        "5)",
    ]
    head = [f"{question}{more}" for question in questions for more in ("", " [Score]", " [Feedback]")]

    def row(time, *answers):
        return [time, "0.00 / 0", *(cell for answer in answers for cell in (answer, "-- / 0", ""))]

    points, said = scores(
        run,
        ["Timestamp", "Total score", *head],
        row("13/10/2026 09:00:00", "Ann", "Sheet 1", *RIGHT["1"]),
        row("30/09/2026 10:00:00", "Ann", "Sheet 1", *GUESSES),
    )
    assert (points, said.count("warning")) == ({("Ann", ""): 6}, 1)


def test_a_bad_row_is_shown_and_does_not_stop_the_class(run):
    lines = [
        "0,Early,no,2",
        "sheet,name,1b,2",
        "9,Lost,no,2",
        '0,Quote,"no,2',
        '0,Fine,"no",2',
        "0,Long,no,2,3",
        "0,,no,2",
        "0,,yes,2",
    ]
    Path("a.csv").write_text("\n".join(lines))
    result = run("mark", KEY, "a.csv")
    verdicts = [(row["name"], row["verdict"]) for row in marked(result) if row["question"] in ("", "1b")]
    assert verdicts == [
        *((name, "unmarked") for name in ("", "Lost", "Quote")),
        *[("Fine", "right"), ("Long", "unmarked"), ("", "right"), ("", "wrong")],
    ]
    assert re.findall(r"line (\d): not marked", result.err) == ["1", "3", "4", "6"]
    assert "no column is for questions 1a, 3, 4 and 5" in result.err


@thorough
def test_answers_from_another_worksheet_are_noticed(run, sheets):
    other = sheets_of("akari", 2)[0]
    assert other.code != sheets[0].code
    answers = [question.answer for *_, question in sheets[0].questions()]
    rows = [[0, "Here", *answers, sheets[0].code.lower()], [0, "There", *answers, other.code]]
    write_rows("a.csv", [["sheet", "name", *LABELS, "code"], *rows])
    result = run("mark key.csv a.csv")
    assert {(row["name"], row["verdict"]) for row in marked(result)} == {("Here", "right"), ("There", "unmarked")}
    assert "line 3: not marked: it is from another worksheet" in result.err


def test_a_slip_in_the_sheets_number_is_noticed(run):
    assert "fit sheet 1 better" in scores(run, ["sheet", "name", *LABELS], ["0", "Ann", *RIGHT["1"]])[1]


def test_a_key_with_a_damaged_row_is_refused(run):
    Path("k.csv").write_text(KEY.read_text().replace("0,1a", "#REF!,1a", 1))
    assert "lacks question" in run("mark k.csv", KEY).err


def test_a_spreadsheet_may_respell_the_name_of_a_column(run):
    head = ["name", "sheet", "1a", "1b", "2.0", "3", "4E+00", "5"]
    assert scores(run, head, ["Ann", "0", *RIGHT["0"]])[0] == {("Ann", ""): 6}


@pytest.mark.parametrize(("release", "marked"), {"release-2": "2 sheets: 12", "release-3": "1 sheet: 6"}.items())
def test_a_released_key_marks_itself(run, release, marked):
    key = DATA / release / "key.csv"
    assert f"marked {marked} right" in run("mark", key, key).err


@pytest.mark.parametrize(
    ("command", "unnamed"),
    [
        ("worksheet --to akari --exercises count -o s.html", "s-key.csv"),
        ("generate --to akari --size 2 -o .", "manifest.jsonl"),
    ],
)
def test_a_file_that_was_not_named_is_replaced_only_by_force(run, command, unnamed):
    Path(unnamed).write_text("mine")
    status, _, err = run(command)
    assert (status, "--force" in err, [path.read_text() for path in Path().iterdir()]) == (2, True, ["mine"])
    assert run(f"{command} --force").status == 0
    assert Path(unnamed).read_text() != "mine"
