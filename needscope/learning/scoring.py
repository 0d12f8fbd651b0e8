"""Scores posts with a trained classifier."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

if TYPE_CHECKING:
    from needscope.learning.blend import BlendedClassifier

SCORE = pa.struct({"task": pa.string(), "label": pa.string(), "probability": pa.float64()})
SCORED = pa.schema({"scores": pa.list_(SCORE)})


def settled(probabilities: np.ndarray) -> np.ndarray:
    """Rounding makes a post's scores the same in whichever batch it is scored."""
    return probabilities.astype(np.float64).round(6).clip(0, 1)


def score_posts(classifier: "BlendedClassifier", posts: pa.Table) -> pa.Table:
    """For each post, every label of every task in the classifier's family."""
    by_task = classifier.predict_proba(posts)
    tasks, labels = zip(*((task.name, label) for task in classifier.tasks for label in task.labels), strict=True)
    columns = np.tile(np.arange(len(labels)), len(posts))
    probabilities = settled(np.hstack(list(by_task.values()))).ravel()
    scores = pa.StructArray.from_arrays(
        [pa.array(tasks).take(columns), pa.array(labels).take(columns), probabilities], fields=list(SCORE)
    )
    offsets = np.arange(len(posts) + 1, dtype=np.int32) * len(labels)
    return pa.table([pa.ListArray.from_arrays(offsets, scores)], schema=SCORED)
