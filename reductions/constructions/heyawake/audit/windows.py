"""Shows from a board and its rules that a claim about it is true. It knows no construction.

1. Where the demands hold, the claimed cells break no local rule. The rules run on the whole board for that.
2. A solution has the claimed cells, and keeps the demands. That is so of the probes, whose cells define the wires'
   values. Window by window, it is then shown of more and more cells.
3. What must be connected is. Window by window, more and more cells are shown to be joined to a first one.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import product

import numpy as np
from scipy import sparse

from reductions.constructions.flaws import FlawError, require
from reductions.constructions.heyawake.audit import crops
from reductions.constructions.heyawake.audit.claims import Claim, claim_of
from reductions.constructions.heyawake.audit.functions import Function
from reductions.constructions.heyawake.hints import GridHints
from reductions.constructions.replay import Replay
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.solve.default import RuleLiterals
from reductions.rules.literals import Scene
from reductions.rules.splitting import FREE, GroupTotals, SplitRules
from reductions.support import progress
from reductions.support.errors import rules_text
from reductions.support.grid import Array, Cell
from reductions.support.sat import FALSE, TRUE

_MARGIN = 2  # of cells off the board, which show a window where the board ends


def audit(sketch: GridHints, puzzle: Puzzle, network: Replay) -> Iterator[str]:
    claim = claim_of(sketch, network)
    network.require_all(demand.zone.relation for demand in claim.demands)
    Confirmation(SplitRules(puzzle.statements, puzzle.planes, puzzle.shape), claim).check()
    rules = f"by the board and its rules alone, {rules_text(puzzle.without)}"
    yield f"{rules}: the cells that `decode` reads settle all others, and can take just the network's models"


def _first(mask: Array, margin: int = 0) -> Cell:
    row, column = divmod(int(mask.argmax()), mask.shape[1])
    return row - margin, column - margin


class _RoomSums:
    """One rule's sums under the claim: each room's weight of each function, and the total that these must make."""

    def __init__(self, sums: GroupTotals, claim: Claim) -> None:
        self.rule = sums.rule
        self.counted = np.pad(sums.totals != FREE, (0, 1))
        self.groups = np.pad(sums.groups, _MARGIN, constant_values=len(sums.totals))
        cells = claim.cells
        count = len(self.counted)
        varies = (np.abs(cells) != TRUE) & self.counted[sums.groups]
        entries = np.sign(cells[varies]), (sums.groups[varies], np.abs(cells[varies]))
        self.weights = sparse.csr_array(entries, shape=(count, len(claim.functions)))
        self.weights.eliminate_zeros()
        ones = np.bincount(sums.groups[(cells == TRUE) | (cells < FALSE)], minlength=count)
        self.totals = np.pad(sums.totals, (0, 1)) - ones
        self.always_met = self.counted & (np.diff(self.weights.indptr) == 0) & (self.totals == 0)
        self.unsettled = np.zeros(count, int)

    def equation(self, room: int) -> crops.RoomEquation:
        entries = slice(*self.weights.indptr[room : room + 2])
        literals = tuple(self.weights.indices[entries].tolist())
        return crops.RoomEquation(room, literals, tuple(self.weights.data[entries].tolist()), int(self.totals[room]))


class Confirmation:
    def __init__(self, split: SplitRules, claim: Claim) -> None:
        self.split = split
        self.claim = claim
        self.functions = claim.functions
        self.rooms = [_RoomSums(sums, claim) for sums in split.sums]
        self.on_board = np.pad(np.ones(claim.cells.shape, bool), _MARGIN)
        self.counts = [
            len(range(0, side - size, stride)) + 1 for side, (stride, size) in zip(self.on_board.shape, claim.windows)
        ]
        self.demands_at: dict[Cell, list[int]] = defaultdict(list)
        for index, (zone, _, _) in enumerate(claim.demands):
            for window in self._windows_over(zone.top + _MARGIN, zone.left + _MARGIN, zone.height, zone.width):
                self.demands_at[window].append(index)

    def _windows_over(self, top: int, left: int, height: int, width: int) -> Iterator[Cell]:
        rows, columns = (
            range(max((start - size) // stride + 1, 0), min((start + length - 1) // stride + 1, count))
            for start, length, count, (stride, size) in zip(
                (top, left), (height, width), self.counts, self.claim.windows
            )
        )
        return product(rows, columns)

    def check(self) -> None:
        progress.report("running the rules on all assignments")
        circuit = self.functions
        scene = Scene.of_board(
            circuit, self.split.planes, {"shaded": circuit.mask(self.claim.cells)}, self.claim.cells.shape
        )
        demands = RuleLiterals.of(self.split.remaining | self.split.connected, scene)
        self._check_unbroken({rule: violations.surely for rule, violations in demands.violations.items()})
        self._check_forced()
        for rule, mask in demands.connected.items():
            self._check_joined(rule, mask.surely)

    def _check_unbroken(self, violations: dict[str, Array]) -> None:
        by_first_wire = defaultdict(list)
        for demand in self.claim.demands:
            by_first_wire[self.functions[demand.literal].wires[:1]].append(demand.literal)

        def can_hold(literal: int) -> bool:
            wires = set(self.functions[literal].wires)
            near = [it for wire in wires for it in by_first_wire[wire,] if wires.issuperset(self.functions[it].wires)]
            return reduce(self.functions.both, near, literal) != FALSE

        for rule, literals in violations.items():
            for literal in filter(can_hold, np.unique(literals[literals != FALSE]).tolist()):
                raise FlawError(
                    f"cell {_first(literals == literal)} breaks the rule {rule} under values that the network allows"
                )
        for rooms in self.rooms:
            for room in np.flatnonzero(rooms.counted & ~rooms.always_met).tolist():
                _, terms, weights, total = rooms.equation(room)
                wires, tables = self.functions.tables(terms)
                count = np.asarray(sum(weight * table for weight, table in zip(weights, tables)))
                if can_hold(self.functions.literal(wires, np.asarray(count != total))):
                    cell = _first(rooms.groups == room, _MARGIN)
                    raise FlawError(f"cell {cell} breaks the rule {rooms.rule} under values that the network allows")

    def _check_forced(self) -> None:
        require(all(plane.dtype == bool for plane in self.split.planes.values()), "a local rule reads a number")
        claimed = np.pad(self.claim.cells, _MARGIN, constant_values=FALSE)
        planes = {name: np.pad(plane, _MARGIN) for name, plane in self.split.planes.items()}
        rules = tuple((self.split.remaining | self.split.connected).items())
        settled = ~self.on_board
        kept = np.zeros(len(self.claim.demands), bool)
        for row, column, _ in self.claim.probes:
            settled[row + _MARGIN, column + _MARGIN] = True

        def ask(window: Cell, box: tuple[slice, slice]) -> Array | None:
            demands = [index for index in self.demands_at[window] if not kept[index]]
            if settled[box].all() and not demands:
                return None
            seen = {name: plane[box] for name, plane in planes.items()}
            rooms = [self._equations(it, box, settled[box]) for it in self.rooms]
            crop = self._crop(claimed[box], settled[box], demands, self.on_board[box], seen, rooms)
            cells, kept[demands] = crops.answer(crops.forced, crop, rules)
            for it in self.rooms:
                np.subtract.at(it.unsettled, it.groups[box][cells & ~settled[box]], 1)
            return cells

        while not (settled.all() and kept.all()):
            before = int(settled.sum() + kept.sum())
            self._settle_full_rooms(claimed, settled)
            self._spread(settled, ask, "settling the cells")
            if settled.sum() + kept.sum() == before:
                break
        for index in np.flatnonzero(~kept):
            raise FlawError(self.claim.demands[index].text)
        require(settled.all(), f"the rules do not settle cell {_first(~settled, _MARGIN)}, given the wires' values")

    def _settle_full_rooms(self, claimed: Array, settled: Array) -> None:
        """Where the settled cells of a room have all its shaded ones, the others are white."""
        for rooms in self.rooms:
            full = rooms.always_met.copy()
            full[rooms.groups[~settled & (claimed != FALSE)]] = False
            settled |= full[rooms.groups]
        for rooms in self.rooms:
            rooms.unsettled = np.bincount(rooms.groups[~settled], minlength=len(rooms.counted))

    def _equations(
        self, rooms: _RoomSums, box: tuple[slice, slice], settled: Array
    ) -> tuple[Array, list[crops.RoomEquation]]:
        """Those of the rooms that have no unsettled cell outside a window, numbered within it."""
        numbers, local = np.unique(rooms.groups[box], return_inverse=True)
        inside = np.bincount(local[~settled], minlength=len(numbers))
        usable = rooms.counted[numbers] & (rooms.unsettled[numbers] == inside)
        plain = usable & rooms.always_met[numbers]
        equations = [crops.RoomEquation(room, (), (), 0) for room in np.flatnonzero(plain & (inside > 0)).tolist()]
        equations += [
            rooms.equation(numbers[room])._replace(room=room) for room in np.flatnonzero(usable & ~plain).tolist()
        ]
        return local, equations

    def _crop(
        self,
        claimed: Array,
        settled: Array,
        demands: Iterable[int],
        on_board: Array,
        planes: dict[str, Array],
        rooms: list[tuple[Array, list[crops.RoomEquation]]],
    ) -> crops.Crop:
        """With the literals numbered as they appear, so that like windows are equal."""
        numbers = {TRUE: TRUE}
        functions: list[Function] = []

        def local(literal: int) -> int:
            if abs(literal) not in numbers:
                wires, table = self.functions[literal]
                own = (len(numbers) + 1,) if wires == (abs(literal),) else tuple(map(local, wires))
                numbers[abs(literal)] = len(numbers) + 1
                functions.append(Function(own, table))
            return numbers[abs(literal)] if literal > 0 else -numbers[-literal]

        literals, first, index = np.unique(claimed, return_index=True, return_inverse=True)
        for place in np.argsort(first):
            literals[place] = local(int(literals[place]))
        rooms = [(cells, [it._replace(literals=tuple(map(local, it.literals))) for it in own]) for cells, own in rooms]
        wanted = [local(self.claim.demands[number].literal) for number in demands]
        return crops.Crop(functions, literals[index], settled, wanted, on_board, planes, rooms)

    def _spread(self, settled: Array, ask: Callable[[Cell, tuple[slice, slice]], Array | None], status: str) -> None:
        """Ask each window which cells it can settle, from left to right, and again when a neighbour has gained some."""
        waiting = deque((row, column) for column in range(self.counts[1]) for row in range(self.counts[0]))
        queued = set(waiting)
        while waiting:
            window = waiting.popleft()
            (down, height), (across, width) = self.claim.windows
            top, left = window[0] * down, window[1] * across
            box = slice(top, top + height), slice(left, left + width)
            with progress.showing(f"{status}: {len(waiting):,} windows left"):
                cells = ask(window, box)
            if cells is not None and (cells & ~settled[box]).any():
                settled[box] |= cells
                neighbours = [other for other in self._windows_over(top, left, height, width) if other not in queued]
                waiting += neighbours
                queued.update(neighbours)
            queued.remove(window)

    def _check_joined(self, rule: str, mask: Array) -> None:
        claimed = np.pad(mask, _MARGIN, constant_values=FALSE)
        settled = claimed == FALSE
        require((claimed == TRUE).any(), f"no cell is sure to count for the rule {rule}")
        settled[_first(claimed == TRUE)] = True

        def ask(window: Cell, box: tuple[slice, slice]) -> Array | None:
            if settled[box].all():
                return None
            crop = self._crop(claimed[box], settled[box], self.demands_at[window], self.on_board[box], {}, [])
            return crops.answer(crops.joined, crop, ())[0]

        self._spread(settled, ask, "joining the cells")
        require(
            settled.all(),
            f"cell {_first(~settled, _MARGIN)} may break the rule {rule} under values that the network allows",
        )
