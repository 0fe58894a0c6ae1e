"""The syntax tree of gates that expressions, .bench circuits and plans are read into, and its way to a formula.

`formula_of` splits each statement at its outermost ANDs. Each conjunct becomes one clause, by the Tseitin encoding.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from reductions.formula.counting_gates import count_between, require_count
from reductions.formula.model import Formula, Piece
from reductions.formula.tseitin import Encoder, Wire, conjunction, joined, negated, shared
from reductions.support.errors import InputError

ARITIES = {"not": 1, "buf": 1, "implies": 2, "iff": 2, "ite": 3}
"""How many inputs these gates take. The others take any number."""
COUNTING_GATES = ("exactly", "atmost", "atleast")
_SIGNS = {"and": "∧", "or": "∨", "xor": "⊕", "implies": "→", "iff": "↔", "defines": "="}
_NEGATED = {"nand": "and", "nor": "or", "xnor": "xor"}


class Gate(NamedTuple):
    """A node of the syntax tree, such as `and` or `ite`. True is an `and` of nothing, and false an `or` of nothing."""

    name: str
    inputs: tuple[Term, ...] = ()
    bound: int = 0  # the number in a gate that counts, such as the 2 of atmost(2, a, b, c)

    @property
    def counts(self) -> tuple[int, int]:
        """The least and the most true inputs that make a gate which counts true."""
        least = 0 if self.name == "atmost" else self.bound
        most = len(self.inputs) if self.name == "atleast" else self.bound
        return least, most


Term = str | Gate
"""A variable, by its name, or a gate."""
TRUE, FALSE = Gate("and"), Gate("or")


class Statement(NamedTuple):
    """A term that must be true. A definition is the gate `defines`, of a variable and its value."""

    term: Term
    line: int = 0


def formula_of(statements: Sequence[Statement], names: Sequence[str], source: str, one_in_three: bool) -> Formula:
    """The formula which says that all statements are true. `names` are all its variables, in order."""
    _require_circuit(statements, source)
    numbers = {name: number for number, name in enumerate(names, 1)}
    encoder = Encoder(names)
    for statement, line in statements:
        for term in _conjuncts(statement):
            if isinstance(term, Gate) and not _is_plain_clause(term):
                encoder.wording.clauses[len(encoder.clauses)] = tuple(_pieces(term, numbers))
            if defined := _defined_by(term):
                encoder.wording.definitions[numbers[defined]] = len(encoder.clauses)
            if isinstance(term, Gate) and term.name in COUNTING_GATES:
                if one_in_three:
                    cause = f"{term.name} says itself how many are true, so it goes without one-in-three"
                    raise InputError(cause, source, line)
                require_count(encoder, *term.counts, [_wire(part, numbers) for part in term.inputs], line)
            else:
                encoder.require(_wire(term, numbers), line)
    if one_in_three and encoder.helpers:
        raise InputError("with one-in-three it must be an 'and' of clauses, each an 'or' of literals", source)
    if one_in_three:
        encoder.wording.clauses.clear()
    return Formula(**encoder.arguments(), one_in_three=one_in_three)


def variables_in(term: Term) -> Iterator[str]:
    """The name at each leaf of a term, from left to right and with repeats."""
    if isinstance(term, str):
        yield term
    else:
        for part in term.inputs:
            yield from variables_in(part)


def _defined_by(term: Term) -> str | None:
    """The variable that a term defines, if any. `y = 1` defines nothing: it says that a gate's output is true."""
    if isinstance(term, Gate) and term.name == "defines" and any(variables_in(term.inputs[1])):
        return str(term.inputs[0])
    return None


def _require_circuit(statements: Sequence[Statement], source: str) -> None:
    """Refuse a variable that is defined twice, or from itself.

    In a program a second `=` gives a variable a new value, and in a formula it is one more condition.
    """
    inputs: dict[str, list[str]] = {}
    lines: dict[str, int] = {}
    for term, line in statements:
        if name := _defined_by(term):
            if name in inputs:
                raise InputError(f"{name} is defined twice; for two conditions on it, write <->", source, line)
            inputs[name] = list(variables_in(term))[1:]
            lines[name] = line
    try:
        TopologicalSorter(inputs).prepare()
    except CycleError as error:
        name = error.args[1][0]
        raise InputError(f"{name} is defined from itself, and a circuit has no loop", source, lines[name]) from None


