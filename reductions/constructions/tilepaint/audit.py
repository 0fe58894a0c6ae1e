"""Audits a board whose rules are nothing but sums over tiles, by reading the network off it. It knows no construction.

Here a *tile* is Tilepaint's: some cells that are painted all or none. It is *settled* once its value is known as a
function of the variables.

1. The probed tiles are the variables, so they are settled from the start.
2. Take a sum whose settled tiles depend only on how many of some literals are true. If for each such number there is
   at most one way to paint its other tiles, those are settled too. The numbers for which there is no way are what the
   sum forbids (`_SumDeduction.settle_all`).
3. In the end every tile must be settled, and the board must forbid just what the relations do
   (`_SumDeduction.require_same_demands`).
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
_Place = tuple[int, int]
"""Names a sum: its family, such as the rows, and its number in that."""
_MOST_TILES = 24  # that one sum may settle by trial
_IMPOSSIBLE = -1  # in place of a tile's value, for a total that cannot be made


def audit(probes: list[Probe], puzzle: Puzzle, network: Replay) -> Iterator[str]:
    """Show that a board's solutions are a network's models.

    Args:
        probes: the cell at which `decode` reads each variable.
        puzzle: the board.
        network: what the lowering leads to.

    Yields:
        One line for the report.

    Raises:
        FlawError: if that cannot be shown.
    """
    split = SplitRules(puzzle.statements, puzzle.planes, puzzle.shape)
    probed = sorted(abs(probe.literal) for probe in probes)
    counts = f"the board has {plural(len(probes), 'variable')} and the network {network.variables}"
    require(probed == list(range(1, network.variables + 1)), counts)
    if other_rules := [*split.remaining, *split.connected]:
        raise FlawError(f"on this board, the rule {other_rules[0]} is more than sums over tiles")
    deduction = _SumDeduction(split, probes)
    deduction.settle_all()
    deduction.require_same_demands(network)
    rules = f"by the board and its rules alone, {rules_text(puzzle.without)}"
    yield f"{rules}: the tiles that `decode` reads settle all others, and can take just the network's models"


class _UsableSums(IntEnum):
    """Which sums a pass may use. Each level adds to the one before.

    Any order is sound. But a tile that equals one literal must be found as such, before another sum describes it by
    other literals.
    """

    SEVERAL_CELLS = 0  # those that count at most one literal, unless they leave just one cell to settle
    ONE_CELL = 1  # those too
    SEVERAL_LITERALS = 2  # all


def _count_of(literals: Iterable[int]) -> tuple[_Count, int]:
    """The normal form of a count of literals, and a sign: -1 if the literals had to be negated for that, or else 1.

    A table over the number of true literals then has to be reversed, which `table[::sign]` does.

    >>> _count_of([3, -1])
    ((1, -3), -1)
    """
    ordered = sorted(literals, key=abs)
    sign = -1 if ordered and ordered[0] < 0 else 1
    return tuple(sign * literal for literal in ordered), sign


def _ways(weights: Array, totals: Array) -> Array | None:
    """Subset sum: for each total, the one choice of tiles whose weights make it, or a row of `_IMPOSSIBLE`.

    None if some total can be made in several ways, or if there are too many tiles to try. Weights must be positive.

    >>> _ways(np.array([1, 2]), np.array([4, 3, 2, 1])).tolist()
    [[-1, -1], [1, 1], [0, 1], [1, 0]]
    """
    ways = np.full((len(totals), len(weights)), _IMPOSSIBLE, np.int8)
    light_enough = weights <= totals.max()
    most = weights[light_enough].sum()
    ways[totals == 0] = 0
    ways[totals == most] = light_enough
    between = (totals > 0) & (totals < most)
    if not between.any():
        return ways
    if light_enough.sum() > _MOST_TILES:
        return None

    choices: dict[int, list[int] | None] = {0: []}  # the tiles that make each amount; None if there are several ways
    for tile in np.flatnonzero(light_enough).tolist():
        for amount, chosen in list(choices.items()):
            raised = amount + int(weights[tile])
            choices[raised] = None if raised in choices or chosen is None else [*chosen, tile]
    for index in np.flatnonzero(between & np.isin(totals, list(choices))):
        chosen = choices[int(totals[index])]
        if chosen is None:
            return None
        ways[index] = np.isin(np.arange(len(weights)), chosen)
    return ways


class _SumDeduction:
    """Settles a board's tiles, sum by sum, and notes what the sums demand of the variables.

    A *table* over a count has an entry for each number of its literals that may be true, from none to all.

    Attributes:
        tiles: the number of each cell's tile.
        offset, sign, variable: for most settled tiles, their value is `offset + sign * variable`.
        tables: for the other settled tiles, a count of several literals and their value as a table over it.
        possible: for each count that some sum restricts, the table of the numbers that all sums so far allow.
        places: for each such count, the first sum that restricts it.
    """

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
        self.places: dict[_Count, _Place] = {}
        for row, column, literal in probes:  # step 1
            tile = self.tiles[row, column]
            require(not self.settled[tile], f"cell ({row}, {column}) stands for two variables")
            self._settle(tile, (abs(literal),), np.array([0, 1] if literal > 0 else [1, 0]))

    def _settle(self, tile: int, count: _Count, table: Array) -> None:
        """Record a tile's value, which is a table over a count, in the simplest form that it has."""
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

    def _describe(self, place: _Place) -> str:
        family, group = place
        cells = np.argwhere(self.sums[family].groups == group).tolist()
        return f"the sum from cell {tuple(cells[0])} to {tuple(cells[-1])}"

    def _equations(self) -> Iterator[tuple[_Place, Array, Array, int]]:
        """Each sum that has a clue: its place, the tiles that it crosses, its cells in each, and its total."""
        for family, (_, groups, totals) in enumerate(self.sums):
            weights = sparse.csr_array((np.ones(groups.size, np.int32), (groups.ravel(), self.tiles.ravel())))
            for group in np.flatnonzero(totals != FREE).tolist():
                entries = slice(*weights.indptr[group : group + 2])
                yield (family, group), weights.indices[entries], weights.data[entries], int(totals[group])

    def _terms(self, tiles: Array, weights: Array) -> tuple[int, dict[_Count, Array]] | None:
        """What some settled tiles add up to: a constant, and a table over each of some counts.

        None if their variables have unequal weights, as they then are no count.
        """
        constant = int(self.offset[tiles] @ weights)
        terms: dict[_Count, Array] = {}

        # The tiles that follow one variable each make one count together.
        variables, index = np.unique(self.variable[tiles], return_inverse=True)
        factors = np.bincount(index, self.sign[tiles] * weights, len(variables)).astype(int)
        matters = factors != 0
        variables, factors = variables[matters], factors[matters]
        if len(set(np.abs(factors))) > 1:
            return None
        if len(factors):
            # A negative factor is a positive one of the negation: -w * x = w * (1 - x) - w.
            count, sign = _count_of((variables * np.sign(factors)).tolist())
            constant += int(factors[factors < 0].sum())
            terms[count] = abs(factors[0]) * np.arange(len(count) + 1)[::sign]

        has_table = self.has_table[tiles]
        for tile, weight in zip(tiles[has_table].tolist(), weights[has_table].tolist()):
            count, table = self.tables[tile]
            terms[count] = terms.get(count, 0) + weight * table

        # A term that never changes joins the constant. Among several, it need only be so where its count is possible.
        varying = {}
        for count, table in terms.items():
            values = table[self.possible[count]] if len(terms) > 1 and count in self.possible else table
            if len(set(values.tolist())) > 1:
                varying[count] = table
            elif len(values):
                constant += int(values[0])
        return constant, varying

    def _use(self, place: _Place, tiles: Array, weights: Array, total: int, usable: _UsableSums) -> bool:
        """Step 2 for one sum: take in all that it says, if that can be done now. Returns whether it could."""
        known = self.settled[tiles]
        unknown_tiles = tiles[~known]
        if usable < _UsableSums.ONE_CELL and self.areas[unknown_tiles].sum() == 1:
            return False
        found = self._terms(tiles[known], weights[known])
        if found is None:
            return False
        constant, terms = found
        if len(terms) > 1:
            return False
        count, table = terms.popitem() if terms else ((), np.zeros(1, int))
        if len(count) > 1 and usable < _UsableSums.SEVERAL_LITERALS:
            return False

        missing = total - constant - table  # what the unknown tiles must make, for each number of true literals
        # One more tile, too heavy to be chosen, gives a column that shows what is possible even if no tile is unknown.
        too_heavy = max(missing.max() + 1, 1)
        ways = _ways(np.append(weights[~known], too_heavy), missing)
        if ways is None:
            return False
        possible = ways[:, -1] != _IMPOSSIBLE
        if not possible.all():
            self.possible[count] = self.possible.get(count, True) & possible
            self.places.setdefault(count, place)

        # No solution has an impossible number, so any values will do there. Those of another keep the tables simple.
        ways[~possible] = ways[possible][0] if possible.any() else 0
        for tile, values in zip(unknown_tiles.tolist(), ways.T.astype(int)):
            self._settle(tile, count, values)
        return True

    def settle_all(self) -> None:
        """Step 2: go through the sums again and again, until all are used. Raises `FlawError` if that gets stuck."""
        waiting = list(self._equations())
        usable = _UsableSums.SEVERAL_CELLS
        while waiting:
            progress.report(f"solving the sums: {len(waiting):,} left")
            left = [equation for equation in waiting if not self._use(*equation, usable)]
            is_stuck = len(left) == len(waiting)
            if is_stuck and usable == max(_UsableSums):
                break
            usable = _UsableSums(usable + 1) if is_stuck else _UsableSums.SEVERAL_CELLS
            waiting = left
        # If the sums so far leave no solution, the others cannot matter.
        may_have_solutions = all(possible.any() for possible in self.possible.values())
        if waiting and may_have_solutions:
            place, *_ = waiting[0]
            raise FlawError(f"{self._describe(place)} does not settle its tiles")
        if not waiting and not self.settled.all():
            cell = tuple(np.argwhere(~self.settled[self.tiles])[0].tolist())
            raise FlawError(f"no sum settles cell {cell}")

    def require_same_demands(self, network: Replay) -> None:
        """Step 3: the numbers of true literals that the board allows must be those that the relations do."""
        # Each solution is a model: the board forbids what a relation forbids.
        allowed: dict[_Count, Array] = defaultdict(lambda: np.array(True))
        for number, (kind, literals, _) in network.relations.items():
            count, sign = _count_of(literals)
            is_count = kind not in ("cross", "gate") and len(set(map(abs, literals))) == len(literals)
            require(is_count, f"relation {number}, {kind}{list(literals)}, is no sum of different variables")
            table = _allowed_numbers(kind, len(count))[::sign]
            if (self.possible.get(count, True) & ~table).any():
                raise network.missing(number)
            allowed[count] = allowed[count] & table
        if not all(table.any() for table in allowed.values()):
            return  # there is no model, and as just shown no solution

        # Each model is a solution: the board forbids nothing more.
        for count, possible in self.possible.items():
            forbids_more = (allowed[count] & ~possible).any()
            if forbids_more and not _is_implied(count, possible, network):
                raise FlawError(f"{self._describe(self.places[count])} demands of {list(count)} what no relation does")


def _allowed_numbers(kind: str, width: int) -> Array:
    """For each number of true literals, from none to all, whether a relation that only counts them holds.

    >>> _allowed_numbers("xor", 5).tolist()
    [False, True, False, True, False, True]
    """
    # Past one true literal only the parity matters, so two or three stand for any more.
    stand_ins = (min(true, 2 + true % 2) for true in range(width + 1))
    return np.array([holds(kind, [1] * true) for true in stand_ins])


def _is_implied(count: _Count, possible: Array, network: Replay) -> bool:
    """Whether every model gives a count one of its possible numbers, for a reason that lies in other relations.

    That is so if some exactly-one relations divide its literals, or their negations, among them, and so fix it.
    """
    if any(kind in ("or", "xor", "one") and not literals for kind, literals, _ in network.relations.values()):
        return True  # there is no model
    for sign in 1, -1:
        uncovered = {sign * literal for literal in count}
        true_literals = 0
        for kind, literals, _ in network.relations.values():
            if kind == "one" and uncovered.issuperset(literals):
                uncovered.difference_update(literals)
                true_literals += 1
        if not uncovered and possible[::sign][true_literals]:
            return True
    return False
