"""The text of a board that one picture cannot hold: each layer under its name, and then the answer."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.board.planes import Layers, Symbols
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board
from reductions.puzzles.codecs.tokens import LineCursor, WordDecoder, grid_lines
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.grid import Array, natural, padded

_SIGNS = {NO_CLUE: ".", QUESTION_MARK: "?"}


def write(board: Board) -> Iterator[bytes]:
    """Each layer and the answer, in chunks. A total is left out, since the header line has it."""
    answer = board.puzzle.answer
    height, width = board.puzzle.shape
    for name, layer in board.layers.items():
        if not layer.ndim:
            continue
        yield f"{name}\n".encode()
        if layer.dtype.kind == "U":
            yield from grid_lines(layer.view(np.int32), chr)
        elif name != "answer":
            numbers = layer * 1  # a mask becomes 0 and 1
            yield from grid_lines(numbers, lambda number: _SIGNS.get(number) or str(number))
        elif answer.on_cells:
            yield from grid_lines(layer[:height, :width], str)
        else:
            words = np.full((2 * height + 1, 2 * width + 1), ".")
            answer.write(answer.planes(layer), words, doubled=True)
            yield from grid_lines(words.view(np.int32), chr, gap="")


def read(lines: LineCursor, kind: type[Puzzle], shape: tuple[int, int]) -> Layers:
    """Read what `write` gives, for a board of this shape. The answer is among the layers."""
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
        layers["answer"] = lines.grid(*shape, WordDecoder("a number or a dot", {".": 0}, natural), "the answer")
    else:
        layers["answer"] = _read_edges(lines, kind, shape)
    return layers


def _read_edges(lines: LineCursor, kind: type[Puzzle], shape: tuple[int, int]) -> Array:
    """Read an answer that lies on edges. It has a character for each cell, each edge and each vertex."""
    height, width = shape
    signs = WordDecoder("one of . | - +", {sign: ord(sign) for sign in ".|-+"})
    rows = [lines.row(list(lines.take("the answer").strip()), 2 * width + 1, signs) for _ in range(2 * height + 1)]
    planes = kind.answer.read(np.array(rows).view("U1"), doubled=True)
    extent = height + kind.margin, width + kind.margin
    return kind.answer.cells({name: padded(plane, extent) for name, plane in planes.items()})


def _expect(lines: LineCursor, name: str) -> None:
    if lines.take(f"the {name}").strip() != name:
        raise lines.error(f"expected a line with the word {name}")
