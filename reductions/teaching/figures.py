"""The pictures on a worksheet. They are in black and white, for the copier."""

from __future__ import annotations

from itertools import product

import numpy as np

from gadgets.tiles import Tile
from reductions.constructions.heyawake import Compact
from reductions.constructions.tiled import Tiled
from reductions.formula.model import holds
from reductions.pictures.boards import Sheet, draw_sheet, header_size, outline, sheet_of
from reductions.pictures.drawing import GREY, INK, PAPER, Drawing, Item, Lines, Rects, captioned, in_rows, label
from reductions.pictures.tiles import draw_tile
from reductions.puzzles.base import NO_CLUE
from reductions.puzzles.grid import Array
from reductions.reduction import Reduction

_WINDOW = 3  # cells


def _painted(reduction: Reduction) -> Array:
    """The sheets of all assignments: an axis of two for each variable, then layer, row and column."""
    count = reduction.formula.variables
    assignments = product(*((-variable, variable) for variable in range(1, count + 1)))
    sheets = np.array([sheet_of(reduction.puzzle, reduction.paint(a).cells) for a in assignments])
    return sheets.reshape((2,) * count + sheets.shape[1:])


def _upright(sheet: Sheet) -> Sheet:
    return sheet.transposed() if sheet.fill.shape[1] > sheet.fill.shape[0] else sheet


def with_givens(reduction: Reduction) -> Drawing:
    """The board with all that no variable affects filled in. An open cell has a dot, and an open wall is dashed."""
    sheets = _painted(reduction)
    sheets = sheets.reshape(-1, *sheets.shape[-3:])
    varies = (sheets != sheets[0]).any(axis=0)
    drawing, unknown = draw_sheet(_upright(Sheet(*np.where(varies, NO_CLUE, sheets[0])))), _upright(Sheet(*varies))
    dots = [(c + 0.4, r + 0.4, 0.2, 0.2) for r, c in np.argwhere(unknown.fill).tolist()]
    walls = [(c + 1, r + 0.2, c + 1, r + 0.8) for r, c in np.argwhere(unknown.right).tolist()]
    walls += [(c + 0.2, r + 1, c + 0.8, r + 1) for r, c in np.argwhere(unknown.below).tolist()]
    drawing.items += [Rects(dots, GREY)] * bool(dots) + [Lines(walls, INK, 0.07, dashed=True)] * bool(walls)
    return drawing.padded(0.1)


def solved(reduction: Reduction, model: list[int]) -> Drawing:
    return draw_sheet(_upright(sheet_of(reduction.puzzle, reduction.encode(model).cells))).padded(0.1)


def _size(drawing: Drawing) -> float:
    return max(max(drawing.width, drawing.height) / 45, 0.5)


def with_windows(reduction: Reduction, model: list[int]) -> Drawing:
    """A solved board with a frame on each variable's wire, and below it what the frame holds for 0 and for 1."""
    sheets, formula = _painted(reduction), reduction.formula
    board = draw_sheet(sheet_of(reduction.puzzle, reduction.encode(model).cells))
    size, legend, taken = _size(board), [], [(-99, -99)]
    depends = np.array(
        [np.diff(sheets, axis=v).reshape(-1, *sheets.shape[-3:]).any(axis=(0, 1)) for v in range(len(model))]
    )
    seen = np.lib.stride_tricks.sliding_window_view(depends, (_WINDOW, _WINDOW), axis=(1, 2))
    for index, changes in enumerate(counts := seen.sum(axis=(3, 4))):
        # Best is a window that no other variable touches, that changes in its middle, and that is far from the others.
        room = np.abs(np.indices(changes.shape)[..., None] - np.transpose(taken)[:, None, None]).max(axis=0).min(axis=2)
        score = (changes > 0) * (
            100 * (changes == counts.sum(axis=0)) + 4 * np.minimum(room, 8) + 9 * seen[index, ..., 1, 1] + changes
        )
        top, left = divmod(int(score.argmax()), score.shape[1])
        taken.append((top, left))
        name, frame = formula.name(index + 1), outline(left - 0.1, top - 0.1, _WINDOW + 0.2, _WINDOW + 0.2)
        board.items += [Lines(frame, PAPER, 0.55 * size), Lines(frame, INK, 0.22 * size)]
        board.items += label(left - 0.7 * size, top - 0.7 * size, name, size)
        for value in 0, 1:
            state = [value if other == index else int(literal > 0) for other, literal in enumerate(model)]
            window = Sheet(*sheets[*state]).cropped(top, left, _WINDOW, _WINDOW)
            legend.append(captioned(draw_sheet(window, framed=False), f"{name} = {value}", size))
    return in_rows([board.padded(1.7 * size), in_rows(legend, 6, 1.2 * size).padded(size)], 1, 0)


