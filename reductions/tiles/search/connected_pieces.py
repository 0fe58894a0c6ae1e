"""Keeps together, in a symbolic tile, what must be connected on a board.

A mask is one piece in each tile, and touches that of both earlier neighbours. A loop has two masks, its inside and
its outside, and each runs through a tile as a stripe. The frame joins the inner stripes on the left.

    ##########      The top row is inside, so a piece of the inside may hang on the tile below.
    ##...#####
    .......#..
    ..##......

With rooms, any cell can be given either value, so there are too many pieces to cut them off one by one. There each
cell of the mask must have a short path to an earlier one, and the top and the left of the frame join them all.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from reductions.puzzles.solve.connectivity import add_connectivity_cuts
from reductions.support.grid import Array, count_around, label
from reductions.support.sat import FALSE, TRUE, Values
from reductions.tiles.search.single_gates import SearchGates
from reductions.tiles.search.symbolic_tiles import SymbolicTile

_SMALL_PIECES = (1, 1), (1, 2), (2, 1)  # the commonest that lie apart, which are ruled out in advance
_WAYS_BACK = (
    [(-1, 0)], [(0, -1)], [(0, 1), (-1, 1)], [(0, 1), (0, 2), (-1, 2)], [(1, 0), (1, -1), (1, -2), (0, -2)],
)  # fmt: skip
"""Paths from a cell to one that comes before it in reading order."""


class PieceCutter:
    """States connectivity on one symbolic tile, mostly lazily: by a cut against each piece that is found apart.

    Attributes:
        masks: those that `cut` looks at, by role: "whole", or a loop's "inside" or "outside".
    """

    def __init__(self, gates: SearchGates, symbolic: SymbolicTile, masks: list[Array]) -> None:
        self.gates = gates
        self.is_frame = symbolic.is_frame
        self.masks: dict[str, list[Array]] = {}
        space = symbolic.template.space
        inside = list(symbolic.fillings[:, 0]) if space.has_loop else []
        by_paths = space.has_rooms and not inside
        if symbolic.is_frame:
            outside = [np.pad(-mask, 1, constant_values=TRUE) for mask in inside]
            before_the_tiles = np.indices(symbolic.own.shape).min(axis=0) < symbolic.start
            rims = [np.where(before_the_tiles, mask, FALSE) for mask in masks] if by_paths else []
            self.masks["whole"] = masks + inside + outside + rims
        elif by_paths:
            for mask in masks:
                self._lead_to_earlier_cells(symbolic, mask)
        else:
            self._prepare_cuts(symbolic, masks, inside)

    def _prepare_cuts(self, symbolic: SymbolicTile, masks: list[Array], inside: list[Array]) -> None:
        """Note a tile's masks, and state in advance how they meet its neighbours, and that no small piece is apart."""
        for mask in masks:
            self._touch_earlier_tiles(symbolic, mask)
        self.masks = {
            "whole": [mask[symbolic.picture] for mask in masks],
            "inside": [mask[symbolic.picture] for mask in inside],
            "outside": [-mask[symbolic.picture] for mask in inside],
        }
        for mask in self.masks["inside"]:
            top_row = mask[0].tolist()
            bottom_corners = mask[-1, [0, -1]].tolist()
            self.gates.clauses += [[literal] for literal in top_row]
            self.gates.clauses += [[-literal] for literal in bottom_corners]
        size = symbolic.size
        for (height, width), top, left in product(_SMALL_PIECES, range(size), range(size)):
            piece = np.zeros((size, size), bool)
            piece[top : top + height, left : left + width] = True
            self._forbid(piece)

    def _lead_to_earlier_cells(self, symbolic: SymbolicTile, mask: Array) -> None:
        """Demand a short path from each cell of a mask to an earlier one.

        A path keeps within the tile, but for a last step up or to the left.
        """
        end = symbolic.start + symbolic.size
        for cell in np.argwhere(symbolic.own):
            ways = [cell + way for way in _WAYS_BACK]
            ways = [way for way in ways if way.max() < end and way[:-1].min(initial=end) >= symbolic.start]
            self.gates.require([-int(mask[*cell]), *(self.gates.conjunction(mask[*way.T].tolist()) for way in ways)])

    def _touch_earlier_tiles(self, symbolic: SymbolicTile, mask: Array) -> None:
        """Demand that a mask meets that of the tile above, and that of the tile to the left."""
        overlap = symbolic.size - int(symbolic.own.any(axis=0).sum())
        for turned in mask, mask.T:
            pairs = turned[[symbolic.start - 1 + overlap, symbolic.start], symbolic.picture[1]]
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
                found |= bool(apart) or (role == "whole" and add_connectivity_cuts(self.gates.sat, values(mask), mask))
        return found

    def _forbid(self, piece: Array) -> None:
        """Demand that a mask which has a cell of this piece has one of its rim too, unless the piece may lie alone."""
        rim = (count_around(piece) > 0) & ~piece
        for role, masks in self.masks.items():
            if _is_anchored(role, piece):
                continue
            for mask in masks:
                self.gates.require([-self.gates.disjunction(mask[piece].tolist()), *mask[rim].tolist()])


def _is_anchored(role: str, piece: Array) -> bool:
    """Whether a piece reaches those sides of its tile through which a mask of this role joins the rest."""
    if role == "inside":
        return bool(piece[0].all() or piece[-1].any())
    if role == "outside":
        return bool(piece[-1, 0] and piece[-1, -1])
    return bool(piece[0].any() and piece[:, 0].any())
