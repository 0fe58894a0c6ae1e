"""Draws a printout. A puzzle fills that in, so no type needs code here."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from reductions.formats.pictures.board_picture import BoardPicture
from reductions.formats.pictures.drawing import (
    GRID,
    INK,
    PAPER,
    SHADE,
    Badge,
    Drawing,
    Group,
    Item,
    Placed,
    Rects,
    Segments,
    Texts,
    brightness,
)
from reductions.formats.pictures.icons import icon
from reductions.puzzles.board.printout import BLOCK, LOOKS, NOTHING, SHADED, Look, Printout
from reductions.puzzles.board.puzzle import Puzzle
from reductions.rules.views import NO_CLUE, QUESTION_MARK
from reductions.support.grid import Array

THIN = 0.04  # the width of a line of the grid
THICK = 0.13  # and of a wall
GLOW = "#fff3b0"
_BLOCK_GREY = "#c8c8c8"
_VERTEX = 0.62  # the width of the disc on a vertex
_DOT = 0.16  # the side of a dot, on a board that has those in place of a grid
_DARK = 128  # the brightness below which print on a fill is white
_CLUE_SIZE = 0.68
_LONG_FROM = (100, 1000)  # a number gets smaller type from each of these on
_SHRINKS = (1, 0.7, 0.5)
_REUSE_FROM = 4000  # cells; on a smaller board, equal squares are not looked for
_WORD_CENTRES = {  # where a cell has several words, as Tapa's runs
    2: [(0.3, 0.32), (0.7, 0.7)],
    3: [(0.27, 0.29), (0.73, 0.29), (0.5, 0.74)],
    4: [(0.28, 0.28), (0.72, 0.28), (0.28, 0.74), (0.72, 0.74)],
}


def draw_board(puzzle: Puzzle, cells: Array | None = None, period: int = 0, colour: bool = True) -> BoardPicture:
    """A whole board, as it is printed.

    Args:
        puzzle: the board.
        cells: an answer to fill in.
        period: the pitch of its tiles, if it has any. Equal squares of that side are drawn once.
        colour: whether a filled board has its puzzle's glow, such as the light of Akari's bulbs.
    """
    picture = draw_printout(puzzle.printout(cells), period, dots=puzzle.answer.between_dots)
    glow = puzzle.glow_mask
    if glow is None or cells is None or not colour:
        return picture
    (lit,) = puzzle.evaluate([glow.node], cells)
    light = Rects(run_boxes(np.pad(lit, (puzzle.header, 0))), GLOW)
    return picture._replace(ground=[light, *picture.ground])


def draw_printout(printout: Printout, period: int = 0, framed: bool = True, dots: bool = False) -> BoardPicture:
    """A printout with its grid, and a frame if it is `framed`. With `dots`, dots take the place of both.

    `period` is as for `fills_and_print`.
    """
    height, width = printout.shape
    fills, printed = fills_and_print(printout, period)
    if dots:
        return BoardPicture(width, height, fills, [Group("clues", [vertex_dots(width, height), *printed])])
    frame = [Segments(outline(0, 0, width, height), INK, THICK)] if framed else []
    grid = Segments(grid_lines(width, height), GRID, THIN)
    return BoardPicture(width, height, [*fills, grid], [Group("clues", [*frame, *printed])])


def vertex_dots(width: int, height: int) -> Item:
    """A dot on each vertex of a grid of cells."""
    row = Rects([(x - _DOT / 2, -_DOT / 2, _DOT, _DOT) for x in range(width + 1)], INK)
    return Placed(Drawing(width, 1, [row]), [(0, y) for y in range(height + 1)])


def is_dark(colour: str) -> bool:
    """Whether print on this colour must be white."""
    return brightness(colour) < _DARK


def fills_and_print(printout: Printout, period: int = 0) -> tuple[list[Item], list[Item]]:
    """The two layers of a printout: the colours of its cells, and the walls, clues and answers on them.

    With a `period`, the equal squares of that side on a large board are drawn once and placed many times.
    """
    reuse = period > 0 and printout.fill.size >= _REUSE_FROM
    return _reused(printout, period) if reuse else (_fills(printout), _print(printout))


def grid_lines(width: int, height: int) -> list[tuple[float, ...]]:
    """The segments of a grid of cells, its border included."""
    return [*((0, y, width, y) for y in range(height + 1)), *((x, 0, x, height) for x in range(width + 1))]


def rim(mask: Array) -> Array:
    """The segments round the true cells of a mask."""
    level = np.diff(mask, axis=0, prepend=False, append=False)
    upright = np.diff(mask, axis=1, prepend=False, append=False)
    return _segments(level, upright)


def _segments(level: Array, upright: Array) -> Array:
    """Segments along the edges that two masks choose, above cells and left of them. Each run of edges is one."""
    y, left, right = _runs(level)
    x, top, bottom = _runs(upright.T)
    return np.concatenate([np.stack([left, y, right, y], axis=1), np.stack([x, top, x, bottom], axis=1)])


def outline(left: float, top: float, width: float, height: float) -> list[tuple[float, ...]]:
    """The four sides of a rectangle as segments: left, top, right and bottom."""
    corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
    return [(*corners[i - 1], *corners[i]) for i in range(4)]


def _reused(printout: Printout, period: int) -> tuple[list[Item], list[Item]]:
    """The fills and the print, with each different square of side `period` drawn only once."""
    height, width = printout.fill.shape
    corners_of: dict[tuple[bytes, int], list[tuple[int, int]]] = {}  # by a square's content and width
    for top in range(0, height, period):
        band = np.stack(printout.cropped(top, 0, period, width))
        for left in range(0, width, period):
            square = band[:, :, left : left + period]
            corners_of.setdefault((square.tobytes(), square.shape[2]), []).append((left, top))
    all_fills: list[Item] = []
    all_print: list[Item] = []
    for corners in corners_of.values():
        left, top = corners[0]
        part = printout.cropped(top, left, period, period)
        if fills := _fills(part):
            all_fills.append(Placed(Drawing(period, period, fills), corners))
        if printed := _print(part):
            all_print.append(Placed(Drawing(period, period, printed), corners))
    return all_fills, all_print


def _runs(mask: Array) -> tuple[Array, Array, Array]:
    """The row, start and end of each run of true cells."""
    rows, columns = np.nonzero(np.diff(mask, prepend=False, append=False, axis=1))
    return rows[::2], columns[::2], columns[1::2]


def run_boxes(mask: Array) -> Array:
    """Boxes that cover the true cells of a mask, one for each run in a row.

    >>> run_boxes(np.array([[True, True, False, True]])).tolist()
    [[0, 0, 2, 1], [3, 0, 1, 1]]
    """
    y, start, stop = _runs(mask)
    return np.stack([start, y, stop - start, np.ones_like(y)], axis=1)


def _fills(printout: Printout) -> list[Item]:
    fills = [(_BLOCK_GREY, printout.fill == BLOCK), (SHADE, printout.fill == SHADED)]
    fills += [(look.fill, mask) for look, mask in _looks(printout) if look.fill]
    return [Rects(run_boxes(mask), colour) for colour, mask in fills if mask.any()]


def _looks(printout: Printout) -> list[tuple[Look, Array]]:
    """The symbols and then the marks, each with its cells, in an order that does not depend on earlier pictures."""
    found = []
    for layer in printout.symbol, printout.mark:
        looks = sorted(LOOKS[number] for number in np.unique(layer[layer != NOTHING]).tolist())
        found += [(look, layer == look.number) for look in looks]
    return found


def look_items(look: Look, corners: Array) -> list[Item]:
    """The text and the icon of a look, on the cells with these top left corners."""
    items: list[Item] = []
    if look.icon:
        items.append(Placed(icon(look.icon, look.ink), corners))
    words = look.text.split()
    if words and len(words) not in _WORD_CENTRES:
        words = [look.text]
    for word, centre in zip(words, _WORD_CENTRES.get(len(words), [(0.5, 0.5)])):
        size = _CLUE_SIZE / max(len(word) / 2, 1) if len(words) == 1 else 0.55 / len(word)
        items.append(Texts(corners + centre, [word] * len(corners), size, look.ink, bold=True))
    return items


def _clue_under_answer(text: str, cells: Array, dark: Array, has_sign: Array) -> Iterator[Item]:
    """A clue on cells that the answer covers: white on a dark cell, and small in the corner beside an answer's sign."""
    for on_dark, is_small in product((False, True), repeat=2):
        corners = np.argwhere(cells & (dark == on_dark) & (has_sign == is_small))[:, ::-1]
        if len(corners):
            centre, size = (0.19, 0.32) if is_small else (0.5, _CLUE_SIZE)
            yield Texts(corners + centre, [text] * len(corners), size, PAPER if on_dark else INK, bold=True)


