"""Lowers a formula to what a tile set offers, draws it, and spends the allowed effort on making it small."""

from __future__ import annotations

import math
from contextlib import suppress
from random import Random
from typing import NamedTuple

from reductions import parallel
from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.gc_pause import gc_paused
from reductions.layout import planar, routed
from reductions.layout.bands import Band
from reductions.layout.blocks import crossing_block, crossing_network
from reductions.layout.compaction import Compactor, bands_for, rank
from reductions.layout.embedding import components, incidences
from reductions.layout.forecast import NoRoomError
from reductions.layout.offers import Offers
from reductions.layout.plan import Plan
from reductions.layout.shallow import embed_shallowly
from reductions.layout.signs import stored_literals
from reductions.layout.source import Source
from reductions.layout.uncrossing import uncrossed
from reductions.layout.visibility import Component

_WORTH_A_FORECAST = 100  # relations
_SQUARES_PER_RELATION = 3  # fewer than any network with crossings takes
_CROSSINGS_PER_CUT = 3  # times the square of the least cut; docs/benchmarks.md has the margin
_WORTH_GOING_ON = 0.98  # a plan that shrinks less in one unit of effort makes way for a fresh start
_MOST_FRUITLESS = 20  # units of effort in a row
MODE = ""
SHARE = 0.5
XP = 0.5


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
    network = source.lowered_for(offers)
    if len(network.relations) > most_squares:
        raise NoRoomError(len(network.relations))
    is_as_embedded = len(network.steps) == len(source.tidy.steps)
    first_end = network.next_number
    lowering.close_ends(network, 2)
    if not (size := len(network.relations)):
        return Layout(network, Plan.blank(1, 1))
    if bands_for(size) > 1:
        parallel.warm_up(Band.rerouted)
    starts = 1 + int(effort**0.5 * _more_starts(size))
    if source.rotation is None or MODE == "routed":
        layouts = [_routed(network.copy(), offers, effort / starts, most_squares, rng) for _ in range(starts)]
        return min(layouts, key=lambda layout: rank(layout.plan))
    rotation = dict(source.rotation) if is_as_embedded else embed_shallowly(incidences(network))
    assert rotation is not None, "every identity keeps a network planar"
    for number in range(first_end, network.next_number) if is_as_embedded else ():
        (variable,) = network.relations[number].literals
        rotation |= {~number: [variable], variable: [*rotation.get(variable, ()), ~number]}
    stored = stored_literals(network, offers)
    parts = [Component(part, network.relations, stored, offers) for part in components(rotation)]
    compactor, plans = Compactor(network.relations, offers, rng), []
    for _ in range(starts):
        plan = planar.drawn(parts, compactor, effort, most_squares)
        LOG.append((size, plan.part.size))
        plans.append(compactor.best(plan, round(effort * _steps(network, plan)) // starts))
    return Layout(network, min(plans, key=rank))


LOG = []


def _routed(network: Network, offers: Offers, effort: float, most_squares: int, rng: Random) -> Layout:
    if offers.crossing:
        compactor = Compactor(network.relations, offers, rng)
        plan = routed.drawn(network, compactor, effort, most_squares)
        LOG.append((len(network.relations), plan.part.size))
        return Layout(network, compactor.best(plan, round(effort * _steps(network, plan))))
    block = crossing_block(offers)
    compactor = Compactor(network.relations, offers.with_crossing(), rng, XP * block.area)
    plan = routed.drawn(network, compactor, effort, most_squares // block.area * 2)
    x = plan.crossings
    plan = compactor.fewest_crossings(plan, round(SHARE * effort * _steps(network, plan)))
    y = plan.crossings
    plan = uncrossed(network, plan, block)
    compactor = Compactor(network.relations, offers, rng)
    plan = compactor.evenly_tight(plan)
    LOG.append((x, y, block.area, len(network.relations), plan.part.size))
    return Layout(network, compactor.best(plan, round(effort * _steps(network, plan))))


def _steps(network: Network, plan: Plan) -> int:
    """For one unit of effort. A crossing is a quarter of a relation's work."""
    return round(min(12_000 * float(len(network.relations) + plan.crossings // 4) ** 0.7, 1_200_000))


def _more_starts(relations: int) -> int:
    """A tiny plan soon gets stuck, so there fresh starts are worth more than long runs."""
    return 7 if 4 < relations <= 9 else 1 if relations <= 40 else 0


def least_squares(source: Source, offers: Offers) -> int:
    """An estimate that takes no drawing, and that every plan we have measured exceeds."""
    if source.rotation is not None:
        return 0
    crossings = _CROSSINGS_PER_CUT * source.least_cut**2
    return int(crossings * _SQUARES_PER_RELATION * len(crossing_network(offers).relations))
