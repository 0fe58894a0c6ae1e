"""The live page in a browser, on a projector and by touch."""

from pathlib import Path

import pytest
from browsing import NARROW, PROJECTOR, boxes, on_screen, overlap, within
from common import CUBE, DRINKS, NAMES, F
from hosting import pigeons, serving
from looking import AWKWARD

import reductions

each_size = pytest.mark.parametrize("size", [PROJECTOR, NARROW], ids=["projector", "touch"])
DROPPED = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'f.cnf')); return data; }"


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def live(browser, server):
    contexts, events = [], []

    def live(size=PROJECTOR):
        contexts.append(context := browser.new_context(viewport=size, has_touch=size is NARROW))
        context.on("weberror", lambda error: events.append(error.error))
        context.on("request", lambda it: it.url.startswith((server.address, "data:", "blob:")) or events.append(it.url))
        page = context.new_page()
        page.goto(server.address)
        page.wait_for_selector("#board svg")
        return page

    yield live
    for context in contexts:
        context.close()
    assert events == []


def says(page, selector, text):
    page.locator(selector, has_text=text).first.wait_for()


def drop(page, text):
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(DROPPED, text)})


def holds(page, formula):
    page.wait_for_function("text => editor.text === text && !document.body.classList.contains('busy')", arg=formula)


def opacity(page, selector):
    return float(page.eval_on_selector(selector, "node => getComputedStyle(node).opacity"))


@each_size
def test_from_typing_to_the_lesson(live, size):
    page = live(size)
    press = page.tap if size is NARROW else page.click
    assert page.input_value("#formula") == DRINKS
    page.select_option("#to", "akari")
    page.fill("#formula", "(a | ~b) & b")
    says(page, "#count", "1 model,")
    press("#board .name.v1 .label")
    says(page, "#status", "C1 fails")
    page.reload()
    says(page, "#status", "C1 fails")
    assert (page.input_value("#formula"), page.input_value("#to")) == ("(a | ~b) & b", "akari")
    press("#solve")
    says(page, "#status", "is solved")
    press("#variables button:nth-child(2)")
    says(page, "#status", "C2 fails")
    press("#verify")
    says(page, "#outcome", "Equal: 1 model, 1 solution")
    board = reductions.reduce(reductions.parse("(a | ~b) & b"), "akari").puzzle
    assert reductions.read_board(page.get_attribute("#link", "href")) == board
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
    for link, step in ("#lesson", "formula"), ("#play", "play"):
        with page.context.expect_page() as opened:
            press(link)
        opened.value.wait_for_selector(f"body[data-step={step}] #variables button", state="attached")


def test_an_error_is_marked_at_its_place_and_the_last_board_stays(live):
    page = live()
    page.fill("#formula", '"😀" | b\n"😀" & ) | d')
    says(page, "#error", "Line 2, column 7")
    assert page.text_content("#mirror mark") == ")"
    assert overlap(*boxes(page, "#mirror mark"), *boxes(page, "#formula"))
    assert page.is_visible("#board svg")
    page.select_option("#examples", "No model")
    says(page, "#count", "has no solution")
    assert (page.is_visible("#error"), page.is_visible("#solve")) == (False, False)


def test_a_dropped_file_a_variant_and_downloads(live, tmp_path):
    page = live()
    drop(page, CUBE.read_text())
    says(page, "#count", "9 models")
    page.select_option("#variant", label="Without “The shaded cells are connected”")
    says(page, "#size", "Nurikabe")
    assert "Picture (PNG)" in page.locator("#download option").all_text_contents()
    for value in ".json", ".txt filled", ".png filled":
        with page.expect_download() as download:
            page.select_option("#download", value)
        download.value.save_as(tmp_path / download.value.suggested_filename)
    saved = reductions.load(tmp_path / "nurikabe.json")
    assert saved.without == {"connected"}
    assert saved.formula.broken(saved.decode(reductions.read_board(tmp_path / "nurikabe.txt"))) == []
    assert Path(tmp_path / "nurikabe.png").read_bytes().startswith(b"\x89PNG")
    page.set_input_files("#file", {"name": "x.bin", "mimeType": "text/plain", "buffer": bytes(range(256))})
    says(page, "#error", "not a text file")
    assert page.input_value("#formula") == CUBE.read_text()


