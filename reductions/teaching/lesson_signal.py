"""The moving places of a board, as data. The page puts a look on each; the looks are drawn here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np

from reductions.formats.pictures.looks import UNKNOWN, State, state_items
from reductions.formats.pictures.marks import frame_look
from reductions.formats.pictures.signals import SignalBoard
from reductions.formats.pictures.svg import definitions
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.grid import Array
from reductions.teaching.dials import Dial

_CURSOR = "#c2007a"
_OFF_THE_WIRE = 20  # how much longer a way is that leads over the parts of others


class Looks:
    """Shared by all boards of a page. A family has the look of a place when it is unknown, and for each value."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._states: dict[State, int] = {}
        self.families: dict[tuple[int, ...], int] = {}

    def places(self, board: SignalBoard) -> list[list[int]]:
        """For each moving place: x, y, its owner's number, and its family's."""
        values = range(UNKNOWN, self.puzzle.answer.highest + 1)
        states = np.stack([board.states(np.full(len(board.places), value)) for value in values], axis=1)
        families = [self._family(of_place) for of_place in states.tolist()]
        rows: list[list[int]] = np.c_[board.corners, board.signal.owner[board.moving], families].astype(int).tolist()
        return rows

    def _family(self, states: list[list[int]]) -> int:
        looks = tuple(self._states.setdefault(State(*state), len(self._states)) for state in states)
        return self.families.setdefault(looks, len(self.families))

    def markup(self) -> str:
        looks = {f"look{n}": state_items(self.puzzle, state, "currentColor") for state, n in self._states.items()}
        cursors = {
            f"cursor{plane}": frame_look(self.puzzle, plane, _CURSOR) for plane in range(len(self.puzzle.answer.sites))
        }
        return definitions({**looks, **cursors})


def spelt(values: Array) -> str:
    """A character for each value."""
    return "".join("?" if value == UNKNOWN else str(value) for value in values.tolist())


def tabulated(values: Array, dials: Sequence[Dial]) -> tuple[list[int], str]:
    """From a value for each setting: the dials that it depends on, and its value for each setting of those."""
    table = values.reshape([len(dial.positions) for dial in dials], order="F")
    read = [axis for axis in range(table.ndim) if np.ptp(table, axis).any()]
    return read, spelt(table[tuple(slice(None) if axis in read else 0 for axis in range(table.ndim))].ravel("F"))


def signal_data(board: SignalBoard, painted: Array, dials: Sequence[Dial], looks: Looks) -> dict[str, Any]:
    """`painted` has the answer for each assignment. Few places differ from all others, so they share patterns."""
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
    """When a flip reaches each place, from 0 to 1. It sets out from the wire's place nearest to the border."""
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
        start = points[own][np.minimum(points[own], board.puzzle.shape[::-1] - points[own]).min(axis=1).argmin()]
        ways = np.abs(points[own] - start).sum(axis=1)
        if tuple(start) in graph:
            for first, second, edge in graph.edges(data=True):
                edge["weight"] = np.hypot(*np.subtract(first, second)) * (
                    1 if edge["owner"] == owner else _OFF_THE_WIRE
                )
            lengths = nx.single_source_dijkstra_path_length(graph, tuple(start))
            ways = np.array([lengths.get(tuple(point), way) for point, way in zip(points[own], ways)])
        arrival[own] = 0.9 * ways.argsort(kind="stable").argsort() / max(len(ways) - 1, 1)
    return arrival
