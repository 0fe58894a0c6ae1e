"""Near misses: answers that break exactly one rule, for testing a checker.

Three sources are tried in turn, and the first near miss for each rule is kept:

    1. The board filled in for random assignments. Those that are no models are right nearly everywhere.
    2. Random small edits of a solution.
    3. A SAT solver, which fills in a small window of a solution so as to break one chosen rule.
"""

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

_CELLS_CHECKED = 1_000_000  # over all the edits of one board
_FEWEST_EDITS = 20
_MOST_EDITS = 400
_ASSIGNMENTS = 8
_LARGE = 500_000  # cells; on such a board each look at the rules is dear, so the search is short
_CELLS_CHECKED_IF_LARGE = 10_000_000
_MOST_EDITS_IF_LARGE = 4
_WINDOWS = 24
_WINDOWS_UNCHANGED = 2  # in the first few, the clues stay as they are
_REACH = 3  # cells from a window's centre
_ANSWERS = 30  # for each window and rule
_NEVER_IN_A_FILE = frozenset({"open-cells"})


def near_misses(reduction: Reduction, found: list[list[int]], rng: Random) -> dict[str, Solution]:
    """For each rule, an answer that breaks that rule alone, as far as a bounded search can manage.

    `found` has the formula's models. Some rules follow from the others on our boards. Their near miss is on a board
    with a few clues changed.
    """
    puzzle = reduction.puzzle
    variables = range(1, reduction.formula.variables + 1)
    area = puzzle.extent[0] * puzzle.extent[1]
    is_large = area > _LARGE
    assignments = [[rng.choice((v, -v)) for v in variables] for _ in range(1 if is_large else _ASSIGNMENTS)]
    painted = [reduction.paint(assignment).cells for assignment in assignments]
    base = reduction.encode(found[0]).cells if found else painted[0]
    varying = (np.array(painted) != base).any(axis=0)  # the cells that carry signals have the fewest clues

    misses: dict[str, Solution] = {}

    def keep_if_near_miss(answer: Solution) -> None:
        broken = answer.violations()
        if len(broken) == 1 and _fits_files(answer):
            misses.setdefault(broken[0].rule, answer)

    for cells in chain(painted, _edits(base, varying, puzzle.answer, _edit_count(area), rng)):
        keep_if_near_miss(Solution(puzzle, cells))
    if not found or is_large:
        return misses

    centres = np.argwhere(varying if varying.any() else puzzle.open_places.any(axis=0)).tolist()
    for attempt in range(_WINDOWS):
        missing = [rule.name for rule in puzzle.rules if rule.name not in misses and rule.name not in _NEVER_IN_A_FILE]
        if not missing:
            break
        window = _OpenPatch(puzzle, base, rng.choice(centres))
        may_refit = attempt >= _WINDOWS_UNCHANGED and bool(puzzle.clue_rules)
        for rule in missing:
            for answer in window.breaking(rule, refit=may_refit and rule not in puzzle.clue_rules):
                keep_if_near_miss(answer)
                if rule in misses:
                    break
    return misses


def _edit_count(area: int) -> int:
    """How many random edits to try. Each takes a check of the whole board."""
    if area > _LARGE:
        return min(_CELLS_CHECKED_IF_LARGE // area, _MOST_EDITS_IF_LARGE)
    return min(max(_CELLS_CHECKED // area, _FEWEST_EDITS), _MOST_EDITS)


class _OpenPatch:
    """A solution with the cells round one left open, for a SAT solver to fill in wrongly."""

    def __init__(self, puzzle: Puzzle, base: Array, centre: list[int]) -> None:
        self.puzzle = puzzle
        kind = puzzle.answer
        rows, columns = np.indices(puzzle.extent)
        self.inside = np.maximum(abs(rows - centre[0]), abs(columns - centre[1])) <= _REACH
        is_open = puzzle.open_places & self.inside
        self.source = RuleInstances(puzzle, kind.stacked(base), is_open)

    def _broken(self, rule: str, refit: bool) -> int:
        """A literal to assume, so that an answer breaks the rule.

        Connectivity has no such literal. With `refit` it asks for a lone cell, and else it leaves the breach to chance.
        """
        circuit = self.source.circuit
        mask = self.source.connected.get(rule)
        if mask is None:
            instances = [instance for instance in self.source.local if instance.rule == rule]
            kept = [literal for instance in instances for literal in instance.literals]
            return circuit.some(-np.array([TRUE, *kept]))
        if mask.shape != self.inside.shape:  # a loop, which any wrong line may break
            return TRUE
        alone = circuit.all_of(np.array([mask, *(-beside for beside in neighbours(mask, FALSE))]))
        return circuit.some(alone[self.inside]) if refit else TRUE

    def breaking(self, rule: str, refit: bool) -> Iterator[Solution]:
        """Some answers that aim to break one rule, and keep the other local ones.

        With `refit` the rules on clues are waived, and each answer comes on a board whose clues are changed to fit it.
        """
        source = self.source
        waived = {rule, *(self.puzzle.clue_rules if refit else ())}
        demands = [instance for instance in source.local if instance.rule not in waived]
        demands.append(RuleInstance(rule, (), (self._broken(rule, refit),)))
        oracle = Oracle(source, demands, source.places)
        for _ in range(_ANSWERS):
            if (values := oracle.example(demands)) is None:
                return
            oracle.exclude(values)
            cells = source.cells_with(values)
            yield Solution(self.puzzle.refitted(cells) if refit else self.puzzle, cells)


def _fits_files(answer: Solution) -> bool:
    """Whether a file can hold an answer. It has no way to show one where none can be given, as on a block."""
    return not answer.puzzle.answer.stacked(answer.cells)[~answer.puzzle.open_places].any()


def _edits(base: Array, varying: Array, answer: Answer, count: int, rng: Random) -> Iterator[Array]:
    """Copies of an answer with one cell changed, or with two nearby cells swapped."""
    height, width = base.shape
    pools = [np.argwhere(mask) for mask in (base, varying) if mask.any()] or [np.zeros((1, 2), int)]
    for _ in range(count):
        pool = rng.choice(pools)
        row, column = pool[rng.randrange(len(pool))]
        other = _nearby(row, height, rng), _nearby(column, width, rng)
        cells = base.copy()
        if rng.random() < 0.5:
            cells[row, column], cells[other] = base[other], base[row, column]
        elif answer.highest > 1:
            cells[row, column] = rng.randint(1, answer.highest)
        elif answer.on_edges:
            cells[row, column] ^= rng.choice((WALL_RIGHT, WALL_BELOW))
        else:
            cells[other] ^= 1
        yield cells


def _nearby(index: int, length: int, rng: Random) -> int:
    """A random row or column at most two from this one, and on the board."""
    return min(max(index + rng.randint(-2, 2), 0), length - 1)
