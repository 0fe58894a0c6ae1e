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

THIN = 0.04
THICK = 0.13
GLOW = "#fff3b0"
_BLOCK_GREY = "#c8c8c8"
_VERTEX = 0.62  # the width of the disc on one
_DOT = 0.16
_DARK = 128  # of 255
_REUSE_FROM = 4000  # cells
_WORD_CENTRES = {  # where a cell has several words, as Tapa's runs
    2: [(0.3, 0.32), (0.7, 0.7)],
    3: [(0.27, 0.29), (0.73, 0.29), (0.5, 0.74)],
    4: [(0.28, 0.28), (0.72, 0.28), (0.28, 0.74), (0.72, 0.74)],
}


def draw_board(puzzle: Puzzle, cells: Array | None = None, period: int = 0, colour: bool = True) -> BoardPicture:
    """A whole board, as it is printed. In colour, it has its puzzle's glow."""
    picture = draw_printout(puzzle.printout(cells), period, dots=puzzle.answer.between_dots)
    glow = puzzle.glow_mask
    if glow is None or cells is None or not colour:
        return picture
    (lit,) = puzzle.evaluate([glow.node], cells)
    return picture._replace(ground=[Rects(run_boxes(np.pad(lit, (puzzle.header, 0))), GLOW), *picture.ground])


def draw_printout(printout: Printout, period: int = 0, framed: bool = True, dots: bool = False) -> BoardPicture:
    """With `period`, equal squares of that side are drawn once. With `dots`, there is neither a grid nor a frame."""
    height, width = printout.shape
    fills, printed = fills_and_print(printout, period)
    if dots:
        return BoardPicture(width, height, fills, [Group("clues", [vertex_dots(width, height), *printed])])
    frame = [Segments(outline(0, 0, width, height), INK, THICK)] * framed
    grid = Segments(grid_lines(width, height), GRID, THIN)
    return BoardPicture(width, height, [*fills, grid], [Group("clues", [*frame, *printed])])


def vertex_dots(width: int, height: int) -> Item:
    row = Rects([(x - _DOT / 2, -_DOT / 2, _DOT, _DOT) for x in range(width + 1)], INK)
    return Placed(Drawing(width, 1, [row]), [(0, y) for y in range(height + 1)])


def is_dark(colour: str) -> bool:
    return brightness(colour) < _DARK


def fills_and_print(printout: Printout, period: int = 0) -> tuple[list[Item], list[Item]]:
    reuse = period > 0 and printout.fill.size >= _REUSE_FROM
    return _reused(printout, period) if reuse else (_fills(printout), _print(printout))


def grid_lines(width: int, height: int) -> list[tuple[float, ...]]:
    return [*((0, y, width, y) for y in range(height + 1)), *((x, 0, x, height) for x in range(width + 1))]


def rim(mask: Array) -> Array:
    """The lines round the true cells."""
    return _segments(*(np.diff(mask, axis=axis, prepend=False, append=False) for axis in (0, 1)))


def _segments(level: Array, upright: Array) -> Array:
    """The lines along some of the edges above cells, and left of them."""
    y, left, right = _runs(level)
    x, top, bottom = _runs(upright.T)
    return np.concatenate([np.stack([left, y, right, y], axis=1), np.stack([x, top, x, bottom], axis=1)])


def outline(left: float, top: float, width: float, height: float) -> list[tuple[float, ...]]:
    corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
    return [(*corners[i - 1], *corners[i]) for i in range(4)]


def _reused(printout: Printout, period: int) -> tuple[list[Item], list[Item]]:
    height, width = printout.fill.shape
    places: dict[tuple[bytes, int], list[tuple[int, int]]] = {}
    for top in range(0, height, period):
        band = np.stack(printout.cropped(top, 0, period, width))
        for left in range(0, width, period):
            square = band[:, :, left : left + period]
            places.setdefault((square.tobytes(), square.shape[2]), []).append((left, top))
    under: list[Item] = []
    over: list[Item] = []
    for points in places.values():
        part = printout.cropped(points[0][1], points[0][0], period, period)
        for layer, items in (under, _fills(part)), (over, _print(part)):
            layer += [Placed(Drawing(period, period, items), points)] if items else []
    return under, over


def _runs(mask: Array) -> tuple[Array, Array, Array]:
    """The row, start and end of each run of true cells."""
    rows, columns = np.nonzero(np.diff(mask, prepend=False, append=False, axis=1))
    return rows[::2], columns[::2], columns[1::2]


def run_boxes(mask: Array) -> Array:
    y, start, stop = _runs(mask)
    return np.stack([start, y, stop - start, np.ones_like(y)], axis=1)


