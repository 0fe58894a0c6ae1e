"""Keeps on disk what depends on tiles and rules alone. Any of it may be missing or damaged, and is then made again.

It lies where the platform keeps caches, or in the folder that `REDUCTIONS_CACHE` names. An empty name turns it off.
An entry is filed under a digest of the source. If the files change while a process runs, as in an upgrade, nothing says
which code it has loaded, and so it does without the cache.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from gadgets import stamps

Value = TypeVar("Value")
_PREFIX = "version-"
_KEPT_SECONDS = 30 * 24 * 3600  # for what another version of the code has left


def digest(*parts: str | bytes) -> str:
    """The SHA-256 of some parts, in hex. Each is hashed alone first, so that their borders count."""
    hashes = (sha256(part if isinstance(part, bytes) else part.encode()).digest() for part in parts)
    return sha256(b"".join(hashes)).hexdigest()


@cache
def _version() -> str:
    """A digest of the very source, so that an edit counts too, and of PySAT's version, whose cores deductions use."""
    import pysat

    files = sorted(file for package in stamps.at_import.values() for file in package)
    return digest(pysat.__version__, *(Path(file).read_bytes() for file in files))[:16]


def folder() -> Path | None:
    """The folder of this version's entries, which may not exist yet. None if the cache is off or cannot be used."""
    import platformdirs

    try:
        root = os.environ.get("REDUCTIONS_CACHE")
        if root is None:
            root = platformdirs.user_cache_dir("reductions", appauthor=False)
        if not root:
            return None
        version = _version()
    except (RuntimeError, OSError):  # the user has no home folder, or the source has gone
        return None
    is_usable = not root.startswith("~") and stamps.is_as_loaded()
    return Path(root, _PREFIX + version) if is_usable else None


def _file(key: str) -> Path | None:
    place = folder()
    return place / digest(key) if place else None


def has(key: str) -> bool:
    """Whether there seems to be an entry for a key. It reads nothing, so the entry may yet prove damaged."""
    file = _file(key)
    return file is not None and os.access(file, os.R_OK)


def recall(key: str, kind: type[Value]) -> Value | None:
    """The value kept under a key, decoded as a `kind`. None if it is missing or damaged."""
    if file := _file(key):
        with suppress(OSError):
            checksum, _, value = file.read_bytes().partition(b"\n")
            if checksum == digest(key, value).encode():
                return msgspec.json.decode(value, type=kind)
    return None


def keep(key: str, value: object) -> None:
    """Store a value under a key, if the cache can be written.

    The file has a line with a checksum of the key and the value, and then the value as JSON.
    """
    if file := _file(key):
        with suppress(OSError):
            if not file.parent.exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                _clear_out(file.parent.parent)
            encoded = msgspec.json.encode(value)
            file.write_bytes(digest(key, encoded).encode() + b"\n" + encoded)


def remembered(key: str, kind: type[Value], make: Callable[[], Value]) -> Value:
    """The value kept under a key. If there is none, it is made and kept."""
    value = recall(key, kind)
    if value is None:
        value = make()
        keep(key, value)
    return value


def _clear_out(root: Path) -> None:
    """Delete the folders of versions that have had no new entry for long."""
    for other in root.glob(_PREFIX + "[0-9a-f]" * len(_version())):
        if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
            shutil.rmtree(other)
