"""A board's rules as DIMACS, straight from the rule layer, so that any solver or counter can check ours."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.solve.default import EncodedRules, state_rules
from reductions.rules.shapes import LARGEST_AREA
from reductions.support.errors import UndecidedError, refuse_unless, rules_text
from reductions.support.sat import TRUE, Sat
from reductions.support.sat.connected import state_connected
from reductions.support.sat.presolving import presolved
from reductions.support.sat.recorder import Recorder, dimacs, solver_with

_CONFLICTS = 20_000  # the solver's budget for each question of `_may_be_oversized`
_EXACT = "all rules are in the clauses: their models, on the shown variables, are the solutions"
_INEXACT = f"the clauses state the rules on areas for at most {LARGEST_AREA} cells, so they may have more models"


def dimacs_of(puzzle: Puzzle, lenient: bool = False) -> Iterator[bytes]:
    """A board's rules as a DIMACS file, in chunks. Its models, projected on the shown variables, are the solutions.

    Args:
        puzzle: the board.
        lenient: whether to go on with a warning if the clauses may allow an area that is too large for them to check.

    Raises:
        InputError: in that case, unless `lenient`.
    """
    recorder = Recorder()
    clauses = state_rules(puzzle, recorder)
    is_exact = True
    if clauses.connected or clauses.oversized:
        with solver_with(recorder.clauses, recorder.variables) as sat:
            if _may_be_oversized(sat, clauses):
                refuse_unless(lenient, f"{_INEXACT} than this board has solutions", "they are written all the same")
                is_exact = False
            for mask in clauses.connected.values():
                state_connected(recorder, sat.settled(mask.surely))
    comments = [
        f"{repr(puzzle)[1:-1]}, {rules_text(puzzle.without)}",
        _EXACT if is_exact else _INEXACT,
        "variable 1 is true. Each line 'cell VARIABLE ROW COLUMN MEANING' names a shown one, counting cells from 0",
    ]
    chosen, meanings = [], []
    for (name, plane), is_open in zip(clauses.chosen.items(), puzzle.open_places):
        for level, literals in enumerate(plane.literals[0]):
            meaning = name + (f">{level}" if len(plane) > 1 else "")
            chosen += literals[is_open].tolist()
            meanings += [f"{row} {column} {meaning}" for row, column in np.argwhere(is_open).tolist()]
    written, variables, literals = presolved(recorder, chosen)
    shown = literals.tolist()
    # Presolving may have fixed, negated or merged the shown literals, but each must be a variable of its own.
    if len({literal for literal in shown if literal > TRUE}) < len(shown):
        copies = list(range(variables + 1, variables + 1 + len(shown)))
        for copy, literal in zip(copies, shown):
            written += [[copy, -literal], [-copy, literal]]
        variables += len(copies)
        shown = copies
    comments += [f"cell {variable} {meaning}" for variable, meaning in zip(shown, meanings)]
    return dimacs(written, variables, shown, comments)


def _may_be_oversized(sat: Sat, clauses: EncodedRules) -> bool:
    """Whether the clauses allow an area that is too large for them. Mostly the clues rule that out at once."""
    literals = {literal for cells in clauses.oversized for literal in cells.ravel().tolist()}
    try:
        return any(sat.solve([literal], _CONFLICTS) for literal in sorted(literals))
    except UndecidedError:
        return True
