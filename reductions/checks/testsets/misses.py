"""Near misses: answers that break exactly one rule, for testing a checker."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from random import Random

import numpy as np

from reductions.constructions.reduction import Reduction
from reductions.puzzles.board.answers import WALL_BELOW, WALL_RIGHT, Answer
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.reasoning.cores import Oracle
from reductions.puzzles.reasoning.facts import RuleInstance
from reductions.puzzles.reasoning.rule_instances import RuleInstances
from reductions.support.grid import Array, neighbours
from reductions.support.sat import FALSE, TRUE

_CELLS_CHECKED = 1_000_000  # over all the tries for one board
_TRIES = range(20, 400)
_LARGE = 500_000  # cells; on such a board each look at the rules is dear, so the search is short
_WINDOWS, _WINDOWS_UNCHANGED = 24, 2
_REACH = 3  # cells from a window's centre
_ANSWERS = 30  # for each window and rule
_NEVER_IN_A_FILE = frozenset({"open-cells"})


def near_misses(reduction: Reduction, found: list[list[int]], rng: Random) -> dict[str, Solution]:
    """For each rule, an answer that breaks that rule alone, as far as a bounded search can manage.

    Some rules follow from the others on our boards. Their near miss is on a board with a few clues changed.
    """
    puzzle = reduction.puzzle
    variables = range(1, reduction.formula.variables + 1)
    area = puzzle.extent[0] * puzzle.extent[1]
    is_large = area > _LARGE
    tries = min(20 * _LARGE // area, 4) if is_large else min(max(_CELLS_CHECKED // area, _TRIES.start), _TRIES.stop)
    # First the subtlest: the fillings of assignments that are no models, which are right nearly everywhere.
    assignments = [[rng.choice((v, -v)) for v in variables] for _ in range(1 if is_large else 8)]
    painted = [reduction.paint(assignment).cells for assignment in assignments]
    base = reduction.encode(found[0]).cells if found else painted[0]
    lively = (np.array(painted) != base).any(axis=0)  # the cells that carry signals have the fewest clues

    misses: dict[str, Solution] = {}

    def keep(answer: Solution) -> None:
        broken = answer.violations()
        if len(broken) == 1 and _fits_files(answer):
            misses.setdefault(broken[0].rule, answer)

    for cells in chain(painted, _edits(base, lively, puzzle.answer, tries, rng)):
        keep(Solution(puzzle, cells))
    if not found or is_large:
        return misses
    places = np.argwhere(lively if lively.any() else puzzle.open_places.any(axis=0)).tolist()
    for attempt in range(_WINDOWS):
        if not (missing := [rule.name for rule in puzzle.rules if rule.name not in misses.keys() | _NEVER_IN_A_FILE]):
            break
        window = _OpenPatch(puzzle, base, rng.choice(places))
        for rule in missing:
            refit = attempt >= _WINDOWS_UNCHANGED and bool(puzzle.clue_rules) and rule not in puzzle.clue_rules
            for answer in window.breaking(rule, refit):
                keep(answer)
                if rule in misses:
                    break
    return misses


class _OpenPatch:
    """A solution with the cells round one left open, for a SAT solver to fill in wrongly."""

    def __init__(self, puzzle: Puzzle, base: Array, centre: list[int]) -> None:
        self.puzzle = puzzle
        kind = puzzle.answer
        rows, columns = np.indices(puzzle.extent)
        self.inside = np.maximum(abs(rows - centre[0]), abs(columns - centre[1])) <= _REACH
        is_open = puzzle.open_places & self.inside
        self.source = RuleInstances(puzzle, kind.stacked(base), is_open)

    def _fault(self, rule: str, refit: bool) -> int:
        """A literal that the rule is broken. For connectivity: that a cell is alone, or else no demand."""
        circuit = self.source.circuit
        if (mask := self.source.connected.get(rule)) is None:
            return circuit.some(
                -np.array([TRUE, *(x for it in self.source.local if it.rule == rule for x in it.literals)])
            )
        if mask.shape != self.inside.shape:  # a loop, which any wrong line may break
            return TRUE
        alone = circuit.all_of(np.array([mask, *(-beside for beside in neighbours(mask, FALSE))]))
        return circuit.some(alone[self.inside]) if refit else TRUE

    def breaking(self, rule: str, refit: bool) -> Iterator[Solution]:
        """Some answers that keep the other local rules; with `refit`, by changing the clues."""
        source = self.source
        waived = {rule, *(self.puzzle.clue_rules if refit else ())}
        demands = [instance for instance in source.local if instance.rule not in waived]
        demands.append(RuleInstance(rule, (), (self._fault(rule, refit),)))
        source.gates = source.circuit.netlist()
        oracle = Oracle(source, demands, source.places)
        for _ in range(_ANSWERS):
            if (values := oracle.example(demands)) is None:
                return
            oracle.exclude(values)
            cells = source.cells_with(values)
            yield Solution(self.puzzle.refitted(cells) if refit else self.puzzle, cells)


def _fits_files(answer: Solution) -> bool:
    """A file has no way to show an answer where none can be given, as on a block."""
    return not answer.puzzle.answer.stacked(answer.cells)[~answer.puzzle.open_places].any()


def _edits(base: Array, lively: Array, answer: Answer, tries: int, rng: Random) -> Iterator[Array]:
    """Copies with one cell changed, or with two nearby cells swapped."""
    height, width = base.shape
    places = [np.argwhere(mask) for mask in (base, lively) if mask.any()] or [np.zeros((1, 2), int)]
    for _ in range(tries):
        marked = rng.choice(places)
        cells, (r, c) = base.copy(), marked[rng.randrange(len(marked))]
        other = min(max(r + rng.randint(-2, 2), 0), height - 1), min(max(c + rng.randint(-2, 2), 0), width - 1)
        if rng.random() < 0.5:
            cells[r, c], cells[other] = base[other], base[r, c]
        elif answer.highest > 1:
            cells[r, c] = rng.randint(1, answer.highest)
        elif answer.on_edges:
            cells[r, c] ^= rng.choice((WALL_RIGHT, WALL_BELOW))
        else:
            cells[other] ^= 1
        yield cells
