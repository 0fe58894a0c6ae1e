"""What the live page can ask for. Each job runs in a worker, and is a few calls of the library."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from html import escape
from itertools import islice
from typing import Any, Literal, NamedTuple

import msgspec

from reductions.checks.verify import compare
from reductions.compiler import reduce
from reductions.constructions.reduction import Reduction
from reductions.formats.output import SUFFIXES, render
from reductions.formats.pictures.overlay import Overlay, annotated_board
from reductions.formats.pictures.printed_board import draw_board
from reductions.formats.pictures.problem_pictures import can_be_drawn, draw_answer
from reductions.formats.pictures.svg import inline_svg
from reductions.formats.url import usable_link
from reductions.formula.model import Formula
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.posing import Document, pose, problem_type
from reductions.formula.reading import parse_any
from reductions.formula.solving import models
from reductions.puzzles import plugins
from reductions.support.errors import (
    InputError,
    InputWarning,
    ReductionsError,
    TooLargeError,
    UndecidedError,
    plural,
    quoted,
)
from reductions.support.files import text_of
from reductions.teaching.dials import Dial, Position, assignment_at, dials_of
from reductions.teaching.lesson import lesson_page, require_small
from reductions.teaching.live.menu import downloads_of, variant_of
from reductions.teaching.pages import key_markup

MOST_BYTES = 256 * 1024  # of a formula
_MOST_CELLS = 2_000_000
_MOST_CELLS_DRAWN = 250_000
_MOST_CELLS_DRAWN_SMALL = 40_000
_MOST_VARIABLES = 2000
_MOST_MODELS = 1000
_SECONDS_TO_COUNT = 1
_SOURCE = "the formula"


class _FormulaSource(NamedTuple):
    """The fields of a request that determine its formula. The caches go by these."""

    text: str
    one_in_three: bool
    problem: str
    k: str
    given: str


class PageRequest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The state of the page's controls, which it sends with each request for a board."""

    formula: str  # as typed, or else the instance of `problem`
    to: str  # the puzzle
    variant: str = ""  # a key of `menu.variants_of`
    one_in_three: bool = False
    problem: str = ""  # empty for a plain formula
    k: str = ""  # the problem's number, such as how many colours
    given: str = ""  # the part of the problem's answer that is fixed
    values: dict[str, str] = {}  # the label of each dial, by name. Without any, a model is shown
    view: Literal["signal", "print", "empty", "small"] = "signal"
    suffix: str = ""  # of a download
    filled: bool = False  # whether a download has the answer filled in

    @property
    def source(self) -> _FormulaSource:
        return _FormulaSource(self.formula, self.one_in_three, self.problem, self.k, self.given)


class Reply(NamedTuple):
    """An HTTP response, in a form that a worker can send through its pipe."""

    body: bytes
    media_type: str = "application/json"
    status: int = 200


def refusal(message: str, status: int, **details: object) -> Reply:
    """A reply that reports an error, as JSON with the message under `error`."""
    return Reply(msgspec.json.encode({"error": message, **details}), status=status)


def _refused(error: ReductionsError, is_of_formula: bool = False) -> Reply:
    """The reply to one of the library's errors. Its advice on options is left out, as the page has none."""
    if not isinstance(error, InputError):
        return refusal(str(error), 422)
    return refusal(error.without_advice, 422, line=error.line, column=error.column, is_of_formula=is_of_formula)


class _ParsedFormula(NamedTuple):
    formula: Formula
    warnings: list[str]


@lru_cache(maxsize=4)
def _read(source: _FormulaSource) -> _ParsedFormula:
    """Parse the formula or pose the problem, within the page's limits, and collect the warnings."""
    text = source.text
    if len(text) > MOST_BYTES:
        raise TooLargeError(f"the text is over the size limit of {MOST_BYTES // 1024} KiB")
    if not text.strip() and not source.problem:
        raise InputError("type a formula, such as a | ~b")
    with warnings.catch_warnings(record=True, action="always", category=InputWarning) as caught:
        formula = _posed(source) if source.problem else parse_any(text, _SOURCE, source.one_in_three)
    if formula.variables > _MOST_VARIABLES:
        raise TooLargeError(f"this page takes at most {_MOST_VARIABLES:,} variables; the command line takes more")
    remarks = [formula.remark] if isinstance(formula, ProblemFormula) and formula.remark else []
    return _ParsedFormula(formula, [*(str(warning.message) for warning in caught or ()), *remarks])


