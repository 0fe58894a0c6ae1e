"""A question with a short answer, and the judge of what a student typed for it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from gadgets.relations import TruthRow
from reductions.formula.expression import parse_named
from reductions.formula.grammar import plain
from reductions.support.errors import InputError, listed, quoted

_TRUTHS = {"1": 1, "true": 1, "t": 1, "yes": 1, "y": 1, "0": 0, "false": 0, "f": 0, "no": 0, "n": 0}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NEGATION = r"(?:(?:[-~!¬]|not\s)\s*)"
_REASON = r"(?:\s*[,;:!(]|\.\s|\s+-|\s+(?:because|since|as|it|they)\b)"  # what may follow an answer
_DOUBT = re.compile(r"\?|\b(maybe|perhaps|possibly|idea|clue|sure|unsure|guess|know|either|wait|mean|actually)\b")
_COUNTED = r"(?:\s+(?:possible |different |valid )?(?:fillings?|ways?|solutions?|possibilit(?:y|ies)))?"
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # as East Asian keyboards type them
_QUOTED = re.compile(r"""['"“„‘](.*)['"”“’]\.?""")


class Question(NamedTuple):
    """The fields are columns of the key. The last three are what the judge needs beside the answer."""

    type: str
    answer: str
    because: str = ""
    table: str = ""  # of a gadget, as in `A B: 01 10 11`
    given: str = ""

    @property
    def prompt(self) -> str:
        if self.type == "assignment":
            return ", ".join(f"{name}=?" for name in values_in(self.answer))
        return {"yes-no": "yes or no", "number": "a number"}.get(self.type, "a clause, such as: A or not B")


class UnreadableError(ValueError):
    """An answer that is not of the question's type."""


def values_text(values: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values)


def values_in(text: str) -> dict[str, int]:
    """The inverse of `values_text`."""
    return {name: int(value) for name, value in re.findall(r"(.+?)=([01])(?:, |$)", text)}


def table_text(names: Sequence[str], rows: Collection[TruthRow]) -> str:
    return f"{' '.join(names)}: {' '.join(''.join(map(str, row)) for row in sorted(rows))}"


def table_in(text: str) -> tuple[list[str], set[TruthRow]]:
    names, _, rows = text.partition(":")
    return names.split(), {tuple(map(int, row)) for row in rows.split()}


def clause_against(values: Mapping[str, int]) -> str:
    """The clause that just these values break."""
    return " or ".join(f"not {name}" if value else name for name, value in values.items())


def _truth(word: str) -> int:
    if word.lower() not in _TRUTHS:
        raise UnreadableError(f"{quoted(word)} is neither 0 nor 1")
    return _TRUTHS[word.lower()]


def _read_assignment(text: str, names: Sequence[str]) -> dict[str, int]:
    """`A=1, B=0`; or the values in order, as in `10` and `1 0`; or literals, as in `A, not B`."""
    if re.fullmatch(r"[01]+", text):  # a spreadsheet drops leading zeros
        text = " ".join(text.zfill(len(names)))
    words = re.findall(r"[^\s,;/(){}\[\]]+", text)
    known = {name.lower() for name in names}
    if all(word.lower() in _TRUTHS.keys() - known for word in words):
        if len(words) != len(names):
            raise UnreadableError(f"it has {len(words)} values for {listed(names)}")
        return dict(zip(names, map(_truth, words)))

    text = re.sub(
        r"(?<![\w'])(\w+)['’′]", lambda found: found[0] if found[0].lower() in known else f" ~{found[1]} ", text
    )
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    value = r"(?:\s*(?:=+|:|\bis\b)\s*(\w+)|\s*([01])\b)"
    item = re.compile(rf"({_NEGATION})?(?<![^\W\d])({any_name})(?:{value}|(?!\w))", re.IGNORECASE)
    if rest := re.sub(r"\band\b|[\s,;.&∧/(){}\[\]]", "", item.sub(" ", text), flags=re.IGNORECASE):
        raise UnreadableError(f"{quoted(rest)} is not a value of {listed(names, 'or')}")
    found: dict[str, int] = {}
    for negation, typed, word, digit in item.findall(text):
        name = typed if typed in names else next(name for name in names if name.lower() == typed.lower())
        truth = _truth(word or digit or "1") ^ bool(negation)
        if found.setdefault(name, truth) != truth:
            raise UnreadableError(f"it makes {name} both 0 and 1")
    return found


