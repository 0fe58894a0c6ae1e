"""Turns a problem into a formula with one model for each solution, and turns a model back into an answer.

1. Unit propagation takes out each value that the givens rule out.
2. An item with one value left needs no variable, and one with two needs one. Any other gets one for each value.
3. Each cardinality constraint becomes a clause on those variables, unless other clauses say as much.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from reductions.formula.counting_gates import require_count
from reductions.formula.model import Formula, Piece
from reductions.formula.problems.problem import Answer, Cardinality, Choice, Domains, Problem
from reductions.formula.tseitin import ALWAYS, NEVER, Encoder, Wire
from reductions.support.errors import InputError, RejectedError

Literals = tuple[dict[int, int], ...]
"""For each item, the literal of each value that it may have. That is 0 if the item has no other."""
_MOST_EQUATIONS = 500  # among which those are sought that follow from the others


class ProblemFormula(Formula):
    """A formula that knows the problem which it encodes."""

    problem: Problem
    literals: Literals

    def posing(self, problem: Problem, literals: Literals) -> ProblemFormula:
        """Attach the problem and the literals of its choices to a new formula, and return the formula."""
        vars(self).update(problem=problem, literals=literals)
        return self

    @cached_property
    def choices(self) -> dict[int, Choice]:
        """What each variable says when it is true."""
        return {
            literal: (item, value)
            for item, own in enumerate(self.literals)
            for value, literal in own.items()
            if literal > 0
        }

    @property
    def remark(self) -> str:
        """Why the board is next to empty, if it is."""
        if self.variables:
            return ""
        noun = self.problem.noun
        found = f"every {noun} is ruled out" if self.broken([]) else f"the only {noun} follows"
        return f"{found} at once, so nothing is left for the board"

    def answer_of(self, assignment: Iterable[int]) -> Answer:
        """Decode any assignment. An item to which it gives no value, or several, is left out. No model does that."""
        true = {0, *assignment}  # 0 stands for an item's only value
        values = [[value for value, literal in own.items() if literal in true] for own in self.literals]
        return {item: own[0] for item, own in enumerate(values) if len(own) == 1}

    def solution_of(self, model: Iterable[int]) -> Answer:
        """Decode a model. Raises `RejectedError` unless the problem's own check passes the answer."""
        answer = self.answer_of(model)
        if complaints := self.complaints(answer):
            raise RejectedError(f"this is no {self.problem.noun}: {complaints[0]}")
        return answer

    def complaints(self, answer: Answer) -> list[str]:
        """Why an answer is no solution, in the problem's terms."""
        if objections := self.problem.objections(answer):
            return [objection.text for objection in objections]
        return [f"{name} has no single value" for item, name in enumerate(self.problem.items) if item not in answer]

    def require_model(self, assignment: Iterable[int]) -> None:
        """Raise `RejectedError` unless the assignment is a model, in the problem's own terms where it can."""
        literals = list(assignment)
        if self.broken(literals):
            self.solution_of(literals)
        super().require_model(literals)

    def assignment_of(self, answer: Answer, source: str = "") -> list[int]:
        """Encode an answer, as one literal for each variable. It may leave out the items that have no choice."""
        assignment: dict[int, int] = {}
        for item, own in enumerate(self.literals):
            name = self.problem.items[item]
            only_value = min(own) if len(own) == 1 else None
            value = answer.get(item, only_value)
            if value is None and own:
                raise InputError(f"{name} has no value", source)
            if value is not None and value not in own:
                cause = f"{name} cannot be {self.problem.values[value]}: that is ruled out at once, and has no wire"
                raise InputError(cause, source)
            for other, literal in own.items():
                if literal:
                    assignment[abs(literal)] = literal if other == value else -literal
        return [assignment[variable] for variable in sorted(assignment)]


class _Bounds(NamedTuple):
    """Between `least` and `most` of the literals are true."""

    least: int
    most: int
    literals: tuple[int, ...]


