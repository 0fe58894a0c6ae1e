"""Reads Boolean expressions, and circuits that are written as definitions.

text --tokenizer.py--> tokens --expression.lark--> parse trees --> terms --circuit.py--> formula
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from lark import Token, Tree, UnexpectedToken

from reductions.formula.ambiguity import require_one_reading
from reductions.formula.circuit import ARITIES, Gate, Statement, Term, formula_of, negation
from reductions.formula.grammar import parser
from reductions.formula.model import Formula
from reductions.formula.tokenizer import TRUE_SIGNS, Lexeme, SourceText, tokenize
from reductions.support.errors import InputError, TooLargeError, plural

MAX_LENGTH = 1_000_000
_EDGES = re.compile(r"\w-\w+[\s,]+\w+-\w")  # as in the graph a-b b-c
_HINTS = {"_DEFINES": "; = defines a variable at the start of a line, and <-> says that two sides are equal"}
_HINTS |= dict.fromkeys(("NAME", "_OPEN"), "; a sign such as & or | must stand before it")


def parse_expression(expression: str, source: str, one_in_three: bool = False, known: Collection[str] = ()) -> Formula:
    """The formula of an expression, which messages call `source`.

    A student's answer comes with the `known` names of its question, as for `tokenize`.
    """
    if len(expression) > MAX_LENGTH:
        raise TooLargeError(f"it is over the size limit of {MAX_LENGTH:,} characters", source)
    text = SourceText(expression, source)
    tokens = tokenize(text, known)
    trees = _trees(text, tokens)
    if not trees:
        raise InputError("it is empty", source)
    require_one_reading(text, tokens, is_answer=bool(known))
    statements = [Statement(_term(tree, text), _line(tree) if len(trees) > 1 else 0) for tree in trees]
    names = dict.fromkeys(token.text for token in tokens if token.role == "NAME")
    return formula_of(statements, list(names), source, one_in_three)


def _trees(text: SourceText, tokens: Sequence[Lexeme]) -> list[Tree[Token]]:
    """The parse tree of each statement."""
    parsing = parser("expression").parse_interactive("")
    line, position = 1, 0
    try:
        for token in tokens:
            line += text.text.count("\n", position, token.start)
            position = token.start
            parsing.feed_token(Token(token.role, token.text, position, line))
        whole = parsing.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            missing = "a variable" if "NAME" in error.expected else "a closing bracket"
            raise text.error(f"it ends where {missing} should follow", len(text.text.rstrip())) from None
        if _EDGES.search(text.text):
            hint = "; if this is a graph, name a problem on it, such as colouring"
        else:
            hint = _HINTS.get(error.token.type, "")
        raise text.unexpected(position, hint) from None
    return list(whole.children)


def _line(tree: Tree[Token]) -> int:
    """The line of a tree's first token."""
    return next(tree.scan_values(lambda _: True)).line or 0


def _term(tree: Tree[Token], text: SourceText) -> Term:
    tokens = [child for child in tree.children if isinstance(child, Token)]
    terms = tuple(_term(child, text) for child in tree.children if isinstance(child, Tree))
    first = tokens[0]
    match tree.data:
        case "name":
            return str(first)
        case "constant":
            return Gate("and" if first in TRUE_SIGNS else "or")
        case "negation":
            return negation(terms[0]) if len(tokens) % 2 else terms[0]
        case "definition":
            return Gate("defines", (str(first), *terms))
        case "counting":
            return Gate(str(first), terms, int(tokens[1]))
        case "call":
            wanted = ARITIES.get(first, len(terms))
            if len(terms) != wanted:
                raise text.error(f"{first} takes {plural(wanted, 'input')}, not {len(terms)}", first.start_pos or 0)
            return Gate(str(first), terms)
    return _chain(tokens, terms, text)


def _chain(tokens: Sequence[Token], terms: tuple[Term, ...], text: SourceText) -> Gate:
    """The one gate for terms with operators of equal precedence between them, such as `a | b | c`.

    Implication groups to the right. And, or and xor need no grouping, and the other operators need brackets.
    """
    roles = {token.type for token in tokens}
    if len(tokens) > 1 and roles not in ({"AND"}, {"OR"}, {"XOR"}, {"IMPLIES"}):
        one = tokens[0]
        other = next((token for token in tokens if token.type != one.type), tokens[1])
        second = f"(a {one} b) & (b {other} c)" if roles == {"IFF"} else f"a {one} (b {other} c)"
        cause = f"a {one} b {other} c may be (a {one} b) {other} c or {second}; write the brackets"
        raise text.error(cause, other.start_pos or 0)
    return Gate(tokens[0].type.lower(), terms)
