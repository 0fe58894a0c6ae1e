"""`gadgets paper`: what it claims, and that it compiles. Run as a script, it compiles every set's."""

import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from common import PLUGINS, SQUARE_SETS, program, thorough
from pypdf import PdfReader

import gadgets
from reductions.cli import main
from reductions.constructions.registry import stamper_of
from reductions.teaching.paper.theorem import needed_tiles, restrictions


def compiled(path):
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", "-interaction=batchmode", path.name],
        cwd=path.parent,
        check=True,
        capture_output=True,
    )
    assert "Overfull" not in path.with_suffix(".log").read_text("latin-1")
    return text_of(path.with_suffix(".pdf"))


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_the_paper_has_each_tile_and_each_forbidden_row(run):
    assert run("gadgets paper akari -o paper.pdf -o paper.tex").status == 0
    text, source = text_of("paper.pdf"), Path("paper.tex").read_text()
    tiles = needed_tiles(gadgets.load("akari"))
    assert all(f"{tile.label} is " in text for tile in tiles[1:])
    assert source.count("That is a contradiction") == sum(2 ** len(tile.ports) - len(tile.rows) for tile in tiles) == 21
    assert "planar 3-SAT" in text
    assert "reduce gadgets prove akari" in text
    numbers = sorted({sign for tile in tiles for row in tile.picture for sign in row if sign.isdigit()})
    assert re.findall("[0-9]", re.search(r"even if every number is (.*?)\.", source)[1]) == numbers


@thorough
@pytest.mark.parametrize(
    ("what", "claims"),
    [
        ("nurikabe --without no-2x2", ["every number is 1 or 2", "Nothing is apart", "without the rule"]),
        ("slitherlink --bw", ["There is one loop"]),
        (
            f"{PLUGINS / 'chocona.txt'} --plugin {PLUGINS / 'chocona.py'}",
            ["planar 1-in-3-SAT", "as its plug-in states them"],
        ),
    ],
    ids=["nurikabe", "slitherlink", "a plug-in"],
)
def test_it_compiles_and_claims_what_fits_the_set(run, what, claims):
    assert run(f"gadgets paper {what} -o paper.tex").status == 0
    text = compiled(Path("paper.tex").absolute())
    assert [claim for claim in claims if claim not in text] == []
    assert str(PLUGINS) not in text


def test_a_code_for_several_numbers_gives_no_bound():
    tiles = gadgets.load("tapa")
    assert list(restrictions(stamper_of(tiles), needed_tiles(tiles))) == []


def test_there_is_no_paper_without_a_proof(run):
    tiles = gadgets.load("akari")
    Path("faulty.txt").write_text(gadgets.dump(tiles).replace("\n#.1.##  #@1.##", "\n#.#.##  #@1.##"))
    Path("few.txt").write_text(gadgets.dump(replace(tiles, listed=(tiles["blank"],))))
    for what, status, message in (
        ("faulty.txt", 1, "is faulty"),
        ("few.txt", 2, "lacks"),
        ("compact", 2, "square tiles"),
    ):
        result = run(f"gadgets paper {what} -o paper.tex")
        assert (result.status, message in result.err, Path("paper.tex").exists()) == (status, True, False)


if __name__ == "__main__":
    for name in sys.argv[1:] or SQUARE_SETS:
        with tempfile.TemporaryDirectory() as folder:
            assert main(["gadgets", "paper", name, "-o", f"{folder}/paper.tex"]) == 0
            print(name, re.search(r"given\.(.*?)Membership", compiled(Path(folder, "paper.tex")))[1], flush=True)
