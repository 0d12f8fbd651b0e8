"""The workspace's secret key, and the pseudonyms and ids made with it."""

import hashlib
import json
import os
import secrets
import unicodedata
from collections.abc import Collection
from typing import Self

from needscope.errors import NeedscopeError
from needscope.workspace import Workspace


class Key:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self.fingerprint = self.digest("fingerprint")

    @classmethod
    def load(cls, workspace: Workspace, used_fingerprints: Collection[str]) -> Self:
        """The key that the landed batches were made with. It is made only while there are none."""
        path = workspace.key_file
        if not path.exists() and not used_fingerprints:
            draft = path.with_suffix(".new")
            draft.touch(mode=0o600)
            with draft.open("w", encoding="ascii") as file:
                print(secrets.token_hex(32), file=file, flush=True)
                os.fsync(file.fileno())
            draft.replace(path)
        key = cls(path.read_bytes().strip()[:64]) if path.exists() else None
        if key is None or not key._secret or set(used_fingerprints) - {key.fingerprint}:
            raise NeedscopeError(
                f"{path} is {'not the key that the posts in landing/ were imported with' if key else 'missing'}. "
                "Restore it from your backup: with another key, no author or post would be recognised again."
            )
        return key

    def digest(self, *parts: object) -> str:
        message = json.dumps(parts, default=str).encode()
        return hashlib.blake2b(message, key=self._secret, digest_size=8).hexdigest()

    def pseudonym(self, source: str, name: str) -> str:
        """The same for one name throughout a source, and unrelated between sources."""
        return "u_" + self.digest("author", source, unicodedata.normalize("NFKC", name).casefold())

    def text_key(self, text: str) -> str:
        """Recognises a text as it was before masking, whatever its spacing, width and letter case."""
        letters = "".join(unicodedata.normalize("NFKC", text).casefold().split())
        return self.digest("text", letters) if letters else ""
