"""Hashes that change whenever a stored result would."""

import hashlib
import json
from importlib.metadata import version

from needscope.workspace import PACKAGE


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def code_fingerprint(subpackage: str, *libraries: str) -> str:
    sources = [path.read_text(encoding="utf-8") for path in sorted((PACKAGE / subpackage).glob("*.py"))]
    return fingerprint(sources, [version(library) for library in libraries])
