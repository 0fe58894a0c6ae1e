"""Proves a reduction one to one without listing a single model, in time about linear in the board.

Its parts read the layout's results as plain numbers, and share no code with it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from reductions import progress
from reductions.boards.puzzle import Puzzle
from reductions.constructions.base import Probed, WireGrid
from reductions.constructions.tiled import Tiled
from reductions.errors import plural, require_type, rules_text
from reductions.formula.model import Formula
from reductions.proof.audit import squares
from reductions.proof.audit.claims import claim_of
from reductions.proof.audit.flaws import FlawError, require
from reductions.proof.audit.steps import Replay
from reductions.proof.audit.sums import Deduction
from reductions.proof.audit.windows import Confirmation
from reductions.proof.tiles import prove
from reductions.reduction import Reduction
from reductions.rules.splitting import Split

INDUCTION = "The one induction over the squares in reading order, which carries the tiles' proof to every board."


@dataclass
class Audit:
    """True if there is no flaw. `checked` lists what the machine did, and `argued` what it did not.

    If it is `undecided`, the flaw is a gap in the proof, and the board may yet be right.
    """

    flaw: str | None = None
    checked: list[str] = field(default_factory=list)
    argued: str = ""
    undecided: bool = False

    def __bool__(self) -> bool:
        return self.flaw is None

    def __str__(self) -> str:
        if self.flaw:
            return f"{'undecided' if self.undecided else 'rejected'}: {self.flaw}"
        lines = ["accepted: the board's solutions correspond one to one to the formula's models"]
        lines += [f"checked: {line}" for line in self.checked]
        return "\n".join([*lines, f"argued: {self.argued}"] if self.argued else lines)


def audit(reduction: Reduction) -> Audit:
    """Check the certificate that a reduction carries. It trusts nothing that the lowering or the layout did."""
    require_type(reduction, Reduction, "what `audit` takes", "`reduce` and `load` make one")
    result = Audit()
    try:
        for line in _checks(reduction, result):
            result.checked.append(line)
    except FlawError as error:
        result.flaw = str(error)
    return result


def _checks(reduction: Reduction, result: Audit) -> Iterator[str]:
    if reduction.formula.matching:
        _check_matching(reduction.formula)
        yield "the formula's models are the perfect matchings of its triples"
    progress.report("replaying the lowering")
    network = Replay(reduction.formula, reduction.steps)
    sizes = f"{plural(network.variables, 'variable')} and {plural(len(network.relations), 'relation')}"
    yield f"{plural(len(reduction.steps), 'lowering step')}, each by its truth table; they lead to {sizes}"
    construction = reduction.construction
    if isinstance(construction, Tiled):
        yield from _check_tiles(reduction, construction, network, result)
        return
    assert isinstance(construction, Probed)
    puzzle = reduction.puzzle
    split = Split(puzzle.statements(puzzle.without), puzzle.planes, puzzle.shape)
    rules = f"by the board and its rules alone, {rules_text(puzzle.without)}"
    if isinstance(construction, WireGrid):
        claim = claim_of(construction, network)
        _require_all(network, (demand.zone.relation for demand in claim.demands))
        Confirmation(split, claim).check()
        yield f"{rules}: the cells that `decode` reads settle all others, and can take just the network's models"
    else:
        _check_sums(split, construction, network)
        yield f"{rules}: the tiles that `decode` reads settle all others, and can take just the network's models"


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


def _require_all(network: Replay, found: Iterable[int]) -> None:
    if missing := network.relations.keys() - set(found):
        raise network.missing(min(missing))


def _check_tiles(reduction: Reduction, tiled: Tiled, network: Replay, result: Audit) -> Iterator[str]:
    puzzle = reduction.puzzle
    progress.report("stamping the board again")
    _compare(puzzle, reduction.kind(without=puzzle.without, **tiled.layers()))
    yield f"the board is the stamping of its plan, in all {plural(int(np.prod(puzzle.shape)), 'cell')}"
    progress.report("reading the network back")
    _require_all(network, squares.read_back(tiled, network))
    yield "the network read back from the plan is the one that the steps give"
    used = tiled.tiles.only(np.unique(tiled.codes).tolist())
    proof = prove(replace(used, variants=(puzzle.without,)))  # whatever the set's header says
    if proof.undecided:
        result.undecided = True
        instead = "`reductions.verify` solves this very board, and `reduce verify` checks the formula on today's tiles"
        raise FlawError(f"the tiles of the set {used.name} have no proof: {proof.undecided}. {instead}")
    if not proof:
        raise FlawError(str(proof.faults[0]))
    result.argued = INDUCTION
    yield f"the tiles used, of the set {used.name}, {rules_text(puzzle.without)}: {proof.checked}"


def _check_sums(split: Split, construction: Probed, network: Replay) -> None:
    probes = construction.probes()
    probed = sorted(abs(probe.literal) for probe in probes)
    counts = f"the board has {plural(len(probes), 'variable')} and the network {network.variables}"
    require(probed == list(range(1, network.variables + 1)), counts)
    for rule in split.remaining | split.connected:
        raise FlawError(f"on this board, the rule {rule} is more than sums over tiles")
    deduction = Deduction(split, probes)
    deduction.run()
    deduction.compare(network)


def _compare(board: Puzzle, stamped: Puzzle) -> None:
    """Compare all that the rules can read. One new region renumbers all that follow, so those go by their edges."""
    ours = board.planes
    for name, theirs in stamped.planes.items():
        if name != "regions" and (differs := ours[name] != theirs).any():
            row, column = divmod(int(differs.argmax()), board.shape[1])
            what = "wall" if name.startswith("joined") else f"entry in {name}"
            raise FlawError(f"cell ({row}, {column}) has another {what} than the stamping of the plan gives it")
