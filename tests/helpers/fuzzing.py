"""Two fuzzers of random rules. Each trial takes a seed, and says how it went. A difference fails an assertion.

python tests/helpers/fuzzing.py solver 600      runs one of them for ten minutes
"""

import sys
import time
from collections import Counter
from itertools import count, islice, product
from random import Random
from unittest.mock import patch

import numpy as np
from plain_rules import every_answer

import gadgets
import reductions
from reductions import Choice, Look, Numbers, Puzzle, Regions, rules
from reductions.constructions.registry import prove, stamper_of
from reductions.puzzles import catalogue
from reductions.puzzles.solve import default
from reductions.support.sat import presolving
from reductions.tiles.proof import trial

NUMBERS = {"shading": "a", "choice": "a", "walls": "a.count()", "lines": "a.count()"}
MASKS = {
    "shading": ["a", "(~a)"],
    "choice": ["(a == 1)", "(a > 0)"],
    "walls": ["a.right", "a.below"],
    "lines": ["a.side(UP)", "a.side(RIGHT)"],
}
SHAPES = {
    "shading": [(2, 3), (1, 6), (3, 2), (2, 4)],
    "choice": [(2, 2), (1, 4)],
    "walls": [(2, 3), (3, 2)],
    "lines": [(1, 2), (2, 1)],
}


class RandomRules:
    """Writes rules as Python, in which `a` is the answer."""

    def __init__(self, rng, answer, has_regions, with_areas=True):
        self.rng, self.answer, self.has_regions = rng, answer, has_regions
        self.groupings = ["across", "down", *["areas"] * with_areas, *["regions"] * 2 * has_regions]

    def step(self):
        return self.rng.choice([*rules.AROUND, (0, 2), (-2, 0)])

    def groups(self, depth):
        grouping = self.rng.choice(self.groupings)
        return "board.regions" if grouping == "regions" else f"({self.mask(depth)}).{grouping}()"

    def _one_of(self, depth, patterns):
        """Each pattern names its parts in braces."""
        parts = {
            "mask": lambda: self.mask(depth - 1),
            "number": lambda: self.number(depth - 1),
            "groups": lambda: self.groups(depth - 1),
            "step": self.step,
            "side": lambda: self.rng.choice(rules.SIDES),
            "constant": lambda: self.rng.randint(0, 4),
            "comparison": lambda: self.rng.choice(["<", ">", "!=", "=="]),
            "connective": lambda: self.rng.choice("&&|^"),
        }
        return self.rng.choice(patterns).format_map(type("Parts", (), {"__getitem__": lambda _, key: parts[key]()})())

    def number(self, depth):
        leaves = ["board.clues.value", NUMBERS[self.answer], NUMBERS[self.answer]]
        local = ["({mask}).around()", "({number} + {number})", "({number}).at({step})", "({number}).where({mask})"]
        grouped = ["{groups}.size", "{groups}.total({number})", "{groups}.largest({number})"]
        return self._one_of(depth, leaves if depth <= 0 else [*local, *grouped, leaves[1], "{mask}"])

    def mask(self, depth):
        leaves = ["board.clues.given", *MASKS[self.answer] * 2]
        logic = ["(~{mask})", "({mask} {connective} {mask})", "({mask}).at({step})"]
        counting = ["({number} {comparison} {constant})", "({number} {comparison} {number})"]
        others = ["board.clues.differ_from({number})", "{groups}.any({mask})", "{groups}.together({side})"]
        return self._one_of(depth, leaves if depth <= 0 else [*logic, *counting, *others, leaves[1]])

    def statements(self):
        rng = self.rng
        found = [f"{self.mask(rng.randint(0, 2))} & {self.mask(rng.randint(1, 3))}" for _ in range(rng.randint(1, 2))]
        found += [f"({self.mask(1)}).cut_off()"] * (rng.random() < 0.2)
        return found + ["a.not_one_loop()"] * (self.answer == "lines" and rng.random() < 0.5)

    def puzzle(self, statements, closes_clues=False):
        body = {"name": "fuzz", "clues": Numbers(), **({"regions": Regions()} if self.has_regions else {})}
        body["answer_kind"] = Choice(Look(text="A"), Look(text="B")) if self.answer == "choice" else self.answer
        if closes_clues:
            body["takes_answer"] = lambda self, board: ~board.clues.given
        for index, statement in enumerate(statements):
            body[f"r{index}"] = rules.rule(f"r{index}", "")(eval(f"lambda self, board, a: {statement}", vars(rules)))
        return type("Fuzz", (Puzzle,), body)


