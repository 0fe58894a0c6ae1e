"""States the rules on a part of a board, of whose surroundings nothing is known.

A ring of unknown cells stands for all that lies beyond. So a filling is ruled out only if it breaks a rule whatever the
surroundings are: what holds of all the fillings that are left, holds of every solution of the whole board.
"""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from reductions.puzzles.solve.connectivity import window_cuts
from reductions.puzzles.solve.default import RuleLiterals
from reductions.rules.expressions import Node
from reductions.rules.literals import Scene
from reductions.support.sat import FALSE, Values


class OpenWindow:
    """Adds the local rules to the scene's solver at once. Connectivity is added lazily, by `refine`.

    Attributes:
        connected: for each rule of connectivity, the literals of the known cells that it wants connected.
    """

    def __init__(self, statements: Mapping[str, Node], scene: Scene) -> None:
        assert scene.known is not None
        self._circuit = scene.circuit
        self._known = scene.known
        demands = RuleLiterals.of(statements, scene)
        for violations in demands.violations.values():
            self._circuit.sat.add(-violations.surely[self._known])
        self.connected = [np.where(self._known, mask.surely, FALSE) for mask in demands.connected.values()]

    def refine(self, values: Values) -> bool:
        """Rule out each part of a model that no surroundings could connect. Returns whether there was one."""
        cuts = [cut for mask in self.connected for cut in window_cuts(self._circuit, mask, self._known, values)]
        self._circuit.sat.extend(cuts)
        return bool(cuts)
