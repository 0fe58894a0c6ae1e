"""Reads a circuit in the .bench format of the ISCAS benchmarks and of ABC. A model makes every output true."""

from __future__ import annotations

import re

from reductions.formula.circuit import ARITIES, FALSE, TRUE, Gate, Statement, Term, formula_of, variables_in
from reductions.formula.lookup_tables import term_of_table
from reductions.formula.model import Formula, check_variable_limit
from reductions.formula.tokenizer import FUNCTIONS
from reductions.support.errors import InputError, plural, quoted

_SIGNAL = r"[^\s(),=]+"
_PORT = re.compile(rf"(input|output)\s*\(\s*({_SIGNAL})\s*\)", re.IGNORECASE)
_GATE = re.compile(rf"({_SIGNAL})\s*=\s*(\w+(?:\s+0x\w+)?)\s*\(\s*({_SIGNAL}(?:\s*,\s*{_SIGNAL})*)\s*\)")
_CONSTANT = re.compile(rf"({_SIGNAL})\s*=\s*(vdd|gnd)", re.IGNORECASE)
_CONSTANTS = {"vdd": TRUE, "gnd": FALSE}
_GATES = FUNCTIONS | {"mux": "ite", "nxor": "xnor"}
_WIDEST_TABLE = 15  # as in ABC


def parse_bench(text: str, source: str, one_in_three: bool = False) -> Formula:
    """The formula of a circuit. Its variables are the inputs, and then the gates."""
    inputs, gates, outputs = _declarations(text, source)
    if both := inputs.keys() & gates.keys():
        name = min(both, key=lambda name: gates[name].line)
        raise InputError(f"the signal {quoted(name)} is both an input and a gate", source, gates[name].line)
    if not outputs:
        raise InputError("the circuit has no OUTPUT line, which says what must be true", source)
    used = {name for term, _ in [*gates.values(), *outputs] for name in variables_in(term)}
    for name in sorted(used.intersection(_CONSTANTS).difference(inputs, gates)):  # ABC knows these two undeclared
        gates[name] = Statement(Gate("defines", (name, _CONSTANTS[name])))
    statements = [*gates.values(), *outputs]
    for term, number in statements:
        if missing := [name for name in variables_in(term) if name not in inputs and name not in gates]:
            cause = f"the signal {quoted(missing[0])} is neither an input nor a gate; the file may be cut short"
            raise InputError(cause, source, number)
    check_variable_limit(len(inputs) + len(gates), source)
    return formula_of(statements, [*inputs, *gates], source, one_in_three)


def _declarations(text: str, source: str) -> tuple[dict[str, None], dict[str, Statement], list[Statement]]:
    """The inputs as an ordered set, the definition of each gate by its name, and the outputs."""
    inputs: dict[str, None] = {}
    gates: dict[str, Statement] = {}
    outputs: list[Statement] = []
    for number, with_comment in enumerate(text.split("\n"), 1):
        line = with_comment.partition("#")[0].strip()
        if not line:
            continue
        if port := _PORT.fullmatch(line):
            direction, name = port.groups()
            if direction.lower() == "input":
                inputs[name] = None
            else:
                outputs.append(Statement(name, number))
        elif gate := _GATE.fullmatch(line) or _CONSTANT.fullmatch(line):
            name, word = gate[1], gate[2]
            if name in gates:
                raise InputError(f"the signal {quoted(name)} is defined twice", source, number)
            value = _gate(word, gate[3], source, number) if gate.re is _GATE else _CONSTANTS[word.lower()]
            gates[name] = Statement(Gate("defines", (name, value)), number)
        else:
            cause = f"expected INPUT(a), OUTPUT(y) or a gate such as y = AND(a, b), found {quoted(line)}"
            raise InputError(cause, source, number)
    return inputs, gates, outputs


def _gate(word: str, arguments: str, source: str, line: int) -> Term:
    """The term for the right side of a line `y = WORD(ARGUMENTS)`."""
    inputs = tuple(signal.strip() for signal in arguments.split(","))
    if word.lower().startswith("dff"):
        raise InputError("a flip-flop gives the circuit a state, and a formula has none", source, line)
    if table := re.fullmatch(r"lut\s+0x([0-9a-f]+)", word.lower()):
        if len(inputs) > _WIDEST_TABLE:
            raise InputError(f"a LUT takes at most {_WIDEST_TABLE} inputs, not {len(inputs)}", source, line)
        if int(table[1], 16).bit_length() > 2 ** len(inputs):
            raise InputError(f"the table of this LUT is too long for {plural(len(inputs), 'input')}", source, line)
        return term_of_table(int(table[1], 16), inputs)
    name = _GATES.get(word.lower())
    if not name:
        raise InputError(f"{quoted(word)} is not one of the gates {', '.join(_GATES).upper()}, LUT", source, line)
    if len(inputs) != ARITIES.get(name, len(inputs)):
        raise InputError(f"{word} takes {plural(ARITIES[name], 'input')}, not {len(inputs)}", source, line)
    return Gate(name, inputs)
