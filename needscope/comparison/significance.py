"""Paired t-tests between methods, over the folds that both ran on."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pyarrow as pa
from scipy import stats

from needscope.learning.store import Rows

TESTS = pa.schema(
    dict.fromkeys(["task", "metric", "method", "other_method"], pa.string())
    | {"fold_count": pa.int64()}
    | dict.fromkeys(["difference", "p_value", "corrected_p_value"], pa.float64())
)


def paired_tests(figures: Rows) -> pa.Table:
    """`figures` has a `value` by task, metric, method, seed and fold. In each pair, the better method comes first."""
    values: dict[tuple[str, str], dict[str, dict[tuple[int, int], float]]] = defaultdict(lambda: defaultdict(dict))
    for row in figures:
        values[row["task"], row["metric"]][row["method"]][row["seed"], row["fold"]] = row["value"]
    tests = []
    for (task, metric), methods in sorted(values.items()):
        for pair in combinations(sorted(methods), 2):
            shared = sorted(methods[pair[0]].keys() & methods[pair[1]].keys())
            gaps = np.array([methods[pair[0]][key] - methods[pair[1]][key] for key in shared])
            count, folds = len(gaps), len({fold for _, fold in shared})
            if folds < 2:
                continue
            # Folds share most of their training rows, so the plain test is too sure (Nadeau and Bengio 2003).
            errors = np.sqrt(gaps.var(ddof=1) * np.array([1 / count, 1 / count + 1 / (folds - 1)]))
            p_values = 2 * stats.t.sf(abs(gaps.mean()) / np.maximum(errors, 1e-12), count - 1)
            names = pair if gaps.mean() >= 0 else pair[::-1]
            tests.append(
                dict(zip(TESTS.names, [task, metric, *names, count, abs(gaps.mean()), *p_values], strict=True))
            )
    return pa.Table.from_pylist(tests, TESTS)
