"""The first drawing of a planar network: each component by visibility, folded if it is long, and then packed."""

from __future__ import annotations

from random import Random

import numpy as np

from reductions.formula import lowering
from reductions.formula.network import Network
from reductions.layout.compaction import Compactor, rank
from reductions.layout.embedding import Rotation, components, incidences
from reductions.layout.folding import folded_across, folded_sketch, pieces_for
from reductions.layout.forecast import NoRoomError
from reductions.layout.offers import Offers
from reductions.layout.packing import pack
from reductions.layout.plan import Plan
from reductions.layout.polarity import stored_literals
from reductions.layout.shallow import embed_shallowly
from reductions.layout.visibility import Component, VisibilityDrawing
from reductions.support import progress

# Compaction never shrinks a first drawing this many times over, so a larger one need not be allocated.
_SHRINK = 12
_SHARES = (0.5, 0.0, 1.0, 0.7, 0.3, 1.0)  # of the outer face that the poles take, try by try
_POOR = 40  # squares for each node; a sketch that takes more is worth further tries at any effort
_WORTH_SQUEEZING = 50  # squares of a component, if there are very many components
_VERY_MANY = 2000
_WIDE = 1.3  # times its area is the cost of a wide sketch


class PlanarNetwork:
    """A planar network, embedded once so that it can be drawn many times.

    The network is given its free ends, in place. `rotation` is an embedding of it without those, if one is known.
    """

    def __init__(self, network: Network, offers: Offers, rotation: Rotation | None) -> None:
        self.network = network
        self.offers = offers
        rotation = dict(rotation or embed_shallowly(incidences(network)) or {})
        assert len(rotation) >= len(network.relations), "every identity keeps a network planar"
        first_end = network.next_number
        lowering.close_ends(network, 2)
        for number in range(first_end, network.next_number):
            (variable,) = network.relations[number].literals
            rotation |= {~number: [variable], variable: [*rotation.get(variable, ()), ~number]}
        stored = stored_literals(network, offers)
        self._parts = [Component(part, network.relations, stored, offers) for part in components(rotation)]

    def drawn(self, effort: float, most_squares: int, rng: Random) -> Plan:
        """A first plan, and another at each call. Raises `NoRoomError` if a component is far over `most_squares`."""
        compactor = Compactor(self.network.relations, self.offers, rng)
        parts = self._parts
        plans = []
        nodes = sum(len(part.nodes) for part in parts)
        for done, part in enumerate(parts):
            progress.report(f"drawing: component {done + 1:,} of {len(parts):,}")
            tries = 1 + int(effort * min(len(part.nodes) // 2, 12, 20_000 / nodes))
            sketch = _best_sketch(part, tries, rng)
            area = sketch.shape[0] * sketch.shape[1]
            if area > _SHRINK * most_squares:
                raise NoRoomError(area // _SHRINK)
            is_quick = area <= _WORTH_SQUEEZING and len(parts) >= _VERY_MANY
            plans.append(sketch.draw() if is_quick else _shaped(sketch, compactor))
        return compactor.tight(pack(plans)) if len(plans) > 1 else plans[0]


def _best_sketch(part: Component, tries: int, rng: Random) -> VisibilityDrawing:
    """The cheapest of some sketches. A poor one earns further tries, and a wide first one earns a second."""
    best = part.sketch(_SHARES[0], rng)
    for index in range(1, max(tries, len(_SHARES))):
        is_poor = _cost(best) > _POOR * len(part.nodes)
        is_first_and_wide = index == 1 and best.shape[1] > 2 * best.shape[0]
        if index >= tries and not is_poor and not is_first_and_wide:
            break
        other = part.sketch(_SHARES[index % len(_SHARES)], rng, any_face=is_poor and index > 2)
        best = min(best, other, key=_cost)
    return best


def _cost(sketch: VisibilityDrawing) -> float:
    """A sketch's area, with a surcharge if it is wide, since a tall one folds better."""
    height, width = sketch.shape
    return height * width * (_WIDE if width > 2 * height else 1)


def _shaped(sketch: VisibilityDrawing, compactor: Compactor) -> Plan:
    """The plan of a sketch, squeezed tight, and folded if that gives a better shape."""
    tight = compactor.tight(sketch.draw())
    height, width = tight.shape
    if (count := pieces_for(height, width)) > 1:
        return min(tight, compactor.tight(folded_sketch(sketch, count)), key=rank)
    if pieces_for(width, height) > 1:
        turned = np.unique(tight.half_turned().codes(compactor.relations)).tolist()
        can_be_turned = compactor.offers.codes.issuperset(turned)
        return min(tight, compactor.tight(folded_across(tight, can_be_turned)), key=rank)
    return tight
