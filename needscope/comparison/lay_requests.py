"""The methods of "Text Mining and Natural Language Processing Approaches for Automatic Categorization of Lay Requests
to Web-Based Expert Forums"."""

import re
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.stats import chi2
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from needscope.comparison.cases import Answer, Split
from needscope.comparison.lexicons import Lexicons
from needscope.comparison.stepwise import CRITERIA, stepwise
from needscope.comparison.topic_identification import count_terms
from needscope.learning.deciding import best_f1
from needscope.learning.posts import Posts
from needscope.learning.targets import as_indicators, decide

LEVELS, COMPONENTS, DIMENSIONS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4), 5, 500
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_NUMBER = r"\d+(?:[.,]\d+)?\s?"
NORMALISED = re.compile(
    rf"(?P<date>\d{{1,4}}([./-])\d{{1,2}}\2\d{{2,4}}|\b{_MONTH}\.? \d{{1,2}}\b"
    rf"|\d{{1,2}}\.? {_MONTH}\b|\d+[年月]\d+[月日号])"
    rf"|(?P<temperature>{_NUMBER}(?:°|℃|度|degrees|grad\b))"
    rf"|(?P<concentration>{_NUMBER}(?:[mµunp]?(?:g|mol|iu|u)/[mdµ]?l|%))"
    rf"|(?P<dose>{_NUMBER}(?:(?:mg|mcg|µg|ml|i\.?[eu]|units?)(?![a-z])|毫克|单位))"
    rf"|(?P<weight>{_NUMBER}(?:(?:kg|lbs?|pounds)(?![a-z])|公斤|斤))"
    rf"|(?P<size>{_NUMBER}(?:[cm]m(?![a-z])|[厘毫]米))"
    rf"|(?P<duration>{_NUMBER}(?:days?|weeks?|months?|years?|tage|wochen|monate|jahre|天|周|个月|年))",
    re.IGNORECASE,
)


def cramers_v(counts: sparse.csr_array, truth: np.ndarray) -> np.ndarray:
    """By term and label. It has the sign of the association, as in the paper's Table 3."""
    present = counts.sign().astype(np.float64)
    terms, labels = present.mean(axis=0)[:, None], truth.mean(axis=0, dtype=np.float64)
    together = present.T @ truth / len(truth)
    return np.asarray(
        (together - terms * labels) / np.sqrt(np.maximum(terms * (1 - terms) * labels * (1 - labels), 1e-12))
    )


class LayRequests:
    def __init__(self, posts: Posts, lexicons: Lexicons) -> None:
        """A post's parent terms are its stems, the concepts that its medical terms name, and its kinds of measure."""
        self.counts = count_terms(
            [
                [
                    *tokens,
                    *(
                        f"concept:{concept}"
                        for *_, (concept, _) in lexicons.concepts.find(text)
                        if concept not in tokens
                    ),
                    *(f"measure:{found.lastgroup}" for found in NORMALISED.finditer(text)),
                ]
                for tokens, text in zip(posts["tokens"].to_pylist(), posts["text"].to_pylist(), strict=True)
            ]
        )

    def variables(self, training: np.ndarray, truth: np.ndarray, seed: int) -> dict[str, np.ndarray]:
        """Each kind of input for every post, standardised, and made from the training rows alone."""
        start_list = self.counts[:, self.counts[training].sign().sum(axis=0) >= min(2, len(training))]
        association = cramers_v(start_list[training], truth)
        p_values, lengths = chi2.sf(len(training) * association**2, 1), self.counts.sum(axis=1)[:, None]
        indicators = np.stack([start_list @ (association * (p_values < level)) / lengths for level in LEVELS], axis=-1)
        indicators = _standardised(indicators, training)
        components = []
        for own in indicators.transpose(1, 0, 2):
            axes = np.linalg.eigh(own[training].T @ own[training])[1]
            components.append(own @ axes[:, -COMPONENTS:])
        weighted = TfidfTransformer(sublinear_tf=True).fit(start_list[training]).transform(start_list)
        rank = min(DIMENSIONS, *weighted[training].shape)
        projection = randomized_svd(weighted[training], rank, n_iter=2, random_state=seed)[2]
        found = {
            "cramers_v": indicators.reshape(len(indicators), -1),
            "pca": np.hstack(components),
            "svd": weighted @ projection.T,
        }
        return {name: _standardised(values.astype(np.float64), training) for name, values in found.items()}

    def probabilities(
        self, training: np.ndarray, truth: np.ndarray, rows: np.ndarray, seed: int
    ) -> dict[str, np.ndarray]:
        found = {}
        for name, variables in self.variables(training, truth, seed).items():
            fits = [stepwise(variables[training], label) for label in truth.T]
            for criterion in CRITERIA:
                found[f"{name} + {criterion}"] = np.column_stack(
                    [fit[criterion].predict_proba(variables[rows]) for fit in fits]
                )
        return found

    def methods(self, split: Split) -> Iterator[Answer]:
        task, training = split.tasks[-1], split.training
        truth = as_indicators(task.encode([split.labels[-1][row] for row in training]), np.arange(len(task.labels)))
        found = self.probabilities(training, truth, split.held_out, split.seed)
        # Each label's meta-model is the one that does best on a quarter of the training rows, fitted on the rest.
        is_checked = np.random.default_rng(split.seed).permutation(len(training)) % 4 == 0
        trials = self.probabilities(training[~is_checked], truth[~is_checked], training[is_checked], split.seed)
        f1 = [[best_f1(*label)[0] for label in zip(own.T, truth[is_checked].T, strict=True)] for own in trials.values()]
        best = [list(trials)[number] for number in np.argmax(f1, axis=0)]
        found["meta_model"] = np.column_stack([found[name][:, column] for column, name in enumerate(best)])
        for name, values in found.items():
            yield Answer(name, [[tuple(labels) for labels in task.decode(decide(values, task.multi_label))]], values)


def _standardised(values: np.ndarray, training: np.ndarray) -> np.ndarray:
    return np.asarray((values - values[training].mean(axis=0)) / (values[training].std(axis=0) + 1e-9))
