"""The text of a board that one picture cannot hold: each layer under its name, and then the answer."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.board.planes import Layers, Symbols
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.codecs.tokens import LineCursor, WordDecoder, grid_lines
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.grid import natural, padded

_SIGNS = {NO_CLUE: ".", QUESTION_MARK: "?"}


def write(board: Board) -> Iterator[bytes]:
    answer = board.puzzle.answer
    height, width = board.puzzle.shape
    for name, layer in board.layers.items():
        if not layer.ndim:
            continue
        yield f"{name}\n".encode()
        if layer.dtype.kind == "U":
            yield from grid_lines(layer.view(np.int32), chr)
        elif name != "answer":
            yield from grid_lines(layer * 1, lambda number: _SIGNS.get(number) or str(number))
        elif answer.on_cells:
            yield from grid_lines(layer[:height, :width], str)
        else:
            words = np.full((2 * height + 1, 2 * width + 1), ".")
            answer.write(answer.planes(layer), words, doubled=True)
            yield from grid_lines(words.view(np.int32), chr, gap="")


def read(lines: LineCursor, kind: type[Puzzle], shape: tuple[int, int]) -> Layers:
    numbers = WordDecoder("a number or one of . ?", {sign: number for number, sign in _SIGNS.items()}, natural)
    symbols = WordDecoder("one symbol", {}, lambda word: ord(word) if len(word) == 1 else None)
    layers = {}
    for name, plane in kind.given.items():
        if not plane.is_optional or lines.peek() == name:
            _expect(lines, name)
            is_text = isinstance(plane, Symbols)
            height, width = (side + plane.surplus for side in shape)
            layer = lines.grid(height, width, symbols if is_text else numbers, f"the {name}")
            layers[name] = layer.view("U1") if is_text else layer
    _expect(lines, "answer")
    if kind.answer.on_cells:
        return layers | {
            "answer": lines.grid(*shape, WordDecoder("a number or a dot", {".": 0}, natural), "the answer")
        }
    signs = WordDecoder("one of . | - +", {sign: ord(sign) for sign in ".|-+"})
    rows = [lines.row(list(lines.take("the answer").strip()), 2 * shape[1] + 1, signs) for _ in range(2 * shape[0] + 1)]
    extent = shape[0] + kind.margin, shape[1] + kind.margin
    edges = kind.answer.read(np.array(rows).view("U1"), doubled=True)
    return layers | {"answer": kind.answer.cells({name: padded(it, extent) for name, it in edges.items()})}


def _expect(lines: LineCursor, name: str) -> None:
    if lines.take(f"the {name}").strip() != name:
        raise lines.error(f"expected a line with the word {name}")
