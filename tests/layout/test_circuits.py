import pytest
from common import TILED, sample, thorough

import reductions
from benchmarks import circuits


def compiled(family, size, to, **options):
    return reductions.reduce(reductions.parse(family(size)), to, effort=0.2, **options)


@thorough
@pytest.mark.parametrize("family", [circuits.adder, circuits.comparator, circuits.gate_chain])
@pytest.mark.parametrize("to", sample(TILED, ["kakuro"]))
def test_a_long_circuit_takes_linear_area_and_is_no_strip(family, to):
    short, long = compiled(family, 10, to), compiled(family, 100, to)
    assert long.stats["cells"] <= 25 * short.stats["cells"]  # quadratic area would be 100 times
    assert max(long.plan.shape) <= 3 * min(long.plan.shape)
    assert reductions.audit(long)


@pytest.mark.parametrize("name", sample(["nurikabe12", "lits10", "norinori8", "tapa"], ["nurikabe12"]))
def test_a_set_without_a_crossing_tile_gets_blocks_for_them(name):
    to = name.rstrip("0123456789")
    reduction = compiled(circuits.multiplier, 3, to, tiles=name)
    assert reduction.stats["crossings"] > 0
    assert reduction.plan.crossings == 0
    assert reductions.verify(reduction).puzzle_solutions == 2  # 5 times 7, and 7 times 5
    assert reductions.audit(reduction)


def test_the_half_adder_is_small_enough_for_a_slide():
    assert reductions.reduce(reductions.parse(circuits.half_adders(1)), "nurikabe").stats["cells"] <= 3000