def _assignment(question: Question, text: str) -> str:
    right = values_in(question.answer)
    typed = _read_assignment(text, list(right))
    faults = [f"{name} has no value" for name in right if name not in typed]
    faults += [
        f"{name} is {value}, not {1 - value}" for name, value in right.items() if typed.get(name, value) != value
    ]
    return f"{'; '.join(faults)}. {question.because}" if faults else ""


def _yes_or_no(question: Question, text: str) -> str:
    """A reason may follow. `no idea`, `n.a.` and `no, or yes` are no answers."""
    found = re.fullmatch(rf"(yes|no|true|false)({_REASON}.*)?|([01tfyn])", text.lower())
    word, reason = (found[1] or found[3], found[2] or "") if found else ("", "")
    opposite = r"\bno\b(?! \w)" if _TRUTHS.get(word) else r"\byes\b"
    if not found or _DOUBT.search(reason) or re.search(rf"{opposite}|^\W*(or|true|false)\b", reason):
        raise UnreadableError("it is neither yes nor no")
    return "" if _TRUTHS[word] == _truth(question.answer) else question.because


def plain_number(word: str) -> str | None:
    """A number as a spreadsheet may write it: `03`, `3,0` and `3e+00` are `3`."""
    if not re.fullmatch(r"[0-9]{1,18}([.,][0-9]+)?(e\+[0-9]{1,2})?", word):
        return None
    return f"{Decimal(word.replace(',', '.')).normalize():f}"


def _number(question: Question, text: str) -> str:
    """A reason may follow, if it has no second number. `two hundred` is not two."""
    spelt = {name: str(number) for number, name in enumerate(_NUMBERS)} | {"none": "0"}
    found = re.fullmatch(
        rf"(?:there (?:are|is) )?\+?([0-9][0-9.,e+]*(?<![,.])|[a-z]+){_COUNTED}({_REASON}.*)?", text.lower()
    )
    number = found and (plain_number(found[1]) or spelt.get(found[1]))
    reason = (found and found[2]) or ""
    has_second = re.search(rf"(?<!=)\d|^\W*(or|{'|'.join(spelt)})\b", reason)
    if not number or not number.isdigit() or has_second or _DOUBT.search(reason):
        raise UnreadableError("it is not one whole number")
    return "" if number == question.answer else f"there are {question.answer}. {question.because}"


def _models(text: str, names: Sequence[str]) -> set[TruthRow]:
    """The rows that satisfy a typed formula."""
    try:
        formula = parse_named(text, "", known=names)
    except InputError as error:
        raise UnreadableError(str(error)) from None
    used = [formula.name(variable) for variable in range(1, formula.variables + 1)]
    if strange := [name for name in used if name not in names]:
        raise UnreadableError(f"{quoted(strange[0])} is not one of {listed(names)}")

    def holds(row: TruthRow) -> bool:
        return not formula.broken(v if row[names.index(name)] else -v for v, name in enumerate(used, 1))

    return set(filter(holds, product((0, 1), repeat=len(names))))


def _formula(question: Question, text: str) -> str:
    """Any formula with the gadget's table is right."""
    names, allowed = table_in(question.table)
    if not (differing := sorted(allowed ^ _models(text, names))):
        return ""
    yours, board = ("breaks", "a filling") if differing[0] in allowed else ("satisfies", "no filling")
    return f"{values_text(zip(names, differing[0]))} {yours} your clause, but the board has {board} for that"


def _reason(question: Question, text: str) -> str:
    """Any clause is right that the fillings satisfy, the given values break, and that has no literal to spare."""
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
        if not any((*row[:port], 1 - row[port], *row[port + 1 :]) in allowed for row in broken):
            return f"your clause is true of the gadget, but stays so without {names[port]}"
    return ""


JUDGES: dict[str, Callable[[Question, str], str]] = {
    "assignment": _assignment,
    "yes-no": _yes_or_no,
    "number": _number,
    "formula": _formula,
    "reason": _reason,
}


def _bare(typed: str) -> str:
    """Without the quotes round it, and its full stop. A prime at its end stays."""
    text = " ".join(plain(typed.translate(_NARROW)).split())
    return (inner[1] if (inner := _QUOTED.fullmatch(text)) else text).strip().rstrip(".")


def is_blank(typed: str) -> bool:
    return not _bare(typed).strip("-? ")


def judge(question: Question, typed: str) -> tuple[str, str]:
    """`right`, `wrong`, `blank` or `unreadable`, and why."""
    if is_blank(typed):
        return "blank", ""
    text = _bare(typed)
    try:
        fault = JUDGES[question.type](question, text)
    except UnreadableError as error:
        return "unreadable", f"{error}; expected {question.prompt}"
    return ("wrong", fault.strip()) if fault else ("right", "")
