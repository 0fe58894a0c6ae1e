"""The moving places of a board, as data for a page.

A *moving place* is a cell or an edge whose value depends on the assignment. A *look* is the drawing of one in one
state. The looks are drawn here, and the page puts one on each place.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np

from reductions.formats.pictures.looks import UNKNOWN, PlaceState, state_items
from reductions.formats.pictures.marks import frame_look
from reductions.formats.pictures.signals import SignalBoard
from reductions.formats.pictures.svg import definitions
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.grid import Array
from reductions.teaching.dials import Dial

_CURSOR = "#c2007a"
_OFF_THE_WIRE = 20  # how much longer a way is that leads over the parts of others
_LAST_ARRIVAL = 0.9  # on a variable's wire. The places of clauses and crossings follow, at 1


class Looks:
    """Collects and numbers the looks that the boards of one page need, so that each is drawn once.

    A *family* is the looks of one place: that for an unknown value, and then one for each value.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._states: dict[PlaceState, int] = {}
        self.families: dict[tuple[int, ...], int] = {}

    def places(self, board: SignalBoard) -> list[list[int]]:
        """Number the looks of a board's moving places. For each place, return x, y, its owner and its family."""
        values = range(UNKNOWN, self.puzzle.answer.highest + 1)
        states = np.stack([board.states(np.full(len(board.places), value)) for value in values], axis=1)
        families = [self._family(of_place) for of_place in states.tolist()]
        rows: list[list[int]] = np.c_[board.corners, board.signal.owner[board.moving], families].astype(int).tolist()
        return rows

    def _family(self, states: list[list[int]]) -> int:
        """The number of the family with these states. States and families that are new get the next numbers."""
        looks = tuple(self._states.setdefault(PlaceState(*state), len(self._states)) for state in states)
        return self.families.setdefault(looks, len(self.families))

    def markup(self) -> str:
        """The SVG definitions of the looks so far, and of the cursor. Call it after the last call of `places`."""
        looks = {f"look{n}": state_items(self.puzzle, state, "currentColor") for state, n in self._states.items()}
        cursors = {
            f"cursor{plane}": frame_look(self.puzzle, plane, _CURSOR) for plane in range(len(self.puzzle.answer.sites))
        }
        return definitions({**looks, **cursors})


def spelt(values: Array) -> str:
    """The values as a string, with a digit for each, or ? if it is unknown."""
    return "".join("?" if value == UNKNOWN else str(value) for value in values.tolist())


def tabulated(values: Array, dials: Sequence[Dial]) -> tuple[list[int], str]:
    """Shorten a function of the setting to a table over just the dials that it depends on.

    Args:
        values: one for each setting, in the order of `every_assignment`.
        dials: all of them.

    Returns:
        The indices of the dials that matter, and the value at each setting of those, in the same order.
    """
    table = values.reshape([len(dial.positions) for dial in dials], order="F")
    relevant = [axis for axis in range(table.ndim) if np.ptp(table, axis).any()]
    selection = tuple(slice(None) if axis in relevant else 0 for axis in range(table.ndim))
    return relevant, spelt(table[selection].ravel("F"))


def signal_data(board: SignalBoard, painted: Array, dials: Sequence[Dial], looks: Looks) -> dict[str, Any]:
    """What a page needs to show each moving place at each setting.

    `painted` has the board's answer at each setting. A *pattern* is one place's values at all settings. Many places
    have the same, so each pattern is stored once.
    """
    patterns: dict[bytes, int] = {}
    values = np.array([board.values_in(cells) for cells in painted])
    columns = np.ascontiguousarray(values.T, np.uint8)
    pattern_of = [patterns.setdefault(column.tobytes(), len(patterns)) for column in columns]
    return {
        "places": looks.places(board),
        "owners": [{"tags": board.signal.tags(owner), "colour": owner.colour()} for owner in board.signal.owners],
        "patterns": [tabulated(np.frombuffer(pattern, np.uint8), dials) for pattern in patterns],
        "patternOf": pattern_of,
        "arrival": _arrival(board).round(2).tolist(),
    }


def _arrival(board: SignalBoard) -> Array:
    """When the animation of a flip reaches each place, from 0 to 1.

    It sets out from the wire's place nearest to the border. The others follow at even intervals, by their distance
    along the wire, or by Manhattan distance where no path is drawn.
    """
    signal = board.signal
    points = board.puzzle.answer.centres(board.places)
    graph: nx.Graph[tuple[float, ...]] = nx.Graph()
    for owner, lines in signal.paths.items():
        graph.add_edges_from(((line[:2], line[2:]) for line in lines), owner=owner)
    arrival = np.ones(len(points))
    for number, owner in enumerate(signal.owners):
        own = signal.owner[board.moving] == number
        if not owner.variable or not own.any():
            continue
        wire = points[own]
        to_border = np.minimum(wire, board.puzzle.shape[::-1] - wire).min(axis=1)
        start = wire[to_border.argmin()]
        distances = np.abs(wire - start).sum(axis=1)
        if tuple(start) in graph:
            for first, second, edge in graph.edges(data=True):
                penalty = 1 if edge["owner"] == owner else _OFF_THE_WIRE
                edge["weight"] = np.hypot(*np.subtract(first, second)) * penalty
            lengths = nx.single_source_dijkstra_path_length(graph, tuple(start))
            distances = np.array([lengths.get(tuple(point), manhattan) for point, manhattan in zip(wire, distances)])
        ranks = distances.argsort(kind="stable").argsort()
        arrival[own] = _LAST_ARRIVAL * ranks / max(len(ranks) - 1, 1)
    return arrival
