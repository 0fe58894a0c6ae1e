"""The six source problems, against brute force that is written here from their definitions."""

import json
from itertools import combinations, permutations, product
from pathlib import Path
from random import Random

import networkx as nx
import pytest
from common import EXAMPLES, NAMES, sample, thorough

import reductions
from reductions.formula.problems import NAMES as PROBLEMS
from reductions.formula.problems import hamiltonian
from reductions.formula.problems.backtracking import solutions_of
from reductions.formula.problems.colouring import PAINTS, Colouring
from reductions.formula.problems.posing import PROBLEMS as KINDS

PETERSEN = EXAMPLES / "petersen.col"
AUSTRALIA = f"{EXAMPLES / 'australia.txt'} --problem colouring"
MUSEUM = f"{EXAMPLES / 'museum.txt'} --problem vertex-cover -k 3"
INSTANCES = 50


def membership(names, chosen):
    return {str(name): "in" if name in chosen else "out" for name in names}


def colourings(graph, k):
    every = (dict(zip(graph, it)) for it in product(list(PAINTS)[:k], repeat=len(graph)))
    return [{str(v): it[v] for v in graph} for it in every if all(it[a] != it[b] for a, b in graph.edges)]


def vertex_sets(graph, k, ends):
    sets = map(set, combinations(graph, k))
    return [membership(graph, it) for it in sets if all(len(it.intersection(edge)) in ends for edge in graph.edges)]


def cycles(graph):
    tours = (frozenset(tuple(sorted(pair)) for pair in zip(it, it[1:] + it[:1])) for it in permutations(graph))
    found = {tour for tour in tours if len(graph) > 2 and all(graph.has_edge(*edge) for edge in tour)}
    return [{f"{a}-{b}": "in" if (a, b) in tour else "out" for a, b in graph.edges} for tour in found]


def placings(k):
    safe = (
        it for it in permutations(range(k)) if all(abs(it[a] - it[b]) != b - a for a, b in combinations(range(k), 2))
    )
    return [{"abcdefgh"[column]: str(row + 1) for column, row in enumerate(it)} for it in safe]


def grids():
    def go_together(top, bottom):
        return {*top[:2], *bottom[:2]} == set("1234")

    bands = [pair for pair in product(permutations("1234"), repeat=2) if go_together(*pair)]
    whole = (a + b for a, b in product(bands, repeat=2) if all(len(set(it)) == 4 for it in zip(*a, *b)))
    return [{f"r{r + 1}c{c + 1}": rows[r][c] for r, c in product(range(4), repeat=2)} for rows in whole]


GRIDS = grids()


def instance(problem, seed):
    """The arguments of `pose`, and all solutions."""
    rng = Random(f"{problem} {seed}")
    size = rng.randint(3, 6 if problem != "colouring" else 5)
    graph = nx.gnp_random_graph(
        size, rng.choice((0.4, 0.6, 0.75) if problem != "hamiltonian-cycle" else (0.7, 0.8)), seed
    )
    k = {"colouring": rng.choice((2, 3, 3)), "queens": rng.choice((2, 3, 4, 4, 5, 5))}.get(
        problem, rng.randint(1, size - 1)
    )
    arguments, found = {
        "colouring": lambda: ({"instance": graph, "k": k}, colourings(graph, k)),
        "independent-set": lambda: ({"instance": graph, "k": k}, vertex_sets(graph, k, (0, 1))),
        "vertex-cover": lambda: ({"instance": graph, "k": k}, vertex_sets(graph, k, (1, 2))),
        "hamiltonian-cycle": lambda: ({"instance": graph}, cycles(graph)),
        "queens": lambda: ({"k": k}, placings(k)),
        "sudoku": lambda: ({"instance": "." * 16}, GRIDS),
    }[problem]()
    kind = reductions.pose(problem, **arguments).problem
    fixed = (
        rng.randint(2, 4) if problem == "sudoku" else 1 if problem == "queens" and k == 5 else rng.choice((0, 0, 1, 2))
    )
    given = {item: rng.choice(kind.values) for item in rng.sample(kind.items, min(fixed, len(kind.items)))}
    return arguments | {"given": given}, [it for it in found if given.items() <= it.items()]


