"""A finished reduction: the formula, the board, and the maps between their solutions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from reductions.constructions.base import Construction
from reductions.formula.assignment import Values, assignment_from, model_of
from reductions.formula.model import Formula
from reductions.formula.network import Network, Step, extend_values
from reductions.formula.problems.encoding import ProblemFormula
from reductions.layout.plan import Plan
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.catalogue import plugin_rules
from reductions.support import progress
from reductions.support.drawable import Drawable
from reductions.support.errors import InputError, RejectedError, plural
from reductions.support.files import FilePath


class Reduction(Drawable):
    """A formula compiled to a puzzle. The solutions of `puzzle` correspond one to one to the models of `formula`.

    Make one with `reduce` or `load`.

    Attributes:
        formula: what was compiled.
        steps: the lowering steps that lead from it to `network`.
        construction: how the board is made from that network.
        kind: the puzzle's class.
        without: the names of the dropped rules.
        planar: whether the formula is planar.
    """

    def __init__(
        self,
        formula: Formula,
        steps: Sequence[Step],
        construction: Construction,
        kind: type[Puzzle],
        without: frozenset[str],
        planar: bool,
    ) -> None:
        self.formula = formula
        self.steps = steps
        self.construction = construction
        self.kind = kind
        self.without = without
        self.planar = planar
        self.plugin_rules = plugin_rules(kind)  # as they were when it was compiled

    @cached_property
    def puzzle(self) -> Puzzle:
        """The board. It is built when first asked for."""
        progress.report("building the board")
        return self.kind(without=self.without, **self.construction.layers())

    @cached_property
    def network(self) -> Network:
        """The variables and relations that the formula is lowered to, and that the board enforces."""
        network = Network.of(self.formula)
        network.apply(*self.steps)
        return network

    @property
    def plan(self) -> Plan | None:
        """The grid of squares, or None if the board is not made of square tiles."""
        return self.construction.plan

    @property
    def stats(self) -> dict[str, Any]:
        """The sizes of the formula and of the board, as plain data. The board need not be built for them."""
        height, width = self.construction.shape
        own = self.construction.stats()
        crossings = own.pop("crossings", 0) + sum(step.rule == "cross" for step in self.steps)
        return {
            "puzzle": self.kind.name,
            "without": sorted(self.without),
            "variables": self.formula.variables,
            "clauses": len(self.formula.clauses),
            "planar": self.planar,
            "crossings": crossings,
            "height": height,
            "width": width,
            "cells": height * width,
            **own,
        }

    def encode(self, model: Values) -> Solution:
        """Turn a model into its solution of the board. No solver runs.

        Args:
            model: a literal for each variable, or values by name.

        Returns:
            The solution that `decode` turns back into this model.

        Raises:
            InputError: if the values do not give each variable just one truth.
            RejectedError: if they are no model.
        """
        literals = assignment_from(model, self.formula)
        self.formula.require_model(literals)
        return self.paint(literals)

    def paint(self, assignment: Values) -> Solution:
        """Fill the board in for any assignment. Where that breaks a clause, the result breaks a rule.

        Args:
            assignment: a literal for each variable, or values by name.

        Returns:
            The filled board, whose `violations()` are empty just if the assignment is a model.

        Raises:
            InputError: if the values do not give each variable just one truth.
        """
        values = self.formula.values(assignment_from(assignment, self.formula))
        return Solution(self.puzzle, self.construction.fill(extend_values(values, self.steps)))

    def decode(self, solution: Solution) -> list[int]:
        """Turn a solution of the board into its model.

        Args:
            solution: this reduction's board, filled in.

        Returns:
            A literal for each variable of the formula, in order.

        Raises:
            InputError: if it is no `Solution`, or one of another board.
            RejectedError: if it breaks a rule.
        """
        cells = self.puzzle.answer_from(solution.puzzle, solution.cells) if isinstance(solution, Solution) else None
        if cells is None:
            board = repr(self.puzzle)[1:-1]  # without its angle brackets
            raise InputError(f"the board is not this reduction's, which is {board}")
        if broken := self.puzzle.violations(cells):
            more = f"\n(and {plural(len(broken) - 1, 'other rule')})" if len(broken) > 1 else ""
            raise RejectedError(f"the board is not solved. {broken[0]}{more}")
        return self.read(Solution(self.puzzle, cells))

    def answer(self, solution: Solution) -> dict[str, str] | dict[str, bool]:
        """Decode a solution of the board, and give the result by name.

        Args:
            solution: this reduction's board, filled in.

        Returns:
            The truth of each variable. For a problem, the value of each item, such as its colour.

        Raises:
            InputError: if it is no `Solution`, or one of another board.
            RejectedError: if it breaks a rule.
        """
        model = self.decode(solution)
        formula = self.formula
        if not isinstance(formula, ProblemFormula):
            return {formula.name(abs(literal)): literal > 0 for literal in model}
        problem = formula.problem
        return {problem.items[item]: problem.values[value] for item, value in formula.solution_of(model).items()}

    def read(self, solution: Solution) -> list[int]:
        """The assignment that the wires show, with no check of the rules."""
        values = self.construction.read(solution.cells)
        count = self.formula.variables
        return model_of([values.get(variable, 0) for variable in range(count + 1)], count)

    def save(self, path: FilePath) -> None:
        """Write the reduction as JSON, which `load` reads back.

        Args:
            path: the file to write.

        Raises:
            InputError: if its suffix is that of another format, or if it cannot be written.
        """
        from reductions.formats.saved import save  # which reads and writes this very class, and so lies above it

        save(self, path)

    def __repr__(self) -> str:
        height, width = self.construction.shape
        sizes = repr(self.formula)[len("<Formula: ") : -len(">")]
        return f"<Reduction of {sizes} to {self.kind.title}: {height:,} rows, {width:,} columns>"
