"""A gadget and its fillings, drawn as they look in a board: the tile is stamped among free ends and cut out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import gadgets
from gadgets.heyawake import numbers_of
from gadgets.stamping import shaded
from gadgets.tiles import BLANK, NO_CLUE, SIDES, Array, Picture, Tile, TileSet, characters, port_state, relation_code
from reductions.pictures.boards import THICK, Sheet, draw_sheet, header_size, run_boxes, sheet_of
from reductions.pictures.drawing import INK, PAPER, Drawing, Item, Rects, Texts, captioned, colour_of, in_rows
from reductions.puzzles import PUZZLES

_NEIGHBOURS = {"N": (0, 1), "E": (1, 2), "S": (2, 1), "W": (1, 0)}
_RIM = 1  # cells of the neighbours that are shown, for the clues and ports that lie across the seam


def state_text(tile: Tile, row: tuple[int, ...]) -> str:
    return " ".join(f"{side}={value}" for side, value in zip(tile.ports, row)) or "".join(map(str, row)) or "filled"


def draw_gadgets(tiles: TileSet, chosen: Sequence[Tile] = (), colour: bool = True) -> Drawing:
    """Some tiles of a set, or all, one below the other."""
    shown = chosen or (*tiles.listed, *tiles.pieces.values())
    return in_rows([draw_gadget(tiles, tile, colour) for tile in shown], 1, 2)


def draw_gadget(tiles: TileSet, tile: Tile, colour: bool = True) -> Drawing:
    """The empty tile, then each filling with its port values."""
    size = max(len(tile.picture) / 11, 0.7)
    panels = [captioned(draw_tile(tiles, tile, colour=colour), tile.label, size)]
    for row, filling in zip(tile.rows, tile.fillings):
        panels.append(captioned(draw_tile(tiles, tile, filling, row, colour), state_text(tile, row), size))
    return in_rows(panels, 3 if len(panels) in (5, 6) else 4, size)


def _signal_tint(answers: list[Array], offset: int) -> list[Item]:
    """Marks the cells that differ between a tile's fillings."""
    if not answers or not (varies := (np.array(answers) != answers[0]).any(axis=0)).any():
        return []
    return [Rects(run_boxes(np.pad(varies, offset)), colour_of(1), 0.35)]


def draw_tile(
    tiles: TileSet, tile: Tile, filling: Picture | None = None, row: tuple[int, ...] | None = None, colour: bool = False
) -> Drawing:
    tinted = range(len(tile.fillings) * colour)
    if tile.name in tiles.pieces:
        tint = _signal_tint([shaded(tile.fillings[index]) for index in tinted], 0)
        return draw_sheet(_piece_sheet(tile, filling), tint).padded(0.2)
    sheet, side = _tile_sheet(tiles, tile, filling, row), len(tile.picture)
    tint = _signal_tint([gadgets.stamper_for(tiles).shown(tile, index) for index in tinted], _RIM)
    drawing, whole = draw_sheet(sheet, tint, framed=False), side + 2 * _RIM
    near, far = _RIM - THICK / 2, whole - _RIM + THICK / 2
    veil = [(0, 0, whole, near), (0, far, whole, near), (0, near, near, far - near), (far, near, near, far - near)]
    drawing.items.append(Rects(veil, PAPER, 0.5))
    size = max(side / 14, 0.6)
    for port in tile.ports:
        y, x = (whole / 2 + (place - 1) * (whole / 2 + 0.7 * size) for place in _NEIGHBOURS[port])
        drawing.items.append(Texts([(x, y)], [port], size, INK, bold=True))
    return drawing.padded(1.3 * size)


def _tile_sheet(tiles: TileSet, tile: Tile, filling: Picture | None, row: tuple[int, ...] | None) -> Sheet:
    stamper, values = gadgets.stamper_for(tiles), row or tile.rows[0]
    codes, states = np.full((3, 3), BLANK), np.zeros((3, 3), int)
    codes[1, 1], states[1, 1] = tile.code, port_state(tile.ports, values)
    for side, value in zip(tile.ports, values):
        facing = SIDES[SIDES.index(side) ^ 2]
        if (end := relation_code(facing, [(0,), (1,)])) in tiles.tiles:
            codes[_NEIGHBOURS[side]], states[_NEIGHBOURS[side]] = end, port_state(facing, [value])
    puzzle = PUZZLES[tiles.puzzle](without=(), **stamper.board(codes))
    start, cells = stamper.origin + tiles.pitch, None
    if filling is not None:
        complete = all(part.fillings for part in (*stamper.used(codes)[0], *tiles.pieces.values()))
        cells = stamper.solution(codes, states).astype(np.uint8) if complete else np.zeros(puzzle.shape, np.uint8)
        own = stamper.shown(replace(tile, rows=(values,), fillings=(filling,)), 0)
        cells[start : start + len(own), start : start + len(own)] = own
    corner, size = start + header_size(puzzle) - _RIM, len(tile.picture) + 2 * _RIM
    sheet = sheet_of(puzzle, cells).cropped(corner, corner, size, size)
    sheet.right[:, -1] = sheet.below[-1] = 0
    return sheet


def _piece_sheet(piece: Tile, filling: Picture | None) -> Sheet:
    """A piece of a frame or of a wire grid is lettered rooms, perhaps with numbers."""
    kind, letters, numbers = PUZZLES[piece.puzzle], characters(piece.picture), numbers_of(piece)
    layers = {"regions": letters, "clues": np.array([[numbers.get(c, NO_CLUE) for c in row] for row in piece.picture])}
    puzzle = kind(without=(), **{name: layers[name] for name in kind.layer_names})
    return sheet_of(puzzle, None if filling is None else shaded(filling))
