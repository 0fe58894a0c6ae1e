"""Judges what a student typed for a question: leniently as to its form, and strictly as to its meaning."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import product

from gadgets.relations import TruthRow
from reductions.formula.expression import parse_expression
from reductions.formula.grammar import plain
from reductions.support.errors import InputError, listed, quoted
from reductions.teaching.homework.questions import Question, table_in, values_in, values_text
from reductions.teaching.homework.spreadsheets import plain_number

_TRUTHS = {"1": 1, "true": 1, "t": 1, "yes": 1, "y": 1, "0": 0, "false": 0, "f": 0, "no": 0, "n": 0}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NEGATION = r"(?:(?:[-~!¬]|not\s)\s*)"
_REASON = r"(?:\s*[,;:!(]|\.\s|\s+-|\s+(?:because|since|as|it|they)\b)"  # what may follow an answer
_DOUBT = re.compile(r"\?|\b(maybe|perhaps|possibly|idea|clue|sure|unsure|guess|know|either|wait|mean|actually)\b")
_COUNTED = r"(?:\s+(?:possible |different |valid )?(?:fillings?|ways?|solutions?|possibilit(?:y|ies)))?"
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # as East Asian keyboards type them
_QUOTED = re.compile(r"""['"“„‘](.*)['"”“’]\.?""")


class UnreadableError(ValueError):
    """An answer that is not of the question's type."""


def _truth(word: str) -> int:
    if word.lower() not in _TRUTHS:
        raise UnreadableError(f"{quoted(word)} is neither 0 nor 1")
    return _TRUTHS[word.lower()]


def _read_assignment(text: str, names: Sequence[str]) -> dict[str, int]:
    """Read the values that a student gave to some names.

    They may be pairs, as in `A=1, B=0`; or values in order, as in `10` and `1 0`; or literals, as in `A, not B`.
    """
    if re.fullmatch(r"[01]+", text):  # a spreadsheet drops leading zeros
        text = " ".join(text.zfill(len(names)))
    words = re.findall(r"[^\s,;/(){}\[\]]+", text)
    known = {name.lower() for name in names}
    if all(word.lower() in _TRUTHS.keys() - known for word in words):
        if len(words) != len(names):
            raise UnreadableError(f"it has {len(words)} values for {listed(names)}")
        return dict(zip(names, map(_truth, words)))

    def prime_as_negation(primed: re.Match[str]) -> str:
        """`A'` is `~A`, unless the prime is part of a name."""
        return primed[0] if primed[0].lower() in known else f" ~{primed[1]} "

    text = re.sub(r"(?<![\w'])(\w+)['’′]", prime_as_negation, text)
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    value = r"(?:\s*(?:=+|:|\bis\b)\s*(\w+)|\s*([01])\b)"
    item = re.compile(rf"({_NEGATION})?(?<![^\W\d])({any_name})(?:{value}|(?!\w))", re.IGNORECASE)
    between_items = item.sub(" ", text)
    rest = re.sub(r"\band\b|[\s,;.&∧/(){}\[\]]", "", between_items, flags=re.IGNORECASE)
    if rest:
        raise UnreadableError(f"{quoted(rest)} is not a value of {listed(names, 'or')}")
    found: dict[str, int] = {}
    for negation, typed, word, digit in item.findall(text):
        name = typed if typed in names else next(name for name in names if name.lower() == typed.lower())
        truth = _truth(word or digit or "1") ^ bool(negation)
        if found.setdefault(name, truth) != truth:
            raise UnreadableError(f"it makes {name} both 0 and 1")
    return found


def _assignment_fault(question: Question, text: str) -> str:
    right = values_in(question.answer)
    typed = _read_assignment(text, list(right))
    faults = [f"{name} has no value" for name in right if name not in typed]
    for name, value in right.items():
        if name in typed and typed[name] != value:
            faults.append(f"{name} is {value}, not {1 - value}")
    return f"{'; '.join(faults)}. {question.because}" if faults else ""


def _yes_no_fault(question: Question, text: str) -> str:
    """Judge a yes or a no. A reason may follow. `no idea`, `n.a.` and `no, or yes` are no answers."""
    found = re.fullmatch(rf"(yes|no|true|false)({_REASON}.*)?|([01tfyn])", text.lower())
    if not found:
        raise UnreadableError("it is neither yes nor no")
    truth = _TRUTHS[found[1] or found[3]]
    reason = found[2] or ""
    opposite = r"\bno\b(?! \w)" if truth else r"\byes\b"
    has_second = re.search(rf"{opposite}|^\W*(or|true|false)\b", reason)
    if has_second or _DOUBT.search(reason):
        raise UnreadableError("it is neither yes nor no")
    return "" if truth == _truth(question.answer) else question.because


