"""The store of gates and the cover of a truth table, against Python's own `all` on every assignment."""

from itertools import product
from random import Random

import numpy as np
import pytest

from reductions.support.sat import FALSE, TRUE, Sat
from reductions.support.sat.and_gates import AndGates, cone, gates_among, simulate
from reductions.support.sat.table_constraints import prime_cover

ROWS = list(product((False, True), repeat=4))


@pytest.mark.parametrize("seed", range(10))
def test_clauses_and_simulation_both_give_the_value_of_each_gate(seed):
    rng = Random(seed)
    with Sat(light=True) as sat:
        gates = AndGates(sat)
        inputs = sat.new(4).tolist()
        wanted = {TRUE: [True] * len(ROWS), FALSE: [False] * len(ROWS)}
        for variable, column in zip(inputs, zip(*ROWS)):
            wanted[variable], wanted[-variable] = list(column), [not it for it in column]
        for _ in range(40):
            read = rng.choices(list(wanted), k=rng.randrange(4))
            column = [all(wanted[it][case] for it in read) for case in range(len(ROWS))]
            output = gates.conjunction(read)
            assert wanted.setdefault(output, column) == column
            assert gates.conjunction(reversed(read)) == output
            wanted[-output] = [not it for it in column]
        gates.flush()

        cases = {it: sum(value << case for case, value in enumerate(wanted[it])) for it in wanted}
        netlist = gates.netlist()
        needed = gates_among(netlist, cone(netlist, wanted))
        assert simulate(needed, {it: cases[it] for it in inputs}, len(ROWS)) == cases
        for case, row in enumerate(ROWS):
            values = sat.solve([it if value else -it for it, value in zip(inputs, row)])
            assert values(np.array(list(wanted))).tolist() == [column[case] for column in wanted.values()]


@pytest.mark.parametrize("seed", range(10))
def test_a_cover_rules_out_just_the_forbidden_rows(seed):
    rng = Random(seed)
    rows = rng.sample(range(32), 24)
    allowed, forbidden = rows[: seed * 2], rows[seed * 2 :]
    clauses = prime_cover(tuple(allowed), tuple(forbidden), 5)

    def holds(row):
        return all(any((row >> column & 1) == (sign > 0) for column, sign in zip(*clause)) for clause in clauses)

    assert list(filter(holds, rows)) == allowed
