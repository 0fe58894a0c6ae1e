"""The first drawing of a planar network: each component by visibility, folded if it is long, and all packed together."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from reductions import progress
from reductions.layout.compaction import Compactor, rank
from reductions.layout.folding import folded
from reductions.layout.forecast import NoRoomError
from reductions.layout.packing import pack
from reductions.layout.plan import Plan, cost
from reductions.layout.visibility import Component, Sketch

# Compaction never shrinks a first drawing this many times over, so a larger one need not be allocated.
_SHRINK = 12
_SHARES = (0.5, 0.0, 1.0, 0.7, 0.3, 1.0)  # of the outer face that the poles take, try by try
_POOR = 40  # squares for each node; a sketch that takes more is worth further tries at any effort
_WORTH_SQUEEZING = 50  # squares of a component, if there are very many components
_VERY_MANY = 2000


def drawn(parts: Sequence[Component], compactor: Compactor, effort: float, most_squares: int) -> Plan:
    plans = []
    nodes = sum(len(part.nodes) for part in parts)
    for done, part in enumerate(parts):
        progress.report(f"drawing: component {done + 1:,} of {len(parts):,}")
        tries = 1 + int(effort * min(len(part.nodes) // 2, 12, 20_000 / nodes))
        sketch = _best_sketch(part, tries, compactor.rng)
        if (area := sketch.shape[0] * sketch.shape[1]) > _SHRINK * most_squares:
            raise NoRoomError(area // _SHRINK)
        is_quick = area <= _WORTH_SQUEEZING and len(parts) >= _VERY_MANY
        plans.append(sketch.draw() if is_quick else _shaped(sketch, compactor))
    return compactor.tight(pack(plans)) if plans[1:] else plans[0]


def _best_sketch(part: Component, tries: int, rng: Random) -> Sketch:
    best = part.sketch(_SHARES[0], rng)
    for index in range(1, max(tries, len(_SHARES))):
        is_poor = _cost(best) > _POOR * len(part.nodes)
        if index >= tries and not is_poor and (index > 1 or best.shape[1] <= 2 * best.shape[0]):
            break
        other = part.sketch(_SHARES[index % len(_SHARES)], rng, any_face=is_poor and index > 2)
        best = min(best, other, key=_cost)
    return best


def _cost(sketch: Sketch) -> float:
    """A tall sketch can be folded, and a wide one cannot."""
    height, width = sketch.shape
    return cost(height, width) if width > height else height * width


def _shaped(sketch: Sketch, compactor: Compactor) -> Plan:
    plan = sketch.draw()
    tight = compactor.tight(plan)
    count = round((tight.shape[0] / tight.shape[1]) ** 0.5)
    return min(tight, compactor.tight(folded(sketch, plan, count)), key=rank) if count > 1 else tight
