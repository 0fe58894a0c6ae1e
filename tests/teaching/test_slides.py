"""Figures for a talk: a step at a time, in a frame, and without their key."""

import json
from pathlib import Path

import pytest
from common import CUBE, thorough
from looking import texts_of, typeset
from pypdf import PdfReader

WHY = "gadgets why minesweeper clause"


def test_a_pdf_has_a_page_for_each_step(run):
    steps = json.loads(run(f"{WHY} --json -o why.pdf").out)["steps"]
    pages = [" ".join(page.extract_text().split()) for page in PdfReader("why.pdf").pages]
    assert len(pages) == 1 + len(steps) > 2
    assert [[step["text"] in page for step in steps].index(True) for page in pages[1:]] == list(range(len(steps)))


@thorough
@pytest.mark.parametrize("options", ["", "aspectratio=169"])
def test_in_beamer_the_steps_are_overlays_and_figures_fit_the_frame(run, options):
    count = len(json.loads(run(f"{WHY} --json -o why.tex").out)["steps"])
    run("--to heyawake --solved --tint -o tall.tex", CUBE)
    run("gadgets slide akari -o wide.tex")
    frames = "".join(rf"\begin{{frame}}{{Title}}\input{{{name}}}\end{{frame}}" for name in ("why", "tall", "wide"))
    talk = rf"\documentclass[{options}]{{beamer}}\usepackage{{tikz}}\begin{{document}}{frames}\end{{document}}"
    Path("talk.tex").write_text(talk)
    pages = typeset(Path("talk.tex").resolve()).split("\f")[:-1]
    assert len(pages) == count + 3
    assert all(f"Step {number} of {count}" in pages[number] for number in range(1, count + 1))
    assert "Overfull" not in Path("talk.log").read_text("latin-1")


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("--to akari --solved --tint -e 'a | b'", "a bulb now"),
        ("gadgets slide akari wire", "a bulb now"),
        (WHY, "What is faded"),
        (f"{WHY} --overview", "What is faded"),
    ],
)
def test_a_figure_can_go_without_its_key(run, command, word):
    for option in "", "--no-key":
        assert run(f"{command} {option} -o figure.svg").status == 0
        assert (word in " ".join(texts_of(Path("figure.svg").read_text("utf-8")))) == (not option)


@pytest.mark.parametrize("name", ["tapa", "numbered"])
def test_a_slide_shows_the_exactly_one_of_a_set_that_has_no_clause(run, name):
    assert "clause" not in run(f"gadgets slide {name} -o slide.svg").err
    assert {"exactly-one", "no filling"} <= set(texts_of(Path("slide.svg").read_text("utf-8")))
