"""Solves a board from its rules: by the puzzle's tuned solver if that fits them, and else from the rules themselves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from reductions.puzzles.board.answers import Answer
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.solve.arc_consistency import ArcConsistency
from reductions.puzzles.solve.connectivity import cut_apart
from reductions.rules import literals
from reductions.rules.expressions import GLOBAL, LEFT, NOWHERE, UP, Mask, Node, any_of
from reductions.rules.gates import Circuit, Unary, constants, largest
from reductions.rules.sites import REAL_CELLS
from reductions.rules.splitting import FREE, SplitWithCounts
from reductions.rules.tabulating import SplitWithTables
from reductions.rules.views import answer_plane
from reductions.support.errors import require_type
from reductions.support.grid import Array, line_picture, shifted
from reductions.support.sat import FALSE, Sat, Values
from reductions.support.sat.left_out import LeftOut
from reductions.support.sat.presolving import PresolvingSat

WORTH_TABLES = 500  # bits of the answer; with fewer, gates are as quick


def solutions(puzzle: Puzzle, *, timeout: float | None = None) -> Iterator[Solution]:
    """Every solution of a board, from its rules alone. Raises `UndecidedError` after `timeout` seconds."""
    require_type(puzzle, Puzzle, "what `solutions` takes", "a reduction and a solution each have one, as `puzzle`")
    return _solutions(puzzle, timeout)


def _solutions(puzzle: Puzzle, timeout: float | None) -> Iterator[Solution]:
    with PresolvingSat(timeout) as sat:
        for cells in best_search(puzzle, sat):
            yield Solution(puzzle, cells)


def best_search(puzzle: Puzzle, sat: Sat) -> Iterator[Array]:
    """A variant inherits a tuned solver, but that knows only the rules of the class for which it was written."""
    author = next(it for it in type(puzzle).__mro__ if "tuned_solver" in vars(it))
    fits = getattr(author, "rulebook", puzzle.rulebook).rules == puzzle.rulebook.rules
    return (puzzle.tuned_solver(sat) if fits else None) or search_by_rules(puzzle, sat)


class RuleLiterals(NamedTuple):
    """What each rule says about literals: which cells violate it, or which must be connected.

    A loop says both. What it wants connected is a `line_picture`.
    """

    violations: dict[str, Unary]
    connected: dict[str, Unary]

    @classmethod
    def of(cls, statements: Mapping[str, Node], scene: literals.Scene) -> RuleLiterals:
        parts = {name: node.inputs if node.operation in GLOBAL else (node,) for name, node in statements.items()}
        masks = iter(literals.evaluate([part for some in parts.values() for part in some], scene))
        demands = cls({}, {})
        for name, node in statements.items():
            mask, *lines = islice(masks, len(parts[name]))
            if lines:
                demands.connected[name] = _line_picture(*lines)
            if lines and scene.known is None:
                mask |= _no_line(demands.connected[name], scene)
            (demands.connected if node.operation == "cut_off" else demands.violations)[name] = mask
        return demands


def _line_picture(left: Unary, top: Unary) -> Unary:
    above = left.changed(partial(shifted, step=UP, fill=FALSE))
    before = top.changed(partial(shifted, step=LEFT, fill=FALSE))
    vertices = largest([left, top, above, before])
    return Unary(left.circuit, line_picture(vertices.literals, left.literals, top.literals, FALSE))


def _no_line(lines: Unary, scene: literals.Scene) -> Unary:
    """On the first cell, that the whole board has none."""
    first = np.full(scene.on_board.shape, FALSE)
    first[0, 0] = -scene.circuit.some(lines.surely)
    return scene.circuit.mask(first)


def malformed(kind: type[Puzzle]) -> Mask:
    """Where the arrays of an answer are not those of any solution. A mark on a closed cell is for a rule to forbid."""
    answer = kind.answer
    if answer.on_cells:
        return (answer.view() > 0) & ~REAL_CELLS if kind.margin else NOWHERE
    drawn = [Mask(answer_plane(name)) for name in answer.sites]
    return any_of((~it if answer.elsewhere else it) & ~place for it, place in zip(drawn, answer.places(kind.open_mask)))


def free_answer(circuit: Circuit, kind: Answer, places: Iterable[Array]) -> dict[str, Unary]:
    """New literals for each plane of an answer, at its places, and 0 elsewhere."""
    answer = {}
    for name, is_open in zip(kind.sites, places):
        levels = circuit.free(np.stack([is_open] * kind.highest))
        circuit.sat.add(-levels[1:], levels[:-1])
        answer[name] = circuit.unary(levels)
    return answer


def answer_cells(kind: Answer, answer: Mapping[str, Unary], values: Values) -> Array:
    """The answer that a model gives."""
    return kind.cells({name: values(plane.literals[0]).sum(axis=0) for name, plane in answer.items()})


class EncodedRules(NamedTuple):
    """A board's rules in a solver, but for connectivity, and for areas that are too large to state."""

    chosen: dict[str, Unary]  # the planes of the answer
    connected: dict[str, Unary]
    oversized: list[Array]

    @property
    def choices(self) -> Array:
        return np.concatenate([plane.literals.ravel() for plane in self.chosen.values()])


