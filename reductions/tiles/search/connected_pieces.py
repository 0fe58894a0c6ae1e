"""Keeps together, in a draft, what must be connected on a board.

A mask is one piece in each tile, and touches that of both earlier neighbours. A loop has two masks, its inside and
its outside, and each runs through a tile as a stripe. The frame joins the inner stripes on the left.

    ##########      The top row is inside, so a piece of the inside may hang on the tile below.
    ##...#####
    .......#..
    ..##......

With rooms, any cell can be given either paint, so there are too many pieces to cut them off one by one. There each
cell of the mask must have a short path to an earlier one, and the top and the left of the frame join them all.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from reductions.puzzles.solve.connectivity import cut_apart
from reductions.support.grid import Array, count_around, label
from reductions.support.sat import FALSE, TRUE, Values
from reductions.tiles.search.drafts import Draft
from reductions.tiles.search.single_gates import SearchGates

_SMALL_PIECES = (1, 1), (1, 2), (2, 1)  # the commonest that lie apart, which are ruled out in advance
_WAYS_BACK = (
    [(-1, 0)], [(0, -1)], [(0, 1), (-1, 1)], [(0, 1), (0, 2), (-1, 2)], [(1, 0), (1, -1), (1, -2), (0, -2)],
)  # fmt: skip
"""Paths from a cell to one that comes before it in reading order."""


class Pieces:
    def __init__(self, gates: SearchGates, draft: Draft, masks: list[Array]) -> None:
        self.gates = gates
        self.is_frame = draft.is_frame
        inside = list(draft.fillings[:, 0]) if draft.template.problem.has_loop else []
        has_rooms = draft.template.problem.has_rooms and not inside
        if draft.is_frame:
            outside = [np.pad(-mask, 1, constant_values=TRUE) for mask in inside]
            before_the_tiles = np.indices(draft.own.shape).min(axis=0) < draft.start
            rims = [np.where(before_the_tiles, mask, FALSE) for mask in masks if has_rooms]
            self.masks = {"whole": masks + inside + outside + rims}
            return
        if has_rooms:
            self.masks = {}
            for mask in masks:
                self._lead_to_earlier_cells(draft, mask)
            return
        for mask in masks:
            self._touch_earlier_tiles(draft, mask)
        self.masks = {
            "whole": [mask[draft.picture] for mask in masks],
            "inside": [mask[draft.picture] for mask in inside],
            "outside": [-mask[draft.picture] for mask in inside],
        }
        for mask in self.masks["inside"]:
            gates.clauses += [[literal] for literal in (*mask[0].tolist(), *(-mask[-1, [0, -1]]).tolist())]
        for shape, corner in product(_SMALL_PIECES, product(range(draft.size), repeat=2)):
            piece = np.zeros((draft.size, draft.size), bool)
            piece[corner[0] : corner[0] + shape[0], corner[1] : corner[1] + shape[1]] = True
            self._forbid(piece)

    def _lead_to_earlier_cells(self, draft: Draft, mask: Array) -> None:
        """A path keeps within the tile, but for a last step up or to the left."""
        end = draft.start + draft.size
        for cell in np.argwhere(draft.own):
            ways = [cell + way for way in _WAYS_BACK]
            ways = [way for way in ways if way.max() < end and way[:-1].min(initial=end) >= draft.start]
            self.gates.require([-int(mask[*cell]), *(self.gates.conjunction(mask[*way.T].tolist()) for way in ways)])

    def _touch_earlier_tiles(self, draft: Draft, mask: Array) -> None:
        overlap = draft.size - int(draft.own.any(axis=0).sum())
        for turned in mask, mask.T:
            pairs = turned[[draft.start - 1 + overlap, draft.start], draft.picture[1]]
            self.gates.require(map(self.gates.conjunction, pairs.T.tolist()))

    def cut(self, values: Values) -> bool:
        """Add clauses against each piece that lies apart, and say whether there was one."""
        found = False
        for role, masks in self.masks.items():
            for mask in masks:
                parts, count = label(values(mask))
                pieces = [parts == number for number in range(1, count + 1)]
                apart = [] if self.is_frame else [piece for piece in pieces if not _is_anchored(role, piece)]
                for piece in apart:
                    self._forbid(piece)
                found |= bool(apart) or (role == "whole" and cut_apart(self.gates.sat, values(mask), mask))
        return found

    def _forbid(self, piece: Array) -> None:
        """In every filling, and for every mask in which it would be wrong."""
        rim = (count_around(piece) > 0) & ~piece
        for role, masks in self.masks.items():
            for mask in () if _is_anchored(role, piece) else masks:
                self.gates.require([-self.gates.disjunction(mask[piece].tolist()), *mask[rim].tolist()])


def _is_anchored(role: str, piece: Array) -> bool:
    if role == "inside":
        return bool(piece[0].all() or piece[-1].any())
    if role == "outside":
        return bool(piece[-1, 0] and piece[-1, -1])
    return bool(piece[0].any() and piece[:, 0].any())
