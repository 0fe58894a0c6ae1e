"""What a lecturer would stumble over, in each browser."""

import re
from itertools import combinations

import pytest
from browsing import NARROW, PHONE, PROJECTOR, boxes, on_screen, overlap, within
from common import DATA, HOSE, RAIN, F, sample, small, thorough

import gadgets
import reductions
from reductions.constructions.registry import stamper_of
from reductions.constructions.tiled.construction import Tiled

LONG_NAMES = RAIN.replace("rain", "MMMMWWWW").replace("wet", "wommbamm").replace("sun", "sunshine")
NESTED = "((a & b) | (c & ~d)) & (a <-> c)"


@pytest.fixture
def browser(each_browser):
    return each_browser


def texts(page, selector):
    return page.locator(selector).all_text_contents()


@pytest.mark.parametrize("expression", [RAIN, LONG_NAMES], ids=["rain", "long"])
@pytest.mark.parametrize("to", sample(["nurikabe", "kakuro", "heyawake"], ["nurikabe"]))
def test_names_cover_nothing_and_stay_in_the_picture(opened, to, expression):
    reduction = small(expression, to)
    page = opened(reduction, "graph")
    for step, view in ("graph", "#graph"), ("layout", "#layout"), ("puzzle", "#board"):
        page.click(f"[data-go={step}]")
        names = {text.lstrip("¬").split()[0] for text in texts(page, f"{view} .name text")}
        assert names == set(reduction.formula.names.values())
        frames = boxes(page, f"{view} .label:not(.tag) > rect")
        # Gates and their bubbles, and all that is printed on the board.
        others = boxes(page, f"{view} svg > .owned:not(.name) > rect, {view} .clues text, {view} .moving use")
        assert not [pair for pair in combinations(frames, 2) if overlap(*pair)]
        assert not [(frame, other) for frame in frames for other in others if overlap(frame, other)]
        assert all(within(frame, *boxes(page, view)) for frame in frames)
        assert all(
            any(within(text, frame, 1) for frame in frames) for text in boxes(page, f"{view} .label:not(.tag) text")
        )


@pytest.mark.parametrize("to", sample(["nurikabe", "kakuro"], ["nurikabe"]))
def test_a_variable_that_is_only_a_port_lights_up(opened, to):
    page = opened(small(RAIN, to), "puzzle")
    for variable in 2, 3:
        page.hover(f"#variables .v{variable}")
        assert page.locator("#board .moving .lit use").count() > 0
        assert texts(page, "#board .name.lit text") == texts(page, f"#variables .v{variable}")


def test_titles_agree_with_tables(opened):
    page = opened(small("cube"), "puzzle")
    seen = set()
    for spot in page.evaluate("lesson.spots"):
        allowed = page.evaluate("panel => lesson.panels[panel].allowed", spot["panel"])
        role = spot["title"].split()[0]
        seen.add(role)
        if role == "Clause":
            clause = small("cube").formula.clauses[int(spot["title"][-1]) - 1].literals
            falsifying = "".join("0" if port["literal"] in clause else "1" for port in spot["ports"])
            assert (len(allowed), falsifying in allowed) == (7, False)
        else:
            assert [len(set(row)) for row in allowed] == [2 if role == "NOT" else 1] * 2
    assert seen >= {"Clause", "Wire", "Splitter"}


def test_a_composed_crossing_is_explained(opened):
    page = opened(small("k33", "norinori"), "layout")
    assert "3 boxes marked “cross” make one" in page.inner_text("#story")
    assert texts(page, "#layout text").count("cross") == 3
    assert "made of 3 xor gadgets" in texts(page, "#board text")
    page.select_option("#gadgets", label="Part 2 of 3 of the crossing of x2 and x3: xor")
    assert "⊕" in page.inner_text("#demand")


def test_the_text_fits_the_problem(opened):
    page = opened(small(RAIN, without=("connected",)), "formula", expression=RAIN)
    assert "Nurikabe without “connected”" in page.inner_text("h1")
    assert "dropped here: “The shaded cells are connected.”" in page.inner_text("#story")
    assert page.inner_text("#notes pre") == RAIN
    assert "a → b becomes ¬a ∨ b" in page.inner_text("#notes")
    page = opened(small("iwamoto-ide", "tilepaint"), "formula")
    assert "3-dimensional matching" in page.inner_text("#story")
    assert "t2 = (1, 2, 3)" in page.inner_text("#notes")


