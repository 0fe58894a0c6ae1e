"""The picture of the proof that a board's lines are one loop. Its regions and paths are computed from real boards."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import networkx as nx
import numpy as np

import gadgets
import reductions
from reductions.constructions.registry import stamper_of
from reductions.formats.pictures.drawing import (
    INK,
    Badge,
    Drawing,
    Item,
    Rects,
    Segments,
    colour_of,
    in_rows,
    with_paragraph,
)
from reductions.formats.pictures.printed_board import draw_board
from reductions.puzzles.board.answers import LineAnswer
from reductions.support.grid import Array, Cell

BLUE, ORANGE, GREEN = colour_of(1), colour_of(2), colour_of(3)
TYPE_SIZE = 0.62


def tinted(mask: Array, colour: str) -> Rects:
    return Rects([(column, row, 1, 1) for row, column in np.argwhere(mask).tolist()], colour, opacity=0.25)


def small_case(rows: list[str], caption: str) -> Drawing:
    """The closed curves round the cells that are marked `#`."""
    inside = np.pad(np.array([list(row) for row in rows]) == "#", 1)
    upright = [(x + 1, y, x + 1, y + 1) for y, x in np.argwhere(inside[:, 1:] != inside[:, :-1]).tolist()]
    level = [(x, y + 1, x + 1, y + 1) for y, x in np.argwhere(inside[1:] != inside[:-1]).tolist()]
    height, width = inside.shape
    drawing = Drawing(width, height - 0.6, [tinted(inside, BLUE), Segments(upright + level, INK, 0.12)])
    return with_paragraph(drawing, caption, TYPE_SIZE)


def longest_way_out(mask: Array, starts: list[Cell], is_goal: Callable[[Cell], bool], colour: str) -> list[Item]:
    """Of the shortest paths within a mask from each start to a goal, the longest. It has a dot at its start."""
    graph = nx.grid_2d_graph(*mask.shape).subgraph(map(tuple, np.argwhere(mask).tolist()))
    from_goals = nx.multi_source_dijkstra_path(graph, sorted(filter(is_goal, graph)))
    path = max((from_goals[cell] for cell in starts if mask[cell]), key=len)
    points = [(column + 0.5, row + 0.5) for row, column in path]
    dot = Badge(*points[-1], 0.6, 0.6, 0.3, colour, colour)
    return [Segments([(*a, *b) for a, b in pairwise(points)], colour, 0.22), dot]


def compiled_case() -> Drawing:
    reduction = reductions.reduce(reductions.parse("(a | b) & (~a | c) & (~b | ~c)"), "slitherlink")
    cells = reduction.encode(next(reductions.models(reduction.formula))).cells
    height, width = reduction.puzzle.shape
    inside = LineAnswer().enclosed(cells)[:height, :width]

    stamper = stamper_of(gadgets.load("slitherlink"))
    top, left = stamper.corner(1, 1)
    bottom, right = stamper.corner(2, 2)
    centre = [(row, column) for row in range(top, bottom) for column in range(left, right)]
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]

    marks = [
        tinted(inside, BLUE),
        Segments([(*a, *b) for a, b in pairwise(corners)], GREEN, 0.3, dashed=True),
        *longest_way_out(inside, centre, lambda cell: cell[1] < left, BLUE),
        *longest_way_out(~inside, centre, lambda cell: cell[1] >= right, ORANGE),
    ]
    caption = (
        "In the square with the dashed border, each inside cell has a path like the blue one to an earlier square, "
        "here the one on its left. Each outside cell has a path like the orange one to the right, here into the frame."
    )
    return with_paragraph(draw_board(reduction.puzzle, cells).marked(marks).drawing().padded(0.5), caption, TYPE_SIZE)


def draw_loop_proof() -> Drawing:
    cases = [
        small_case(["######", "###...", "######"], "One loop: both sides are connected."),
        small_case(["##..##", "##..##"], "Two loops: the inside falls apart."),
        small_case(["######", "#....#", "######"], "Two loops: the outside falls apart."),
    ]
    return in_rows([in_rows(cases, 1, 0.2), compiled_case()], 2, 1).padded(0.3)
