"""Stores a fitted classifier as arrays and JSON. Loading one runs no code from the file, as pickle would."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from needscope.learning.blend import BlendedClassifier
from needscope.learning.features import PostFeatures
from needscope.learning.linear import LinearSVM, NaiveBayes
from needscope.learning.tasks import LearningTask
from needscope.learning.text_gcn import TextGCN
from needscope.learning.text_graph import TextGraph

STORED_CLASSES = {
    kind.__name__: kind
    for kind in (BlendedClassifier, LearningTask, LinearSVM, NaiveBayes, PostFeatures, TextGCN, TextGraph)
}


def save_classifier(classifier: BlendedClassifier, path: Path) -> None:
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            arrays[name := str(len(arrays))] = value
            return {"$array": name}
        return {"$class": type(value).__name__, "$state": vars(value)}

    structure = json.dumps(classifier, default=encode).encode()
    np.savez(path, allow_pickle=False, structure=np.frombuffer(structure, np.uint8), **arrays)


def load_classifier(path: Path) -> BlendedClassifier:
    with np.load(path, allow_pickle=False) as arrays:

        def decode(fields: dict[str, Any]) -> Any:
            if fields.keys() == {"$array"}:
                return arrays[fields["$array"]]
            if fields.keys() == {"$class", "$state"}:
                instance = object.__new__(STORED_CLASSES[fields["$class"]])
                vars(instance).update(fields["$state"])
                return instance
            return fields

        classifier: BlendedClassifier = json.loads(arrays["structure"].tobytes(), object_hook=decode)
        return classifier
