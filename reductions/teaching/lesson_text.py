"""The sentences of a lesson that depend on its formula and its board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from reductions.constructions.reduction import Reduction
from reductions.formats.pictures.graphs import has_plane_drawing
from reductions.formats.pictures.layouts import diagram_of
from reductions.formats.pictures.owners import Owners
from reductions.formula.model import IN_FULL, Formula
from reductions.formula.problems.encoding import ProblemFormula
from reductions.formula.problems.problem import MEMBERSHIP
from reductions.support.errors import listed
from reductions.teaching.why_figures import key_to_steps

_SETS = "XYZ"


def sentences(owners: Owners) -> dict[str, str]:
    """The text for each placeholder in the lesson's template, apart from the title."""
    reduction = owners.reduction
    height, width = reduction.construction.shape
    return {
        "puzzle": puzzle_name(reduction),
        "start": "problem" if isinstance(reduction.formula, ProblemFormula) else "formula",
        "problem": _source_problem(reduction.formula),
        "planarity": _planarity(reduction),
        "wiring": " ".join(_wiring(owners)),
        "size": f"{height} by {width}",
        "why_key": f"{key_to_steps(reduction.puzzle)} A black frame marks what follows.",
        "dropped": " ".join(_dropped(reduction)),
        **reduction.kind.story._asdict(),
        "signal": reduction.construction.signal or reduction.kind.story.signal,
    }


def puzzle_name(reduction: Reduction) -> str:
    """The puzzle's title, followed by any rules that are dropped."""
    rules = listed([f"“{name}”" for name in sorted(reduction.without)])
    return reduction.kind.title + (f" without {rules}" if rules else "")


def _dropped(reduction: Reduction) -> Iterator[str]:
    """A sentence for each rule that is dropped."""
    for rule in reduction.kind.rulebook.rules:
        if rule.name in reduction.without:
            yield f"This rule is dropped here: “{rule.text}”"


def _source_problem(formula: Formula) -> str:
    """The question that the reduction starts from."""
    if isinstance(formula, ProblemFormula):
        return f"{formula.problem.question} The formula here says the same."
    if formula.matching:
        question = "Can some of the triples be chosen so that each element lies in exactly one of them?"
        return f"{question} That is 3-dimensional matching, and it is NP-complete."
    if {clause.kind for clause in formula.clauses} == {"one"}:
        is_three = {len(clause.literals) for clause in formula.clauses} == {3}
        question = "Can the variables be set so that exactly one literal of every clause is true?"
        return f"{question} That is {'one-in-three' if is_three else 'exactly-one'} SAT, and it is NP-complete."
    return "Can the variables be set so that every clause holds? That is SAT, and it is NP-complete."


def reading_notes(formula: Formula, was_expression: bool) -> Iterator[str]:
    """How the formula on the page came about, and how to read it."""
    if isinstance(formula, ProblemFormula):
        yield from _encoding_notes(formula)
    if matching := formula.matching:
        members = [", ".join(map(str, triple)) for triple in matching.triples]
        triples = [f"{formula.name(variable)} = ({text})" for variable, text in enumerate(members, 1)]
        yield f"A triple takes one of the elements 1 to {matching.size} from each of the sets {listed(_SETS)}."
        yield f"Each triple is a variable, which is 1 if it is chosen: {', '.join(triples) or 'there is none'}."
        yield "Each element is a clause, which lists the triples that hold it: first those of X, then Y, then Z."
    if was_expression:
        yield (
            "It is cut into clauses that must all hold. Where a and b are variables, a → b becomes ¬a ∨ b, "
            "¬(a ∧ b) becomes ¬a ∨ ¬b, and ¬(a ∨ b) becomes ¬a ∧ ¬b."
        )
    if any(helper.kind == "slack" for helper in formula.helpers):
        yield "“At most one” is built as “exactly one”, with a further wire that is 1 if no other is."
    if any(helper.kind != "slack" for helper in formula.helpers):
        yield (
            "A gate or a bracket inside a clause will get an inner wire, which carries its value. "
            "The variables fix that value, so it adds no solution."
        )
    if any(clause.kind == "one" for clause in formula.clauses):
        yield "A clause one(…) holds if exactly one of its literals is true."
    if any("⊕" in formula.clause_text(index, IN_FULL) for index in range(len(formula.clauses))):
        yield "Terms joined by ⊕ hold if an odd number of them are true."


def _encoding_notes(formula: ProblemFormula) -> Iterator[str]:
    problem = formula.problem
    yield problem.encoding
    yield "What is given or follows at once needs no variable, and a clause that follows from others is left out."
    two_valued = [(item, *options) for item, options in enumerate(formula.literals) if len(options) == 2]
    if two_valued and problem.values != MEMBERSHIP:
        item, named, other = two_valued[0]
        name = problem.variable_name((item, named))
        otherwise = f"{problem.items[item]} is {problem.values[other]}"
        yield f"Where two values are left, one variable will do: if {name} is 0, {otherwise}."
    if formula.remark:
        yield f"Here {formula.remark}."


def _planarity(reduction: Reduction) -> str:
    if has_plane_drawing(reduction.formula):
        return "This graph is planar: it is drawn with no crossing."
    sentence = "This graph is not planar, so some edges must cross."
    if reduction.construction.has_bands:
        return f"{sentence} This construction lets wires pass over each other."
    return f"{sentence} So will some wires." if reduction.stats["crossings"] else sentence


def _wiring(owners: Owners) -> Iterator[str]:
    """Sentences on the plan: one for each kind of wire or gadget in it that needs a word."""
    reduction = owners.reduction
    relations = reduction.network.relations
    yield reduction.construction.wiring
    placed = {number: owners.relations[number] for number, relation in relations.items() if relation.kind != "free"}
    part_counts = Counter(placed.values())
    if any(count > 1 for owner, count in part_counts.items() if owner.clause >= 0):
        yield "A clause with no gadget of its own is made of several."
    wires = {owners.variables[abs(literal)] for number in placed for literal in relations[number].literals}
    if any(owner.clause >= 0 for owner in wires):
        yield "A grey inner wire joins the parts of one clause."
    names = diagram_of(owners).names.values() if reduction.plan else ()
    if negated := next((name for _, name in names if name.startswith("¬")), None):
        variable = negated.removeprefix("¬")
        yield f"The wire {negated} carries the opposite of {variable}. Step 4 shows the value of {variable} itself."
    for name in sorted({part.name for part in map(owners.part, placed) if part.is_gate}):
        yield f"Each {name} puts out, on its thick side, the {name.split()[0]} of its inputs."
    if composed := [number for number, owner in placed.items() if owner.crossing >= 0 and part_counts[owner] > 1]:
        size = part_counts[placed[composed[0]]]
        yield f"No tile here is a crossing, so {size} boxes marked “cross” make one."
        yield "Each value comes out as it went in."
    elif reduction.stats["crossings"]:
        yield "Where two wires cross, one more gadget passes both values on."
