"""A tile's truth table, counted on a whole board: the tile among free ends, solved from the rules.

This proves nothing about other neighbours. It works out missing fillings, and it confirms a fault.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, product

import numpy as np

from gadgets.tiles import BLANK, OPPOSITE, SIDES, Tile, end_code
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.solve.default import solutions
from reductions.support.errors import rules_text
from reductions.support.grid import Array
from reductions.tiles.proof.alone import with_fillings_found_alone
from reductions.tiles.proof.evidence import MOST_FILLINGS, Exhibit, Fault, FaultError, Filling, FillingTable
from reductions.tiles.stamper import MIDDLE, NEIGHBOURS, Stamper

_Ends = Mapping[str, list[Array]]
"""For the side of a free end's port: what the end shows for 0 and for 1."""
_MARGIN_SHOWN = 3


def _solved(stamper: Stamper, codes: Array, without: frozenset[str], most: int = MOST_FILLINGS) -> list[Solution]:
    return list(islice(solutions(stamper.board(codes, without)), most))


def _shown(stamper: Stamper, solution: Solution, square: tuple[int, int]) -> Array:
    return stamper.kind.answer.cells(solution.puzzle.completed(solution.cells))[stamper.window(*square)]


def _stored_ends(stamper: Stamper) -> dict[str, list[Array]]:
    ends = {side: stamper.tiles.tiles.get(end_code(side)) for side in SIDES}
    return {
        side: [stamper.shown(end, end.rows.index((value,))) for value in (0, 1)]
        for side, end in ends.items()
        if end and end.fillings
    }


def _can_read(ends: _Ends, tile: Tile) -> bool:
    facing = [ends.get(OPPOSITE[side]) for side in tile.ports]
    return all(shown and not np.array_equal(shown[0], shown[1]) for shown in facing)


def _table(stamper: Stamper, tile: Tile, found: list[Solution], ends: _Ends) -> FillingTable:
    fillings = []
    for solution in found:
        row = []
        for side in tile.ports:
            shown = _shown(stamper, solution, NEIGHBOURS[side])
            row += [value for value in (0, 1) if np.array_equal(shown, ends[OPPOSITE[side]][value])]
        picture = stamper.filling(tile, solution.puzzle.completed(solution.cells), stamper.corner(*MIDDLE))
        fillings.append(Filling(tuple(row) if len(row) == len(tile.ports) else None, picture))
    return FillingTable(tile, rules_text(found[0].puzzle.without if found else stamper.tiles.variants[0]), fillings)


def _faults(stamper: Stamper, table: FillingTable, found: list[Solution]) -> list[Fault]:
    """Those of a table, each with the board on which it shows."""
    codes = stamper.among_ends(table.tile)
    labels = tuple(tuple(stamper.tiles.tiles[code].label for code in row) for row in codes.tolist())
    boards = {filling.picture: solution for filling, solution in zip(table.fillings, found)}
    faults = []
    for fault in list(table.faults()) or table.stored_faults(stamper):
        board = boards.get(fault.filling or ()) or stamper.board(codes)
        faults.append(
            fault._replace(exhibit=Exhibit(board, stamper.corner(*MIDDLE), stamper.size, _MARGIN_SHOWN, labels))
        )
    return faults


def table_faults(stamper: Stamper, tile: Tile) -> list[Fault]:
    """What is wrong with a tile among free ends. Nothing is, if the set has no ends that could tell."""
    ends = _stored_ends(stamper)
    for without in stamper.tiles.variants if _can_read(ends, tile) else ():
        found = _solved(stamper, stamper.among_ends(tile), without)
        table = _table(stamper, tile, found, ends)._replace(setting=rules_text(without))
        if faults := _faults(stamper, table, found):
            return faults
    return []


def worked_out(stamper: Stamper, tile: Tile) -> Tile | None:
    """A picture with the rows and fillings that it has among free ends. None unless each row has just one."""
    ends = _stored_ends(stamper)
    if not _can_read(ends, tile):
        return None
    stamper = Stamper(stamper.kind, replace(stamper.tiles, symmetries=(), listed=(tile, *stamper.tiles.tiles.values())))
    found = _solved(stamper, stamper.among_ends(tile), stamper.tiles.variants[0], 2 ** len(tile.ports) + 1)
    table = _table(stamper, tile, found, ends)
    rows = tuple(sorted(row for row, count in table.counts.items() if count == 1))
    return table._replace(tile=replace(tile, rows=rows)).filled() if len(rows) == len(found) > 0 else None


def _possible_ends(stamper: Stamper) -> Iterator[_Ends]:
    """Two ends that face each other have two solutions. Which of them is 0 is for the other tiles to say."""
    stored = _stored_ends(stamper)
    choices = []
    for first in "ES":
        second = OPPOSITE[first]
        if {first, second} <= stored.keys() or not {end_code(first), end_code(second)} <= stamper.tiles.tiles.keys():
            continue
        end = stamper.tiles.tiles[end_code(first)]
        found = _solved(stamper, stamper.among_ends(end), stamper.tiles.variants[0])
        if len(found) != 2:
            cause = f"facing another free end, it should have 2 fillings and has {len(found)}"
            raise FaultError(Fault(cause, end))
        squares = {first: MIDDLE, second: NEIGHBOURS[first]}
        shown = {side: [_shown(stamper, solution, square) for solution in found] for side, square in squares.items()}
        choices.append([shown, {side: both[::-1] for side, both in shown.items()}])
    for chosen in product(*choices):
        yield {side: both for axis in chosen for side, both in axis.items()} | stored


def with_all_fillings(stamper: Stamper) -> Stamper:
    """The set with the fillings that it leaves out. Raises `FaultError` if a tile does not have just one a row."""
    tiles = stamper.tiles
    bare = [tile for tile in tiles.listed if not tile.fillings]
    if not bare:
        return stamper
    candidates = list(_possible_ends(stamper))
    if not all(_can_read(candidates[0], tile) for tile in bare):
        return with_fillings_found_alone(stamper)
    asked = tiles.listed if len(candidates) > 1 else bare
    found = {tile: _solved(stamper, stamper.among_ends(tile), tiles.variants[0]) for tile in asked}
    outcomes = []
    for ends in candidates:
        tables = {tile: _table(stamper, tile, found[tile], ends) for tile in asked if _can_read(ends, tile)}
        faults = [fault for tile, table in tables.items() for fault in _faults(stamper, table, found[tile])]
        outcomes.append((faults, tables))
    faults, tables = min(outcomes, key=lambda outcome: len(outcome[0]))
    if faults:
        raise FaultError(*sorted(faults, key=lambda fault: fault.tile is not tiles.tiles[BLANK]))
    listed = tuple(tile if tile.fillings else tables[tile].filled() for tile in tiles.listed)
    return Stamper(stamper.kind, replace(tiles, listed=listed))
