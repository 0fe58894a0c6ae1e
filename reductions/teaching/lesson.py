"""The interactive lesson: one HTML file with the pictures, the stored fillings, and the script that shows them.

The page has no solver. Each setting of its dials (see `dials.py`) is painted and checked here, in advance, which is why
only small formulas have a lesson.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from html import escape
from typing import Any

import numpy as np

from reductions.constructions.reduction import Reduction
from reductions.formats import url
from reductions.formats.pictures.blame import rules_by_clause
from reductions.formats.pictures.drawing import Drawing
from reductions.formats.pictures.graphs import draw_graph
from reductions.formats.pictures.layouts import diagram_of, draw_layout
from reductions.formats.pictures.moving_places import plain_signal
from reductions.formats.pictures.overlay import Overlay
from reductions.formats.pictures.owners import Owners
from reductions.formats.pictures.problem_pictures import MOST_VERTICES, can_be_drawn, draw_instance, items_at_fault
from reductions.formats.pictures.signals import IN_AN_ARGUMENT, SignalBoard
from reductions.formats.pictures.svg import UNIT, svg
from reductions.formula.model import IN_FULL, Formula
from reductions.formula.network import extend_values
from reductions.formula.problems.encoding import ProblemFormula
from reductions.support import progress
from reductions.support.errors import TooLargeError, plural, printable
from reductions.support.grid import Array
from reductions.teaching.dials import Dial, dials_of, every_assignment
from reductions.teaching.lesson_gadgets import Spot, panels_data, port_data, spots_of
from reductions.teaching.lesson_signal import Looks, signal_data, tabulated
from reductions.teaching.lesson_text import puzzle_name, reading_notes, sentences
from reductions.teaching.page_rules import play_data
from reductions.teaching.pages import PLAY_SCRIPTS, filled_page, key_markup

MOST_VARIABLES = 10
MOST_CLAUSES = 30
MOST_SETTINGS = 4096
MOST_CELLS = 200_000
_MOST_PAINTED = 150_000_000  # cells, over all settings
_ADVICE = ". For a picture of a larger one, use reduce --tint -o board.svg"
_Json = dict[str, Any]


def require_small(formula: Formula) -> None:
    """Refuse a formula that is too large for a lesson, before any time goes into compiling it.

    Raises:
        TooLargeError: if it has too many variables or clauses, or its problem has too many answers or cannot be drawn.
    """
    if isinstance(formula, ProblemFormula):
        return _require_small_problem(formula)
    if formula.variables > MOST_VARIABLES or len(formula.clauses) > MOST_CLAUSES:
        size = f"{plural(formula.variables, 'variable')} and {plural(len(formula.clauses), 'clause')}"
        limit = f"{MOST_VARIABLES} and {MOST_CLAUSES}"
        raise TooLargeError(f"a formula of {size} is too large for a lesson, whose limits are {limit}", advice=_ADVICE)


def _require_small_problem(formula: ProblemFormula) -> None:
    settings = math.prod(len(options) or 1 for options in formula.literals)
    if settings > MOST_SETTINGS or not can_be_drawn(formula):
        limits = f"{MOST_SETTINGS:,} ways to answer and {MOST_VERTICES} vertices"
        ways = plural(settings, "way") if settings < 10**9 else "over a billion ways"
        cause = f"this has {ways} to answer, and a lesson takes at most {limits}; fix part of the answer"
        raise TooLargeError(cause, advice=f" with --given{_ADVICE}")


def lesson_page(reduction: Reduction, title: str | None = None, expression: str | None = None) -> str:
    """The lesson on a reduction, as HTML.

    Args:
        reduction: the formula and its board.
        title: the heading. By default it is "Why ... is NP-complete".
        expression: the text that the formula was read from, if the page is to quote it.

    Returns:
        A page that works offline.

    Raises:
        TooLargeError: if the formula or the board is too large for a lesson.
    """
    require_small(reduction.formula)
    formula = reduction.formula
    dials = dials_of(formula)
    assignments = every_assignment(dials)
    most_cells = min(MOST_CELLS, _MOST_PAINTED // len(assignments))
    if (cells := reduction.stats["cells"]) > most_cells:
        cause = f"a board of {cells:,} cells is too large for this lesson, whose limit is {most_cells:,}"
        raise TooLargeError(cause, advice=_ADVICE)
    overlay = Overlay(reduction)
    progress.report("painting every assignment")
    painted = np.array([reduction.paint(assignment).cells for assignment in assignments])
    board = overlay.signal_board(painted[0])
    to_play = SignalBoard(reduction.puzzle, plain_signal(board.moving), painted[0], fading=IN_AN_ARGUMENT)
    looks = Looks(reduction.puzzle)
    data = {
        **_formula_data(overlay.owners, assignments, painted),
        **_gadget_data(overlay.owners, dials, assignments, looks),
        "dials": dials,
        "problem": _problem_data(formula, assignments) if isinstance(formula, ProblemFormula) else None,
        "play": play_data(to_play, looks),
        "link": url.usable_link(reduction.puzzle),
        "signal": signal_data(board, painted, dials, looks),
        "families": list(looks.families),
        "unit": UNIT,
    }
    markup = {
        "notes": _notes_markup(reduction.formula, expression),
        "instance": _instance_markup(formula) if isinstance(formula, ProblemFormula) else "",
        "key": key_markup(overlay.key(board, filled=True)),
        "looks": looks.markup(),
        "graph": svg(draw_graph(reduction.formula), "g"),
        "layout": svg(draw_layout(reduction, spell_clauses=False), "l"),
        "board": svg(_signal_picture(overlay, board, assignments[0]), "b"),
        "sheet": svg(to_play.draw([], period=reduction.stats.get("pitch", 0)).drawing(), "p"),
    }
    texts = {"title": title or f"Why {puzzle_name(reduction)} is NP-complete", **sentences(overlay.owners)}
    return filled_page("lesson", texts, markup, data, [*PLAY_SCRIPTS, "dials.js", "gadget.js", "lesson.js"])


def _notes_markup(formula: Formula, expression: str | None) -> str:
    """The formula as it was typed, and notes on how to read it.

    A line break parts two clauses, so the expression keeps its lines.
    """
    expression = None if isinstance(formula, ProblemFormula) else expression
    given = f"<p>The formula was given as:</p><pre>{escape(printable(expression.strip()))}</pre>" if expression else ""
    return given + "".join(f"<p>{escape(note)}</p>" for note in reading_notes(formula, bool(expression)))


def _instance_markup(formula: ProblemFormula) -> str:
    """The picture of a problem's instance, with every choice and every fault. The page shows some of them at a time."""
    choices = [(item, value) for item, options in enumerate(formula.literals) for value in options]
    every_item = range(len(formula.literals))
    return svg(draw_instance(formula.problem, choices, every_item), "i")


