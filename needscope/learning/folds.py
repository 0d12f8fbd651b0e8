"""Folds for cross-validation."""

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components

FOLDS = 5
LABELS_TO_MEASURE = 10


def assign_folds(posts: pa.Table, labelled: np.ndarray, seed: int, count: int = FOLDS) -> np.ndarray:
    """A fold for each post that is labelled or shares a thread or its wording with one that is; else -1."""
    keys = [
        posts[name].combine_chunks().dictionary_encode().indices.to_numpy() for name in ("thread_key", "wording_hash")
    ]
    links = sparse.coo_array((np.ones(len(posts)), (keys[0], keys[1] + len(posts))), shape=(2 * len(posts),) * 2)
    group_count, groups = connected_components(links, directed=False)
    judged = np.random.default_rng(seed).permutation(np.unique(groups[keys[0]][labelled]))
    folds = np.full(group_count, -1)
    folds[judged] = np.arange(len(judged)) % count
    return folds[groups[keys[0]]]
