"""Exercises on the board of a formula: read its assignment, and solve it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from reductions.compiler import reduce
from reductions.constructions.reduction import Reduction
from reductions.constructions.tracing import FIXED
from reductions.formats.pictures.drawing import Drawing
from reductions.formats.pictures.moving_places import Signal, trace
from reductions.formats.pictures.owners import Owner, Owners
from reductions.formats.pictures.signals import states_text
from reductions.formula.model import IN_FULL, Formula
from reductions.formula.solving import models
from reductions.puzzles.board.puzzle import Puzzle
from reductions.puzzles.catalogue import rules_key
from reductions.puzzles.reasoning.deducing import Reasoner
from reductions.puzzles.reasoning.facts import Argument, Case, Place
from reductions.puzzles.reasoning.rule_instances import RuleInstances
from reductions.support import cache
from reductions.support.errors import InputError, listed
from reductions.support.grid import Array, Cell
from reductions.teaching.homework.excerpts import Excerpt, Indicator, how_to_read, without_clue
from reductions.teaching.homework.exercises import Difficulty, Exercise, SheetPuzzle, of_equal_work
from reductions.teaching.homework.questions import Question, values_text

_NAMES = dict(enumerate(ascii_uppercase, 1))
_EFFORT = 0.5
_MOST_TRIES = 400
_TRIES_FOR_A_WHOLE_BOARD = 6  # if none of these fits on a page, parts are shown
_MOST_MODELS = 200
_MOST_VARIABLES = 8
_PART = 2 / 3  # of the open places that a whole board may have
_GLANCE = 3  # cells round a probe, where the whole board does not fit
_AT_A_CLAUSE = 0.7  # the chance that a part is made to lie round a clause
_BOARDS_TO_SAMPLE = 10  # of one number of variables
_ENOUGH_SMALL_BOARDS = 3  # among those


class _Compiled(NamedTuple):
    """A formula's board, and which variable or clause each of its moving places belongs to."""

    reduction: Reduction
    signal: Signal

    @classmethod
    def of(cls, formula: Formula, to: SheetPuzzle) -> _Compiled:
        reduction = reduce(formula, to.puzzle, tiles=to.tiles, effort=_EFFORT)
        return cls(reduction, trace(Owners(reduction)))

    @property
    def moving(self) -> Array:
        moving: Array = self.signal.owner != FIXED
        return moving

    def wire(self, variable: int) -> Array:
        """A mask of the places on a variable's wire."""
        places: Array = self.signal.owner == self.signal.owners.index(Owner.of(self.reduction.formula, variable))
        return places

    def stacked(self, assignment: list[int]) -> Array:
        """The board's answer for an assignment, by plane, row and column."""
        return self.reduction.puzzle.answer.stacked(self.reduction.paint(assignment).cells)

    def probe(self, literal: int, place: Place, stacked: Array) -> Indicator:
        """The probe that reads a variable at a place on its wire. `literal` is true in the answer `stacked`."""
        value = int(stacked[place])
        if literal < 0:  # the probe names the place's other value
            if self.reduction.kind.answer.highest > 1:
                sum_of_both = int(self.signal.states[:, *place].sum())
                value = sum_of_both - value
            else:
                value = 1 - value
        return Indicator(self.reduction.formula.name(abs(literal)), place, value)


def _in_words(text: str) -> str:
    """Spell out the signs of logic, which not every printer's font has."""
    return text.translate(str.maketrans({"∨": "or", "∧": "and", "⊕": "xor", "¬": "not ", "→": "implies", "↔": "iff"}))


def _formula_text(formula: Formula) -> str:
    return _in_words(" ∧ ".join(formula.clause_text(index, IN_FULL) for index in range(len(formula.clauses)))) or "true"


def _with_random_signs(variables: list[int], rng: Random) -> list[int]:
    return [rng.choice((variable, -variable)) for variable in variables]


def _values(formula: Formula, literals: list[int]) -> str:
    return values_text((formula.name(abs(literal)), int(literal > 0)) for literal in literals)


def _some_place(places: Array, rng: Random) -> Place:
    plane, row, column = rng.choice(np.argwhere(places).tolist())
    return plane, row, column


