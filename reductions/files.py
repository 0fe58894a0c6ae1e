"""The one door for files: bytes become text here, and output is written whole or not at all."""

from __future__ import annotations

import importlib
import io
import json
import lzma
import os
import sys
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from reductions.errors import InputError, TooLargeError

FilePath = str | os.PathLike[str]
MIB = 1 << 20
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\x00": "lzma"}


def source_name(path: FilePath) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def is_file(text: str) -> bool:
    """Whether an argument names something to read. An argument may be too long to be a path at all."""
    return text == "-" or os.path.exists(text)  # noqa: PTH110 (Path.exists raises on a long name)


def read_text(path: FilePath, limit: int) -> str:
    """The text of a file or of `-`, unpacked and decoded, with Unix line ends. `limit` is in bytes."""
    source = source_name(path)
    try:
        if path == "-":
            data = _read_at_most(sys.stdin.buffer, limit, source)
        else:
            with Path(path).open("rb") as file:
                data = _read_at_most(file, limit, source)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", source) from None
    text = _decode(_unpack(data, limit, source))
    if "\0" in text:
        raise InputError("this is not a text file (gzip, bzip2 and xz are the archives that can be read)", source)
    if not text.strip():
        raise InputError("the file is empty", source)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _read_at_most(file: IO[bytes], limit: int, source: str) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(4 * MIB):
        size += len(chunk)
        if size > limit:
            raise TooLargeError(f"the text is over the size limit of {limit // MIB:,} MiB", source)
        chunks.append(chunk)
    return b"".join(chunks)


def _unpack(data: bytes, limit: int, source: str) -> bytes:
    for magic, module in _COMPRESSORS.items():
        if data.startswith(magic):
            try:
                with importlib.import_module(module).open(io.BytesIO(data)) as file:
                    return _read_at_most(file, limit, source)
            except (OSError, EOFError, lzma.LZMAError, zlib.error):
                raise InputError("the compressed file is damaged or cut short", source) from None
    return data


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write_files(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """Write every file beside its place first, and move them in only when all are complete."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, chunks in contents.items():
            if path.is_dir():
                raise InputError("cannot write it: it is a folder", str(path))
            target = path.resolve()
            # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
            direct = path.exists() and not path.is_file()
            if not direct:
                drafts[target] = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
            with (path if direct else drafts[target]).open("wb") as file:
                file.writelines(chunks)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
