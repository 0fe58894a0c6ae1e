"""Where values lie: on cells, edges or vertices. All planes of a board are arrays of one shape.

vertex --- top edge          Entry (r, c) belongs to cell (r, c), or to the vertex or the edge at its top left.
  |                          A board with such sites has one more row and column of entries than of cells.
left edge    cell            `confined` keeps that margin out of what a rule says about cells.
"""

from __future__ import annotations

from collections.abc import Mapping

from reductions.rules.expressions import (
    CELL,
    CORNERS,
    DOWN,
    EVERYWHERE,
    LEFT_EDGE,
    RIGHT,
    TOP_EDGE,
    VERTEX,
    Mask,
    Node,
    any_of,
    in_order,
    node,
)

Site = tuple[int, int]
"""So many half cells down, and to the right, from a cell's top left corner."""

RIGHT_EDGE, BOTTOM_EDGE = (1, 2), (2, 1)
NEED_A_MARGIN = (VERTEX, TOP_EDGE, LEFT_EDGE)
REAL_CELLS = EVERYWHERE.at((1, 1))


def confined(mask: Node, sites: Mapping[str, Site], fixed: Node, spread: bool = True) -> Node:
    """A mask in the operations of a plain board. If it marks vertices, it is `spread` to the cells round them.

    `sites` has the planes that lie in the margin too. The node `fixed` keeps clear of the margin by itself.
    """
    if mask.operation == "loop":
        forks, *lines = mask.inputs
        return node("loop", confined(forks, sites, fixed, spread), *lines)
    found: dict[Node, tuple[Node, Site | None]] = {}
    for part in in_order([mask]):
        inputs = [found[it][0] for it in part.inputs]
        site = _site_of(part, {found[it][1] for it in part.inputs} - {None}, sites)
        if part.operation in ("shift", "hop", "cut_off") and site in (CELL, None):
            inputs, site = [node("and", inputs[0], REAL_CELLS.node)], CELL
        elif part.operation == "groups" and site in (CELL, None) and part is not fixed:
            inputs = [_if_real(joined, side) for joined, side in zip(inputs, (RIGHT, DOWN))]
        if part.operation == "hop":
            if not sites:
                raise TypeError("this board has no plane on its vertices, and no answer on its edges")
            found[part] = node("shift", *inputs, detail=part.detail[0]), part.detail[1]
        else:
            found[part] = node(part.operation, *inputs, detail=part.detail), site
    result, site = found[mask]
    if not sites or mask.operation == "cut_off":
        return result if sites else mask
    if site == VERTEX and not spread:
        return result
    return (any_of(map(Mask(result).at, CORNERS if site == VERTEX else CORNERS[:1])) & REAL_CELLS).node


def _site_of(part: Node, of_inputs: set[Site | None], sites: Mapping[str, Site]) -> Site | None:
    """A constant fits any site."""
    if part.operation in ("given", "answer"):
        return sites.get(getattr(part.detail, "plane", part.detail), CELL)
    if len(of_inputs) > 1:
        raise TypeError("this mixes cells and vertices; `around_vertex` and `around_cell` lead from one to the other")
    return next(iter(of_inputs), None)


def _if_real(joined: Node, side: tuple[int, int]) -> Node:
    """Lines are told from areas by the constant that joins nothing, so that has to stay."""
    return joined if joined.detail == 0 else (Mask(joined) & REAL_CELLS.at(side)).node
