"""Part of a board as text, with the names of its rows and columns, to read an argument by."""

from __future__ import annotations

import numpy as np

from reductions.boards.sheet import BLOCK, LOOKS, NOTHING, SHADED, Sheet
from reductions.grid import Array
from reductions.reasoning.wording import column_name

_OPEN = "?"
_SIGNS = {"#": "shaded or black", "*": "a mark, given or fixed", _OPEN: "to be decided"}


def _word(cell: Sheet) -> str:
    if max(cell.across, cell.down) >= 0:
        return "\\".join(str(total) if total >= 0 else "" for total in (cell.down, cell.across))
    looks = [LOOKS[number] for number in (int(cell.symbol), int(cell.mark)) if number != NOTHING]
    numbers = [str(number) for number in (cell.clue, cell.corner, cell.digit) if number >= 0]
    signs = ["*" if look.icon else look.text or "#" * (look.fill < "#8") for look in looks]
    return "".join([*numbers, *signs, "#" * (cell.fill in (SHADED, BLOCK))])


def sketch(sheet: Sheet, is_open: Array, on_edges: bool) -> list[str]:
    """`is_open` has the places that are to be decided."""
    height, width = sheet.fill.shape
    words = np.empty((height, width), object)
    for cell in np.ndindex(height, width):
        word = _word(Sheet(*(layer[cell] for layer in sheet)))
        words[cell] = (word + _OPEN * (not on_edges and bool(is_open[0][cell]))) or "."
    right = np.where(sheet.right == 1, "|", " ")
    below = np.where(sheet.below == 1, "-", " ")
    if on_edges:
        right[is_open[0]] = below[is_open[1]] = _OPEN
    size = max(len(column_name(width - 1)), *map(len, words.flat))

    lines = ["    " + " ".join(column_name(column).center(size) for column in range(width))]
    for row in range(height):
        lines.append(f"{row + 1:>3} " + "".join(word.center(size) + wall for word, wall in zip(words[row], right[row])))
        if (below != " ").any():
            lines.append("    " + " ".join(wall * size for wall in below[row]))
    key = [f"{sign} is {meaning}" for sign, meaning in _SIGNS.items() if any(sign in line for line in lines)]
    return [*map(str.rstrip, lines), "; ".join([*key, "what is filled in is the same in every filling."])]
