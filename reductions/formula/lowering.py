"""Lowering: the identities that rewrite a network into the relations on offer. Each is planar and keeps the count.

The usual order is:

1. `tidy` removes empty relations and repeated variables.
2. `split_wide` cuts each wide relation into a tree of narrow ones.
3. `gate_steps` and `bypass_steps` find the OR gates among the clauses.
4. `compose` makes each relation that has no gadget out of others.
5. `close_ends` gives each wire the ends that it lacks.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import repeat

from reductions.formula.model import CLAUSE_KINDS
from reductions.formula.network import Network, Relation, Step

Offered = Callable[[str, int], bool]
"""Whether there is a gadget for a kind of relation on so many literals."""
_Parts = list[tuple[str, tuple[int, ...]]]
"""The kind and the literals of each relation that takes the place of another."""


def tidy(network: Network) -> None:
    """Leave every relation with at least one literal, and with no variable twice."""
    for number, relation in list(network.relations.items()):
        literals = relation.literals
        if not literals:
            (y,) = network.fresh(1)
            network.apply(_replace("empty", network, number, [("or", (y,)), ("or", (-y,))], (y,)))
        elif len(set(map(abs, literals))) < len(literals):
            remove_repeats = _merge_repeats if relation.kind == "or" else _copy_repeats
            network.apply(*remove_repeats(network, number))


def _merge_repeats(network: Network, number: int) -> Iterator[Step]:
    """The steps that leave each literal of a clause once, or that remove the clause if it is a tautology."""
    counts = Counter(network.relations[number].literals)
    if both := next((literal for literal in counts if -literal in counts), 0):
        yield Step("tautology", target=number, drop=(both, -both))
        return
    for literal, count in counts.items():
        if count > 1:
            yield from repeat(Step("repeat", target=number, drop=(literal, literal), put=(literal,)), count - 1)


def _copy_repeats(network: Network, number: int) -> Iterator[Step]:
    """The steps that turn each repeat into a copy of its variable. In xor and exactly-one every occurrence counts."""
    _, literals, clause = network.relations[number]
    seen = set()
    y = network.variables
    for literal in literals:
        if abs(literal) in seen:
            y += 1
            equality = Relation("xor", (literal, -y), clause)
            yield Step("copy", new=(y,), adds=(equality,), target=number, drop=(literal,), put=(y,))
        seen.add(abs(literal))


def _binary_clauses(network: Network) -> dict[frozenset[int], int]:
    """The number of each clause of two literals, by its literals."""
    return {
        frozenset(literals): number
        for number, (kind, literals, _) in network.relations.items()
        if kind == "or" and len(literals) == 2
    }


def _defined_by(literals: Sequence[int], pairs: Mapping[frozenset[int], int]) -> int:
    """The *head* of a clause: the literal that binary clauses make true just when no other is. 0 if there is none.

    With (¬a ∨ y) and (¬b ∨ y) among the pairs, the head of (a ∨ b ∨ ¬y) is ¬y.
    """
    for head in literals:
        if all(frozenset((-head, -other)) in pairs for other in literals if other != head):
            return head
    return 0


def gate_steps(network: Network, across_clauses: bool = True) -> Iterator[Step]:
    """Gate extraction: a step for each three clauses that together say y = a or b, which makes them one gate.

    Unless `across_clauses`, all three must serve one clause of the formula.
    """
    pairs = _binary_clauses(network)
    for number, (kind, literals, clause) in list(network.relations.items()):
        if kind != "or" or len(literals) != 3:
            continue
        if head := _defined_by(literals, pairs):
            inputs = [literal for literal in literals if literal != head]
            keys = [frozenset((-head, -literal)) for literal in inputs]
            if across_clauses or all(network.relations[pairs[key]].clause == clause for key in keys):
                gate = Relation("gate", (*inputs, -head), clause)
                yield Step("gate", adds=(gate,), target=number, drop=literals, absorbs=tuple(map(pairs.pop, keys)))


def bypass_steps(network: Network, helpers: Iterable[int]) -> Iterator[Step]:
    """A step for each helper that only hands a gate's output on to another variable, which then takes its place.

    `y = a & b` is read as a gate h = a & b, and the *link* y = h, which is an xor of two literals.
    """
    occurrences = network.occurrences()
    used: set[int] = set()
    for helper in sorted(helpers):
        if len(occurrences[helper]) != 2 or not used.isdisjoint(occurrences[helper]):
            continue
        link, gate = sorted(occurrences[helper], key=lambda number: network.relations[number].kind == "gate")
        link_kind, linked, clause = network.relations[link]
        gate_kind, (*inputs, output), _ = network.relations[gate]
        is_equality = link_kind == "xor" and len(linked) == 2
        if is_equality and gate_kind == "gate" and abs(output) == helper:
            own, other = sorted(linked, key=lambda literal: abs(literal) != helper)
            if abs(other) not in map(abs, inputs):
                used |= {link, gate}
                new_output = -other if own == output else other
                bypassed = Relation("gate", (*inputs, new_output), clause)
                yield Step("bypass", adds=(bypassed,), target=gate, absorbs=(link,), gone=(helper,))


def split_wide(
    network: Network, width: int, orders: Mapping[int, Sequence[int]] | None = None, kinds: Sequence[str] = CLAUSE_KINDS
) -> None:
    """Fold pairs of literals into gates until no relation is wider than `width`.

    `orders` gives a relation's variables in the order of a planar embedding. Folding neighbours in that order
    keeps the network planar, and folding round the circle keeps the tree of gates shallow.
    """
    pairs = _binary_clauses(network)
    for number, (kind, literals, clause) in list(network.relations.items()):
        if len(literals) <= width or kind not in kinds:
            continue
        signed = {abs(literal): literal for literal in literals}
        ring = deque(signed[variable] for variable in (orders or {}).get(number, signed))
        if kind == "or" and (head := _defined_by(literals, pairs)):
            _split_definition(network, number, ring, head, pairs, width)
            continue
        steps = []
        y = network.variables
        while len(ring) > width:
            a, b = ring.popleft(), ring.popleft()
            y += 1
            gate = [(a, b, -y), (-a, y), (-b, y)] if kind == "or" else [(a, b, -y)]
            adds = tuple(Relation(kind, part, clause) for part in gate)
            steps.append(Step(f"{kind}-gate", new=(y,), adds=adds, target=number, drop=(a, b), put=(y,)))
            ring.append(y)
        network.apply(*steps)


def _split_definition(
    network: Network, number: int, ring: deque[int], head: int, pairs: dict[frozenset[int], int], width: int
) -> None:
    """Split a wide clause that defines its head, as in y = a or b or c ..., so that it stays a definition.

    When a and b are folded into a gate, their binary clauses with the head give way to one for the gate's output.
    """
    clause = network.relations[number].clause
    ring.rotate(-ring.index(head))
    ring.popleft()
    steps = []
    y = network.variables
    next_number = network.next_number
    while len(ring) >= width:
        a, b = ring.popleft(), ring.popleft()
        y += 1
        adds = tuple(Relation("or", part, clause) for part in [(a, b, -y), (-a, y), (-b, y), (-head, -y)])
        absorbed = tuple(pairs.pop(frozenset((-head, -literal))) for literal in (a, b))
        steps.append(Step("or-gate", new=(y,), adds=adds, target=number, drop=(a, b), put=(y,), absorbs=absorbed))
        next_number += len(adds)
        pairs[frozenset((-head, -y))] = next_number - 1
        ring.append(y)
    network.apply(*steps)


def compose(network: Network, offered: Offered) -> None:
    """Replace each relation that is not on offer by simpler ones.

    Clauses count as on offer, unless the exactly-one of three is. The unit clause always does.
    """
    waiting = deque(network.relations)
    while waiting:
        number = waiting.popleft()
        kind, literals, _ = network.relations[number]
        if not _is_offered(kind, len(literals), offered):
            first_added = network.next_number
            new, parts = _identity(kind, literals, network, offered)
            network.apply(_replace(f"compose-{kind}", network, number, parts, new))
            waiting.extend(range(first_added, network.next_number))


def _is_offered(kind: str, width: int, offered: Offered) -> bool:
    is_basic = kind == "or" and (width == 1 or not offered("one", 3))
    return is_basic or offered(kind, width)


def _identity(
    kind: str, literals: tuple[int, ...], network: Network, offered: Offered
) -> tuple[tuple[int, ...], _Parts]:
    """One way to say a relation by others: the new variables, and the relations that take its place."""
    match kind, literals:
        case "or", (a, b):
            (z,) = new = network.fresh(1)
            return new, [("one", (-a, -b, z))]
        case "or", (a, b, c):
            u, v, neither = new = network.fresh(3)
            return new, [("one", (a, u, neither)), ("one", (b, v, neither)), ("or", (-u, -v)), ("or", (-neither, c))]
        case "xor" | "one", (a,):
            return (), [("or", (a,))]
        case "xor" | "one", (a, b):
            return (), [("or", (a, b)), ("or", (-a, -b))]
        case "one", (a, b, c):
            return (), [("or", (a, b, c)), ("or", (-a, -b)), ("or", (-a, -c)), ("or", (-b, -c))]
        case "gate", (a, b, y) if offered("one", 3) and not offered("or", 3):
            u, v = new = network.fresh(2)
            return new, [("one", (a, u, -y)), ("one", (b, v, -y)), ("or", (-u, -v))]
        case "gate", (a, b, y):
            return (), [("or", (a, b, -y)), ("or", (-a, y)), ("or", (-b, y))]
        case "xor", (a, b, c) if offered("gate", 3) and not offered("one", 3):  # four NANDs
            not_both, not_just_a, not_just_b = new = network.fresh(3)
            nands = [  # each is two inputs and the output
                (a, b, not_both),
                (a, not_both, not_just_a),
                (b, not_both, not_just_b),
                (not_just_a, not_just_b, -c),
            ]
            return new, [("gate", (-first, -second, output)) for first, second, output in nands]
        case "xor", (a, b, c):
            u, v, w = new = network.fresh(3)
            return new, [("one", (a, u, w)), ("one", (-b, v, w)), ("one", (-c, u, v))]
        case "cross", (north, east, south, west) if offered("xor", 3):
            (z,) = new = network.fresh(1)
            return new, [("xor", (west, north, z)), ("xor", (north, east, z)), ("xor", (west, south, z))]
        case "cross", (north, east, south, west) if offered("one", 3):
            p, q, r, s, z = new = network.fresh(5)
            ones = [(-west, p, q), (-north, q, r), (east, r, s), (south, s, p), (p, q, z), (r, s, -z)]
            return new, [("one", part) for part in ones]
        case "cross", (north, east, south, west):
            return _cross_from_clauses(network, north, east, south, west)
    raise AssertionError(f"no identity for {kind} on {len(literals)} literals")


def _cross_from_clauses(
    network: Network, north: int, east: int, south: int, west: int
) -> tuple[tuple[int, ...], _Parts]:
    """Lichtenstein's crossover: each corner says that both arms beside it have given values, and one corner holds."""
    *corners, z = new = network.fresh(5)
    arms = [(north, east), (-south, east), (-south, -west), (north, -west)]
    clauses: list[tuple[int, ...]] = []
    for index, (corner, (a, b)) in enumerate(zip(corners, arms)):
        clauses += [(corner, -a, -b), (-corner, a), (-corner, b), (-corner, -corners[index - 1])]
    # z is determined: the corners on its two sides exclude each other.
    clauses += [(corners[0], corners[1], z), (corners[2], corners[3], -z)]
    return new, [("or", clause) for clause in clauses]


def _replace(rule: str, network: Network, number: int, parts: _Parts, new: tuple[int, ...]) -> Step:
    """The step that replaces a whole relation by `parts`."""
    _, literals, clause = network.relations[number]
    return Step(rule, new, tuple(Relation(kind, part, clause) for kind, part in parts), number, literals)


def close_ends(network: Network, least: int) -> None:
    """Give free ends to each variable that occurs fewer than `least` times: a wire has two ends."""
    gone = {variable for step in network.steps for variable in step.gone}
    for variable, found in enumerate(network.occurrences()):
        if variable and variable not in gone and len(found) < least:
            network.apply(Step("free-end", adds=(Relation("free", (variable,)),) * (least - len(found))))


def ensure_clause(network: Network) -> None:
    """Some boards need at least one clause; a new variable that must be true changes no count."""
    if not network.relations:
        (y,) = network.fresh(1)
        network.apply(Step("constant", (y,), (Relation("or", (y,)),)))
