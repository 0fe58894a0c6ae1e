"""Turns a problem into a formula with one model for each solution, and turns a model back into an answer.

1. Unit propagation takes out each value that the givens rule out.
2. An item with one value left needs no variable, and one with two needs one. Any other gets one for each value.
3. Each count becomes a clause on those variables, unless other clauses say as much.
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
        vars(self).update(problem=problem, literals=literals)
        return self

    @cached_property
    def choices(self) -> dict[int, Choice]:
        """What each variable says when it is true."""
        pairs = ((item, *pair) for item, own in enumerate(self.literals) for pair in own.items())
        return {literal: (item, value) for item, value, literal in pairs if literal > 0}

    @property
    def remark(self) -> str:
        """Why the board is next to empty, if it is."""
        if self.variables:
            return ""
        found = (
            f"every {self.problem.noun} is ruled out" if self.broken([]) else f"the only {self.problem.noun} follows"
        )
        return f"{found} at once, so nothing is left for the board"

    def answer_of(self, assignment: Iterable[int]) -> Answer:
        """An item that the assignment gives no value, or several, is left out. No model does that."""
        true = {0, *assignment}
        values = [[value for value, literal in own.items() if literal in true] for own in self.literals]
        return {item: own[0] for item, own in enumerate(values) if len(own) == 1}

    def solution_of(self, model: Iterable[int]) -> Answer:
        """The same for a model, once the problem's own check has passed it."""
        answer = self.answer_of(model)
        if complaints := self.complaints(answer):
            raise RejectedError(f"this is no {self.problem.noun}: {complaints[0]}")
        return answer

    def complaints(self, answer: Answer) -> list[str]:
        """Why an answer is no solution, in the problem's terms."""
        lacking = [name for item, name in enumerate(self.problem.items) if item not in answer]
        return [it.text for it in self.problem.objections(answer)] or [f"{it} has no single value" for it in lacking]

    def require_model(self, assignment: Iterable[int]) -> None:
        if self.broken(literals := list(assignment)):
            self.solution_of(literals)
        super().require_model(literals)

    def assignment_of(self, answer: Answer, source: str = "") -> list[int]:
        """The answer may leave out the items that have no choice."""
        assignment: dict[int, int] = {}
        for item, own in enumerate(self.literals):
            name, value = self.problem.items[item], answer.get(item, min(own) if len(own) == 1 else None)
            if value is None and own:
                raise InputError(f"{name} has no value", source)
            if value is not None and value not in own:
                cause = f"{name} cannot be {self.problem.values[value]}: that is ruled out at once, and has no wire"
                raise InputError(cause, source)
            assignment |= {abs(it): it if other == value else -it for other, it in own.items() if it}
        return [assignment[variable] for variable in sorted(assignment)]


class _Bounds(NamedTuple):
    """Between `least` and `most` of the literals are true."""

    least: int
    most: int
    literals: tuple[int, ...]


def encode(problem: Problem) -> ProblemFormula:
    if (domains := _narrowed(problem)) is None:
        given = problem.given
        constants = tuple({given[item]: 0} if item in given else {} for item in range(len(problem.items)))
        return ProblemFormula([[]], 0).posing(problem, constants)
    literals, names = _variables(problem, domains)
    counts = list(problem.counts(domains))
    bounds = [_Bounds(1, 1, tuple(own.values())) for own in literals if len(own) > 2]
    bounds += [_on_literals(count, literals) for count in counts if not count.groups]
    groups = dict.fromkeys(
        _on_literals(Cardinality(0, 1, group), literals) for count in counts for group in count.groups
    )
    encoder = Encoder(names)
    for constraint in _independent(_not_subsumed(_merged([*groups, *bounds]))):
        if constraint not in groups:
            _require(encoder, constraint)
    for count in (it for it in counts if it.groups):
        _require_in_groups(encoder, count, literals)

    def wire_of(choice: Choice) -> Wire:
        item, value = choice
        return (literals[item][value] or ALWAYS) if value in literals[item] else NEVER

    problem.further_clauses(encoder, wire_of)
    return ProblemFormula(**encoder.arguments()).posing(problem, literals)


def _require(encoder: Encoder, bounds: _Bounds) -> None:
    helpers = len(encoder.helpers)
    require_count(encoder, *bounds)
    if len(encoder.helpers) > helpers:
        _word_last_clause(encoder, bounds.least, bounds.most, [[literal] for literal in bounds.literals])


def _require_in_groups(encoder: Encoder, count: Cardinality, literals: Literals) -> None:
    """A group's exactly-one clause has a slack, which says that none of it is chosen. The slacks are counted."""
    groups = [[literals[item][value] for item, value in group] for group in count.groups]
    slacks = []
    for group in groups:
        if group[1:]:
            encoder.require_one(group, or_none=True)
            _word_last_clause(encoder, 0, 1, [[literal] for literal in group])
        slacks.append(encoder.helpers[-1].variable if group[1:] else -group[0])
    least, most = len(groups) - count.most, len(groups) - count.least
    require_count(encoder, least, most, slacks)
    _word_last_clause(encoder, least, most, [[-literal for literal in group] for group in groups])


