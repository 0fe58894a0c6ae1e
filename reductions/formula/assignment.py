"""Reads and writes assignments: as DIMACS literals, as a SAT solver's output, or by name as in `a=1,b=0`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from reductions.formula.grammar import plain
from reductions.formula.model import Clause, Formula, literals_in
from reductions.formula.network import source_relations
from reductions.formula.pairs import PAIR, pairs_in
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.solving import models
from reductions.support.errors import InputError, RejectedError, listed, quoted, warn

_SIGN_OF_VALUE = {"1": 1, "true": 1, "t": 1, "0": -1, "false": -1, "f": -1}
_ANSI_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STATUS = re.compile(r"(?:s\s+)?((?:un)?sat(?:isfiable)?|unknown|indet(?:erminate)?)", re.IGNORECASE)
_V_LINE = re.compile(r"[vV](\s+[-+]?[0-9]+)+")
_UNUSED_NAMED = 5  # the most variables that a warning names
Values = Iterable[int] | Mapping[Any, Any] | str
"""An assignment in any form that `assignment_from` takes."""


def _is_comment(line: str) -> bool:
    """Whether it is a `c` or an `s` line of a solver. `c = 1` is none: it gives the variable c a value."""
    pairs = PAIR.findall(line)
    is_values = pairs and not PAIR.sub("", line).strip() and re.match(r"[cs]\s*=\s*\w", line)
    return bool(re.match(r"[cs](\s|$)", line, re.IGNORECASE)) and not is_values


def _value_lines(text: str, source: str) -> list[tuple[int, str]]:
    """The lines that hold values, with their numbers. In a solver's log, these are just the `v` lines."""
    lines = list(enumerate(map(str.strip, plain(_ANSI_COLOUR.sub("", text)).splitlines()), 1))
    statuses = {found[1].lower() for _, line in lines if (found := _STATUS.fullmatch(line))}
    if statuses & {"unsat", "unsatisfiable"}:
        raise RejectedError(f"{source}: the solver reports that there is no model")
    if statuses - {"sat", "satisfiable"}:
        raise InputError("the solver stopped before it found a model", source)
    if statuses and any(_V_LINE.fullmatch(line) for _, line in lines):
        return [(number, line) for number, line in lines if re.match(r"[vV]\s", line)]
    if statuses and any(line.startswith(("restarts", "|")) for _, line in lines):
        cause = "this is MiniSat's log, which has no model; give the file that it writes the result to"
        raise InputError(cause, source)
    return [(number, line) for number, line in lines if not _STATUS.fullmatch(line) and not _is_comment(line)]


def parse_model(text: str, formula: Formula, source: str = "the model") -> list[int]:
    """Read an assignment from text, as one literal for each variable. Whether it is a model is not checked.

    The text may leave out a circuit's gates, which are computed, and variables that are in no clause, which are set
    to false with a warning.
    """
    if isinstance(formula, ProblemFormula) and _names_items(formula, dict(PAIR.findall(text))):
        return _literals_of_answer(formula, pairs_in(text, source, "NAME=VALUE"), source)
    literals = _written_literals(text, formula, source)
    unused = _left_out(formula, literals)
    literals += [-variable for variable in unused]
    literals += _gate_outputs(formula, literals)
    model = model_of(formula.values(literals), formula.variables)
    if unused:
        names = [formula.name(variable) for variable in unused[:_UNUSED_NAMED]]
        if len(unused) > _UNUSED_NAMED:
            names.append("others")
        verb = "are" if len(unused) > 1 else "is"
        warn(f"{listed(names)} {verb} in no clause and {verb} set to false", source)
    return model


