"""Packs the plans of separate components on shelves, into a shape near a square."""

from __future__ import annotations

from collections.abc import Sequence

from reductions.layout.plan import Plan, cost

_WIDTHS = (0.7, 0.85, 1, 1.15, 1.3, 1.6)  # of the shelves that are tried, in sides of a square of the total area


def pack(plans: Sequence[Plan]) -> Plan:
    """One plan that holds all the given ones, by next-fit decreasing height with the best of a few widths."""
    if len(plans) < 2:
        return plans[0] if plans else Plan.blank(1, 1)
    plans = sorted(plans, key=lambda plan: plan.shape, reverse=True)
    side = sum(plan.part.size for plan in plans) ** 0.5
    widest = max(plan.shape[1] for plan in plans)
    widths = sorted({max(widest, round(side * factor)) for factor in _WIDTHS})
    shape, places = min((_shelves(plans, width) for width in widths), key=lambda found: cost(*found[0]))
    packed = Plan.blank(*shape)
    for plan, place in zip(plans, places):
        packed.paste(plan, *place)
    return packed


def _shelves(plans: Sequence[Plan], width: int) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    """Fill shelves of a width in turn. Returns the shape that they take, and each plan's top left square."""
    top = left = bottom = right = 0
    places = []
    for plan in plans:
        if left + plan.shape[1] > width:
            top, left = bottom, 0
        places.append((top, left))
        left += plan.shape[1]
        bottom, right = max(bottom, top + plan.shape[0]), max(right, left)
    return (bottom, right), places
