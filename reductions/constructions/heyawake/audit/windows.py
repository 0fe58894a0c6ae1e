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
_Box = tuple[slice, slice]  # a window's cells, on the board with that margin


def audit(hints: GridHints, puzzle: Puzzle, network: Replay) -> Iterator[str]:
    """Show that a wire grid's solutions are a network's models.

    Args:
        hints: what the compiler says of the board. Wrong ones can only lead to a rejection.
        puzzle: the board.
        network: what the lowering leads to.

    Yields:
        One line for the report.

    Raises:
        FlawError: if that cannot be shown.
    """
    claim = claim_of(hints, network)
    network.require_all(demand.zone.relation for demand in claim.demands)
    Confirmation(SplitRules(puzzle.statements, puzzle.planes, puzzle.shape), claim).check()
    rules = f"by the board and its rules alone, {rules_text(puzzle.without)}"
    yield f"{rules}: the cells that `decode` reads settle all others, and can take just the network's models"


def _first(mask: Array, margin: int = 0) -> Cell:
    """The first cell of a mask in reading order, counted from within any margin."""
    row, column = divmod(int(mask.argmax()), mask.shape[1])
    return row - margin, column - margin


class _RoomSums:
    """The numbers of the rooms, each as a linear equation in the functions that the claim gives its cells.

    Attributes:
        groups: the room of each cell. The margin is one more room.
        counted: the rooms that have a number.
        weights: by room and function, the cells that are claimed to be it, less those claimed to be its negation.
        totals: what each room's weighted functions must add up to.
        always_met: the rooms whose claimed cells make their number whatever values the wires have.
        unsettled: how many cells of each room are not yet settled. Step 2 keeps it up to date.
    """

    def __init__(self, sums: GroupTotals, claim: Claim) -> None:
        self.rule = sums.rule
        self.counted = np.pad(sums.totals != FREE, (0, 1))
        self.groups = np.pad(sums.groups, _MARGIN, constant_values=len(sums.totals))
        cells = claim.cells
        room_count = len(self.counted)
        varies = (np.abs(cells) != TRUE) & self.counted[sums.groups]
        entries = np.sign(cells[varies]), (sums.groups[varies], np.abs(cells[varies]))
        self.weights = sparse.csr_array(entries, shape=(room_count, len(claim.functions)))
        self.weights.eliminate_zeros()
        # A cell that is always black adds 1. So does a negated function, which is 1 less the function.
        constants = np.bincount(sums.groups[(cells == TRUE) | (cells < FALSE)], minlength=room_count)
        self.totals = np.pad(sums.totals, (0, 1)) - constants
        has_no_weights = np.diff(self.weights.indptr) == 0
        self.always_met = self.counted & has_no_weights & (self.totals == 0)
        self.unsettled = np.zeros(room_count, int)

    def equation(self, room: int) -> crops.RoomEquation:
        entries = slice(*self.weights.indptr[room : room + 2])
        literals = tuple(self.weights.indices[entries].tolist())
        return crops.RoomEquation(room, literals, tuple(self.weights.data[entries].tolist()), int(self.totals[room]))

    def within(self, box: _Box, settled: Array) -> crops.CropRooms:
        """A window's rooms, numbered afresh, and the equations of those that have no unsettled cell outside it."""
        numbers, local = np.unique(self.groups[box], return_inverse=True)
        unsettled_here = np.bincount(local[~settled], minlength=len(numbers))
        usable = self.counted[numbers] & (self.unsettled[numbers] == unsettled_here)
        plain = usable & self.always_met[numbers]
        equations = []
        for room in np.flatnonzero(plain & (unsettled_here > 0)).tolist():
            equations.append(crops.RoomEquation(room, literals=(), weights=(), total=0))
        for room in np.flatnonzero(usable & ~plain).tolist():
            equations.append(self.equation(numbers[room])._replace(room=room))
        return local, equations


