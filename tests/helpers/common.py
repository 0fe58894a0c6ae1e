"""What the tests share. The oracles here are naive on purpose, and use none of the product's solvers."""

import csv
import os
import shutil
import time
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pytest

import gadgets
import reductions
from reductions.constructions.registry import design_of
from reductions.constructions.tiled.design import SquareTiles
from reductions.formula.model import Clause
from reductions.puzzles.catalogue import PUZZLES

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
SMALL = ROOT / "formulas" / "small"
CUBE = SMALL / "cube.cnf"
EXAMPLES = ROOT / "formulas" / "examples"
PLUGINS = ROOT / "docs" / "examples" / "puzzles"
RAIN = "(rain -> wet) & (rain | sun) & ~(sun & wet)"
DRINKS = "(tea | coffee | juice) & (tea -> milk) & ~(coffee & milk) & (juice ^ sugar)"
HOSE = "(rain -> wet) & (hose -> wet) & (wet -> rain | hose)"
F = "(ann | bob | cy) & (ann -> ~bob) & (cy <-> dee) & (~dee | ann)"
NAMES = list(PUZZLES)
with (ROOT / "formulas" / "COUNTS.tsv").open() as file:
    COUNTS = {Path(row["file"]).stem: row["models"] for row in csv.DictReader(file, delimiter="\t")}


class Target(NamedTuple):
    to: str
    tiles: str | None = None
    without: tuple = ()

    def __str__(self):
        return "-".join(filter(None, [self.to, self.tiles, *self.without]))

    def reduce(self, formula, effort=0.2):
        return reductions.reduce(formula, self.to, tiles=self.tiles, without=self.without, effort=effort)


TARGETS = [
    Target("nurikabe"),
    Target("nurikabe", "nurikabe12"),
    Target("nurikabe", "nurikabe18"),
    Target("nurikabe", None, ("connected",)),
    Target("nurikabe", None, ("no-2x2",)),
    Target("nurikabe", None, ("connected", "no-2x2")),
    Target("kakuro", "kakuro4"),
    Target("kakuro", "kakuro3"),
    Target("norinori", "norinori"),
    Target("norinori", "norinori8"),
    Target("lits", "lits10"),
    Target("fivecells"),
    Target("heyawake", "compact"),
    Target("heyawake", "compact", ("connected",)),
    Target("heyawake", "paper"),
    Target("heyawake", "numbered"),
    Target("heyawake", "heyawake13", ("connected",)),
    Target("tilepaint"),
    Target("minesweeper", "minesweeper"),
    Target("minesweeper", "minesweeper6"),
    Target("akari", "akari"),
    Target("akari", "akari6"),
    Target("slitherlink"),
    Target("shakashaka"),
    Target("creek"),
    Target("mosaic"),
    Target("tapa"),
]
TILED = [name for name in NAMES if isinstance(design_of(PUZZLES[name]), SquareTiles)]
LINKED = [name for name in NAMES if name not in ("minesweeper", "mosaic")]  # pzprjs has no known mines
SQUARE_SETS = [name for names in gadgets.SETS.values() for name in names if gadgets.load(name).listed]
thorough = pytest.mark.thorough


def sample(cases, quick):
    """Test cases, of which only those in `quick` run by default. CI runs them all."""
    return [pytest.param(case, marks=[] if case in quick or str(case) in quick else [thorough]) for case in cases]


def each_format(suffixes):
    """Each puzzle with each of these suffixes that it can be written as."""
    return [(to, suffix) for to in NAMES for suffix in suffixes if to in LINKED or suffix in ("txt", "json")]


@cache
def small(name, to="nurikabe", **options):
    """The reduction of an example formula, or of an expression with spaces. Tests must not change it."""
    if " " in name:
        return reductions.reduce(reductions.parse(name), to, **options)
    return reductions.reduce(reductions.read(next(ROOT.glob(f"formulas/*/{name}.*"))), to, **options)


def solved(reduction):
    return reduction.encode(next(reductions.models(reduction.formula)))


def assignments(variables):
    return map(list, product(*((-v, v) for v in range(1, variables + 1))))


def brute_models(formula):
    """For formulas without helper variables."""
    tests = {"or": lambda n: n > 0, "xor": lambda n: n % 2 == 1, "one": lambda n: n == 1}
    return [
        model
        for model in assignments(formula.variables)
        if all(tests[clause.kind](sum(x in model for x in clause.literals)) for clause in formula.clauses)
    ]


def decoded(reduction):
    """Every solution that the rules give, decoded."""
    return sorted(map(reduction.decode, reductions.solutions(reduction.puzzle)))


def random_formula(rng, variables, clauses, kinds=("or",), widths=(1, 2, 2, 3, 3, 3, 4)):
    """Literals are drawn with replacement, so there are repeats, tautologies and unused variables."""
    literals = [sign * v for v in range(1, variables + 1) for sign in (1, -1)]
    made = [Clause(tuple(rng.choices(literals, k=rng.choice(widths))), rng.choice(kinds)) for _ in range(clauses)]
    return reductions.Formula(made, variables)


def require(found, what):
    """Skip without a tool, unless this is CI, where that is a failure."""
    if not found:
        (pytest.fail if os.environ.get("REDUCTIONS_CI") else pytest.skip)(f"needs {what}")
    return found


def wait_until(condition, pause=0.1):
    """For a minute at most."""
    for _ in range(round(60 / pause)):
        if condition():
            return True
        time.sleep(pause)
    return False


def program(name):
    return require(shutil.which(name), name)


def outside(name):
    """A file that may not be shipped with the project."""
    folder = os.environ.get("REDUCTIONS_SHARED")
    require(folder and (Path(folder) / name).exists(), f"{name} in the folder that REDUCTIONS_SHARED names")
    return Path(folder) / name