def _written_literals(text: str, formula: Formula, source: str) -> list[int]:
    """The literals that the text gives by number or by name, without any closing 0."""
    numbers = _variables_by_name(formula)
    literals = []
    has_several_lines = "\n" in text.strip()
    for number, line in _value_lines(text, source):
        place = number if has_several_lines else 0
        if "=" in line:
            pairs = pairs_in(line, source, "NAME=0 or NAME=1", place)
            literals += [_literal(name, value, numbers, source, place) for name, value in pairs]
            continue
        for word in re.findall(r"[^\s,;\[\]]+", re.sub(r"^[vV]\b", "", line)):
            if not re.fullmatch(r"[-+]?[0-9]{1,18}", word):
                hint = " (and no file has that name)" if text.strip() == word else ""
                raise InputError(f"expected a literal, found {quoted(word)}{hint}", source, place)
            literals.append(int(word))
    return [literal for literal in literals if literal]


def assignment_from(values: Values, formula: Formula) -> list[int]:
    """Literals, from any form that Python may give: literals, text, or a dict by name or by number."""
    source = "the assignment"
    if isinstance(values, str):
        return parse_model(values, formula, source)
    if not isinstance(values, Mapping):
        return literals_in(values)
    if isinstance(formula, ProblemFormula) and _names_items(formula, values):
        return _literals_of_answer(formula, values.items(), source)
    numbers = {str(variable): variable for variable in range(1, formula.variables + 1)} | _variables_by_name(formula)
    literals = [_literal(plain(str(name)), str(value), numbers, source) for name, value in values.items()]
    return literals + _gate_outputs(formula, literals)


def _variables_by_name(formula: Formula) -> dict[str, int]:
    return {plain(formula.name(variable)): variable for variable in range(1, formula.variables + 1)}


def _literal(name: str, value: str, numbers: Mapping[str, int], source: str, line: int = 0) -> int:
    if name not in numbers:
        raise InputError(f"the formula has no variable {quoted(name)}", source, line)
    if value.lower() not in _SIGN_OF_VALUE:
        raise InputError(f"the value of {name} must be 0 or 1, found {quoted(value)}", source, line)
    return numbers[name] * _SIGN_OF_VALUE[value.lower()]


def _names_items(formula: ProblemFormula, names: Iterable[object]) -> bool:
    """Whether an assignment is put in the problem's terms, as `WA=red` is."""
    return any(formula.problem.index_of(str(name)) is not None for name in names)


def _literals_of_answer(formula: ProblemFormula, pairs: Iterable[tuple[object, object]], source: str) -> list[int]:
    problem = formula.problem
    answer: dict[int, int] = {}
    for item, value in (problem.choice(*pair, source) for pair in pairs):
        if answer.setdefault(item, value) != value:
            raise InputError(f"{problem.items[item]} has two values", source)
    return formula.assignment_of(answer, source)


def _gate_outputs(formula: Formula, literals: list[int]) -> list[int]:
    """The literals of a circuit's gates that were not given. They follow from those of its inputs."""
    definitions = formula.wording.definitions if formula.wording else {}
    given = set(map(abs, literals))
    missing = set(range(1, formula.variables + 1)) - given
    if not missing or not missing <= definitions.keys() or max(given, default=0) > formula.variables:
        return []
    clauses = [formula.clauses[definitions[variable]] for variable in missing]
    clauses += [Clause((literal,)) for literal in literals]
    # A slack is refused without its clause. No definition reads one, so any gate can keep its number.
    gates = [helper._replace(kind="or") if helper.kind == "slack" else helper for helper in formula.helpers]
    model = next(models(Formula(clauses, formula.variables, helpers=gates)), [])
    return [literal for literal in model if abs(literal) in missing]


def _left_out(formula: Formula, literals: list[int]) -> list[int]:
    """The variables that are in no clause and have no value. MiniSat does not name those."""
    known = {abs(literal) for relation in source_relations(formula) for literal in relation.literals}
    return sorted(set(range(1, formula.variables + 1)) - known - set(map(abs, literals)))


def model_of(values: Iterable[int], variables: int) -> list[int]:
    """The literals of the first variables, from truth values indexed by variable."""
    return [variable if value else -variable for variable, value in zip(range(variables + 1), values) if variable]


def model_text(model: Iterable[int]) -> str:
    """A model as a SAT solver prints it: `v 1 -2 3 0`."""
    return " ".join(["v", *map(str, model), "0"])
