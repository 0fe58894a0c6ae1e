"""Solves a board from its rules: by the puzzle's tuned solver if that fits them, and else from the rules themselves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from reductions.boards.answers import AnswerKind
from reductions.boards.connectivity import cut_apart
from reductions.boards.puzzle import Puzzle, Solution, Stated
from reductions.errors import require_type
from reductions.grid import Array
from reductions.rules import literals
from reductions.rules.circuit import Circuit, Unary, constants
from reductions.rules.expressions import Node
from reductions.rules.splitting import FREE, Split
from reductions.sat import Sat, Values


def solutions(puzzle: Puzzle, *, timeout: float | None = None) -> Iterator[Solution]:
    """Every solution of a board, from its rules alone. Raises `UndecidedError` after `timeout` seconds."""
    require_type(puzzle, Puzzle, "what `solutions` takes", "a reduction and a solution each have one, as `puzzle`")
    return _solutions(puzzle, timeout)


def _solutions(puzzle: Puzzle, timeout: float | None) -> Iterator[Solution]:
    with Sat(timeout) as sat:
        for cells in best_search(puzzle, sat):
            yield Solution(puzzle, cells)


def best_search(puzzle: Puzzle, sat: Sat) -> Iterator[Array]:
    return puzzle.search(sat) if has_tuned_solver(type(puzzle)) else search_by_rules(puzzle, sat)


def has_tuned_solver(kind: type[Puzzle]) -> bool:
    """A subclass inherits `search`, but that knows only the rules of the class for which it was written."""
    author = next(parent for parent in kind.__mro__ if "search" in vars(parent))
    if author is Puzzle or not issubclass(author, Puzzle):
        return author is not Puzzle
    return (author.all_rules, author.optional_rules) == (kind.all_rules, kind.optional_rules)


class Demands(NamedTuple):
    """What rules say about literals. For each rule by name: the guilty cells, or the cells that must be connected."""

    guilty: dict[str, Unary]
    connected: dict[str, Unary]

    @classmethod
    def of(cls, statements: Mapping[str, Node], scene: literals.Scene) -> Demands:
        global_rules = {name for name, node in statements.items() if node.operation == "cut_off"}
        roots = [node.inputs[0] if name in global_rules else node for name, node in statements.items()]
        demands = cls({}, {})
        for name, mask in zip(statements, literals.evaluate(roots, scene)):
            (demands.connected if name in global_rules else demands.guilty)[name] = mask
        return demands


def free_answer(circuit: Circuit, kind: AnswerKind, places: Mapping[str, Array]) -> dict[str, Unary]:
    """New literals for each plane of an answer, at its places, and 0 elsewhere."""
    answer = {}
    for name, highest in kind.highest.items():
        levels = circuit.free(np.stack([places[name]] * highest))
        circuit.sat.add(-levels[1:], levels[:-1])
        answer[name] = circuit.unary(levels)
    return answer


def answer_cells(kind: AnswerKind, answer: Mapping[str, Unary], values: Values) -> Array:
    """The answer that a model gives."""
    return kind.cells({name: values(plane.literals[0]).sum(axis=0) for name, plane in answer.items()})


class Clauses(NamedTuple):
    """A board's rules in a solver, but for connectivity, and for areas that are too large to state."""

    chosen: dict[str, Unary]  # the planes of the answer
    connected: dict[str, Unary]
    oversized: list[Array]

    @property
    def choices(self) -> Array:
        return np.concatenate([plane.literals.ravel() for plane in self.chosen.values()])


def state_rules(puzzle: Puzzle, sat: Sat) -> Clauses:
    circuit = Circuit(sat)
    kind = puzzle.answers()
    chosen = free_answer(circuit, kind, kind.open_places(puzzle.open_cells))
    implied = kind.completed(np.zeros(puzzle.shape, np.uint8), puzzle.open_cells)
    answer = {name: plane | circuit.mask(constants(implied[name])) for name, plane in chosen.items()}
    statements = {rule.name: rule.guilty.node for rule in puzzle.rules if isinstance(rule.guilty, Stated)}
    split = Split(statements, puzzle.planes, puzzle.shape)
    for _, groups, totals in split.sums:
        counted = totals[groups] != FREE
        sat.exactly(np.maximum(totals, 0), groups[counted], answer["shaded"].surely[counted])
    for groups in split.alike:
        shaded = answer["shaded"].surely
        first = shaded.ravel()[np.unique(groups, return_index=True)[1]][groups]
        sat.add(-shaded[shaded != first], first[shaded != first])
        sat.add(shaded[shaded != first], -first[shaded != first])
    scene = literals.Scene.of_board(circuit, split.planes, answer, puzzle.shape)
    demands = Demands.of(split.remaining | split.connected, scene)
    for guilty in demands.guilty.values():
        sat.add(-guilty.surely)
    return Clauses(chosen, demands.connected, scene.oversized)


def search_by_rules(puzzle: Puzzle, sat: Sat) -> Iterator[Array]:
    """The default solver. What the clauses leave out is checked on each candidate."""
    clauses = state_rules(puzzle, sat)
    kind = puzzle.answers()
    choices = clauses.choices

    def refine(values: Values) -> bool:
        cuts = [cut_apart(sat, values(mask.surely), mask.surely) for mask in clauses.connected.values()]
        if any(cuts):
            return True
        if puzzle.violations(answer_cells(kind, clauses.chosen, values)):
            sat.exclude(choices, values)
            return True
        return False

    all_stated = all(isinstance(rule.guilty, Stated) for rule in puzzle.rules)
    complete = all_stated and not clauses.connected and not clauses.oversized
    for values in sat.models(choices, None if complete else refine):
        yield answer_cells(kind, clauses.chosen, values)