def _vertices(printout: Printout) -> Iterator[Item]:
    """The clues that stand on vertices, each on a disc."""
    for number in np.unique(printout.vertex[printout.vertex != NOTHING]).tolist():
        look = LOOKS[number]
        disc = Badge(0.5, 0.5, 1, 1, 0.5, look.fill or PAPER, INK, THIN / _VERTEX)
        corners = np.argwhere(printout.vertex == number)[:, ::-1] - _VERTEX / 2
        yield Placed(Drawing(1, 1, [disc, *look_items(look, np.zeros((1, 2)))]), corners, _VERTEX)


def _strokes(printout: Printout) -> list[Item]:
    """The walls, and the diagonal of each block that has a sum."""
    level = np.pad(printout.below == 1, ((1, 0), (0, 0))) | np.pad(printout.top == 1, ((0, 1), (0, 0)))
    upright = np.pad(printout.right == 1, ((0, 0), (1, 0))) | np.pad(printout.left == 1, ((0, 0), (0, 1)))
    walls = Segments(_segments(level, upright), INK, THICK)
    y, x = np.nonzero((printout.across >= 0) | (printout.down >= 0))
    diagonals = Segments(np.stack([x, y, x + 1, y + 1], axis=1), INK, THIN)
    return [lines for lines in (walls, diagonals) if np.size(lines.segments)]


