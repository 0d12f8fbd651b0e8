"""From probabilities to labels: cutoffs, and children that fit their parents."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from needscope.learning.targets import as_indicators, is_labelled
from needscope.learning.tasks import LearningTask
from needscope.names import identifier

ByTask = Mapping[str, np.ndarray]
# By task and label, each as its `identifier`.
Cutoffs = Mapping[str, Mapping[str, float]]

# A label on fewer posts than this is rare: it is learned, but it keeps the usual cutoff.
RARE_BELOW = 5
USUAL_CUTOFF = 0.5
# A pair of labels that is given this seldom, and for this little of the child label's posts, is a slip.
SLIPS, SLIP_SHARE = 2, 0.1
# Added to a log probability, these override it: first the user's labels and the hierarchy, then a user's cutoff.
BARRED, CUTOFF_BONUS = -1e6, 100.0


def best_f1(probability: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The highest F1 at any cutoff, and that cutoff."""
    order = np.argsort(-probability, kind="stable")
    f1 = 2 * np.cumsum(truth[order]) / (truth.sum() + np.arange(1, len(truth) + 1))
    f1[:-1][np.diff(probability[order]) == 0] = 0  # No cutoff lies between equal probabilities.
    return float(f1.max()), float(probability[order][f1.argmax()])


def tuned_cutoffs(probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For calibrated probabilities F1 peaks at half its own best value, which is steadier than the peak observed."""
    halves = [best_f1(*label)[0] / 2 for label in zip(probabilities.T, truth.T, strict=True)]
    return np.where(truth.sum(axis=0) >= RARE_BELOW, np.maximum(halves, 0.1), USUAL_CUTOFF)


def pair_counts(parent: LearningTask, child: LearningTask, y: ByTask) -> np.ndarray:
    """How many posts the user gave each label of the parent (rows) together with each label of the child."""
    both = is_labelled(y[parent.name]) & is_labelled(y[child.name])
    above, below = (as_indicators(y[task.name][both], np.arange(len(task.labels))) for task in (parent, child))
    return above.T @ below


def fitting_pairs(parent: LearningTask, child: LearningTask, y: ByTask) -> np.ndarray:
    """A child label fits the parent labels that it was given with. One never given with any fits them all."""
    counts = pair_counts(parent, child, y)
    if child.cues:  # Any need can go with any disease.
        return np.ones(counts.shape, bool)
    both = is_labelled(y[parent.name]) & is_labelled(y[child.name])
    share = counts / as_indicators(y[child.name][both], np.arange(len(child.labels))).sum(axis=0).clip(1)
    is_own = (counts > SLIPS) | (share > SLIP_SHARE)
    if parent.multi_label:  # Where some parent labels nearly always come with the child, the others are bystanders.
        is_constant = share >= 1 - SLIP_SHARE
        is_own = np.where(is_constant.any(axis=0), is_constant, is_own)
    return is_own | ~is_own.any(axis=0)


@dataclass
class Decider:
    """`tasks` lists parents first. `fits` has each child's fitting pairs, and `cutoffs` the tuned ones."""

    tasks: list[LearningTask]
    fits: dict[str, np.ndarray]
    cutoffs: dict[str, np.ndarray]

    def cutoffs_of(self, task: LearningTask, users: Cutoffs) -> np.ndarray:
        """NaN where a single-label task has none."""
        usual = np.full(len(task.labels), USUAL_CUTOFF if task.multi_label else np.nan)
        own = zip(task.labels, self.cutoffs.get(task.name, usual), strict=True)
        return np.array([users.get(task.name, {}).get(identifier(label), cutoff) for label, cutoff in own])

    def decide(self, probabilities: ByTask, users: Cutoffs, given: ByTask | None = None) -> dict[str, np.ndarray]:
        """By task, which labels each post gets. `given` holds the `y` of the user's labels, which the rest must fit."""
        merit, known = {}, {}
        for task in self.tasks:
            own, cutoffs = probabilities[task.name], self.cutoffs_of(task, users)
            merit[task.name] = np.log(own + 1e-12) + CUTOFF_BONUS * ((own >= cutoffs) * 1.0 - (own < cutoffs))
            known[task.name] = np.zeros(own.shape, bool)
            if given:
                known[task.name] = as_indicators(given[task.name], np.arange(len(task.labels))) > 0
                merit[task.name] += BARRED * (is_labelled(given[task.name])[:, None] & ~known[task.name])
                merit[task.name] += 2 * CUTOFF_BONUS * known[task.name]
        by_name = {task.name: task for task in self.tasks}
        children = [task for task in self.tasks if task.name in self.fits and not self.fits[task.name].all()]
        for child in reversed(children):
            parent, fits = by_name[str(child.parent)], self.fits[child.name]
            implied = known[child.name] @ fits.T
            if parent.multi_label:
                implied &= known[child.name][:, fits.sum(axis=0) == 1] @ fits[:, fits.sum(axis=0) == 1].T
                merit[parent.name] += 2 * CUTOFF_BONUS * implied
            else:
                merit[parent.name] += BARRED * (known[child.name].any(axis=1, keepdims=True) & ~implied)
                if not child.multi_label:
                    merit[parent.name] += _best_under(merit[child.name], probabilities[child.name], fits)
            known[parent.name] = known[parent.name] | implied
        chosen: dict[str, np.ndarray] = {}
        for task in self.tasks:
            own = merit[task.name]
            if task in children:
                own = own + BARRED * ~(chosen[str(task.parent)] @ self.fits[task.name] | known[task.name])
            is_best = np.arange(own.shape[1]) == own.argmax(axis=1)[:, None]
            chosen[task.name] = own > 0 if task.multi_label else is_best & (own > BARRED / 2)
        return chosen

    def misfits(self, given: ByTask) -> np.ndarray:
        """The posts whose own labels lie on no path of the hierarchy."""
        count = len(given[self.tasks[0].name])
        chosen = self.decide({task.name: np.full((count, len(task.labels)), 0.99) for task in self.tasks}, {}, given)
        is_stray = np.zeros(count, bool)
        for task in (task for task in self.tasks if task.name in self.fits):
            is_stray |= (chosen[task.name] & ~(chosen[str(task.parent)] @ self.fits[task.name])).any(
                axis=1
            ) & ~self.fits[task.name].all()
        return np.flatnonzero(is_stray)


@dataclass
class Fold:
    """Held-out rows. Their probabilities and cutoffs come from the other folds alone, so nothing flatters them."""

    rows: np.ndarray
    probabilities: dict[str, np.ndarray]
    decider: Decider


def _best_under(merit: np.ndarray, probabilities: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """For each parent label, the merit of its best child given that parent. So the most probable path wins."""
    best = np.zeros((len(merit), len(fits)))
    for parent in np.flatnonzero(fits.any(axis=1)):
        under = merit[:, fits[parent]].max(axis=1) - np.log(probabilities[:, fits[parent]].sum(axis=1) + 1e-12)
        best[:, parent] = under.clip(-CUTOFF_BONUS / 2, CUTOFF_BONUS / 2)
    return best