def _two_clauses(rng: Random) -> Formula:
    """A random formula with a clause of three literals and one of two, such that neither implies the other."""
    long = _with_random_signs([1, 2, 3], rng)
    first, second = rng.sample(long, 2)
    short = sorted((-first, rng.choice((second, -second))), key=abs)
    return Formula([long, short], names=_NAMES)


def _assignment(formula: Formula, satisfying: bool, rng: Random) -> list[int]:
    """A random assignment that satisfies the formula or breaks it, as asked, if one is found. Else any."""
    if satisfying and (found := list(islice(models(formula), _MOST_MODELS))):
        return rng.choice(sorted(found))
    tries = [_with_random_signs(list(range(1, formula.variables + 1)), rng) for _ in range(_MOST_MODELS)]
    return next((assignment for assignment in tries if formula.broken(assignment)), tries[0])


def _read_exercise(board: _Compiled, assignment: list[int], rng: Random) -> Exercise:
    formula, puzzle = board.reduction.formula, board.reduction.puzzle
    stacked = board.stacked(assignment)
    asked = [literal for literal in assignment if board.wire(abs(literal)).any()]
    told = _values(formula, [literal for literal in assignment if literal not in asked])  # no single cell shows these
    places = [_some_place(without_clue(puzzle, board.wire(abs(literal))), rng) for literal in asked]
    probes = tuple(board.probe(literal, place, stacked) for literal, place in zip(asked, places))
    whole = replace(Excerpt.whole(puzzle, stacked, board.moving), probes=probes)
    excerpts = [whole]
    if not whole.fits(writing=False):
        excerpts = [whole.glance(probe, _GLANCE) for probe in probes]

    shown = "This board" if excerpts == [whole] else "Each picture shows a wire of one board. That"
    text = (
        f"{shown} was compiled from {_formula_text(formula)}, and filled in for some values of the variables, "
        f"whether or not they work. {f'Given {told}: ' if told else ''}"
        f"{states_text(puzzle)} (a) Read off the values. (b) Do they satisfy the formula?"
    )
    failing = [_in_words(formula.clause_text(index, IN_FULL)) for index in formula.broken(assignment)]
    values = _values(formula, assignment)
    because = f"{values} breaks {listed(failing)}." if failing else f"Every clause holds for {values}."
    questions = Question("assignment", _values(formula, asked)), Question("yes-no", "no" if failing else "yes", because)
    return Exercise(
        "Read the assignment",
        text,
        excerpts,
        questions,
        work=(len(probes),),
        identity=[probes],
        playable=False,
        reduction=board.reduction,
    )


def read_exercises(to: SheetPuzzle, difficulty: Difficulty, own: Formula | None, rng: Random) -> Iterator[Exercise]:
    """Exercises that ask for the assignment on a filled board, and whether it satisfies the formula.

    Of each two, one shows a model and one does not, if the formula allows. `own` is the lecturer's formula. Without
    it, each exercise has a random one. The difficulty plays no part.
    """
    if own and not own.variables:
        raise InputError("the formula has no variable to read")
    board = own and _Compiled.of(own, to)
    seen = set()
    answers: list[bool] = []  # whether the coming exercises show a model, the next one last
    some_fit = False
    for _ in range(_MOST_TRIES):
        formula = own or _two_clauses(rng)
        if formula in seen:
            continue
        answers = answers or rng.sample((True, False), 2)
        exercise = _read_exercise(board or _Compiled.of(formula, to), _assignment(formula, answers[-1], rng), rng)
        if not own:
            seen.add(formula)
        is_whole = len(exercise.excerpts) == 1
        some_fit |= is_whole
        is_presentable = is_whole or (not some_fit and len(seen) > _TRIES_FOR_A_WHOLE_BOARD)
        if own or (is_presentable and exercise.work == (formula.variables,)):
            answers.pop()
            yield exercise


