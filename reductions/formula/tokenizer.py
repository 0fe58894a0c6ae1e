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
"""For each role of a token, the ways to write it, with spaces between them."""
TRUE_SIGNS = ("1", "⊤", "true", r"\top")
FUNCTIONS = {name: name for name in ("not", "and", "nand", "xor", "xnor", "or", "nor", "implies", "iff", "ite", "buf")}
FUNCTIONS |= {"equivalent": "iff", "buff": "buf"}
"""The gate for each word that can be called, as in nand(a, b)."""

_ROLES = {sign: role for role, signs in SPELLINGS.items() for sign in signs.split()}
_OPERATORS_OR_NAMES = ("v", "nand", "nor", "xnor")
_STARTS_OPERAND = ("NAME", "CONSTANT", "CALL", "COUNTING", "NOT", "_OPEN")
_ENDS_OPERAND = ("NAME", "CONSTANT", "PRIME", "_CLOSE")
_PARTNERS = dict(zip("([{", ")]}"))
_OVERLINE = "\u0305"
MACRON = "\u0304"
_SUBSCRIPT = r"_\{[\w, ]+\}"
_SYMBOLS = [sign for sign in _ROLES if not sign[-1].isalnum()]
_SIGNS = "|".join(map(re.escape, sorted(_SYMBOLS, key=len, reverse=True)))  # the longest match wins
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
    """One token of an expression: a name, an operator, a constant or a bracket."""

    role: str  # a terminal of expression.lark
    text: str  # a name as it is kept, and any other token in small letters
    start: int  # its position in the text
    is_quoted: bool = False  # a name that cannot be taken for anything else


class SourceText(NamedTuple):
    """An expression, with the name by which its messages call it."""

    text: str
    source: str

    def error(self, cause: str, position: int, kind: type[InputError] = InputError) -> InputError:
        """An error at a position in the text. It names the line only if there are several."""
        line = self.text.count("\n", 0, position) + 1 if "\n" in self.text.strip() else 0
        column = position - self.text.rfind("\n", 0, position)
        return kind(cause, self.source, line, column)

    def unexpected(self, position: int, hint: str = "") -> InputError:
        return self.error(f"did not expect {quoted(word_at(self.text, position))}{hint}", position)


def tokenize(text: SourceText, known: Collection[str] = ()) -> list[Lexeme]:
    """The tokens of an expression, each in the role that its place gives it.

    A student's answer comes with the `known` names of its question. Their case is then free, a prime negates, and a
    comma means or.
    """
    tokens = list(_in_context(text, list(_scan(text)), is_answer=bool(known)))
    return [part for token in tokens for part in _as_known(token, known)] if known else tokens


def _scan(text: SourceText) -> Iterator[Lexeme]:
    """The first pass: cut the text into tokens, with no regard to their neighbours."""
    chars = plain(text.text)
    position = 0
    while position < len(chars):
        found = _LEXEME.match(chars, position)
        if not found:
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
            if word in _ROLES and word not in _OPERATORS_OR_NAMES:
                position = found.end("word")  # a keyword has no index or prime, so its tail is read again
                yield Lexeme(_ROLES[word], word, start)
            else:
                yield from _variable(text, found[0], start)
        elif found[0].lower() in _ROLES:
            yield Lexeme(_ROLES[found[0].lower()], found[0].lower(), start)
        elif found["command"]:
            letter = _greek(text, found["command"][1:], start)
            yield Lexeme("NAME", _name(letter + (found["index"] or "")), start)


def _name(spelt: str) -> str:
    """The one spelling of a name that is kept: `x_{12}` is `x_12`, and `x[1, 2]` is `x[1,2]`."""
    return unicodedata.normalize("NFC", re.sub(f"[{PRIMES}]", "'", re.sub("[{} ]", "", spelt)))


def _variable(text: SourceText, spelt: str, start: int) -> Iterator[Lexeme]:
    """The tokens of a word that is no keyword: a number, or a name, after a NOT if it is overlined."""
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


def _greek(text: SourceText, command: str, start: int) -> str:
    """The Greek letter that a LaTeX command stands for, such as φ for `varphi`."""
    letter = command.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if command.istitle() else 'SMALL'} LETTER {letter}")
    except KeyError:
        raise text.unexpected(start) from None


