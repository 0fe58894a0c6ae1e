"""Reads Boolean expressions, and circuits that are written as definitions."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from lark import Token, Tree, UnexpectedToken

from reductions.formula.ambiguity import require_one_reading
from reductions.formula.circuit import ARITIES, Gate, Statement, Term, formula_of, negation
from reductions.formula.grammar import parser
from reductions.formula.model import Formula
from reductions.formula.tokenizer import TRUE_SIGNS, Lexeme, Text, signs_in
from reductions.support.errors import InputError, TooLargeError, plural

MAX_LENGTH = 1_000_000
_EDGES = re.compile(r"\w-\w+[\s,]+\w+-\w")
_HINTS = {"_DEFINES": "; = defines a variable at the start of a line, and <-> says that two sides are equal"}
_HINTS |= dict.fromkeys(("NAME", "_OPEN"), "; a sign such as & or | must stand before it")


def parse_named(expression: str, source: str, one_in_three: bool = False, known: Collection[str] = ()) -> Formula:
    """A student's answer comes with the `known` names of its question."""
    if len(expression) > MAX_LENGTH:
        raise TooLargeError(f"it is over the size limit of {MAX_LENGTH:,} characters", source)
    text = Text(expression, source)
    signs = signs_in(text, known)
    trees = _trees(text, signs)
    if not trees:
        raise InputError("it is empty", source)
    require_one_reading(text, signs, is_answer=bool(known))
    statements = [Statement(_term(tree, text), _line(tree) if trees[1:] else 0) for tree in trees]
    names = dict.fromkeys(sign.text for sign in signs if sign.role == "NAME")
    return formula_of(statements, list(names), source, one_in_three)


def _trees(text: Text, signs: Sequence[Lexeme]) -> list[Tree[Token]]:
    """One for each statement."""
    parsing = parser("expression").parse_interactive("")
    line, position = 1, 0
    try:
        for sign in signs:
            line += text.text.count("\n", position, sign.start)
            position = sign.start
            parsing.feed_token(Token(sign.role, sign.text, position, line))
        whole = parsing.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        if error.token.type != "$END":
            if _EDGES.search(text.text):
                raise text.unexpected(
                    position, "; if this is a graph, name a problem on it, such as colouring"
                ) from None
            raise text.unexpected(position, _HINTS.get(error.token.type, "")) from None
        missing = "a variable" if "NAME" in error.expected else "a closing bracket"
        raise text.error(f"it ends where {missing} should follow", len(text.text.rstrip())) from None
    return list(whole.children)


def _line(tree: Tree[Token]) -> int:
    return next(tree.scan_values(lambda _: True)).line or 0


def _term(tree: Tree[Token], text: Text) -> Term:
    signs = [child for child in tree.children if isinstance(child, Token)]
    terms = tuple(_term(child, text) for child in tree.children if isinstance(child, Tree))
    first = signs[0]
    match tree.data:
        case "name":
            return str(first)
        case "constant":
            return Gate("and" if first in TRUE_SIGNS else "or")
        case "negation":
            return negation(terms[0]) if len(signs) % 2 else terms[0]
        case "definition":
            return Gate("defines", (str(first), *terms))
        case "counting":
            return Gate(str(first), terms, int(signs[1]))
        case "call":
            if len(terms) != (wanted := ARITIES.get(first, len(terms))):
                raise text.error(f"{first} takes {plural(wanted, 'input')}, not {len(terms)}", first.start_pos or 0)
            return Gate(str(first), terms)
    return _chain(signs, terms, text)


def _chain(signs: Sequence[Token], terms: tuple[Term, ...], text: Text) -> Gate:
    """Implication groups to the right. And, or and xor need no grouping, and the other signs need brackets."""
    roles = {sign.type for sign in signs}
    if signs[1:] and roles not in ({"AND"}, {"OR"}, {"XOR"}, {"IMPLIES"}):
        one, other = signs[:2] if len(roles) == 1 else (signs[0], next(it for it in signs if it.type != signs[0].type))
        second = f"(a {one} b) & (b {other} c)" if roles == {"IFF"} else f"a {one} (b {other} c)"
        cause = f"a {one} b {other} c may be (a {one} b) {other} c or {second}; write the brackets"
        raise text.error(cause, other.start_pos or 0)
    return Gate(signs[0].type.lower(), terms)
