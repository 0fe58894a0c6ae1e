"""Audits a board of square tiles: it is the stamping of a plan, that plan is the network, and the tiles are proved."""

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
    progress.report("stamping the board again")
    _compare(puzzle, stamper.board(codes))
    yield f"the board is the stamping of its plan, in all {plural(int(np.prod(puzzle.shape)), 'cell')}"
    progress.report("reading the network back")
    network.require_all(read_back(stamper.tiles, plan, codes, network))
    yield "the network read back from the plan is the one that the steps give"
    used = replace(
        stamper.tiles.only(np.unique(codes).tolist()), variants=(puzzle.without,)
    )  # whatever its header says
    proof = prove_once(type(stamper)(stamper.kind, used))
    if proof.undecided:
        instead = "`reductions.verify` solves this very board, and `reduce verify` checks the formula on today's tiles"
        raise UnprovedError(f"the tiles of the set {used.name} have no proof: {proof.undecided}. {instead}")
    if not proof:
        raise FlawError(str(proof.faults[0]))
    line = f"the tiles used, of the set {used.name}, {rules_text(puzzle.without)}: {proof.checked}"
    yield Trusted(f"{_RECALLED} of {line}") if proof.is_recalled else line


def _compare(board: Puzzle, stamped: Puzzle) -> None:
    """Compare all that the rules can read. One new region renumbers all that follow, so those go by their edges."""
    ours = board.planes
    for name, theirs in stamped.planes.items():
        if name != "regions" and (differs := ours[name] != theirs).any():
            row, column = divmod(int(differs.argmax()), board.extent[1])
            what = "wall" if name.startswith("joined") else f"entry in {name}"
            raise FlawError(f"cell ({row}, {column}) has another {what} than the stamping of the plan gives it")


@cache
def _code(ports: tuple[int, ...], kind: str, literals: tuple[int, ...]) -> int | None:
    """The tile that enforces a relation and ties together the ports that carry one variable, and nothing more."""
    variables, sides = max(map(abs, ports)), "".join(side for side, literal in zip(SIDES, ports) if literal)
    if any(abs(literal) > variables for literal in literals):
        return None
    states = ((0, *values) for values in product((0, 1), repeat=variables))
    allowed = (truths(filter(None, ports), state) for state in states if holds(kind, truths(literals, state)))
    return relation_code(sides, allowed)


def read_back(tiles: TileSet, plan: Plan, codes: Array, network: Replay) -> Iterator[int]:
    """The relation that each square enforces, once its tile is seen to do so."""
    east, south, part = plan.east, plan.south, plan.part
    if east[:, -1].any() or south[-1].any():
        raise FlawError("a wire leaves the plan at its right or lower edge")
    ports = np.stack([np.roll(south, 1, axis=0), east, south, np.roll(east, 1, axis=1)], axis=2)
    squares = zip(np.ndindex(*part.shape), ports.reshape(-1, 4).tolist(), part.ravel().tolist(), codes.flat)
    for square, literals, number, code in squares:
        if number >= 0 and number not in network.relations:
            raise FlawError(f"square {square} holds relation {number}, which the formula does not lead to")
        kind, wanted = network.relations[number][:2] if number >= 0 else ("free", ())
        numbers: dict[int, int] = {}
        if _code(renumbered(literals, numbers), kind, renumbered(wanted, numbers)) != code:
            job = f"relation {number}, {kind}{list(wanted)}" if number >= 0 else "a wire"
            carried = ", ".join(f"{side}={literal}" for side, literal in zip(SIDES, literals) if literal) or "nothing"
            label = tiles.tiles[code].label
            raise FlawError(f"square {square}: the tile {label} is not {job}, with {carried} on its ports")
        if number >= 0:
            yield number
    _require_one_wire_each(np.abs(ports), network.variables, network.gone)


def _require_one_wire_each(ports: Array, variables: int, gone: set[int]) -> None:
    height, width, _ = ports.shape
    # Square i owns the edges 2i, to its east, and 2i + 1, to its south.
    edges = 2 * np.arange(height * width).reshape(height, width, 1) + np.array([1 - 2 * width, 0, 1, -2])
    square_rows, square_columns, a, b = np.nonzero((ports[..., None] == ports[..., None, :]) & (ports[..., None] > 0))
    root = components(2 * height * width, edges[square_rows, square_columns, a], edges[square_rows, square_columns, b])
    carried = ports[..., 1:3].ravel()
    starts = np.flatnonzero((root == np.arange(len(root))) & (carried > 0))
    if carried.max() > variables:
        raise FlawError(f"square {divmod(int(carried.argmax()) // 2, width)} carries a variable that does not exist")
    wires = np.bincount(carried[starts], minlength=variables + 1)
    for variable in sorted(gone):
        require(not wires[variable], f"variable {variable} has a wire, though a step has taken it out")
        wires[variable] = 1
    for variable in (np.flatnonzero(wires[1:] != 1) + 1).tolist():
        places = [divmod(start // 2, width) for start in starts[carried[starts] == variable].tolist()]
        cause = f"lies in separate pieces, at the squares {places[0]} and {places[1]}" if places else "has no wire"
        raise FlawError(f"variable {variable} {cause}")
