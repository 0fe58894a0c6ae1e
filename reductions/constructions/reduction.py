"""A finished reduction: the formula, the board, and the maps between their solutions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from reductions.constructions.base import Construction
from reductions.formula.assignment import Values, assignment_from, model_of
from reductions.formula.model import Formula
from reductions.formula.network import Network, Step, extend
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
    """The solutions of `puzzle` correspond one to one to the models of `formula`. Make one with `reduce` or `load`."""

    def __init__(
        self,
        formula: Formula,
        steps: Sequence[Step],
        construction: Construction,
        kind: type[Puzzle],
        without: frozenset[str],
        planar: bool,
    ) -> None:
        self.formula, self.steps, self.construction = formula, steps, construction
        self.kind, self.without, self.planar = kind, without, planar
        self.plugin_rules = plugin_rules(kind)  # as they were when it was compiled

    @cached_property
    def puzzle(self) -> Puzzle:
        """The board. It is built when first asked for."""
        progress.report("building the board")
        return self.kind(without=self.without, **self.construction.layers())

    @cached_property
    def network(self) -> Network:
        network = Network.of(self.formula)
        network.apply(*self.steps)
        return network

    @property
    def plan(self) -> Plan | None:
        """The grid of squares, for the puzzles that are made of square tiles."""
        return self.construction.plan

    @property
    def stats(self) -> dict[str, Any]:
        (height, width), own = self.construction.shape, self.construction.stats()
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
        """The solution for a model: a literal for each variable, or values by name. No solver runs.

        Raises `RejectedError` if the values are no model.
        """
        literals = assignment_from(model, self.formula)
        self.formula.require_model(literals)
        return self.paint(literals)

    def paint(self, assignment: Values) -> Solution:
        """The board filled in for any assignment. Where that breaks a clause, the filling breaks a rule."""
        values = self.formula.values(assignment_from(assignment, self.formula))
        return Solution(self.puzzle, self.construction.fill(extend(values, self.steps)))

    def decode(self, solution: Solution) -> list[int]:
        """The model for a solution of this board."""
        if (
            not isinstance(solution, Solution)
            or (cells := self.puzzle.answer_from(solution.puzzle, solution.cells)) is None
        ):
            raise InputError(f"the board is not this reduction's, which is {repr(self.puzzle)[1:-1]}")
        if broken := self.puzzle.violations(cells):
            more = f"\n(and {plural(len(broken) - 1, 'other rule')})" if broken[1:] else ""
            raise RejectedError(f"the board is not solved. {broken[0]}{more}")
        return self.read(Solution(self.puzzle, cells))

    def answer(self, solution: Solution) -> dict[str, str] | dict[str, bool]:
        """The same by name: the truth of each variable, or in a problem the value of each item, such as its colour."""
        model, formula = self.decode(solution), self.formula
        if not isinstance(formula, ProblemFormula):
            return {formula.name(abs(literal)): literal > 0 for literal in model}
        problem = formula.problem
        return {problem.items[item]: problem.values[value] for item, value in formula.solution_of(model).items()}

    def read(self, solution: Solution) -> list[int]:
        """The assignment that the wires show, with no check of the rules."""
        values = self.construction.read(solution.cells)
        return model_of([values.get(v, 0) for v in range(self.formula.variables + 1)], self.formula.variables)

    def save(self, path: FilePath) -> None:
        """Write the saved reduction, which `load` reads back."""
        from reductions.formats.saved import save  # which reads and writes this very class, and so lies above it

        save(self, path)

    def __repr__(self) -> str:
        height, width = self.construction.shape
        return f"<Reduction of {repr(self.formula)[10:-1]} to {self.kind.title}: {height:,} rows, {width:,} columns>"
