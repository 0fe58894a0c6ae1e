"""The gadgets of a lesson: where each stands, what it is for, and the panel that explains it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from gadgets.relations import TruthRow
from reductions.constructions.base import Gadget
from reductions.constructions.specimens import Specimen
from reductions.formats.pictures.owners import Owner, Owners
from reductions.formats.pictures.svg import fragment, inline_svg
from reductions.puzzles.catalogue import is_plugin
from reductions.support import cache, parallel, progress
from reductions.support.errors import listed
from reductions.teaching.explainer import Explainer, Explanation
from reductions.teaching.lesson_signal import Looks, spelt
from reductions.teaching.why_figures import GadgetFigure

_Json = dict[str, Any]
_MOST_TRUTH_ROWS = 16  # of a wider gadget, only those with at most one true port are listed
_WORTH_ALL_CORES = 2000  # truth rows, times open places, times their values
_WIRES = {
    "wire": ("Wire of", "Its two ports have the same value."),
    "not": ("NOT on the wire of", "Its two ports have different values."),
    "splitter": ("Splitter of", "All its ports have the same value."),
    "end": ("Free end of", "It takes either value."),
}
_CROSSES = "Opposite ports have the same value."


class Spot(NamedTuple):
    """A gadget on the board, with what the page says of it."""

    gadget: Gadget
    title: str
    demand: str  # a sentence on what it asks of its ports
    tags: str  # of the clauses, crossings or variables that it serves, such as "c0 c2"


class _Roles:
    """Puts a gadget's role into words. Each method returns the title, demand and tags of a `Spot`."""

    def __init__(self, owners: Owners) -> None:
        self.owners = owners

    def of_relation(self, number: int) -> tuple[str, str, str]:
        owners = self.owners
        owner = owners.relations[number]
        part = owners.part(number)
        clauses = listed([f"C{index + 1}" for index in owners.clauses(owner)])
        whole = clauses or f"the {owners.crossing_name(owners.crossed[owner.crossing])}"
        parts = sorted(zone.relation for zone in owners.zones[owner] if not zone.variable)
        if len(parts) > 1:
            title = f"Part {parts.index(number) + 1} of {len(parts)} of {whole}: {part.name}"
        elif part.is_gate:
            title = f"{part.name} for {whole}"
        elif clauses:
            title = f"Clause {whole}"
        else:
            title = whole[0].upper() + whole[1:]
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


def spots_of(owners: Owners) -> list[Spot]:
    """All the gadgets on a board. Those of clauses come first, then crossings, then wires."""
    roles = _Roles(owners)
    spots = []
    for gadget in owners.reduction.construction.gadgets(owners.reduction.network.relations):
        if gadget.zone.relation >= 0:
            spots.append(Spot(gadget, *roles.of_relation(gadget.zone.relation)))
        elif gadget.role == "crossing":
            spots.append(Spot(gadget, *roles.of_crossing(gadget.literals)))
        else:
            spots.append(Spot(gadget, *roles.of_wire(gadget.role, gadget.literals)))

    def order(spot: Spot) -> tuple[int, int, int, str]:
        tag = spot.tags.split()[0]
        kind, number = tag[0], int(tag[1:])
        heading = spot.title.partition(":")[0]  # its length puts "Part 9" before "Part 10"
        return "cxv".index(kind), number, len(heading), spot.title

    return sorted(spots, key=order)


def _frames(figure: GadgetFigure, explanation: Explanation, marks: dict[str, int]) -> Iterator[list[object]]:
    """For the start and for each step: the text, the value of each moving place, and its marks.

    Many steps have the same marks, so each goes by its number in `marks`.
    """
    texts = explanation.captions(explanation.step_texts())
    for step, known, text in zip([None, *explanation.steps], explanation.known(), texts):
        numbers = [marks.setdefault(fragment([item]), len(marks)) for item in figure.emphasis(step, known)]
        yield [text, spelt(figure.values(known)), numbers]


def _listed_rows(specimen: Specimen) -> list[TruthRow]:
    """The truth rows that a gadget's panel explains."""
    if len(specimen.painted) <= _MOST_TRUTH_ROWS:
        return list(specimen.painted)
    return [row for row in specimen.painted if sum(row) <= 1]


def _explain(specimen: Specimen) -> None:
    """Work out all that a gadget's panel needs from the reasoner, so that it lands in the cache."""
    explainer = Explainer(specimen)
    for row in _listed_rows(specimen):
        explainer.explain(row)
    explainer.window  # noqa: B018 (the cache keeps what that needs too)


def _work(specimen: Specimen) -> int:
    """A rough measure of how long a gadget takes to explain."""
    return len(specimen.painted) * int(specimen.moving.sum()) * specimen.puzzle.answer.highest


def _fill_the_cache(specimens: list[Specimen]) -> None:
    """Explain the gadgets that the cache lacks on all cores, the slowest first, if there is enough to do."""
    new = [specimen for specimen in specimens if not Explainer(specimen).has_explained(_listed_rows(specimen))]
    new.sort(key=_work, reverse=True)
    if sum(map(_work, new)) > _WORTH_ALL_CORES and cache.folder() and not is_plugin(type(new[0].puzzle)):
        parallel.spread(_explain, new, f"explaining {len(new)} gadgets")


def panels_data(spots: list[Spot], without: frozenset[str], looks: Looks) -> list[_Json]:
    """For each gadget, the panel that argues its truth rows step by step. `without` names the dropped rules."""
    specimens = [spot.gadget.specimen(without) for spot in spots]
    _fill_the_cache(specimens)
    return [_panel_data(spot, specimen, looks) for spot, specimen in zip(spots, specimens)]


def _panel_data(spot: Spot, specimen: Specimen, looks: Looks) -> _Json:
    progress.report(f"explaining: {spot.title}")
    figure = GadgetFigure(Explainer(specimen))
    marks: dict[str, int] = {}
    why = []
    for row in _listed_rows(specimen):
        frames = _frames(figure, figure.explainer.explain(row), marks)
        why.append([spelt(np.array(row)), list(frames)])
    return {
        "ports": specimen.ports,
        "svg": inline_svg(figure.panel(figure.plain(None)).padded(0.2)),
        "places": looks.places(figure.board),
        "allowed": sorted(spelt(np.array(row)) for row in specimen.allowed),
        "why": why,
        "marks": list(marks),
    }


def port_data(literal: int, owners: Owners) -> _Json:
    """The name and colour of the wire at a gadget's port. `literal` is the network's."""
    owner: Owner = owners.variables[abs(literal)]
    return {"literal": literal, "name": owners.name(literal), "colour": owner.colour(), "inner": not owner.variable}