def encode(problem: Problem) -> ProblemFormula:
    """The formula of a problem. If propagation alone refutes the problem, that is the empty clause."""
    domains = _narrowed(problem)
    if domains is None:
        given = problem.given
        constants = tuple({given[item]: 0} if item in given else {} for item in range(len(problem.items)))
        return ProblemFormula([[]], 0).posing(problem, constants)
    literals, names = _variables(problem, domains)
    counts = list(problem.counts(domains))
    bounds = [_Bounds(1, 1, tuple(own.values())) for own in literals if len(own) > 2]  # one value for each item
    bounds += [_on_literals(count, literals) for count in counts if not count.groups]
    # The groups may make other constraints redundant, but get their own clauses from `_require_in_groups`.
    at_most_ones = (Cardinality(0, 1, group) for count in counts for group in count.groups)
    groups = dict.fromkeys(_on_literals(count, literals) for count in at_most_ones)
    encoder = Encoder(names)
    for constraint in _independent(_not_subsumed(_merged([*groups, *bounds]))):
        if constraint not in groups:
            _require(encoder, constraint)
    for count in counts:
        if count.groups:
            _require_in_groups(encoder, count, literals)

    def wire_of(choice: Choice) -> Wire:
        item, value = choice
        if value not in literals[item]:
            return NEVER
        return literals[item][value] or ALWAYS

    problem.further_clauses(encoder, wire_of)
    return ProblemFormula(**encoder.arguments()).posing(problem, literals)


def _require(encoder: Encoder, bounds: _Bounds) -> None:
    """Add the clause for a constraint, with a wording of its own if it takes helpers."""
    helpers = len(encoder.helpers)
    require_count(encoder, *bounds)
    if len(encoder.helpers) > helpers:
        _word_last_clause(encoder, bounds.least, bounds.most, [[literal] for literal in bounds.literals])


def _require_in_groups(encoder: Encoder, count: Cardinality, literals: Literals) -> None:
    """Add the clauses for a constraint with groups, by counting the groups of which nothing is chosen.

    A group's exactly-one clause has a slack that says just that.
    """
    groups = [[literals[item][value] for item, value in group] for group in count.groups]
    slacks = []
    for group in groups:
        if len(group) > 1:
            encoder.require_one(group, or_none=True)
            _word_last_clause(encoder, 0, 1, [[literal] for literal in group])
            slacks.append(encoder.helpers[-1].variable)
        else:
            slacks.append(-group[0])
    least, most = len(groups) - count.most, len(groups) - count.least
    require_count(encoder, least, most, slacks)
    _word_last_clause(encoder, least, most, [[-literal for literal in group] for group in groups])


def _word_last_clause(encoder: Encoder, least: int, most: int, conjunctions: Sequence[Sequence[int]]) -> None:
    """Word the last clause as an expression would, such as `atmost(2, a, b, c)`, so that no counter is printed."""
    size = len(conjunctions)
    if least == most:
        word, bound = "exactly", least
    elif most == size:
        word, bound = "atleast", least
    else:
        word, bound = "atmost", most
    pieces: list[Piece] = [(f"{word}({bound}", 0)]
    for literals in conjunctions:
        for index, literal in enumerate(literals):
            pieces += [(" ∧ " if index else ", ", 0), ("", literal)]
    pieces.append((f"), and at least {least}" if 0 < least < most < size else ")", 0))
    encoder.wording.clauses[len(encoder.clauses) - 1] = tuple(pieces)


def _narrowed(problem: Problem) -> Domains | None:
    """The values that propagation leaves to each item, or None if some constraint cannot be kept.

    A problem may have stronger constraints once its domains are narrower, so this repeats until nothing changes.
    """
    values = range(len(problem.values))
    given = problem.given
    domains: Domains = [{given[item]} if item in given else set(values) for item in range(len(problem.items))]
    while True:
        narrower = _propagated(list(domains), list(problem.counts(domains)))
        if narrower is None or narrower == domains:
            return narrower
        domains = narrower


def _propagated(domains: list[set[int]], counts: Sequence[Cardinality]) -> Domains | None:
    """Unit propagation: a constraint at one of its bounds settles all its open choices. None on a conflict."""
    readers = defaultdict(list)
    for count in counts:
        for item, _ in count.choices:
            readers[item].append(count)
    waiting = deque(counts)
    queued = set(map(id, counts))
    while waiting:
        count = waiting.popleft()
        queued.remove(id(count))
        least, most, choices, _ = count
        made = sum(domains[item] == {value} for item, value in choices)
        undecided = [(item, value) for item, value in choices if domains[item] > {value}]
        if made > most or made + len(undecided) < least:
            return None
        is_full = made == most
        needs_all = made + len(undecided) == least
        if is_full or needs_all:
            for item, value in undecided:
                domains[item] = domains[item] - {value} if is_full else {value}
                waiting += [reader for reader in readers[item] if id(reader) not in queued]
                queued.update(map(id, readers[item]))
    return domains