def in_order(answers):
    return sorted(sorted(answer.items()) for answer in answers)


def named(problem, answer):
    return {problem.items[item]: problem.values[value] for item, value in answer.items()}


def test_the_help_lists_the_problems():
    assert list(KINDS) == list(PROBLEMS)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_models_and_the_problems_own_search_match_brute_force(problem):
    for seed in range(3 * INSTANCES):
        arguments, wanted = instance(problem, seed)
        formula = reductions.pose(problem, **arguments)
        decoded = [named(formula.problem, formula.answer_of(model)) for model in reductions.models(formula)]
        assert in_order(decoded) == in_order(wanted), seed
        assert in_order(named(formula.problem, it) for it in solutions_of(formula.problem)) == in_order(wanted), seed


@pytest.mark.parametrize("problem", sample(PROBLEMS, []))
def test_the_boards_match_brute_force(problem):
    """The instances go round the puzzles. Run as a script, this file takes each through all."""
    counts = [check_board(problem, seed, NAMES[seed % len(NAMES)]) for seed in range(INSTANCES)]
    assert min(counts) == 0 < max(counts)


def check_board(problem, seed, to):
    arguments, wanted = instance(problem, seed)
    reduction = reductions.reduce(reductions.pose(problem, **arguments), to, effort=0)
    assert in_order(map(reduction.answer, reductions.solutions(reduction.puzzle))) == in_order(wanted), (seed, to)
    return len(wanted)


def test_the_circuit_for_reachability_finds_the_same_cycles(monkeypatch):
    monkeypatch.setattr(hamiltonian, "_MOST_PATHS", 0)
    for graph in nx.circular_ladder_graph(3), nx.complete_graph(6), nx.cubical_graph(), nx.barbell_graph(4, 0):
        formula = reductions.pose("hamiltonian-cycle", graph)
        decoded = [named(formula.problem, formula.answer_of(model)) for model in reductions.models(formula)]
        assert in_order(decoded) == in_order(cycles(graph))
        assert "is reached" in str(formula) or not formula.variables


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        (f"{PETERSEN} --problem coloring", 120),
        (f"{PETERSEN} --problem hamiltonian-cycle", 0),
        (f"{PETERSEN} --problem independent-set -k 4", 5),
        pytest.param("--problem queens -k 8", 92, marks=thorough),
        (AUSTRALIA, 18),
        (MUSEUM, 4),
        (f"{EXAMPLES / 'gray-code.txt'} --problem hamiltonian-cycle", 6),
        (f"{EXAMPLES / 'sudoku.txt'} --problem sudoku", 3),
    ],
)
def test_known_counts(run, arguments, count):
    status, out, _ = run(f"verify --to tilepaint --json {arguments}")
    report = json.loads(out)
    assert (status, report["puzzle_solutions"], report["problem_solutions"]) == (0, count, count)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda counts: counts[3:], "a model is no colouring"),
        (lambda counts: [*counts, counts[0]._replace(most=0)], "has no model"),
    ],
    ids=["an edge is left out", "a colour is banned"],
)
def test_verify_sees_a_wrong_encoding(run, monkeypatch, spoil, message):
    counts = Colouring.counts
    monkeypatch.setattr(Colouring, "counts", lambda *arguments: spoil(list(counts(*arguments))))
    status, out, _ = run("verify --to tilepaint --problem colouring -e 'a-b b-c'")
    assert (status, message in out) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("--problem colouring -e 'a-b b-c' -k 2 --model a=green,b=red,c=green", "a=green, b=red, c=green"),
        ("--problem vertex-cover -e 'a-b b-c c-d' -k 2 --model a=0,b=in,c=1,d=out", "{b, c}"),
        ("--problem hamiltonian-cycle -e 'a-b-c-d-a a-c b-d' --given c-a=out --solved", "a-b, b-c, c-d, d-a"),
        ("--problem queens -k 4 --model a=2,b=4,c=1,d=3", ". Q . .\n. . . Q\nQ . . .\n. . Q ."),
        ("--problem sudoku -e '1234 3412 2143 ....' --solved", "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1"),
    ],
)
def test_decode_speaks_in_the_problems_terms(run, arguments, answer):
    assert run(f"--to akari {arguments} -o saved.json -o solved.txt -o solved.svg").status == 0
    assert run("decode saved.json solved.txt")[:2] == (0, f"{answer}\n")
    assert run("audit saved.json").status == 0


