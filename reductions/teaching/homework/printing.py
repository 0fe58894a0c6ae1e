"""Sheets and keys on A4, as PDF and as LaTeX. A sheet has one exercise to a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reductions.formats.pictures import convert, tikz
from reductions.formats.pictures.drawing import Drawing, Item, Placed, Texts, captioned, in_rows, wrapped
from reductions.formats.pictures.latex import escaped
from reductions.formats.pictures.signals import givens_text
from reductions.formats.pictures.svg import UNIT
from reductions.teaching.homework.excerpts import FIGURE_MM
from reductions.teaching.homework.exercises import Exercise
from reductions.teaching.homework.sheets import Worksheet

# In millimetres.
_PAGE = 210, 297
_MARGIN = 10
_WIDTH = _PAGE[0] - 2 * _MARGIN
_LARGEST_CELL = 10
_TYPE_SIZE = 3.5
_SHEET_COLUMN = 14  # the first of the key's table

_POINTS = 72 / 25.4  # in a millimetre
_LINE_SPACING = 1.3  # times the type size
_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,hmargin=10mm,vmargin=12mm]{geometry}
\usepackage{tikz,longtable}
\pagestyle{empty}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\begin{document}
"""


class _PrintedHeading(NamedTuple):
    text: str


class _PrintedTable(NamedTuple):
    rows: list[list[str]]


_Block = str | _PrintedHeading | _PrintedTable | Drawing
_Part = list[_Block]
"""Blocks that start on a new page."""


def figure_of(exercise: Exercise) -> Drawing:
    """An exercise's picture: its one excerpt, or all of them in rows, with numbers."""
    drawings = [excerpt.draw(filled=not exercise.playable) for excerpt in exercise.excerpts]
    if len(drawings) == 1:
        return drawings[0]
    numbered = [captioned(drawing, f"Picture {number}", 0.7) for number, drawing in enumerate(drawings, 1)]
    in_a_row = 3 if len(drawings) < 10 or exercise.excerpts[0].puzzle.header else 4
    return in_rows(numbered, in_a_row, 0.3)


def legend_of(exercise: Exercise) -> str:
    """The text that says how to read the variables off an exercise's picture."""
    first, *others = exercise.excerpts
    legends = [f"In picture {number}, {excerpt.legend}" for number, excerpt in enumerate(exercise.excerpts, 1)]
    pointer = "A dashed square marks each such cell."
    if first.puzzle.answer.on_edges:
        pointer = "An edge is named by the two cells beside it. Each such edge has an outline."
    return " ".join([*(legends if others else [first.legend]), pointer, givens_text(first.puzzle)]).rstrip()


def cell_size(figure: Drawing) -> float:
    """The side of a figure's cell on the page, in millimetres."""
    return min(_LARGEST_CELL, FIGURE_MM[0] / figure.width, FIGURE_MM[1] / figure.height)


def _sheet_parts(sheet: Worksheet) -> Iterator[_Part]:
    header = f"{sheet.title}, sheet {sheet.seed}, code {sheet.code}. Name:"
    for number, exercise in enumerate(sheet.exercises, 1):
        blanks = [
            f"Answer {label} ({question.prompt}):"
            for exercise_number, label, question in sheet.questions()
            if exercise_number == number
        ]
        if exercise.questions[0].type == "reason":
            blanks[0] = f"Explain on the back. {blanks[0]}"
        heading = _PrintedHeading(f"{number}. {exercise.title}")
        yield [
            header,
            heading,
            f"Rules. {sheet.rules}",
            exercise.text,
            legend_of(exercise),
            figure_of(exercise),
            *blanks,
        ]


def _key_parts(sheets: Sequence[Worksheet]) -> Iterator[_Part]:
    """A table of all the answers, and then each worked solution."""
    head = ["Sheet", *(label for _, label, _ in sheets[0].questions())]
    rows = [[str(sheet.seed), *(question.answer for *_, question in sheet.questions())] for sheet in sheets]
    also = "A clause may be written in other ways, and a reason may not be the only one; reduce mark accepts them all."
    yield [_PrintedHeading(f"{sheets[0].title}: answers"), _PrintedTable([head, *rows]), also]
    for sheet in sheets:
        for number, exercise in enumerate(sheet.exercises, 1):
            if exercise.worked:
                figure, lines = exercise.worked()
                yield [
                    f"{sheet.title}, sheet {sheet.seed}. Answer key.",
                    _PrintedHeading(f"{number}. {exercise.title}"),
                    figure,
                    *lines,
                ]


