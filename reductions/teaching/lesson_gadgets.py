"""The gadgets of a lesson: where each stands, what it is for, and the panel that explains it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gadgets.heyawake import negated_inputs
from reductions import progress
from reductions.constructions import specimens
from reductions.constructions.base import Zone
from reductions.constructions.heyawake import Compact, Paper
from reductions.constructions.specimens import MOST_PORTS, Specimen
from reductions.constructions.tiled import Tiled
from reductions.constructions.tilepaint import TripleRows
from reductions.errors import listed
from reductions.layout.offers import role_of
from reductions.layout.plan import CROSSING
from reductions.pictures.owners import Owner, Owners
from reductions.pictures.svg import fragment, inline_svg
from reductions.teaching.lesson_signal import Looks, spelt
from reductions.teaching.why import Explainer, Explanation
from reductions.teaching.why_figures import GadgetFigure

_Json = dict[str, Any]
_MOST_ROWS = 16  # of a wider gadget, only the rows with at most one true port are listed
_WIRES = {
    "wire": ("Wire of", "Its two ports have the same value."),
    "not": ("NOT on the wire of", "Its two ports have different values."),
    "splitter": ("Splitter of", "All its ports have the same value."),
    "end": ("Free end of", "It takes either value."),
}
_CROSSES = "Opposite ports have the same value."


class Spot(NamedTuple):
    """A gadget on the board. Spots with the same `key` share a panel."""

    zone: Zone
    title: str
    demand: str
    tags: str
    literals: Sequence[int]  # of the network, on its ports
    key: Hashable
    specimen: Callable[[], Specimen]
    square: tuple[int, int] | None = None


class _Roles:
    def __init__(self, owners: Owners) -> None:
        self.owners = owners
        self.relations = owners.reduction.network.relations

    def of_relation(self, number: int) -> tuple[str, str, str]:
        """Title, demand and tags."""
        owners, owner = self.owners, self.owners.relations[number]
        part = owners.part(number)
        clauses = listed([f"C{index + 1}" for index in owners.clauses(owner)])
        whole = clauses or f"the {owners.crossing_name(owners.crossed[owner.crossing])}"
        parts = sorted(zone.relation for zone in owners.zones[owner] if not zone.variable)
        if len(parts) > 1:
            title = f"Part {parts.index(number) + 1} of {len(parts)} of {whole}: {part.name}"
        else:
            title = f"{part.name} for {whole}" if part.is_gate else f"Clause {whole}" if clauses else f"T{whole[1:]}"
        if part.name == "crossing":
            return title, _CROSSES, owners.tags(owner)
        demand = part.demand(list(map(owners.name, part.literals)))
        return title, f"It has a filling just if {demand}.", owners.tags(owner)

    def of_wire(self, role: str, literals: Sequence[int]) -> tuple[str, str, str]:
        title, demand = _WIRES[role]
        variable = abs(literals[0])
        return f"{title} {self.owners.name(variable)}", demand, self.owners.tags(self.owners.variables[variable])

    def of_crossing(self, literals: Sequence[int]) -> tuple[str, str, str]:
        variables = tuple(map(abs, literals[:2]))
        tags = " ".join(self.owners.tags(self.owners.variables[variable]) for variable in variables)
        return f"The {self.owners.crossing_name(variables)}", _CROSSES, tags


def _tile_spots(tiled: Tiled, roles: _Roles) -> Iterator[Spot]:
    ports, pitch = tiled.plan.ports(), tiled.tiles.pitch
    for row, column in np.argwhere(ports.any(axis=0)).tolist():
        code, part = int(tiled.codes[row, column]), int(tiled.plan.part[row, column])
        literals = [literal for literal in ports[:, row, column].tolist() if literal]
        if part == CROSSING:
            role = roles.of_crossing(literals)
        elif part >= 0 and roles.relations[part].kind != "free":
            role = roles.of_relation(part)
        else:
            role = roles.of_wire(role_of(code), literals)
        specimen = partial(
            specimens.tile_specimen, tiled.tiling, tiled.tiles.tiles[code], roles.owners.reduction.without
        )
        yield Spot(
            Zone(*tiled.stamper.corner(row, column), pitch, pitch), *role, literals, code, specimen, (row, column)
        )


def _compact_spots(compact: Compact, roles: _Roles) -> Iterator[Spot]:
    reduction, grid = roles.owners.reduction, compact.grid
    for (zone, wires), gate in zip(compact.gadgets(), grid.gates):
        piece = grid.pieces.pieces[gate.piece]
        literals = [grid.wires[wire].literal * (-1 if sign else 1) for wire, sign in zip(wires, negated_inputs(piece))]
        role = roles.of_relation(zone.relation) if zone.relation >= 0 else roles.of_wire("not", literals)
        specimen = partial(specimens.piece_specimen, grid.pieces, piece, reduction.kind, reduction.without)
        yield Spot(zone, *role, literals, gate.piece, specimen)


def _other_spots(roles: _Roles) -> Iterator[Spot]:
    reduction = roles.owners.reduction
    construction = reduction.construction
    for zone in construction.zones(roles.relations):
        if zone.variable or not 0 < len(roles.relations[zone.relation].literals) <= MOST_PORTS:
            continue
        kind, literals, _ = roles.relations[zone.relation]
        if isinstance(construction, Paper):
            literals = construction.grid.clauses[construction.relations.index(zone.relation)]
        negated = tuple(literal < 0 for literal in literals)
        if isinstance(construction, Paper):
            specimen = partial(
                specimens.paper_specimen, construction.grid.pieces, negated, reduction.kind, reduction.without
            )
        elif isinstance(construction, TripleRows):
            specimen = partial(specimens.column_specimen, len(literals), reduction.kind)
        else:
            specimen = partial(specimens.equation_specimen, kind, negated, reduction.kind)
        yield Spot(zone, *roles.of_relation(zone.relation), literals, (kind, negated), specimen)


def spots_of(owners: Owners) -> list[Spot]:
    """Clauses come first, then crossings, then wires."""
    construction, roles = owners.reduction.construction, _Roles(owners)
    if isinstance(construction, Tiled):
        spots = _tile_spots(construction, roles)
    else:
        spots = _compact_spots(construction, roles) if isinstance(construction, Compact) else _other_spots(roles)

    def order(spot: Spot) -> tuple[int, int, int, str]:
        tag = spot.tags.split()[0]
        return "cxv".index(tag[0]), int(tag[1:]), len(spot.title.partition(":")[0]), spot.title

    return sorted(spots, key=order)


def _frames(figure: GadgetFigure, explanation: Explanation) -> Iterator[list[str]]:
    """For the start and for each step: the text, the value of each moving place, and the shapes to lay over them."""
    texts = [explanation.opening, *map(explanation.explainer.words.step, explanation.steps)]
    texts[-1] += f" {explanation.closing}"
    for step, known, text in zip([None, *explanation.steps], explanation.known(), texts):
        yield [text, spelt(figure.values(known)), fragment(figure.emphasis(step, known))]


def panel_data(spot: Spot, looks: Looks) -> _Json:
    progress.report(f"explaining: {spot.title}")
    specimen = spot.specimen()
    figure = GadgetFigure(Explainer(specimen))
    rows = [row for row in specimen.painted if len(specimen.painted) <= _MOST_ROWS or sum(row) <= 1]
    return {
        "ports": specimen.ports,
        "svg": inline_svg(figure.panel(None).padded(0.2)),
        "places": looks.places(figure.board),
        "allowed": sorted(spelt(np.array(row)) for row in specimen.allowed),
        "why": [[spelt(np.array(row)), list(_frames(figure, figure.explainer.explain(row)))] for row in rows],
    }


def port_data(literal: int, owners: Owners) -> _Json:
    owner: Owner = owners.variables[abs(literal)]
    return {"literal": literal, "name": owners.name(literal), "colour": owner.colour(), "inner": not owner.variable}
