"""Draws part of a board as text, with the names of its rows and columns, to read an argument by."""

from __future__ import annotations

import numpy as np

from reductions.puzzles.board.answers import Answer
from reductions.puzzles.board.printout import BLOCK, LOOKS, NOTHING, SHADED, Look, Printout
from reductions.puzzles.reasoning.wording import line_names
from reductions.support.grid import Array, shifted

_OPEN = "?"
_CORNER = "^"
_SIGNS = {
    "#": "shaded or black",
    "*": "a mark, given or fixed",
    _OPEN: "to be decided",
    _CORNER: "before the clue on a cell's top left corner",
}
_DARK_BELOW = "#8"  # a colour in hexadecimal that sorts before this has little red, and counts as dark


def _sign(look: Look) -> str:
    """The text that stands for a symbol or a mark."""
    if look.icon:
        return "*"
    if look.text:
        return look.text
    return "#" if look.fill < _DARK_BELOW else ""


def _word(cell: Printout) -> str:
    """The text of one cell, which may be empty."""
    if max(cell.across, cell.down) >= 0:
        return "\\".join(str(total) if total >= 0 else "" for total in (cell.down, cell.across))
    parts = [str(number) for number in (cell.clue, cell.corner, cell.digit) if number >= 0]
    parts += [_sign(LOOKS[number]) for number in (int(cell.symbol), int(cell.mark)) if number != NOTHING]
    if cell.fill in (SHADED, BLOCK):
        parts.append("#")
    if cell.vertex != NOTHING:
        parts.append(f"{_CORNER}{LOOKS[cell.vertex].text}")
    return "".join(parts)


def _walls(printout: Printout, is_open: Array, answer: Answer) -> tuple[Array, Array]:
    """The signs for the edge to the right of each cell, and for the edge below it."""
    right = np.where(printout.right == 1, "|", " ")
    below = np.where(printout.below == 1, "-", " ")
    right[:, :-1][printout.left[:, 1:] == 1] = "|"
    below[:-1][printout.top[1:] == 1] = "-"
    if answer.on_edges:
        for walls, places, (down, across) in zip((right, below), is_open, answer.sites.values()):
            # A place on a cell's left or top edge is drawn with the cell before it.
            step = int(down == 0), int(across == 0)
            walls[shifted(places, step) > 0] = _OPEN
    return right, below


def sketch(printout: Printout, is_open: Array, answer: Answer, unnamed: int = 0) -> list[str]:
    """Draw a printout as lines of text.

    Args:
        printout: the part of the board to show.
        is_open: for each plane of the answer, the places that are to be decided. They get a question mark.
        answer: the puzzle's kind of answer.
        unnamed: how many rows and columns lie before a1.

    Returns:
        A line of the columns' names, the board, and a last line that explains the signs.
    """
    height, width = printout.fill.shape
    words = np.empty((height, width), object)
    on_edges = answer.on_edges
    for cell in np.ndindex(height, width):
        word = _word(Printout(*(layer[cell] for layer in printout)))
        if not on_edges and is_open[0][cell]:
            word += _OPEN
        words[cell] = word or "."
    right, below = _walls(printout, is_open, answer)
    rows, columns = line_names(height, width, unnamed)
    size = max(len(columns[-1]), *map(len, words.flat))

    lines = ["    " + " ".join(name.center(size) for name in columns)]
    has_walls_below = (below != " ").any()
    for row in range(height):
        cells = "".join(word.center(size) + wall for word, wall in zip(words[row], right[row]))
        lines.append(f"{rows[row]:>3} {cells}")
        if has_walls_below:
            lines.append("    " + " ".join(wall * size for wall in below[row]))
    key = [f"{sign} is {meaning}" for sign, meaning in _SIGNS.items() if any(sign in line for line in lines)]
    return [*map(str.rstrip, lines), "; ".join([*key, "what is filled in is the same in every filling."])]
