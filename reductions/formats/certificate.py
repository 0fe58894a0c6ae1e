"""Turns the certificate of a saved file into a reduction. Each number in it must refer to something that exists.

Whether the reduction is right is for the audit to say.
"""

from __future__ import annotations

from msgspec import ValidationError
from msgspec.structs import asdict

from reductions.constructions.fields import require_elements, require_input, require_variables
from reductions.constructions.reduction import Reduction
from reductions.constructions.registry import design_of
from reductions.formats import schema
from reductions.formula.model import Clause, Formula, Helper, Matching, Wording
from reductions.formula.network import Relation, Step
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.problem import Instance
from reductions.puzzles.board.puzzle import Puzzle
from reductions.support.errors import InputError


def restored(saved: schema.Certificate, puzzle: Puzzle) -> Reduction:
    """The reduction that a certificate describes, with `puzzle` as its board.

    Raises:
        InputError: if a number refers to nothing, or the construction does not fit the board.
    """
    formula = _formula(saved.formula)
    variables = formula.variables + len(formula.helpers)
    steps = []
    for index, step in enumerate(saved.steps):
        variables += len(step.new)
        steps.append(_step(step, formula, variables, f"step {index}"))
    try:
        construction = design_of(type(puzzle)).restore(saved.construction, variables)
    except ValidationError as error:
        raise InputError(f"its construction is not one of {puzzle.title}: {error}") from None
    shape = construction.shape
    require_input(puzzle.shape == shape, f"the board is {puzzle.shape} and its construction {shape}")
    reduction = Reduction(formula, steps, construction, type(puzzle), puzzle.without, saved.planar)
    reduction.puzzle = puzzle
    reduction.plugin_rules = saved.rules
    return reduction


def _formula(saved: schema.SavedFormula) -> Formula:
    clauses_exist = all(helper.clause < len(saved.clauses) for helper in saved.helpers)
    require_input(clauses_exist, "a helper serves a clause that does not exist")
    if saved.matching:
        require_elements(saved.matching.size, saved.matching.triples)
    formula_type = ProblemFormula if saved.problem else Formula
    formula = formula_type(
        [Clause(clause.literals, clause.kind, clause.line) for clause in saved.clauses],
        saved.variables,
        names=saved.names,
        helpers=[Helper(helper.variable, helper.kind, helper.literals, helper.clause) for helper in saved.helpers],
        matching=Matching(saved.matching.size, saved.matching.triples) if saved.matching else None,
        wording=_wording(saved.wording, saved) if saved.wording else None,
    )
    return _posed(formula, saved.problem) if saved.problem and isinstance(formula, ProblemFormula) else formula


def _posed(formula: ProblemFormula, saved: schema.SavedProblem) -> ProblemFormula:
    """Join a formula to the problem that it encodes.

    The literals are those of the file, so it does not matter how this release would encode the problem.
    """
    from reductions.formula.problems.posing import problem_type

    ends = [vertex for edge in saved.edges for vertex in edge]
    require_input(all(vertex < len(saved.vertices) for vertex in ends), "an edge has a vertex that does not exist")
    problem = problem_type(saved.name)(Instance(saved.k, saved.vertices, saved.edges, saved.given))
    literals = tuple(map(dict, saved.literals))
    encoded = [(item, value) for item, own in enumerate(literals) for value in own]
    choices = [*saved.given, *encoded]
    exist = all(item < len(problem.items) and value < len(problem.values) for item, value in choices)
    require_input(
        exist and len(literals) == len(problem.items), "the problem has an item or a value that does not exist"
    )
    used = {literal for own in literals for literal in own.values() if literal}
    require_variables(used, formula.variables, "the problem")
    require_input(used.issuperset(range(1, formula.variables + 1)), "a variable stands for nothing in the problem")
    return formula.posing(problem, literals)


def _wording(saved: schema.SavedWording, formula: schema.SavedFormula) -> Wording:
    literals = (literal for pieces in saved.clauses.values() for _, literal in pieces if literal)
    require_variables(literals, formula.variables, "the wording")
    require_input(
        all(index < len(formula.clauses) for index in saved.definitions.values()), "a definition has no clause"
    )
    return Wording(saved.clauses, saved.gates, saved.definitions)


def _step(saved: schema.SavedStep, formula: Formula, variables: int, place: str) -> Step:
    """Restore a lowering step. `variables` is their number after it, and `place` names it in messages."""
    adds = tuple(map(Relation._make, saved.adds))
    for kind, literals, clause in adds:
        require_variables(literals, variables, place)
        require_input(kind != "cross" or len(literals) == 4, f"{place} has a crossing without four literals")
        require_input(kind != "gate" or len(literals) == 3, f"{place} has a gate without three literals")
        require_input(clause < len(formula.clauses), f"{place} serves a clause that does not exist")
    return Step(**asdict(saved))._replace(adds=adds)
