"""Lists a board's solutions: by the puzzle's tuned solver if it has one that fits, and else by the default solver.

The default solver, `search_by_rules`, works for any puzzle:

    1. Each place of the answer gets literals. On a large board, arc consistency first fills in what is forced.
    2. Sums and counts become cardinality constraints, and the other local rules become gates.
    3. Connectivity, and areas that are too large to state, are left out. Each candidate is checked for them, and one
       that fails is ruled out by new clauses.
"""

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
from reductions.puzzles.solve.connectivity import add_connectivity_cuts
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
    """List every solution of a board, from its rules alone.

    Args:
        puzzle: any board, compiled or not.
        timeout: the seconds that the whole listing may take, or None for no limit.

    Returns:
        An iterator that gives each solution once, and searches only when asked for the next.

    Raises:
        InputError: if an argument has the wrong type, or the board is too large for its solver.
        UndecidedError: from the iterator, if the time runs out.
    """
    require_type(puzzle, Puzzle, "what `solutions` takes", "a reduction and a solution each have one, as `puzzle`")
    return _solutions(puzzle, timeout)


def _solutions(puzzle: Puzzle, timeout: float | None) -> Iterator[Solution]:
    """The generator behind `solutions`. It is apart so that a wrong board is refused at the call."""
    with PresolvingSat(timeout) as sat:
        for cells in best_search(puzzle, sat):
            yield Solution(puzzle, cells)


def best_search(puzzle: Puzzle, sat: Sat) -> Iterator[Array]:
    """The cells of each solution: from the puzzle's tuned solver if that fits, and else from the default one.

    A variant inherits a tuned solver, but that knows only the rules of the class for which it was written.
    """
    written_for = next(kind for kind in type(puzzle).__mro__ if "tuned_solver" in vars(kind))
    has_same_rules = getattr(written_for, "rulebook", puzzle.rulebook).rules == puzzle.rulebook.rules
    tuned_search = puzzle.tuned_solver(sat) if has_same_rules else None
    return tuned_search or search_by_rules(puzzle, sat)


class RuleLiterals(NamedTuple):
    """The rules of a scene as literals, by the rules' names.

    Attributes:
        violations: for each cell, that it violates the rule.
        connected: for each cell, that it is among those which the rule wants connected.

    A loop is in both. What it wants connected is a `line_picture`.
    """

    violations: dict[str, Unary]
    connected: dict[str, Unary]

    @classmethod
    def of(cls, statements: Mapping[str, Node], scene: literals.Scene) -> RuleLiterals:
        """Build the gates for some rules in the scene's circuit. Nothing is demanded of their outputs yet."""
        # A global rule has no gates of its own, so its inputs are evaluated in its place.
        parts = {name: node.inputs if node.operation in GLOBAL else (node,) for name, node in statements.items()}
        masks = iter(literals.evaluate([part for some in parts.values() for part in some], scene))
        demands = cls({}, {})
        for name, node in statements.items():
            mask, *lines = islice(masks, len(parts[name]))
            if lines:  # a loop: the mask marks its forks and dead ends
                demands.connected[name] = _line_picture(*lines)
                if scene.known is None:  # only a whole board can be seen to have no loop
                    mask |= _no_line(demands.connected[name], scene)
            if node.operation == "cut_off":
                demands.connected[name] = mask
            else:
                demands.violations[name] = mask
        return demands


def _line_picture(left: Unary, top: Unary) -> Unary:
    """The lines on the cells' left and top edges as a mask at twice the size, with the vertices that they touch."""
    above = left.changed(partial(shifted, step=UP, fill=FALSE))
    before = top.changed(partial(shifted, step=LEFT, fill=FALSE))
    vertices = largest([left, top, above, before])
    return Unary(left.circuit, line_picture(vertices.literals, left.literals, top.literals, FALSE))


def _no_line(lines: Unary, scene: literals.Scene) -> Unary:
    """The violation that the whole board has no line. It is marked on the first cell."""
    first = np.full(scene.on_board.shape, FALSE)
    first[0, 0] = -scene.circuit.some(lines.surely)
    return scene.circuit.mask(first)


def malformed(kind: type[Puzzle]) -> Mask:
    """The cells at which an answer's arrays say what no answer can, such as a line where there is no edge to draw on.

    A mark on a closed cell does not count: that is for a rule to forbid.
    """
    answer = kind.answer
    if answer.on_cells:
        return (answer.view() > 0) & ~REAL_CELLS if kind.margin else NOWHERE
    drawn = [Mask(answer_plane(name)) for name in answer.sites]
    # An edge that is not open must have the value `elsewhere`.
    unusual = [~edges for edges in drawn] if answer.elsewhere else drawn
    return any_of(edges & ~is_open for edges, is_open in zip(unusual, answer.places(kind.open_mask)))


