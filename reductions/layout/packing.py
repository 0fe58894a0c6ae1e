"""Packs the plans of separate components on shelves, into a shape near a square."""

from __future__ import annotations

from collections.abc import Sequence

from reductions.layout.plan import Plan, cost


def pack(plans: Sequence[Plan]) -> Plan:
    if len(plans) < 2:
        return plans[0] if plans else Plan.blank(1, 1)
    plans = sorted(plans, key=lambda plan: plan.shape, reverse=True)
    side, widest = sum(plan.part.size for plan in plans) ** 0.5, max(plan.shape[1] for plan in plans)
    widths = sorted({max(widest, round(side * factor)) for factor in (0.7, 0.85, 1, 1.15, 1.3, 1.6)})
    shape, places = min((_shelves(plans, width) for width in widths), key=lambda found: cost(*found[0]))
    packed = Plan.blank(*shape)
    for plan, place in zip(plans, places):
        packed.paste(plan, *place)
    return packed


def _shelves(plans: Sequence[Plan], width: int) -> tuple[tuple[int, int], list[tuple[int, int]]]:
    top = left = bottom = right = 0
    places = []
    for plan in plans:
        if left + plan.shape[1] > width:
            top, left = bottom, 0
        places.append((top, left))
        left += plan.shape[1]
        bottom, right = max(bottom, top + plan.shape[0]), max(right, left)
    return (bottom, right), places
