"""Text that pdflatex prints as typed, with no package but LaTeX's own."""

from __future__ import annotations

import unicodedata

from reductions.support.errors import quoted, warn


def _commands(table: str) -> dict[str, str]:
    """Read a table in which each word is a character and then the name of its command."""
    return {entry[0]: "\\" + entry[1:] for entry in table.split()}


_MATHS = _commands(
    "¬neg ∨vee ∧wedge ⊕oplus →to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇔Leftrightarrow ≡equiv ⊤top ⊥bot ∀forall "
    "∃exists ∈in ⊆subseteq ⊂subset ∪cup ∩cap ∅emptyset ≤leq ≥geq ≠neq ≈approx ±pm ×times ÷div ·cdot ⋅cdot •bullet "
    "∞infty …ldots ⊢vdash ⊨models µmu ℓell αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota "
    "κkappa λlambda μmu νnu ξxi πpi ρrho ςvarsigma σsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta "
    "ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
_MATHS |= {"ο": "o", "−": "-", "′": "'", "°": r"^\circ"}
_MATHS |= {sign: f"{{}}_{digit}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_MATHS |= {sign: f"{{}}^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_TEXT = _commands(
    "ßss øo ØO łl ŁL æae ÆAE œoe ŒOE ıi §S ¶P †dag £pounds €texteuro ©copyright ‘textquoteleft ’textquoteright "
    "“textquotedblleft ”textquotedblright –textendash —textemdash ¡textexclamdown ¿textquestiondown"
)
_TEXT |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX")) | {"\u00a0": "~"}
# These are not in the default encoding of fonts, but every LaTeX has T1 too.
_IN_T1 = _commands("þth ÞTH ðdh ÐDH đdj ĐDJ ŋng ŊNG «guillemotleft »guillemotright „quotedblbase ‚quotesinglbase")
_ACCENTS = _commands("\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030ar \u030bH \u030cv")
_ACCENTS |= _commands("\u0323d \u0326textcommabelow \u0327c \u0328k \u0331b")
_OGONEK = "\u0328"


def escaped(text: str) -> str:
    r"""A text as LaTeX. A character that pdflatex lacks is printed as its code point, with a warning.

    >>> print(escaped("¬a ∨ é"))
    \ensuremath{\neg}a \ensuremath{\vee} \'{e}
    """
    return "".join(map(_escaped_character, unicodedata.normalize("NFC", text)))


def _escaped_character(char: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", char))
    if char.isascii() and (char.isalnum() or char in " .,:;()=+/?!*@"):
        return char
    if char in "-'[]":
        return f"{{{char}}}"
    if char.isascii() and char.isprintable():
        return rf"\texttt{{\char{ord(char)}}}"  # only the typewriter font has all of ASCII
    if char in _MATHS:
        return rf"\ensuremath{{{_MATHS[char]}}}"
    if char in _TEXT:
        return f"{{{_TEXT[char]}}}"
    if char in _IN_T1:
        return _in_t1(_IN_T1[char])
    has_known_base = base.isascii() or base in _MATHS or base in _TEXT
    if marks and has_known_base and set(marks) <= _ACCENTS.keys():
        letter = _escaped_character(base)
        for mark in marks:
            letter = f"{_ACCENTS[mark]}{{{letter}}}"
        return _in_t1(letter) if _OGONEK in marks else letter
    warn(f"pdflatex has no letter {quoted(char)}, so its code point is printed; a PDF or an SVG can show it")
    return f"U+{ord(char):04X}"


def _in_t1(command: str) -> str:
    return rf"{{\fontencoding{{T1}}\selectfont{command}}}"
