"""The window proof on tiny made-up puzzles, where each of its questions can be made to fail alone."""

from dataclasses import replace

import numpy as np
import pytest
from assembling import miscounted

import gadgets
import reductions
from reductions.constructions.registry import prove, stamper_of
from reductions.rules import RIGHT, rule
from reductions.tiles.proof.window import proving


class Causeway(reductions.SymbolPuzzle):
    """`+` must be marked and `.` may be; `#` and `x` must not."""

    name = "causeway"
    alphabet = "#+.x"
    open = "+."

    @rule("given", "A + is marked.")
    def given(self, board, marked):
        return board["+"] & ~marked

    @rule("connected", "The marks are connected.", optional=True)
    def connected(self, board, marked):
        return marked.cut_off()

    @rule("far", "No x lies four cells before a mark.")
    def far(self, board, marked):
        return board["x"] & (marked.at((0, 4)) | marked.at((4, 0)))


@pytest.fixture(autouse=True)
def _window_alone(monkeypatch):
    """Without the short cut that confirms a fault on a whole board."""
    monkeypatch.setattr(proving, "_look_for_certain_fault", lambda *_: None)
    reductions.register(Causeway)


def blank_of(picture, marks="+", without="nothing"):
    filling = [row.translate(dict.fromkeys(map(ord, marks), "@")) for row in picture.split()]
    head = (
        f"tileset 2\nname t\npuzzle causeway\npitch {len(filling) - 1}\nplanes symbols\noverlap 1\nwithout {without}\n"
    )
    return gadgets.parse(head + "tile blank\n" + "\n".join(map("  ".join, zip(picture.split(), filling))))


def truth(tiles, without=()):
    """Whether boards of blanks have one solution."""
    return not any(
        miscounted(stamper_of(tiles), np.ones(shape, int), without) for shape in [(1, 1), (1, 3), (3, 1), (3, 3)]
    )


LATTICE = "+++++ +###+ +###+ +###+ +++++"


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (LATTICE, None),
        ("+++++ +###+ +#.#+ +###+ +++++", None),  # a mark there would be sealed off
        ("+++++ +.##+ +###+ +###+ +++++", "a filling that is not stored"),
        ("+++++ +###+ +#+#+ +###+ +++++", "no way to an earlier square"),
        ("##### ##### +++++ ##### #####", "no way to an earlier square"),  # right in one row of squares only
        ("#+### #+### +++++ #+#x# #+###", None),
        ("##+## ##+## +++++ ##+## ##+##", None),
    ],
)
def test_connectivity(picture, cause):
    tiles = blank_of(picture)
    proof = prove(tiles)
    assert truth(tiles) == bool(proof) == (cause is None)
    assert cause is None or cause in str(proof.faults[0])


def test_a_tile_that_needs_a_rule_is_refused_without_it():
    tiles = blank_of("+++++ +###+ +#.#+ +###+ +++++", without="nothing connected")
    assert (truth(tiles), truth(tiles, ["connected"])) == (True, False)
    assert "without connected" in str(prove(tiles).faults[0])


def test_a_fault_that_shows_only_two_squares_away():
    tiles = blank_of("++++ +#x+ +##+ ++++")
    assert not miscounted(stamper_of(tiles), np.ones((1, 1), int))
    assert not truth(tiles)
    assert "breaks the rule far" in str(prove(tiles).faults[0])


def test_two_rows_that_look_the_same_are_refused():
    tiles = blank_of(LATTICE)
    (blank,) = tiles.listed
    ends = [replace(blank, name="end", ports=side, rows=((0,), (1,)), fillings=blank.fillings * 2) for side in "EW"]
    assert "the same filling" in str(prove(replace(tiles, listed=(blank, *ends))).faults[0])


class Reach(reductions.Puzzle):
    name = "reach"
    regions = reductions.Regions()

    @rule("reach", "A cell is shaded just if it is joined to the next.")
    def reach(self, board, shaded):
        return shaded ^ board.joined(RIGHT)


@pytest.mark.parametrize(
    ("row", "filling", "is_right"), [("|...|", "|#..|", True), ("|.|.|", "|.|.|", False)], ids=["none", "one"]
)
def test_a_wall_inside_a_region_is_not_taken_for_a_border(row, filling, is_right):
    reductions.register(Reach)
    lines = ["+---+  +---+", f"{row}  {filling}", "|...|  |...|", "|...|  |#..|", "+---+  +---+"]
    tiles = gadgets.parse("tileset 2\nname t\npuzzle reach\npitch 2\nplanes regions\ntile blank\n" + "\n".join(lines))
    stamper, codes = stamper_of(tiles), np.ones((2, 2), int)
    assert (not stamper.board(codes).violations(stamper.solution(codes, 0 * codes))) == is_right
    assert bool(prove(tiles)) == is_right
