"""Proves a puzzle's gadgets: each of its tile sets, or the clauses of a construction that has no tiles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from gadgets.tiles import TileSet
from reductions.checks.audit import audit
from reductions.compiler import reduce
from reductions.constructions import registry
from reductions.constructions.tilesets import no_tiles_error, sets_called
from reductions.formula.model import CLAUSE_KINDS, Clause, Formula
from reductions.layout.offers import Offers
from reductions.puzzles.catalogue import puzzle_type
from reductions.support.errors import plural, rules_text
from reductions.support.files import FilePath
from reductions.tiles.proof.evidence import Fault, Proof

_FAULTS_SHOWN = 5
_LACKING_NAMED = 6


@dataclass
class ProofReport:
    """True if all is proved. In print it is what `reduce gadgets prove -q` says."""

    proofs: list[Proof] = field(default_factory=list)
    puzzle: str = ""  # one without tiles
    clauses: dict[str, str | None] = field(default_factory=dict)  # each kind of its clauses, with the flaw in it

    @property
    def faults(self) -> list[str]:
        return [*(str(fault) for proof in self.proofs for fault in proof.faults), *filter(None, self.clauses.values())]

    @property
    def verdict(self) -> Literal["proved", "faulty", "undecided"]:
        return "faulty" if self.faults else "proved" if all(self.proofs) else "undecided"

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __str__(self) -> str:
        return "\n".join(self.lines()).rstrip()

    def lines(self, with_tables: bool = False) -> Iterator[str]:
        for proof in self.proofs:
            yield from [*(_tables(proof) if with_tables and not proof.undecided else ()), *_verdict(proof), ""]
        if self.clauses:
            yield from (f"{kind}: {flaw or 'one to one'}" for kind, flaw in self.clauses.items())
            yield f"{self.puzzle}: {self.verdict}"
            yield "argued: that clauses combine at any size. For any one board, `reduce audit` checks that too."


def prove(what: FilePath | TileSet | None = None) -> ProofReport:
    """Prove tiles from the puzzle's rules. `what` is a puzzle, a set or a tile file; by default all shipped sets.

    Raises `InputError` if there is no such thing, or the file is malformed.
    """
    if sets := sets_called(what):
        return ProofReport([registry.prove(tiles) for tiles in sets])
    kind = puzzle_type(str(what))
    if registry.design_of(kind).needs_tiles:
        raise no_tiles_error(kind)
    clauses = [Clause((1, -2, 3, -4, 5)[:width], it) for it in CLAUSE_KINDS for width in range(6)]
    flaws = {f"{it.kind} of {len(it.literals)}": audit(reduce(Formula([it]), kind.name)).flaw for it in clauses}
    return ProofReport(puzzle=kind.name, clauses=flaws)


def _tables(proof: Proof) -> list[str]:
    """One line for each tile: the number of fillings in each port state, unless that depends on the setting."""
    lines: dict[str, list[str]] = {}
    for table in proof.tables:
        counts = " ".join(f"{''.join(map(str, row)) or '-'}:{found}" for row, found in table.counts.items())
        lines.setdefault(f"  {table.tile.label:<16} {counts}", []).append(table.setting)
    return [f"{proof.tiles.name}: fillings for each port state", *lines]


def _verdict(proof: Proof) -> list[str]:
    name = proof.tiles.name
    if proof.undecided:
        return [f"{name}: undecided: {proof.undecided}"]
    if proof:
        rules = " and ".join(map(rules_text, proof.tiles.variants))
        argued = [f"argued, not checked: {proof.argued}"] if proof.argued else []
        lacking = Offers.of(proof.tiles.tiles).lacking() if proof.tiles.listed else []
        named = ", ".join(lacking[:_LACKING_NAMED]) + ", ..." * bool(lacking[_LACKING_NAMED:])
        to_do = [f"to compile, the set needs {plural(len(lacking), 'more tile')}: {named}"] * bool(lacking)
        return [f"{name}: proved, {rules}", f"checked: {proof.checked}", *argued, *to_do]
    return [f"{name}: {plural(len(proof.faults), 'fault')}", *map(_shown, proof.faults[:_FAULTS_SHOWN])]


def _shown(fault: Fault) -> str:
    pictures = [picture for picture in (fault.tile and fault.tile.picture, fault.filling) if picture]
    lines = ["  ".join(row) for row in zip(*pictures)]
    if fault.exhibit:
        lines += ["among:", *("  ".join(f"{label:<14}" for label in row).rstrip() for row in fault.exhibit.labels)]
    return "\n  ".join([str(fault), *lines])
