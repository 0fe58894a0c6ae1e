"""A gadget and its fillings, drawn as they look in a board: the tile is stamped among free ends and cut out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from gadgets.pictures import Picture
from gadgets.relations import TruthRow
from gadgets.tiles import BLANK, Tile, TileSet
from reductions.constructions.registry import design_of, stamper_of
from reductions.formats.pictures import marks
from reductions.formats.pictures.drawing import (
    FAULT,
    INK,
    PAPER,
    Drawing,
    Item,
    Rects,
    Segments,
    Texts,
    captioned,
    colour_of,
    in_grey,
    in_rows,
)
from reductions.formats.pictures.printed_board import THICK, draw_printout, outline, run_boxes
from reductions.puzzles.board.printout import Printout
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Board, Solution
from reductions.support.grid import Array, Cell
from reductions.tiles.stamper import MIDDLE, NEIGHBOURS, Stamper

_RIM = 1  # cells of the neighbours that are shown, for the clues and ports that lie across the seam


def truth_row_text(tile: Tile, row: TruthRow) -> str:
    """The caption of a filling: its truth row, as in `E=0 W=1`, or as bare digits if the ports have no sides."""
    by_side = " ".join(f"{side}={value}" for side, value in zip(tile.ports, row))
    return by_side or "".join(map(str, row)) or "filled"


def draw_gadgets(tiles: TileSet, chosen: Sequence[Tile] = (), colour: bool = True) -> Drawing:
    """Some tiles of a set, or all, one below the other."""
    shown = chosen or (*tiles.listed, *tiles.pieces.values())
    return in_rows([draw_gadget(tiles, tile, colour) for tile in shown], 1, 2)


def draw_gadget(tiles: TileSet, tile: Tile, colour: bool = True) -> Drawing:
    """The empty tile, then each filling with its port values."""
    empty = draw_tile(tiles, tile, colour=colour)
    size = max(empty.height / 15, 0.7)
    panels = [captioned(empty, tile.label, size)]
    for row, filling in zip(tile.rows, tile.fillings):
        panels.append(captioned(draw_tile(tiles, tile, filling, row, colour), truth_row_text(tile, row), size))
    drawing = in_rows(panels, 3 if len(panels) in (5, 6) else 4, size)
    return drawing if colour else in_grey(drawing)


def draw_frame(stamper: Stamper) -> Drawing:
    """Show a set's frame, by the board of one blank, empty and solved."""
    codes = np.array([[BLANK]])
    puzzle = stamper.board(codes)
    solution = Solution(puzzle, stamper.solution(codes, np.zeros_like(codes)))
    printouts = puzzle.printout(), puzzle.printout(solution.cells)
    pictures = [draw_printout(printout, dots=puzzle.answer.between_dots) for printout in printouts]
    return in_rows([picture.drawing().padded(0.5) for picture in pictures], 2, 1)


def _signal_tint(answers: list[Array], offset: int) -> list[Item]:
    """Marks the cells that differ between a tile's fillings."""
    if not answers:
        return []
    varies = (np.array(answers) != answers[0]).any(axis=0)
    if not varies.any():
        return []
    return [Rects(run_boxes(np.pad(varies, offset)), colour_of(1), 0.35)]


