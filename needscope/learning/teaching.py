"""Provisional labels for a corpus, from the rules and the starter examples, giving way to a user's labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from needscope.learning.linear import LinearSVM
from needscope.learning.targets import UNLABELLED, as_indicators, in_columns, is_labelled

CONFIDENT = 0.85
STARTER_WEIGHT = 2.0
USER_WEIGHT = 3.0
# With this many labels from the user, provisional labels and starter examples count half.
HALF_WEIGHT_LABELS = 200
# How many of the user's labels it takes to overturn what a rule's label means.
RULE_TRUST = 5.0


@dataclass(frozen=True)
class Lesson:
    y: np.ndarray
    weight: np.ndarray
    # Row i: what the user calls the posts that the rules call i.
    translation: np.ndarray


def teach(rules: np.ndarray, features: sparse.csr_array, starters: np.ndarray, given: np.ndarray, seed: int) -> Lesson:
    """`rules` holds probabilities; `starters` and `given` hold a class per row, or -1."""
    label_count = rules.shape[1]
    is_starter, is_given = is_labelled(starters), is_labelled(given)
    belief = rules
    if is_starter.any():  # The examples know wordings that no rule lists, and the rules are surer of theirs.
        model = LinearSVM(C=0.5, random_state=seed).fit(features, starters)
        belief = rules * (in_columns(model.predict_proba(features), model.classes_, label_count) + 1e-6)
        belief /= belief.sum(axis=1, keepdims=True)
    agreement = rules[is_given].T @ as_indicators(given[is_given], np.arange(label_count))
    agreement += RULE_TRUST * np.eye(label_count)
    translation = agreement / agreement.sum(axis=1, keepdims=True)

    confidence = belief.max(axis=1)
    provisional = np.where(confidence >= min(CONFIDENT, confidence.max()), belief.argmax(axis=1), UNLABELLED)
    y = np.where(is_starter, starters, provisional)
    y = np.where(is_labelled(y), translation.argmax(axis=1)[y], UNLABELLED)
    weight = np.where(is_starter, STARTER_WEIGHT, confidence) / (1 + is_given.sum() / HALF_WEIGHT_LABELS)
    return Lesson(np.where(is_given, given, y), np.where(is_given, USER_WEIGHT, weight), translation)