def solver(seed):
    """On a tiny board, the checker judges every answer. The solver must list the same, with its tables and without."""
    rng, numbers = Random(seed), np.random.default_rng(seed)
    writer = RandomRules(rng, rng.choice(["shading", "shading", *NUMBERS]), has_regions=rng.random() < 0.4)
    statements, shape = writer.statements(), rng.choice(SHAPES[writer.answer])
    layers = {"clues": np.where(numbers.random(shape) < 0.4, numbers.integers(0, 4, shape), -1)}
    layers |= {"regions": numbers.integers(0, 2, shape)} if writer.has_regions else {}
    unclosed = writer.puzzle(statements)(**layers)
    board = writer.puzzle(statements, closes_clues=unclosed.answer.on_cells and rng.random() < 0.3)(**layers)
    answers = list(every_answer(unclosed))
    wanted = sorted(cells.tobytes() for cells in answers if not board.violations(cells))
    for threshold in 10**9, 0:
        with patch.object(presolving, "LARGE", threshold), patch.object(default, "WORTH_TABLES", threshold):
            assert sorted(it.cells.tobytes() for it in reductions.solutions(board)) == wanted, (
                seed,
                statements,
                layers,
            )
    return "some answers" if 0 < len(wanted) < len(answers) else "all or none"


# Under these two rules a region without a clue is a wire, and it has a port wherever it crosses a seam.
WIRE_RULES = ["a & board.clues.given", "any_of(board.joined(side) & (a ^ a.at(side)) for side in SIDES)"]
PORTS = ["", "N", "E", "S", "W", "EW", "NS", "ES", "NE", "SW", "NES"]


def _tile(rng, ports, pitch):
    """The wire lies in the first row and column. Now and then a clue or a wall is changed."""
    clues, walls = np.full((2, 2 * pitch + 1, 2 * pitch + 1), ".")
    clues[1::2, 1::2] = "0"
    walls[1::2, 2::2], walls[2::2, 1::2] = "|", "-"
    clues[1, 1] = "." if ports else "0"
    if "E" in ports:
        clues[1], walls[1] = ".", "."
    if "S" in ports:
        clues[:, 1], walls[:, 1] = ".", "."
    while rng.random() < (0.1 if ports else 0.4):
        row, column = 2 * rng.randrange(pitch) + 1, 2 * rng.randrange(pitch) + 1
        clues[row, column] = rng.choice("0123" * 3 + ".")
        walls[rng.choice([(row, column + 1), (row + 1, column), (0, 0)])] = "."
    head = f"tile t{ports.lower()} ports={ports} rows={'0' * len(ports)},{'1' * len(ports)}" if ports else "tile blank"
    return "\n".join([head, *("".join(left) + "  " + "".join(right) for left, right in zip(clues, walls))])


def _plans(rng, tiles):
    """Random grids of tiles, each with its number of separate wires, which doubles the solutions."""
    by_ports = {frozenset(tile.ports): tile.code for tile in tiles.tiles.values()}
    for (height, width), density, _ in product([(1, 1), (1, 4), (4, 1), (2, 2), (3, 4)], [0, 0.5], range(4)):
        east, south = (np.array([[rng.random() < density for _ in range(width)] for _ in range(height)]) for _ in "ES")
        east[:, -1] = south[-1] = False
        sides = {"N": np.roll(south, 1, axis=0), "E": east, "S": south, "W": np.roll(east, 1, axis=1)}
        ports = [frozenset(side for side in sides if sides[side][at]) for at in np.ndindex(height, width)]
        if set(ports) <= by_ports.keys():  # no tile has both N and W, so the wires have no cycle
            wires = sum(map(bool, ports)) - east.sum() - south.sum()
            yield np.reshape([by_ports[it] for it in ports], (height, width)), int(wires)


def prover(seed):
    """Whatever the window proof passes, without its test on whole boards, is counted on others."""
    rng = Random(seed)
    writer = RandomRules(rng, "shading", has_regions=True, with_areas=False)
    statements = writer.statements()
    ports = [""] if rng.random() < 0.3 else PORTS
    if ports == [""]:  # the rule says what each cell is, so that a blank may have just one filling
        statements[0] = f"a ^ ({statements[0]})"
    else:
        statements = WIRE_RULES + [f"{it} & {writer.mask(1)}" for it in statements if "cut_off" not in it][:1]
    pitch = rng.choice([2, 2, 3])
    text = "\n".join(
        [f"tileset 2\nname t\npuzzle fuzz\npitch {pitch}\nplanes clues regions"]
        + [_tile(rng, it, pitch) for it in ports]
    )
    with (
        patch.dict(catalogue.PUZZLES, fuzz=writer.puzzle(statements)),
        patch.object(trial, "trial_faults", lambda _: ()),
    ):
        try:
            proof = prove(gadgets.parse(text))
        except reductions.InputError:  # two totals without a bound
            return "refused"
        if not proof:
            return "refused"
        stamper = stamper_of(proof.tiles)
    for codes, wires in _plans(rng, proof.tiles):
        found = list(islice(reductions.solutions(stamper.board(codes)), 2**wires + 1))
        assert len(found) == 2**wires, (seed, statements, text, codes)
        assert not any(solution.violations() for solution in found), (seed, statements, text, codes)
    return "proved with ports" if ports[1:] else "proved without ports"


if __name__ == "__main__":
    fuzzer, end = {"solver": solver, "prover": prover}[sys.argv[1]], time.monotonic() + float(sys.argv[2])
    outcomes = Counter()
    for seed in count(int(sys.argv[3]) if sys.argv[3:] else 0):
        outcomes[fuzzer(seed)] += 1
        if time.monotonic() > end:
            break
    print(dict(outcomes))
