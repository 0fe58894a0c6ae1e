"""Tells whether a package's source files have been touched, without reading them."""

from __future__ import annotations

import os

Signatures = dict[str, tuple[int, ...]]


def signatures_of(folder: str) -> Signatures:
    """For each Python file below a folder, numbers that change whenever the file is written or replaced."""
    stamps: Signatures = {}
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.endswith(".py"):
                    status = entry.stat()
                    stamps[entry.path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
                elif entry.name != "__pycache__" and entry.is_dir():
                    stamps |= signatures_of(entry.path)
    except OSError:  # an upgrade is under way, or the package lies in an archive
        return {}
    return stamps


at_import: dict[str, Signatures] = {}
"""For each package's folder, the stamps from before the first of its modules was loaded."""


def note_import(init_file: str) -> None:
    """Record the stamps of the package that has this `__init__.py`, unless they are recorded already."""
    folder = os.path.dirname(init_file)  # noqa: PTH120 (pathlib would slow every start)
    at_import.setdefault(folder, signatures_of(folder))


def is_as_loaded() -> bool:
    """Whether all loaded modules, and all that may yet be loaded, come from the files that are on disk now."""
    return all(stamps and signatures_of(folder) == stamps for folder, stamps in at_import.items())
