"""Logistic regression that starts from a given score, so that a few labels bend it and many replace it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.base import BaseEstimator

from needscope.learning.features import TfIdf
from needscope.learning.pooling import anchored_logistic

# The standard deviations of the Gaussian priors: on the intercept, on the change in the given score's slope, on the
# weight of a standardised measure, and on that of a word in a row of length 1.
INTERCEPT_SCALE, SLOPE_SCALE, MEASURE_SCALE, WORD_SCALE = 1.0, 0.25, 0.15, 0.7
# A measure that barely varies among the labelled rows must not count wildly elsewhere.
LEAST_SPREAD = 0.25
# A user who marks mostly influences has not said that most triples are. So it takes some labels of each kind to learn,
# and a kind that far exceeds its usual share counts for less.
LEAST_OF_EACH, WIDEST_ODDS_RATIO = 5, 3.0


@dataclass(frozen=True)
class Grounds:
    """A row per case: the log odds with no labels, a column per measure, and blocks of hashed word counts."""

    log_odds: np.ndarray
    measures: np.ndarray
    words: Mapping[str, sparse.csr_array]


class Correction(BaseEstimator):
    """Until it is fitted, it changes nothing. `usual_odds` are those of yes among cases drawn at random."""

    def __init__(self, usual_odds: float) -> None:
        self.usual_odds = usual_odds

    def fit(self, grounds: Grounds, y: np.ndarray) -> Self:
        yes, no = y.sum(), len(y) - y.sum()
        if min(yes, no) < LEAST_OF_EACH:
            return self
        excess = yes / no / self.usual_odds
        share = np.where(y, min(1, WIDEST_ODDS_RATIO / excess), min(1, WIDEST_ODDS_RATIO * excess))
        self.mean_ = _dense(grounds).mean(axis=0)
        self.scale_ = np.append(SLOPE_SCALE, MEASURE_SCALE / np.maximum(grounds.measures.std(axis=0), LEAST_SPREAD))
        self.blocks_ = {name: TfIdf().fit(counts) for name, counts in grounds.words.items()}
        self.weights_ = anchored_logistic(grounds.log_odds, self._features(grounds), y, share)
        return self

    def predict_proba(self, grounds: Grounds) -> np.ndarray:
        change = self._features(grounds) @ self.weights_ if hasattr(self, "weights_") else 0
        return expit(grounds.log_odds + change)

    def _features(self, grounds: Grounds) -> sparse.csr_array:
        intercept = np.full(len(grounds.log_odds), INTERCEPT_SCALE)
        dense = np.column_stack([intercept, (_dense(grounds) - self.mean_) * self.scale_])
        words = [block.transform(grounds.words[name]) * WORD_SCALE for name, block in self.blocks_.items()]
        return sparse.hstack([sparse.csr_array(dense), *words], "csr")


def _dense(grounds: Grounds) -> np.ndarray:
    return np.column_stack([grounds.log_odds, grounds.measures])
