"""Stepwise logistic regression. One path of models is walked, and each criterion picks its own step on it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from scipy.stats import chi2

CRITERIA = ("aic", "sbc", "loo_misclassification", "loo_error", "significance")
MAX_STEPS = 30
# A variable enters below this p-value, and leaves above it. AIC itself accepts one at about this level.
ENTRY_LEVEL = 0.157
# A slight ridge keeps the weights finite where a variable separates the classes.
RIDGE = 0.01


@dataclass(frozen=True)
class Fit:
    columns: list[int]
    weights: np.ndarray
    # By criterion, lower being better.
    scores: dict[str, float]
    # Each variable's Wald p-value, and the score test's statistic for every candidate.
    p_values: np.ndarray
    gains: np.ndarray

    def predict_proba(self, variables: np.ndarray) -> np.ndarray:
        return np.asarray(expit(self.weights[0] + variables[:, self.columns] @ self.weights[1:]))


def fit_logistic(variables: np.ndarray, y: np.ndarray, columns: list[int]) -> Fit:
    design = np.column_stack([np.ones(len(y)), variables[:, columns]])
    weights = np.zeros(design.shape[1])
    for _ in range(40):
        logits = design @ weights
        error, spread = y - expit(logits), expit(logits) * expit(-logits) + 1e-10
        covariance = np.linalg.inv(design.T * spread @ design + RIDGE * np.eye(len(weights)))
        step = covariance @ (design.T @ error - RIDGE * weights)
        if np.abs(step).max() < 1e-5:
            break
        weights = weights + step / max(1, np.abs(step).max() / 2)
    deviance = 2 * (np.logaddexp(0, logits) - y * logits).sum()
    # Leaving a row out, by one Newton step from the whole fit (Pregibon 1981).
    reach = (design @ covariance * design).sum(axis=1)
    left_out = expit(logits - reach * error / np.maximum(1 - reach * spread, 1e-6))
    p_values = chi2.sf(weights[1:] ** 2 / covariance.diagonal()[1:], 1)
    # The fewer the positive cases, the stricter the level.
    is_significant = bool((p_values < np.clip(y.sum() / 10_000, 1e-4, 0.05)).all())
    scores = {
        "aic": deviance + 2 * len(weights),
        "sbc": deviance + np.log(len(y)) * len(weights),
        "loo_misclassification": ((left_out > 0.5) != y).mean(),
        "loo_error": ((left_out - y) ** 2).mean(),
        "significance": deviance if is_significant else np.inf,
    }
    shared = design.T * spread @ variables
    own = spread @ variables**2 - (shared * (covariance @ shared)).sum(axis=0)
    gains = (error @ variables) ** 2 / (own.clip(0) + RIDGE)
    gains[columns] = 0
    return Fit(columns, weights, scores, p_values, gains)


def stepwise(variables: np.ndarray, y: np.ndarray) -> dict[str, Fit]:
    """By criterion, the best model. `variables` are standardised."""
    path = [fit_logistic(variables, y, [])]
    for _ in range(MAX_STEPS):
        last = path[-1]
        if last.p_values.max(initial=0) > ENTRY_LEVEL:
            columns = np.delete(last.columns, last.p_values.argmax()).tolist()
        elif chi2.sf(last.gains.max(initial=0), 1) < ENTRY_LEVEL:
            columns = [*last.columns, int(last.gains.argmax())]
        else:
            break
        if any(set(columns) == set(fit.columns) for fit in path):
            break
        path.append(fit_logistic(variables, y, columns))
    return {criterion: path[np.argmin([fit.scores[criterion] for fit in path])] for criterion in CRITERIA}