def _answer_and_rest(puzzle: Puzzle, circuit: Circuit) -> tuple[dict[str, Unary], SplitWithCounts]:
    """Literals for the answer, and the rules that they do not keep yet."""
    kind = puzzle.answer
    board = puzzle.statements, puzzle.planes, puzzle.extent
    if puzzle.open_places.sum() * kind.highest < WORTH_TABLES:
        return free_answer(circuit, kind, puzzle.open_places), SplitWithCounts(*board, kind.highest == 1)
    split = SplitWithTables(*board, kind.highest)
    settling = ArcConsistency(split.tables, puzzle.open_places, puzzle.completed(), kind.highest)
    settling.settle(circuit.sat)
    planes = settling.state(circuit).items()
    return {name: it & circuit.mask(constants(mask)) for (name, it), mask in zip(planes, puzzle.open_places)}, split


def state_rules(puzzle: Puzzle, sat: Sat) -> EncodedRules:
    circuit = Circuit(sat)
    chosen, split = _answer_and_rest(puzzle, circuit)
    implied = puzzle.completed()
    answer = {name: plane | circuit.mask(constants(implied[name])) for name, plane in chosen.items()}
    for _, groups, totals in split.sums:
        counted = totals[groups] != FREE
        sat.exactly(np.maximum(totals, 0), groups[counted], answer["shaded"].surely[counted])
    for groups in split.alike:
        shaded = answer["shaded"].surely
        first = shaded.ravel()[np.unique(groups, return_index=True)[1]][groups]
        sat.add(-shaded[shaded != first], first[shaded != first])
        sat.add(shaded[shaded != first], -first[shaded != first])
    scene = literals.Scene.of_board(circuit, split.planes, answer, puzzle.extent)
    for masks, _, totals, where in split.counts:
        counted = np.array([mask.surely[where] for mask in literals.evaluate(masks, scene)])
        sat.exactly(totals[where].astype(int), np.tile(np.arange(where.sum()), len(masks)), counted.ravel())
    demands = RuleLiterals.of(split.remaining | split.connected, scene)
    for violations in demands.violations.values():
        sat.add(-violations.surely)
    return EncodedRules(chosen, demands.connected, scene.oversized)


def search_by_rules(puzzle: Puzzle, sat: Sat) -> Iterator[Array]:
    """The default solver. What the clauses leave out is checked on each candidate."""
    clauses = state_rules(puzzle, sat)
    kind = puzzle.answer
    choices = clauses.choices

    def refine(values: Values) -> bool:
        cuts = [cut_apart(sat, values(mask.surely), mask.surely) for mask in clauses.connected.values()]
        if any(cuts):
            return True
        if clauses.oversized and puzzle.violations(answer_cells(kind, clauses.chosen, values)):
            sat.exclude(choices, values)
            return True
        return False

    left_out = LeftOut([mask.surely for mask in clauses.connected.values()], clauses.oversized)
    for values in sat.models(choices, refine if any(left_out) else None, left_out):
        yield answer_cells(kind, clauses.chosen, values)
