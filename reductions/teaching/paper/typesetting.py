"""Prints a paper: as LaTeX that needs only TikZ, or as a PDF that needs no LaTeX."""

from __future__ import annotations

import json
from collections.abc import Iterable

from reductions.formats.pictures import convert, tikz
from reductions.formats.pictures.drawing import in_grey
from reductions.formats.pictures.latex import escaped
from reductions.formats.pictures.svg import svg
from reductions.teaching.paper.prose import Block, Command, Figure, Heading, Items, Paper, Paragraph

# In points.
_LINE_WIDTH = 440
_TALLEST_FIGURE = 330
_LARGEST_CELL = 14
_PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[a4paper,textwidth=441pt,vmargin=25mm]{geometry}
\usepackage{tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\raggedbottom
\begin{document}
"""
# The blocks come as data, so none of their text is read as Typst.
_TYPST = b"""
#set document(date: none)
#set page(paper: "a4", margin: (x: 77pt, y: 25mm), numbering: "1")
#set text(size: 10pt, font: ("Liberation Serif", "Times New Roman", "DejaVu Serif", "DejaVu Sans"))
#set par(justify: true)
#for (kind, ..parts) in json(bytes(sys.inputs.blocks)) {
  let first = parts.at(0)
  if kind == "Title" { align(center, text(15pt, strong(first))) }
  if kind == "Heading" { heading(level: 2, first) }
  if kind == "Paragraph" { par(if parts.at(1) == "" { first } else [#strong(parts.at(1)) #first]) }
  if kind == "Items" { enum(..first) }
  if kind == "Command" { block(raw(first)) }
  if kind == "Figure" {
    block(breakable: false, width: 100%, above: 14pt)[
      #align(center, image(bytes(first), format: "svg", width: parts.at(2) * 1pt))
      #text(9pt, parts.at(1))
      #enum(..parts.at(3))
    ]
  }
}
"""


def _cell_size(figure: Figure) -> float:
    """The side of a figure's cell, in points."""
    drawing = figure.drawing
    return min(figure.share * _LINE_WIDTH / drawing.width, _TALLEST_FIGURE / drawing.height, _LARGEST_CELL)


def _blocks(paper: Paper) -> Iterable[Block]:
    """A paper's blocks, with the figures in grey if it has no colour."""
    for block in paper.blocks():
        if isinstance(block, Figure) and not paper.colour:
            block = block._replace(drawing=in_grey(block.drawing))
        yield block


def as_latex(paper: Paper) -> bytes:
    """The paper as a whole LaTeX document, in UTF-8."""
    title = rf"\begin{{center}}\Large\bfseries {escaped(paper.title)}\end{{center}}"
    return (_PREAMBLE + "\n\n".join([title, *map(_latex, _blocks(paper)), "\\end{document}\n"])).encode()


def _latex(block: Block) -> str:
    match block:
        case Heading(text):
            spaced = escaped(text).replace("  ", r"\quad ")
            return rf"\subsection*{{{spaced}}}"
        case Paragraph(text, lead):
            bold = rf"\textbf{{{escaped(lead)}}} " if lead else ""
            return bold + escaped(text)
        case Items(lines):
            items = [rf"\item {escaped(line)}" for line in lines]
            begin = r"\begin{enumerate}\setlength{\itemsep}{0pt}\setlength{\parskip}{1pt}"
            return "\n".join([begin, *items, r"\end{enumerate}"])
        case Command(text):
            return rf"{{\raggedright\ttfamily {escaped(text)}\par}}"
        case Figure(drawing, caption, _, steps):
            picture = tikz.picture(drawing, _cell_size(block))
            body = f"{{\\centering\n{picture}\\par}}\\smallskip\\small {escaped(caption)}"
            body += _latex(Items(list(steps))) if steps else ""
            return rf"\begin{{minipage}}{{\linewidth}}{body}\end{{minipage}}\medskip"


def as_pdf(paper: Paper) -> bytes:
    """The paper as a PDF, set by Typst."""
    blocks: list[list[object]] = [["Title", paper.title]]
    for block in _blocks(paper):
        if isinstance(block, Figure):
            width = _cell_size(block) * block.drawing.width
            blocks.append(["Figure", svg(block.drawing), block.caption, width, block.steps])
        else:
            blocks.append([type(block).__name__, *block])
    return convert.typeset(_TYPST, {"blocks": json.dumps(blocks)}, "pdf")