def relation_text(tile: Tile) -> str:
    """What a tile demands of its ports, in words."""
    states = list(product((0, 1), repeat=len(tile.ports)))
    for signs in states:
        names = ["not " * sign + side for side, sign in zip(tile.ports, signs)]
        flipped = {tuple(a ^ b for a, b in zip(row, signs)) for row in tile.rows}
        if flipped == {states[0], states[-1]}:
            return " = ".join(names) if len(names) > 1 else f"{tile.ports} is free"
        if flipped == {state for state in states if holds("or", state)}:
            return " or ".join(names)
    return f"{tile.ports}: " + " ".join("".join(map(str, row)) for row in tile.rows)


def with_catalogue(reduction: Reduction) -> tuple[Drawing, str]:
    """The empty board with what is needed to read it as a circuit, and the words that explain how."""
    board, name, construction = draw_sheet(sheet_of(reduction.puzzle)), reduction.formula.name, reduction.construction
    size = _size(board)
    if isinstance(construction, Tiled):
        board.items += _tile_marks(reduction, construction, size)
        tiles = [construction.tiles.tiles[code] for code in np.unique(construction.codes).tolist()]
        type_size = max(construction.tiles.pitch / 9, 0.7)
        catalogue = [captioned(draw_tile(construction.tiles, t), relation_text(t), type_size) for t in tiles if t.ports]
        columns = max(4, round(board.width / catalogue[0].width))
        words = (
            "Dashed lines part the board into tiles. Each is blank or is one of those below, which says what it demands "
            "of the values on its north, east, south and west side. Tiles that meet share that value. "
            "A name on a border gives the value there."
        )
        return in_rows([board.padded(size), in_rows(catalogue, columns, 0)], 1, size), words
    if isinstance(construction, Compact):
        for literal, column, _ in construction.grid.wires:
            board.items += label(3 * column + 2, -1.2 * size, name(literal), size)
        pieces, meanings = construction.grid.pieces, {"or3": "one is true", "differ": "the two differ"}
        catalogue = [captioned(draw_tile(pieces, pieces[piece]), text, size) for piece, text in meanings.items()]
        words = (
            "The name above an upright wire gives its value. Every third row has a long room that ends in a gadget at the "
            "right edge. If that room starts in the middle of a wire, the gadget reads that wire. Beside the board is "
            "what each gadget demands of the values that it reads."
        )
        return in_rows([board.padded(2.2 * size), in_rows(catalogue, 1, size).padded(2.2 * size)], 2, 0), words
    for variable, sign in product(range(1, reduction.formula.variables + 1), (1, -1)):
        board.items += label(board.width + 1, 3 * variable - sign / 2, name(sign * variable), 0.5)
    words = (
        "A tile of one cell is painted just when the name at the end of its row is true. The columns on the right "
        "come in pairs, one for each clause. The first of a pair can meet its sum only if one of these cells is painted."
    )
    return Drawing(board.width + 2, board.height, board.items).padded(0.1), words


def _tile_marks(reduction: Reduction, tiled: Tiled, size: float) -> list[Item]:
    pitch, (height, width) = tiled.tiles.pitch, tiled.plan.shape
    origin = tiled.stamper.origin + header_size(reduction.puzzle) + tiled.stamper.overlap / 2
    borders = [(0, y, width, y) for y in range(height + 1)] + [(x, 0, x, height) for x in range(width + 1)]
    lines = origin + pitch * np.array(borders)
    items: list[Item] = [Lines(lines, PAPER, 0.1), Lines(lines, INK, 0.1, dashed=True)]
    literals = np.stack([tiled.plan.east, tiled.plan.south])
    for variable in range(1, reduction.formula.variables + 1):
        south, row, column = np.argwhere(np.abs(literals) == variable)[0].tolist()
        x, y = origin + pitch * (column + 1 - south / 2), origin + pitch * (row + (1 + south) / 2)
        items += label(x, y, reduction.formula.name(int(literals[south, row, column])), size)
    return items
