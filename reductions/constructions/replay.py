"""The first half of every audit: replays the lowering, and checks that each step keeps the models one to one.

A step replaces a few relations by others, and may bring in new variables or take helpers out. Its truth table must show
that, whatever values the other variables have, there are as many models after it as before. None of the code that
chose or applied the steps is used.
"""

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
"""Some relations, each as its kind and its literals."""
_MOST_VARIABLES = 14  # in one step's truth table


def renumbered(literals: Iterable[int], numbers: dict[int, int]) -> tuple[int, ...]:
    """The literals with variables counted from 1 as they appear, so that like cases share one truth table.

    `numbers` has the new number of each variable so far, and gains the others. A 0 stays 0.

    >>> renumbered([-7, 0, 4, 7], {})
    (-1, 0, 2, 1)
    """
    result = []
    for literal in literals:
        number = numbers.setdefault(abs(literal), len(numbers) + 1) if literal else 0
        result.append(number if literal > 0 else -number)
    return tuple(result)


@cache
def _keeps_models(before: _Parts, after: _Parts, new: int, gone: int, count: int) -> bool:
    """Whether, for all values of the variables that stay, `before` and `after` have equally many models.

    The `count` variables are numbered from 1: first the `new` ones, which only `after` has, then those `gone`, which
    only `before` has, and then those that stay.
    """

    def satisfied(parts: _Parts, values: Sequence[int]) -> bool:
        by_variable = (0, *values)
        return all(holds(kind, truths(literals, by_variable)) for kind, literals in parts)

    def rows(width: int) -> Iterable[tuple[int, ...]]:
        return product((0, 1), repeat=width)

    unread_new = (0,) * new
    unread_gone = (0,) * gone
    for kept in rows(count - new - gone):
        models_after = sum(satisfied(after, new_values + unread_gone + kept) for new_values in rows(new))
        models_before = sum(satisfied(before, unread_new + gone_values + kept) for gone_values in rows(gone))
        if models_after != models_before:
            return False
    return True


