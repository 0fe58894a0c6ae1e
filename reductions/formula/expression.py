"""Reads Boolean expressions. What is not yet a clause gets a helper variable, defined by an equivalence."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from lark import Token, Tree, UnexpectedInput, UnexpectedToken

from reductions.errors import InputError, TooLargeError, quoted, require_type
from reductions.formula.grammar import parser, plain, word_at
from reductions.formula.model import Clause, Formula, Helper

MAX_LENGTH = 1_000_000
MAX_NESTING = 50


class _Gate(NamedTuple):
    """An `or` or `xor` of terms, possibly negated. `and` is a negated `or`, and false is an empty one."""

    kind: str
    terms: tuple[int | _Gate, ...]
    negated: bool = False


def parse(text: str, *, one_in_three: bool = False) -> Formula:
    """The formula of an expression. Variables are numbered in the order in which they first appear.

    >>> print(parse("(a | ~b) & (b -> c) & (a ^ c)"))
    (a ∨ ¬b) ∧ (¬b ∨ c) ∧ (a ⊕ c)
    """
    require_type(text, str, "an expression", "`read` takes a file, and `Formula` a list of clauses")
    return parse_named(text, "the expression", one_in_three)


def parse_named(text: str, source: str, one_in_three: bool) -> Formula:
    numbers: dict[str, int] = {}
    term = _term(_tree(text, source), text, numbers)
    clauses: list[Clause] = []
    helpers: list[Helper] = []

    def literal_of(term: int | _Gate) -> int:
        if isinstance(term, int):
            return term
        literals = tuple(map(literal_of, term.terms))
        helpers.append(Helper(len(numbers) + len(helpers) + 1, term.kind, literals, len(clauses)))
        return -helpers[-1].variable if term.negated else helpers[-1].variable

    for conjunct in _conjuncts(term):
        kind, terms = ("or", (conjunct,)) if isinstance(conjunct, int) else conjunct[:2]
        clauses.append(Clause(tuple(map(literal_of, terms)), kind))
    if one_in_three and helpers:
        raise InputError("with one-in-three it must be an 'and' of clauses, each an 'or' of literals", source)
    names = {number: name for name, number in numbers.items()}
    return Formula(clauses, len(numbers), names=names, helpers=helpers, one_in_three=one_in_three)


def _tree(text: str, source: str) -> Tree[Token]:
    if len(text) > MAX_LENGTH:
        raise TooLargeError(f"it is over the size limit of {MAX_LENGTH:,} characters", source)
    if not text.strip():
        raise InputError("it is empty", source)
    for column, depth in enumerate(accumulate((char == "(") - (char == ")") for char in text), 1):
        if depth > MAX_NESTING:
            raise TooLargeError(f"brackets are nested past the limit of {MAX_NESTING}", source, column=column)
    try:
        return parser("expression").parse(plain(text))
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            missing = "a variable" if "NAME" in error.expected else "a closing bracket"
            raise InputError(f"it ends where {missing} should follow", source, column=len(text) + 1) from None
        found = quoted(word_at(text, error.pos_in_stream or 0))
        raise InputError(f"did not expect {found}", source, error.line * ("\n" in text), error.column) from None


def _term(tree: Tree[Token], text: str, numbers: dict[str, int]) -> int | _Gate:
    if tree.data in ("true", "false"):
        return _Gate("or", (), tree.data == "true")
    if tree.data in ("name", "quoted"):
        (token,) = tree.children
        assert isinstance(token, Token)
        return numbers.setdefault(text[token.start_pos : token.end_pos].strip('"'), len(numbers) + 1)
    terms = [_term(child, text, numbers) for child in tree.children if isinstance(child, Tree)]
    match tree.data:
        case "negation":
            return terms[0] if len(tree.children) % 2 else _negate(terms[0])
        case "all":
            return _negate(_gate("or", [_negate(term) for term in terms]))
        case "implies":
            return _gate("or", [*map(_negate, terms[:-1]), terms[-1]])
        case "iff":
            return _gate("xor", [terms[0], *map(_negate, terms[1:])])
    return _gate("or" if tree.data == "any" else "xor", terms)


def _negate(term: int | _Gate) -> int | _Gate:
    if isinstance(term, int):
        return -term
    if term.kind == "xor":
        return _Gate("xor", (_negate(term.terms[0]), *term.terms[1:]))
    return term._replace(negated=not term.negated)


def _gate(kind: str, terms: list[int | _Gate]) -> _Gate:
    flat: list[int | _Gate] = []
    for term in terms:
        flat += term.terms if isinstance(term, _Gate) and term.kind == kind and not term.negated else [term]
    return _Gate(kind, tuple(flat))


def _conjuncts(term: int | _Gate) -> list[int | _Gate]:
    if isinstance(term, _Gate) and term.negated:
        return [conjunct for inner in term.terms for conjunct in _conjuncts(_negate(inner))]
    return [term]