def negation(term: Term) -> Term:
    """The NOT of a term. Two NOTs cancel."""
    return term.inputs[0] if isinstance(term, Gate) and term.name == "not" else Gate("not", (term,))


def _conjuncts(term: Term) -> list[Term]:
    """Split a term into those that must all hold, at each AND and at what De Morgan's laws make one."""
    match term:
        case Gate("and", parts) | Gate("not", (Gate("nand", parts),)):
            pass
        case Gate("nor", inputs) | Gate("not", (Gate("or", inputs),)):
            parts = tuple(map(negation, inputs))
        case Gate("not", (Gate("implies", (*premises, conclusion)),)):
            parts = (*premises, negation(conclusion))
        case Gate("defines", (name, Gate("and" | "or" as constant, ()))):
            return [name if constant == "and" else negation(name)]
        case _:
            return [term]
    return [conjunct for part in parts for conjunct in _conjuncts(part)]


def _wire(term: Term, numbers: dict[str, int]) -> Wire:
    """Translate a term into the `or` and `xor` gates of the Tseitin encoder."""
    if isinstance(term, str):
        return numbers[term]
    parts = [_wire(part, numbers) for part in term.inputs]
    name = _NEGATED.get(term.name, term.name)
    if name in COUNTING_GATES:
        return count_between(*term.counts, parts)
    match name, parts:
        case "not", [part]:
            return negated(part)
        case "buf", [part]:
            return part
        case "and", _:
            output = conjunction(parts)
        case "implies", [*premises, conclusion]:
            output = joined("or", [*map(negated, premises), conclusion])
        case "iff" | "defines", [first, second]:
            output = joined("xor", [first, negated(second)])
        case "ite", [condition, then, otherwise]:
            condition = shared(condition)
            output = joined("or", [conjunction([condition, then]), conjunction([negated(condition), otherwise])])
        case _:
            output = joined(name, parts)
    output = output._replace(gate=term.name)
    return negated(output) if term.name in _NEGATED else output


def _is_literal(term: Term) -> bool:
    return isinstance(term, str) or (term.name == "not" and _is_literal(term.inputs[0]))


def _is_plain_clause(gate: Gate) -> bool:
    """Whether it is a clause in all but spelling, as `a -> b` and `~(a & b)` are. It is then shown as one."""
    inner = gate.inputs[0] if gate.name == "not" else gate
    if isinstance(inner, str):
        return True
    return inner.name in ("or", "xor", "and", "implies") and all(map(_is_literal, inner.inputs))


def _pieces(term: Term, numbers: dict[str, int], bracketed: bool = False) -> Iterator[Piece]:
    """A term in print, for the formula's `Wording`. Saved reductions hold the empty pieces too."""
    match term:
        case str():
            yield "", numbers[term]
        case Gate("not", (str() as name,)):
            yield "", -numbers[name]
        case Gate("not", (inner,)):
            yield "¬", 0
            yield from _pieces(inner, numbers, bracketed=True)
        case Gate("and" | "or" as name, ()):
            yield "true" if name == "and" else "false", 0
        case Gate(name, inputs) if name in _SIGNS:  # infix, as in a ∧ b
            is_equation = name in ("iff", "defines")  # these bind most loosely, so their sides need no brackets
            yield "(" if bracketed else "", 0
            yield "", 0
            for index, part in enumerate(inputs):
                yield f" {_SIGNS[name]} " if index else "", 0
                is_iff = isinstance(part, Gate) and part.name == "iff"
                yield from _pieces(part, numbers, bracketed=is_iff or not is_equation)
            yield ")" if bracketed else "", 0
        case Gate(name, inputs, bound):  # a call, as in nand(a, b)
            bound_text = f"{bound}, " if inputs else str(bound)
            yield f"{name}(", 0
            yield bound_text if name in COUNTING_GATES else "", 0
            for index, part in enumerate(inputs):
                yield ", " if index else "", 0
                yield from _pieces(part, numbers)
            yield ")", 0