def _random_chain(difficulty: Difficulty, variables: int, rng: Random) -> Formula:
    """A formula with one model: the first variable is forced, and each other by one or two before it.

    At depth 2, it takes a case distinction to see that the first is forced.
    """
    model = _with_random_signs(rng.sample(range(1, variables + 1), variables), rng)
    clauses = [[model[0], model[1]], [model[0], -model[1]]] if difficulty.depth == 2 else [[model[0]]]
    for index, literal in enumerate(model[1:], 1):
        reasons = rng.sample(model[:index], rng.randint(1, min(index, 2)))
        clauses.append([literal, *(-reason for reason in reasons)])
    rng.shuffle(clauses)
    return Formula([sorted(clause, key=abs) for clause in clauses], names=_NAMES)


def _depth(argument: Argument, is_digits: bool) -> int:
    """How deep an argument's reasoning is, on the scale of `Difficulty.depth`."""
    deductions = [part for part in argument if not isinstance(part, Case)]
    if len(deductions) < len(argument):
        return 2
    # With digits, the rules of one run are looked at together, and a cell lies in two runs.
    most_spots = 2 if is_digits else 1
    for deduction in deductions:
        spots = {instance.cells for instance in deduction.instances if len(instance.cells) > 1 or not is_digits}
        if len(spots) > most_spots:
            return 1
    return 0


def _length(argument: Argument) -> int:
    """How many deductions and cases an argument has, with those inside its cases."""
    return sum(1 + _length(part.argument) if isinstance(part, Case) else 1 for part in argument)


def _random_part(board: _Compiled, size: int, rng: Random) -> Array:
    """A mask of the `size` moving places nearest to a random one, which is most often in a clause."""
    clause_owners = [number for number, owner in enumerate(board.signal.owners) if owner.clause >= 0]
    in_a_clause = np.isin(board.signal.owner, clause_owners)
    candidates = in_a_clause if in_a_clause.any() and rng.random() < _AT_A_CLAUSE else board.moving
    _, row, column = _some_place(candidates, rng)
    centre = np.array([row, column]) + rng.random()
    places = np.argwhere(board.moving)
    distances = np.linalg.norm(places[:, 1:] - centre, axis=1)
    nearest = places[distances.argsort(kind="stable")[:size]]
    part = np.zeros_like(board.moving)
    part[*nearest.T] = True
    return part


class _ArgumentSummary(NamedTuple):
    settled: list[Place]  # in the order in which the argument settles them
    length: int
    depth: int


class _SolvedPart(NamedTuple):
    """What the cache keeps of solving a board's open places."""

    cited: list[Cell]  # the cells that a student must see
    argued: _ArgumentSummary | None  # if there is one completion, and it fits a page


def _solve_open_places(puzzle: Puzzle, stacked: Array, is_open: Array) -> _SolvedPart:
    reasoner = Reasoner(RuleInstances(puzzle, stacked, is_open))
    places = reasoner.source.places
    cited = [place[1:] for place in places] + [cell for instance in reasoner.instances for cell in instance.cells]
    if not Excerpt.whole(puzzle, stacked, is_open).on_a_page(cited) or len(reasoner.solutions) != 1:
        return _SolvedPart([], None)
    argument = reasoner.argue([], places)
    settled = [fact.place for part in argument for fact in part.conclusions if fact.decides]
    depth = _depth(argument, is_digits=puzzle.answer.name == "digits")
    return _SolvedPart(cited, _ArgumentSummary(settled, _length(argument), depth))