def _numbers(numbers: Array, dark: Array, centre: tuple[float, float], size: float, bold: bool) -> Iterator[Item]:
    """A layer of numbers, each at `centre` in its cell. Long ones are smaller, and those on dark cells are white."""
    rows, columns = np.nonzero(numbers != NO_CLUE)
    found = numbers[rows, columns]
    styles = 2 * np.searchsorted(_LONG_FROM, found, "right") + dark[rows, columns]
    for style in np.unique(styles).tolist():
        length, on_dark = divmod(style, 2)
        chosen = styles == style
        words = np.where(found[chosen] == QUESTION_MARK, "?", found[chosen].astype(str)).tolist()
        points = np.stack([columns[chosen], rows[chosen]], axis=1) + centre
        yield Texts(points, words, size * _SHRINKS[length], PAPER if on_dark else INK, bold=bold)


def _print(printout: Printout) -> list[Item]:
    """All that lies over the fills: walls, symbols, marks and numbers."""
    items = _strokes(printout)
    looks = _looks(printout)
    dark = printout.fill == SHADED
    for look, mask in looks:
        if look.fill:
            dark = np.where(mask, is_dark(look.fill), dark)
    signs = [look.number for look, _ in looks if look.icon or look.text]
    has_sign = np.isin(printout.mark, signs) | (printout.digit >= 0)  # of the answer, which takes the cell's middle

    for look, mask in looks:
        is_symbol = mask & (printout.symbol == look.number)
        covered = is_symbol & ((printout.mark != NOTHING) | (printout.fill == SHADED))
        if look.text and covered.any():
            items += _clue_under_answer(look.text, covered, dark, has_sign)
            mask = mask & ~covered
        if mask.any():
            items += look_items(look, np.argwhere(mask)[:, ::-1])
    for clue in np.unique(printout.clue[has_sign & (printout.clue != NO_CLUE)]).tolist():
        text = "?" if clue == QUESTION_MARK else str(clue)
        items += _clue_under_answer(text, has_sign & (printout.clue == clue), dark, has_sign)

    items += _numbers(np.where(has_sign, NO_CLUE, printout.clue), dark, (0.5, 0.5), _CLUE_SIZE, bold=True)
    items += _numbers(printout.corner, dark, (0.45, 0.47), 0.6, bold=True)
    items += _numbers(printout.across, dark, (0.7, 0.28), 0.42, bold=True)
    items += _numbers(printout.down, dark, (0.3, 0.74), 0.42, bold=True)
    items += _numbers(printout.digit, dark, (0.5, 0.5), 0.7, bold=False)
    items += _vertices(printout)
    return items
