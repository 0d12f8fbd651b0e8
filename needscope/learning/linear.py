"""Naive Bayes and a linear SVM. Once fitted, each is a matrix of weights."""

import warnings
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from needscope.learning.targets import as_indicators, classes_of, decide, is_labelled, to_probabilities


class LinearClassifier(ClassifierMixin, BaseEstimator):
    """`y` holds a class per row or, for a multi-label task, a 0/1 row; rows of -1 are left out."""

    def fit(self, features: sparse.csr_array, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        self.classes_, self.multi_label_ = classes_of(y), y.ndim == 2
        targets, labelled = as_indicators(y, self.classes_), is_labelled(y)
        weight = np.ones(len(y)) if sample_weight is None else sample_weight
        features, targets, weight = features[labelled], targets[labelled], weight[labelled]
        self.coef_ = np.zeros((features.shape[1], len(self.classes_)), np.float32)
        self.intercept_ = np.zeros(len(self.classes_), np.float32)
        if self.multi_label_:
            for column, target in enumerate(targets.T):
                if (
                    target.min() == target.max() or not features.shape[1]
                ):  # Nothing to tell apart: the smoothed share stands.
                    self.intercept_[column] = np.log((target.sum() + 0.5) / ((1 - target).sum() + 0.5))
                else:
                    coef, intercept = self._logits(features, target, weight)
                    self.coef_[:, column], self.intercept_[column] = (
                        coef[1] - coef[0],
                        intercept[1] - intercept[0],
                    )
        elif len(self.classes_) > 1 and features.shape[1]:
            coef, self.intercept_[:] = self._logits(features, targets.argmax(axis=1), weight)
            self.coef_[:] = coef.T
        return self

    def predict_proba(self, features: sparse.csr_array) -> np.ndarray:
        return to_probabilities(features @ self.coef_ + self.intercept_, self.multi_label_)

    def predict(self, features: sparse.csr_array) -> np.ndarray:
        decided = decide(self.predict_proba(features), self.multi_label_)
        return decided if self.multi_label_ else self.classes_[decided]

    def _logits(self, features: sparse.csr_array, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A row of weights and an intercept for each of two or more classes."""
        raise NotImplementedError


class NaiveBayes(LinearClassifier):
    """`sharpness` scales the log-odds, which naive Bayes overstates by counting overlapping n-grams apart."""

    def __init__(self, alpha: float = 0.03, sharpness: float = 0.3) -> None:
        self.alpha = alpha
        self.sharpness = sharpness

    def _logits(self, features: sparse.csr_array, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        model = MultinomialNB(alpha=self.alpha).fit(features, y, weight)
        return model.feature_log_prob_ * self.sharpness, model.class_log_prior_ * self.sharpness


class LinearSVM(LinearClassifier):
    """Probabilities are a softmax of the margins times `sharpness`."""

    def __init__(self, C: float = 0.3, sharpness: float = 3.5, random_state: int = 0) -> None:
        self.C = C
        self.sharpness = sharpness
        self.random_state = random_state

    def _logits(self, features: sparse.csr_array, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # 0.1 is liblinear's own tolerance for this solver; scikit-learn's 0.0001 only takes longer.
        model = LinearSVC(C=self.C, dual=True, tol=0.1, random_state=self.random_state)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(features, y, weight)
        coef, intercept = model.coef_ * self.sharpness, model.intercept_ * self.sharpness
        if len(coef) == 1:
            return np.vstack([-coef, coef]) / 2, np.concatenate([-intercept, intercept]) / 2
        return coef, intercept