def test_one_in_three_is_named(visit, run):
    page = visit(run("explain --to tilepaint --one-in-three -e 'a | b | ~c'").out)
    assert "exactly one literal of every clause is true? That is one-in-three SAT" in page.inner_text("#story")


def edges(page):
    read = "all => all.map(path => [path.parentNode.classList[0], path.parentNode.classList[1], path.outerHTML])"
    return page.eval_on_selector_all("#graph svg > g > path", read)


def test_no_crossing_means_none(opened):
    page = opened(small("two-wide", "minesweeper"), "graph")
    assert "with no crossing" in page.inner_text("#story")
    ends = [list(map(float, re.search(r'd="M(\S+) (\S+)L(\S+) (\S+)"', path).groups())) for *_, path in edges(page)]
    lines = [(complex(*end[:2]), complex(*end[2:])) for end in ends]

    def parts(line, other):
        sides = [((point - line[0]) / (line[1] - line[0])).imag for point in other]
        return sides[0] * sides[1] < -1e-9

    assert len(lines) == 8
    assert not [
        (first, second) for first, second in combinations(lines, 2) if parts(first, second) and parts(second, first)
    ]


def test_an_edge_is_dashed_as_its_literal_is_written(opened):
    page = opened(small(NESTED, "minesweeper"), "graph")
    assert {(variable, clause) for variable, clause, path in edges(page) if "dasharray" in path} == {("v4", "c0")}


@thorough
def test_a_wide_clause_has_panels_that_differ(opened):
    page = opened(small("wide", "tilepaint"), "puzzle&set=1111111")
    page.select_option("#gadgets", label="Clause C1")
    assert texts(page, "#truth .now td") == [*"1010101", "1", "◀ on the board"]
    assert page.locator("#truth .forbidden").count() == 1
    colours = page.eval_on_selector_all(
        "#variables button", "all => all.map(it => getComputedStyle(it).borderTopColor)"
    )
    assert len(set(colours)) == 7

    spots = opened(small("wide", "heyawake"), "puzzle").evaluate("lesson.spots")
    parts = [spot for spot in spots if "C1" in spot["title"]]
    assert len({spot["title"] for spot in parts}) == len({spot["demand"] for spot in parts}) == len(parts) == 13


def test_both_broken_rules_are_named_and_can_be_zoomed_to(opened):
    saved = reductions.load(DATA / "lessons" / "two-rules-break.json")  # how many break depends on the tile
    with_all_tiles = Tiled(stamper_of(gadgets.load("nurikabe12")), saved.plan, saved.construction.codes)
    reduction = reductions.Reduction(saved.formula, saved.steps, with_all_tiles, saved.kind, frozenset(), True)
    page = opened(reduction, "puzzle&set=111")
    broken = reduction.paint([1, 2, 3]).violations()
    assert len(broken) == page.locator("#clauses .c2 .rule").count() == 2
    (before,) = boxes(page, "#board .blamed")
    page.click("#clauses .rule")
    (after,) = boxes(page, "#board .blamed")
    assert within(after, *boxes(page, "#board"))
    assert after[2] - after[0] > 2 * (before[2] - before[0])


def test_the_keys_work_after_the_gadget_list(opened):
    page = opened(small("cube"), "layout&set=0000")
    page.focus("#gadgets")
    page.select_option("#gadgets", index=1)
    page.click("dialog form button")
    page.wait_for_url(lambda url: "gadget" not in url)
    page.keyboard.press("2")
    assert page.inner_text("#variables .v2") == "x2 = 1"
    page.focus("#gadgets")
    page.keyboard.press("PageDown")
    assert (page.get_attribute("body", "data-step"), page.is_visible("dialog")) == ("puzzle", False)


