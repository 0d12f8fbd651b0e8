"""Cross-validates a family's models on the user's labels, and picks each task's blend."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from needscope.learning.blend import BlendedClassifier, Progress, Shares, blended, default_shares
from needscope.learning.targets import decide, is_labelled
from needscope.learning.tasks import LearningTask

FOLDS = 5
LABELS_TO_MEASURE = 10
LABELS_TO_CHOOSE = 20


@dataclass(frozen=True)
class Choice:
    shares: Shares
    # The labelled rows and, by model, what was predicted for each while it was held out.
    rows: np.ndarray
    predictions: dict[str, np.ndarray]


def candidates(task: LearningTask) -> dict[str, Shares]:
    """In a tie, the earlier one wins."""
    blends = {"blend": default_shares(task)}
    if task.cues:
        blends["blend_with_user_svm"] = {
            "rules": 0.2,
            "naive_bayes": 0.05,
            "svm": 0.3,
            "text_gcn": 0.15,
            "user_svm": 0.3,
        }
    return blends | {member: {member: 1.0} for shares in blends.values() for member in shares}


def assign_folds(posts: pa.Table, labelled: np.ndarray, seed: int) -> np.ndarray:
    """A fold for each post that is labelled or shares a thread or its wording with one that is; else -1."""
    keys = [
        posts[name].combine_chunks().dictionary_encode().indices.to_numpy() for name in ("thread_key", "wording_hash")
    ]
    links = sparse.coo_array((np.ones(len(posts)), (keys[0], keys[1] + len(posts))), shape=(2 * len(posts),) * 2)
    group_count, groups = connected_components(links, directed=False)
    judged = np.random.default_rng(seed).permutation(np.unique(groups[keys[0]][labelled]))
    folds = np.full(group_count, -1)
    folds[judged] = np.arange(len(judged)) % FOLDS
    return folds[groups[keys[0]]]


def choose(
    tasks: list[LearningTask],
    posts: pa.Table,
    y: Mapping[str, np.ndarray],
    starters: Mapping[str, np.ndarray],
    seed: int,
    progress: Progress,
) -> dict[str, Choice]:
    choices = {task.name: Choice(default_shares(task), np.arange(0), {}) for task in tasks}
    measured = [task for task in tasks if is_labelled(y[task.name]).sum() >= LABELS_TO_MEASURE]
    if not measured:
        return choices
    folds = assign_folds(posts, np.any([is_labelled(y[task.name]) for task in measured], axis=0), seed)
    rows = defaultdict(list)
    predictions: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for fold in range(folds.max() + 1):
        kept = folds != fold
        learnable = [task for task in tasks if is_labelled(y[task.name][kept]).any() or task.cues]
        if not (learnable and kept.any()):
            continue
        every_member = {task.name: dict.fromkeys(candidates(task), 1.0) for task in learnable}
        model = BlendedClassifier(learnable, every_member, seed).fit(
            posts.filter(kept),
            {task: labels[kept] for task, labels in y.items()},
            {task: labels[kept] for task, labels in starters.items()},
            lambda message, fold=fold: progress(f"fold {fold + 1} of {FOLDS}: {message}"),  # type: ignore[misc]
        )
        held_out = np.flatnonzero(~kept)
        results = model.predict_members(posts.take(held_out))
        for task in (task for task in measured if task in learnable):
            judged, members = is_labelled(y[task.name][held_out]), results[task.name]
            members.setdefault("user_svm", members["svm"])  # This fold held all of the task's labels.
            rows[task.name].append(held_out[judged])
            for name, shares in candidates(task).items():
                predictions[task.name][name].append(decide(blended(members, shares)[judged], task.multi_label))
    for task in (task for task in measured if rows[task.name]):
        judged = np.concatenate(rows[task.name])
        predicted = {name: np.concatenate(parts) for name, parts in predictions[task.name].items()}
        choices[task.name] = _best(task, judged, predicted, y[task.name][judged], folds[judged])
    return choices


def _best(
    task: LearningTask,
    rows: np.ndarray,
    predicted: dict[str, np.ndarray],
    truth: np.ndarray,
    folds: np.ndarray,
) -> Choice:
    """The winner's own score would flatter it, so `final` predicts each fold by the other folds' winner."""

    def winner(among: np.ndarray) -> str:
        if len(rows) < LABELS_TO_CHOOSE:
            return "blend"
        return max(predicted, key=lambda name: (predicted[name] == truth)[among].sum())

    final = np.empty_like(truth)
    for fold in np.unique(folds):
        final[folds == fold] = predicted[winner(folds != fold)][folds == fold]
    return Choice(candidates(task)[winner(np.ones(len(rows), bool))], rows, predicted | {"final": final})
