"""Marks that point at a part of a board, and that nobody can take for a wall or an answer.

A line runs along the grid, where it touches no clue. If the puzzle has walls or lines of its own there, it runs in
the lane between those and the clues:

    +--------+      the wall
    |  ....  |      the lane
    |  : 3:  |
"""

from __future__ import annotations

import numpy as np

from reductions.formats.pictures.drawing import (
    FAULT,
    INK,
    NO_FILL,
    PAPER,
    Badge,
    Drawing,
    Group,
    Item,
    Placed,
    Rects,
    Segments,
)
from reductions.formats.pictures.printed_board import outline, rim, run_boxes
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.grid import Array

_LANE = 0.18  # from the grid line
_WIDEST_ON_THE_GRID, _WIDEST_IN_THE_LANE = 0.11, 0.06
_DASH = 0.07  # its width, with which three dashes span a cell
_BEYOND_A_WALL = 0.11
_HALO = "#fff07a"
_HALO_WIDTH = 0.34


def lane(puzzle: Puzzle) -> float:
    """How far from the grid lines a mark runs."""
    return _LANE * any(plane.on_edges for plane in (puzzle.answer, *puzzle.given.values()))


def widest_line(puzzle: Puzzle) -> float:
    return _WIDEST_IN_THE_LANE if lane(puzzle) else _WIDEST_ON_THE_GRID


def in_lane(puzzle: Puzzle, corners: Array) -> Array:
    """Where the lanes meet, above and left of some corners of cells. On the border that is below or right of them."""
    points: Array = np.abs(corners - lane(puzzle))
    return points


def contour(puzzle: Puzzle, mask: Array) -> Array:
    """The lines round the true cells, in the lane inside them."""
    if not lane(puzzle):
        return rim(mask)
    # Each cell becomes three strips each way. The outer ones belong to the area only if the neighbour does.
    strips = mask
    for _ in range(2):
        padded = np.pad(strips, [(1, 1), (0, 0)])
        thirds = np.stack([strips & padded[:-2], strips, strips & padded[2:]], axis=1)
        strips = thirds.reshape(-1, strips.shape[1]).T
    cell, third = np.divmod(rim(strips), 3)
    lines: Array = cell + np.array([0, _LANE, 1 - _LANE])[third]
    return lines


def broken(puzzle: Puzzle, mask: Array) -> list[Item]:
    """Cells on which a rule is broken."""
    if not mask.any():
        return []
    lines = contour(puzzle, mask)
    tint = Rects(run_boxes(mask), FAULT, 0.16)
    glow = Segments(rim(mask), FAULT, _HALO_WIDTH, opacity=0.2)
    return [Group("violation", [tint, glow, Segments(lines, FAULT, widest_line(puzzle))])]


def frame_look(puzzle: Puzzle, plane: int, colour: str = INK) -> tuple[Badge, Badge]:
    """The halo and the frame that point at a place of the cell at the origin."""
    ((x, y),) = puzzle.answer.centres(np.array([[plane, 0, 0]])).tolist()
    width = height = 1 + 2 * min(lane(puzzle), _BEYOND_A_WALL)
    if puzzle.answer.on_edges:
        width, height = (width if along % 1 else 2.2 * _LANE for along in (x, y))
    frame = Badge(x, y, width, height, _LANE, NO_FILL, colour, 0.8 * widest_line(puzzle))
    return frame._replace(stroke=_HALO, line=_HALO_WIDTH - lane(puzzle) / 2), frame


def _for_paper(puzzle: Puzzle, frame: Badge) -> tuple[Item, Item]:
    """In black and white a halo would look like shading, and a solid frame round a cell like an open cell."""
    if puzzle.answer.on_edges:
        return frame._replace(stroke=PAPER), frame
    box = outline(frame.x - frame.width / 2, frame.y - frame.height / 2, frame.width, frame.height)
    return Segments(box, PAPER, 2 * _DASH), Segments(box, frame.stroke, _DASH, dashed=True)


def frames(puzzle: Puzzle, places: Array, offset: Array, on_paper: bool = False) -> list[Item]:
    """A frame round each place. `offset` leads from its column and row to its x and y."""
    halos: list[Item] = []
    lines: list[Item] = []
    for plane in np.unique(places[:, 0]).tolist():
        corners = places[places[:, 0] == plane, :0:-1] + offset
        look = frame_look(puzzle, plane)
        for layer, shape in zip((halos, lines), _for_paper(puzzle, look[1]) if on_paper else look):
            layer.append(Placed(Drawing(1, 1, [shape]), corners))
    return [Group("frames", [*halos, *lines])]
