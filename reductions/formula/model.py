"""The formula as the user wrote it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

from reductions.formula.foreign import declared_names, declared_variables, literals_of_clause
from reductions.support.drawable import Drawable
from reductions.support.errors import (
    InputError,
    RejectedError,
    TooLargeError,
    WrongTypeError,
    plural,
    printable,
    quoted,
    require_type,
)

MAX_VARIABLES = 1_000_000
CLAUSE_KINDS = ("or", "xor", "one")
JOINTS = {"or": " ∨ ", "and": " ∧ ", "xor": " ⊕ ", "one": ", "}
IN_FULL = 2**200  # as `most`: helpers halve it, and are not nested that deep


def holds(kind: str, truths: Sequence[int]) -> bool:
    """Whether a relation holds, given the truth of each of its literals. Every occurrence counts."""
    match kind:
        case "or":
            return any(truths)
        case "xor":
            return sum(truths) % 2 == 1
        case "one":
            return sum(truths) == 1
        case "slack":
            return not any(truths)
        case "cross":  # the literals go round: north, east, south, west
            return truths[0] == truths[2] and truths[1] == truths[3]
        case "gate":  # the last literal is the OR of the first two
            return bool(truths[2]) == any(truths[:2])
        case "free":
            return True
    raise ValueError(f"unknown kind of relation: {kind!r}")


def truths(literals: Iterable[int], values: Sequence[int] | Mapping[int, int]) -> list[int]:
    """The truth of each literal, where `values[v]` is that of variable v."""
    return [values[abs(literal)] ^ (literal < 0) for literal in literals]


class Clause(NamedTuple):
    """At least one (`or`), an odd number (`xor`) or exactly one (`one`) of the literals is true."""

    literals: tuple[int, ...]
    kind: str = "or"
    line: int = 0


class Helper(NamedTuple):
    """A variable that stands for the `or` or the `xor` of earlier literals, and so adds no model.

    A `slack` is true if none of its literals is. Its clause is the exactly-one of them and itself, which defines it.
    """

    variable: int
    kind: str
    literals: tuple[int, ...]
    clause: int  # the index of the clause that needs it

    def definition(self) -> list[Clause]:
        if self.kind == "slack":
            return []
        whole = Clause((-self.variable, *self.literals), self.kind)
        if self.kind == "xor":
            return [whole]
        return [whole, *(Clause((self.variable, -literal)) for literal in self.literals)]


Piece = tuple[str, int]
"""Part of a clause in print: a text, and the literal that it is, or 0."""


class Wording(NamedTuple):
    """How the user put a formula. This serves pictures and messages, and has no bearing on the models."""

    clauses: dict[int, tuple[Piece, ...]]  # by index, those with gates in them. A literal's text is left empty
    gates: dict[int, str]  # what each helper is, such as "AND gate"
    definitions: dict[int, int]  # for each defined variable, the index of its clause


class Matching(NamedTuple):
    """An instance of 3-dimensional matching: triples over three copies of 1..size."""

    size: int
    triples: tuple[tuple[int, ...], ...]


@dataclass(frozen=True, init=False, repr=False)
class Formula(Drawable):
    """Clauses over the variables 1..`variables`. A variable that occurs nowhere still doubles the count.

    >>> print(Formula([[1, -2], [2, 3]]))
    (x1 ∨ ¬x2) ∧ (x2 ∨ x3)
    """

    clauses: tuple[Clause, ...]
    variables: int
    names: Mapping[int, str]
    helpers: tuple[Helper, ...]
    matching: Matching | None
    wording: Wording | None = field(compare=False)  # of an expression or a circuit

    def __init__(
        self,
        clauses: Iterable[Iterable[int] | Clause] = (),
        variables: int | None = None,
        *,
        names: Mapping[int, str] | None = None,
        one_in_three: bool = False,
        helpers: Iterable[Helper] = (),
        matching: Matching | None = None,
        wording: Wording | None = None,
    ) -> None:
        declared = declared_variables(clauses)
        names = declared_names(clauses) if names is None else names
        if variables is not None:
            require_type(variables, Integral, "the number of variables")
        made = tuple(_clause(clause, number, one_in_three) for number, clause in enumerate(clauses, 1))
        helpers = tuple(helpers)
        highest = max((abs(literal) for clause in made for literal in clause.literals), default=0)
        if variables is None:
            variables = max(highest, declared)
        check_variable_limit(variables)
        if variables < 0 or highest > variables + len(helpers):
            raise InputError(f"variable {highest} occurs, but the formula has {plural(variables, 'variable')}")
        for variable, helper in enumerate(helpers, variables + 1):
            earlier = all(0 < abs(literal) < variable for literal in helper.literals)
            own_clause = made[helper.clause][:2] if 0 <= helper.clause < len(made) else None
            is_slack = helper.kind == "slack" and own_clause == ((*helper.literals, variable), "one")
            if helper.variable != variable or not earlier or not (is_slack or helper.kind in ("or", "xor")):
                raise InputError(f"helper {helper.variable} is not defined from the variables before it")
        vars(self).update(clauses=made, variables=variables, names=dict(names or {}), helpers=helpers)
        vars(self).update(matching=matching, wording=wording)

    def name(self, literal: int) -> str:
        variable = abs(literal)
        default = f"x{variable}" if variable <= self.variables else f"h{variable - self.variables}"
        return "¬" * (literal < 0) + printable(self.names.get(variable, default))

    def clause_text(self, index: int, most: int = 12) -> str:
        """A clause in symbols, with helpers written out as far as `most` literals go."""
        return "".join(text for text, _ in self.clause_pieces(index, most))

    def clause_pieces(self, index: int, most: int) -> list[Piece]:
        """The same in pieces, each with the literal that it is, or 0."""
        if self.wording and (written := self.wording.clauses.get(index)):
            pieces = [
                (self.name(literal) if literal else text, literal) for text, literal in written if text or literal
            ]
            shown = pieces if len(pieces) <= 4 * most else [*pieces[: 4 * most], (" …", 0)]
            return [("(", 0), *shown, (")", 0)]
        literals, kind, _ = self.clauses[index]
        return self._pieces(kind, literals, most)

    def _pieces(self, kind: str, literals: Sequence[int], most: int) -> list[Piece]:
        terms = [self._term(literal, most) for literal in literals[:most]]
        if len(literals) > most:
            terms.append([("…", 0)])
        joined = [piece for term in terms for piece in [(JOINTS[kind], 0), *term]][1:]
        return [("one(" if kind == "one" else "(", 0), *joined, (")", 0)]

    def _term(self, literal: int, most: int) -> list[Piece]:
        if abs(literal) <= self.variables or most < 2:
            return [(self.name(literal), literal)]
        helper = self.helpers[abs(literal) - self.variables - 1]
        if helper.kind == "slack":
            return [("none", 0)]
        if literal < 0 and helper.kind == "or":
            return self._pieces("and", [-inner for inner in helper.literals], most // 2)
        return [("¬" if literal < 0 else "", 0), *self._pieces(helper.kind, helper.literals, most // 2)]

    def describe(self, index: int) -> str:
        line = self.clauses[index].line
        return f"clause {index + 1}{f' on line {line}' if line else ''}, {self.clause_text(index)}"

    def values(self, assignment: Iterable[int]) -> list[int]:
        """The truth of every variable and helper, indexed by variable, from one literal per variable."""
        values = [0] + [-1] * self.variables
        for literal in literals_in(assignment):
            if not 0 < abs(literal) <= self.variables:
                raise InputError(f"the model has {literal}, but the formula has {plural(self.variables, 'variable')}")
            if values[abs(literal)] == (literal < 0):
                raise InputError(f"the model makes {self.name(abs(literal))} both true and false")
            values[abs(literal)] = int(literal > 0)
        if -1 in values:
            raise InputError(f"the model gives no value to {self.name(values.index(-1))}")
        for helper in self.helpers:
            values.append(int(holds(helper.kind, truths(helper.literals, values))))
        return values

    def broken(self, assignment: Iterable[int]) -> list[int]:
        """The indices of the clauses that the assignment breaks."""
        values = self.values(assignment)
        return [i for i, clause in enumerate(self.clauses) if not holds(clause.kind, truths(clause.literals, values))]

    def require_model(self, assignment: Iterable[int]) -> None:
        if broken := self.broken(assignment):
            more = f", and {plural(len(broken) - 1, 'other clause')}" if broken[1:] else ""
            raise RejectedError(f"not a model: it breaks {self.describe(broken[0])}{more}")

    def __hash__(self) -> int:
        return hash((self.clauses, self.variables))

    def __str__(self) -> str:
        return " ∧ ".join(map(self.clause_text, range(len(self.clauses)))) or "true"

    def __repr__(self) -> str:
        return f"<Formula: {plural(self.variables, 'variable')}, {plural(len(self.clauses), 'clause')}>"


def literals_in(assignment: Any) -> list[int]:
    """A mapping would pass for its keys, and True for 1, so both are refused."""
    wanted = "an assignment is a list of literals, such as [1, -2, 3]"
    if isinstance(assignment, Mapping | str | bytes) or not isinstance(assignment, Iterable):
        raise WrongTypeError(f"{wanted}, not {'None' if assignment is None else f'a {type(assignment).__name__}'}")
    literals = list(assignment)
    for literal in literals:
        if type(literal) is not int and (isinstance(literal, bool) or not isinstance(literal, Integral)):
            raise WrongTypeError(f"{wanted}, and cannot hold {quoted(repr(literal))[1:-1]}")
    return list(map(int, literals))


def check_variable_limit(count: int, source: str = "", line: int = 0) -> None:
    if count > MAX_VARIABLES:
        raise TooLargeError(f"{count:,} variables are over the size limit of {MAX_VARIABLES:,}", source, line)


def _clause(given: Any, number: int, one_in_three: bool) -> Clause:
    literals, kind, line = given if isinstance(given, Clause) else (given, "or", 0)
    literals = literals_of_clause(literals, number)
    if 0 in literals:
        raise InputError(f"clause {number} holds 0, which is not a literal")
    if kind not in CLAUSE_KINDS:
        raise InputError(f"clause {number} is of the unknown kind {kind!r}")
    return Clause(literals, "one" if one_in_three and kind == "or" else kind, line)
