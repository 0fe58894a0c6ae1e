"""A lesson's pictures and sentences must not mislead."""

import numpy as np
import pytest
from browsing import PROJECTOR, SIDEWAYS, boxes, on_screen, overlap, smallest_type, within
from common import DRINKS, assignments, small
from looking import shapes

import reductions
from reductions.formats.pictures.dispatch import draw
from reductions.formats.pictures.drawing import PAPER, Badge, Rects, Texts, brightness
from reductions.formats.pictures.looks import PlaceState, state_items
from reductions.formats.pictures.overlay import Overlay
from reductions.formats.pictures.owners import Owners
from reductions.teaching.lesson_text import sentences


def test_a_clauses_name_stands_on_its_gadget_and_a_click_there_opens_it(opened):
    page = opened(small(DRINKS, "akari"), "puzzle")
    for clause in range(4):
        (tag,), (gadget,) = (boxes(page, f"#board {it}") for it in (f".c{clause} .tag", f".shade.c{clause}"))
        assert overlap(tag, gadget, slack=0.6 * (tag[3] - tag[1]))
    left, _, right, _ = boxes(page, "#board .moving")[0]
    assert right - left > 360
    before = page.inner_text("#variables")
    on_the_leaders = """all => all.filter((dot) => {
      const { x, y, width, height } = dot.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2).closest(".name");
    }).length"""
    assert page.locator("#board .leader rect").count() == 5
    assert page.eval_on_selector_all("#board .leader rect", on_the_leaders) == 0
    page.click(f"#board [data-spot='{page.evaluate('lesson.spots.findIndex(it => it.tags.includes(`c0`))')}']")
    assert (page.inner_text("#gadget-title"), page.inner_text("#variables")) == ("Clause C1", before)


def test_the_labels_of_the_map_can_be_read(opened):
    assert smallest_type(opened(small("map", "akari"), "puzzle"), "#board .label text") >= 11


@pytest.mark.parametrize("size", [PROJECTOR, SIDEWAYS], ids=["projector", "sideways"])
def test_a_tap_opens_a_gadget_presses_nothing_else_and_why_can_be_zoomed(opened, size):
    page = opened(small(DRINKS), "puzzle", size=size, touch=True)
    page.evaluate("window.presses = 0; byId('gadget').addEventListener('click', () => presses++)")
    page.tap("#board [data-spot='0']")
    page.wait_for_selector("dialog[open]")
    assert "it has one filling" in page.inner_text("#why-text")
    assert page.evaluate("new Promise(done => setTimeout(() => done(presses), 400))") == 0
    assert on_screen(page, "#why-picture, #why-next, [data-why-zoom]")
    assert "is given" in page.inner_text("#why-key")
    before = page.get_attribute("#why-picture svg", "viewBox")
    for _ in range(2):
        assert smallest_type(page, "#why-picture .ruler text") >= 10.9
        page.tap("[data-why-zoom='1.5']")
    assert page.get_attribute("#why-picture svg", "viewBox") != before
    (figure,) = boxes(page, "#why-picture")
    for ruler in "columns", "rows":
        assert sum(within(box, figure, 3) for box in boxes(page, f"#why-picture .{ruler} text")) > 4


def test_a_lesson_says_that_its_board_has_no_solution(opened):
    page = opened(small("(a | b) & ~a & ~b", "akari"), "puzzle")
    assert "the board has no solution" in page.inner_text("#story")
    page.click("[data-go=play]")
    assert "the board has no solution" in page.inner_text("#story")
    page.click(".next")
    assert "has no solution" in page.inner_text(".verdict")


def test_back_keeps_the_flips(opened):
    page = opened(small("cube", "akari"), "layout&set=0000")
    page.keyboard.press("n")
    page.keyboard.press("3")
    page.evaluate("history.back()")
    page.wait_for_selector("body[data-step=layout]")
    page.reload()
    assert page.inner_text("#variables .v3") == "x3 = 1"


