"""The text of a board that one picture cannot hold: each layer under its name, and then the answer."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.boards.puzzle import Board, Puzzle
from reductions.boards.tokens import Lines, Words, grid_lines, natural
from reductions.grid import Array
from reductions.rules.reading import NO_CLUE, QUESTION_MARK

_ANSWER = "answer"
_SIGNS = {NO_CLUE: ".", QUESTION_MARK: "?"}


def write(board: Board) -> Iterator[bytes]:
    for name, layer in (*board.puzzle.layers.items(), (_ANSWER, board.answer)):
        if np.ndim(layer):
            yield f"{name}\n".encode()
            is_text = layer.dtype.kind == "U"
            yield from grid_lines(layer.view(np.int32), chr) if is_text else grid_lines(layer * 1, _word)


def _word(number: int) -> str:
    return _SIGNS.get(number) or str(number)


def read(lines: Lines, kind: type[Puzzle], shape: tuple[int, int]) -> tuple[dict[str, Array], Array]:
    """The layers, and the answer."""
    numbers = Words("a number or one of . ?", {sign: number for number, sign in _SIGNS.items()}, natural)
    symbols = Words("one symbol", {}, lambda word: ord(word) if len(word) == 1 else None)

    def grid(name: str, words: Words, header: int = 0) -> Array:
        if lines.take(f"the {name}").strip() != name:
            raise lines.error(f"expected a line with the word {name}")
        return lines.grid(shape[0] + header, shape[1] + header, words, f"the {name}")

    layers = {}
    for layer in kind.layer_kinds():
        is_text = layer.name == "symbols"
        layers[layer.name] = (
            grid(layer.name, symbols).view("U1") if is_text else grid(layer.name, numbers, layer.header)
        )
    if lines.peek() == "inner_walls":
        layers["inner_walls"] = grid("inner_walls", numbers)
    values = {str(value): value for value in range(256)}
    return layers, grid(_ANSWER, Words("a number from 0 to 255", values | {".": 0}))
