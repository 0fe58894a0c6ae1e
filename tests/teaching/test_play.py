"""Play mode, in the lesson and in the worksheet's page."""

import csv
import io
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
from browsing import NARROW, PHONE, PROJECTOR, SIDEWAYS, boxes, on_screen, overlap
from common import NAMES, RAIN, sample, small, solved
from test_lesson import signal_shown

from reductions.formats.pictures.svg import UNIT
from reductions.teaching.homework.sheets import KINDS, make_sheets
from reductions.teaching.homework.webpage import as_html

SIZES = {"projector": PROJECTOR, "upright": PHONE, "sideways": SIDEWAYS}
every_size = pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
JUDGE = "answer => violations(puzzle, answer).map(({ name, cells }) => [name, cells])"


def tap(page, place, play="play"):
    where = f"""place => {{
      const [x, y] = {play}.data.centres[place].map((length) => length * {UNIT});
      return new DOMPoint(x, y).matrixTransform({play}.layer.getScreenCTM()).toJSON();
    }}"""
    point = page.evaluate(where, place)
    page.mouse.click(point["x"], point["y"])


def work(page):
    return page.evaluate("play.work.values")


def wanted(page, solution):
    return solution.puzzle.answer.stacked(solution.cells).ravel()[page.evaluate("lesson.play.index")].tolist()


