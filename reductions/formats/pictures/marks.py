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
_DASH = 0.07  # the width of a dashed frame, with which three dashes span a cell
_BEYOND_A_WALL = 0.11  # how far outside its cell a frame runs, where there may be walls
_HALO = "#fff07a"
_HALO_WIDTH = 0.34


def lane(puzzle: Puzzle) -> float:
    """How far from the grid lines a mark runs: not at all, unless the puzzle has something on its edges."""
    uses_edges = any(plane.on_edges for plane in (puzzle.answer, *puzzle.given.values()))
    return _LANE if uses_edges else 0.0


def widest_line(puzzle: Puzzle) -> float:
    """How wide a mark's line may be without touching the print."""
    return _WIDEST_IN_THE_LANE if lane(puzzle) else _WIDEST_ON_THE_GRID


def in_lane(puzzle: Puzzle, corners: Array) -> Array:
    """Move some corners of cells up and left, to where the lanes meet. At the top or left border they move inwards."""
    points: Array = np.abs(corners - lane(puzzle))
    return points


def contour(puzzle: Puzzle, mask: Array) -> Array:
    """The segments round the true cells of a mask, in the lane inside them if the puzzle has one."""
    if not lane(puzzle):
        return rim(mask)
    # Each cell becomes three strips each way. The outer ones belong to the area only if the neighbour does.
    strips = mask
    for _ in range(2):  # once for each axis
        padded = np.pad(strips, [(1, 1), (0, 0)])
        thirds = np.stack([strips & padded[:-2], strips, strips & padded[2:]], axis=1)
        strips = thirds.reshape(-1, strips.shape[1]).T
    cell, third = np.divmod(rim(strips), 3)
    lines: Array = cell + np.array([0, _LANE, 1 - _LANE])[third]
    return lines


def broken(puzzle: Puzzle, mask: Array) -> list[Item]:
    """The mark of a broken rule on the true cells of a mask: a tint, a glow and an outline."""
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
        along, across = width, 2.2 * _LANE
        width = along if x % 1 else across  # an edge's middle has a whole coordinate only across the edge
        height = along if y % 1 else across
    frame = Badge(x, y, width, height, _LANE, NO_FILL, colour, 0.8 * widest_line(puzzle))
    halo = frame._replace(stroke=_HALO, line=_HALO_WIDTH - lane(puzzle) / 2)
    return halo, frame


def _for_paper(puzzle: Puzzle, frame: Badge) -> tuple[Item, Item]:
    """A halo and a frame for black and white: the halo is white, and the frame of a cell is dashed.

    A coloured halo would look like shading there, and a solid frame round a cell like an open cell.
    """
    if puzzle.answer.on_edges:
        return frame._replace(stroke=PAPER), frame
    box = outline(frame.x - frame.width / 2, frame.y - frame.height / 2, frame.width, frame.height)
    return Segments(box, PAPER, 2 * _DASH), Segments(box, frame.stroke, _DASH, dashed=True)


def frames(puzzle: Puzzle, places: Array, offset: Array, on_paper: bool = False) -> list[Item]:
    """A frame round each place, a row of plane, row and column. `offset` leads from column and row to x and y."""
    halos: list[Item] = []
    lines: list[Item] = []
    for plane in np.unique(places[:, 0]).tolist():
        corners = places[places[:, 0] == plane][:, [2, 1]] + offset
        look = frame_look(puzzle, plane)
        halo, line = _for_paper(puzzle, look[1]) if on_paper else look
        halos.append(Placed(Drawing(1, 1, [halo]), corners))
        lines.append(Placed(Drawing(1, 1, [line]), corners))
    return [Group("frames", [*halos, *lines])]
