"""What every classifier learns from, and the probabilities that it gives back."""

import numpy as np
from scipy.special import expit, softmax

UNLABELLED = -1


def is_labelled(y: np.ndarray) -> np.ndarray:
    """`y` holds a class per row or, for a multi-label task, a 0/1 row; -1 marks an unlabelled row."""
    return (y[:, 0] if y.ndim == 2 else y) != UNLABELLED


def as_indicators(y: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A 0/1 matrix with a column per class."""
    return (y == 1 if y.ndim == 2 else y[:, None] == classes).astype(np.float32)


def decide(probabilities: np.ndarray, multi_label: bool) -> np.ndarray:
    return (probabilities >= 0.5).astype(int) if multi_label else probabilities.argmax(axis=1)


def classes_of(y: np.ndarray) -> np.ndarray:
    return np.arange(y.shape[1]) if y.ndim == 2 else np.unique(y[y != UNLABELLED])


def to_probabilities(logits: np.ndarray, multi_label: bool) -> np.ndarray:
    if not logits.shape[1]:  # The model saw no label.
        return logits
    return expit(logits) if multi_label else softmax(logits, axis=1)


def in_columns(probabilities: np.ndarray, classes: np.ndarray, label_count: int) -> np.ndarray:
    """A column for every label of the task, with 0 for those that the model never saw."""
    full = np.zeros((len(probabilities), label_count))
    full[:, classes] = probabilities
    return full
