"""Shakashaka: put black triangles on white cells, so that every white area is a rectangle, upright or tilted."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from reductions.puzzles.board.answers import Choice
from reductions.puzzles.board.planes import BLACK, Layers
from reductions.puzzles.board.printout import TRIANGLES, Look
from reductions.puzzles.board.story import Story
from reductions.puzzles.board.symbols import SymbolPuzzle
from reductions.puzzles.codecs import cell_keys, links, pencilbox, pzprv3
from reductions.puzzles.codecs.codec import Codec
from reductions.puzzles.codecs.tokens import WordDecoder, grid_lines
from reductions.rules import Grid, Mask, Number, any_of, rule

_KEYS = cell_keys.SymbolKeys(largest=4, no_number="#", empty=".")
_IN_A_FILE = ".5432"  # pzprjs's sign for no triangle, and then for each of `TRIANGLES`
_CLOCKWISE = ((0, 0), (0, 1), (1, 1), (1, 0))  # the cells round a vertex, and also the corners of a cell


class _FileTriangles:
    """The answer in a pzprv3 file, as a grid of its own."""

    def write(self, layers: Layers) -> Iterator[bytes]:
        return grid_lines(layers["answer"], _IN_A_FILE.__getitem__)

    def read(self, file: pzprv3.FileReader) -> Layers:
        known = {sign: value for value, sign in enumerate(_IN_A_FILE)} | dict.fromkeys("+-0", 0)
        return {"answer": file.cells(WordDecoder("one of . + - 2 3 4 5", known), "the triangles")}


def _white_wedges(white: Mask, triangle: Number, own: int) -> list[Mask]:
    """Whether each of the eight wedges of 45 degrees round a vertex is white, clockwise.

    The masks lie on the cell that is number `own` of `_CLOCKWISE` round the vertex. The first two wedges are its own.
    """
    own_row, own_column = _CLOCKWISE[own]
    wedges = []
    for quarter in range(4):
        cell = (own + quarter) % 4
        row, column = _CLOCKWISE[cell]
        step = row - own_row, column - own_column
        # Where the cell's triangle has its right angle, clockwise from the corner that is furthest from the vertex.
        far, after, _, before = (triangle == 1 + (cell + corner) % 4 for corner in range(4))
        clear = (triangle == 0) | far
        wedges += [(white & (clear | after)).at(step), (white & (clear | before)).at(step)]
    return wedges


class Shakashaka(SymbolPuzzle):
    """A Shakashaka board. `.` is white, `#` is black, and a digit is black with a number.

    A triangle is named after the corner that has its right angle.
    """

    name = "shakashaka"
    alphabet = "#.01234"
    open = "."
    in_plain_grids: ClassVar = {"5": "#"}
    looks: ClassVar = {"#01234": BLACK}
    answer_kind = Choice(*(Look(icon=icon) for icon in TRIANGLES))
    codec = Codec(
        "shakashaka",
        link=[links.SmallNumbers(_KEYS)],
        file=[pzprv3.FileClues(keys=_KEYS, unnumbered="5"), _FileTriangles()],
        pencilbox=pencilbox.BoxTriangles(_IN_A_FILE),
    )
    story = Story(
        source="Demaine, Okamoto, Uehara and Uno, Computational complexity and an integer programming model of "
        "Shakashaka",
        theorem="Shakashaka is NP-complete.",
        task="Put black triangles on some of the white cells. A triangle fills half of its cell.",
        signal="A white area can take a tilted rectangle in two ways, and a number beside it passes the choice on.",
    )

    @rule(
        "rectangles",
        "Every white area is a rectangle, upright or tilted.",
        otherwise="the white area at {at} would be no rectangle",
    )
    def _rectangles(self, board: Grid, triangle: Number) -> Mask:
        """Mark each white angle at a vertex that is not 90, 180 or 360 degrees. Just rectangles have none."""
        wrong = []
        for own in range(4):
            wedges = _white_wedges(board["."], triangle, own)
            for start in 0, 1:
                first, second, third, fourth, fifth = wedges[start : start + 5]
                begins = first & ~wedges[start - 1]
                ends_well = second & (~third | (fourth & ~fifth))  # after two wedges, or after four
                wrong.append(begins & ~ends_well)
        return any_of(wrong)

    @rule("number", "A number counts the triangles on the four cells beside it.", otherwise="{clue} would count wrong")
    def _number(self, board: Grid, triangle: Number) -> Mask:
        return board.clues.differ_from((triangle > 0).around())
