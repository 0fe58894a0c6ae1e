"""A board as it would be printed. The puzzle's layers say what to draw, so no type needs code of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reductions.pictures.drawing import GRID, INK, PAPER, SHADE, Drawing, Group, Item, Lines, Placed, Rects, Texts
from reductions.puzzles.base import NO_CLUE, QUESTION_MARK, WALL_BELOW, WALL_RIGHT, Puzzle
from reductions.puzzles.grid import Array

THIN, THICK = 0.04, 0.13
_SHADED, _BLOCK = 1, 2
_BLOCK_GREY = "#c8c8c8"
_REUSE_FROM = 4000  # cells


class Sheet(NamedTuple):
    """What each printed cell shows, header included. Nothing is -1."""

    fill: Array
    right: Array  # 1 for a thick line
    below: Array
    clue: Array
    corner: Array  # a room's number
    across: Array
    down: Array
    digit: Array

    def cropped(self, top: int, left: int, height: int, width: int) -> Sheet:
        return Sheet(*(layer[top : top + height, left : left + width] for layer in self))

    def transposed(self) -> Sheet:
        """The mirror image in the diagonal, which is the same puzzle for all seven types."""
        swapped = self._replace(right=self.below, below=self.right, across=self.down, down=self.across)
        return Sheet(*(layer.T for layer in swapped))


def header_size(puzzle: Puzzle) -> int:
    return int("across" in puzzle.layer_names)


def sheet_of(puzzle: Puzzle, cells: Array | None = None) -> Sheet:
    layers, header = puzzle.layers, header_size(puzzle)
    numbers = [layers[name] for name in ("clues", "across", "down") if name in layers]
    kind = np.int8 if all(layer.max() < 128 for layer in numbers) else np.int32
    sheet = Sheet(*np.full((len(Sheet._fields), *np.add(puzzle.shape, header)), NO_CLUE, kind))
    body = sheet.cropped(header, header, *puzzle.shape)
    answer = np.zeros(puzzle.shape, np.uint8) if cells is None else cells
    if header:
        sheet.fill[0] = sheet.fill[:, 0] = _BLOCK
        sheet.across[:], sheet.down[:] = puzzle.across, puzzle.down
    if "clues" in layers:
        (body.corner if "regions" in layers else body.clue)[:] = puzzle.clues
    if "regions" in layers:
        _wall_off(sheet, np.pad(puzzle.regions, (header, 0), constant_values=-1))
    if "blocks" in layers:
        body.fill[puzzle.blocks] = _BLOCK
    if puzzle.answer_kind == "shading":
        body.fill[answer > 0] = _SHADED
    elif puzzle.answer_kind == "digits":
        body.digit[answer > 0] = answer[answer > 0]
    else:
        _wall_off(sheet, puzzle.blocks)
        body.right[answer & WALL_RIGHT > 0] = body.below[answer & WALL_BELOW > 0] = 1
    return sheet


def _wall_off(sheet: Sheet, regions: Array) -> None:
    sheet.right[:, :-1][regions[:, 1:] != regions[:, :-1]] = sheet.below[:-1][regions[1:] != regions[:-1]] = 1


def draw_sheet(sheet: Sheet, tint: Sequence[Item] = (), period: int = 0, framed: bool = True) -> Drawing:
    """`tint` goes over the shading and under the lines. With `period`, equal squares of that side are drawn once."""
    height, width = sheet.fill.shape
    reuse = period > 0 and sheet.fill.size >= _REUSE_FROM
    under, over = _reused(sheet, period) if reuse else (_fills(sheet), _marks(sheet))
    grid = [(0, y, width, y) for y in range(height + 1)] + [(x, 0, x, height) for x in range(width + 1)]
    frame = [Lines(outline(0, 0, width, height), INK, THICK)] * framed
    return Drawing(width, height, [Group("fills", under), *tint, Lines(grid, GRID, THIN), *over, *frame])


def outline(left: float, top: float, width: float, height: float) -> list[tuple[float, ...]]:
    corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
    return [(*corners[i - 1], *corners[i]) for i in range(4)]


def _reused(sheet: Sheet, period: int) -> tuple[list[Item], list[Item]]:
    height, width = sheet.fill.shape
    places: dict[tuple[bytes, int], list[tuple[int, int]]] = {}
    for top in range(0, height, period):
        band = np.stack(sheet.cropped(top, 0, period, width))
        for left in range(0, width, period):
            square = band[:, :, left : left + period]
            places.setdefault((square.tobytes(), square.shape[2]), []).append((left, top))
    under: list[Item] = []
    over: list[Item] = []
    for points in places.values():
        part = sheet.cropped(points[0][1], points[0][0], period, period)
        for layer, items in (under, _fills(part)), (over, _marks(part)):
            layer += [Placed(Drawing(period, period, items), points)] if items else []
    return under, over


def _runs(mask: Array) -> tuple[Array, Array, Array]:
    """The row, start and end of each run of true cells."""
    rows, columns = np.nonzero(np.diff(mask, prepend=False, append=False, axis=1))
    return rows[::2], columns[::2], columns[1::2]


def run_boxes(mask: Array) -> Array:
    y, start, stop = _runs(mask)
    return np.stack([start, y, stop - start, np.ones_like(y)], axis=1)


def _fills(sheet: Sheet) -> list[Item]:
    masks = {_BLOCK_GREY: sheet.fill == _BLOCK, SHADE: sheet.fill == _SHADED}
    return [Rects(run_boxes(mask), colour) for colour, mask in masks.items() if mask.any()]


def _marks(sheet: Sheet) -> list[Item]:
    y, left, right = _runs(sheet.below == 1)
    x, top, bottom = _runs(sheet.right.T == 1)
    walls = np.concatenate(
        [np.stack([left, y + 1, right, y + 1], axis=1), np.stack([x + 1, top, x + 1, bottom], axis=1)]
    )
    y, x = np.nonzero((sheet.across >= 0) | (sheet.down >= 0))
    strokes = Lines(walls, INK, THICK), Lines(np.stack([x, y, x + 1, y + 1], axis=1), INK, THIN)
    items: list[Item] = [lines for lines in strokes if np.size(lines.segments)]
    dark = sheet.fill == _SHADED
    for numbers, centre, size, bold in (
        (sheet.clue, (0.5, 0.5), 0.68, True),
        (sheet.corner, (0.45, 0.47), 0.6, True),
        (sheet.across, (0.7, 0.28), 0.42, True),
        (sheet.down, (0.3, 0.74), 0.42, True),
        (sheet.digit, (0.5, 0.5), 0.7, False),
    ):
        rows, columns = np.nonzero(numbers != NO_CLUE)
        found = numbers[rows, columns]
        styles = np.searchsorted([100, 1000], found, "right") * 2 + dark[rows, columns]
        for style in np.unique(styles).tolist():
            chosen, shrink = styles == style, (1, 0.7, 0.5)[style // 2]
            words = np.where(found[chosen] == QUESTION_MARK, "?", found[chosen].astype(str)).tolist()
            points = np.stack([columns[chosen], rows[chosen]], axis=1) + centre
            items.append(Texts(points, words, size * shrink, PAPER if style % 2 else INK, bold=bold))
    return items
