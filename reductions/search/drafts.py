"""A tile of symbols whose clues and fillings are literals. All that it does not share with a neighbour is unknown."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import NamedTuple, TypeGuard

import numpy as np

from gadgets.pictures import Picture
from gadgets.tiles import Tile
from reductions.board.declaring import MARK
from reductions.board.puzzle import Puzzle
from reductions.board.symbols import SymbolPuzzle
from reductions.grid import Array
from reductions.rules.circuit import Circuit, constants
from reductions.rules.literals import Scene
from reductions.sat import FALSE, Sat, Values
from reductions.search.seams import Seam, one_symbol
from reductions.solve.default import Demands

_SHARE_OF_SPACE = 0.6


def has_only_marks_on_symbols(kind: type[Puzzle]) -> TypeGuard[type[SymbolPuzzle]]:
    return issubclass(kind, SymbolPuzzle) and kind.layer_names == ("symbols",) and kind.answer.highest == 1


class Problem(NamedTuple):
    """The rules that the tiles are for."""

    kind: type[SymbolPuzzle]
    without: frozenset[str]
    pitch: int


class Draft:
    """`clues` has a plane of literals for each symbol, and `fillings` one for each row of the wanted tile."""

    def __init__(self, circuit: Circuit, problem: Problem, seam: Seam, wanted: Tile) -> None:
        self.circuit = circuit
        self.problem = problem
        self.wanted = wanted
        shared = seam[wanted.ports]
        self.margin = 1 - min(0, *map(min, shared), *(problem.pitch - max(cell) for cell in shared))
        self.square = (slice(self.margin, -self.margin),) * 2
        shape = (problem.pitch + 1 + 2 * self.margin,) * 2
        self.clues = np.full((len(problem.kind.alphabet), *shape), FALSE, np.int32)
        self.fillings = np.full((len(wanted.rows), *shape), FALSE, np.int32)
        self.known = np.zeros(shape, bool)
        self._marks = np.full((2, *shape), FALSE, np.int32)
        self._sides = np.full(shape, "-")
        for cell in sorted({*product(range(problem.pitch + 1), repeat=2), *shared}):
            place = cell[0] + self.margin, cell[1] + self.margin
            self.known[place] = True
            if cell in shared:
                symbols, side, marks = shared[cell]
                self.clues[:, *place] = symbols
                self.fillings[:, *place] = [marks[row[wanted.ports.index(side)] if side else 0] for row in wanted.rows]
                self._marks[:, *place] = marks
                self._sides[place] = side
            else:
                self.clues[:, *place] = one_symbol(circuit.sat, len(self.clues))
                self.fillings[:, *place] = circuit.sat.new(len(self.fillings))

        rows, columns = np.indices(shape) - self.margin
        self._inherited = (self._sides != "-") & ((rows <= 0) | (columns <= 0) & (rows <= problem.pitch))
        self._decided = self._inherited | (rows >= 0) & (columns >= 0) & (np.maximum(rows, columns) <= problem.pitch)

    @property
    def sat(self) -> Sat:
        return self.circuit.sat

    def first_guess(self, rng: np.random.Generator) -> Array:
        """Literals for random clues, most of them the alphabet's first symbol, and for random fillings."""
        symbols = rng.integers(len(self.clues), size=self.known.shape)
        symbols[rng.random(self.known.shape) < _SHARE_OF_SPACE] = 0
        chosen = symbols == np.arange(len(self.clues))[:, None, None]
        guess = np.concatenate([chosen, rng.random(self.fillings.shape) < 0.5])
        literals = np.concatenate([self.clues, self.fillings])
        return np.where(guess, literals, -literals)

    def demands(self, answers: Array, as_board: bool = False) -> Demands:
        """What the rules say of some answers. As a board, the known cells are all that there is."""
        planes = {
            "symbols": {ord(symbol): plane[None] for symbol, plane in zip(self.problem.kind.alphabet, self.clues)}
        }
        known = self.known[None]
        answer = {"shaded": self.circuit.mask(answers)}
        scene = Scene(self.circuit, planes, answer, constants(known), None if as_board else known)
        return Demands.of(self.problem.kind.rulebook.statements(self.problem.without), scene)

    def blocking_clauses(self, answers: Array) -> list[Array]:
        """For each answer, literals of which one must hold, or else it is a stray filling.

        It is sure to break a rule; or it is not what the earlier tiles left; or it is a stored filling.
        """
        violations = [mask.surely for mask in self.demands(answers).violations.values()]
        broken = np.stack([np.broadcast_to(mask, answers.shape) for mask in violations], axis=1)
        clauses = []
        for answer, breaks in zip(answers, broken):
            literals = [self._same(answer[self._decided], filling[self._decided]) for filling in self.fillings]
            for side in np.unique(self._sides[self._inherited]):
                cells = self._inherited & (self._sides == side)
                legal = [self._same(answer[cells], marks[cells]) for marks in self._marks]
                literals.append(-self.circuit.some(np.array(legal)))
            clause = np.append(breaks, literals)
            clauses.append(clause[clause != FALSE])
        return clauses

    def differences(self, first: Array, second: Array) -> Array:
        return self.circuit.mask(first).differs(self.circuit.mask(second)).surely

    def _same(self, first: Array, second: Array) -> int:
        if (first == -second).any():
            return FALSE
        return -self.circuit.some(self.differences(first, second))

    def symbols(self, values: Values) -> Array:
        """The clues of a model, with a space on each unknown cell."""
        alphabet = np.array(list(self.problem.kind.alphabet))
        return np.where(self.known, alphabet[values(self.clues).argmax(axis=0)], " ")

    def tile(self, values: Values, margin: int = 0) -> Tile:
        symbols = self.symbols(values)
        kept = slice(self.margin - margin, margin - self.margin)

        def picture(chars: Array) -> Picture:
            return tuple(map("".join, chars[kept, kept]))

        fillings = tuple(picture(np.where(marked, MARK, symbols)) for marked in values(self.fillings))
        return replace(self.wanted, picture=picture(symbols), fillings=fillings)