def _posed(source: _FormulaSource) -> Formula:
    kind = problem_type(source.problem)
    if kind.k_means and not re.fullmatch("[0-9]{1,6}", source.k):
        raise InputError(f"give k, {kind.k_means}")
    instance = None if kind.reads == "nothing" else Document(source.text, _SOURCE)
    return pose(kind.name, instance, k=int(source.k) if kind.k_means else None, given=source.given)


@lru_cache(maxsize=16)
def _compiled(source: _FormulaSource, to: str, variant: str) -> Reduction:
    _, without, tiles = variant_of(to, variant)
    formula = _read(source).formula
    try:
        return reduce(formula, to, without=without, tiles=tiles, max_cells=_MOST_CELLS)
    except TooLargeError:
        cause = f"the board would have more than {_MOST_CELLS:,} cells, too many for this page"
        raise TooLargeError(f"{cause}; the command line takes more") from None


def _reduction(request: PageRequest) -> Reduction:
    return _compiled(request.source, request.to, request.variant)


@lru_cache(maxsize=4)
def _some_models(source: _FormulaSource) -> tuple[list[list[int]], str]:
    """The models that a short search finds, and a sentence on how many there are."""
    found: list[list[int]] = []
    formula = _read(source).formula
    subject, noun = ("problem", formula.problem.noun) if isinstance(formula, ProblemFormula) else ("formula", "model")
    with suppress(UndecidedError):
        for model in islice(models(formula, timeout=_SECONDS_TO_COUNT), _MOST_MODELS):
            found.append(model)  # one by one, since those before a timeout count
        if not found:
            return found, f"The {subject} has no {noun}, so the board has no solution."
        if len(found) < _MOST_MODELS:
            count = len(found)
            return found, f"The {subject} has {plural(count, noun)}, so the board has {plural(count, 'solution')}."
    if not found:
        return found, f"A short search has found no {noun}, which does not show that there is none."
    return found, f"The {subject} has at least {plural(len(found), noun)}, and the board as many solutions."


def _setting(request: PageRequest) -> list[tuple[Dial, Position]]:
    """The position of each dial: where it was turned to, or else as in some model, or else its first."""
    found, _ = _some_models(request.source)
    model = set(min(found, default=[]))
    setting = []
    for dial in dials_of(_read(request.source).formula):
        asked = [position for position in dial.positions if position.label == request.values.get(dial.name)]
        in_model = [position for position in dial.positions if model.issuperset(position.literals)]
        setting.append((dial, [*asked, *in_model, *dial.positions][0]))
    return setting


def _assignment(request: PageRequest) -> list[int]:
    return assignment_at([position for _, position in _setting(request)])


def _dial(dial: Dial, position: Position) -> dict[str, Any]:
    """A dial and its position, as data. `true_at` has, for each of its variables, the label at which that is true."""
    labels = [option.label for option in dial.positions]
    true_at = {literal: option.label for option in dial.positions for literal in option.literals if literal > 0}
    return {"name": dial.name, "labels": labels, "true_at": true_at, **position._asdict()}


