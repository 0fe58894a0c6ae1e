"""A paper's own gadget as a board: its solutions, its truth table, and a specimen from which to argue."""

from __future__ import annotations

import textwrap
from collections import Counter
from functools import cached_property
from itertools import product

import numpy as np

from gadgets.figures import PaperGadget, cell_called
from gadgets.relations import TruthRow
from reductions.checks.probing import ProbeTable
from reductions.constructions.specimens import Specimen, Zone
from reductions.formats import grids
from reductions.formats.pictures.drawing import GREY, Drawing, captioned, in_grey, in_rows
from reductions.formats.pictures.probes import probed_board
from reductions.puzzles.board.solution import Solution
from reductions.puzzles.catalogue import puzzle_type
from reductions.puzzles.reasoning.sketching import sketch
from reductions.puzzles.solve.default import solutions
from reductions.support.errors import InputError, rules_text
from reductions.support.grid import Array
from reductions.teaching.why_figures import with_coordinates

_LINE_WIDTH = 110
_PANELS_IN_A_ROW = 4


class RebuiltGadget:
    """A gadget of a published paper, rebuilt from its prose.

    Nothing of its behaviour is stored. All comes from solving its board.
    """

    def __init__(self, figure: PaperGadget, without: frozenset[str] = frozenset()) -> None:
        self.figure = figure
        self.puzzle = grids.read(figure.board, puzzle_type(figure.puzzle), figure.name, False).puzzle.changed(without)
        self.probes = {name: cell_called(port.cell) for name, port in figure.ports.items()}
        self._truth_rows: list[TruthRow] = list(product((0, 1), repeat=len(figure.ports)))

    @cached_property
    def solutions(self) -> list[Solution]:
        """All solutions of the board, in the order of their truth rows."""
        return sorted(solutions(self.puzzle), key=self.row_of)

    def row_of(self, solution: Solution) -> TruthRow:
        """The values that a solution has on the ports."""
        return tuple(int(solution.cells[self.probes[name]] == port.true) for name, port in self.figure.ports.items())

    def table(self) -> ProbeTable:
        """How many solutions each truth row has, with an example of each that has any."""
        counts = Counter(map(self.row_of, self.solutions))
        examples = {self.row_of(solution): solution for solution in self.solutions}
        return ProbeTable(list(self.probes), {row: counts[row] for row in self._truth_rows}, examples, "")

    def specimen(self) -> Specimen:
        """The gadget as `Explainer` takes it. Raises `InputError` if a truth row has several solutions."""
        allowed = frozenset(map(self.row_of, self.solutions))
        if len(allowed) < len(self.solutions):  # a specimen takes for fixed what only the other solutions change
            rules = rules_text(self.puzzle.without)
            raise InputError(f"{rules}, {self.figure.name} is not one to one; `reduce gadgets table` has its counts")
        painted = {row: self._painted(row) for row in self._truth_rows}
        zone = Zone(0, 0, *self.puzzle.shape)
        return Specimen(self.puzzle, tuple(self.probes), allowed, painted, zone, port_cells=(*self.probes.values(),))

    def _painted(self, row: TruthRow) -> Array:
        """An answer for any truth row: the nearest solution, with the ports' own cells set to that row."""
        nearest = min(self.solutions, key=lambda solution: np.not_equal(self.row_of(solution), row).sum())
        cells = nearest.cells.copy()
        for (name, port), value in zip(self.figure.ports.items(), row):
            cells[self.probes[name]] = port.true if value else port.false
        return cells

    def lines(self) -> list[str]:
        """The gadget as text: what it does, where it comes from, and each solution."""
        figure = self.figure
        ports = [f"{name} is 1 if {port.cell} {self._shows(port.true)}" for name, port in figure.ports.items()]
        paragraphs = (
            f"{figure.name}, Figure {figure.number} of the paper, {figure.does}.",
            f"From the prose: {figure.fixed}",
            f"We chose: {figure.chosen}",
            f"Ports: {'; '.join(ports)}.",
        )
        lines = [line for text in paragraphs for line in textwrap.wrap(text, _LINE_WIDTH, subsequent_indent="  ")]
        nothing_open = np.zeros((1, *np.add(self.puzzle.shape, self.puzzle.header)), bool)
        for solution in self.solutions:
            printout = self.puzzle.printout(solution.cells)
            *drawn, _ = sketch(printout, nothing_open, self.puzzle.answer, self.puzzle.header)
            lines += ["", self._values(solution), *drawn]
        return lines

    def drawing(self, colour: bool) -> Drawing:
        """A picture of each solution, with the paper's names for rows and columns."""
        panels = []
        size = max(self.puzzle.shape[1] / 16, 0.5)
        for solution in self.solutions:
            board = probed_board(self.puzzle, solution.cells, self.probes, "")
            panel = with_coordinates(board, GREY, self.puzzle.header)
            panels.append(captioned(panel.drawing(), self._values(solution), size))
        title = f"{self.figure.name}: Figure {self.figure.number}, rebuilt from the prose"
        drawing = captioned(in_rows(panels, _PANELS_IN_A_ROW, 0), title, size)
        return drawing if colour else in_grey(drawing)

    def _values(self, solution: Solution) -> str:
        return " ".join(f"{name}={value}" for name, value in zip(self.probes, self.row_of(solution)))

    def _shows(self, value: int) -> str:
        """The words for a cell that has this value."""
        if self.puzzle.answer.name == "digits":
            return f"holds {value}"
        return "is shaded" if value else "is white"
