"""Spellings that mean one thing to one reader and another to the next. Each is refused, with both readings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from reductions.formula.tokenizer import Lexeme, Text

_LETTER = r"[^\W\d_]_?\d*"  # a variable as a textbook has it: p, x1, x_2
_MACRON = "\u0304"
_TEXTBOOK_ORS = ("∨", "⋁", "v", "\\/")
_TEXTBOOK_SIGNS = ("¬", "→", "⇒", "↔", "⇔")
_FOR_A_SUM = "write | for the one, or exactly(1, a, b) for the other"
_NEARBY_LETTERS = 4  # abcd, pqrs, wxyz


def require_one_reading(text: Text, signs: Sequence[Lexeme], is_answer: bool = False) -> None:
    for sign, cause in (*_doubtful_signs(signs, is_answer), *_doubtful_names(signs), *_doubtful_truths(signs)):
        raise text.error(cause, sign.start)


def _doubtful_signs(signs: Sequence[Lexeme], is_answer: bool) -> Iterator[tuple[Lexeme, str]]:
    first = {sign.text: sign for sign in reversed(signs) if sign.role != "NAME"}
    is_latex = any(re.fullmatch(r"\\[a-z]+", spelt) for spelt in first)
    lacks_and = all(sign.role != "AND" for sign in first.values())
    is_textbook = first.keys() & _TEXTBOOK_ORS or (lacks_and and first.keys() & _TEXTBOOK_SIGNS)
    is_wordy = lacks_and and first.keys() & {"or", "not"}
    if "^" in first and (is_answer or is_latex or is_textbook or is_wordy or (lacks_and and _joins_clauses(signs))):
        yield first["^"], 'here ^ may be "and" or "xor"; write & for the one, or xor for the other'
    if "~" in first and is_latex:
        yield first["~"], r'in LaTeX ~ may be a space or "not"; leave it out, or write \neg'
    for pair in pairwise(signs) if "+" in first else ():
        if {it.text for it in pair} in ({"==", "1"}, {"!=", "1"}) and all(it.role != "NAME" for it in pair):
            yield first["+"], f'beside 1, + may be "or" or a sum, of which exactly one term is true; {_FOR_A_SUM}'


def _joins_clauses(signs: Sequence[Lexeme]) -> bool:
    """Whether ^ stands beside two or more brackets that each hold a clause, as "and" does in a CNF."""
    clauses = 0
    opened: list[tuple[int, set[str]]] = []  # each open bracket's place, and the roles directly in it
    for index, sign in enumerate(signs):
        if sign.role == "_OPEN":
            opened.append((index, set()))
        elif sign.role == "_CLOSE":
            start, roles = opened.pop()
            beside = [it.text for it in (*signs[max(start - 1, 0) : start], *signs[index + 1 : index + 2])]
            clauses += "^" in beside and not roles.isdisjoint(("OR", "IMPLIES", "IFF"))
        elif opened:
            opened[-1][1].add(sign.role)
    return clauses > 1


def _doubtful_truths(signs: Sequence[Lexeme]) -> Iterator[tuple[Lexeme, str]]:
    """T and F, unless they are defined, or the letter before or after one is a variable too."""
    names = {sign.text for sign in signs if sign.role == "NAME"}
    defined = {sign.text for sign, following in pairwise(signs) if following.role == "_DEFINES"}
    letters = {"T", "F"} | ({"t", "f"} if {"t", "f"} <= names else set())
    for sign in signs:
        if sign.role == "NAME" and sign.text in letters - defined and not sign.is_quoted:
            neighbours = {chr(ord(sign.text) + step) for step in (-1, 1)}
            if names.isdisjoint(neighbours):
                truth = "true" if sign.text in "Tt" else "false"
                yield sign, f'{sign.text} may be a name or {truth}; write "{sign.text}" in quotes, or else {truth}'


def _doubtful_names(signs: Sequence[Lexeme]) -> Iterator[tuple[Lexeme, str]]:
    names = {sign.text for sign in signs if sign.role == "NAME"}
    is_algebra = any(sign.text == "+" for sign in signs) and all(sign.role != "AND" for sign in signs)
    first = {sign.text: index for index, sign in reversed(list(enumerate(signs))) if sign.role == "NAME"}
    for name, index in sorted(first.items(), key=lambda item: item[1]):
        sign = signs[index]
        stands_alone = 0 < index < len(signs) - 1 and signs[index - 1].role + signs[index + 1].role == "_OPEN_CLOSE"
        reading = _as_negation(name, names) or _as_clause(name, names, stands_alone)
        reading = reading or (is_algebra and _as_product(name, names)) or ""
        if reading and not sign.is_quoted:
            yield sign, f'{name} may be a name or {reading}; write "{name}" in quotes for the name, or else that'


def _as_negation(name: str, names: Collection[str]) -> str:
    """`b'` or `ā`, beside the plain variable."""
    unbarred = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).replace(_MACRON, ""))
    plain = name[:-1] if name.endswith("'") else unbarred
    return f"not {plain}" if plain != name and plain in names else ""


def _as_clause(name: str, names: Collection[str], stands_alone: bool) -> str:
    """`AvB` and `pvq`, but not `Eve` or `avg`."""
    if not re.fullmatch(rf"{_LETTER}'?([vV]{_LETTER}'?)+", name):
        return ""
    parts = re.findall(rf"(?:^|[vV])({_LETTER}'?)", name)
    is_word = re.fullmatch("[aeiou]v[aeiouy]", name, re.IGNORECASE) and name[1:] in (name[1:].lower(), name[1:].upper())
    has_capitals = "v" in name and all(part.isupper() for part in parts)
    is_clause = has_capitals or (not is_word and (stands_alone or _are_variables(parts, names)))
    return " or ".join(parts) if is_clause else ""


def _as_product(name: str, names: Collection[str]) -> str:
    """Where + is or, `AB` and `xy` are written for and."""
    parts = re.findall(_LETTER, name)
    if "".join(parts) != name.rstrip("'") or not 1 < len(parts) == len(set(parts)):
        return ""
    is_short = len(parts) <= 3 and (name.isupper() or not set(parts).isdisjoint(names))
    return " and ".join(parts) if is_short or _are_variables(parts, names) else ""


def _are_variables(parts: Sequence[str], names: Collection[str]) -> bool:
    letters = [ord(part[0]) for part in parts]
    return max(letters) - min(letters) < max(_NEARBY_LETTERS, len(parts)) or all(part in names for part in parts)