def _picture(reduction: Reduction, assignment: list[int], view: str) -> dict[str, Any]:
    """The board, its key as the items of a list, and the clauses."""
    if view == "signal" and reduction.stats["cells"] <= _MOST_CELLS_DRAWN:
        picture = annotated_board(reduction, reduction.paint(assignment).cells, True, True, assignment)
        return {"svg": inline_svg(picture.drawing), "key": key_markup(picture.key), "clauses": picture.clauses}
    failing = set(reduction.formula.broken(assignment))
    clauses = list(Overlay(reduction).clause_notes(failing))
    most_cells = _MOST_CELLS_DRAWN_SMALL if view == "small" else _MOST_CELLS_DRAWN
    if reduction.stats["cells"] > most_cells:
        apology = "<li>This board is too large to draw here. You can download it.</li>"
        return {"svg": "", "key": apology, "clauses": clauses}
    puzzle = reduction.puzzle
    cells = None if view == "empty" else reduction.paint(assignment).cells
    if view == "print" and failing:
        picture = annotated_board(reduction, cells, False, True, assignment)
        return {"svg": inline_svg(picture.drawing), "key": key_markup(picture.key), "clauses": clauses}
    drawing = draw_board(puzzle, cells, reduction.stats.get("pitch", 0)).drawing().padded(0.4)
    rules = " ".join([puzzle.story.task, *(rule.text for rule in puzzle.rules)])
    return {"svg": inline_svg(drawing), "key": f"<li>{escape(rules)}</li>", "clauses": clauses}


def board(request: PageRequest) -> Reply:
    """The job that compiles the formula, and returns all that the page shows of it."""
    try:
        formula = _read(request.source).formula
    except InputError as error:
        return _refused(error, is_of_formula=True)
    reduction = _reduction(request)
    assignment = _assignment(request)
    found, count = _some_models(request.source)
    picture = _picture(reduction, assignment, request.view)
    instance = ""
    if can_be_drawn(formula):
        instance = inline_svg(draw_answer(formula, None if request.view == "empty" else assignment))
    complaints = []
    if isinstance(formula, ProblemFormula):
        complaints = formula.complaints(formula.answer_of(assignment))[:1]
    shown = {
        **picture,
        "suffixes": downloads_of(reduction),
        "stats": reduction.stats,
        "dials": [_dial(dial, position) for dial, position in _setting(request)],
        "instance": instance,
        "complaints": complaints,
        "has_model": bool(found),
        "failing": formula.broken(assignment),
        "count": count,
        "warnings": _read(request.source).warnings,
        "link": usable_link(reduction.puzzle) if reduction.stats["cells"] <= _MOST_CELLS_DRAWN else None,
    }
    return Reply(msgspec.json.encode(shown))


def verify(request: PageRequest) -> Reply:
    """The job that compares the board's solutions with the formula's models, up to a limit."""
    report = compare(_reduction(request), _MOST_MODELS, None)
    return Reply(msgspec.json.encode({"verdict": report.verdict, "text": str(report)}))


def lesson(request: PageRequest) -> Reply:
    """The job that writes the interactive lesson."""
    formula = _read(request.source).formula
    require_small(formula)
    page = lesson_page(_reduction(request), None, request.formula if formula.wording else None)
    return Reply(page.encode(), "text/html")


def download(request: PageRequest) -> Reply:
    """The job that writes a file in the format of the request's suffix."""
    if request.suffix not in SUFFIXES:
        raise InputError(f"there is no format {quoted(request.suffix)}")
    assignment = _assignment(request) if request.filled else None
    tint = request.filled and request.view == "signal"
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        chunks = render(_reduction(request), SUFFIXES[request.suffix], assignment=assignment, tint=tint)
        return Reply(b"".join(chunks), "application/octet-stream")


def text(data: bytes) -> Reply:
    """The job that decodes a file which was dropped on the page."""
    with warnings.catch_warnings(record=True, action="always", category=UnicodeWarning) as caught:
        read = text_of(data, MOST_BYTES, "the file")
    doubt = "the file is not Unicode, so it was read as Windows-1252. If a letter is wrong, save it as UTF-8"
    return Reply(msgspec.json.encode({"text": read, "warnings": [doubt] if caught else []}))


def answer(job: Callable[[Any], Reply], argument: object) -> Reply:
    """Run a job, and turn any of the library's own errors into a refusal."""
    try:
        with plugins.explaining():
            return job(argument)
    except ReductionsError as error:
        return _refused(error)
