"""TextGCN (Yao, Mao and Luo 2019) with the levels of Cheng and Lin 2023, as a scikit-learn estimator."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from needscope.learning.targets import as_indicators, classes_of, is_labelled, to_probabilities
from needscope.learning.text_graph import TextGraph, Tokens


class TextGCN(BaseEstimator):
    """Classifies tokenized documents on one or more levels. The defaults are the paper's.

    `parents` gives each level's parent as the number of an earlier level, or None; by default each level's
    parent is the one before. Training stops when `patience` epochs fail to cut the validation loss by the
    share `tolerance`. Scoring needs neither the training graph nor torch.
    """

    def __init__(
        self,
        parents: Sequence[int | None] | None = None,
        width: int = 300,
        window: int = 20,
        dropout: float = 0.3,
        learning_rate: float = 0.01,
        max_epochs: int = 200,
        patience: int = 10,
        tolerance: float = 0.0,
        min_df: int = 1,
        max_words: int | None = None,
        max_edges: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.parents = parents
        self.width = width
        self.window = window
        self.dropout = dropout
        self.learning_rate = learning_rate
        self.max_epochs = max_epochs
        self.patience = patience
        self.tolerance = tolerance
        self.min_df = min_df
        self.max_words = max_words
        self.max_edges = max_edges
        self.random_state = random_state

    def fit(
        self,
        documents: Tokens,
        y: Sequence[np.ndarray],
        sample_weight: Sequence[np.ndarray] | None = None,
        progress: Callable[[int], None] = lambda epoch: None,
    ) -> Self:
        """`y` and `sample_weight` hold an array per level. Unlabelled documents (-1) still shape the graph."""
        from needscope.learning.gcn_network import Level, Trainer  # torch takes seconds to import

        self.graph_ = TextGraph(self.window, self.min_df, self.max_words, self.max_edges)
        adjacency = self.graph_.fit_transform(documents)
        self.parents_ = list(self.parents or [None, *range(len(y) - 1)])
        self.classes_ = [classes_of(labels) for labels in y]
        self.multi_label_ = [labels.ndim == 2 for labels in y]
        held_out = np.random.default_rng(self.random_state).permutation(len(documents)) % 10 == 9
        levels = []
        for number, labels in enumerate(y):
            targets, labelled = as_indicators(labels, self.classes_[number]), is_labelled(labels)
            weight = labelled * (sample_weight[number] if sample_weight else 1.0)
            # A class that would be left with no training example keeps all of its own.
            validation = held_out & labelled & ~targets[:, ~targets[~held_out].any(axis=0)].any(axis=1)
            checked = weight * validation if validation.any() else weight
            parent, multi_label = self.parents_[number], self.multi_label_[number]
            levels.append(Level(targets, weight * ~validation, checked, parent, multi_label))
        trainer = Trainer(adjacency, levels, self.width, self.dropout, self.learning_rate, self.random_state)
        self.epochs_ = trainer.fit(self.max_epochs, self.patience, self.tolerance, progress)
        self.weights_ = trainer.word_weights(first_word=len(documents))
        return self

    def predict_proba(self, documents: Tokens) -> list[np.ndarray]:
        """An array per level. Each document joins the graph alone, by its words, and changes nothing in it."""
        edges, self_loop = self.graph_.transform(documents)
        # In single precision, a dense product's last digits depend on the size of the batch.
        hidden = np.maximum(edges @ self.weights_["embeddings"], 0, dtype=np.float64)
        logits = edges @ self.weights_["messages"] + self_loop[:, None] * (hidden @ self.weights_["output"])
        ends = np.cumsum([len(classes) for classes in self.classes_])
        probabilities: list[np.ndarray] = []
        for number, level in enumerate(np.split(logits, ends[:-1], axis=1)):
            if (parent := self.parents_[number]) is not None:
                level += self_loop[:, None] * (probabilities[parent] @ self.weights_[f"from_parent_{number}"])
            probabilities.append(to_probabilities(level, self.multi_label_[number]))
        return probabilities
