"""Replays the lowering, and checks by its truth table that each step keeps the models one to one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from networkx.utils import UnionFind

from reductions.constructions.flaws import FlawError
from reductions.formula.model import CLAUSE_KINDS, Formula, holds, truths
from reductions.formula.network import Relation, Step, source_relations

_Parts = tuple[tuple[str, tuple[int, ...]], ...]
_MOST_VARIABLES = 14  # in one step's truth table


def renumbered(literals: Iterable[int], numbers: dict[int, int]) -> tuple[int, ...]:
    """The literals with variables counted from 1 as they appear, so that like cases share one truth table."""
    return tuple(x and numbers.setdefault(abs(x), len(numbers) + 1) * (1 if x > 0 else -1) for x in literals)


@cache
def _keeps_models(before: _Parts, after: _Parts, new: int, gone: int, count: int) -> bool:
    """Whether, for all values of the variables that stay, `before` and `after` have equally many models.

    Variables count from 1: first the `new` ones, which only `after` has, then those `gone`, which only `before` has.
    """

    def satisfied(parts: _Parts, values: Sequence[int]) -> bool:
        return all(holds(kind, truths(literals, values)) for kind, literals in parts)

    def rows(width: int) -> Iterable[tuple[int, ...]]:
        return product((0, 1), repeat=width)

    return all(
        sum(satisfied(after, (0, *fresh, *(0,) * gone, *kept)) for fresh in rows(new))
        == sum(satisfied(before, (0, *(0,) * new, *lost, *kept)) for lost in rows(gone))
        for kept in rows(count - new - gone)
    )


class Replay:
    """The network that the steps lead to."""

    def __init__(self, formula: Formula, steps: Iterable[Step]) -> None:
        self._formula = formula
        self.variables = formula.variables + len(formula.helpers)
        self._relations = dict(enumerate(source_relations(formula)))
        self._next = len(self._relations)
        self._edited: dict[int, Counter[int]] = {}  # a wide relation is edited in place, to stay linear
        self._widths: dict[int, int] = {}
        self._copies: UnionFind[int] = UnionFind()  # the variables that crossings tie together
        self.gone: set[int] = set()  # the helpers that steps have taken out
        for index, step in enumerate(steps):
            if cause := self._apply(step):
                raise FlawError(f"step {index} ({step.rule}): {cause}")
        self.relations = {number: self._current(number) for number in self._relations}
        for number, relation in self.relations.items():
            if not self.gone.isdisjoint(map(abs, relation.literals)):
                raise FlawError(f"relation {number} reads a variable that a step has taken out")

    def relation(self, number: int, place: str) -> tuple[str, tuple[int, ...]]:
        if number not in self.relations:
            raise FlawError(f"{place} holds relation {number}, which the formula does not lead to")
        return self.relations[number][:2]

    def require_all(self, placed: Iterable[int]) -> None:
        if missing := self.relations.keys() - set(placed):
            raise self.missing(min(missing))

    def missing(self, number: int) -> FlawError:
        kind, literals, clause = self.relations[number]
        part = f" of {self._formula.describe(clause)}," if clause >= 0 else ""
        return FlawError(f"relation {number}, {kind}{list(literals)},{part} is nowhere on the board")

    def _current(self, number: int) -> Relation:
        if (literals := self._edited.pop(number, None)) is not None:
            self._relations[number] = self._relations[number]._replace(literals=tuple(literals.elements()))
        return self._relations[number]

    def _apply(self, step: Step) -> str | None:
        old = self.variables
        self.variables += len(step.new)
        if step.new != tuple(range(old + 1, self.variables + 1)):
            return f"its new variables should count from {old + 1}"
        used = [*(literal for added in step.adds for literal in added.literals), *(step.put or ())]
        if not all(0 < abs(literal) <= self.variables for literal in used):
            return "it uses a variable that does not exist"
        before: _Parts = ()
        after: _Parts = tuple((added.kind, added.literals) for added in step.adds)
        if step.target >= 0:
            if (sides := self._rewrite(step)) is None:
                return f"there is no relation {step.target} with the literals that it drops"
            before, after = sides[:1], after + sides[1:]
        for number in step.absorbs:
            if number == step.target or number not in self._relations or self._relations[number].kind == "cross":
                return f"there is no relation {number} for it to absorb"
            before += (self._current(number)[:2],)
            del self._relations[number]
        if not self.gone.isdisjoint(abs(literal) for _, literals in before + after for literal in literals):
            return "it uses a variable that an earlier step has taken out"
        for variable in step.gone:
            if not self._formula.variables < variable <= old or variable in self.gone or variable in map(abs, used):
                return f"it cannot take out variable {variable}"
            self.gone.add(variable)
        numbers = {variable: index for index, variable in enumerate(step.new + step.gone, 1)}
        before, after = (tuple((kind, renumbered(xs, numbers)) for kind, xs in parts) for parts in (before, after))
        if len(numbers) > _MOST_VARIABLES or not _keeps_models(
            before, after, len(step.new), len(step.gone), len(numbers)
        ):
            return "its truth table does not keep the models one to one"
        ties = [added.literals[arm::2] for added in step.adds if added.kind == "cross" for arm in (0, 1)]
        for tie in ties:
            self._copies.union(*tie)
        cause = next(filter(None, (self._rename(*rename, ties) for rename in step.renames)), None)
        self._relations.update(enumerate(step.adds, self._next))
        self._next += len(step.adds)
        return cause

    def _rewrite(self, step: Step) -> _Parts | None:
        """Edit the target. Returns it as it was and, unless it goes, as it now is."""
        if step.target not in self._relations:
            return None
        kind, literals, _ = self._relations[step.target]
        if kind not in CLAUSE_KINDS:  # the order of its literals matters, so it can only go whole
            self._copies = UnionFind()
            del self._relations[step.target]
            return ((kind, literals),) if step.put is None else None
        if step.target not in self._edited:
            self._edited[step.target], self._widths[step.target] = Counter(literals), len(literals)
        held = self._edited[step.target]
        held.subtract(step.drop)
        if any(held[literal] < 0 for literal in step.drop):
            return None
        # A clause depends on its other literals only through none, one or two being true, so two stand for them all.
        others = self._widths[step.target] - len(step.drop)
        rest = tuple(range(self.variables + 1, self.variables + 1 + min(others, 2)))
        if step.put is None:
            del self._relations[step.target], self._edited[step.target]
            return ((kind, step.drop + rest),)
        held.update(step.put)
        self._widths[step.target] = others + len(step.put)
        return (kind, step.drop + rest), (kind, step.put + rest)

    def _rename(self, number: int, old: int, copy: int, ties: list[tuple[int, ...]]) -> str | None:
        if number not in self._relations or min(old, copy) < 1:
            return f"there is no relation {number} to rename in"
        relation = self._current(number)
        # A crossing cannot vouch for a change to itself, so there the step's own crossing must tie the two.
        if not ((old, copy) in ties if relation.kind == "cross" else self._copies[old] == self._copies[copy]):
            return f"no crossing makes variable {copy} a copy of {old}"
        literals = tuple({old: copy, -old: -copy}.get(literal, literal) for literal in relation.literals)
        self._relations[number] = relation._replace(literals=literals)
        return None
