"""The key of a picture: a sample of each look that it has, with its meaning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from reductions.formats.pictures import marks
from reductions.formats.pictures.drawing import (
    GREY,
    INK,
    SHADE,
    Drawing,
    Item,
    Placed,
    Rects,
    Segments,
    Texts,
    colour_of,
    in_rows,
    paler,
    paragraph,
    recoloured,
)
from reductions.formats.pictures.looks import UNKNOWN, State, state_items
from reductions.formats.pictures.owners import Owner
from reductions.formats.pictures.printed_board import THICK, look_items, outline
from reductions.formats.pictures.signals import BEHIND_THE_SIGNAL, SignalBoard
from reductions.puzzles.board.puzzle import Puzzle

_SAMPLE = 1.3  # its side, as a share of the type size


class KeyEntry(NamedTuple):
    sample: Drawing  # one cell
    text: str


def _sample(puzzle: Puzzle, value: int, colour: str, other: int = 0) -> Drawing:
    """An edge is moved to the middle of the cell."""
    (middle,) = puzzle.answer.centres(np.zeros((1, 3), int))
    look = Drawing(1, 1, state_items(puzzle, State(0, value, other), colour))
    return Drawing(1, 1, [Placed(look, [0.5 - 0.9 * middle], 0.9)])


def _fixed(puzzle: Puzzle) -> KeyEntry:
    """The part of the answer that is the same in all solutions."""
    answer, fading = puzzle.answer, BEHIND_THE_SIGNAL
    sample: Sequence[Item]
    if answer.on_edges:
        sample = [Segments([(0.5, 0.05, 0.5, 0.95)], paler(INK, fading.walls), THICK)]
    elif answer.name == "digits":
        sample = [Texts([(0.5, 0.5)], ["1"], 0.9, paler(INK, fading.clues))]
    elif answer.looks:
        sample = recoloured(look_items(answer.looks[0], np.zeros((1, 2))), partial(paler, strength=fading.clues))
    else:
        sample = [Rects([(0, 0, 1, 1)], paler(SHADE, fading.fills))]
    there = "this digit" if answer.name == "digits" else f"a {answer.thing}" if answer.thing else puzzle.shaded_word
    return KeyEntry(Drawing(1, 1, list(sample)), f"always {there}")


def signal_entries(boards: Sequence[SignalBoard], filled: bool, colour: bool = True) -> Iterator[KeyEntry]:
    """The looks that some boards of one puzzle have."""
    puzzle = boards[0].puzzle
    owners = [it.signal.owners[number] for it in boards for number in np.unique(it.signal.owner[it.moving]).tolist()]
    answer, ink = puzzle.answer, colour_of(1, colour)
    shown = 1 if filled else UNKNOWN
    if not filled:
        yield KeyEntry(_sample(puzzle, shown, ink), "changes with the variables")
    elif answer.name == "digits":
        yield KeyEntry(_sample(puzzle, shown, ink, other=2), "1 now, and 2 if its wire is flipped")
    else:
        there = f"a {answer.thing}" if answer.thing else puzzle.shaded_word
        absent = f"no {answer.thing}" if answer.thing else "white"
        yield KeyEntry(_sample(puzzle, shown, ink), f"{there} now")
        yield KeyEntry(_sample(puzzle, 0, ink), f"{absent} now, not always")
    if colour and any(not owner.variable for owner in owners):
        yield KeyEntry(_sample(puzzle, shown, Owner().colour()), "follows no single variable")
    if any(board.fixed.any() for board in boards):
        yield _fixed(puzzle)


def gadget_entry(shade: str, text: str) -> KeyEntry:
    box = 0.04, 0.04, 0.92, 0.92
    return KeyEntry(Drawing(1, 1, [Rects([box], shade, 0.3), Segments(outline(*box), GREY, 0.07, dashed=True)]), text)


def broken_entry(puzzle: Puzzle, text: str) -> KeyEntry:
    cell = Drawing(1, 1, marks.broken(puzzle, np.ones((1, 1), bool)))
    return KeyEntry(Drawing(1, 1, [Placed(cell, [(0.1, 0.1)], 0.8)]), text)


def draw_key(entries: Sequence[KeyEntry], size: float, width: float) -> Drawing:
    """The entries follow each other like words, in lines of this width."""
    side, gap = _SAMPLE * size, 1.2 * size
    lines: list[list[Drawing]] = []
    for sample, text in entries:
        words = paragraph(text, size, width - 1.3 * side)
        items: list[Item] = [Placed(sample, [(0, size - side / 2)], side), Placed(words, [(1.3 * side, 0)])]
        entry = Drawing(1.3 * side + words.width, words.height, items)
        if lines and sum(it.width + gap for it in lines[-1]) + entry.width <= width:
            lines[-1].append(entry)
        else:
            lines.append([entry])
    return in_rows([in_rows(line, len(line), gap) for line in lines], 1, 0)