def test_all_puzzles_side_by_side_with_names_that_stay_text(live):
    page = live()
    page.fill("#formula", " | ".join(f'"{name}"' for name in [*AWKWARD[:2], "</script>"] if '"' not in name))
    says(page, "#variables button", "</script> =")
    page.click("#compare")
    page.wait_for_selector(f"#gallery button:nth-child({len(NAMES)}) svg")
    assert page.locator("#gallery svg").count() == len(NAMES)
    assert all(within(card, *boxes(page, "#gallery")) for card in boxes(page, "#gallery button"))
    assert on_screen(page, "#gallery")
    page.click("#gallery button:nth-child(2)")
    says(page, "#size", "Kakuro")


def test_a_formula_that_never_finishes_does_not_block_the_next(live):
    page = live()
    page.select_option("#to", "tilepaint")
    page.fill("#formula", pigeons(12))
    says(page, "#count", "does not show that there is none")
    page.click("#verify")
    says(page, "#outcome", "Solving")
    page.fill("#formula", "a ^ b")
    says(page, "#count", "2 models")
    assert page.inner_text("#outcome") == ""


@each_size
def test_what_an_example_or_a_file_replaces_comes_back(live, size):
    page = live(size)
    page.fill("#formula", F)
    ways_back = page.go_back, lambda: page.keyboard.press("Control+z"), lambda: page.click("#undo")
    for replace in lambda: page.select_option("#examples", "One clause"), lambda: drop(page, "a | b | c"):
        for go_back in ways_back:
            replace()
            holds(page, "a | b | c")
            go_back()
            holds(page, F)
            assert "3 models" in page.inner_text("#count")


@each_size
def test_the_last_verdict_is_dimmed_until_the_new_one_comes(live, size):
    page, waiting = live(size), []
    page.route("**/board", lambda route: waiting.append(route))
    with page.expect_request("**/board"):
        page.fill("#formula", "a & ~a")
    page.wait_for_function("() => getComputedStyle(byId('result')).opacity < 0.4")
    assert opacity(page, "#board") < 0.5
    assert page.inner_text("#size") == "Compiling…"
    waiting[0].continue_()
    says(page, "#count", "no model")
    page.wait_for_function("() => getComputedStyle(byId('result')).opacity == 1")


@each_size
def test_all_puzzles_are_of_the_new_formula_if_the_chosen_one_is_too_large(live, size):
    def refuse_nurikabe(route):
        is_refused = route.request.post_data_json["to"] == "nurikabe"
        route.fulfill(status=422, json={"error": "too many cells"}) if is_refused else route.continue_()

    page = live(size)
    page.click("#compare")
    page.wait_for_selector("#gallery button:nth-child(2) svg")
    page.route("**/board", refuse_nurikabe)
    page.fill("#formula", "a")
    says(page, "#count", "1 model,")
    says(page, "#gallery button:nth-child(2)", "{} by {}".format(*reductions.reduce([[1]], "kakuro").puzzle.shape))
    assert page.inner_text("#gallery button:first-child").split() == ["Nurikabe", "Too", "many", "cells."]


@each_size
def test_flips_stay_while_a_formula_is_edited_and_go_when_it_is_replaced(live, size):
    page = live(size)
    page.fill("#formula", "a | b")
    says(page, "#variables", "b = 1")
    page.click("#variables button:nth-child(2)")
    says(page, "#status", "C1 fails")
    page.press("#formula", "End")
    page.keyboard.insert_text("\n~a | c")
    says(page, "#clauses", "C2")
    assert page.inner_text("#status").startswith("C1 fails")
    page.fill("#formula", "b & a")
    says(page, "#status", "is solved")


