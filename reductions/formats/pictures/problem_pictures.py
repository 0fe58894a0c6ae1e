"""The instance of a source problem, with an answer on it: a graph, a chessboard or a Sudoku."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import product
from math import isqrt
from typing import TypeGuard

import numpy as np

from reductions.formats.pictures.drawing import (
    FAULT,
    GREY,
    GRID,
    INK,
    PALE,
    PAPER,
    Badge,
    Drawing,
    Group,
    Item,
    Rects,
    Segments,
    Texts,
    brightness,
    fitted,
    text_width,
    with_paragraph,
)
from reductions.formats.pictures.graphs import node_places
from reductions.formats.pictures.owners import paint_of
from reductions.formula.model import Formula
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.problem import Answer, Choice, ChoiceLook, Problem
from reductions.support.grid import Array

MOST_VERTICES = 60  # of a graph that is drawn
_TYPE = 0.8  # the type size
_NODE = 2.3  # the height of a vertex
_HALO = 0.45  # by which the halo of a vertex at fault is wider and higher than the vertex
_DARK = 140  # the brightness below which a vertex's name is white


def _centres(problem: Problem, widths: Array) -> Array:
    """Where to draw the vertices of a graph. Those without an edge stand in rows under the others."""
    joined = [vertex for vertex, others in enumerate(problem.neighbours) if others]
    edges = [(joined.index(first), joined.index(second)) for first, second in problem.edges]
    centres = np.zeros((len(widths), 2))
    centres[joined] = node_places(widths[joined], edges, _NODE + 1)
    right, bottom = centres.max(axis=0)
    lone = [vertex for vertex in range(len(widths)) if vertex not in joined]
    in_a_row = max(int(right // widths.max()) + 1, isqrt(len(lone)))
    first_row = 1 if joined else 0
    for index, vertex in enumerate(lone):
        row, column = divmod(index, in_a_row)
        centres[vertex] = column * widths.max(), bottom + (row + first_row) * (_NODE + 1)
    return centres


class _GraphPicture:
    """Draws an instance that is a graph. A choice colours a vertex or an edge."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.widths = [max(text_width(name, _TYPE) + _TYPE, _NODE) for name in problem.vertices]
        margin = max(self.widths) / 2 + _HALO, _NODE / 2 + _HALO
        self.centres = _centres(problem, np.add(self.widths, 1)) + margin
        self.size = self.centres.max(axis=0) + margin

    def _edge(self, ends: Sequence[int], colour: str, width: float, opacity: float = 1) -> Item:
        return Segments([self.centres[list(ends)].ravel()], colour, width, opacity=opacity)

    def _vertex(self, vertex: int, fill: str = PAPER, word: str = "", is_given: bool = False) -> list[Item]:
        x, y = self.centres[vertex].tolist()
        ink = PAPER if brightness(fill) < _DARK else INK
        name_y = y - 0.3 if word else y
        name = Texts([(x, name_y)], [self.problem.vertices[vertex]], _TYPE, ink, bold=True)
        frame = Badge(x, y, self.widths[vertex], _NODE, _NODE / 2, fill, INK, 0.26 if is_given else 0.08)
        if not word:
            return [frame, name]
        return [frame, name, Texts([(x, y + 0.5)], [word], 0.5, ink)]

    def layers(self, faults: list[Item], looks: list[tuple[ChoiceLook, Item]]) -> list[Item]:
        """All items from the bottom up, given the halos and the shapes of the choices."""
        on_edges = [item for look, item in looks if isinstance(look.place, tuple)]
        on_vertices = [item for look, item in looks if isinstance(look.place, int)]
        edges = [self._edge(edge, GREY, 0.1) for edge in self.problem.edges]
        vertices = [item for vertex in range(len(self.centres)) for item in self._vertex(vertex)]
        return [*faults, *edges, *on_edges, *vertices, *on_vertices]

    def shown(self, look: ChoiceLook, paint: str, is_given: bool) -> list[Item]:
        """The shapes of one choice."""
        if isinstance(look.place, tuple):
            return [self._edge(look.place, INK if is_given else paint, 0.42)]
        return self._vertex(look.place, paint, look.text, is_given)

    def halo(self, look: ChoiceLook) -> list[Item]:
        """The mark on a choice that is at fault."""
        if isinstance(look.place, tuple):
            return [self._edge(look.place, FAULT, 1.1, opacity=0.35)]
        x, y = self.centres[look.place].tolist()
        return [Badge(x, y, self.widths[look.place] + _HALO, _NODE + _HALO, (_NODE + _HALO) / 2, PAPER, FAULT, 0.22)]


