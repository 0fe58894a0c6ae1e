"""The worksheet's page loses no work, and says what is wrong before it is handed in."""

import csv
import gzip
import io
from functools import cache
from pathlib import Path

import pytest
from browsing import NARROW, PHONE, PROJECTOR, boxes, within
from common import DATA

from reductions.teaching.homework.judging import judge
from reductions.teaching.homework.keys import key_table
from reductions.teaching.homework.sheets import KINDS, make_sheets
from reductions.teaching.homework.webpage import as_html

RELEASED = gzip.decompress((DATA / "release-2/sheet.html.gz").read_bytes()).decode()
VISIBLE = "#exercises > :not([hidden])"
sheets_of = cache(lambda count, *kinds: make_sheets("akari", range(count), kinds or list(KINDS)))


def page_of(*args):
    return as_html(sheets_of(*args)).decode()


def test_two_tabs_keep_each_others_work(visit):
    first = visit(page_of(2), "#sheet=1")
    second = first.context.new_page()
    second.add_init_script("addEventListener('storage', event => event.stopImmediatePropagation())")  # a frozen tab
    second.goto(first.url)
    first.fill("#name", "Ada")
    first.fill("[name='1b']", "yes")
    second.wait_for_function("() => stored(storageKey())?.['1b']")
    second.fill("[name='2']", "3")
    first.wait_for_function("() => document.querySelector('[name=\"2\"]').value === '3'")
    play = "plays.get(every('section')[2])"
    first.evaluate(f"{play}.key(' ')")
    second.wait_for_function(f"() => stored({play}.work.key)")
    second.evaluate(f"{play}.point(1), {play}.key(' ')")
    first.wait_for_function(f"() => {play}.work.values.startsWith('11?')")
    first.reload()
    assert [first.input_value(it) for it in ("#name", "[name='1b']", "[name='2']")] == ["Ada", "yes", "3"]


@pytest.mark.parametrize("size", [PROJECTOR, NARROW], ids=["projector", "phone"])
def test_a_name_that_is_typed_before_the_sheet_is_chosen_is_kept(visit, size):
    page = visit(page_of(2), size=size)
    page.fill("#name", "Ada")
    page.reload()
    assert page.input_value("#name") == "Ada"
    page.select_option("#sheets", "1")
    page.wait_for_selector("#exercises > div")
    page.reload()
    assert page.input_value("#name") == "Ada"
    page.fill("#name", "Ada L")
    page.reload()
    assert page.input_value("#name") == "Ada L"


@pytest.mark.parametrize("size", [PROJECTOR, PHONE], ids=["projector", "touch"])
def test_from_choosing_a_sheet_to_the_marks(visit, run, size):
    page = visit(page_of(2), size=size, touch=size is PHONE)
    assert (page.is_visible("#choose"), page.is_visible("#exercises"), page.is_visible("#row")) == (True, False, False)
    page.select_option("#sheets", "1")
    page.fill("[name='2']", "3 or 4")
    assert "Fill in your name" in page.inner_text("#doubts")
    assert "Answer 2 may not be readable" in page.inner_text("#doubts")
    assert page.input_value("#row") == ""
    page.fill("#name", "Ada")
    for _, label, question in sheets_of(2)[1].questions():
        page.fill(f"[name='{label}']", question.answer)
    assert page.inner_text("#doubts") == "Your explanation 5 is empty."
    page.fill("[name='explanation 5']", '=d4 is "dark",\nso no.')
    assert page.inner_text("#doubts") == ""
    Path("row.csv").write_text(page.input_value("#row"), encoding="utf-8")
    Path("key.csv").write_bytes(key_table(sheets_of(2)))
    status, out, err = run("mark key.csv row.csv")
    *_, last = marks = list(csv.DictReader(io.StringIO(out)))
    assert (status, "warning" in err, {row["verdict"] for row in marks}) == (0, False, {"right"})
    assert last["explanation"] == '\'=d4 is "dark", so no.'
    assert "But " in last["key_explanation"]

    figure = f"{VISIBLE} section:nth-child(3) figure"
    for _ in range(3):
        (page.tap if size is PHONE else page.click)(f"{VISIBLE} section:nth-child(3) [data-zoom='1.5']")
    for ruler in "columns", "rows":
        assert sum(within(box, *boxes(page, figure), 3) for box in boxes(page, f"{figure} .{ruler} text")) >= 2


def test_what_the_page_passes_mark_can_read(visit):
    page = visit(page_of(2), "#sheet=0")
    typed = ["yes", "N", "maybe", "3", "03", "3 4", "A=1, B=0, C=1", "a = 1,b=0,c=1.", "A=1, A=0, C=1", "A=2", "101"]
    typed += ["A or not B", "(~a v b)", "A | !B + -C", "A or", "A or D", "not not A", "AB", "A ^ B ∨ C", "A-B", "(A"]
    for index, (*_, question) in enumerate(sheets_of(2)[0].questions()):
        passed = page.evaluate("([n, all]) => all.filter(it => !doubtAbout(sheet.questions[n], it))", [index, typed])
        assert "unreadable" not in [judge(question, text)[0] for text in passed], passed
        assert not page.evaluate("([n, text]) => doubtAbout(sheet.questions[n], text)", [index, question.answer])


def test_check_speaks_of_the_exercise_and_of_numbered_rules(visit):
    page = visit(page_of(2), "#sheet=0")
    verdicts = """number => {
      const play = plays.get(every("section")[number - 1]), found = {};
      for (let bits = 0; bits < 2 ** play.work.blank.length; bits++) {
        const values = bits.toString(2).padStart(play.work.blank.length, "0");
        const isBroken = play.work.broken(values).length > 0;
        if (isBroken in found) continue;
        play.work.become(values);
        play.check();
        found[isBroken] = play.verdict.innerText;
        if (Object.keys(found).length === 2 || number === 5) break;
      }
      return found;
    }"""
    assert "how many" in page.evaluate(verdicts, 2)["false"]
    assert "Which values have none?" in page.evaluate(verdicts, 4)["false"]
    first, *_, last = page.evaluate(verdicts, 5)["true"].splitlines()
    assert first.startswith("That is a contradiction")
    assert page.inner_text(f"ol#rules li:nth-child({last.split()[1]})") == last.partition(": ")[2]


@pytest.mark.parametrize("has_played", [True, False])
def test_work_on_a_page_of_the_last_release_is_found(visit, tmp_path, has_played):
    page = visit(RELEASED)
    page.fill("#name", "Ada")
    page.fill("[name='2']", "A or B")
    values = "plays.get(every('section')[1]).work.values"
    if has_played:
        page.evaluate("plays.get(every('section')[1]).key(' ')")
    work = page.evaluate(values)
    (anew := tmp_path / "anew.html").write_text(page_of(1, "count", "why"), encoding="utf-8")
    page.goto(anew.as_uri())
    if not has_played:
        assert page.input_value("#name") == ""
        page.click("#earlier button")
    assert (page.input_value("#name"), page.input_value("[name='2']"), page.evaluate(values)) == ("Ada", "A or B", work)
