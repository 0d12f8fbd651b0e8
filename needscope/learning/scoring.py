"""Scores posts with the stored classifiers."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from needscope.errors import NeedscopeError
from needscope.learning.training import CLASSIFIER_FILE

if TYPE_CHECKING:
    from needscope.learning.blend import BlendedClassifier

SCORE = pa.struct({"task": pa.string(), "label": pa.string(), "probability": pa.float64()})
SCORED = pa.schema({"scores": pa.list_(SCORE)})


class Scorer:
    def __init__(self, store: Path) -> None:
        self.store = store
        self._classifier = cache(self._load)

    def score(self, fingerprint: str, posts: pa.Table) -> pa.Table:
        """For each post, every label of every task in the classifier's family."""
        classifier = self._classifier(fingerprint)
        by_task = classifier.predict_proba(posts)
        tasks, labels = zip(*((task.name, label) for task in classifier.tasks for label in task.labels), strict=True)
        columns = np.tile(np.arange(len(labels)), len(posts))
        # Rounding makes a post's scores the same in whichever batch it is scored.
        probabilities = np.hstack(list(by_task.values())).round(6).clip(0, 1).ravel()
        scores = pa.StructArray.from_arrays(
            [pa.array(tasks).take(columns), pa.array(labels).take(columns), probabilities], fields=list(SCORE)
        )
        offsets = np.arange(len(posts) + 1, dtype=np.int32) * len(labels)
        return pa.table([pa.ListArray.from_arrays(offsets, scores)], schema=SCORED)

    def _load(self, fingerprint: str) -> "BlendedClassifier":
        from needscope.learning.storage import load_classifier

        path = self.store / fingerprint / CLASSIFIER_FILE
        if not path.exists():
            raise NeedscopeError(f"{path} is missing. Run a whole build, which trains it again.")
        return load_classifier(path)
