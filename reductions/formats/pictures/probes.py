"""Pictures of a board's truth table: its *probes*, which are named cells, and a solution for each truth row."""

from __future__ import annotations

import math
from collections.abc import Mapping

from gadgets.relations import TruthRow
from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import INK, Drawing, Segments, Texts, captioned, colour_of, in_grey, in_rows
from reductions.formats.pictures.printed_board import THICK, draw_printout, outline
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.support.errors import TooLargeError, plural
from reductions.support.grid import Array, Cell

_MOST_PANELS = 100
_INSET = 0.11  # of the frame round a named cell


def draw_truth_table(
    puzzle: Puzzle,
    probes: Mapping[str, Cell],
    rows: Mapping[TruthRow, tuple[Solution, int]],
    open_sides: str,
    colour: bool,
) -> Drawing:
    """The empty board with its probes named, and then a solved one for each truth row.

    Args:
        puzzle: the board.
        probes: the cells, by name.
        rows: for each truth row that has solutions, one of them and their number.
        open_sides: those of N, E, S and W on which the board goes on.
        colour: if false, all is in shades of grey.

    Raises:
        TooLargeError: if there are too many truth rows.
    """
    if len(rows) > _MOST_PANELS:
        raise TooLargeError(f"a picture has room for {_MOST_PANELS} rows, and the table has {len(rows):,}")
    size = max(puzzle.shape[1] / 16, 0.5)
    empty = probed_board(puzzle, None, probes, open_sides).drawing()
    for index, (name, (row, column)) in enumerate(probes.items(), 1):
        caption = f"{name}: row {row}, column {column}"
        empty = captioned(empty, caption, size)
        # The plain caption gives way to one in the probe's colour.
        empty.items[-1] = Texts([(empty.width / 2, empty.height - size)], [caption], size, colour_of(index), bold=True)
    panels = [empty]
    for values, (solution, count) in sorted(rows.items()):
        caption = " ".join(f"{name}={value}" for name, value in zip(probes, values))
        if count > 1:
            bound = "at most " if open_sides else ""
            caption += f": one of {bound}{plural(count, 'solution')}"
        solved = probed_board(puzzle, solution.cells, probes, open_sides).drawing()
        panels.append(captioned(solved, caption, size))
    columns = 3 if len(panels) == 3 else math.isqrt(len(panels)) + 1
    drawing = in_rows(panels, columns, 1).padded(0.5)
    return drawing if colour else in_grey(drawing)


def probed_board(puzzle: Puzzle, cells: Array | None, probes: Mapping[str, Cell], open_sides: str) -> BoardPicture:
    """A board with a coloured box in each probe's cell. Its frame is left out on the open sides."""
    board = draw_printout(puzzle.printout(cells), framed=False)
    sides = zip("WNES", outline(0, 0, board.width, board.height))
    if frame := [line for side, line in sides if side not in open_sides]:
        board = board._replace(printed=[Segments(frame, INK, THICK), *board.printed])
    for index, (row, column) in enumerate(probes.values(), 1):
        box = outline(column + puzzle.header + _INSET, row + puzzle.header + _INSET, 1 - 2 * _INSET, 1 - 2 * _INSET)
        board = board.marked([Segments(box, colour_of(index), THICK)])
    return board
