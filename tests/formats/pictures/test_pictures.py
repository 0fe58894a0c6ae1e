import io
import os
import re
import subprocess
import sys
import unicodedata
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from common import CUBE, NAMES, ROOT, require, sample, small, solved, thorough
from looking import AWKWARD, texts_of, typeset
from PIL import Image

import gadgets
import reductions
from reductions.formats.pictures import convert, latex, printed_board
from reductions.formats.pictures.dispatch import draw, notebook_svg
from reductions.formats.pictures.drawing import Drawing, Texts
from reductions.formats.pictures.svg import svg
from reductions.puzzles.mosaic import Mosaic


@pytest.fixture
def awkward():
    formula = reductions.Formula([[1, -2, 3], [3, 4, 5]], names=dict(enumerate(AWKWARD, 1)))
    return reductions.reduce(formula, "kakuro", effort=0.1)


@pytest.mark.parametrize("view", ["board", "layout", "graph"])
def test_names_show_as_typed_in_svg(awkward, view):
    assert set(AWKWARD) <= {text.removeprefix("¬") for text in texts_of(svg(draw(awkward, view=view, tint=True)))}


def test_names_show_as_typed_in_tex(awkward, tmp_path):
    reductions.write(awkward, tmp_path / "graph.tex", view="graph")
    printed = typeset(tmp_path / "graph.tex").replace(" ", "")
    assert [name for name in AWKWARD if name not in printed] == []
    assert printed.count("\f") == 1


def test_a_figure_can_be_input_in_a_paper(tmp_path):
    with pytest.warns(reductions.InputWarning, match="no letter '日'"):
        reductions.write(reductions.parse("é | α | 日"), tmp_path / "figure.tex")
    paper = r"\documentclass{article}\usepackage{tikz}\begin{document}Before \input{figure} after\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    assert {"Before", "after", "U+65E5"} <= set(typeset(tmp_path / "paper.tex").split())


@pytest.mark.parametrize("to", sample(NAMES, ["nurikabe", "kakuro", "heyawake"]))
def test_every_board_is_drawn_in_every_format(run, to):
    files = "-o b.svg -o b.tex -o b.png -o c.pdf"
    assert run(f"--to {to} -e 'p | ~q' --solved --tint {files}").status == 0
    assert {"p", "q", "C1:"} <= {text.split()[0] for text in texts_of(Path("b.svg").read_text())}
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")
    first = Path("c.pdf").read_bytes()
    assert run(f"--to {to} -e 'p | ~q' --solved --tint -o c.pdf").status == 0
    assert Path("c.pdf").read_bytes() == first
    assert "C1" in typeset(Path("b.tex").resolve())


def test_a_board_shows_each_of_its_numbers():
    solution = solved(small("one-clause", "kakuro"))
    puzzle = solution.puzzle
    numbers = np.concatenate([layer[layer > 0] for layer in (puzzle.across, puzzle.down, solution.cells)])
    assert sorted(map(int, texts_of(svg(draw(solution))))) == sorted(numbers)


@pytest.mark.parametrize("view", ["board", "layout", "graph"])
def test_black_and_white_has_only_greys(run, view):
    def colours(option):
        root = ElementTree.fromstring(run(f"--to norinori --tint --view {view} --format svg {option}", CUBE).out)
        return {
            value for node in root.iter() for value in node.attrib.values() if value.startswith("#") and len(value) == 7
        }

    assert all(colour[1:3] == colour[3:5] == colour[5:] for colour in colours("--bw"))
    assert "#0072b2" in colours("")


@pytest.mark.parametrize("name", ["nurikabe", "kakuro", "norinori", "lits", "fivecells", "heyawake"])
def test_a_gadget_is_drawn_with_all_its_states(run, name):
    run(f"gadgets show {name} or3 -o colour.svg")
    run(f"gadgets show {name} or3 --bw -o grey.svg")
    colour, grey = Path("colour.svg").read_text(), Path("grey.svg").read_text()
    assert (colour.count("#0072b2"), grey.count("#0072b2")) == (8, 0)
    assert sum(re.fullmatch(r"(\w=[01] ?){3}|[01]{3}", text) is not None for text in texts_of(grey)) == 7


def test_a_large_svg_draws_each_tile_once(monkeypatch):
    reduction = reductions.reduce(reductions.read(ROOT / "formulas/mesh/mesh-100.cnf"), "nurikabe", effort=0)
    reused = svg(draw(reduction))
    monkeypatch.setattr(printed_board, "_REUSE_FROM", 10**9)
    assert len(reused) < len(svg(draw(reduction))) / 4
    assert "<use" in reused


