"""Runs rules on literals: for the answer alone, as a solver does, or for the clues too, as proofs and searches do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from reductions.rules.bounds import UNBOUNDED, highest_values, needed_levels
from reductions.rules.expressions import DOWN, NOWHERE, RIGHT, Node, Offset, in_order
from reductions.rules.gates import Circuit, Unary, constants
from reductions.rules.groups import Division, FixedGroups, Forest, LineGroups, OpenRegions, TreeGroups
from reductions.rules.shapes import LARGEST_AREA, Areas
from reductions.rules.views import REGIONS
from reductions.support.errors import InputError
from reductions.support.grid import Array, shifted
from reductions.support.sat import FALSE, TRUE

_KEEP_A_CAP = ("add", "and", "or", "shift", "total", "largest")
"""The operations whose result may be only a lower bound if an input is."""


@dataclass
class Scene:
    """What rules are run on: a whole board, or a window on one, as literals.

    Its arrays may have further axes before row and column, all as many.

    Attributes:
        circuit: gets the gates.
        planes: for every value that a given plane can have, the literals that a cell has it.
        answer: the arrays of the answer, by name.
        on_board: the literals that a cell is part of the board.
        known: the cells that a window shows. It must have unknown cells all round, and those hold false literals.
            None for a whole board.
        forest: spanning trees, if literals choose the regions.
        regions: each cell's region, if the regions are known but may go on in the unknown cells.
        walls_only: whether the rules read no more of the regions than their walls.
        caps: a plane's highest value, if that stands for all above it too.
        oversized: `evaluate` appends the literals that say: here lies an area too large to state.
    """

    circuit: Circuit
    planes: Mapping[str, Mapping[int, Array]]
    answer: Mapping[str, Unary]
    on_board: Array
    known: Array | None = None
    forest: Forest | None = None
    regions: Array | None = None
    walls_only: bool = False
    caps: Mapping[str, int] = field(default_factory=dict)
    oversized: list[Array] = field(default_factory=list)

    @classmethod
    def of_board(
        cls, circuit: Circuit, planes: Mapping[str, Array], answer: Mapping[str, Unary], shape: tuple[int, ...]
    ) -> Scene:
        """The scene of a whole board whose given planes are known."""
        return cls(circuit, as_choices(planes), answer, np.full(shape, TRUE, np.int32))


def as_choices(planes: Mapping[str, Array]) -> dict[str, dict[int, Array]]:
    """Known planes as a scene holds them: for each value, the constant literals that a cell has it."""
    return {
        name: {int(value): constants(plane == value) for value in np.unique(plane)}
        for name, plane in planes.items()
        if name != "regions"  # their edges say the same in two planes
    }


def evaluate(roots: Sequence[Node], scene: Scene) -> list[Unary]:
    """State some masks on a scene, by adding gates to its circuit.

    Args:
        roots: the masks, such as those of the cells that break each rule.
        scene: what they are run on.

    Returns:
        For each root, the literals that it holds on each cell; false off the board. Where an area is larger than
        `LARGEST_AREA`, what depends on it is unknown, even on a whole board.

    Raises:
        InputError: if a rule compares two numbers that both have no bound, as totals in a window have none.
    """
    run = _Evaluation(roots, scene)
    return [run.numbers[root] & run.on_board for root in roots]


def _caps(nodes: Sequence[Node], of_planes: Mapping[str, int]) -> dict[Node, int]:
    """For each node, the value from which on it is only a lower bound. A mask never reaches that."""
    caps: dict[Node, int] = {}
    for node in nodes:
        if node.operation == "given":
            caps[node] = of_planes.get(node.detail.plane, UNBOUNDED)
        elif node.operation in _KEEP_A_CAP:
            caps[node] = min(caps[part] for part in node.inputs)
        else:
            caps[node] = UNBOUNDED
    return caps


class _Evaluation:
    """One run of a graph on a scene. Afterwards `numbers` has the value of each root."""

    def __init__(self, roots: Sequence[Node], scene: Scene) -> None:
        nodes = in_order(roots)
        self.scene = scene
        self.circuit = scene.circuit
        self.shape = scene.on_board.shape
        self.unknown_cells = np.zeros(self.shape, bool) if scene.known is None else ~scene.known
        self.on_board = self._or_unknown(self.circuit.mask(scene.on_board), 1)
        largest_group = scene.on_board.size if scene.known is None else UNBOUNDED
        self.highest = highest_values(nodes, self._highest, largest_group)
        self.needed = needed_levels(nodes, self.highest)
        if UNBOUNDED in self.needed.values():
            raise InputError("a rule compares two totals that have no bound, which no window can decide")
        self.caps = _caps(nodes, scene.caps)
        self.size_levels = {node.inputs[0]: self.needed[node] for node in nodes if node.operation == "size"}
        self.numbers: dict[Node, Unary] = {}
        self.divisions: dict[Node, Division] = {}
        readers = Counter([*roots, *(part for node in nodes for part in node.inputs)])
        for node in nodes:
            if node.operation == "groups":
                self.divisions[node] = self._division(node)
            elif self.highest[node]:
                self.numbers[node] = self._apply(node, self.needed[node])
            else:
                self.numbers[node] = self._constant(0)
            readers.subtract(node.inputs)
            for part in node.inputs:  # to save memory, each value goes after its last reader
                if not readers[part]:
                    self.numbers.pop(part, None)
                    self.divisions.pop(part, None)

    def _readings(self, node: Node) -> tuple[Array, Array]:
        """For each value of a given plane: what the node reads it as, and its literals."""
        choices = self.scene.planes[node.detail.plane]
        return node.detail.of(np.array(list(choices))), np.array(list(choices.values()))

    def _highest(self, leaf: Node) -> int:
        """The highest value that a `given` or an `answer` node has in this scene."""
        if leaf.operation == "answer":
            return len(self.scene.answer[leaf.detail])
        if leaf.detail.is_absent(self.scene.planes):
            return 0
        return int(self._readings(leaf)[0].max())

    def _constant(self, value: int) -> Unary:
        return self.circuit.unary(np.full((max(value, 1), *self.shape), TRUE if value else FALSE, np.int32))

    def _or_unknown(self, number: Unary, most: int) -> Unary:
        """The number, with anything up to `most` on a window's unknown cells."""
        if self.scene.known is None:
            return number
        return number | self.circuit.unknown(self.unknown_cells, most)

    def _apply(self, node: Node, cap: int) -> Unary:
        """The value of a node whose inputs have theirs. Values above `cap` need not be told apart."""
        if node.inputs and node.inputs[0] in self.divisions:
            return self._over_groups(node, cap)
        match node.operation, [self.numbers[part] for part in node.inputs]:
            case "constant", []:
                return self._constant(min(node.detail, cap))
            case "given", []:
                values, literals = self._readings(node)
                levels = np.array([self.circuit.any_of(literals[values > level]) for level in range(cap)])
                return self._or_unknown(self.circuit.unary(levels), cap)
            case "answer", []:
                return self._or_unknown(self.scene.answer[node.detail].levels(cap), cap)
            case "not", [mask]:
                return ~mask
            case "and", [number, mask]:
                return number & mask
            case "or", [first, second]:
                return first | second
            case "add", [first, second]:
                return first.plus(second, cap)
            case "less" | "differ", [first, second]:
                return self._compared(self._capped(first, node), self._capped(second, node), node)
            case "shift", [number]:
                return self._shifted(number & self.on_board, node.detail, cap)
        raise NotImplementedError(node.operation)

    def _compared(self, first: Unary, second: Unary, comparison: Node) -> Unary:
        """The result of `less` or `differ`.

        Where both numbers have reached a plane's cap, one may be larger than it seems, so the result is unknown.
        """
        result = first.less(second) if comparison.operation == "less" else first.differs(second)
        cap = min(self.caps[part] for part in comparison.inputs)
        if cap > min(len(first), len(second)):
            return result
        both_at_cap = first.level(cap - 1) & second.level(cap - 1)
        decided = result & ~both_at_cap
        undecided = self.circuit.unknown(np.ones(self.shape, bool)) & both_at_cap
        return decided | undecided

    def _capped(self, number: Unary, comparison: Node) -> Unary:
        """An input of a comparison, without the levels that only another reader needs."""
        needed = min(self.highest[part] for part in comparison.inputs) + 1
        return number.levels(min(len(number), needed))

    def _shifted(self, number: Unary, step: Offset, most: int) -> Unary:
        """What lies a step away: 0 beyond a board, and anything up to `most` beyond a window."""
        moved = number.changed(lambda literals: shifted(literals, step, FALSE))
        if self.scene.known is None:
            return moved
        beyond = shifted(np.zeros(self.shape, bool), step, True)
        return moved | self.circuit.unknown(beyond, most)

    def _over_groups(self, node: Node, cap: int) -> Unary:
        """The value of `together`, `size`, `largest` or `total`."""
        groups = self.divisions[node.inputs[0]]
        if node.operation == "together":
            return groups.together(node.detail)
        if node.operation == "size":
            return groups.size(self._constant(1), cap)
        number = self.numbers[node.inputs[1]]
        number = number.levels(min(len(number), cap))
        if node.operation == "largest":
            return groups.gathered(number, Unary.__or__, cap)
        return groups.gathered(number, lambda first, second: first.plus(second, cap), cap)

    def _division(self, node: Node) -> Division:
        """The cheapest way to state these groups."""
        right, below = (
            self.numbers[joined] & self.on_board & self._shifted(self.on_board, step, 1)
            for joined, step in zip(node.inputs, (RIGHT, DOWN))
        )
        if self.scene.known is None and all((abs(joined.literals) == TRUE).all() for joined in (right, below)):
            return FixedGroups(right, below, self.unknown_cells)
        if NOWHERE.node in node.inputs:
            return LineGroups(right, below, self.unknown_cells, upright=node.inputs[0] is NOWHERE.node)
        if node is REGIONS.node and self.scene.regions is not None:
            return OpenRegions(right, below, self.unknown_cells, self.scene.regions)
        if node is REGIONS.node and self.scene.walls_only:
            return Division(right, below, self.unknown_cells)
        if node is REGIONS.node and self.scene.forest:
            return TreeGroups(right, below, self.unknown_cells, self.scene.forest)
        size_levels = self.size_levels.get(node, UNBOUNDED)  # the last level says only: larger than all before
        largest_area = min(max(size_levels - 1, 1), LARGEST_AREA)
        areas = Areas(right, below, self.unknown_cells, largest_area)
        self.scene.oversized.append(areas.larger_than[-1].possibly)
        return areas