def _problem_data(formula: ProblemFormula, assignments: list[list[int]]) -> _Json:
    """What the page needs to show a problem's answers.

    `verdicts` has, for each setting, what is wrong with its answer and the items at fault. `constants` has the value of
    each item that has no choice.
    """
    problem = formula.problem
    answers = list(map(formula.answer_of, assignments))
    verdicts = [(formula.complaints(answer)[:1], items_at_fault(problem, answer)) for answer in answers]
    constants = {item: min(options) for item, options in enumerate(formula.literals) if len(options) == 1}
    return {"noun": problem.noun, "given": problem.given, "constants": constants, "verdicts": verdicts}


def _signal_picture(overlay: Overlay, board: SignalBoard, assignment: list[int]) -> Drawing:
    """The labelled board without its moving places, which the page fills in. The labels leave room for those."""
    period = overlay.reduction.stats.get("pitch", 0)
    picture = overlay.outlined(board.draw([], period=period))
    return overlay.labelled(picture, list(overlay.variable_labels(board, assignment)), reserved=board.room())


def _formula_data(owners: Owners, assignments: list[list[int]], painted: Array) -> _Json:
    """What the page needs to show the formula.

    For each assignment, `broken` has the failing clauses, each with the rules that it breaks and their boxes.
    """
    formula, puzzle = owners.reduction.formula, owners.reduction.puzzle
    progress.report("checking every assignment")
    blamed = [
        rules_by_clause(owners, formula.broken(assignment), puzzle.violations(cells))
        for assignment, cells in zip(assignments, painted)
    ]
    return {
        "variables": [
            {"name": formula.name(variable), "colour": owners.variables[variable].colour()}
            for variable in range(1, formula.variables + 1)
        ],
        "clauses": [formula.clause_pieces(index, IN_FULL) for index in range(len(formula.clauses))],
        "broken": blamed,
    }


def _gadget_data(owners: Owners, dials: list[Dial], assignments: list[list[int]], looks: Looks) -> _Json:
    """Where each gadget stands, a panel for each kind of gadget, and the value of each wire at each setting."""
    reduction = owners.reduction
    diagram = reduction.plan and diagram_of(owners)
    panel_numbers: dict[Hashable, int] = {}
    examples: list[Spot] = []
    spots = []
    for spot in spots_of(owners):
        zone, key, square = spot.gadget.zone, spot.gadget.key, spot.gadget.square
        if key not in panel_numbers:
            panel_numbers[key] = len(examples)
            examples.append(spot)
        spots.append(
            {
                "box": [zone.left, zone.top, zone.width, zone.height],
                "square": diagram.box(*square) if diagram and square else None,
                "title": spot.title,
                "demand": spot.demand,
                "tags": spot.tags.split(),
                "ports": [port_data(literal, owners) for literal in spot.gadget.literals],
                "panel": panel_numbers[key],
            }
        )
    panels = panels_data(examples, reduction.without, looks)
    wires = np.array(
        [extend_values(reduction.formula.values(assignment), reduction.steps) for assignment in assignments]
    )
    return {"spots": spots, "panels": panels, "wires": [tabulated(wire, dials) for wire in wires.T]}