def _variables(problem: Problem, domains: Domains) -> tuple[Literals, list[str]]:
    """Number the variables. Returns the literals of each item's values, and the name of each variable."""
    literals = []
    names: list[str] = []
    for item, domain in enumerate(map(sorted, domains)):
        first = len(names) + 1
        own: Sequence[int]
        if len(domain) > 2:
            own, with_variable = range(first, first + len(domain)), domain
        elif len(domain) == 2:
            own, with_variable = (first, -first), domain[:1]
        else:
            own, with_variable = (0,), []
        literals.append(dict(zip(domain, own)))
        names += [problem.variable_name((item, value)) for value in with_variable]
    return tuple(literals), names


def _on_literals(count: Cardinality, literals: Literals) -> _Bounds:
    """Restate a constraint on choices as one on literals. The choices that are settled drop out."""
    own = [literals[item][value] for item, value in count.choices if value in literals[item]]
    made = own.count(0)
    undecided = sorted(filter(None, own), key=abs)
    return _Bounds(count.least - made, count.most - made, tuple(undecided))


def _opposite(bounds: _Bounds) -> _Bounds:
    """Restate a constraint on the negations of its literals."""
    least, most, literals = bounds
    return _Bounds(len(literals) - most, len(literals) - least, tuple(-literal for literal in literals))


def _merged(constraints: Iterable[_Bounds]) -> list[_Bounds]:
    """One constraint for each set of literals, and none that always holds."""
    merged: dict[tuple[int, ...], _Bounds] = {}
    for bounds in constraints:
        least, most, literals = _opposite(bounds) if _opposite(bounds).literals in merged else bounds
        earlier = merged.get(literals, _Bounds(0, len(literals), literals))
        merged[literals] = _Bounds(max(least, earlier.least), min(most, earlier.most), literals)
    return [bounds for bounds in merged.values() if bounds.least > 0 or bounds.most < len(bounds.literals)]


def _not_subsumed(constraints: Sequence[_Bounds]) -> list[_Bounds]:
    """Subsumption: leave out each upper bound that a larger set of literals has too."""
    holders = defaultdict(list)
    for bounds in (*constraints, *map(_opposite, constraints)):
        for literal in bounds.literals:
            holders[literal].append((bounds.most, set(bounds.literals)))

    def is_subsumed(bounds: _Bounds) -> bool:
        least, most, literals = bounds
        return not least and any(limit <= most and own > set(literals) for limit, own in holders[literals[0]])

    return [bounds for bounds in constraints if not is_subsumed(bounds) and not is_subsumed(_opposite(bounds))]


def _independent(constraints: Sequence[_Bounds]) -> list[_Bounds]:
    """Leave out each equation that is a linear combination of shorter ones, as Gaussian elimination finds."""
    equations = [bounds for bounds in constraints if bounds.least == bounds.most]
    if len(equations) > _MOST_EQUATIONS:
        return list(constraints)
    pivots: dict[int, dict[int, Fraction]] = {}  # each reduced equation, by its highest variable
    derived = set()
    for equation in sorted(equations, key=lambda bounds: len(bounds.literals)):
        # The factor of each variable in a sum that is 0, where ¬x is 1 - x. The constant term is at 0.
        terms = {abs(literal): Fraction(1 if literal > 0 else -1) for literal in equation.literals}
        terms[0] = Fraction(sum(literal < 0 for literal in equation.literals) - equation.least)
        while terms := {variable: factor for variable, factor in terms.items() if factor}:
            highest = max(terms)
            if highest not in pivots:
                pivots[highest] = terms
                break
            pivot = pivots[highest]
            scale = terms[highest] / pivot[highest]
            terms |= {variable: terms.get(variable, 0) - scale * factor for variable, factor in pivot.items()}
        if not terms:
            derived.add(equation)
    return [bounds for bounds in constraints if bounds not in derived]
