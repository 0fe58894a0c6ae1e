"""Reads the network off a board whose rules are nothing but sums over tiles. It knows no construction.

The probed tiles are the variables. A sum that has one solution for its unknown tiles, whatever number of some
literals is true, settles those tiles, and says which numbers are possible. In the end every tile must be settled,
and the possible numbers must be those that the relations allow.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum

import numpy as np
from scipy import sparse

from reductions.constructions.base import Probe
from reductions.constructions.flaws import FlawError, require
from reductions.constructions.replay import Replay
from reductions.formula.model import holds
from reductions.puzzles.board.puzzle import Puzzle
from reductions.rules.splitting import FREE, SplitRules
from reductions.support import progress
from reductions.support.errors import plural, rules_text
from reductions.support.grid import Array

_Count = tuple[int, ...]
"""Literals, of which the true ones are counted. They are sorted by variable, and the first is positive."""
_MOST_TILES = 24  # that one sum may settle by trial


def audit(probes: list[Probe], puzzle: Puzzle, network: Replay) -> Iterator[str]:
    split = SplitRules(puzzle.statements, puzzle.planes, puzzle.shape)
    probed = sorted(abs(probe.literal) for probe in probes)
    counts = f"the board has {plural(len(probes), 'variable')} and the network {network.variables}"
    require(probed == list(range(1, network.variables + 1)), counts)
    for rule in split.remaining | split.connected:
        raise FlawError(f"on this board, the rule {rule} is more than sums over tiles")
    deduction = TileValue(split, probes)
    deduction.run()
    deduction.compare(network)
    rules = f"by the board and its rules alone, {rules_text(puzzle.without)}"
    yield f"{rules}: the tiles that `decode` reads settle all others, and can take just the network's models"


class _Reach(IntEnum):
    """Which sums may be used. Any order is sound, but a tile that equals one literal must be found as such, before
    another sum describes it by other literals."""

    SEVERAL_CELLS = 0  # those that count one literal, and leave more than one cell to settle
    ONE_CELL = 1
    SEVERAL_LITERALS = 2


def _count_of(literals: Iterable[int]) -> tuple[_Count, int]:
    """The count, and -1 if it is of the negations of these literals, or else 1."""
    ordered = sorted(literals, key=abs)
    sign = -1 if ordered and ordered[0] < 0 else 1
    return tuple(sign * literal for literal in ordered), sign


def _ways(weights: Array, totals: Array) -> Array | None:
    """For each total, the tiles that make it, or a row of -1 if none do. None if that is not clear."""
    ways = np.full((len(totals), len(weights)), -1, np.int8)
    usable = weights <= totals.max()
    most = weights[usable].sum()
    ways[totals == 0] = 0
    ways[totals == most] = usable
    if (between := (totals > 0) & (totals < most)).any():
        if usable.sum() > _MOST_TILES:
            return None
        choices: dict[int, list[int] | None] = {0: []}  # None for a sum that can be made in several ways
        for tile in np.flatnonzero(usable).tolist():
            for amount, chosen in list(choices.items()):
                raised = amount + int(weights[tile])
                choices[raised] = None if raised in choices or chosen is None else [*chosen, tile]
        for index in np.flatnonzero(between & np.isin(totals, list(choices))):
            if (chosen := choices[int(totals[index])]) is None:
                return None
            ways[index] = np.isin(np.arange(len(weights)), chosen)
    return ways


class TileValue:
    """A settled tile is `offset + sign * variable`, or else has a table over a count."""

    def __init__(self, split: SplitRules, probes: list[Probe]) -> None:
        (self.tiles,) = split.alike
        self.sums = split.sums
        self.areas = np.bincount(self.tiles.ravel())
        size = len(self.areas)
        self.settled = np.zeros(size, bool)
        self.offset, self.sign, self.variable = np.zeros((3, size), int)
        self.tables: dict[int, tuple[_Count, Array]] = {}
        self.has_table = np.zeros(size, bool)
        self.possible: dict[_Count, Array] = {}
        self.places: dict[_Count, tuple[int, int]] = {}
        for row, column, literal in probes:
            require(not self.settled[self.tiles[row, column]], f"cell ({row}, {column}) stands for two variables")
            self._settle(self.tiles[row, column], (abs(literal),), np.array([literal < 0, literal > 0], int))

    def _settle(self, tile: int, count: _Count, table: Array) -> None:
        self.settled[tile] = True
        if (table == table[0]).all():
            self.offset[tile] = table[0]
        elif len(count) == 1:
            self.offset[tile] = table[0]
            self.sign[tile] = table[1] - table[0]
            self.variable[tile] = count[0]
        else:
            self.tables[tile] = count, table
            self.has_table[tile] = True

    def _place(self, equation: tuple[int, int]) -> str:
        family, group = equation
        cells = np.argwhere(self.sums[family].groups == group).tolist()
        return f"the sum from cell {tuple(cells[0])} to {tuple(cells[-1])}"

    def _equations(self) -> Iterator[tuple[tuple[int, int], Array, Array, int]]:
        for family, (_, groups, totals) in enumerate(self.sums):
            weights = sparse.csr_array((np.ones(groups.size, np.int32), (groups.ravel(), self.tiles.ravel())))
            for group in np.flatnonzero(totals != FREE).tolist():
                entries = slice(*weights.indptr[group : group + 2])
                yield (family, group), weights.indices[entries], weights.data[entries], int(totals[group])

    def _terms(self, tiles: Array, weights: Array) -> tuple[int, dict[_Count, Array]] | None:
        """What settled tiles add up to: a constant, and a table over each of some counts."""
        constant = int(self.offset[tiles] @ weights)
        terms: dict[_Count, Array] = {}
        variables, index = np.unique(self.variable[tiles], return_inverse=True)
        factors = np.bincount(index, self.sign[tiles] * weights, len(variables)).astype(int)
        variables, factors = variables[factors != 0], factors[factors != 0]
        if len(set(np.abs(factors))) > 1:
            return None
        if len(factors):
            count, sign = _count_of((variables * np.sign(factors)).tolist())
            constant += int(factors[factors < 0].sum())
            terms[count] = abs(factors[0]) * np.arange(len(count) + 1)[::sign]
        for tile, weight in zip(tiles[self.has_table[tiles]].tolist(), weights[self.has_table[tiles]].tolist()):
            count, table = self.tables[tile]
            terms[count] = terms.get(count, 0) + weight * table
        varying = {}
        for count, table in terms.items():
            values = table[self.possible[count]] if len(terms) > 1 and count in self.possible else table
            if len(set(values.tolist())) > 1:
                varying[count] = table
            else:
                constant += int(values[0]) if len(values) else 0
        return constant, varying

    def _use(self, place: tuple[int, int], tiles: Array, weights: Array, total: int, reach: _Reach) -> bool:
        """Take in all that a sum says, if that can be done now."""
        known = self.settled[tiles]
        if reach < _Reach.ONE_CELL and self.areas[tiles[~known]].sum() == 1:
            return False
        found = self._terms(tiles[known], weights[known])
        if found is None or len(found[1]) > 1:
            return False
        constant, terms = found
        count, table = next(iter(terms.items()), ((), np.zeros(1, int)))
        if len(count) > 1 and reach < _Reach.SEVERAL_LITERALS:
            return False
        ways = _ways(np.append(weights[~known], total + 1 - constant - table.min()).clip(1), total - constant - table)
        if ways is None:
            return False
        possible = ways[:, -1] >= 0
        if not possible.all():
            self.possible[count] = self.possible.get(count, True) & possible
            self.places.setdefault(count, place)
        ways[~possible] = ways[possible][0] if possible.any() else 0
        for tile, column in zip(tiles[~known].tolist(), ways.T.astype(int)):
            self._settle(tile, count, column)
        return True

    def run(self) -> None:
        waiting = list(self._equations())
        reach = _Reach.SEVERAL_CELLS
        while waiting:
            progress.report(f"solving the sums: {len(waiting):,} left")
            left = [equation for equation in waiting if not self._use(*equation, reach)]
            is_stuck = len(left) == len(waiting)
            if is_stuck and reach == max(_Reach):
                break
            reach = _Reach(reach + 1) if is_stuck else _Reach.SEVERAL_CELLS
            waiting = left
        if waiting and all(possible.any() for possible in self.possible.values()):
            raise FlawError(f"{self._place(waiting[0][0])} does not settle its tiles")
        if not waiting and not self.settled.all():
            raise FlawError(f"no sum settles cell {tuple(np.argwhere(~self.settled[self.tiles])[0].tolist())}")

    def compare(self, network: Replay) -> None:
        """The numbers of true literals that the board allows must be those that the relations do."""
        allowed: dict[_Count, Array] = defaultdict(lambda: np.array(True))
        for number, (kind, literals, _) in network.relations.items():
            count, sign = _count_of(literals)
            is_count = kind not in ("cross", "gate") and len(set(map(abs, literals))) == len(literals)
            require(is_count, f"relation {number}, {kind}{list(literals)}, is no sum of different variables")
            # Past one true literal, only the parity matters.
            table = np.array([holds(kind, [1] * min(true, 2 + true % 2)) for true in range(len(count) + 1)])[::sign]
            if (self.possible.get(count, True) & ~table).any():
                raise network.missing(number)
            allowed[count] = allowed[count] & table
        if not all(table.any() for table in allowed.values()):
            return  # there is no model, and as just shown no solution
        for count, possible in self.possible.items():
            if (allowed[count] & ~possible).any() and not _follows(count, possible, network):
                raise FlawError(f"{self._place(self.places[count])} demands of {list(count)} what no relation does")


def _follows(count: _Count, possible: Array, network: Replay) -> bool:
    """Whether some exactly-one relations divide the count's literals among them, and so fix it."""
    if any(kind in ("or", "xor", "one") and not literals for kind, literals, _ in network.relations.values()):
        return True  # there is no model
    for sign in 1, -1:
        left = {sign * literal for literal in count}
        true = 0
        for kind, literals, _ in network.relations.values():
            if kind == "one" and left.issuperset(literals):
                left.difference_update(literals)
                true += 1
        if not left and possible[::sign][true]:
            return True
    return False
