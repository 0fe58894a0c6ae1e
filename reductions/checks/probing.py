"""The truth table of any board: how many solutions it has for each combination of values on some cells.

Those cells are the *probes*. They play the part of ports, so a gadget can be tested without being made into a tile.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from gadgets.relations import TruthRow, describe
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.solve import cutouts
from reductions.puzzles.solve.default import solutions
from reductions.support.errors import InputError, UndecidedError, plural
from reductions.support.grid import Cell

_MOST_ROWS_LISTED = 64  # a larger table leaves out the truth rows that have no solution


@dataclass
class ProbeTable:
    """The result of `probe`. In print it is the table, with a summary below.

    Attributes:
        names: the probes' names, in the order of a truth row's values.
        counts: the number of solutions for each truth row.
        examples: one solution for each truth row that has any.
        open_sides: those of N, E, S and W beyond which the board goes on. With any, the counts are upper bounds.
    """

    names: list[str]
    counts: dict[TruthRow, int]
    examples: dict[TruthRow, Solution]
    open_sides: str

    @property
    def relation(self) -> tuple[str, str] | None:
        """The name and the formula of the relation that the truth rows with a solution make up, if it has a name."""
        rows = {row for row, count in self.counts.items() if count}
        is_boolean = all(max(row) <= 1 for row in rows)
        return describe(self.names, rows) if is_boolean else None

    def summary(self) -> str:
        """One line that names the relation, and says whether any truth row has more than one solution."""
        most = max(self.counts.values(), default=0)
        if not most:
            return "no solution"
        if self.open_sides:
            how = "one to one at most" if most == 1 else "perhaps not one to one"
        else:
            how = "one to one" if most == 1 else "not one to one"
        if not self.relation:
            return f"no relation with a name, {how}"
        name, formula = self.relation
        return f"{name}, {how}: {formula}"

    def __str__(self) -> str:
        heads = [*self.names, "at most" if self.open_sides else "solutions"]
        lines = ["  ".join(heads)]
        for row, count in self.counts.items():
            words = [*map(str, row), f"{count:,}"]
            lines.append("  ".join(word.rjust(len(head)) for word, head in zip(words, heads)))
        if self.open_sides:
            lines.append(f"What lies beyond {', '.join(self.open_sides)} is unknown, so the counts are upper bounds.")
        return "\n".join([*lines, self.summary()])

    def to_json(self) -> dict[str, Any]:
        """The table as plain data."""
        return {
            "probes": self.names,
            "rows": {"".join(map(str, row)): count for row, count in self.counts.items()},
            "upper_bounds": bool(self.open_sides),
            "relation": self.relation and self.relation[0],
            "summary": self.summary(),
        }


def probe(puzzle: Puzzle, probes: Mapping[str, Cell], open_sides: str, limit: int, timeout: float | None) -> ProbeTable:
    """List a board's solutions, and count them by their values on some cells.

    Args:
        puzzle: any board.
        probes: the cells to read, by name.
        open_sides: those of N, E, S and W on which the board is cut out of a larger, unknown one.
        limit: the most solutions to list.
        timeout: in seconds, or None for no limit.

    Returns:
        The truth table.

    Raises:
        InputError: if a probe is off the board, or this kind of board cannot have an open side.
        UndecidedError: if there are more than `limit` solutions, or the time runs out.
    """
    height, width = puzzle.shape
    for name, (row, column) in probes.items():
        if row >= height or column >= width:
            raise InputError(f"the probe {name} is off the board, whose last cell is {height - 1},{width - 1}")
    found = cutouts.fillings(puzzle, open_sides, timeout) if open_sides else solutions(puzzle, timeout=timeout)
    counts: Counter[TruthRow] = Counter()
    examples: dict[TruthRow, Solution] = {}
    for solution in islice(found, limit + 1):
        values = tuple(int(solution.cells[cell]) for cell in probes.values())
        counts[values] += 1
        examples.setdefault(values, solution)
    if counts.total() > limit:
        raise UndecidedError(f"there are more than {plural(limit, 'solution')}; --limit raises that")
    rows = set(counts)
    if puzzle.answer.name == "shading" and 2 ** len(probes) <= _MOST_ROWS_LISTED:
        rows.update(product((0, 1), repeat=len(probes)))
    return ProbeTable(list(probes), {row: counts[row] for row in sorted(rows)}, examples, open_sides)
