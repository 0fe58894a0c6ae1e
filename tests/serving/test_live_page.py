"""The live page in a browser, on a projector and by touch."""

from pathlib import Path

import pytest
from browsing import PHONE, PROJECTOR, boxes, overlap
from hosting import pigeons, serving
from looking import AWKWARD
from support import CUBE, DRINKS, NAMES

import reductions


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def live(browser, server):
    contexts, events = [], []

    def live(size=PROJECTOR):
        contexts.append(context := browser.new_context(viewport=size, has_touch=size is PHONE))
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


@pytest.mark.parametrize("size", [PROJECTOR, PHONE], ids=["projector", "touch"])
def test_from_typing_to_the_lesson(live, size):
    page = live(size)
    press = page.tap if size is PHONE else page.click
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
    assert (page.inner_text("#error"), page.is_visible("#solve")) == ("", False)


def test_a_dropped_file_a_variant_and_downloads(live, tmp_path):
    page = live()
    dropped = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'f.cnf')); return data; }"
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(dropped, CUBE.read_text())})
    says(page, "#count", "9 models")
    page.select_option("#variant", "without connected")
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
    assert page.locator("#gallery svg", has_text="</script>").count() == len(NAMES)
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
