"""Turns a truth table into gates, by Shannon expansion on its last input."""

from __future__ import annotations

from collections.abc import Sequence

from reductions.formula.circuit import FALSE, TRUE, Gate, Term, negation


def term_of_table(table: int, inputs: Sequence[str]) -> Term:
    """The gates that compute a truth table.

    Bit k of `table` is the value for the inputs whose binary number is k, with the first input as its lowest bit.

    >>> term_of_table(0b1000, ["a", "b"])
    Gate(name='and', inputs=('b', 'a'), bound=0)
    """
    if not inputs:
        return TRUE if table else FALSE
    *others, last = inputs
    half = 1 << len(others)
    everywhere = (1 << half) - 1
    if_false = table & everywhere  # the two cofactors: the tables of the other inputs, for each value of the last
    if_true = table >> half

    def part(cofactor: int) -> Term:
        return term_of_table(cofactor, others)

    if if_false == if_true:
        return part(if_false)
    if {if_false, if_true} == {0, everywhere}:
        return last if if_true else negation(last)
    if (if_false ^ if_true) == everywhere:
        return Gate("xor", (last, part(if_false)))
    for literal, cofactor, otherwise in (last, if_true, if_false), (negation(last), if_false, if_true):
        if otherwise == 0:
            return Gate("and", (literal, part(cofactor)))
        if cofactor == everywhere:
            return Gate("or", (literal, part(otherwise)))
    return Gate("ite", (last, part(if_true), part(if_false)))
