"""Proves a reduction one to one without listing a single model, in time about linear in the board.

Its parts read the layout's results as plain numbers, and share no code with it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from reductions.constructions.flaws import FlawError, Trusted, UnprovedError, require
from reductions.constructions.reduction import Reduction
from reductions.constructions.replay import Replay
from reductions.formula.model import Formula
from reductions.puzzles.catalogue import plugin_rules
from reductions.support import progress
from reductions.support.errors import listed, plural, printable, require_type


@dataclass
class Audit:
    """True if there is no flaw. `checked` lists what the machine did, and `argued` what it did not.

    `trusted` lists what an earlier run checked, and this one took from the cache.
    If it is `undecided`, the flaw is a gap in the proof, and the board may yet be right.
    """

    flaw: str | None = None
    checked: list[str] = field(default_factory=list)
    argued: str = ""
    undecided: bool = False
    trusted: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.flaw is None

    def __str__(self) -> str:
        if self.flaw:
            return f"{'undecided' if self.undecided else 'rejected'}: {self.flaw}"
        lines = ["accepted: the board's solutions correspond one to one to the formula's models"]
        lines += [f"checked: {line}" for line in self.checked]
        lines += [f"trusted: {line}" for line in self.trusted]
        return "\n".join([*lines, f"argued: {self.argued}"] if self.argued else lines)


def audit(reduction: Reduction) -> Audit:
    """Check the certificate that a reduction carries. It trusts nothing that the lowering or the layout did."""
    require_type(reduction, Reduction, "what `audit` takes", "`reduce` and `load` make one")
    result = Audit(argued=reduction.construction.argued)
    try:
        for line in _checks(reduction):
            (result.trusted if isinstance(line, Trusted) else result.checked).append(str(line))
    except FlawError as error:
        return Audit(str(error), result.checked, undecided=isinstance(error, UnprovedError))
    return result


def _checks(reduction: Reduction) -> Iterator[str]:
    if rules := plugin_rules(reduction.kind):
        yield _compare_rules(reduction.plugin_rules, rules)
    if reduction.formula.matching:
        _check_matching(reduction.formula)
        yield "the formula's models are the perfect matchings of its triples"
    progress.report("replaying the lowering")
    network = Replay(reduction.formula, reduction.steps)
    sizes = (
        f"{plural(network.variables - len(network.gone), 'variable')} and {plural(len(network.relations), 'relation')}"
    )
    yield f"{plural(len(reduction.steps), 'lowering step')}, each by its truth table; they lead to {sizes}"
    yield from reduction.construction.audit(reduction.puzzle, network)


def _compare_rules(then: dict[str, str] | None, now: dict[str, str]) -> str:
    if then is None:
        return f"the plug-in's rules are {listed(list(now))}; the file does not say what they were"
    if changed := [printable(name) for name in then | now if then.get(name) != now.get(name)]:
        cause = f"the plug-in has changed since this was compiled, in {listed(changed)}"
        raise UnprovedError(f"{cause}; load the earlier file, or compile again")
    return f"the plug-in's rules are those that it was compiled with: {listed(list(now))}"


def _check_matching(formula: Formula) -> None:
    assert formula.matching
    size, triples = formula.matching
    require(formula.variables == len(triples), "the formula does not have one variable for each triple")
    require(len(formula.clauses) == 3 * size, "the formula does not have one clause for each element")
    holders: list[set[int]] = [set() for _ in formula.clauses]
    for number, triple in enumerate(triples, 1):
        for axis, element in enumerate(triple):
            holders[axis * size + element - 1].add(number)
    for index, (literals, kind, _) in enumerate(formula.clauses):
        axis, element = divmod(index, size)
        same = kind == "one" and sorted(literals) == sorted(holders[index])
        wanted = f"one of the triples {sorted(holders[index])}, which have {element + 1} in place {axis + 1}"
        require(same, f"{formula.describe(index)}, does not choose {wanted}")