def _in_context(text: SourceText, tokens: Sequence[Lexeme], is_answer: bool) -> Iterator[Lexeme]:
    """The second pass: settle the roles that depend on the neighbours, match brackets, and end statements.

    What a word or a line end means depends on whether an operand has just ended.
    In `v v w` the first v is a name, and the second an or.
    """
    brackets: list[tuple[Lexeme, bool]] = []  # each with whether it follows a function's name
    previous = Lexeme("_BREAK", "", 0)
    for index, token in enumerate(tokens):
        after_operand = previous.role in _ENDS_OPERAND
        on_new_line = after_operand and not brackets and "\n" in text.text[previous.start : token.start]
        following = tokens[index + 1] if index + 1 < len(tokens) else Lexeme("_BREAK", "", len(text.text))
        word = "" if token.is_quoted else token.text.lower()
        is_call = word in FUNCTIONS and word != "not" and following.text == "("
        may_be_operator = word in _OPERATORS_OR_NAMES and after_operand

        if brackets and previous.role == "_OPEN" and _opens_count(text, tokens, index - 2):
            token = _bound(text, token, tokens[index - 2])
        elif token.role == "NUMBER":
            raise text.unexpected(token.start)
        elif _opens_count(text, tokens, index):
            token = Lexeme("COUNTING", word, token.start)
        elif is_call and (not after_operand or (on_new_line and _has_several_arguments(tokens, index + 1))):
            token = Lexeme("CALL", FUNCTIONS[word], token.start)
        elif may_be_operator and (not on_new_line or _starts_operand(text, token, following)):
            token = Lexeme(_ROLES[word], word, token.start)
        elif token.role in ("_BREAK", "_DEFINES") and is_answer:  # `A=1; B=0` is an assignment, and no clause
            raise text.unexpected(token.start)
        elif token.role == "_COMMA" and is_answer:
            is_in_call = brackets and brackets[-1][1]
            if not is_in_call:
                token = token._replace(role="OR")
        elif token.role == "_OPEN":
            brackets.append((token, previous.role in ("CALL", "COUNTING")))
            if len(brackets) > MAX_NESTING:
                raise text.error(f"brackets are nested past the limit of {MAX_NESTING}", token.start, TooLargeError)
        elif token.role == "_CLOSE":
            if not brackets:
                raise text.unexpected(token.start)
            opening, _ = brackets.pop()
            if _PARTNERS[opening.text] != token.text:
                raise text.unexpected(token.start)

        if on_new_line and token.role in _STARTS_OPERAND:
            yield Lexeme("_BREAK", "\n", token.start)
        yield token
        previous = token


def _opens_count(text: SourceText, tokens: Sequence[Lexeme], index: int) -> bool:
    """Whether a counting gate starts here. A word such as `exactly` is a name, unless ( follows on its line."""
    if not 0 <= index < len(tokens) - 1:
        return False
    word, bracket = tokens[index : index + 2]
    is_counting = word.text.lower() in COUNTING_GATES and not word.is_quoted
    return is_counting and bracket.text == "(" and "\n" not in text.text[word.start : bracket.start]


def _bound(text: SourceText, token: Lexeme, word: Lexeme) -> Lexeme:
    """The first argument of a counting gate as a NUMBER. The first pass takes 0 and 1 for constants."""
    if token.role == "NAME" or not token.text.isdecimal():
        raise text.error(f"a whole number must come first, as in {word.text}(1, a, b, c)", token.start)
    return token._replace(role="NUMBER")


def _starts_operand(text: SourceText, token: Lexeme, following: Lexeme) -> bool:
    """Whether `following` starts an operand, on the same line as the token before it."""
    return following.role in _STARTS_OPERAND and "\n" not in text.text[token.start : following.start]


def _has_several_arguments(tokens: Sequence[Lexeme], opening: int) -> bool:
    """Whether the bracket at `opening` has a comma directly in it.

    At the start of a line, `or(a, b)` begins a statement, and `or (a & b)` goes on with the last one.
    """
    depth = 0
    for index in range(opening, len(tokens)):
        role = tokens[index].role
        if role == "_OPEN":
            depth += 1
        elif role == "_CLOSE":
            depth -= 1
        if depth == 0:
            return False
        if depth == 1 and role == "_COMMA":
            return True
    return False


def _as_known(token: Lexeme, known: Collection[str]) -> Iterator[Lexeme]:
    """Respell a name as the known one that it means, with a PRIME token for each of its primes and for a bar."""
    if token.role != "NAME":
        yield token
        return
    unprimed = token.text.rstrip("'")
    decomposed = unicodedata.normalize("NFD", unprimed)
    letters = decomposed.replace(MACRON, "")
    name = next((name for name in known if name.lower() == letters.lower()), None)
    if not name:
        yield token
        return
    yield token._replace(text=name, is_quoted=True)
    negations = len(token.text) - len(unprimed)
    if MACRON in decomposed:
        negations += 1
    for _ in range(negations):
        yield Lexeme("PRIME", "'", token.start)
