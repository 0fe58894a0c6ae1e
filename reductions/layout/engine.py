"""Lowers a formula to what a tile set offers, draws it, and spends the allowed effort on making it small."""

from __future__ import annotations

import math
from contextlib import suppress
from random import Random

from reductions import parallel
from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.gc_pause import gc_paused
from reductions.layout import routed
from reductions.layout.bands import Band
from reductions.layout.blocks import crossing_block
from reductions.layout.compaction import Compactor, bands_for, rank
from reductions.layout.crossings import with_few_crossings
from reductions.layout.estimates import least_squares
from reductions.layout.forecast import NoRoomError
from reductions.layout.offers import Offers
from reductions.layout.plan import Layout, Plan, stout
from reductions.layout.planar import PlanarNetwork
from reductions.layout.source import Source
from reductions.layout.uncrossing import uncrossed

_WORTH_A_FORECAST = 100  # relations
_WORTH_GOING_ON = 0.98  # a plan that shrinks less in one unit of effort makes way for a fresh start
_MOST_FRUITLESS = 20  # units of effort in a row
_FEW_RELATIONS = 40
_LOOSE, _VERY_LOOSE = 4, 13  # squares for each relation
_TRIAL = 0.25
SHARE = 0.5
XP = 0.5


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
    framed = Plan.blank(*stout(*best.plan.shape))
    framed.paste(best.plan, 0, 0)
    return Layout(best.network, framed)


def _first_layout(source: Source, offers: Offers, effort: float, most_squares: int, rng: Random) -> Layout:
    network = source.lowered_for(offers)
    if len(network.relations) > most_squares:
        raise NoRoomError(len(network.relations))
    if not network.relations and not network.variables:
        return Layout(network, Plan.blank(1, 1))
    if bands_for(len(network.relations)) > 1:
        parallel.warm_up(Band.rerouted)
    flat = _planar_network(source, network, offers, effort, rng)
    size = len(flat.network.relations if flat else network.relations)
    starts = 1 + int(effort**0.5 * _more_starts(size))
    lowering.close_ends(network, 2)
    layouts = []
    for _ in range(starts):
        drawings = []
        if flat:
            try:
                drawings.append(Layout(flat.network, flat.drawn(effort, most_squares, rng)))
            except NoRoomError:
                if not source.may_cross:
                    raise
        if not drawings or (source.may_cross and _is_loose(drawings[0], offers)):
            drawings.append(_routed(network.copy(), offers, effort / starts, most_squares, rng))
        LOG.append([(len(it.network.relations), it.plan.part.size) for it in drawings])
        layouts.append(_compacted(drawings, offers, effort / starts, rng))
    return min(layouts, key=lambda layout: rank(layout.plan))


LOG = []


def _planar_network(
    source: Source, lowered: Network, offers: Offers, effort: float, rng: Random
) -> PlanarNetwork | None:
    """None if it takes crossings, unless they are few and must be made of relations anyway."""
    network = lowered.copy()
    if source.rotation is None:
        if offers.crossing or not (crossed := with_few_crossings(network, effort, rng)):
            return None
        network = crossed
        lowering.compose(network, offers.has)
        if offers.gates:
            network.apply(*lowering.gate_steps(network))
    return PlanarNetwork(network, offers, source.rotation if len(network.steps) == len(source.tidy.steps) else None)


def _is_loose(drawing: Layout, offers: Offers) -> bool:
    """Whether crossings might make a smaller plan."""
    relations = len(drawing.network.relations)
    return relations > _FEW_RELATIONS and drawing.plan.part.size > relations * (_LOOSE if offers.crossing else _VERY_LOOSE)


def _routed(network: Network, offers: Offers, effort: float, most_squares: int, rng: Random) -> Layout:
    if offers.crossing:
        return Layout(network, routed.drawn(network, Compactor(network.relations, offers, rng), effort, most_squares))
    block = crossing_block(offers)
    compactor = Compactor(network.relations, offers.with_crossing(), rng, XP * block.area)
    plan = routed.drawn(network, compactor, effort, most_squares // block.area * 2)
    x = plan.crossings
    plan = compactor.fewest_crossings(plan, round(SHARE * effort * _steps(network, plan)))
    LOG.append((x, plan.crossings, block.area))
    plan = uncrossed(network, plan, block)
    return Layout(network, Compactor(network.relations, offers, rng).evenly_tight(plan))


def _compacted(drawings: list[Layout], offers: Offers, effort: float, rng: Random) -> Layout:
    """If there are several, each gets a share of the steps, and the one that has then least on it goes on."""

    def advanced(drawing: Layout, share: float) -> Layout:
        network, plan = drawing
        steps = round(share * effort * _steps(network, plan))
        return Layout(network, Compactor(network.relations, offers, rng).best(plan, steps))

    if len(drawings) == 1:
        return advanced(drawings[0], 1)
    tried = [advanced(it, _TRIAL) for it in drawings]
    LOG.append([it.plan.part.size for it in tried])
    return advanced(min(tried, key=lambda it: it.plan.part.size), 1 - _TRIAL)


def _steps(network: Network, plan: Plan) -> int:
    """For one unit of effort. A crossing is a quarter of a relation's work."""
    return round(min(12_000 * float(len(network.relations) + plan.crossings // 4) ** 0.7, 1_200_000))


def _more_starts(relations: int) -> int:
    """A tiny plan soon gets stuck, so there fresh starts are worth more than long runs."""
    return 7 if 4 < relations <= 9 else 1 if relations <= 40 else 0
