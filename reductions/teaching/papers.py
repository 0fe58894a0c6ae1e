"""What a class is told about each puzzle: whose theorem it is, and how our boards carry a truth value."""

from __future__ import annotations

from typing import NamedTuple


class Paper(NamedTuple):
    source: str
    theorem: str
    task: str
    signal: str


_BIRO_SCHMIDT = "Biro and Schmidt, Computational complexity and bounds for Norinori and LITS"
_IWAMOTO_IDE = "Iwamoto and Ide, Five Cells and Tilepaint are NP-Complete, Theorem 1"

PAPERS = {
    "nurikabe": Paper(
        "Holzer, Klein and Kutrib, On the NP-Completeness of the Nurikabe Pencil Puzzle and Variants Thereof, "
        "Theorems 1 to 3",
        "Nurikabe is NP-complete, even if no clue is larger than 2, and counting its solutions is #P-complete.",
        "Shade cells so that the white ones form islands.",
        "Each 2 needs one more white cell. In a wire, the way that one 2 points forces the way of the next.",
    ),
    "kakuro": Paper(
        "Ruepp and Holzer, The Computational Complexity of the Kakuro Puzzle, Revisited, Theorem 1",
        "Kakuro is NP-complete, even if no run is longer than 4.",
        "Write a digit in each white cell. A clue above a diagonal is for the run to its right, and one below it is "
        "for the run downwards.",
        "Two runs cross each border between tiles, and their digits can be written in just two ways.",
    ),
    "norinori": Paper(
        f"{_BIRO_SCHMIDT}, Theorem 1",
        "Norinori is NP-complete, and counting its solutions is #P-complete.",
        "Shade cells so that they form dominoes.",
        "A region reaches across each border between tiles, and its two shaded cells lie on one side or the other.",
    ),
    "lits": Paper(
        f"{_BIRO_SCHMIDT}, Theorem 2",
        "LITS is NP-complete, and counting its solutions is #P-complete.",
        "Shade four cells in each region.",
        "A wire is a chain of small regions. Each has room for two tetrominoes, and forces the choice in the next.",
    ),
    "fivecells": Paper(
        _IWAMOTO_IDE,
        "Five Cells is NP-complete.",
        "Draw walls along the lines of the grid.",
        "Where a wire crosses from tile to tile, the two tiles either swap a cell each, or both keep their own.",
    ),
    "heyawake": Paper(
        "Holzer and Ruepp, The Troubles of Interior Design: A Complexity Analysis of the Game Heyawake, "
        "Theorems 1 and 2",
        "Heyawake is NP-complete, with or without the rule that the white cells are connected.",
        "Shade some cells. Thick lines part the board into rooms.",
        "An upright wire can be shaded in just two patterns. A level wire reads it at a soldering point.",
    ),
    "tilepaint": Paper(
        _IWAMOTO_IDE,
        "Tilepaint is NP-complete.",
        "Paint some of the tiles, which the thick lines mark out.",
        "The rows of a variable can be painted in just two ways, and a clause is a column with a sum to meet.",
    ),
}
