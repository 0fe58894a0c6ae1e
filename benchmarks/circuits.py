"""Structured formulas as users write them, each as a text of any size."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import combinations
from random import Random

import networkx as nx

from benchmarks import shapes


def gate_chain(gates: int) -> str:
    return "\n".join([*(f"g{i + 1} = g{i} {'&|^'[i % 3]} x{i}" for i in range(gates)), f"g{gates}"])


def half_adders(count: int) -> str:
    return "\n".join(f"sum{i} <-> (a{i} ^ b{i})\ncarry{i} <-> (a{i} & b{i})" for i in range(count))


def adder(bits: int) -> str:
    """With a ripple carry. Every bit of the sum must be 1."""
    return "\n".join(f"p{i} = a{i} ^ b{i}\nc{i + 1} = a{i} & b{i} | p{i} & c{i}\np{i} ^ c{i}" for i in range(bits))


def comparator(bits: int) -> str:
    """One number must be less than the other."""
    return "\n".join([*(f"l{i + 1} = ~a{i} & b{i} | (a{i} <-> b{i}) & l{i}" for i in range(bits)), f"l{bits}"])


def multiplier(bits: int) -> str:
    """An array of full adders. The product must be that of 2^bits - 1 and 2^bits - 3."""
    lines = []
    total = {j: f"(a0 & b{j})" for j in range(bits)}
    for i in range(1, bits):
        carry = "false"
        for j in range(bits):
            k = f"{i}_{j}"
            lines += [f"u{k} = {total.get(i + j, 'false')}", f"m{k} = a{i} & b{j}", f"p{k} = m{k} ^ u{k}"]
            lines += [f"s{k} = p{k} ^ {carry}", f"c{k} = m{k} & u{k} | p{k} & {carry}"]
            total[i + j], carry = f"s{k}", f"c{k}"
        total[i + bits] = carry
    product = (2**bits - 1) * (2**bits - 3)
    return "\n".join([*lines, *(bit if product >> place & 1 else f"~{bit}" for place, bit in total.items())])


def parity(inputs: int) -> str:
    return " ^ ".join(f"x{i}" for i in range(inputs))


def random_circuit(gates: int, seed: int = 0) -> str:
    """Each gate reads two signals, mostly recent ones. The last gate must be true."""
    rng = Random(seed)
    signals = [f"x{i}" for i in range(2 + gates // 4)]
    lines = []
    for index in range(gates):
        ages = {min(int(rng.expovariate(0.15)), len(signals) - 1) for _ in range(2)}
        inputs = [rng.choice(["", "", "~"]) + signals[-1 - age] for age in sorted(ages)]
        lines.append(f"g{index} = {f' {rng.choice(_SIGNS)} '.join(inputs)}")
        signals.append(f"g{index}")
    return "\n".join([*lines, signals[-1]])


_SIGNS = "&&||^"
_Literal = tuple[int, Hashable]  # a sign and a name


def _dimacs(clauses: Iterable[Iterable[_Literal]]) -> str:
    numbers: dict[Hashable, int] = {}
    return shapes.dimacs([[sign * numbers.setdefault(name, len(numbers) + 1) for sign, name in it] for it in clauses])


def one_clause(width: int) -> str:
    return shapes.dimacs([list(range(1, width + 1))])


def grid_cover(side: int) -> str:
    """The vertex covers of a square grid."""
    return _dimacs([(1, u), (1, v)] for u, v in nx.grid_2d_graph(side, side).edges)


def _colouring(graph: nx.Graph[Hashable]) -> str:
    clauses: list[list[_Literal]] = [[(1, (v, c)) for c in range(3)] for v in graph]
    clauses += [[(-1, (v, c)), (-1, (v, d))] for v in graph for c, d in combinations(range(3), 2)]
    clauses += [[(-1, (u, c)), (-1, (v, c))] for u, v in graph.edges for c in range(3)]
    return _dimacs(clauses)


def cycle_colouring(vertices: int) -> str:
    return _colouring(nx.cycle_graph(vertices))


def grid_colouring(side: int) -> str:
    return _colouring(nx.grid_2d_graph(side, side))


def window(variables: int) -> str:
    """Each clause reads three of five variables in a row."""
    first = [[(1, i), (-1, i + 1 + i % 2), (1, i + 3 + i // 2 % 2)] for i in range(variables)]
    return _dimacs(first + [[(-1, i), (1, i + 2), (-1, i + 4)] for i in range(variables)])


def random_clauses(count: int) -> str:
    """Of three literals, with 120 variables for 500 clauses."""
    rng = Random(1)
    variables = range(count * 6 // 25)
    return _dimacs([(rng.choice((1, -1)), name) for name in rng.sample(variables, 3)] for _ in range(count))


_CIRCUITS = gate_chain, half_adders, adder, comparator, multiplier, parity, random_circuit
_CLAUSES = one_clause, grid_cover, cycle_colouring, grid_colouring, window, random_clauses
FAMILIES: dict[str, Callable[[int], str]] = {family.__name__: family for family in (*_CIRCUITS, *_CLAUSES)}