class Replay:
    """The network that some lowering steps lead to, each of which is checked as it is applied.

    Args:
        formula: where the steps start.
        steps: those of a reduction. They are not trusted.

    Attributes:
        variables: the highest variable.
        relations: the network's relations, by number.
        gone: the helper variables that steps have taken out.

    Raises:
        FlawError: if a step cannot be applied, or is not shown to keep the models.
    """

    def __init__(self, formula: Formula, steps: Iterable[Step]) -> None:
        self._formula = formula
        self.variables = formula.variables + len(formula.helpers)
        self._relations = dict(enumerate(source_relations(formula)))
        self._next_number = len(self._relations)
        self._edited: dict[int, Counter[int]] = {}  # a wide relation is edited in place, to stay linear
        self._widths: dict[int, int] = {}  # how many literals each of those has
        self._copies: UnionFind[int] = UnionFind()  # the variables that crossings tie together
        self.gone: set[int] = set()
        for index, step in enumerate(steps):
            try:
                self._apply(step)
            except FlawError as flaw:
                raise FlawError(f"step {index} ({step.rule}): {flaw}") from None
        self.relations = {number: self._current(number) for number in self._relations}
        for number, relation in self.relations.items():
            if not self.gone.isdisjoint(map(abs, relation.literals)):
                raise FlawError(f"relation {number} reads a variable that a step has taken out")

    def relation(self, number: int, place: str) -> tuple[str, tuple[int, ...]]:
        """The kind and the literals of the relation that some place on the board claims to hold."""
        if number not in self.relations:
            raise FlawError(f"{place} holds relation {number}, which the formula does not lead to")
        return self.relations[number][:2]

    def require_all(self, placed: Iterable[int]) -> None:
        """Raise `FlawError` unless each relation's number is among those placed on the board."""
        if missing := self.relations.keys() - set(placed):
            raise self.missing(min(missing))

    def missing(self, number: int) -> FlawError:
        """The flaw that a board does not enforce a relation."""
        kind, literals, clause = self.relations[number]
        part = f" of {self._formula.describe(clause)}," if clause >= 0 else ""
        return FlawError(f"relation {number}, {kind}{list(literals)},{part} is nowhere on the board")

    def _current(self, number: int) -> Relation:
        """A relation as it now is, with any edits written back."""
        if (literals := self._edited.pop(number, None)) is not None:
            self._relations[number] = self._relations[number]._replace(literals=tuple(literals.elements()))
        return self._relations[number]

    def _apply(self, step: Step) -> None:
        """Check one step and carry it out."""
        # 1. Its new variables are new, and it uses no variable beyond them.
        last_old = self.variables
        self.variables += len(step.new)
        if step.new != tuple(range(last_old + 1, self.variables + 1)):
            raise FlawError(f"its new variables should count from {last_old + 1}")
        used = [abs(literal) for added in step.adds for literal in added.literals]
        used += map(abs, step.put or ())
        if not all(0 < variable <= self.variables for variable in used):
            raise FlawError("it uses a variable that does not exist")

        # 2. What it replaces exists.
        before, after = self._replace_parts(step)

        # 3. It takes out only helpers. That no relation is left which reads one is checked after the last step.
        if not self.gone.isdisjoint(abs(literal) for _, literals in before + after for literal in literals):
            raise FlawError("it uses a variable that an earlier step has taken out")
        for variable in step.gone:
            is_old_helper = self._formula.variables < variable <= last_old
            if not is_old_helper or variable in self.gone or variable in used:
                raise FlawError(f"it cannot take out variable {variable}")
            self.gone.add(variable)

        # 4. What it puts in has as many models as what it replaces.
        numbers = {variable: index for index, variable in enumerate(step.new + step.gone, 1)}
        before = tuple((kind, renumbered(literals, numbers)) for kind, literals in before)
        after = tuple((kind, renumbered(literals, numbers)) for kind, literals in after)
        count = len(numbers)
        if count > _MOST_VARIABLES or not _keeps_models(before, after, len(step.new), len(step.gone), count):
            raise FlawError("its truth table does not keep the models one to one")

        # 5. It renames a variable only to one that crossings make equal to it. They tie their opposite literals.
        ties = [added.literals[arm::2] for added in step.adds if added.kind == "cross" for arm in (0, 1)]
        for tie in ties:
            self._copies.union(*tie)
        for number, old, copy in step.renames:
            self._rename(number, old, copy, ties)

        self._relations.update(enumerate(step.adds, self._next_number))
        self._next_number += len(step.adds)

    def _replace_parts(self, step: Step) -> tuple[_Parts, _Parts]:
        """Edit a step's target, and remove what it absorbs. Returns all that it replaces, and all that it puts in."""
        before: _Parts = ()
        after: _Parts = tuple((added.kind, added.literals) for added in step.adds)
        if step.target >= 0:
            rewritten = self._rewrite(step)
            if rewritten is None:
                raise FlawError(f"there is no relation {step.target} with the literals that it drops")
            before, target_now = rewritten
            after += target_now
        for number in step.absorbs:
            if number == step.target or number not in self._relations or self._relations[number].kind == "cross":
                raise FlawError(f"there is no relation {number} for it to absorb")
            kind, literals, _ = self._current(number)
            before += ((kind, literals),)
            del self._relations[number]
        return before, after

    def _rewrite(self, step: Step) -> tuple[_Parts, _Parts] | None:
        """Edit a step's target. Returns it as it was, and as it now is unless it goes. None if that cannot be done."""
        if step.target not in self._relations:
            return None
        kind, literals, _ = self._relations[step.target]
        if kind not in CLAUSE_KINDS:  # the order of its literals matters, so it can only go whole
            if step.put is not None:
                return None
            self._copies = UnionFind()  # it may be a crossing that tied some
            del self._relations[step.target]
            return ((kind, literals),), ()

        if step.target not in self._edited:
            self._edited[step.target] = Counter(literals)
            self._widths[step.target] = len(literals)
        held = self._edited[step.target]
        held.subtract(step.drop)
        if any(held[literal] < 0 for literal in step.drop):
            return None
        # A clause depends on its other literals only through none, one or two being true, so two stand for them all.
        others = self._widths[step.target] - len(step.drop)
        unused = self.variables + 1
        stand_ins = tuple(range(unused, unused + min(others, 2)))
        was = ((kind, step.drop + stand_ins),)
        if step.put is None:
            del self._relations[step.target], self._edited[step.target]
            return was, ()
        held.update(step.put)
        self._widths[step.target] = others + len(step.put)
        return was, ((kind, step.put + stand_ins),)

    def _rename(self, number: int, old: int, copy: int, ties: list[tuple[int, ...]]) -> None:
        """Make a relation read a copy of a variable. `ties` are the pairs that this step's own crossings make equal."""
        if number not in self._relations or min(old, copy) < 1:
            raise FlawError(f"there is no relation {number} to rename in")
        relation = self._current(number)
        # A crossing cannot vouch for a change to itself, so there the step's own crossing must tie the two.
        is_copy = (old, copy) in ties if relation.kind == "cross" else self._copies[old] == self._copies[copy]
        if not is_copy:
            raise FlawError(f"no crossing makes variable {copy} a copy of {old}")
        renamed = {old: copy, -old: -copy}
        literals = tuple(renamed.get(literal, literal) for literal in relation.literals)
        self._relations[number] = relation._replace(literals=literals)
