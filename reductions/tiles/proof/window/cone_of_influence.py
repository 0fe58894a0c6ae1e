"""Cone-of-influence reduction: the solver gets only those gates of a circuit on which some outputs depend.

Leaving a gate out frees its output, so it can add a counterexample but never hide one.
"""

from __future__ import annotations

from dataclasses import replace

from reductions.rules.gates import Circuit, Unary
from reductions.rules.literals import Scene
from reductions.support.grid import Array
from reductions.support.sat import Sat
from reductions.support.sat.and_gates import cone, gates_among, tseitin_clauses


class _NoClauses(Sat):
    """Hands out variables, and throws away the clauses of the gates."""

    def add_block(self, block: Array) -> None: ...

    def extend(self, clauses: list[list[int]]) -> None: ...


class ConeOfInfluence:
    """Holds back the gates that are made on a scene, until it is known which of them matter.

    Evaluate rules on `scene`, and then `state` the outputs that are wanted. The solver must get no variable in between.
    """

    def __init__(self, scene: Scene) -> None:
        self._sat = scene.circuit.sat
        self._circuit = Circuit(_NoClauses())
        self._circuit.sat.variables = self._sat.variables
        answer = {name: Unary(self._circuit, plane.literals) for name, plane in scene.answer.items()}
        self.scene = replace(scene, circuit=self._circuit, answer=answer)
        self._variables_before = self._sat.variables

    def state(self, outputs: list[int]) -> None:
        """Give the real solver the Tseitin clauses of the gates on which these literals depend."""
        assert self._sat.variables == self._variables_before
        self._sat.variables = self._circuit.sat.variables
        netlist = self._circuit.netlist()
        needed = gates_among(netlist, cone(netlist, outputs))
        self._sat.extend([clause for gate in needed for clause in tseitin_clauses(*gate)])
