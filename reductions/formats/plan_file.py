"""Writes a reduction's plan as a drawing in text. `formula/drawn.py` reads it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from reductions.constructions.reduction import Reduction
from reductions.formula.diagram import BAR, BLANK, DASHES, NAME
from reductions.formula.drawn import END, FORMAT, JOINT, NOT, SIDES, WORDS
from reductions.formula.model import Formula
from reductions.formula.network import Relation
from reductions.layout.plan import CROSSING, WIRE, Plan
from reductions.support.errors import InputError

_GATES = {(False, False): "or", (False, True): "nor", (True, False): "nand", (True, True): "and"}
"""By whether the inputs of an OR gate are negated, and whether its output is."""
_PLAIN_WIRES = {"": BLANK, "EW": DASHES, "NS": BAR}
"""By the sides that have a port."""


def write(reduction: Reduction) -> Iterator[bytes]:
    """A reduction's plan as a .plan file, line by line. Raises `InputError` at once if it has no plan."""
    if (plan := reduction.plan) is None:
        raise InputError(f"this board of {reduction.kind.title} is not made of square tiles, so it has no plan")
    names = _names(reduction.formula)
    ports = np.moveaxis(plan.ports(), 0, 2).tolist()
    relations = reduction.network.relations
    words = [
        [_word(relations.get(part), part, own) for part, own in zip(parts, row)]
        for parts, row in zip(plan.part.tolist(), ports)
    ]
    legend = _put_names(words, plan, names)
    _mark_every_line(words)
    lines = [f"plan {FORMAT}", f"tiles: {reduction.stats['tiles']}"]
    if names:
        lines.append(f"variables: {' '.join(names.values())}")
    lines += [*legend, "", *_drawing(words, ports)]
    return (f"{line}\n".encode() for line in lines)


def _names(formula: Formula) -> dict[int, str]:
    """Each variable's name as the file has it, in quotes if need be.

    One that a plan cannot hold, or that two variables share, gives way to the variable's number.
    """
    given = {variable: formula.name(variable) for variable in range(1, formula.variables + 1)}
    uses = Counter(given.values())
    names = {}
    for variable, name in given.items():
        if '"' in name or uses[name] > 1 or not name:
            name = f"x{variable}"
            while uses[name]:
                name += "'"
        names[variable] = name if re.fullmatch(NAME, name) and name.lower() not in WORDS else f'"{name}"'
    return names


def _word(relation: Relation | None, part: int, ports: list[int]) -> str:
    """What is written on a square. `ports` has the literal on each side, or 0 where there is no port."""
    sides = "".join(side for side, literal in zip(SIDES, ports) if literal)
    if not relation:
        if part == CROSSING:
            return BAR
        if part == WIRE and len(set(filter(None, ports))) > 1:
            return NOT
        return _PLAIN_WIRES.get(sides, JOINT)
    negated = {side for side, literal in zip(SIDES, ports) if -literal in relation.literals}
    word = relation.kind
    if word == "free":
        return END
    if len(sides) == 1:
        return "false" if negated else "true"
    if word == "gate":
        variables = [abs(literal) for literal in ports]
        output = SIDES[variables.index(abs(relation.literals[-1]))]
        inputs = set(sides) - {output}
        inputs_are_negated = inputs <= negated
        word = f"{_GATES[inputs_are_negated, output in negated]}:{output}"
        negated = set() if inputs_are_negated else negated & inputs
    elif word == "xor":  # two negations cancel, and one may stand on any side
        negated = {sides[0]} if len(negated) % 2 else set()
    if not negated:
        return word
    return word + NOT + "".join(side for side in sides if side in negated)


def _put_names(words: list[list[str]], plan: Plan, names: dict[int, str]) -> list[str]:
    """Write each variable's name into `words`, on a square of its wire.

    Returns:
        A line of the legend for each variable whose wire has no square of its own.
    """
    ports = plan.ports()
    places: dict[int, tuple[int, ...]] = {}
    for side, row, column in np.argwhere((ports != 0) & (np.abs(ports) <= len(names))).tolist():
        literal = int(ports[side, row, column])
        word = words[row][column]
        has_room = word in (END, JOINT, DASHES, BAR) and plan.part[row, column] != CROSSING
        # The least is the best: a square with room, then a wire that is not negated, then a free end.
        place = not has_room, literal < 0, word != END, row, column, side, literal
        places[abs(literal)] = min(places.get(abs(literal), place), place)
    legend = []
    for variable, (lacks_room, *_, row, column, side, literal) in sorted(places.items()):
        label = NOT + names[variable] if literal < 0 else names[variable]
        if lacks_room:
            legend.append(f"name: {label} {row + 1} {column + 1} {SIDES[side]}")
        else:
            words[row][column] = label
    return legend


def _mark_every_line(words: list[list[str]]) -> None:
    """Put a joint into each row or column that is nothing but wire across it, or it would not show."""
    for row in words:
        if set(row) == {BAR}:
            row[0] = JOINT
    for column, own in enumerate(zip(*words)):
        if set(own) == {DASHES}:
            words[0][column] = JOINT


def _drawing(words: list[list[str]], ports: list[list[list[int]]]) -> Iterator[str]:
    """The lines of the drawing: one for each row of squares, and one below it if any wire runs south."""
    reaches = [max(map(_reach, column)) for column in zip(*words)]
    for row, own in zip(words, ports):
        cells = []
        for word, reach, (_, east, _, west) in zip(row, reaches, own):
            shown = word if word in (JOINT, BAR, DASHES) else f" {word} "
            before = reach - (len(shown) - 1) // 2
            after = 2 * reach + 1 - before - len(shown)
            cells.append((DASHES if west else " ") * before + shown + (DASHES if east else " ") * after)
        yield "".join(cells).rstrip()
        if any(south for _, _, south, _ in own):
            signs = [BAR if south else " " for _, _, south, _ in own]
            yield "".join(sign.center(2 * reach + 1) for sign, reach in zip(signs, reaches)).rstrip()


def _reach(word: str) -> int:
    """How many characters a word needs on each side of its column's middle. All but wire has a space round it."""
    space = 0 if word in (JOINT, BAR, DASHES, BLANK) else 1
    return len(word) // 2 + space + 1