def test_without_the_extra_the_message_has_the_command(run, monkeypatch):
    monkeypatch.setattr(convert, "find_spec", lambda name: None)
    status, _, err = run("--to kakuro -e a -o b.svg -o b.png")
    assert (status, list(Path().iterdir())) == (2, [])
    assert (sys.executable in err, 'pip install ".[figures]"' in err) == (True, True)


@thorough
@pytest.mark.parametrize("to", NAMES)
def test_things_draw_themselves_in_a_notebook(to):
    reduction = small("one-clause", to)
    tiles = [gadgets.load(name)["one3" if to == "tapa" else "or3"] for name in gadgets.SETS.get(to, ())[:1]]
    for thing in filter(
        None, [reduction, reduction.formula, reduction.plan, reduction.puzzle, solved(reduction), *tiles]
    ):
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")


def test_what_is_too_large_for_a_notebook_is_not_drawn():
    assert notebook_svg(reductions.Formula([[v] for v in range(1, 300)])) is None


@thorough
def test_the_example_notebook_runs():
    require(find_spec("nbclient"), "nbclient")
    import nbclient
    import nbformat

    notebook = nbclient.execute(nbformat.read(ROOT / "docs" / "tour.ipynb", as_version=4))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) >= 5


def test_every_letter_that_we_give_to_pdflatex_is_printed(tmp_path):
    letters = [*latex._MATHS, *latex._TEXT, *latex._IN_T1, *"ąęőűșțğİệǖčůḍ"]
    names = ["Gödel’s Δ", "Søren", *("".join(letters[start : start + 12]) for start in range(0, len(letters), 12))]
    formula = reductions.Formula([], len(names), names=dict(enumerate(names, 1)))
    reductions.write(formula, tmp_path / "graph.tex")
    printed = unicodedata.normalize("NFKC", typeset(tmp_path / "graph.tex")).replace("∆", "Δ")
    assert ("Gödel’s Δ" in printed, "Søren" in printed, "U+" in printed) == (True, True, False)


def test_the_signs_of_logic_need_no_font_of_the_machine(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    command = [
        sys.executable,
        "-m",
        "reductions",
        "--to",
        "akari",
        "--tint",
        "-e",
        "(a | b) & (b xor c)",
        "-o",
        "b.pdf",
    ]
    subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}, check=True
    )
    (page,) = pypdf.PdfReader(tmp_path / "b.pdf").pages
    assert {"∨", "⊕"} <= set(page.extract_text())


class Starred(Mosaic):
    name = "starred"
    mark = reductions.Look(icon="star")


def test_a_clue_under_an_answer_can_be_read():
    shaded, starred = (svg(draw(reductions.Solution(kind(symbols=["47"]), [[1, 0]]))) for kind in (Mosaic, Starred))
    assert re.search(r'fill="#ffffff"[^>]*><text x="10"[^>]*>4<', shaded)
    assert re.search(r'fill="#111111"[^>]*><text x="30"[^>]*>7<', shaded)
    assert re.search(r'<text x="3.8"[^>]*>4<', starred)


def test_a_marked_cell_shows_its_own_symbol_in_text(tmp_path):
    solution = reductions.Solution(Mosaic(symbols=["0.0"]), [[1, 1, 0]])
    reductions.write(solution, tmp_path / "s.txt")
    assert (tmp_path / "s.txt").read_text().endswith("\n@0 @.  0\n")
    assert reductions.read_board(tmp_path / "s.txt") == solution


def test_a_line_with_a_sign_of_logic_keeps_a_font_without_serifs():
    drawing = Drawing(9, 1, [Texts([(4, 0.5)], ['a ∨ b #panic() ">'], 0.5)])
    (page,) = pypdf.PdfReader(io.BytesIO(convert.pdf([drawing]))).pages
    assert [font["/BaseFont"].split("+")[1][:10] for font in page["/Resources"]["/Font"].values()] == ["DejaVuSans"]
    assert page.extract_text().strip() == 'a ∨ b #panic() ">'


@thorough
# The palette moves each colour a little. At 1900, some edges also lie just on a sample of antialiasing, which is 64.
@pytest.mark.parametrize(("side", "tolerance"), [(500, 60), (700, 60), (1100, 60), (1900, 90)])
def test_a_png_in_strips_is_the_same_picture(monkeypatch, side, tolerance):
    drawing = draw(small("cube", "fivecells"), tint=True)
    monkeypatch.setattr(convert, "_LONGEST_SIDE", side)
    whole = np.array(Image.open(io.BytesIO(convert.png(drawing))).convert("L"), int)
    monkeypatch.setattr(convert, "_MOST_PIXELS_IN_FULL_COLOUR", 0)
    monkeypatch.setattr(convert, "_PIXELS_OF_A_STRIP", 70_000)
    strips = np.array(Image.open(io.BytesIO(convert.png(drawing))).convert("L"), int)
    assert abs(strips[: len(whole), : whole.shape[1]] - whole).max() < tolerance
