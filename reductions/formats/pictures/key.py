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
from reductions.formats.pictures.looks import UNKNOWN, PlaceState, state_items
from reductions.formats.pictures.owners import Owner
from reductions.formats.pictures.printed_board import THICK, look_items, outline
from reductions.formats.pictures.signals import BEHIND_THE_SIGNAL, SignalBoard
from reductions.puzzles.board.puzzle import Puzzle

_SAMPLE = 1.3  # the side of a sample, as a share of the type size


class KeyEntry(NamedTuple):
    """One look, and what it means."""

    sample: Drawing  # one cell
    text: str


def _sample(puzzle: Puzzle, value: int, colour: str, other: int = 0) -> Drawing:
    """The look of a moving place with some value, on one cell. An edge is moved to the middle of the cell."""
    (middle,) = puzzle.answer.centres(np.zeros((1, 3), int))
    look = Drawing(1, 1, state_items(puzzle, PlaceState(0, value, other), colour))
    return Drawing(1, 1, [Placed(look, [0.5 - 0.9 * middle], 0.9)])


def _filled_word(puzzle: Puzzle) -> str:
    """What the key calls a place that is filled in, such as `a bulb` or `this digit`."""
    answer = puzzle.answer
    if answer.name == "digits":
        return "this digit"
    return f"a {answer.thing}" if answer.thing else puzzle.shaded_word


def _fixed_entry(puzzle: Puzzle) -> KeyEntry:
    """The entry for the part of the answer that is the same in all solutions."""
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
    return KeyEntry(Drawing(1, 1, list(sample)), f"always {_filled_word(puzzle)}")


def signal_entries(boards: Sequence[SignalBoard], filled: bool, colour: bool = True) -> Iterator[KeyEntry]:
    """An entry for each look that the signals of some boards have. The boards are of one puzzle."""
    puzzle = boards[0].puzzle
    owners: list[Owner] = []
    for board in boards:
        numbers = np.unique(board.signal.owner[board.moving]).tolist()
        owners += [board.signal.owners[number] for number in numbers]
    answer = puzzle.answer
    ink = colour_of(1, colour)
    shown = 1 if filled else UNKNOWN
    if not filled:
        yield KeyEntry(_sample(puzzle, shown, ink), "changes with the variables")
    elif answer.name == "digits":
        yield KeyEntry(_sample(puzzle, shown, ink, other=2), "1 now, and 2 if its wire is flipped")
    else:
        absent = f"no {answer.thing}" if answer.thing else "white"
        yield KeyEntry(_sample(puzzle, shown, ink), f"{_filled_word(puzzle)} now")
        yield KeyEntry(_sample(puzzle, 0, ink), f"{absent} now, not always")
    if colour and any(not owner.variable for owner in owners):
        yield KeyEntry(_sample(puzzle, shown, Owner().colour()), "follows no single variable")
    if any(board.fixed.any() for board in boards):
        yield _fixed_entry(puzzle)


def gadget_entry(shade: str, text: str) -> KeyEntry:
    """The entry for a gadget that has this shade and a dashed outline."""
    box = 0.04, 0.04, 0.92, 0.92
    sample = Drawing(1, 1, [Rects([box], shade, 0.3), Segments(outline(*box), GREY, 0.07, dashed=True)])
    return KeyEntry(sample, text)


def broken_entry(puzzle: Puzzle, text: str) -> KeyEntry:
    """The entry for the mark of a broken rule."""
    cell = Drawing(1, 1, marks.broken(puzzle, np.ones((1, 1), bool)))
    return KeyEntry(Drawing(1, 1, [Placed(cell, [(0.1, 0.1)], 0.8)]), text)


def draw_key(entries: Sequence[KeyEntry], size: float, width: float) -> Drawing:
    """Draw a key in type of this size. The entries follow each other like words, in lines of this width."""
    side = _SAMPLE * size
    indent = 1.3 * side  # of the text beside a sample
    gap = 1.2 * size
    lines: list[list[Drawing]] = []
    for sample, text in entries:
        words = paragraph(text, size, width - indent)
        items: list[Item] = [Placed(sample, [(0, size - side / 2)], side), Placed(words, [(indent, 0)])]
        entry = Drawing(indent + words.width, words.height, items)
        if lines and sum(earlier.width + gap for earlier in lines[-1]) + entry.width <= width:
            lines[-1].append(entry)
        else:
            lines.append([entry])
    return in_rows([in_rows(line, len(line), gap) for line in lines], 1, 0)
