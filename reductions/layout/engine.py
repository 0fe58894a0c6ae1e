"""Lowers a formula to what a tile set offers, draws it, and spends the allowed effort on making it small."""

from __future__ import annotations

import math
from contextlib import suppress
from random import Random

from reductions.layout.bands import Band
from reductions.layout.compaction import Compactor, bands_for, rank, steps_for
from reductions.layout.drawings import Drawings
from reductions.layout.estimates import least_squares
from reductions.layout.forecast import NoRoomError
from reductions.layout.offers import Offers
from reductions.layout.plan import Layout, Plan, stout
from reductions.layout.source import Source
from reductions.support import parallel
from reductions.support.gc_pause import gc_paused

_LARGE = 100  # relations; only a larger formula is worth a forecast, or being left early if its plan is too large
_WORTH_GOING_ON = 0.98  # a plan that shrinks less in one unit of effort makes way for a fresh start
_MOST_FRUITLESS = 20  # units of effort in a row
_LOOSE = 1.5  # times the likely size of a routed plan; a larger planar drawing gets a routed rival
_PAST_A_TRIAL = 6  # times that size; no trial would save such a drawing
_BEATEN = 1.12  # times the size to beat; the steps after a trial seldom gain more
_TRIAL = 0.25  # the share of the steps that each of two drawings gets, before the smaller goes on alone


@gc_paused()
def lay_out(source: Source, offers: Offers, effort: float, most_squares: int) -> Layout:
    """Lay a formula out on a small plan.

    The result depends on the arguments alone, and never on the clock or the number of cores.

    Args:
        source: the formula.
        offers: the relations that there are tiles for.
        effort: scales the number of steps. Each unit after the first goes on from where less would have stopped, so
            it can only gain.
        most_squares: the size to beat. Work on a plan that has no chance is cut short, but the result may be larger.

    Returns:
        The plan, with the network to which the formula was lowered for it.

    Raises:
        NoRoomError: if an estimate or a first drawing shows that the plan would be over `most_squares`.
    """
    if len(source.tidy.relations) > _LARGE:
        least = least_squares(source, offers)
        if least > most_squares:
            raise NoRoomError(least)
    rng = Random(0)
    best = latest = _first_layout(source, offers, min(effort, 1), most_squares, rng)
    is_shrinking = True
    fruitless = 0
    for _ in range(1, math.ceil(effort)):
        if fruitless == _MOST_FRUITLESS or best.plan.part.size <= max(len(best.network.relations), 1):
            break
        if is_shrinking:
            before = latest.plan.part.size
            latest = _compacted(latest, offers, 1, rng)
            is_shrinking = latest.plan.part.size < _WORTH_GOING_ON * before
        else:
            with suppress(NoRoomError):
                latest = _first_layout(source, offers, 1, most_squares, rng)
                is_shrinking = True
        fruitless = 0 if latest.plan.part.size < best.plan.part.size else fruitless + 1
        if rank(latest.plan) < rank(best.plan) and latest.plan.part.size <= best.plan.part.size:
            best = latest
    framed = Plan.blank(*stout(*best.plan.shape))
    framed.paste(best.plan, 0, 0)
    return Layout(best.network, framed)


def _first_layout(source: Source, offers: Offers, effort: float, most_squares: int, rng: Random) -> Layout:
    """The best of some fresh starts, which share at most one unit of effort."""
    if bands_for(len(source.tidy.relations)) > 1:
        parallel.warm_up(Band.rerouted)
    drawings = Drawings(source, offers, effort, most_squares, rng)
    starts = 1 + int(effort**0.5 * _more_starts(drawings.relations))
    return _smallest([_from_one_start(drawings, effort, 1 / starts, rng) for _ in range(starts)])


def _from_one_start(drawings: Drawings, effort: float, share: float, rng: Random) -> Layout:
    """Make one first drawing and compact it, with a share of the effort.

    A drawing that is loose, or over the size to beat, first gets a trial. If it stays loose, it gets a routed rival,
    and the smaller goes on. If it stays far over the size, it is left as it is.
    """
    offers = drawings.offers
    effort *= share
    layout = drawings.first(share)
    is_large = drawings.relations > _LARGE
    is_in_doubt = drawings.looseness(layout) > _LOOSE or (is_large and layout.plan.part.size > drawings.most_squares)
    if is_in_doubt and drawings.looseness(layout) < _PAST_A_TRIAL:
        layout = _compacted(layout, offers, _TRIAL * effort, rng)
        effort *= 1 - _TRIAL
    if drawings.looseness(layout) > _LOOSE and (rival := drawings.rival_to(layout, share)):
        rival = _compacted(rival, offers, _TRIAL * effort, rng)
        layout = _smallest([layout, rival])
        effort *= 1 - _TRIAL
    if is_large and layout.plan.part.size > _BEATEN * drawings.most_squares:
        return layout
    return _compacted(layout, offers, effort, rng)


def _smallest(layouts: list[Layout]) -> Layout:
    return min(layouts, key=lambda layout: rank(layout.plan))


def _compacted(layout: Layout, offers: Offers, effort: float, rng: Random) -> Layout:
    network, plan = layout
    steps = round(effort * steps_for(network, plan))
    return Layout(network, Compactor(network.relations, offers, rng).best(plan, steps))


def _more_starts(relations: int) -> int:
    """How many further fresh starts to make. A tiny plan soon gets stuck, so they gain it more than long runs."""
    if 3 < relations <= 9:
        return 11
    if relations <= 20:
        return 3
    return 1 if relations <= 40 else 0