def _number_fault(question: Question, text: str) -> str:
    """Judge a count, in digits or as a word.

    A reason may follow, if it has no second number. `two hundred` is not two.
    """
    spelt = {name: str(number) for number, name in enumerate(_NUMBERS)} | {"none": "0"}
    numeral = r"[0-9][0-9.,e+]*(?<![,.])|[a-z]+"
    found = re.fullmatch(rf"(?:there (?:are|is) )?\+?({numeral}){_COUNTED}({_REASON}.*)?", text.lower())
    if not found:
        raise UnreadableError("it is not one whole number")
    number = plain_number(found[1]) or spelt.get(found[1])
    reason = found[2] or ""
    has_second = re.search(rf"(?<!=)\d|^\W*(or|{'|'.join(spelt)})\b", reason)
    if not number or not number.isdigit() or has_second or _DOUBT.search(reason):
        raise UnreadableError("it is not one whole number")
    return "" if number == question.answer else f"there are {question.answer}. {question.because}"


def _models(text: str, names: Sequence[str]) -> set[TruthRow]:
    """The truth rows over these names that satisfy a typed formula."""
    try:
        formula = parse_expression(text, "", known=names)
    except InputError as error:
        raise UnreadableError(str(error)) from None
    used = [formula.name(variable) for variable in range(1, formula.variables + 1)]
    if strange := [name for name in used if name not in names]:
        raise UnreadableError(f"{quoted(strange[0])} is not one of {listed(names)}")

    def holds(row: TruthRow) -> bool:
        values = [row[names.index(name)] for name in used]
        return not formula.broken(variable if value else -variable for variable, value in enumerate(values, 1))

    return set(filter(holds, product((0, 1), repeat=len(names))))


def _formula_fault(question: Question, text: str) -> str:
    """Judge a gadget's clause. Any formula with the gadget's truth table is right."""
    names, allowed = table_in(question.table)
    differing = sorted(allowed ^ _models(text, names))
    if not differing:
        return ""
    yours, board = ("breaks", "a filling") if differing[0] in allowed else ("satisfies", "no filling")
    return f"{values_text(zip(names, differing[0]))} {yours} your clause, but the board has {board} for that"


def _reason_fault(question: Question, text: str) -> str:
    """Judge a clause that is to say why some values have no filling.

    Any prime implicate of the gadget that the given values break is right: a clause that all its fillings satisfy,
    with no literal to spare.
    """
    names, allowed = table_in(question.table)
    given = values_in(question.given)
    broken = set(product((0, 1), repeat=len(names))) - _models(text, names)
    if tuple(given.values()) not in broken:
        return f"the given values, {question.given}, do not break your clause"
    if lost := sorted(broken & allowed):
        return f"{values_text(zip(names, lost[0]))} breaks your clause, and yet has a filling"
    used = [port for port in range(len(names)) if len({row[port] for row in broken}) == 1]
    if len(broken) != 2 ** (len(names) - len(used)):
        return "that is true of the gadget, but it is not one clause"
    for port in used:
        flipped = {(*row[:port], 1 - row[port], *row[port + 1 :]) for row in broken}
        if flipped.isdisjoint(allowed):
            return f"your clause is true of the gadget, but stays so without {names[port]}"
    return ""


JUDGES: dict[str, Callable[[Question, str], str]] = {
    "assignment": _assignment_fault,
    "yes-no": _yes_no_fault,
    "number": _number_fault,
    "formula": _formula_fault,
    "reason": _reason_fault,
}
"""For each type of question, what is wrong with an answer, or "" if it is right. They may raise `UnreadableError`."""


def _bare(typed: str) -> str:
    """An answer in plain characters, without the quotes round it and its full stop. A prime at its end stays."""
    text = " ".join(plain(typed.translate(_FROM_FULL_WIDTH)).split())
    if in_quotes := _QUOTED.fullmatch(text):
        text = in_quotes[1]
    return text.strip().rstrip(".")


def is_blank(typed: str) -> bool:
    """Whether an answer has nothing in it but dashes, question marks and spaces."""
    return not _bare(typed).strip("-? ")


def judge(question: Question, typed: str) -> tuple[str, str]:
    """The verdict on an answer, which is `right`, `wrong`, `blank` or `unreadable`, and the reason for it.

    >>> judge(Question("assignment", "A=1, B=0"), "A, not B")
    ('right', '')
    >>> judge(Question("assignment", "A=1, B=0"), "11")
    ('wrong', 'B is 0, not 1.')
    """
    if is_blank(typed):
        return "blank", ""
    text = _bare(typed)
    try:
        fault = JUDGES[question.type](question, text)
    except UnreadableError as error:
        return "unreadable", f"{error}; expected {question.prompt}"
    return ("wrong", fault.strip()) if fault else ("right", "")
