"""Cuts an expression into tokens, however its signs are spelt: as in a program, in a textbook, or in LaTeX."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from reductions.formula.circuit import COUNTING_GATES
from reductions.formula.grammar import plain, word_at
from reductions.support.errors import InputError, TooLargeError, quoted

MAX_NESTING = 50
PRIMES = "'’′"
SPELLINGS = {
    "NOT": r"~ ! - ¬ ∼ not \neg \lnot \sim \overline \bar",
    "AND": r"& && * · ⋅ ∧ ⋀ /\ and \land \wedge \cdot \&",
    "NAND": r"⊼ ↑ nand \uparrow \barwedge",
    "XOR": r"^ ⊕ ⊻ != xor \oplus \veebar",
    "XNOR": "xnor",
    "OR": r"| || + ∨ ⋁ \/ or v \lor \vee",
    "NOR": r"⊽ ↓ nor \downarrow",
    "IMPLIES": r"-> => --> ==> → ⇒ ⟶ ⟹ implies \to \rightarrow \longrightarrow \implies",
    "IFF": r"<-> <=> <--> <==> == ↔ ⇔ ⟷ ⟺ ≡ iff \leftrightarrow \longleftrightarrow \iff \equiv",
    "CONSTANT": r"1 ⊤ true \top 0 ⊥ false \bot",
    "PRIME": " ".join(PRIMES),
    "_DEFINES": "= :=",
    "_BREAK": ";",
    "_COMMA": ",",
    "_OPEN": "( [ {",
    "_CLOSE": ") ] }",
}
TRUE_SIGNS = ("1", "⊤", "true", r"\top")
FUNCTIONS = {name: name for name in ("not", "and", "nand", "xor", "xnor", "or", "nor", "implies", "iff", "ite", "buf")}
FUNCTIONS |= {"equivalent": "iff", "buff": "buf"}

_ROLES = {sign: role for role, signs in SPELLINGS.items() for sign in signs.split()}
_ALSO_NAMES = ("v", "nand", "nor", "xnor")
_STARTS_OPERAND = ("NAME", "CONSTANT", "CALL", "COUNTING", "NOT", "_OPEN")
_ENDS_OPERAND = ("NAME", "CONSTANT", "PRIME", "_CLOSE")
_PARTNERS = dict(zip("([{", ")]}"))
_OVERLINE = "\u0305"
_SUBSCRIPT = r"_\{[\w, ]+\}"
_SIGNS = "|".join(map(re.escape, sorted((sign for sign in _ROLES if not sign[-1].isalnum()), key=len, reverse=True)))
_LEXEME = re.compile(
    rf"""(?P<space>\s+ | (?:\#|//|%).*(?=\n) | \$ | \\[,;:!\ \\()\[\]] | \\(?:left|right|[bB]igg?[lr]?|q?quad)\b)
    | "(?P<quoted>[^"\n]+)"
    | \\(?:text|math)[a-z]*\{{(?P<text>[^{{}}\n]+)\}}
    | \\(?:bar|overline)\{{(?P<barred>[^\W\d]\w*)\}}(?P<subscript>{_SUBSCRIPT}|_\w)
    | (?P<command>\\[a-zA-Z]+)(?P<index>{_SUBSCRIPT}|_\w)?
    | (?P<word>\w(?:{_SUBSCRIPT}|[\w\u0300-\u036f])*)(?P<tail>(?:\[[\w, ]+\])*[{PRIMES}]*)
    | (?P<sign>{_SIGNS})""",
    re.VERBOSE,
)


class Lexeme(NamedTuple):
    role: str  # a terminal of expression.lark
    text: str  # a name as it is kept, and any other sign in small letters
    start: int
    is_quoted: bool = False


class Text(NamedTuple):
    """An expression, with the name by which its messages call it."""

    text: str
    source: str

    def error(self, cause: str, position: int, kind: type[InputError] = InputError) -> InputError:
        line = self.text.count("\n", 0, position) + 1 if "\n" in self.text.strip() else 0
        return kind(cause, self.source, line, position - self.text.rfind("\n", 0, position))

    def unexpected(self, position: int, hint: str = "") -> InputError:
        return self.error(f"did not expect {quoted(word_at(self.text, position))}{hint}", position)


def signs_in(text: Text, known: Collection[str] = ()) -> list[Lexeme]:
    """With `known` names, as in a student's answer: their case is free, a prime negates, and a comma means or."""
    signs = list(_in_context(text, list(_lexemes(text)), is_answer=bool(known)))
    return [part for sign in signs for part in _as_known(sign, known)] if known else signs


def _lexemes(text: Text) -> Iterator[Lexeme]:
    chars = plain(text.text)
    position = 0
    while position < len(chars):
        if not (found := _LEXEME.match(chars, position)):
            raise text.unexpected(position)
        start, position = found.span()
        if found["quoted"]:
            yield Lexeme("NAME", text.text[start + 1 : position - 1], start, is_quoted=True)
        elif found["text"]:
            word = found["text"].strip()
            yield Lexeme(_ROLES[word], word, start) if word in _ROLES else Lexeme("NAME", word, start, is_quoted=True)
        elif found["barred"]:
            yield Lexeme("NOT", r"\bar", start)
            yield Lexeme("NAME", _name(found["barred"] + found["subscript"]), start)
        elif found["word"]:
            word = found["word"].lower()
            is_keyword = word in _ROLES and word not in _ALSO_NAMES
            position = found.end("word") if is_keyword else position
            yield from [Lexeme(_ROLES[word], word, start)] if is_keyword else _variable(text, found[0], start)
        elif found[0].lower() in _ROLES:
            yield Lexeme(_ROLES[found[0].lower()], found[0].lower(), start)
        elif found["command"]:
            yield Lexeme("NAME", _name(_greek(text, found["command"][1:], start) + (found["index"] or "")), start)


