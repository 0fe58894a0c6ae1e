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
    """The first solutions of the board of some tiles, from the rules."""
    return list(islice(solutions(stamper.board(codes, without)), most))


def _shown(stamper: Stamper, solution: Solution, square: tuple[int, int]) -> Array:
    """The part of a solution that a square's filling would cover."""
    return stamper.kind.answer.cells(solution.puzzle.completed(solution.cells))[stamper.window(*square)]


def _stored_ends(stamper: Stamper) -> dict[str, list[Array]]:
    """What the free ends show for 0 and for 1, as far as the set has them and stores their fillings."""
    ends = {side: stamper.tiles.tiles.get(end_code(side)) for side in SIDES}
    return {
        side: [stamper.shown(end, end.rows.index((value,))) for value in (0, 1)]
        for side, end in ends.items()
        if end and end.fillings
    }


def _can_read(ends: _Ends, tile: Tile) -> bool:
    """Whether each port of a tile faces a free end whose two values look different."""
    facing = [ends.get(OPPOSITE[side]) for side in tile.ports]
    return all(shown and not np.array_equal(shown[0], shown[1]) for shown in facing)


def _table(stamper: Stamper, tile: Tile, found: list[Solution], ends: _Ends) -> FillingTable:
    """The fillings of a tile in its solutions among free ends. Their truth rows are read off the ends."""
    fillings = []
    for solution in found:
        row = []
        for side in tile.ports:
            shown = _shown(stamper, solution, NEIGHBOURS[side])
            row += [value for value in (0, 1) if np.array_equal(shown, ends[OPPOSITE[side]][value])]
        picture = stamper.filling(tile, solution.puzzle.completed(solution.cells), stamper.corner(*MIDDLE))
        fillings.append(Filling(tuple(row) if len(row) == len(tile.ports) else None, picture))
    without = found[0].puzzle.without if found else stamper.tiles.variants[0]
    return FillingTable(tile, rules_text(without), fillings)


def _faults(stamper: Stamper, table: FillingTable, found: list[Solution]) -> list[Fault]:
    """The faults of a table, each with the board on which it shows."""
    codes = stamper.among_ends(table.tile)
    labels = tuple(tuple(stamper.tiles.tiles[code].label for code in row) for row in codes.tolist())
    boards = {filling.picture: solution for filling, solution in zip(table.fillings, found)}
    faults = []
    for fault in list(table.faults()) or table.stored_faults(stamper):
        board = boards.get(fault.filling or ()) or stamper.board(codes)
        exhibit = Exhibit(board, stamper.corner(*MIDDLE), stamper.size, _MARGIN_SHOWN, labels)
        faults.append(fault._replace(exhibit=exhibit))
    return faults


def table_faults(stamper: Stamper, tile: Tile) -> list[Fault]:
    """What is wrong with a tile among free ends. Nothing is, if the set has no ends that could tell."""
    ends = _stored_ends(stamper)
    if not _can_read(ends, tile):
        return []
    for without in stamper.tiles.variants:
        found = _solved(stamper, stamper.among_ends(tile), without)
        table = _table(stamper, tile, found, ends)._replace(setting=rules_text(without))
        if faults := _faults(stamper, table, found):
            return faults
    return []


def worked_out(stamper: Stamper, tile: Tile) -> Tile | None:
    """Find out which relation a picture enforces, by solving it among free ends.

    Args:
        stamper: the set that has the ends.
        tile: the picture and its ports.

    Returns:
        The tile with the truth rows and the fillings that it has there. None if the ends cannot tell, if it has no
        filling, or if some filling has no truth row to itself.
    """
    ends = _stored_ends(stamper)
    if not _can_read(ends, tile):
        return None
    with_tile = replace(stamper.tiles, symmetries=(), listed=(tile, *stamper.tiles.tiles.values()))
    stamper = Stamper(stamper.kind, with_tile)
    one_too_many = 2 ** len(tile.ports) + 1
    found = _solved(stamper, stamper.among_ends(tile), stamper.tiles.variants[0], one_too_many)
    table = _table(stamper, tile, found, ends)
    rows = tuple(sorted(row for row, count in table.counts.items() if count == 1))
    if not found or len(rows) != len(found):
        return None
    return table._replace(tile=replace(tile, rows=rows)).filled()


def _possible_ends(stamper: Stamper) -> Iterator[_Ends]:
    """Each way in which the free ends may show their values, where the set does not store that.

    Two ends that face each other have two solutions. Which of them is 0 is for the other tiles to say.
    """
    stored = _stored_ends(stamper)
    choices = []
    for first in "ES":
        second = OPPOSITE[first]
        are_stored = first in stored and second in stored
        both_exist = end_code(first) in stamper.tiles.tiles and end_code(second) in stamper.tiles.tiles
        if are_stored or not both_exist:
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
    """Work out the fillings that a set leaves out. They are a guess until the set is proved.

    Args:
        stamper: the set, in which any tile may lack its fillings.

    Returns:
        The set in which every tile has them.

    Raises:
        FaultError: if a tile that is solved for this does not have just one filling for each of its truth rows.
    """
    tiles = stamper.tiles
    bare = [tile for tile in tiles.listed if not tile.fillings]
    if not bare:
        return stamper
    candidates = list(_possible_ends(stamper))
    if not all(_can_read(candidates[0], tile) for tile in bare):
        return with_fillings_found_alone(stamper)
    asked = tiles.listed if len(candidates) > 1 else bare  # stored fillings help to choose among the candidates
    found = {tile: _solved(stamper, stamper.among_ends(tile), tiles.variants[0]) for tile in asked}
    outcomes = []
    for ends in candidates:
        tables = {tile: _table(stamper, tile, found[tile], ends) for tile in asked if _can_read(ends, tile)}
        faults = [fault for tile, table in tables.items() for fault in _faults(stamper, table, found[tile])]
        outcomes.append((faults, tables))
    faults, tables = min(outcomes, key=lambda outcome: len(outcome[0]))
    if faults:
        blank_first = sorted(faults, key=lambda fault: fault.tile is not tiles.tiles[BLANK])
        raise FaultError(*blank_first)
    listed = tuple(tile if tile.fillings else tables[tile].filled() for tile in tiles.listed)
    return Stamper(stamper.kind, replace(tiles, listed=listed))
