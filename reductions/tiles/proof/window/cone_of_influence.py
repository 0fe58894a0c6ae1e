"""A circuit of which the solver gets only the gates that some outputs depend on.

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
    def add_block(self, block: Array) -> None: ...

    def extend(self, clauses: list[list[int]]) -> None: ...


class ConeOfInfluence:
    """Evaluate rules on `scene`, and then `state` what is wanted. The solver must get no variable in between."""

    def __init__(self, scene: Scene) -> None:
        self._sat = scene.circuit.sat
        self._circuit = Circuit(_NoClauses())
        self._circuit.sat.variables = self._sat.variables
        answer = {name: Unary(self._circuit, plane.literals) for name, plane in scene.answer.items()}
        self.scene = replace(scene, circuit=self._circuit, answer=answer)
        self._first = self._sat.variables

    def state(self, outputs: list[int]) -> None:
        assert self._sat.variables == self._first
        self._sat.variables = self._circuit.sat.variables
        netlist = self._circuit.netlist()
        needed = gates_among(netlist, cone(netlist, outputs))
        self._sat.extend([clause for gate in needed for clause in tseitin_clauses(*gate)])
