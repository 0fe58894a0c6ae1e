"""Reads a circuit in the .bench format of the ISCAS benchmarks. A model makes every output true."""

from __future__ import annotations

import re

from reductions.errors import InputError, plural, quoted
from reductions.formula.circuit import ARITIES, Gate, Statement, formula_of, variables_in
from reductions.formula.model import Formula, check_variable_limit
from reductions.formula.signs import FUNCTIONS

_SIGNAL = r"[^\s(),=]+"
_PORT = re.compile(rf"(input|output)\s*\(\s*({_SIGNAL})\s*\)", re.IGNORECASE)
_GATE = re.compile(rf"({_SIGNAL})\s*=\s*(\w+)\s*\(\s*({_SIGNAL}(?:\s*,\s*{_SIGNAL})*)\s*\)")


def parse_bench(text: str, source: str, one_in_three: bool = False) -> Formula:
    inputs: dict[str, None] = {}
    gates: dict[str, Statement] = {}
    outputs: list[Statement] = []
    for number, whole in enumerate(text.split("\n"), 1):
        if not (line := whole.partition("#")[0].strip()):
            continue
        if port := _PORT.fullmatch(line):
            if port[1].lower() == "input":
                inputs[port[2]] = None
            else:
                outputs.append(Statement(port[2], number))
        elif gate := _GATE.fullmatch(line):
            if gate[1] in gates:
                raise InputError(f"the signal {quoted(gate[1])} is defined twice", source, number)
            gates[gate[1]] = Statement(Gate("defines", (gate[1], _gate(gate[2], gate[3], source, number))), number)
        else:
            cause = f"expected INPUT(a), OUTPUT(y) or a gate such as y = AND(a, b), found {quoted(line)}"
            raise InputError(cause, source, number)

    for name in inputs.keys() & gates.keys():
        raise InputError(f"the signal {quoted(name)} is both an input and a gate", source, gates[name].line)
    if not outputs:
        raise InputError("the circuit has no OUTPUT line, which says what must be true", source)
    statements = [*gates.values(), *outputs]
    for term, number in statements:
        if missing := [name for name in variables_in(term) if name not in inputs and name not in gates]:
            cause = f"the signal {quoted(missing[0])} is neither an input nor a gate; the file may be cut short"
            raise InputError(cause, source, number)
    check_variable_limit(len(inputs) + len(gates), source)
    return formula_of(statements, [*inputs, *gates], source, one_in_three)


def _gate(word: str, arguments: str, source: str, line: int) -> Gate:
    if word.lower() == "dff":
        raise InputError("a flip-flop gives the circuit a state, and a formula has none", source, line)
    if not (name := FUNCTIONS.get(word.lower())):
        raise InputError(f"{quoted(word)} is not one of the gates {', '.join(FUNCTIONS).upper()}", source, line)
    inputs = tuple(signal.strip() for signal in arguments.split(","))
    if len(inputs) != ARITIES.get(name, len(inputs)):
        raise InputError(f"{word} takes {plural(ARITIES[name], 'input')}, not {len(inputs)}", source, line)
    return Gate(name, inputs)