@pytest.mark.parametrize("name", ["hub", "all-eight"])
@thorough
def test_the_controls_are_above_the_fold_with_eight_clauses(opened, name):
    page = opened(small(name, "akari"), "layout")
    for step in "layout", "puzzle":
        page.click(f"[data-go={step}]")
        assert on_screen(page, "#variables, #status, #gadgets, #zoom")
        assert page.evaluate("byId('controls').scrollHeight <= byId('controls').clientHeight")
        assert all(within(box, *boxes(page, "#clauses")) for box in boxes(page, "#clauses .fails"))


def test_on_a_phone_the_board_and_close_stay_in_view(opened):
    page = opened(small("cube"), "puzzle", size=PHONE)
    assert page.eval_on_selector("#board", "figure => getComputedStyle(figure).touchAction") == "pan-y"
    for _ in range(2):
        left, top, right, bottom = boxes(page, "#board")[0]
        for _ in range(3):
            page.mouse.move(right - 20, bottom - 20)
            page.mouse.down()
            page.mouse.move(left + 5, top + 5, steps=3)
            page.mouse.up()
        assert overlap(*boxes(page, "#board .moving"), *boxes(page, "#board"), slack=50)
        page.click("[data-zoom='1.5']")
    page.select_option("#gadgets", index=1)
    assert page.eval_on_selector("#gadget-body", "body => (body.scrollTop = 9999, body.scrollTop)") > 0
    assert on_screen(page, "dialog form button")


def test_back_stays_in_the_lesson_and_a_reload_keeps_the_setting(opened):
    page = opened(small("cube"), "layout&set=0000")
    page.keyboard.press("n")
    page.keyboard.press("3")
    page.reload()
    assert texts(page, "#variables button") == ["x1 = 0", "x2 = 0", "x3 = 1", "x4 = 0"]
    page.select_option("#gadgets", index=1)
    page.evaluate("history.back()")
    page.wait_for_selector("dialog", state="hidden")
    assert page.get_attribute("body", "data-step") == "puzzle"
    page.evaluate("history.back()")
    page.wait_for_selector("body[data-step=layout]")


def test_a_circuit_is_quoted_with_its_lines(visit, run):
    circuit = "s = a ^ b\nc = a & b\ns | c"
    assert visit(run("explain --to akari -e", circuit).out).inner_text("#notes pre") == circuit


def test_a_red_name_is_that_of_the_clause_that_fails(opened):
    page = opened(small(HOSE), "puzzle&set=000")
    assert texts(page, "#board .c0 .label text") == ["C1,C2,C3"]
    page.keyboard.press("1")
    assert page.inner_text("#status").startswith("C1 fails")
    assert texts(page, "#board .fails .label text") == ["C1"] == texts(page, "#layout .fails text")[:1]


@pytest.mark.parametrize(("name", "to"), [(F, "slitherlink"), ("map", "kakuro"), ("half-adder", "fivecells")])
def test_on_a_projector_a_failing_clause_stays_in_view(opened, name, to):
    reduction = small(name, to)
    page = opened(reduction, "puzzle")
    for key in ("1234567"[: reduction.formula.variables] * 2)[::-1]:
        page.keyboard.press(key)
        for failing in boxes(page, "#clauses .fails")[:1]:
            assert all(within(failing, outer, 1) for outer in boxes(page, "#clauses, #controls"))
        assert on_screen(page, "#variables, #status")


@pytest.mark.parametrize("size", [PROJECTOR, NARROW], ids=["projector", "phone"])
def test_every_line_of_a_step_can_be_read_and_the_rules_are_stated(opened, size):
    reduction = small("a | b | c", "shakashaka")
    page = opened(reduction, "puzzle&set=000&gadget=0", size=size)
    assert texts(page, "#why-rules li") == [rule.text for rule in reduction.puzzle.rules]
    heights = []
    for _ in range(page.evaluate("panel.frames.length")):
        assert page.eval_on_selector("#why-text", "text => text.scrollHeight <= text.clientHeight")
        (text,) = boxes(page, "#why-text")
        assert not any(overlap(text, other) for other in boxes(page, "#why-picture, #relation"))
        heights.append(text[3] - text[1])
        page.keyboard.press("p")
    assert max(heights) > 100  # over four lines