def test_a_hint_names_the_move_after_which_no_solution_is_left(opened):
    page = opened(small("(p | q) & ~p", "nurikabe"), "play")
    quiet_mistake = """() => {
      const { work } = play, [right] = solutions;
      const wrong = [...right].findIndex((value, place) => !work.broken(work.changed(place, 1 - value)).length);
      work.become(work.changed(wrong, 1 - right[wrong]));
      const later = [...right].findLastIndex((value, place) => !work.broken(work.changed(place, value)).length);
      work.become(work.changed(later, right[later]));
      return [wrong, later];
    }"""
    wrong, later = page.evaluate(quiet_mistake)
    page.click(".next")
    assert "cannot be completed" in page.inner_text(".verdict")
    assert page.evaluate("play.cursor") == wrong != later


def test_a_small_digit_is_the_one_that_a_flip_gives():
    reduction = small(DRINKS, "kakuro")
    board, seen = Overlay(reduction).signal_board(None), 0
    variables = np.array([owner.variable for owner in board.signal.owners])[board.signal.owner[board.moving]]
    for assignment in assignments(5):
        small_digits = board.states(board.values_in(reduction.paint(assignment).cells))[:, 2]
        for variable in range(1, 6):
            flipped = reduction.paint([-it if abs(it) == variable else it for it in assignment])
            own = (variables == variable) & (small_digits > 0)
            assert np.array_equal(small_digits[own], board.values_in(flipped.cells)[own])
            seen += own.sum()
    assert seen


def test_grey_wires_are_spoken_of_only_where_there_are_some():
    pairs = reductions.reduce(reductions.parse("a | b | c", one_in_three=True), "norinori", tiles="norinori")
    assert "grey" not in sentences(Owners(pairs))["wiring"]
    assert "grey" in sentences(Owners(small("a | b | c | d", "norinori")))["wiring"]


def test_a_negated_wire_is_explained():
    reduction = small("(~a | b) & (~a | ~b)", "kakuro")
    assert "¬a" in [
        word for it, *_ in shapes(draw(reduction, view="layout").items) for word in getattr(it, "words", ())
    ]
    assert "The wire ¬a carries the opposite of a" in sentences(Owners(reduction))["wiring"]


@pytest.mark.parametrize("colour", [True, False])
def test_akaris_black_cells_are_black_and_its_numbers_can_be_read(colour):
    reduction = small(DRINKS, "akari")
    found = list(shapes(draw(reduction, reduction.paint([1, -2, -3, 4, 5]), tint=True, colour=colour).items))
    ground = next(item.fill for item, *_ in found if isinstance(item, Rects))
    numbers = [item for item, _, tags in found if isinstance(item, Texts) and "clues" in tags]
    assert brightness(ground) < 70
    assert any("0" in item.words for item in numbers)
    assert all(brightness(item.colour) > 200 for item in numbers)


@pytest.mark.parametrize("has_clue", [0, 1])
def test_only_a_white_cell_is_a_ring_with_a_number_or_without(has_clue):
    puzzle = small("a | ~b", "mosaic").puzzle
    white, shaded = (state_items(puzzle, PlaceState(0, value, 0, has_clue), "currentColor") for value in (0, 1))
    (ring,) = (it for it in white if isinstance(it, Badge))
    assert (ring.fill, 2 * ring.radius) == (PAPER, ring.width)
    assert [it.fill for it in shaded if isinstance(it, Badge)] == ["currentColor"]
    assert all(it.opacity <= 0.5 for it in shaded if isinstance(it, Rects))


def test_an_argument_says_where_its_triangles_stand(run):
    _, out, _ = run("gadgets why shakashaka clause")
    assert "g5 has the top-left triangle, so h5 has the top-right triangle" in " ".join(out.split())
    assert "g9 can only be empty, or have the bottom-right triangle" in " ".join(out.split())
    assert "no triangle or" not in " ".join(out.split())
