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
"""On a board with a margin, the entries that are cells: all but the last row and column."""


def confined(mask: Node, sites: Mapping[str, Site], fixed: Node, spread: bool = True) -> Node:
    """Rewrite a mask so that it has no `hop`, and does not take the margin for cells.

    Args:
        mask: as a rule states it.
        sites: the site of each array that lies in the margin too. If there is none, the mask is only checked.
        fixed: a `groups` node that keeps clear of the margin by itself.
        spread: whether a mask of vertices becomes one of the cells round them.

    Raises:
        TypeError: if the mask mixes cells and vertices, or hops on a board that has no margin.
    """
    if mask.operation == "loop":
        forks, *lines = mask.inputs
        return node("loop", confined(forks, sites, fixed, spread), *lines)
    rewritten: dict[Node, Node] = {}
    site_of: dict[Node, Site | None] = {}
    for part in in_order([mask]):
        inputs = [rewritten[operand] for operand in part.inputs]
        site = _site_of(part, {site_of[operand] for operand in part.inputs} - {None}, sites)
        on_cells = site in (CELL, None)
        if on_cells and part.operation in ("shift", "hop", "cut_off"):
            inputs = [node("and", inputs[0], REAL_CELLS.node)]
            site = CELL
        elif on_cells and part.operation == "groups" and part is not fixed:
            inputs = [_if_real(joined, side) for joined, side in zip(inputs, (RIGHT, DOWN))]
        if part.operation == "hop":
            if not sites:
                raise TypeError("this board has no plane on its vertices, and no answer on its edges")
            offset, site = part.detail
            rewritten[part] = node("shift", *inputs, detail=offset)
        else:
            rewritten[part] = node(part.operation, *inputs, detail=part.detail)
        site_of[part] = site
    if not sites:
        return mask
    on_vertices = site_of[mask] == VERTEX
    if mask.operation == "cut_off" or (on_vertices and not spread):
        return rewritten[mask]
    steps = CORNERS if on_vertices else [(0, 0)]
    marked = any_of(Mask(rewritten[mask]).at(step) for step in steps)
    return (marked & REAL_CELLS).node


def _site_of(part: Node, of_inputs: set[Site | None], sites: Mapping[str, Site]) -> Site | None:
    """The site that a node speaks of, given those of its inputs. None is for a constant, which fits any site."""
    if part.operation == "given":
        return sites.get(part.detail.plane, CELL)
    if part.operation == "answer":
        return sites.get(part.detail, CELL)
    if len(of_inputs) > 1:
        raise TypeError("this mixes cells and vertices; `around_vertex` and `around_cell` lead from one to the other")
    return next(iter(of_inputs), None)


def _if_real(joined: Node, side: tuple[int, int]) -> Node:
    """The joins towards a side, without those that lead into the margin.

    The constant that joins nothing stays as it is, since lines are told from areas by it.
    """
    return joined if joined.detail == 0 else (Mask(joined) & REAL_CELLS.at(side)).node
