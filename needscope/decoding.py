"""Reads a user's text file, whatever program saved it."""

from pathlib import Path

import chardet
from w3lib.encoding import html_to_unicode

from needscope.errors import NeedscopeError

ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "gb18030",
    "big5hkscs",
    "cp1252",
)


def checked_encoding(name: str) -> str:
    try:
        b" ".decode(name, "replace")
    except LookupError:
        raise ValueError(f"{name} is not an encoding. Examples: utf-8, gb18030, big5, cp1252") from None
    return name


def _detected(data: bytes) -> str | None:
    return chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1, compat_names=False)["encoding"]


def page_text(data: bytes, encoding: str | None = None, content_type: str | None = None) -> str:
    """A page as a browser reads it, except that UTF-8 outranks the label that a re-saved page still carries."""
    encoding = encoding or ("utf-8" if _detected(data) == "utf-8" else None)
    return (
        data.decode(encoding, "replace").removeprefix("\ufeff") if encoding else html_to_unicode(content_type, data)[1]
    )


def read_text(path: Path, encoding: str | None = None) -> tuple[str, str]:
    try:
        return decode(str(path), path.read_bytes(), encoding)
    except OSError as error:
        raise NeedscopeError(f"{path}: {error.strerror}.") from None


def decode(name: str, data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text and the name of its encoding."""
    encoding = encoding or _detected(data)
    if encoding is None:
        raise NeedscopeError(f"{name}: this is not a text file. Save it as CSV, Excel, JSON or Parquet.")
    try:
        return data.decode(encoding).removeprefix(
            "\ufeff"
        ), "ascii" if data.isascii() and b"\0" not in data else encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise NeedscopeError(
            f"{name}, line {line}: these bytes are not {encoding}. "
            "Save the file as UTF-8, or import it with --encoding."
        ) from None
