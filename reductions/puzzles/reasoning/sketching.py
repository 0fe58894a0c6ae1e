"""Part of a board as text, with the names of its rows and columns, to read an argument by."""

from __future__ import annotations

import numpy as np

from reductions.puzzles.board.answers import Answer
from reductions.puzzles.board.printout import BLOCK, LOOKS, NOTHING, SHADED, Printout
from reductions.puzzles.reasoning.wording import line_names
from reductions.support.grid import Array, shifted

_OPEN = "?"
_CORNER = "^"
_SIGNS = {"#": "shaded or black", "*": "a mark, given or fixed", _OPEN: "to be decided"}
_SIGNS[_CORNER] = "before the clue on a cell's top left corner"


def _word(cell: Printout) -> str:
    if max(cell.across, cell.down) >= 0:
        return "\\".join(str(total) if total >= 0 else "" for total in (cell.down, cell.across))
    looks = [LOOKS[number] for number in (int(cell.symbol), int(cell.mark)) if number != NOTHING]
    corner = [f"{_CORNER}{LOOKS[cell.vertex].text}"] if cell.vertex != NOTHING else []
    numbers = [str(number) for number in (cell.clue, cell.corner, cell.digit) if number >= 0]
    signs = ["*" if look.icon else look.text or "#" * (look.fill < "#8") for look in looks]
    return "".join([*numbers, *signs, "#" * (cell.fill in (SHADED, BLOCK)), *corner])


def sketch(printout: Printout, is_open: Array, answer: Answer, unnamed: int = 0) -> list[str]:
    """`is_open` has the places that are to be decided."""
    height, width = printout.fill.shape
    on_edges = answer.on_edges
    words = np.empty((height, width), object)
    for cell in np.ndindex(height, width):
        word = _word(Printout(*(layer[cell] for layer in printout)))
        words[cell] = (word + _OPEN * (not on_edges and bool(is_open[0][cell]))) or "."
    right = np.where(printout.right == 1, "|", " ")
    below = np.where(printout.below == 1, "-", " ")
    right[:, :-1][printout.left[:, 1:] == 1] = "|"
    below[:-1][printout.top[1:] == 1] = "-"
    for walls, places, (down, across) in zip((right, below), is_open, answer.sites.values() if on_edges else ()):
        walls[shifted(places, (not down, not across)) > 0] = _OPEN
    rows, columns = line_names(height, width, unnamed)
    size = max(len(columns[-1]), *map(len, words.flat))

    lines = ["    " + " ".join(name.center(size) for name in columns)]
    for row in range(height):
        lines.append(
            f"{rows[row]:>3} " + "".join(word.center(size) + wall for word, wall in zip(words[row], right[row]))
        )
        if (below != " ").any():
            lines.append("    " + " ".join(wall * size for wall in below[row]))
    key = [f"{sign} is {meaning}" for sign, meaning in _SIGNS.items() if any(sign in line for line in lines)]
    return [*map(str.rstrip, lines), "; ".join([*key, "what is filled in is the same in every filling."])]