def _parts(sheets: Sequence[Worksheet], key: bool) -> list[_Part]:
    return list(_key_parts(sheets)) if key else [part for sheet in sheets for part in _sheet_parts(sheet)]


def _column_widths(table: _PrintedTable) -> list[float]:
    """In millimetres. The columns after the first share the width by their longest texts, up to a limit."""
    lengths = [min(max(map(len, column)), 22) + 4 for column in zip(*table.rows)][1:]
    return [_SHEET_COLUMN, *((_WIDTH - _SHEET_COLUMN) * length / sum(lengths) for length in lengths)]


def _text(text: str, size: float, width: float = _WIDTH, bold: bool = False) -> Drawing:
    lines = wrapped(text, size, width)
    line_height = _LINE_SPACING * size
    points = [(0, line_height * (index + 0.5)) for index in range(len(lines))]
    items: list[Item] = [Texts(points, lines, size, anchor="start", bold=bold)] if lines else []
    return Drawing(width, line_height * len(lines), items)


def _strips(block: _Block) -> Iterator[Drawing]:
    """A block as pieces that a page break may part."""
    if isinstance(block, str):
        yield _text(block, _TYPE_SIZE)
    elif isinstance(block, _PrintedHeading):
        yield _text(block.text, 1.5 * _TYPE_SIZE, bold=True)
    elif isinstance(block, _PrintedTable):
        for index, row in enumerate(block.rows):
            widths = _column_widths(block)
            cells = [_text(text, 0.85 * _TYPE_SIZE, width, bold=index == 0) for text, width in zip(row, widths)]
            yield in_rows(cells, len(cells), 0)
    else:
        cell = cell_size(block)
        yield Drawing(_WIDTH, cell * block.height, [Placed(block, [((_WIDTH - cell * block.width) / 2, 0)], cell)])


def _pages(part: _Part) -> Iterator[Drawing]:
    pages: list[list[Item]] = [[]]
    top = float(_MARGIN)
    for strip in (strip for block in part for strip in _strips(block)):
        if top + strip.height > _PAGE[1] - _MARGIN:
            pages.append([])
            top = _MARGIN
        pages[-1].append(Placed(strip, [(_MARGIN, top)]))
        top += strip.height + 2
    scale = _POINTS / UNIT  # a pixel of the SVG becomes a point
    for items in pages:
        yield Drawing(_PAGE[0] * scale, _PAGE[1] * scale, [Placed(Drawing(*_PAGE, items), [(0, 0)], scale)])


def as_pdf(sheets: Sequence[Worksheet], key: bool) -> bytes:
    """The sheets as one PDF or, with `key`, their answer key."""
    return convert.pdf([page for part in _parts(sheets, key) for page in _pages(part)])


def _latex(block: _Block) -> str:
    if isinstance(block, str):
        return escaped(block)
    if isinstance(block, _PrintedHeading):
        return rf"\section*{{{escaped(block.text)}}}"
    if isinstance(block, _PrintedTable):
        columns = "".join(f"@{{}}p{{{width - 0.1:.1f}mm}}" for width in _column_widths(block))
        rows = [" & ".join(rf"\raggedright {escaped(text)}" for text in row) + r"\tabularnewline" for row in block.rows]
        begin = rf"\begin{{longtable}}{{{columns}@{{}}}}"
        return "\n".join([begin, rows[0], r"\hline\endhead", *rows[1:], r"\end{longtable}"])
    return f"\\begin{{center}}\n{tikz.picture(block, cell_size(block) * _POINTS)}\n\\end{{center}}"


def as_latex(sheets: Sequence[Worksheet], key: bool) -> bytes:
    """The sheets as one LaTeX document or, with `key`, their answer key."""
    parts = ["\n\n".join(map(_latex, part)) for part in _parts(sheets, key)]
    return (_PREAMBLE + "\n\\newpage\n".join(parts) + "\n\\end{document}\n").encode()
