"""No mark hides a clue, a wall or the answer. A browser draws each picture, and its pixels are the judge."""

import io
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from browsing import NARROW, PROJECTOR
from common import NAMES, ROOT, F, small
from looking import shapes
from PIL import Image
from scipy.ndimage import binary_erosion

from reductions.formats.pictures.dispatch import draw
from reductions.formats.pictures.drawing import Polygon, Segments
from reductions.teaching.homework.printing import figure_of
from reductions.teaching.homework.sheets import make_sheets

PRINT = ":is(.clues, .moving)"
CLUES = ".clues text"
GROUND = ".fills"
LEAST_INK = 60  # of 255: what differs less from its ground is a tint
LEAST_SHARE = 0.35  # of its contrast that ink keeps
THICKEST_ON_SHADE = 0.4  # cells
BROOK = """\
from reductions import Numbers, Puzzle
from reductions.rules import rule


class Brook(Puzzle):
    name = "brook"
    clues = Numbers(on="vertices")

    @rule("number", "A number counts the shaded cells round it.")
    def number(self, board, shaded):
        return board.clues.differ_from(shaded.around_vertex())

    @rule("connected", "The white cells are connected.")
    def connected(self, board, shaded):
        return (~shaded).cut_off()
"""


def drawn(page, picture, shown="*", left_out=":not(*)", paper="#fff"):
    """The picture with only some of its shapes."""
    style = f"""{picture} {{ background: {paper} }}
      {picture} * {{ visibility: hidden !important }}
      {picture} :is({shown}, defs), {picture} :is({shown}, defs) * {{ visibility: visible !important }}
      {picture} :is({left_out}) {{ display: none !important }}"""
    shot = page.screenshot(clip=page.locator(picture).bounding_box(), style=style)
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def contrast(first, second):
    return np.abs(first - second).max(axis=2)


def hidden_pixels(page, picture):
    page.locator(picture).scroll_into_view_if_needed()
    look = partial(drawn, page, picture)
    whole, alone = look(), look(PRINT)
    is_ink = (contrast(alone, look(PRINT, paper="#000")) < 4) & (contrast(alone, 255) >= LEAST_INK)
    assert is_ink.any()
    painted_over = is_ink & (contrast(whole, alone) > 12)

    # Nor may a mark under a clue have its colour.
    ground = look(f"{GROUND}, {PRINT}", CLUES)
    ink = contrast(look(f"{GROUND}, {PRINT}"), ground)
    drowned = (ink >= LEAST_INK) & (contrast(whole, look(left_out=CLUES)) < LEAST_SHARE * ink)

    # A shaded cell is ground, and only thin or clear marks may lie on it.
    is_shade = contrast(look(GROUND), 255) > 20
    is_unseen = contrast(look(left_out=PRINT), look(left_out=f"{PRINT}, {GROUND}")) < 3
    cell = page.eval_on_selector(f"{picture} .clues", "group => 20 * group.getScreenCTM().a")
    patched = binary_erosion(is_shade & is_unseen, np.ones([int(THICKEST_ON_SHADE * cell) + 2] * 2))
    return int((painted_over | drowned | patched).sum())


def as_page(svg):
    return f"<style>svg {{ width: 98vw; height: 96vh }}</style>{svg}"


@pytest.fixture(params=[*NAMES, "brook"])
def made(request, run):
    """Runs a command for one puzzle, and gives the file that it writes."""
    name, plugin, tiles = request.param, "", ""
    if name == "brook":
        Path("brook.py").write_text(BROOK)
        Path("brook.txt").write_text((ROOT / "gadgets/discovered/creek.txt").read_text().replace("creek", "brook"))
        plugin, tiles = "--plugin brook.py", "--tiles brook.txt"

    def made(command, suffix):
        gadget = f"{'brook.txt' if tiles else name} {'one3' if name == 'tapa' else 'clause'}"
        line = command.format(to=f"--to {name} {tiles}", gadget=gadget, F=f"-e '{F}'")
        result = run(f"{line} {plugin} -o out.{suffix}")
        assert result.status == 0, result.err
        return Path(f"out.{suffix}").read_text("utf-8")

    return made