def draw_tile(
    tiles: TileSet, tile: Tile, filling: Picture | None = None, row: TruthRow | None = None, colour: bool = False
) -> Drawing:
    """One tile, empty or filled. A square one has its ports named, and a faded rim of its neighbours.

    Args:
        tiles: the set that it belongs to.
        tile: a square tile, or a piece of a construction that has none.
        filling: what to fill in. It need not be a stored one.
        row: the truth row for which the neighbours are filled in. By default it is the tile's first.
        colour: whether to tint the cells that differ between the tile's fillings.
    """
    tinted = range(len(tile.fillings) if colour else 0)
    if tile.name in tiles.pieces:
        piece = partial(design_of(tiles).piece, tiles, tile)
        puzzle, cells = piece(filling)
        tint = _signal_tint([piece(tile.fillings[index]).answer for index in tinted], 0)
        return draw_printout(puzzle.printout(cells)).marked(tint).drawing().padded(0.2)
    stamper = stamper_of(tiles)
    side = stamper.size
    whole = side + 2 * _RIM
    tint = _signal_tint([stamper.shown(tile, index) for index in tinted], _RIM)
    printout = _tile_printout(stamper, tile, filling, row)
    drawing = draw_printout(printout, framed=False, dots=stamper.kind.answer.between_dots).marked(tint).drawing()
    near = _RIM - THICK / 2
    drawing.items.append(_veil(drawing, near, near, whole - near, whole - near))
    size = max(side / 14, 0.6)
    to_name = whole / 2 + 0.7 * size  # from the middle to a port's name
    for port in tile.ports:
        down, right = (index - middle for index, middle in zip(NEIGHBOURS[port], MIDDLE))
        x, y = whole / 2 + right * to_name, whole / 2 + down * to_name
        drawing.items.append(Texts([(x, y)], [port], size, INK, bold=True))
    return drawing.padded(1.3 * size)


def _veil(drawing: Drawing, left: float, top: float, right: float, bottom: float) -> Rects:
    """Fades all that lies outside a box, print and ground alike."""
    above = (0, 0, drawing.width, top)
    below = (0, bottom, drawing.width, drawing.height - bottom)
    beside = [(0, top, left, bottom - top), (right, top, drawing.width - right, bottom - top)]
    return Rects([above, below, *beside], PAPER, 0.5)


def draw_among_neighbours(
    board: Puzzle | Solution, corner: Cell, size: int, margin: int, labels: Sequence[Sequence[str]]
) -> Drawing:
    """Show a fault that a proof found: a board with one square outlined.

    Args:
        board: the board, filled in or not.
        corner: the square's top left cell.
        size: its side, in cells.
        margin: how many cells beyond it were looked at. The rest is faded.
        labels: the names of the tiles, by row. They are written under the board.
    """
    puzzle, cells = Board.of(board)
    picture = draw_printout(puzzle.printout(cells), dots=puzzle.answer.between_dots)
    top, left = (place + puzzle.header for place in corner)
    square = marks.contour(puzzle, np.ones((size, size), bool)) + np.tile((left, top), 2)
    glow = Segments(outline(left, top, size, size), FAULT, 3 * THICK, opacity=0.3)
    drawing = picture.marked([glow, Segments(square, FAULT, marks.widest_line(puzzle))]).drawing()
    seen = np.array([left - margin, top - margin, left + size + margin, top + size + margin])
    drawing.items.append(_veil(drawing, *seen.clip(0, [drawing.width, drawing.height] * 2)))
    type_size = max(drawing.width / 40, 0.5)
    for names in labels:
        drawing = captioned(drawing, "  |  ".join(names), type_size)
    return drawing.padded(1)


def _tile_printout(stamper: Stamper, tile: Tile, filling: Picture | None, row: TruthRow | None) -> Printout:
    """The printout of a tile and a rim round it, cut from a board on which it stands among free ends."""
    codes = stamper.among_ends(tile)
    puzzle = stamper.board(codes)
    cells = np.zeros(puzzle.extent, np.uint8)
    if filling and all(part.fillings for part in (*stamper.used(codes)[0], stamper.frame)):
        cells = stamper.solution_among_ends(tile, row or tile.rows[0])
    if filling:
        cells[stamper.window(*MIDDLE)] = stamper.answer_in(filling)[: stamper.size, : stamper.size]
    top, left = (place + puzzle.header - _RIM for place in stamper.corner(*MIDDLE))
    side = stamper.size + 2 * _RIM
    printout = puzzle.printout(cells).cropped(top, left, side, side)
    printout.right[:, -1] = printout.below[-1] = 0  # no walls along the cut
    return printout