class Confirmation:
    """Carries out the three steps for one claim.

    The windows overlap, and each is named by its row and column among them. A cell is *settled* once the step in
    hand has been shown of it.

    Attributes:
        window_counts: how many windows there are downwards, and across.
        demands_at: for each window, the indices of the demands whose gadgets it touches.
    """

    def __init__(self, split: SplitRules, claim: Claim) -> None:
        self.split = split
        self.claim = claim
        self.functions = claim.functions
        self.rooms = [_RoomSums(sums, claim) for sums in split.sums]
        self.on_board = np.pad(np.ones(claim.cells.shape, bool), _MARGIN)
        self.window_counts = [
            len(range(0, side - size, stride)) + 1  # those that stop short of the edge, and one that reaches it
            for side, (stride, size) in zip(self.on_board.shape, claim.windows)
        ]
        self.demands_at: dict[Cell, list[int]] = defaultdict(list)
        for index, (zone, _, _) in enumerate(claim.demands):
            for window in self._windows_over(zone.top + _MARGIN, zone.left + _MARGIN, zone.height, zone.width):
                self.demands_at[window].append(index)

    def _windows_over(self, top: int, left: int, height: int, width: int) -> Iterator[Cell]:
        """The windows that share a cell with a rectangle."""
        return product(self._windows_along(0, top, height), self._windows_along(1, left, width))

    def _windows_along(self, axis: int, start: int, length: int) -> range:
        stride, size = self.claim.windows[axis]
        first = (start - size) // stride + 1
        last = (start + length - 1) // stride
        return range(max(first, 0), min(last + 1, self.window_counts[axis]))

    def check(self) -> None:
        """Raise `FlawError` unless all three steps succeed."""
        progress.report("running the rules on all assignments")
        answer = {"shaded": self.functions.mask(self.claim.cells)}
        scene = Scene.of_board(self.functions, self.split.planes, answer, self.claim.cells.shape)
        rules = RuleLiterals.of(self.split.remaining | self.split.connected, scene)
        self._check_unbroken({rule: violations.surely for rule, violations in rules.violations.items()})
        self._check_forced()
        for rule, mask in rules.connected.items():
            self._check_joined(rule, mask.surely)

    def _check_unbroken(self, violations: dict[str, Array]) -> None:
        """Step 1: where the demands hold, the claimed cells break no local rule, and no room has a wrong number.

        `violations` has, for each rule and cell, the function of the wires that says when it is broken there.
        """
        functions = self.functions
        by_first_wire = defaultdict(list)
        for demand in self.claim.demands:
            by_first_wire[functions[demand.literal].wires[:1]].append(demand.literal)

        def can_hold(literal: int) -> bool:
            """Whether a function can hold with the demands on its own wires. To leave the others out is safe."""
            wires = set(functions[literal].wires)
            near = [demand for wire in wires for demand in by_first_wire[(wire,)]]
            on_these_wires = [demand for demand in near if wires.issuperset(functions[demand].wires)]
            return reduce(functions.both, on_these_wires, literal) != FALSE

        for rule, literals in violations.items():
            for literal in np.unique(literals[literals != FALSE]).tolist():
                if can_hold(literal):
                    cell = _first(literals == literal)
                    raise FlawError(f"cell {cell} breaks the rule {rule} under values that the network allows")
        for rooms in self.rooms:
            for room in np.flatnonzero(rooms.counted & ~rooms.always_met).tolist():
                _, terms, weights, total = rooms.equation(room)
                wires, tables = functions.tables(terms)
                count = np.asarray(sum(weight * table for weight, table in zip(weights, tables)))
                is_miscounted = functions.literal(wires, np.asarray(count != total))
                if can_hold(is_miscounted):
                    cell = _first(rooms.groups == room, _MARGIN)
                    raise FlawError(f"cell {cell} breaks the rule {rooms.rule} under values that the network allows")

    def _check_forced(self) -> None:
        """Step 2: every solution has the claimed cells, and keeps the demands."""
        require(all(plane.dtype == bool for plane in self.split.planes.values()), "a local rule reads a number")
        claimed = np.pad(self.claim.cells, _MARGIN, constant_values=FALSE)
        planes = {name: np.pad(plane, _MARGIN) for name, plane in self.split.planes.items()}
        rules = tuple((self.split.remaining | self.split.connected).items())
        kept = np.zeros(len(self.claim.demands), bool)  # the demands that every solution is known to keep
        settled = ~self.on_board
        for row, column, _ in self.claim.probes:  # these are as claimed by definition
            settled[row + _MARGIN, column + _MARGIN] = True

        def ask(window: Cell, box: _Box) -> Array | None:
            demands = [index for index in self.demands_at[window] if not kept[index]]
            if settled[box].all() and not demands:
                return None
            seen = {name: plane[box] for name, plane in planes.items()}
            sums = [rooms.within(box, settled[box]) for rooms in self.rooms]
            crop = self._crop(claimed[box], settled[box], demands, self.on_board[box], seen, sums)
            forced_cells, forced_demands = crops.answer(crops.forced, crop, rules)
            kept[demands] = forced_demands
            newly_settled = forced_cells & ~settled[box]
            for rooms in self.rooms:
                np.subtract.at(rooms.unsettled, rooms.groups[box][newly_settled], 1)
            return forced_cells

        while not (settled.all() and kept.all()):
            before = int(settled.sum() + kept.sum())
            self._settle_full_rooms(claimed, settled)
            self._spread(settled, ask, "settling the cells")
            if settled.sum() + kept.sum() == before:
                break
        if not kept.all():
            raise FlawError(self.claim.demands[kept.argmin()].text)
        require(settled.all(), f"the rules do not settle cell {_first(~settled, _MARGIN)}, given the wires' values")

    def _settle_full_rooms(self, claimed: Array, settled: Array) -> None:
        """Part of step 2, for rooms of any size: once a room's black cells are all settled, so are its white ones."""
        for rooms in self.rooms:
            full = rooms.always_met.copy()
            full[rooms.groups[~settled & (claimed != FALSE)]] = False
            settled |= full[rooms.groups]
        for rooms in self.rooms:
            rooms.unsettled = np.bincount(rooms.groups[~settled], minlength=len(rooms.counted))

    def _crop(
        self,
        claimed: Array,
        settled: Array,
        demands: Iterable[int],
        on_board: Array,
        planes: dict[str, Array],
        rooms: list[crops.CropRooms],
    ) -> crops.Crop:
        """Pack what a window shows, with its literals numbered as they appear, so that like windows are equal."""
        numbers = {TRUE: TRUE}
        functions: list[Function] = []

        def local(literal: int) -> int:
            """A literal in the crop's numbering. A new function is added after its wires."""
            variable = abs(literal)
            if variable not in numbers:
                wires, table = self.functions[variable]
                is_wire = wires == (variable,)
                local_wires = (len(numbers) + 1,) if is_wire else tuple(map(local, wires))
                numbers[variable] = len(numbers) + 1
                functions.append(Function(local_wires, table))
            return numbers[variable] if literal > 0 else -numbers[variable]

        literals, first_seen, index = np.unique(claimed, return_index=True, return_inverse=True)
        for place in np.argsort(first_seen):
            literals[place] = local(int(literals[place]))
        local_rooms = []
        for cells, equations in rooms:
            renumbered = [equation._replace(literals=tuple(map(local, equation.literals))) for equation in equations]
            local_rooms.append((cells, renumbered))
        local_demands = [local(self.claim.demands[number].literal) for number in demands]
        return crops.Crop(functions, literals[index], settled, local_demands, on_board, planes, local_rooms)

    def _spread(self, settled: Array, ask: Callable[[Cell, _Box], Array | None], status: str) -> None:
        """Settle what the windows can, by a worklist: ask each from left to right, and again when a neighbour gains.

        `ask` gives the cells of a window that are now settled, or None if there was nothing to ask.
        """
        (down, height), (across, width) = self.claim.windows
        rows, columns = self.window_counts
        waiting = deque((row, column) for column in range(columns) for row in range(rows))
        queued = set(waiting)
        while waiting:
            window = waiting.popleft()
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
        """Step 3: where the demands hold, each cell of a mask is joined to one that is always in it."""
        claimed = np.pad(mask, _MARGIN, constant_values=FALSE)
        settled = claimed == FALSE  # a cell that is never in the mask needs no path
        require((claimed == TRUE).any(), f"no cell is sure to count for the rule {rule}")
        settled[_first(claimed == TRUE)] = True

        def ask(window: Cell, box: _Box) -> Array | None:
            if settled[box].all():
                return None
            crop = self._crop(claimed[box], settled[box], self.demands_at[window], self.on_board[box], {}, [])
            joined_cells, _ = crops.answer(crops.joined, crop, ())
            return joined_cells

        self._spread(settled, ask, "joining the cells")
        if not settled.all():
            cell = _first(~settled, _MARGIN)
            raise FlawError(f"cell {cell} may break the rule {rule} under values that the network allows")
