"""Tests a tile set on a few small whole boards, which the solver solves from the rules.

This proves nothing. It shares no reasoning with the window proof, so it catches a set that the proof passed wrongly.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np

from gadgets.tiles import BLANK, Tile, port_state
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.solve.default import solutions
from reductions.support.errors import plural, rules_text
from reductions.support.grid import Array
from reductions.tiles.proof.evidence import Fault
from reductions.tiles.stamper import Stamper

_BLANK_SHAPES = (1, 1), (2, 2)
_MIXED_SHAPES = (1, 3), (3, 1), (2, 3)
BOARDS = len(_BLANK_SHAPES + _MIXED_SHAPES)


def trial_faults(stamper: Stamper) -> Iterator[Fault]:
    """A fault for each trial board whose solutions are not those that its tiles' stored fillings give."""
    rng = Random(0)
    tiles = list(stamper.tiles.tiles.values())
    plans = [np.full(shape, BLANK) for shape in _BLANK_SHAPES]
    plans += [_random_plan(tiles, shape, rng) for shape in _MIXED_SHAPES]
    for without in stamper.tiles.variants:
        for codes in plans:
            if cause := _miscount(stamper, codes, without):
                rows = (" ".join(stamper.tiles.tiles[code].label for code in row) for row in codes.tolist())
                yield Fault(f"the board of the tiles {' / '.join(rows)} {cause} ({rules_text(without)})")


def _miscount(stamper: Stamper, codes: Array, without: frozenset[str]) -> str:
    """How the solutions of one board differ from the intended ones, in words. Empty if they do not."""
    board = stamper.board(codes, without)
    squares = [stamper.tiles.tiles[code] for code in codes.flat]
    choices = _matching_rows(squares, codes.shape[1])
    wanted = [Solution(board, stamper.solution(codes, np.reshape(states, codes.shape))) for states in choices]
    found = list(islice(solutions(board), len(wanted) + 1))
    if len(found) > len(wanted):
        return f"has more than {plural(len(wanted), 'solution')} and should have {len(wanted)}"
    if len(found) < len(wanted):
        return f"has {plural(len(found), 'solution')} and should have {len(wanted)}"
    if set(found) != set(wanted) or any(solution.violations() for solution in wanted):
        return "has other solutions than the stored fillings give"
    return ""


def _matching_rows(squares: Sequence[Tile], width: int) -> list[list[int]]:
    """Each choice of a truth row for every square in which neighbours agree, as port states in reading order."""

    def fits(earlier: list[int], row: int) -> bool:
        """Whether the next square's truth row agrees with those chosen so far. All are given by their index."""
        index = len(earlier)
        tile = squares[index]
        neighbours = {"N": (index - width, "S"), "W": (index - 1, "E")}
        return all(
            tile.value(row, side) == squares[other].value(earlier[other], facing)
            for side, (other, facing) in neighbours.items()
            if side in tile.ports
        )

    choices: list[list[int]] = [[]]
    for tile in squares:
        choices = [[*earlier, row] for earlier in choices for row in range(len(tile.rows)) if fits(earlier, row)]
    return [[port_state(tile.ports, tile.rows[row]) for tile, row in zip(squares, rows)] for rows in choices]


def _random_plan(tiles: list[Tile], shape: tuple[int, int], rng: Random) -> Array:
    """The codes of a random plan whose ports meet, found by backtracking. Blanks are tried last, and always fit."""
    height, width = shape
    rng.shuffle(tiles)
    by_ports = {frozenset(tile.ports): tile for tile in tiles}
    by_ports |= {frozenset(tile.ports): tile for tile in tiles if tile.role == "end"}  # so that it has solutions

    def completed(placed: list[Tile]) -> list[Tile] | None:
        row, column = divmod(len(placed), width)
        if row == height:
            return placed
        entering = {"N": row > 0 and "S" in placed[-width].ports, "W": column > 0 and "E" in placed[-1].ports}
        at_edge = {"S": row == height - 1, "E": column == width - 1}
        off_board = [side for side in at_edge if at_edge[side]]
        for ports in sorted(by_ports, key=lambda ports: (not ports, rng.random())):
            fits = all((side in ports) == enters for side, enters in entering.items()) and ports.isdisjoint(off_board)
            if fits and (whole := completed([*placed, by_ports[ports]])):
                return whole
        return None

    return np.reshape([tile.code for tile in completed([]) or ()], shape)
