"""What the live page can ask for. Each job runs in a worker, and is a few calls of the library."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from html import escape
from itertools import islice
from typing import Any, Literal, NamedTuple

import msgspec

from reductions import plugins
from reductions.checks.verify import compare
from reductions.compiler import reduce
from reductions.errors import InputError, InputWarning, ReductionsError, TooLargeError, UndecidedError, plural, quoted
from reductions.files import text_of
from reductions.formats.url import usable_link
from reductions.formula.model import Formula
from reductions.formula.reading import parse_any
from reductions.formula.solving import models
from reductions.output import SUFFIXES, render
from reductions.pictures.boards import draw_board
from reductions.pictures.drawing import colour_of
from reductions.pictures.overlay import Overlay, annotated_board
from reductions.pictures.svg import inline_svg
from reductions.reduction import Reduction
from reductions.serving.menu import downloads_of, variant_of
from reductions.teaching.lesson import lesson_page, require_small
from reductions.teaching.pages import key_markup

MOST_BYTES = 256 * 1024  # of a formula
_MOST_CELLS = 2_000_000
_MOST_CELLS_DRAWN = 250_000
_MOST_CELLS_DRAWN_SMALL = 40_000
_MOST_VARIABLES = 2000
_MOST_MODELS = 1000
_SECONDS_TO_COUNT = 1
_SOURCE = "the formula"


class Order(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    formula: str
    to: str
    variant: str = ""
    one_in_three: bool = False
    values: dict[str, bool] = {}  # by name. Without any, a model is shown
    view: Literal["signal", "print", "empty", "small"] = "signal"
    suffix: str = ""  # of a download
    filled: bool = False


class Reply(NamedTuple):
    body: bytes
    media_type: str = "application/json"
    status: int = 200


def refusal(message: str, status: int, **details: object) -> Reply:
    return Reply(msgspec.json.encode({"error": message, **details}), status=status)


def _refused(error: ReductionsError, is_of_formula: bool = False) -> Reply:
    """Without the advice on options, which the page does not have."""
    if not isinstance(error, InputError):
        return refusal(str(error), 422)
    return refusal(error.without_advice, 422, line=error.line, column=error.column, is_of_formula=is_of_formula)


class _Read(NamedTuple):
    formula: Formula
    warnings: list[str]


@lru_cache(maxsize=4)
def _read(text: str, one_in_three: bool) -> _Read:
    if len(text) > MOST_BYTES:
        raise TooLargeError(f"the text is over the size limit of {MOST_BYTES // 1024} KiB")
    if not text.strip():
        raise InputError("type a formula, such as a | ~b")
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        formula = parse_any(text, _SOURCE, one_in_three)
    if formula.variables > _MOST_VARIABLES:
        raise TooLargeError(f"this page takes at most {_MOST_VARIABLES:,} variables; the command line takes more")
    return _Read(formula, [str(it.message) for it in caught or ()])


@lru_cache(maxsize=16)
def _compiled(text: str, one_in_three: bool, to: str, variant: str) -> Reduction:
    _, without, tiles = variant_of(to, variant)
    formula = _read(text, one_in_three).formula
    try:
        return reduce(formula, to, without=without, tiles=tiles, max_cells=_MOST_CELLS)
    except TooLargeError:
        cause = f"the board would have more than {_MOST_CELLS:,} cells, too many for this page"
        raise TooLargeError(f"{cause}; the command line takes more") from None


def _reduction(order: Order) -> Reduction:
    return _compiled(order.formula, order.one_in_three, order.to, order.variant)


@lru_cache(maxsize=4)
def _some_models(text: str, one_in_three: bool) -> tuple[list[list[int]], str]:
    """And a sentence on how many there are."""
    found: list[list[int]] = []
    with suppress(UndecidedError):
        for model in islice(models(_read(text, one_in_three).formula, timeout=_SECONDS_TO_COUNT), _MOST_MODELS):
            found.append(model)  # one by one, since those before a timeout count
        if not found:
            return found, "The formula has no model, so the board has no solution."
        if len(found) < _MOST_MODELS:
            count = len(found)
            return found, f"The formula has {plural(count, 'model')}, so the board has {plural(count, 'solution')}."
    if not found:
        return found, "A short search has found no model, which does not show that there is none."
    return found, f"The formula has at least {plural(len(found), 'model')}, and the board as many solutions."


def _assignment(order: Order) -> list[int]:
    """The values that were asked for, and those of some model for the other variables."""
    formula = _read(order.formula, order.one_in_three).formula
    found, _ = _some_models(order.formula, order.one_in_three)
    model = min(found, default=[-variable for variable in range(1, formula.variables + 1)])
    values = (order.values.get(formula.name(abs(literal)), literal > 0) for literal in model)
    return [variable if value else -variable for variable, value in enumerate(values, 1)]


def _picture(reduction: Reduction, assignment: list[int], view: str) -> dict[str, Any]:
    """The board, its key as the items of a list, and the clauses."""
    if view == "signal" and reduction.stats["cells"] <= _MOST_CELLS_DRAWN:
        picture = annotated_board(reduction, reduction.paint(assignment).cells, True, True, assignment)
        return {"svg": inline_svg(picture.drawing), "key": key_markup(picture.key), "clauses": picture.clauses}
    failing = set(reduction.formula.broken(assignment))
    clauses = list(Overlay(reduction).clause_notes(failing))
    if reduction.stats["cells"] > (_MOST_CELLS_DRAWN_SMALL if view == "small" else _MOST_CELLS_DRAWN):
        return {
            "svg": "",
            "key": "<li>This board is too large to draw here. You can download it.</li>",
            "clauses": clauses,
        }
    puzzle = reduction.puzzle
    cells = None if view == "empty" else reduction.paint(assignment).cells
    if view == "print" and failing:
        picture = annotated_board(reduction, cells, False, True, assignment)
        return {"svg": inline_svg(picture.drawing), "key": key_markup(picture.key), "clauses": clauses}
    drawing = draw_board(puzzle, cells, reduction.stats.get("pitch", 0)).drawing().padded(0.4)
    rules = " ".join([puzzle.story.task, *(rule.text for rule in puzzle.rules)])
    return {"svg": inline_svg(drawing), "key": f"<li>{escape(rules)}</li>", "clauses": clauses}


def board(order: Order) -> Reply:
    try:
        formula = _read(order.formula, order.one_in_three).formula
    except InputError as error:
        return _refused(error, is_of_formula=True)
    reduction, assignment = _reduction(order), _assignment(order)
    found, count = _some_models(order.formula, order.one_in_three)
    shown = {
        **_picture(reduction, assignment, order.view),
        "suffixes": downloads_of(reduction),
        "stats": reduction.stats,
        "variables": [
            {"name": formula.name(abs(it)), "colour": colour_of(abs(it)), "value": it > 0} for it in assignment
        ],
        "has_model": bool(found),
        "failing": formula.broken(assignment),
        "count": count,
        "warnings": _read(order.formula, order.one_in_three).warnings,
        "link": usable_link(reduction.puzzle) if reduction.stats["cells"] <= _MOST_CELLS_DRAWN else None,
    }
    return Reply(msgspec.json.encode(shown))


def verify(order: Order) -> Reply:
    report = compare(_reduction(order), _MOST_MODELS, None)
    return Reply(msgspec.json.encode({"verdict": report.verdict, "text": str(report)}))


def lesson(order: Order) -> Reply:
    require_small(formula := _read(order.formula, order.one_in_three).formula)
    page = lesson_page(_reduction(order), None, order.formula if formula.wording else None)
    return Reply(page.encode(), "text/html")


def download(order: Order) -> Reply:
    if order.suffix not in SUFFIXES:
        raise InputError(f"there is no format {quoted(order.suffix)}")
    assignment = _assignment(order) if order.filled else None
    tint = order.filled and order.view == "signal"
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        chunks = render(_reduction(order), SUFFIXES[order.suffix], assignment=assignment, tint=tint)
        return Reply(b"".join(chunks), "application/octet-stream")


def text(data: bytes) -> Reply:
    """Of a file that was dropped on the page."""
    with warnings.catch_warnings(record=True, action="always", category=UnicodeWarning) as caught:
        read = text_of(data, MOST_BYTES, "the file")
    doubt = "the file is not Unicode, so it was read as Windows-1252. If a letter is wrong, save it as UTF-8"
    return Reply(msgspec.json.encode({"text": read, "warnings": [doubt] * bool(caught)}))


def answer(job: Callable[[Any], Reply], argument: object) -> Reply:
    try:
        with plugins.explaining():
            return job(argument)
    except ReductionsError as error:
        return _refused(error)
