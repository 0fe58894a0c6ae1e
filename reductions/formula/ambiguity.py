"""Refuses the spellings that mean one thing to one reader and another to the next, and names both readings.

In `(a ∨ b) ^ c`, a programmer's xor is a textbook's and. In `AB + C`, AB may be one variable or the AND of two.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from reductions.formula.tokenizer import MACRON, Lexeme, SourceText

_LETTER = r"[^\W\d_]_?\d*"  # a variable as a textbook has it: p, x1, x_2
_TEXTBOOK_ORS = ("∨", "⋁", "v", "\\/")
_TEXTBOOK_SIGNS = ("¬", "→", "⇒", "↔", "⇔")
_FOR_A_SUM = "write | for the one, or exactly(1, a, b) for the other"
_NEARBY_LETTERS = 4  # abcd, pqrs, wxyz
_Doubt = tuple[Lexeme, str]
"""A token with two readings, and the message that names them."""


def require_one_reading(text: SourceText, tokens: Sequence[Lexeme], is_answer: bool = False) -> None:
    """Raise `InputError` at a token that can be read in two ways. In a student's answer, ^ always can."""
    doubts = [*_doubtful_operators(tokens, is_answer), *_doubtful_names(tokens), *_doubtful_constants(tokens)]
    if doubts:
        token, cause = doubts[0]
        raise text.error(cause, token.start)


def _doubtful_operators(tokens: Sequence[Lexeme], is_answer: bool) -> Iterator[_Doubt]:
    """Each of ^, ~ and +, if the style of the rest suggests another meaning than a programmer's."""
    first = {token.text: token for token in reversed(tokens) if token.role != "NAME"}  # the first use of each sign
    is_latex = any(re.fullmatch(r"\\[a-z]+", spelt) for spelt in first)
    lacks_and = all(token.role != "AND" for token in first.values())
    is_textbook = first.keys() & _TEXTBOOK_ORS or (lacks_and and first.keys() & _TEXTBOOK_SIGNS)
    is_wordy = lacks_and and first.keys() & {"or", "not"}
    if "^" in first and (is_answer or is_latex or is_textbook or is_wordy or (lacks_and and _joins_clauses(tokens))):
        yield first["^"], 'here ^ may be "and" or "xor"; write & for the one, or xor for the other'
    if "~" in first and is_latex:
        yield first["~"], r'in LaTeX ~ may be a space or "not"; leave it out, or write \neg'
    if "+" in first and _compares_with_one(tokens):
        yield first["+"], f'beside 1, + may be "or" or a sum, of which exactly one term is true; {_FOR_A_SUM}'


def _compares_with_one(tokens: Sequence[Lexeme]) -> bool:
    return any(
        {left.text, right.text} in ({"==", "1"}, {"!=", "1"}) and "NAME" not in (left.role, right.role)
        for left, right in pairwise(tokens)
    )


def _joins_clauses(tokens: Sequence[Lexeme]) -> bool:
    """Whether ^ stands beside two or more brackets that each hold a clause, as "and" does in a CNF."""
    clauses = 0
    opened: list[tuple[int, set[str]]] = []  # each open bracket's place, and the roles directly in it
    for index, token in enumerate(tokens):
        if token.role == "_OPEN":
            opened.append((index, set()))
        elif token.role == "_CLOSE":
            start, roles = opened.pop()
            beside = [tokens[place].text for place in (start - 1, index + 1) if 0 <= place < len(tokens)]
            if "^" in beside and not roles.isdisjoint(("OR", "IMPLIES", "IFF")):
                clauses += 1
        elif opened:
            _, roles = opened[-1]
            roles.add(token.role)
    return clauses > 1


def _doubtful_constants(tokens: Sequence[Lexeme]) -> Iterator[_Doubt]:
    """Each T and F that may mean true or false: unless it is defined, or a letter beside it is a variable too."""
    names = {token.text for token in tokens if token.role == "NAME"}
    defined = {token.text for token, following in pairwise(tokens) if following.role == "_DEFINES"}
    letters = {"T", "F"} | ({"t", "f"} if {"t", "f"} <= names else set())
    for token in tokens:
        if token.role == "NAME" and token.text in letters - defined and not token.is_quoted:
            neighbours = {chr(ord(token.text) + step) for step in (-1, 1)}
            if names.isdisjoint(neighbours):
                truth = "true" if token.text in "Tt" else "false"
                yield token, f'{token.text} may be a name or {truth}; write "{token.text}" in quotes, or else {truth}'


def _doubtful_names(tokens: Sequence[Lexeme]) -> Iterator[_Doubt]:
    """The first use of each name that may be a negation, a clause or a product of other names."""
    first_use: dict[str, int] = {}
    for index, token in enumerate(tokens):
        if token.role == "NAME":
            first_use.setdefault(token.text, index)
    names = first_use.keys()
    is_algebra = any(token.text == "+" for token in tokens) and all(token.role != "AND" for token in tokens)
    for name, index in first_use.items():
        has_neighbours = 0 < index < len(tokens) - 1
        stands_alone = has_neighbours and tokens[index - 1].role == "_OPEN" and tokens[index + 1].role == "_CLOSE"
        reading = _as_negation(name, names) or _as_clause(name, names, stands_alone)
        if not reading and is_algebra:
            reading = _as_product(name, names)
        token = tokens[index]
        if reading and not token.is_quoted:
            yield token, f'{name} may be a name or {reading}; write "{name}" in quotes for the name, or else that'


def _as_negation(name: str, names: Collection[str]) -> str:
    """The other reading of `b'` or `ā`, if the plain variable occurs too. Otherwise empty."""
    unbarred = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).replace(MACRON, ""))
    plain = name[:-1] if name.endswith("'") else unbarred
    return f"not {plain}" if plain != name and plain in names else ""


def _as_clause(name: str, names: Collection[str], stands_alone: bool) -> str:
    """The reading of a name as a clause, with v for or: `AvB` and `pvq` have one, and `Eve` and `avg` have none."""
    if not re.fullmatch(rf"{_LETTER}'?([vV]{_LETTER}'?)+", name):
        return ""
    parts = re.findall(rf"(?:^|[vV])({_LETTER}'?)", name)
    is_word = re.fullmatch("[aeiou]v[aeiouy]", name, re.IGNORECASE) and name[1:] in (name[1:].lower(), name[1:].upper())
    has_capitals = "v" in name and all(part.isupper() for part in parts)
    is_clause = has_capitals or (not is_word and (stands_alone or _are_variables(parts, names)))
    return " or ".join(parts) if is_clause else ""


def _as_product(name: str, names: Collection[str]) -> str:
    """The reading of a name as an AND, or empty. Where + is or, `AB` and `xy` are written for that."""
    parts = re.findall(_LETTER, name)
    has_repeats = len(set(parts)) < len(parts)
    if "".join(parts) != name.rstrip("'") or len(parts) < 2 or has_repeats:
        return ""
    is_short = len(parts) <= 3 and (name.isupper() or not set(parts).isdisjoint(names))
    return " and ".join(parts) if is_short or _are_variables(parts, names) else ""


def _are_variables(parts: Sequence[str], names: Collection[str]) -> bool:
    """Whether the parts of a name look like variables: they are close in the alphabet, or all occur alone."""
    letters = [ord(part[0]) for part in parts]
    return max(letters) - min(letters) < max(_NEARBY_LETTERS, len(parts)) or all(part in names for part in parts)
