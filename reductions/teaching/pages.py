"""Puts a page together from its template, its styles, its scripts and its data."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from reductions.formats.pictures.key import KeyEntry
from reductions.formats.pictures.svg import UNIT, fragment

_SHARED_SCRIPTS = ("dom.js", "rulers.js", "viewport.js")
PLAY_SCRIPTS = ("checker.js", "areas.js", "signal.js", "work.js", "hints.js", "play.js")


def with_id(data: Mapping[str, Any]) -> dict[str, Any]:
    """A board's data, with a hash of it added as `id`.

    The browser keeps a reader's work under the id, so work on one board never shows on another.
    """
    return {**data, "id": sha256(json.dumps(data).encode()).hexdigest()[:16]}


def filled_page(
    name: str, texts: Mapping[str, str], markup: Mapping[str, str], data: Mapping[str, Any], scripts: Sequence[str]
) -> str:
    """One HTML file that needs no other.

    Args:
        name: of the template and its style sheet in `page/`, without the suffix.
        texts: plain text for the template's placeholders. It is escaped here.
        markup: HTML for the other placeholders.
        data: what the scripts read, as JSON.
        scripts: the files in `page/` that follow the shared scripts.
    """

    def joined(*names: str) -> str:
        return "\n".join((files(__package__) / "page" / file).read_text("utf-8") for file in names)

    return Template(joined(f"{name}.html")).substitute(
        {**markup, **{key: escape(text) for key, text in texts.items()}},
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),  # or a "</script>" in it would end it
        style=joined("common.css", f"{name}.css"),
        script=joined(*_SHARED_SCRIPTS, *scripts),
    )


def key_markup(entries: Iterable[KeyEntry]) -> str:
    """A picture's key as HTML list items. A sample is its shapes alone, so that it takes no ids."""
    sample = f'<svg viewBox="0 0 {UNIT} {UNIT}" aria-hidden="true">{{}}</svg>'
    items = (f"<li>{sample.format(fragment(entry.sample.items))}{escape(entry.text)}</li>" for entry in entries)
    return "".join(items)
