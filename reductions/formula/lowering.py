"""The identities that rewrite a network into the relations on offer. Each is planar and keeps the count."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from reductions.formula.model import CLAUSE_KINDS
from reductions.formula.network import Network, Relation, Step

Offered = Callable[[str, int], bool]
"""Whether there is a gadget for a kind of relation on so many literals."""
_Parts = list[tuple[str, tuple[int, ...]]]


def tidy(network: Network) -> None:
    """Leave every relation with at least one literal, and with no variable twice."""
    for number, relation in list(network.relations.items()):
        literals = relation.literals
        if not literals:
            (y,) = network.fresh(1)
            network.apply(_replace("empty", network, number, [("or", (y,)), ("or", (-y,))], (y,)))
        elif len(set(map(abs, literals))) < len(literals):
            network.apply(*(_merge_repeats if relation.kind == "or" else _copy_repeats)(network, number))


def _merge_repeats(network: Network, number: int) -> Iterator[Step]:
    counts = Counter(network.relations[number].literals)
    if both := next((literal for literal in counts if -literal in counts), 0):
        yield Step("tautology", target=number, drop=(both, -both))
        return
    for literal, count in counts.items():
        yield from [Step("repeat", target=number, drop=(literal, literal), put=(literal,))] * (count - 1)


def _copy_repeats(network: Network, number: int) -> Iterator[Step]:
    """In xor and exactly-one every occurrence counts, so a repeat becomes a copy."""
    _, literals, clause = network.relations[number]
    seen, y = set(), network.variables
    for literal in literals:
        if abs(literal) in seen:
            y += 1
            yield Step("copy", (y,), (Relation("xor", (literal, -y), clause),), number, (literal,), (y,))
        seen.add(abs(literal))


def _pair_clauses(network: Network) -> dict[frozenset[int], int]:
    """The number of each clause of two literals."""
    relations = network.relations.items()
    return {
        frozenset(literals): number for number, (kind, literals, _) in relations if kind == "or" and len(literals) == 2
    }


def _defined_by(literals: Sequence[int], pairs: Mapping[frozenset[int], int]) -> int:
    """The literal of a clause that, by these pairs, is true just when no other is. 0 if there is none."""
    heads = (head for head in literals if all(frozenset((-head, -it)) in pairs for it in literals if it != head))
    return next(heads, 0)


def gate_steps(network: Network, across_clauses: bool = True) -> Iterator[Step]:
    """A step for each three clauses that together say y = a or b, which makes them one gate.

    Unless `across_clauses`, all three must serve one clause of the formula.
    """
    pairs = _pair_clauses(network)
    for number, (kind, literals, clause) in list(network.relations.items()):
        if kind == "or" and len(literals) == 3 and (head := _defined_by(literals, pairs)):
            inputs = [literal for literal in literals if literal != head]
            keys = [frozenset((-head, -literal)) for literal in inputs]
            if across_clauses or all(network.relations[pairs[key]].clause == clause for key in keys):
                gate = Relation("gate", (*inputs, -head), clause)
                yield Step("gate", (), (gate,), number, literals, absorbs=tuple(map(pairs.pop, keys)))


def bypass_steps(network: Network, helpers: Iterable[int]) -> Iterator[Step]:
    """A step for each helper that only hands a gate's output on to another variable, which then takes its place.

    `y = a & b` is read as a gate h = a & b, and y = h.
    """
    occurrences = network.occurrences()
    used: set[int] = set()
    for helper in (it for it in sorted(helpers) if len(occurrences[it]) == 2 and used.isdisjoint(occurrences[it])):
        link, gate = sorted(occurrences[helper], key=lambda number: network.relations[number].kind == "gate")
        (kind, tied, clause), (gate_kind, (*inputs, output), _) = network.relations[link], network.relations[gate]
        if (kind, len(tied), gate_kind, abs(output)) == ("xor", 2, "gate", helper):
            own, other = sorted(tied, key=lambda literal: abs(literal) != helper)
            if abs(other) not in map(abs, inputs):
                used |= {link, gate}
                bypassed = Relation("gate", (*inputs, -other if own == output else other), clause)
                yield Step("bypass", adds=(bypassed,), target=gate, absorbs=(link,), gone=(helper,))


def split_wide(
    network: Network, width: int, orders: Mapping[int, Sequence[int]] | None = None, kinds: Sequence[str] = CLAUSE_KINDS
) -> None:
    """Fold pairs of literals into gates until no relation is wider than `width`.

    `orders` gives a relation's variables in the order of a planar embedding. Folding neighbours in that order
    keeps the network planar, and folding round the circle keeps the tree of gates shallow.
    """
    pairs = _pair_clauses(network)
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
            steps.append(Step(f"{kind}-gate", (y,), adds, number, (a, b), (y,)))
            ring.append(y)
        network.apply(*steps)


def _split_definition(
    network: Network, number: int, ring: deque[int], head: int, pairs: dict[frozenset[int], int], width: int
) -> None:
    """The same for y = a or b or c ..., which stays a definition: the pairs of a and b give way to their OR's."""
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
        steps.append(Step("or-gate", (y,), adds, number, (a, b), (y,), absorbs=absorbed))
        next_number += len(adds)
        pairs[frozenset((-head, -y))] = next_number - 1
        ring.append(y)
    network.apply(*steps)


def compose(network: Network, offered: Offered) -> None:
    """Replace each relation that is not on offer by simpler ones. Clauses are, unless exactly-ones are."""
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
            nands = [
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