def test_what_is_given_or_follows_takes_no_room():
    assert reductions.parse("a-b b-c c-a c-d", problem="colouring", given="a=red, b=green").variables == 1
    newspaper = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
    reduction = reductions.reduce(newspaper, "kakuro", problem="sudoku")
    (solution,) = reductions.solutions(reduction.puzzle)
    assert (reduction.stats["squares"], "".join(reduction.answer(solution).values())[:9]) == (1, "534678912")


def test_a_wrong_answer_is_told_in_the_problems_terms(run):
    wrong = "WA=green,NT=green,Q=blue,NSW=green,V=blue"
    line = f"--to minesweeper {AUSTRALIA} --given SA=red --given T=red"
    assert run(f"{line} --model {wrong}")[::2] == (1, "this is no colouring: WA and NT are both green\n")
    assert "This is no colouring" in run(f"{line} --assign {wrong} --format svg").out
    assert "WA cannot be red" in run(f"{line} --assign {wrong.replace('green', 'red', 1)}").err


@pytest.mark.parametrize("arguments", [f"{AUSTRALIA} --given SA=red,T=red", MUSEUM], ids=["colouring", "cover"])
def test_the_lecturers_boards_need_one_rule_at_a_time(run, arguments):
    """Wherever the open cells of one number are settled by it alone, they are filled in. Otherwise one is chosen."""
    run(f"--to minesweeper {arguments} -o saved.json")
    reduction = reductions.load("saved.json")
    symbols = reduction.puzzle.layers["symbols"]
    cells = list(product(*map(range, symbols.shape)))
    numbers = []
    for row, column in (it for it in cells if symbols[it].isdigit()):
        near = [it for it in cells if max(abs(it[0] - row), abs(it[1] - column)) == 1]
        numbers.append(
            (
                int(symbols[row, column]) - sum(symbols[it] == "*" for it in near),
                [it for it in near if symbols[it] == "?"],
            )
        )
    covered = [it for it in cells if symbols[it] == "?"]

    def endings(flags):
        for mines, near in numbers:
            left, unknown = mines - sum(flags.get(it, 0) for it in near), [it for it in near if it not in flags]
            assert 0 <= left <= len(unknown), "a choice has led to a dead end"
            if unknown and left in (0, len(unknown)):
                return endings(flags | dict.fromkeys(unknown, int(left > 0)))
        choice = next((it for it in covered if it not in flags), None)
        return 1 if choice is None else endings(flags | {choice: 0}) + endings(flags | {choice: 1})

    assert len(covered) <= 80
    assert endings({}) == len(list(reductions.models(reduction.formula)))


@pytest.mark.parametrize(
    "damage", [{"edges": [[0, 9]]}, {"literals": []}, {"given": [[0, 7]]}, {"name": "go"}, {"k": 0}]
)
def test_a_damaged_problem_in_a_saved_file_is_refused(run, damage):
    run("--to tilepaint --problem colouring -e a-b -o saved.json")
    saved = json.loads(Path("saved.json").read_text())
    saved["formula"]["problem"] |= damage
    Path("saved.json").write_text(json.dumps(saved))
    status, _, err = run("audit saved.json")
    assert (status, "damaged" in err) == (2, True)


if __name__ == "__main__":
    for name, to in product(PROBLEMS, NAMES):
        print(name, to, sum(check_board(name, seed, to) for seed in range(INSTANCES)), "solutions", flush=True)
