"""The lesson, driven in headless browsers."""

import re

import numpy as np
import pytest
from browsing import page_of
from common import NAMES, RAIN, ROOT, assignments, sample, small, solved, thorough
from looking import AWKWARD

import reductions

READ_SIGNAL = """([selector, kind]) => [...document.querySelectorAll(`${selector} .moving use`)].map((use) => {
  const look = document.querySelector(use.getAttribute("href"));
  const [x, y] = ["x", "y"].map((name) => use.getAttribute(name) / lesson.unit);
  if (kind === "digits") return [x, y, 0, Number(look.querySelector("text")?.textContent ?? 0)];
  const shade = look.querySelector("rect[fill=currentColor], :scope > rect + g");
  if (kind === "shading") return [x, y, 0, Number(Boolean(shade))];
  if (kind === "choice") {
    const covers = (...point) => look.lastChild.isPointInFill(new DOMPoint(...point.map((it) => it * lesson.unit)));
    const corner = covers(0.5, 0.1) ? 2 - covers(0.1, 0.5) : 3 + covers(0.1, 0.5);
    return [x, y, 0, look.querySelector("rect") ? 0 : corner];
  }
  const box = look.firstChild.getBBox();
  const isLevel = Math.abs((box.x + box.width / 2) / lesson.unit - 0.5) < 0.25;
  return [x, y, Number(isLevel), Number(look.firstChild.matches("path"))];
})"""


def signal_shown(page, puzzle, background, selector="#board"):
    """An answer with the moving places as the picture draws them: solid, or with a digit."""
    places = puzzle.answer.stacked(background)
    for x, y, plane, value in page.evaluate(READ_SIGNAL, [selector, puzzle.answer.name]):
        places[plane, y - puzzle.header, x - puzzle.header] = value
    return puzzle.answer.unstacked(places)


def owners(page, selector):
    classes = page.eval_on_selector_all(selector, "nodes => nodes.flatMap(node => [...node.classList])")
    return {name for name in classes if re.fullmatch(r"[vc]\d+", name)}


@pytest.mark.parametrize("to", sample(NAMES, ["akari"]))
def test_every_assignment_of_the_cube(opened, to):
    reduction = small("cube", to)
    page = opened(reduction, "puzzle")
    assert len(page_of(reduction, None, None).encode()) < 2_000_000
    for assignment in assignments(4):
        for index, pressed in enumerate(
            page.eval_on_selector_all("#variables button", "all => all.map(b => b.ariaPressed)")
        ):
            if (pressed == "true") != (assignment[index] > 0):
                page.keyboard.press(str(index + 1))
        broken = reduction.formula.broken(assignment)
        for view in "#clauses", "#graph", "#layout", "#board":
            assert {tag for tag in owners(page, f"{view} .fails") if tag[0] == "c"} == {f"c{index}" for index in broken}
        answer = reduction.paint(assignment) if broken else reduction.encode(assignment)
        page.evaluate("signal.advance(Infinity)")
        assert np.array_equal(signal_shown(page, reduction.puzzle, solved(reduction).cells), answer.cells)
        assert page.locator("#clauses li:has(.rule)").count() == len(broken)
        named = set(page.locator("#clauses .rule").all_inner_texts())
        assert named == {f"Zoom to the broken rule: {violation.text}" for violation in answer.violations()}
        values = [f"x{abs(literal)} = {int(literal > 0)}" for literal in assignment]
        assert sorted(page.locator("#board .name text").all_text_contents()) == values


@pytest.mark.parametrize("to", ["nurikabe", "heyawake", "tilepaint"])
def test_pointing_lights_every_view_and_a_gadget_opens(opened, to):
    page = opened(small("cube", to), "puzzle")
    for selector, tag in ("#variables .v2", "v2"), ("#clauses .c1", "c1"):
        page.hover(selector)
        assert all(tag in owners(page, f"{view} .lit") for view in ("#controls", "#graph", "#layout", "#board"))
    spot = page.evaluate("lesson.spots.findIndex(spot => spot.tags.includes('c3'))")
    page.hover(f"#board [data-spot='{spot}']")
    assert owners(page, "#clauses .lit") == {"c3"}
    page.click(f"#board [data-spot='{spot}']")
    assert [page.locator(part).count() for part in ("#truth tr", "#truth .forbidden", "#truth .now")] == [9, 1, 1]


