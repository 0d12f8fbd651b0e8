"""A folder of trained models, each with its summary, under the fingerprint of all that it was made from."""

import json
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pyarrow as pa

from needscope.errors import NeedscopeError
from needscope.learning.storage import load_model, save_model

Rows = list[dict[str, Any]]

MODEL_FILE, SUMMARY_FILE = "model.npz", "summary.json"
_HELD_OUT = {"predicted": pa.list_(pa.string()), "probability": pa.float64()}
# A row per task.
SUMMARY = pa.schema(
    {
        "task": pa.string(),
        "applies_to": pa.string(),
        "fingerprint": pa.string(),
        "is_chosen": pa.bool_(),
        "shares": pa.list_(pa.struct({"member": pa.string(), "share": pa.float64()})),
        "training_posts": pa.int64(),
        "user_labels": pa.int64(),
        "gcn_epochs": pa.int64(),
        "held_out": pa.list_(pa.struct(dict.fromkeys(["source", "post_id", "model"], pa.string()) | _HELD_OUT)),
    }
)


class ModelStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, Any] = {}

    def __contains__(self, fingerprint: str) -> bool:
        return (self.folder / fingerprint).exists()

    def add(self, fingerprint: str, model: object, summary: Rows) -> None:
        draft = self.folder / f"{fingerprint}.draft"
        draft.mkdir(parents=True, exist_ok=True)
        save_model(model, draft / MODEL_FILE)
        (draft / SUMMARY_FILE).write_text(json.dumps(summary), encoding="ascii")
        draft.rename(self.folder / fingerprint)

    def summary(self, fingerprint: str) -> Rows:
        rows = json.loads((self.folder / fingerprint / SUMMARY_FILE).read_bytes())
        return [row | {"fingerprint": fingerprint} for row in rows]

    def model(self, fingerprint: str) -> Any:
        if fingerprint not in self._loaded:
            if fingerprint not in self:
                raise NeedscopeError(f"{self.folder / fingerprint} is missing. Run a whole build, which trains it.")
            self._loaded[fingerprint] = load_model(self.folder / fingerprint / MODEL_FILE)
        return self._loaded[fingerprint]

    def keep_only(self, fingerprints: Collection[str]) -> None:
        for folder in self.folder.glob("*"):
            if folder.name not in fingerprints:
                shutil.rmtree(folder, ignore_errors=True)
