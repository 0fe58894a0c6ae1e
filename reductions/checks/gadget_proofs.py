"""Proves a puzzle's gadgets, and reports on them: what `reduce gadgets prove` does.

A tile set goes to its construction's prover, for square tiles the window proof in `reductions.tiles.proof`. For a
construction with no tiles, each kind of clause is compiled alone, at each small width, and audited.
"""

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
_SAMPLE_LITERALS = (1, -2, 3, -4, 5)  # a sample clause has the first few, from none to all


@dataclass
class ProofReport:
    """The result of `prove`. It is true if all is proved, and in print it is what `reduce gadgets prove -q` says.

    Attributes:
        proofs: one for each tile set.
        puzzle: for a puzzle without tiles, its name.
        clauses: for such a puzzle, the flaw in each sample clause, such as "or of 3", or None if it has none.
    """

    proofs: list[Proof] = field(default_factory=list)
    puzzle: str = ""
    clauses: dict[str, str | None] = field(default_factory=dict)

    @property
    def faults(self) -> list[str]:
        """All that was found wrong, in words."""
        in_tiles = [str(fault) for proof in self.proofs for fault in proof.faults]
        in_clauses = [flaw for flaw in self.clauses.values() if flaw]
        return in_tiles + in_clauses

    @property
    def verdict(self) -> Literal["proved", "faulty", "undecided"]:
        """The outcome in a word. It is "undecided" if no fault was found, but some set has no proof."""
        if self.faults:
            return "faulty"
        return "proved" if all(self.proofs) else "undecided"

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __str__(self) -> str:
        return "\n".join(self.lines()).rstrip()

    def lines(self, with_tables: bool = False) -> Iterator[str]:
        """The report as text, and on request each tile's truth table too."""
        for proof in self.proofs:
            if with_tables and not proof.undecided:
                yield from _tables(proof)
            yield from _verdict(proof)
            yield ""
        if self.clauses:
            yield from (f"{kind}: {flaw or 'one to one'}" for kind, flaw in self.clauses.items())
            yield f"{self.puzzle}: {self.verdict}"
            yield "argued: that clauses combine at any size. For any one board, `reduce audit` checks that too."


def prove(what: FilePath | TileSet | None = None) -> ProofReport:
    """Prove gadgets from the puzzle's rules, so that every board made of them has the solutions that it should.

    Args:
        what: a puzzle's name, a tile set or its name, or a tile file. By default, all shipped sets.

    Returns:
        A report that is true if all is proved. A fault is reported there, and not raised.

    Raises:
        InputError: if there is no such thing, the file is malformed, or the puzzle needs tiles and has none.
    """
    if sets := sets_called(what):
        return ProofReport([registry.prove(tiles) for tiles in sets])
    kind = puzzle_type(str(what))
    if registry.design_of(kind).needs_tiles:
        raise no_tiles_error(kind)
    flaws: dict[str, str | None] = {}
    for clause_kind in CLAUSE_KINDS:
        for width in range(len(_SAMPLE_LITERALS) + 1):
            formula = Formula([Clause(_SAMPLE_LITERALS[:width], clause_kind)])
            flaws[f"{clause_kind} of {width}"] = audit(reduce(formula, kind.name)).flaw
    return ProofReport(puzzle=kind.name, clauses=flaws)


def _tables(proof: Proof) -> list[str]:
    """A line for each tile, with its number of fillings for each truth row. Settings that agree share a line."""
    lines = []
    for table in proof.tables:
        counts = " ".join(f"{''.join(map(str, row)) or '-'}:{found}" for row, found in table.counts.items())
        lines.append(f"  {table.tile.label:<16} {counts}")
    return [f"{proof.tiles.name}: fillings for each port state", *dict.fromkeys(lines)]


def _verdict(proof: Proof) -> list[str]:
    """The lines that say how one set's proof ended."""
    tiles = proof.tiles
    if proof.undecided:
        return [f"{tiles.name}: undecided: {proof.undecided}"]
    if proof.faults:
        return [f"{tiles.name}: {plural(len(proof.faults), 'fault')}", *map(_fault_text, proof.faults[:_FAULTS_SHOWN])]

    rules = " and ".join(map(rules_text, tiles.variants))
    lines = [f"{tiles.name}: proved, {rules}", f"checked: {proof.checked}"]
    if proof.argued:
        lines.append(f"argued, not checked: {proof.argued}")
    lacking = Offers.of(tiles.tiles).lacking() if tiles.listed else []
    if lacking:
        named = ", ".join(lacking[:_LACKING_NAMED])
        if len(lacking) > _LACKING_NAMED:
            named += ", ..."
        lines.append(f"to compile, the set needs {plural(len(lacking), 'more tile')}: {named}")
    return lines


def _fault_text(fault: Fault) -> str:
    """A fault's cause, with the empty tile and the filling side by side, and the names of the tiles round it."""
    empty_tile = fault.tile.picture if fault.tile else None
    pictures = [picture for picture in (empty_tile, fault.filling) if picture]
    lines = ["  ".join(row) for row in zip(*pictures)]
    if fault.exhibit:
        lines.append("among:")
        for labels in fault.exhibit.labels:
            lines.append("  ".join(f"{label:<14}" for label in labels).rstrip())
    return "\n  ".join([str(fault), *lines])