class _GridPicture:
    """Draws an instance that is a grid, with the same methods as `_GraphPicture`.

    With boxes it is a Sudoku. Without, it is a chessboard: the items name its columns, and the values its rows.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.left = 0.1 if problem.box else 0.8  # a chessboard needs room for the names of its rows
        self.size = np.array([problem.k + self.left + 0.1] * 2)

    def _box(self, look: ChoiceLook) -> tuple[float, float, int, int]:
        assert isinstance(look.place, tuple)
        row, column = look.place
        return column + self.left, row + 0.1, 1, 1

    def layers(self, faults: list[Item], looks: list[tuple[ChoiceLook, Item]]) -> list[Item]:
        side, box = self.problem.k, self.problem.box
        items: list[Item] = []
        if not box:
            squares = product(range(side), repeat=2)
            dark = [self._box(ChoiceLook((row, column))) for row, column in squares if (row + column + side) % 2]
            files = [(self.left + column + 0.5, side + 0.5) for column in range(side)]
            ranks = [(0.4, side - row - 0.4) for row in range(side)]
            items += [Rects(dark, PALE), Texts(files + ranks, [*self.problem.items, *self.problem.values], 0.45, GREY)]
        items += faults
        for step, colour, width in (1, GRID, 0.03), (box or side, INK, 0.08):
            lines = [line for at in range(0, side + 1, step) for line in ((at, 0, at, side), (0, at, side, at))]
            items.append(Segments(np.add(lines, (self.left, 0.1) * 2), colour, width))
        return [*items, *(item for _, item in looks)]

    def shown(self, look: ChoiceLook, paint: str, is_given: bool) -> list[Item]:
        x, y, _, _ = self._box(look)
        x, y = x + 0.5, y + 0.5
        if is_given:
            return [Texts([(x, y)], [look.text], 0.7, bold=True)]
        ring = Badge(x, y, 0.78, 0.78, 0.39, PAPER, paint, 0.07)
        return [ring, Texts([(x, y)], [look.text], 0.55)]

    def halo(self, look: ChoiceLook) -> list[Item]:
        return [Rects([self._box(look)], FAULT, 0.4)]


def can_be_drawn(formula: Formula) -> TypeGuard[ProblemFormula]:
    """Whether a formula poses a problem whose instance is small enough for a picture."""
    return isinstance(formula, ProblemFormula) and len(formula.problem.vertices) <= MOST_VERTICES


def items_at_fault(problem: Problem, answer: Answer) -> list[int]:
    """The items that some objection to an answer names, in order."""
    return sorted({item for objection in problem.objections(answer) for item in objection.items})


def draw_instance(problem: Problem, choices: Collection[Choice], at_fault: Collection[int]) -> Drawing:
    """An instance with some choices on it. Those of the items `at_fault` have a halo.

    A page shows and hides the groups `choice-ITEM-VALUE`, and their halos `fault-ITEM-VALUE`.
    """
    picture = _GraphPicture(problem) if problem.vertices else _GridPicture(problem)
    looks: list[tuple[ChoiceLook, Item]] = []
    faults: list[Item] = []
    for item, value in sorted(choices):
        if look := problem.look((item, value)):
            shown = picture.shown(look, paint_of(problem, (item, value)), item in problem.given)
            looks.append((look, Group(f"choice choice-{item}-{value}", shown)))
        if item in at_fault:
            look = look or _first_look(problem, item)
            if look:
                faults.append(Group(f"fault fault-{item}-{value}", picture.halo(look)))
    width, height = picture.size.tolist()
    return Drawing(width, height, picture.layers(faults, looks), problem.title)


def _first_look(problem: Problem, item: int) -> ChoiceLook | None:
    """The look of the first of an item's values that has one. It places the halo of a choice that shows nothing."""
    looks = (problem.look((item, value)) for value in range(len(problem.values)))
    return next(filter(None, looks), None)


def draw_answer(formula: ProblemFormula, assignment: Sequence[int] | None) -> Drawing:
    """A problem's instance with the answer that an assignment stands for, or else with what is given."""
    problem = formula.problem
    answer = problem.given if assignment is None else formula.answer_of(assignment)
    return draw_instance(problem, answer.items(), items_at_fault(problem, answer))


def beside_instance(board: Drawing, formula: ProblemFormula, assignment: Sequence[int] | None) -> Drawing:
    """A drawing with the problem's instance on its left, over the question or what is wrong with the answer."""
    complaints = [] if assignment is None else formula.complaints(formula.answer_of(assignment))
    instance = draw_answer(formula, assignment)
    width = 0.45 * max(board.width, board.height)
    height = min(width * instance.height / instance.width, 1.5 * width)
    panel = Drawing(width, height, [fitted(instance, 0, 0, width, height)])
    words = f"This is no {formula.problem.noun}: {complaints[0]}." if complaints else formula.problem.question
    panel = with_paragraph(panel, words, width / 19, FAULT if complaints else INK)
    whole = max(panel.height, board.height)
    left = 1.1 * panel.width
    items: list[Item] = [fitted(panel, 0, 0, panel.width, whole, 1), fitted(board, left, 0, board.width, whole, 1)]
    return Drawing(left + board.width, whole, items)
