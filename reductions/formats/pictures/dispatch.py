"""Picks the picture for an object: a reduction, a board, a solution, a formula, a plan, a tile or a tile set."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gadgets import Tile, TileSet
from reductions.constructions.reduction import Reduction
from reductions.constructions.tilesets import own_sets
from reductions.formats.pictures import svg
from reductions.formats.pictures.drawing import Drawing, in_grey
from reductions.formats.pictures.gadget_pictures import draw_gadget, draw_gadgets
from reductions.formats.pictures.graphs import draw_graph
from reductions.formats.pictures.layouts import draw_layout, draw_plan
from reductions.formats.pictures.overlay import draw_reduction
from reductions.formats.pictures.printed_board import draw_board
from reductions.formats.pictures.problem_pictures import beside_instance, can_be_drawn, draw_answer
from reductions.formula.model import Formula
from reductions.formula.problems.encoding import ProblemFormula
from reductions.layout.plan import Plan
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.catalogue import puzzle_type
from reductions.support.errors import InputError

_NOTEBOOK_CELLS = 250_000  # the most that a notebook shows
_CELLS_PER_SQUARE = 50  # what a square of a plan counts as


def draw(
    thing: object,
    solution: Solution | None = None,
    view: str = "board",
    tint: bool = False,
    colour: bool = True,
    assignment: Sequence[int] | None = None,
    key: bool = True,
) -> Drawing:
    """The picture of an object, with a margin and a title.

    Args:
        thing: a reduction, a board, a solution, a formula, a plan, a tile or a tile set.
        solution: fills in a reduction's or a puzzle's board.
        view: of a reduction, "board", "layout" or "graph".
        tint: whether a reduction's board shows its signal and the names of its gadgets.
        colour: if false, all is in shades of grey.
        assignment: a literal for each variable in order, for which a reduction's solution was filled in. By default it
            is read from the solution.
        key: whether a reduction has its key below it, and its problem's instance beside it.

    Raises:
        InputError: if there is no picture of the thing, or it is a graph with too many nodes.
    """
    cells = None if solution is None else solution.cells
    if isinstance(thing, Reduction) and solution and assignment is None:
        shows_values = tint or view != "board" or can_be_drawn(thing.formula)
        assignment = _shown_by(thing, solution) if shows_values else None
    match thing:
        case Reduction() if view == "board":
            drawing = draw_reduction(thing, cells, tint, colour, assignment, key)
        case Reduction() if view == "layout":
            drawing = draw_layout(thing, colour, assignment, key)
        case Reduction():
            drawing = draw_graph(thing.formula, colour, assignment)
        case Puzzle():
            drawing = draw_board(thing, cells, colour=colour).drawing()
        case Solution():
            drawing = draw_board(thing.puzzle, thing.cells, colour=colour).drawing()
        case ProblemFormula() if view == "board" and can_be_drawn(thing):
            drawing = draw_answer(thing, None)
        case Formula():
            drawing = draw_graph(thing, colour)
        case Plan():
            drawing = draw_plan(thing, colour)
        case Tile():
            drawing = draw_gadget(_home_of(thing), thing, colour)
        case TileSet():
            drawing = draw_gadgets(thing, colour=colour)
        case _:
            raise InputError(f"there is no picture of a {type(thing).__name__}")
    if isinstance(thing, Reduction) and key and can_be_drawn(thing.formula):
        drawing = beside_instance(drawing, thing.formula, assignment)
    drawing = drawing if colour else in_grey(drawing)
    return replace(drawing.padded(0.5), title=repr(thing)[1:-1])


def _shown_by(reduction: Reduction, solution: Solution) -> list[int] | None:
    """The assignment on the wires, if the whole board is filled in for it."""
    assignment = reduction.read(solution)
    return assignment if np.array_equal(reduction.paint(assignment).cells, solution.cells) else None


def _home_of(tile: Tile) -> TileSet:
    """A set among whose tiles a lone tile can be drawn: the first shipped one that has it, or has its size."""
    for tiles in own_sets(puzzle_type(tile.puzzle)):
        if tile in tiles.pieces.values():
            return tiles
        if tiles.listed and len(tiles.listed[0].picture) == len(tile.picture):
            return replace(tiles, listed=(tile, *tiles.listed))
    raise InputError(f"no shipped set has the size of tile {tile.label}; draw its own set")


def notebook_svg(thing: object) -> str | None:
    """An object's picture for Jupyter. None if it has none or is too large; Jupyter then prints its `repr`."""
    board = thing.construction if isinstance(thing, Reduction) else getattr(thing, "puzzle", thing)
    cell_count = math.prod(getattr(board, "shape", ()))
    if isinstance(thing, Plan):
        cell_count *= _CELLS_PER_SQUARE
    if cell_count > _NOTEBOOK_CELLS:
        return None
    try:
        drawing = draw(thing, tint=True)
    except InputError:
        return None
    return svg.inline_svg(drawing)
