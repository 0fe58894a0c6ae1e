"""`Formula`: clauses as the user wrote them, with their evaluation and their printing.

Literals are numbered as in DIMACS: 3 is the third variable, and -3 its negation. After the user's variables come the
*helpers*, the auxiliary variables of the Tseitin encoding. Their values follow from the others, so no model lists them.
"""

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
"""What is printed between the literals of each kind of clause or gate."""
IN_FULL = 2**200
"""The value of `most` that prints a whole clause. Each level of helpers halves it, and none are nested that deep."""
_PIECES_PER_LITERAL = 4  # an allowance for the signs and brackets of a clause that is printed in the user's wording
_UNSET = -1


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
    """The truth, 0 or 1, of each literal, where `values[v]` is that of variable v."""
    return [values[abs(literal)] ^ (literal < 0) for literal in literals]


class Clause(NamedTuple):
    """A condition on literals: at least one (`or`), an odd number (`xor`) or exactly one (`one`) of them is true."""

    literals: tuple[int, ...]
    kind: str = "or"
    line: int = 0  # in the input, or 0 if that has none


class Helper(NamedTuple):
    """An auxiliary variable that stands for the `or` or the `xor` of earlier literals, and so adds no model.

    A `slack` is true if none of its literals is. Its clause is the exactly-one of them and itself, which defines it.
    """

    variable: int
    kind: str
    literals: tuple[int, ...]
    clause: int  # the index of the clause that needs it

    def definition(self) -> list[Clause]:
        """The Tseitin clauses that tie the variable to its literals. A slack needs none."""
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

    Args:
        clauses: lists of literals such as [[1, -2], [2, 3]], or a CNF of PySAT or CNFgen.
        variables: how many there are. By default the highest that occurs, or as many as the CNF declares.
        names: of the variables, by number. The others are called x1, x2 and so on.
        one_in_three: read each plain clause as "exactly one of these is true".
        helpers: the auxiliary variables that the clauses use, numbered on from `variables`.
        matching: the 3-dimensional matching that the clauses encode, if they do.
        wording: how the clauses were written, if that was as an expression or a circuit.

    Raises:
        InputError: if a clause is no list of literals, a variable is past `variables` and is no helper, a helper
            is not defined from earlier variables, or there are more than `MAX_VARIABLES`.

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
        if names is None:
            names = declared_names(clauses)
        if variables is not None:
            require_type(variables, Integral, "the number of variables")
        checked = tuple(_checked_clause(clause, number, one_in_three) for number, clause in enumerate(clauses, 1))
        helpers = tuple(helpers)
        highest = max((abs(literal) for clause in checked for literal in clause.literals), default=0)
        if variables is None:
            variables = max(highest, declared)
        check_variable_limit(variables)
        if variables < 0 or highest > variables + len(helpers):
            raise InputError(f"variable {highest} occurs, but the formula has {plural(variables, 'variable')}")
        _check_helpers(helpers, variables, checked)
        # The class is frozen, so its fields cannot be assigned.
        vars(self).update(clauses=checked, variables=variables, names=dict(names or {}), helpers=helpers)
        vars(self).update(matching=matching, wording=wording)

    def name(self, literal: int) -> str:
        """A literal in print: the name of its variable, after ¬ if it is negative.

        >>> formula = Formula([[1, 2]], names={1: "tea"})
        >>> formula.name(-1), formula.name(2)
        ('¬tea', 'x2')
        """
        variable = abs(literal)
        default = f"x{variable}" if variable <= self.variables else f"h{variable - self.variables}"
        name = printable(self.names.get(variable, default))
        return f"¬{name}" if literal < 0 else name

    def clause_text(self, index: int, most: int = 12) -> str:
        """A clause in symbols, with helpers written out as far as `most` literals go."""
        return "".join(text for text, _ in self.clause_pieces(index, most))

    def clause_pieces(self, index: int, most: int) -> list[Piece]:
        """A clause in symbols, cut into pieces so that a picture can colour each literal."""
        written = self.wording.clauses.get(index) if self.wording else None
        if not written:
            literals, kind, _ = self.clauses[index]
            return self._pieces(kind, literals, most)
        pieces = [(self.name(literal) if literal else text, literal) for text, literal in written if text or literal]
        most_pieces = _PIECES_PER_LITERAL * most
        if len(pieces) > most_pieces:
            pieces = [*pieces[:most_pieces], (" …", 0)]
        return [("(", 0), *pieces, (")", 0)]

    def _pieces(self, kind: str, literals: Sequence[int], most: int) -> list[Piece]:
        """The first `most` literals in brackets, with the sign of `kind` between them."""
        terms = [self._term(literal, most) for literal in literals[:most]]
        if len(literals) > most:
            terms.append([("…", 0)])
        joined = [piece for term in terms for piece in [(JOINTS[kind], 0), *term]][1:]
        return [("one(" if kind == "one" else "(", 0), *joined, (")", 0)]

    def _term(self, literal: int, most: int) -> list[Piece]:
        """One literal. A helper is written out as its gate, if `most` leaves room for that."""
        if abs(literal) <= self.variables or most < 2:
            return [(self.name(literal), literal)]
        helper = self.helpers[abs(literal) - self.variables - 1]
        if helper.kind == "slack":
            return [("none", 0)]
        if literal < 0 and helper.kind == "or":  # De Morgan
            return self._pieces("and", [-inner for inner in helper.literals], most // 2)
        return [("¬" if literal < 0 else "", 0), *self._pieces(helper.kind, helper.literals, most // 2)]

    def describe(self, index: int) -> str:
        """A clause for a message: its number, its line and its text."""
        line = self.clauses[index].line
        place = f" on line {line}" if line else ""
        return f"clause {index + 1}{place}, {self.clause_text(index)}"

    def values(self, assignment: Iterable[int]) -> list[int]:
        """The truth of every variable and helper, indexed by variable, from one literal per variable."""
        values = [0] + [_UNSET] * self.variables
        for literal in literals_in(assignment):
            variable = abs(literal)
            if not 0 < variable <= self.variables:
                raise InputError(f"the model has {literal}, but the formula has {plural(self.variables, 'variable')}")
            value = int(literal > 0)
            if values[variable] == 1 - value:
                raise InputError(f"the model makes {self.name(variable)} both true and false")
            values[variable] = value
        if _UNSET in values:
            raise InputError(f"the model gives no value to {self.name(values.index(_UNSET))}")
        for helper in self.helpers:
            values.append(int(holds(helper.kind, truths(helper.literals, values))))
        return values

    def broken(self, assignment: Iterable[int]) -> list[int]:
        """Find the clauses that an assignment makes false.

        Args:
            assignment: one literal for each variable, such as [1, -2, 3].

        Returns:
            The indices of those clauses, from 0. A model has none.

        Raises:
            InputError: if the assignment does not give just one value to each of the formula's variables.
        """
        values = self.values(assignment)
        return [i for i, clause in enumerate(self.clauses) if not holds(clause.kind, truths(clause.literals, values))]

    def require_model(self, assignment: Iterable[int]) -> None:
        """Raise `RejectedError`, naming the first broken clause, unless the assignment is a model."""
        if broken := self.broken(assignment):
            more = f", and {plural(len(broken) - 1, 'other clause')}" if len(broken) > 1 else ""
            raise RejectedError(f"not a model: it breaks {self.describe(broken[0])}{more}")

    def __hash__(self) -> int:
        return hash((self.clauses, self.variables))

    def __str__(self) -> str:
        return " ∧ ".join(map(self.clause_text, range(len(self.clauses)))) or "true"

    def __repr__(self) -> str:
        return f"<Formula: {plural(self.variables, 'variable')}, {plural(len(self.clauses), 'clause')}>"


def literals_in(assignment: Any) -> list[int]:
    """A caller's assignment as a list of ints. A mapping would pass for its keys, and True for 1: both are refused."""
    wanted = "an assignment is a list of literals, such as [1, -2, 3]"
    if isinstance(assignment, Mapping | str | bytes) or not isinstance(assignment, Iterable):
        found = "None" if assignment is None else f"a {type(assignment).__name__}"
        raise WrongTypeError(f"{wanted}, not {found}")
    literals = list(assignment)
    for literal in literals:
        if type(literal) is not int and (isinstance(literal, bool) or not isinstance(literal, Integral)):
            raise WrongTypeError(f"{wanted}, and cannot hold {quoted(repr(literal))[1:-1]}")
    return list(map(int, literals))


def check_variable_limit(count: int, source: str = "", line: int = 0) -> None:
    """Raise `TooLargeError`, at this place in the input, if a formula cannot have so many variables."""
    if count > MAX_VARIABLES:
        raise TooLargeError(f"{count:,} variables are over the size limit of {MAX_VARIABLES:,}", source, line)


def _check_helpers(helpers: Sequence[Helper], variables: int, clauses: Sequence[Clause]) -> None:
    """Refuse a helper that the variables before it do not fix, since it could add models."""
    for variable, helper in enumerate(helpers, variables + 1):
        reads_earlier = all(0 < abs(literal) < variable for literal in helper.literals)
        own = clauses[helper.clause] if 0 <= helper.clause < len(clauses) else None
        if helper.kind == "slack":
            is_defined = own is not None and own.kind == "one" and own.literals == (*helper.literals, variable)
        else:
            is_defined = helper.kind in ("or", "xor")
        if helper.variable != variable or not reads_earlier or not is_defined:
            raise InputError(f"helper {helper.variable} is not defined from the variables before it")


def _checked_clause(given: Any, number: int, one_in_three: bool) -> Clause:
    literals, kind, line = given if isinstance(given, Clause) else (given, "or", 0)
    literals = literals_of_clause(literals, number)
    if 0 in literals:
        raise InputError(f"clause {number} holds 0, which is not a literal")
    if kind not in CLAUSE_KINDS:
        raise InputError(f"clause {number} is of the unknown kind {kind!r}")
    return Clause(literals, "one" if one_in_three and kind == "or" else kind, line)
