"""A set with an exactly-one and no clause compiles any formula."""

from random import Random

import pytest
from common import brute_models, decoded, random_formula

import gadgets
import reductions


@pytest.mark.parametrize("seed", range(4))
def test_clauses_are_lowered_to_exactly_ones(seed):
    whole = gadgets.load("minesweeper6")
    tiles = whole.only(code for code, tile in whole.tiles.items() if tile.role not in ("clause", "gate", "xor"))
    formula = random_formula(Random(seed), 4, 3) if seed else reductions.Formula([[1, -2, 3], [-1], [2], [-3, -2]])
    reduction = reductions.reduce(formula, "minesweeper", tiles=tiles, effort=0.2)
    assert "compose-or" in {step.rule for step in reduction.steps}
    assert decoded(reduction) == brute_models(formula)
    assert reductions.audit(reduction)
    assert not reduction.planar or reduction.stats["crossings"] == 0