def test_no_mark_hides_anything(made, visit):
    hidden = {}
    figures = {
        "signal": "{to} {F} --tint --assign ann=1,bob=1,cy=1,dee=0",
        "broken rule": "{to} {F} --assign ann=0,bob=0,cy=0,dee=0",
        "numbered steps": "gadgets why {gadget} --overview",
    }
    page = visit("")
    for name, command in figures.items():
        page.set_content(as_page(made(command, "svg")))
        hidden[name] = hidden_pixels(page, "svg")

    page = visit(made("explain {to} -e '(a | b) & (~a | ~b)'", "html"), "#step-puzzle&set=11")
    hidden["lesson"] = hidden_pixels(page, "#board > svg")
    page.select_option("#gadgets", index=1)
    page.keyboard.press("p")
    hidden["step"] = hidden_pixels(page, "#why-picture > svg")
    page.click("dialog form button")
    page.click("[data-go=play]")
    page.evaluate("play.work.become('1'.repeat(play.work.values.length)), play.show()")
    page.click(".check")
    assert page.locator("#sheet .mark").count()
    hidden["play"] = hidden_pixels(page, "#sheet > svg")

    page = visit(made("worksheet {to} --exercises read,count --force", "html"))
    for number in 1, 2:
        hidden[f"exercise {number}"] = hidden_pixels(page, f"section:nth-child({number}) figure > svg")
    assert {name: pixels for name, pixels in hidden.items() if pixels} == {}


@pytest.mark.parametrize("size", [PROJECTOR, NARROW], ids=["projector", "phone"])
def test_rulers_cover_no_clue_at_any_zoom(run, visit, size):
    run("worksheet --to creek --exercises solve -o out.html")
    page = visit(Path("out.html").read_text("utf-8"), size=size)
    for _ in range(3):
        assert hidden_pixels(page, "figure > svg") == 0
        page.click("[data-zoom='1.5']")


@pytest.mark.parametrize(
    ("mark", "before"),
    [
        ('<path d="M0 50h400" stroke="#fff" stroke-width="3"/>', "</svg>"),
        ('<path d="M0 50h400" stroke="#111" stroke-width="3"/>', '<g class="print">'),
        ('<rect x="1" y="21" width="18" height="18" fill="#fff"/>', '<g class="print">'),
    ],
    ids=["a line over clues", "a dark line under them", "a patch on a shaded cell"],
)
def test_the_judge_sees_what_is_hidden(run, visit, mark, before):
    svg = run("--to nurikabe --solved --format svg -e 'a | b'").out
    assert hidden_pixels(visit(as_page(svg)), "svg") == 0
    assert hidden_pixels(visit(as_page(svg.replace(before, mark + before))), "svg") > 0


@pytest.mark.parametrize("to", ["slitherlink", "fivecells", "norinori", "shakashaka"])
def test_no_mark_looks_like_a_wall_a_cross_or_a_triangle(to):
    reduction = small(F, to)
    values = [1, 2, 3, -4]
    (sheet,) = make_sheets(to, [0], ["read"])
    pictures = draw(reduction, reduction.paint(values), tint=True, assignment=values), figure_of(sheet.exercises[0])
    marks = [item for picture in pictures for item, _, tags in shapes(picture.items) if "marks" in tags]
    assert not any(isinstance(item, Polygon) for item in marks)
    ends = np.concatenate(
        [np.reshape(it.segments, (-1, 2, 2)) for it in marks if isinstance(it, Segments) and it.opacity == 1]
    )
    is_straight = np.isclose(ends[:, 0], ends[:, 1])
    is_outside = (ends.min(axis=(1, 2)) < 0) | (ends >= reduction.puzzle.shape[::-1]).all(axis=1).any(axis=1)
    assert (is_straight.any(axis=1) | is_outside).all()
    on_the_grid = (is_straight & (ends[:, 0] % 1 == 0)).any(axis=1)
    assert on_the_grid.any() == (to == "shakashaka")  # which has no walls