@each_size
def test_a_download_leaves_a_cross_check_running(live, size):
    page, waiting = live(size), []
    page.route("**/verify", lambda route: waiting.append(route))
    page.click("#verify")
    with page.expect_download():
        page.select_option("#download", ".txt")
    says(page, "#saved", "Saved as nurikabe.txt")
    assert page.inner_text("#outcome").startswith("Solving")
    waiting[0].continue_()
    says(page, "#outcome", "Equal: 6 models")


@each_size
def test_lines_have_numbers_and_a_far_error_is_scrolled_to(live, size):
    page = live(size)
    page.fill("#formula", "\n".join(["a | b | " * 9 + "c"] * 40 + ["a & ) | b"] + ["a | b"] * 20))
    says(page, "#error", "Line 41")
    assert page.get_attribute("#mirror div:has(mark)", "data-number") == "41"
    assert within(*boxes(page, "#mirror mark"), *boxes(page, "#formula"))
    assert page.evaluate("byId('mirror').scrollHeight") == pytest.approx(
        page.evaluate("byId('formula').scrollHeight"), abs=2
    )
    page.press("#formula", "Control+Home")
    page.keyboard.type("~")
    page.wait_for_selector("#mirror mark", state="attached")
    assert page.evaluate("byId('formula').scrollTop") < 20  # it stays where the reader types
    page.click("#error")
    assert page.evaluate("editor.text[byId('formula').selectionStart]") == ")"


@each_size
def test_the_board_as_it_is_printed(live, size):
    page = live(size)
    assert "always shaded" in page.inner_text("#key")
    shades = {}
    for view in "print", "empty":
        page.click(f"#views [value={view}]")
        holds(page, DRINKS)
        page.reload()
        says(page, "#key", "No 2x2 block")
        assert page.locator("#board .moving, #board .name").count() == 0
        shades[view] = page.locator("#board .fills [fill='#626262']").count()
    assert shades == {"print": 1, "empty": 0}


def test_on_a_projector_all_is_in_view_with_a_clause_that_fails(live):
    page = live()
    page.fill("#formula", "\n".join(f"~name{n} | name{n % 12 + 1}" for n in range(1, 13)))
    says(page, "#clauses", "C12")
    page.click("#variables button:last-child")
    says(page, "#status", "C12 fails")
    assert on_screen(page, "#formula, #to, #board, #key, #status, #clauses .fails, #actions")
    assert within(*boxes(page, "#clauses .fails"), *boxes(page, "#clauses"), 1)


@each_size
def test_a_problem_stands_beside_its_board_and_a_flip_shows_in_both(live, size):
    page = live(size)
    page.select_option("#to", "minesweeper")
    page.fill("#formula", "my | work")
    says(page, "#count", "3 models")
    page.select_option("#problem", "colouring")
    says(page, "#count", "6 colourings")
    page.fill("#formula", "a-b b-c")
    page.fill("#given", "b=red")
    says(page, "#count", "4 colourings")
    page.fill("#formula", "a-b b-c c-a")
    says(page, "#count", "2 colourings")
    page.click("#variables button")
    for _ in "before", "after a reload":
        says(page, "#status", "a and c are both")
        assert page.locator("#instance .fault").count() == 2
        assert not overlap(*boxes(page, "#instance, #board"))
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        page.reload()
    says(page, "#count", "2 colourings")
    with page.expect_popup() as lesson:
        page.click("#lesson")
    says(lesson.value, "#story", "Start with a problem")
    page.fill("#formula", "a-b b-b")
    says(page, "#error", "is a loop")
    page.go_back()
    holds(page, "my | work")
    assert (page.input_value("#problem"), page.inner_html("#instance")) == ("", "")
    drop(page, "p edge 2 1\ne 1 2\n")
    says(page, "#error", "name a problem")
    page.select_option("#problem", "colouring")
    says(page, "#variables", "2 = ")
