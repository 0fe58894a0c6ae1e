"""Lowers a formula to what a tile set offers, draws it, and spends the allowed effort on making it small."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from reductions import parallel, progress
from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.gc_pause import gc_paused
from reductions.layout.bands import Band
from reductions.layout.compaction import Compactor, bands_for, rank
from reductions.layout.crossings import Planarised
from reductions.layout.embedding import Rotation, components, embed, incidences
from reductions.layout.offers import Offers
from reductions.layout.packing import fold, pack
from reductions.layout.plan import Plan, cost
from reductions.layout.signs import stored_literals
from reductions.layout.source import Source
from reductions.layout.tracks import Tracks
from reductions.layout.visibility import Component, Sketch

# Compaction never shrinks a first drawing this many times over, so a larger one need not be allocated.
_SHRINK = 12
_SHARES = (0.5, 1.0, 0.7, 0.3, 0.5, 1.0)  # of the outer face that the poles take, try by try
_WORTH_A_FORECAST = 100  # relations
_POOR = 40  # squares for each node; a sketch that takes more is worth further tries at any effort
_SQUARES_PER_RELATION = 3  # fewer than any network with crossings takes
_SQUARES_PER_PART = 7  # of a crossing that is made of relations, with the splitters and NOTs between them
_CROSSINGS_PER_CUT = 3  # times the square of the least cut; docs/benchmarks.md has the margin
_WORTH_GOING_ON = 0.98  # a plan that shrinks less in one unit of effort makes way for a fresh start
_MOST_FRUITLESS = 20  # units of effort in a row
_FEW_CROSSINGS = 40
_TOO_MANY_TO_COMPACT = 5000  # crossings
_LOOSE = 3  # times the squares that they then take
_HUGE = 1_000_000  # squares of tracks, which the steps of compaction hardly dent
_SHRINK_IF_HUGE = 5


class NoRoomError(Exception):
    """The plan would take more squares than allowed: about `squares`, or more."""

    def __init__(self, squares: int) -> None:
        self.squares = squares


class Layout(NamedTuple):
    network: Network
    plan: Plan


@gc_paused()
def lay_out(source: Source, offers: Offers, effort: float, most_squares: int) -> Layout:
    """A small plan. It depends on the formula, the offers and the effort, and on nothing else.

    Each unit of effort after the first goes on from where less would have stopped, so it can only gain.
    """
    if len(source.tidy.relations) > _WORTH_A_FORECAST and (least := least_squares(source, offers)) > most_squares:
        raise NoRoomError(least)
    rng = Random(0)
    best = latest = _first_layout(source, offers, min(effort, 1), most_squares, rng)
    is_shrinking, fruitless = True, 0
    for _ in range(1, math.ceil(effort)):
        if fruitless == _MOST_FRUITLESS or best.plan.part.size <= max(len(best.network.relations), 1):
            break
        if is_shrinking:
            plan = Compactor(latest.network.relations, offers, rng).best(latest.plan, _steps(*latest))
            is_shrinking = plan.part.size < _WORTH_GOING_ON * latest.plan.part.size
            latest = latest._replace(plan=plan)
        else:
            with suppress(NoRoomError):
                latest, is_shrinking = _first_layout(source, offers, 1, most_squares, rng), True
        fruitless = 0 if latest.plan.part.size < best.plan.part.size else fruitless + 1
        if rank(latest.plan) < rank(best.plan) and latest.plan.part.size <= best.plan.part.size:
            best = latest
    return best


def _first_layout(source: Source, offers: Offers, effort: float, most_squares: int, rng: Random) -> Layout:
    network, draw = _prepare(source, offers, effort, most_squares, rng)
    if not (size := len(network.relations)):
        return Layout(network, Plan.blank(1, 1))
    if bands_for(size) > 1:
        parallel.warm_up(Band.rerouted)
    starts = 1 + int(effort**0.5 * _more_starts(size))
    compactor, plans = Compactor(network.relations, offers, rng), []
    for _ in range(starts):
        plan = min((_shaped(plan, compactor) for plan in draw()), key=rank)
        plans.append(compactor.best(plan, round(effort * _steps(network, plan)) // starts))
    return Layout(network, min(plans, key=rank))


def _steps(network: Network, plan: Plan) -> int:
    """For one unit of effort. A crossing is a quarter of a relation's work."""
    return round(min(12_000 * float(len(network.relations) + plan.crossings // 4) ** 0.7, 1_200_000))


def _more_starts(relations: int) -> int:
    """A tiny plan soon gets stuck, so there fresh starts are worth more than long runs."""
    return 7 if 4 < relations <= 9 else 1 if relations <= 40 else 0


def _shaped(plan: Plan, compactor: Compactor) -> Plan:
    """The plan squeezed tight, and folded if that suits it and its tiles can be turned round."""
    plan = compactor.tight(plan)
    if (folded := fold(plan)) is not plan:
        folded = compactor.tight(folded)
        if compactor.offers.codes.issuperset(np.unique(folded.codes(compactor.relations)).tolist()):
            return min(plan, folded, key=rank)
    return plan


def _prepare(
    source: Source, offers: Offers, effort: float, most_squares: int, rng: Random
) -> tuple[Network, Callable[[], Iterator[Plan]]]:
    """The final network, and a way to make first drawings of it."""
    network, rotation = source.narrow_for(offers), source.rotation
    if len(network.relations) > most_squares:
        raise NoRoomError(len(network.relations))
    _use_gates(network, offers)
    if rotation is None and not offers.crossing:
        network = _planarised(network, effort, most_squares // _squares_per_crossing(offers), rng).network
    lowering.compose(network, offers.has)
    _use_gates(network, offers)
    if rotation is None and offers.crossing:
        lowering.close_ends(network, 2)
        return network, _with_cross_tiles(network, offers, effort, most_squares, rng)
    if rotation is None or len(network.steps) > len(source.tidy.steps):
        rotation = embed(incidences(network))
        assert rotation is not None, "every identity keeps a network planar"
    first_end, rotation = network.next_number, dict(rotation)
    lowering.close_ends(network, 2)
    for number in range(first_end, network.next_number):
        (variable,) = network.relations[number].literals
        rotation |= {~number: [variable], variable: [*rotation.get(variable, ()), ~number]}
    stored = stored_literals(network, offers)
    parts = [Component(part, network.relations, stored, offers) for part in components(rotation)]
    return network, lambda: iter([_drawn(parts, Compactor(network.relations, offers, rng), effort, most_squares)])


def _use_gates(network: Network, offers: Offers) -> None:
    if offers.gates:
        network.apply(*lowering.gate_steps(network))


def least_squares(source: Source, offers: Offers) -> int:
    """An estimate that takes no drawing, and that every plan we have measured exceeds."""
    if source.rotation is not None:
        return 0
    crossings = _CROSSINGS_PER_CUT * source.least_cut**2
    is_loose = crossings > _TOO_MANY_TO_COMPACT and not offers.crossing
    return int(crossings * _squares_per_crossing(offers) * (_LOOSE if is_loose else 1))


def _squares_per_crossing(offers: Offers) -> int:
    if offers.crossing:
        return _SQUARES_PER_RELATION
    relations = 3 if offers.has("xor", 3) else 6 if offers.has("one", 3) else 10 if offers.gates else 18
    return _SQUARES_PER_PART * relations


def _planarised(network: Network, effort: float, most: int, rng: Random) -> Planarised:
    """The fewest crossings of a few tries."""
    best = None
    for _ in range(1 + int(effort * min(6, 300 / len(network.relations)))):
        tried = Planarised(network, rng)
        if tried.insert_all(best.crossings - 1 if best else most):
            best = tried
    if best is None:
        raise NoRoomError(0)
    return best


def _with_cross_tiles(
    network: Network, offers: Offers, effort: float, most_squares: int, rng: Random
) -> Callable[[], Iterator[Plan]]:
    """Draw both ways, by tracks and by edge insertion, as far as each has a chance of being the smaller."""
    stored = stored_literals(network, offers)
    tries = 1 + int(effort * min(60, 10_000 / len(network.relations)))
    tracks = min((Tracks(network, stored, offers, rng) for _ in range(tries)), key=lambda t: t.length * t.shape[0])
    area = tracks.shape[0] * tracks.shape[1]
    parts: list[Component] = []
    # Compaction takes out half the crossings of the tracks, and few of the others.
    worth_having = max(tracks.untangle(Random(0)) // 2, _FEW_CROSSINGS)
    try:
        most = min(min(area // 8, most_squares) // 3, 8 * len(network.relations), worth_having)
        crossed = _planarised(network, effort, most, rng)
        copies = [stored[crossed.original.get(v, v)] for v in range(crossed.network.variables + 1)]
        rotation: Rotation = crossed.rotation
        parts = [Component(part, crossed.network.relations, copies, offers) for part in components(rotation)]
    except NoRoomError:
        if (least := area // (_SHRINK_IF_HUGE if area > _HUGE else _SHRINK)) > most_squares:
            raise NoRoomError(least) from None

    def draw() -> Iterator[Plan]:
        drawn = _drawn(parts, Compactor(network.relations, offers, rng), effort, most_squares) if parts else None
        yield from [drawn] if drawn else []
        if drawn is None or area < _SHRINK * drawn.part.size:
            yield tracks.draw()

    return draw


def _drawn(parts: list[Component], compactor: Compactor, effort: float, most_squares: int) -> Plan:
    """The best of several pairs of poles for each component, packed together."""
    plans, nodes = list[Plan](), sum(len(part.nodes) for part in parts)
    for part in parts:
        progress.report(f"drawing: component {len(plans) + 1:,} of {len(parts):,}")
        tries = 1 + int(effort * min(len(part.nodes) // 2, 12, 20_000 / nodes))
        sketch = _best_sketch(part, tries, compactor.rng)
        if (area := sketch.shape[0] * sketch.shape[1]) > _SHRINK * most_squares:
            raise NoRoomError(area // _SHRINK)
        plan = sketch.draw()
        plans.append(_shaped(plan, compactor) if len(parts) > 1 and (area > 50 or len(parts) < 2000) else plan)
    return pack(plans)


def _best_sketch(part: Component, tries: int, rng: Random) -> Sketch:
    best = part.sketch(_SHARES[0], rng)
    for index in range(1, max(tries, len(_SHARES))):
        poor = cost(*best.shape) > _POOR * len(part.nodes)
        if index >= tries and not poor:
            break
        other = part.sketch(_SHARES[index % len(_SHARES)], rng, any_face=poor and index > 2)
        best = min(best, other, key=lambda sketch: cost(*sketch.shape))
    return best
