"""Logistic regression that starts from a given score, so that a few labels bend it and many replace it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator

from needscope.learning.features import TfIdf

# The standard deviations of the Gaussian priors: on the intercept, on the weight of a standardised measure, and on
# that of a word in a row of length 1.
INTERCEPT_SCALE, MEASURE_SCALE, WORD_SCALE = 1.0, 0.15, 0.7


@dataclass(frozen=True)
class Grounds:
    """A row per case: the log odds with no labels, a column per measure, and blocks of hashed word counts."""

    log_odds: np.ndarray
    measures: np.ndarray
    words: Mapping[str, sparse.csr_array]


class Correction(BaseEstimator):
    """Until it is fitted, it changes nothing."""

    def fit(self, grounds: Grounds, y: np.ndarray) -> Self:
        measures = np.column_stack([grounds.log_odds, grounds.measures])
        # The floor keeps a measure that barely varies among the labelled rows from counting wildly elsewhere.
        self.mean_, self.spread_ = measures.mean(axis=0), np.maximum(measures.std(axis=0), 0.1)
        self.blocks_ = {name: TfIdf().fit(counts) for name, counts in grounds.words.items()}
        features = self._features(grounds)

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            log_odds = grounds.log_odds + features @ weights
            value = (np.logaddexp(0, log_odds) - y * log_odds).sum() + weights @ weights / 2
            return value, features.T @ (expit(log_odds) - y) + weights

        self.weights_ = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
        return self

    def predict_proba(self, grounds: Grounds) -> np.ndarray:
        return expit(grounds.log_odds + (self._features(grounds) @ self.weights_ if vars(self) else 0))

    def _features(self, grounds: Grounds) -> sparse.csr_array:
        measures = (np.column_stack([grounds.log_odds, grounds.measures]) - self.mean_) / self.spread_
        # How far the score with no labels can be trusted is as open as the intercept.
        dense = np.column_stack([np.ones(len(measures)), measures[:, 0]]) * INTERCEPT_SCALE
        words = [block.transform(grounds.words[name]) * WORD_SCALE for name, block in self.blocks_.items()]
        return sparse.hstack(
            [sparse.csr_array(dense), sparse.csr_array(measures[:, 1:] * MEASURE_SCALE), *words], "csr"
        )