def test_keys_mouse_and_a_phones_width(opened):
    page = opened(small("cube"), "formula")
    page.keyboard.press("n")
    assert page.is_visible("#graph")
    boxes = [page.get_attribute("#graph svg", "viewBox")]
    for key in "+", "ArrowRight":
        page.keyboard.press(key)
        boxes.append(page.get_attribute("#graph svg", "viewBox"))
    page.drag_and_drop("#graph", "#story")
    assert len({*boxes, page.get_attribute("#graph svg", "viewBox")}) == 4
    page.keyboard.press("f")
    assert page.get_attribute("#graph svg", "viewBox") == boxes[0]
    page.set_viewport_size({"width": 360, "height": 740})
    for step in "formula", "graph", "layout", "puzzle", "play":
        page.click(f"[data-go={step}]")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert reductions.read_board(page.get_attribute("#link", "href")) == small("cube").puzzle


def test_names_stay_text(opened):
    formula = reductions.Formula([[1, -2, 3], [3, 4, 5]], names=dict(enumerate(AWKWARD, 1)))
    page = opened(reductions.reduce(formula, "tilepaint"), "graph", title="<i>$title</i>")
    assert [text[:-4] for text in page.locator("#variables button").all_inner_texts()] == AWKWARD
    assert set(AWKWARD) <= set(page.locator("#graph text").all_text_contents())
    assert page.inner_text("h1") == "<i>$title</i>"


@pytest.mark.parametrize(
    ("name", "to"),
    [
        ("nothing", "lits"),
        ("empty-clause", "heyawake"),
        ("k33", "norinori"),
        ("wide", "minesweeper"),
        ("iwamoto-ide", "tilepaint"),
    ],
)
@thorough
def test_unusual_formulas(opened, name, to):
    reduction = small(name, to)
    page = opened(reduction, "puzzle")
    assert ("is solved" in page.inner_text("#status")) == (name != "empty-clause")


def test_a_large_formula_gets_a_message(run):
    status, _, err = run("explain --to nurikabe -o l.html", ROOT / "formulas/mesh/mesh-30.cnf")
    assert status == 2
    assert "too large for a lesson" in err


def test_a_flip_travels_along_its_wire(opened):
    reduction = small("cube")
    page = opened(reduction, "puzzle")
    page.evaluate("""() => {
      window.changes = [];
      const note = (records) => changes.push(records.length);
      new MutationObserver(note).observe(signal.svg, { subtree: true, attributeFilter: ["href"] });
    }""")
    page.keyboard.press("4")
    page.wait_for_selector("#board svg:not(.travelling)")
    waves = page.evaluate("changes")
    assert len(waves) > 3
    assert np.array_equal(
        signal_shown(page, reduction.puzzle, solved(reduction).cells), reduction.paint([1, -2, -3, 4]).cells
    )
    # Each cell changes near one that has changed before it.
    data = page.evaluate("lesson.signal")
    wire = sorted(
        (time, x, y)
        for time, (x, y, owner, _) in zip(data["arrival"], data["places"])
        if data["owners"][owner]["tags"] == "v4"
    )
    points = np.array(wire)[:, 1:]
    assert max(np.abs(points[:index] - points[index]).sum(axis=1).min() for index in range(1, len(points))) <= 3


@pytest.mark.parametrize("to", sample(NAMES, ["nurikabe", "heyawake", "tilepaint"]))
def test_a_panel_names_its_ports_marks_the_row_and_steps_through_why(opened, to):
    page = opened(small(RAIN, to), "puzzle&set=111")
    page.select_option("#gadgets", label="Clause C3")
    heads = [text.split()[1] for text in page.locator("#truth th").all_inner_texts() if "\n" in text]
    assert {head.lstrip("¬") for head in heads} == {"sun", "wet"}
    cells = page.locator("#truth .now td").all_inner_texts()
    assert cells == [*("0" if "¬" in head else "1" for head in heads), "none", "◀ on the board"]
    assert "contradiction" in page.inner_text("#why-text")

    page.click("#why-start")
    assert page.inner_text("#why-text").startswith("Port")
    frames = []
    while not frames or "contradiction" not in frames[-1][0]:
        page.keyboard.press("ArrowRight")
        frames.append((page.inner_text("#why-text"), page.inner_html("#why-picture .emphasis")))
    assert page.inner_text("#why-count") == f"Step {len(frames)} of {len(frames)}"
    assert len(set(frames)) == len(frames)
    page.click("#truth tr[tabindex]:not(.forbidden)")
    assert "it has one filling" in page.inner_text("#why-text")
