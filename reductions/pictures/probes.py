"""A board with named cells, and a solution for each row of its truth table."""

from __future__ import annotations

import math
from collections.abc import Mapping

from reductions.board.puzzle import Puzzle
from reductions.board.solution import Solution
from reductions.errors import TooLargeError, plural
from reductions.grid import Array, Cell
from reductions.pictures.boards import THICK, draw_sheet, outline
from reductions.pictures.drawing import INK, Drawing, Lines, Texts, captioned, colour_of, in_grey, in_rows

_MOST_PANELS = 100


def draw_rows(
    puzzle: Puzzle,
    probes: Mapping[str, Cell],
    rows: Mapping[tuple[int, ...], tuple[Solution, int]],
    open_sides: str,
    colour: bool,
) -> Drawing:
    """`rows` has a solution for each row that has any, and their number."""
    if len(rows) > _MOST_PANELS:
        raise TooLargeError(f"a picture has room for {_MOST_PANELS} rows, and the table has {len(rows):,}")
    size = max(puzzle.shape[1] / 16, 0.5)
    empty = probed_board(puzzle, None, probes, open_sides)
    for index, (name, (row, column)) in enumerate(probes.items(), 1):
        caption = f"{name}: row {row}, column {column}"
        empty = captioned(empty, caption, size)
        empty.items[-1] = Texts([(empty.width / 2, empty.height - size)], [caption], size, colour_of(index), bold=True)
    panels = [empty]
    for values, (solution, count) in sorted(rows.items()):
        caption = " ".join(f"{name}={value}" for name, value in zip(probes, values))
        caption += f": one of {'at most ' if open_sides else ''}{plural(count, 'solution')}" if count > 1 else ""
        panels.append(captioned(probed_board(puzzle, solution.cells, probes, open_sides), caption, size))
    drawing = in_rows(panels, math.isqrt(len(panels)) + 1 + (len(panels) == 3), 1).padded(0.5)
    return drawing if colour else in_grey(drawing)


def probed_board(puzzle: Puzzle, cells: Array | None, probes: Mapping[str, Cell], open_sides: str) -> Drawing:
    """An open side has no frame."""
    drawing = draw_sheet(puzzle.sheet(cells), framed=False)
    frame = [line for side, line in zip("WNES", outline(0, 0, drawing.width, drawing.height)) if side not in open_sides]
    if frame:
        drawing.items.append(Lines(frame, INK, THICK))
    for index, (row, column) in enumerate(probes.values(), 1):
        box = outline(column + puzzle.header + 0.08, row + puzzle.header + 0.08, 0.84, 0.84)
        drawing.items.append(Lines(box, colour_of(index), THICK))
    return drawing