def _name(spelt: str) -> str:
    """`x_{12}` is `x_12`, and `x[1, 2]` is `x[1,2]`."""
    return unicodedata.normalize("NFC", re.sub(f"[{PRIMES}]", "'", re.sub("[{} ]", "", spelt)))


def _variable(text: Text, spelt: str, start: int) -> Iterator[Lexeme]:
    if re.fullmatch("[0-9]{1,9}", spelt):
        yield Lexeme("NUMBER", spelt, start)
        return
    if spelt[0].isdecimal():
        raise text.unexpected(start)
    if _OVERLINE in spelt:
        if len(re.findall(r"[^\W\d_]", spelt)) > 1:
            raise text.unexpected(start, "; write a negation of more than one letter with ~")
        yield Lexeme("NOT", _OVERLINE, start)
    yield Lexeme("NAME", _name(spelt.replace(_OVERLINE, "")), start)


def _greek(text: Text, command: str, start: int) -> str:
    letter = command.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if command.istitle() else 'SMALL'} LETTER {letter}")
    except KeyError:
        raise text.unexpected(start) from None


def _in_context(text: Text, signs: Sequence[Lexeme], is_answer: bool) -> Iterator[Lexeme]:
    """What a word or a line end means depends on whether an operand has just ended."""
    brackets: list[tuple[Lexeme, bool]] = []  # each with whether it follows a function's name
    previous = Lexeme("_BREAK", "", 0)
    for index, sign in enumerate(signs):
        after_operand = previous.role in _ENDS_OPERAND
        on_new_line = after_operand and not brackets and "\n" in text.text[previous.start : sign.start]
        following = signs[index + 1] if index + 1 < len(signs) else Lexeme("_BREAK", "", len(text.text))
        word = "" if sign.is_quoted else sign.text.lower()
        is_call = word in FUNCTIONS and word != "not" and following.text == "("

        if brackets and previous.role == "_OPEN" and _opens_count(text, signs, index - 2):
            sign = _bound(text, sign, signs[index - 2])
        elif sign.role == "NUMBER":
            raise text.unexpected(sign.start)
        elif _opens_count(text, signs, index):
            sign = Lexeme("COUNTING", word, sign.start)
        elif is_call and (not after_operand or (on_new_line and _has_several_arguments(signs, index + 1))):
            sign = Lexeme("CALL", FUNCTIONS[word], sign.start)
        elif word in _ALSO_NAMES and after_operand and (not on_new_line or _starts_operand(text, sign, following)):
            sign = Lexeme(_ROLES[word], word, sign.start)
        elif sign.role in ("_BREAK", "_DEFINES") and is_answer:  # `A=1; B=0` is an assignment, and no clause
            raise text.unexpected(sign.start)
        elif sign.role == "_COMMA" and is_answer and not (brackets and brackets[-1][1]):
            sign = sign._replace(role="OR")
        elif sign.role == "_OPEN":
            brackets.append((sign, previous.role in ("CALL", "COUNTING")))
            if len(brackets) > MAX_NESTING:
                raise text.error(f"brackets are nested past the limit of {MAX_NESTING}", sign.start, TooLargeError)
        elif sign.role == "_CLOSE" and (not brackets or _PARTNERS[brackets.pop()[0].text] != sign.text):
            raise text.unexpected(sign.start)

        if on_new_line and sign.role in _STARTS_OPERAND:
            yield Lexeme("_BREAK", "\n", sign.start)
        yield (previous := sign)


def _opens_count(text: Text, signs: Sequence[Lexeme], index: int) -> bool:
    """A word such as `exactly` is a variable, unless a bracket follows on its line."""
    if not 0 <= index < len(signs) - 1:
        return False
    word, bracket = signs[index : index + 2]
    is_counting = word.text.lower() in COUNTING_GATES and not word.is_quoted
    return is_counting and bracket.text == "(" and "\n" not in text.text[word.start : bracket.start]


def _bound(text: Text, sign: Lexeme, word: Lexeme) -> Lexeme:
    if sign.role == "NAME" or not sign.text.isdecimal():
        raise text.error(f"a whole number must come first, as in {word.text}(1, a, b, c)", sign.start)
    return sign._replace(role="NUMBER")


def _starts_operand(text: Text, sign: Lexeme, following: Lexeme) -> bool:
    return following.role in _STARTS_OPERAND and "\n" not in text.text[sign.start : following.start]


def _has_several_arguments(signs: Sequence[Lexeme], opening: int) -> bool:
    """At the start of a line, `or(a, b)` begins a statement, and `or (a & b)` goes on with the last one."""
    depth = 0
    for index in range(opening, len(signs)):
        role = signs[index].role
        depth += (role == "_OPEN") - (role == "_CLOSE")
        if depth == 0 or (depth, role) == (1, "_COMMA"):
            return depth == 1
    return False


def _as_known(sign: Lexeme, known: Collection[str]) -> Iterator[Lexeme]:
    if sign.role != "NAME":
        yield sign
        return
    bare = sign.text.rstrip("'")
    letters = unicodedata.normalize("NFD", bare).replace("\u0304", "")
    name = next((name for name in known if name.lower() == letters.lower()), None)
    yield sign._replace(text=name, is_quoted=True) if name else sign
    negations = len(sign.text) - len(bare) + (letters != unicodedata.normalize("NFD", bare))
    yield from [Lexeme("PRIME", "'", sign.start)] * (negations if name else 0)
