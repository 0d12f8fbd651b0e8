"""The linear members of a blend, and the view of a post that each one takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

from needscope.learning.features import TfIdf
from needscope.learning.linear import ComplementBayes, LinearClassifier, LinearSVM, NaiveBayes, WeightedSVM
from needscope.learning.posts import Posts

# The length that each block of TF-IDF has in a view.
VIEWS = {
    "taught": {"words": 0.5, "text": 1.0, "lead": 0.7, "requests": 0.7},
    "whole": {"words": 0.9, "text": 1.0, "phrases": 0.5, "opening": 0.5, "lead": 0.3, "requests": 0.6, "numbers": 0.3},
    "topic": {"words": 0.7, "text": 0.7},
    "request": {"lead": 0.65, "requests": 0.65, "phrases": 0.45},
    "wording": {"phrases": 1.0},
    "title": {"title": 0.8, "text": 0.6, "words": 0.5, "numbers": 0.3},
    "opening": {"opening": 1.0},
}


@dataclass(frozen=True)
class Member:
    view: str
    make: Callable[[int], LinearClassifier]


# These learn from a built-in task's examples and provisional labels as well as from the user's.
TAUGHT = {
    "naive_bayes": Member("taught", lambda seed: NaiveBayes()),
    "svm": Member("taught", lambda seed: LinearSVM(random_state=seed)),
}
# These learn from the user's labels alone. Which view tells most differs from task to task.
SUPERVISED = {
    "weighted_svm": Member("whole", lambda seed: WeightedSVM(random_state=seed)),
    "topic_svm": Member("topic", lambda seed: LinearSVM(C=0.5, random_state=seed)),
    "request_svm": Member("request", lambda seed: WeightedSVM(random_state=seed)),
    "wording_svm": Member("wording", lambda seed: LinearSVM(C=0.5, random_state=seed)),
    "title_svm": Member("title", lambda seed: WeightedSVM(random_state=seed)),
    "opening_svm": Member("opening", lambda seed: LinearSVM(C=0.5, random_state=seed)),
    "complement_bayes": Member("topic", lambda seed: ComplementBayes()),
}
LINEAR = TAUGHT | SUPERVISED


class PostFeatures(BaseEstimator):
    def fit(self, posts: Posts, members: Iterable[str]) -> "PostFeatures":
        blocks = sorted({block for name in members if name in LINEAR for block in VIEWS[LINEAR[name].view]})
        self.blocks_ = {block: TfIdf().fit(posts.counts(block)) for block in blocks}
        return self

    def parts(self, words: Posts, view: str) -> sparse.csr_array:
        """A row per word: what it adds to this view of an average post."""
        sizes = VIEWS[view].items()
        return sparse.hstack([self.blocks_[name].as_part(words.counts(name)) * size for name, size in sizes], "csr")

    def views(self, posts: Posts) -> Callable[[str], sparse.csr_array]:
        """Gives a view of these posts by its name."""
        block = cache(lambda name: self.blocks_[name].transform(posts.counts(name)))
        return cache(
            lambda view: sparse.hstack([block(name) * np.float32(size) for name, size in VIEWS[view].items()], "csr")
        )
