"""The squares that fiction takes for a circuit. It lays gates out for nanocomputing: pip install mnt.pyfiction"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from reductions import Formula

_MILLISECONDS = 60_000
_FALSE = "1'b0"
_Signal = tuple[str, bool]  # a wire, and whether it is negated


class _Netlist:
    """Gates of two inputs. An inverter takes fiction a square, so there are as few as we can make them."""

    def __init__(self, circuit: Formula) -> None:
        self.inputs: list[str] = []
        self.wires: dict[str, str] = {}
        self._signals: dict[int, _Signal] = {}
        self._gates = {helper.variable: (helper.kind, helper.literals) for helper in circuit.helpers}
        definitions = circuit.wording.definitions if circuit.wording else {}
        for variable, index in definitions.items():
            # The clause says that an odd number is true, so the variable is the negated xor of the others.
            literals = circuit.clauses[index].literals
            first, *rest = (literal for literal in literals if abs(literal) != variable)
            self._gates[variable] = "xor", (-first if variable in literals else first, *rest)
        for variable in definitions:
            self._signal(variable)
        demands = [clause for index, clause in enumerate(circuit.clauses) if index not in definitions.values()]
        self.outputs = {f"o{i}": _text(self._gate(it.kind, it.literals)) for i, it in enumerate(demands)}

    def _signal(self, literal: int) -> _Signal:
        if (variable := abs(literal)) not in self._signals:
            if variable not in self._gates:
                self.inputs.append(f"v{variable}")
            gate = self._gates.get(variable)
            self._signals[variable] = self._gate(*gate) if gate else (self.inputs[-1], False)
        wire, is_negated = self._signals[variable]
        return wire, is_negated ^ (literal < 0)

    def _gate(self, kind: str, literals: Sequence[int]) -> _Signal:
        result = _FALSE, False
        for signal in map(self._signal, literals):
            result = self._xor(result, signal) if kind == "xor" else self._or(result, signal)
        return result

    def _xor(self, a: _Signal, b: _Signal) -> _Signal:
        wire = b[0] if a[0] == _FALSE else a[0] if b[0] == _FALSE else self._wire(f"{a[0]} ^ {b[0]}")
        return wire, a[1] ^ b[1]

    def _or(self, a: _Signal, b: _Signal) -> _Signal:
        for constant, other in (a, b), (b, a):
            if constant[0] == _FALSE:
                return constant if constant[1] else other
        if a[1] and b[1]:
            return self._wire(f"{a[0]} & {b[0]}"), True
        return self._wire(f"{_text(a)} | {_text(b)}"), False

    def _wire(self, value: str) -> str:
        self.wires[name := f"w{len(self.wires)}"] = value
        return name

    def verilog(self) -> str:
        groups = {"input": self.inputs, "output": self.outputs, "wire": self.wires}
        lines = [f"module top({', '.join([*self.inputs, *self.outputs])});"]
        lines += [f"{word} {', '.join(names)};" for word, names in groups.items()]
        lines += [f"assign {name} = {value};" for name, value in (self.wires | self.outputs).items()]
        return "\n".join([*lines, "endmodule"])


def _text(signal: _Signal) -> str:
    return "~" * signal[1] + signal[0]


def squares(circuit: Formula) -> int:
    """Its method for large circuits, and then its compaction, with one move for each gate."""
    from mnt import pyfiction

    with TemporaryDirectory() as folder:
        path = Path(folder) / "circuit.v"
        path.write_text(_Netlist(circuit).verilog())
        layout = pyfiction.orthogonal(pyfiction.read_technology_network(str(path)))
    settings = pyfiction.post_layout_optimization_params()
    settings.timeout, settings.max_gate_relocations = _MILLISECONDS, 1
    pyfiction.post_layout_optimization(layout, settings)
    return int(layout.area())
