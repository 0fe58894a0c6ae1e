"""What the readers of text share: loading a lark grammar, and tidying the text."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lark import Lark

# Word processors and PDFs turn a hyphen into any of these, and leave invisible characters behind.
_PLAIN = str.maketrans(dict.fromkeys("−–—‐‑‒﹣－", "-") | dict.fromkeys("\u200b\u2060\ufeff", " "))


@cache
def parser(name: str) -> Lark:
    """The LALR parser for the grammar NAME.lark in this folder."""
    from lark import Lark

    return Lark(files(__package__).joinpath(f"{name}.lark").read_text(encoding="utf-8"), parser="lalr")


def plain(text: str) -> str:
    """The text with plain minus signs. Its length stays, so columns still match what the user sees."""
    return text.translate(_PLAIN)


def word_at(text: str, position: int) -> str:
    """The text from a position to the end of its word, for a message."""
    return next(iter(text[position : position + 80].split()), "")
