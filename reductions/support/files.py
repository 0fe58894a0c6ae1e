"""The one door for files: bytes become text here, and output is written whole or not at all."""

from __future__ import annotations

import codecs
import importlib
import io
import lzma
import os
import re
import shutil
import sys
import warnings
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO

from reductions.support.errors import InputError, TooLargeError, WrongTypeError, located, quoted, require_type

FilePath = str | os.PathLike[str]
MIB = 1 << 20
_UNICODE = ("utf-8", "utf-8-sig", *(f"utf-{n}{order}" for n in (16, 32) for order in ("", "-le", "-be")))
_BINARY_AIGER = re.compile(rb"aig( [0-9]+){5}")
_NOT_TEXT = "this is not a text file (gzip, bzip2 and xz are the archives that can be read)"
_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\x00": "lzma"}


def require_path(path: object) -> None:
    """Raise `WrongTypeError` unless a value can be a file's path."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise WrongTypeError(f"expected the path of a file, not {quoted(repr(path), 40)[1:-1]}")


def source_name(path: FilePath) -> str:
    """What messages call a file, or `-`."""
    return "standard input" if path == "-" else os.fspath(path)


def is_file(text: str) -> bool:
    """Whether an argument names something to read. An argument may be too long to be a path at all."""
    return text == "-" or os.path.exists(text)  # noqa: PTH110 (Path.exists raises on a long name)


def read_text(path: FilePath, limit: int, encoding: str | None = None) -> str:
    """The text of a file, unpacked and decoded, with Unix line ends.

    Args:
        path: the file, or `-` for standard input.
        limit: the most bytes that it may have, before and after unpacking.
        encoding: that of a file that is not Unicode. Without it, Windows-1252 is assumed, with a warning.

    Raises:
        InputError: if the file cannot be read, is empty, or is not text; as a `TooLargeError` if it is over the limit.
    """
    require_path(path)
    source = source_name(path)
    try:
        if path == "-":
            if sys.stdin is None:
                raise InputError("cannot read it: it is closed", source)
            data = _read_at_most(sys.stdin.buffer, limit, source)
        else:
            with Path(path).open("rb") as file:
                data = _read_at_most(file, limit, source)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", source) from None
    return text_of(data, limit, source, encoding)


def text_of(data: bytes, limit: int, source: str, encoding: str | None = None) -> str:
    """The text in a file's bytes, unpacked and decoded as `read_text` does. `source` names the file in messages."""
    data = _unpack(data, limit, source)
    if _BINARY_AIGER.match(data):
        raise InputError("this is binary AIGER; give the circuit as .bench, which ABC's write_bench makes", source)
    text = _decode(data, encoding, source)
    if "\0" in text:
        raise InputError(_NOT_TEXT, source)
    if not text.strip():
        raise InputError("the file is empty", source)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _read_at_most(file: IO[bytes], limit: int, source: str) -> bytes:
    chunks = []
    size = 0
    while chunk := file.read(4 * MIB):
        size += len(chunk)
        if size > limit:
            most = f"{limit // MIB:,} MiB" if limit >= MIB else f"{limit // 1024} KiB"
            raise TooLargeError(f"the text is over the size limit of {most}", source)
        chunks.append(chunk)
    return b"".join(chunks)


def _unpack(data: bytes, limit: int, source: str) -> bytes:
    """The contents of a gzip, bzip2 or xz archive. Any other data stays as it is."""
    for magic, module in _COMPRESSORS.items():
        if data.startswith(magic):
            try:
                with importlib.import_module(module).open(io.BytesIO(data)) as file:
                    return _read_at_most(file, limit, source)
            except (OSError, EOFError, lzma.LZMAError, zlib.error):
                raise InputError("the compressed file is damaged or cut short", source) from None
    return data


def _decode(data: bytes, encoding: str | None, source: str) -> str:
    """Decode bytes as the kind of Unicode that they seem to be, or else by `encoding`."""
    import chardet

    otherwise = "cp1252" if encoding is None else encoding
    _require_encoding(otherwise)
    # Without a line end after it, a last byte such as ë would pass for the start of a character of UTF-8.
    ended = data if b"\0" in data else data + b"\n"
    unicode = chardet.detect(ended, include_encodings=_UNICODE, no_match_encoding=None, max_bytes=len(ended) + 1)
    name = unicode["encoding"] or otherwise
    advice = "--encoding names another, such as cp1250 or mac-roman"
    try:
        text = data.decode(name)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        if b"\0" in data:
            raise InputError(_NOT_TEXT, source) from None
        raise InputError(f"this is neither Unicode nor {otherwise}", source, line, advice=f"; {advice}") from None
    if not unicode["encoding"] and not data.isascii() and "\0" not in text:
        if (mark := data.find(codecs.BOM_UTF8)) >= 0:
            cause = "a part in UTF-8 starts here, and other lines are not; if files were joined, give each by itself"
            raise InputError(cause, source, data.count(b"\n", 0, mark) + 1)
        if encoding is None:
            message = located(f"it is not Unicode, so Windows-1252 is assumed; {advice}", source)
            warnings.warn(message, UnicodeWarning, stacklevel=3)
    return text


def _require_encoding(encoding: str) -> None:
    require_type(encoding, str, "the encoding")
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"{quoted(encoding)} is not an encoding, as utf-8, cp1250 and mac-roman are") from None


def refuse_to_replace(paths: Iterable[Path], force: bool) -> None:
    """Raise `InputError` if one of the files exists, unless `force` is given.

    This is for files whose names we made up. The user may not know that they are at stake.
    """
    if force:
        return
    for path in paths:
        if os.path.lexists(path):
            raise InputError("it exists, and is not replaced without --force", str(path))


def write_files(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """Write files, each from its chunks of bytes. They are drafted beside their places, and moved in when all are done.

    Raises:
        InputError: if one cannot be written. No draft is left behind.
    """
    drafts: dict[Path, Path] = {}
    path = Path()  # the file in hand, for the message
    try:
        for path, chunks in contents.items():
            if path.is_dir():
                raise InputError("cannot write it: it is a folder", str(path))
            target = path.resolve()
            # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
            direct = path.exists() and not path.is_file()
            if not direct:
                drafts[target] = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
            destination = path if direct else drafts[target]
            with destination.open("wb") as file:
                if not direct and target.exists():
                    shutil.copymode(target, drafts[target])
                file.writelines(chunks)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