def _fills(printout: Printout) -> list[Item]:
    masks = {_BLOCK_GREY: printout.fill == BLOCK, SHADE: printout.fill == SHADED}
    fills = [*masks.items(), *((look.fill, mask) for look, mask in _looks(printout) if look.fill)]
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
    if len(words) not in _WORD_CENTRES:
        words = [look.text] * bool(words)
    for word, centre in zip(words, _WORD_CENTRES.get(len(words), [(0.5, 0.5)])):
        size = 0.68 / max(len(word) / 2, 1) if len(words) == 1 else 0.55 / len(word)
        items.append(Texts(corners + centre, [word] * len(corners), size, look.ink, bold=True))
    return items


def _clue_under_answer(text: str, cells: Array, dark: Array, has_sign: Array) -> Iterator[Item]:
    """White on a dark cell, and small in the corner where the answer has a sign of its own."""
    for is_dark, is_small in product((False, True), repeat=2):
        if len(corners := np.argwhere(cells & (dark == is_dark) & (has_sign == is_small))[:, ::-1]):
            centre, size = (0.19, 0.32) if is_small else (0.5, 0.68)
            yield Texts(corners + centre, [text] * len(corners), size, PAPER if is_dark else INK, bold=True)


def _vertices(printout: Printout) -> Iterator[Item]:
    for number in np.unique(printout.vertex[printout.vertex != NOTHING]).tolist():
        look = LOOKS[number]
        disc = Badge(0.5, 0.5, 1, 1, 0.5, look.fill or PAPER, INK, THIN / _VERTEX)
        corners = np.argwhere(printout.vertex == number)[:, ::-1] - _VERTEX / 2
        yield Placed(Drawing(1, 1, [disc, *look_items(look, np.zeros((1, 2)))]), corners, _VERTEX)


def _print(printout: Printout) -> list[Item]:
    level = np.pad(printout.below == 1, ((1, 0), (0, 0))) | np.pad(printout.top == 1, ((0, 1), (0, 0)))
    upright = np.pad(printout.right == 1, ((0, 0), (1, 0))) | np.pad(printout.left == 1, ((0, 0), (0, 1)))
    walls = _segments(level, upright)
    y, x = np.nonzero((printout.across >= 0) | (printout.down >= 0))
    strokes = Segments(walls, INK, THICK), Segments(np.stack([x, y, x + 1, y + 1], axis=1), INK, THIN)
    items: list[Item] = [lines for lines in strokes if np.size(lines.segments)]
    dark = printout.fill == SHADED
    looks = _looks(printout)
    for look, mask in looks:
        dark = np.where(mask, is_dark(look.fill), dark) if look.fill else dark
    has_sign = np.isin(printout.mark, [look.number for look, _ in looks if look.icon or look.text]) | (
        printout.digit >= 0
    )
    for look, mask in looks:
        is_symbol = mask & (printout.symbol == look.number)
        covered = is_symbol & ((printout.mark != NOTHING) | (printout.fill == SHADED))
        if look.text and covered.any():
            items += _clue_under_answer(look.text, covered, dark, has_sign)
            mask = mask & ~covered
        items += look_items(look, np.argwhere(mask)[:, ::-1]) if mask.any() else []
    for clue in np.unique(printout.clue[has_sign & (printout.clue != NO_CLUE)]).tolist():
        text = "?" if clue == QUESTION_MARK else str(clue)
        items += _clue_under_answer(text, has_sign & (printout.clue == clue), dark, has_sign)
    for numbers, centre, size, bold in (
        (np.where(has_sign, NO_CLUE, printout.clue), (0.5, 0.5), 0.68, True),
        (printout.corner, (0.45, 0.47), 0.6, True),
        (printout.across, (0.7, 0.28), 0.42, True),
        (printout.down, (0.3, 0.74), 0.42, True),
        (printout.digit, (0.5, 0.5), 0.7, False),
    ):
        rows, columns = np.nonzero(numbers != NO_CLUE)
        found = numbers[rows, columns]
        styles = np.searchsorted([100, 1000], found, "right") * 2 + dark[rows, columns]
        for style in np.unique(styles).tolist():
            chosen, shrink = styles == style, (1, 0.7, 0.5)[style // 2]
            words = np.where(found[chosen] == QUESTION_MARK, "?", found[chosen].astype(str)).tolist()
            points = np.stack([columns[chosen], rows[chosen]], axis=1) + centre
            items.append(Texts(points, words, size * shrink, PAPER if style % 2 else INK, bold=bold))
    return [*items, *_vertices(printout)]
