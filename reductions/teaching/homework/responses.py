"""Takes off what quiz tools wrap round a student's answer."""

from __future__ import annotations

import re
from html.parser import HTMLParser

from reductions.support.errors import printable

_RICH_TEXT = re.compile(r"<(p|div|span)\b[^<>]*>.*</\1>", re.IGNORECASE)
_CLOZE_PART = re.compile(r"(?:^|; )part [0-9]+:", re.IGNORECASE)


class _PlainText(HTMLParser):
    """Collects the text of some HTML, with a space where a block or a line begins."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "br", "div", "li"):
            self.pieces.append(" ")


def as_typed(response: str) -> str:
    """What the student typed, given a quiz tool's export of it.

    Canvas's editor adds markup, and Moodle numbers the gaps of a cloze question.

    >>> as_typed("<p>A &amp; <b>B</b></p>"), as_typed("part 1: 0; part 2: 1")
    ('A & B', '0, 1')
    """
    if _RICH_TEXT.fullmatch(response):
        parser = _PlainText()
        parser.feed(response)
        parser.close()
        return printable(" ".join("".join(parser.pieces).split()))
    if _CLOZE_PART.match(response):
        return ", ".join(filter(None, map(str.strip, _CLOZE_PART.split(response))))
    return response