def _word_last_clause(encoder: Encoder, least: int, most: int, conjunctions: Sequence[Sequence[int]]) -> None:
    """As an expression would have it, so that a picture does not spell out the counter."""
    size = len(conjunctions)
    word, bound = ("exactly", least) if least == most else ("atleast", least) if most == size else ("atmost", most)
    pieces: list[Piece] = [(f"{word}({bound}", 0)]
    for literals in conjunctions:
        for index, literal in enumerate(literals):
            pieces += [(" ∧ " if index else ", ", 0), ("", literal)]
    pieces.append((f"), and at least {least}" if 0 < least < most < size else ")", 0))
    encoder.wording.clauses[len(encoder.clauses) - 1] = tuple(pieces)


def _narrowed(problem: Problem) -> Domains | None:
    """None if some count cannot be kept. A problem may have stronger counts once its domains are narrower."""
    values, given = range(len(problem.values)), problem.given
    domains: Domains = [{given[item]} if item in given else set(values) for item in range(len(problem.items))]
    while (narrower := _propagated(list(domains), list(problem.counts(domains)))) not in (domains, None):
        assert narrower is not None
        domains = narrower
    return narrower


def _propagated(domains: list[set[int]], counts: Sequence[Cardinality]) -> Domains | None:
    readers = defaultdict(list)
    for count in counts:
        for item, _ in count.choices:
            readers[item].append(count)
    waiting, queued = deque(counts), set(map(id, counts))
    while waiting:
        least, most, choices, _ = count = waiting.popleft()
        queued.remove(id(count))
        made = sum(domains[item] == {value} for item, value in choices)
        undecided = [(item, value) for item, value in choices if domains[item] > {value}]
        if made > most or made + len(undecided) < least:
            return None
        for item, value in undecided if made == most or made + len(undecided) == least else ():
            domains[item] = domains[item] - {value} if made == most else {value}
            waiting += [it for it in readers[item] if id(it) not in queued]
            queued.update(map(id, readers[item]))
    return domains


def _variables(problem: Problem, domains: Domains) -> tuple[Literals, list[str]]:
    """With the name of each variable."""
    literals, names = [], list[str]()
    for item, domain in enumerate(map(sorted, domains)):
        first = len(names) + 1
        named = domain if len(domain) > 2 else domain[:-1]
        own = range(first, first + len(domain)) if len(domain) > 2 else (first, -first) if named else (0,)
        literals.append(dict(zip(domain, own)))
        names += [problem.variable_name((item, value)) for value in named]
    return tuple(literals), names


def _on_literals(count: Cardinality, literals: Literals) -> _Bounds:
    own = [literals[item][value] for item, value in count.choices if value in literals[item]]
    return _Bounds(count.least - own.count(0), count.most - own.count(0), tuple(sorted(filter(None, own), key=abs)))


def _opposite(bounds: _Bounds) -> _Bounds:
    """The same constraint, on the negated literals."""
    least, most, literals = bounds
    return _Bounds(len(literals) - most, len(literals) - least, tuple(-literal for literal in literals))


def _merged(constraints: Iterable[_Bounds]) -> list[_Bounds]:
    """One constraint for each set of literals, and none that always holds."""
    merged: dict[tuple[int, ...], _Bounds] = {}
    for bounds in constraints:
        least, most, literals = _opposite(bounds) if _opposite(bounds).literals in merged else bounds
        earlier = merged.get(literals, _Bounds(0, len(literals), literals))
        merged[literals] = _Bounds(max(least, earlier.least), min(most, earlier.most), literals)
    return [it for it in merged.values() if it.least > 0 or it.most < len(it.literals)]


def _not_subsumed(constraints: Sequence[_Bounds]) -> list[_Bounds]:
    """Without each upper bound that a larger set of literals has too."""
    holders = defaultdict(list)
    for bounds in (*constraints, *map(_opposite, constraints)):
        for literal in bounds.literals:
            holders[literal].append((bounds.most, set(bounds.literals)))

    def is_subsumed(bounds: _Bounds) -> bool:
        least, most, literals = bounds
        return not least and any(limit <= most and own > set(literals) for limit, own in holders[literals[0]])

    return [it for it in constraints if not is_subsumed(it) and not is_subsumed(_opposite(it))]


def _independent(constraints: Sequence[_Bounds]) -> list[_Bounds]:
    """Without each equation that is a linear combination of shorter ones, as Gaussian elimination finds."""
    equations = sorted((it for it in constraints if it.least == it.most), key=lambda it: len(it.literals))
    pivots: dict[int, dict[int, Fraction]] = {}
    derived = set()
    for equation in equations if len(equations) <= _MOST_EQUATIONS else ():
        row = {abs(literal): Fraction(1 if literal > 0 else -1) for literal in equation.literals}
        row[0] = Fraction(sum(literal < 0 for literal in equation.literals) - equation.least)  # the constant term
        while (row := {variable: factor for variable, factor in row.items() if factor}) and max(row) in pivots:
            pivot = pivots[highest := max(row)]
            scale = row[highest] / pivot[highest]
            row |= {variable: row.get(variable, 0) - scale * factor for variable, factor in pivot.items()}
        if row:
            pivots[max(row)] = row
        else:
            derived.add(equation)
    return [it for it in constraints if it not in derived]
