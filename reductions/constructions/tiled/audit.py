"""Audits a board of square tiles: shows that its solutions are a network's models, without listing any.

1. The board is the stamping of its plan (`_require_same_board`).
2. The plan is the network (`read_back`): each square's tile enforces just what the plan says, each variable is one
   connected wire, and each relation stands somewhere. So the models are the choices of truth rows that match.
3. Those choices are the board's solutions, by the window proof of the tiles that are used.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from gadgets.tiles import SIDES, TileSet, relation_code
from reductions.constructions.flaws import FlawError, Trusted, UnprovedError, require
from reductions.constructions.replay import Replay, renumbered
from reductions.formula.model import holds, truths
from reductions.layout.plan import Plan
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support import progress
from reductions.support.errors import plural, rules_text
from reductions.support.grid import Array, components
from reductions.tiles.proof.window.proving import prove_once
from reductions.tiles.stamper import Stamper

_RECALLED = "from the cache, which an empty REDUCTIONS_CACHE turns off, an earlier proof"


def audit(stamper: Stamper, plan: Plan, codes: Array, puzzle: Puzzle, network: Replay) -> Iterator[str]:
    """Carry out the three steps on one board.

    Args:
        stamper: the tiles that the reduction carries.
        plan: the literal on each edge between squares, and the relation on each square.
        codes: the tile on each square.
        puzzle: the board.
        network: what the lowering leads to.

    Yields:
        A line of the report for each step that is done.

    Raises:
        FlawError: if a step fails. It is an `UnprovedError` if the window proof does not apply to these tiles.
    """
    progress.report("stamping the board again")
    _require_same_board(puzzle, stamper.board(codes))
    yield f"the board is the stamping of its plan, in all {plural(int(np.prod(puzzle.shape)), 'cell')}"
    progress.report("reading the network back")
    network.require_all(read_back(stamper.tiles, plan, codes, network))
    yield "the network read back from the plan is the one that the steps give"
    used = stamper.tiles.only(np.unique(codes).tolist())
    used = replace(used, variants=(puzzle.without,))  # the board's rules, whatever the set's header says
    proof = prove_once(type(stamper)(stamper.kind, used))
    if proof.undecided:
        instead = "`reductions.verify` solves this very board, and `reduce verify` checks the formula on today's tiles"
        raise UnprovedError(f"the tiles of the set {used.name} have no proof: {proof.undecided}. {instead}")
    if not proof:
        raise FlawError(str(proof.faults[0]))
    line = f"the tiles used, of the set {used.name}, {rules_text(puzzle.without)}: {proof.checked}"
    yield Trusted(f"{_RECALLED} of {line}") if proof.is_recalled else line


def _require_same_board(board: Puzzle, stamped: Puzzle) -> None:
    """Step 1: compare all that the rules can read."""
    planes = board.planes
    for name, wanted in stamped.planes.items():
        if name == "regions":  # one new region renumbers all that follow, so regions go by their walls
            continue
        differs = planes[name] != wanted
        if differs.any():
            row, column = divmod(int(differs.argmax()), board.extent[1])
            what = "wall" if name.startswith("joined") else f"entry in {name}"
            raise FlawError(f"cell ({row}, {column}) has another {what} than the stamping of the plan gives it")


@cache
def _wanted_code(ports: tuple[int, ...], kind: str, literals: tuple[int, ...]) -> int | None:
    """The code of the tile that enforces a relation, ties the ports that carry one variable, and does nothing more.

    `ports` has each side's literal, or 0, with variables counted from 1. None if the relation reads another variable.
    """
    variables = max(map(abs, ports))
    if any(abs(literal) > variables for literal in literals):
        return None
    sides = "".join(side for side, literal in zip(SIDES, ports) if literal)
    on_sides = [literal for literal in ports if literal]
    assignments = ((0, *values) for values in product((0, 1), repeat=variables))
    allowed_rows = (truths(on_sides, values) for values in assignments if holds(kind, truths(literals, values)))
    return relation_code(sides, allowed_rows)


def read_back(tiles: TileSet, plan: Plan, codes: Array, network: Replay) -> Iterator[int]:
    """Step 2: yield the number of each relation that stands on a square, once its tile is seen to enforce it.

    The wires are checked last, so the iterator must be run to its end. Raises `FlawError`.
    """
    east, south, part = plan.east, plan.south, plan.part
    if east[:, -1].any() or south[-1].any():
        raise FlawError("a wire leaves the plan at its right or lower edge")
    # What rolls round to the first row and column has just been seen to be empty.
    ports = np.stack([np.roll(south, 1, axis=0), east, south, np.roll(east, 1, axis=1)], axis=2)  # N, E, S, W
    squares = zip(np.ndindex(*part.shape), ports.reshape(-1, len(SIDES)).tolist(), part.ravel().tolist(), codes.flat)
    for square, on_ports, number, code in squares:
        has_relation = number >= 0
        if has_relation and number not in network.relations:
            raise FlawError(f"square {square} holds relation {number}, which the formula does not lead to")
        kind, literals = network.relations[number][:2] if has_relation else ("free", ())
        numbers: dict[int, int] = {}
        if _wanted_code(renumbered(on_ports, numbers), kind, renumbered(literals, numbers)) != code:
            job = f"relation {number}, {kind}{list(literals)}" if has_relation else "a wire"
            carried = ", ".join(f"{side}={literal}" for side, literal in zip(SIDES, on_ports) if literal) or "nothing"
            label = tiles.tiles[code].label
            raise FlawError(f"square {square}: the tile {label} is not {job}, with {carried} on its ports")
        if has_relation:
            yield number
    _require_one_wire_each(np.abs(ports), network.variables, network.gone)


def _require_one_wire_each(ports: Array, variables: int, gone: set[int]) -> None:
    """Each variable must be one connected wire. With two it could have two values, and with none it would have none.

    `ports` has the variable on each side of each square, or 0. The variables in `gone` must have no wire.
    """
    height, width, _ = ports.shape
    # Square i owns the edges 2i, to its east, and 2i + 1, to its south. Its other two belong to its neighbours.
    north, east, south, west = 1 - 2 * width, 0, 1, -2
    edges = 2 * np.arange(height * width).reshape(height, width, 1) + np.array([north, east, south, west])
    carried = ports[..., 1:3].ravel()  # the variable on each edge

    # A tile ties those of its sides that carry one variable. A wire is a connected component of such ties.
    rows, columns, side, other_side = np.nonzero((ports[..., None] == ports[..., None, :]) & (ports[..., None] > 0))
    root = components(2 * height * width, edges[rows, columns, side], edges[rows, columns, other_side])
    first_edges = np.flatnonzero((root == np.arange(len(root))) & (carried > 0))  # one of each wire

    if carried.max() > variables:
        raise FlawError(f"square {divmod(int(carried.argmax()) // 2, width)} carries a variable that does not exist")
    wire_counts = np.bincount(carried[first_edges], minlength=variables + 1)
    for variable in sorted(gone):
        require(not wire_counts[variable], f"variable {variable} has a wire, though a step has taken it out")
    is_wrong = wire_counts != 1
    is_wrong[[0, *gone]] = False
    if is_wrong.any():
        variable = int(is_wrong.argmax())
        places = [divmod(edge // 2, width) for edge in first_edges[carried[first_edges] == variable].tolist()]
        cause = f"lies in separate pieces, at the squares {places[0]} and {places[1]}" if places else "has no wire"
        raise FlawError(f"variable {variable} {cause}")
