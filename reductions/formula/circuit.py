"""Gates as the user wrote them, and the formula that they make.

What is not yet a clause gets a helper variable. That is defined by an equivalence, and so adds no model.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from reductions.errors import InputError
from reductions.formula.model import Clause, Formula, Helper, Piece, Wording

ARITIES = {"not": 1, "buf": 1, "implies": 2, "iff": 2, "ite": 3}
"""The other gates take any number of inputs."""
_SIGNS = {"and": "∧", "or": "∨", "xor": "⊕", "implies": "→", "iff": "↔", "defines": "="}
_NEGATED = {"nand": "and", "nor": "or", "xnor": "xor"}


class Gate(NamedTuple):
    """True is an `and` of nothing, and false an `or` of nothing."""

    name: str
    inputs: tuple[Term, ...] = ()


Term = str | Gate
TRUE, FALSE = Gate("and"), Gate("or")


class Statement(NamedTuple):
    """A term that must be true. A definition is the gate `defines`, of a variable and its value."""

    term: Term
    line: int = 0


class _Form(NamedTuple):
    """An `or` or an `xor`, possibly negated. Every gate is one of these.

    One of the kind `shared` stands for its only part, which has several readers and yet gets one helper.
    """

    kind: str
    parts: tuple[int | _Form, ...]
    negated: bool = False
    gate: str = ""


def formula_of(statements: Sequence[Statement], names: Sequence[str], source: str, one_in_three: bool) -> Formula:
    """`names` are all the variables, in the order of their numbers."""
    _require_circuit(statements, source)
    numbers = {name: number for number, name in enumerate(names, 1)}
    clauses: list[Clause] = []
    helpers: list[Helper] = []
    wording = Wording({}, {}, {})
    shared: dict[int, tuple[_Form, int]] = {}  # the form is kept, so that no other gets its part's id

    def literal_of(form: int | _Form) -> int:
        if isinstance(form, int):
            return form
        if form.kind == "shared":
            if (key := id(form.parts[0])) not in shared:
                shared[key] = form, literal_of(form.parts[0])
            return -shared[key][1] if form.negated else shared[key][1]
        literals = tuple(map(literal_of, form.parts))
        variable = len(numbers) + len(helpers) + 1
        helpers.append(Helper(variable, form.kind, literals, len(clauses)))
        wording.gates[variable] = f"{form.gate.upper()} gate"
        return -variable if form.negated else variable

    for statement, line in statements:
        for term in _conjuncts(statement):
            form = _form(term, numbers)
            kind, parts = ("or", (form,)) if isinstance(form, int) or form.negated else form[:2]
            if isinstance(term, Gate) and not _is_plain(term):
                wording.clauses[len(clauses)] = tuple(_pieces(term, numbers))
            if defined := _defined_by(term):
                wording.definitions[numbers[defined]] = len(clauses)
            clauses.append(Clause(tuple(map(literal_of, parts)), kind, line))
    if one_in_three and helpers:
        raise InputError("with one-in-three it must be an 'and' of clauses, each an 'or' of literals", source)
    if one_in_three:
        wording.clauses.clear()
    named = dict(enumerate(names, 1))
    return Formula(clauses, len(names), names=named, helpers=helpers, one_in_three=one_in_three, wording=wording)


def variables_in(term: Term) -> Iterator[str]:
    if isinstance(term, str):
        yield term
    else:
        for part in term.inputs:
            yield from variables_in(part)


def _defined_by(term: Term) -> str | None:
    """`y = 1` defines nothing. It is how one says that the output of a gate is true."""
    if isinstance(term, Gate) and term.name == "defines" and any(variables_in(term.inputs[1])):
        return str(term.inputs[0])
    return None


def _require_circuit(statements: Sequence[Statement], source: str) -> None:
    """In a program a second `=` gives a variable a new value, and in a formula it is one more condition."""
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
    return term.inputs[0] if isinstance(term, Gate) and term.name == "not" else Gate("not", (term,))


def _conjuncts(term: Term) -> list[Term]:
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


def _form(term: Term, numbers: dict[str, int]) -> int | _Form:
    if isinstance(term, str):
        return numbers[term]
    parts = [_form(part, numbers) for part in term.inputs]
    name = _NEGATED.get(term.name, term.name)
    match name, parts:
        case "not", [part]:
            return _negated(part)
        case "buf", [part]:
            return part
        case "and", _:
            form = _all(parts)
        case "implies", [*premises, conclusion]:
            form = _flat("or", [*map(_negated, premises), conclusion])
        case "iff" | "defines", [first, second]:
            form = _flat("xor", [first, _negated(second)])
        case "ite", [condition, then, otherwise]:
            condition = condition if isinstance(condition, int) else _Form("shared", (condition,))
            form = _flat("or", [_all([condition, then]), _all([_negated(condition), otherwise])])
        case _:
            form = _flat(name, parts)
    form = form._replace(gate=term.name)
    return _negated(form) if term.name in _NEGATED else form


def _negated(form: int | _Form) -> int | _Form:
    if isinstance(form, int):
        return -form
    if form.kind == "xor":
        return form._replace(parts=(_negated(form.parts[0]), *form.parts[1:]))
    return form._replace(negated=not form.negated)


def _all(parts: Sequence[int | _Form]) -> _Form:
    return _flat("or", list(map(_negated, parts)))._replace(negated=True, gate="and")


def _flat(kind: str, parts: Sequence[int | _Form]) -> _Form:
    flat: list[int | _Form] = []
    for part in parts:
        flat += part.parts if isinstance(part, _Form) and part.kind == kind and not part.negated else [part]
    return _Form(kind, tuple(flat))


def _is_literal(term: Term) -> bool:
    return isinstance(term, str) or (term.name == "not" and _is_literal(term.inputs[0]))


def _is_plain(gate: Gate) -> bool:
    """Whether it is a clause in all but spelling, as `a -> b` and `~(a & b)` are. It is then shown as one."""
    inner = gate.inputs[0] if gate.name == "not" else gate
    return isinstance(inner, str) or (
        inner.name in ("or", "xor", "and", "implies") and all(map(_is_literal, inner.inputs))
    )


def _pieces(term: Term, numbers: dict[str, int], is_inner: bool = False) -> Iterator[Piece]:
    match term:
        case str():
            yield "", numbers[term]
        case Gate("not", (str() as name,)):
            yield "", -numbers[name]
        case Gate("not", (inner,)):
            yield "¬", 0
            yield from _pieces(inner, numbers, is_inner=True)
        case Gate(name, ()):
            yield "true" if name == "and" else "false", 0
        case Gate(name, inputs):
            is_call = name not in _SIGNS
            is_equation = name in ("iff", "defines")  # these bind most loosely, so their sides need no brackets
            yield f"{name}(" if is_call else "(" * is_inner, 0
            for index, part in enumerate(inputs):
                yield (", " if is_call else f" {_SIGNS[name]} ") * bool(index), 0
                needs_brackets = not is_call and (not is_equation or (isinstance(part, Gate) and part.name == "iff"))
                yield from _pieces(part, numbers, needs_brackets)
            yield ")" * (is_call or is_inner), 0