@pytest.mark.parametrize("to", sample(NAMES, ["norinori", "tilepaint", "akari"]))
def test_the_page_judges_as_the_checker_does_and_blames_no_gap(opened, to):
    reduction, rng = small("one-clause", to), Random(0)
    page, puzzle, kind = opened(reduction, "play"), reduction.puzzle, reduction.puzzle.answer
    highest = kind.highest
    is_open = puzzle.open_places
    for trial in range(30):
        places = kind.stacked(solved(reduction).cells).astype(int)
        for _ in range(trial**2 // 8):
            places.flat[rng.randrange(places.size)] = rng.randint(0, highest)
        places *= is_open | (not kind.between_dots)  # a page has no place beyond the last dots
        broken = {it.rule: np.flatnonzero(it.mask).tolist() for it in puzzle.violations(kind.unstacked(places))}
        assert dict(page.evaluate(JUDGE, places.ravel().tolist())) == broken
        # With gaps, only what is broken in this completion too may be blamed.
        gaps = is_open & (np.random.default_rng(trial).random(places.shape) < rng.random()) & (places >= (highest > 1))
        for rule, cells in page.evaluate(JUDGE, np.where(gaps, -1, places).ravel().tolist()):
            assert rule in broken
            assert rule in ("connected", "loop") or set(cells) <= set(broken[rule])


@pytest.mark.parametrize("to", sample(NAMES, ["kakuro", "akari", "tilepaint"]))
def test_playing_by_hand_ends_in_the_model(opened, to):
    reduction = small("p | q", to)
    page, solution = opened(reduction, "play"), reduction.encode([-1, 2])
    page.click(".check")
    assert "No rule is broken so far" in page.inner_text(".verdict")
    assert page.locator(".mark").count() == 0
    for place, value in enumerate(wanted(page, solution)):
        if value and work(page)[place] == "?":
            tap(page, place)
            if reduction.puzzle.answer_kind == "digits":
                page.keyboard.press(str(value))
            else:
                for _ in range(1, value):
                    tap(page, place)
    page.click(".check")
    assert "decodes to p = 0, q = 1" in page.inner_text(".verdict")
    if not reduction.puzzle.answer.on_edges:  # whose unknown edges this reading does not tell from those with no line
        assert np.array_equal(signal_shown(page, reduction.puzzle, solution.cells, "#sheet"), solution.cells)


@pytest.mark.parametrize("to", sample(NAMES, ["nurikabe", "minesweeper", "tilepaint"]))
def test_hints_lead_to_a_solution_and_are_never_wrong(opened, to):
    reduction = small("(p | q) & ~p", to)
    page = opened(reduction, "play")
    right = "".join(map(str, wanted(page, solved(reduction))))
    page.click(".next")
    assert "outlined" in page.inner_text(".verdict")
    follow = """() => {
      const given = [];
      while (play.work.values.includes("?")) {
        const { place, value, reasons } = hint(play.work, solutions, [0, 0]);
        given.push([place, value, reasons?.length ?? 0]);
        play.work.become(play.work.changed(place, value));
      }
      return given;
    }"""
    hints = page.evaluate(follow)
    assert all(right[place] == value for place, value, _ in hints)
    assert sum(reasons > 0 for *_, reasons in hints) > len(hints) / 2


def test_a_tap_paints_a_tile_and_fixed_cells_are_locked(opened):
    reduction = small("cube", "tilepaint")
    page = opened(reduction, "play")
    tap(page, 0)
    regions = reduction.puzzle.regions.ravel()[page.evaluate("lesson.play.index")]
    assert [value == "1" for value in work(page)] == (regions == regions[0]).tolist()
    assert work(page).count("1") > 1
    before = work(page)
    left, _, _, bottom = boxes(page, "#sheet .moving")[0]
    page.mouse.click(left + 5, bottom - 5)
    assert work(page) == before


@pytest.mark.parametrize("size", [PROJECTOR, NARROW], ids=["projector", "phone"])
def test_a_tap_on_a_given_edge_draws_no_other(opened, size):
    page = opened(small("p | q", "slitherlink"), "play", size=size)
    blank, centres = work(page), page.evaluate("play.data.centres")
    beside = {(x + right, y + down) for x, y in centres for right in (-0.5, 0.5) for down in (-0.5, 0.5)}
    given = sorted(beside - set(map(tuple, centres)))
    page.locator("#sheet").scroll_into_view_if_needed()
    for x, y in given[::5]:
        point = page.evaluate(
            f"new DOMPoint({x * UNIT}, {y * UNIT}).matrixTransform(play.layer.getScreenCTM()).toJSON()"
        )
        page.mouse.click(point["x"], point["y"])
    assert given
    assert work(page) == blank
    tap(page, 0)
    assert work(page) == "1" + blank[1:]


@pytest.mark.parametrize("size", [PROJECTOR, NARROW], ids=["projector", "phone"])
def test_a_digit_puts_in_its_triangle(opened, size):
    page = opened(small("p | q", "shakashaka"), "play", size=size)
    first = []
    for key in "3", "5", "0":
        page.keyboard.press(key)
        first.append(work(page)[0])
    assert first == ["3", "3", "?"]
    page.click(".pad button:nth-child(2)")
    assert page.get_attribute("#sheet .moving use", "href") == page.get_attribute(
        ".pad button:nth-child(2) use", "href"
    )


def test_a_bulb_lights_its_lines(opened):
    page = opened(small("cube", "akari"), "play")
    before = page.get_attribute("#sheet .glow path", "d")
    tap(page, 0)
    assert len(page.get_attribute("#sheet .glow path", "d")) > len(before)


class TestInEachBrowser:
    @pytest.fixture
    def browser(self, each_browser):
        return each_browser

    @every_size
    def test_work_outlasts_reload_back_and_clear(self, opened, size):
        page = opened(small(RAIN, "akari"), "puzzle", size=size)
        page.click("[data-go=play]")
        page.locator("#sheet").scroll_into_view_if_needed()
        blank = work(page)
        for place in 0, 3, 3:
            tap(page, place)
        done = work(page)
        assert done == "1??0" + blank[4:]
        page.reload()
        page.evaluate("history.back()")
        page.wait_for_selector("body[data-step=puzzle]")
        page.click("[data-go=play]")
        assert work(page) == done
        states = []
        for button in "clear", "undo", "undo", "redo", "redo":
            page.click(f".{button}")
            states.append(work(page))
        assert states == [blank, done, "1??1" + blank[4:], done, blank]

    @every_size
    def test_check_and_hint_bring_their_marks_into_view(self, opened, size):
        page = opened(small(RAIN, "kakuro"), "play", size=size)
        page.keyboard.press("1")
        page.click(".next")
        assert "is 2. Otherwise this would be broken" in page.inner_text(".verdict")
        page.keyboard.press("1")
        for _ in range(5):
            page.keyboard.press("+")
        page.click(".check")
        assert page.locator(".verdict .rule").all_inner_texts() == [
            "Rule 2 is broken: No digit occurs twice in a run.",
            "Rule 3 is broken: The digits of a run add up to its clue.",
        ]
        assert page.locator(".mark").count() == 2
        assert overlap(boxes(page, ".mark")[0], *boxes(page, "#sheet"), slack=10)
        assert on_screen(page, ".verdict .rule")

    def test_on_its_side_a_phone_shows_board_and_controls(self, opened):
        page = opened(small(RAIN, "kakuro"), "play", size=SIDEWAYS)
        assert on_screen(page, "#sheet, #play .buttons, #zoom, nav")
        page.click("[data-go=puzzle]")
        assert on_screen(page, "#board, #variables, #status, #gadgets")

    def test_the_board_does_not_jump_when_the_verdict_goes(self, opened):
        page = opened(small(RAIN, "kakuro"), "play", size=PHONE)
        for key in "1", "ArrowRight", "1", "c":
            page.keyboard.press(key)
        # By the wheel: after a script's scroll, Firefox may go back to where Check had brought it.
        page.mouse.move(100, PHONE["height"] - 20)
        page.mouse.wheel(0, PHONE["height"])
        page.wait_for_function("() => scrollY + innerHeight > document.documentElement.scrollHeight - 1")
        before = boxes(page, "#sheet")
        page.keyboard.press("2")
        assert page.inner_text(".verdict") == ""
        assert np.allclose(boxes(page, "#sheet"), before, atol=1)

    def test_space_goes_to_the_board_and_the_footer_lists_live_keys(self, opened):
        page = opened(small(RAIN, "akari"), "formula")
        assert "zoom" not in page.inner_text(".keys")
        page.click("[data-go=play]")
        assert ("flips" in page.inner_text(".keys"), "Space fills in" in page.inner_text(".keys")) == (False, True)
        page.click(".clear")
        page.keyboard.press("Space")
        page.focus(".clear")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Space")
        assert work(page).startswith("11?")

    @every_size
    def test_a_sheet_is_played_kept_and_handed_in(self, visit, run, size):
        assert (
            run("worksheet --to minesweeper --exercises read,count,why --students 2 -o s.html --key key.csv").status
            == 0
        )
        page = visit(Path("s.html").read_text("utf-8"), size=size)
        page.select_option("#sheets", "1")
        page.wait_for_selector("#exercises > div")
        key = [row for row in csv.DictReader(io.StringIO(Path("key.csv").read_text())) if row["sheet"] == "1"]
        page.fill("#name", '=Zoë "Z", Jr')
        for row in key:
            page.fill(f"#exercises > :not([hidden]) [name='{row['question']}']", row["answer"])
        play = "plays.get(every('#exercises > :not([hidden]) section')[1])"
        page.evaluate(f"{play}.figure.scrollIntoView()")
        tap(page, 0, play)
        page.reload()
        assert page.evaluate(f"{play}.work.values").startswith("1?")
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        Path("row.csv").write_text(page.input_value("#row"), encoding="utf-8")
        marked = list(csv.DictReader(io.StringIO(run("mark key.csv row.csv").out)))
        assert [(row["name"], row["verdict"]) for row in marked] == [('\'=Zoë "Z", Jr', "right")] * len(key)


def test_the_page_holds_no_answer():
    (sheet,) = make_sheets("akari", [0], list(KINDS))
    page = as_html([sheet])
    # The same page comes out whatever the answers are, and whatever lies under the open places.
    for number, exercise in enumerate(sheet.exercises):
        (excerpt,) = exercise.excerpts
        if exercise.playable:
            excerpt = type(excerpt)(
                excerpt.puzzle, excerpt.stacked ^ excerpt.is_open, excerpt.is_open, excerpt.window, excerpt.probes
            )
        hidden = [
            it._replace(
                answer=it.answer.translate({48: 49, 49: 48}) if it.type == "assignment" else "",
                because="",
                table=it.table.partition(":")[0],
            )
            for it in exercise.questions
        ]
        sheet.exercises[number] = exercise._replace(excerpts=[excerpt], questions=hidden, worked=None, reduction=None)
    assert as_html([sheet]) == page


def test_work_on_a_board_is_kept_under_the_id_of_the_last_release(run):
    run("worksheet --to akari --students 2 -o sheet.html")
    ids = re.findall(r'"id":"(\w+)"', Path("sheet.html").read_text("utf-8"))
    assert ids[0] == "23a2079c9da7b1ea"
    released = {"akari": "353c853634b994ab", "heyawake": "5d60d04510d53221", "norinori": "3036d3782e03e5ec"}
    for to, wanted in released.items():
        assert f'"id":"{wanted}"' in run(f"explain --to {to} -e", "a | ~b").out
