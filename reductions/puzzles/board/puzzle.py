"""A board: the layers of its puzzle's planes, judged by that puzzle's rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from reductions.puzzles.board.declaring import Declared
from reductions.puzzles.board.domains import Planes
from reductions.puzzles.board.planes import Layers, Numbers
from reductions.puzzles.board.printout import MARGIN, Printout
from reductions.puzzles.board.rulebook import Rule
from reductions.rules import booleans
from reductions.rules.expressions import CELL, Node
from reductions.support.drawable import Drawable
from reductions.support.errors import InputError, plural
from reductions.support.grid import Array, Cell, padded

_CELLS_NAMED = 8  # in the message of a violation


@dataclass(frozen=True, eq=False)
class Violation:
    """A rule that a filled board breaks, and where."""

    rule: str  # its name
    text: str  # what it demands
    mask: Array  # true on the cells that break it

    @property
    def cells(self) -> list[Cell]:
        """The row and column, from 0, of each cell that breaks the rule."""
        return [(r, c) for r, c in np.argwhere(self.mask).tolist()]

    def __str__(self) -> str:
        found = np.argwhere(self.mask)
        shown = [f"({r}, {c})" for r, c in found[:_CELLS_NAMED].tolist()]
        if len(found) > _CELLS_NAMED:
            shown.append("...")
        return f"{self.rule}: {self.text} Broken at {plural(len(found), 'cell')}: {' '.join(shown)}"


class Puzzle(Declared, Drawable):
    """A board. Its class is the puzzle: a subclass declares planes, and rules with `@rule`.

    Args:
        without: the names of optional rules to drop.
        layers: an array for each of the puzzle's planes, as docs/formats.md describes them.

    Attributes:
        layers: those arrays, checked and in their normal form.
        without: the names of the dropped rules.
        shape: the rows and columns of cells.
        extent: the shape of the arrays that the rules read, and of a solution's. It has a row and a column more than
            `shape` if a plane lies on vertices, or the answer is of lines.

    Raises:
        InputError: if a layer is missing, unknown or malformed, if their sizes differ, or if a rule cannot be dropped.
    """

    def __init__(self, *, without: Iterable[str] = (), **layers: ArrayLike) -> None:
        self.without = self.rulebook.dropped(without)
        if not set(self.layer_names) <= layers.keys() <= self.given.keys():
            raise InputError(f"a {self.title} board consists of {' and '.join(self.layer_names)}")
        self.layers = {name: plane.checked(layers[name]) for name, plane in self.given.items() if name in layers}
        grids = {name: layer for name, layer in self.layers.items() if layer.ndim}  # a total has no shape
        shapes = {name: np.subtract(layer.shape, self.given[name].surplus) for name, layer in grids.items()}
        height, width = shapes[self.layer_names[0]].tolist()
        self.shape = height, width
        self.extent = height + self.margin, width + self.margin
        for name, shape in shapes.items():
            if tuple(shape) != self.shape or not shape.all():
                raise InputError(f"the board's {name} do not fit its size of {height} by {width}")
            self.given[name].settle(self.layers)

    @classmethod
    def empty_planes(cls, extent: tuple[int, int]) -> Planes:
        """The `planes` of a board with nothing on it."""
        planes = [cls.given[name] for name in cls.layer_names]
        return {name: np.full(extent, plane.empty, np.int8) for plane in planes for name in plane.sites}

    @classmethod
    def layers_from(cls, planes: Mapping[str, Array]) -> Layers:
        """A board's layers, from the arrays that the rules read: the inverse of `planes`."""
        layers = {}
        for layer_name in cls.layer_names:
            plane = cls.given[layer_name]
            end = -cls.margin if cls.margin and plane.site == CELL else None  # only vertices lie in the margin
            layers[plane.name] = plane.layer({name: planes[name][:end, :end] for name in plane.sites})
        return layers

    @property
    def planes(self) -> Planes:
        """The board as the rules read it."""
        planes = {}
        for layer_name, layer in self.layers.items():
            for name, array in self.given[layer_name].planes(layer).items():
                planes[name] = padded(array, self.extent) if array.ndim else np.broadcast_to(array, self.extent)
        if self.margin:  # the numbers of the regions only save work, and the margin has none
            planes.pop("regions", None)
        return planes

    @property
    def rules(self) -> list[Rule]:
        """The rules that are in force on this board."""
        return self.rulebook.in_force(self.without, self.layers)

    @property
    def statements(self) -> dict[str, Node]:
        """By the name of each rule in force, the graph that marks the cells which break it."""
        return self.rulebook.statements(self.without, self.layers)

    @property
    def largest_number(self) -> int:
        """The largest number in any plane of `Numbers`, and at least 0."""
        numbers = [layer for name, layer in self.layers.items() if isinstance(self.given[name], Numbers)]
        return max([0, *(int(layer.max()) for layer in numbers)])

    @cached_property
    def open_places(self) -> Array:
        """Where the solver has a choice, for each array of the answer."""
        masks = self.answer.places(self.open_mask)
        return np.array(booleans.evaluate([mask.node for mask in masks], self.planes, {}, self.extent))

    def completed(self, cells: Array | None = None) -> Planes:
        """The arrays of an answer as the rules see them: with the frame as a wall, and no line beside the board."""
        planes = self.answer.planes(np.zeros(self.extent, np.uint8) if cells is None else cells)
        if not self.answer.on_edges:
            return planes
        elsewhere = bool(self.answer.elsewhere)
        return {name: np.where(is_open, planes[name], elsewhere) for name, is_open in zip(planes, self.open_places)}

    def evaluate(self, nodes: Sequence[Node], cells: Array | None = None) -> list[Array]:
        """The values of some expressions under an answer."""
        return booleans.evaluate(nodes, self.planes, self.completed(cells), self.extent)

    def violations(self, cells: Array) -> list[Violation]:
        """The rules that an answer breaks. `cells` is as a `Solution` holds it."""
        masks = self.evaluate(list(self.statements.values()), cells)  # together, as they share their parts
        return [Violation(rule.name, rule.text, mask) for rule, mask in zip(self.rules, masks) if mask.any()]

    def printout(self, cells: Array | None = None) -> Printout:
        """The board as it is printed, with an answer if there is one."""
        printout = Printout.empty(self.extent[0] + self.header, self.extent[1] + self.header, self.largest_number)
        for name, layer in self.layers.items():
            self.given[name].draw(layer, printout, self.header)
        body = printout.cropped(self.header, self.header, *self.extent)
        self.answer.draw(np.zeros(self.extent, np.uint8) if cells is None else cells, body)
        if self.margin:
            printout.fill[-1] = printout.fill[:, -1] = MARGIN
        return printout

    def changed(self, without: Iterable[str] = (), **layers: ArrayLike) -> Self:
        """The board with further rules dropped, or with other layers."""
        return type(self)(without=self.without | self.rulebook.dropped(without), **{**self.layers, **layers})

    def refitted(self, cells: Array) -> Self:
        """The board with its clues changed so that an answer keeps the `clue_rules`. It serves to make near misses."""
        return self

    def tuned_solver(self, sat: Any) -> Iterator[Array] | None:
        """Let a puzzle use a solver of its own, which gives every answer that keeps the rules, once each.

        None leaves the board to the default solver.
        """
        return None

    def answer_from(self, other: Puzzle, cells: Array) -> Array | None:
        """An answer of another board as one of this, or None if the two differ."""
        return cells if other.same_board(self) else None

    def same_board(self, other: Puzzle) -> bool:
        """Whether two boards have the same puzzle and the same layers, whichever rules they drop."""
        if type(self) is not type(other) or self.layers.keys() != other.layers.keys():
            return False
        return all(np.array_equal(layer, other.layers[name]) for name, layer in self.layers.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self.same_board(other) and self.without == other.without

    def __hash__(self) -> int:
        return hash((self.name, self.shape, self.without))

    def __repr__(self) -> str:
        return f"<{self.title}: {self.shape[0]:,} rows, {self.shape[1]:,} columns>"
