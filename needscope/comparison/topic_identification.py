"""The methods of "Automatic topic identification of health-related messages in online health community"."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import entr
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from needscope.comparison.cases import Answer, Classes, Split
from needscope.comparison.lexicons import Lexicons
from needscope.learning.posts import Posts
from needscope.learning.targets import as_indicators

LEAST_FREQUENCY, LEAST_GAIN = 20, 0.0025


def count_terms(posts: list[list[str]]) -> sparse.csr_array:
    """Every post has the empty term too, so that no vocabulary is empty."""
    return sparse.csr_array(CountVectorizer(analyzer=lambda terms: [*terms, ""], dtype=np.float32).fit_transform(posts))


def information_gain(counts: sparse.csr_array, y: np.ndarray) -> np.ndarray:
    """In bits: how much a term's presence lowers the entropy of the classes."""
    members = as_indicators(y, np.unique(y)).astype(np.float64)
    present = counts.sign().T @ members / len(y)
    sides = (present, (members.mean(axis=0) - present).clip(0))
    remaining = sum(entr(side).sum(axis=1) - entr(side.sum(axis=1)) for side in sides)
    return np.asarray((entr(members.mean(axis=0)).sum() - remaining) / np.log(2))


class TopicIdentification:
    """Terms are counted once. Which of them are features is decided in each fold, by its training rows."""

    def __init__(self, posts: Posts, lexicons: Lexicons) -> None:
        texts, tokens = posts["text"].to_pylist(), posts["tokens"].to_pylist()
        grams = [
            [" ".join(own[at : at + size]) for size in (1, 2, 3) for at in range(len(own) - size + 1)] for own in tokens
        ]
        self.ngrams = count_terms(grams)
        self.concepts = count_terms(
            [[name for *_, pair in lexicons.concepts.find(text) for name in pair] for text in texts]
        )
        self.sentiment = count_terms([[term for *_, term in lexicons.sentiment.find(text)] for text in texts])

    def feature_sets(self, training: np.ndarray, y: np.ndarray) -> dict[str, sparse.csr_array]:
        def frequent(counts: sparse.csr_array, least: int) -> sparse.csr_array:
            return counts[:, counts[training].sum(axis=0) >= min(least, len(training))]

        ngrams = frequent(self.ngrams, LEAST_FREQUENCY)
        concepts, sentiment = frequent(self.concepts, 1), frequent(self.sentiment, 1)
        reduced = ngrams[:, information_gain(ngrams[training], y) > LEAST_GAIN]
        blocks = {"fs1": [ngrams], "fs2": [ngrams, concepts], "fs3": [ngrams, concepts, sentiment]}
        blocks["fs4"] = [reduced, concepts, sentiment]
        return {name: sparse.hstack(parts, "csr").sign() for name, parts in blocks.items()}

    def methods(self, split: Split) -> Iterator[Answer]:
        classes = Classes(split.labels[-1], split.training)
        for name, features in self.feature_sets(split.training, classes.y).items():
            known, unknown = features[split.training], features[split.held_out]
            tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=split.seed)
            predicted = {
                "tree": tree.fit(known, classes.y).predict(unknown),
                "naive_bayes": MultinomialNB().fit(known, classes.y).predict(unknown),
                "svm": _polynomial_svm(normalize(known), classes.y, normalize(unknown)),
            }
            yield from (Answer(f"{name} + {method}", [classes.decode(y)]) for method, y in predicted.items())


def _polynomial_svm(known: sparse.csr_array, y: np.ndarray, unknown: sparse.csr_array) -> np.ndarray:
    """Of degree 2. The kernel as one product is many times faster than libsvm's pair by pair."""
    if not y.any():
        return np.zeros(unknown.shape[0], int)
    training, held_out = (((rows @ known.T).toarray() + 1) ** 2 for rows in (known, unknown))
    return np.asarray(SVC(kernel="precomputed").fit(training, y).predict(held_out))
