"""Proves a reduction one to one without listing a single model, in time about linear in the board.

This is a certificate checker. The certificate is what a reduction carries: its lowering steps and its construction.

    1. Replay the steps on the formula, and check each by a truth table. That gives a network.
    2. Let the construction's own audit show that the board's solutions are that network's models.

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
    """The result of `audit`. It is true if there is no flaw.

    Attributes:
        flaw: why the reduction was not accepted, or None.
        checked: what this run checked, up to any flaw.
        argued: the step of the proof that is argument, and not checked by machine. It may be empty.
        undecided: whether the flaw is only a gap in the proof, so that the board may yet be right.
        trusted: what an earlier run checked, and this one took from the cache.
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
        if self.argued:
            lines.append(f"argued: {self.argued}")
        return "\n".join(lines)


def audit(reduction: Reduction) -> Audit:
    """Prove that a board's solutions correspond one to one to the formula's models, at any size.

    It trusts nothing that the lowering or the layout did.

    Args:
        reduction: from `reduce` or `load`.

    Returns:
        A result that is true if the proof went through. A flaw is reported there, and not raised.

    Raises:
        InputError: if `reduction` is not a `Reduction`.
    """
    require_type(reduction, Reduction, "what `audit` takes", "`reduce` and `load` make one")
    result = Audit(argued=reduction.construction.argued)
    try:
        for line in _checks(reduction):
            if isinstance(line, Trusted):
                result.trusted.append(str(line))
            else:
                result.checked.append(str(line))
    except FlawError as error:
        return Audit(str(error), result.checked, undecided=isinstance(error, UnprovedError))
    return result


def _checks(reduction: Reduction) -> Iterator[str]:
    """Run the checks in turn. Each yields a line for the report if it passes, and raises `FlawError` if not."""
    if rules := plugin_rules(reduction.kind):
        yield _compare_rules(reduction.plugin_rules, rules)
    if reduction.formula.matching:
        _check_matching(reduction.formula)
        yield "the formula's models are the perfect matchings of its triples"
    progress.report("replaying the lowering")
    network = Replay(reduction.formula, reduction.steps)
    steps = plural(len(reduction.steps), "lowering step")
    variables = plural(network.variables - len(network.gone), "variable")
    relations = plural(len(network.relations), "relation")
    yield f"{steps}, each by its truth table; they lead to {variables} and {relations}"
    yield from reduction.construction.audit(reduction.puzzle, network)


def _compare_rules(then: dict[str, str] | None, now: dict[str, str]) -> str:
    """Check that a plug-in's rules are still those that the board was compiled with. Returns the report's line."""
    if then is None:
        return f"the plug-in's rules are {listed(list(now))}; the file does not say what they were"
    if changed := [printable(name) for name in then | now if then.get(name) != now.get(name)]:
        cause = f"the plug-in has changed since this was compiled, in {listed(changed)}"
        raise UnprovedError(f"{cause}; load the earlier file, or compile again")
    return f"the plug-in's rules are those that it was compiled with: {listed(list(now))}"


def _check_matching(formula: Formula) -> None:
    """Check that the formula says just what its three-dimensional matching problem does.

    Variable t chooses triple t. Each element of each of the three axes has a clause, which says that exactly one of
    the triples that hold it is chosen.
    """
    assert formula.matching
    size, triples = formula.matching
    require(formula.variables == len(triples), "the formula does not have one variable for each triple")
    require(len(formula.clauses) == 3 * size, "the formula does not have one clause for each element")
    holders: list[set[int]] = [set() for _ in formula.clauses]  # for each element, the triples that hold it
    for number, triple in enumerate(triples, 1):
        for axis, element in enumerate(triple):
            holders[axis * size + element - 1].add(number)
    for index, (literals, kind, _) in enumerate(formula.clauses):
        axis, element = divmod(index, size)
        is_right = kind == "one" and sorted(literals) == sorted(holders[index])
        wanted = f"one of the triples {sorted(holders[index])}, which have {element + 1} in place {axis + 1}"
        require(is_right, f"{formula.describe(index)}, does not choose {wanted}")