def free_answer(circuit: Circuit, kind: Answer, places: Iterable[Array]) -> dict[str, Unary]:
    """New literals for each plane of an answer, in the order encoding. Outside its mask in `places`, a plane is 0."""
    answer = {}
    for name, is_open in zip(kind.sites, places):
        levels = circuit.free(np.stack([is_open] * kind.highest))
        circuit.sat.add(-levels[1:], levels[:-1])
        answer[name] = circuit.unary(levels)
    return answer


def answer_cells(kind: Answer, answer: Mapping[str, Unary], values: Values) -> Array:
    """Read an answer's cells from a model, where `answer` has the literals of its planes."""
    return kind.cells({name: values(plane.literals[0]).sum(axis=0) for name, plane in answer.items()})


class EncodedRules(NamedTuple):
    """The literals of a board whose rules are in a solver, and what the clauses leave out.

    Attributes:
        chosen: the planes of the answer.
        connected: for each rule of connectivity, the cells that it wants connected.
        oversized: literals that say that an area is too large for the clauses to judge.
    """

    chosen: dict[str, Unary]
    connected: dict[str, Unary]
    oversized: list[Array]

    @property
    def choices(self) -> Array:
        """All the literals of the answer, in one flat array."""
        return np.concatenate([plane.literals.ravel() for plane in self.chosen.values()])


def _answer_and_rest(puzzle: Puzzle, circuit: Circuit) -> tuple[dict[str, Unary], SplitWithCounts]:
    """Literals for the answer, and the rules that are still to be stated. A large board's tables are stated here."""
    kind = puzzle.answer
    board = puzzle.statements, puzzle.planes, puzzle.extent
    if puzzle.open_places.sum() * kind.highest < WORTH_TABLES:
        return free_answer(circuit, kind, puzzle.open_places), SplitWithCounts(*board, kind.highest == 1)

    split = SplitWithTables(*board, kind.highest)
    domains = ArcConsistency(split.tables, puzzle.open_places, puzzle.completed(), kind.highest)
    domains.propagate(circuit.sat)
    chosen = {}
    for (name, plane), is_open in zip(domains.state(circuit).items(), puzzle.open_places):
        chosen[name] = plane & circuit.mask(constants(is_open))
    return chosen, split


def state_rules(puzzle: Puzzle, sat: Sat) -> EncodedRules:
    """Give a solver all of a board's rules, but for connectivity and for areas that are too large to state."""
    circuit = Circuit(sat)
    chosen, split = _answer_and_rest(puzzle, circuit)
    implied = puzzle.completed()
    answer = {name: plane | circuit.mask(constants(implied[name])) for name, plane in chosen.items()}

    for _, groups, totals in split.sums:
        counted = totals[groups] != FREE
        sat.exactly(np.maximum(totals, 0), groups[counted], answer["shaded"].surely[counted])
    for groups in split.alike:  # each cell equals the first of its group
        shaded = answer["shaded"].surely
        first = shaded.ravel()[np.unique(groups, return_index=True)[1]][groups]
        differs = shaded != first
        sat.add(-shaded[differs], first[differs])
        sat.add(shaded[differs], -first[differs])

    scene = literals.Scene.of_board(circuit, split.planes, answer, puzzle.extent)
    for masks, _, totals, where in split.counts:
        counted = np.array([mask.surely[where] for mask in literals.evaluate(masks, scene)])
        group_of = np.tile(np.arange(where.sum()), len(masks))  # a group for each cell that counts
        sat.exactly(totals[where].astype(int), group_of, counted.ravel())

    demands = RuleLiterals.of(split.remaining | split.connected, scene)
    for violations in demands.violations.values():
        sat.add(-violations.surely)
    return EncodedRules(chosen, demands.connected, scene.oversized)


def search_by_rules(puzzle: Puzzle, sat: Sat) -> Iterator[Array]:
    """The default solver: the cells of each solution. What the clauses leave out is checked on each candidate."""
    rules = state_rules(puzzle, sat)
    kind = puzzle.answer
    choices = rules.choices

    def refine(values: Values) -> bool:
        fell_apart = [add_connectivity_cuts(sat, values(mask.surely), mask.surely) for mask in rules.connected.values()]
        if any(fell_apart):
            return True
        if rules.oversized and puzzle.violations(answer_cells(kind, rules.chosen, values)):
            sat.exclude(choices, values)  # a blocking clause, against this one answer
            return True
        return False

    left_out = LeftOut([mask.surely for mask in rules.connected.values()], rules.oversized)
    for values in sat.models(choices, refine if any(left_out) else None, left_out):
        yield answer_cells(kind, rules.chosen, values)