def _solve_exercise(board: _Compiled, model: list[int], is_open: Array) -> Exercise | None:
    """The exercise with these places open. None unless they show enough variables, have one completion, and fit."""
    formula, puzzle = board.reduction.formula, board.reduction.puzzle
    asked = [literal for literal in model if (board.wire(abs(literal)) & is_open).any()]
    if len(asked) < min(2, len(model)):
        return None
    stacked = board.stacked(model)
    picture = b"".join(np.ascontiguousarray(layer).tobytes() for layer in (*puzzle.layers.values(), stacked, is_open))
    key = cache.digest("solving", rules_key(type(puzzle)), repr(stacked.shape), picture)
    cited, argued = cache.remembered(key, _SolvedPart, partial(_solve_open_places, puzzle, stacked, is_open))
    if not argued:
        return None
    excerpt = Excerpt.whole(puzzle, stacked, is_open).on_a_page(cited)
    if not excerpt:
        return None
    settled, length, depth = argued

    # A variable is read where its wire is settled last.
    wires = [without_clue(puzzle, board.wire(abs(literal)) & is_open) for literal in asked]
    last = [next(place for place in reversed(settled) if wire[place]) for wire in wires]
    probes = tuple(board.probe(literal, place, stacked) for literal, place in zip(asked, last))
    excerpt = replace(excerpt, probes=probes)
    text = f"{how_to_read(excerpt)} There is exactly one way to complete it. Find that, and read off the values."
    question = Question("assignment", _values(formula, asked), f"The board is {_formula_text(formula)}.")
    return Exercise(
        "Solve the board",
        text,
        [excerpt],
        [question],
        work=(int(is_open.sum()), length),
        identity=[picture],
        worked=partial(_solved, excerpt, question),
        reduction=board.reduction,
        depth=depth,
    )


def _solved(excerpt: Excerpt, question: Question) -> tuple[Drawing, list[str]]:
    """The worked solution for the key: the filled board, and its text."""
    lines = [f"{question.answer}. {question.because}", f"{states_text(excerpt.puzzle)} {excerpt.legend}"]
    return excerpt.draw(filled=True), lines


def _chain_boards(to: SheetPuzzle, difficulty: Difficulty, variables: int, rng: Random) -> Iterator[_Compiled]:
    """The boards of distinct random chains. All are drawn at once, and each is compiled when it is needed."""
    drawn = (_random_chain(difficulty, variables, rng) for _ in range(_MOST_TRIES))
    distinct = {str(formula): formula for formula in drawn}
    return (_Compiled.of(formula, to) for formula in distinct.values())


def _generated(to: SheetPuzzle, difficulty: Difficulty, rng: Random) -> Iterator[Exercise]:
    """Candidates from random formulas.

    They are whole boards, with as many variables as leave them small enough. Where that is too few for variety, they
    are parts of boards.
    """
    fewest = 5 if difficulty.depth else 3

    def is_small(board: _Compiled) -> bool:
        return bool(board.moving.sum() <= difficulty.most_open)

    def are_small(variables: int) -> bool:
        small = filter(is_small, islice(_chain_boards(to, difficulty, variables, rng), _BOARDS_TO_SAMPLE))
        return len(list(islice(small, _ENOUGH_SMALL_BOARDS))) == _ENOUGH_SMALL_BOARDS

    possible = list(takewhile(are_small, range(fewest, _MOST_VARIABLES + 1)))
    size = difficulty.most_open if possible else int(_PART * difficulty.most_open)
    for board in _chain_boards(to, difficulty, max(possible, default=3 + difficulty.depth), rng):
        (model,) = models(board.reduction.formula)
        if is_small(board) or not possible:
            exercise = _solve_exercise(board, model, _random_part(board, size, rng))
            if exercise:
                yield exercise._replace(identity=[frozenset(board.reduction.formula.clauses), *exercise.identity])


def _parts_of(own: Formula, to: SheetPuzzle, difficulty: Difficulty, rng: Random) -> Iterator[Exercise]:
    """Candidates from the lecturer's formula: random parts of its board, in random models."""
    if not (found := sorted(islice(models(own), _MOST_MODELS))):
        raise InputError("the formula has no model, so its board cannot be solved; leave `solve` out of --exercises")
    board = _Compiled.of(own, to)
    size = int(_PART * min(difficulty.most_open, board.moving.sum()))
    if not size:
        return
    for _ in range(_MOST_TRIES // 2):
        if exercise := _solve_exercise(board, rng.choice(found), _random_part(board, size, rng)):
            yield exercise


def solve_exercises(to: SheetPuzzle, difficulty: Difficulty, own: Formula | None, rng: Random) -> Iterator[Exercise]:
    """Exercises that ask for the one completion of a board, and the values that it shows.

    `own` is the lecturer's formula. Without it, each exercise has a random one.
    """
    candidates = _parts_of(own, to, difficulty, rng) if own else _generated(to, difficulty, rng)
    return of_equal_work(candidates, depth=difficulty.depth, patience=100)
